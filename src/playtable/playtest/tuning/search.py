"""The three steps of tuning: Optuna's search, a run-off among its best, and a check on fresh seeds."""

from __future__ import annotations

import contextlib
import itertools
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any, Final

from playtable.bots import BotSpec
from playtable.engine import LoadedGame, load
from playtable.engine.arguments import checked_number, checked_seed
from playtable.engine.game import load_source
from playtable.engine.internals import build_of, requested_engine
from playtable.engine.loading.find_game import GameSpec
from playtable.errors import UsageError
from playtable.playtest.balance.planning import games_in_a_minute
from playtable.playtest.running.checkpoints import Checkpoint, FileSpec, rotation_for, seed_for
from playtable.playtest.running.identity import identity_of
from playtable.playtest.running.lineup import lineup_for
from playtable.playtest.running.runner import Interrupted
from playtable.playtest.running.scheduler import ClusterSpec, JobScheduler
from playtable.playtest.running.series import Series
from playtable.playtest.statistics.tally import Tally
from playtable.playtest.tuning.ranges import Dimension, RangeSpec, dimensions_of
from playtable.playtest.tuning.results import Outcome, Trial, Tuning
from playtable.playtest.tuning.targets import Target, targets_of
from playtable.playtest.tuning.things import plan_for

MOST_TRIALS: Final = 10_000

_MOST_GAMES: Final = 10**12
_RUN_OFF: Final = ((8, 2), (4, 4), (2, 8))
"""For each round, how many stay in, and how many times a trial's games each has then played."""
_CONFIRMATION: Final = 8
_USUAL_GAMES: Final = (40, 500)


def tune(
    game: LoadedGame | GameSpec,
    vary: Mapping[str, RangeSpec],
    targets: str | Sequence[str] = "even",
    *,
    trials: int = 30,
    games: int | None = None,
    confirm: int | None = None,
    bots: BotSpec | Sequence[BotSpec] = "mcts:200",
    seed: int | None = None,
    workers: int | None = None,
    rotate: bool | None = None,
    progress: Callable[[int, int], object] | None = None,
    cluster: ClusterSpec | None = None,
    checkpoint: FileSpec | None = None,
) -> Tuning:
    """Search options for those that best meet the targets, and confirm the winner on fresh seeds.

    The arguments that are not listed here are as for `playtest`.

    Args:
        vary: For each option, or cell of a sheet, a range, a list, or text such as "0.5..2".
        targets: Such as "even", "length=30..50" or "draws<5%".
        trials: How many settings to try. If there are no more than that, all are tried.
        games: How many to play in each trial. By default from 40 to 500, as the game's speed allows.
        confirm: How many to play on fresh seeds. By default, 8 times `games`.
        progress: Called often, on this thread, with the count of finished games and of all that are planned.
    """
    optuna = require_optuna()
    trials = checked_number(trials, "trials", 1, MOST_TRIALS)
    seed = seed_for(seed, checkpoint)
    if not isinstance(game, LoadedGame):
        game = load(game)
    lineup = lineup_for(game, bots, rotation_for(rotate, checkpoint))
    dimensions, aims = dimensions_of(game, vary), targets_of(game, lineup, targets)
    if games is None:
        games = min(max(games_in_a_minute(game, lineup) // _CONFIRMATION, _USUAL_GAMES[0]), _USUAL_GAMES[1])
        games += -games % game.players if lineup.rotate else 0
    games = checked_number(games, "games", 1, _MOST_GAMES)
    confirm = _CONFIRMATION * games if confirm is None else checked_number(confirm, "confirm", 1, _MOST_GAMES)
    needs = {aim.needs for aim in aims} - {""}
    series = Series(game, lineup, seed, plan_for("replays" in needs) if needs else None)
    with (
        JobScheduler(workers, cluster) as scheduler,
        Checkpoint(checkpoint, "tune", lambda: identity_of(series)) as kept,
    ):
        search = _Search(series, dimensions, aims, _Budget(trials, games, confirm), scheduler, kept, progress)
        try:
            with _quiet(optuna):
                search.explore(optuna)
            search.run_off()
            search.confirm()
        except KeyboardInterrupt:
            raise Interrupted(search.result(interrupted=True)) from None
    return search.result(interrupted=False)


def require_optuna() -> ModuleType:
    """Return the Optuna module, or raise a UsageError that says how to install it."""
    try:
        import optuna
    except ImportError:
        raise UsageError("Tuning needs Optuna. Install it with: pip install optuna") from None
    return optuna


@contextlib.contextmanager
def _quiet(optuna: Any) -> Iterator[None]:
    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(before)


@dataclass(frozen=True)
class _Budget:
    """How many settings to try, and how many games to play."""

    trials: int
    games: int
    confirm: int


@dataclass(eq=False)
class _Candidate:
    """Settings that have been tried, with their totals so far."""

    settings: dict[str, Any]
    tally: Tally
    refusal: str | None = None
    rounds: int = 0
    """How many rounds of the run-off it has finished."""


class _Search:
    """A tuning in progress.

    Every candidate plays the same seeds, so luck does little to their order.

    Nothing but the totals is kept in a checkpoint. A resumed search makes the same choices again, and finds
    their games already played.
    """

    def __init__(
        self,
        series: Series,
        dimensions: Sequence[Dimension],
        targets: Sequence[Target],
        budget: _Budget,
        scheduler: JobScheduler,
        checkpoint: Checkpoint,
        progress: Callable[[int, int], object] | None,
    ) -> None:
        self._series, self._dimensions, self._targets, self._budget = series, dimensions, targets, budget
        self._scheduler, self._checkpoint, self._progress = scheduler, checkpoint, progress
        self._candidates: dict[tuple[int, ...], _Candidate] = {}
        self._fresh_seed = checked_seed(series.seed + 1)
        self._before = self._after = self._empty = Tally.empty(series.lineup)
        self._size = math.prod(dimension.size for dimension in dimensions)
        self._trials = min(budget.trials, self._size)
        self._played = 0
        run_off = sum(min(count, self._trials) * times // 2 for count, times in _RUN_OFF) * (self._trials > 1)
        self._planned = (self._trials + run_off) * budget.games + 2 * budget.confirm

    def explore(self, optuna: Any) -> None:
        sampler = optuna.samplers.TPESampler(
            seed=self._series.seed % (1 << 32), n_startup_trials=min(10, max(2, self._trials // 3))
        )
        study = optuna.create_study(sampler=sampler)
        for places in self._openings():
            study.enqueue_trial({str(axis): place for axis, place in enumerate(places)})
        for _ in range(self._trials):
            trial = study.ask()
            places = tuple(
                trial.suggest_int(str(axis), 0, each.size - 1)
                if each.is_ordered
                else trial.suggest_categorical(str(axis), range(each.size))
                for axis, each in enumerate(self._dimensions)
            )
            settings = {each.name: each.value(at) for each, at in zip(self._dimensions, places, strict=True)}
            candidate = self._candidates.setdefault(places, _Candidate(settings, self._empty))
            # Settings that come up again play further games, which is worth more than the same ones again.
            self._extend(candidate, candidate.tally.games + self._budget.games)
            study.tell(trial, self._loss(candidate))
        if not self._ranked():
            first = next(iter(self._candidates.values()))
            raise UsageError(f"The rules refused every setting that was tried. {first.refusal}")

    def _openings(self) -> Sequence[Sequence[int]]:
        if self._size <= self._budget.trials:
            return list(itertools.product(*(range(each.size) for each in self._dimensions)))
        current = [place for each in self._dimensions if (place := each.current_place) is not None]
        return [current] if len(current) == len(self._dimensions) else []

    def run_off(self) -> None:
        """Play more games with the best candidates.

        One trial's games are too few to tell the best apart, and the luckiest would win.
        """
        for count, times in _RUN_OFF if len(self._ranked()) > 1 else ():
            field = self._ranked()[:count]
            for candidate in field:
                self._extend(candidate, max(candidate.tally.games, times * self._budget.games))
            for candidate in field:
                candidate.rounds += 1

    def confirm(self) -> None:
        self._planned = self._played + 2 * self._budget.confirm
        best = self._ranked()[0].settings
        self._after = self._play(best, self._fresh_seed, self._empty, self._budget.confirm)
        self._before = self._play({}, self._fresh_seed, self._empty, self._budget.confirm)

    def _loss(self, candidate: _Candidate) -> float:
        if candidate.refusal is not None:
            return math.inf
        return sum(target.loss(candidate.tally) for target in self._targets)

    def _ranked(self) -> list[_Candidate]:
        played = [each for each in self._candidates.values() if each.tally.games]
        return sorted(played, key=lambda each: (-each.rounds, self._loss(each), self._distance(each)))

    def _distance(self, candidate: _Candidate) -> float:
        """Return how far settings lie from the present ones.

        Of settings that do equally well, the one that changes least is best.
        """
        places = next(places for places, each in self._candidates.items() if each is candidate)
        return sum(
            abs(place - each.current_place) / each.size if each.is_ordered else place != each.current_place
            for each, place in zip(self._dimensions, places, strict=True)
            if each.current_place is not None
        )

    def _extend(self, candidate: _Candidate, games: int) -> None:
        try:
            if candidate.refusal is None:
                candidate.tally = self._play(candidate.settings, self._series.seed, candidate.tally, games)
        except _Refused as refusal:
            candidate.refusal = str(refusal)

    def _play(self, settings: Mapping[str, Any], seed: int, start: Tally, games: int) -> Tally:
        key = json.dumps([settings, seed, games])
        tally = self._checkpoint.total(key, start)
        offset = self._played - start.games

        def show(finished: int) -> None:
            self._played = offset + finished
            if self._progress is not None:
                self._progress(self._played, max(self._played, self._planned))

        if tally.games < games:
            series = replace(self._series, game=self._loaded(settings), seed=seed)
            tally = self._checkpoint.gather(self._scheduler, series, key, start, games, show)
        if tally.games < games:
            raise KeyboardInterrupt
        show(games)
        return tally

    def _loaded(self, settings: Mapping[str, Any]) -> LoadedGame:
        """Load these settings into the rules as first loaded, whatever has been edited since."""
        game, build = self._series.game, build_of(self._series.game)
        engine = requested_engine(game) if game.engine == "compiled" else "interpreted"
        try:
            return load_source(
                build.source, build.players, {**build.settled, **settings}, engine, build.max_actions
            )
        except UsageError as error:
            raise _Refused(error) from None

    def result(self, interrupted: bool) -> Tuning:
        series, ranked = self._series, self._ranked()
        refused = [each for each in self._candidates.values() if each.refusal is not None]
        outcomes = tuple(
            Outcome(
                each.label,
                each.is_share,
                each.low,
                each.high,
                each.read(self._before),
                after,
                each.verdict(after),
            )
            for each in self._targets
            for after in [each.read(self._after)]
        )
        return Tuning(
            game=series.game.name,
            title=series.game.title,
            players=series.game.players,
            bots=tuple(map(str, series.lineup.specs)),
            rotate=series.lineup.rotate,
            seed=series.seed,
            requested_games=max(self._planned, self._played),
            interrupted=interrupted,
            games=self._played,
            start={each.name: each.current for each in self._dimensions},
            best=ranked[0].settings if ranked else None,
            met=all(outcome.verdict != "missed" for outcome in outcomes),
            confirmation_seed=self._fresh_seed,
            confirmation_games=self._after.games,
            targets=outcomes,
            trials=tuple(
                Trial(
                    each.settings,
                    each.tally.games,
                    tuple(t.read(each.tally) for t in self._targets),
                    each.refusal,
                )
                for each in ranked + refused
            ),
        )


class _Refused(Exception):
    """The rules do not take these settings."""
