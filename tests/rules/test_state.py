"""What a game may keep in its attributes, and that no two positions share a change to it."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from typing import NamedTuple

from playtable.rules import Game, move
from tests.rules.playing import play, start


@dataclass(slots=True, eq=False)
class Pawn:
    steps: int = 0


@dataclass(frozen=True)
class Camp:
    pawns: list[Pawn]


class Pair(NamedTuple):
    left: Pawn
    right: Pawn


class Scout:
    def __init__(self, game: "Hoard") -> None:
        self.game = game


class Hoard(Game):
    players = 8
    answers = (bool,)

    def __init__(self) -> None:
        self.pawn = Pawn()
        self.camp = Camp([self.pawn])
        self.pair = Pair(self.pawn, Pawn())
        self.marks = {self.pawn: 0}
        self.tally: Counter[str] = Counter()
        self.piles: defaultdict[int, list[int]] = defaultdict(list)
        self.recent: deque[int] = deque(maxlen=2)
        self.seen: set[int] = set()
        self.scout = Scout(self)
        self.total = [0]

    @move
    def step(self) -> None:
        self.camp.pawns[0].steps += 1
        self.marks[self.pair.left] += 1
        self.tally["steps"] += 1
        self.piles[0].append(1)
        self.recent.append(1)
        self.seen.add(self.turn_number)
        self.scout.game.total[0] += 1
        self.confirm(self.current, "Done?")

    @move
    def tell(self) -> None:
        self.finish(
            scores=[
                self.pawn.steps,
                self.pair.left.steps,
                self.marks[self.pawn],
                self.tally["steps"],
                len(self.piles[0]),
                len(self.seen),
                self.total[0],
                len(self.recent),
            ]
        )


def test_aliases_survive_and_copies_are_independent(engine):
    state = start(Hoard, engine, "step", "yes")
    twin = play(state.copy(), "step", "no", "step", "yes")
    assert play(state, "tell").result.scores == (1, 1, 1, 1, 1, 1, 1, 1)
    assert play(twin, "tell").result.scores == (3, 3, 3, 3, 3, 3, 3, 2)
    assert start(Hoard, engine, "tell").result.scores == (0,) * 8
