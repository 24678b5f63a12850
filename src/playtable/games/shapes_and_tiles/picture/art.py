"""The colours, the playing pieces and the lettering of the cards."""

from __future__ import annotations

import re
from typing import Final

from playtable.games.shapes_and_tiles.cards import Card
from playtable.games.shapes_and_tiles.picture.emblems import EMBLEMS, PLAIN, disc
from playtable.games.shapes_and_tiles.shapes import BLUE, Shape
from playtable.scene import Canvas, Gradient, Group, Path, Text, mixed, reused

SEAT_COLOURS: Final = ("#f0604d", "#4aa3f0")
FELT: Final = Gradient(("#21403c", "#182f2e", "#0f1c1e"), radial=True)
PARCHMENT: Final = Gradient(("#fbf3df", "#eddfbf"))
PRINT: Final = "#33291c"
CREAM: Final = "#fbf3df"
FADED: Final = "#b4c4bd"
WOOD: Final = "#2b2622"
SHELF: Final = "#0a1415"
GLASS: Final = "#0a1415a8"
EDGE: Final = "#ffffff1f"

_OUTLINES: Final = (
    disc(0, 0, 8.2),
    "M-7.6-7.6h15.2v15.2h-15.2z",
    "M0-8.6L9.2 7.6H-9.2z",
)
_CENTRES: Final = (disc(0, 0, 3.8), "M-3.4-3.4h6.8v6.8h-6.8z", "M0-1.8L3.6 4.4H-3.6z")
_FAMILIES: Final = {
    "attacking": "#5a4a52",
    "growing": "#4d7038",
    "moving": "#256e6b",
    "producing": "#8a6420",
    "reacting": "#91512b",
    "scoring": "#684787",
}
_EMPHASIS: Final = re.compile(r"((?:Start|End|Final|Use|After)\b[^:.]*:|(?<![\w+])[+-]\d+)")
_NEXT_EFFECT: Final = re.compile(r"\. (?=(?:Start|End|Final|Use|After)\b)")
_CROWDED: Final = 200
"""A longer text has no room to begin each effect on a new line."""


def darker(colour: str, share: float) -> str:
    return mixed(colour, "#000000", share)


def lighter(colour: str, share: float) -> str:
    return mixed(colour, "#ffffff", share)


def family_colour(card: Card) -> str:
    """Tiles of one module share a colour."""
    return _FAMILIES.get(type(card).__module__.rpartition(".")[2], "#4f5d63")


@reused
def piece(shape: Shape, x: float, y: float, size: float, *, key: str = "", origin: str = "") -> Group:
    """Red's shapes are solid and blue's have a white centre, so that colour is never the only sign."""
    colour = SEAT_COLOURS[shape.owner]
    face = Gradient((lighter(colour, 0.25), colour, darker(colour, 0.2)), angle=70)
    parts = [
        Path(_OUTLINES[shape.kind], fill=face, stroke=darker(colour, 0.5), stroke_width=1),
        Path(_CENTRES[shape.kind], fill="#ffffff") if shape.owner == BLUE else None,
    ]
    return Group(parts, x, y, scale=size / 20, key=key, origin=origin, kin=str(shape) if key else "")


@reused
def piece_icon(shape: Shape, size: float) -> Canvas:
    return Canvas(20, 20, [piece(shape, 10, 10, 20)], width=size)


def emblem_group(name: str, colour: str, x: float = 0, y: float = 0, size: float = 24) -> Group:
    body, lines = EMBLEMS.get(name, PLAIN)
    parts = [Path(body, fill=colour + "40"), Path(lines)]
    return Group(parts, x, y, scale=size / 24, stroke=colour, stroke_width=1.45)


@reused
def emblem(name: str, size: float, colour: str = CREAM, *, key: str = "") -> Canvas:
    return Canvas(24, 24, [emblem_group(name, colour)], width=size, key=key)


@reused
def crown(size: float, colour: str = CREAM) -> Canvas:
    return Canvas(24, 24, [Path(EMBLEMS["ruled-tiles"].body, fill=colour)], width=size)


@reused
def hourglass(size: float) -> Canvas:
    glass = Path("M6 3h12c0 6-5 6-5 9s5 3 5 9H6c0-6 5-6 5-9S6 9 6 3z", stroke=CREAM, stroke_width=2.2)
    return Canvas(24, 24, [glass], width=size)


@reused
def card_text(text: str, size: float, colour: str, accent: str) -> Text:
    """A card's whole text, with the opening of each effect and all points in bold."""
    if len(text) < _CROWDED:
        text = _NEXT_EFFECT.sub(".\n", text)
    runs = _EMPHASIS.split(text)
    return Text(
        [Text(run, bold=True, colour=accent) if place % 2 else run for place, run in enumerate(runs)],
        size,
        colour=colour,
    )
