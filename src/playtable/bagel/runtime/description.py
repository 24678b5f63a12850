"""The schema of a game in JSON, and a seat's projection of its table.

The projection is made from the seat's view and from what the file says of each kind, so it holds no more.
"""

from __future__ import annotations

import collections
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final

from playtable.bagel.runtime import kinds
from playtable.bagel.runtime.display import contents_for, plain
from playtable.bagel.runtime.names import cell_name
from playtable.rules.actions.domains import notation_of
from playtable.rules.boards import Board
from playtable.rules.boards.topology import MAX_CELLS
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.plan import UNLIMITED
from playtable.rules.schema.nodes import ITEM, Audience, Kind, Node, Part, plain_grid, titled
from playtable.rules.schema.project import project_value

if TYPE_CHECKING:
    from playtable.bagel.runtime.table import Table

_NOT_PRINTED: Final = frozenset(
    {"name", "count", "entityType", "state", "stateGroups", "displayProperties", "width", "height"}
)
_DEEPEST: Final = 12


def schema_of(table: Table, steps: tuple[str, ...]) -> Node:
    """Return a record with the meta fields, and each holder and grid that is the only one of its kind."""
    bank = table.bank
    holders = [bank.kinds[kinds.SHARED_BOARD], *bank.personal_boards, *bank.declared]
    fields = {
        kind.label: _holder(table, kind, kind.label, steps)
        for kind in holders
        if (kind.is_holder or kind.shape) and kind.supply == 1
    }
    fields["meta"] = Node(Kind.MAP, (*steps, "meta"))
    pieces = tuple(kind.label for kind in bank.declared if not (kind.is_holder or kind.shape))
    return Node(Kind.RECORD, steps, (type(table),), fields=fields, values=pieces)


def _holder(table: Table, kind: kinds.Kind, name: str, steps: tuple[str, ...]) -> Node:
    seen_by = (
        Audience.EVERYONE if kind.viewers == EVERYONE else Audience.OWNER if kind.viewers else Audience.SHOWN
    )
    owner = kind.seat if kind.seat >= 0 else None
    node = Node(Kind.PILE, (*steps, name), owner=owner, seen_by=seen_by, address=name)
    node.item = Node(Kind.RECORD, (*node.steps, ITEM), owner=owner, seen_by=seen_by)
    node.hides_length = kind.hides_length
    if kind.shape is not None and kind.shape.width * kind.shape.height <= MAX_CELLS:
        node.kind, node.topology = Kind.BOARD, plain_grid(kind.shape.width, kind.shape.height)
        node.address = "" if table.names.has_one_grid else f"{name}."
    return node


def fields_of(table: Table) -> dict[str, Any]:
    """Return the meta fields, and for each grid a board with the kind of the top piece on each cell."""
    found = {"meta": plain(table.meta.state, table)}
    for grid in table.grids:
        if (topology := _holder(table, grid.kind, grid.kind.label, ()).topology) is not None:
            found[grid.kind.label] = board = Board[str](topology)
            for cell, space in zip(topology.cells, grid.children, strict=True):
                board[cell] = space.children[-1].kind.label if space.children else None
    return found


def pieces_of(table: Table, node: Node) -> list[tuple[Part, int]]:
    """Return each kind of piece with a limited supply, except those that only carry a seat's numbers."""
    projection = Projection(table, node, None)
    return [
        (projection.piece(kind.label, kind, plain(kind.state, table)), kind.supply)
        for kind in table.bank.declared
        if not (kind.is_holder or kind.shape)
        and kind.supply < UNLIMITED
        and not (kind.supply == 1 and kind.seat >= 0 and kind.state.keys)
    ]


class Projection:
    """The table as a record of the holders and grids in a seat's sight, however they are nested."""

    def __init__(self, table: Table, node: Node, seat: int | None) -> None:
        view = contents_for(table, seat)
        self._table, self._node = table, node
        self._kinds = {kind.label: kind for kind in table.bank.kinds}
        self._holders: dict[str, Any] = view["holders"]
        self._cells: dict[str, Any] = view["cells"]
        self._rules: dict[str, dict[str, Any]] = {}
        self._found: dict[str, Part] = {}
        for kind in (table.bank.kinds[kinds.SHARED_BOARD], *table.bank.personal_boards):
            self._add_board(kind, self._holders.get(kind.label, []))
        self._found |= {name: project_value(None, data, None) for name, data in view["meta"].items()}
        self.part = Part(Kind.RECORD, node, table, None, list(self._found.values()), list(self._found))

    def _add_board(self, kind: kinds.Kind, entries: list[Any]) -> None:
        node, pieces = _holder(self._table, kind, kind.label, self._node.steps), []
        for piece in self._contents(kind.label, entries, node.owner, 0):
            # A piece that only carries numbers, such as a score, reads better as a line than as a card.
            if piece.parts and "@" not in piece.name and self._kinds[piece.name].state.keys:
                data = {key: field.value for key, field in piece.items()}
                line = project_value(None, next(iter(data.values())) if len(data) == 1 else data, None)
                line.node, line.owner = Node(line.kind, title=piece.node.title), node.owner
                self._found[piece.name] = line
            else:
                pieces.append(piece)
        if pieces:
            node.title = "On the table"
            self._found[kind.label] = Part(Kind.PILE, node, None, node.owner, pieces)

    def _named(self, holder: str, entries: list[Any]) -> Iterator[tuple[str, kinds.Kind, dict[str, Any]]]:
        """Yield each entry's name in actions, its kind and its state."""
        seen = collections.Counter[str]()
        for entry in entries:
            label, state = (entry, {}) if isinstance(entry, str) else entry
            kind = self._kinds[label]
            seen[label] += 1
            nth = f"#{seen[label]}" if seen[label] > 1 else ""
            yield label if kind.supply == 1 else f"{label}{nth}@{holder}", kind, state

    def _contents(self, holder: str, entries: list[Any], seat: int | None, depth: int) -> list[Part]:
        """Return the pieces in a holder. The holders and grids in it become fields of the table."""
        pieces = []
        for name, kind, state in self._named(holder, entries):
            piece = self.piece(name, kind, state)
            if not (kind.is_holder or kind.shape) or depth > _DEEPEST:
                pieces.append(piece)
                continue
            node = _holder(self._table, kind, name, self._node.steps)
            printed = ", ".join(notation_of(field.value) for _, field in piece.items())
            node.title = f"{piece.node.title} {printed}".strip()
            part = Part(Kind.PILE, node, None, seat if node.owner is None else node.owner)
            inside = self._holders.get(name, [])
            if isinstance(inside, dict):
                node.address, self._found[name] = name, part
                part.parts = [None] * (1 if inside["hidden"] is None else inside["hidden"])
            elif kind.shape is not None:
                self._add_grid(name, part, kind.shape, depth)
            else:
                self._found[name] = part
                part.parts = self._contents(name, inside, part.owner, depth + 1)
        return pieces

    def _add_grid(self, name: str, part: Part, shape: kinds.Shape, depth: int) -> None:
        """Add a grid as a board or, if it is too large for one, each occupied cell as a pile."""
        topology, cells = part.node.topology, {}
        prefix = "" if self._table.names.has_one_grid else f"{name}."
        if topology is not None:
            self._found[name] = part
        for index in range(shape.width * shape.height):
            called = prefix + cell_name(shape, index)
            if called in self._holders or called in self._cells:
                pieces = self._contents(called, self._holders.get(called, []), part.owner, depth + 1)
                note = ", ".join(
                    f"{key} {notation_of(value)}" for key, value in self._cells.get(called, {}).items()
                )
                cell = Part(Kind.PILE, Node(Kind.PILE, title=note), None, part.owner, pieces)
                if topology is None:
                    cell.node.title, self._found[called] = called, cell
                else:
                    cells[topology.cell(index)] = cell
        part.kind, part.keys, part.parts = Kind.BOARD, list(cells), list(cells.values())

    def piece(self, name: str, kind: kinds.Kind, state: dict[str, Any]) -> Part:
        """Return an entity as a record of what is printed on it."""
        if kind.label not in self._rules:
            self._rules[kind.label] = plain(kind.rule, self._table)
        rule = self._rules[kind.label]
        fields, seats = {**rule, **state}, [str(seat) for seat in self._table.game.seats]
        owner = next((key for key in ("owner", "seat", "player") if str(fields.get(key)) in seats), None)
        printed = rule.get("displayProperties")
        if not isinstance(printed, list):
            told = kind.label.partition("[")[2].rpartition("]")[0].split(",")
            printed = [
                key for key, value in rule.items() if key not in _NOT_PRINTED and notation_of(value) in told
            ]
            printed += state
        keys = list(
            dict.fromkeys(key for key in printed if isinstance(key, str) and key in fields and key != owner)
        )
        node = Node(
            Kind.RECORD,
            owner_field=owner,
            title=titled(str(rule.get(kinds.ROW_NAME, rule.get("name", "piece")))),
        )
        if kinds.ROW_NAME in rule:
            fields["name"], keys = node.title, list(dict.fromkeys(["name", *keys]))
        parts = [project_value(None, fields[key], None) for key in keys]
        return Part(
            Kind.RECORD, node, kind.label, None if owner is None else int(fields[owner]), parts, keys, name
        )
