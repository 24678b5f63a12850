"""Finding the axis on which a node's values are observed as one flag each."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any, Final

from playtable.compiler.live import attributes_of, is_foreign, is_frozen, is_unchangeable, stable_order
from playtable.rl.encoding.source import Axis, Source
from playtable.rl.encoding.survey import Survey
from playtable.rules.actions.domains import Product, notation_of
from playtable.rules.boards import Cell, Topology
from playtable.rules.schema.features import Unobservable, seat_labels
from playtable.rules.schema.nodes import Kind, Node

MOST_WORDS: Final = 1024
_MOST_COMBINATIONS: Final = 256
_MOST_TUPLES: Final = 1 << 14
_SPARSEST_PLANE: Final = 4
_UNFORESEEN_NUMBERS: Final = 64


def families(classes: Sequence[type]) -> tuple[type, ...]:
    """Return the nearest class that all extend, if the author wrote it, or else the classes themselves."""
    common = next(base for base in classes[0].__mro__ if all(issubclass(cls, base) for cls in classes))
    return tuple(dict.fromkeys(classes)) if is_foreign(common) else (common,)


def classes_of(node: Node, values: Sequence[Any]) -> list[type]:
    """Return the classes in the schema, and any others that were met."""
    return list(
        dict.fromkeys([*node.classes, *sorted(set(map(type, values)), key=lambda cls: cls.__qualname__)])
    )


class Axes:
    """In each method, `values` are those that the survey met at the node, without None."""

    def __init__(self, survey: Survey, source: Source) -> None:
        self.survey = survey
        self.source = source

    def find(self, node: Node, values: Sequence[Any]) -> Axis | None:
        """Return the axis for seats, cells, enums, texts and frozen objects such as cards."""
        classes = classes_of(node, values)
        if node.kind is Kind.SEAT:
            return self.seats()
        if classes == [Cell]:
            return self.cells(self.topology(node, values))
        if len(classes) == 1 and issubclass(classes[0], enum.Enum):
            return None if issubclass(classes[0], enum.Flag) else self.listed(list(classes[0]))
        if classes == [str]:
            return None if node.is_spelled_out and not node.is_closed else self._texts(node, values)
        if node.kind is Kind.RECORD and all(is_frozen(cls) or hasattr(cls, "_fields") for cls in classes):
            return self._objects(node, values, families(classes))
        return None

    def for_keys(self, node: Node, values: Sequence[Any]) -> Axis:
        """Return an axis for a dict's keys or a set's members, on which every value has some place."""
        classes = classes_of(node, values)
        if node.kind is not Kind.SEAT and classes in ([int], [bool]):
            return self._numbers(node, values)
        if node.kind is Kind.TUPLE and (product := self._tuples(node, values)):
            return product
        if (found := self.find(node, values)) and not self.is_open(node):
            return found
        if found:
            number, other = found.number, len(found.labels)
            labels = (*found.labels, "other")
            return Axis(
                labels, lambda value: f"or_other({number(value)}, {other})", found.classes, is_shared=True
            )
        if not values or len(classes) > 1 or not all(map(is_unchangeable, values)):
            raise Unobservable("its keys or members are changeable objects, of several types, or never made")
        return self.listed(sorted(set(values), key=stable_order), has_other=True)

    def is_open(self, node: Node) -> bool:
        """Whether play may make a card or the like that is not on the axis that `find` gives."""
        return node.kind is Kind.RECORD and not node.is_closed and not self._combinations(node.classes)

    def seats(self) -> Axis:
        players = self.survey.players
        return Axis(seat_labels(players), lambda value: f"relative({value}, seat, {players})")

    def topology(self, node: Node, values: Sequence[Any]) -> Topology:
        found: list[Topology] = [value.topology for value in values]
        found = found or ([node.topology] if node.topology else self.survey.build.schema.topologies)
        if not found:
            raise Unobservable("the game has no board after `__init__`, so its cells are unknown")
        return max(found, key=lambda each: each.size)

    def cells(self, topology: Topology) -> Axis:
        """Return a plane that is indexed [y, x] or [z, y, x], unless the cells are too scattered for one."""
        layers, height, width = topology.layers, topology.height, topology.width
        shape = (layers, height, width) if layers > 1 else (height, width) if height > 1 else (width,)
        spots = tuple(
            (z * height + y) * width + x for x, y, z in (cell.coordinates for cell in topology.cells)
        )
        if layers * height * width > _SPARSEST_PLANE * topology.size:
            shape, spots = (topology.size,), tuple(range(topology.size))
        names = {spot: cell.name for spot, cell in zip(spots, topology.cells, strict=True)}
        labels = tuple(names.get(spot, "no cell") for spot in range(math.prod(shape)))
        if spots == tuple(range(topology.size)):
            return Axis(
                labels, lambda cell: f"below({cell}.index, {len(spots)})", (Cell,), shape, is_in_order=True
            )
        table = self.source.constant(spots)
        return Axis(labels, lambda cell: f"looked_up({table}, {cell}.index)", (Cell,), shape)

    def listed(self, values: Sequence[Any], has_other: bool = False) -> Axis:
        if len(values) > MOST_WORDS:
            raise Unobservable(f"it has over {MOST_WORDS:,} different values")
        table = self.source.constant({value: place for place, value in enumerate(values)})
        labels = (*map(notation_of, values), *["other"] * has_other)
        stranger = len(values) if has_other else -1
        classes = tuple(dict.fromkeys(map(type, values)))
        return Axis(labels, lambda value: f"{table}.get({value}, {stranger})", classes, is_shared=has_other)

    def _numbers(self, node: Node, values: Sequence[Any]) -> Axis:
        """Return a range round the numbers that are known. Any other number wraps round it."""
        known = [*node.values, *values]
        if node.is_closed and 0 < len(node.values) <= MOST_WORDS:
            return self.listed(node.values)
        low, high = min(0, *known, 0), max(known, default=_UNFORESEEN_NUMBERS - 1)
        margin = max(2, (high - low) // 4)
        low -= margin * (low < 0)
        size = min(max(0, high) + margin + 1 - low, MOST_WORDS)
        labels = tuple(map(str, range(low, low + size)))
        return Axis(labels, lambda value: f"({value} - {low}) % {size}", is_shared=True)

    def _tuples(self, node: Node, values: Sequence[Any]) -> Axis | None:
        """Return a dimension for each place of a tuple, as for the coordinates of a map that grows."""
        fitting = [value for value in values if len(value) == len(node.fields)]
        axes = [
            self.for_keys(field, [value[place] for value in fitting if value[place] is not None])
            for place, field in enumerate(node.fields.values())
        ]
        if any(field.may_be_none for field in node.fields.values()):
            return None
        if math.prod(len(axis.labels) for axis in axes) > _MOST_TUPLES:
            return None

        def number(value: str) -> str:
            index = "0"
            for place, axis in enumerate(axes):
                index = f"paired({index}, {axis.number(f'{value}[{place}]')}, {len(axis.labels)})"
            return index

        labels = tuple(map(" ".join, itertools.product(*(axis.labels for axis in axes))))
        plane = tuple(size for axis in axes for size in axis.shape)
        return Axis(labels, number, (tuple,), plane, any(axis.is_shared for axis in axes))

    @functools.cached_property
    def _fixed_strings(self) -> set[str]:
        return self.survey.fixed_strings()

    def _texts(self, node: Node, values: Sequence[str]) -> Axis:
        if not node.is_closed and any(len(text) > 1 and text not in self._fixed_strings for text in values):
            raise Unobservable("it is text made during play")
        texts = sorted({*node.values, *values})
        if not texts or not (node.is_closed or values):
            # It is read from somewhere that the schema did not follow, so it may be any text of the rules.
            texts = sorted({*texts, *(text for text in self._fixed_strings if text.isalnum())})[:MOST_WORDS]
        return self.listed(texts, has_other=node.can_change)

    def _objects(self, node: Node, values: Sequence[Any], classes: tuple[type, ...]) -> Axis | None:
        """Return every combination of the fields, or else the objects that exist after `__init__`."""
        known = self._combinations(classes) or list(node.values)
        if not known or not all(map(is_unchangeable, values)) or not set(values) <= set(known):
            return None
        # Copies of a card that are told apart only by identity share a flag.
        firsts: dict[object, Any] = {}
        for value in known:
            firsts.setdefault(_essence(value), value)
        if len(firsts) > MOST_WORDS:
            return None
        places = {essence: place for place, essence in enumerate(firsts)}
        table = self.source.constant({value: places[_essence(value)] for value in known})
        kinds, players = list(firsts.values()), self.survey.players
        labels = tuple(map(notation_of, kinds))
        turned = tuple(
            places.get(_essence(_as_seen_by(node, kind, seat, players)), -1)
            for seat in range(players)
            for kind in kinds
        )
        if -1 in turned or turned == tuple(range(len(kinds))) * players:
            return Axis(labels, lambda value: f"{table}.get({value}, -1)", classes)
        turns = self.source.constant(turned)
        return Axis(
            labels, lambda value: f"turned({turns}, seat, {len(kinds)}, {table}.get({value}, -1))", classes
        )

    def _combinations(self, classes: Sequence[type]) -> list[Any]:
        with contextlib.suppress(Exception):  # A combination may be one that `__post_init__` refuses.
            (cls,) = classes
            domain = self.survey.finder.of_annotation(cls)
            if domain.size <= _MOST_COMBINATIONS and isinstance(domain, Product):
                return [domain.value(number) for number in range(domain.size)]
        return []


def _essence(value: Any) -> object:
    return value if isinstance(value, tuple) else (type(value), *attributes_of(value).values())


def _as_seen_by(node: Node, value: Any, seat: int, players: int) -> Any:
    """Return a frozen object with the seats in its fields counted from the observer."""
    changes = {
        name: (getattr(value, name) - seat) % players
        for name, field in node.fields.items()
        if field.kind is Kind.SEAT and getattr(value, name, None) in range(players)
    }
    with contextlib.suppress(Exception):
        if changes:
            is_tuple = hasattr(value, "_replace")
            return value._replace(**changes) if is_tuple else dataclasses.replace(value, **changes)
    return value
