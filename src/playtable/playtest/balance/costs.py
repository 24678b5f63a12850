"""A model of what a game's play costs. It counts work and reads no clock, so a seed repeats a report."""

from __future__ import annotations

import math
import re
import sys
from types import FrameType
from typing import Any, Final

from playtable.bots.finding import Trained
from playtable.compiler.live import reachable
from playtable.engine import LoadedGame
from playtable.engine.internals import build_of, position_of, runtime_of
from playtable.engine.records.fault_messages import is_library
from playtable.playtest.measuring.forecasts import PLAYOUTS
from playtable.playtest.measuring.rerun import Rerun, rules_at_the_end
from playtable.playtest.measuring.rows import STAGES
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.running.matches import Match, play_match, playout_match
from playtable.playtest.running.series import random_games
from playtable.rules.flow.chance import derive_seed
from playtable.rules.game import flow_of
from playtable.rules.metrics import metrics_of

USUAL_ITERATIONS: Final = 200

_PILOT_SECONDS: Final = 2.0
_PILOT_SEED: Final = 0
_COUNTED_STEPS: Final = 150
_POLICY_SECONDS: Final = 100e-6
_SAMPLE_SECONDS: Final = 60e-6
"""What drawing a history adds to a search, for each of its iterations."""


class Costs:
    """The seconds of one core that a game's parts take, good to a factor of about two.

    They follow from how long random games run, how large a position is, and how many lines an action runs.
    """

    def __init__(self, game: LoadedGame) -> None:
        self.game = game
        pilot = random_games(game, 24, _PILOT_SEED)
        self.random_length = max(1.0, float(pilot.lengths.mean()))
        self.together = pilot.is_cooperative
        # This playout has already run without a fault.
        match = playout_match(game, derive_seed(_PILOT_SEED, 0))
        lines, self.has_chance = _lines_per_action(game, match)
        steps = min(self.random_length / 2, flow_of(build_of(game).rules).plan.lookahead or math.inf)
        self._interpreted = lines * 0.15e-6
        if game.engine == "compiled":
            size = _largest_position(game, match)
            # Rules that run many lines spend them on lists and sets, which compile less well than sums.
            self.rules = max(0.025 + size / 60_000, lines * min(5, 1 + lines / 1_000) / 1_000) * 1e-6
            """An action in a playout."""
            self.step = (40 + size / 1_000) * 1e-6 + self.rules
            """An action that is applied from Python."""
            self.iteration = size / 1_300 * 1e-6 + steps * self.rules
        else:
            objects = sum(1 for _ in reachable(position_of(game.start(_PILOT_SEED)).snapshot))
            self.rules = self.step = (60 + objects / 2) * 1e-6 + self._interpreted
            self.iteration = (3 + 0.6 * steps) * self.step
        keeps_score = metrics_of(type(build_of(game).rules)).running_score is not None
        self.forecast = 1e-9 if self.together or keeps_score else STAGES * PLAYOUTS * self.iteration
        self._searched_length: float | None = None
        self._sampling = 0.0

    def replay(self, length: float) -> float:
        return (10 + 3 * length) * self.step + length * self._interpreted

    def decision(self, spec: str) -> float:
        if timed := re.fullmatch(r"mcts:(.+)s", spec):
            return float(timed[1])
        if isinstance(spec, Trained):
            iterations = USUAL_ITERATIONS if spec.iterations is None else spec.iterations
            return spec.seconds or 2 * self.step + _POLICY_SECONDS + iterations * (20e-6 + 5 * self.rules)
        iterations = 0 if spec == "random" else iterations_of(spec) or USUAL_ITERATIONS
        return self.step + iterations * (self.iteration + self._sampling)

    def length_with(self, lineup: Lineup) -> float:
        """Estimate a game's length with these bots."""
        return self.random_length if lineup.is_random else self.searched_length()

    def searched_length(self) -> float:
        """Estimate a game's length between searching bots, and learn whether they have to draw histories.

        They often play far longer games than random players do, so a few quick ones are tried.
        """
        if self._searched_length is None:
            affordable = (each for each in (50, 20, 8) if self._game_cost(f"mcts:{each}") < _PILOT_SECONDS)
            iterations, lengths, spent = next(affordable, 0), list[int](), 0.0
            spec = f"mcts:{iterations}"
            while iterations and len(lengths) < 8 and spent + self._game_cost(spec) < _PILOT_SECONDS:
                match = play_match(self.game, _PILOT_SEED + len(lengths), [spec] * self.game.players, bool)
                lengths.append(len(match.events))
                self._sampling = max(self._sampling, _SAMPLE_SECONDS * (match.samples[0] > 0))
                spent += 2 * lengths[-1] * self.decision(spec)
            length = max(1.0, sum(lengths) / len(lengths)) if lengths else self.random_length
            # The run's bots think more than these, so the trend from random play is carried a little further.
            self._searched_length = length * math.pow(max(1.0, length / self.random_length), 0.3)
        return self._searched_length

    def _game_cost(self, spec: str) -> float:
        return self.random_length * self.decision(spec)


def iterations_of(spec: str) -> int:
    """Return the budget of a search that counts its iterations, or else 0."""
    counted = re.fullmatch(r"mcts:(\d+)", spec)
    return int(counted[1]) if counted else 0


def _lines_per_action(game: LoadedGame, match: Match) -> tuple[float, bool]:
    """Return how many of the author's lines CPython runs for an action, and whether the game uses chance."""
    build, lines = build_of(game), 0

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines
        lines += 1
        return count

    def enter(frame: FrameType, event: str, argument: object) -> Any:
        return None if is_library(frame.f_code.co_filename) else count

    # The first run also fills any caches of the author's, so the second counts alike in every process.
    ended = rules_at_the_end(build, match.seed, match.events)
    counted, tracer = 1, sys.gettrace()
    every = max(1, len(match.events) // _COUNTED_STEPS)
    try:
        for place, steps in enumerate(Rerun(build, match.seed, match.events)):
            sys.settrace(enter if place % every == 0 else tracer)
            counted += len(steps) * (place % every == 0)
    finally:
        sys.settrace(tracer)
    return lines / counted, flow_of(ended).chance.state != match.seed


def _largest_position(game: LoadedGame, match: Match) -> int:
    """Return the size in bytes of a game's largest position.

    A machine of its own is used, since when garbage is collected depends on a machine's past.
    """
    runner = runtime_of(game).new_runner()
    position = runner.start(match.seed, ())
    largest = len(position.snapshot)
    for seat, number in match.events:
        position = runner.step(position, seat, number)
        largest = max(largest, len(position.snapshot))
    return largest
