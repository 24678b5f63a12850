"""Playing the games of a balance report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from playtable.bots import BotSpec
from playtable.engine import LoadedGame, load
from playtable.engine.loading.find_game import GameSpec
from playtable.playtest.balance.people import people_of
from playtable.playtest.balance.planning import Costs, default_games, plan_measurements
from playtable.playtest.balance.report import BalanceReport, balance_report_of
from playtable.playtest.running.checkpoints import FileSpec, rotation_for, seed_for, stored_run
from playtable.playtest.running.lineup import lineup_for
from playtable.playtest.running.runner import Interrupted, run_series
from playtable.playtest.running.scheduler import ClusterSpec
from playtable.playtest.running.series import Series


def balance_report(
    game: LoadedGame | GameSpec,
    games: int | None = None,
    bots: BotSpec | Sequence[BotSpec] = "mcts:200",
    *,
    seed: int | None = None,
    workers: int | None = None,
    rotate: bool | None = None,
    progress: Callable[[int, int], object] | None = None,
    tables: Iterable[Mapping[str, Any]] = (),
    cluster: ClusterSpec | None = None,
    checkpoint: FileSpec | None = None,
) -> BalanceReport:
    """Play the same games as `playtest`, measure them, and say what they show.

    Args:
        games: By default, as many as fit in about a minute on two cores. It never depends on a clock.
        progress: Called often, on this thread, with the count of finished games and of all games.
        tables: What `playtable.server.results.finished_tables` returns, to show beside the bots' games.
    """
    seed = seed_for(seed, checkpoint)
    if not isinstance(game, LoadedGame):
        game = load(game)
    lineup, people, costs = (
        lineup_for(game, bots, rotation_for(rotate, checkpoint)),
        people_of(game, tables),
        Costs(game),
    )
    plan = plan_measurements(costs, lineup).as_stored(stored_run(checkpoint).get("measurements"))
    wanted = default_games(costs, lineup, plan) if games is None else games
    series = Series(game, lineup, seed, plan)
    shown = None if progress is None else lambda finished: progress(finished, wanted)
    tally = run_series(
        series, wanted, workers=workers, progress=shown, cluster=cluster, checkpoint=checkpoint
    )
    report = balance_report_of(series, tally, int(wanted), people)
    if report.interrupted:
        raise Interrupted(report)
    return report
