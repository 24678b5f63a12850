"""Each type of move, the bank, and notation."""

import pytest

from playtable.bagel.problems import GameFileError
from playtable.errors import RulesFault
from tests.bagel.writing import (
    choice,
    cond,
    context,
    ctx,
    do,
    every,
    field,
    formula,
    game_path,
    grid,
    holders,
    holds,
    legal,
    load,
    meta,
    note,
    one,
    place,
    played,
    relative,
    space,
    store,
    within,
)

BOXES = [space("left"), space("right"), {"name": "coin", "count": 3}]
LEFT, RIGHT = one(name="left"), one(name="right")
WAIT = {"wait": do("Pass")}


def boxes(*actions, coins=2, **game):
    fill = place("coin", LEFT, matchMultiple=True, count=coins)
    parts = {"entities": BOXES, "sharedBoard": [{"name": "left"}, {"name": "right"}], "initialMoves": [fill]}
    return played(*actions, **(parts | game))


def test_without_a_shared_board_one_of_each_kind_is_set_out():
    state = played(
        entities=[{"name": "pawn", "perPlayer": True, "variants": [{"size": 1}, {"size": 2}]}], moves=WAIT
    )
    assert holders(state)["sharedBoard"] == ["pawn[0,1]", "pawn[0,2]", "pawn[1,1]", "pawn[1,2]"]


def test_a_placement_on_the_personal_board_is_made_for_each_seat():
    placement = {"entity": {"name": "pawn", "state": {"up": True}}, "destination": {"name": "personalBoard"}}
    state = played(
        entities=[{"name": "pawn", "perPlayer": True}],
        sharedBoard=[],
        personalBoard=[],
        initialPlacements=[placement],
        moves=WAIT,
    )
    assert holders(state)["personalBoard[1]"] == [["pawn[1]", {"up": True}]]


def test_removing_does_not_refill_the_supply():
    moves = {"mint": place("coin", RIGHT), "melt": do("RemoveEntity", entity=every(name="coin"))}
    assert legal(boxes("melt", moves=moves)) == ["mint"]
    assert boxes("melt", "mint", "melt", moves=moves).result.details == {"stuck": 1}


def test_an_empty_source_or_a_null_argument_is_not_valid():
    moves = {
        "take": do("TakeFrom", source=choice(entityType="Space"), destination=RIGHT),
        "lose": do("MoveEntity", entity=field("nothing"), destination=RIGHT),
    }
    assert legal(boxes(moves=moves, initialMoves=[place("coin", LEFT), store("nothing", None)])) == [
        "take(left)"
    ]


def test_position_may_stand_among_the_arguments():
    moves = {"lift": do("MoveEntity", entity=RIGHT, destination=LEFT, position="First")}
    assert holders(boxes("lift", moves=moves))["left"] == ["right", "coin", "coin"]


def test_copies_are_named_by_their_place():
    state = boxes(
        "move(coin#2@left)",
        coins=3,
        moves={"move": do("MoveEntity", entity=choice(name="coin"), destination=RIGHT)},
    )
    assert legal(state) == ["move(coin#2@left)", "move(coin@left)", "move(coin@right)"]


def test_cells_stacks_and_copies_of_grids_are_named():
    state = played(
        entities=[grid("plot", 2, 1, count=2), {"name": "seed", "count": "Infinity"}],
        sharedBoard=[{"name": "plot"}, {"name": "plot"}],
        initialPlacements=[{"entity": {"name": "seed"}, "destination": {"index": 1}}] * 2,
        moves={
            "mark": do(
                "SetState",
                entity=choice(cond("Or", {"name": "seed"}, {"index": 0})),
                state={"property": "m", "value": 1},
            )
        },
    )
    names = [
        "[plot#2@sharedBoard.a1]",
        "[plot@sharedBoard.a1]",
        "plot@sharedBoard.b1#2",
        "plot@sharedBoard.b1",
    ]
    assert legal(state) == [f"mark({name})" for name in names]
    state.apply("mark(plot@sharedBoard.b1#2)")
    assert holders(state)["plot@sharedBoard.b1"] == ["seed", ["seed", {"m": 1}]]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["red", 2, True, [1]], ["set([1])", "set(red)", "set(true)"]),
        (formula("[n, n + 1] || seats", n=2, seats=ctx("playOrder")), ["set(0)", "set(1)", "set(3)"]),
    ],
)
def test_a_state_is_chosen_among_the_values_that_pass(values, expected):
    state = {
        "property": "mark",
        "playerChoice": True,
        "possibleValues": values,
        "conditions": [cond("Not", {"value": 2})],
    }
    assert legal(boxes(moves={"set": do("SetState", entity=LEFT, state=state)})) == expected


def test_then_runs_on_automatic_moves_and_is_skipped_with_them():
    runs = note(
        "first",
        then=[note(context("previousArguments", "state", "property")), note(context("moveArguments"))],
    )
    skipped = note("never", when=[holds("false")], then=[note("nor this")])
    assert meta(played(initialMoves=[runs, skipped], moves=WAIT))["notes"] == ["first", "notes", None]


def test_initial_moves_see_the_last_entry_that_ran():
    first = [
        do("Shuffle", target="right"),
        do("Shuffle", target="left", when=[holds("false")]),
        note(context("previousArguments", "target")),
    ]
    assert meta(boxes(turn={"initialMoves": first}, moves=WAIT))["notes"] == ["right"]


def test_a_move_in_then_reads_the_report_of_an_earlier_one():
    report = context("moveConditionResults", 1, "conditionResults", "moveResults", "results", 0, "result")
    moves = {"go": do("Pass", then=[store("x", 1, when=[holds("6 * 7")]), note(report)])}
    assert meta(played("go", moves=moves))["notes"] == [42]


def test_for_each_fixes_its_list_first():
    each = {
        **do("ForEach", targets=relative("left", "entities")),
        "move": do("MoveEntity", entity=context("loopTarget"), destination=RIGHT),
    }
    assert holders(boxes("all", coins=3, moves={"all": each}))["right"] == ["coin"] * 3


def test_would_uses_every_argument_and_leaves_no_trace():
    fills = cond("Would", cond("Contains", target="right"))
    empties = cond("Would", cond("Not", cond("Contains"), target="left"))
    third = cond("Would", holds("n == 3", n={"type": "count", "conditions": [{"name": "coin"}]}))
    moves = {
        "move": do("MoveEntity", entity=choice(fills, name="coin"), destination=choice(entityType="Space")),
        "melt": do("RemoveEntity", entity=every(name="coin"), when=[empties]),
        "mint": {**place("coin", LEFT), "conditions": [third]},
        "mark": store("mark", 1, when=[cond("Would", holds("mark", mark=field("mark")))]),
    }
    state = boxes(moves=moves)
    assert legal(state) == ["mark", "melt", "mint", "move(coin#2@left, right)", "move(coin@left, right)"]
    assert state.view()["position"] == boxes(moves=WAIT).view()["position"]
    state.apply("mint")
    assert [entity.serial for entity in state.rules.table.entities] == list(range(6))


def test_the_last_use_of_a_move_is_remembered():
    last = game_path("_meta", "previousPayloads", "stir", "arguments", "source")
    moves = {"stir": do("TakeFrom", source=choice(name="left"), destination=RIGHT, then=[note(last)])}
    assert meta(boxes("stir(left)", moves=moves))["notes"] == ["left"]


def test_older_spellings_are_accepted():
    put = {
        "type": "PlaceNew",
        "entity": {"thatMatches": "isCurrentPlayer"},
        "arguments": {"destination": {"playerChoice": True, "thatMatches": [{"type": "Space"}, "isEmpty"]}},
    }
    end = [{"conditions": cond("IsFull", target="g"), "result": {"winner": 1}}]
    state = played(
        "put(b1)",
        "put(a1)",
        entities=[{"name": "g", "type": "Grid", "width": 2, "height": 1}],
        moves={"put": put},
        endConditions=end,
    )
    assert state.result.winners == (1,)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (place("coin", one(within(name="left"))), r"moves\.bad: coin cannot hold anything"),
        (do("MoveEntity", entity=LEFT, destination=LEFT), r"moves\.bad: left cannot be put inside itself"),
        (
            place("playerMarker", LEFT, matchMultiple=True, count=6_000),
            r"moves\.bad: more than 10,000 entities",
        ),
    ],
)
def test_a_fault_names_its_path(move, message):
    with pytest.raises(RulesFault, match=message):
        boxes("bad", moves={"bad": move})


@pytest.mark.parametrize(
    "name", ["self", "first", "action", "table", "class", "'''\n\"\"\"\\", "\0{x} # (", "игра", "1"]
)
def test_any_name_stays_text(name):
    text = formula("self || list", self=relative(name, "name"), list="?")
    put = place(name, choice(name=f"{name}!"), then=[store(name, text)])
    turn = {"activePlayers": {"currentPlayer": name}, "stages": {name: {"moves": {name: put}}}}
    state = load(
        entities=[{"name": name}, space(f"{name}!")],
        sharedBoard=[{"name": f"{name}!"}],
        phases={name: {"turn": turn}},
    ).start(seed=1)
    assert (legal(state), state.view()["phase"], state.view()["stage"]) == ([f"{name}({name}!)"], name, name)
    state.apply(state.legal_actions()[0])
    assert meta(state) == {name: f"{name}?"}


def test_a_grid_is_drawn_with_a_key():
    put = {**do("PlaceNew", destination=choice(entityType="Space")), "entity": one("isCurrentPlayer")}
    state = played("put(a1)", "put(b2)", entities=[grid("board", 2, 2)], moves={"put": put})
    assert state.describe() == "board:\n  a b\n1 X .\n2 . O\n\nX playerMarker[0]\nO playerMarker[1]"


def test_queries_that_would_multiply_without_end_are_refused():
    query = LEFT
    for _ in range(22):
        query = one(cond("Is", entity=query))
    with pytest.raises(GameFileError, match="nested too deeply"):
        boxes(moves={"shake": do("Shuffle", target=query)})
