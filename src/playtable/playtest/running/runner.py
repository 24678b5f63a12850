"""Running a playtest, from its arguments to its report."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from playtable.bots import BotSpec
from playtable.engine import LoadedGame, load
from playtable.engine.arguments import checked_number
from playtable.engine.loading.find_game import GameSpec
from playtable.playtest.report import Report, report_of
from playtable.playtest.running.checkpoints import Checkpoint, FileSpec, rotation_for, seed_for
from playtable.playtest.running.identity import identity_of
from playtable.playtest.running.lineup import lineup_for
from playtable.playtest.running.scheduler import MOST_GAMES, ClusterSpec, JobScheduler
from playtable.playtest.running.series import Series
from playtable.playtest.statistics.tally import Tally


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `report` is what the function would have returned, of the games so far.

    For a playtest or a comparison, that is what a run of just its first `report.games` games gives.
    """

    def __init__(self, report: Any) -> None:
        super().__init__(f"after {report.games:,} of {report.requested_games:,} games")
        self.report = report


def playtest(
    game: LoadedGame | GameSpec,
    games: int = 1_000,
    bots: BotSpec | Sequence[BotSpec] = "mcts:200",
    *,
    seed: int | None = None,
    workers: int | None = None,
    rotate: bool | None = None,
    progress: Callable[[int], object] | None = None,
    cluster: ClusterSpec | None = None,
    checkpoint: FileSpec | None = None,
) -> Report:
    """Have bots play many games, and report how the seats and the bots did.

    Args:
        game: What `playtable.load` returns, or its first argument.
        games: How many to play.
        bots: One description for every seat, or one for each.
        seed: Decides every game, unless a bot's budget is a time. Without one, the report has a fresh one.
        workers: How many games to play at once. By default, one on each core. It changes no figure.
        rotate: Move every bot on by one seat after each game. By default they do if they differ, so that
            a better bot does not pass for a better seat.
        progress: Called often, on this thread, with the count of finished games.
        cluster: The address of a Dask scheduler, or a `Client`, whose workers play instead.
        checkpoint: A file to keep the progress in. If it exists, the run goes on from there.

    Raises:
        Interrupted: At Ctrl-C, with the report on the games so far.
        RulesFault: If the rules fail, with a record of the earliest such game.
        UsageError: If an argument is unfit, or the checkpoint is another run's.

    Example:
        playtest("connect-four", 200, ["mcts:50", "random"], seed=1).by_bot[0].win_rate
    """
    games = checked_number(games, "games", 1, MOST_GAMES)
    seed = seed_for(seed, checkpoint)
    if not isinstance(game, LoadedGame):
        game = load(game)
    series = Series(game, lineup_for(game, bots, rotation_for(rotate, checkpoint)), seed)
    tally = run_series(
        series, games, workers=workers, progress=progress, cluster=cluster, checkpoint=checkpoint
    )
    report = report_of(series, tally, games)
    if report.interrupted:
        raise Interrupted(report)
    return report


def run_series(
    series: Series,
    games: int,
    *,
    workers: int | None = None,
    progress: Callable[[int], object] | None = None,
    cluster: ClusterSpec | None = None,
    checkpoint: FileSpec | None = None,
) -> Tally:
    """The tally of the series' first games. After Ctrl-C it holds fewer than were asked for."""
    games = checked_number(games, "games", 1, MOST_GAMES)
    with (
        JobScheduler(workers, cluster) as scheduler,
        Checkpoint(checkpoint, "playtest", lambda: identity_of(series)) as kept,
    ):
        return kept.gather(scheduler, series, "games", Tally.empty(series.lineup), games, progress)
