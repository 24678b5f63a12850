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
_SHADES: Final = {
    "red": ("#ee5f55", "#b8382f"),
    "orange": ("#f59f4d", "#d2701e"),
    "yellow": ("#f2d24b", "#e0b421"),
    "green": ("#5fcf7f", "#2f7d4f"),
    "teal": ("#3fb5b0", "#1d7a80"),
    "cyan": ("#6adbe0", "#1f8fa8"),
    "blue": ("#55a8f0", "#2f62a8"),
    "purple": ("#b583ee", "#6f449e"),
    "violet": ("#b583ee", "#6f449e"),
    "pink": ("#f291c0", "#cf5f93"),
    "brown": ("#a1724a", "#7d5535"),
    "black": ("#2e333d", "#2b2d33"),
    "grey": ("#9aa1ab", "#6d737c"),
    "gray": ("#9aa1ab", "#6d737c"),
    "white": ("#f0ece2", "#e4e1d8"),
    "gold": ("#e9be45", "#c2951f"),
    "silver": ("#c3cad4", "#8d96a3"),
    "copper": ("#cf8550", "#b0683a"),
}
"""By the name of a colour, its shade on a dark table and its shade on paper."""
COLOURS: Final = {word: on_paper for word, (_, on_paper) in _SHADES.items()}
"""By the name of a colour, its shade on paper."""
_THING_COLOURS: Final = {
    word: colour
    for colour, words in {
        "#e9be45": "coin money cash ducat credit honey",
        "#c3cad4": "steel",
        "#cf8550": "bronze",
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
    found = [_SHADES[word][0] for word in known if word in _SHADES]
    found += [_THING_COLOURS[word] for word in known if word in _THING_COLOURS]
    return next(iter(found), None)
