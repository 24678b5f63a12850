"""Ways for cards to lie: in a stack, a fan, a trick or a market."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Final

from playtable.scene.paint import MUTED
from playtable.scene.parts.cards import CARD_ACROSS, CARD_DOWN, back
from playtable.scene.parts.tokens import seat_icon
from playtable.scene.reuse import reused
from playtable.scene.shapes import Group, Label, Rect
from playtable.scene.widgets import Box, Canvas, Column, Row, Text, Tiles, Widget

_LEAST_SHOWN: Final = 0.56
"""The share of a fanned card that has its corner and its middle."""
_LONGEST_CAPTION: Final = 8


@reused
def stack(count: int | None, height: float = 88, *, is_fanned: bool = False) -> Canvas:
    """Return face-down cards with their number, or `?` for None. With 0 it is the empty place for them."""
    if count == 0:
        place = Rect(1, 1, CARD_ACROSS - 2, CARD_DOWN - 2, 6, fill="#00000022", stroke="#ffffff26")
        return Canvas(CARD_ACROSS, CARD_DOWN, [place], height=height, label="empty")
    depth = min(count or 3, 5 if is_fanned else 3)
    step, tilt = (11, 6) if is_fanned else (3, 0)
    margin = tilt * (depth - 1) / 2
    backs = []
    for layer in range(depth):
        upright = Group(back(), -CARD_ACROSS / 2, -CARD_DOWN / 2)
        x = margin + CARD_ACROSS / 2 + step * layer
        backs.append(Group([upright], x, CARD_DOWN / 2, rotate=tilt * layer - margin, scale=1 - margin / 120))
    middle = margin + CARD_ACROSS / 2 + step * (depth - 1) * (0.5 if is_fanned else 1)
    number = [
        Rect(middle - 22, 23, 44, 34, 17, fill="#101826"),
        Label(middle, 40, str(count or "?"), 26, bold=True),
    ]
    across = CARD_ACROSS + step * (depth - 1) + 2 * margin
    label = f"{count or ''} face down".strip()
    return Canvas(across, CARD_DOWN, [*backs, *number * (count != 1)], height=height, label=label)


def fan(cards: Sequence[Widget], room: float) -> Row:
    """Return playing cards in a row. They overlap to fit the room, and wrap if that would hide too much."""
    widths = [(each.height or 0) * each.across / each.down for each in cards if isinstance(each, Canvas)]
    if len(widths) < max(2, len(cards)) or sum(widths) + 6 * len(cards) <= room:
        return Row(cards, wrap=True, gap=6, align="start")
    share = (room - widths[-1]) / sum(widths[:-1])
    if share < _LEAST_SHOWN:
        half = math.ceil(len(cards) / 2)
        return Row([Column([fan(cards[:half], room), fan(cards[half:], room)], gap=6)])
    under = [
        Column([each], width=int(share * wide), align="start")
        for each, wide in zip(cards, widths[:-1], strict=False)
    ]
    return Row([*under, Column([cards[-1]])], gap=0)


def shortened(name: str) -> str:
    """Return a player's name for a caption: `Random bot 2` as `Bot 2`, and a long one cut short."""
    short = name.title()[name.find(" ") + 1 :] if name[-1:].isdigit() and name.count(" ") > 1 else name
    return short if len(short) <= _LONGEST_CAPTION else short[: _LONGEST_CAPTION - 1].rstrip() + "…"


def trick(
    plays: Iterable[tuple[int, Widget]], names: Sequence[str], colours: Sequence[str] = (), size: float = 12
) -> Row:
    """Return cards side by side, each over the name of the seat that played it."""
    columns = []
    for seat, drawn in plays:
        icon = seat_icon(seat, 11, colours[seat] if colours else None)
        caption = Text([icon, shortened(names[seat])], size, label=f"Played by {names[seat]}")
        columns.append(Column([drawn, caption], gap=2, align="center"))
    return Row(columns, wrap=True, gap=6, align="start")


def market(cards: Sequence[Widget], room: float, narrowest: float = 118, widest: float = 150) -> Tiles:
    """Return cards or spaces in rows of even length and in columns of one width, which fit the room."""
    most = max(1, int((room + 8) // (narrowest + 8)))
    columns = math.ceil(len(cards) / math.ceil(len(cards) / most)) if cards else 1
    width = columns * (widest + 8) - 8
    return Tiles(cards, columns, width=width if width <= room else None)


def mat(title: str, contents: Iterable[Widget | None], pad: float = 8) -> Box:
    """Return a shaded part of the table, with a title over what lies on it."""
    heading = Text(title, 12, bold=True, colour=MUTED) if title else None
    return Column([heading, *contents], gap=5, pad=(pad - 2, pad), radius=12, fill="#0000002e", label=title)
