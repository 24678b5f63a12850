"""`playtable convert`: turn a JSON game into Python."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from playtable.cli.commands.app import app
from playtable.cli.files import create_text, write_text
from playtable.cli.output.terminal import out, plain
from playtable.errors import UsageError
from playtable.shell import shell_words


@app.command(short_help="Turn a JSON game into Python.")
def convert(
    game: Annotated[str, typer.Argument(metavar="GAME.json", help="A game in JSON.")],
    target: Annotated[
        str | None,
        typer.Option("--out", metavar="FILE", help="Where to write, or - to print. By default, GAME.py."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a JSON game's rules as a Python file to carry on from."""
    from playtable.engine.loading.find_game import is_json, python_of_json

    if not is_json(game):
        raise UsageError(f"convert takes a game in a .json file, and {game} is not one.")
    text = python_of_json(game)
    if target == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
        return
    path = Path(game).with_suffix(".py") if target is None else Path(target)
    path = Path(os.path.expanduser(path))
    if path.suffix.lower() != ".py":
        raise UsageError(f"The rules are Python, so --out must name a .py file or -, not {path}.")
    try:
        (write_text if force else create_text)(path, text)
    except FileExistsError:
        raise UsageError(
            f"{path} exists already. Name another file with --out, or replace it with --force."
        ) from None
    out.print(plain(f"Wrote {path}. To play it: playtable play {shell_words(path)}"))
