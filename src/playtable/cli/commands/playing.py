"""Commands for finding, playing and replaying games."""

from pathlib import Path
from typing import Annotated

import typer

from playtable.cli.commands.shared import Engine, OptionalGame, Players, Seed, Settings, app
from playtable.errors import UsageError


@app.command(short_help="List the games, or describe one.")
def games(
    game: OptionalGame = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "interpreted",
) -> None:
    """List the bundled games, or show one game's rules, options and opening position."""
    from playtable.cli.catalogue import show_game, show_games
    from playtable.cli.loading import Setup

    if game is not None:
        show_game(game, Setup(players, settings, engine))
    elif players is not None or settings:
        raise UsageError("--players and --set need a game. Name one, as in: playtable games connect-four")
    else:
        show_games()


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
            help="What `bot` means: random, mcts:ITERATIONS, mcts:0.5s (the default) or my_bot.py:MyBot.",
        ),
    ] = None,
    seed: Seed = None,
    resume: Annotated[str | None, typer.Option(metavar="FILE", help="Go on with a saved game.")] = None,
    save: Annotated[str | None, typer.Option(metavar="FILE", help="Save the game on leaving.")] = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Play against bots, or against people at this keyboard. Type `help` during the game."""
    from playtable.cli.loading import Setup
    from playtable.cli.play.seating import new_table, resumed_table

    setup = Setup(players, settings, engine)
    if resume is not None:
        if seed is not None:
            raise UsageError("A saved game has its own seed. Leave out --seed.")
        table = resumed_table(Path(resume), game, setup, seats, bots)
    elif game is not None:
        table = new_table(game, setup, seed, seats, bots)
    else:
        raise UsageError("Name a game to play, or a saved one with --resume. `playtable games` lists them.")
    table.run(None if save is None else Path(save))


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
) -> None:
    """Play a record again, and say where it leaves its course if the rules have changed."""
    from playtable.cli.loading import Setup
    from playtable.cli.replaying import show_replay

    show_replay(Path(file), game, Setup(players, settings, engine), steps, seat)
