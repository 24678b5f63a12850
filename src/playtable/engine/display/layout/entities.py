"""Taking stock of a game in JSON. All comes from a seat's view, and from what the file says of each kind."""

from __future__ import annotations

import collections
from collections.abc import Iterator
from typing import Any, Final

from playtable.bagel.runtime.display import plain
from playtable.bagel.runtime.kinds import Kind
from playtable.bagel.runtime.names import cell_name
from playtable.bagel.runtime.table import Table
from playtable.engine.display.layout.inventory import (
    Area,
    Face,
    Inventory,
    Zone,
    in_words,
    plain_grid,
    take_owner,
    titled,
)
from playtable.rules.boards.topology import MAX_CELLS

_NOT_PRINTED: Final = frozenset(
    {"name", "count", "entityType", "state", "stateGroups", "displayProperties", "width", "height"}
)
_DEEPEST: Final = 12


def add_entities(found: Inventory, table: Table, seat: int | None) -> None:
    view = table.as_seen_by(seat)
    survey = _Survey(found, table, view)
    for name, entries in view["holders"].items():
        if name == "sharedBoard":
            survey.add_board(name, entries, None)
        elif name.startswith("personalBoard") and name in survey.kinds:
            survey.add_board(name, entries, survey.kinds[name].seat)
    for name, data in view["meta"].items():
        found.note(titled(name), data)


class _Survey:
    def __init__(self, found: Inventory, table: Table, view: dict[str, Any]) -> None:
        self.kinds = {kind.label: kind for kind in table.bank.kinds}
        self._found = found
        self._table = table
        self._holders: dict[str, Any] = view["holders"]
        self._cells: dict[str, Any] = view["cells"]
        self._rules: dict[str, dict[str, Any]] = {}

    def add_board(self, name: str, entries: list[Any], seat: int | None) -> None:
        pieces = []
        for face in self._contents(name, entries, seat, 0):
            # A piece that only carries numbers, such as a score, reads better as a line than as a card.
            if face.fields and "@" not in face.name and self.kinds[face.name].state.keys:
                data = next(iter(face.fields.values())) if len(face.fields) == 1 else face.fields
                self._found.note(face.title, data, seat)
            else:
                pieces.append(face)
        if pieces:
            self._found.zones.append(Zone("On the table", pieces, seat, name))

    def _named(self, holder: str, entries: list[Any]) -> Iterator[tuple[str, Kind, dict[str, Any]]]:
        """Each entry's name in actions, its kind and its state."""
        seen = collections.Counter[str]()
        for entry in entries:
            label, state = (entry, {}) if isinstance(entry, str) else entry
            kind = self.kinds[label]
            seen[label] += 1
            nth = f"#{seen[label]}" if seen[label] > 1 else ""
            yield label if kind.supply == 1 else f"{label}{nth}@{holder}", kind, state

    def _contents(self, holder: str, entries: list[Any], seat: int | None, depth: int) -> list[Face]:
        """The pieces in a holder. The holders and grids in it are added to the inventory."""
        faces = []
        for name, kind, state in self._named(holder, entries):
            owner = kind.seat if kind.seat >= 0 else seat
            face = self._face(name, kind, state)
            if not (kind.is_holder or kind.shape) or depth > _DEEPEST:
                faces.append(face)
                continue
            title = f"{face.title} {in_words(list(face.fields.values()))}" if face.fields else face.title
            inside = self._holders.get(name, [])
            if isinstance(inside, dict):
                count = inside["hidden"]
                self._found.zones.append(
                    Zone(title, [None] * (1 if count is None else count), owner, name, count is not None)
                )
            elif kind.shape is not None:
                self._add_grid(title, name, kind, owner, depth)
            else:
                zone = Zone(title, [], owner, name)
                self._found.zones.append(zone)
                zone.faces = self._contents(name, inside, owner, depth + 1)
        return faces

    def _add_grid(self, title: str, name: str, kind: Kind, seat: int | None, depth: int) -> None:
        assert kind.shape is not None
        prefix = "" if self._table.names.has_one_grid else f"{name}."
        if (size := kind.shape.width * kind.shape.height) > MAX_CELLS:
            for called in (prefix + cell_name(kind.shape, index) for index in range(size)):
                if entries := self._holders.get(called):
                    self._found.zones.append(
                        Zone(called, self._contents(called, entries, seat, depth + 1), seat)
                    )
            return
        grid = plain_grid(kind.shape.width, kind.shape.height)
        area = Area(title, grid, prefix=prefix, seat=seat)
        self._found.areas.append(area)
        for cell in grid.cells:
            called = prefix + cell.name
            if entries := self._holders.get(called):
                area.pieces[cell.index] = self._contents(called, entries, seat, depth + 1)
            if called in self._cells:
                area.notes[cell.index] = in_words(self._cells[called])

    def _face(self, name: str, kind: Kind, state: dict[str, Any]) -> Face:
        if kind.label not in self._rules:
            self._rules[kind.label] = plain(kind.rule, self._table)
        rule = self._rules[kind.label]
        fields = {**rule, **state}
        owner = take_owner(fields, len(self._table.game.seats))
        printed = rule.get("displayProperties")
        if not isinstance(printed, list):
            told = kind.label.partition("[")[2].rpartition("]")[0].split(",")
            printed = [
                key for key, value in rule.items() if key not in _NOT_PRINTED and in_words(value) in told
            ]
            printed += state
        shown = {key: fields[key] for key in printed if isinstance(key, str) and key in fields}
        return Face(name, titled(in_words(rule.get("name", "piece"))), shown, owner)
