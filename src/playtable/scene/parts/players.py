"""What belongs to one player: a board, and a list of kinds of unit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from playtable.scene.paint import ACCENT, MUTED, PANEL, Gradient, mixed, seat_colour
from playtable.scene.parts.tokens import seat_icon
from playtable.scene.widgets import Column, Row, Text, Widget


def player_board(
    seat: int,
    name: str,
    contents: Iterable[Widget | None] = (),
    *,
    beside_name: Iterable[Widget | None] = (),
    score: int | str | None = None,
    colour: str | None = None,
    is_acting: bool = False,
    size: float = 14,
) -> Column:
    """Return a panel in a seat's colour, with its name and score over its contents.

    Args:
        beside_name: Badges and figures, which wrap if they must.
        colour: As `#rrggbb`. By default the seat's own.
        is_acting: Gives it a bright edge.
        size: That of the name, which the spacing follows.
    """
    colour = colour or seat_colour(seat)
    token = seat_icon(seat, size + 5, colour)
    token.key = f"seat {seat}"
    points = None
    if score is not None:
        number = Text(str(score), size + 3, bold=True, colour=ACCENT)
        points = Row([Text([Text("Score ", 10.5, colour=MUTED), number], key=f"score {seat} {score}")])
    who = Row([Row([token, Text(name, size, bold=True)], gap=5), *beside_name], wrap=True, gap=4)
    who.grow = int(points is not None)
    return Column(
        [Row([who, points], justify="space-between", align="start"), *contents],
        gap=size - 10,
        pad=(size - 9, size - 6),
        radius=12,
        fill=Gradient((mixed(PANEL, colour, 0.24), mixed(PANEL, colour, 0.06), PANEL)),
        border=ACCENT if is_acting else mixed(PANEL, colour, 0.45),
        border_width=2,
        label=name,
    )


def roster(kinds: Sequence[tuple[Widget, Mapping[str, object], str]], size: float = 12) -> Column:
    """Return a table of figures, with a row for each kind of unit: its name, its figures and its text."""
    headings = list(dict.fromkeys(heading for _, figures, _ in kinds for heading in figures))

    def line(first: Widget, cells: Sequence[Text]) -> Row:
        for heading, cell in zip(headings, cells, strict=True):
            longest = max(len(str(figures.get(heading, ""))) for _, figures, _ in kinds)
            cell.width, cell.align = min(80, 7 + max(5.4 * len(heading), 7.5 * longest)), "center"
        return Row([Row([first], grow=1), *cells], gap=1)

    rows: list[Widget | None] = [line(Text(""), [Text(heading, 10, colour=MUTED) for heading in headings])]
    for name, figures, text in kinds:
        cells = [Text(str(figures.get(heading, "")), size + 1, bold=True) for heading in headings]
        rows += [line(name, cells), Text(text, 11, colour=MUTED) if text else None]
    return Column(rows, gap=2)
