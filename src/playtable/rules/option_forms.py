"""How a form offers one of a game's options to a person."""

from __future__ import annotations

import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any


@dataclass(frozen=True)
class Choice:
    """One value that an option, or an item of it, can take."""

    value: str
    label: str
    text: str = ""
    group: str = ""
    """At most one choice of a group can be picked."""


@dataclass(frozen=True)
class Offer:
    """A mark on an option's annotation: `cheats: Annotated[bool, Offer("Adds cheats.", preset=True)]`.

    It only shapes the form. `__init__` still checks the value.
    """

    help: str = ""
    choices: tuple[Choice, ...] | Callable[[Any], tuple[Choice, ...]] = ()
    """Or a function of the game's class, where a subclass can add some."""
    most: int | None = None
    """How many `choices` a sequence may hold."""
    preset: object = None
    """What the form starts with, if not the option's default."""


def offer_of(annotation: object) -> Offer:
    """The annotation's `Offer`, or an empty one."""
    marks = typing.get_args(annotation)[1:] if typing.get_origin(annotation) is Annotated else ()
    return next((mark for mark in marks if isinstance(mark, Offer)), Offer())
