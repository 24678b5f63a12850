"""The boards in a game's schema, for heat maps: their cells, and which of them hold a piece."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from playtable.rules import Board, Cell, Game, Grid, Topology
from playtable.rules.actions.numbering import ActionSpace
from playtable.rules.boards.topology import MAX_CELLS
from playtable.rules.schema.infer import Schema
from playtable.rules.schema.nodes import Kind, Node, plain_grid
from playtable.rules.schema.values import values_at


@dataclass(frozen=True, eq=False)
class Map:
    """The cells that a heat map is drawn on."""

    name: str
    topology: Topology
    nodes: list[Node] = dataclasses.field(default_factory=list)
    """The boards that lie on them."""


def parts_of(name: str, value: Any) -> Iterator[tuple[str, object]]:
    """Yield an argument's cells and its other values, each under the name of its parameter or field."""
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


def maps_of(schema: Schema, action_space: ActionSpace) -> list[Map]:
    """Return each topology that the rules keep a board on, or whose cells their actions name."""
    found: dict[object, Map] = {}
    for node in schema.nodes():
        name = node.steps[-1] if schema.supplied else node.attribute.strip("_").replace("_", " ")
        if node.kind is Kind.BOARD and (grid := node.topology) and schema.supplied:
            cells = [node.address + cell.name for cell in grid.cells]
            found[node] = Map(name, Grid(grid.width, grid.height, top_down=True, names=cells), [node])
        elif node.kind is Kind.BOARD and node.topology:
            found.setdefault(node.topology, Map(name, node.topology)).nodes.append(node)
        elif node.is_grid and (rows := node.item) and rows.item and rows.item.may_be_none:
            width, height = rows.length or 0, node.length or 0
            if width * height <= MAX_CELLS:
                found[node] = Map(name, plain_grid(width, height), [node])
    domains = [part for move in action_space.moves for part in move.arguments.parts]
    for domain in [] if schema.supplied else domains + [answer.domain for answer in action_space.answers]:
        for number in range(domain.size)[:: max(1, domain.size - 1)]:
            for _, part in parts_of("", domain.value(number)):
                if isinstance(part, Cell):
                    name = f"board {len(found) + 1}" if found else "board"
                    found.setdefault(part.topology, Map(name, part.topology))
    return list(found.values())


def held_cells(rules: Game, of: Map) -> list[int] | None:
    """Return the indexes of the cells that hold a piece, or None if no board on this map ever changes."""
    held: set[int] = set()
    boards = [board for node in of.nodes if node.can_change for board in values_at(rules, node)]
    for board in boards:
        if isinstance(board, Board):
            held.update(cell.index for cell in board.occupied)
        else:
            entries = [entry for row in board for entry in row][: of.topology.size]
            held.update(index for index, entry in enumerate(entries) if entry is not None)
    return sorted(held) if boards else None
