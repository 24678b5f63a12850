"""What every part of a drawing can have: a click, words about it, and an identity."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from playtable.scene.clicks import Click

T = TypeVar("T")


class Original(NamedTuple):
    """What a `@reused` function first made, and how that was written in each setting."""

    fields: dict[str, Any]
    written: dict[object, Any]


@dataclass(kw_only=True)
class Element:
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
    silent: bool = False
    """Keeps it and its parts from screen readers and the Tab key, as when it repeats another."""
    opacity: float = 1

    _original: Original | None = field(default=None, init=False, repr=False, compare=False)


def present(items: Iterable[T | None]) -> list[T]:
    return [item for item in items if item is not None]
