"""Working out a domain from an annotation or from a list of values."""

from __future__ import annotations

import dataclasses
import enum
import types
import typing
from collections.abc import Iterable
from typing import Any, Literal

from playtable.compiler.live import attributes_of, hints_of, is_unchangeable, module_constants, reachable
from playtable.rules.actions.domains import (
    AllCells,
    Domain,
    EditedTable,
    Maybe,
    Numbers,
    Product,
    Table,
    Truths,
    is_nameless,
    notation_of,
)
from playtable.rules.actions.pieces import AttributeUse, Pieces
from playtable.rules.annotations import SEAT_MARK, read_annotation
from playtable.rules.boards import Cell, Cells, Graph, Links, Topology
from playtable.rules.boards.graphs import LINK_MARK
from playtable.rules.building.hooks import as_overridden, unfit
from playtable.rules.building.repeatability.set_order import order_key
from playtable.rules.game import Game
from playtable.rules.sheets.fields import ROW_CLASSES

MOST_LISTED = 1_000_000


class Unbounded(Exception):
    """Raised when the values of a parameter or an answer cannot be counted. The message says why."""


def is_annotation(source: object) -> bool:
    """Return whether something is a type, as opposed to a collection of values."""
    return isinstance(source, type) or read_annotation(source)[0] is not source


class DomainFinder:
    """Finds the domains of a game's parameters and answers. It raises `Unbounded` if there is none."""

    def __init__(self, game: Game, use: AttributeUse | None = None) -> None:
        self.game = game
        self._use = use or AttributeUse()
        self._objects: list[object] | None = None

    def find(self, source: Any) -> Domain:
        """Return the domain of an annotation, of some values, or of a function that gives a game's values."""
        if isinstance(source, types.FunctionType | types.MethodType | property):
            function: Any = as_overridden(type(self.game), source)
            if reason := unfit(function):
                raise Unbounded(f"its function must take only the game, but {reason}")
            return self.of_values(function(self.game))
        if is_annotation(source):
            return self.of_annotation(source)
        return self.of_values(source)

    def of_annotation(self, annotation: Any) -> Domain:
        """Return the domain of every value of a type."""
        kind, arguments, marks = read_annotation(annotation)
        for mark in marks:
            if isinstance(mark, range) or mark == SEAT_MARK:
                return self.of_values(mark if isinstance(mark, range) else self.game.seats)
        if kind is Cell and LINK_MARK in marks:
            return AllCells(self._only_topology(of_links=True))
        if kind is Any:
            raise Unbounded("its type is `Any`, or a name that is not defined at the top of the module")
        if kind is Literal:
            return self.of_values(arguments)
        present = [argument for argument in arguments if argument is not type(None)]
        if kind is typing.Union and len(present) == 1:
            return Maybe(self.of_annotation(present[0]))
        if kind is tuple and arguments and ... not in arguments:
            return Product([self.of_annotation(argument) for argument in arguments])
        if kind is not typing.Union and isinstance(kind, type):
            return self._of_class(kind)
        raise Unbounded(f"`{annotation}` has no fixed set of values")

    def _of_class(self, cls: type) -> Domain:
        if cls is bool:
            return Truths()
        if issubclass(cls, enum.Enum):
            return Table(list(cls))
        if cls is Cell:
            return AllCells(self._only_topology())
        if cls.__module__ == "builtins":
            raise Unbounded(f"`{cls.__name__}` has no fixed set of values")
        fields = _value_fields(cls)
        reason = f"no `{cls.__name__}` exists after `__init__`"
        if fields and not cls.__subclasses__():
            hints, parts = hints_of(cls), []
            try:
                for field in fields:
                    parts.append(self.of_annotation(hints.get(field, Any)))
                return Product(parts, cls, fields)
            except Unbounded as problem:
                reason += f", and for its field `{fields[len(parts)]}`, {problem}"
        if instances := self._instances_of(cls):
            return self.of_values(instances)
        raise Unbounded(reason)

    def _instances_of(self, cls: type) -> list[object]:
        known = self.known_objects()
        instances = [found for found in known if isinstance(found, cls)]
        in_sets = reachable(*(found for found in known if isinstance(found, set | frozenset)))
        if any(isinstance(found, cls) for found in in_sets):
            # A set's order differs between processes, and an action's number must not.
            instances.sort(key=lambda each: (notation_of(each), order_key(each)))
        return instances

    def of_values(self, values: Iterable[Any]) -> Domain:
        """Return the domain of just these values, in their order."""
        if isinstance(values, Domain):
            return values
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
        for value in listed:
            if type(value) in (list, set, dict):
                raise Unbounded(f"one of its values is a {type(value).__name__}, so use a tuple for that")
        if not all(is_unchangeable(value) for value in listed):
            return self._pieces(listed)
        if (
            all(_is_told_by_identity(value) for value in listed)
            and (pieces := self._pieces(listed)).has_copies
        ):
            return pieces
        return EditedTable(listed) if type(listed[0]) in ROW_CLASSES else Table(listed)

    def _pieces(self, values: list[object]) -> Pieces:
        _require_names(values)
        return Pieces(values, self._use, self.game._flow)

    def _only_topology(self, of_links: bool = False) -> Topology:
        for objects in (reachable(self.game), self.known_objects()):
            held = (each.graph if isinstance(each, Links) else each for each in objects)
            topologies = list(dict.fromkeys(each for each in held if isinstance(each, Topology)))
            if of_links:
                topologies = [each.links for each in topologies if isinstance(each, Graph) and each.has_links]
            if len(topologies) == 1:
                return topologies[0]
            if topologies:
                raise Unbounded("the game has several boards, and it could be a cell of any")
        raise Unbounded(f"the game has no {'graph with links' if of_links else 'board'} after `__init__`")

    def known_objects(self) -> list[object]:
        """Return the objects and containers of the game and of its modules."""
        if self._objects is None:
            found = [*reachable(self.game), *reachable(*module_constants(self.game))]
            self._objects = list({id(thing): thing for thing in found}.values())
        return self._objects


def _is_told_by_identity(value: object) -> bool:
    return dataclasses.is_dataclass(type(value)) and not any(
        "__eq__" in vars(cls) for cls in type(value).__mro__[:-1]
    )


def _require_names(values: list[object]) -> None:
    """Refuse different pieces of which all that a player would be told is their class."""
    first_of: dict[type, dict[str, object]] = {}
    for value in values:
        if is_nameless(value):
            own = {name: part for name, part in attributes_of(value).items() if is_unchangeable(part)}
            if first_of.setdefault(type(value), own) != own:
                raise Unbounded(
                    f'different `{type(value).__name__}` objects are all written "{notation_of(value)}", '
                    "so give the class a `__str__` or a `name`"
                )


def _value_fields(cls: type) -> tuple[str, ...]:
    """The fields of a frozen dataclass or a named tuple."""
    if dataclasses.is_dataclass(cls):
        parameters = vars(cls).get("__dataclass_params__")
        if parameters is not None and parameters.frozen and parameters.eq:
            return tuple(field.name for field in dataclasses.fields(cls) if field.init)
    return tuple(getattr(cls, "_fields", ())) if issubclass(cls, tuple) else ()
