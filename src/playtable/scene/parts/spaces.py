"""Places that are taken or filled in: action spaces and the boxes of a score sheet."""

from __future__ import annotations

from typing import Final

from playtable.scene.faces.icons import icon_named
from playtable.scene.paint import Gradient, mixed, named_colour, seat_colour
from playtable.scene.parts.lettering import PAPER, PRINT
from playtable.scene.parts.pieces import meeple
from playtable.scene.parts.tokens import goods_icon
from playtable.scene.reuse import reused
from playtable.scene.shapes import Circle
from playtable.scene.widgets import Canvas, Column, Row, Text, Tiles, Widget

_WOOD: Final = "#9a7f58"
_MOST_RINGS: Final = 6


@reused
def action_space(
    name: str,
    holders: tuple[int, ...] = (),
    goods: tuple[tuple[str, str], ...] = (),
    text: str = "",
    *,
    capacity: int = 1,
    colours: tuple[str, ...] = (),
    size: float = 13,
) -> Column:
    """Return a place for workers, with what it does and who holds it. It fills its place in a `market`.

    Args:
        holders: The seats of the workers on it.
        goods: What it gives and takes, each as an amount and a name, such as `("+2", "clay")`.
        capacity: How many workers it has room for.
        size: That of its name, which the rest follows.
    """
    named = (named_colour(each) for each in (name, *(good for amount, good in goods if amount[:1] == "+")))
    colour = next(filter(None, named), None) or next((named_colour(good) for _, good in goods), None) or _WOOD
    wide = 3 * size - 15
    ring = Circle(10, 10, 8.5, fill="#00000030", stroke="#ffffff77", stroke_width=0.8, dash=(2, 2.45))
    held = [
        Canvas(
            20, 20, [meeple(seat, 10, 10, 10, colours[seat] if colours else seat_colour(seat))], width=wide
        )
        for seat in holders
    ]
    free = [Canvas(20, 20, [ring], width=wide)] * (min(capacity, _MOST_RINGS) - len(held))
    lines: list[Widget | None] = []
    for amount, good in goods:
        icon: list[str | Canvas] = (
            [" ", goods_icon(good, size + 2)] if icon_named(good) or named_colour(good) else []
        )
        lines.append(Text([Text(amount, size + 1, bold=True), *icon, f" {good}"], size - 1))
    lines.append(Text(text, max(11, size - 1.5)) if text else None)
    title = Text(name, size, bold=True, colour="#fff3d6")
    return Column(
        [Row([title, Row([*held, *free], gap=0, wrap=True)], gap=2, justify="space-between"), *lines],
        gap=0,
        pad=(size - 10, size - 6),
        radius=10,
        fill=Gradient((mixed(colour, "#18202b", 0.52), mixed(colour, "#18202b", 0.74))),
        border=mixed(colour, "#18202b", 0.25),
        shadow=True,
    )


@reused
def score_box(name: str, entry: str, size: float = 14) -> Row:
    """Return one line of a `score_sheet`: its name, and a box with what is written there."""
    box = Row([Text(entry, size + 2, bold=True, italic=True, colour="#24479a")], justify="center")
    box.width, box.height, box.radius, box.fill, box.border = 3 * size, 1.8 * size, 4, "#ffffff", "#b9ae94"
    return Row([Text(name, size), box], justify="space-between", pad=(2, 6), radius=6, fill="#e6dcc2")


def score_sheet(boxes: list[Widget], columns: int = 2) -> Tiles:
    """Return a sheet of paper with a `score_box` for each thing to fill in."""
    return Tiles(boxes, columns, gap=7, pad=9, radius=6, fill=PAPER, colour=PRINT, shadow=True)
