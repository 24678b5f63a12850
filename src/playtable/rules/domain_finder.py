"""Working out a domain from an annotation or from a list of values."""

from __future__ import annotations

import dataclasses
import enum
import types
import typing
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from playtable.compiler.live import hints_of, is_unchangeable, module_constants, reachable
from playtable.rules.boards import Cell, Cells, Topology
from playtable.rules.domains import AllCells, Domain, Maybe, Numbers, Pieces, Product, Table, Truths
from playtable.rules.game import SEAT_MARK, Game

MOST_LISTED = 1_000_000


class Unbounded(Exception):
    """The values cannot be counted. The message says why."""


class DomainFinder:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._objects: list[object] | None = None

    def find(self, source: Any) -> Domain:
        """The domain of an annotation, of some values, or of a function that gives a game's values."""
        if isinstance(source, types.FunctionType):
            return self.of_values(source(self.game))
        if isinstance(source, type) or typing.get_origin(source) is not None:
            return self.of_annotation(source)
        return self.of_values(source)

    def of_annotation(self, annotation: Any) -> Domain:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin is Annotated:
            return self._of_annotated(arguments[0], arguments[1:])
        if origin is Literal:
            return self.of_values(arguments)
        if origin in (typing.Union, types.UnionType):
            present = [argument for argument in arguments if argument is not type(None)]
            if len(present) == 1:
                return Maybe(self.of_annotation(present[0]))
        if origin is tuple and ... not in arguments:
            return Product([self.of_annotation(argument) for argument in arguments])
        if isinstance(origin or annotation, type) and (origin or annotation) is not types.UnionType:
            return self._of_class(origin or annotation)
        raise Unbounded(f"`{annotation}` has no fixed set of values")

    def _of_annotated(self, annotation: Any, marks: Iterable[object]) -> Domain:
        for mark in marks:
            if isinstance(mark, range):
                return self.of_values(mark)
            if mark == SEAT_MARK:
                return self.of_values(self.game.seats)
        return self.of_annotation(annotation)

    def _of_class(self, cls: type) -> Domain:
        if cls is bool:
            return Truths()
        if issubclass(cls, enum.Enum):
            return Table(list(cls))
        if cls is Cell:
            return AllCells(self._only_topology())
        if cls.__module__ == "builtins":
            raise Unbounded(f"`{cls.__name__}` has no fixed set of values")
        instances = [found for found in self._known_objects() if isinstance(found, cls)]
        fields = _value_fields(cls)
        if fields and not cls.__subclasses__():
            try:
                hints = hints_of(cls)
                return Product([self.of_annotation(hints[field]) for field in fields], cls, fields)
            except Unbounded:
                if not instances:
                    raise
        if not instances:
            raise Unbounded(f"no `{cls.__name__}` exists after `__init__`")
        return self.of_values(instances)

    def of_values(self, values: Iterable[Any]) -> Domain:
        if isinstance(values, Topology):
            return AllCells(values)
        if isinstance(values, Cells) and values == values.topology.cells:
            return AllCells(values.topology)
        if isinstance(values, range) and values.step == 1 and values:
            return Numbers(values.start, len(values))
        if isinstance(values, set | frozenset):
            raise Unbounded("a set has no fixed order, so pass it through `sorted`")
        if not isinstance(values, Iterable):
            raise Unbounded(f"`{values!r}` is neither a type nor a list of values")
        listed = [value for value, _ in zip(values, range(MOST_LISTED + 1), strict=False)]
        if not 0 < len(listed) <= MOST_LISTED:
            raise Unbounded(f"it needs from 1 to {MOST_LISTED:,} values")
        if all(is_unchangeable(value) for value in listed):
            return Table(listed)
        return Pieces(listed)

    def _only_topology(self) -> Topology:
        for objects in (reachable(self.game), self._known_objects()):
            topologies = [found for found in objects if isinstance(found, Topology)]
            if len(topologies) == 1:
                return topologies[0]
            if topologies:
                raise Unbounded("the game has several boards, and it could be a cell of any")
        raise Unbounded("the game has no board after `__init__`")

    def _known_objects(self) -> list[object]:
        if self._objects is None:
            self._objects = reachable(self.game, *module_constants(self.game))
        return self._objects


def _value_fields(cls: type) -> tuple[str, ...]:
    """The fields of a frozen dataclass or a named tuple."""
    if dataclasses.is_dataclass(cls):
        parameters = vars(cls).get("__dataclass_params__")
        if parameters is not None and parameters.frozen and parameters.eq:
            return tuple(field.name for field in dataclasses.fields(cls) if field.init)
    return tuple(getattr(cls, "_fields", ())) if issubclass(cls, tuple) else ()
