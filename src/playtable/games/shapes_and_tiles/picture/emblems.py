"""An emblem for each tile, power and bonus, as SVG path data on a square of 24 by 24."""

from __future__ import annotations

import math
from typing import Final, NamedTuple


class Emblem(NamedTuple):
    body: str
    """Outlined, and filled with a tint."""
    lines: str = ""


def disc(x: float, y: float, radius: float) -> str:
    return oval(x, y, radius, radius, 0)


def oval(x: float, y: float, long: float, short: float, degrees: float) -> str:
    dx, dy = long * math.cos(math.radians(degrees)), long * math.sin(math.radians(degrees))
    arc = f"A{long} {short} {degrees} 1 0"
    start, end = f"{x - dx:.2f} {y - dy:.2f}", f"{x + dx:.2f} {y + dy:.2f}"
    return f"M{start}{arc} {end}{arc} {start}z"


def dots(*points: tuple[float, float]) -> str:
    return "".join(disc(x, y, 0.45) for x, y in points)


def squares(*positions: int) -> str:
    """Some tiles of a little board, counted from 0."""
    return "".join(f"M{2.5 + 7 * (at % 3)} {2.5 + 7 * (at // 3)}h5v5h-5z" for at in positions)


def on_a_board(*positions: int) -> Emblem:
    others = [(5 + 7 * (at % 3), 5 + 7 * (at // 3)) for at in range(9) if at not in positions]
    return Emblem(squares(*positions), dots(*others))


_FLAME: Final = "M12 2c1 4.5 7 6.5 7 13a7 7 0 0 1-14 0c0-3 1.5-4.5 2.5-6 .5 1.5 1 2.5 2 3 1.5-3 0-6.5 2.5-10z"
_ELEMENT: Final = "M12 2l8.7 5v10L12 22l-8.7-5V7z"
_PRESENCE: Final = on_a_board(0, 2, 4, 7)
_PEAK: Final = Emblem("M2 20L9.5 5l4.5 8.5L16.5 10 22 20z", "M7 10.5l2.5 2 2.5-2.5")
_CHAIN: Final = Emblem(oval(8, 16, 6.5, 3.6, -45) + oval(16, 8, 6.5, 3.6, -45))

PLAIN: Final = Emblem("M12 2l10 10-10 10L2 12z", disc(12, 12, 3))
"""For a card that an author has added."""

EMBLEMS: Final = {
    "algebra": Emblem(
        "M4 3h16a1 1 0 0 1 1 1v16a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1z",
        "M6.5 10.5l6 7m0-7l-6 7M14.8 7.5c.5-2 3.5-1.5 2.5.5l-2.3 3h3",
    ),
    "aqueduct": Emblem(
        "M2 8h20v13h-3v-5a2.7 2.7 0 0 0-5.5 0v5h-3v-5A2.7 2.7 0 0 0 5 16v5H2z",
        "M2 4.5q2.5-2.5 5 0t5 0 5 0 5 0",
    ),
    "ash": Emblem(
        "M2 21c4-1 6-8 10-8s6 7 10 8z",
        "M12 10c-3-3 3-4.5 0-8M7 11c-2-2 1.5-3 0-5.5M17 11c-2-2 1.5-3 0-5.5" + dots((10.5, 18), (14, 17.5)),
    ),
    "boron": Emblem(_ELEMENT, "M9.5 7.5v9H13a2.4 2.4 0 0 0 0-4.8H9.5h3a2.1 2.1 0 0 0 0-4.2z"),
    "calculus": Emblem("M11 21v-7c3-7 6 2 10-5v12z", "M2 20c2 2.5 4 1 4-2V6c0-3 2-4.5 4-2"),
    "captain": Emblem(
        disc(12, 4.5, 2.3) + "M2.5 16.5L4 12l4 3zM21.5 16.5L20 12l-4 3z",
        "M12 7v14.5M8 9.5h8M5 16c1.5 3.5 4 4 7 5.5 3-1.5 5.5-2 7-5.5",
    ),
    "carbon": Emblem(_ELEMENT, "M15.3 9a4.4 4.4 0 1 0 0 6"),
    "caves": Emblem("M2 21L4 11l4-6 6-2 6 6 2 12h-5.5l-1-7-1.5 2-2-5-1.5 3.5L9 13l-1.5 8z", "M7.5 21h9"),
    "chicken": Emblem(
        "M3 7c3 0 4 4 7 4 3 0 2-6 6-6 2 0 3 1.5 3 2.5L22 9l-3 1c1 5-3 8.5-7.5 8.5S3 14 3 7z",
        "M14.5 4.5l.3-2.3 1.5 1.3 1.5-1.2.2 2.7M10 18.5V22h-2M13.5 18.5V22h2"
        "M8 13.5c2 2.5 5 2 6-.5" + dots((16.3, 8)),
    ),
    "combinatorics": Emblem(
        disc(12, 5, 3) + "M2 15h6v6H2zM18.5 14.5L22.5 21h-8z", "M10 8.5l-3.5 5M14 8.5l3 4.5M9.5 18H14"
    ),
    "conductor": Emblem(
        oval(5, 19.3, 3.4, 2.2, -45),
        "M7.5 16.8L21 3M12 3.5C8 4 5 7 4.5 11M20.5 12c-.5 4-3.5 7-7.5 7.5",
    ),
    "duke": Emblem("M4 3h16v9c0 5-4 8-8 10-4-2-8-5-8-10z", "M4.5 14L12 7.5l7.5 6.5M7 18l5-4.5 5 4.5"),
    "ember": Emblem(_FLAME, "M12 22c-4-2-2.5-5 0-7.5 2.5 2.5 4 5.5 0 7.5"),
    "evolution": Emblem(
        "M7 2c0 6 10 4 10 10S7 16 7 22h10c0-6-10-4-10-10s10-4 10-10z", "M8.5 5h7M7.5 12h9M8.5 19h7"
    ),
    "geometry": Emblem("M3 2v19h19z", "M7 12v5h5zM3 7h2M3 11h1.5M3 15h1.5"),
    "highway": Emblem("M9 3h6l7 18H2z", "M12 5v2M12 10v3M12 16v4"),
    "jester": Emblem(
        "M6 20c0-4-1-8-3.5-7 1-5 5.5-4 7 0 0-3 .5-6 2.5-8 2 2 2.5 5 2.5 8 1.5-4 6-5 7 0C19 12 18 16 18 20z",
        disc(2.5, 15, 1.2) + disc(21.5, 15, 1.2) + disc(12, 3.3, 1.2) + "M6 17.5h12",
    ),
    "jupiter": Emblem(
        disc(12, 12, 10), "M4.5 6q7.5 2 15 0M2.5 10q9.5 2 19 0M3 15.5l6 .8" + oval(14.5, 16, 3, 1.7, 0)
    ),
    "king": Emblem("M4 21L2 9l6 5 4-6.5 4 6.5 6-5-2 12z", "M3.6 18h16.8M12 7V1.5M10 3.5h4"),
    "lion": Emblem(
        "M12 1.5l3 2.5 4 .3.5 4L22.5 12l-3 3.5-.5 4.2-4 .3-3 2.5L9 20l-4-.3-.5-4.2-3-3.5 3-3.7.5-4L9 4z",
        "M7.5 7.5h9c1 6-1.5 10-4.5 10s-5.5-4-4.5-10zM11 13.5h2L12 15z" + dots((10, 10.7), (14, 10.7)),
    ),
    "maestro": Emblem(
        oval(6, 18.5, 3.3, 2.5, -20) + oval(17, 16.5, 3.3, 2.5, -20) + "M9 5l11-2.5v4L9 9z", "M9 9v9M20 6v10"
    ),
    "nitrogen": Emblem(_ELEMENT, "M8.7 16.5v-9l6.6 9v-9"),
    "orbit": Emblem(disc(12, 12, 4) + disc(19, 5, 2.2), "M15.5 2.8A9.8 9.8 0 1 0 21.2 8.5"),
    "phoenix": Emblem(
        "M12 10C8 10 4 7 2 3c-1 7 2 12 8 12.5L7 22l5-2.5 5 2.5-3-6.5C20 15 23 10 22 3c-2 4-6 7-10 7z",
        "M10.5 9.5C10 6 10.5 3.5 12.5 3.5L15 5l-2 1 .5 3.5M4 10l3 1.5M20 10l-3 1.5",
    ),
    "plains": Emblem(
        "M2 21v-6q5-3 10 0t10-1v7z" + disc(17, 6, 3), "M7 13V6M7 11L4 8M7 11l3-3M7 7.5L5 5M7 7.5L9 5"
    ),
    "pluto": Emblem(
        disc(11, 13, 8.5) + disc(20.5, 3.5, 1.6), "M12 18c-6-3.5-3-8 0-5 3-3 6 1.5 0 5z" + dots((7, 9.5))
    ),
    "prince": Emblem(
        "M4 20l-1-9 5 3.5L12 9l4 5.5 5-3.5-1 9z", "M12 2l1.8 2.3L12 6.5l-1.8-2.2z" + dots((12, 16.5))
    ),
    "queen": Emblem(
        "M5 21L2.5 9.5 7.5 15 8 6.5l4 8 4-8 .5 8.5 5-5.5L19 21z",
        disc(2.5, 7.5, 1) + disc(8, 4.5, 1) + disc(16, 4.5, 1) + disc(21.5, 7.5, 1) + "M4.5 18h15",
    ),
    "red-dwarf": Emblem(
        disc(12, 12, 5),
        "M12 1.5v3M12 19.5v3M1.5 12h3M19.5 12h3M5.5 5.5L6.7 6.7M18.5 5.5l-1.2 1.2"
        "M5.5 18.5l1.2-1.2M18.5 18.5l-1.2-1.2",
    ),
    "road": Emblem("M5 3h13l3.5 3L18 9H5zM19 11.5H6l-3.5 3 3.5 3h13z", "M12 9v2.5M12 17.5V22M8 22h8"),
    "saturn": Emblem(disc(12, 12, 6.5), "M5.6 11.3C-3 17.5 4 19.5 13 14.5S25.5 4 17 7.8"),
    "solar-array": Emblem(
        "M6 9h16l-4 9H2z" + disc(5, 4, 2), "M4 13.5h16M11.3 9l-4 9M16.7 9l-4 9M12 18v4M8.5 22h7"
    ),
    "spear": Emblem("M22 2c-1 5-2.5 8-8.5 8.5C14 4.5 17 3 22 2z", "M17 7L2 22M10 11l3 3M8 13l3 3"),
    "sword": Emblem(
        "M21.5 2.5L21 7 11 16.5 7.5 13 17 3z" + disc(3.7, 20.3, 1.4), "M5 11.5l7.5 7.5M8.5 15.5L5 19"
    ),
    "teleporting-cabinet": Emblem(
        "M6 2.5h12V20H6z", "M12 2.5V20M7.5 20v2M16.5 20v2M2.5 7v4M21.5 12v4" + dots((9.8, 12), (14.2, 12))
    ),
    "turbine": Emblem(
        "M12 10c-2.5-3-1-6 0-8.5 1 2.5 2.5 5.5 0 8.5zM12 10c4-.5 6 2 8 4.5-3 0-6.5-.5-8-4.5z"
        "M12 10c-1.5 4-5 4.5-8 4.5 2-2.5 4-5 8-4.5z",
        "M12 10v12M8 22h8",
    ),
    "waterfalls": Emblem(
        "M2 3h10c4 0 6 3 6 7v7H7v-7c0-2-1-3-5-3z",
        "M10.7 9v5M14.3 8v7M2 21q2.5-2.5 5 0t5 0 5 0 5 0",
    ),
    "wolf": Emblem(
        "M4 2l5.5 4.5h5L20 2v8l2 4-6.5 3.5L12 22l-3.5-4.5L2 14l2-4z",
        "M7.5 11l2.5 1.5M16.5 11L14 12.5M11 17.5h2",
    ),
    "wormhole": Emblem(
        disc(12, 12, 10), "M12 12.5c-2-1 0-3.7 2-2.5 3 2 .5 6.5-3 6-5-1-5.5-8-.5-10C16 4.5 21 8 21.5 14"
    ),
    "well": Emblem("M5 15h14v7H5zM2.5 7L12 2l9.5 5z", "M6.5 7v8M17.5 7v8M12 7v4M5 18.5h14"),
    "garden": Emblem(
        "M12 13C6 13 3.5 10 3.5 5.5 9 5.5 12 8 12 13zM12 11c0-5 3-8 8.5-8 0 5-3 8-8.5 8z", "M12 11v10M6 21h12"
    ),
    "quarry": Emblem("M7 2c7 0 14 7 15 15C17 10 14 7 7 2z", "M15 9L3 21M12 21.5l2-4 4 1 1 3z"),
    "forge": Emblem("M2 7h20v4c-4 0-6 1-6 4l3 5H7l3-5c0-2-1-3-3-3S3 10 2 7z", "M11 4L9.5 2M15 4l1-2"),
    "pyre": Emblem("M12 2c1 3 5 5 5 9a5 5 0 0 1-10 0c0-4 4-5 5-9z", "M3 17l18 5M21 17L3 22"),
    "altar": Emblem("M3 11h18v3h-3v7H6v-7H3zM12 2c3 3 3 6 0 6s-3-3 0-6z", "M3 21h18M10 14v7M14 14v7"),
    "lever": Emblem("M12 14l4 7H8zM3.2 10.5l4.5-1.4 1.4 4.5L4.6 15z", "M2 16.5l20-6"),
    "rows": on_a_board(3, 4, 5),
    "columns": on_a_board(1, 4, 7),
    "ruled-tiles": Emblem("M4 19L2.5 6.5l6 5.5L12 5l3.5 7 6-5.5L20 19z"),
    "presence-points": _PRESENCE,
    "presence-circles": _PRESENCE,
    "peak-points": _PEAK,
    "peak-circles": _PEAK,
    "chain-points": _CHAIN,
    "chain-circles": _CHAIN,
}
