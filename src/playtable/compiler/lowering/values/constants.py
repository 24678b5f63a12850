"""Live values that the code names: literals, globals, class attributes and defaults."""

from __future__ import annotations

import types
from collections.abc import Callable, Hashable
from typing import Any

from playtable.compiler.inference.hints import SCALARS
from playtable.compiler.inference.live_types import Untypable, is_symbol
from playtable.compiler.ir import Const, Value
from playtable.compiler.live import is_foreign
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import Bound, Bundle, symbol
from playtable.compiler.types import (
    BITS,
    FLOAT,
    INT,
    STR,
    TEXT,
    WIDE,
    Enumeration,
    Scalar,
    Type,
    Union,
    is_empty,
    present,
    type_of_int,
)

PLAIN_VALUES = "Keep to numbers, strings, enums, containers of those, and objects of your own classes."

_CONVERTERS: dict[Type, Callable[[Any], object]] = {
    INT: int,
    WIDE: int,
    BITS: int,
    FLOAT: float,
    STR: str.__str__,
}


def constant(cx: Builder, value: object, what: str = "This value", expected: Type | None = None) -> Value:
    if type(value) is int and cx.frame.is_authors:
        return Const(value, type_of_int(value))
    if type(value) in SCALARS:
        return Const(value, SCALARS[type(value)])
    if is_symbol(value):
        return symbol(value)
    if isinstance(value, types.MethodType):
        return Bound(constant(cx, value.__self__, what), value.__name__, constant(cx, value.__func__, what))
    live_types = cx.worklist.live_types
    if expected is not None and not is_empty(present(expected)) and live_types.conforms(value, expected):
        return admitted(cx, typed(value, present(expected)))
    try:
        return admitted(cx, Const(value, live_types.infer([value], ("constant", id(value)))))
    except Untypable as found:
        if type(value) is tuple:
            return Bundle([constant(cx, item, what) for item in value])
        if is_foreign(type(value)) and isinstance(value, Hashable) and not isinstance(value, frozenset):
            return symbol(value)
        cx.refuse(
            f"{what} holds {found}, which compiled code cannot lay out.",
            PLAIN_VALUES,
        )


def admitted(cx: Builder, value: Const) -> Const:
    """Lowering takes a class with no known objects to have none, so these must be known at once."""
    if not isinstance(value.type, Scalar):
        cx.classes.admit(value.value, value.type)
    return value


def typed(value: Any, of: Type) -> Const:
    """A live value as a type that it conforms to."""
    convert = None if value is None else _CONVERTERS.get(present(of))
    return Const(value if convert is None else convert(value), of)


def is_simple(value: Value) -> bool:
    """Whether a value is a constant that Python's own operators may be applied to while compiling."""
    if not isinstance(value, Const):
        return False
    items = value.value if type(value.value) is tuple else [value.value]
    return (
        all(type(item) in SCALARS for item in items)
        and value.type is not TEXT
        and not isinstance(present(value.type), Union)
    )


def folded(cx: Builder, compute: Callable[..., object], *operands: Value) -> Value | None:
    """The result of an operation on simple constants, unless it fails and so must fail at run time."""
    if not all(map(is_simple, operands)):
        return None
    try:
        result = compute(*(operand.value for operand in operands if isinstance(operand, Const)))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None
    return constant(cx, result) if type(result) in (*SCALARS, tuple) else None


def is_comparable(value: Value) -> bool:
    """Whether a value is a constant that is known by its equality."""
    return is_simple(value) or (isinstance(value, Const) and isinstance(value.type, Enumeration))
