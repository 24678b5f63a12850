"""Telling the rows that are cards from notes, totals and filler."""

from __future__ import annotations

import math
import re
import statistics
from collections.abc import Mapping, Sequence
from typing import Final

from playtable.rules.fitting import Misfit
from playtable.rules.sheets.cells import fits, fitted, has_failed, is_blank, is_free_text, is_numeric
from playtable.rules.sheets.fields import Field
from playtable.rules.sheets.grids import MERGED, UNCALCULATED, Cell, Row
from playtable.rules.sheets.headers import Table
from playtable.rules.sheets.lookalikes import is_serial_number

_SUMS: Final = frozenset(("total", "totals", "subtotal", "sum", "summe", "gesamt", "size", "cards"))
_MEANS: Final = frozenset(("average", "averages", "avg", "mean"))
_TALLY_WORDS: Final = (
    _SUMS | _MEANS | {"grand", "sub", "deck", "card", "count", "number", "of", "in", "the", "all"}
)
_EMPTY_FRAME: Final = re.compile(r"[\[\](){}<>_.,:;/|\s\u2013\u2014-]*")
"""What a formula that joins other cells shows when they are empty."""


class CardRows:
    """The rows of a table that are cards.

    Attributes:
        rows: The cards' rows, in order.
        unclear: Rows that may or may not be cards, each with what to do about it.
    """

    def __init__(self, table: Table, fields: Mapping[str, Field], decimal: str | None) -> None:
        self._header = table.header
        self._fields = fields
        self._decimal = decimal
        self.unclear: list[tuple[Row, str]] = []
        rows = [row for row in table.rows if not self._is_note(row)]
        self.rows = self._without_totals(self._without_filler(rows))

    def _filled(self, row: Row) -> dict[str, Cell]:
        return {name: cell for name, cell in self._header.cells_of(row).items() if cell != ""}

    def _is_unnamed(self, row: Row) -> bool:
        return self._header.cells_of(row).get("name") == ""

    def _is_incomplete(self, row: Row) -> bool:
        """Whether a row leaves out a number or a choice that every card needs."""
        return any(
            cell == "" and self._fields[name].is_required and not is_free_text(self._fields[name].annotation)
            for name, cell in self._header.cells_of(row).items()
        )

    # Notes

    def _is_note(self, row: Row) -> bool:
        """Whether a row is a comment, a rule of dashes, a caption across the table or in unused columns."""
        cells = self._header.cells_of(row)
        filled = list(self._filled(row).values())
        if all(isinstance(cell, str) and re.fullmatch(r"[-=_]{3,}", cell) for cell in filled):
            return True
        if len(cells) > 1 and all(cell is MERGED for cell in list(cells.values())[1:]):
            return True
        first = row.cells[0]
        if not isinstance(first, str) or not re.match(r"#(?:\s|$)|//", first):
            return False
        if first == "#" or first.startswith("//"):
            return True
        # Words of a comment spill into the next columns of a CSV file, but numbers and choices do not.
        has_values = any(
            not is_free_text(self._fields[name].annotation) and fits(cell, self._fields[name].annotation)
            for name, cell in cells.items()
        )
        is_in_name = list(self._header.columns.get("name", ())) == [0]
        if has_values and not is_in_name:
            return False
        if has_values or (not is_in_name and cells.get("name", "") != "" and not self._is_incomplete(row)):
            advice = 'it could be a card or a note. Put \' before the # of a card, or begin a note with "//".'
            self.unclear.append((row, advice))
        return True

    # Filler

    def _without_filler(self, rows: Sequence[Row]) -> list[Row]:
        """Drop the rows that hold only what was filled down past the last card."""
        has_names = "name" in self._header.columns
        suspects = [row for row in rows if (self._is_unnamed(row) if has_names else self._is_incomplete(row))]
        numbers = {row.number for row in suspects}
        cards = [row for row in rows if row.number not in numbers]
        if not cards:
            return list(rows)
        last = self._header.cells_of(cards[-1])
        constant = {
            name
            for name, cell in last.items()
            if len(cards) > 1 and all(self._header.cells_of(card)[name] == cell for card in cards)
        }

        def is_filler(row: Row, with_zeros: bool) -> bool:
            is_incomplete, is_below = self._is_incomplete(row), row.number > cards[-1].number
            return all(
                self._is_placeholder(name, cell)
                or ((with_zeros or is_incomplete) and _is_zero(cell))
                or (is_below and cell == last[name] and (is_incomplete or (with_zeros and name in constant)))
                for name, cell in self._filled(row).items()
            )

        # Where some cards go unnamed, or one row might, a cost of 0 is a cost like any other.
        may_be_cards = any(not is_filler(row, True) for row in suspects) or (
            len(suspects) == 1 and has_names and not self._fields["name"].is_required
        )
        return [row for row in rows if row.number not in numbers or not is_filler(row, not may_be_cards)]

    def _is_placeholder(self, name: str, cell: Cell) -> bool:
        if cell is False or cell is UNCALCULATED or has_failed(cell):
            return True
        if isinstance(cell, str) and (cell == "FALSE" or _EMPTY_FRAME.fullmatch(cell)):
            return True
        return is_serial_number(self._header.titles[self._header.columns[name][0]]) and fits(cell, int)

    # Totals

    def _without_totals(self, rows: Sequence[Row]) -> list[Row]:
        cards: list[Row] = []
        section = 0
        unnamed = sum(self._is_unnamed(row) and not self._label(row) for row in rows)
        for place, row in enumerate(rows):
            label = self._label(row)
            is_bare_sum = not label and row is rows[-1] and unnamed == 1 and self._is_unnamed(row)
            if not cards or not (label or (is_bare_sum and len(cards) > 1)):
                cards.append(row)
            elif (label and self._is_incomplete(row)) or any(
                self._adds_up(row, above, label) for above in (cards, cards[section:]) if above
            ):
                section = len(cards)
            elif label and (self._is_unnamed(row) or row.number > rows[place - 1].number + 1):
                advice = 'it looks like a total, but not of the rows above. Mend it, or begin it with "//".'
                self.unclear.append((row, advice))
            else:
                cards.append(row)
        return cards

    def _label(self, row: Row) -> set[str]:
        """The words that begin a row, if they announce a total or an average."""
        first = self._header.cells_of(row).get("name") or next(cell for cell in row.cells if cell != "")
        if not isinstance(first, str) or len(first) > 40:
            return set()
        words = set(re.findall(r"[^\W_]+", first.casefold()))
        if not words & (_SUMS | _MEANS) or words == {"size"}:
            return set()
        headings = {word for title in self._header.titles for word in title.casefold().split()}
        return words if words <= _TALLY_WORDS | headings else set()

    def _adds_up(self, row: Row, above: Sequence[Row], label: set[str]) -> bool:
        """Whether each of a row's numbers is the sum or mean of its column, or the number of cards."""
        for name, cell in self._filled(row).items():
            if not is_numeric(self._fields[name].annotation) or not fits(cell, float):
                if label:
                    continue
                return False
            try:
                column = [self._header.cells_of(card)[name] for card in above]
                amounts = [fitted(each, float, self._decimal) for each in column if not is_blank(each, float)]
                shown = fitted(cell, float, self._decimal)
            except Misfit:
                return False
            is_sum = math.isclose(shown, sum(amounts), abs_tol=0.01)
            is_mean = len(amounts) > 1 and math.isclose(shown, statistics.fmean(amounts), abs_tol=0.051)
            if not (is_sum or (label and (is_mean or shown == len(above)))):
                return False
        return True


def _is_zero(cell: Cell) -> bool:
    return fits(cell, float) and fitted(cell, float) == 0
