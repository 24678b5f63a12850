"""Drawing one zone: a hand, a stack, a market, a supply, goods, dice, action spaces or a score sheet."""

from __future__ import annotations

import collections
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.entries import (
    LEGIBLE,
    MOST_UNGROUPED,
    PORTRAIT,
    Entry,
    has_words,
    is_cramped,
    listing_of,
    names_in,
)
from playtable.engine.display.layout.faces import (
    is_role,
    is_wordy,
    printed,
    small_card,
    spoken,
    tag,
    wordy_card,
)
from playtable.engine.display.layout.inventory import Face, Zone, in_words
from playtable.engine.display.layout.maps import Marks
from playtable.engine.display.layout.recent import Recent
from playtable.engine.display.layout.targets import Targets
from playtable.rules.schema.nodes import titled
from playtable.scene import MUTED, Column, Row, Text, Viewer, Widget, parts, reused
from playtable.scene.faces.default import ink_on

NARROW: Final = 130
"""A board that is narrower has one thing to a line."""
_ROOMY: Final = 80
"""Where playing cards are this tall, other cards have room for an emblem."""
_CARD: Final = 132
"""The width of a card with words, outside a market."""


@dataclass(frozen=True)
class Zones:
    targets: Targets
    viewer: Viewer
    marks: Marks
    recent: Recent

    def draw(
        self, zone: Zone, height: float, room: float, *, as_tags: bool = False, is_titled: bool = True
    ) -> Widget:
        """Return a zone under its title.

        Args:
            height: That of a playing card in it.
            room: The width that it may take.
            as_tags: Shows only the names of its cards, which do not respond.
            is_titled: False where something else bears its title.
        """
        if zone.style == "roster":
            return self.roster([zone])
        draw = _drawn_once if as_tags or self.targets.is_idle(zone) else Zones._drawn
        return draw(self, zone, height, room, as_tags, is_titled)

    def _shown(self, zone: Zone, *settings: object) -> Hashable:
        """Return all that the picture of a zone depends on, while nothing in it responds."""
        viewer, is_shared = self.viewer, zone.seat is None and zone.style == "cards"
        lists = (
            tuple(zone.faces),
            tuple(zone.remembered),
            bool(zone.spots),
            tuple(viewer.names),
            self.marks.colours,
        )
        played = (self.marks.last_mover, *self.recent.players_of(zone)) if is_shared else ()
        what = (zone.title, zone.seat, zone.name, zone.is_counted, zone.is_loose, zone.style, zone.is_hand)
        return what, lists, played, viewer.seat, is_cramped(viewer), settings

    def _drawn(self, zone: Zone, height: float, room: float, as_tags: bool, is_titled: bool) -> Widget:
        is_small = is_cramped(self.viewer)
        is_trick = zone.style == "cards" and bool(self.recent.players_of(zone))
        entries, left_out, is_brief = (
            names_in(zone) if as_tags else listing_of(zone, self.targets, self.viewer, height, is_trick)
        )
        is_tight = is_small or len(entries) * (_CARD + 8) > room - 100
        is_row_for_sale = zone.seat is None and len(entries) > 3 and height < _ROOMY
        is_read = has_words(zone) and not is_brief and all(entry.face for entry in entries)
        is_market = zone.style in ("spaces", "supply") or (is_read and (is_tight or is_row_for_sale))
        if is_small and len(entries) > MOST_UNGROUPED and has_words(zone):
            entries.sort(key=lambda entry: entry.response[0] is None)
        shown = self._widgets(zone, entries, height, is_brief, is_market)
        for drawn in shown if as_tags else ():
            drawn.key, drawn.silent = "", True
        notes: list[Widget] = []
        if zone.remembered:
            known = ", ".join(spoken(face, self.viewer.names) for face in zone.remembered)
            shown[0].tip = f"You know of these: {known}."
            notes.append(Text(f"You\nknow {len(zone.remembered)}", 11, colour=MUTED, tip=shown[0].tip))
        if left_out:
            counts = collections.Counter(face.title or spoken(face, self.viewer.names) for face in left_out)
            names = ", ".join(name if count == 1 else f"{name} ({count})" for name, count in counts.items())
            notes.append(Text(f"and {len(left_out)} more", 11, colour=MUTED, tip=names))
        heading = Text(zone.title, 11 if is_small else 12, colour=MUTED)
        contents: list[Widget]
        if is_brief or zone.style in ("goods", "power"):
            is_bare = zone.style == "power" or (zone.title in ("Goods", "Resources") and bool(shown))
            line = [None if is_bare else heading, *(shown or [Text("none", 12, colour=MUTED)]), *notes]
            contents = [Row(line, wrap=True, gap=3)]
        else:
            laid = self._laid_out(zone, shown or [parts.stack(0, height)], room, is_market and bool(shown))
            is_low = height < LEGIBLE and zone.seat is not None and len(shown) == 1 and not is_market
            if is_low:
                is_plain = zone.is_hand and (room < NARROW or bool(notes)) and not any(zone.faces)
                contents = [Row([laid, None if is_plain else heading, *notes], gap=3)]
            elif zone.is_discards and notes:
                heading.content, heading.tip = f"{zone.title} ({len(zone.faces)})", notes[-1].tip
                contents = [heading, laid]
            else:
                contents = [*[heading] * is_titled, Row([laid, *notes], wrap=True) if notes else laid]
        click, mark = self.targets.response(zone, zone.name) if zone.name and not as_tags else (None, "none")
        return Column(
            contents,
            gap=3 if is_small else 4,
            pad=1,
            radius=8,
            click=click,
            mark=mark,
            label=zone.title,
            spot=zone.name,
        )

    def _laid_out(self, zone: Zone, shown: list[Widget], room: float, is_market: bool) -> Widget:
        is_small = is_cramped(self.viewer)
        if zone.style == "sheet":
            sheet = parts.score_sheet(shown, max(1, min(3, int(room // 165), len(shown) // 3)))
            sheet.width = min(room, 190 * sheet.columns)
            return sheet
        if is_market:
            narrowest = 108 if is_small else 150 if zone.style == "spaces" else 122
            return parts.market(
                shown, room, narrowest, 150 if zone.seat is not None and not is_small else 190
            )
        if players := self.recent.players_of(zone):
            names = [
                "You" if seat == self.viewer.seat else name for seat, name in enumerate(self.viewer.names)
            ]
            return parts.trick(
                zip(players, shown, strict=False), names, self.marks.colours, 10 if is_small else 12
            )
        return (
            Row(shown, wrap=True, align="stretch")
            if has_words(zone) or zone.style == "dice"
            else parts.fan(shown, room)
        )

    def _widgets(
        self, zone: Zone, entries: Sequence[Entry], height: float, is_brief: bool, is_market: bool
    ) -> list[Widget]:
        names, seen = self.viewer.names, collections.Counter[str]()
        is_choosing = any(entry.response[1] == "legal" for entry in entries)
        widgets: list[Widget] = []
        for place, entry in enumerate(entries):
            if (face := entry.face) is None:
                count = entry.count if zone.is_counted else None
                hidden = (
                    parts.badge("?", 11, "#2f4d78")
                    if is_brief and count == 1
                    else parts.stack(count, height, is_fanned=zone.is_hand)
                )
                hidden.label = hidden.label or "1 face down"
                widgets.append(hidden)
                if entry.response[0] is not None:
                    widgets[-1].click, widgets[-1].mark = entry.response
                    widgets[-1].label = f"{zone.title} {place + 1}, face down"
                continue
            if is_brief:
                drawn = tag(face, entry.count)
            elif zone.style in ("cards", "supply"):
                drawn = self._card(
                    zone, face, entry.count, height, is_market, is_choosing and not entry.response[0]
                )
            else:
                drawn = self._thing(zone, face, height)
            drawn.click, drawn.mark = entry.response
            drawn.label = drawn.kin = spoken(face, names) or "empty"
            seen[drawn.kin] += 1
            drawn.key = f"{zone.seat} {zone.title} {zone.name} {drawn.kin} {seen[drawn.kin]}"
            if zone.style == "spaces":
                drawn.label += "".join(f", {amount} {good}" for amount, good in face.goods)
                drawn.label += "".join(f", held by {names[seat]}" for seat in face.holders)
            elif zone.style == "sheet":
                drawn.label += f": {face.text or 'blank'}"
            elif zone.style == "dice":
                drawn.key, drawn.entrance = f"{zone.seat} {zone.title} die {place} {face.title}", "roll"
                drawn.label += ", held" * face.is_held
            elif face.count is not None:
                drawn.label += f": {face.count}"
            elif entry.count > 1:
                drawn.label += f", {entry.count} of these"
            if zone.seat is None and zone.style == "cards" and self.marks.last_mover is not None:
                drawn.origin = f"seat {self.marks.last_mover}"
            widgets.append(drawn)
        return widgets

    def _card(
        self, zone: Zone, face: Face, count: int, height: float, is_market: bool, is_dim: bool
    ) -> Widget:
        if zone.style == "cards" and not is_wordy(face):
            if not (face.title or face.fields or zone.is_loose) and face.owner is None:
                return parts.stack(0, height)
            if count > 1:
                return parts.playing_card(
                    f"\N{MULTIPLICATION SIGN}{count}", face.title, height, is_dim=is_dim
                )
            if not is_role(face) or height < PORTRAIT or len(zone.faces) > 2:
                return small_card(face, height, self.marks.colours, zone.is_loose, is_dim)
            return wordy_card(face, 92, None, True)
        copies_shown = count if count > 1 or zone.style == "supply" else None
        drawn = wordy_card(
            face,
            None if is_market else _CARD,
            copies_shown,
            height >= _ROOMY and zone.style == "cards" and face.is_named,
        )
        if face.owner is not None:
            drawn.border, drawn.border_width = self.marks.colours[face.owner], 3
        if count == 0 or is_dim:
            drawn.opacity = 0.86 if count else 0.4
        return drawn

    def _thing(self, zone: Zone, face: Face, height: float) -> Widget:
        """Return what is no card: a good, a power, a space, a box or a die."""
        is_small = is_cramped(self.viewer) or height < LEGIBLE
        if zone.style == "goods":
            return parts.token(
                face.title,
                face.count or 0,
                11 if is_small or zone.seat not in (None, self.viewer.seat) else 13,
            )
        if zone.style == "power":
            return _power(face, 11 if is_small else 12)
        if zone.style == "spaces":
            size = 12.5 if is_cramped(self.viewer) else 14
            return parts.action_space(
                face.title,
                face.holders,
                face.goods,
                face.text,
                capacity=face.count or 1,
                colours=self.marks.colours,
                size=size,
            )
        if zone.style == "sheet":
            return parts.score_box(face.title, face.text, 11 if height < LEGIBLE else 14)
        if not face.title.isdecimal():
            return small_card(face, height, self.marks.colours, True)
        die = parts.die(
            int(face.title), max(26, round(height * 0.7)), "#ffd97a" if face.is_held else "#ffffff"
        )
        return (
            Column([die, Row([parts.badge("held", 10)], justify="center")], gap=2, radius=8)
            if face.is_held
            else die
        )

    def roster(self, zones: Sequence[Zone]) -> Widget:
        """Return the kinds of unit of one seat or of several, as one table."""
        kinds = []
        for seat, face in ((zone.seat, face) for zone in zones for face in zone.faces if face):
            short, colour = self.marks.short_names.get(face.title, ""), self.marks.colours[seat or 0]
            name = Text(
                [parts.badge(short, 11, colour, ink_on(colour)), f" {face.title}"] if short else face.title,
                12,
            )
            figures = {titled(key): in_words(value) for key, value in face.fields.items()}
            kinds.append((name, figures, face.text))
        if not any(figures or text for _, figures, text in kinds):
            return Row([name for name, *_ in kinds], wrap=True)
        listed = parts.roster(kinds)
        listed.grow = 1
        return listed


_drawn_once: Final = reused(by=Zones._shown)(Zones._drawn)


@reused
def _power(face: Face, size: float) -> Text:
    """Return a player's faction or character, as a line of its name and what it does."""
    words = face.text or ", ".join(each.replace(" ", "\N{NO-BREAK SPACE}") for each in printed(face))
    return Text(
        [Text(face.title, bold=True, colour="#f3dfae"), f" {words}"],
        size,
        pad=(2, 7),
        radius=6,
        fill="#f3dfae1c",
    )
