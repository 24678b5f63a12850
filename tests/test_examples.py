"""The example games, which were written with no thought for the compiler, play by their own rules."""

import random
from pathlib import Path

import pytest

import playtable
from playtable.playtest import balance_report

EXAMPLES = Path(__file__).parents[1] / "examples"


def load(name, engine="interpreted", **arguments):
    return playtable.load(EXAMPLES / f"{name}.py", engine=engine, **arguments)


def play(state, *actions):
    for action in actions:
        state.apply(action)
    return state


def notations(state, seat=None):
    return [str(action) for action in state.legal_actions(seat)]


@pytest.mark.parametrize("name", ["cheat", "dice_market", "hex"])
def test_the_engines_play_and_search_alike(name):
    pytest.importorskip("llvmlite")
    games = [load(name, engine) for engine in ("interpreted", "compiled")]
    slow, fast = (game.playouts(10, seed=1) for game in games)
    assert (fast.lengths.tolist(), fast.returns.tolist()) == (slow.lengths.tolist(), slow.returns.tolist())
    slow, fast = (game.start(seed=2) for game in games)
    dice = random.Random(2)
    while slow.result is None:
        seat = dice.choice(slow.seats)
        assert notations(fast, seat) == notations(slow, seat)
        action = dice.choice(notations(slow, seat))
        if len(slow.history) == 4:
            action, other = (str(playtable.bot("mcts:8", 3).choose(it, seat)) for it in (slow, fast))
            assert action == other
        slow.apply(action, seat)
        fast.apply(action, seat)
    assert fast.record() == slow.record()
    assert fast.result.winners == slow.result.winners


@pytest.mark.parametrize("name", ["cheat", "dice_market", "hex"])
def test_searching_bots_play_whole_games_for_a_report(name):
    pytest.importorskip("llvmlite")
    report = balance_report(load(name, "compiled"), 6, "mcts:32", seed=1, workers=1)
    assert sum(report.wins) + report.draws >= 6 and report.ladder is not None


def cheat_with_suns_called():
    """The deck is left in order, so seat 0 holds five suns, and seat 1 three suns and two moons."""
    return load("cheat", players=2, options={"lives": 1}).start(seed=1, chance=[list(range(26)), 0])


def test_doubting_the_truth_costs_the_doubter_a_life():
    assert play(cheat_with_suns_called(), "lay sun sun", "doubt").result.winners == (0,)


def test_a_lie_is_hidden_until_it_is_doubted():
    state = play(cheat_with_suns_called(), "lay sun", "lay sun moon")
    assert state.view(0)["position"]["laid"] == [None, None]
    assert "moon" not in str(state.log(0))
    assert play(state, "doubt").result.winners == (0,)


def test_an_empty_hand_must_be_doubted():
    assert notations(play(cheat_with_suns_called(), "lay sun sun sun", "lay sun", "lay sun sun")) == ["doubt"]


def test_bids_are_sealed_and_the_highest_picks_first():
    state = load("dice_market", options={"rounds": 1}).start(seed=1, chance=[2, 6, 4, 5])
    play(state, "bid 1", "bid 4")
    assert [bid["value"] for bid in state.view(2)["position"]["bids"]] == [None] * 3
    play(state, "bid 2")
    assert (state.seat, notations(state)) == (1, ["take 2", "take 4", "take 6"])
    play(state, "take 6", "take 4", "yes")
    assert state.result.scores == (5 + 11 // 2, 6 + 8 // 2, 4 + 10 // 2)


def test_red_joins_top_and_bottom_and_blue_left_and_right():
    game = load("hex", options={"size": 3})
    red = play(game.start(seed=1), "place c1", "place a1", "place b2", "place b1", "place a3")
    blue = play(game.start(seed=1), "place a1", "place a2", "place b1", "place b2", "place c1", "place c2")
    assert (red.result.winners, blue.result.winners) == ((0,), (1,))


def test_a_swap_mirrors_the_first_stone():
    state = play(load("hex").start(seed=1), "place c1", "swap")
    assert state.view()["position"]["board"] == {"a3": 1}
    assert "swap" not in notations(state)


def test_leduc_has_the_actions_and_returns_of_openspiel_s():
    theirs, ours, dice = (
        pytest.importorskip("pyspiel").load_game("leduc_poker"),
        load("leduc"),
        random.Random(1),
    )
    names = ["fold", "call", "raise"]
    for _ in range(100):
        cards = dice.sample(range(6), 6)
        model, state = theirs.new_initial_state(), ours.start(chance=[cards.copy()])
        while not model.is_terminal():
            if model.is_chance_node():
                model.apply_action(cards.pop(0))
                continue
            assert state.seat == model.current_player()
            assert notations(state) == [names[action] for action in model.legal_actions()]
            model.apply_action(action := dice.choice(model.legal_actions()))
            state.apply(names[action])
        assert list(state.result.returns) == model.returns()


def test_a_peg_earns_one_mark_at_most():
    state = play(
        load("mastermind").start(chance=[3, 6, 3, 2]), "guess 1 1 2 2", "guess 1 3 4 4", "guess 3 5 2 6"
    )
    assert [(row.black, row.white) for row in state.rules.rows] == [(1, 0), (0, 1), (1, 2)]
    assert play(state, "guess 3 6 3 2").result.scores == (6,)


def lanterns_in_order():
    """Seat 0 holds red 1, 1, 1, 2 and 2, and seat 1 red 3, 3, 4, 4 and 5."""
    return load("lanterns").start(chance=[list(range(50))])


def test_a_hint_tells_which_cards_match_and_which_do_not():
    state = lanterns_in_order()
    assert [slot.known_to(0) for slot in state.rules.hands[0]] == [[None]] * 5
    assert [name for name in notations(state) if not name.startswith("play")] == [
        "hint-colour 1 red",
        *(f"hint-number 1 {number}" for number in (3, 4, 5)),
    ]
    clues = play(state, "hint-number 1 4").rules.clues[1]
    assert [clue.numbers for clue in clues] == [{1, 2, 3, 5}] * 2 + [{4}] * 2 + [{1, 2, 3, 5}]


def test_three_wrong_lanterns_lose_every_point():
    state = play(lanterns_in_order(), "play 0", "play 0", "play 0")
    assert (len(state.rules.hung), state.rules.lives) == (1, 1)
    assert (play(state, "play 0").result.outcome, state.result.scores) == ("loss", (0, 0))


def test_everybody_has_one_turn_after_the_last_lantern_is_drawn():
    state = lanterns_in_order()
    while state.result is None:
        state.apply(next(name for name in reversed(notations(state)) if not name.startswith("play")))
    assert len(state.history) == 2 * 40 + 2


def test_a_contract_scores_only_if_its_holder_s_own_canals_join_its_towns():
    contracts = [{"name": name, "start": "Gullhaven", "end": "Elderford", "points": 10} for name in "ABCD"]
    game = load("barges/barges", players=2, options={"contracts": contracts, "barges": 6})
    # Seat 0 is dealt two red cards and a green one, and seat 1 three blue ones. The market is green.
    first = [0, 1, 28, 42, 43, 44, 29, 30, 31, 32]
    state = game.start(seed=1, chance=[first + [card for card in range(56) if card not in first]])
    play(state, "claim Gullhaven-Thornby red", "claim Gullhaven-Saltmere blue", "take green", "draw")
    play(state, "claim Thornby-Elderford green", "draw", "draw")
    assert state.result.scores == (3 + 3 + 20 + 6, 5 - 20)


def test_jumble_sale_is_the_same_game_in_python_and_in_json():
    order = random.Random(1).sample(range(30), 30)
    python, written = (
        playtable.load(EXAMPLES / "jumble" / name, engine="interpreted").start(chance=[order])
        for name in ("jumble.py", "jumble.json")
    )
    while python.result is None:
        action = notations(python)[0]
        ware = action.removeprefix("buy ").replace("-", " ")
        python.apply(action)
        written.apply(next(each for each in notations(written) if ware in each.lower().replace("-", " ")))
    assert len(python.history) == 27 and written.result.winners == python.result.winners


def test_the_manual_shows_jumble_sale_as_it_is():
    page = (EXAMPLES.parent / "docs" / "card-game.md").read_text(encoding="utf-8")
    assert (EXAMPLES / "jumble" / "wares.csv").read_text() in page
    assert (EXAMPLES / "jumble" / "jumble.py").read_text().split("\n\n", 1)[1] in page
