"""Commands for starting a game, comparing two versions and tuning options."""

from typing import Annotated

import typer

from playtable.cli.commands.running import (
    Bots,
    Checkpoint,
    Cluster,
    Json,
    MaxActions,
    Resume,
    Rotate,
    WorkerCount,
)
from playtable.cli.commands.shared import Engine, Game, Players, Seed, Settings, app, whole_number
from playtable.errors import UsageError, quoted


@app.command(short_help="Start a game of your own from a template.")
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The game's name, and the folder to make.")],
    template: Annotated[
        str, typer.Option(metavar="KIND", help="board, deck (cards in a spreadsheet) or json.")
    ] = "board",
) -> None:
    """Make a folder with a game that is ready to play, and its tests. No file is ever replaced."""
    from playtable.cli.starting import start_game

    start_game(name, template)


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
    rotate: Rotate = False,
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
    from playtable.cli.output.progress import Meter
    from playtable.cli.resuming import resumable
    from playtable.playtest import compare as run_comparison

    if other is None and not change:
        raise UsageError("Say what to compare it with: another rules file, or --change OPTION=VALUE.")
    for each in change or ():
        if "=" not in each:
            raise UsageError(f"--change takes OPTION=VALUE, not {quoted(each)}.")
    check_bots(bots.split(","))
    names = [game, other or game]
    outputs = Outputs(out, json, names, checkpoint, ("html", "json"))
    with outputs.aside():
        before = Setup(players, settings, engine, max_actions).load(game)
        after = Setup(players, [*(settings or ()), *(change or ())], engine, max_actions).load(names[1])
        outputs.spare(before, after)
        with resumable("compare", names, [players, settings, change, bots], resume, checkpoint) as run:
            how = {"seed": seed, "rotate": rotate, "workers": workers, "cluster": cluster}
            comparison = Meter().run(run_comparison, before, after, games, bots, checkpoint=run.file, **how)
            run.is_finished = not comparison.interrupted
    outputs.deliver(comparison, show_comparison)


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
    rotate: Rotate = False,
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
    from playtable.cli.output.progress import Meter
    from playtable.cli.resuming import resumable
    from playtable.cli.tuning import ranges_in, show_tuning
    from playtable.playtest.tuning import search

    ranges = ranges_in(vary)
    search.require_optuna()  # Before any time goes into compiling.
    check_bots(bots.split(","))
    outputs = Outputs(out, json, [game], checkpoint)
    with outputs.aside():
        loaded = Setup(players, settings, engine, max_actions).load(game)
        outputs.spare(loaded)
        marks = [players, settings, vary, target, games, bots]
        with resumable("tune", [game], marks, resume, checkpoint) as run:
            plan = {"trials": trials, "games": games, "confirm": confirm, "bots": bots}
            how = {"seed": seed, "rotate": rotate, "workers": workers, "cluster": cluster}
            tuning = Meter().run(
                search.tune, loaded, ranges, target or "even", checkpoint=run.file, **plan, **how
            )
            run.is_finished = not tuning.interrupted
    outputs.deliver(tuning, show_tuning)
