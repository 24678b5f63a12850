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
