"""Building and writing a part of a drawing once, however many pictures hold it."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable, Iterable
from typing import Any, Final, ParamSpec, TypeVar, overload

from playtable.errors import RulesError
from playtable.scene.element import Element

P = ParamSpec("P")
E = TypeVar("E", bound=Element)

_MOST_KEPT: Final = 2048
_MOST_KEPT_BY_KEY: Final = 1024
"""Fewer, since such parts are large."""


class Shared(tuple[Any, ...]):
    """Elements that no longer change, with their markup in each setting where they have been written."""

    def __init__(self, parts: Iterable[Any]) -> None:
        self.written: dict[object, Any] = {}


class Original:
    """A part as its `@reused` function made it. Each copy refers to this."""

    __slots__ = ("alone", "kind", "settings")

    def __init__(self, part: Element) -> None:
        own = vars(part)
        own |= {name: Shared(value) for name, value in own.items() if isinstance(value, list)}
        part._original = None
        self.kind: Any = type(part)
        self.alone, self.settings = Shared([part]), own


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
    slot_for: Callable[..., list[Original]] = kept(lambda *given, **named: [])

    @functools.wraps(draw)
    def again(*given: P.args, **named: P.kwargs) -> E:
        slot = slot_for(*given, **named) if by is None else slot_for(by(*given, **named))
        if not slot:
            if not isinstance(part := draw(*given, **named), Element):
                raise RulesError(f"`{draw.__name__}` is `@reused`, so it must return one widget or shape.")
            slot.append(Original(part))
        original = slot[0]
        twin: E = object.__new__(original.kind)
        twin.__dict__ = original.settings.copy()
        twin._original = original
        return twin

    _caches.add(slot_for)
    return again


def forget() -> None:
    """Empty every cache of parts. A picture that then comes out differently has a key that lacks a value."""
    for cache in _caches:
        cache.cache_clear()
