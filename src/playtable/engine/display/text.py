"""A position as plain text, for games that do not describe themselves."""

from __future__ import annotations

import itertools
import string
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final

from playtable.engine.arguments import printable
from playtable.engine.display.views import data_of
from playtable.engine.loading.builds import Build
from playtable.rules.actions.domains import notation_of, writes_itself
from playtable.rules.boards import Board, Cell, draw_board
from playtable.rules.game import Game
from playtable.rules.schema.nodes import Kind, Part
from playtable.rules.schema.project import project
from playtable.rules.secrets.redaction import Unseen

_SYMBOLS: Final = "".join(dict.fromkeys("XOYZ" + string.ascii_letters + string.digits))
_PAGE_WIDTH: Final = 80
_LONGEST_VALUE: Final = 600
_MOST_MARKS: Final = 3
"""More unknown cards in a row than this are counted."""


def describe_position(build: Build, rules: Game, seat: int | None, unseen: Unseen | None = None) -> str:
    """Return the game's own description of a seat's copy of it, or else one laid out from its projection.

    Args:
        unseen: What stands for hidden things in that copy. Give one to learn whether `describe` used it.
    """
    text = None
    if type(rules).describe is not Game.describe:
        text = build.redactor.show(rules, seat, lambda copy: copy.describe(seat), lambda: None, unseen)
    if text is None:
        text = _laid_out(rules, project(build.schema, rules, seat), seat)
    return "\n".join(printable(line.expandtabs()) for line in str(text).splitlines())


def _laid_out(rules: Game, position: Part, seat: int | None) -> str:
    wording = Wording([rules.name_of(each) for each in rules.seats], seat)
    found = {name: part if part.kind is Kind.BOARD else part.as_board() for name, part in position.items()}
    boards = {name: board for name, board in found.items() if board is not None}
    blocks = [
        (f"{_label(name)}:\n" if len(boards) > 1 else "") + _drawn(rules, board, wording)
        for name, board in boards.items()
    ]
    facts = [] if rules.phase is None else [f"phase: {rules.phase}"]
    for name, part in position.items():
        if name not in boards:
            fact = f"{_label(name)}: {wording.of(part, outermost=True)}"
            fact = fact if len(fact) <= _LONGEST_VALUE else fact[:_LONGEST_VALUE] + "..."
            facts.append(textwrap.fill(fact, _PAGE_WIDTH, subsequent_indent="    ", break_on_hyphens=False))
    return "\n\n".join(block for block in [*blocks, "\n".join(facts)] if block)


def _label(name: str) -> str:
    return name.replace("_", " ")


def _drawn(rules: Game, board: Part, wording: Wording) -> str:
    topology, names = board.topology, wording.names
    winning = [cell for cell in cells_in(rules._flow.ending.highlight) if cell.topology is topology]
    symbols = names if all(len(name) == 1 for name in names) else _SYMBOLS
    words = Board[str](topology)
    for cell, piece in board.items():
        words[cell] = (
            symbols[piece.value] if piece.kind is Kind.SEAT else printable(_on_a_cell(piece, wording))
        )
    drawn = draw_board(words, str, topology.select(winning))
    if symbols is names or board.node.item is None or board.node.item.kind is not Kind.SEAT:
        return drawn
    return f"{drawn}\n\n" + "   ".join(
        f"{symbol} {name}" for symbol, name in zip(symbols, names, strict=False)
    )


def _on_a_cell(piece: Part, wording: Wording) -> str:
    """Return a piece as briefly as notation would, but from what is seen of it."""
    if piece.kind is not Kind.RECORD:
        return wording.of(piece, outermost=True)
    if writes_itself(piece.value):
        return piece.label
    is_named = piece.is_constant or "name" in (piece.keys or ())
    return notation_of(piece.value) if is_named else " ".join(map(wording.of, piece.parts)) or piece.label


def cells_in(highlight: object) -> Iterable[Cell]:
    """Yield the cells of a result's highlight, however they are nested."""
    if isinstance(highlight, Cell):
        yield highlight
    elif isinstance(highlight, Iterable) and not isinstance(highlight, str):
        for part in highlight:
            yield from cells_in(part)


@dataclass(frozen=True)
class Wording:
    """Writes the parts of one seat's projection as text, with the seats called by `names`."""

    names: Sequence[str]
    seat: int | None

    def of(self, part: Part | None, outermost: bool = False) -> str:
        """Return a part in words. A collection is in brackets, unless it is the `outermost` of its line."""
        if part is None:
            return "?"
        if part.kind is Kind.SEAT:
            return self.names[int(part.value)]
        if part.kind is Kind.SECRET:
            return self.of(part.parts[0]) if part.parts else "-"
        if part.kind in (Kind.PILE, Kind.HAND) or part.node.is_shuffled:
            words = []
            for is_unseen, run in itertools.groupby(part.parts, lambda card: card is None):
                cards = list(map(self.of, run))
                words += [f"{len(cards)} unseen"] if is_unseen and len(cards) > _MOST_MARKS else cards
            return f"[{', '.join(words)}]"
        if part.name or not part.parts:
            return _data_in_words(data_of(part, self.seat), outermost)
        if part.kind is Kind.PER_SEAT:
            words = [f"{self.names[owner]}: {self.of(item)}" for owner, item in part.items()]
        elif part.keys is None:
            words = list(map(self.of, part.parts))
        else:
            words = [f"{_label(notation_of(key))} {self.of(item)}" for key, item in part.items()]
        return ", ".join(words) if outermost else f"({', '.join(words)})"


def _data_in_words(data: Any, outermost: bool = False) -> str:
    if not isinstance(data, list | dict):
        return f"{data:g}" if isinstance(data, float) else notation_of(data)
    if isinstance(data, list):
        text = ", ".join(map(_data_in_words, data))
    else:
        text = ", ".join(f"{key} {_data_in_words(item)}" for key, item in data.items())
    return (text or "none") if outermost else f"({text})"
