"""Words about lines: the kinds that this board has and lacks, and the ones that won."""

from __future__ import annotations

from collections import Counter
from typing import Final

from playtable.games.tictactotem.picture import art
from playtable.games.tictactotem.picture.position import Position, ShownLine, winning
from playtable.rules import Cylinder
from playtable.scene import Canvas, Column, Path, Row, Select, Text, Tiles, Viewer, Widget, reused, seat_token

_KINDS: Final = {
    "circle": ("All the way round one ring.", "M4 15a12 4 0 0 0 24 0 12 4 0 0 0-24 0"),
    "drop line": ("Straight down, top to bottom.", "M20 10V32"),
    "thru line": ("Across one depth, through the axis.", "M5 20L27 15"),
    "diagonal": ("Through the axis, one lower each cell.", "M5 7L27 29"),
    "clockwise spiral": ("Down one ring, a segment on each time.", "M22 4c10 4 7 10-6 14S0 27 10 31"),
    "anticlockwise spiral": ("Down one ring, a segment back each time.", "M10 4C0 8 3 14 16 18s16 9 6 13"),
}
"""What each kind is, and its course on a little cylinder."""
_CYLINDER: Final = "M4 6a12 4 0 0 0 24 0 12 4 0 0 0-24 0v23a12 4 0 0 0 24 0V6"


def _facts(position: Position, viewer: Viewer, columns: int) -> object:
    return (
        position.cylinder,
        columns,
        viewer.still,
        bool(winning(viewer)),
        *(line.kind for line in position.lines),
    )


@reused(by=_facts)
def legend(position: Position, viewer: Viewer, columns: int) -> Widget:
    counts = Counter(line.kind for line in position.cylinder.lines)
    shown = {line.kind for line in position.lines}
    entries = [_entry(kind, counts[kind], kind in shown, position.cylinder, viewer) for kind in _KINDS]
    note = "" if viewer.still or winning(viewer) else "Choose a kind to see one."
    heading = [Text("Lines that win", 18, bold=True, serif=True), Text(note, 12, colour=art.FADED)]
    return Column([Column(heading, gap=0), Tiles(entries, columns, gap=7)])


def _entry(kind: str, count: int, shown: bool, cylinder: Cylinder, viewer: Viewer) -> Widget:
    words = _KINDS[kind][0] if count else _why_none(cylinder)
    click = Select({} if shown else {"example": kind}) if count and not winning(viewer) else None
    return Row(
        [_sketch(kind, count > 0), _caption(kind, count, words)],
        pad=(6, 8),
        radius=9,
        fill=art.GLASS if count else None,
        border=art.EDGE,
        click=click,
        mark="selected" if shown else "none",
    )


def _sketch(kind: str, exists: bool) -> Widget:
    strokes = [
        Path(_CYLINDER, stroke="#ffffff66", stroke_width=1),
        Path(_KINDS[kind][1], stroke=art.GOLD, stroke_width=2.6) if exists else None,
    ]
    return Canvas(32, 35, strokes, width=32)


def _caption(kind: str, count: int, words: str) -> Widget:
    title = Text([Text(kind.capitalize(), bold=True), f" · {count or 'none'}"], 13)
    return Column([title, Text(words, 11.5, colour=art.FADED)], gap=1)


def _why_none(cylinder: Cylinder) -> str:
    if cylinder.segments % 2:
        return "Needs an even number of segments."
    return f"Needs a depth of {2 * cylinder.radius}, twice the rings."


def announcement(position: Position, viewer: Viewer) -> Widget | None:
    """Who won and with what, in words that a screen reader can follow too."""
    if viewer.result is None:
        return None
    parts: list[Widget] = []
    words = "A draw: the totem is full." if viewer.result["outcome"] == "draw" else "The game is over."
    if lines := winning(viewer):
        seat = position.owners[lines[0].places[0]]
        parts.append(Canvas(40, 40, [seat_token(seat, 20, 20, 19, art.SEAT_COLOURS[seat])], width=36))
        words = f"{viewer.names[seat]} wins with {_listed(lines)}"
    parts.append(Text(words, 17 if viewer.compact else 22, bold=True, serif=True, colour=art.GOLD))
    return Row(parts, gap=10, justify="center", pad=(6, 12), fill=art.GLASS)


def _listed(lines: list[ShownLine]) -> str:
    names = [
        f"{count} {kind}s" if count > 1 else f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
        for kind, count in Counter(line.kind for line in lines).items()
    ]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
