"""Drawing piles, facts, each seat's belongings, and the buttons for what is not on the table."""

from __future__ import annotations

import collections
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.faces import CARD_ACROSS, CARD_DOWN, card, card_back, spoken
from playtable.engine.display.layout.inventory import Fact, Inventory, Zone
from playtable.engine.display.layout.picking import Pick, Picking
from playtable.engine.display.layout.targets import Targets
from playtable.rules.schema.nodes import titled
from playtable.scene import (
    ACCENT,
    MUTED,
    PANEL,
    Button,
    Canvas,
    Column,
    Group,
    Label,
    Play,
    Rect,
    Row,
    Select,
    Text,
    Viewer,
    Widget,
    seat_token,
)

_MOST_LAID_OUT: Final = 20
"""Beyond this many cards, a zone shows only those that can be clicked and counts the rest."""
_MOST_UNGROUPED: Final = 6
_MOST_BUTTONS_UNSCROLLED: Final = 24
_PAGE: Final = 100
"""A verb with more than twice this many buttons has them in pages of a multiple of this."""


@dataclass(frozen=True)
class Panels:
    found: Inventory
    targets: Targets
    viewer: Viewer
    colours: Sequence[str]
    last_mover: int | None
    eliminated: Sequence[int]

    def facts(self, seat: int | None) -> list[Widget]:
        return [_fact(fact) for fact in self.found.facts if fact.seat == seat]

    def zones(self, seat: int | None, height: float) -> list[Widget]:
        """Of a seat's zones only the first is shown while empty, unless an action may name one."""
        zones = [zone for zone in self.found.zones if zone.seat == seat]
        return [
            self._zone(zone, height)
            for zone in zones
            if zone.faces or zone.name or seat is None or zone is zones[0]
        ]

    def has_belongings(self, seat: int) -> bool:
        return any(fact.seat == seat for fact in self.found.facts) or any(
            zone.seat == seat for zone in self.found.zones
        )

    def seat(self, seat: int, height: float) -> Column:
        viewer = self.viewer
        is_acting, is_out = seat in viewer.acting, seat in self.eliminated
        token = Canvas(
            20, 20, [seat_token(seat, 10, 10, 10, self.colours[seat])], width=20, key=f"seat {seat}"
        )
        standing = "out" if is_out else "to play" if is_acting and not viewer.compact else ""
        heading = [
            token,
            Text(viewer.names[seat], bold=True),
            Text(standing, 12, colour=ACCENT) if standing else None,
        ]
        zones = self.zones(seat, height)
        return Column(
            [
                Row([*heading, *self.facts(seat)], wrap=True, gap=6),
                Row(zones, wrap=True, gap=12, align="start") if zones else None,
            ],
            gap=6,
            pad=6 if viewer.compact else (8, 10),
            radius=12,
            fill=PANEL,
            border=ACCENT if is_acting else "#ffffff1c",
            opacity=0.55 if is_out else 1,
            label=viewer.names[seat],
        )

    def _zone(self, zone: Zone, height: float) -> Column:
        place = f"{zone.seat} {zone.title} {zone.name}"
        click, mark = self.targets.response(zone, zone.name) if zone.name else (None, "none")
        seen = collections.Counter[str]()
        shown: list[Widget] = []
        is_crowded = len(zone.faces) > _MOST_LAID_OUT
        left_out = 0
        for is_hidden, run in itertools.groupby(zone.faces, lambda face: face is None):
            faces = list(run)
            if is_hidden:
                shown.append(_stack(len(faces), zone.is_counted, height))
            for face in filter(None, faces):
                response = self.targets.response(zone, face.name)
                if is_crowded and len(shown) >= _MOST_LAID_OUT // 2 and response[0] is None:
                    left_out += 1
                    continue
                drawn = card(face, height, self.colours, zone.is_loose)
                drawn.click, drawn.mark = response
                drawn.label = drawn.kin = spoken(face, self.viewer.names) or "empty"
                seen[drawn.kin] += 1
                drawn.key = f"{place} {drawn.kin} {seen[drawn.kin]}"
                if zone.seat is None and self.last_mover is not None:
                    drawn.origin = f"seat {self.last_mover}"
                shown.append(drawn)
        if zone.seat is not None and len(shown) > _MOST_UNGROUPED:
            shown = _grouped(shown)
        if any(drawn.mark == "legal" for drawn in shown):
            for drawn in shown:
                drawn.opacity = 1 if drawn.click else 0.6
        if left_out:
            names = ", ".join(spoken(face, self.viewer.names) for face in zone.faces if face is not None)
            shown.append(Text(f"and {left_out} more", 12, colour=MUTED, tip=names))
        heading = Text(zone.title, 12, colour=MUTED)
        cards = Row(shown or [_outline(height)], wrap=True, gap=6, align="stretch" if shown else "start")
        return Column([heading, cards], gap=4, pad=2, radius=8, click=click, mark=mark, label=zone.title)


def _grouped(cards: Sequence[Widget]) -> list[Widget]:
    """A seat's panel has little room, so copies of a wordy card that takes no click are counted."""
    groups: dict[str | int, list[Widget]] = {}
    for place, drawn in enumerate(cards):
        is_idle = isinstance(drawn, Column) and drawn.click is None
        groups.setdefault(drawn.label if is_idle else place, []).append(drawn)
    for first, *copies in groups.values():
        if copies and isinstance(first, Column):
            first.children = [*first.children, Text(f"{len(copies) + 1} of these", 12, bold=True)]
            first.label += f", {len(copies) + 1} of these"
    return [group[0] for group in groups.values()]


def _fact(fact: Fact) -> Text:
    parts: list[str | Text] = [Text(f"{fact.label} ", colour=MUTED), Text(fact.text, bold=True)]
    return Text(parts, 13, pad=(3, 9), radius=12, fill="#ffffff12")


def _outline(height: float) -> Canvas:
    outline = Rect(
        1, 1, CARD_ACROSS - 2, CARD_DOWN - 2, 6, fill="#00000022", stroke="#ffffff26", stroke_width=1.5
    )
    return Canvas(CARD_ACROSS, CARD_DOWN, [outline], height=height, label="empty")


def _stack(count: int, is_counted: bool, height: float) -> Canvas:
    """Face-down cards, as one stack with their number on it."""
    depth = min(count, 3)
    backs = [Group(card_back(), 3 * layer, 0) for layer in range(depth)]
    middle = CARD_ACROSS / 2 + 3 * (depth - 1)
    number = str(count) if is_counted else "?"
    badge = [Rect(middle - 18, 26, 36, 28, 14, fill="#101826"), Label(middle, 40, number, 21, bold=True)]
    shapes = [*backs, *(badge if count > 1 or not is_counted else [])]
    label = f"{count} face down" if is_counted else "face down"
    return Canvas(CARD_ACROSS + 3 * (depth - 1), CARD_DOWN, shapes, height=height, label=label)


def _buttons(picking: Picking, verb: str, picks: Sequence[Pick]) -> list[Button]:
    back = []
    if len(picks) > 2 * _PAGE:
        size = _PAGE * math.ceil(math.sqrt(len(picks)) / _PAGE)
        pages = {f"{start} {verb}": picks[start : start + size] for start in range(0, len(picks), size)}
        if picking.page not in pages:
            return [
                Button(f"{titled(page[0].name)} to {titled(page[-1].name)}", picking.turning_to(name))
                for name, page in pages.items()
            ]
        picks, back = pages[picking.page], [Button("Back", picking.turning_to(None))]
    return back + [
        Button(titled(pick.name), picking.click(pick.spot, [verb]), label=f"{verb} {pick.name}".strip())
        for pick in picks
    ]


def action_bar(picking: Picking, targets: Targets, viewer: Viewer, colours: Sequence[str]) -> Column | None:
    """It keeps its room while others play, so that the board does not jump."""
    if viewer.seat is None or not viewer.live or viewer.result is not None:
        return None
    items: list[Widget] = []
    if viewer.prompt:
        items.append(Text(viewer.prompt, 15, bold=True, colour=ACCENT))
    elif targets.verbs_on_table:
        verbs = " or ".join(titled(verb).lower() for verb in targets.verbs_on_table if verb)
        hint = "Now pick the next." if picking.made else f"Pick one of those marked, to {verbs}."
        items.append(Text(hint, colour=MUTED))
    for verb, picks in targets.buttons.items():
        heading = ": ".join(filter(None, [" ".join([verb, *picking.made]), picks[0].parameter]))
        items += [Text(titled(heading), bold=True)] if heading else []
        items += _buttons(picking, verb, picks)
    for recipe in picking.complete:
        text = titled(recipe.notation)
        items.append(Button(text, Play(recipe.notation), kind="primary" if picking.made else "plain"))
    if picking.made:
        items.append(Button("Cancel", Select()))
    is_long = len(items) > _MOST_BUTTONS_UNSCROLLED
    token = Canvas(30, 38, [seat_token(viewer.seat, 13, 19, 13, colours[viewer.seat])], height=38)
    row = Row(
        [token, *(items or [Text(viewer.names[viewer.seat], colour=MUTED)])],
        wrap=True,
        justify="center",
        gap=6,
    )
    return Column([row], pad=(6, 10), height=140 if is_long else None, scroll=is_long, label="Your moves")
