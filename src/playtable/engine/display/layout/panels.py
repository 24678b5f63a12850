"""Drawing each seat's board, the shared zones and facts, and what was just turned over or rolled."""

from __future__ import annotations

import collections
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Final

from playtable.engine.display.layout.entries import LEGIBLE, has_words, is_cramped, is_spent
from playtable.engine.display.layout.faces import is_wordy, small_card, spoken, tag
from playtable.engine.display.layout.inventory import Face, Fact, Inventory, Zone
from playtable.engine.display.layout.maps import Map, far_map, has_squares, maps_of
from playtable.engine.display.layout.zones import NARROW, Zones
from playtable.scene import ACCENT, MUTED, Canvas, Column, Row, Text, Widget, parts, reused
from playtable.scene.faces.icons import icon_named
from playtable.scene.paint import named_colour
from playtable.scene.parts.piles import shortened
from playtable.scene.viewer import Changes
from playtable.scene.widgets import Box

_LINES: Final = ("power", "goods", "roster")
_MOST_OFFICES: Final = 3
_NOT_GOODS: Final = ("card", "clock", "die")


@dataclass(frozen=True)
class Panels:
    """Draws the parts of one table, each at most once, as the game's own drawing wants them."""

    found: Inventory
    drawing: Zones
    eliminated: Sequence[int]
    changes: Changes
    docked: dict[str, list[Widget]] = field(default_factory=lambda: collections.defaultdict(list))
    """By edge, the parts that the drawing moves there."""
    _groups: dict[tuple[str, int | None], Box] = field(default_factory=dict)

    def finished(self, name: str, drawn: Widget | None, seat: int | None) -> Widget | None:
        """Return what is drawn in a part's usual place. That is nothing if it joins a group or moves."""
        changes = self.changes
        if drawn is not None and name in changes.redraw:
            drawn = changes.redraw[name](drawn, seat)
        if drawn is None or name in changes.hide:
            return None
        for title, names in changes.groups.items():
            if name in names and name != title:
                if (members := self._groups.get((title, seat))) is not None:
                    members.children = [*members.children, drawn]
                    return None
                members = self._groups[title, seat] = Row([drawn], wrap=True, align="start")
                return self.finished(title, parts.mat(title, [members]), seat)
        if name in changes.move:
            owner = None if seat is None or name == "players" else self.drawing.viewer.names[seat]
            self.docked[changes.move[name]].append(drawn if owner is None else parts.mat(owner, [drawn]))
            return None
        return drawn

    def maps(self, size: tuple[float, float]) -> list[tuple[Map, Widget]]:
        """Return each map, with the widget that shows it."""
        drawing = self.drawing
        maps = maps_of(self.found, drawing.targets, drawing.marks, size, drawing.viewer.seat)
        drawn = (
            (each, self.finished("map", self.finished(each.attribute, each.canvas, each.seat), each.seat))
            for each in maps
        )
        return [(each, widget) for each, widget in drawn if widget is not None]

    def lanes(self, width: float) -> list[Widget]:
        """Return the races that are not run on squares."""
        drawn = []
        for course in self.found.courses.values():
            if not has_squares(course, self.found) and len(course.pawns) == len(self.drawing.viewer.names):
                values = [value for _, value in course.pawns]
                lanes = parts.lanes(values, course.race.last, width, self.drawing.marks.colours)
                drawn.append(parts.mat(course.title, [lanes]))
        return list(drawn)

    def facts(self, seat: int | None, size: float = 13, *, as_plaques: bool = False) -> list[Widget]:
        """Return a seat's facts but for its score, or with no seat the shared ones."""
        viewer, colours = self.drawing.viewer, self.drawing.marks.colours
        size = 12 if is_cramped(viewer) and not as_plaques else size
        facts = (fact for fact in self.found.facts if fact.seat == seat and fact is not self.score_of(seat))
        return _present(
            self.finished(fact.attribute, _fact(fact, tuple(viewer.names), colours, size, as_plaques), seat)
            for fact in facts
            if fact.text != ("no" if fact.is_flag else "none")
        )

    def score_of(self, seat: int | None) -> Fact | None:
        """Return the score in the corner of a seat's board. One that the drawing changes is a plain fact."""
        scores = (fact for fact in self.found.facts if fact.seat == seat and fact.is_score)
        return next((fact for fact in scores if fact.attribute not in self.changes.parts), None)

    def zones_of(self, seat: int | None) -> list[Zone]:
        """Return the zones worth their room: an empty one only if an action may name it, or it is alone."""
        zones = [zone for zone in self.found.zones if zone.seat == seat]
        if not self.drawing.marks.short_names:
            zones = [
                zone
                for zone in zones
                if zone.style != "roster" or any(face and (face.fields or face.text) for face in zone.faces)
            ]
        is_busy = sum(len(zone.faces) for zone in zones if any(zone.faces)) > 2 * len(
            self.drawing.viewer.names
        )
        if seat is None and not (is_busy or is_cramped(self.drawing.viewer)):
            return zones
        kept = next(
            (
                zone
                for zone in zones
                if zone.is_hand or (len(zones) == 1 and not is_cramped(self.drawing.viewer))
            ),
            None,
        )
        return [zone for zone in zones if zone.faces or zone.name or zone is kept]

    def zones(
        self, zones: Sequence[Zone], height: float, room: float, *, is_titled: bool = True
    ) -> list[Widget]:
        return _present(
            self.finished(
                zone.attribute, self.drawing.draw(zone, height, room, is_titled=is_titled), zone.seat
            )
            for zone in zones
        )

    def has_belongings(self, seat: int) -> bool:
        return (
            seat in self.found.far_maps
            or any(fact.seat == seat for fact in self.found.facts)
            or any(
                zone.seat == seat and (zone.style != "roster" or zone in self.zones_of(seat))
                for zone in self.found.zones
            )
        )

    def rivals(self) -> list[int]:
        """Return the other seats that have anything to show, in their order of play after the viewer."""
        viewer = self.drawing.viewer
        first, players = 0 if viewer.seat is None else viewer.seat + 1, len(viewer.names)
        order = [(first + place) % players for place in range(players)]
        return [seat for seat in order if seat != viewer.seat and self.has_belongings(seat)]

    def seat(
        self,
        seat: int | None,
        height: float,
        room: float,
        zones: Sequence[Zone] | None = None,
        more: Sequence[Widget] = (),
    ) -> Widget | None:
        """Return a player's board: name, score and counters, then power and goods, then cards."""
        if seat is None or not self.has_belongings(seat):
            return None
        viewer, zones = self.drawing.viewer, self.zones_of(seat) if zones is None else zones
        is_small, score = is_cramped(viewer), self.score_of(seat)
        rows = self._rows(zones, height, room, more)
        if (far := self.found.far_maps.get(seat)) is not None:
            small_map = far_map(far, self.drawing.marks, min(140, room / 1.6))
            rows.append(_present([self.finished(far.attribute, small_map, seat)]))
        beside_name = self._badges(seat)
        if score is not None and room < NARROW:
            beside_name, score = [*beside_name, parts.figure("Score", score.text, 12)], None
        board = parts.player_board(
            seat,
            viewer.names[seat],
            [
                Row(row, wrap=True, gap=5 if row is rows[0] or is_small else 9, align="start")
                for row in rows
                if row
            ],
            beside_name=[*beside_name, *self.facts(seat, 12 if height < LEGIBLE else 13)],
            score=None if score is None else score.text + f" of {score.limit}" * bool(score.limit),
            colour=self.drawing.marks.colours[seat],
            is_acting=seat in viewer.acting,
            size=13 if is_small else 14,
        )
        board.click, board.mark = self.drawing.targets.response_of_seat(seat)
        board.opacity, board.spot = 0.55 if seat in self.eliminated else 1, f"seat {seat}"
        return self.finished("players", board, seat)

    def _badges(self, seat: int) -> list[Widget]:
        """Return what stands beside a name: `you`, `Out`, and the shared facts that name the seat."""
        viewer = self.drawing.viewer
        shared = (
            fact for fact in self.found.facts if fact.seat is None and len(fact.seats) < len(viewer.names)
        )
        offices = [fact.label for fact in shared if seat in fact.seats][:_MOST_OFFICES]
        is_you = seat == viewer.seat and viewer.names[seat] != "You"
        standing = [
            Text("you", 12, colour=MUTED) if is_you else None,
            parts.badge("Out") if seat in self.eliminated else None,
        ]
        return _present([*standing, *(parts.badge(office, 11, "#f3dfae", "#33291c") for office in offices)])

    def _rows(
        self, zones: Sequence[Zone], height: float, room: float, more: Sequence[Widget]
    ) -> list[list[Widget]]:
        """Return the rows of a board. Lines of goods and of tags stand beside the cards if there is room."""
        lines = self.zones([zone for zone in zones if zone.style in _LINES], height, room)
        piles = [zone for zone in zones if zone.style not in _LINES]
        held = [zone for zone in piles if not is_spent(zone)]
        has_hand = any(zone.is_hand for zone in held)
        lower = round(max(min(height, 48), 0.7 * height)) if has_hand else height
        is_titled = len(held) > 1 or not (has_hand and held[0].faces)
        cards: list[Widget] = []
        for zone in held:
            cards += self.zones([zone], height if zone.is_hand else lower, room, is_titled=is_titled)
        spent = [*self.zones([zone for zone in piles if is_spent(zone)], height, room), *more]
        is_one_card = len(piles) == 1 and not has_hand and len(piles[0].faces) < 2
        if is_one_card and height < LEGIBLE and is_cramped(self.drawing.viewer):
            return [[*cards, *spent], lines]
        above, beside = (lines, spent) if has_hand or any(map(has_words, held)) else ([], [*lines, *spent])
        if cards and beside and (len(piles) < 3 or room > 300):
            return [above, [*cards, Column(beside, gap=3, width=min(room, 150), grow=1)]]
        return [lines, cards, spent]

    def reveals(self, height: float) -> Widget | None:
        """Return what has just been turned over."""
        piles = []
        zones = self.drawing.recent.reveals()
        if sum(len(zone.faces) for zone in zones) > 2:
            zones = [zone for zone in zones if not self._is_in_sight(zone)]
        is_brief = sum(len(zone.faces) for zone in zones) > 2 or is_cramped(self.drawing.viewer)
        for zone in zones:
            shown = [
                self._revealed(zone, place, face, height, is_brief)
                for place, face in enumerate(zone.faces)
                if face
            ]
            caption = Text(
                zone.title if zone.seat is None else shortened(zone.title), 11, colour=MUTED, align="center"
            )
            piles.append(Column([Row(shown, gap=4, wrap=True), caption], gap=2, align="center"))
        return _boxed("Just shown", piles)

    def _is_in_sight(self, shown: Zone) -> bool:
        """Return whether cards that a seat turned over still lie open in one of its zones."""
        own = (zone for zone in self.found.zones if zone.seat == shown.seat is not None)
        return any(set(shown.faces) <= set(zone.faces) for zone in own)

    def roll(self, size: float) -> Widget | None:
        """Return the dice that were rolled last, unless the rules keep dice on the table themselves."""
        if not self.found.has_loose_dice:
            return None
        step, faces = self.drawing.recent.roll()
        dice = [parts.die(face, size) for face in faces]
        for place, drawn in enumerate(dice):
            drawn.key, drawn.entrance = f"rolled {step} {place}", "roll"
        return _boxed("Last roll", dice)

    def _revealed(self, zone: Zone, place: int, face: Face, height: float, is_brief: bool) -> Widget:
        drawn = small_card(face, height, self.drawing.marks.colours, is_loose=face.title.isdigit())
        if is_brief and is_wordy(face):
            drawn = tag(face, 1)
        if face.title in ("yes", "no") and not face.fields:
            drawn = parts.verdict(face.title == "yes", height / 2)
        drawn.label = spoken(face, self.drawing.viewer.names)
        drawn.key, drawn.entrance = f"shown {zone.title} {place} {drawn.label}", "flip"
        return drawn


def _present(widgets: Iterable[Widget | None]) -> list[Widget]:
    return [each for each in widgets if each is not None]


def _boxed(title: str, contents: Sequence[Widget]) -> Widget | None:
    if not contents:
        return None
    heading = Text(title.replace(" ", "\n"), 12, bold=True, colour=ACCENT, align="end")
    box = Row([heading, *contents], wrap=True, pad=(4, 10), radius=12, fill="#00000040", border=f"{ACCENT}77")
    return Row([box], justify="center", label=title)


@reused
def _fact(
    fact: Fact, names: tuple[str, ...], colours: tuple[str, ...], size: float, is_plaque: bool
) -> Widget:
    """Return a labelled value: players by their tokens and names, a count to a limit as a track."""
    if fact.is_flag:
        return Row([parts.badge(fact.label.removeprefix("Is ").capitalize(), 11 + 2 * is_plaque)])
    value: list[str | Text | Canvas] = []
    for place, seat in enumerate(fact.seats):
        value += [
            "  " * bool(place),
            parts.seat_icon(seat, size + 1, colours[seat]),
            f"\N{NO-BREAK SPACE}{names[seat]}",
        ]
    value += [parts.verdict(each, size + 5) for each in fact.outcomes]
    if not value:
        is_number = fact.text.lstrip("-").isdecimal()
        word = fact.label if is_number else fact.text
        has_icon = " " not in word and (
            named_colour(word) or (is_number and icon_named(word) not in (None, *_NOT_GOODS))
        )
        value = [parts.goods_icon(word, size + 2), f" {fact.text}"] if has_icon else [fact.text]
        if fact.limit is not None:
            value += [
                Text(f" of {fact.limit} ", colour=MUTED),
                parts.track(int(fact.text), fact.limit, size - 2 * is_plaque),
            ]
    drawn = parts.figure(fact.label, value, size, is_plaque=is_plaque)
    drawn.label = f"{fact.label}: {fact.text}" * bool(fact.outcomes)
    return drawn
