"""`playtable tune`: search options for the values that meet targets."""

from collections.abc import Sequence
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


@app.command(short_help="Search options for a fair game of the right length.")
def tune(
    game: Game,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="OPTION=VALUES", help="LOW..HIGH, LOW..HIGH:STEP or A,B,C. Repeat for more."),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AIM",
            help="even (the default), length=30..50, 'draws<5%', wins.SEAT=50%. Repeat for more.",
        ),
    ] = None,
    trials: Annotated[
        int, typer.Option(metavar="N", parser=whole_number, help="How many settings to try.")
    ] = 30,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", parser=whole_number, help="Games in each trial. By default, 40 to 500."),
    ] = None,
    confirm: Annotated[
        int | None,
        typer.Option(
            metavar="N", parser=whole_number, help="Fresh games for the winner. By default, 8 times --games."
        ),
    ] = None,
    bots: Bots = "mcts:200",
    rotate: Rotate = None,
    seed: Seed = None,
    workers: WorkerCount = None,
    out: Annotated[list[str] | None, typer.Option(metavar="FILE", help="Write the JSON there too.")] = None,
    json: Json = False,
    max_actions: MaxActions = 10_000,
    cluster: Cluster = None,
    resume: Resume = False,
    checkpoint: Checkpoint = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Search options and cards for the values that best meet the targets, and confirm them on fresh seeds."""
    from playtable.cli.loading import Setup, check_bots
    from playtable.cli.output.destinations import Outputs
    from playtable.cli.output.progress import ProgressBar
    from playtable.cli.output.tuning import show_tuning
    from playtable.cli.resuming import resumable
    from playtable.playtest.tuning import search

    ranges = _ranges_in(vary)
    search.require_optuna()  # Before any time goes into compiling.
    check_bots(bots.split(","))
    outputs = Outputs("tune", out, json, checkpoint)
    with resumable("tune", [game], [players, settings, vary, target, games, bots], resume, checkpoint) as run:
        with outputs.printing_to_stderr():
            loaded = Setup(players, settings, engine, max_actions).load(game)
            plan = {"trials": trials, "games": games, "confirm": confirm, "bots": bots}
            how = {"seed": seed, "rotate": rotate, "workers": workers, "cluster": cluster}
            tuning = ProgressBar().run(
                search.tune, loaded, ranges, target or "even", checkpoint=run.file, **plan, **how
            )
        run.is_finished = not tuning.interrupted
        outputs.deliver(tuning, show_tuning)


def _ranges_in(flags: Sequence[str] | None) -> dict[str, str]:
    if not flags:
        raise UsageError("Say what to vary, as in --vary head_start=0..6 or --vary cards.mule.cost=2,3,4.")
    ranges: dict[str, str] = {}
    for flag in flags:
        name, _, values = (part.strip() for part in flag.partition("="))
        if not name or name in ranges:
            raise UsageError(f"--vary takes each option once, as OPTION=LOW..HIGH, not {quoted(flag)}.")
        ranges[name] = values
    return ranges
