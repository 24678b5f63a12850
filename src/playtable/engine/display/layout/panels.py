"""Drawing piles, facts, each seat's belongings, and the buttons for what is not on the table."""

from __future__ import annotations

import collections
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.faces import CARD_ACROSS, CARD_DOWN, card, card_back, spoken
from playtable.engine.display.layout.inventory import Face, Fact, Inventory, Zone
from playtable.engine.display.layout.picking import Batch, Pick, Picking, Recipe
from playtable.engine.display.layout.recent import Recent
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
_LOW: Final = 450
_LONGEST_CAPTION: Final = 8
_PAGE: Final = 100
"""A verb with more than twice this many buttons has them in pages of a multiple of this."""


def is_sideways(viewer: Viewer) -> bool:
    """Whether the screen is as low as a phone on its side."""
    return viewer.height < _LOW and viewer.width > 1.5 * viewer.height


def is_cramped(viewer: Viewer) -> bool:
    return viewer.compact or is_sideways(viewer)


@dataclass(frozen=True)
class Panels:
    found: Inventory
    targets: Targets
    viewer: Viewer
    colours: Sequence[str]
    last_mover: int | None
    eliminated: Sequence[int]
    recent: Recent

    def facts(self, seat: int | None) -> list[Widget]:
        return [_fact(fact, is_cramped(self.viewer)) for fact in self.found.facts if fact.seat == seat]

    def zones(self, seat: int | None, height: float) -> list[Widget]:
        """Of a seat's zones only the first is shown while empty, unless an action may name one.

        A small screen leaves out the empty shared zones too, while there are others.
        """
        zones = [zone for zone in self.found.zones if zone.seat == seat]
        if seat is None and not (is_cramped(self.viewer) and any(zone.faces for zone in zones)):
            return [self._zone(zone, height) for zone in zones]
        return [
            self._zone(zone, height)
            for zone in zones
            if zone.faces or zone.name or (seat is not None and zone is zones[0])
        ]

    def reveals(self, height: float) -> Widget | None:
        """Return what has just been turned over."""
        piles = [
            Column(
                [
                    Row(
                        [
                            self._revealed(zone, place, face, height)
                            for place, face in enumerate(zone.faces)
                            if face
                        ],
                        gap=4,
                        wrap=True,
                    ),
                    Text(zone.title, 11, colour=MUTED, align="center"),
                ],
                gap=2,
                align="center",
            )
            for zone in self.recent.reveals()
        ]
        if not piles:
            return None
        heading = Text("Just\nshown", 12, bold=True, colour=ACCENT, align="end")
        box = Row([heading, *piles], wrap=True, pad=(5, 10), radius=12, fill="#00000040", border=ACCENT)
        return Row([box], justify="center", label="Just shown")

    def _revealed(self, zone: Zone, place: int, face: Face, height: float) -> Widget:
        drawn = card(face, height, self.colours, is_loose=face.title.isdigit())
        drawn.label = spoken(face, self.viewer.names)
        drawn.key, drawn.entrance = f"shown {zone.title} {place} {drawn.label}", "flip"
        return drawn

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
        standing = "out" if is_out else "to play" if is_acting and not is_cramped(viewer) else ""
        heading = [
            token,
            Text(viewer.names[seat], bold=True),
            Text("you", 12, colour=MUTED) if seat == viewer.seat and viewer.names[seat] != "You" else None,
            Text(standing, 12, colour=ACCENT) if standing else None,
        ]
        zones, is_small = self.zones(seat, height), is_cramped(viewer)
        return Column(
            [
                Row([*heading, *self.facts(seat)], wrap=True, gap=3 if is_small else 6),
                Row(zones, wrap=True, gap=4 if is_small else 12, align="start") if zones else None,
            ],
            gap=2 if is_small else 6,
            pad=(4, 6) if is_small else (8, 10),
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
        if players := self.recent.players_of(zone):
            shown = [self._captioned(drawn, seat) for drawn, seat in zip(shown, players, strict=False)]
        if zone.remembered:
            known = ", ".join(spoken(face, self.viewer.names) for face in zone.remembered)
            shown[0].tip = f"You know of these: {known}."
            shown.append(Text(f"You\nknow {len(zone.remembered)}", 11, colour=MUTED, tip=shown[0].tip))
        if left_out:
            names = ", ".join(spoken(face, self.viewer.names) for face in zone.faces if face is not None)
            shown.append(Text(f"and {left_out} more", 12, colour=MUTED, tip=names))
        heading = Text(zone.title, 12, colour=MUTED)
        cards = Row(shown or [_outline(height)], wrap=True, gap=6, align="stretch" if shown else "start")
        gap = 1 if is_cramped(self.viewer) else 4
        return Column([heading, cards], gap=gap, pad=2, radius=8, click=click, mark=mark, label=zone.title)

    def _captioned(self, drawn: Widget, seat: int) -> Widget:
        name = "You" if seat == self.viewer.seat else self.viewer.names[seat]
        short = name.title()[name.find(" ") + 1 :] if name[-1:].isdigit() and name.count(" ") > 1 else name
        short = short if len(short) <= _LONGEST_CAPTION else short[: _LONGEST_CAPTION - 1].rstrip() + "…"
        token = Canvas(20, 20, [seat_token(seat, 10, 10, 10, self.colours[seat])], width=11)
        caption = Text([token, short], 10 if is_cramped(self.viewer) else 12, label=f"Played by {name}")
        return Column([drawn, caption], gap=2, align="center")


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


def _fact(fact: Fact, is_small: bool) -> Text:
    parts: list[str | Text] = [Text(f"{fact.label} ", colour=MUTED), Text(fact.text, bold=True)]
    return Text(
        parts, 12 if is_small else 13, pad=(1, 6) if is_small else (3, 9), radius=12, fill="#ffffff12"
    )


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


def _button_text(recipe: Recipe, targets: Targets) -> str:
    """Return an action in the words that its cards bear, such as "Play 10 of hearts"."""
    cards = [targets.title_of(pick.spot) for pick in recipe.picks]
    if not cards or not all(cards):
        return titled(recipe.notation)
    return f"{titled(recipe.verb) or 'Choose'} {', '.join(cards)}"


def action_bar(picking: Picking, targets: Targets, viewer: Viewer, colours: Sequence[str]) -> Column | None:
    """It keeps its room while others play, so that the board does not jump."""
    if viewer.seat is None or not viewer.live or viewer.result is not None:
        return None
    items: list[Widget] = []
    if viewer.prompt:
        items.append(Text(viewer.prompt, 15, bold=True, colour=ACCENT))
    if isinstance(picking, Batch):
        verb, left = titled(picking.verb), picking.size - len(picking.made)
        if left:
            items.append(Text(f"Pick {left}{' more' * bool(picking.made)} to {verb.lower()}.", colour=MUTED))
        elif picking.after is None:
            items.append(Button(f"{verb} these {picking.size}", picking.confirmation, kind="primary"))
    elif targets.verbs_on_table and not viewer.prompt and not (picking.made and picking.complete):
        verbs = " or ".join(titled(verb).lower() for verb in targets.verbs_on_table if verb)
        hint = "Now pick the next." if picking.made else f"Pick one of those marked, to {verbs}."
        items.append(Text(hint, colour=MUTED))
    for verb, picks in targets.buttons.items():
        heading = ": ".join(filter(None, [" ".join([verb, *picking.made]), picks[0].parameter]))
        items += [Text(titled(heading), bold=True)] if heading else []
        items += _buttons(picking, verb, picks)
    for recipe in picking.complete:
        text = _button_text(recipe, targets)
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
    return Column(
        [row],
        pad=(3 if is_cramped(viewer) else 6, 10),
        height=140 if is_long else None,
        scroll=is_long,
        label="Your moves",
    )
