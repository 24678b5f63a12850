"""A game's boards, found without its author's help: their cells, and which of them hold a piece."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from playtable.bagel.runtime.game import BagelGame
from playtable.bagel.runtime.names import cell_name
from playtable.compiler.live import attributes_of
from playtable.rules import Board, Cell, Game, Grid, Topology
from playtable.rules.actions.numbering import Catalogue


@dataclass(frozen=True, eq=False)
class Map:
    name: str
    topology: Topology


def parts_of(name: str, value: Any) -> Iterator[tuple[str, object]]:
    """An argument as its cells and its other values, each under the name of its parameter or field."""
    if type(value) in (tuple, frozenset):
        for part in value if isinstance(value, tuple) else sorted(value, key=str):
            yield from parts_of(name, part)
        return
    fields = getattr(value, "_fields", ())
    if dataclasses.is_dataclass(value) and not isinstance(value, Cell | type):
        fields = [field.name for field in dataclasses.fields(value)]
    if any(isinstance(getattr(value, field), Cell) for field in fields):
        for field in fields:
            yield from parts_of(field, getattr(value, field))
    else:
        yield name, value


def maps_of(rules: Game, catalogue: Catalogue) -> list[Map]:
    """Each topology that the rules keep a board on, or whose cells their actions name."""
    if isinstance(rules, BagelGame):
        return list(_grids_of(rules))
    found: dict[int, Map] = {}
    for name, board in _boards_of(rules):
        found.setdefault(id(board.topology), Map(name, board.topology))
    domains = [part for move in catalogue.moves for part in move.arguments.parts]
    for domain in domains + [answer.domain for answer in catalogue.answers]:
        for number in range(domain.size)[:: max(1, domain.size - 1)]:
            for _, part in parts_of("", domain.value(number)):
                if isinstance(part, Cell):
                    name = f"board {len(found) + 1}" if found else "board"
                    found.setdefault(id(part.topology), Map(name, part.topology))
    return list(found.values())


def _boards_of(rules: Game) -> Iterator[tuple[str, Board[Any]]]:
    for name, value in attributes_of(rules).items():
        for board in value if isinstance(value, list | tuple) else [value]:
            if isinstance(board, Board):
                yield name.strip("_").replace("_", " "), board


def _grids_of(rules: BagelGame) -> Iterator[Map]:
    names = rules.table.names
    for kind in rules.table.bank.kinds:
        if (shape := kind.shape) is not None and kind.supply == 1:
            prefix = "" if names.has_one_grid else f"{kind.label}."
            cells = [prefix + cell_name(shape, index) for index in range(shape.width * shape.height)]
            yield Map(kind.label, Grid(shape.width, shape.height, top_down=True, names=cells))


def held_cells(rules: Game, of: Map) -> list[int] | None:
    """The indexes of the cells that hold a piece, or None if the rules keep no board on this map."""
    if isinstance(rules, BagelGame):
        grid = next((grid for grid in rules.table.grids if grid.kind.label == of.name), None)
        return None if grid is None else [index for index, cell in enumerate(grid.children) if cell.children]
    boards = [board for _, board in _boards_of(rules) if board.topology is of.topology]
    return sorted({cell.index for board in boards for cell in board.occupied}) if boards else None
