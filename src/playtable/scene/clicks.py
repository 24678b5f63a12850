"""What a click can do. Only `Play` and `Undo` touch the game; the others stay in one person's page."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final, TypeAlias

Notes: TypeAlias = Mapping[str, str | int]
"""Up to `MOST_NOTES` names, each with a whole number or up to `LONGEST_NOTE` characters."""

MOST_NOTES: Final = 32
LONGEST_NOTE: Final = 200


@dataclass(frozen=True)
class Play:
    """Make an action, given by its notation. If it is not legal, the element does not respond.

    Afterwards the selection is `select`, and `remember` is added to the memory. With `warning`, the page
    shows that text and asks whether to go on.
    """

    action: str
    warning: str = field(default="", kw_only=True)
    select: Notes = field(default_factory=dict, kw_only=True)
    remember: Notes = field(default_factory=dict, kw_only=True)


@dataclass(frozen=True)
class Select:
    """Replace `viewer.selection`. A right click, an action or an undo by this person clears it.

    `then` says what a click on each `spot` will do in the next scene. The page marks those spots and takes
    their clicks without waiting for that scene.
    """

    values: Notes = field(default_factory=dict)
    remember: Notes = field(default_factory=dict, kw_only=True)
    then: Mapping[str, Click] = field(default_factory=dict, kw_only=True)


@dataclass(frozen=True)
class Remember:
    """Add to `viewer.memory`, which lasts until the page is closed."""

    values: Notes


@dataclass(frozen=True)
class Undo:
    """Take back the last action. If that is not fair, the element does not respond."""


Click: TypeAlias = Play | Select | Remember | Undo


@dataclass(frozen=True)
class After:
    """A click that the page makes by itself, unless another scene comes first."""

    seconds: float
    click: Click
