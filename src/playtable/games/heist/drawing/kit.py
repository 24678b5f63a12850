"""The colours and small parts that the whole table is built from."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from playtable.games.heist.cards import Who
from playtable.games.heist.drawing.art import pens, people
from playtable.games.heist.drawing.art.pens import SIDE, Emblem
from playtable.scene import Canvas, Circle, Group, Label, Path, Shape, reused

NIGHT: Final = "#0c1226"
PANEL: Final = "#18213f"
RAISED: Final = "#232f57"
EDGE: Final = "#35447a"
PAPER: Final = "#f6edd8"
TEXT: Final = "#eef1f6"
FAINT: Final = "#a9b4d6"
DANGER: Final = "#ff6b6b"


@reused
def stamp(emblem: Emblem, x: float, y: float, size: float) -> Group:
    """An emblem, by its centre."""
    paths = [
        Path(layer.path, fill=layer.fill, stroke=layer.stroke, stroke_width=layer.width or None)
        for layer in emblem
    ]
    return Group(paths, x - size / 2, y - size / 2, scale=size / SIDE)


@reused
def medallion(emblem: Emblem, x: float, y: float, size: float, colour: str = PAPER) -> Group:
    """An emblem on a disc, which its dark outlines need on a dark ground."""
    disc = Circle(x, y, size / 2, fill=colour, stroke=pens.INK, stroke_width=size / 24)
    return Group([disc, stamp(emblem, x, y, size * 0.72)])


@reused
def face(who: Who | None, x: float, y: float, size: float) -> Group:
    """A burglar's round token, or with None the guard's, which has corners."""
    rim = size / 18
    if who is None:
        shield = Path(
            "M24 0 46 6v22q0 14-22 22Q2 42 2 28V6z", fill=pens.RED, stroke=pens.WHITE, stroke_width=2.6
        )
        return Group([shield, stamp(people.GUARD, 24, 23, 42)], x - size / 2, y - size / 2, scale=size / SIDE)
    disc = Circle(x, y, size / 2, fill=people.COLOURS[who], stroke=pens.WHITE, stroke_width=rim)
    return Group([disc, stamp(people.PORTRAITS[who], x, y, size - rim)])


def counted(shape: Shape, x: float, y: float, count: int, size: float = 15) -> Group:
    """With a number at this point."""
    return Group(
        [shape, Label(x, y, str(count), size, bold=True, fill=pens.WHITE, stroke=pens.INK, stroke_width=5)]
    )


def picture(shapes: Iterable[Shape | None], size: float, label: str = "", tip: str = "") -> Canvas:
    """Shapes on an emblem's square, as a widget of this many pixels."""
    return Canvas(SIDE, SIDE, shapes, width=size, height=size, label=label, tip=tip)


@reused
def icon(emblem: Emblem, size: float, label: str = "") -> Canvas:
    return picture([stamp(emblem, SIDE / 2, SIDE / 2, SIDE)], size, label)


@reused
def badge(emblem: Emblem, size: float, label: str = "", tip: str = "", colour: str = PAPER) -> Canvas:
    return picture([medallion(emblem, SIDE / 2, SIDE / 2, SIDE, colour)], size, label, tip)


@reused
def portrait(who: Who | None, size: float) -> Canvas:
    return picture([face(who, SIDE / 2, SIDE / 2, SIDE - 2)], size)


@reused
def glyph(path: str, size: float) -> Canvas:
    """A control's icon, in the colour of the text around it."""
    return picture([Path(path, stroke="currentColor", stroke_width=4.5)], size)


def plural(count: int, one: str, several: str = "") -> str:
    return f"{count} {one if count == 1 else several or one + 's'}"
