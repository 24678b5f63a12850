"""A graph of where values flow in a game's rules, which is solved as it is built.

This is an inclusion-based points-to analysis (Andersen's). Each variable, expression, attribute and
collection's contents is a `Var` that holds the abstract values that can reach it. An object is known only by
its class, so all objects of one family share their attributes' variables.
"""

from __future__ import annotations

import collections
import enum
import typing
from collections import abc
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import ModuleType, NoneType
from typing import Any, Final, Literal

from playtable.compiler.live import attributes_of, evaluate_annotation
from playtable.rules.annotations import COLLECTIONS, MAPPINGS, PER_SEAT_MARK, SEAT_MARK, read_annotation
from playtable.rules.boards import Board, Topology
from playtable.rules.game import Game
from playtable.rules.schema.values import PLAIN_COLLECTIONS, contents_of, is_array
from playtable.rules.secrets import Deck, Hand, Pack, Pile, Secret
from playtable.rules.source.authors import is_authors

HOLDERS: Final = (Board, Deck, Pack, Pile, Hand, Secret)
"""The library's classes that hold values of the author's."""
_LONGEST_TUPLE: Final = 6
"""A live tuple that is longer than this is taken for a list."""


class Fact(enum.Enum):
    """An abstract value that says more than a class does."""

    SEAT = enum.auto()
    SEAT_COUNT = enum.auto()
    AMOUNT = enum.auto()
    """A whole number that is computed, or too large to be a seat."""
    EACH_SEAT = enum.auto()
    """Among a collection's keys: it was made with one entry for each seat."""
    UNLISTED = enum.auto()
    """A value that is made in play, or by code that was not followed."""


@dataclass(frozen=True, eq=False)
class Known:
    """A function, class, module or annotation. A method that `is_bound` has its first argument already."""

    thing: Any
    is_bound: bool = False


class Var:
    """The abstract values of one place or expression: classes, facts, collections and known things."""

    def __init__(self, is_place: bool = False) -> None:
        self.values: dict[Any, None] = {}
        self.targets: dict[Var, None] = {}
        self.sources: list[Var] = []
        self.watchers: list[Callable[[Any], None]] = []
        self.is_place = is_place
        """Whether it is an attribute or a collection's contents, and not a variable or an expression."""
        self.admits: tuple[type, ...] = ()
        """If an annotation says so, the only classes that it can hold."""
        self.constants: tuple[Any, ...] = ()
        """The texts that are written here."""
        self.marks: tuple[Any, ...] = ()
        """From annotations: the marks of `Annotated`, and the values of a `Literal` as a frozenset."""
        self.copies: tuple[Var, ...] = ()
        """The lists that are made from this one in its order."""
        self.inputs: tuple[Var, ...] = ()
        """What was given to the code that made it, where that code was not followed."""
        self.reads: tuple[Var, ...] = ()
        """The expressions that take items out of this one."""
        self.is_indexed = False
        self.is_announced = False
        """Whether everybody is told its value, by the log or by an action."""
        self.where = ""

    def contents(self) -> list[Var]:
        """Return the places in the collections that it holds."""
        held = [value for value in self.values if isinstance(value, Collection)]
        return [place for each in held for place in (each.items, *(each.parts or ()))]


@dataclass(eq=False)
class Signature:
    """The variables through which a function is called."""

    parameters: dict[str, Var]
    rest: Var = field(default_factory=Var)
    """The arguments that `*args` takes."""
    result: Var = field(default_factory=Var)


class Collection:
    """All the lists, dicts, piles or the like that are made at one place."""

    def __init__(self, cls: type, parts: list[Var] | None = None) -> None:
        self.cls = cls
        self.keys, self.items = Var(True), Var(True)
        self.parts = parts
        """For a tuple of known length."""
        self.is_changed = self.is_resized = False


def family_of(cls: type) -> type:
    """Return the furthest of a class's bases that the author wrote."""
    return next((base for base in reversed(cls.__mro__) if is_authors(base)), cls)


class Flows:
    """The graph. `on_class` is called once with each class of the author's that turns up."""

    def __init__(self, game: Game, on_class: Callable[[type], None]) -> None:
        self.players = len(game.seats)
        self.fields: dict[type, dict[str, Var]] = {}
        self.live_objects: list[object] = []
        self.topologies: list[Topology] = []
        self._on_class = on_class
        self._pending: collections.deque[Callable[[], None] | tuple[Var, Any]] = collections.deque()
        self._watched: list[Var] = []
        self._objects: dict[type, Any] = {}
        self._live: dict[int, tuple[object, Any]] = {}

    def solve(self) -> None:
        pending = self._pending
        while pending:
            work = pending.popleft()
            if not isinstance(work, tuple):
                work()
            elif (value := work[1]) not in (var := work[0]).values:
                if var.admits and isinstance(value, type) and not issubclass(value, var.admits):
                    continue
                var.values[value] = None
                pending.extend([(target, value) for target in var.targets])
                for watcher in var.watchers[:]:
                    watcher(value)

    def freeze(self) -> None:
        """Let go of the watchers, which are most of the graph's memory. No value may be added afterwards."""
        while self._watched:
            self._watched.pop().watchers.clear()

    def later(self, work: Callable[[], None]) -> None:
        self._pending.append(work)

    def add(self, var: Var, *values: Any) -> Var:
        for value in values:
            self._pending.append((var, value))
        return var

    def new(self, *values: Any) -> Var:
        return self.add(Var(), *values)

    def flow(self, source: Var, target: Var) -> Var:
        if target not in source.targets:
            source.targets[target] = None
            target.sources.append(source)
            self.add(target, *source.values)
        return target

    def join(self, sources: Iterable[Var]) -> Var:
        joined = Var()
        for source in sources:
            self.flow(source, joined)
        return joined

    def watch(self, var: Var, watcher: Callable[[Any], Any]) -> None:
        """Call `watcher` with each value that the variable has or comes to have."""
        var.watchers.append(watcher)
        self._watched.append(var)
        for value in list(var.values):
            watcher(value)

    def collection(self, cls: type, *items: Var, parts: list[Var] | None = None) -> Collection:
        made = Collection(cls, None if parts is None else [self.flow(part, Var(True)) for part in parts])
        for source in [*items, *(made.parts or ())]:
            self.flow(source, made.items)
        if issubclass(cls, collections.Counter):
            self.add(made.items, int, Fact.AMOUNT)
        return made

    def field(self, cls: type, name: str) -> Var:
        fields = self.fields.setdefault(family_of(cls), {})
        return fields.get(name) or fields.setdefault(name, Var(True))

    def instance(self, cls: type) -> Any:
        """Return the abstract value of an object of this class."""
        if not is_authors(cls):
            return self.collection(cls) if issubclass(cls, (*PLAIN_COLLECTIONS, *HOLDERS)) else cls
        if cls not in self._objects:
            is_collection = issubclass(cls, (*PLAIN_COLLECTIONS, *HOLDERS)) and not hasattr(cls, "_fields")
            self._objects[cls] = self.collection(cls) if is_collection else cls
            self.later(lambda: self._on_class(cls))
        return self._objects[cls]

    def declare(self, annotation: Any, var: Var, variables: abc.Mapping[Any, Var] | None = None) -> Var:
        """Give a variable what an annotation says of it. `variables` stand for its type variables."""
        if isinstance(annotation, str | typing.ForwardRef):
            annotation = evaluate_annotation(annotation, {}, {cls.__name__: cls for cls in self._objects})
        if annotation is None:
            return var
        kind, arguments, marks = read_annotation(annotation)
        var.marks += marks
        var.admits += _admitted(annotation)
        if SEAT_MARK in marks:
            self.add(var, Fact.SEAT)
        if kind is Literal:
            var.marks += (frozenset(arguments),)
            for value in arguments:
                self.lift(value, var)
        elif kind is typing.Union:
            for member in arguments:
                self.declare(member, var, variables)
        elif isinstance(kind, typing.TypeVar):
            if variables and kind in variables:
                self.flow(variables[kind], var)
        elif isinstance(kind, type) and kind not in (Any, object, type, abc.Callable):
            self.add(var, self._declared(kind, arguments, marks, variables))
        return var

    def _declared(
        self, cls: type, arguments: tuple[Any, ...], marks: tuple[Any, ...], variables: Any
    ) -> object:
        if cls is tuple and arguments and ... not in arguments:
            made = self.collection(tuple, parts=[Var() for _ in arguments])
            for argument, part in zip(arguments, made.parts or (), strict=True):
                self.declare(argument, part, variables)
            return made
        cls = dict if cls in MAPPINGS else list if cls in (abc.Iterator, abc.Generator) else cls
        made = self.instance(COLLECTIONS.get(cls, cls))
        if isinstance(made, Collection):
            places = [made.keys, made.items] if issubclass(made.cls, dict) else [made.items]
            for argument, place in zip(arguments, places, strict=False):
                self.declare(argument, place, variables)
            if PER_SEAT_MARK in marks:
                self.add(made.keys, Fact.SEAT)
        return made

    def lift(self, value: Any, var: Var) -> Var:
        """Give a variable a live value, with all that it holds."""
        self._lift_all([value], var)
        return var

    def _lift_all(self, values: Iterable[Any], var: Var) -> None:
        """The collections among the values share one abstract value for each class and shape."""
        found: dict[Any, None] = {}
        shared: dict[object, Collection] = {}
        texts = []
        for value in values:
            cls = type(value)
            if cls in (int, str, bool, float, NoneType):
                found[cls] = None
                if cls is str:
                    texts.append(value)
                elif cls is int and not -1 <= value < self.players:
                    found[Fact.AMOUNT] = None
            else:
                if id(value) not in self._live:
                    self._live[id(value)] = value, self._abstract(value, shared)
                found[self._live[id(value)][1]] = None
        var.constants += tuple(texts)
        self.add(var, *found)

    def _abstract(self, value: Any, shared: dict[object, Collection]) -> object:
        cls = type(value)
        if isinstance(topology := getattr(value, "__dict__", {}).get("topology", value), Topology):
            self.topologies.append(topology)
        if isinstance(value, type | ModuleType) or (callable(value) and not is_authors(cls)):
            return Known(getattr(value, "__func__", value), hasattr(value, "__func__"))
        if is_authors(cls):
            made = self.instance(cls)
            self.live_objects.append(value)
            parts = value._asdict() if hasattr(value, "_asdict") else attributes_of(value)
            for name, part in parts.items():
                self._lift_later([part], self.field(cls, name))
        elif isinstance(value, (*PLAIN_COLLECTIONS, *HOLDERS)) or is_array(value):
            size = len(value) if cls is tuple and len(value) <= _LONGEST_TUPLE else None
            if (cls, size) not in shared:
                parts = None if size is None else [Var() for _ in range(size)]
                shared[cls, size] = self.collection(cls, parts=parts)
            made = shared[cls, size]
        else:
            return cls
        if isinstance(made, Collection):
            if isinstance(value, dict):
                self._lift_later(value, made.keys)
            for argument in typing.get_args(getattr(value, "__orig_class__", None)):
                self.declare(argument, made.items)
            if made.parts is None:
                self._lift_later(contents_of(value), made.items)
            for place, part in zip(made.parts or (), value if made.parts else (), strict=True):
                self._lift_later([part], place)
        return made

    def _lift_later(self, values: Iterable[Any], var: Var) -> None:
        self.later(lambda: self._lift_all(values, var))


def _admitted(annotation: Any) -> tuple[type, ...]:
    """Return the classes that an annotation allows."""
    kind, arguments, _ = read_annotation(annotation)
    if kind is typing.Union:
        return tuple(cls for member in arguments for cls in _admitted(member))
    if kind is Literal:
        return tuple(map(type, arguments))
    is_testable = isinstance(kind, type) and kind is not Any and not getattr(kind, "_is_protocol", False)
    return (
        (object,)
        if not is_testable or typing.is_typeddict(kind)
        else (float, int)
        if kind is float
        else (kind,)
    )
