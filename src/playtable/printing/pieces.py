"""Drawing tokens and boards for paper."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from typing import Final

from playtable.engine.components import BoardPlan, Token, Track
from playtable.rules.boards import Graph
from playtable.scene import (
    Canvas,
    Circle,
    Group,
    Label,
    Polygon,
    Polyline,
    Rect,
    Shape,
    icon,
    mixed,
    paragraph,
    seat_colour,
    seat_token,
)
from playtable.scene.faces.default import PAPER, ink_on
from playtable.scene.faces.icons import ICONS, icon_named
from playtable.scene.faces.parts import PRINT_INK
from playtable.scene.paint import COLOURS
from playtable.scene.parts import Place, network, race_track
from playtable.scene.parts.geometry import UNIT, plan_of
from playtable.scene.parts.lettering import colour_of

TOKEN: Final = 80
"""A token's width. A board's cell is an inch."""
_LINES: Final = "#5d5a50"
_TOWNS_ON_TWO_PAGES: Final = 16


def _colour_of(seat: int, seat_names: Sequence[str]) -> str:
    """Return the colour that a seat is named for, or else its usual one."""
    words = re.findall(r"\w+", seat_names[seat].casefold()) if seat < len(seat_names) else []
    return next((COLOURS[word] for word in words if word in COLOURS), seat_colour(seat))


def token_name(token: Token, seat_names: Sequence[str]) -> str:
    """Return what a token is called, such as `Red king`."""
    is_known = token.seat is not None and token.seat < len(seat_names)
    owner = seat_names[token.seat] if token.seat is not None and is_known else ""
    return " ".join(filter(None, [owner, token.label]))


def token_shapes(token: Token, seat_names: Sequence[str]) -> list[Shape]:
    """Draw a token as a disc on a square of its colour, so that it may be cut out as either."""
    middle, symbol = TOKEN / 2, icon_named(token.label)
    if token.seat is not None:
        colour = _colour_of(token.seat, seat_names)
    else:
        colour = mixed(ICONS[symbol][0] if symbol else colour_of(token.label), "#ffffff", 0.55)
    shapes: list[Shape] = [
        Rect(0, 0, TOKEN, TOKEN, fill=colour),
        Circle(middle, middle, middle - 3, stroke=mixed(colour, "#000000", 0.45), stroke_width=1.2),
    ]
    if token.seat is not None and not token.label:
        return [*shapes, seat_token(token.seat, middle, middle, middle - 8, colour)]
    if token.seat is not None:
        shapes.append(seat_token(token.seat, middle, 23, 13, colour))
    elif symbol:
        shapes.append(icon(symbol, middle, 29, 32))
    top, tall = (41, 22) if len(shapes) > 2 else (18, 44)
    top += 4 * (token.seat is None and tall < 30)
    return [
        *shapes,
        paragraph(token.label, 10, top, TOKEN - 20, tall, tall * 0.7, fill=ink_on(colour), bold=True),
    ]


def board_canvas(board: BoardPlan, seat_names: Sequence[str]) -> Canvas:
    """Draw a board with cells an inch apart, its terrain, and where the pieces start."""
    if isinstance(board.topology, Graph) and board.topology.has_links:
        return _network_canvas(board, board.topology)
    plan = plan_of(board.topology)
    shapes: list[Shape] = [Rect(0, 0, plan.across, plan.down, fill=PAPER)]
    shapes += [Polyline(link, stroke=_LINES, stroke_width=3) for link in plan.links]
    marks: list[Shape] = []
    for index, spot in enumerate(plan.spots):
        ground, start = board.terrain.get(index, ""), board.starts.get(index)
        fill = "#e2d6b8" if spot.is_dark else "#f5eed9"
        if ground:
            fill = mixed(colour_of(ground), "#ffffff", 0.45)
            marks.append(paragraph(ground, spot.x - 22, spot.y + 10, 44, 12, 7.5))
        shapes.append(Polygon(spot.outline, fill=fill, stroke=_LINES, stroke_width=0.8))
        if start is not None and start.seat is not None:
            marks.append(seat_token(start.seat, spot.x, spot.y - 1, 7, _colour_of(start.seat, seat_names)))
        if start is not None and start.label:
            marks.append(paragraph(start.label, spot.x - 24, spot.y - 20, 48, 11, 7.5, bold=True))
    marks += [Label(x, y, text, 11, fill=PRINT_INK, bold=True) for x, y, text in plan.captions]
    scale = 100 / UNIT
    return Canvas(plan.across * scale, plan.down * scale, [Group([*shapes, *marks], scale=scale)])


def _network_canvas(board: BoardPlan, graph: Graph) -> Canvas:
    """Draw the table's map of towns, large enough for a token to lie on a link."""
    growth = max(1, math.sqrt(graph.size / _TOWNS_ON_TWO_PAGES))
    places = {graph.cell(index): Place(ground=ground) for index, ground in board.terrain.items()}
    drawn = network(graph, places, (round(900 * growth), round(640 * growth)))
    return Canvas(drawn.across * 1.66, drawn.down * 1.66, [Group(drawn.shapes, scale=1.66)])


def track_canvas(track: Track) -> Canvas:
    """Draw numbered squares along a road, each about as wide as a token."""
    columns = 10 if track.last < 60 else 15
    drawn = race_track(track.last, (), track.notes, columns=columns, is_loop=track.is_loop)
    across, down = drawn.across * 1.4 + 20, drawn.down * 1.4 + 30
    return Canvas(
        across,
        down,
        [Rect(0, 0, across, down, fill=PAPER), Group(drawn.shapes, 10, 20, scale=1.4, fill=PRINT_INK)],
    )


def score_sheet_canvas(names: Sequence[str]) -> Canvas:
    """Draw a row for each box, with a column for each of six players or games."""
    rows = ["Name", *names, "Total"]
    shapes: list[Shape] = [Rect(0, 0, 700, 45 * len(rows), fill="#ffffff")]
    for row, name in enumerate(rows):
        is_edge, y = row in (0, len(rows) - 1), 45 * row
        shapes.append(
            Rect(0, y, 190, 45, fill="#e6dcc2" if is_edge else PAPER, stroke=_LINES, stroke_width=1)
        )
        shapes += [Rect(190 + 85 * column, y, 85, 45, stroke=_LINES, stroke_width=1) for column in range(6)]
        shapes.append(paragraph(name, 10, y + 4, 170, 37, 20, bold=is_edge, align="start"))
    return Canvas(700, 45 * len(rows), shapes)


def spaces_canvas(spaces: Mapping[str, str]) -> Canvas:
    """Draw named places, each with what it does and with room for a token."""
    columns, tall = min(4, len(spaces)), 230 if any(spaces.values()) else 170
    across, down = columns * 180 + 14, math.ceil(len(spaces) / columns) * tall + 14
    shapes: list[Shape] = [Rect(0, 0, across, down, fill="#27406b")]
    for place, (name, words) in enumerate(spaces.items()):
        x, y = 14 + place % columns * 180, 14 + place // columns * tall
        shapes.append(Rect(x, y, 166, tall - 14, 10, fill=PAPER))
        shapes.append(paragraph(name, x + 8, y + 6, 150, 42, 24, bold=True))
        shapes.append(
            Circle(x + 83, y + 96, 44, fill="#efe8d3", stroke=_LINES, stroke_width=1.5, dash=(5, 5))
        )
        shapes += [paragraph(words, x + 6, y + 144, 154, 68, 17)] if words else []
    return Canvas(across, down, shapes)
