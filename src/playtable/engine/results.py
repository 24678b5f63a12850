"""How a finished game turned out."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Final, Literal, TypeAlias

from playtable.engine.running.backends import Finish
from playtable.rules.flow.ending import CUT_OFF, DRAW, LOSS, STUCK, WIN

Outcome: TypeAlias = Literal["win", "draw", "loss", "cut-off", "stuck"]

OUTCOMES: Final[dict[int, Outcome]] = {
    WIN: "win",
    DRAW: "draw",
    LOSS: "loss",
    CUT_OFF: "cut-off",
    STUCK: "stuck",
}


@dataclass(frozen=True)
class Result:
    """How a game ended: its outcome, its winners, and each seat's score and return."""

    outcome: Outcome
    """`loss` is when everybody loses, `cut-off` when `max_actions` ran out, and `stuck` when nobody could
    move and no rule had ended the game."""
    winners: tuple[int, ...]
    scores: tuple[float, ...] | None
    returns: tuple[float, ...]
    """By seat: the stakes that the rules gave, or else 1 for a win, -1 for a loss, and otherwise 0."""
    _account: Callable[[], dict[str, Any]] = field(default=dict, repr=False, compare=False)

    @property
    def details(self) -> dict[str, Any]:
        """The game's own account, such as the winning lines, ready for JSON."""
        return self._account()

    def __reduce__(self) -> tuple[Any, ...]:
        account: Callable[[], dict[str, Any]] = functools.partial(dict, self.details)
        return Result, (self.outcome, self.winners, self.scores, self.returns, account)


def result_of(finish: Finish, account: Callable[[], dict[str, Any]] = dict) -> Result:
    """Make a `Result`. `account` gives its `details`, and is called only if they are asked for."""
    winners = tuple(seat for seat, value in enumerate(finish.verdicts) if value > 0)
    return Result(OUTCOMES[finish.outcome], winners, finish.scores, finish.returns, account)
