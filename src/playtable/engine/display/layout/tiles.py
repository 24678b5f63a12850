"""Drawing a map that grows, from dicts keyed by coordinates, and tiles whose edges must match."""

from __future__ import annotations

import dataclasses
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.conventions import Step
from playtable.engine.display.layout.inventory import Face, TileMap
from playtable.scene import Circle, Group, Label, Path, Polygon, Rect, Shape, mixed, reused
from playtable.scene.paint import named_colour
from playtable.scene.shapes import Point

TILE: Final = 60
"""From one tile to the next."""
_INITIALS: Final = {"f": "field", "g": "grass", "r": "road", "t": "town", "c": "city", "w": "water"}
_OPEN_GROUND: Final = ("field", "grass", "meadow", "plain", "farm", "none", "", ".", "-")
_LINES: Final = ("road", "river", "path", "rail", "track", "pipe", "canal")
_APART: Final = frozenset({"split", "separate", "divided"})
"""Flags that say that a tile's like edges do not meet in its middle."""
_SPARE_COLOURS: Final = ("#c49a66", "#6f9fd0", "#c9776f", "#a68ad0", "#d9c36a", "#6fb8ae")
_SQUARE_STEPS: Final = ((0, -1), (1, 0), (0, 1), (-1, 0))
_HEX_STEPS: Final = ((1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1))
_SHIELD: Final = "M-5-6H5V0Q5 5 0 7-5 5-5 0Z"
_HOUSE: Final = "M-9 6V-3L-3-9 0-6V-12L4-16 8-12V6Z"


@dataclass(frozen=True)
class Compass:
    """How coordinates lie on the page. Side 0 of a tile is at the top, and the others follow clockwise."""

    steps: tuple[Step, ...]
    """For each side, the change of coordinates that crosses it."""

    def centre(self, at: Step) -> Point:
        (a, b), (c, d) = self.steps[:2]
        first, second = (at[0] * d - at[1] * c) / (a * d - b * c), (at[1] * a - at[0] * b) / (a * d - b * c)
        (x, y), (u, v) = (towards(side, len(self.steps), TILE) for side in (0, 1))
        return round(first * x + second * u, 1), round(first * y + second * v, 1)

    def mismatches(self, tiles: TileMap, at: Step, edges: Sequence[str]) -> int:
        """Count the edges that would differ from those that they touch."""
        sides, count = len(self.steps), 0
        for side, (x, y) in enumerate(self.steps if len(edges) == sides else ()):
            for other in tiles.tiles.get((at[0] + x, at[1] + y), ()):
                count += len(other.edges) == sides and other.edges[(side + sides // 2) % sides] != edges[side]
        return count


def compass_of(tiles: TileMap) -> Compass:
    """Return the rules' own table of directions, or else the first way round in which the edges match."""
    edged = [(at, face.edges) for at, faces in tiles.tiles.items() for face in faces if face.edges]
    is_hex = len(edged[0][1]) == 6 if edged else tiles.axes == "hexes" or len(tiles.directions) == 6
    ring: tuple[Step, ...] = _HEX_STEPS if is_hex else _SQUARE_STEPS
    ring = tuple((y, x) for x, y in ring) if tiles.axes == "rows" and not is_hex else ring
    ways = [way[start:] + way[:start] for way in (ring, ring[::-1]) for start in range(len(ring))]
    if not edged:
        return Compass(ring)
    ways.sort(key=lambda way: way != tiles.directions)
    counts: dict[Compass, int] = {}
    for compass in map(Compass, ways):
        counts[compass] = sum(compass.mismatches(tiles, at, edges) for at, edges in edged)
        if not counts[compass]:
            break
    return min(counts, key=counts.__getitem__)


def towards(side: float, sides: int, reach: float) -> Point:
    """Return the point at that distance from a tile's centre, in the direction of one side."""
    turn = math.tau * (side + (0.5 if sides == 6 else 0)) / sides
    return round(reach * math.sin(turn), 1), round(-reach * math.cos(turn), 1)


def outline(sides: int, inset: float = 0) -> list[Point]:
    """Return a tile's corners. Side `n` runs from corner `n` to the next."""
    return [
        towards(side - 0.5, sides, (TILE / 2 - inset) / math.cos(math.pi / sides)) for side in range(sides)
    ]


def turnings(tiles: TileMap, at: Step, face: Face, turns: Sequence[int]) -> list[Face]:
    """Return a tile as each of those turns would lay it: clockwise, unless only the other way fits."""
    sides, compass = len(face.edges), compass_of(tiles)
    unit = 360 // sides if max(turns) >= 360 // sides else 1
    ways = [
        [face.edges[(start := way * turn // unit % sides) :] + face.edges[:start] for turn in turns]
        for way in (-1, 1)
    ]
    best = min(ways, key=lambda laid: sum(compass.mismatches(tiles, at, edges) for edges in laid))
    return [dataclasses.replace(face, edges=edges) for edges in best]


def tile(face: Face) -> Group:
    """Return a tile with edges, centred on the origin."""
    flags = tuple(
        key.removeprefix("is_").removeprefix("has_") for key, on in face.fields.items() if on is True
    )
    return _tile(face.edges, flags)


@reused
def _tile(edges: tuple[str, ...], flags: tuple[str, ...]) -> Group:
    sides = len(edges)
    words = [_INITIALS.get(edge.casefold(), edge.casefold()) for edge in edges]
    kinds = {word: [side for side in range(sides) if words[side] == word] for word in words}
    shapes: list[Shape] = [Polygon(outline(sides), fill=named_colour("field"))]
    for word in sorted(kinds.keys() - set(_OPEN_GROUND), key=lambda word: (word not in _LINES, word)):
        colour = named_colour(word) or _SPARE_COLOURS[zlib.crc32(word.encode()) % len(_SPARE_COLOURS)]
        is_apart = not _APART.isdisjoint(flags)
        if word in _LINES:
            shapes += _line(kinds[word], sides, colour, is_apart)
        else:
            groups = [[side] for side in kinds[word]] if is_apart else [kinds[word]]
            shapes += [_region(group, sides, colour) for group in groups]
        if named_colour(word) is None:
            shapes += [
                Label(*towards(side, sides, 23), edges[side][:6], 9, fill="#20242e") for side in kinds[word]
            ]
    marks = [flag for flag in flags if flag not in _APART]
    walled = next((side for side in range(sides) if words[side] not in (*_OPEN_GROUND, *_LINES)), None)
    for place, flag in enumerate(marks):
        x, y = (0.0, 0.0) if walled is None else towards(walled - 0.3, sides, 22)
        shapes.append(Group(_badge(flag), x + 16 * place, y))
    return Group([*shapes, Polygon(outline(sides), stroke="#00000055", stroke_width=1)])


def _badge(flag: str) -> list[Shape | None]:
    if flag in ("shield", "pennant", "banner"):
        return [Path(_SHIELD, fill="#2f62a8", stroke="#ffffff", stroke_width=1)]
    name = Label(0, 13, flag[:10], 10, bold=True, fill="#20242e", stroke="#ffffffaa", stroke_width=2)
    return [Path(_HOUSE, fill="#b5523f", stroke="#5b271d", stroke_width=1), name]


def _line(ends: Sequence[int], sides: int, colour: str, is_apart: bool) -> Iterator[Shape]:
    points = ["{} {}".format(*towards(side, sides, TILE / 2 - 2)) for side in ends]
    runs_through = len(ends) == 2 and not is_apart
    data = f"M{points[0]}Q0 0 {points[1]}" if runs_through else "".join(f"M{point}L0 0" for point in points)
    yield Path(data, stroke=mixed(colour, "#000000", 0.45), stroke_width=7)
    yield Path(data, stroke=colour, stroke_width=5)
    if not runs_through:
        yield Rect(-5, -5, 10, 10, 2, fill="#8a6a4a", stroke="#4d3826", stroke_width=1)
        yield Circle(0, 0, 1.6, fill=colour)


def _region(along: Sequence[int], sides: int, colour: str) -> Path:
    """Return land that takes in those sides, and bends through the middle past the others."""
    corners = ["{} {}".format(*corner) for corner in outline(sides)]
    data = f"M{corners[along[0]]}"
    for side, following in zip(along, [*along[1:], along[0]], strict=True):
        data += f"L{corners[(side + 1) % sides]}"
        data += "" if following == (side + 1) % sides else f"Q0 0 {corners[following]}"
    return Path(data + "Z", fill=colour, stroke=mixed(colour, "#000000", 0.4), stroke_width=1.2)
