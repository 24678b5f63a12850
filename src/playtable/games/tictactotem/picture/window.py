"""Which cells are laid out for picking: all of a small board, or a page of a large one."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Final

from playtable.games.tictactotem.game import TicTacTotem
from playtable.games.tictactotem.picture.geometry import Disc
from playtable.games.tictactotem.picture.position import Position
from playtable.scene import Button, Click, Column, Row, Select, Text, Viewer, Widget

AXES: Final = ("ring", "segment", "depth")
SLICE_SHARE: Final = 0.41
"""A slice's radius, as a share of the width of its picture."""
_LOW: Final = 450
_SMALLEST_CELL: Final = 22
"""In pixels, for a finger or a mouse."""


@dataclass(frozen=True)
class Window:
    pages: tuple[range, ...]
    """The rings, segments and depths on show."""
    spans: tuple[int, int, int]
    """How many of each a full page has."""
    columns: int
    """How many slices lie side by side."""
    unrolled: bool
    """Whether a disc's cells would be too thin, so that each depth is a chart of squares."""


def is_narrow(viewer: Viewer) -> bool:
    """A phone or a tablet, which has no room for three things side by side."""
    return viewer.compact or viewer.width < 1000


def is_low(viewer: Viewer) -> bool:
    """A phone that is held sideways, which has room for one row of slices."""
    return viewer.height < _LOW and not viewer.compact


def _sizes(position: Position) -> tuple[int, int, int]:
    return position.cylinder.radius, position.cylinder.segments, position.cylinder.depth


def window_of(position: Position, viewer: Viewer) -> Window:
    """It holds the cell that this person has paged to or been hinted, or else the last move."""
    rings, segments, depths = sizes = _sizes(position)
    width, most_columns = (370, 2) if is_narrow(viewer) else (570, 3)
    columns = min(most_columns, math.ceil(math.sqrt(depths)))
    if is_low(viewer):
        width, columns = 680, min(4, depths)
    while columns and Disc(position.cylinder, width / columns * SLICE_SHARE).cell_size < _SMALLEST_CELL:
        columns -= 1
    if columns:
        spans = rings, segments, columns if is_low(viewer) else columns * columns
    else:
        side = 8 if is_narrow(viewer) else 16
        spans = min(rings, side), min(segments, side), max(1, min(4, side // (rings + 2)))

    usual = position.latest[0] if position.latest else (0, 0, depths - 1 if position.gravity else 0)
    if position.lines and usual not in position.lit:
        usual = position.lines[0].places[0]
    hinted = re.findall(r"[0-9]+", str(viewer.selection.get("hint", "")))
    selection = dict(zip(AXES, map(int, hinted), strict=False)) or viewer.selection
    if len(hinted) == 2:
        column = (int(hinted[0]), int(hinted[1]))
        usual = next(((*column, at) for at in range(depths) if position.is_open((*column, at))), usual)
    pages = []
    for axis, size, span, otherwise in zip(AXES, sizes, spans, usual, strict=True):
        asked = selection.get(axis)
        start = (asked if isinstance(asked, int) and 0 <= asked < size else otherwise) // span * span
        pages.append(range(start, min(size, start + span)))
    return Window(tuple(pages), spans, max(1, columns), unrolled=not columns)


def pager(position: Position, window: Window, viewer: Viewer) -> Widget | None:
    """Buttons for each axis that has more than is on show."""
    kept = {name: value for name, value in viewer.selection.items() if name != "hint"}
    here = {**kept, **{axis: page.start for axis, page in zip(AXES, window.pages, strict=True)}}
    steppers = [
        _stepper(axis, page, span, size, here)
        for axis, page, span, size in zip(AXES, window.pages, window.spans, _sizes(position), strict=True)
        if len(page) < size
    ]
    if not steppers:
        return None
    jumps = [
        Button(
            f"{TicTacTotem.seat_names[position.owners[place]]}'s last move",
            Select(dict(zip(AXES, place, strict=True))),
            kind="small",
        )
        for place in position.latest
    ]
    rows = [Row(steppers, wrap=True, justify="center"), Row(jumps, justify="center", height=26)]
    return Column(rows, gap=6)


def _stepper(axis: str, page: range, span: int, size: int, here: dict[str, str | int]) -> Widget:
    leap = span * max(2, math.isqrt(size // span))

    def button(sign: str, words: str, target: int) -> Button:
        target = min(size - 1, max(0, target))
        click: Click | None = None if target in page else Select({**here, axis: target})
        arrow = Button(sign, click, label=f"{words} {axis}s", width=36)
        arrow.pad = 0
        return arrow

    shown = f"{page.start}" if len(page) == 1 else f"{page.start}-{page[-1]}"
    far = size > 6 * span
    parts = [
        button("«", "Much earlier", page.start - leap) if far else None,
        button("\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}", "Earlier", page.start - 1),
        Text(f"{axis.title()} {shown}\nof 0-{size - 1}", 11, align="center", width=92),
        button("\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}", "Later", page.stop),
        button("»", "Much later", page.start + leap) if far else None,
    ]
    return Row(parts, gap=3)
