"""Turns, active players, phases and end rules, in the language's order of events."""

import pytest

from playtable.errors import RulesFault
from tests.bagel.writing import (
    activate,
    cond,
    ctx,
    do,
    field,
    game_path,
    holds,
    legal,
    meta,
    note,
    played,
    store,
)

TICK, DONE = note("tick"), do("Pass")
MOVES = {"tick": TICK, "done": DONE}
ALWAYS = [{"conditions": [cond("Always")]}]
STUCK = cond("NoPossibleMoves")


def once(name, **rule):
    return [{"conditions": [holds("set", set=field(name))], **rule}]


def seats_along(*actions, **game):
    state = played(*actions, **game)
    return [seat for seat, _ in state.history] + [state.seat]


def test_a_limit_left_out_of_a_turn_does_not_exist():
    assert seats_along("tick", "tick", moves=MOVES) == [0, 1, 0]
    assert seats_along("tick", "tick", "done", moves=MOVES, turn={}) == [0, 0, 0, 1]


def test_end_turn_is_ignored_before_min_moves_and_a_pass_is_not():
    game = {"moves": {"done": DONE, "pass": do("PassTurn")}, "turn": {"minMoves": 2}}
    assert seats_along("done", "done", "pass", **game) == [0, 0, 1, 0]


def test_a_pass_that_outlives_its_turn_ends_the_next():
    assert seats_along("pass", numPlayers=3, moves={"pass": do("PassTurn")}) == [0, 2]


def test_queued_events_change_nothing_until_drained():
    state = played(
        "done", turn={}, moves={"done": do("Pass", then=[note(ctx("currentPlayer")), note(ctx("numMoves"))])}
    )
    assert (meta(state)["notes"], state.seat) == (["0", 0], 1)


def test_active_seats_go_round_from_the_current_player_and_then_next_applies():
    turn = {"maxMoves": 1, "activePlayers": {"others": None, "maxMoves": 1, "next": {"currentPlayer": None}}}
    assert seats_along(*["tick"] * 5, numPlayers=3, turn=turn, moves=MOVES) == [1, 2, 0, 2, 0, 1]


def test_revert_restores_the_set_with_its_counts():
    ask = activate(value={"1": {"stage": "reply", "maxMoves": 1}}, revert=True)
    stages = {"main": {"moves": {"ask": ask}}, "reply": {"moves": {"reply": note(ctx("activePlayers"))}}}
    game = {
        "turn": {"activePlayers": {"currentPlayer": {"stage": "main", "maxMoves": 2}}, "stages": stages},
        "moves": MOVES,
    }
    assert legal(played("ask", "reply", **game)) == ["ask"]
    assert meta(played("ask", "reply", **game))["notes"] == [{"1": "reply"}]
    assert legal(played("ask", "reply", "ask", "reply", **game)) == ["done", "tick"]


def test_a_seat_with_no_legal_action_is_passed_over_and_with_none_it_is_stuck():
    stages = {
        "idle": {"moves": {}},
        "once": {"moves": {"go": store("gone", True, when=[holds("not gone", gone=field("gone"))])}},
    }
    game = {
        "turn": {"activePlayers": {"currentPlayer": "idle", "others": "once"}, "stages": stages},
        "moves": MOVES,
        "numPlayers": 3,
    }
    assert played(**game).seat == 1
    assert played("go", **game).result.outcome == "stuck"


@pytest.mark.parametrize("entry", ["next", {"stage": "next"}])
def test_a_stages_initial_moves_run_at_once(entry):
    go = {**activate(currentPlayer=entry), "then": [note("then")]}
    state = played("go", turn={"stages": {"next": {"initialMoves": [note("stage")]}}}, moves={"go": go})
    assert meta(state)["notes"] == ["stage", "then"]


def test_flow_moves_do_nothing_before_a_turn():
    early = [activate(others=None), do("EndTurn")]
    assert played(initialMoves=early, phases={"a": {"initialMoves": early}}, turn={}, moves=MOVES).seat == 0


def test_no_possible_moves_works_in_a_move_and_in_an_end_rule():
    moves = {
        "go": store("gone", True, when=[holds("not gone", gone=field("gone"))]),
        "sulk": do("Pass", when=[STUCK]),
    }
    assert (legal(played(moves=moves)), legal(played("go", moves=moves))) == (["go"], ["sulk"])
    assert played(
        "go", moves=moves, endIf=[{"conditions": [STUCK], "result": {"winner": "1"}}]
    ).result.winners == (1,)


def test_the_first_phase_starts_unless_a_later_one_says_so():
    assert played(phases={"a": {}, "b": {}}, moves=MOVES).view()["phase"] == "a"
    assert played(phases={"a": {"start": True}, "b": {"start": True}}, moves=MOVES).view()["phase"] == "b"


@pytest.mark.parametrize(
    ("each_turn", "notes"), [(False, ["phase", "turn", "turn"]), (True, ["phase", "turn"] * 2)]
)
def test_a_phases_initial_moves_run_once_or_each_turn(each_turn, notes):
    phase = {"initialMoves": [note("phase")], "initialMovesEachTurn": each_turn}
    assert (
        meta(played("done", phases={"a": phase}, turn={"initialMoves": [note("turn")]}, moves=MOVES))["notes"]
        == notes
    )


def test_moves_merge_by_name_and_play_goes_on_in_no_phase():
    game = {
        "phases": {"a": {"moves": {"tick": store("over", True), "own": DONE}, "endIf": once("over")}},
        "moves": MOVES,
    }
    assert legal(played(**game)) == ["done", "own", "tick"]
    state = played("tick", **game)
    assert (state.view()["phase"], state.seat, legal(state), meta(state)) == (
        None,
        1,
        ["done", "tick"],
        {"over": True},
    )


def test_after_the_last_phase_a_game_with_no_shared_moves_is_stuck():
    assert (
        played("go", phases={"a": {"moves": {"go": store("over", 1)}, "endIf": once("over")}}).result.outcome
        == "stuck"
    )


def test_a_phases_outcome_comes_before_the_top_level_rules():
    phases = {"a": {"endIf": once("over", result={"winners": [1]})}}
    assert played(
        "go", phases=phases, moves={"go": store("over", 1)}, endIf=once("over", result={"winner": "0"})
    ).result.winners == (1,)


def test_idle_phases_end_at_once_and_one_may_end_twice_without_a_move():
    again = [
        {
            "conditions": [holds("n < 2", n=game_path("_meta", "state", "notes", "length"))],
            "result": {"next": "b"},
        },
        *ALWAYS,
    ]
    phases = {
        "a": {"next": "b"},
        "b": {"initialMoves": [note(game_path("_meta", "nextPhase"))], "endIf": again, "next": "c"},
        "c": {"moves": MOVES},
    }
    state = played(phases=phases)
    assert (state.view()["phase"], state.seat, meta(state)["notes"]) == ("c", 0, ["c", "c"])


def test_rotate_first_moves_the_play_order_on_with_each_phase():
    phase = {
        "turn": {"order": {"playOrder": "RotateFirst"}},
        "initialMoves": [store("over", False)],
        "endIf": once("over"),
        "next": "a",
    }
    moves = {"end": store("over", True), "done": DONE}
    assert seats_along("done", "done", "end", "end", numPlayers=3, phases={"a": phase}, moves=moves) == [
        0,
        1,
        2,
        1,
        2,
    ]


@pytest.mark.parametrize(
    ("result", "winners"),
    [
        ({}, ()),
        ({"draw": True, "winner": "0"}, ()),
        ({"winners": ["0", 1]}, (0, 1)),
        ({"winners": {"type": "mapMax", "targets": ctx("playOrder"), "mapping": 1}}, ()),
    ],
)
def test_a_result_names_the_winners(result, winners):
    assert played(moves=MOVES, endIf=[{"conditions": [], "result": result}]).result.winners == winners


@pytest.mark.parametrize(
    "game", [{"turn": {"initialMoves": [DONE]}}, {"phases": {"a": {"endIf": ALWAYS, "next": "a"}}}]
)
def test_endless_turns_or_phases_are_a_fault(game):
    with pytest.raises(RulesFault, match="100 turns or phases"):
        played(moves=MOVES, **game)
