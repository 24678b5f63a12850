"""Each value, operator and condition, on one small position, in both engines."""

import functools
import json
import math

import pytest

from tests.bagel.writing import (
    cond,
    context,
    ctx,
    do,
    every,
    formula,
    game_path,
    grid,
    holds,
    legal,
    load,
    meta,
    one,
    relative,
    space,
    store,
    within,
)

# a1 and b1 hold seat 0's men, c1 seat 1's; the box holds the gems in order.
POSITION = {
    "entities": [
        grid("field", 3, 2),
        space("box", tags=["a", "b"], size={"w": 1, "h": 2}),
        {
            "name": "man",
            "perPlayer": True,
            "count": 3,
            "stateGroups": {"rank": {"low": {"level": 1}, "high": {"level": 2}}},
        },
        {"name": "gem", "variants": [{"worth": 2}, {"worth": 7}, {"worth": 7, "cut": True}]},
    ],
    "sharedBoard": [{"name": "field"}, {"name": "box"}],
    "initialPlacements": [
        *(
            {"entity": {"name": "man", "player": seat}, "destination": {"index": at}}
            for at, seat in enumerate("001")
        ),
        *(
            {"entity": {"name": "gem", **gem}, "destination": {"name": "box"}}
            for gem in ({"worth": 2}, {"worth": 7}, {"cut": True})
        ),
    ],
}
A1, GEMS, ITEM, NOBODY = one(index=0), every(name="gem"), context("loopTarget"), one(index=99)
WORTH = relative(ITEM, "worth")
SAME = cond("ContainsSame", properties=["player"])

EXPRESSIONS = {
    "1 + 2 * 3 - 4 / 8": 6.5,
    "'1' + 1 + true + none": 3,
    "[-7 % 3, 7 % -3, 2 ^ 3 ^ 2, -2 ^ 2, 4!]": [-1, 1, 512, -4, 24],
    "[1 / 0, 0 / 0, 'x' * 1, sqrt(-1), 10 ^ 400]": ["Infinity", "NaN", "NaN", "NaN", "Infinity"],
    "['0' ? 1 : 2, [] ? 1 : 2, '' ? 1 : 2, 0 / 0 ? 1 : 2, none ? 1 : 2]": [1, 1, 2, 2, 2],
    "[0 or 'a', 1 and 0, not 2 == false]": [True, False, True],
    "[seat == 0, seat == '0', [1] == [1], list == list, 1 == true]": [False, True, False, True, False],
    "['10' < '9', '10' < 9, none <= 0, 2 in list, '2' in list]": [True, False, True, True, False],
    "['a' || 1.5 || 2, list || [9], ('1' || '2') + 1, ('a' || 'b') == 'ab']": ["a1.52", [3, 2, 9], 13, True],
    "-30 || '/' || 10 ^ 21 || '/' || 1 / 10 ^ 7": "-30/1e+21/1e-7",
    "[sum(list), min(list), max(1, 8, 3), length(list), length('abc'), sum(none)]": [5, 2, 8, 2, 3, None],
    "[abs(-2), sign(-3), floor(-1.5), ceil(1.2), trunc(-1.7), round(-2.5), round 2.5]": [
        2,
        -1,
        -2,
        2,
        -1,
        -2,
        3,
    ],
    "[roundTo(1.005, 2), if(0, 1, 2), indexOf(2, list), indexOf(5, list), join('-', list)]": [
        1.01,
        2,
        1,
        -1,
        "3-2",
    ],
    "[pow(2, 5), cbrt(27), hypot(3, 4), log2(8), lg(1000), ln(E), exp(0), cos(PI)]": [
        32,
        3,
        5,
        3,
        3,
        1,
        1,
        -1,
    ],
    "[list[1], list[7], box.w, box.nothing.deeper]": [2, None, 1, None],
}
ARGUMENTS = {"none": None, "seat": ctx("currentPlayer"), "list": [3, 2], "box": relative("box", "size")}
VALUES = [
    *((formula(text, **ARGUMENTS), expected) for text, expected in EXPRESSIONS.items()),
    (
        [
            ctx("playOrder"),
            ctx("playOrderPos"),
            ctx("numPlayers"),
            ctx("turn"),
            ctx("phase"),
            ctx("activePlayers"),
        ],
        [["0", "1"], 0, 2, 1, None, None],
    ),
    (game_path("sharedBoard", "entities", 1, "rule", "name"), "box"),
    ([relative(A1, "entityId"), relative("field", "spaces", "length"), relative(A1, "spaces")], [2, 6, None]),
    (relative(A1, "entities", 0, "state", "level"), 1),
    (relative(NOBODY, "index"), None),
    (relative({"type": "Parent", "target": "gem"}, "name"), "box"),
    ({"type": "coordinates", "target": one(index=5)}, [2, 1]),
    (relative({"type": "relativeCoordinates", "target": A1, "location": [formula("1 + 1"), 1]}, "index"), 5),
    ({"type": "relativeCoordinates", "target": A1, "location": [-1, 0]}, None),
    (
        formula("[p.worth, p.cut]", p={"type": "pick", "target": "gem", "properties": ["worth", "cut"]}),
        [2, None],
    ),
    ({"type": "count", "conditions": ["isCurrentPlayer"]}, 2),
    (
        {
            "type": "map",
            "targets": {"type": "mapMax", "targets": GEMS, "mapping": WORTH},
            "mapping": relative(ITEM, "cut"),
        },
        [None, True],
    ),
    (
        relative(
            "field",
            "spaces",
            {"flatten": True, "map": ["entities"]},
            {"flatten": True, "map": ["attributes", "player"]},
        ),
        ["0", "0", "1"],
    ),
]
CONDITIONS = [
    (cond("Always"), True),
    (cond("Is", target="box", matcher={"tags": ["b"], "size": {"h": 2}}), True),
    (cond("Is", target=A1, matcher={"index": "0"}), False),
    (cond("Is", target=A1, matcher={"name": None}), False),
    (cond("Is", target=A1, entity=one(index=1)), False),
    (cond("Is", target="gem", matcher={"type": "pick", "target": NOBODY, "properties": ["worth"]}), True),
    (cond("Not", cond("Always"), holds("false")), True),
    (cond("Not", holds("false"), target=NOBODY), False),
    (cond("Or", holds("false"), cond("Contains", {"worth": 7}, target="box")), True),
    (cond("Contains", holds("w == 7", w=relative(context("target"), "worth")), target="box"), True),
    (cond("Some", {"name": "gem"}, target=GEMS), False),
    (cond("Every", holds("w > 1", w=WORTH), target=GEMS), True),
    (cond("Every", holds("false"), target=every(index=99)), True),
    (cond("Position", target=one(within(name="box"), worth=7), position="First"), False),
    (cond("IsFull", target="field"), False),
    (
        cond(
            "Or",
            cond(
                "Not",
                cond("IsFull"),
                holds("n", n=relative(context("target"), "width")),
                target={"type": "parent"},
            ),
            target=A1,
        ),
        True,
    ),
    (
        cond(
            "Some",
            cond("Contains", target=context("loopTarget", "at")),
            target=[{"at": 1}, {"at": relative("field", "spaces", 0)}],
        ),
        True,
    ),
    (cond("HasLine", target="field", sequence=[{"count": 2, "conditions": [SAME]}]), True),
    (cond("HasLine", target="field", sequence=[{"minCount": formula("3"), "conditions": [SAME]}]), False),
    (
        cond(
            "HasLine",
            target="field",
            sequence=[{"minCount": 1, "conditions": [cond("Contains")]}, {"conditions": [cond("Contains")]}],
        ),
        False,
    ),
    (cond("InLine", target=one(index=2), sequence=[{"count": 2, "conditions": [SAME]}]), False),
    (
        cond(
            "InLine",
            target=one(index=2),
            sequence=[{"count": 3, "conditions": [cond("ContainsSame", properties=["level"])]}],
        ),
        True,
    ),
]


def as_text(data):
    """What JavaScript makes of a value as text, within a list."""
    if isinstance(data, list):
        return ",".join(map(as_text, data))
    return "" if data is None else data if isinstance(data, str) else json.dumps(data)


@pytest.mark.parametrize(("value", "expected"), VALUES)
def test_a_value_is_computed(value, expected):
    game = load(**POSITION, turn={"initialMoves": [store("found", value)]}, moves={"wait": do("Pass")})
    assert json.dumps(meta(game.start(seed=1))["found"]) == json.dumps(expected)


@pytest.mark.parametrize(
    "name", ["sin", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "atanh", "fac"]
)
def test_a_function_agrees_with_pythons(name):
    game = load(initialMoves=[store("found", formula(f"{name}(0.4)"))], moves={"wait": do("Pass")})
    expected = math.gamma(1.4) if name == "fac" else getattr(math, name)(0.4)
    assert meta(game.start(seed=1))["found"] == pytest.approx(expected, rel=1e-12)


@functools.cache
def offered(engine):
    """Each case is a move's condition, since only legal actions show what compiled rules worked out."""
    moves = {f"condition{place}": do("Pass", when=[test]) for place, (test, _) in enumerate(CONDITIONS)}
    for place, (value, expected) in enumerate(VALUES):
        moves[f"value{place}"] = do(
            "Pass", when=[holds("'' || [found] == words", found=value, words=as_text(expected))]
        )
    return legal(load(engine, **POSITION, moves=moves).start(seed=1))


def test_values_are_the_same_in_each_engine(engine):
    assert [value for place, (value, _) in enumerate(VALUES) if f"value{place}" not in offered(engine)] == []


@pytest.mark.parametrize("place", range(len(CONDITIONS)))
def test_a_condition_holds_or_fails(engine, place):
    assert (f"condition{place}" in offered(engine)) == CONDITIONS[place][1]


@pytest.mark.parametrize(
    ("test", "path", "expected"),
    [
        (cond("Is", target="box"), ["target"], "box"),
        (cond("Contains", {"worth": 7}, target="box"), ["matches"], ["gem[-,7]", "gem[true,7]"]),
        (cond("Some", holds("w > 2", w=WORTH), target=GEMS), ["result"], "gem[-,7]"),
        (cond("Every", holds("w", w=WORTH), target=GEMS), ["results", 1, "results", 0, "result"], 7),
        (
            cond("HasLine", target="field", sequence=[{"minCount": 2, "conditions": [cond("Contains")]}]),
            ["matches"],
            [["a1", "b1", "c1"], ["b1", "c1"]],
        ),
        (
            cond(
                "InLine",
                target=one(index=4),
                sequence=[{"conditions": ["isEmpty"]}, {"conditions": [cond("Contains")]}],
            ),
            ["matches"],
            [["b2", "b1"], ["b2", "a1"], ["b2", "c1"]],
        ),
    ],
)
def test_a_condition_leaves_its_record(test, path, expected):
    record = context("moveConditionResults", 0, "conditionResults", "moveResults", "results", 0, *path)
    state = load(**POSITION, moves={"look": do("Pass", when=[test], then=[store("found", record)])}).start(
        seed=1
    )
    state.apply("look")
    assert meta(state)["found"] == expected
