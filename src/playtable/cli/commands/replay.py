"""`playtable replay`: show a saved game."""

from pathlib import Path
from typing import Annotated

import typer

from playtable.cli.commands.app import app
from playtable.cli.commands.options import AcceptChanges, Engine, Players, Settings


@app.command(short_help="Show a saved game, step by step.")
def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A record, or - for standard input.")],
    steps: Annotated[bool, typer.Option("--steps", help="Show the position after every action.")] = False,
    seat: Annotated[
        str | None,
        typer.Option(
            "--seat", metavar="SEAT", help="Show what this seat knew. By default, what a spectator did."
        ),
    ] = None,
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Use these rules, not the record's.")
    ] = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
    accept_changes: AcceptChanges = False,
) -> None:
    """Play a record again, and say where it leaves its course if the rules have changed."""
    from playtable.cli.loading import Setup
    from playtable.cli.output.replay import show_replay

    setup = Setup(players, settings, engine, accept_changes=accept_changes)
    show_replay(Path(file), game, setup, steps, seat)
