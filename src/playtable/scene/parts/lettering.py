"""The colours and the lettering that the parts share."""

from __future__ import annotations

import zlib
from typing import Final

from playtable.scene.faces.default import ink_on
from playtable.scene.paint import Gradient, mixed, named_colour
from playtable.scene.shapes import Label

PRINT: Final = "#20242e"
PAPER: Final = Gradient(("#fffdf6", "#f0e9d8"))
CHIP: Final = "#ffffff14"
_SPARE_COLOURS: Final = ("#7fb0e0", "#e08f7f", "#8fcf9f", "#c5a0e8", "#e0c070", "#70c8c8", "#e090b8")


def colour_of(name: str) -> str:
    """Return the colour that a thing is named for, or else one that it always has."""
    return named_colour(name) or _SPARE_COLOURS[zlib.crc32(name.casefold().encode()) % len(_SPARE_COLOURS)]


def on_paper(colour: str) -> str:
    """Return a shade of a colour that can be read on paper."""
    return mixed(colour, "#000000", 0.25 if ink_on(colour) == "#ffffff" else 0.48)


def fitted(x: float, y: float, text: str, size: float, room: float, colour: str) -> Label:
    """Return a bold line that is made smaller, and then cut short, to fit a width."""
    ems = sum(0.92 if each in "mwMW" else 0.34 if each in "iljtfr.,' " else 0.66 for each in text) or 1
    size = max(size / 2.6, min(size, room / ems))
    most = int(len(text) * (room + 1) / (ems * size))
    return Label(x, y, text if len(text) <= most else text[: most - 1] + "…", size, fill=colour, bold=True)
