"""What attributes, indexes, calls and the library's methods do to the values of a flow graph."""

from __future__ import annotations

import collections
import enum
import functools
import typing
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType, ModuleType, NoneType
from typing import Any, Final

from playtable.compiler.live import hints_of
from playtable.rules.annotations import SEAT_MARK, read_annotation
from playtable.rules.game import Game
from playtable.rules.schema.flows import HOLDERS, Collection, Fact, Flows, Known, Signature, Var
from playtable.rules.schema.standard_library import call_builtin, call_collection_method, range_of
from playtable.rules.source.authors import is_authors

_BOARD_CHANGES: Final = frozenset({"fill", "clear", "move"})

_library_hints = functools.cache(hints_of)


def member_of(cls: type, name: str) -> Any:
    """Return a class's attribute as it was written, or None."""
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)


class Operations:
    """Adds the effect of each operation to `flows`. `call_function` connects a call of the author's code."""

    def __init__(
        self, flows: Flows, call_function: Callable[[Known, Sequence[Var], Mapping[str, Var], Var], None]
    ) -> None:
        self.flows = flows
        self.where = ""
        """The file and line that is being read."""
        self.used_as_seats: list[Var] = []
        self.shuffled: list[Var] = []
        self.extensions: list[tuple[Var, Var]] = []
        """Each list with one whose items are added to it in their order."""
        self.made: set[object] = set()
        """The classes whose objects are made by the code that was read."""
        self.is_reflective = False
        """Whether the rules reach attributes by computed names, so that any of them may change."""
        self._call_function = call_function

    def each_collection(self, var: Var, work: Callable[[Collection], object]) -> None:
        self.flows.watch(var, lambda value: isinstance(value, Collection) and work(value))

    def change(self, var: Var, is_resized: bool = True) -> None:
        def mark(held: Collection) -> None:
            held.is_changed = True
            held.is_resized |= is_resized

        self.each_collection(var, mark)

    def when(self, var: Var, fact: Fact, target: Var, *values: object) -> None:
        """Give `target` some values if `var` comes to have a fact."""
        self.flows.watch(var, lambda value: value is fact and self.flows.add(target, *values))

    def is_seat_if(self, var: Var, other: Var, fact: Fact) -> None:
        """Count `var` as used for a seat if `other` comes to have a fact."""
        self.flows.watch(other, lambda value: self.used_as_seats.extend([var] * (value is fact)))

    def if_per_seat(self, var: Var, target: Var, *values: object) -> None:
        for fact in (Fact.SEAT, Fact.EACH_SEAT):
            self.when(self.keys(var), fact, target, *values)

    # Collections

    def keys(self, var: Var) -> Var:
        keys = Var()
        self.each_collection(var, lambda held: self.flows.flow(held.keys, keys))
        return keys

    def _read(self, var: Var) -> Var:
        read = Var()
        read.where = self.where
        var.reads += (read,)
        return read

    def items(self, var: Var) -> Var:
        """Return what a loop over the value gives."""
        flows, read = self.flows, self._read(var)

        def iterate(value: object) -> None:
            if isinstance(value, Collection):
                flows.flow(value.keys if issubclass(value.cls, dict) else value.items, read)
            elif value is str or value is Fact.UNLISTED:
                flows.add(read, value, Fact.UNLISTED)
                read.inputs = (var,)
            elif isinstance(value, Known) and isinstance(value.thing, type):
                flows.add(read, flows.instance(value.thing))
            elif isinstance(value, type) and member_of(value, "__iter__") and not hasattr(value, "_fields"):
                made = self.call_method(flows.new(value), "__iter__", [], {})
                self.each_collection(made, lambda held: flows.flow(held.items, read))

        flows.watch(var, iterate)
        return read

    def index(self, var: Var, key: Var | None, place: int | None = None) -> Var:
        """Return `var[key]`, or with no key the part that unpacking takes at `place`."""
        flows, read = self.flows, self._read(var)

        def take(value: object) -> None:
            if isinstance(value, Collection):
                if value.parts is not None and place is not None:
                    for part in value.parts[place:][:1]:
                        flows.flow(part, read)
                    return
                flows.flow(value.items, read)
                if key is not None:
                    self._note_key(value, key)
            elif value is str or value is Fact.UNLISTED:
                flows.add(read, value, Fact.UNLISTED)
                read.inputs = (var,)
            elif isinstance(value, Known) and isinstance(value.thing, type) and key is not None:
                flows.watch(key, lambda argument: flows.add(read, _specialised(value, argument)))
            elif isinstance(value, type) and hasattr(value, "_fields"):
                for name in value._fields if place is None else value._fields[place:][:1]:
                    flows.flow(flows.field(value, name), read)
            elif isinstance(value, type) and key is not None and is_authors(value):
                flows.flow(self.call_method(flows.new(value), "__getitem__", [key], {}), read)

        flows.watch(var, take)
        return read

    def _note_key(self, held: Collection, key: Var) -> None:
        if issubclass(held.cls, dict):
            self.flows.flow(key, held.keys)
        elif not issubclass(held.cls, HOLDERS):
            self.when(key, Fact.SEAT, held.keys, Fact.SEAT)
            self.is_seat_if(key, held.keys, Fact.EACH_SEAT)

    def put(self, var: Var, key: Var | None, item: Var) -> None:
        def store(held: Collection) -> None:
            self.flows.flow(item, held.items)
            if key is not None:
                self._note_key(held, key)

        self.each_collection(var, store)

    def merge(self, var: Var, other: Var) -> None:
        """Add to a collection all that another holds."""
        items = self.items(other)

        def store(held: Collection) -> None:
            self.flows.flow(items, held.keys if issubclass(held.cls, dict) else held.items)
            if issubclass(held.cls, dict):
                self.each_collection(
                    other,
                    lambda given: issubclass(given.cls, dict) and self.flows.flow(given.items, held.items),
                )

        self.each_collection(var, store)

    def copy(self, var: Var, cls: type | None = None, keeps_order: bool = True) -> Var:
        """Return a new collection with the same items, of the same class unless one is given."""
        flows, copied = self.flows, Var()
        made: dict[type, Collection] = {}

        def make(of: type) -> None:
            if of not in made:
                made[of] = flows.collection(of)
                flows.add(copied, made[of])
                self.merge(flows.new(made[of]), var)
                if keeps_order and of is not range:
                    self.each_collection(
                        var, lambda held: held.cls is not range and flows.flow(held.keys, made[of].keys)
                    )

        if cls is None:
            flows.watch(
                var,
                lambda value: make(value.cls) if isinstance(value, Collection) else flows.add(copied, value),
            )
        else:
            make(cls)
        if keeps_order:
            var.copies += (copied,)
        return copied

    def list_of(self, items: Var, cls: type = list) -> Var:
        return self.flows.new(self.flows.collection(cls, items))

    def in_order_of(self, source: Var, items: Var) -> Var:
        """Return a list that has an item for each of another's."""
        source.copies += (made := self.list_of(items),)
        return made

    def tuple_of(self, parts: list[Var]) -> Var:
        return self.flows.new(self.flows.collection(tuple, parts=parts))

    # Attributes

    def attribute(self, var: Var, name: str) -> Var:
        flows, found = self.flows, Var()
        contents: dict[
            type, Var
        ] = {}  # Each class is looked into once, or a loop could make values for ever.

        def look_up(value: object) -> None:
            if isinstance(value, Known):
                if isinstance(value.thing, type | ModuleType) and hasattr(value.thing, name):
                    flows.lift(getattr(value.thing, name), found)
            elif value is Fact.UNLISTED:
                flows.add(found, value)
            elif isinstance(cls := value.cls if isinstance(value, Collection) else value, type):
                if cls not in contents:
                    self._look_up(cls, name, found, contents.setdefault(cls, Var()))
                if isinstance(value, Collection):
                    flows.flow(value.items, contents[cls])

        flows.watch(var, look_up)
        return found

    def _look_up(self, cls: type, name: str, found: Var, contents: Var) -> None:
        flows, member = self.flows, member_of(cls, name)
        if issubclass(cls, Game) and name == "seats":
            flows.flow(range_of(self, flows.new(Fact.SEAT_COUNT)), found)
        elif issubclass(cls, Game) and name == "players":
            flows.add(found, int, Fact.AMOUNT, Fact.SEAT_COUNT)
        elif isinstance(member, property | functools.cached_property):
            getter = member.fget if isinstance(member, property) else member.func
            if isinstance(getter, FunctionType) and issubclass(cls, HOLDERS) and not is_authors(getter):
                self._call_library(getter, [], {}, found, contents)
            else:
                self._call_known(Known(getter, True), [], {}, found)
        elif isinstance(member, FunctionType | staticmethod | classmethod):
            flows.add(found, Known(getattr(member, "__func__", member), not isinstance(member, staticmethod)))
        elif issubclass(cls, enum.Enum) and name in ("name", "value"):
            for each in cls:
                flows.lift(getattr(each, name), found)
        elif is_authors(cls):
            flows.flow(flows.field(cls, name), found)
            if member is not None and not hasattr(member, "__get__"):
                flows.lift(member, found)
        elif cls is not NoneType and name in (hints := _library_hints(cls)):
            flows.declare(hints[name], found, dict.fromkeys(getattr(cls, "__parameters__", ()), contents))

    def assign(self, var: Var, name: str, value: Var) -> None:
        def store(owner: object) -> None:
            cls = owner.cls if isinstance(owner, Collection) else owner
            if isinstance(cls, type) and is_authors(cls):
                if isinstance(member := member_of(cls, name), property):
                    self._call_known(Known(member.fset, True), [value], {}, Var())
                else:
                    self.flows.flow(value, self.flows.field(cls, name))

        self.flows.watch(var, store)

    # Calls

    def call(self, callee: Var, arguments: Sequence[Var], keywords: Mapping[str, Var]) -> Var:
        result, where, called = Var(), self.where, set()

        def connect(value: object) -> None:
            if isinstance(value, Known) and (key := (id(value.thing), value.is_bound)) not in called:
                called.add(key)
                self.where, before = where, self.where
                self._call_known(value, arguments, keywords, result)
                self.where = before
            elif value is Fact.UNLISTED:
                self._call_unknown(arguments, result)

        self.flows.watch(callee, connect)
        return result

    def call_method(self, var: Var, name: str, arguments: Sequence[Var], keywords: Mapping[str, Var]) -> Var:
        flows, result = self.flows, Var()
        objects, plain, is_made = Var(), self._read(var), False
        contents: dict[object, Var] = {}

        def connect(value: object) -> None:
            nonlocal is_made
            member = member_of(value.cls, name) if isinstance(value, Collection) else None
            if name == "_replace":
                self.made.add(value)
                flows.add(result, value)
            if value is Fact.UNLISTED and name not in ("pop", "popleft", "get"):
                var.copies += (result,)
            if value is str:
                flows.add(result, *([] if name.startswith(("is", "split")) else [str]), Fact.UNLISTED)
            elif not isinstance(value, Collection) or (
                isinstance(member, FunctionType) and is_authors(member)
            ):
                flows.add(objects, value)
            elif isinstance(member, FunctionType) and issubclass(value.cls, HOLDERS):
                value.is_changed |= name in _BOARD_CHANGES
                if member not in contents:
                    self._call_library(
                        member, arguments, keywords, result, contents.setdefault(member, Var())
                    )
                flows.flow(value.items, contents[member])
                if name == "fill" and arguments:
                    flows.flow(arguments[-1], value.items)
            else:
                if name in ("pop", "popleft", "get", "setdefault"):
                    flows.flow(value.items, plain)
                if not is_made:
                    is_made = True
                    flows.flow(call_collection_method(self, var, name, arguments, keywords), result)

        flows.watch(var, connect)
        flows.flow(plain, result)
        return flows.flow(self.call(self.attribute(objects, name), arguments, keywords), result)

    def _call_known(
        self, callee: Known, arguments: Sequence[Var], keywords: Mapping[str, Var], result: Var
    ) -> None:
        flows, thing = self.flows, callee.thing
        origin = typing.get_origin(thing) or thing
        if thing is Game.shuffle:
            self.shuffled += [*arguments, *keywords.values()]
        if isinstance(thing, Signature) or (isinstance(origin, type | FunctionType) and is_authors(origin)):
            self._call_function(Known(origin, callee.is_bound), arguments, keywords, result)
        elif isinstance(origin, type) and origin.__module__.startswith("playtable."):
            flows.declare(thing, result)
        elif isinstance(thing, FunctionType) and thing.__module__.startswith("playtable."):
            self._call_library(thing, arguments[not callee.is_bound :], keywords, result, None)
        elif (found := call_builtin(self, origin, arguments, keywords)) is not None:
            flows.flow(found, result)
        else:
            self._call_unknown(arguments, result)

    def _call_unknown(self, arguments: Sequence[Var], result: Var) -> None:
        self.flows.add(result, Fact.UNLISTED)
        for argument in arguments:
            self.change(argument)
            argument.copies += (result,)
        result.inputs += tuple(arguments)

    def _call_library(
        self,
        method: FunctionType,
        arguments: Sequence[Var],
        keywords: Mapping[str, Var],
        result: Var,
        contents: Var | None,
    ) -> None:
        """Follow a method by its annotations. Its type variable is `contents`, or else what it is given."""
        hints = _library_hints(method)
        names = method.__code__.co_varnames[1 : method.__code__.co_argcount]
        variables: dict[Any, Var] = collections.defaultdict(lambda: contents or Var())

        def match(annotation: Any, given: Var) -> None:
            kind, parts, marks = read_annotation(annotation)
            if SEAT_MARK in marks:
                self.used_as_seats.append(given)
            elif isinstance(kind, typing.TypeVar) and contents is None:
                self.flows.flow(given, variables[kind])
            elif kind is typing.Union:
                for part in parts:
                    match(part, given)
            elif len(parts) == 1:
                match(parts[0], self.items(given))

        for name, given in [*zip(names, arguments, strict=False), *keywords.items()]:
            match(hints.get(name), given)
            if method is Game.finish and name in ("scores", "returns"):
                self.put(given, self.flows.new(Fact.SEAT), Var())
        for parameter in getattr(hints.get("return"), "__parameters__", [hints.get("return")]):
            variables[parameter] = variables[parameter]
        self.flows.declare(hints.get("return"), result, variables)


def _specialised(generic: Known, argument: object) -> Known:
    """Return `Board[Seat]` for `Board` and `Seat`."""
    is_holder = isinstance(argument, Known) and generic.thing in HOLDERS
    return Known(generic.thing[argument.thing]) if is_holder and isinstance(argument, Known) else generic
