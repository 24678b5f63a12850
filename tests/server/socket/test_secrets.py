"""Nothing that a socket or a route gives out tells what a seat cannot know."""

import itertools
import json

import playtable
from playtable.games import BUNDLED
from tests.server.conftest import GAMES
from tests.server.serving import Server

GUESS = f"{GAMES}:Guess"


def hands_at(seed):
    return [list(hand) for hand in playtable.load(GUESS, engine="interpreted").start(seed).rules.hands]


def transcripts(server):
    """All that seat 0 and a spectator are told in a game of Guess, and the last that seat 1 is."""
    ann, bob, onlooker = server.visitor(), server.visitor(), server.visitor()
    table = ann.open("guess", seats=["person", "invited"])
    other = bob.join(table)
    own = ann.connect(table)
    watching = onlooker.connect(table)
    own.ask("move", action="accuse 99", id="illegal")
    own.ask("undo", id="nothing to undo")
    own.move("wait", id="wait")
    own.do("undo", id="undo")
    own.move("wait", id="wait again")
    other.look()
    other.move("draw")
    for page in (own, watching):
        page.until(lambda frame: frame["version"] == 4)
    own.ask("undo", id="not mine")
    own.look(seat=1)
    own.look(step=0)
    again = [ann.connect(table), onlooker.connect(table, seat=1)]
    pages = [
        visitor.http.get(table["url"] + end).text for visitor in (ann, onlooker) for end in ("", "/record")
    ]
    heard = [own.heard, watching.heard[0], *(page.heard[0] for page in again), pages]
    return json.dumps(heard).replace(table["id"], "ID"), json.dumps(other.frame)


def test_games_that_differ_only_in_what_a_seat_cannot_know_send_it_the_same_bytes(tmp_path):
    own, others = hands_at(1)
    twin = next(
        seed for seed in itertools.count(2) if (hands := hands_at(seed))[0] == own and hands[1] != others
    )
    with Server(tmp_path, GUESS, seeds=[1, twin]) as server:
        (first, first_of_other), (second, second_of_other) = transcripts(server), transcripts(server)
    assert first == second
    assert first_of_other != second_of_other


def told_of_hearts(server, seat, pick):
    """All that a seat is sent while the others pass every card but the last, and the others' hands."""
    ann, bob = server.visitor(), server.visitor()
    kinds = ["invited" if place == seat else "person" for place in range(4)]
    table = ann.open("rigged-hearts", seats=kinds, options={"rigged": seat})
    others = ann.connect(table)
    own, hand = bob.join(table), others.actions
    for _ in range(3):
        own.move(id=f"pass {own.frame['step']}")
    for step in range(4, 12):
        others.until(lambda frame, step=step: frame["step"] == step - 1)
        others.move(others.actions[pick])
        own.until(lambda frame, step=step: frame["step"] == step)
    own.ask("move", action=hand[0], id="not mine")
    heard = [text for text in own.heard if '"request-' not in text]
    return [*heard, *bob.connect(table, compact=True).heard], hand


def test_a_seat_at_hearts_gets_the_same_bytes_whatever_the_others_hold_and_pass(tmp_path):
    with Server(tmp_path, f"{GAMES}:RiggedHearts", seeds=[1, 2]) as server:
        for seat in (0, 3):
            (first, hand), (second, other_hand) = (told_of_hearts(server, seat, pick) for pick in (0, -1))
            assert first == second
            assert hand != other_hand


def twin_heists():
    """Two seeds whose guard and entrance are alike, and whose buildings are not."""
    game, seen = playtable.load("heist", players=2, engine="interpreted"), {}
    for seed in itertools.count():
        state = game.start(seed)
        state.apply(state.legal_actions()[0])
        rules = state.rules
        guard, tile = rules.guards[0], rules.building.rooms[rules.entrance]
        other = seen.setdefault((guard.position, guard.destination, tile.name, tile.number), seed)
        if other != seed:
            return [other, seed]


def test_the_crew_of_a_heist_get_the_same_bytes_whatever_the_hidden_rooms_and_decks(tmp_path):
    told = []
    with Server(tmp_path, "heist", seeds=twin_heists()) as server:
        ann, onlooker = server.visitor(), server.visitor()
        for _ in range(2):
            table = ann.open("heist", seats=["person", "person"])
            page = ann.connect(table)
            page.move(id="entrance")
            page.ask("move", action="move 3:D4", id="too far")
            for look in ({"seat": 1}, {"compact": True}, {"selection": {"menu": "decks", "room": "1:B2"}}):
                page.look(**look)
            heard = [*page.heard, *onlooker.connect(table).heard]
            page.move(next(action for action in page.actions if action.startswith("peek")))
            told.append((heard, page.log))
    assert told[0][0] == told[1][0]
    assert told[0][1] != told[1][1], "The two buildings are alike."


def test_a_spectator_gets_the_same_bytes_whatever_is_dealt_and_passed(ann, bob):
    seen, hands = [], []
    for pick in (0, -1):
        table = ann.open("hearts", seats=["person"] * 4)
        page = ann.connect(table)
        hands.append(page.actions)
        for _ in range(5):
            page.move(page.actions[pick])
        seen.append(bob.connect(table, seat=0).heard[0])
    assert seen[0] == seen[1]
    assert hands[0] != hands[1]


def test_others_learn_that_a_secret_choice_was_made_but_not_which(sit):
    told = []
    for amount in (2, 5):
        _, own, other = sit("bids", seats=["person", "invited", "invited"])
        own.move(f"bid {amount}")
        assert own.log == [{"step": 1, "seat": 0, "action": f"bid {amount}"}]
        told.append(other.until(lambda frame: frame["step"] == 1)["picture"])
        assert other.log == [{"step": 1, "seat": 0, "action": None}]
    assert told[0] == told[1]


def test_no_bundled_game_gives_out_its_seed_or_record_while_it_is_live(tmp_path):
    seed = 7_654_321_987_654_321
    with Server(tmp_path, seeds=[seed]) as server:
        ann = server.visitor()
        for game in BUNDLED:
            players = 4 if game == "hearts" else 2
            table = ann.open(game, seats=["person"] * players)
            page = ann.connect(table)
            page.move()
            record = ann.http.get(table["url"] + "/record")
            assert (record.status_code, page.frame["record"]) == (409, None)
            sent = json.dumps([table, page.heard, record.text, ann.http.get(table["url"]).text])
            assert str(seed)[:12] not in sent and f"{seed:x}" not in sent


def test_a_tables_seed_is_a_256_bit_key_and_cannot_be_chosen(ann):
    seeds = []
    for _ in range(8):
        page = ann.connect(ann.open("count", seats=["person"] * 2, options={"goal": 1}))
        seeds.append(ann.http.get(page.play_out()["record"]).json()["seed"])
    assert len(set(seeds)) == 8
    assert all(len(bytes.fromhex(seed)) == 32 for seed in seeds)
    assert ann.http.post("/api/tables", json={"game": "count", "seed": 1}).status_code == 400


def test_a_hint_is_legal_changes_nothing_and_does_not_know_the_other_hand(sit):
    """One guess in nine is right, so a fair hint fails this once in half a million runs."""
    for _ in range(6):
        _, own, other = sit("guess")
        assert other.refusal("hint") == "out-of-turn"
        assert other.refusal("hint", seat=0) == "forbidden"
        action = own.do("hint")["action"]
        assert own.look()["version"] == 0
        own.move(action)
        if own.frame["result"]["winners"] == [1]:
            return
    raise AssertionError("Every hint named the hidden card.")
