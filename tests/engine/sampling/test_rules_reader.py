"""A compiled sample's rules object, decoded from memory, is the one that CPython makes."""

import collections
import enum
import random
from dataclasses import dataclass
from typing import NamedTuple

import pytest

import playtable
from playtable.compiler.live import ATOMS, attributes_of
from playtable.engine.internals import build_of, trajectory_of
from playtable.engine.sampling.rules_reader import Decoding, RulesReader
from playtable.rules import Game, move
from tests.shared import PROTOTYPES, needs_shared

pytest.importorskip("llvmlite")

ONLY_SHOWN = {"log", "prompt", "highlight", "details"}
"""The flow's attributes that only CPython fills in."""


class Suit(enum.Enum):
    CUPS = "cups"
    COINS = "coins"


class Spot(NamedTuple):
    across: int
    suit: Suit | None


@dataclass(frozen=True)
class Relic:
    worth: int
    story: str


@dataclass(slots=True)
class Cart:
    load: list[Relic]
    leader: "Cart | None" = None


class Museum(Game):
    """Holds one of each kind of value."""

    players = 2

    def __init__(self, relics=(Relic(1, "A cup."), Relic(2, "A crown."))) -> None:
        self.relics = list(relics)
        self.carts = [Cart([])]
        self.shown_first = self.carts[0]
        self.last_roll = 0
        self.spots: dict[Spot, float] = {}
        self.counts = collections.Counter[Suit]()
        self.by_roll = collections.defaultdict[int, list[int]](list)
        self.recent = collections.deque[bool](maxlen=3)
        self.rolls = {0}
        self.frozen = frozenset[int]()
        self.trail: tuple[int, ...] = ()
        self.labels = [0, "start"]
        self.finds = [{"name": "pot", "worth": 1, "story": ["old"]}]

    @move
    def dig(self, suit: Suit) -> None:
        self.last_roll = roll = self.roll(6)
        self.carts[-1].load.append(self.relics[roll % len(self.relics)])
        self.carts.append(Cart([], self.carts[-1]))
        self.spots[Spot(roll, suit if roll > 2 else None)] = roll / 4
        self.spots.pop(Spot(roll + 1, suit), None)
        self.counts[suit] += sum(relic.worth for relic in self.carts[0].load)
        self.by_roll[roll].append(self.current)
        self.recent.append(roll > 3)
        self.rolls ^= {roll}
        self.frozen = frozenset(self.rolls)
        self.trail += (roll,)
        self.labels.append(roll if f"r{roll}" in self.labels else f"r{roll}")
        self.finds[0]["worth"] += roll
        self.finds[-1]["seen"] = True
        self.finds.append({"name": "coin", "worth": roll})


def assert_alike(one, other, path, met):
    """`met` pairs the objects, so that the two must also share alike."""
    assert type(one) is type(other), path
    if isinstance(one, (*ATOMS, set, frozenset)):
        assert one == other, path
    elif one is other or (id(one) in met and not isinstance(one, tuple)):
        assert one is other or met[id(one)][1] is other, path
    elif isinstance(one, dict | list | tuple | collections.deque):
        met[id(one)] = one, other
        for mine, theirs in zip(
            *(it.items() if isinstance(it, dict) else it for it in (one, other)), strict=True
        ):
            assert_alike(mine, theirs, f"{path}[]", met)
    else:
        met[id(one)] = one, other
        mine, theirs = attributes_of(one), attributes_of(other)
        assert mine.keys() == theirs.keys(), path
        for name in sorted(mine.keys() - (ONLY_SHOWN if "_flow" in path else set())):
            assert_alike(mine[name], theirs[name], f"{path}.{name}", met)


@pytest.mark.parametrize(
    "rules", [Museum, "reversi", pytest.param(PROTOTYPES / "guilds.py", marks=needs_shared, id="guilds")]
)
def test_a_decoded_position_is_the_one_that_cpython_reaches(rules):
    game, pick = playtable.load(rules, engine="interpreted"), random.Random(1).choice
    decoding, state = Decoding(build_of(game)), game.start(seed=1)
    for _ in range(40):
        state.apply(pick(state.legal_actions()))
        assert_alike(decoding.rules_after(trajectory_of(state)), state.rules, "rules", {})


def test_things_that_compiled_code_cannot_tell_apart_are_replayed_instead(monkeypatch):
    monkeypatch.setattr(RulesReader, "patience", 0)
    relics = (Relic(1, "A cup."), Relic(1, "A bowl."))
    state = playtable.load(Museum, options={"relics": relics}, engine="compiled").start(chance=[1, 2])
    state.apply("dig cups")
    state.apply("dig cups")
    carts = state.resample(0, seed=1).rules.carts
    assert [relic.story for cart in carts for relic in cart.load] == ["A bowl.", "A cup."]
