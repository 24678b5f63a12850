"""The types of live values: finding one, and testing a value against one."""

from __future__ import annotations

import collections
import contextlib
import enum
import functools
import types
import typing
from collections.abc import Hashable, Sequence
from typing import Any

from playtable.compiler.inference.declarations import declarations_of
from playtable.compiler.inference.facts import Facts
from playtable.compiler.inference.hints import SCALARS, Reader, parameters_of, upcast, variables_of
from playtable.compiler.inference.relations import holes_between, join_all, join_or_mix, mentions
from playtable.compiler.live import ATOMS, GETTERS, MEMOISED, attributes_of, is_foreign
from playtable.compiler.prelude import STAND_INS, is_prelude
from playtable.compiler.prelude.live import Contents, Storage, TupleItems
from playtable.compiler.prelude.mixtures import ListOrTuple
from playtable.compiler.records import Record, class_for, could_be_record
from playtable.compiler.types import (
    BITS,
    BOOL,
    EXACT,
    FLOAT,
    INT,
    LINKED,
    MIXED,
    NONE,
    STR,
    TEXT,
    WIDE,
    Array,
    Choice,
    Enumeration,
    Hole,
    Instance,
    Optional,
    Symbol,
    Tuple,
    Type,
    Union,
    fits_word,
    is_empty,
    is_enumerable,
    optional,
    present,
    type_of_int,
)

_LONGEST_FIXED = 4
_DEEPEST = 16


class Untypable(Exception):
    """No one type fits. The message says what was found."""


def is_symbol(value: object) -> bool:
    """Whether a value is a function, class, module or the like: something to name, not to lay out."""
    if (
        isinstance(value, (type, types.ModuleType, *GETTERS, MEMOISED, functools.partial))
        or typing.get_origin(value) is not None
    ):
        return True
    return isinstance(value, types.FunctionType | types.BuiltinFunctionType | types.MethodDescriptorType) or (
        getattr(type(value), "is_routine", False) is True
    )


def parts_of_tuple(value: Any) -> Sequence[Any]:
    return (value.__func__, value.__self__) if isinstance(value, types.MethodType) else value


class LiveTypes:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._generics: dict[int, tuple[object, Instance]] = {}

    def infer(self, values: Sequence[Any], site: Hashable, depth: int = 0, *, mixes: bool = True) -> Type:
        """One type for all these values. `site` names the holes, where containers are empty."""
        if depth > _DEEPEST:
            raise Untypable("containers nested without end")
        there = [value for value in values if value is not None]
        if not there:
            if depth == 0 and values:
                return NONE
            return optional(self.facts.hole(site)) if values else self.facts.hole(site)
        groups: dict[type, list[Any]] = {}
        for value in there:
            groups.setdefault(types.FunctionType if is_symbol(value) else type(value), []).append(value)
        found = [self._infer_alike(cls, group, site, depth + 1) for cls, group in groups.items()]
        joined = join_or_mix(*found) if mixes else join_all(found)
        if joined is None:
            raise Untypable(" and ".join(dict.fromkeys(map(str, found))))
        return optional(joined) if len(there) < len(values) else joined

    def _infer_alike(self, cls: type, values: list[Any], site: Hashable, depth: int) -> Type:
        if cls is int and WIDE in map(type_of_int, (min(values), max(values))):
            return WIDE
        if cls in SCALARS:
            return SCALARS[cls]
        if cls is types.FunctionType:
            symbols = [Symbol(value) for value in values]
            joined = join_all(symbols)
            assert joined is not None
            return Choice(site) if isinstance(joined, Choice) and not isinstance(joined.key, type) else joined
        if is_enumerable(cls):
            return Enumeration(cls)
        if issubclass(cls, tuple) or cls is types.MethodType:
            return self._infer_tuples(cls, [parts_of_tuple(value) for value in values], site, depth)
        if cls in STAND_INS:
            return self._infer_records(values, site, depth) or self._infer_containers(
                cls, values, site, depth
            )
        if is_foreign(cls) or issubclass(cls, (*STAND_INS, *SCALARS, enum.Enum)) or cls.__module__ == "numpy":
            raise Untypable(f"a `{cls.__name__}`")
        joined = join_all([self._infer_object(value, depth) for value in values])
        if joined is None:
            raise Untypable(f"`{cls.__name__}` objects with different type arguments")
        return joined

    def _infer_containers(self, cls: type, values: list[Any], site: Hashable, depth: int) -> Instance:
        columns = zip(*(self._columns(value) for value in values), strict=True)
        merged = [[item for part in column for item in part] for column in columns]
        arguments = [self.infer(items, (site, place), depth) for place, items in enumerate(merged)]
        return Instance(STAND_INS[cls], tuple(arguments))

    def _infer_records(self, values: list[Any], site: Hashable, depth: int) -> Type | None:
        """Dicts are records if their keys are names, and their values are not all of one kind."""
        if not all(map(could_be_record, values)):
            return None
        kinds = {type(item) for value in values for item in value.values()}
        is_mixed = len(values) > 1 and len(kinds & {bool, int, float}) > 1
        if not is_mixed and kinds & {bool, int, float, str} and kinds & {list, dict}:
            is_mixed = True  # Without looking further, since records may hold each other.
        try:
            if not is_mixed:
                table = self._infer_containers(dict, values, site, depth)
                if not isinstance(present(table.arguments[1]), Union):
                    return table
        except Untypable:
            pass
        return join_all(Instance(class_for(value), ()) for value in values)

    @staticmethod
    def _columns(container: Any) -> list[list[Any]]:
        """A container's contents, a list for each of its type arguments."""
        if isinstance(container, range):
            return []
        if not isinstance(container, dict) or isinstance(container, collections.Counter):
            return [list(container)]
        factory = getattr(container, "default_factory", None)
        return [list(container), [*container.values(), *([] if factory is None else [factory()])]]

    def _infer_tuples(self, cls: type, values: list[Sequence[Any]], site: Hashable, depth: int) -> Type:
        if cls not in (tuple, types.MethodType) and (declared := Reader.of(cls, {}).type_of(cls)):
            return declared
        lengths = {len(value) for value in values}
        if cls is tuple and (len(lengths) > 1 or max(lengths) > _LONGEST_FIXED):
            try:
                return Array(
                    self.infer(
                        [item for value in values for item in value], (site, 0), depth, mixes=len(lengths) > 1
                    ),
                    False,
                )
            except Untypable:
                if len(lengths) > 1:
                    raise
        columns = zip(*values, strict=True)
        return Tuple(tuple(self.infer(column, (site, at), depth) for at, column in enumerate(columns)), cls)

    def _infer_object(self, value: object, depth: int) -> Instance:
        """The type arguments of a generic object follow from its annotated attributes, or stay holes."""
        if known := self._settled_type(value):
            return known
        cls = type(value)
        unknown = Instance(cls, tuple(Hole((id(value), each)) for each in parameters_of(cls)))
        self._generics[id(value)] = value, unknown
        for base in cls.__mro__:
            seen = upcast(unknown, base)
            if seen is not None and seen.arguments and not is_foreign(base):
                found = self._type_arguments(value, base, depth)
                for variable, hole in variables_of(seen).items():
                    if variable in found:
                        self.identify(hole, found[variable])
        return self._settled_type(value) or unknown

    def _type_arguments(self, value: object, base: type, depth: int) -> dict[Any, Type]:
        found: dict[Any, Type] = {}
        declared, reader = declarations_of(base), Reader.of(base, {})
        for name, held in attributes_of(value).items():
            if annotation := declared.annotations.get(name) or declared.from_parameters.get(name):
                with contextlib.suppress(Untypable):
                    reader.match(annotation, self.infer([held], (id(value), name), depth), found)
        return found

    def _settled_type(self, value: object) -> Instance | None:
        """One object has one type, wherever it is found."""
        cls = type(value)
        if not parameters_of(cls):
            return Instance(cls, ())
        if id(value) in self._generics:
            known: Type | None = self.facts.resolve(self._generics[id(value)][1])
        else:
            alias = getattr(value, "__orig_class__", None)
            known = alias and Reader.of(cls, {}).type_of(alias)
        return known if isinstance(known, Instance) else None

    def identify(self, first: Type, second: Type) -> bool:
        """Fill in the holes that keep two types apart, and say whether they are now the same."""
        holes = holes_between(self.facts.resolve(first), self.facts.resolve(second))
        for hole, content in holes or ():
            content = self.facts.resolve(content)
            if self.facts.resolve(hole) is hole and not mentions(content, hole):
                self.facts.set(hole, content)
        return self.facts.resolve(first) is self.facts.resolve(second)

    def exact_type(self, value: Any, seen_as: Instance) -> Instance:
        """The type of an object itself, given that of the place where it was found."""
        if is_prelude(seen_as.cls):
            return seen_as
        if Record in seen_as.cls.__mro__:
            return Instance(class_for(value), ())
        if known := self._settled_type(value):
            return known
        stated = seen_as.arguments
        if len(stated) == len(parameters_of(type(value))) and not any(map(is_empty, stated)):
            guess = Instance(type(value), stated)
            if upcast(guess, seen_as.cls) is seen_as:
                self._generics[id(value)] = value, guess
        return self._infer_object(value, 0)

    def conforms(self, value: Any, to: Type) -> bool:
        if isinstance(to, Optional):
            return value is None or self.conforms(value, to.inner)
        if isinstance(to, Union):
            return any(self.conforms(value, member) for member in to.members)
        if isinstance(to, Instance):
            return self._conforms_to_instance(value, to)
        if isinstance(to, Array):
            items = value.items if isinstance(value, Storage) else value
            return isinstance(value, Storage if to.raw else tuple) and self._all_conform(items, to.item)
        if isinstance(to, Tuple):
            parts = parts_of_tuple(value)
            if not isinstance(value, to.cls) or len(parts) != len(to.items):
                return False
            return all(self.conforms(*pair) for pair in zip(parts, to.items, strict=True))
        if isinstance(to, Enumeration):
            return type(value) is to.cls
        if isinstance(to, Symbol):
            return is_symbol(value) and Symbol(value) is to
        if isinstance(to, Choice):
            return is_symbol(value)
        return _conforms_to_scalar(value, to)

    def member_for(self, value: Any, of: Union) -> Type:
        """The member of a union that a live value is held as."""
        fitting = [member for member in of.members if self.conforms(value, member)]
        return min(fitting, key=lambda member: (member is not SCALARS.get(type(value)), member is FLOAT))

    def _all_conform(self, values: Any, to: Type) -> bool:
        return all(self.conforms(value, to) for value in values)

    def _conforms_to_instance(self, value: Any, to: Instance) -> bool:
        if to is MIXED:
            is_object = not isinstance(value, (*ATOMS, tuple, *STAND_INS)) and not is_symbol(value)
            return is_object and not is_foreign(type(value)) and type(value).__module__ != "numpy"
        if Record in to.cls.__mro__:
            return could_be_record(value) and to.cls in (Record, class_for(value))
        if not is_prelude(to.cls):
            seen = upcast(self.exact_type(value, to), to.cls) if to.cls in type(value).__mro__ else None
            return seen is to or (seen is not None and self.identify(seen, to))
        if isinstance(value, Contents | TupleItems):
            return True
        if to.cls is ListOrTuple:
            return type(value) in (list, tuple) and self._all_conform(value, to.arguments[0])
        if STAND_INS.get(type(value)) is not to.cls:
            return False
        return all(self._all_conform(*pair) for pair in zip(self._columns(value), to.arguments, strict=True))


def _conforms_to_scalar(value: Any, to: Type) -> bool:
    if to is INT:
        return isinstance(value, int) and fits_word(value)
    if to is WIDE:
        return isinstance(value, int) and fits_word(value >> 64)
    if to is FLOAT:
        return isinstance(value, float) or (isinstance(value, int) and abs(value) <= EXACT)
    if to is BITS:
        return isinstance(value, int) and value >= 0
    if to is BOOL:
        return isinstance(value, bool)
    if to is STR or to is TEXT:
        return isinstance(value, str)
    return to is LINKED or (to is NONE and value is None)
