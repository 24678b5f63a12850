"""Building and writing a part of a drawing once, however many pictures hold it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Final, ParamSpec, TypeVar

from playtable.errors import RulesError
from playtable.scene.element import Element

P = ParamSpec("P")
E = TypeVar("E", bound=Element)

_MOST_KEPT: Final = 2048


class Shared(tuple[Any, ...]):
    """What lies inside a `@reused` part, with its markup in each setting where it has been written."""

    written: dict[object, Any]


def reused(draw: Callable[P, E]) -> Callable[P, E]:
    """Cache a function whose widget or shape depends only on its arguments, which must be hashable.

    Each call gives a copy whose own fields may be set. What lies inside is shared, and must not be changed.
    """

    def drawn(*given: P.args, **named: P.kwargs) -> E:
        part = draw(*given, **named)
        if not isinstance(part, Element):
            raise RulesError(f"`{draw.__name__}` is `@reused`, so it must return one widget or shape.")
        for name, value in vars(part).items():
            if isinstance(value, list):
                vars(part)[name] = shared = Shared(value)
                shared.written = {}
        return part

    first: Callable[..., E] = functools.lru_cache(_MOST_KEPT, typed=True)(drawn)

    @functools.wraps(draw)
    def again(*given: P.args, **named: P.kwargs) -> E:
        part = first(*given, **named)
        twin = object.__new__(type(part))
        twin.__dict__ = part.__dict__.copy()
        return twin

    return again
