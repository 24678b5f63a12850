"""Arithmetic that is more than one machine instruction, with Python's rounding and errors."""

from __future__ import annotations

import math
from typing import Any

from playtable.compiler.prelude import raw
from playtable.compiler.prelude.raw import Limit
from playtable.compiler.primitives import rare

_WORD_RANGE = 2.0**63
_LEAST = -(2**63)
_EXACT = 2**53


def floor_divide(dividend: int, divisor: int) -> int:
    if divisor == 0:
        raise ZeroDivisionError("integer division or modulo by zero")
    if divisor == -1:
        return -dividend
    quotient = raw.quotient(dividend, divisor)
    remainder = raw.remainder(dividend, divisor)
    return raw.add(quotient, -1) if remainder != 0 and (remainder ^ divisor) < 0 else quotient


def modulo(dividend: int, divisor: int) -> int:
    if divisor == 0:
        raise ZeroDivisionError("integer modulo by zero")
    if divisor == -1:
        return 0
    remainder = raw.remainder(dividend, divisor)
    return raw.add(remainder, divisor) if remainder != 0 and (remainder ^ divisor) < 0 else remainder


def divide(dividend: float, divisor: float) -> float:
    if divisor == 0:
        raise ZeroDivisionError("division by zero")
    return raw.divide(dividend, divisor)


def true_divide(dividend: int, divisor: int) -> float:
    if divisor == 0 or (_is_exact_as_float(dividend) and _is_exact_as_float(divisor)):
        return divide(dividend, divisor)
    return _divide_long(dividend, divisor)


def _is_exact_as_float(number: int) -> bool:
    return -_EXACT <= number <= _EXACT or number == _LEAST


@rare
def _divide_long(dividend: int, divisor: int) -> float:
    """Work out more bits than a float has, and one that says whether any are left, to round only once."""
    sign = -1.0 if (dividend < 0) != (divisor < 0) else 1.0
    if dividend == 0 or divisor == _LEAST or divisor in (1, -1):
        return divide(dividend, divisor)
    whole, rest = abs(raw.quotient(dividend, divisor)), abs(raw.remainder(dividend, divisor))
    divisor = abs(divisor)
    while whole < 8 * _EXACT:
        is_over = rest >= divisor - rest
        whole, rest = 2 * whole + is_over, rest - (divisor - rest) if is_over else 2 * rest
        sign /= 2
    return sign * (whole | (rest != 0))


def require_exact(result: float, first: float, second: float) -> None:
    """Both operands may be ints under CPython, which would not round their result."""
    if not raw.likely(raw.fabs(result) < _EXACT) and _may_be_int(first) and _may_be_int(second):
        raise Limit(OverflowError, "an int that is held as a float does not fit in 53 bits")


@rare
def _may_be_int(number: float) -> bool:
    return raw.fabs(number) <= _EXACT and is_integer(number)


def excess(whole: int, other: float) -> float:
    """A number with the sign of `whole - other`. Python compares ints with floats exactly."""
    if _is_exact_as_float(whole) or float(whole) != other:
        return float(whole) - other
    return -1.0 if other == _WORD_RANGE else float(whole - raw.truncate(other))


def float_modulo(dividend: float, divisor: float) -> float:
    if divisor == 0:
        raise ZeroDivisionError("float modulo by zero")
    remainder = raw.fmod(dividend, divisor)
    if remainder == 0:
        return raw.copysign(0.0, divisor)
    return remainder + divisor if (remainder < 0) != (divisor < 0) else remainder


def float_floor_divide(dividend: float, divisor: float) -> float:
    remainder = raw.fmod(dividend, divisor)
    exact = (dividend - remainder) / divisor
    if remainder != 0 and (remainder < 0) != (divisor < 0):
        exact -= 1.0
    if exact == 0:
        return raw.copysign(0.0, dividend / divisor)
    whole = raw.floor(exact)
    return whole + 1.0 if exact - whole > 0.5 else whole


def shift_left(number: int, places: int) -> int:
    if places < 0:
        raise ValueError("negative shift count")
    shifted = raw.shift_left(number, places & 63)
    if raw.shift_right(shifted, places & 63) != number or (places > 63 and number != 0):
        raise Limit(OverflowError, "the result does not fit in 64 bits")
    return shifted


def shift_right(number: int, places: int) -> int:
    if places < 0:
        raise ValueError("negative shift count")
    return raw.shift_right(number, places if places < 63 else 63)


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        if base == 0:
            raise ZeroDivisionError("zero to a negative power")
        raise Limit(ValueError, "a negative power of an int is a float in Python; make the base a float")
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def modular_power(base: int, exponent: int, modulus: int) -> int:
    if modulus == 0:
        raise ValueError("pow() 3rd argument cannot be 0")
    if exponent < 0:
        raise Limit(ValueError, "pow() with a modulus takes no negative exponent in compiled code")
    result, base = 1 % modulus, base % modulus
    while exponent:
        if exponent & 1:
            result = result * base % modulus
        exponent >>= 1
        base = base * base % modulus
    return result


def float_power(base: float, exponent: float) -> float:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError("zero to a negative power")
    if base < 0 and isfinite(base) and isfinite(exponent) and not is_integer(exponent):
        raise Limit(ValueError, "the result would be a complex number")
    return _in_range(raw.power(base, exponent), isfinite(base) and isfinite(exponent))


def _in_range(result: float, was_finite: bool) -> float:
    if was_finite and isinf(result):
        raise OverflowError("math range error")
    return result


def _in_domain(allowed: bool) -> None:
    if not allowed:
        raise ValueError("math domain error")


def to_int(number: float) -> int:
    if not -_WORD_RANGE <= number < _WORD_RANGE:
        if isnan(number):
            raise ValueError("cannot convert float NaN to integer")
        if isinf(number):
            raise OverflowError("cannot convert float infinity to integer")
        raise Limit(OverflowError, "the number does not fit in 64 bits")
    return raw.truncate(number)


def hash_float(number: float) -> int:
    """Whole numbers hash as the ints that they equal."""
    scaled = number if is_integer(number) else number * 1048576.0
    return raw.truncate(scaled) if -_WORD_RANGE <= scaled < _WORD_RANGE else 0


def absolute(number: Any) -> Any:
    if isinstance(number, float):
        return raw.fabs(number)
    if isinstance(number, int):
        return -number if number < 0 else +number
    return number.__abs__()


def both_parts(dividend: Any, divisor: Any) -> Any:
    return dividend // divisor, dividend % divisor


def raise_to(base: Any, exp: Any, mod: Any = None) -> Any:
    return base**exp if mod is None else modular_power(base, exp, mod)


def rounded(number: Any, ndigits: Any = None) -> Any:
    if isinstance(number, float):
        return to_int(raw.round_even(number)) if ndigits is None else _round_float(number, ndigits)
    if ndigits is None or ndigits >= 0:
        return +number
    unit = 10**-ndigits
    quotient, rest = divmod(number, unit)
    return (quotient + (2 * rest > unit or (2 * rest == unit and quotient % 2 == 1))) * unit


def _round_float(number: float, digits: int) -> float:
    """Python rounds the exact value, so where scaling lands on a half, its rounding error decides."""
    if not -22 <= digits <= 22:
        raise Limit(ValueError, "round() takes at most 22 digits in compiled code")
    scale = 10.0 ** abs(digits)
    scaled = number * scale if digits >= 0 else number / scale
    if not raw.fabs(scaled) < 2.0**53:
        return number
    error = raw.fused(number, scale, -scaled) if digits >= 0 else raw.fused(-scaled, scale, number)
    whole = raw.round_even(scaled)
    if raw.fabs(whole - scaled) == 0.5 and error != 0:
        whole = raw.ceil(scaled) if error > 0 else raw.floor(scaled)
    return whole / scale if digits >= 0 else whole * scale


def _magnitude(number: int) -> int:
    """As unsigned bits, so that the least int has one too."""
    return raw.add(~number, 1) if number < 0 else number


def bit_count(number: int) -> int:
    return raw.count_ones(_magnitude(number))


def bit_length(number: int) -> int:
    return 64 - raw.leading_zeros(_magnitude(number))


def is_integer(number: float) -> bool:
    return isfinite(number) and raw.floor(number) == number


def are_equal_items(first: float, second: float) -> bool:
    if isnan(first) and isnan(second):
        raise Limit(ValueError, "a container finds a nan only if it is the same object")
    return first == second


def isnan(number: float) -> bool:
    return number != number


def isinf(number: float) -> bool:
    return raw.fabs(number) == math.inf


def isfinite(number: float) -> bool:
    return raw.fabs(number) < math.inf


def floor(number: Any) -> int:
    return to_int(raw.floor(number)) if isinstance(number, float) else int(number)


def ceil(number: Any) -> int:
    return to_int(raw.ceil(number)) if isinstance(number, float) else int(number)


def sqrt(number: float) -> float:
    _in_domain(not number < 0)
    return raw.sqrt(number)


def log(number: float, base: Any = None) -> float:
    _in_domain(not number <= 0)
    return raw.log(number) if base is None else raw.log(number) / log(base)


def log2(number: float) -> float:
    _in_domain(not number <= 0)
    return raw.log2(number)


def log10(number: float) -> float:
    _in_domain(not number <= 0)
    return raw.log10(number)


def exp(number: float) -> float:
    return _in_range(raw.exp(number), isfinite(number))


def math_power(base: float, exponent: float) -> float:
    _in_domain(not (base == 0 and exponent < 0) and not (base < 0 and raw.floor(exponent) != exponent))
    return float_power(base, exponent)


def sin(angle: float) -> float:
    _in_domain(not isinf(angle))
    return raw.sin(angle)


def cos(angle: float) -> float:
    _in_domain(not isinf(angle))
    return raw.cos(angle)


def tan(angle: float) -> float:
    _in_domain(not isinf(angle))
    return raw.tan(angle)


def isqrt(number: int) -> int:
    root = raw.truncate(sqrt(number))
    while root > 0 and root > number // root:
        root -= 1
    while root + 1 <= number // (root + 1):
        root += 1
    return root


def gcd(*numbers: Any) -> int:
    divisor = 0
    for number in numbers:
        other = abs(number)
        while other:
            divisor, other = other, divisor % other
    return divisor


def factorial(number: int) -> int:
    _in_domain(number >= 0)
    return math.prod(range(2, number + 1))


def comb(total: int, taken: int) -> int:
    _in_domain(total >= 0 and taken >= 0)
    ways = int(taken <= total)
    for step in range(1, min(taken, total - taken) + 1):
        shared = gcd(ways, step)
        ways = ways // shared * ((total - step + 1) // (step // shared))
    return ways


def lcm(*numbers: int) -> int:
    multiple = 1
    for number in numbers:
        multiple = abs(multiple // gcd(multiple, number) * number) if multiple and number else 0
    return multiple


def hypot(*sides: Any) -> float:
    """For small whole numbers, whose squares add up exactly, and whose root CPython too rounds correctly."""
    if len(sides) != 2 or not all(abs(side) <= 1000 and side == int(side) for side in sides):
        raise Limit(ValueError, "compiled code measures only two whole numbers up to 1,000")
    return raw.sqrt(sum(side * side for side in sides))


def dist(first: Any, second: Any, /) -> float:
    if not len(first) == len(second) == 2:
        raise Limit(ValueError, "compiled code measures only in two dimensions")
    return hypot(first[0] - second[0], first[1] - second[1])
