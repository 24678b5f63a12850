"""Laying the table out: the other players, the middle with its piles, and the viewer's own cards."""

from __future__ import annotations

import math
from collections import Counter

from playtable.games.sandbox import controls
from playtable.games.sandbox.game import Sandbox
from playtable.games.sandbox.pieces import MIDDLE, Kind, Place
from playtable.games.sandbox.view import ACROSS, DOWN, View, badge
from playtable.scene import (
    MUTED,
    Button,
    Canvas,
    Column,
    Gradient,
    Group,
    Play,
    Rect,
    Row,
    Scene,
    Select,
    Text,
    Viewer,
    Widget,
    card_back,
    drawing,
    seat_colour,
)

_FELT = Gradient(("#1f5442", "#12332a"), radial=True)
_SIDE = 250
_PHONE = 350
_GAP = 6
_WIDEST = 140
"""Of a card on the table, in pixels."""
_HELP = "Click a card or a pile, and then where it should go. Or drag it there."

Room = tuple[float, float]
"""A width and a height, in pixels."""


def _fitting(count: float, room: Room, widest: float, narrowest: float) -> float:
    """Return the greatest width at which so many cards fit a room, in as many rows as it takes."""
    for width in range(int(widest), int(narrowest), -2):
        rows = math.ceil(count / max(1, room[0] // (width + _GAP)))
        if rows * (width * DOWN / ACROSS + _GAP) <= room[1] + _GAP:
            return width
    return narrowest


def _zone(view: View, place: Place, room: Room, narrowest: float, empty: str = "") -> Row:
    """Draw the cards that lie in the middle, or in front of a player."""
    lying = [each for each in view.game.lying if each.place.covered(False) == place]
    count = sum(DOWN / ACROSS if each.is_turned else 1 for each in lying)
    size = _fitting(count, (room[0] - _GAP, room[1] - 2 * _GAP), _WIDEST, narrowest)
    cards: list[Widget] = [view.laid(each, size) for each in lying]
    is_own = place == MIDDLE or place.number == view.seat
    pick = Select({} if view.place == place else {"place": str(place)}) if cards and is_own else None
    strut = Row([], width=0, height=room[1] - 2 * _GAP)
    return Row(
        [
            strut,
            Row(
                cards or [Text(empty, 13, colour="#ffffff80")], gap=_GAP, wrap=True, justify="center", grow=1
            ),
        ],
        gap=0,
        grow=1,
        pad=_GAP,
        radius=10,
        fill="#00000026" if is_own else None,
        click=view.dropping(place) or pick,
        mark="selected" if view.place == place else None,
        label=view.title(place),
        spot=str(place),
    )


def _piles(view: View, number: int, width: float) -> Widget:
    piles = [view.pile(Place(kind, number), width) for kind in (Kind.DECK, Kind.DISCARDS)]
    return Row(piles, gap=_GAP, width=2 * width + _GAP)


def _figures(names: tuple[str, ...], values: list[int], size: float = 13) -> Text:
    parts = [
        part
        for name, value in zip(names, values, strict=True)
        for part in (Text(f"{name}\u00a0", colour="#c5d6cf"), Text(f"{value}\u2002", bold=True))
    ]
    return Text(parts, size)


def _strip(parts: list[Widget], room: float, gap: float = _GAP) -> Row:
    """Put things that have widths in one row, which scrolls sideways if they do not fit."""
    if sum((part.width or 0) + gap for part in parts) <= room + gap:
        return Row(parts, gap=gap, align="stretch", justify="center")
    for part in parts:
        part.grow = 0
    return Row(parts, gap=gap, align="stretch", scroll=True)


def _rival(view: View, seat: int, room: Room) -> Widget:
    game, hand, count = view.game, Place(Kind.HAND, seat), len(view.game.hands[seat])
    compact = view.is_small
    width = 26 if compact else 40
    fan = [Group(view.back(), 40 * at, 0) for at in range(max(1, min(count, 3)))]
    held = Canvas(
        ACROSS + 80,
        DOWN,
        [Group(fan, opacity=1 if count else 0.25), Group([badge(count, 0, 0)], 165, 175, scale=2.6)],
        width=width * 1.3,
        click=view.dropping(hand) or Select({} if view.place == hand else {"place": str(hand)}),
        mark="selected" if view.place == hand else None,
        label=f"{view.title(hand)}: {count} card{'s' * (count != 1)}",
        key=str(hand),
        spot=str(hand),
    )
    name = Text(view.viewer.names[seat] + " \u00b7 would end" * game.is_done[seat], 14, bold=True)
    own, area = game.own_deck(seat), Place(Kind.AREA, seat)
    piles = _piles(view, own, width) if game.decks[own] or game.discards[own] else None
    across, is_wide = room[0], room[0] >= 300
    lying = sum(
        DOWN / ACROSS if each.is_turned else 1 for each in game.lying if each.place.covered(False) == area
    )
    figures = _figures(game.counter_names, game.counters[seat], 13 if is_wide or not compact else 11)
    words = Column([name, figures], gap=0, width=124 if is_wide else None, grow=0 if is_wide else 1)
    if compact and not is_wide:
        # A phone has no height to spare, so the panel widens with what lies in it.
        spread = lying * (width + _GAP) + _GAP if lying else 0
        zone = _zone(view, area, (spread, room[1] - 4), width) if lying else None
        if zone:
            zone.width, zone.grow = spread + 1, 0
        across = max(across, 152 + spread + (2 * width + _GAP + 2 if piles else 0))
        parts = [Row([held, words, piles, zone], gap=2, grow=1)]
    elif is_wide:
        taken = 150 + width * (3.5 if piles else 1.3)
        parts = [
            Row([held, words, piles, _zone(view, area, (room[0] - taken, room[1] - 4), width)], gap=_GAP)
        ]
    else:
        zone = _zone(view, area, (room[0] - 16, width * 1.4 + 2 * _GAP), width) if lying else None
        parts = [Row([held, words], gap=_GAP, pad=(4, 0)), Row([piles, zone], gap=2)]
    return Column(
        parts,
        gap=0,
        pad=(0, _GAP),
        width=across,
        grow=1,
        radius=10,
        fill="#00000033",
        border=seat_colour(seat),
        border_width=2,
    )


def _board(view: View, room: Room) -> Widget:
    """Lay out the rivals, the middle and the viewer's area, so that they fit the room while they can."""
    game, compact, seat = view.game, view.is_small, view.seat
    gap, (across, down) = 6 if compact else 10, room
    others = [(at + (seat or 0)) % len(game.seats) for at in game.seats if seat is None or at]
    if compact:
        abreast = max(1, len(others) if view.is_low else math.ceil(len(others) / 2))
    else:
        abreast = max(1, min(len(others), 2 if len(others) == 4 else 4))
    each = ((across + _GAP) // abreast - _GAP, (52 if compact else 88) + 24 * (len(others) == 1))
    rivals = [
        _strip([_rival(view, at, each) for at in others[first : first + abreast]], across)
        for first in range(0, len(others), abreast)
    ]
    down -= len(rivals) * (each[1] + gap)
    own = None
    width: float
    if seat is not None:
        width, tall = (36, 72) if compact else (64, round(max(112, min(170, down * 0.36))))
        area = _zone(view, Place(Kind.AREA, seat), (across - 2 * width - 16, tall), width, "Your area")
        caption = Text("Your own", 11, colour="#ffffff99", align="center")
        mine = Column([_piles(view, game.own_deck(seat), width), caption], gap=0, width=2 * width + _GAP)
        own, down = Row([area, mine], gap=10), down - tall - gap
    decks, narrowest = range(len(game.deck_names)), 38 if compact else 62
    if len(decks) > (1 if compact else 3):
        shelf = (across - 6 * len(decks), min(100, down - 100))
        width = _fitting(2 * len(decks), shelf, 48 if compact else 64, 36)
        zone = _zone(view, MIDDLE, (across, max(64, down - width * 1.4 - gap)), narrowest, "The middle")
        middle = [_strip([_piles(view, at, width) for at in decks], across, 12), Row([zone])]
    else:
        width = 48 if compact else round(max(44, min(100, (down / len(decks) - _GAP) * ACROSS / DOWN)))
        beside = Column([_piles(view, at, width) for at in decks], gap=_GAP, width=2 * width + _GAP)
        zone = _zone(view, MIDDLE, (across - 2 * width - 16, max(80, down)), narrowest, "The middle")
        middle = [Row([beside, zone], gap=10)]
    return Column([*rivals, *middle, own], gap=gap, pad=gap)


def _hand(view: View, seat: int, room: float) -> Widget:
    place, held, compact = Place(Kind.HAND, seat), Counter(view.hand), view.is_small
    widest = 80 if compact else 136
    width, cards = _fitting(len(held), (room - 24, widest * 1.4), widest, widest * 0.75), list[Widget]()
    for card, count in held.items():
        row, face = view.game.row_of(card), view.front(card, width, count)
        face.click = view.picking(card == view.held, f"play {row}", row=row)
        face.mark, face.key = "selected" if card == view.held else "none", f"held {row}"
        face.origin = str(Place(Kind.DECK, view.game.deck_of(card)))
        cards.append(face)
    empty = Text(
        "Your hand is empty. Click the deck to draw or deal.", 13, colour=MUTED, align="center", grow=1
    )
    return Row(
        cards or [empty],
        gap=6,
        pad=8,
        grow=1,
        scroll=True,
        height=widest * DOWN / ACROSS + 20,
        radius=10,
        click=view.dropping(place),
        label="Your hand",
        spot=str(place),
    )


def _phone_dock(view: View, seat: int | None, room: float) -> Widget | None:
    if panel := controls.selection_panel(view, 150):
        picture, buttons = panel
        buttons.grow = 1
        back = Button("Put it back", Select(), kind="small")
        buttons = Column([buttons, back], gap=5, grow=1)
        return Row([picture, buttons], pad=8, align="start", fill="#141b27")
    if seat is None:
        return None
    game = view.game
    figures = _figures((*game.counter_names, *game.shared_names), [*game.counters[seat], *game.shared])
    tools = [
        Button([figures], Select({"tool": "counters"}), grow=1, label="Counters")
        if figures.content
        else None,
        Button(controls.dice(view, 20) or "Dice", Select({"tool": "dice"}), label="Dice"),
    ]
    if view.viewer.selection.get("tool") == "dice":
        shown: Widget = Column([controls.last_roll(view), controls.dice_choices(view)], pad=8)
    elif view.viewer.selection.get("tool") == "counters":
        shown = Column(controls.counter_rows(view, seat), pad=8)
    else:
        shown = Row([_hand(view, seat, room)], pad=2)
    if "tool" in view.viewer.selection:
        tools = [Button("Back to your hand", Select(), grow=1)]
    return Column([shown, Row(tools, pad=(0, 8)), Row([], height=6)], gap=0, fill="#141b27")


def _side(view: View) -> Widget:
    parts: list[Widget | None]
    if panel := controls.selection_panel(view, 190):
        parts = [Row([panel[0]], justify="center") if panel[0] else None, panel[1]]
    elif view.seat is None:
        parts = [_figures(view.game.shared_names, view.game.shared), controls.last_roll(view)]
    else:
        parts = [controls.dice_choices(view), Text(_HELP, 14, colour=MUTED, describes=True)]
    return Column(parts, gap=10, pad=10, width=_SIDE, fill="#141b27", grow=1, scroll=True)


def cover() -> Canvas:
    fan = [
        Group([Group(card_back().shapes, -125, -420)], 160, 190, rotate=turn, scale=0.38)
        for turn in (-24, 0, 24)
    ]
    return Canvas(320, 200, [Rect(0, 0, 320, 200, fill=_FELT), *fan])


@drawing(Sandbox, cover=cover)
def draw(game: Sandbox, viewer: Viewer) -> Scene:
    view, seat = View(game, viewer), viewer.seat
    if viewer.compact:
        dock = _phone_dock(view, seat, viewer.width + 30)
        scene = Scene(_board(view, (viewer.width + 8, viewer.height - 185)), bottom=dock)
    elif view.is_low:
        dock = Column([_phone_dock(view, seat, _PHONE)], width=_PHONE, fill="#141b27", grow=1, scroll=True)
        scene = Scene(_board(view, (viewer.width - _PHONE - 12, viewer.height - 12)), right=dock)
    else:
        scene = Scene(
            _board(view, (viewer.width - _SIDE - 24, viewer.height - (30 if seat is None else 215))),
            right=_side(view),
        )
        if seat is not None:
            rows = [*controls.counter_rows(view, seat), controls.last_roll(view)]
            counters = Column(rows, gap=4, pad=6, width=_SIDE - 4, height=210, scroll=True)
            scene.bottom = Row(
                [_hand(view, seat, viewer.width - _SIDE), counters], gap=0, pad=4, fill="#141b27"
            )
    scene.background = _FELT
    if view.opened is not None and view.opened.kind in (Kind.DECK, Kind.DISCARDS):
        scene.dialog = controls.spread(view, view.opened)
    if seat is not None:
        warning = "Every card goes back into its deck, from all the hands too."
        is_last = not game.is_done[seat] and sum(game.is_done) == len(game.seats) - 1
        ending = Play("end", warning="This ends the game for good." if is_last else "")
        scene.menu = [
            Button("Collect and shuffle all the cards", Play("collect", warning=warning)),
            Button("Play on" if game.is_done[seat] else "End the game, if all agree", ending),
        ]
    return scene
