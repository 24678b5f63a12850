"""Portraits of the burglars and the guard. Each fits in the circle that its square holds."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.cards import Who
from playtable.games.heist.drawing.art import pens as p
from playtable.games.heist.drawing.art.pens import Emblem, disc, flat, line, oval, slab, solid

_PALE: Final = "#f7d7b8"
_TAN: Final = "#dfa574"
_BROWN: Final = "#a86b45"
_HAIR: Final = "#53301f"

_MASK: Final[Emblem] = (
    flat(p.INK, "M12.5 21q6-2 11.5 1 5.5-3 11.5-1v6q-6 4-11.5 0-5.5 4-11.5 0z"),
    flat(p.WHITE, oval(19, 25, 2.5, 1.5), oval(29, 25, 2.5, 1.5)),
)
_SMIRK: Final = line("M21 33q4 1.5 7-1.5", width=1.5)


def _bust(skin: str, coat: str) -> Emblem:
    return solid(coat, "M9.5 42q4-7 14.5-7t14.5 7a23 23 0 0 1-29 0z"), solid(skin, oval(24, 25, 11.5, 12.5))


COLOURS: Final = {
    Who.GYMNAST: "#f48fb1",
    Who.HACKER: "#5fd39a",
    Who.SCOUT: "#ffab5e",
    Who.ELECTRICIAN: "#ffe066",
    Who.SAFECRACKER: "#b9a0f5",
    Who.BIRD_HANDLER: "#62d2dc",
    Who.ENGINEER: "#c3d96b",
    Who.PLANNER: "#e6d5b8",
    Who.LOOKOUT: "#8fbcff",
}

PORTRAITS: Final[dict[Who, Emblem]] = {
    Who.GYMNAST: (
        solid(_HAIR, disc(24, 8.5, 5)),
        *_bust(_TAN, p.VIOLET),
        solid(_HAIR, "M12.5 22q0-11 11.5-11t11.5 11q-7-2-11.5-6-4.5 4-11.5 6z"),
        line("M20 11.5h8", colour=p.WHITE, width=2.5),
        *_MASK,
        _SMIRK,
    ),
    Who.HACKER: (
        solid(p.SLATE, "M24 4q17 5 16 25-1 8-8 11H16q-7-3-8-11Q7 9 24 4z"),
        *_bust(_PALE, p.SLATE),
        solid(p.INK, "M13 20q3-9 11-9t11 9q-6-1-9-4-6 4-13 4z", slab(12, 21.5, 24, 7, 2)),
        line("M16 25h5M27 25h5", colour=p.GREEN, width=2.5),
        _SMIRK,
    ),
    Who.SCOUT: (
        *_bust(_BROWN, p.GREEN),
        solid(p.GREEN, "M12.5 19q0-11 11.5-11t11.5 11z", "M12 16h27q4 1 3 4H12z"),
        *_MASK,
        _SMIRK,
    ),
    Who.ELECTRICIAN: (
        *_bust(_PALE, p.BLUE),
        solid(p.ORANGE, "M12 21 7 13l7 1-1-8 7 4 4-7 4 7 7-4-1 8 7-1-5 8q-12-7-24 0z"),
        *_MASK,
        line("M19 33l3-1.5 3 2 4-2", width=1.5),
    ),
    Who.SAFECRACKER: (
        *_bust(_TAN, p.INK),
        solid(p.SLATE, "M14 17q0-12 10-12t10 12z", slab(8, 16, 32, 3.5, 1.7)),
        line("M15.5 14h17", colour=p.RED),
        *_MASK,
        flat(p.WHITE, "M24 30q-5-1-9 3 5 3 9 0 4 3 9 0-4-4-9-3z"),
    ),
    Who.BIRD_HANDLER: (
        solid(p.INK, "M11 20h26l3 17H8z"),
        *_bust(_BROWN, p.ORANGE),
        solid(p.WHITE, "M27 13q0-9 11-7 0 8-11 7z"),
        solid(p.RED, "M10 19q0-10 14-9 13 1 13 10-13-4-27-1z"),
        *_MASK,
        _SMIRK,
    ),
    Who.ENGINEER: (
        *_bust(_PALE, p.ORANGE),
        solid(p.WOOD, "M13 29q11 4 22 0-1 11-11 11T13 29z"),
        solid(p.GOLD, "M12 18q0-11 12-11t12 11z", slab(21, 5, 6, 12, 1.5), slab(9, 17, 30, 3.5, 1.7)),
        *_MASK,
        line("M21 34h6", width=1.5),
    ),
    Who.PLANNER: (
        solid(p.WHITE, "M9 33q-3-25 15-25t15 25z"),
        *_bust(_TAN, p.RED),
        solid(p.WHITE, "M12 23q1-13 13-12 10 0 11 12-5-3-7-7-7 6-17 7z"),
        solid(p.SKY, disc(18.5, 26, 4), disc(29.5, 26, 4)),
        line("M22.5 26h3"),
        _SMIRK,
    ),
    Who.LOOKOUT: (
        *_bust(_PALE, p.TEAL),
        solid(p.RED, disc(24, 6.5, 3), "M13 18q0-10 11-10t11 10z", slab(11.5, 15, 25, 5, 1.5)),
        solid(p.INK, disc(18, 26, 5), disc(30, 26, 5)),
        flat(p.SKY, disc(18, 26, 3.2), disc(30, 26, 3.2)),
        line("M22 34h4", width=1.5),
    ),
}

GUARD: Final[Emblem] = (
    *_bust(_TAN, p.BLUE),
    solid(p.BLUE, "M13 18 8 11l16-6 16 6-5 7z"),
    solid(p.INK, "M12 18h24q-2 4-12 4t-12-4z"),
    flat(p.GOLD, "M21 9.5h6v4l-3 2.5-3-2.5z"),
    flat(p.INK, disc(19.5, 26, 1.6), disc(28.5, 26, 1.6), "M17 34q1-5 7-4 6-1 7 4z"),
)
