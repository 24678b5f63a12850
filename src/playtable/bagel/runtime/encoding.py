"""Observing the table of a game that was written in JSON.

Whatever is `perPlayer` is counted from the observer, so `hand[0]` is always its own hand.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.bagel.runtime import values
from playtable.bagel.runtime.entities import Entity
from playtable.bagel.runtime.game import BagelGame
from playtable.bagel.runtime.kinds import Kind
from playtable.bagel.runtime.table import Table
from playtable.bagel.runtime.values import Value, constant
from playtable.compiler.primitives import Constant, shift_right_unsigned, wrapping_add, wrapping_multiply
from playtable.rules.flow.plan import NONE
from playtable.rules.schema.features import Indexes, Layout, Values, clamped, put, relative, seat_labels

_PLAYER: Final = constant("player")
_MOST_TEXTS: Final = 64
_BUCKETS: Final = 128
_SCATTER: Final = 0x2545F4914F6CDD1D


@dataclass(frozen=True, eq=False)
class Property(Constant):
    """A key of some state. It has room for a number, a flag for each text, and for each named entity."""

    key: Value
    texts: tuple[Value, ...]
    is_seat: bool
    first_text: int
    first_entity: int
    width: int
    labels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Holder(Constant):
    """The starts of the parts of a grid or a holder that has a name of its own, or -1."""

    contents: int
    order: int
    last: int
    size: int
    piece_states: tuple[int, ...]
    """By property."""
    cell_states: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class TableEncoder(Constant):
    """Emits the features of a table, as one seat knows it."""

    players: int
    kind_count: int
    twins: tuple[int, ...]
    """By observer and then by kind, the kind as which it is observed."""
    columns: tuple[int, ...]
    """By kind, its place among the `width` kinds that a holder can have in it."""
    width: int
    holders: tuple[Holder, ...]
    """By kind."""
    properties: tuple[Property, ...]
    own_states: tuple[int, ...]
    """By kind and then by property, where the state of an entity that is the only one of its kind goes."""
    meta_states: tuple[int, ...]
    passed: int
    first_seat: int
    others: int
    """The start of the features that are found by hashing, for whatever has none of its own."""
    homes: tuple[int, ...]
    """By kind, the kind of holder that it was always seen to lie in."""

    def write(self, out: Values, indexes: Indexes, at: int, table: Table, seat: int) -> int:
        for entity in table.entities:
            if (entity.children or entity.state.keys) and entity.onlookers() >> seat & 1:
                if entity.state.keys:
                    at = self._write_state(out, indexes, at, table, entity, seat)
                if entity.kind.is_holder:
                    at = self._write_contents(out, indexes, at, entity, seat)
                elif not entity.kind.viewers >> seat & 1 and self._holder(entity, seat).size != NONE:
                    count = sum(len(cell.children) for cell in entity.children)
                    at = put(out, indexes, at, self._holder(entity, seat).size, float(count))
        if table.meta.state.keys:
            at = self._write_state(out, indexes, at, table, table.meta, seat)
        game = table.game
        if isinstance(game, BagelGame):
            for other in range(self.players):
                if other in game.passed_players:
                    at = put(out, indexes, at, self.passed + relative(other, seat, self.players), 1.0)
            if self.first_seat != NONE:
                at = put(
                    out, indexes, at, self.first_seat + relative(game.play_order[0], seat, self.players), 1.0
                )
        return at

    def _twin(self, entity: Entity, seat: int) -> int:
        return self.twins[seat * self.kind_count + entity.kind.number]

    def _holder(self, entity: Entity, seat: int) -> Holder:
        return self.holders[self._twin(entity, seat)]

    def _home(self, holder: Entity, seat: int) -> tuple[Holder, int, bool]:
        """The nearest holder or grid that has parts, the cell within it or 0, and whether it is a grid."""
        cell = 0
        while holder.is_cell or self._holder(holder, seat).contents == NONE:
            cell, parent = max(0, holder.kind.index), holder.parent
            if parent is None:
                break
            holder = parent
        return self._holder(holder, seat), cell if holder.is_grid else 0, holder.is_grid

    def _write_contents(self, out: Values, indexes: Indexes, at: int, holder: Entity, seat: int) -> int:
        home, cell, _ = self._home(holder, seat)
        is_open = holder.kind.viewers >> seat & 1 == 1
        is_own = not holder.is_cell and self._holder(holder, seat) is home
        for place, child in enumerate(holder.children):
            column = self.columns[self._twin(child, seat)]
            # A seat that saw an entity go into a hidden holder knows that it is there, but not where.
            if not (is_open or child.seen >> seat & 1):
                continue
            if column != NONE and home.contents != NONE:
                at = put(out, indexes, at, home.contents + cell * self.width + column, 1.0)
                if is_open and is_own and home.order != NONE:
                    at = put(out, indexes, at, home.order + column, 1 / (place + 1))
                    if place == len(holder.children) - 1:
                        at = put(out, indexes, at, home.last + column, 1.0)
            elif self.homes[child.kind.number] != holder.kind.number:
                key = _mixed(_mixed(self._twin(holder, seat), cell), self._twin(child, seat))
                at = put(out, indexes, at, self.others + key % _BUCKETS, 1.0)
        if is_own and home.size != NONE and (is_open or not holder.kind.hides_length):
            at = put(out, indexes, at, home.size, float(len(holder.children)))
        return at

    def _write_state(
        self, out: Values, indexes: Indexes, at: int, table: Table, entity: Entity, seat: int
    ) -> int:
        parent, is_meta = entity.parent, entity is table.meta
        twin = 0 if is_meta else self._twin(entity, seat)
        home, cell, is_grid = self._home(
            table.shared_board if is_meta else entity if entity.is_cell or parent is None else parent, seat
        )
        for place, key in enumerate(entity.state.keys):
            value, index = entity.state.items[place], 0
            while index < len(self.properties) and not self.properties[index].key.is_text(key):
                index += 1
            feature = NONE
            if index < len(self.properties):
                if is_meta:
                    start, row = self.meta_states[index], 0
                elif entity.is_cell:
                    start, row = home.cell_states[index], cell
                elif is_grid or entity.kind.supply > 1:
                    start, row = home.piece_states[index], cell
                else:
                    start, row = self.own_states[twin * len(self.properties) + index], 0
                column = self._column(table, self.properties[index], value, seat)
                if start != NONE and column != NONE:
                    feature = start + row * self.properties[index].width + column
                    is_amount = column < self.properties[index].first_text
                    amount = len(value.items) if value.tag >= values.LIST else value.number
                    at = put(out, indexes, at, feature, clamped(amount) if is_amount else 1.0)
            if feature == NONE or value.items:
                at = self._write_hashed(out, indexes, at, value, seat, _mixed(_mixed(twin, cell), key.digest))
        return at

    def _column(self, table: Table, of: Property, value: Value, seat: int) -> int:
        """Return a value's place among its property's features, or -1 if it has none."""
        target = value.entity
        if target is not None:
            if of.first_entity == NONE or not _is_shown(target, seat):
                return NONE
            root = target.number if target.is_cell else table.names.root_of[self._twin(target, seat)]
            return NONE if root == NONE else of.first_entity + root
        if value.is_null:
            return NONE
        if of.is_seat:
            is_seat = values.is_whole(value.number) and 0 <= value.number < self.players
            return relative(int(value.number), seat, self.players) if is_seat else NONE
        if value.tag != values.TEXT:
            return of.first_text - 1
        for place, text in enumerate(of.texts):
            if text.is_text(value):
                return of.first_text + place
        return NONE

    def _write_hashed(self, out: Values, indexes: Indexes, at: int, value: Value, seat: int, key: int) -> int:
        """Emit a value of any shape, with each of its parts at a feature that is found from its path."""
        target = value.entity
        if target is not None:
            if _is_shown(target, seat):
                at = put(
                    out, indexes, at, self.others + _mixed(key, self._twin(target, seat)) % _BUCKETS, 1.0
                )
        elif value.tag >= values.LIST:
            for place, item in enumerate(value.items):
                step = value.keys[place].digest if value.keys else place
                at = self._write_hashed(out, indexes, at, item, seat, _mixed(key, step))
        elif not value.is_null:
            at = put(out, indexes, at, self.others + _mixed(key, value.digest) % _BUCKETS, 1.0)
            if value.tag != values.TEXT:
                at = put(out, indexes, at, self.others + key % _BUCKETS, clamped(value.number))
        return at


def _is_shown(entity: Entity, seat: int) -> bool:
    return (entity.onlookers() if entity.in_play else entity.seen) >> seat & 1 == 1


def _mixed(key: int, number: int) -> int:
    """Return a hash of two numbers that is not negative."""
    return shift_right_unsigned(
        wrapping_multiply(wrapping_add(wrapping_multiply(key, 31), number), _SCATTER), 20
    )


def table_encoder(layout: Layout, tables: Sequence[Table]) -> TableEncoder:
    """Add a table's parts to a layout. `tables` are from random games, and show which states are common."""
    return _Planner(layout, tables).encoder()


class _Planner:
    def __init__(self, layout: Layout, tables: Sequence[Table]) -> None:
        self.players = len(tables[0].game.seats)
        self.layout = layout
        self.table = table = tables[0]
        self.kinds = table.bank.kinds
        self.twins = tuple(twin for seat in range(self.players) for twin in self._twins_for(seat))
        self.drawn = [kind for kind in self.kinds if self._any_twin(kind, table._filing.drawn)]
        self.entities = [entity for each in tables for entity in each.entities]
        self.metas = [each.meta.state for each in tables]
        self.homes: dict[int, set[int]] = {}
        for entity in self.entities:
            if entity.parent is not None:
                self.homes.setdefault(entity.kind.number, set()).add(entity.parent.kind.number)
        travellers = {number for number, seen in self.homes.items() if len(seen) > 1}
        self.pieces = [
            kind
            for kind in self.drawn
            if not (kind.is_holder or kind.shape) or kind.supply > 1 or self._any_twin(kind, travellers)
        ]
        self.on_cells = {key for entity in self.entities if entity.is_cell for key in _keys(entity.state)}
        self.keys_of = self._keys_by_name()
        everywhere = [*self.keys_of.values(), self.on_cells, *map(_keys, self.metas)]
        self.properties = [
            self._property(key) for key in sorted({key for keys in everywhere for key in keys})
        ]

    def _twins_for(self, seat: int) -> Iterator[int]:
        # A definition's kinds come seat by seat, each seat's variants in the same order.
        players, number = self.players, 0
        while number < len(self.kinds):
            block = 0
            while number + block < len(self.kinds) and self.kinds[number + block].seat == 0:
                block += 1
            if block == 0:
                yield number
                number += 1
            else:
                yield from (
                    number + (place - seat * block) % (block * players) for place in range(block * players)
                )
                number += block * players

    def _any_twin(self, kind: Kind, numbers: frozenset[int] | set[int]) -> bool:
        return any(twin in numbers for twin in self.twins[kind.number :: len(self.kinds)])

    def _keys_by_name(self) -> dict[str, set[str]]:
        """What may be set on one card may be set on any other of that name."""
        found: dict[str, set[str]] = {}
        for kind in self.drawn:
            found.setdefault(_name(kind), set()).update(
                key for state in _declared(kind) for key in _keys(state)
            )
        for entity in self.entities:
            if not entity.is_cell and entity.state.keys:
                found.setdefault(_name(entity.kind), set()).update(_keys(entity.state))
        return found

    def _property(self, name: str) -> Property:
        key = constant(name)
        states = [*(entity.state for entity in self.entities if entity.state.keys), *self.metas]
        states += [state for kind in self.drawn for state in (kind.rule, *_declared(kind))]
        met = [value for state in states if not (value := state.lookup(key)).is_null]
        is_seat = key.is_text(_PLAYER)
        texts = sorted({str(value) for value in met if value.tag == values.TEXT})[:_MOST_TEXTS]
        has_number = not is_seat and (
            not met or any(value.tag not in (values.TEXT, values.ENTITY) for value in met)
        )
        labels = ["value"] * has_number
        labels += seat_labels(self.players) if is_seat else texts
        first_entity = NONE
        if any(value.entity is not None for value in met):
            first_entity = len(labels)
            labels += self.table.names.root_texts
        return Property(
            key,
            tuple(map(constant, texts)),
            is_seat,
            int(has_number),
            first_entity,
            len(labels),
            tuple(labels),
        )

    def _states(self, owner: str, keys: set[str], axes: Sequence[int] = ()) -> tuple[int, ...]:
        """A part for each of these keys, and the start of every property's."""
        starts = []
        for each in self.properties:
            last = [] if each.labels == ("value",) else [each.width]
            name, labels = f"{owner}.{each.key}", each.labels if last else ()
            starts.append(
                self.layout.add(name, [*axes, *last], "numbers", labels) if str(each.key) in keys else NONE
            )
        return tuple(starts)

    def _holder(self, kind: Kind) -> Holder:
        nothing = (NONE,) * len(self.properties)
        if (
            kind not in self.drawn
            or kind.supply != 1
            or not (kind.is_holder or kind.shape)
            or not self.pieces
        ):
            return Holder(NONE, NONE, NONE, NONE, nothing, nothing)
        layout, name, labels = self.layout, kind.label, [piece.label for piece in self.pieces]
        axes = [kind.shape.height, kind.shape.width] if kind.shape else []
        contents = layout.add(name, [*axes, len(labels)], "counts", labels)
        order = last = size = NONE
        is_board = str(kind.rule.lookup(constant("entityType"))) == "Board"
        if not kind.shape and not is_board and kind.viewers and len(labels) > 1:
            order = layout.add(f"{name}.order", [len(labels)], "counts", labels)
            last = layout.add(f"{name}.last", [len(labels)], "flags", labels)
        is_hidden = kind.viewers >= 0
        if (is_hidden and not (kind.shape and kind.hides_length)) or not (kind.shape or is_board):
            size = layout.add(f"{name}.size", [], "counts")
        keys = {
            key for piece in self.pieces if axes or piece.supply > 1 for key in self.keys_of[_name(piece)]
        }
        cells = self._states(f"{name}.cell", self.on_cells, axes) if axes else nothing
        return Holder(
            contents, order, last, size, self._states(name, keys if kind.viewers else set(), axes), cells
        )

    def _own_states(self) -> tuple[int, ...]:
        """A part for each name and key, with a row for each kind of that name."""
        starts = [NONE] * (len(self.kinds) * len(self.properties))
        for name, keys in self.keys_of.items():
            family = [kind for kind in self.drawn if kind.supply == 1 and _name(kind) == name]
            for index, start in enumerate(self._states(name, keys if family else set(), [len(family)])):
                for row, kind in enumerate(family if start != NONE else []):
                    starts[kind.number * len(self.properties) + index] = (
                        start + row * self.properties[index].width
                    )
        return tuple(starts)

    def encoder(self) -> TableEncoder:
        players, game, layout = self.players, self.table.game, self.layout
        assert isinstance(game, BagelGame)
        columns = {kind.number: column for column, kind in enumerate(self.pieces)}

        def by_seat(name: str, is_needed: bool) -> int:
            return layout.add(name, [players], "flags", seat_labels(players)) if is_needed else NONE

        return TableEncoder(
            players,
            len(self.kinds),
            self.twins,
            tuple(columns.get(kind.number, NONE) for kind in self.kinds),
            len(self.pieces),
            tuple(map(self._holder, self.kinds)),
            tuple(self.properties),
            self._own_states(),
            self._states("meta", {key for state in self.metas for key in _keys(state)}),
            by_seat("passed", True),
            by_seat("first_seat", any(phase.turn.rotates for phase in game.schedule)),
            layout.add("others", [_BUCKETS], "numbers"),
            tuple(min(self.homes.get(kind.number, [NONE])) for kind in self.kinds),
        )


def _name(kind: Kind) -> str:
    return kind.label.partition("[")[0].partition("~")[0]


def _keys(state: Value) -> set[str]:
    return set(map(str, state.keys))


def _declared(kind: Kind) -> list[Value]:
    """The state that a kind starts with, and each option of its state groups."""
    groups = kind.rule.lookup(values.STATE_GROUPS)
    return [kind.state, *(option for group in groups.items for option in group.items)]
