"""The paints, and the layers that an emblem is made of."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final, TypeAlias

SIDE: Final = 48

INK: Final = "#1b2138"
WHITE: Final = "#fffdf6"
STEEL: Final = "#aab7cc"
SLATE: Final = "#5d6b8a"
GOLD: Final = "#f6c445"
ORANGE: Final = "#f08a3c"
RED: Final = "#e5484d"
PINK: Final = "#f4a3b5"
GREEN: Final = "#4cc38a"
TEAL: Final = "#35b6c4"
SKY: Final = "#a5dcf5"
BLUE: Final = "#4178d6"
VIOLET: Final = "#9a7be0"
WOOD: Final = "#b9793f"


@dataclass(frozen=True)
class Layer:
    path: str
    fill: str | None
    stroke: str | None
    width: float


Emblem: TypeAlias = tuple[Layer, ...]


def solid(colour: str, *paths: str) -> Layer:
    """Filled, with an outline."""
    return Layer("".join(paths), colour, INK, 2)


def flat(colour: str, *paths: str) -> Layer:
    return Layer("".join(paths), colour, None, 0)


def line(*paths: str, colour: str = INK, width: float = 2) -> Layer:
    return Layer("".join(paths), None, colour, width)


def rod(colour: str, path: str, width: float = 3.5) -> Emblem:
    """A thick line with an outline."""
    return line(path, width=width + 3.6), line(path, colour=colour, width=width)


def oval(x: float, y: float, across: float, down: float) -> str:
    arc = f"a{across:g} {down:g} 0 1 0"
    return f"M{x - across:g} {y:g}{arc} {2 * across:g} 0{arc} {-2 * across:g} 0z"


def disc(x: float, y: float, radius: float) -> str:
    return oval(x, y, radius, radius)


def slab(x: float, y: float, width: float, height: float, corner: float = 0) -> str:
    if not corner:
        return f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z"
    r, across, down = f"{corner:g}", width - 2 * corner, height - 2 * corner
    turn = f"a{r} {r} 0 0 1"
    return (
        f"M{x + corner:g} {y:g}h{across:g}{turn} {r} {r}v{down:g}{turn} -{r} {r}"
        f"h{-across:g}{turn} -{r} -{r}v{-down:g}{turn} {r} -{r}z"
    )
