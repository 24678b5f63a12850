"""Reading and writing numbers as character codes, in Python that compiles."""

from __future__ import annotations

import math
from typing import Final

NAN: Final = math.nan
INFINITY: Final = math.inf

_SPACE, _PLUS, _MINUS, _POINT, _ZERO, _BIG_E, _E = map(ord, " +-.0Ee")
_NAN: Final = tuple(map(ord, "NaN"))
_INFINITY: Final = tuple(map(ord, "Infinity"))
_EXACT_DIGITS: Final = 17


def _scaled(amount: float, exponent: int) -> float:
    if exponent > 300:
        return amount * 1e300 * math.pow(10.0, min(exponent - 300, 300))
    if exponent < -300:
        return amount / 1e300 / math.pow(10.0, min(-exponent - 300, 300))
    return amount * math.pow(10.0, exponent) if exponent >= 0 else amount / math.pow(10.0, -exponent)


def number_in(codes: list[int]) -> float:
    """The number that some text is, in decimal. Blank text is 0, and any other is NaN."""
    at, end = 0, len(codes)
    while at < end and codes[at] <= _SPACE:
        at += 1
    while at < end and codes[end - 1] <= _SPACE:
        end -= 1
    if at == end:
        return 0.0
    sign = -1.0 if codes[at] == _MINUS else 1.0
    if codes[at] in (_PLUS, _MINUS):
        at += 1
    if tuple(codes[at:end]) == _INFINITY:
        return sign * INFINITY
    amount, digits, decimals, has_point = 0.0, 0, 0, False
    while at < end and codes[at] not in (_E, _BIG_E):
        if codes[at] == _POINT and not has_point:
            has_point = True
        elif 0 <= codes[at] - _ZERO <= 9:
            amount = amount * 10 + (codes[at] - _ZERO)
            digits += 1
            decimals += int(has_point)
        else:
            return NAN
        at += 1
    exponent = _exponent_in(codes[at + 1 : end]) if at < end else 0
    return NAN if digits == 0 or exponent is None else sign * _scaled(amount, exponent - decimals)


def _exponent_in(codes: list[int]) -> int | None:
    digits = codes[1:] if codes and codes[0] in (_PLUS, _MINUS) else codes
    exponent = 0
    for code in digits:
        if not 0 <= code - _ZERO <= 9:
            return None
        exponent = min(exponent * 10 + code - _ZERO, 9999)
    if not digits:
        return None
    return -exponent if codes[0] == _MINUS else exponent


def _whole_digits(whole: int) -> list[int]:
    codes = [_ZERO + whole % 10]
    while whole >= 10:
        whole //= 10
        codes.insert(0, _ZERO + whole % 10)
    return codes


def digits_of(amount: float) -> list[int]:
    """A number in the fewest digits that read back as it. A seventeenth digit may be off."""
    if math.isnan(amount):
        return list(_NAN)
    codes = [_MINUS] if amount < 0 else []
    amount = abs(amount)
    if math.isinf(amount):
        return codes + list(_INFINITY)
    if amount < 1e16 and amount == math.floor(amount):
        return codes + _whole_digits(int(amount))
    decimals = -math.floor(math.log10(amount))
    whole = round(_scaled(amount, decimals))
    for _ in range(_EXACT_DIGITS - 1):
        if _scaled(float(whole), -decimals) == amount:
            break
        decimals += 1
        whole = round(_scaled(amount, decimals))
    while whole > 0 and whole % 10 == 0:
        whole //= 10
        decimals -= 1
    digits = _whole_digits(whole)
    point = len(digits) - decimals
    if point > 21 or point < -5:
        if len(digits) > 1:
            digits.insert(1, _POINT)
        digits.append(_E)
        digits.append(_PLUS if point > 0 else _MINUS)
        return codes + digits + _whole_digits(abs(point - 1))
    if decimals <= 0:
        return codes + digits + [_ZERO] * -decimals
    digits = [_ZERO] * max(0, 1 - point) + digits
    digits.insert(max(point, 1), _POINT)
    return codes + digits
