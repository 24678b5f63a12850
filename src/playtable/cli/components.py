"""What `print` and `export` share: their arguments, and finding the components that those name."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated

import typer

from playtable.errors import UsageError, quoted, suggest

if TYPE_CHECKING:
    from playtable.engine.components import Components
    from playtable.scene.faces.templates import Size

GameOrSheet = Annotated[
    str, typer.Argument(metavar="GAME_OR_SHEET", help="A game, or the file or address of a sheet of cards.")
]
CardSize = Annotated[
    str | None,
    typer.Option("--size", metavar="NAME", help="poker, euro-poker, bridge, mini, tarot, square or tile."),
]
Tab = Annotated[str | None, typer.Option(metavar="NAME", help="Which tab of a bare sheet's workbook.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="Of a bare sheet, if it is not UTF-8.")]


def one_of(word: str, choices: Collection[str], flag: str) -> str:
    """Return a flag's value in lower case, or raise `UsageError` if it is not among the choices."""
    if word.lower() not in choices:
        raise UsageError(f"{flag} cannot be {quoted(word)}. {suggest(word, choices)}")
    return word.lower()


def size_named(name: str | None) -> Size | None:
    """Return the size that `--size` names, if it was given."""
    from playtable.scene.faces.templates import SIZES

    return None if name is None else SIZES[one_of(name, SIZES, "--size")]


def is_sheet(name: str) -> bool:
    """Return whether an argument names a spreadsheet, and not a game."""
    from playtable.rules.sheets import sheet

    return sheet.is_sheet(name)


def find_components(
    name: str, players: int | None, settings: list[str] | None, tab: str | None, encoding: str | None
) -> Components:
    """Return the components of a bare sheet, or of a game for the most players that it takes.

    Raises:
        UsageError: If it has none, or a flag does not apply to it.
    """
    from playtable.cli.loading import Setup
    from playtable.engine.components import components_of_game, components_of_sheet
    from playtable.engine.loading.find_game import find_source
    from playtable.rules.building.build import seat_counts
    from playtable.rules.sheets.sheet import origin_of

    if is_sheet(name):
        if players is not None or settings:
            raise UsageError(f"--players and --set are for a game, and {name} is a bare sheet.")
        found = components_of_sheet(origin_of(name), tab=tab, encoding=encoding)
    elif tab is not None or encoding is not None:
        raise UsageError("--tab and --encoding are for a bare sheet. A game gives them in its `Sheet(...)`.")
    else:
        count = seat_counts(find_source(name).cls)[-1] if players is None else players
        found = components_of_game(Setup(count, settings, "interpreted").load(name))
    if not (found.decks or found.tokens or found.boards or found.spaces or found.score_sheets or found.rules):
        raise UsageError(f"{name} has no cards, tokens, boards or rules to print.")
    return found
