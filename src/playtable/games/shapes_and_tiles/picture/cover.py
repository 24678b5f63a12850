"""The game's picture in the lobby."""

from __future__ import annotations

from typing import Final

from playtable.games.shapes_and_tiles.picture import art
from playtable.games.shapes_and_tiles.shapes import BLUE, RED, Kind, Shape
from playtable.games.shapes_and_tiles.tiles import growing, reacting, scoring
from playtable.scene import Canvas, Group, Rect

_FAN: Final = (
    (growing.Lion, 68, 112, -13, (RED, RED, BLUE)),
    (reacting.Phoenix, 252, 112, 13, (BLUE, RED, BLUE)),
    (scoring.King, 160, 98, 0, (BLUE, BLUE, RED)),
)
"""A tile, where it lies, its tilt, and who owns its circle, square and triangle."""


def cover() -> Canvas:
    cards = []
    for tile, x, y, tilt, owners in _FAN:
        pieces = [art.piece(Shape(owners[kind], kind), 29 * (kind - 1), 47, 24) for kind in Kind]
        parts = [
            Rect(-53, -68, 108, 144, 10, fill="#00000055"),
            Rect(-54, -72, 108, 144, 10, fill=art.PARCHMENT),
            Rect(-48, -66, 96, 90, 6, fill=art.family_colour(tile())),
            art.emblem_group(tile.key(), art.CREAM, -33, -54, 66),
            Rect(-48, 29, 96, 37, 6, fill=art.WOOD),
        ]
        cards.append(Group([*parts, *pieces], x, y, rotate=tilt))
    return Canvas(320, 200, [Rect(0, 0, 320, 200, fill=art.FELT), *cards])
