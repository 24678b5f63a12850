"""Drawing each seat's board, the shared zones and facts, and what was just turned over or rolled."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from playtable.engine.display.layout.faces import card, spoken
from playtable.engine.display.layout.inventory import Face, Inventory, Zone
from playtable.engine.display.layout.tokens import die, fact_chip, seat_icon
from playtable.engine.display.layout.zones import Zones, is_cramped
from playtable.scene import ACCENT, MUTED, PANEL, Column, Row, Text, Widget


@dataclass(frozen=True)
class Panels:
    found: Inventory
    drawing: Zones
    eliminated: Sequence[int]
    redrawn: Mapping[str, Callable[[Widget, int | None], Widget | None]]

    def facts(self, seat: int | None, size: float = 13) -> list[Widget]:
        """Return a seat's facts, the score first, or with no seat the shared ones."""
        viewer, colours = self.drawing.viewer, self.drawing.colours
        facts = sorted(
            (fact for fact in self.found.facts if fact.seat == seat), key=lambda fact: not fact.is_score
        )
        drawn = (
            self.finished(
                fact.attribute,
                fact_chip(fact, tuple(viewer.names), colours, 12 if is_cramped(viewer) else size),
                seat,
            )
            for fact in facts
        )
        return [each for each in drawn if each is not None]

    def finished(self, attribute: str, drawn: Widget, seat: int | None) -> Widget | None:
        """Return a part as the game's own drawing wants it."""
        return self.redrawn[attribute](drawn, seat) if attribute in self.redrawn else drawn

    def zones_of(self, seat: int | None) -> list[Zone]:
        """Return the zones worth their room: an empty one only if an action may name it, or it is alone."""
        zones = [zone for zone in self.found.zones if zone.seat == seat]
        is_busy = sum(len(zone.faces) for zone in zones if any(zone.faces)) > 2 * len(self.drawing.colours)
        if seat is None and not (is_busy or is_cramped(self.drawing.viewer)):
            return zones
        kept = next((zone for zone in zones if zone.is_hand or len(zones) == 1), None)
        return [zone for zone in zones if zone.faces or zone.name or zone is kept]

    def zones(self, zones: Sequence[Zone], height: float, room: float) -> list[Widget]:
        drawn = (
            self.finished(zone.attribute, self.drawing.draw(zone, height, room), zone.seat) for zone in zones
        )
        return [each for each in drawn if each is not None]

    def has_belongings(self, seat: int) -> bool:
        return any(fact.seat == seat for fact in self.found.facts) or any(
            zone.seat == seat for zone in self.found.zones
        )

    def seat(self, seat: int, zones: Sequence[Zone], height: float, room: float) -> Column:
        """Return a player's board: name, score and counters, then power and goods, then cards."""
        viewer, colour = self.drawing.viewer, self.drawing.colours[seat]
        is_acting, is_out, is_small = seat in viewer.acting, seat in self.eliminated, is_cramped(viewer)
        token = seat_icon(seat, colour, 16 if is_small else 20)
        token.key = f"seat {seat}"
        standing = "out" if is_out else "to play" if is_acting and not is_small else ""
        name: list[str | Text] = [Text(viewer.names[seat], 13 if is_small else 14, bold=True)]
        if seat == viewer.seat and viewer.names[seat] != "You":
            name.append(Text(" you", 12, colour=MUTED))
        if standing:
            name.append(Text(f" {standing}", 12, colour=ACCENT))
        heading = [Row([token, Text(name)], gap=5), *self.facts(seat, 12 if height < 46 else 13)]
        lines = [zone for zone in zones if zone.style in ("power", "goods")]
        rows = [
            self.zones(lines, height, room),
            self.zones([z for z in zones if z not in lines], height, room),
        ]
        if is_small and len(rows[1]) == 1 and not any(zone.is_hand for zone in zones):
            rows = [rows[0] + rows[1], []]
        click, mark = self.drawing.targets.response_of_seat(seat)
        return Column(
            [
                Row(heading, wrap=True, gap=3 if is_small else 5),
                Row(rows[0], wrap=True, gap=3 if is_small else 5) if rows[0] else None,
                Row(rows[1], wrap=True, gap=4 if is_small else 10, align="start") if rows[1] else None,
            ],
            gap=2 if is_small else 4,
            pad=(4, 6) if is_small else (6, 10),
            radius=12,
            fill=PANEL,
            border=ACCENT if is_acting else f"{colour}66",
            opacity=0.55 if is_out else 1,
            label=viewer.names[seat],
            click=click,
            mark="selected" if mark == "selected" else "none",
        )

    def reveals(self, height: float) -> Widget | None:
        """Return what has just been turned over."""
        piles = [
            Column(
                [
                    Row(
                        [self._revealed(zone, *each, height) for each in enumerate(zone.faces)],
                        gap=4,
                        wrap=True,
                    ),
                    Text(zone.title, 11, colour=MUTED, align="center"),
                ],
                gap=2,
                align="center",
            )
            for zone in self.drawing.recent.reveals()
        ]
        return _boxed("Just shown", piles)

    def roll(self, size: float) -> Widget | None:
        """Return the dice that were rolled last, unless the rules keep dice on the table themselves."""
        if not self.found.has_loose_dice:
            return None
        step, faces = self.drawing.recent.roll()
        dice: list[Widget] = [die(face, size) for face in faces]
        for place, (drawn, face) in enumerate(zip(dice, faces, strict=True)):
            drawn.label, drawn.key, drawn.entrance = str(face), f"rolled {step} {place}", "roll"
        return _boxed("Last roll", dice)

    def _revealed(self, zone: Zone, place: int, face: Face | None, height: float) -> Widget | None:
        if face is None:
            return None
        drawn = card(face, height, self.drawing.colours, is_loose=face.title.isdigit())
        drawn.label = spoken(face, self.drawing.viewer.names)
        drawn.key, drawn.entrance = f"shown {zone.title} {place} {drawn.label}", "flip"
        return drawn


def _boxed(title: str, parts: Sequence[Widget]) -> Widget | None:
    if not parts:
        return None
    heading = Text(title.replace(" ", "\n"), 12, bold=True, colour=ACCENT, align="end")
    box = Row([heading, *parts], wrap=True, pad=(5, 10), radius=12, fill="#00000040", border=ACCENT)
    return Row([box], justify="center", label=title)
