"""Short files that would play for ever or fill the memory, and where faults during play are placed."""

import pytest

from playtable import RulesFault
from playtable.bagel import limits
from playtable.bagel.problems import GameFileError

from .writing import (
    choice,
    cond,
    context,
    ctx,
    do,
    every,
    field,
    formula,
    grid,
    load,
    meta,
    one,
    place,
    played,
    space,
    store,
)

PASS = {"moveType": "Pass"}
BOX = {
    "entities": [space("box"), {"name": "coin", "count": 9}, grid("board", 3, 3)],
    "sharedBoard": [{"name": "box"}, {"name": "board"}],
    "initialMoves": [place("coin", one(name="box"), matchMultiple=True, count=9)],
}
NEVER = cond("Is", matcher={"name": "sharedBoard", "entityType": "Grid"})


def nested(wrap, inner, depth):
    for _ in range(depth):
        inner = wrap(inner)
    return inner


def repeated(times, move):
    return {**do("ForEach", targets=list(range(times))), "move": move}


def counted(test):
    return cond("Evaluate", expression="n > 0", arguments={"n": {"type": "count", "conditions": test}})


SEARCHES = {
    "Contains": lambda test: cond("Contains", test, target="box"),
    "Contains below a target": lambda test: cond("Or", cond("Contains", test), target="box"),
    "Some": lambda test: cond("Some", test, target=every(name="coin")),
    "count": counted,
    "HasLine": lambda test: cond("HasLine", target="board", sequence=[{"conditions": test}]),
}


@pytest.mark.parametrize("search", SEARCHES)
def test_searches_that_multiply_are_stopped_at_their_move(search, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 10_000)
    test = nested(SEARCHES[search], NEVER, 14)
    with pytest.raises(RulesFault, match=r"moves\.look: .* more than 10,000 steps"):
        played(**BOX, moves={"look": {**PASS, "conditions": test}})


def test_both_engines_stop_an_end_rule_at_the_stated_limit(engine):
    endless = {"conditions": nested(SEARCHES["Contains"], cond("IsFull"), 14), "result": {"draw": True}}
    game = load(engine, **BOX, moves={"pass": PASS}, endIf=[endless])
    with pytest.raises(RulesFault, match=r"endIf\[0\]: .* more than 5,000,000 steps"):
        game.start(seed=1)


def test_loops_of_moves_over_entities_are_stopped(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 10_000)
    move = nested(lambda inner: {**do("ForEach", targets=every(name="coin")), "move": inner}, PASS, 12)
    with pytest.raises(RulesFault, match=r"moves\.go\.move.* more than 10,000 steps"):
        played("go", **BOX, moves={"go": move})


def test_each_action_has_all_the_steps_anew(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 150)
    add = store("n", formula("n + 1", n=field("n")))
    assert meta(played("go", "go", "go", moves={"go": repeated(10, repeated(10, add))})) == {"n": 300}


@pytest.mark.parametrize(
    ("first", "growth", "limit"),
    [
        ("ab", "x || x", "1,000 items and letters"),
        ([1], "x || x", "1,000 items and letters"),
        ([1], "[x, x]", "1,000 items and letters"),
        ("ab", "join(x, [1, 2, 3])", "1,000 items and letters"),
        ([], "[x]", "150 levels deep"),
    ],
)
def test_a_value_that_keeps_growing_is_stopped_at_its_move(first, growth, limit, monkeypatch):
    monkeypatch.setattr(limits, "VALUE_SIZE", 1_000)
    grow = repeated(200, store("x", formula(growth, x=field("x"))))
    with pytest.raises(RulesFault, match=rf"moves\.grow\.move: .* more than {limit}"):
        played("grow", initialMoves=[store("x", first)], moves={"grow": grow})


def test_a_value_just_within_the_limit_of_levels_can_be_copied_and_shown():
    wrap = repeated(148, store("x", formula("[x]", x=field("x"))))
    state = played("pass", "pass", initialMoves=[store("x", 1), wrap], moves={"pass": PASS})
    assert meta(state) == {"x": nested(lambda inner: [inner], 1, 148)}
    assert "[" * 148 in state.describe()


def ending(result):
    return [{"conditions": cond("Not", cond("Always"))}, {"conditions": cond("Always"), "result": result}]


OFFER = do(
    "SetState",
    entity={"type": "gamePath", "path": ["_meta"]},
    state={
        "property": "bid",
        "playerChoice": True,
        "possibleValues": formula("[n * 999]", n=ctx("numPlayers")),
    },
)
CROWD = {
    "entities": [space("box", count=100), {"name": "coin", "count": 2}],
    "initialMoves": [place("box", one(name="sharedBoard"), matchMultiple=True, count=99)],
    "moves": {"put": place("coin", choice(name="box"))},
}


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ({"endIf": ending({"winner": 7})}, r'endIf\[1\]\.result: this names "7" as a winner'),
        (
            {"phases": {"the end": {"endIf": ending({"next": formula("'gone'")})}}},
            r'phases\["the end"\]\.endIf\[1\]\.result: this names "gone" as `next`',
        ),
        ({"phases": {"spin": {"endIf": ending({}), "next": "spin"}}}, r"phases\.spin: more than 100 turns"),
        (
            {"phases": {"sale": {"moves": {"bid": OFFER}}}},
            r'phases\.sale\.moves\.bid\.arguments\.state\.possibleValues: "1998" cannot be offered',
        ),
        (CROWD, r"moves\.put\.arguments\.destination: a player may choose box"),
    ],
)
def test_a_fault_in_the_flow_or_in_an_offer_names_its_path(game, message):
    with pytest.raises(RulesFault, match=message):
        played(**{"moves": {"pass": PASS}, **game})


@pytest.mark.parametrize("first", [1, ctx("turn")])
def test_a_target_that_doubles_at_each_level_is_refused_on_loading(first):
    doubled = [context("originalTarget")] * 2
    test = nested(lambda inner: cond("Or", inner, target=doubled), cond("Is", matcher={"name": "box"}), 40)
    with pytest.raises(GameFileError, match=r"moves\.look\.conditions.*nested too deeply"):
        load(**BOX, moves={"look": {**PASS, "conditions": cond("Or", test, target=[first])}})
