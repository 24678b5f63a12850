"""Making a balance report: picking its players, playing its games, and running its experiments."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final

from playtable.bots import BotSpec
from playtable.engine import LoadedGame, load
from playtable.engine.arguments import checked_number, quoted
from playtable.engine.loading.find_game import GameSpec
from playtable.errors import UsageError
from playtable.learning.laboratory import Laboratory
from playtable.playtest.balance.costs import Costs
from playtable.playtest.balance.figures import Experiments
from playtable.playtest.balance.people import people_of
from playtable.playtest.balance.planning import default_games, plan_measurements
from playtable.playtest.balance.report import BalanceReport, Origin, balance_report_of
from playtable.playtest.experiments.cards import CardExperiments
from playtable.playtest.experiments.casting import Cast, Casting, search_for
from playtable.playtest.experiments.strategies import strategies_of
from playtable.playtest.running.checkpoints import Checkpoint, FileSpec, rotation_for, seed_for, stored_run
from playtable.playtest.running.identity import identity_of
from playtable.playtest.running.lineup import Lineup, lineup_for
from playtable.playtest.running.runner import Interrupted
from playtable.playtest.running.scheduler import MOST_GAMES, ClusterSpec, JobScheduler
from playtable.playtest.running.series import Series
from playtable.playtest.statistics.tally import Tally
from playtable.rules.flow.chance import derive_seed

USUAL_MINUTES: Final = 5

_MOST_MINUTES: Final = 7 * 24 * 60
_WORK_PER_MINUTE: Final = 64
"""In seconds of one core. Of two cores' 120, the rest is for compiling, the page and the model's errors."""
_GAMES: Final = 1 / 6
_EXPERIMENTS: Final = 0.31
_STRATEGIES: Final = 0.03
"""These are parts of the work."""
_ENOUGH_GAMES: Final = 150
"""Slow players get more than their part, until they have this many games."""
_PICKED: Final = "the report's own"
_EXPERIMENT_STREAM: Final = -9


def balance_report(
    game: LoadedGame | GameSpec,
    games: int | None = None,
    bots: BotSpec | Sequence[BotSpec] | None = None,
    *,
    minutes: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    rotate: bool | None = None,
    progress: Callable[[int, int], object] | None = None,
    stage: Callable[[str, float], object] | None = None,
    tables: Iterable[Mapping[str, Any]] = (),
    cluster: ClusterSpec | None = None,
    checkpoint: FileSpec | None = None,
) -> BalanceReport:
    """Have bots play a game, measure their play, and say what it shows.

    Args:
        games: By default, as many as fit in the time.
        bots: As for `playtest`, which then plays the same games. By default the report picks its own, and
            trains them if that plays better. With trained ones it also tests each card by experiment.
        minutes: The most that it should take on two cores, which is five unless given. It is turned into
            counts of work, so no figure depends on a clock.
        progress: Called often, on this thread, with the count of finished games and of all games.
        stage: Called often in training and experiments, with what is being done and the share that is.
        tables: What `playtable.server.results.finished_tables` returns, to show beside the bots' games.
    """
    request = Request(games, bots, minutes, seed_for(seed, checkpoint), rotate, progress, stage)
    with JobScheduler(workers, cluster) as scheduler:
        report = request.report_on(
            game if isinstance(game, LoadedGame) else load(game), tables, scheduler, checkpoint
        )
    if report.interrupted:
        raise Interrupted(report)
    return report


@dataclass(frozen=True)
class Request:
    """The arguments of `balance_report` that say what is to be played."""

    games: int | None
    bots: BotSpec | Sequence[BotSpec] | None
    minutes: float | None
    seed: int
    rotate: bool | None
    progress: Callable[[int, int], object] | None
    stage: Callable[[str, float], object] | None
    counts: tuple[int, ...] = ()
    """The counts of players that share the time and the risk of a false alarm, if there are several."""

    def __post_init__(self) -> None:
        if self.games is not None:
            object.__setattr__(self, "games", checked_number(self.games, "games", 1, MOST_GAMES))
        minutes = self.minutes
        if minutes is not None and not (isinstance(minutes, int | float) and 0 < minutes <= _MOST_MINUTES):
            raise UsageError(
                f"`minutes` must be above 0 and at most {_MOST_MINUTES:,}, not {quoted(minutes)}."
            )

    @property
    def work(self) -> float:
        return (self.minutes or USUAL_MINUTES) * _WORK_PER_MINUTE / max(1, len(self.counts))

    def report_on(
        self,
        game: LoadedGame,
        tables: Iterable[Mapping[str, Any]],
        scheduler: JobScheduler,
        file: FileSpec | None,
    ) -> BalanceReport:
        """Return the report, which after Ctrl-C is marked as interrupted."""
        part = f"With {game.players} players: " if self.counts else ""
        stored = stored_run(file, part)
        # A run that an earlier version began goes on with the bots that were the default then.
        bots = self.bots if self.bots is not None or stored.get("bots") == _PICKED else stored.get("bots")
        people, costs = people_of(game, tables), Costs(game)
        lineup = lineup_for(game, "random" if bots is None else bots, rotation_for(self.rotate, file))
        series = Series(game, lineup, self.seed)
        if bots is None:
            identity = identity_of(series) | {"bots": _PICKED, "minutes": self.minutes or USUAL_MINUTES}
        else:
            plan = plan_measurements(costs, lineup, self.work * _GAMES).as_stored(stored.get("measurements"))
            identity = identity_of(series := Series(game, lineup, self.seed, plan))
        cast, experiments, is_whole = None, None, False
        wanted, tally = self.games or 1, Tally.empty(lineup)
        with (
            Checkpoint(file, "playtest", lambda: identity, part) as kept,
            contextlib.suppress(KeyboardInterrupt),
        ):
            if bots is None:
                series = self._series(costs, Cast(search_for(costs, self.work), ""))
                tally = Tally.empty(series.lineup)
                casting = Casting(costs, self.seed, self.work, scheduler, self._show_stage)
                cast = kept.remember("cast", Cast, casting.pick)
                series = self._series(costs, cast)
            wanted = self.games or self._default_games(costs, series, cast)
            shown = (
                None if (progress := self.progress) is None else lambda finished: progress(finished, wanted)
            )
            tally = kept.gather(scheduler, series, "games", tally, wanted, shown)
            if tally.games == wanted and cast is not None and cast.can_experiment and (league := cast.league):
                together = all(seat.wins == tally.won for seat in tally.seats) and (
                    costs.together or tally.won > 0
                )
                experiments = kept.remember(
                    "experiments", Experiments, lambda: self._experiments(costs, league, together, scheduler)
                )
            is_whole = tally.games == wanted
        origin = Origin(self.games, self.minutes, cast, bots is None, self.counts)
        return balance_report_of(series, tally, wanted, is_whole, origin, experiments, people)

    def _show_stage(self, doing: str, share: float) -> None:
        if self.stage is not None:
            self.stage(doing, share)

    def _series(self, costs: Costs, cast: Cast) -> Series:
        lineup = Lineup((cast.players(),) * costs.game.players, False)
        return Series(
            costs.game,
            lineup,
            self.seed,
            plan_measurements(costs, lineup, self.work * _GAMES, cast.rungs(), cast.length * cast.is_trained),
        )

    def _default_games(self, costs: Costs, series: Series, cast: Cast | None) -> int:
        assert series.plan is not None
        length = cast.length if cast and cast.is_trained else 0
        games = default_games(costs, series.lineup, series.plan, self.work * _GAMES, length)
        if cast is None:
            return games
        spare = self.work * (1 - (_EXPERIMENTS + _STRATEGIES) * cast.can_experiment) - cast.work
        return max(
            games, min(_ENOUGH_GAMES, default_games(costs, series.lineup, series.plan, spare * 0.7, length))
        )

    def _experiments(
        self, costs: Costs, league: Sequence[bytes], together: bool, scheduler: JobScheduler
    ) -> Experiments:
        game, seed = costs.game, derive_seed(self.seed, _EXPERIMENT_STREAM)
        with Laboratory(game, scheduler.threads, step_seconds=costs.rules) as lab:
            tests = CardExperiments(
                lab,
                game,
                league[-1],
                together,
                seed,
                lambda share: self._show_stage("Testing each card", share),
            )
            trials = tests.run(self.work * _EXPERIMENTS) if tests.cards else None
            self._show_stage("Comparing strategies", 0)
            return Experiments(
                trials, strategies_of(lab, game, league, tests, together, self.work * _STRATEGIES, seed)
            )
