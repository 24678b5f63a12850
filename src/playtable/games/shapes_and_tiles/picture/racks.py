"""The rows of slots on tiles and powers, and the clicks that they take."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from playtable.games.shapes_and_tiles.board import Site
from playtable.games.shapes_and_tiles.picture.art import piece
from playtable.games.shapes_and_tiles.picture.moment import Moment, rack_key
from playtable.games.shapes_and_tiles.players import Grave
from playtable.games.shapes_and_tiles.shapes import COLOURS, Shape
from playtable.rules import Seat
from playtable.scene import ACCENT, Canvas, Circle, Group, Path, reused


@dataclass(frozen=True)
class Rack:
    """Where the slots lie: in rows across the width, each `pitch` apart."""

    slots: int
    across: float
    pitch: float

    @classmethod
    def fitting(cls, slots: int, across: float, smallest: float, largest: float) -> Rack:
        return cls(slots, across, max(smallest, min(largest, across / slots)))

    @property
    def columns(self) -> int:
        rows = math.ceil(self.slots / int(self.across / self.pitch + 0.01))
        return math.ceil(self.slots / rows)

    @property
    def down(self) -> float:
        return math.ceil(self.slots / self.columns) * self.pitch

    def centre(self, slot: int) -> tuple[float, float]:
        row, column = divmod(slot, self.columns)
        return self.across / 2 + (column + 0.5 - self.columns / 2) * self.pitch, (row + 0.5) * self.pitch

    def wells(self, slots: Iterable[int], fill: str = "#00000070") -> Path:
        """One path for several slots, so that they are outlined and clicked as one."""
        return _wells(self, tuple(slots), fill)

    def piece(self, slot: int, shape: Shape, key: str, origin: str) -> Group:
        return piece(shape, *self.centre(slot), self.pitch - 5, key=key, origin=origin)


@reused
def _wells(rack: Rack, slots: tuple[int, ...], fill: str) -> Path:
    side = rack.pitch - 3
    edge = f"{side - 8:.1f}"
    outline = f"h{edge}q4 0 4 4v{edge}q0 4-4 4h-{edge}q-4 0-4-4v-{edge}q0-4 4-4z"
    corners = (f"M{x - side / 2 + 4:.1f} {y - side / 2:.1f}" for x, y in map(rack.centre, slots))
    return Path("".join(at + outline for at in corners), fill=fill, stroke="#ffffff24", stroke_width=1)


def tile_rack(now: Moment, site: Site, rack: Rack, *, animated: bool = True) -> Canvas:
    shapes = [_empty_slots(now, site, rack), *_shapes(now, site, rack, animated)]
    if now.cause is not None and now.cause.site is site:
        ring = Circle(
            *rack.centre(now.cause.slot), rack.pitch * 0.62, stroke=ACCENT, stroke_width=3, pulse=True
        )
        shapes.append(Group([ring], label=f"The new {now.cause.shape.words}"))
    return Canvas(rack.across, rack.down, shapes, key=rack_key(str(site)) if animated else "")


def _empty_slots(now: Moment, site: Site, rack: Rack) -> Group | None:
    empty = [slot for slot, shape in enumerate(site.slots) if shape is None]
    if not empty:
        return None
    if click := now.placing(site):
        return Group([rack.wells(empty, "#f5c45130")], click=click, label=f"Place a {now.held} on {site}")
    return Group([rack.wells(empty)], label=f"{len(empty)} of {len(site.slots)} slots empty")


def _shapes(now: Moment, site: Site, rack: Rack, animated: bool) -> Iterator[Group]:
    """Players never pick a slot, so shapes that are alike make one target."""
    alike: dict[tuple[Shape, bool], list[int]] = {}
    for mark in site.marks():
        alike.setdefault((mark.shape, mark in now.chosen_shapes), []).append(mark.slot)
    for (shape, chosen), slots in alike.items():
        trump = now.first_legal(f"trump {now.held} {site.position} {shape}")
        click = None if chosen else trump or now.first_legal(f"shape {site.position} {shape}")
        if click is not None:
            label = f"{'Trump' if trump else 'Choose'} a {shape.words} on {site}"
        else:
            label = f"{len(slots)} {shape.words}{'s' * (len(slots) > 1)}{', chosen' * chosen}"
        pieces = [
            rack.piece(slot, shape, f"{site} {slot} {shape}" if animated else "", now.origin(site, shape))
            for slot in slots
        ]
        spot = f"{site.position} {shape}"
        yield Group(
            [rack.wells(slots), *pieces],
            click=click,
            label=label,
            mark="selected" if chosen else None,
            spot=spot,
        )


def grave_rack(now: Moment, seat: Seat, grave: Grave, rack: Rack) -> Canvas:
    buried = [(slot, Shape(seat, kind)) for slot, kind in enumerate(grave.slots) if kind is not None]
    pieces = [
        rack.piece(slot, shape, f"{grave.power} {slot} {shape}", now.burial_origin) for slot, shape in buried
    ]
    contents = ", ".join(str(shape.kind) for _, shape in buried) or "empty"
    label = f"{COLOURS[seat].title()}'s {grave.power}, {len(buried)} of {rack.slots}: {contents}"
    return Canvas(rack.across, rack.down, [rack.wells(range(rack.slots)), *pieces], label=label)
