"""Plans of games for a shard, the pushes in them, and the plans of a match."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtable.engine.arguments import checked_number, quoted
from playtable.errors import UsageError, suggest
from playtable.learning.encoding import Encoding, Integers
from playtable.learning.self_play import (
    BARRED_KEYS,
    OTHER_PUSH,
    PLAN_COLUMNS,
    PUSH,
    PUSHED_SEATS,
    RIVAL_SEATS,
    SEED,
)


@dataclass(frozen=True)
class Push:
    """Makes a seat favour or shun actions, which are named by their keys, such as `buy card=silver`."""

    seat: int | None = None
    """With None, each seat in turn."""
    barred: tuple[str, ...] = ()
    """It takes none of these while it has another action."""
    favoured: str | None = None
    times: int = 1
    """It takes the favoured one at so many of its first chances."""
    declines: bool = False
    """It lets those chances go by instead, and makes another move where it has one."""
    others_adapt: bool = False
    """In training, the other seats learn too, in half of the games."""


class Script:
    """The openings and the pushes that a plan's games refer to."""

    def __init__(self) -> None:
        self._words = [0] * BARRED_KEYS

    def array(self) -> Integers:
        return np.array(self._words, np.int64)

    def opening(self, actions: Sequence[int]) -> tuple[int, int]:
        """Add some actions, and return where they start and end."""
        self._words += actions
        return len(self._words) - len(actions), len(self._words)

    def push(
        self, barred: Sequence[int] = (), favoured: int = 0, times: int = 0, declines: bool = False
    ) -> int:
        """Add a push by the numbers of its keys, and return where it is."""
        return self.opening([favoured, times, int(declines), len(barred), *barred])[0]

    def named_push(self, push: Push, encoding: Encoding) -> int:
        """Add a push, or raise `UsageError` if the game has no such seat or key."""
        names = encoding.keys.names

        def number_of(key: str) -> int:
            if key not in names:
                raise UsageError(f"No action has the key {quoted(key)}. {suggest(key, names)}")
            return names.index(key)

        if push.seat is not None:
            checked_number(push.seat, "seat", 0, encoding.players - 1)
        barred = [number_of(key) for key in push.barred]
        return (
            self.push(barred)
            if push.favoured is None
            else self.push(barred, number_of(push.favoured), push.times, push.declines)
        )


def blank_plan(games: int, rng: np.random.Generator) -> Integers:
    """Return a plan of games with fresh seeds, in which the learner plays every seat."""
    plan = np.zeros((games, PLAN_COLUMNS), np.int64)
    plan[:, SEED] = rng.integers(1 << 62, size=games)
    return plan


def match_plan(
    encoding: Encoding,
    is_contested: bool,
    games: int,
    seed: int,
    push: Push | None = None,
    rival_barred: Sequence[str] = (),
) -> tuple[Integers, Integers, Integers]:
    """Return the plan and the script of a match, and the model's seat in each game.

    In a contest the model plays each deal from every seat, or from the push's, and the rival takes the
    others. Otherwise it takes all seats.
    """
    fixed = None if push is None else push.seat
    turns, script = encoding.players if is_contested and fixed is None else 1, Script()
    plan = blank_plan(-(-games // turns), np.random.default_rng(seed % (1 << 64))).repeat(turns, axis=0)[
        :games
    ]
    plan[:, PUSH] = 0 if push is None else script.named_push(push, encoding)
    plan[:, OTHER_PUSH] = script.named_push(Push(barred=tuple(rival_barred)), encoding)
    seats = np.arange(games) % encoding.players if fixed is None else np.full(games, fixed)
    plan[:, RIVAL_SEATS] = ~(1 << seats) if is_contested else 0
    plan[:, PUSHED_SEATS] = 1 << seats if is_contested or fixed is not None else -1
    return plan, script.array(), seats
