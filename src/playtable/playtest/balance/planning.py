"""Fitting a report's play to the game. Work is counted and never timed, so a seed repeats exactly."""

from __future__ import annotations

import math
from typing import Final

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.playtest.balance.costs import USUAL_ITERATIONS, Costs, iterations_of
from playtable.playtest.measuring.schedule import MeasurementPlan
from playtable.playtest.running.lineup import Lineup
from playtable.rules.metrics import metrics_of

BUDGET_SECONDS: Final = 60
"""Of one core, by the model in `Costs`."""

_AMOUNTS: Final = (10, 20, 30, 40, 50, 60, 80, 100, 120, 150, 200, 250, 300, 400, 500, 600, 800, 1_000)
_LARGE_AMOUNTS: Final = (1_500, 2_000, 3_000, 4_000)
_LEAST_TOP_RUNG: Final = 32
_LEAST_GAMES: Final = _AMOUNTS[0]
_MOST_RANDOM_MEASURED: Final = 4_000
_DENSE_GAMES: Final = 60
_ALL: Final = 10**15


def ladder_to(iterations: int) -> tuple[str, ...]:
    """Return the bots of a ladder that ends in a search of this budget."""
    return "random", *(f"mcts:{iterations // part}" for part in (16, 4, 1))


def plan_measurements(
    costs: Costs,
    lineup: Lineup,
    work: float = BUDGET_SECONDS,
    rungs: tuple[str, ...] | None = None,
    length: float = 0,
) -> MeasurementPlan:
    """Decide which games of a run get each of the costlier measurements.

    Args:
        work: The seconds of one core that the run's games may take.
        rungs: The ladder, if it is not to be the usual one.
        length: That of a game, if it is known. By default, that of a random one.
    """
    length = length or costs.random_length
    own = max(map(iterations_of, lineup.specs))
    top = own if own >= _LEAST_TOP_RUNG else USUAL_ITERATIONS
    rungs = rungs or ladder_to(top)
    is_searched = own == iterations_of(rungs[-1]) > 0
    # A replay costs about the same whatever the bots, so the quicker their games, the fewer are replayed.
    metrics = metrics_of(type(build_of(costs.game).rules))
    effort, rarest = (8_000, 8) if metrics.counters or metrics.tile_name else (40_000, 16)
    every = min(rarest, math.ceil(effort / max(1.0, own * length)))

    def affordable(seconds: float) -> int:
        """Return how many measurements of this cost to take.

        Beside the run's own search these measurements are cheap. Without one, they must be held back.
        """
        return _ALL if is_searched else int(work / 4 / seconds)

    def games_holding(replays: int) -> int:
        return min(_ALL, replays + max(0, replays - _DENSE_GAMES) * (every - 1))

    measured = max(_LEAST_GAMES, min(_MOST_RANDOM_MEASURED, affordable(length * costs.step)))
    forecasts = affordable(costs.forecast)
    return MeasurementPlan(
        measured_games=measured if lineup.is_random else _ALL,
        dense_games=_DENSE_GAMES,
        replay_every=every,
        replayed_games=games_holding(max(_LEAST_GAMES, affordable(costs.replay(length)))),
        forecast_games=games_holding(forecasts) if forecasts >= _LEAST_GAMES else 0,
        rungs=rungs,
        ladder_games=affordable(costs.decision(rungs[-1]) * length),
        together=costs.together,
        is_own_top_rung=costs.together and lineup.kinds == (rungs[-1],),
    )


def default_games(
    costs: Costs, lineup: Lineup, plan: MeasurementPlan, work: float = BUDGET_SECONDS, length: float = 0
) -> int:
    """Return the largest round number of games that fits the work, in whole rounds of rotation.

    Args:
        length: That of a game, if it is known.
    """
    seats, length = len(lineup.specs), length or costs.length_with(lineup)
    game = length * sum(map(costs.decision, lineup.specs)) / seats
    *weaker, top = map(costs.decision, plan.rungs)
    top_part = 0 if plan.is_own_top_rung else 1 / len(plan.rungs) if plan.together else 1 / seats
    ladder_game = length * (top_part * top + (1 - top_part) * sum(weaker) / len(weaker))

    def seconds(games: int) -> float:
        total = games * game + plan.ladder_games_in(games) * ladder_game
        for limit, cost in (
            (plan.replayed_games, costs.replay(length)),
            (plan.forecast_games, costs.forecast),
        ):
            total += cost * min(games, limit, plan.dense_games + min(games, limit) / plan.replay_every)
        return total

    fitting = [games for games in _AMOUNTS + _LARGE_AMOUNTS if seconds(games) <= work]
    games = max(fitting, default=_LEAST_GAMES)
    return max(seats, games - games % seats) if lineup.rotate else games


def games_in_a_minute(game: LoadedGame, lineup: Lineup) -> int:
    """Return how many measured games two cores play in about a minute."""
    costs = Costs(game)
    return default_games(costs, lineup, plan_measurements(costs, lineup))
