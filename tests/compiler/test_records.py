"""Dicts that serve as records, and `**`."""

import copy
import functools
from dataclasses import dataclass, field

from tests.compiler.harness import SEEDS, agrees, assert_agrees, digest, rolls

CARDS = [
    {"name": "mule", "cost": {"wood": 1}, "points": 0},
    {"name": "inn", "cost": {"wood": 2, "clay": 1}, "points": 2, "gives": ["ale"]},
    {"name": "well", "cost": {}, "points": 1, "is open": True},
]


class Market:
    def __init__(self):
        self.cards = list(CARDS)
        self.players = [{"name": name, "wood": 3, "clay": 2, "built": []} for name in ("Ann", "Bob")]

    def run(self, seat: int, place: int) -> int:
        player, card = self.players[seat], self.cards[place]
        if all(player[good] >= count for good, count in card["cost"].items()):
            for good, count in card["cost"].items():
                player[good] -= count
            player["built"].append({**card, "points": card["points"] + seat, "owner": seat})
        points = sum(each["points"] + each["owner"] for each in player["built"])
        return digest(
            [points, player["wood"], len(card.get("gives", [])), "is open" in card, card in player["built"]]
        )


def test_records_are_read_changed_and_copied():
    assert_agrees(Market, range(2), [0, 1, 2, 0])


@agrees(range(40), raises=[KeyError])
def test_keys_come_and_go_in_order(seed: int) -> int:
    unit = {"name": "scout", "health": 3}
    for roll in rolls(seed, 5):
        if roll == 1:
            unit["poison"] = unit.get("poison", 0) + 1
        elif roll == 2:
            unit.pop("health", None)
        elif roll == 3:
            unit.update({"health": 9, "mood": "calm"}, name="spy")
        elif roll == 4:
            unit[["speed", "range"][seed % 2]] = roll
        elif roll == 5:
            unit.setdefault("bag", []).append(seed)
        else:
            unit = dict(unit, health=unit["health"] - 1)
    return digest(
        [len(key) * (value if isinstance(value, int) else len(value)) for key, value in unit.items()]
    )


@dataclass
class Node:
    value: int
    children: list = field(default_factory=list)
    notes: dict = field(default_factory=dict)


@agrees(SEEDS)
def test_a_deep_copy_keeps_what_is_shared_and_shares_nothing(seed: int) -> int:
    leaf = Node(seed, notes={"name": "leaf", "marks": [1]})
    root = Node(1, [leaf, leaf])
    leaf.children.append(root)
    copied = copy.deepcopy(root)
    copied.children[0].notes["marks"].append(seed)
    copied.children[1].children[0].value = 5
    return digest([*copied.children[1].notes["marks"], *leaf.notes["marks"], copied.value, root.value])


def gain(seat, coins=0, *, cards=1):
    return 100 * seat + 10 * coins + cards


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments, **named):
        return function(*arguments, **named) + len(named)

    return wrapper


wrapped_gain = logged(gain)
EFFECTS = [{"coins": 2}, {"cards": 3, "coins": 1}, {}]
GAINS = [functools.partial(gain, 1), functools.partial(gain, 2, cards=4), gain]


@agrees(range(3))
def test_keywords_are_spread_gathered_and_fixed(place: int) -> int:
    node = Node(**{"value": place, "children": [1, 2]})  # noqa: PIE804
    return digest([gain(place, **EFFECTS[place]), wrapped_gain(1, cards=place), GAINS[place](3), node.value])
