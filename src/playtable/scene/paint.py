"""Colours and gradients."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

from playtable.errors import RulesError

INK: Final = "#eef1f6"
"""Ordinary text."""
MUTED: Final = "#a5b0c2"
"""Lesser text."""
PANEL: Final = "#222c3c"
"""A surface that stands out from the table."""
ACCENT: Final = "#f5c451"
"""What the page itself marks legal moves with."""

_SEATS: Final = ("#f2695c", "#55a8f0", "#5fcf9b", "#e9d35b", "#c58bf2", "#f59f4d", "#6adbe0", "#f291c0")
_COLOUR: Final = re.compile(r"#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})|[a-zA-Z]{3,20}")
_COLOUR_WORDS: Final = {
    "black": "#2e333d",
    "white": "#f0ece2",
    "red": "#ee5f55",
    "blue": "#55a8f0",
    "green": "#5fcf7f",
    "yellow": "#f2d24b",
    "orange": "#f59f4d",
    "purple": "#b583ee",
    "violet": "#b583ee",
    "pink": "#f291c0",
    "brown": "#a1724a",
    "grey": "#9aa1ab",
    "gray": "#9aa1ab",
    "teal": "#3fb5b0",
    "cyan": "#6adbe0",
}
_THING_COLOURS: Final = {
    word: colour
    for colour, words in {
        "#e9be45": "gold coin money ducat credit honey",
        "#c3cad4": "silver steel",
        "#cf8550": "copper bronze",
        "#a1724a": "timber lumber log leather cattle",
        "#cf6b4a": "clay brick",
        "#8f959e": "stone ore iron rock mountain wall",
        "#3b3f48": "coal oil onyx",
        "#dcb95a": "grain wheat corn granary farm food bread",
        "#e8e4d8": "salt wool sheep snow ice sugar diamond pearl",
        "#e07b39": "spice fire lava",
        "#c879c9": "silk cloth wine grape amethyst",
        "#d9484f": "ruby health heart meat blood",
        "#3fae74": "emerald herb tea jade",
        "#62b5d9": "fish mana sapphire",
        "#4a8cc4": "water sea lake river ocean mere pond",
        "#3f7a48": "forest wood tree jungle copse",
        "#8fb565": "field grass plain meadow pasture grassland",
        "#ad9862": "hill",
        "#e0cc92": "sand desert beach",
        "#667f62": "swamp marsh bog fen",
        "#c49a66": "town city castle village",
        "#efe6cf": "road path track rail",
    }.items()
    for word in words.split()
}


@dataclass(frozen=True)
class Gradient:
    """Evenly spaced colours. An `angle` of 0 runs rightward and 90 downward; `radial` runs outward."""

    colours: Sequence[str]
    angle: float = 90
    radial: bool = False


Paint: TypeAlias = str | Gradient
"""A colour is `#rgb`, `#rrggbb`, either with an alpha, or a CSS name."""


def seat_colour(seat: int) -> str:
    return _SEATS[seat % len(_SEATS)]


@functools.lru_cache(maxsize=4096)
def mixed(colour: str, other: str, share: float) -> str:
    """Return `colour` with that share of `other` in it, both as `#rrggbb`. Mix in black to shade."""
    share = min(1.0, max(0.0, share))
    parts = zip(bytes.fromhex(colour[1:7]), bytes.fromhex(other[1:7]), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in parts).hex()


@functools.lru_cache(maxsize=4096)
def checked_colour(colour: str) -> str:
    """Return a colour, or refuse anything else, since it goes into a style sheet."""
    if not isinstance(colour, str) or not _COLOUR.fullmatch(colour):
        raise RulesError(f'{colour!r} is not a colour. Write it as "#3366cc" or "teal".')
    return colour


def named_colour(name: str) -> str | None:
    """Return the colour that a name suggests, as `#rrggbb`: that of a colour, material or terrain in it.

    >>> named_colour("Red dragon") == named_colour("red"), named_colour("Tuesday")
    (True, None)
    """
    words = re.findall(r"[a-z]+", name.casefold())
    known = [word for each in words for word in (each, each.removesuffix("s"))]
    found = [_COLOUR_WORDS.get(word) for word in known] + [_THING_COLOURS.get(word) for word in known]
    return next(filter(None, found), None)
