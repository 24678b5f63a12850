"""`playtable playtest`: report on balance."""

import functools
from collections.abc import Callable
from typing import Annotated

import typer

from playtable.cli.commands.app import app
from playtable.cli.commands.options import Engine, Game, Players, Seed, Settings, whole_number
from playtable.cli.commands.run_options import (
    Bots,
    Checkpoint,
    Cluster,
    Json,
    MaxActions,
    Resume,
    Rotate,
    WorkerCount,
)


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
    bots: Bots = "mcts:200",
    rotate: Rotate = None,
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
    json: Json = False,
    max_actions: MaxActions = 10_000,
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
    from playtable.cli.loading import Setup, check_bots, tables_of_people
    from playtable.cli.output.destinations import Outputs
    from playtable.cli.output.progress import ProgressBar
    from playtable.cli.output.summary import show_report
    from playtable.cli.resuming import resumable

    check_bots(bots.split(","))
    outputs = Outputs("playtest", out, json, checkpoint, ("html", "csv", "json"))
    people = people or database is not None
    full = full or people or not outputs.is_only_json
    with resumable("playtest", [game], [players, settings, bots, full], resume, checkpoint) as run:
        with outputs.printing_to_stderr():
            loaded = Setup(players, settings, engine, max_actions).load(game)
            if full:
                tables = tables_of_people(database, loaded) if people else []
                play: Callable[..., object] = functools.partial(playtesting.balance_report, tables=tables)
            else:
                play, games = playtesting.playtest, 1_000 if games is None else games
            how = {"seed": seed, "rotate": rotate, "workers": workers, "cluster": cluster}
            bar = ProgressBar(games or 0)
            report = bar.run(play, loaded, games, bots, checkpoint=run.file, **how)
        run.is_finished = not report.interrupted
        outputs.deliver(report, functools.partial(show_report, engine=loaded.engine, seconds=bar.seconds))
