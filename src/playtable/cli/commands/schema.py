"""`playtable schema`: print the JSON Schema for games."""

import importlib.resources
import sys

from playtable.cli.commands.app import app


@app.command(short_help="Print the JSON Schema for games.")
def schema() -> None:
    """Print the JSON Schema with which an editor can complete and check a game."""
    sys.stdout.write(importlib.resources.files("playtable.bagel").joinpath("schema.json").read_text("ascii"))
