"""Ruling cells out by bit sets changes no game."""

import random

import pytest

from playtable.bagel.translation import cell_filters, module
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


def course(seed):
    state, dice, seen = load(**rules(seed)).start(seed=1), random.Random(seed), []
    while state.result is None and len(seen) < 25:
        seen.append(legal(state))
        state.apply(dice.choice(seen[-1]))
    return seen


@pytest.mark.parametrize("seed", range(25))
def test_a_game_has_the_same_moves_and_end_as_when_every_cell_is_tried(seed, monkeypatch):
    quick = course(seed)
    monkeypatch.setattr(cell_filters, "sifted", lambda scope, source, item, tests: source)
    monkeypatch.setattr(module.Module, "likeness", lambda self, properties: "None")
    assert course(seed) == quick
