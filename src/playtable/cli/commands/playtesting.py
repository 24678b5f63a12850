"""The command that reports on balance."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from playtable.cli.commands.shared import (
    Engine,
    Game,
    Players,
    Seed,
    Settings,
    app,
    whole_number,
)


@app.command(short_help="Have bots play, and report on balance.")
def playtest(
    game: Game,
    games: Annotated[
        int, typer.Option(metavar="N", parser=whole_number, help="How many games to play.")
    ] = 1_000,
    bots: Annotated[
        str,
        typer.Option(
            metavar="SPEC[,SPEC...]", help="For all seats, or each: random, mcts:ITERATIONS or mcts:0.5s."
        ),
    ] = "mcts:200",
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Move the bots on a seat after each game.")
    ] = False,
    seed: Seed = None,
    workers: Annotated[
        int | None,
        typer.Option(
            metavar="N", parser=whole_number, help="Games played at once. By default, one on each core."
        ),
    ] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write the JSON report there too.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON in place of the summary.")] = False,
    max_actions: Annotated[
        int, typer.Option(metavar="N", parser=whole_number, help="Cut a game off at this length.")
    ] = 10_000,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Have bots play many games, and report how each seat and each bot did.

    Ctrl-C stops at once and reports the games finished so far.
    """
    from playtable.cli import INTERRUPTED
    from playtable.cli.files import require_other_than_rules, require_report_target, to_json, write_json
    from playtable.cli.loading import Setup, check_bots
    from playtable.cli.progress import Meter
    from playtable.cli.summary import show_summary
    from playtable.playtest import Interrupted
    from playtable.playtest import playtest as run

    check_bots(bots.split(","))
    if out is not None:
        require_report_target(Path(out))
        require_other_than_rules(Path(out), game)
    # Whatever the rules print must not get into the JSON.
    with contextlib.redirect_stdout(sys.stderr if json else sys.stdout):
        loaded = Setup(players, settings, engine, max_actions).load(game)
        try:
            with Meter(games) as meter:
                report = run(
                    loaded, games, bots, seed=seed, workers=workers, rotate=rotate, progress=meter.show
                )
        except Interrupted as interruption:
            report = interruption.report
    # Neither a full disk nor a closed pipe may cost both copies of the results.
    try:
        if out is not None:
            write_json(Path(out), report.as_json())
    finally:
        if json:
            sys.stdout.write(to_json(report.as_json()))
        else:
            show_summary(report, loaded.engine, meter.seconds)
    if report.interrupted:
        raise typer.Exit(INTERRUPTED)
