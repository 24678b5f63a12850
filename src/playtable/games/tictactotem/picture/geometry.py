"""Where rings and segments lie on a disc, seen from above or at a slant."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass

from playtable.rules import Cylinder

Point = tuple[float, float]


def polyline(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


@dataclass(frozen=True)
class Disc:
    """One depth, centred on 0, 0. Rings and segments may be fractions: a cell's middle is half of each on."""

    cylinder: Cylinder
    radius: float
    turn: float = 0
    """Degrees clockwise from the top at which segment 0 begins."""
    squash: float = 1
    """Its height over its width."""

    @functools.cached_property
    def hub(self) -> float:
        """The radius of the hole, which widens to leave room for many segments."""
        return self.radius * min(0.5, max(0.15, self.cylinder.segments / 45))

    @functools.cached_property
    def cell_size(self) -> float:
        """The width of the narrowest cell."""
        around = 2 * math.pi * self.reach(0.5) / self.cylinder.segments
        return min(self.reach(1) - self.hub, around)

    def reach(self, ring: float) -> float:
        return self.hub + (self.radius - self.hub) * ring / self.cylinder.radius

    def angle(self, segment: float) -> float:
        return math.radians(self.turn + 360 * segment / self.cylinder.segments)

    def polar(self, reach: float, angle: float) -> Point:
        return reach * math.sin(angle), -reach * math.cos(angle) * self.squash

    def point(self, ring: float, segment: float) -> Point:
        return self.polar(self.reach(ring), self.angle(segment))

    def middle(self, ring: float, segment: float) -> Point:
        return self.point(ring + 0.5, segment + 0.5)

    def wedge(self, ring: int, segment: int) -> str:
        """A cell's outline, as path data."""
        return _wedge(self, ring, segment)


@functools.lru_cache(4096)
def _wedge(disc: Disc, ring: int, segment: int) -> str:
    def arc(edge: int, start: int, end: int) -> str:
        (x0, y0), (x1, y1), reach = disc.point(edge, start), disc.point(edge, end), disc.reach(edge)
        turning = f"{reach:.1f} {reach * disc.squash:.1f} 0 0 {int(end > start)}"
        return f"{x0:.1f} {y0:.1f}A{turning} {x1:.1f} {y1:.1f}"

    return f"M{arc(ring + 1, segment, segment + 1)}L{arc(ring, segment + 1, segment)}z"
