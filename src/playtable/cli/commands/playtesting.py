"""The command that reports on balance."""

import contextlib
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from playtable.cli.commands.running import Checkpoint, Cluster, Resume, WorkerCount
from playtable.cli.commands.shared import (
    Engine,
    Game,
    Players,
    Seed,
    Settings,
    app,
    whole_number,
)

if TYPE_CHECKING:
    from playtable.playtest import Report


@app.command(short_help="Have bots play, and report on balance.")
def playtest(
    game: Game,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            parser=whole_number,
            help="How many games to play. By default 1,000, or for a full report about a minute's worth.",
        ),
    ] = None,
    bots: Annotated[
        str,
        typer.Option(
            metavar="SPEC[,SPEC...]",
            help="For all seats, or each: random, mcts:ITERATIONS, mcts:0.5s or FILE.py:NAME.",
        ),
    ] = "mcts:200",
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Move the bots on a seat after each game.")
    ] = False,
    seed: Seed = None,
    workers: WorkerCount = None,
    out: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help="Write the full report as FILE.html or FILE.csv, or else write JSON. May be repeated.",
        ),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Measure everything and give findings, as for FILE.html.")
    ] = False,
    people: Annotated[
        bool, typer.Option("--people", help="Show the tables that people finished under `serve` too.")
    ] = False,
    database: Annotated[
        str | None, typer.Option(metavar="URL", help="As --people, from this database of `serve`.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON in place of the summary.")] = False,
    max_actions: Annotated[
        int, typer.Option(metavar="N", parser=whole_number, help="Cut a game off at this length.")
    ] = 10_000,
    cluster: Cluster = None,
    resume: Resume = False,
    checkpoint: Checkpoint = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Have bots play many games, and report how each seat and each bot did.

    With --out report.html, it writes a page of findings and charts.
    Ctrl-C stops at once and reports the games finished so far.
    """
    import playtable.playtest as playtesting
    from playtable.cli import INTERRUPTED, reports
    from playtable.cli.files import require_other_than_rules, require_report_target, to_json
    from playtable.cli.loading import Setup, check_bots
    from playtable.cli.progress import Meter
    from playtable.cli.resuming import resumable
    from playtable.cli.summary import show_findings, show_summary

    check_bots(bots.split(","))
    paths = [Path(each) for each in out or ()]
    for path in paths:
        require_report_target(path)
        require_other_than_rules(path, game)
    people = people or database is not None
    full = full or people or reports.needs_measuring(paths)
    # Whatever the rules print must not get into the JSON.
    with contextlib.redirect_stdout(sys.stderr if json else sys.stdout):
        loaded = Setup(players, settings, engine, max_actions).load(game)
        reports.require_other_than_data(paths, loaded)
        if full:
            tables = reports.tables_of_people(database, loaded) if people else []
            play: Callable[..., Report] = functools.partial(playtesting.balance_report, tables=tables)
        else:
            play, games = playtesting.playtest, 1_000 if games is None else games
        with resumable("playtest", [game], [players, settings, bots, full], resume, checkpoint) as run:
            where = {"workers": workers, "cluster": cluster, "checkpoint": run.file}
            try:
                with Meter(games or 0) as meter:
                    report = play(loaded, games, bots, seed=seed, rotate=rotate, progress=meter.show, **where)
            except playtesting.Interrupted as interruption:
                report = interruption.report
            run.is_finished = not report.interrupted
    # Neither a full disk nor a closed pipe may cost both copies of the results.
    try:
        with contextlib.redirect_stdout(sys.stderr if json else sys.stdout):
            reports.write_reports(paths, report)
    finally:
        if json:
            sys.stdout.write(to_json(report.as_json()))
        else:
            show_summary(report, loaded.engine, meter.seconds)
            show_findings(getattr(report, "findings", ()))
    if not json:
        reports.announce(paths)
    if report.interrupted:
        raise typer.Exit(INTERRUPTED)
