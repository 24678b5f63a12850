"""`playtable play`: play in the terminal."""

from pathlib import Path
from typing import Annotated

import typer

from playtable.cli.commands.app import app
from playtable.cli.commands.options import AcceptChanges, Engine, OptionalGame, Players, Seed, Settings
from playtable.errors import UsageError


@app.command(short_help="Play a game in the terminal.")
def play(
    game: OptionalGame = None,
    seats: Annotated[
        str | None,
        typer.Option(
            metavar="WHO[,WHO...]",
            help="Who plays all seats, or each: human, bot, or a bot's SPEC. By default you take the first.",
        ),
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC",
            help="What `bot` means: random, mcts:ITERATIONS, mcts:0.5s, FILE.bot or FILE.py:NAME. "
            "By default the game's own trained bot, or else mcts:0.5s.",
        ),
    ] = None,
    seed: Seed = None,
    resume: Annotated[str | None, typer.Option(metavar="FILE", help="Go on with a saved game.")] = None,
    save: Annotated[str | None, typer.Option(metavar="FILE", help="Save the game on leaving.")] = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
    accept_changes: AcceptChanges = False,
) -> None:
    """Play against bots, or against people at this keyboard. Type `help` during the game."""
    from playtable.cli.loading import Setup
    from playtable.cli.play.seating import new_table, resumed_table

    setup = Setup(players, settings, engine, accept_changes=accept_changes)
    if resume is not None:
        if seed is not None:
            raise UsageError("A saved game has its own seed. Leave out --seed.")
        table = resumed_table(Path(resume), game, setup, seats, bots)
    elif game is not None:
        table = new_table(game, setup, seed, seats, bots)
    else:
        raise UsageError("Name a game to play, or a saved one with --resume. `playtable games` lists them.")
    table.run(None if save is None else Path(save).expanduser())
