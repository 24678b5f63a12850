"""Ruling cells out by bit sets changes no game."""

import random

import pytest

from playtable.bagel.translation import cell_filters, module, sequences, survey
from tests.bagel.writing import choice, cond, ctx, do, formula, grid, legal, load, one, space, within

OWN = {"name": "playerMarker", "player": ctx("currentPlayer")}


def at(location, test):
    return {**test, "target": {"type": "relativeCoordinates", "location": location}}


def condition(dice, depth=2):
    """A random test of a cell."""
    if depth == 0:
        test = dice.choice([cond("Contains"), cond("Contains"), cond("Contains", cond("Is", matcher=OWN))])
    else:
        parts = [condition(dice, dice.randrange(depth)) for _ in range(dice.randint(1, 2))]
        test = cond(dice.choice(["Not", "Not", "Or"]), *parts)
    steps = [dice.randint(-2, 2), dice.randint(-2, 2)]
    turning = formula(f"seat == '0' ? {steps} : [1, -1]", seat=ctx("currentPlayer"))
    return dice.choice([test, test, at(steps, test), at(turning, test)])


def rules(seed):
    dice = random.Random(seed)
    cell = cond("Is", matcher={"entityType": "Space"})
    line = cond(
        "HasLine",
        target=one(name="first"),
        sequence=[{"minCount": 3, "conditions": [cond("ContainsSame", properties=["player"])]}],
    )
    marker = {"conditions": [cond("Is", matcher=OWN)]}
    return {
        "entities": [
            grid("first", dice.randint(1, 5), dice.randint(2, 5)),
            grid("second", 2, 2),
            space("tray"),
        ],
        "sharedBoard": [{"name": name} for name in dice.sample(["first", "second", "tray"], 3)],
        "minPlayers": 2,
        "maxPlayers": 2,
        "moves": {
            "put": {**do("PlaceNew", destination=choice(within(name="first"))), "entity": marker},
            "mark": {**do("PlaceNew", destination=choice(cell, condition(dice))), "entity": marker},
            "take": do("RemoveEntity", entity=choice(cond("Is", matcher=OWN))),
        },
        "endIf": [{"conditions": [line], "result": {"draw": True}}],
    }


def segment(dice):
    """A random part of a sequence."""
    own = cond("Contains", cond("Is", matcher={"player": ctx("currentPlayer")}))
    itself = cond("Is", entity={"type": "contextPath", "path": ["originalTarget"]})
    same = cond("ContainsSame", properties=["player"])
    tests = [
        [own],
        [same],
        [cond("Not", own), same],
        [itself],
        [cond("Not", cond("Contains"))],
        [cond("Contains")],
    ]
    limits = [{}, {}, {"minCount": 1}, {"minCount": 1}, {"minCount": 2}, {"count": 2}, {"maxCount": 2}]
    return {**dice.choice(limits), "conditions": dice.choice(tests)}


def rules_with_lines(seed):
    """A disc in a line turns all that the line holds. In some games discs pile up, or have no player."""
    dice = random.Random(seed)
    cell, mine = cond("Is", matcher={"entityType": "Space"}), {"player": ctx("currentPlayer")}
    lines = [cond("InLine", sequence=[segment(dice) for _ in range(dice.randint(1, 3))]) for _ in range(2)]
    free = [cond("Not", cond("Contains"))] * (seed % 4 != 0)
    disc = {"conditions": [cond("Is", matcher={"name": "disc"})], "state": mine}
    results = ["moveConditionResults", 0, "conditionResults", "argumentResults", "destination", "results", 0]
    held = [*results, "results", 1, "matches", {"flatten": True, "map": ["entities"]}, {"flatten": True}]
    item = {"type": "contextPath", "path": ["loopTarget"]}
    turn = {
        **do("ForEach", targets={"type": "contextPath", "path": held}),
        "move": do("SetState", entity=item, state={"property": "player", "value": ctx("currentPlayer")}),
    }
    spaces = {"matchMultiple": True, "conditions": [cell]}
    run = [{"minCount": 4, "conditions": [cond("ContainsSame", properties=["player"])]}]
    moves = {
        "put": {**do("PlaceNew", destination=choice(cell, *free)), "entity": disc},
        "turn": {**do("PlaceNew", destination=choice(cell, lines[0], *free)), "entity": disc, "then": [turn]},
        "clear": do(
            "RemoveEntity",
            entity=choice(cond("Is", matcher={"name": "disc"}), {**lines[1], "target": {"type": "parent"}}),
        ),
        "mark": {**do("PlaceNew", destination=choice(cell, cond("Not", lines[1]), *free)), "entity": disc},
    }
    if seed % 5 == 0:
        moves["wall"] = {**moves["put"], "entity": {"conditions": [cond("Is", matcher={"name": "wall"})]}}
    return {
        "entities": [
            grid("first", dice.randint(1, 5), dice.randint(3, 5)),
            {"name": "disc", "count": "Infinity", "state": {"player": "0"}},
            {"name": "wall", "count": 2},
        ],
        "sharedBoard": [{"name": "first"}],
        "numPlayers": 2,
        "moves": moves,
        "endIf": [
            {
                "conditions": [cond("Some", cond("InLine", target=item, sequence=run), target=spaces)],
                "result": {"draw": True},
            }
        ],
    }


def course(rules, seed):
    state, dice, seen = load(**rules).start(seed=1), random.Random(seed), []
    while state.result is None and len(seen) < 25:
        seen.append(legal(state))
        state.apply(dice.choice(seen[-1]))
    return seen, state.describe(0)


@pytest.mark.parametrize(
    ("make", "seed"),
    [*((rules, seed) for seed in range(25)), *((rules_with_lines, seed) for seed in range(8))],
)
def test_a_game_has_the_same_moves_and_end_as_when_every_cell_is_tried(make, seed, monkeypatch):
    quick = course(make(seed), seed)
    monkeypatch.setattr(cell_filters, "sifted", lambda scope, source, item, tests, test="": (source, test))
    monkeypatch.setattr(sequences, "segments_of", lambda scope, sequence: None)
    monkeypatch.setattr(module.Module, "layer", lambda self, key: None)
    monkeypatch.setattr(survey.Survey, "ends_by_table", False)
    assert course(make(seed), seed) == quick
