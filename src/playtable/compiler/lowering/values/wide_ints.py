"""Integers of 128 bits, which hold the bit masks of a board of 64 squares or a few more.

Shifting left by a variable gives one, and so does a constant that needs it. Whatever meets one widens, as
it would to a float. Where only an `int` will do, it is narrowed, and CPython takes over if it does not fit.
"""

from __future__ import annotations

from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import integer
from playtable.compiler.lowering.values import conversions
from playtable.compiler.types import BOOL, INT, WIDE, fits_word

_BITS = 128
_TOO_WIDE = f"the result does not fit in {_BITS} bits"


def narrowed(cx: Builder, value: Value) -> Value:
    low = cx.raw("wide.low", INT, value)
    fits = cx.raw("wide.eq", BOOL, cx.raw("wide.from_int", WIDE, low), value)
    cx.assume(fits, OverflowError, "the result does not fit in 64 bits")
    return low


def makes_one(cx: Builder, name: str, left: Value, right: Value) -> bool:
    """Whether an operator on two ints is the author's way to set a bit whose place is not known."""
    is_shift = name == "lshift" or (name == "pow" and isinstance(left, Const) and left.value == 2)
    if not (is_shift and cx.worklist.mode.widens_shifts and cx.frame.is_authors) or isinstance(right, Const):
        return False
    cx.worklist.mode.has_widened = True
    return True


def binary(cx: Builder, name: str, left: Value, right: Value) -> Value | None:
    """The result of an operator on integers, or None if the operands are to be narrowed for it."""
    if name == "pow" and isinstance(left, Const) and left.value == 2:
        right = conversions.coerce(cx, right, INT)
        cx.assume(cx.raw("sge", BOOL, right, integer(0)), ValueError, "a negative power of an int is a float")
        name, left = "lshift", integer(1)
    if (
        name in ("floordiv", "mod")
        and isinstance(right, Const)
        and right.value > 1
        and right.value.bit_count() == 1
    ):
        is_mask = name == "mod"
        name, right = (
            ("and", Const(right.value - 1, WIDE))
            if is_mask
            else ("rshift", integer(right.value.bit_length() - 1))
        )
    if name in ("lshift", "rshift"):
        return _shifted(cx, name, conversions.coerce(cx, left, WIDE), conversions.coerce(cx, right, INT))
    if name not in ("add", "sub", "mul", "and", "or", "xor"):
        return None
    is_small = name == "and" and any(
        isinstance(side, Const) and side.value >= 0 and fits_word(side.value) for side in (left, right)
    )
    left, right = conversions.coerce(cx, left, WIDE), conversions.coerce(cx, right, WIDE)
    if name in ("add", "sub", "mul"):
        return cx.emit(Op.CHECKED, WIDE, left, right, detail=name, site=cx.limit(OverflowError, _TOO_WIDE))
    result = cx.raw(f"wide.{name}", WIDE, left, right)
    return cx.raw("wide.low", INT, result) if is_small else result


def _shifted(cx: Builder, name: str, number: Value, places: Value) -> Value:
    cx.require(cx.raw("sge", BOOL, places, integer(0)), ValueError, "negative shift count")
    is_short = cx.raw("slt", BOOL, places, integer(_BITS))
    amount = cx.raw("wide.from_int", WIDE, cx.emit(Op.SELECT, INT, is_short, places, integer(_BITS - 1)))
    if name == "rshift":
        return cx.raw("wide.ashr", WIDE, number, amount)
    result = cx.raw("wide.shl", WIDE, number, amount)
    is_whole = cx.raw("wide.eq", BOOL, cx.raw("wide.ashr", WIDE, result, amount), number)
    cx.assume(cx.raw("and.bool", BOOL, is_short, is_whole), OverflowError, _TOO_WIDE)
    return result


def unary(cx: Builder, name: str, value: Value) -> Value:
    result = (
        binary(cx, "xor", value, integer(-1)) if name == "invert" else binary(cx, "sub", integer(0), value)
    )
    assert result is not None
    return value if name == "pos" else result


def method(cx: Builder, value: Value, name: str) -> Value:
    """`bit_count` or `bit_length`."""
    size = cx.raw("wide.abs", WIDE, value)
    if name == "bit_count":
        return cx.raw("wide.low", INT, cx.raw("wide.ctpop", WIDE, size))
    zeros = cx.raw("wide.low", INT, cx.raw("wide.ctlz", WIDE, size))
    return cx.raw("add", INT, integer(_BITS), cx.raw("mul", INT, zeros, integer(-1)))


def hash_of(cx: Builder, value: Value) -> Value:
    """One that fits an `int` hashes as that."""
    low = cx.raw("wide.low", INT, value)
    rest = cx.raw("wide.xor", WIDE, value, cx.raw("wide.from_int", WIDE, low))
    high = cx.raw("wide.low", INT, cx.raw("wide.ashr", WIDE, rest, Const(64, WIDE)))
    return cx.raw("add", INT, low, cx.raw("mul", INT, high, integer(1_000_003)))
