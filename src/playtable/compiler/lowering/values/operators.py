"""Arithmetic, and the same operators on containers and objects."""

from __future__ import annotations

import ast
import operator
from typing import Any

from playtable.compiler.inference.classes import INTS_AS_FLOATS
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import integer, symbol
from playtable.compiler.lowering.values import (
    constants,
    containers,
    conversions,
    enums,
    iteration,
    members,
    mixtures,
    strings,
    text,
    tuples,
    unions,
    wide_ints,
)
from playtable.compiler.prelude import numbers, sequences
from playtable.compiler.prelude.lists import List
from playtable.compiler.prelude.sets import FrozenSet
from playtable.compiler.types import (
    BITS,
    BOOL,
    FLOAT,
    INT,
    WIDE,
    Array,
    Enumeration,
    Symbol,
    Tuple,
    fits_word,
    is_flag,
    is_number,
    plain,
)

_NAMES: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.MatMult: "matmul",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
}
_BITWISE = ("and", "or", "xor")
_CHECKED = ("add", "sub", "mul")
_ON_INTS: dict[str, Any] = {
    "floordiv": numbers.floor_divide,
    "mod": numbers.modulo,
    "pow": numbers.power,
    "lshift": numbers.shift_left,
    "rshift": numbers.shift_right,
    "truediv": numbers.true_divide,
}
_ON_FLOATS: dict[str, Any] = {
    "floordiv": numbers.float_floor_divide,
    "mod": numbers.float_modulo,
    "pow": numbers.float_power,
    "truediv": numbers.divide,
}
_LARGEST_FOLDED = 10_000
"""A larger exponent, shift or repeat is left to run time, so that compiling it cannot hang."""


def _has_method(cx: Builder, value: Value, name: str) -> bool:
    if isinstance(value.type, Enumeration):
        return enums.own_method(value.type, name) is not None
    if isinstance(value.type, Tuple):
        return name in vars(value.type.cls) and value.type.cls is not tuple
    return members.has_member(cx, value.type, name)


def _present(cx: Builder, value: Value) -> Value:
    return conversions.unwrap(cx, value, TypeError, "unsupported operand type: 'NoneType'")


def _folded(cx: Builder, name: str, *operands: Value) -> Value | None:
    sizes = [abs(each.value) for each in operands if isinstance(each, Const) and each.type in (INT, WIDE)]
    is_repeat = name == "mul" and len(sizes) == 1
    if (name in ("pow", "lshift") or is_repeat) and sizes and sizes[-1] > _LARGEST_FOLDED:
        return None
    if any(operand.type is BITS for operand in operands):
        return None
    return constants.folded(cx, getattr(operator, f"__{name}__"), *operands)


def in_place(cx: Builder, op: ast.operator, left: Value, right: Value) -> Value:
    left, method = _present(cx, left), f"__i{_NAMES[type(op)]}__"
    if unions.is_union(left):
        return unions.split(cx, left, lambda own: in_place(cx, op, own, right))
    if mixtures.is_mixture(left):
        return mixtures.in_place(cx, op, left, right)
    return (
        cx.call_method(left, method, right) if _has_method(cx, left, method) else binary(cx, op, left, right)
    )


def binary(cx: Builder, op: ast.operator, left: Value, right: Value) -> Value:
    name = _NAMES[type(op)]
    is_union = name == "or" and any(isinstance(side.type, Symbol) for side in (left, right))
    if is_union and isinstance(left, Const) and isinstance(right, Const):
        return symbol(left.value | right.value)
    left, right = _present(cx, left), _present(cx, right)
    if unions.is_union(left):
        return unions.split(cx, left, lambda own: binary(cx, op, own, right))
    if unions.is_union(right):
        return unions.split(cx, right, lambda own: binary(cx, op, left, own))
    if name in ("add", "sub", *_BITWISE):
        containers.require_alike(cx, left, right)
    if found := _folded(cx, name, left, right):
        return found
    left = containers.as_set_if_view(cx, left)
    if name in ("sub", "and") and iteration.is_a(left.type, FrozenSet):
        right = containers.searchable(right)
    right = containers.as_set_if_view(cx, right)
    if name in _BITWISE and left.type is right.type and is_flag(left.type):
        return enums.flag_from(
            cx, left.type, cx.raw(name, INT, enums.value_of(cx, left), enums.value_of(cx, right))
        )
    is_added_to_mixture = name == "add" and iteration.is_a(left.type, List) and mixtures.is_mixture(right)
    if _has_method(cx, left, f"__{name}__") and not is_added_to_mixture:
        return cx.call_method(left, f"__{name}__", right)
    if _has_method(cx, right, f"__r{name}__"):
        return cx.call_method(right, f"__r{name}__", left)
    first, second = left.type, right.type
    if is_number(first) and is_number(second) and (found := _on_numbers(cx, name, left, right)):
        return found
    if BITS in (first, second) and (found := _on_bits(cx, name, left, right)):
        return found
    if name == "add" and any(map(text.is_string, (first, second))) and any(map(is_number, (first, second))):
        cx.fail(cx.site(TypeError, "a string and a number cannot be added"))
    if name in ("add", "mul") and (text.is_string(first) or text.is_string(second)):
        return strings.combined(cx, name, left, right)
    if name == "mul" and isinstance(second, Tuple | Array):
        left, right, first = right, left, second
    if isinstance(first, Tuple | Array) and (found := _on_tuples(cx, name, left, right)):
        return found
    cx.worklist.mode.could_keep_apart |= FLOAT in (first, second)
    cx.mismatch(
        f"This operator does not apply to a {left.type} and a {right.type}.", "Convert one of them first."
    )


def _on_numbers(cx: Builder, name: str, left: Value, right: Value) -> Value | None:
    if name in _BITWISE and left.type is BOOL and right.type is BOOL:
        return cx.raw(f"{name}.bool", BOOL, left, right)
    is_negative_power = name == "pow" and isinstance(right, Const) and right.value < 0
    common = FLOAT if FLOAT in (plain(left.type), plain(right.type)) or is_negative_power else INT
    if (
        common is INT
        and (WIDE in (left.type, right.type) or wide_ints.makes_one(cx, name, left, right))
        and (found := wide_ints.binary(cx, name, left, right))
    ):
        return found
    may_be_ints = _may_be_int(cx, left) and _may_be_int(cx, right) and name in (*_CHECKED, "pow")
    left, right = conversions.as_number(cx, left, common), conversions.as_number(cx, right, common)
    if common is FLOAT:
        if name in _CHECKED:
            result = cx.raw(f"f{name}", FLOAT, left, right)
        elif name in _ON_FLOATS:
            result = cx.call_function(_ON_FLOATS[name], left, right)
        else:
            return None
        if may_be_ints and cx.facts.get(INTS_AS_FLOATS):
            cx.call_function(numbers.require_exact, result, left, right)
        return result
    if name in _CHECKED:
        return _checked(cx, name, left, right)
    if name in _BITWISE:
        return cx.raw(name, INT, left, right)
    divisor = right.value if name in ("floordiv", "mod") and isinstance(right, Const) else 0
    if divisor > 0 and divisor.bit_count() == 1 and fits_word(divisor):
        shift, mask = integer(divisor.bit_length() - 1), integer(divisor - 1)
        return cx.raw("and", INT, left, mask) if name == "mod" else cx.raw("ashr", INT, left, shift)
    return cx.call_function(_ON_INTS[name], left, right) if name in _ON_INTS else None


def _may_be_int(cx: Builder, operand: Value) -> bool:
    is_float = isinstance(operand, Const) and operand.type is FLOAT and not operand.value.is_integer()
    return cx.frame.is_authors and not is_float


def _checked(cx: Builder, name: str, left: Value, right: Value) -> Value:
    site = cx.limit(OverflowError, "the result does not fit in 64 bits")
    return cx.emit(Op.CHECKED, INT, left, right, detail=name, site=site)


def _on_bits(cx: Builder, name: str, left: Value, right: Value) -> Value | None:
    if name in _BITWISE:
        return cx.raw(
            f"bits.{name}", BITS, conversions.coerce(cx, left, BITS), conversions.coerce(cx, right, BITS)
        )
    if name in ("lshift", "rshift") and left.type is BITS:
        places = conversions.coerce(cx, right, INT)
        cx.require(cx.raw("sge", BOOL, places, integer(0)), ValueError, "negative shift count")
        return cx.raw(f"bits.{name}", BITS, left, places)
    return None


def _on_tuples(cx: Builder, name: str, left: Value, right: Value) -> Value | None:
    if name == "mul" and is_number(right.type):
        return cx.call_function(sequences.repeat_tuple, left, right)
    if name != "add" or not isinstance(right.type, Tuple | Array):
        return None
    if isinstance(left.type, Tuple) and isinstance(right.type, Tuple):
        return tuples.pack(cx, [item for side in (left, right) for item in tuples.items_of(cx, side) or ()])
    return cx.call_function(sequences.add_tuples, left, right)


def unary(cx: Builder, op: ast.unaryop, value: Value) -> Value:
    name, value = _NAMES[type(op)], _present(cx, value)
    if unions.is_union(value):
        return unions.split(cx, value, lambda own: unary(cx, op, own))
    if found := _folded(cx, name, value):
        return found
    if _has_method(cx, value, f"__{name}__"):
        return cx.call_method(value, f"__{name}__")
    if name == "invert" and is_flag(value.type):
        return enums.other_flags(cx, value)
    if value.type is BITS and name == "invert":
        return cx.raw("bits.not", BITS, value)
    if value.type is WIDE:
        return wide_ints.unary(cx, name, value)
    if plain(value.type) is FLOAT and name != "invert":
        value = conversions.coerce(cx, value, FLOAT)
        return value if name == "pos" else cx.raw("fneg", FLOAT, value)
    if plain(value.type) not in (INT, BOOL):
        cx.mismatch(f"This operator does not apply to a {value.type}.", "Convert it first.")
    value = conversions.as_operand(cx, value, INT)
    if name == "invert":
        return cx.raw("xor", INT, value, integer(-1))
    return value if name == "pos" else _checked(cx, "sub", integer(0), value)
