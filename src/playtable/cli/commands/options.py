"""The options that several commands take."""

import re
from typing import Annotated

import typer


def whole_number(text: object) -> int:
    """Parse a whole number, also as people write large ones: 1,000,000, 1_000_000 or 1e6."""
    found = re.fullmatch(
        r"([-+]?)(\d{1,40}|\d{1,3}(?:[,_]\d{3}){1,12})(?:e(\d\d?))?", str(text).strip().lower()
    )
    if found is None:
        raise typer.BadParameter(f"{text!r} is not a whole number.")
    return int(found[1] + found[2].replace(",", "") + "0" * int(found[3] or 0))


_GAME_HELP = "A bundled name, game.json, rules.py or rules.py:Class."

Game = Annotated[str, typer.Argument(metavar="GAME", help=_GAME_HELP)]
OptionalGame = Annotated[str | None, typer.Argument(metavar="GAME", help=_GAME_HELP, show_default=False)]
Players = Annotated[
    int | None, typer.Option(metavar="N", parser=whole_number, help="How many play.", show_default=False)
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="OPTION=VALUE", help="Set an option of the game. Repeat for more."),
]
Engine = Annotated[str, typer.Option(metavar="NAME", help="auto, compiled or interpreted.")]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", parser=whole_number, help="Decides all chance. By default, a fresh one."),
]
AcceptChanges = Annotated[
    bool,
    typer.Option("--accept-changes", help="Go on even if edited rules lead a saved game to other values."),
]
