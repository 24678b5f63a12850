"""Who led at each stage of a game, how often that changed, and whether the leader won."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of, explore
from playtable.playtest.measuring.forecasts import leaders_on
from playtable.playtest.measuring.rows import STAGES, observation
from playtable.playtest.running.matches import Match
from playtable.playtest.statistics.measures import Example, Measures
from playtable.rules.flow.chance import derive_seed

_FORECAST_STREAM = -7


def stage_steps(match: Match) -> list[int]:
    """How many actions had been made at the end of each stage but the last."""
    return [stage * len(match.events) // STAGES for stage in range(1, STAGES)]


def leaders_by_score(scores: Sequence[float]) -> int:
    """Return the seats with the highest running score, as bits, or 0 if all are level."""
    best = max(scores)
    leaders = [seat for seat, score in enumerate(scores) if score == best]
    return sum(1 << seat for seat in leaders) if len(leaders) < len(scores) else 0


def leaders_by_forecast(game: LoadedGame, match: Match, check: Callable[[], None]) -> list[int]:
    """Return who led at each stage of a game, judged by playouts from there."""
    steps, table = stage_steps(match), build_of(game).actions
    state, found = game.start(match.seed), {}
    for step, (seat, number) in enumerate(match.events[: steps[-1] + 1]):
        if step in steps:
            check()
            seed = derive_seed(derive_seed(match.seed, _FORECAST_STREAM), step)
            found[step] = explore(state, functools.partial(leaders_on, seed=seed), "searching")
        state.apply(table[number], seat)
    return [found.get(step, 0) for step in steps]


def count_leads(measures: Measures, number: int, match: Match, leaders: Sequence[int]) -> None:
    """Count a game's changes of lead, and whether its leaders won.

    `leaders` has a set of seats as bits for each stage but the last, with 0 where nobody led.
    """
    winners = sum(1 << seat for seat, value in enumerate(match.finish.verdicts) if value > 0)
    held = [seats for seats in [*leaders, winners] if seats]
    changes = sum(not before & after for before, after in itertools.pairwise(held))
    measures.add("figures", "lead changes", observation(changes))
    measures.add("lead changes", str(changes), [1])
    if not winners:
        return
    for stage, seats in enumerate(leaders, 1):
        measures.add("stages", str(stage), (1, int(seats != 0), int(seats & winners != 0)))
    if behind := sum(stage for stage, seats in enumerate(leaders, 1) if seats and not seats & winners):
        measures.offer("comeback", Example(-behind, number, tuple(match.events)))
