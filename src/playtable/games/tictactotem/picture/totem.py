"""The whole board in three dimensions: discs on a carved pole."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Final

from playtable.games.tictactotem.game import Place
from playtable.games.tictactotem.picture import art, carving
from playtable.games.tictactotem.picture.geometry import Disc, Point, polyline
from playtable.games.tictactotem.picture.position import Position, ShownLine
from playtable.scene import Circle, Ellipse, Group, Label, Path, Shape, reused

ACROSS: Final = 440
DOWN: Final = 680
_RADIUS: Final = 172
_TOP: Final = 165
_BOTTOM: Final = 560
_MOST_SOLID: Final = 8
"""Beyond this many depths, wooden discs would hide each other."""
_MOST_CELLS: Final = 64
"""On a wooden disc."""


class Totem:
    """Painted from the bottom up, and on each disc from the back to the front."""

    def __init__(self, position: Position) -> None:
        cylinder = position.cylinder
        self.position = position
        self.solid = cylinder.depth <= _MOST_SOLID and cylinder.radius * cylinder.segments <= _MOST_CELLS
        self.pitch = min(250, (_BOTTOM - _TOP) / (cylinder.depth - 1))
        squash = min(0.36, 0.39 * self.pitch / _RADIUS) if self.solid else 0.24
        self.disc = Disc(cylinder, _RADIUS, position.turn, squash)
        self.piece_radius = max(4, min(19, self.disc.cell_size * 0.36, self.pitch * 0.2))

    def height(self, depth: float) -> float:
        return _BOTTOM - (self.position.cylinder.depth - 1 - depth) * self.pitch

    def spot(self, ring: float, segment: float, depth: float) -> Point:
        """The middle of a piece, which stands on its disc."""
        x, y = self.disc.middle(ring, segment)
        return x, y + self.height(depth) - self.piece_radius * 0.7

    def shapes(self, picked: range) -> Group:
        """`picked` is the depths that the slices show."""
        body = self._wooden() if self.solid else self._glass(picked)
        lit = map(
            self._piece, self._back_to_front(at for at in self.position.owners if at in self.position.lit)
        )
        ribbons = [ribbon for line in self.position.lines for ribbon in self._ribbon(line)]
        return Group([carving.plinth(_BOTTOM + 82), *body, *ribbons, *lit], x=ACROSS / 2 + 10, silent=True)

    def _back_to_front(self, places: Iterable[Place]) -> list[Place]:
        return sorted(places, key=lambda at: (-at[2], self.disc.middle(at[0], at[1])[1]))

    def _pole(self, top: float, bottom: float) -> Group:
        return carving.pole(top, bottom, min(15, self.disc.hub), self.disc.squash)

    def _head(self) -> Group:
        return carving.owl(self.height(0) - 112, self.position.turn)

    def _wooden(self) -> Iterator[Shape]:
        yield self._pole(_BOTTOM, _BOTTOM + 76)
        yield from map(self._storey, reversed(range(self.position.cylinder.depth)))
        yield self._head()

    @reused(by=lambda self, depth: (self.position.facts_at(depth), self.position.still, self.disc))
    def _storey(self, depth: int) -> Shape:
        """Return one wooden disc, with the pole above it and its pieces."""
        position, disc, y = self.position, self.disc, self.height(depth)
        places = itertools.product(range(disc.cylinder.radius), range(disc.cylinder.segments), [depth])
        top = [
            carving.rim(disc, min(17, self.pitch * 0.16), depth),
            Ellipse(0, 0, disc.hub, disc.hub * disc.squash, fill="#7d4e27"),
            *(_cell(position, place, disc) for place in places),
        ]
        here = self._back_to_front(at for at in position.owners if at[2] == depth and at not in position.lit)
        behind = [place for place in here if disc.middle(place[0], place[1])[1] < 0]
        return Group(
            [
                Group(top, y=y),
                Label(-_RADIUS - 22, y + 4, str(depth), 17, bold=True, fill=art.FADED),
                *map(self._piece, behind),
                self._pole(y - (self.pitch if depth else 80), y),
                *(self._piece(place) for place in here if place not in behind),
            ]
        )

    def _glass(self, picked: range) -> Iterator[Shape]:
        """Outlines of some depths, those picked in colour, and every piece as a bead."""
        depths, disc = self.position.cylinder.depth, self.disc
        short = _RADIUS * disc.squash
        yield self._pole(self.height(0) - 80, _BOTTOM + 76)
        sides = f"M{-_RADIUS} {self.height(0):.1f}V{_BOTTOM}A{_RADIUS} {short:.1f} 0 0 0 {_RADIUS} {_BOTTOM}"
        yield Path(f"{sides}V{self.height(0):.1f}", fill="#ecd2a012", stroke="#ecd2a066", stroke_width=1.5)
        for depth in {*range(0, depths, math.ceil(depths / 12)), depths - 1}:
            yield Ellipse(0, self.height(depth), _RADIUS, short, stroke="#ecd2a040", stroke_width=1)
            yield Label(-_RADIUS - 8, self.height(depth), str(depth), 13, align="end", fill=art.FADED)
        for depth in sorted({picked[0], picked[-1]}, reverse=True):
            face = Ellipse(0, 0, _RADIUS, short, fill="#ecd2a04d", stroke=art.CREAM, stroke_width=2)
            yield Group([face, *self._grid()], y=self.height(depth))
        yield from map(
            self._piece, self._back_to_front(at for at in self.position.owners if at not in self.position.lit)
        )
        yield self._head()

    def _grid(self) -> Iterator[Shape]:
        disc, rings, segments = self.disc, self.position.cylinder.radius, self.position.cylinder.segments
        for reach in map(disc.reach, range(0, rings, math.ceil(rings / 16))):
            yield Ellipse(0, 0, reach, reach * disc.squash, stroke="#fbeed244", stroke_width=0.8)
        spokes = range(0, segments, math.ceil(segments / 32))
        lines = "".join(polyline([disc.point(0, segment), disc.point(rings, segment)]) for segment in spokes)
        yield Path(lines, stroke="#fbeed244", stroke_width=0.8)

    @reused(by=lambda self, place: (self.position.facts_of(place), self.position.still, self.disc))
    def _piece(self, place: Place) -> Shape:
        (x, y), radius = self.spot(*place), self.piece_radius
        if radius < 8 and place not in self.position.latest[:1]:
            seat = self.position.owners[place]
            bead = Circle(x, y, 3) if seat else Path(f"M{x - 3:.1f} {y - 3:.1f}l6 6m0-6l-6 6")
            return replace(bead, stroke=art.SEAT_COLOURS[seat], stroke_width=2.2)
        shadow = Ellipse(x + 3, y + radius * 0.85, radius * 0.95, radius * 0.3, fill="#3a220f66")
        piece = art.piece(self.position, place, x, y, max(8, radius))
        # With a key it drops in, but it would also lag behind its disc when that turns.
        if self.position.still and place in self.position.latest[:1]:
            piece.key, piece.entrance = f"standing at {place}", "drop"
        return Group([shadow if self.solid else None, piece])

    def _ribbon(self, line: ShownLine) -> list[Shape]:
        course = polyline(self.spot(*place) for place in course_of(line, self.position.cylinder.segments))
        return [
            Path(course, stroke="#ffd75e66", stroke_width=17, pulse=True),
            Path(course, stroke="#5a3a1e", stroke_width=8),
            Path(course, stroke="#fff3c4", stroke_width=5),
        ]


@reused(by=lambda position, place, disc: (position.facts_of(place), disc))
def _cell(position: Position, place: Place, disc: Disc) -> Path:
    cell = Path(
        disc.wedge(*place[:2]), fill=art.cell_colour(position, place), stroke=art.GROOVE, stroke_width=1.3
    )
    cell.click, cell.mark, cell.twin = position.click(place), "none", position.twin(place)
    return cell


def course_of(line: ShownLine, segments: int) -> list[tuple[float, float, float]]:
    """Places along a line, with more between its cells where it bends round the axis."""
    places = [*line.places, line.places[0]] if line.kind == "circle" else line.places
    course: list[tuple[float, float, float]] = [places[0]]
    steps = max(1, min(48 // segments, 2000 // len(places)))
    for (ring, segment, depth), following in itertools.pairwise(places):
        if line.kind == "circle" or line.kind.endswith("spiral"):
            way = 1 if (segment + 1) % segments == following[1] else -1
            fall = following[2] - depth
            course += [(ring, segment + way * n / steps, depth + fall * n / steps) for n in range(1, steps)]
        course.append(following)
    return course
