"""What stands on a board. Counters and plates are centred on the origin, and fill one cell."""

from __future__ import annotations

from typing import Final

from playtable.scene.faces.default import ink_on
from playtable.scene.faces.icons import ICONS
from playtable.scene.paint import mixed, named_colour, seat_colour
from playtable.scene.parts.lettering import PAPER, PRINT, colour_of, fitted, on_paper
from playtable.scene.reuse import reused
from playtable.scene.shapes import Group, Path, Rect, Shape
from playtable.scene.tokens import seat_emblem

ROOM: Final = 23
"""The radius of a piece that fills a cell."""
_MEEPLE: Final = (
    "M0-10C3.6-10 4.2-6.6 3.4-4.6 6-3.8 10-2.6 10-.4 10 1.4 7 1.6 5.2 1.4 6.4 4.6 8.8 7 8.8 9.4"
    "H2.6L0 6.2-2.6 9.4H-8.8C-8.8 7-6.4 4.6-5.2 1.4-7 1.6-10 1.4-10-.4"
    "-10-2.6-6-3.8-3.4-4.6-4.2-6.6-3.6-10 0-10Z"
)


@reused
def meeple(seat: int, x: float = 0, y: float = 0, radius: float = ROOM, colour: str | None = None) -> Group:
    """Return a wooden figure in a seat's colour, with the seat's emblem on its chest."""
    colour = colour or seat_colour(seat)
    ink = mixed(colour, "#000000", 0.6) if ink_on(colour) != "#ffffff" else "#ffffff"
    emblem = Group([Path(seat_emblem(seat), stroke=ink, stroke_width=2.2)], 0, 0.6, scale=0.48)
    body = Path(_MEEPLE, fill=colour, stroke=mixed(colour, "#000000", 0.7), stroke_width=1.1)
    return Group([body, emblem], x, y, scale=radius / 10)


@reused
def counter(
    seat: int,
    name: str,
    number: int | None = None,
    colour: str | None = None,
    *,
    is_health: bool = False,
    is_spent: bool = False,
) -> Group:
    """Return a wargame's counter, with a unit's name over its seat's emblem and one number.

    The shorter the name, the larger it is set. A spent counter is darker.
    """
    colour = colour or seat_colour(seat)
    fill = mixed(colour, "#000000", 0.5) if is_spent else mixed(colour, "#ffffff", 0.12)
    ink = ink_on(fill)
    emblem = Path(seat_emblem(seat), stroke=ink, stroke_width=2)
    shapes: list[Shape] = [
        Rect(-25, -21, 50, 42, 8, fill=fill, stroke=mixed(colour, "#000000", 0.65), stroke_width=1.5),
        fitted(0, -9.5, name, 21, 47, ink),
        Group([emblem], 0 if number is None else -16, 10.5, scale=0.95),
    ]
    if number is not None:
        shapes.append(Rect(-8, 2, 31, 17, 6, fill="#ffffff"))
        shapes += [Group([Path(ICONS["heart"][1], fill=ICONS["heart"][0])], -1, 10.5, scale=0.55)] * is_health
        shapes.append(fitted(14 if is_health else 7.5, 10.5, str(number), 19, 17 if is_health else 29, PRINT))
    return Group(shapes, shadow=True)


@reused
def plate(*lines: str) -> Group:
    """Return a square that bears up to three short lines, in the colour that one of them names."""
    size = ROOM * (1.0 if len(lines) == 1 else 0.5)
    own = next(filter(None, map(named_colour, lines)), None)
    shapes: list[Shape] = [
        Rect(-ROOM, -ROOM, 2 * ROOM, 2 * ROOM, ROOM / 4, fill=own or PAPER, stroke="#0006", stroke_width=1)
    ]
    for place, line in enumerate(lines[:3]):
        y = (place - (min(3, len(lines)) - 1) / 2) * size * 1.15
        shapes.append(
            fitted(0, y, line, size, 1.85 * ROOM, ink_on(own) if own else on_paper(colour_of(line)))
        )
    return Group(shapes)
