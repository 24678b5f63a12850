"""What every part of a drawing can have: a click, words about it, and an identity."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import KW_ONLY, MISSING
from typing import Any, Literal, TypeVar, dataclass_transform

from playtable.scene.clicks import Click

T = TypeVar("T")

_INIT = """
def __init__(self, {parameters}**settings):
    if settings and not settings.keys() <= names:
        raise TypeError(f"{{type(self).__name__}}() has no setting {{min(settings.keys() - names)!r}}")
    {assignments}
    self.__dict__ = settings
    self._original = None
    {finish}
"""


@dataclass_transform()
def element(cls: type[T]) -> type[T]:
    """Make a dataclass whose objects store only the keywords that they were given, and inherit the rest.

    A picture has hundreds of elements with a few of their twenty settings each. Storing just those makes them
    quick to build, and makes their attributes a short key for the cache of tags.
    """
    made: Any = dataclasses.dataclass(init=False)(cls)
    fields = dataclasses.fields(made)
    ordered = [each for each in fields if not each.kw_only]
    source = _INIT.format(
        parameters="".join(f"{each.name}, " for each in ordered),
        assignments="; ".join(f"settings[{each.name!r}] = {each.name}" for each in ordered),
        finish="self.__post_init__()" if hasattr(cls, "__post_init__") else "",
    )
    scope: dict[str, Any] = {"names": {each.name for each in fields}}
    exec(source, scope)
    made.__init__ = scope["__init__"]
    made.__init__.__qualname__ = f"{cls.__qualname__}.__init__"
    made.__init__.__defaults__ = tuple(each.default for each in ordered if each.default is not MISSING)
    return cls


class _Copy:
    """Gives elements a slot for where they were copied from, apart from their settings."""

    __slots__ = ("__dict__", "_original")
    _original: Any


@element
class Element(_Copy):
    """A widget or a shape."""

    _: KW_ONLY
    click: Click | None = None
    mark: Literal["legal", "selected", "none"] | None = None
    """An outline, dashed or solid. By default, whatever makes a legal action is marked `legal`."""
    label: str = ""
    """What a screen reader says."""
    tip: str = ""
    """A tooltip, shown on hover, focus or tap."""
    about: str = ""
    """Shown by a `Text(describes=True)` while this is hovered or focused."""
    key: str = ""
    """Unique in the scene. An element glides from where its key was before, and a new one pops in."""
    origin: str = ""
    """If the key is new, the key of the element to fly from."""
    kin: str = ""
    """For pieces that are all alike: a new key flies from where one of the same kin has just vanished."""
    entrance: Literal["pop", "flip", "roll", "drop", "none"] = "pop"
    """How a new key appears if it has nowhere to fly from."""
    twin: str = ""
    """Hovering or focusing an element outlines all others with the same twin."""
    spot: str = ""
    """The name by which a `Select` says, in its `then`, what a click here will do."""
    silent: bool = False
    """Keeps it and its parts from screen readers and the Tab key, as when it repeats another."""
    opacity: float = 1


def present(items: Iterable[T | None]) -> list[T]:
    return [item for item in items if item is not None]
