"""Building and writing a part of a drawing once, however many pictures hold it."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from typing import Any, Final, ParamSpec, TypeVar, overload

from playtable.errors import RulesError
from playtable.scene.element import Element

P = ParamSpec("P")
E = TypeVar("E", bound=Element)

_MOST_KEPT: Final = 2048
_MOST_KEPT_BY_KEY: Final = 1024
"""Fewer, since such parts are large."""


class Shared(tuple[Any, ...]):
    """What lies inside a `@reused` part, with its markup in each setting where it has been written."""

    written: dict[object, Any]


_caches: Final[weakref.WeakSet[Any]] = weakref.WeakSet()


@overload
def reused(draw: Callable[P, E], /) -> Callable[P, E]: ...
@overload
def reused(*, by: Callable[..., object]) -> Callable[[Callable[P, E]], Callable[P, E]]: ...
def reused(draw: Callable[P, E] | None = None, /, *, by: Callable[..., object] | None = None) -> Any:
    """Cache a function whose widget or shape depends only on its arguments, which must be hashable.

    Each call gives a copy whose own fields may be set. What lies inside is shared, and must not be changed.

    Args:
        by: For a function whose arguments can change, such as the game. It takes the same arguments, and
            returns every value that the part shows, as one hashable key. All tables share the cache.
    """
    if draw is None:
        return functools.partial(reused, by=by)

    kept = functools.lru_cache(_MOST_KEPT if by is None else _MOST_KEPT_BY_KEY, typed=True)
    slot_for: Callable[..., list[E]] = kept(lambda *given, **named: [])

    @functools.wraps(draw)
    def again(*given: P.args, **named: P.kwargs) -> E:
        slot = slot_for(*given, **named) if by is None else slot_for(by(*given, **named))
        if not slot:
            slot.append(_frozen(draw(*given, **named), draw.__name__))
        twin = object.__new__(type(slot[0]))
        twin.__dict__ = slot[0].__dict__.copy()
        return twin

    _caches.add(slot_for)
    return again


def _frozen(part: E, maker: str) -> E:
    if not isinstance(part, Element):
        raise RulesError(f"`{maker}` is `@reused`, so it must return one widget or shape.")
    for name, value in vars(part).items():
        if isinstance(value, list):
            vars(part)[name] = shared = Shared(value)
            shared.written = {}
    return part


def forget() -> None:
    """Empty every cache of parts. A picture that then comes out differently has a key that lacks a value."""
    for cache in _caches:
        cache.cache_clear()
