"""Playing pieces that differ from seat to seat in their emblem as well as their colour."""

from __future__ import annotations

from typing import Final

from playtable.scene.paint import Gradient, mixed, seat_colour
from playtable.scene.reuse import reused
from playtable.scene.shapes import Circle, Group, Path

_EMBLEMS: Final = (
    "M-4-4 4 4M4-4-4 4",
    "M-4.6 0a4.6 4.6 0 1 0 9.2 0a4.6 4.6 0 1 0-9.2 0",
    "M0-5 4.8 3.4H-4.8Z",
    "M-3.8-3.8H3.8V3.8H-3.8Z",
    "M0-5.2 5.2 0 0 5.2-5.2 0Z",
    "M0-5V5M-5 0H5",
    "M-4.5-2.4H4.5M-4.5 2.4H4.5",
    "M-4.5 2.5 0-3 4.5 2.5",
)


def seat_emblem(seat: int) -> str:
    """Return the sign on a seat's token, as path data within 6 units of the origin."""
    return _EMBLEMS[seat % len(_EMBLEMS)]


@reused
def seat_token(seat: int, x: float, y: float, radius: float, colour: str | None = None) -> Group:
    """A disc for a seat: a cross for the first, a ring for the second, and so on. `colour` is `#rrggbb`."""
    colour = colour or seat_colour(seat)
    is_dark = sum(bytes.fromhex(colour[1:7])) < 240
    ink = mixed(colour, "#ffffff" if is_dark else "#000000", 0.5)
    face = Gradient((mixed(colour, "#ffffff", 0.25), colour, mixed(colour, "#000000", 0.15)))
    parts = [
        Circle(0, 0, 10, fill=face, stroke=ink, stroke_width=0.6),
        Path(seat_emblem(seat), stroke=ink, stroke_width=1.9),
    ]
    return Group(parts, x, y, scale=radius / 10)
