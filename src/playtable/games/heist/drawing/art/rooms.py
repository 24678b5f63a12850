"""An emblem for each kind of room."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.drawing.art import pens as p
from playtable.games.heist.drawing.art.pens import Emblem, Layer, disc, flat, line, oval, rod, slab, solid


def _terminal(*screen: Layer) -> Emblem:
    return (
        solid(p.SLATE, slab(19, 32, 10, 7)),
        solid(p.STEEL, slab(4, 5, 40, 29, 3), "M11 38h26l4 6H7z"),
        flat(p.INK, slab(7.5, 8.5, 33, 22, 1.5)),
        line("M14 41h20", width=1.4),
        *screen,
    )


OPEN_SAFE: Final[Emblem] = (
    solid(p.INK, slab(17, 40, 5, 4), slab(36, 40, 5, 4)),
    solid(p.SLATE, slab(12, 6, 33, 35, 3)),
    flat(p.INK, slab(16, 10, 25, 27, 1)),
    line("M17 24h23", colour=p.SLATE),
    solid(p.STEEL, "M16 10 3 5v38l13-6z"),
    solid(p.GOLD, oval(9, 24, 2.5, 5)),
    flat(p.GOLD, "M31 12l1.3 3.7 3.7 1.3-3.7 1.3L31 22l-1.3-3.7L26 17l3.7-1.3z"),
)
UNLOCKED_KEYPAD: Final[Emblem] = (
    *rod(p.STEEL, "M24 23V13a8 8 0 0 1 16 0v4", 3),
    solid(p.GREEN, slab(6, 22, 26, 21, 3)),
    line("M13 33l4 4 8-9", colour=p.WHITE, width=3),
)

ROOMS: Final[dict[str, Emblem]] = {
    "Safe": (
        solid(p.INK, slab(10, 40, 6, 4), slab(32, 40, 6, 4)),
        solid(p.SLATE, slab(5, 5, 38, 36, 4)),
        solid(p.STEEL, slab(9, 9, 30, 28, 2)),
        solid(p.GOLD, slab(7, 13, 4, 5, 1), slab(7, 28, 4, 5, 1), disc(25, 23, 9)),
        line("M25 11v24M14.6 17l20.8 12M35.4 17 14.6 29"),
        solid(p.WHITE, disc(25, 23, 3.5)),
    ),
    "Stairs": (
        solid(p.WHITE, "M4 43v-8h10v-8h10v-8h10v-8h10v32z"),
        flat(p.STEEL, "M19 42 43 22v20z"),
        line("M4 43v-8h10v-8h10v-8h10v-8h10v32z"),
        line("M9 35V23M19 27V15M29 19V8"),
        *rod(p.WOOD, "M5 25.5 32 4.5", 2),
    ),
    "Walkway": (
        solid(p.SLATE, slab(3, 24, 8, 20), slab(37, 24, 8, 20)),
        line("M7 8v14M41 8v14M7 9q17 11 34 0M15.5 13v9M24 14.5V22M32.5 13v9"),
        solid(p.WOOD, slab(2, 21, 44, 5, 1)),
        solid(p.ORANGE, "M21 30h6v6h4l-7 8-7-8h4z"),
    ),
    "Duct": (
        solid(p.STEEL, slab(5, 5, 38, 38, 4)),
        solid(p.INK, disc(24, 24, 15)),
        flat(p.SKY, "M24 24q-9-9 0-13 6 4 0 13q9-9 13 0-4 6-13 0q9 9 0 13-6-4 0-13q-9 9-13 0 4-6 13 0z"),
        solid(p.WHITE, disc(24, 24, 3)),
        flat(p.INK, *(disc(x, y, 1.4) for x in (10, 38) for y in (10, 38))),
    ),
    "Wall Hatch": (
        solid(p.ORANGE, slab(4, 6, 40, 36, 1)),
        line("M4 15h40M4 24h40M4 33h40M14 6v9M28 6v9M9 15v9M38 15v9M10 33v9M39 33v9", width=1.4),
        solid(p.INK, slab(15, 19, 18, 23)),
        solid(p.STEEL, "M33 19l-11 4v23l11-4z"),
        flat(p.INK, disc(25.5, 34, 1.5)),
    ),
    "Bolted Door": (
        solid(p.WOOD, "M10 44V17a14 13 0 0 1 28 0v27z"),
        line("M19 5v39M29 5v39", width=1.2),
        solid(p.STEEL, *(slab(5, y, 38, 5, 1.5) for y in (15, 25, 35))),
        flat(p.INK, *(disc(x, y + 2.5, 1.1) for x in (9, 24, 39) for y in (15, 25, 35))),
    ),
    "Keypad": (
        solid(p.SLATE, slab(9, 3, 30, 42, 4)),
        solid(p.RED, slab(13, 7, 22, 8, 1)),
        flat(p.WHITE, *(disc(x, 11, 1.4) for x in (18, 24, 30))),
        flat(p.WHITE, *(slab(x, y, 6, 6, 1.2) for x in (13, 21, 29) for y in (19, 27, 35))),
    ),
    "Laser": (
        line("M9 12l30 12M9 24l30 12M9 36l30-24", colour=p.WHITE, width=5),
        line("M9 12l30 12M9 24l30 12M9 36l30-24", colour=p.RED, width=2.6),
        solid(p.SLATE, slab(3, 5, 7, 38, 2), slab(38, 5, 7, 38, 2)),
        flat(p.GOLD, *(disc(x, y, 1.7) for x in (6.5, 41.5) for y in (12, 24, 36))),
    ),
    "Motion Sensor": (
        line("M9 14q-7 10 0 20M39 14q7 10 0 20", colour=p.RED, width=2.6),
        *rod(p.WHITE, "M25 17l-3 11 7 6-2 9M22 28l-3 8-7 3M14 24l4-6 7-1 4 6h5", 3),
        solid(p.WHITE, disc(27.5, 8.5, 4.5)),
    ),
    "Print Scanner": (
        solid(p.WHITE, slab(7, 4, 34, 40, 6)),
        line(
            "M13 28v-7a11 11 0 0 1 22 0v6q0 5-2 9M14 34q3.5-3 3.5-8v-5a6.5 6.5 0 0 1 13 0v5q0 8-4 13"
            "M18 38q4-4 4-12v-5a2 2 0 0 1 4 0v5q0 6-2.5 10",
            width=1.7,
        ),
        line("M3 26h42", colour=p.RED, width=3),
    ),
    "Metal Detector": (
        solid(p.STEEL, "M7 44V8q0-4 4-4h26q4 0 4 4v36h-7V13H14v31z"),
        flat(p.RED, disc(18, 8.5, 1.8), disc(24, 8.5, 1.8), disc(30, 8.5, 1.8)),
        solid(p.GOLD, "M27 17l-9 13h6l-3 11 9-14h-6z"),
    ),
    "Heat Sensor": (
        solid(p.WHITE, "M13 29V9a5 5 0 0 1 10 0v20a8.5 8.5 0 1 1-10 0z"),
        flat(p.RED, disc(18, 36, 5), slab(16.3, 13, 3.4, 22, 1.5)),
        line("M32 9q-4 4 0 8t0 8 0 8M41 9q-4 4 0 8t0 8 0 8", colour=p.RED, width=2.8),
    ),
    "Camera": (
        *rod(p.SLATE, "M19 26l-3 10H6", 2.5),
        solid(p.SLATE, slab(3, 29, 4, 14, 1), "M37 19l8 1-3 11-7-4z"),
        solid(p.WHITE, "M9 8l31 9-4.5 15L5 22z"),
        solid(p.STEEL, "M9 5l35 10-4 5L7.5 11z"),
        flat(p.RED, disc(31, 24, 2.3)),
    ),
    "Laser Terminal": _terminal(line("M13 13v13M35 13v13M13 15l22 9M13 24l22-9", colour=p.GREEN)),
    "Motion Terminal": _terminal(line("M11 20h6l3-7 5 14 4-10 2 3h6", colour=p.GREEN)),
    "Print Terminal": _terminal(
        line("M16 24v-4a8 8 0 0 1 16 0v4M20 27v-7a4 4 0 0 1 8 0v7M24 20v8", colour=p.GREEN, width=1.8)
    ),
    "Workshop": (
        *rod(p.WOOD, "M39 41 15 15"),
        solid(p.SLATE, "M4 17 17 4l7 6-14 14z"),
        solid(
            p.STEEL,
            "M6 37l20-20a10 10 0 0 1 12-12l-6 6 1 4 4 1 6-6a10 10 0 0 1-12 12L11 42a3.5 3.5 0 0 1-5-5z",
        ),
    ),
    "Washroom": (
        solid(p.WHITE, slab(7, 7, 12, 20, 1.5), "M7 26h34q0 9-11 11l2 7H14l1-8q-8-2-8-10z"),
        solid(p.SKY, slab(5, 4, 16, 4, 1.5), slab(18, 22, 24, 4, 2)),
        solid(p.SKY, "M34 5q5 7 5 9a5 4.5 0 0 1-10 0q0-2 5-9z"),
        line("M11 13h4"),
    ),
    "Lobby": (
        solid(p.GOLD, slab(19, 9, 10, 3.5, 1.5), slab(22.5, 12.5, 3, 5), "M7 34a17 17 0 0 1 34 0z"),
        solid(p.WOOD, slab(4, 34, 40, 7, 2)),
        line("M13 29q1-5 7-7", colour=p.WHITE),
        line("M7 16l-3-3M12 11l-2-4M41 16l3-3M36 11l2-4"),
    ),
    "Atrium": (
        solid(p.SKY, "M4 43V24a20 20 0 0 1 40 0v19z"),
        line("M24 4v14M10 10l8 9M38 10l-8 9M4 24h40", colour=p.WHITE, width=1.6),
        line("M4 43V24a20 20 0 0 1 40 0v19z"),
        solid(p.GREEN, "M24 35q-12 0-13-11 11 0 13 11q2-11 13-11-1 11-13 11z", "M24 34q-7-10 0-18 7 8 0 18z"),
        solid(p.ORANGE, "M17 35h14l-2 9H19z"),
    ),
}
