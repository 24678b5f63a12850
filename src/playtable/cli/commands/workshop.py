"""Commands for starting a game, comparing two versions and tuning options."""

from typing import Annotated

import typer

from playtable.cli.commands.shared import app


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
