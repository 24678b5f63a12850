"""Options, set-up, turn order, notation, cheats and what players are shown."""

import re
from pathlib import Path

import pytest

import playtable
from playtable.cli.output.listings import show_cards
from playtable.engine.components import components_of_game
from playtable.games.heist.display import LABELS
from playtable.games.heist.events import EVENTS
from playtable.games.heist.loot import LOOT
from playtable.games.heist.plan import PLAN
from playtable.games.heist.roles import ROLES
from playtable.games.heist.rooms import TILES
from playtable.games.heist.tools import TOOLS
from tests.games.heist.scenes import (
    actions,
    guard,
    items,
    key,
    legal,
    places,
    play,
    scene,
    stealth,
    tokens,
    unshuffled,
)

PAGE = Path(__file__).parents[3] / "docs" / "games" / "heist.md"


def load(players=None, **options):
    return playtable.load("heist", players=players, options=options, engine="interpreted")


def test_the_default_crew_has_one_burglar_for_each_player():
    assert load().players == 2
    crew = load(4).start(seed=1).rules.crew
    assert [key(burglar.role) for burglar in crew] == ["hacker-a", "safecracker-a", "scout-a", "lookout-a"]


def test_burglars_go_round_the_seats():
    game = load(2, crew="Bird-Handler-B, scout-a,planner-a")
    assert game.seat_names == ("Bird Handler & Planner", "Scout")
    state, seats = game.start(seed=1), []
    state.apply("room 1:A1")
    for _ in range(4):
        seats.append(state.seat)
        state = _ended_quietly(state)
    assert seats == [0, 1, 0, 0]


def _ended_quietly(state):
    """A copy of the state after a turn that neither draws an event nor loses."""
    while actions(state.rules) > 1 or state.prompt:
        state.apply(next(a for a in legal(state) if state.prompt or a.startswith(("peek", "move"))))
    state.apply("end")
    return state


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (1, {"crew": "hakcer-a"}, 'cannot name "hakcer-a". Did you mean "hacker-a"'),
        (1, {"crew": "hacker"}, 'Write "hacker-a" or "hacker-b"'),
        (2, {"crew": "scout-a,scout-b"}, "the Scout more than once"),
        (2, {"crew": "scout-a,scout-a"}, "the Scout more than once"),
        (3, {"crew": "scout-a,hacker-a"}, "a burglar for each player"),
        (1, {"crew": []}, "1 to 4 names, not 0"),
        (1, {"crew": "planner-b"}, "Planner alone"),
        (1, {"crew": "scout-a,hacker-a,planner-a,lookout-a,gymnast-a"}, "1 to 4 names, not 5"),
        (2, {"turn_limit": 0}, "at least 1"),
        (2, {"walls": "expert"}, "walls"),
        (5, {}, "1 to 4"),
    ],
)
def test_a_bad_option_is_refused(players, options, message):
    with pytest.raises(playtable.UsageError, match=re.escape(message)):
        load(players, **options)


def test_a_single_burglar_plays_with_trimmed_decks():
    game = load(1).start(seed=1).rules
    assert (len(game.tools.cards), len(game.loot), len(game.events.cards)) == (13, 11, 22)
    left_out = {key(card) for card in (*LOOT, *EVENTS) if card not in (*game.loot, *game.events.cards)}
    assert left_out == {"gold-bar", "hand-off", "lifted", "missed-cue", "regroup"}
    game = load(1, crew="hacker-a,scout-a").start(seed=1).rules
    assert (len(game.loot), len(game.events.cards)) == (13, 26)


@pytest.mark.parametrize("seed", range(10))
def test_random_walls_are_eight_a_floor_and_leave_it_connected(seed):
    walls = load(walls="random").start(seed=seed).rules.building.walls
    assert [sum(room.z == floor for room, _ in walls) for floor in range(3)] == [8, 8, 8]
    assert all(len(walls.reachable(PLAN.at(0, 0, floor))) == 16 for floor in range(3))
    assert list(walls) != list(load(walls="random").start(seed=seed + 1).rules.building.walls)


def test_the_entrance_is_an_outer_room_picked_between_the_guards_two_cards():
    state = load().start(seed=1, chance=unshuffled())
    first = state.view()["position"]["guards"][0]
    assert (first["position"], first["destination"]) == ("1:A1", None)
    assert len(legal(state, "room")) == 12
    assert not {"1:B2", "1:B3", "1:C2", "1:C3"} & set(legal(state, "room"))
    game = play(state, "room 1:A1")
    assert (guard(game), places(game), stealth(game)) == ("A1>A2 s2", ["1:A1", None], [3, 3])
    assert [str(tile) for tile in game.building.rooms.values()] == ["Safe"]


def test_the_notation_of_an_opening():
    opening = unshuffled()
    opening[2] = [3, 15, *range(3), *range(4, 15)]
    opening[8] = list(reversed(range(16)))
    state = load(crew="scout-a,hacker-a").start(seed=1, chance=opening)
    game = play(state, "room 1:A1, peek 1:A2, move 1:A2, pay")
    assert (places(game)[0], actions(game)) == ("1:A2", 1)
    assert places(play(state, "end")) == ["1:A2", "1:A1"]


def test_one_seat_trades_between_its_own_burglars_unasked():
    state = scene("1:A1", "1:A1", players=1, carrying={0: "smoke", 1: "crown"})
    game = play(state, "give smoke scout, take crown scout")
    assert (items(game), items(game, 1), actions(game)) == (["crown"], ["smoke"], 4)


def test_turns_pass_over_the_roof_and_the_last_to_reach_it_wins_for_all():
    state = scene(
        "3:A1", "3:A1", rooms={"3:A1": "Stairs"}, opened=(1, 2, 3), events="codes-reset", turn_limit=3
    )
    play(state, "move roof, end")
    assert state.seat == 1
    play(state, "move roof")
    assert (state.result.outcome, state.result.returns) == ("win", (1, 1))


def test_a_lying_tool_does_not_bar_the_roof_but_a_shut_safe_does():
    stairs = {"rooms": {"3:A1": "Stairs"}}
    assert "roof" in legal(scene("3:A1", **stairs, opened=(1, 2, 3), lying={"smoke": "1:A1"}), "move")
    assert "roof" not in legal(scene("3:A1", **stairs, opened=(2, 3)), "move")


def test_cheats_exist_only_with_the_option():
    assert legal(scene("1:A1"), "cheat") == []
    assert legal(scene("1:A1", cheats=True), "cheat") == ["1", "2", "3", "4"]


def test_cheat_1_reveals_everything_and_wakes_nobody():
    game = play(load(cheats=True).start(seed=1), "room 1:A1, cheat 1")
    assert (len(game.building.rooms), guard(game, 2), guard(game, 3)) == (48, None, None)
    assert list(game.building.cover.values()) == [3]


def test_cheats_2_to_4():
    state = scene("1:A1", cheats=True, tokens={"laser": 6}, carrying={0: "mirror"}, actions=0)
    game = play(state, "cheat 2, cheat 3, cheat 4")
    assert (tokens(game), actions(game), stealth(game)) == ([6, 1, 1], 3, [4, 3])


def test_a_turn_allows_twenty_cheats():
    state = scene("1:A1", cheats=True, actions=0)
    play(state, ", ".join(["cheat 4"] * 20))
    assert legal(state, "cheat") == []
    play(state, "end")
    assert len(legal(state, "cheat")) == 4


@pytest.mark.parametrize("spec", ["random", "mcts:10"])
def test_bots_never_cheat(spec):
    state = scene("1:A1", cheats=True, actions=0)
    assert {str(playtable.bot(spec, seed=seed).choose(state)) for seed in range(5)} == {"end"}


def test_the_terminal_view_shows_the_position_in_80_columns():
    state = scene(
        "1:B1",
        "2:B2",
        rooms={"1:B1": "Stairs 4", "2:B2": "Safe"},
        hidden={"2:D2": "Lobby"},
        guards="1:C3>A1",
        alarms="1:A1",
        carrying={1: "crown"},
        lying={"cat": "1:D1"},
        then=lambda game: [_name_blank_rooms(game)],
    )
    text = state.describe()
    assert max(map(len, text.splitlines())) <= 80
    assert "Guard 1: speed 2 +1 for alarms in A1, C3 > C2 > B2 > A2 > A1" in text
    assert "Safe 2: in B2, 0 dice, needs 1 1 1 1 1 ?." in text
    assert "2 Scout A: 2:B2, 3 stealth, with Crown." in text
    assert "  |  !x |  1^          $  |" in text


def _name_blank_rooms(game):
    lobby = next(tile for tile in TILES if str(tile) == "Lobby 1")
    for room, tile in game.building.rooms.items():
        game.building.rooms[room] = tile if tile in TILES else lobby
    for burglar in game.crew:
        burglar.role = next(role for role in ROLES if role.who is burglar.who)


def test_every_card_is_listed_with_its_text_in_the_order_that_shuffles_start_from(capsys):
    show_cards(components_of_game(playtable.load("heist", players=4, engine="interpreted")))
    listed = " ".join(capsys.readouterr().out.split())
    for cards in (ROLES, TOOLS, LOOT, EVENTS):
        places = [listed.index(f" {card.name} {card.text}") for card in cards]
        assert places == sorted(places)
    places = [listed.index(f" {card.name}, number {card.number} {card.text}") for card in TILES]
    assert places == sorted(places)


def test_the_docs_page_explains_the_terminal_s_labels():
    page = " ".join(PAGE.read_text(encoding="utf-8").split())
    assert all(label == name[:3] or f"{name} `{label}`" in page for name, label in LABELS.items())
