"""`playtable train`: make a bot by self-play."""

from typing import Annotated

import typer

from playtable.cli.commands.app import app
from playtable.cli.commands.options import Engine, Game, Players, Seed, Settings, whole_number
from playtable.cli.commands.run_options import Cluster, MaxActions, WorkerCount


@app.command(short_help="Train a bot for a game by self-play.")
def train(
    game: Game,
    out: Annotated[
        str, typer.Option(metavar="FILE.bot", help="The bot's file. If it exists, training goes on from it.")
    ],
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="Train for this long. By default, 120.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N", parser=whole_number, help="Train on this many games, which a seed repeats."
        ),
    ] = None,
    seed: Seed = None,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE.bot", help="Go on from this bot, and leave it as it is."),
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start from nothing, even if --out exists.")] = False,
    max_actions: MaxActions = 10_000,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Train a bot by self-play against a league of its earlier selves.

    FILE.bot is then a bot wherever mcts:200 is one. FILE.bot:0 is its policy alone, and FILE.bot:2000 or
    FILE.bot:50ms sets its search. Ctrl-C stops training and keeps the best bot so far.
    """
    import contextlib
    from pathlib import Path

    from playtable.cli import INTERRUPTED
    from playtable.cli.files import require_writable
    from playtable.cli.loading import Setup
    from playtable.cli.output.training import TrainingDisplay
    from playtable.cli.signals import interrupted_by_hangup
    from playtable.errors import UsageError
    from playtable.learning import training
    from playtable.learning.bot_file import parse, read_content
    from playtable.playtest.running.remote_shards import shards_on_cluster
    from playtable.playtest.running.workers import core_count

    path = training.checked_name(out)
    require_writable(path)
    if fresh and start is not None:
        raise UsageError("Give --from or --fresh, not both.")
    if workers is not None and cluster is not None:
        raise UsageError("A cluster's own workers play its games. Give --workers or --cluster, not both.")
    source = None if start is None else Path(start).expanduser()
    if source is None and not fresh and path.is_file() and path.stat().st_size:
        source = path
    if source is not None:
        parse(read_content(source), str(source))
    loaded = Setup(players, settings, engine, max_actions).load(game)
    with contextlib.ExitStack() as stack:
        stack.enter_context(interrupted_by_hangup())
        runner, count = None, core_count() if workers is None else workers
        if cluster is not None:
            runner, count = stack.enter_context(shards_on_cluster(loaded, cluster))
        display = stack.enter_context(TrainingDisplay(loaded, path, source))
        run = training.train(
            loaded,
            path,
            seed=seed,
            workers=count,
            start=source,
            progress=display.show,
            runner=runner,
            seconds=seconds,
            games=games,
        )
        display.conclude(run)
    if run.interrupted:
        raise typer.Exit(INTERRUPTED)
