"""`playtable perft`: count action sequences."""

from typing import Annotated

import typer

from playtable.cli.commands.app import app
from playtable.cli.commands.options import Engine, Game, Players, Settings, whole_number
from playtable.cli.output.terminal import say


@app.command(short_help="Count the ways that a game can begin.")
def perft(
    game: Game,
    depth: Annotated[
        int, typer.Argument(metavar="DEPTH", parser=whole_number, help="How many actions each sequence has.")
    ],
    seed: Annotated[int, typer.Option(metavar="N", parser=whole_number, help="Decides all chance.")] = 0,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Print the number of action sequences of exactly DEPTH actions."""
    from playtable.cli.loading import Setup

    say(Setup(players, settings, engine).load(game).perft(depth, seed))
