"""Fitting a report's play to the game. Work is counted and never timed, so a seed repeats exactly."""

from __future__ import annotations

import math
import re
from typing import Final

from playtable.compiler.live import reachable
from playtable.engine import LoadedGame
from playtable.engine.internals import build_of, position_of, runtime_of
from playtable.playtest.measuring.forecasts import PLAYOUTS
from playtable.playtest.measuring.rows import STAGES
from playtable.playtest.measuring.schedule import MeasurementPlan
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.running.matches import play_match, playout_match
from playtable.playtest.running.series import random_games
from playtable.rules.flow.chance import derive_seed
from playtable.rules.game import flow_of
from playtable.rules.metrics import metrics_of

BUDGET_SECONDS: Final = 60
"""Of one core, by the model in `Costs`."""

_AMOUNTS: Final = (10, 20, 30, 40, 50, 60, 80, 100, 120, 150, 200, 250, 300, 400, 500, 600, 800, 1_000)
_LARGE_AMOUNTS: Final = (1_500, 2_000, 3_000, 4_000)
_USUAL_ITERATIONS: Final = 200
_LEAST_TOP_RUNG: Final = 32
_LEAST_GAMES: Final = _AMOUNTS[0]
_MOST_RANDOM_MEASURED: Final = 4_000
_DENSE_GAMES: Final = 60
_ALL: Final = 10**15
_PILOT_SECONDS: Final = 2.0
_PILOT_SEED: Final = 0


class Costs:
    """A rough model of a search's time, from how long random games run and how large a position is."""

    def __init__(self, game: LoadedGame) -> None:
        self.game = game
        pilot = random_games(game, 24, _PILOT_SEED)
        self.random_length = max(1.0, float(pilot.lengths.mean()))
        self.together = pilot.is_cooperative
        steps = min(self.random_length / 2, flow_of(build_of(game).rules).plan.lookahead or math.inf)
        if game.engine == "compiled":
            size = _largest_position(game)
            self.step = (40 + size / 1_000) * 1e-6
            self.iteration = (size / 1_300 + steps * (0.025 + size / 60_000)) * 1e-6
        else:
            objects = sum(1 for _ in reachable(position_of(game.start(_PILOT_SEED)).snapshot))
            self.step = (60 + objects / 2) * 1e-6
            self.iteration = (3 + 0.6 * steps) * self.step
        keeps_score = metrics_of(type(build_of(game).rules)).running_score is not None
        self.forecast = 1e-9 if self.together or keeps_score else STAGES * PLAYOUTS * self.iteration

    def replay(self, length: float) -> float:
        return (10 + 3 * length) * self.step

    def decision(self, spec: str) -> float:
        if timed := re.fullmatch(r"mcts:(.+)s", spec):
            return float(timed[1])
        iterations = 0 if spec == "random" else _iterations(spec) or _USUAL_ITERATIONS
        return self.step + iterations * self.iteration

    def length_with(self, lineup: Lineup) -> float:
        """Estimate a game's length with these bots.

        Thinking bots often play far longer games than random ones, so a few quick ones are tried.
        """
        if lineup.is_random:
            return self.random_length
        spec, lengths, spent = "mcts:50", list[int](), 0.0
        while len(lengths) < 8 and spent + self.random_length * self.decision(spec) < _PILOT_SECONDS:
            match = play_match(self.game, _PILOT_SEED + len(lengths), [spec] * self.game.players, bool)
            lengths.append(len(match.events))
            spent += 2 * lengths[-1] * self.decision(spec)
        if not lengths:
            return self.random_length
        # The run's bots think more than these, so the trend from random play is carried a little further.
        length = max(1.0, sum(lengths) / len(lengths))
        return length * math.pow(max(1.0, length / self.random_length), 0.3)


def _largest_position(game: LoadedGame) -> int:
    """Return the size in bytes of a random game's largest position.

    A machine of its own is used, since when garbage is collected depends on a machine's past.
    """
    runner = runtime_of(game).new_runner()
    seed = derive_seed(_PILOT_SEED, 0)  # That of a playout which has already run without a fault.
    position = runner.start(seed, ())
    largest = len(position.snapshot)
    for seat, number in playout_match(game, seed).events:
        position = runner.step(position, seat, number)
        largest = max(largest, len(position.snapshot))
    return largest


def _iterations(spec: str) -> int:
    counted = re.fullmatch(r"mcts:(\d+)", spec)
    return int(counted[1]) if counted else 0


def plan_measurements(costs: Costs, lineup: Lineup) -> MeasurementPlan:
    """Decide which games of a run get each of the costlier measurements."""
    own = max(map(_iterations, lineup.specs))
    top = own if own >= _LEAST_TOP_RUNG else _USUAL_ITERATIONS
    rungs = ("random", *(f"mcts:{top // part}" for part in (16, 4, 1)))
    # A replay costs about the same whatever the bots, so the quicker their games, the fewer are replayed.
    metrics = metrics_of(type(build_of(costs.game).rules))
    work, rarest = (8_000, 8) if metrics.counters or metrics.tile_name else (40_000, 16)
    every = min(rarest, math.ceil(work / max(1.0, own * costs.random_length)))

    def affordable(seconds: float) -> int:
        """Return how many measurements of this cost to take.

        Beside the run's own search these measurements are cheap. Without one, they must be held back.
        """
        return _ALL if top == own else int(BUDGET_SECONDS / 4 / seconds)

    def games_holding(replays: int) -> int:
        return min(_ALL, replays + max(0, replays - _DENSE_GAMES) * (every - 1))

    measured = max(_LEAST_GAMES, min(_MOST_RANDOM_MEASURED, affordable(costs.random_length * costs.step)))
    forecasts = affordable(costs.forecast)
    return MeasurementPlan(
        measured_games=measured if lineup.is_random else _ALL,
        dense_games=_DENSE_GAMES,
        replay_every=every,
        replayed_games=games_holding(max(_LEAST_GAMES, affordable(costs.replay(costs.random_length)))),
        forecast_games=games_holding(forecasts) if forecasts >= _LEAST_GAMES else 0,
        rungs=rungs,
        ladder_games=affordable(costs.decision(rungs[-1]) * costs.random_length),
        together=costs.together,
        is_own_top_rung=costs.together and lineup.kinds == (rungs[-1],),
    )


def default_games(costs: Costs, lineup: Lineup, plan: MeasurementPlan) -> int:
    """The largest round number of games that fits the budget, in whole rounds of rotation."""
    seats, length = len(lineup.specs), costs.length_with(lineup)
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

    fitting = [games for games in _AMOUNTS + _LARGE_AMOUNTS if seconds(games) <= BUDGET_SECONDS]
    games = max(fitting, default=_LEAST_GAMES)
    return max(seats, games - games % seats) if lineup.rotate else games


def games_in_a_minute(game: LoadedGame, lineup: Lineup) -> int:
    """Return how many measured games two cores play in about a minute."""
    costs = Costs(game)
    return default_games(costs, lineup, plan_measurements(costs, lineup))
