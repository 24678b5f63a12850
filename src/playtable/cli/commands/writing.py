"""Commands for those who write rules."""

from typing import Annotated

import typer

from playtable.cli.commands.shared import Engine, Game, Players, Settings, app, whole_number
from playtable.cli.output.terminal import say


@app.command(short_help="Look for mistakes in a game's rules.")
def check(
    game: Game,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", parser=whole_number, help="How many to play. By default, up to 100."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", parser=whole_number, help="Decides all chance.")] = 0,
    max_actions: Annotated[
        int, typer.Option(metavar="N", parser=whole_number, help="Call a game endless at this length.")
    ] = 10_000,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Load the rules, play them at random, and report what goes wrong. Exit with 1 if there are errors."""
    from playtable.cli.authoring import show_verdict
    from playtable.cli.loading import Setup

    verdict = Setup(players, settings, engine, max_actions).check(game, games, seed)
    show_verdict(game, verdict)
    if not verdict.is_sound:
        raise typer.Exit(1)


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


@app.command(short_help="Turn a JSON game into Python.")
def convert(
    game: Annotated[str, typer.Argument(metavar="GAME.json", help="A game in JSON.")],
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Where to write, or - to print. By default, GAME.py.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a JSON game's rules as a Python file to carry on from."""
    from playtable.cli import authoring

    authoring.convert(game, out, force)


@app.command(short_help="Print the JSON Schema for games.")
def schema() -> None:
    """Print the JSON Schema with which an editor can complete and check a game."""
    from playtable.cli.authoring import show_schema

    show_schema()
