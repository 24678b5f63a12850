"""A position as plain text, for games that do not describe themselves."""

from __future__ import annotations

import itertools
import string
import textwrap
import typing
from collections.abc import Iterable
from typing import Any, Final

from playtable.engine.arguments import printable
from playtable.engine.display.views import Reader, converted, known_attributes
from playtable.rules.actions.domains import notation_of
from playtable.rules.boards import Board, Cell, Cells, draw_board
from playtable.rules.game import Game, Seat

_SYMBOLS: Final = "".join(dict.fromkeys("XOYZ" + string.ascii_letters + string.digits))
_PAGE_WIDTH: Final = 80
_LONGEST_VALUE: Final = 600
_MOST_MARKS: Final = 3
"""More unknown cards in a row than this are counted."""


def describe_position(rules: Game, seat: int | None) -> str:
    text = rules.describe(seat)
    if text is None:
        text = _laid_out(rules, seat)
    return "\n".join(printable(line.expandtabs()) for line in str(text).splitlines())


class _InWords(Reader):
    def cards(self, known: list[Any]) -> str:
        words = []
        for is_unknown, run in itertools.groupby(known, lambda card: card is None):
            cards = list(run)
            if is_unknown and len(cards) > _MOST_MARKS:
                words.append(f"{len(cards)} unseen")
            else:
                words += ["?" if card is None else _in_words(card) for card in cards]
        return f"[{', '.join(words)}]"

    def secret(self, is_set: bool, is_known: bool, value: Any) -> str:
        return _in_words(value) if is_known else "?" if is_set else "-"


def _laid_out(rules: Game, seat: int | None) -> str:
    attributes = known_attributes(rules)
    boards = {name: value for name, value in attributes.items() if isinstance(value, Board)}
    blocks = [
        (f"{_label(name)}:\n" if len(boards) > 1 else "") + _drawn(rules, board)
        for name, board in boards.items()
    ]
    facts = [] if rules.phase is None else [f"phase: {rules.phase}"]
    for name, value in attributes.items():
        if name not in boards:
            fact = f"{_label(name)}: {_in_words(converted(value, _InWords(seat)), outermost=True)}"
            fact = fact if len(fact) <= _LONGEST_VALUE else fact[:_LONGEST_VALUE] + "..."
            facts.append(textwrap.fill(fact, _PAGE_WIDTH, subsequent_indent="    ", break_on_hyphens=False))
    return "\n\n".join(block for block in [*blocks, "\n".join(facts)] if block)


def _label(name: str) -> str:
    return name.replace("_", " ")


def _drawn(rules: Game, board: Board[Any]) -> str:
    highlight = board.topology.no_cells
    for cell in cells_in(rules._flow.ending.highlight):
        if cell.topology is board.topology:
            highlight |= Cells(board.topology, 1 << cell.index)
    if not holds_seats(rules, board):
        return draw_board(board, lambda piece: printable(notation_of(piece)), highlight)
    names = [rules.name_of(seat) for seat in rules.seats]
    if all(len(name) == 1 for name in names):
        return draw_board(board, names.__getitem__, highlight)
    legend = "   ".join(f"{symbol} {name}" for symbol, name in zip(_SYMBOLS, names, strict=False))
    return f"{draw_board(board, _SYMBOLS.__getitem__, highlight)}\n\n{legend}"


def holds_seats(rules: Game, board: Board[Any]) -> bool:
    """Whether it was made as `Board[Seat]`, or else looks as if it was."""
    declared = typing.get_args(getattr(board, "__orig_class__", None))
    pieces = [piece for _, piece in board.items()]
    if not all(type(piece) is int and piece in rules.seats for piece in pieces):
        return False
    return declared == (Seat,) if declared else bool(pieces)


def cells_in(highlight: object) -> Iterable[Cell]:
    if isinstance(highlight, Cell):
        yield highlight
    elif isinstance(highlight, Iterable) and not isinstance(highlight, str):
        for part in highlight:
            yield from cells_in(part)


def _in_words(data: Any, outermost: bool = False) -> str:
    if not isinstance(data, list | dict):
        return notation_of(data)
    if isinstance(data, list):
        text = ", ".join(map(_in_words, data))
    else:
        text = ", ".join(f"{key} {_in_words(item)}" for key, item in data.items())
    return (text or "none") if outermost else f"({text})"
