"""The colours, and how a cell and a piece look in any view."""

from __future__ import annotations

from typing import Final

from playtable.games.tictactotem.game import Place
from playtable.games.tictactotem.picture.position import Position
from playtable.scene import Circle, Gradient, Group, seat_token

SEAT_COLOURS: Final = ("#f26a4f", "#45b6e0")
DUSK: Final = Gradient(("#141a33", "#232447", "#45304f", "#6e4348"))
GLASS: Final = "#0d1024a0"
EDGE: Final = "#ffffff22"
GROOVE: Final = "#5a3a1e"
CREAM: Final = "#fbeed2"
FADED: Final = "#c3bfd6"
GOLD: Final = "#ffe066"
TEAL: Final = "#2c8c84"
RUST: Final = "#b5452f"
BARK: Final = Gradient(("#4c2d16", "#9a6535", "#b67d45", "#7d4e27", "#3f2411"), angle=0)
"""Shades anything round, from left to right."""

STAR: Final = "M0-10L2.7-2.7 10 0 2.7 2.7 0 10-2.7 2.7-10 0-2.7-2.7z"

_WOODS: Final = ("#ddb97f", "#cfa76a")
_UNREACHED: Final = ("#9c7c4e", "#917245")


def cell_colour(position: Position, place: Place) -> str:
    """Under gravity, a cell that no piece can yet rest in is in shade."""
    if place in position.lit:
        return GOLD
    ring, segment, _ = place
    reached = place in position.owners or position.is_open(place)
    return (_WOODS if reached else _UNREACHED)[(ring + segment) % 2]


def piece(position: Position, place: Place, x: float, y: float, radius: float) -> Group:
    """The last move has a broken ring round it, and the pieces of a line have a whole one."""
    seat = position.owners[place]
    ring = None
    if place in position.lit:
        ring = Circle(0, 0, radius * 1.2, fill="#ffffff", stroke=GROOVE, stroke_width=radius * 0.08)
    elif place in position.latest[:1]:
        dash = (radius * 0.3, radius * 0.324)
        ring = Circle(
            0, 0, radius * 1.2, fill="#ffffff", stroke="#1d1408", stroke_width=radius / 8, dash=dash
        )
    return Group([ring, seat_token(seat, 0, 0, radius, SEAT_COLOURS[seat])], x, y)
