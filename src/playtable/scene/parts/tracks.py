"""Tracks: a count towards a limit, lanes towards a goal, and the squares of a race."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Final

from playtable.scene.paint import ACCENT, MUTED, mixed, named_colour, seat_colour
from playtable.scene.parts.lettering import PRINT
from playtable.scene.reuse import reused
from playtable.scene.shapes import Circle, Group, Label, Path, Point, Rect, Shape
from playtable.scene.tokens import seat_token
from playtable.scene.widgets import Canvas

_MOST_DOTS: Final = 16
_ACROSS: Final = 72
_DOWN: Final = 80
"""From one square of a race to the next, and from one row to the next."""


@reused
def track(value: int, limit: int, size: float = 13) -> Canvas:
    """Return how far a count has come: a row of dots, or a bar if the limit is high."""
    if limit <= _MOST_DOTS:
        dots = [
            Circle(6 + 12 * at, 7, 4.5, fill=ACCENT if at < value else "#ffffff30") for at in range(limit)
        ]
        return Canvas(12 * limit, 14, dots, height=size)
    done = Rect(0, 3, 70 * min(1, max(0, value / limit)), 8, 4, fill=ACCENT)
    return Canvas(70, 14, [Rect(0, 3, 70, 8, 4, fill="#ffffff30"), done], height=size)


def lanes(values: Sequence[int], goal: int, width: float = 520, colours: Sequence[str] = ()) -> Canvas:
    """Return a lane for each seat, with its token as far along as its number is towards a goal."""
    shapes: list[Shape] = []
    length = width - 66
    for seat, value in enumerate(values):
        colour = colours[seat] if colours else seat_colour(seat)
        x, y = 16 + length * min(1, max(0, value / goal)), 16 + 32 * seat
        shapes += [
            Rect(8, y - 7, length + 16, 14, 7, fill="#00000050"),
            Rect(8, y - 7, x, 14, 7, fill=mixed(colour, "#000000", 0.3)),
            Group([seat_token(seat, x, y, 13, colour)], key=f"lane {seat}", label=f"{value} of {goal}"),
            Label(width - 16, y, str(value), 15, bold=True),
        ]
    end = 32 * len(values)
    line = Path(f"M{16 + length:.0f} 2V{end}", stroke=ACCENT, stroke_width=2, dash=(3, 5))
    flag = Label(16 + length, end + 10, str(goal), 12, fill=MUTED)
    return Canvas(width, end + 18, [line, *shapes, flag], width=width)


def race_track(
    last: int,
    pawns: Sequence[tuple[int, int]],
    notes: Mapping[int, str | int] | None = None,
    *,
    columns: int = 10,
    colours: Sequence[str] = (),
    is_loop: bool = False,
) -> Canvas:
    """Return squares from 0 to `last` along a winding road.

    Args:
        pawns: Each pawn's seat and square. One that is past either end stands on that end.
        notes: For some squares, a name, or the square that it leads to.
        is_loop: Whether the last square leads on to the first, so that there is no finish.
    """
    on: dict[int, list[tuple[int, int]]] = {}
    for number, (seat, square) in enumerate(pawns):
        on.setdefault(min(last, max(0, square)), []).append((number, seat))
    shapes: list[Shape] = [_road(last, columns, tuple((notes or {}).items()), is_loop)]
    for square, here in on.items():
        x, y = _centre(square, columns)
        for place, (number, seat) in enumerate(here):
            reach, turn = 13 * (len(here) > 1), math.tau * (place / len(here) - 0.25)
            at = x + reach * math.sin(turn), y - reach * math.cos(turn)
            pawn = seat_token(seat, *at, 13 if reach else 17, colours[seat] if colours else None)
            shapes.append(Group([pawn], shadow=True, key=f"pawn {number}", label=f"Square {square}"))
    return Canvas(_ACROSS * min(columns, last + 1) + 24, _DOWN * (last // columns + 1), shapes, label="Track")


def _centre(square: int, columns: int) -> Point:
    row, column = divmod(square, columns)
    return 12 + _ACROSS * (0.5 + (columns - 1 - column if row % 2 else column)), _DOWN * row + 28


@reused
def _road(last: int, columns: int, notes: tuple[tuple[int, str | int], ...], is_loop: bool) -> Group:
    centres, noted = [_centre(square, columns) for square in range(last + 1)], dict(notes)
    data = "M{} {}".format(*centres[0])
    for square, (x, y) in enumerate(centres[1:], 1):
        bend = x + (52 if square // columns % 2 else -52)
        data += f"L{x} {y}" if square % columns else f"C{bend} {y - _DOWN} {bend} {y} {x} {y}"
    shapes: list[Shape] = [Path(data, fill="#00000000", stroke="#8b7a55", stroke_width=12)]
    ends: dict[int, str | int] = {} if is_loop else {0: "Start", last: "Finish"}
    for square, (x, y) in enumerate(centres):
        note = noted.get(square, ends.get(square, ""))
        if isinstance(note, int):
            colour, note = "#8fd6a0" if note > square else "#f0a090", f"to {note}"
        else:
            colour = ACCENT if square in ends else mixed(named_colour(note) or "#f3ead2", "#ffffff", 0.3)
        shapes.append(Circle(x, y, 23, fill=colour, stroke="#5d4f33", stroke_width=2))
        shapes.append(Label(x, y, str(square), 17, fill=PRINT, bold=True))
        lines = textwrap.wrap(note, 10, max_lines=2, placeholder="…")
        shapes += [Label(x, y + 33 + 12 * at, line, 12.5, bold=True) for at, line in enumerate(lines)]
    return Group(shapes, silent=True)
