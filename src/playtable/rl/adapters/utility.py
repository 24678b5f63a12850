"""What OpenSpiel is told about a game's returns: their range, and whether they sum to zero."""

from __future__ import annotations

from typing import Final, NamedTuple

from playtable.rl.observing import Observer

_TRIAL_GAMES: Final = {"compiled": 2_000, "interpreted": 300}
_ROUNDING: Final = 1e-9


class Utility(NamedTuple):
    """Whether a game's returns sum to zero, and their bounds."""

    is_zero_sum: bool
    least: float
    most: float


def sums_to_zero(returns: tuple[float, ...] | list[float]) -> bool:
    """Return whether one game's returns sum to zero, but for rounding."""
    return abs(sum(returns)) <= _ROUNDING * max(map(abs, returns))


def utility_of(observer: Observer, zero_sum: bool | None) -> Utility:
    """Work out a game's utility, unless `zero_sum` settles that part.

    Wins and losses are zero-sum only if the rules have no way to give two seats the same one. Nothing in the
    rules bounds their stakes, so random games have to show those, and the adapter checks each sum in play.
    """
    game, facts = observer._loaded, observer._compiled_observer
    if facts.has_stakes:
        returns = game.playouts(_TRIAL_GAMES[game.engine], seed=0).returns
        is_zero_sum = game.players > 1 and not facts.can_all_lose and all(map(sums_to_zero, returns.tolist()))
        least, most = min(float(returns.min()), -1.0), max(float(returns.max()), 1.0)
        if is_zero_sum and game.players == 2:
            least, most = min(least, -most), max(most, -least)
    else:
        can_share = facts.can_all_lose or facts.can_all_win or any(map(sum, facts.returns))
        is_zero_sum, least, most = game.players == 2 and not can_share, -1.0, 1.0
    return Utility(is_zero_sum if zero_sum is None else zero_sum, least, most)
