"""Cards, dice and lines of a list, as dialogs show them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Final

from playtable.games.heist.cards import Card, Event, Loot
from playtable.games.heist.drawing.art import card_emblem, pens, signs
from playtable.games.heist.drawing.kit import FAINT, PAPER, RAISED, badge, icon, picture, stamp
from playtable.rules import Cell
from playtable.scene import Button, Canvas, Column, Gradient, Group, Row, Text, Widget, mixed

_SHORT: Final = 9
_CARD_ROOM: Final = 450


def _patrol_plan(room: Cell) -> pens.Emblem:
    """The floor's grid, with this room picked out."""
    grid = "".join(f"M{at} 4v40M4 {at}h40" for at in (14, 24, 34))
    square = pens.slab(4 + 10 * room.x, 34 - 10 * room.y, 10, 10)
    return (
        pens.solid(pens.WHITE, pens.slab(4, 4, 40, 40)),
        pens.line(grid, width=0.6),
        pens.solid(pens.RED, square),
    )


def _parts(card: Card | Cell) -> tuple[str, str, str, pens.Emblem, str]:
    """Its sort, name, text, emblem and colour."""
    if isinstance(card, Cell):
        return "Patrol", card.name, "The guard's next destination.", _patrol_plan(card), "#f2a196"
    if isinstance(card, Event):
        return "Event", card.name, card.text, card_emblem(card), "#b9a0f5"
    sort, colour = ("Loot", "#f3c94f") if isinstance(card, Loot) else ("Tool", "#7fcfdc")
    return sort, card.name, card.text, card_emblem(card), colour


def card_face(card: Card | Cell, height: int) -> Widget:
    """A window too low for a card gets a line instead."""
    if height < _CARD_ROOM:
        return card_entry(card)
    sort, name, text, emblem, colour = _parts(card)
    art = Column(
        [Text(sort.upper(), 11, bold=True), icon(emblem, 96)],
        align="center",
        gap=4,
        pad=10,
        radius=8,
        fill=Gradient((mixed(colour, "#ffffff", 0.7), colour), radial=True),
    )
    words = [
        Text(name, 21, bold=True, serif=True, align="center"),
        Text(text, 14, align="center", pad=(0, 6)),
    ]
    face = Column(
        [art, *words, Text("")], width=236, pad=8, radius=14, fill=PAPER, colour=pens.INK, shadow=True
    )
    face.key, face.entrance = f"card {name}", "flip"
    return Row([face], justify="center")


def entry(picture: Canvas, name: str, text: str, buttons: Sequence[Button] = ()) -> Widget:
    """One line of a list. A single short button goes beside the text, and any others under it."""
    is_beside = len(buttons) == 1 and len(buttons[0].content) <= _SHORT
    under = Row(buttons, wrap=True, gap=6, pad=(3, 0)) if buttons and not is_beside else None
    words = Column([Text(name, 15, bold=True), Text(text, 13, colour=FAINT), under], gap=3, grow=1)
    return Row(
        [picture, words, buttons[0] if is_beside else None], gap=10, pad=(8, 10), radius=10, fill=RAISED
    )


def card_entry(card: Card | Cell, buttons: Sequence[Button] = (), prefix: str = "") -> Widget:
    _, name, text, emblem, colour = _parts(card)
    return entry(badge(emblem, 46, colour=mixed(colour, "#ffffff", 0.5)), prefix + name, text, buttons)


def dice(faces: Sequence[int], hits: Collection[int], throw: int) -> Widget:
    """A die that did something is ticked. `throw` tells one roll from the next."""
    thrown = []
    for place, face in enumerate(faces):
        is_hit = face in hits
        die = Group([stamp(signs.die(face, pens.GOLD if is_hit else pens.WHITE), 0, 0, 44)], 24, 24)
        die.rotate = (face * 7 + place * 11) % 17 - 8
        shown = picture(
            [die, stamp(signs.TICK, 42, 42, 16) if is_hit else None],
            64 if len(faces) < 5 else 50,
            f"Die showing {face}",
        )
        shown.key, shown.entrance = f"die {throw} {place}", "roll"
        thrown.append(shown)
    return Row(thrown, justify="center", wrap=True, gap=12, pad=(10, 0))
