"""What a seat plays for, as one number a game, and the comparison of two arms of an experiment by it."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playtable.learning.laboratory import Played
from playtable.playtest.statistics.estimates import Moments
from playtable.playtest.statistics.tally import moments_in

Payoff: TypeAlias = Literal["wins", "stake", "score"]
Results: TypeAlias = NDArray[np.float64]


def payoff_in(played: Played, together: bool) -> Payoff:
    """Return what tells good play from bad in these games."""
    if not np.array_equal(played.returns, played.verdicts):
        return "stake"
    share_won = (played.verdicts > 0).mean()
    has_scores = bool(np.isfinite(played.scores).all())
    return "score" if together and has_scores and not 0.1 < share_won < 0.9 else "wins"


def results_of(played: Played, payoff: Payoff, together: bool) -> Results:
    """Return the bot's mean result in each deal. The games of a deal share their luck, so count as one."""
    figures = {"wins": played.verdicts > 0, "stake": played.returns, "score": played.scores}[payoff]
    figures = np.nan_to_num(figures.astype(np.float64), posinf=0, neginf=0)
    own = figures.mean(axis=1) if together else figures[np.arange(len(figures)), played.seats]
    return _by_deal(played, own)


def margins_of(played: Played) -> Results | None:
    """Return how far the bot's score was from its best opponent's in each deal, below zero if it lost."""
    scores, games = played.scores.astype(np.float64), np.arange(len(played.seats))
    verdicts = played.verdicts[games, played.seats]
    is_opponent = played.verdicts != verdicts[:, None]
    if not np.isfinite(scores).all() or not is_opponent.any():
        return None
    # In some games the lowest score wins, so the verdict gives the sign.
    gaps = np.abs(scores - scores[games, played.seats][:, None])
    nearest = np.where(is_opponent, gaps, np.inf).min(axis=1)
    return _by_deal(played, np.where(is_opponent.any(axis=1), nearest, 0) * verdicts)


def _by_deal(played: Played, own: NDArray[Any]) -> Results:
    starts = np.flatnonzero(np.diff(played.seeds, prepend=~played.seeds[0]))
    return np.asarray(np.add.reduceat(own, starts) / np.diff(starts, append=len(own)))


def difference(first: Results, second: Results) -> Moments:
    """Return the moments of one arm's results less another's, on the deals that both played."""
    shared = min(len(first), len(second))
    return moments_in(first[:shared] - second[:shared])
