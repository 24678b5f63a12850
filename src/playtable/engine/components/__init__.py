"""Finding what a game's box would hold: its cards, tokens and boards."""

from __future__ import annotations

import inspect
import json
from pathlib import Path
from typing import Final

from playtable.engine.components.box import BoardPlan, Card, CardSet, Components, Token, Track
from playtable.engine.components.census import Census
from playtable.engine.components.charts import add_charts
from playtable.engine.components.decks import decks_of
from playtable.engine.game import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.loading.find_game import is_json
from playtable.errors import UsageError
from playtable.rules.schema.nodes import titled
from playtable.rules.sheets.addresses import Address
from playtable.rules.sheets.bare import read_bare, title_of
from playtable.scene.faces.face import face_from
from playtable.scene.faces.templates import folder_of
from playtable.scene.registry import drawing_of

__all__ = [
    "BoardPlan",
    "Card",
    "CardSet",
    "Components",
    "Token",
    "Track",
    "components_of_game",
    "components_of_sheet",
]

_MOST_CARDS: Final = 20_000
_MOST_DECKS: Final = 12


def components_of_sheet(
    file: Path | Address, *, tab: str | None = None, encoding: str | None = None
) -> Components:
    """Return the cards in a sheet that has no rules. A column called Deck parts them into decks.

    Raises:
        UsageError: If it cannot be read, or has over 20,000 cards with their copies.
    """
    title = title_of(file)
    cards = [
        Card(
            face_from(row.cells),
            row.copies,
            file,
            f"row {row.number}",
            {row.columns[heading]: cell for heading, cell in row.cells.items()},
        )
        for row in read_bare(file, tab=tab, encoding=encoding)
        if row.copies
    ]
    names = [
        next((str(cell) for column, cell in card.cells.items() if column.casefold().endswith("(deck)")), "")
        for card in cards
    ]
    decks: dict[str, list[Card]] = {}
    for name, card in zip(names, cards, strict=True):
        decks.setdefault(name if len(set(names)) <= _MOST_DECKS else "", []).append(card)
    folder = Path.cwd() if isinstance(file, Address) else file.resolve().parent
    return _within_limits(
        Components(title, folder, [CardSet(name or title, each) for name, each in decks.items()])
    )


def components_of_game(game: LoadedGame) -> Components:
    """Return a game's components. Tokens are counted in a few random games, which are the same each time.

    Raises:
        UsageError: If it has over 20,000 cards.
    """
    source = build_of(game).source
    folder, rules = folder_of(source.cls), inspect.cleandoc(source.cls.__doc__ or "")
    if is_json(source.reference):
        file = Path(source.reference)
        folder, rules = file.resolve().parent, str(json.loads(file.read_bytes()).get("description", ""))
    drawing_of(source.cls)  # Its module may have the templates.
    is_titled = source.cls.title and not is_json(source.reference)
    title = (
        game.title
        if is_titled
        else " ".join(map(str.capitalize, titled(game.title.replace("-", " ")).split()))
    )
    names = [
        f"Player {seat + 1}" if name == f"seat {seat}" else titled(name)
        for seat, name in enumerate(game.seat_names)
    ]
    found = Components(title, folder, seat_names=names, rules=rules)
    Census(game, found).take()
    add_charts(game, found)
    found.decks = decks_of(game, found)
    return _within_limits(found)


def _within_limits(found: Components) -> Components:
    if (count := sum(card.copies for deck in found.decks for card in deck.cards)) > _MOST_CARDS:
        raise UsageError(
            f"{found.title} has {count:,} cards with their copies, and the limit is {_MOST_CARDS:,}."
        )
    return found
