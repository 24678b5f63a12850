"""`playtable compare`: measure what a change does."""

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
from playtable.errors import UsageError, quoted


@app.command(short_help="See what a change to the rules or options does.")
def compare(
    game: Game,
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="The changed rules.", show_default=False)
    ] = None,
    change: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OPTION=VALUE", help="Set an option of the second version only. Repeat for more."
        ),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", parser=whole_number, help="Games of each. By default, about a minute's."),
    ] = None,
    bots: Bots = "mcts:200",
    rotate: Rotate = None,
    seed: Seed = None,
    workers: WorkerCount = None,
    out: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Write a page (.html) or the JSON there too.")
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
    """Have bots play two versions on the same seeds, and say what changed and by how much.

    The second version is OTHER, or GAME with each --change. --set applies to both.
    """
    from playtable.cli.loading import Setup, check_bots
    from playtable.cli.output.comparison import show_comparison
    from playtable.cli.output.destinations import Outputs
    from playtable.cli.output.progress import ProgressBar
    from playtable.cli.resuming import resumable
    from playtable.playtest import compare as run_comparison

    if other is None and not change:
        raise UsageError("Say what to compare it with: another rules file, or --change OPTION=VALUE.")
    for each in change or ():
        if "=" not in each:
            raise UsageError(f"--change takes OPTION=VALUE, not {quoted(each)}.")
    check_bots(bots.split(","))
    names = [game, other or game]
    outputs = Outputs("compare", out, json, checkpoint, ("html", "json"))
    with resumable("compare", names, [players, settings, change, bots], resume, checkpoint) as run:
        with outputs.printing_to_stderr():
            before = Setup(players, settings, engine, max_actions).load(game)
            after = Setup(players, [*(settings or ()), *(change or ())], engine, max_actions).load(names[1])
            how = {"seed": seed, "rotate": rotate, "workers": workers, "cluster": cluster}
            comparison = ProgressBar().run(
                run_comparison, before, after, games, bots, checkpoint=run.file, **how
            )
        run.is_finished = not comparison.interrupted
        outputs.deliver(comparison, show_comparison)
