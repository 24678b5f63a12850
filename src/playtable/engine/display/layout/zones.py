"""Drawing one zone: a hand, a stack, a market, a supply, goods, dice or action spaces."""

from __future__ import annotations

import collections
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.faces import (
    CARD_ACROSS,
    CARD_DOWN,
    card,
    card_back,
    card_tag,
    in_full,
    is_illustrated,
    is_word,
    is_wordy,
    power,
    spoken,
    whole_card,
    wordy_card,
)
from playtable.engine.display.layout.inventory import Face, Zone, in_words
from playtable.engine.display.layout.recent import Recent
from playtable.engine.display.layout.targets import Response, Targets
from playtable.engine.display.layout.tokens import action_space, die, good, seat_icon
from playtable.scene import MUTED, Canvas, Column, Group, Label, Rect, Row, Text, Viewer, Widget, reused

_MOST_LAID_OUT: Final = 20
"""Beyond this many cards, a zone shows only those that can be clicked and counts the rest."""
_MOST_WORDY: Final = 40
_MOST_UNGROUPED: Final = 7
_MOST_TAGS: Final = 5
_LONGEST_CAPTION: Final = 8
_ROOMY: Final = 88
"""Where playing cards are this tall, there is room for any card as it is on paper."""
_LEGIBLE: Final = 46
_LOW: Final = 450
_SPENT: Final = re.compile(r"discard|trash|grave|waste|played|in play|taken|removed|used", re.IGNORECASE)


def is_sideways(viewer: Viewer) -> bool:
    """Return whether the screen is as low as a phone on its side."""
    return viewer.height < _LOW and viewer.width > 1.5 * viewer.height


def is_cramped(viewer: Viewer) -> bool:
    return viewer.compact or is_sideways(viewer)


def is_spent(zone: Zone) -> bool:
    """Return whether a zone holds wordy cards that nobody need read again, so that their names will do."""
    return _SPENT.search(zone.title) is not None and _is_wordy(zone)


@dataclass
class _Entry:
    """A card, or several alike that are drawn as one. Without a face, a run of cards that lie face down."""

    face: Face | None
    count: int = 1
    response: Response = (None, "none")


@dataclass(frozen=True)
class Zones:
    targets: Targets
    viewer: Viewer
    colours: tuple[str, ...]
    last_mover: int | None
    recent: Recent

    def draw(self, zone: Zone, height: float, room: float) -> Widget:
        """Return a zone under its title.

        Args:
            height: That of a playing card in it.
            room: The width that it may take. Playing cards overlap to fit.
        """
        is_small = is_cramped(self.viewer)
        click, mark = self.targets.response(zone, zone.name) if zone.name else (None, "none")
        entries, left_out, is_brief = self._entries(zone, height)
        if is_small and len(entries) > _MOST_UNGROUPED and zone.style != "spaces" and _is_wordy(zone):
            entries.sort(key=lambda entry: entry.response[0] is None)
        shown = self._widgets(zone, entries, height, is_brief)
        if not is_brief and (players := self.recent.players_of(zone)):
            shown = [self._captioned(*pair) for pair in zip(shown, players, strict=False)]
        elif zone.style == "cards" and not _is_wordy(zone):
            shown = _overlapping(shown, height, room)
        if zone.remembered:
            known = ", ".join(spoken(face, self.viewer.names) for face in zone.remembered)
            shown[0].tip = f"You know of these: {known}."
            shown.append(Text(f"You\nknow {len(zone.remembered)}", 11, colour=MUTED, tip=shown[0].tip))
        if left_out:
            counts = collections.Counter(face.title or spoken(face, self.viewer.names) for face in left_out)
            names = ", ".join(name if count == 1 else f"{name} ({count})" for name, count in counts.items())
            shown.append(Text(f"and {len(left_out)} more", 11, colour=MUTED, tip=names))
        is_line = is_brief or zone.style in ("goods", "power")
        is_strip = is_small and zone.is_hand and _is_wordy(zone) and not is_brief
        cards = Row(
            shown or [Text("none", 12, colour=MUTED) if is_line else _outline(height)],
            wrap=not is_strip,
            scroll=is_strip,
            pad=4 if is_strip else None,
            gap=3 if is_line else 8 if zone.style == "spaces" or _is_wordy(zone) else 6,
            align="center" if is_line else "stretch" if shown else "start",
            justify="center" if zone.seat is None and len(shown) > _MOST_UNGROUPED else None,
        )
        is_central = zone.seat is None and len(shown) > _MOST_UNGROUPED
        heading = Text(
            zone.title, 11 if is_small else 12, colour=MUTED, align="center" if is_central else None
        )
        is_bare = zone.style == "power" or (zone.style == "goods" and zone.title in ("Goods", "Resources"))
        is_inline = zone.style == "goods" or (is_brief and (zone.seat is None or len(shown) < 3))
        if is_inline and not is_bare:
            cards.children = [heading, *cards.children]
        parts = [cards] if is_bare or is_inline else [heading, cards]
        is_filler = is_brief and not is_inline and not is_small and zone.seat != self.viewer.seat
        return Column(
            parts,
            grow=int(is_filler),
            gap=2 if is_small else 4,
            pad=1,
            radius=8,
            click=click,
            mark=mark,
            label=zone.title,
        )

    def _entries(self, zone: Zone, height: float) -> tuple[list[_Entry], list[Face], bool]:
        """Return what is drawn, the cards that there is no room for, and whether tags stand for cards."""
        entries: list[_Entry] = []
        for is_hidden, run in itertools.groupby(zone.faces, lambda face: face is None):
            faces = list(run)
            if is_hidden:
                entries.append(_Entry(None, len(faces)))
            for face in filter(None, faces):
                response = self.targets.response(zone, face.name)
                if response[0] is None and face.alias:
                    response = self.targets.response(zone, face.alias)
                entries.append(_Entry(face, 1 if face.count is None else face.count, response))
        if zone.style != "cards":
            return entries, [], False
        is_wordy, is_brief, most = _is_wordy(zone), False, _MOST_LAID_OUT
        is_own = zone.seat is not None and zone.seat == self.viewer.seat
        if is_wordy:
            is_spread = zone.is_hand and is_own and not is_cramped(self.viewer)
            is_trick = not is_spent(zone) and bool(self.recent.players_of(zone))
            if not is_trick and not (is_spread and len(entries) <= _MOST_UNGROUPED):
                entries = _grouped(entries)
            is_far = zone.seat is not None and not is_own
            is_long = len(entries) > 3 or height < _LEGIBLE or any(face and face.text for face in zone.faces)
            is_idle = not is_trick and not any(entry.response[0] for entry in entries)
            is_brief = is_idle and (is_spent(zone) or (is_far and is_long))
            most = _MOST_TAGS if is_brief and is_spent(zone) else _MOST_WORDY
        elif zone.seat is not None and len(entries) == 1 and (only := entries[0].face) and is_word(only):
            is_brief = is_cramped(self.viewer) and entries[0].response[0] is None
        if len(entries) <= most or (is_own and zone.is_hand):
            return entries, [], is_brief
        # The latest cards of a long pile are its last.
        first = len(entries) - (most if is_wordy else most // 2)
        kept = [each for at, each in enumerate(entries) if at >= first or each.response[0] or not each.face]
        rest = (each for each in entries[:first] if not each.response[0])
        return kept, [each.face for each in rest if each.face for _ in range(each.count)], is_brief

    def _widgets(self, zone: Zone, entries: Sequence[_Entry], height: float, is_brief: bool) -> list[Widget]:
        names, seen = self.viewer.names, collections.Counter[str]()
        is_choosing = any(entry.response[1] == "legal" for entry in entries)
        widgets: list[Widget] = []
        for entry in entries:
            if (face := entry.face) is None:
                widgets.append(_backs(entry.count, zone.is_counted, zone.is_hand, height))
                continue
            is_dim = is_choosing and entry.response[0] is None
            drawn = self._widget(zone, face, entry.count, height, is_brief, is_dim)
            drawn.click, drawn.mark = entry.response
            drawn.label = drawn.kin = spoken(face, names) or "empty"
            seen[drawn.kin] += 1
            drawn.key = f"{zone.seat} {zone.title} {zone.name} {drawn.kin} {seen[drawn.kin]}"
            if zone.style == "spaces":
                drawn.key = f"{zone.seat} {zone.title} {face.name}"
                drawn.label += "".join(f", held by {names[seat]}" for seat in face.holders)
            elif face.count is not None:
                drawn.label += f": {face.count}"
            elif entry.count > 1:
                drawn.label += f", {entry.count} of these"
            if zone.seat is None and self.last_mover is not None:
                drawn.origin = f"seat {self.last_mover}"
            drawn.tip = in_full(face) if is_brief else drawn.tip
            widgets.append(drawn)
        return widgets

    def _widget(
        self, zone: Zone, face: Face, count: int, height: float, is_brief: bool, is_dim: bool
    ) -> Widget:
        is_small = is_cramped(self.viewer)
        drawn: Widget
        if zone.style == "goods":
            return good(face.title, in_words(count), is_small or zone.seat not in (None, self.viewer.seat))
        if zone.style == "power":
            return power(face, is_small or height < _LEGIBLE)
        if is_brief:
            return card_tag(face, count)
        if zone.style == "spaces":
            drawn = action_space(face, self.colours, is_small)
        elif zone.style == "dice" and face.title.isdecimal():
            drawn = die(int(face.title), max(26, round(height * 0.62)))
        elif zone.style == "supply" or is_wordy(face) or is_illustrated(face):
            is_hand = zone.is_hand and zone.seat == self.viewer.seat
            copies = count if count > 1 or zone.style == "supply" else None
            has_room = not is_small and (is_hand or height >= _ROOMY) and face.owner is None
            if has_room or is_illustrated(face):
                drawn = whole_card(face, 126 if height >= _ROOMY else 100, copies)
                drawn.tip = in_full(face)
            else:
                width = (100 if is_hand else 118) if is_small else 132
                drawn = wordy_card(
                    face, width, copies, None if face.owner is None else self.colours[face.owner]
                )
            is_dim = is_dim or count == 0
        else:
            return card(face, height, self.colours, zone.is_loose, is_dim)
        if is_dim:
            drawn.opacity = 0.4 if count == 0 else 0.68
        return drawn

    def _captioned(self, drawn: Widget, seat: int) -> Widget:
        name = "You" if seat == self.viewer.seat else self.viewer.names[seat]
        short = name.title()[name.find(" ") + 1 :] if name[-1:].isdigit() and name.count(" ") > 1 else name
        short = short if len(short) <= _LONGEST_CAPTION else short[: _LONGEST_CAPTION - 1].rstrip() + "…"
        token = seat_icon(seat, self.colours[seat], 11)
        caption = Text([token, short], 10 if is_cramped(self.viewer) else 12, label=f"Played by {name}")
        return Column([drawn, caption], gap=2, align="center")


def _is_wordy(zone: Zone) -> bool:
    return any(face is not None and is_wordy(face) for face in zone.faces[:_MOST_LAID_OUT])


def _grouped(entries: Sequence[_Entry]) -> list[_Entry]:
    """Return the entries with copies counted, where it makes no difference which is clicked."""
    groups: dict[object, _Entry] = {}
    for place, entry in enumerate(entries):
        key = (entry.face, repr(entry.response)) if entry.face and is_wordy(entry.face) else place
        if groups.setdefault(key, entry) is not entry:
            groups[key].count += 1
    return list(groups.values())


def _overlapping(cards: list[Widget], height: float, room: float) -> list[Widget]:
    """Return playing cards fanned so as to fit in one row, if each still shows its corner and its middle."""
    width = height * CARD_ACROSS / CARD_DOWN
    is_plain = all(isinstance(each, Canvas) and each.across == CARD_ACROSS for each in cards)
    if not is_plain or len(cards) * (width + 6) <= room or len(cards) < 2:
        return cards
    step = (room - width) / (len(cards) - 1)
    if step < 0.56 * width:
        return cards
    fan: list[Widget] = [Column([each], width=int(step), align="start") for each in cards[:-1]]
    return [Row([*fan, Column([cards[-1]])], gap=0)]


@reused
def _outline(height: float) -> Canvas:
    outline = Rect(
        1, 1, CARD_ACROSS - 2, CARD_DOWN - 2, 6, fill="#00000022", stroke="#ffffff26", stroke_width=1.5
    )
    return Canvas(CARD_ACROSS, CARD_DOWN, [outline], height=height, label="empty")


@reused
def _backs(count: int, is_counted: bool, is_hand: bool, height: float) -> Canvas:
    """Return face-down cards with their number: a fan for a hand, and else a stack."""
    depth = min(count, 5 if is_hand else 3)
    step, tilt = (11, 6) if is_hand else (3, 0)
    margin = tilt * (depth - 1) / 2
    backs = []
    for layer in range(depth):
        upright = Group(card_back(), -CARD_ACROSS / 2, -CARD_DOWN / 2)
        x = margin + CARD_ACROSS / 2 + step * layer
        backs.append(Group([upright], x, CARD_DOWN / 2, rotate=tilt * layer - margin, scale=1 - margin / 120))
    middle = margin + CARD_ACROSS / 2 + step * (depth - 1) * (0.5 if is_hand else 1)
    number = str(count) if is_counted else "?"
    badge = [Rect(middle - 22, 23, 44, 34, 17, fill="#101826"), Label(middle, 40, number, 26, bold=True)]
    shapes = [*backs, *(badge if count > 1 or not is_counted else [])]
    label = f"{count} face down" if is_counted else "face down"
    return Canvas(
        CARD_ACROSS + step * (depth - 1) + 2 * margin, CARD_DOWN, shapes, height=height, label=label
    )
