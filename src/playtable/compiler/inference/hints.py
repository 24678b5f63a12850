"""Annotations as types. A loose annotation, one that fits many layouts, gives None."""

from __future__ import annotations

import collections.abc
import enum
import functools
import types
import typing
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from playtable.compiler.inference import relations
from playtable.compiler.live import evaluate_annotation, hints_of, is_foreign, namespace_of
from playtable.compiler.prelude import STAND_INS, raw
from playtable.compiler.prelude.mixtures import ListOrTuple
from playtable.compiler.primitives import Buffer, Flags, Floats, Mark
from playtable.compiler.types import (
    BITS,
    BOOL,
    BUFFER,
    FLAGS,
    FLOAT,
    FLOATS,
    INT,
    LINKED,
    NEVER,
    NONE,
    STR,
    Array,
    Choice,
    Enumeration,
    Instance,
    Tuple,
    Type,
    is_enumerable,
    present,
)

SCALARS: dict[Any, Type] = {int: INT, float: FLOAT, bool: BOOL, str: STR, type(None): NONE}
_SPECIAL: dict[Any, Type] = {
    **SCALARS,
    typing.NoReturn: NEVER,
    typing.Never: NEVER,
    Buffer: BUFFER,
    Floats: FLOATS,
    Flags: FLAGS,
}
_WRAPPERS = (typing.Final, typing.ClassVar)
_DEEPEST = 12


def is_audience(annotation: Any) -> bool:
    return Mark.AUDIENCE in getattr(annotation, "__metadata__", ())


def is_shown(annotation: Any) -> bool:
    return Mark.SHOWN in getattr(annotation, "__metadata__", ())


def parameters_of(cls: type) -> tuple[Any, ...]:
    parameters = getattr(cls, "__parameters__", ())
    return parameters if isinstance(parameters, tuple) else ()


def variables_of(instance: Instance) -> dict[Any, Type]:
    return dict(zip(parameters_of(instance.cls), instance.arguments, strict=True))


@functools.lru_cache(maxsize=4096)
def upcast(instance: Instance, base: type) -> Instance | None:
    """The same object seen as its base class, with that class's type arguments."""
    if instance.cls is base:
        return instance
    if base not in instance.cls.__mro__:
        return None
    if not parameters_of(base):
        return Instance(base, ())
    reader = Reader.of(instance.cls, variables_of(instance))
    for parent in vars(instance.cls).get("__orig_bases__", instance.cls.__bases__):
        if base in getattr(typing.get_origin(parent) or parent, "__mro__", ()):
            seen = reader.type_of(parent)
            return upcast(seen, base) if isinstance(seen, Instance) else None
    return None


@dataclass(slots=True)
class Reader:
    """Reads the annotations of one function or class."""

    module: dict[str, Any]
    own: dict[str, Any]
    variables: Mapping[Any, Type] = field(default_factory=dict)
    linked: type | None = None
    settles: bool = False
    """Whether `Sequence` and `Mapping` are taken to mean a tuple and a dict."""
    depth: int = 0

    @staticmethod
    def of(owner: Any, variables: Mapping[Any, Type], linked: type | None = None) -> Reader:
        return Reader(*namespace_of(owner), variables, linked)

    def type_of(self, annotation: Any) -> Type | None:
        annotation = evaluate_annotation(annotation, self.module, self.own)
        if isinstance(annotation, type) or annotation in (typing.NoReturn, typing.Never):
            return _SPECIAL.get(annotation) or self._of_class(annotation, ())
        if isinstance(annotation, typing.TypeVar):
            return self.variables.get(annotation)
        if isinstance(annotation, typing.NewType):
            return self.type_of(annotation.__supertype__)
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin is typing.Annotated:
            return BITS if Mark.BITS in arguments[1:] else self.type_of(arguments[0])
        if origin in _WRAPPERS:
            return self.type_of(arguments[0])
        if origin is typing.Literal:
            return self._union([type(argument) for argument in arguments])
        if origin in (typing.Union, types.UnionType):
            return self._union(arguments)
        if isinstance(origin, type):
            return self._of_class(origin, arguments)
        if type(annotation).__name__ == "TypeAliasType" and self.depth < _DEEPEST:
            return replace(self, depth=self.depth + 1).type_of(annotation.__value__)
        return None

    def _all(self, annotations: collections.abc.Iterable[Any]) -> tuple[Type, ...] | None:
        found = [self.type_of(annotation) for annotation in annotations]
        return None if None in found else tuple(filter(None, found))

    def _union(self, members: collections.abc.Sequence[Any]) -> Type | None:
        found = self._all(members)
        if found is not None and LINKED in found:
            return LINKED
        joined = None if found is None else relations.join_all(found)
        # Left loose, a function is compiled once for lists and once for tuples.
        return None if joined and getattr(present(joined), "cls", None) is ListOrTuple else joined

    def _of_class(self, cls: type, arguments: tuple[Any, ...]) -> Type | None:
        if cls is self.linked:
            return LINKED
        if issubclass(cls, enum.Enum):
            return Enumeration(cls) if is_enumerable(cls) else None
        if cls is type:
            inner = self._all(arguments)
            return Choice(inner[0].cls) if inner and isinstance(inner[0], Instance) else None
        if self.settles and cls is collections.abc.Sequence:
            return self._of_class(tuple, (*arguments, ...))
        if self.settles and cls is collections.abc.Mapping:
            return self._of_class(dict, arguments)
        if issubclass(cls, tuple):
            return self._of_tuple(cls, arguments)
        found = self._all(arguments)
        if found is None:
            return None
        if cls is raw.Array:
            return Array(found[0], True)
        if cls in STAND_INS:
            cls = STAND_INS[cls]
        elif is_foreign(cls) or getattr(cls, "_is_protocol", False) or issubclass(cls, tuple(STAND_INS)):
            return None
        return Instance(cls, found) if len(found) == len(parameters_of(cls)) else None

    def _of_tuple(self, cls: type, arguments: tuple[Any, ...]) -> Type | None:
        if cls is not tuple:
            hints = hints_of(cls)
            names = getattr(cls, "_fields", ())
            if self.depth >= _DEEPEST or not names or any(name not in hints for name in names):
                return None
            inner = Reader(*namespace_of(cls), depth=self.depth + 1)
            items = inner._all([hints[name] for name in names])
            return None if items is None else Tuple(items, cls)
        if ... in arguments:
            item = self.type_of(arguments[0])
            return None if item is None else Array(item, False)
        items = self._all(arguments)
        return Tuple(items, tuple) if items else None

    def match(self, annotation: Any, actual: Type, found: dict[Any, Type]) -> None:
        """Note in `found` what the type variables of an annotation must be, for it to describe `actual`."""
        annotation = evaluate_annotation(annotation, self.module, self.own)
        if isinstance(annotation, typing.TypeVar):
            found[annotation] = relations.join(found.get(annotation, NEVER), actual) or actual
            return
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        pairs: collections.abc.Iterable[tuple[Any, Type]] = ()
        if origin in (typing.Union, types.UnionType):
            pairs = [(argument, present(actual)) for argument in arguments]
        elif isinstance(actual, Instance):
            pairs = zip(arguments, actual.arguments, strict=False)
        elif isinstance(actual, Array):
            pairs = [(argument, actual.item) for argument in arguments[:1]]
        elif isinstance(actual, Tuple) and arguments:
            fixed = origin is tuple and ... not in arguments
            pairs = zip(arguments if fixed else arguments[:1] * len(actual.items), actual.items, strict=False)
        for argument, part in pairs:
            if part is not NEVER:
                self.match(argument, part, found)
