"""The game that a bare sheet stands for: its cards, on a table with no rules."""

from __future__ import annotations

import functools
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playtable.errors import UsageError
from playtable.games.sandbox.game import MOST_CARDS, Sandbox
from playtable.games.sandbox.pieces import Card
from playtable.rules.game import Game
from playtable.rules.sheets import Rows, Sheet
from playtable.rules.sheets.addresses import Address
from playtable.rules.sheets.bare import read_bare, split_reference, title_of
from playtable.rules.sheets.sheet import shown_path
from playtable.scene.faces.face import face_from
from playtable.scene.faces.templates import spoken_face


class _BareSheet(Sheet[Card]):
    """A sheet whose columns are whatever it has."""

    def __init__(self, file: str, manner: dict[str, str], is_trusted: bool) -> None:
        super().__init__(file, Card)
        self._reading, self._is_trusted = manner, is_trusted

    def _read(self, file: Path | Address | None = None) -> Rows[Card]:
        if file is None and not self._is_trusted:
            raise UsageError("The record does not hold its cards.")
        file, cards = file or self.file, list[dict[str, Any]]()
        for row in read_bare(file, **self._reading):
            face = face_from(row.cells)
            name = face.name or textwrap.shorten(face.text or spoken_face(face), 50, placeholder="…")
            written = {
                key: str(cell).upper() if isinstance(cell, bool) else cell for key, cell in row.cells.items()
            }
            cells = tuple(part for pair in written.items() for part in pair)
            cards.append({"name": name or f"Card {len(cards) + 1}", "copies": row.copies, "cells": cells})
        if not 0 < (total := sum(card["copies"] for card in cards)) <= MOST_CARDS:
            raise UsageError(
                f"{shown_path(file)} has {total:,} cards with their copies, and a table holds from 1 to "
                f"{MOST_CARDS}. Change the copies in it."
            )
        return Rows(Card, tuple(cards), file)


@functools.lru_cache(maxsize=64)
def sandbox_of(reference: str, is_trusted: bool) -> type[Game]:
    """Return the game for a sheet. Unless it `is_trusted`, neither the sheet nor its folder is ever read."""
    cards_sheet = _BareSheet(*split_reference(reference), is_trusted)
    file = cards_sheet.file

    class SheetSandbox(Sandbox):
        __doc__ = Sandbox.__doc__
        title = title_of(file)
        sheet = cards_sheet
        folder = None if not is_trusted else Path.cwd() if isinstance(file, Address) else file.parent

        def __init__(self, cards: Sequence[Card] = cards_sheet, **options: Any) -> None:
            super().__init__(cards, **options)

    return SheetSandbox
