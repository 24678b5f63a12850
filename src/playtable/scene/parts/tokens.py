"""Small things: goods, dice, badges and labelled values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from playtable.scene.faces.icons import draw_icon, icon_named
from playtable.scene.paint import INK, MUTED, Gradient, mixed
from playtable.scene.parts.lettering import CHIP, PRINT, colour_of
from playtable.scene.reuse import reused
from playtable.scene.shapes import Circle, Label, Path, Rect
from playtable.scene.tokens import seat_token
from playtable.scene.widgets import Canvas, Column, Text, Widget

_PIPS: Final = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
"""By face, the places of its pips in a square of three by three."""


@reused
def goods_icon(name: str, size: float = 18) -> Canvas:
    """Return the icon that a good is named for, or else a cube of its colour."""
    if icon := icon_named(name):
        return Canvas(20, 20, [draw_icon(icon, 10, 10, 20)], width=size)
    colour = colour_of(name)
    shapes = [
        Path("M10 1 18 5V15L10 19 2 15V5Z", fill=colour, stroke=mixed(colour, "#000000", 0.55)),
        Path("M10 1 18 5 10 9 2 5Z", fill=mixed(colour, "#ffffff", 0.35)),
        Path("M10 9 18 5V15L10 19Z", fill=mixed(colour, "#000000", 0.3)),
    ]
    return Canvas(20, 20, shapes, width=size)


@reused
def token(name: str, count: int | str, size: float = 13) -> Text:
    """Return a heap of one good: its icon, its number and its name. `size` is that of the name."""
    parts: list[str | Text | Canvas] = [
        goods_icon(name, size + 4),
        Text(f" {count} ", size + 2, bold=True),
        name.lower(),
    ]
    return Text(parts, size, pad=(1, size / 2), radius=12, fill=CHIP, opacity=1 if count else 0.6)


@reused
def die(face: int, size: float = 44, colour: str = "#ffffff") -> Canvas:
    """Return a die, with pips up to 6 and a number beyond."""
    shading = Gradient((colour, mixed(colour, "#8a8065", 0.25)))
    pips = [
        Circle(11 + 11 * (int(at) % 3), 11 + 11 * (int(at) // 3), 4, fill=PRINT) for at in _PIPS.get(face, "")
    ]
    number = None if pips else Label(22, 22, str(face), 22, fill=PRINT, bold=True)
    body = Rect(1, 1, 42, 42, 9, fill=shading, stroke="#00000066", stroke_width=1)
    return Canvas(44, 44, [body, *pips, number], height=size, radius=size / 5, label=str(face))


@reused
def seat_icon(seat: int, size: float = 20, colour: str | None = None) -> Canvas:
    """Return a seat's token, to stand in a row or in a line of text."""
    return Canvas(20, 20, [seat_token(seat, 10, 10, 10, colour)], width=size)


@reused
def badge(words: str, size: float = 11, fill: str = "#ffffff26", colour: str = INK) -> Text:
    """Return a word or two on a pill, such as `First player`."""
    return Text(words, size, bold=True, fill=fill, colour=colour, radius=9, pad=(1, size / 2))


@reused
def verdict(is_good: bool, size: float = 18) -> Canvas:
    """Return a tick or a cross on a disc."""
    sign = Path("M6 10 9 13.5 14 7" if is_good else "M7 7 13 13M13 7 7 13", stroke="#ffffff", stroke_width=2)
    return Canvas(21, 20, [Circle(10, 10, 9.5, fill="#2f9159" if is_good else "#c2453b"), sign], height=size)


def figure(
    label: str, value: str | Sequence[str | Text | Canvas], size: float = 13, *, is_plaque: bool = False
) -> Widget:
    """Return a labelled value: one line, or as a plaque the label over a larger value."""
    if is_plaque:
        lines = [Text(label, 11, colour=MUTED, align="center"), Text(value, size, bold=True, align="center")]
        return Column(lines, gap=1, pad=(5, 12), radius=10, fill="#00000038", justify="space-between")
    parts = [Text(f"{label} ", colour=MUTED), Text(value, size + 1, bold=True)]
    return Text(parts, size, pad=(1, size / 2), radius=12, fill=CHIP)
