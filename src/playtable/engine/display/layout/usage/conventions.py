"""The axes, directions and goods that the rules' own words and tables imply."""

from __future__ import annotations

import enum
import functools
import inspect
import types
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Final, TypeAlias

from playtable.rules.game import Game

Step: TypeAlias = tuple[int, int]
_COMPASS: Final = ("n", "e", "s", "w")


def _methods(rules: type) -> list[types.FunctionType]:
    own = (base for base in rules.__mro__ if base not in Game.__mro__)
    return [each for base in own for each in vars(base).values() if isinstance(each, types.FunctionType)]


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from _names_in(inner)


def axes_of(rules: type) -> str:
    """Return "rows" if the rules' methods speak of a row and a column, "hexes" for `q, r`, and else "xy"."""
    signatures = [set(inspect.signature(method).parameters) for method in _methods(rules)]
    if any({"q", "r"} <= names for names in signatures):
        return "hexes"
    is_by_rows = any(names & {"row", "r"} and names & {"col", "column", "c"} for names in signatures)
    return "rows" if is_by_rows else "xy"


def directions_of(rules: type) -> tuple[Step, ...]:
    """Return the rules' table of the four or six steps to a neighbouring tile, or nothing."""
    for method in _methods(rules)[:1]:
        for table in [*method.__globals__.values(), *vars(rules).values()]:
            if isinstance(table, dict) and len(table) in (4, 6):
                initials = {str(getattr(key, "name", key))[:1].lower(): step for key, step in table.items()}
                is_compass = initials.keys() == set(_COMPASS)
                table = [initials[point] for point in _COMPASS] if is_compass else list(table.values())
            if isinstance(table, list | tuple) and len(table) in (4, 6) and all(map(_is_step, table)):
                return tuple(table)
    return ()


def _is_step(value: object) -> bool:
    is_pair = isinstance(value, tuple) and len(value) == 2 and value != (0, 0)
    return is_pair and isinstance(value, tuple) and all(type(n) is int and abs(n) <= 1 for n in value)


@functools.lru_cache(maxsize=256)
def goods_named_in(method: Callable[..., None], count: int) -> tuple[str, ...]:
    """Return what the numbers of a move's tuple stand for, or nothing if that is in doubt.

    They are the words of the one list or enum of that length that the move's method mentions.
    """
    if not isinstance(method, types.FunctionType):
        return ()
    known: Mapping[str, Any] = method.__globals__
    owner = known.get(method.__qualname__.split(".")[0])
    mentioned = [known.get(name, getattr(owner, name, None)) for name in _names_in(method.__code__)]
    lists = {
        words for each in [*mentioned, *method.__code__.co_consts] if len(words := _words(each)) == count
    }
    return lists.pop() if len(lists) == 1 else ()


def _words(values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple | enum.EnumType):
        return ()
    items: list[object] = list(values)
    words = [each.name.lower() if isinstance(each, enum.Enum) else each for each in items]
    texts = tuple(word for word in words if isinstance(word, str))
    return texts if len(set(texts)) == len(words) else ()
