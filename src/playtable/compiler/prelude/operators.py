"""The functions of the module `operator`."""

from __future__ import annotations

from typing import Any


def lt(first: Any, second: Any, /) -> Any:
    return first < second


def le(first: Any, second: Any, /) -> Any:
    return first <= second


def eq(first: Any, second: Any, /) -> Any:
    return first == second


def ne(first: Any, second: Any, /) -> Any:
    return first != second


def gt(first: Any, second: Any, /) -> Any:
    return first > second


def ge(first: Any, second: Any, /) -> Any:
    return first >= second


def floordiv(first: Any, second: Any, /) -> Any:
    return first // second


def truediv(first: Any, second: Any, /) -> Any:
    return first / second


def mod(first: Any, second: Any, /) -> Any:
    return first % second


def contains(first: Any, second: Any, /) -> Any:
    return second in first


def getitem(first: Any, second: Any, /) -> Any:
    return first[second]


def not_(value: Any, /) -> bool:
    return not value


def add(first: Any, second: Any, /) -> Any:
    return first + second


def sub(first: Any, second: Any, /) -> Any:
    return first - second


def mul(first: Any, second: Any, /) -> Any:
    return first * second


def neg(number: Any, /) -> Any:
    return -number


def and_(first: Any, second: Any, /) -> Any:
    return first & second


def or_(first: Any, second: Any, /) -> Any:
    return first | second


def xor(first: Any, second: Any, /) -> Any:
    return first ^ second
