"""Reading what an annotation says about an attribute's values."""

from __future__ import annotations

import types
import typing
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from playtable.compiler.inference.declarations import declarations_of
from playtable.compiler.live import evaluate_annotation, hints_of, namespace_of
from playtable.rules.annotations import SEAT_MARK


@dataclass(frozen=True)
class Hint:
    classes: tuple[type, ...] = ()
    arguments: tuple[Any, ...] = ()
    literals: tuple[Any, ...] = ()
    is_seat: bool = False
    may_be_none: bool = False

    def argument(self, place: int) -> Hint:
        return hint_from(self.arguments[place]) if place < len(self.arguments) else Hint()


def hint_from(annotation: Any) -> Hint:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if isinstance(annotation, typing.NewType):
        return hint_from(annotation.__supertype__)
    if type(annotation).__name__ == "TypeAliasType":
        return hint_from(annotation.__value__)
    if origin is Annotated:
        is_seat = any(isinstance(mark, str) and mark == SEAT_MARK for mark in arguments[1:])
        return replace(hint_from(arguments[0]), is_seat=is_seat)
    if origin is typing.Final:
        return hint_from(arguments[0])
    if origin is Literal:
        present = tuple(value for value in arguments if value is not None)
        return Hint(tuple(dict.fromkeys(map(type, present))), (), present, may_be_none=None in arguments)
    if origin in (typing.Union, types.UnionType):
        hints = [hint_from(argument) for argument in arguments if argument is not type(None)]
        joined = hints[0] if len(hints) == 1 else Hint(tuple(cls for each in hints for cls in each.classes))
        return replace(joined, may_be_none=type(None) in arguments)
    cls = origin or annotation
    if not isinstance(cls, type) or cls in (Any, object, type(None)):
        return Hint()
    return Hint((cls,), arguments)


def attribute_hints(cls: type) -> dict[str, Hint]:
    """From annotations in the class's body, on assignments to `self`, and on `__init__`'s parameters."""
    annotations: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        declared = declarations_of(base)
        for name, text in {**declared.from_parameters, **declared.annotations}.items():
            if name in declared.assigned:
                annotations[name] = evaluate_annotation(text, *namespace_of(base))
    annotations |= hints_of(cls)
    return {
        name: hint_from(annotation)
        for name, annotation in annotations.items()
        if not name.startswith("_") and typing.get_origin(annotation) is not typing.ClassVar
    }
