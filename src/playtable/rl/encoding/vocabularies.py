"""The closed sets of values, such as seats, cells and cards, that are observed as one flag each."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Final

from playtable.compiler.live import attributes_of, is_foreign, is_frozen, is_unchangeable, stable_order
from playtable.rl.encoding.hints import Hint, attribute_hints
from playtable.rl.encoding.parts import Unobservable, seat_labels
from playtable.rl.encoding.source import Source
from playtable.rl.encoding.survey import Survey
from playtable.rules.actions.domain_finder import Unbounded
from playtable.rules.actions.domains import Product, notation_of
from playtable.rules.boards import Cell, Cells, Topology

MOST_WORDS: Final = 1024
_MOST_COMBINATIONS: Final = 256
_SPARSEST_PLANE: Final = 4


@dataclass(frozen=True)
class Vocabulary:
    classes: tuple[type, ...]
    shape: tuple[int, ...]
    labels: tuple[str, ...]
    number: Callable[[str], str]
    """From source for a value to source for its flat index, which is -1 for a stranger."""
    is_in_order: bool = False
    """For cells, whether that index is their own."""


def families(classes: Sequence[type]) -> tuple[type, ...]:
    """The nearest class that all extend, if the author wrote it. Otherwise the classes themselves."""
    common = next(base for base in classes[0].__mro__ if all(issubclass(cls, base) for cls in classes))
    return tuple(dict.fromkeys(classes)) if is_foreign(common) else (common,)


class Vocabularies:
    def __init__(self, survey: Survey, source: Source) -> None:
        self.survey = survey
        self.source = source

    def find(self, values: Sequence[Any], hint: Hint) -> Vocabulary | None:
        """`values` are those that were met, without None."""
        classes = list(dict.fromkeys(map(type, values))) or list(hint.classes)
        if not classes or Cells in classes:
            return None
        if hint.is_seat and classes == [int]:
            return self.seats()
        if classes == [Cell]:
            return self.cells(self.topology_of(values))
        if len(classes) == 1 and issubclass(classes[0], enum.Enum):
            return None if issubclass(classes[0], enum.Flag) else self.listed(list(classes[0]))
        if classes == [str]:
            return self._strings(list(dict.fromkeys([*hint.literals, *sorted(set(values))])), hint)
        if all(is_frozen(cls) or hasattr(cls, "_fields") for cls in classes):
            declared = [cls for cls in hint.classes if not is_foreign(cls)]
            return self._objects(values, families([*classes, *declared]))
        return None

    def for_keys(self, values: Sequence[Any], hint: Hint) -> Vocabulary:
        """A dict's keys and a set's members must have one, so it is made of what was met if need be."""
        if found := self.find(values, hint):
            return found
        if not values:
            raise Unobservable("it was always empty, and its annotation does not list what it may hold")
        if all(type(value) is int for value in values) and max(values) - min(0, *values) < MOST_WORDS:
            return self.listed(range(min(0, *values), max(values) + 1))
        if len(set(map(type, values))) > 1 or not all(map(is_unchangeable, values)):
            raise Unobservable("its keys or members are changeable objects, or of several types")
        return self.listed(sorted(set(values), key=stable_order))

    def seats(self) -> Vocabulary:
        players = self.survey.players
        return Vocabulary(
            (int,), (players,), seat_labels(players), lambda value: f"relative({value}, seat, {players})"
        )

    def topology_of(self, values: Sequence[Any]) -> Topology:
        if values:
            topology: Topology = max((value.topology for value in values), key=lambda each: each.size)
            return topology
        try:
            return self.survey.finder._only_topology()
        except Unbounded:
            raise Unobservable("it never held a cell, so its board is unknown") from None

    def cells(self, topology: Topology) -> Vocabulary:
        """A plane that is indexed [y, x] or [z, y, x], unless the cells are too scattered for one."""
        layers, height, width = topology.layers, topology.height, topology.width
        shape = (layers, height, width) if layers > 1 else (height, width) if height > 1 else (width,)
        points = [cell.coordinates for cell in topology.cells]
        spots = tuple((z * height + y) * width + x for x, y, z in points)
        if layers * height * width > _SPARSEST_PLANE * topology.size:
            shape, spots = (topology.size,), tuple(range(topology.size))
        if spots == tuple(range(topology.size)):
            return Vocabulary((Cell,), shape, (), lambda cell: f"below({cell}.index, {topology.size})", True)
        table = self.source.constant(spots)
        return Vocabulary((Cell,), shape, (), lambda cell: f"looked_up({table}, {cell}.index)")

    def listed(self, values: Sequence[Any], has_other: bool = False) -> Vocabulary:
        if len(values) > MOST_WORDS:
            raise Unobservable(f"it has over {MOST_WORDS:,} different values")
        table = self.source.constant({value: place for place, value in enumerate(values)})
        labels = (*map(notation_of, values), *["other"] * has_other)
        stranger = len(values) if has_other else -1
        classes = tuple(dict.fromkeys(map(type, values)))
        return Vocabulary(classes, (len(labels),), labels, lambda value: f"{table}.get({value}, {stranger})")

    @functools.cached_property
    def _fixed_strings(self) -> set[str]:
        return self.survey.fixed_strings()

    def _strings(self, strings: list[str], hint: Hint) -> Vocabulary | None:
        if not hint.literals and any(len(text) > 1 and text not in self._fixed_strings for text in strings):
            raise Unobservable("it is text made during play")
        return self.listed(strings, has_other=not hint.literals) if strings else None

    def _objects(self, values: Sequence[Any], classes: tuple[type, ...]) -> Vocabulary | None:
        """Every combination of the fields, or else the objects that exist after `__init__`."""
        known = self._combinations(classes[0]) if len(classes) == 1 else []
        known = known or [each for cls in classes for each in self.survey.finder._instances_of(cls)]
        if not known or not all(map(is_unchangeable, [*known, *values])) or not set(values) <= set(known):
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
            places.get(_essence(_as_seen_by(kind, seat, players)), -1)
            for seat in range(players)
            for kind in kinds
        )
        if -1 in turned or turned == tuple(range(len(kinds))) * players:
            return Vocabulary(classes, (len(kinds),), labels, lambda value: f"{table}.get({value}, -1)")
        turns = self.source.constant(turned)
        return Vocabulary(
            classes,
            (len(kinds),),
            labels,
            lambda value: f"turned({turns}, seat, {len(kinds)}, {table}.get({value}, -1))",
        )

    def _combinations(self, cls: type) -> list[Any]:
        with contextlib.suppress(Exception):  # A combination may be one that `__post_init__` refuses.
            domain = self.survey.finder.of_annotation(cls)
            if domain.size <= _MOST_COMBINATIONS and isinstance(domain, Product):
                return [domain.value(number) for number in range(domain.size)]
        return []


def _essence(value: Any) -> object:
    return value if isinstance(value, tuple) else (type(value), *attributes_of(value).values())


def _as_seen_by(value: Any, seat: int, players: int) -> Any:
    """The value with its `Seat` fields counted from the observer."""
    changes = {
        name: (getattr(value, name) - seat) % players
        for name, hint in attribute_hints(type(value)).items()
        if hint.is_seat and isinstance(getattr(value, name, None), int)
    }
    with contextlib.suppress(Exception):
        if changes:
            return (
                value._replace(**changes)
                if hasattr(value, "_replace")
                else dataclasses.replace(value, **changes)
            )
    return value
