"""An emblem for each tool and each piece of loot."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.drawing.art import pens as p
from playtable.games.heist.drawing.art.pens import Emblem, disc, flat, line, oval, rod, slab, solid

_STAMP_EDGE: Final = "M8 4" + "h2a2 2 0 0 0 4 0h2" * 4 + "v2a2 2 0 0 0 0 4v2" * 5
_STAMP: Final = _STAMP_EDGE + "h-2a2 2 0 0 0-4 0h-2" * 4 + "v-2a2 2 0 0 0 0-4v-2" * 5 + "z"

ITEMS: Final[dict[str, Emblem]] = {
    "Floor Plans": (
        solid(p.BLUE, slab(8, 10, 36, 30)),
        solid(p.SKY, "M4 10a4 4 0 0 1 8 0v26q-8-2-8 4z"),
        line("M27 35H17V15h22v20h-6M17 25h7M28 15v7M33 26h6", colour=p.WHITE, width=1.8),
    ),
    "Crowbar": (*rod(p.RED, "M5 42l7-2 22-30q4-5 8-1t-1 9", 4), line("M19 30.5l5-7", colour=p.WHITE)),
    "Forecast": (
        solid(p.WOOD, "M14 34h20l4 10H10z"),
        solid(p.VIOLET, disc(24, 21, 16)),
        flat(p.WHITE, "M27 13l2 6 6 2-6 2-2 6-2-6-6-2 6-2z"),
        line("M13 20q0-7 7-10", colour=p.WHITE),
    ),
    "Snack": (
        solid(p.WOOD, oval(24, 26, 20, 16)),
        solid(p.PINK, "M5 22a19 14 0 0 1 38 0q0 7-6 7-3 7-9 4-5 5-10-1-7 1-8-4-5-1-5-6z"),
        solid(p.INK, oval(24, 21, 5, 3)),
        line("M12 20l2-2M19 13h3M31 14l2 2M35 23l2-1M17 27l2 1M28 28h3", colour=p.WHITE),
    ),
    "Wall Charge": (
        line("M21 15q0-9 8-7t9 1"),
        solid(p.RED, *(slab(x, 15, 9, 29, 2) for x in (7.5, 16.5, 25.5))),
        solid(p.SLATE, slab(6, 26, 30, 6, 1)),
        solid(p.GOLD, "M39 2l2 5 5 2-5 2-2 5-2-5-5-2 5-2z"),
    ),
    "Floor Cutter": (
        solid(p.STEEL, "M24 4l5 7 9-2-1 9 8 5-7 5 2 9-9-1-5 8-5-7-9 2 1-9-9-5 7-5-2-9 9 1z"),
        solid(p.ORANGE, disc(24, 24, 6)),
        flat(p.INK, disc(24, 24, 2)),
        solid(p.WOOD, slab(3, 37, 13, 7), slab(32, 37, 13, 7)),
    ),
    "Pulse": (
        line("M8 11q-9 13 0 26M40 11q9 13 0 26", colour=p.BLUE, width=2.6),
        solid(p.BLUE, disc(24, 24, 14)),
        solid(p.GOLD, "M28 7 16 26h7l-3 15 12-20h-7z"),
    ),
    "Cloak": (
        solid(p.VIOLET, "M24 3q11 5 10 17 7 9 9 23-6-3-10 1-9-4-18 0-4-4-10-1 2-14 9-23Q13 8 24 3z"),
        flat(p.INK, "M24 9q7 5 5 12l-5 4-5-4q-2-7 5-12z"),
        line("M24 25l-5 16M24 25l5 16"),
        flat(p.GOLD, disc(21.8, 17, 1.1), disc(26.2, 17, 1.1)),
    ),
    "Disguise Kit": (
        solid(p.SKY, disc(13, 18, 8), disc(35, 18, 8)),
        line("M5 7q8-4 15 0M28 7q7-4 15 0M21 17h6", width=3),
        solid(p.INK, "M24 32q-6-3-10 2-5 3-9 0 4 11 19 3 15 8 19-3-4 3-9 0-4-5-10-2z"),
        solid(p.PINK, "M22 19h4l4 11q-6 5-12 0z"),
    ),
    "Skates": (
        solid(p.TEAL, "M11 5h15v12q2 4 10 5 7 2 7 9H9z"),
        solid(p.WHITE, slab(7, 30, 38, 4, 1.5)),
        solid(p.GOLD, disc(15, 39, 5), disc(36, 39, 5)),
        line("M21 11h5M21 16h5M25 23l3-3", colour=p.WHITE),
    ),
    "Smoke": (
        solid(p.WHITE, "M13 26a8 8 0 0 1-2-15 9 9 0 0 1 16-3 8 8 0 0 1 12 4 7 7 0 0 1-3 14z"),
        solid(p.SLATE, slab(21, 25, 6, 5), slab(16, 29, 16, 16, 3)),
        line("M17 37h14", colour=p.GOLD, width=3),
    ),
    "Stethoscope": (
        *rod(p.TEAL, "M17 25v7a10 10 0 0 0 20 0v-5", 2.2),
        *rod(p.STEEL, "M12 5H8v11a9 9 0 0 0 18 0V5h-4", 2.2),
        solid(p.STEEL, disc(37, 22, 6.5)),
        solid(p.WHITE, disc(37, 22, 2.5)),
    ),
    "Malware": (
        solid(p.INK, "M6 6h30l6 6v30H6z"),
        flat(p.STEEL, slab(14, 7, 18, 9)),
        flat(p.GREEN, oval(24, 31, 6, 7.5), disc(24, 22.5, 3)),
        line("M14 24l5 3M13 31h22M14 38l5-3M34 24l-5 3M34 38l-5-3", colour=p.GREEN),
        line("M24 27v11M27 9v5", width=1.5),
    ),
    "Statue": (
        solid(p.STEEL, slab(18, 34, 12, 6), slab(13, 39, 22, 5, 1)),
        solid(p.WHITE, "M20 19h8v5l11 3q-2 9-15 9T9 27l11-3z", oval(24, 13, 7.5, 9)),
        line("M17 10q7-3 14 0M24 13v4h1", width=1.5),
    ),
    "Dog": (
        solid(p.ORANGE, "M13 12q11-8 22 0l1 19q-3 11-12 11T12 31z"),
        solid(p.WOOD, "M15 10Q3 10 4 29q8 3 11-19z", "M33 10q12 0 11 19-8 3-11-19z"),
        solid(p.WHITE, oval(24, 34, 8, 7)),
        flat(p.INK, disc(19, 22, 2), disc(29, 22, 2), oval(24, 31, 3.5, 2.5)),
        line("M24 32v4m-3 1q3 1 3-1 0 2 3 1", width=1.4),
    ),
    "Cat": (
        solid(p.STEEL, "M8 5l11 8h10l11-8 1 22q-2 15-17 15T7 27z"),
        solid(p.GOLD, oval(17, 24, 3.5, 3), oval(31, 24, 3.5, 3)),
        flat(p.PINK, "M21 30h6l-3 4zM11 11l4 3-4 3zM37 11l-4 3 4 3z"),
        line("M17 22v4M31 22v4M2 30l11 2M3 37l10-2M46 30l-11 2M45 37l-10-2M20 37l4-3 4 3", width=1.4),
    ),
    "Cursed Cup": (
        line("M19 11q-3-3 0-7M29 11q3-3 0-7M24 10V3", colour=p.GREEN, width=2.5),
        solid(p.GOLD, "M10 13h28q0 16-11 18v7l8 3v3H13v-3l8-3v-7Q10 29 10 13z"),
        flat(p.INK, disc(20, 20, 2.3), disc(28, 20, 2.3), "M24 23l2 4h-4z"),
    ),
    "Huge Gem": (
        solid(p.SKY, "M13 8h22l10 12-21 23L3 20z"),
        flat(p.TEAL, "M15 20h18l-9 22z"),
        line("M3 20h42M13 8l2 12 9-12 9 12 2-12M15 20l9 23 9-23", width=1.5),
    ),
    "Gold Bar": (
        solid(p.ORANGE, "M40 14l5 13-19 12-3-14z"),
        solid(p.GOLD, "M7 21l16 4 3 14-23-6z", "M7 21l19-10 14 3-17 11z"),
        line("M17 20l9-5", colour=p.WHITE),
        line("M9 6v6M6 9h6", width=1.6),
    ),
    "Hot Sample": (
        solid(p.WHITE, "M19 7v11L8 39q-1 5 4 5h24q5 0 4-5L29 18V7z"),
        solid(p.GREEN, "M15 26 8 39q-1 5 4 5h24q5 0 4-5l-7-13z"),
        solid(p.SLATE, slab(16, 3, 16, 5, 1.5)),
        flat(p.WHITE, disc(20, 37, 2.5), disc(28, 33, 1.8), disc(29, 39, 1.2)),
    ),
    "Vault Pass": (
        solid(p.WHITE, slab(4, 11, 40, 28, 3)),
        solid(p.RED, "M4 18v-4q0-3 3-3h34q3 0 3 3v4z"),
        solid(p.GOLD, slab(9, 23, 11, 10, 2)),
        line("M25 25h14M25 31h9"),
    ),
    "Mirror": (
        *rod(p.GOLD, "M24 32v11", 3),
        solid(p.GOLD, oval(24, 18, 13, 15)),
        solid(p.SKY, oval(24, 18, 9, 11)),
        line("M19 18l6-7M22 23l6-7", colour=p.WHITE),
    ),
    "Large Canvas": (
        solid(p.GOLD, slab(3, 7, 42, 34, 1)),
        solid(p.SKY, slab(8, 12, 32, 24)),
        solid(p.GREEN, "M8 36l11-15 7 9 4-4 10 10z"),
        flat(p.ORANGE, disc(32, 19, 3.2)),
    ),
    "Rare Stamp": (
        solid(p.WHITE, _STAMP),
        flat(p.RED, slab(13, 9, 22, 30)),
        flat(p.WHITE, "M24 15l2.5 6 6.5.5-5 4.5 1.5 6.5L24 29l-5.5 3.5L20 26l-5-4.5 6.5-.5z"),
    ),
    "Crown": (
        solid(p.GOLD, "M8 35 5 14l11 10 8-14 8 14 11-10-3 21z", slab(8, 35, 32, 6, 1)),
        solid(p.WHITE, disc(5, 12, 2.5), disc(24, 8, 2.5), disc(43, 12, 2.5)),
        solid(p.RED, "M24 23l3.5 4.5L24 32l-3.5-4.5z"),
    ),
}
