"""The operators and functions of expressions. None of them raises: what has no answer is NaN or null."""

from __future__ import annotations

import math

from playtable.bagel.runtime.numerals import INFINITY, NAN
from playtable.bagel.runtime.values import (
    LIST,
    NULL,
    TEXT,
    Value,
    from_codes,
    is_whole,
    joined,
    list_of,
    number,
)


def _is_vast(x: float) -> bool:
    """Whether it has no fraction to round: it is huge, infinite or NaN."""
    return not abs(x) < 4503599627370496.0


def divide(x: float, y: float) -> float:
    if y != 0:
        return x / y
    return INFINITY if x > 0 else -INFINITY if x < 0 else NAN


def remainder(x: float, y: float) -> float:
    if y == 0 or not math.isfinite(x) or math.isnan(y):
        return NAN
    if math.isinf(y):
        return x
    return -(-x % abs(y)) if x < 0 else x % abs(y)


def power(x: float, y: float) -> float:
    if y == 0:
        return 1.0
    if math.isnan(x) or math.isnan(y) or (x < 0 and y != floor(y)):
        return NAN
    if x == 0:
        return 0.0 if y > 0 else INFINITY
    if y * math.log(abs(x)) > 709.78:
        return -INFINITY if x < 0 and remainder(abs(y), 2.0) == 1 else INFINITY
    return math.pow(x, y)


def factorial(x: float) -> float:
    """For a fraction it is the gamma function of one more, by Stirling's series."""
    if math.isnan(x) or x < -170 or (x < 0 and is_whole(x)):
        return NAN
    if x > 170.6:
        return INFINITY
    product = 1.0
    if is_whole(x):
        for factor in range(2, int(x) + 1):
            product *= factor
        return product
    while x < 40:
        x += 1
        product *= x
    series = 1 / (12 * x) - 1 / (360 * x * x * x) + 1 / (1260 * math.pow(x, 5.0))
    return divide(exp(x * math.log(x) - x + series) * math.sqrt(2 * math.pi * x), product)


def floor(x: float) -> float:
    return x if _is_vast(x) else float(math.floor(x))


def ceil(x: float) -> float:
    return x if _is_vast(x) else float(math.ceil(x))


def trunc(x: float) -> float:
    return ceil(x) if x < 0 else floor(x)


def nearest(x: float) -> float:
    below = floor(x)
    return below + 1 if x - below >= 0.5 else below


def round_to(x: float, digits: float) -> float:
    """The point is moved in decimal, so that 1.005 rounds up as it is written."""
    if not is_whole(digits) or abs(digits) > 300:
        return NAN
    scale = power(10.0, abs(digits))
    scaled = x * scale if digits >= 0 else x / scale
    if _is_vast(scaled):
        return x
    below = floor(scaled)
    half = (below + 0.5) / scale if digits >= 0 else (below + 0.5) * scale
    whole = below + 1 if x >= half else below
    return whole / scale if digits >= 0 else whole * scale


def sign(x: float) -> float:
    return 1.0 if x > 0 else -1.0 if x < 0 else x


def sqrt(x: float) -> float:
    return math.sqrt(x) if x >= 0 else NAN


def cbrt(x: float) -> float:
    root = sign(x) * power(abs(x), 1 / 3)
    whole = nearest(root)
    return whole if whole * whole * whole == x else root


def exp(x: float) -> float:
    return INFINITY if x > 709.78 else math.exp(x)


def expm1(x: float) -> float:
    return x + x * x / 2 if abs(x) < 1e-6 else exp(x) - 1


def _no_logarithm(x: float) -> float:
    return -INFINITY if x == 0 else NAN


def log(x: float) -> float:
    return math.log(x) if x > 0 else _no_logarithm(x)


def log2(x: float) -> float:
    return math.log2(x) if x > 0 else _no_logarithm(x)


def log10(x: float) -> float:
    return math.log10(x) if x > 0 else _no_logarithm(x)


def sin(x: float) -> float:
    return math.sin(x) if math.isfinite(x) else NAN


def cos(x: float) -> float:
    return math.cos(x) if math.isfinite(x) else NAN


def tan(x: float) -> float:
    return math.tan(x) if math.isfinite(x) else NAN


def atan2(y: float, x: float) -> float:
    return math.atan2(y, x)


def asin(x: float) -> float:
    return math.atan2(x, sqrt(1 - x * x))


def acos(x: float) -> float:
    return math.atan2(sqrt(1 - x * x), x)


def atan(x: float) -> float:
    return math.atan2(x, 1.0)


def sinh(x: float) -> float:
    return (expm1(x) - expm1(-x)) / 2


def cosh(x: float) -> float:
    return (exp(x) + exp(-x)) / 2


def tanh(x: float) -> float:
    return math.tanh(x)


def asinh(x: float) -> float:
    return sign(x) * log(abs(x) + sqrt(x * x + 1))


def acosh(x: float) -> float:
    return log(x + sqrt(x * x - 1))


def atanh(x: float) -> float:
    return log(divide(1 + x, 1 - x)) / 2


def hypot(sides: Value) -> float:
    squares = 0.0
    for side in sides.each():
        squares += side.number * side.number
    return sqrt(squares)


def total(parts: Value) -> Value:
    amount = 0.0
    for part in parts.listed():
        amount += part.number
    return number(amount) if parts.tag == LIST else NULL


def _extreme(parts: Value, direction: float) -> Value:
    best = -INFINITY
    for part in parts.each():
        if math.isnan(part.number) or direction * part.number > best:
            best = direction * part.number
    return NULL if parts.is_null else number(direction * best)


def greatest(parts: Value) -> Value:
    return _extreme(parts, 1.0)


def least(parts: Value) -> Value:
    return _extreme(parts, -1.0)


def best_places(amounts: list[float]) -> list[int]:
    """The places of the greatest amounts, for `mapMax`."""
    best = -INFINITY
    for amount in amounts:
        if amount > best:
            best = amount
    return [place for place, amount in enumerate(amounts) if amount == best]


def length(value: Value) -> Value:
    return value.length() if value.tag == LIST or value.is_null else value.as_text().length()


def index_of(item: Value, within: Value) -> float:
    if within.tag == TEXT:
        part = item.as_text().codes
        for start in range(len(within.codes) - len(part) + 1):
            if all(within.codes[start + place] == code for place, code in enumerate(part)):
                return float(start)
    for place, other in enumerate(within.listed()):
        if other.equals(item):
            return float(place)
    return -1.0


def is_in(item: Value, within: Value) -> bool:
    return any(other.equals(item) for other in within.listed())


def join(separator: Value, parts: Value) -> Value:
    return joined(separator, parts)


def concatenate(first: Value, second: Value) -> Value:
    if first.tag == LIST and second.tag == LIST:
        return list_of(list(first.items) + list(second.items))
    return from_codes(list(first.as_text().codes) + list(second.as_text().codes))


def order(first: Value, second: Value) -> float:
    """Below 0, 0 or above 0, as the first comes before, with or after the second. NaN if neither does."""
    if first.tag != TEXT or second.tag != TEXT:
        return 0.0 if first.number == second.number else first.number - second.number
    for place in range(min(len(first.codes), len(second.codes))):
        if first.codes[place] != second.codes[place]:
            return float(first.codes[place] - second.codes[place])
    return float(len(first.codes) - len(second.codes))


def count_of(x: float) -> int:
    """A computed number as a count of things."""
    return int(min(x, 1e9)) if x > 0 else 0
