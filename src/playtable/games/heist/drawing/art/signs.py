"""Tokens, markers, dice and the icons of the controls."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.drawing.art import pens as p
from playtable.games.heist.drawing.art.pens import Emblem, disc, flat, line, oval, rod, slab, solid

_PIPS: Final = {
    1: ((24, 24),),
    2: ((15, 33), (33, 15)),
    3: ((14, 34), (24, 24), (34, 14)),
    4: ((15, 15), (33, 15), (15, 33), (33, 33)),
    5: ((14, 14), (34, 14), (24, 24), (14, 34), (34, 34)),
    6: tuple((x, y) for x in (15, 33) for y in (13, 24, 35)),
}


def die(face: int, colour: str = p.WHITE) -> Emblem:
    return solid(colour, slab(3, 3, 42, 42, 9)), flat(p.INK, *(disc(x, y, 4) for x, y in _PIPS[face]))


ALARM: Final[Emblem] = (
    solid(p.RED, "M24 1l5 7 9-3v9l9 3-5 7 5 7-9 3v9l-9-3-5 7-5-7-9 3v-9l-9-3 5-7-5-7 9-3V5l9 3z"),
    flat(p.WHITE, "M13 31q3-3 3-9 0-8 8-9 8 1 8 9 0 6 3 9z", disc(24, 34, 2.8)),
)
BIRD: Final[Emblem] = (
    line("M21 37v7M28 36v8"),
    solid(p.GOLD, "M38 12l8 3-8 3z"),
    solid(p.TEAL, "M2 22l19 1q1-17 11-16 8 1 7 12-1 19-16 19Q9 37 2 22z"),
    line("M15 27q8 8 15-2"),
    flat(p.INK, disc(33, 14, 1.8)),
)
COVER: Final[Emblem] = (solid(p.WHITE, "M12 39a10 10 0 0 1-2-19 13 13 0 0 1 25-3 11 11 0 0 1 1 22z"),)
STEALTH: Final[Emblem] = (
    solid(p.SKY, "M2 15q12-4 22 2 10-6 22-2 0 20-13 20-6 0-9-5-3 5-9 5Q2 35 2 15z"),
    flat(p.INK, "M8 21q8-2 11 5-9 3-11-5zM40 21q-8-2-11 5 9 3 11-5z"),
)
TOKEN: Final[Emblem] = (
    solid(p.GREEN, "M24 3l18 10.5v21L24 45 6 34.5v-21z"),
    line("M15 17l7 7-7 7M25 31h8", width=3),
)
DESTINATION: Final[Emblem] = (
    *rod(p.WHITE, "M13 44V5", 2.5),
    solid(p.RED, "M15 5h28l-7 10 7 10H15z"),
)
HALT: Final[Emblem] = (
    solid(p.ORANGE, "M16 4h16l12 12v16L32 44H16L4 32V16z"),
    flat(p.INK, slab(15.5, 14, 6, 20, 1), slab(26.5, 14, 6, 20, 1)),
)
TICK: Final[Emblem] = (solid(p.GREEN, disc(24, 24, 21)), line("M13 25l8 8 14-17", width=6))
STAIRS_UP: Final[Emblem] = (
    solid(p.TEAL, slab(3, 3, 42, 42, 10)),
    flat(p.WHITE, "M24 9l15 16h-9v13H18V25H9z"),
)
STAIRS_DOWN: Final[Emblem] = (
    solid(p.BLUE, slab(3, 3, 42, 42, 10)),
    flat(p.WHITE, "M24 39l15-16h-9V10H18v13H9z"),
)
EVENT: Final[Emblem] = (
    solid(p.VIOLET, slab(9, 3, 30, 42, 4)),
    line("M24 12v15", colour=p.WHITE, width=5),
    flat(p.WHITE, disc(24, 36, 3)),
)
DAWN: Final[Emblem] = (
    line("M24 6v6M8 13l4 4M40 13l-4 4M2 27h5M41 27h5", colour=p.ORANGE, width=3),
    solid(p.GOLD, "M11 34v-4a13 13 0 0 1 26 0v4z"),
    solid(p.SLATE, "M3 44V33h8v-5h7v8h9v-5h8v4h10v9z"),
)
GETAWAY: Final[Emblem] = (
    line("M7 9h36M26 9v6M19 36v5M33 36v5M14 41h26l3-2", width=2.4),
    solid(p.GOLD, "M2 16h4l2 5 10-1q2-5 10-5 15 1 16 14 0 7-10 7H23q-5 0-7-8L3 25z"),
    solid(p.SKY, "M30 19q8 1 10 9H30z"),
)
BARS: Final[Emblem] = (
    solid(p.INK, slab(5, 5, 38, 38, 3)),
    flat(p.WHITE, oval(19.5, 23, 2.6, 1.8), oval(28.5, 23, 2.6, 1.8)),
    line("M13 6v36M24 6v36M35 6v36M6 12h36M6 36h36", colour=p.STEEL, width=2.6),
)
SACK: Final[Emblem] = (
    solid(p.WOOD, "M19 14 15 4q9 3 18 0l-4 10q14 10 13 22-1 8-18 8T6 36q-1-12 13-22z"),
    line("M18 14h12", colour=p.GOLD, width=3),
    flat(p.GOLD, "M24 22l7 8-7 8-7-8z"),
)

# The controls' icons are single lines, which take the colour of their button's text.
MOVE: Final = "M7 38h9V24h22M29 14l11 10-11 10"
PEEK: Final = "M4 24q20-24 40 0-20 24-40 0z" + disc(24, 24, 5)
USE_ROOM: Final = "M12 42V6h24v36M6 42h36M29 24v3"
USE_ABILITY: Final = "M24 5l6 12 13 2-9.5 9.5L36 42l-12-6.5L12 42l2.5-13.5L5 19l13-2z"
USE_TOOL: Final = "M7 36l18-18a11 11 0 0 1 12-13l-5 6 1 4 4 1 6-5a11 11 0 0 1-13 12L12 41a3.5 3.5 0 0 1-5-5z"
END_TURN: Final = "M11 6h26M11 42h26M14 6q0 12 10 18-10 6-10 18M34 6q0 12-10 18 10 6 10 18"
UP: Final = "M10 31l14-14 14 14"
DOWN: Final = "M10 17l14 14 14-14"
