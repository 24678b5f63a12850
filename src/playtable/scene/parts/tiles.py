"""Tiles whose edges must match, and a map of them that grows."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Final, TypeAlias

from playtable.scene.paint import ACCENT, mixed, named_colour
from playtable.scene.parts.boards import Place, piled, terrain
from playtable.scene.parts.geometry import Spot
from playtable.scene.parts.lettering import colour_of
from playtable.scene.parts.pieces import ROOM
from playtable.scene.reuse import reused
from playtable.scene.shapes import Circle, Group, Label, Path, Point, Polygon, Rect, Shape
from playtable.scene.widgets import Camera, Canvas

Step: TypeAlias = tuple[int, int]
TILE: Final = 60
"""From one tile to the next."""
_INITIALS: Final = {"f": "field", "g": "grass", "r": "road", "t": "town", "c": "city", "w": "water"}
_OPEN_GROUND: Final = ("field", "grass", "meadow", "plain", "farm", "none", "", ".", "-")
_LINES: Final = ("road", "river", "path", "rail", "track", "pipe", "canal")
_APART: Final = frozenset({"split", "separate", "divided"})
"""Flags that say that a tile's like edges do not meet in its middle."""
SQUARE_STEPS: Final = ((0, -1), (1, 0), (0, 1), (-1, 0))
HEX_STEPS: Final = ((1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1))
_LEAST_SPAN: Final = 6 * TILE
"""So that the first tile does not fill the window."""
_SMALLEST: Final = 42
"""The fewest pixels that a tile can be made out in, and tapped."""
_TUFTS: Final = (
    "M-21-16l1.5 3 1.5-4 1.5 4M14 19l1.5 3 1.5-4 1.5 4M15-20l1.5 3 1.5-4 1.5 4M-20 17l1.5 3 1.5-4 1.5 4"
)
_ROOFS: Final = "M-12 3V-1L-8.5-4.5-5-1V3ZM-3 4V-2L1-6 5-2V4ZM7 3V-1L10-4 13-1V3Z"
_SHIELD: Final = "M-5-6H5V0Q5 5 0 7-5 5-5 0Z"
_HOUSE: Final = "M-9 6V-3L-3-9 0-6V-12L4-16 8-12V6Z"


def tile_map(
    places: Mapping[Step, Place],
    tiles: Mapping[Step, Shape] | None = None,
    steps: Sequence[Step] = SQUARE_STEPS,
    size: tuple[float, float] | None = (900, 600),
) -> Canvas:
    """Return a map that is as large as its places. One with no tile, ground or piece is a gap to fill.

    Args:
        tiles: What is laid at some of the places, as by `tile`.
        steps: For each side of a tile, clockwise from the top, the change of coordinates that crosses it.
            Six make hexes, as `HEX_STEPS` does.
        size: The pixels that it will have. If its tiles would be too small in those, it pans and zooms.
            With None it is cropped to its tiles, and keeps no room for more.
    """
    tiles, sides = tiles or {}, len(steps)
    centres = {at: _centre(at, steps) for at in places}
    laid = {at for at, place in places.items() if at in tiles or place.ground or place.pieces}
    # The room for the next tile is kept in others' turns too, so that the map does not jump.
    xs, ys = zip(*([centres[at] for at in laid] or [(0.0, 0.0)]), strict=True)
    spare, least = (TILE, _LEAST_SPAN) if size else (0, 2 * TILE)
    xs = (min(xs) - spare, max(xs) + spare, *(x for x, _ in centres.values()))
    ys = (min(ys) - spare, max(ys) + spare, *(y for _, y in centres.values()))
    across, down = (max(least, max(each) - min(each) + 1.2 * TILE) for each in (xs, ys))
    left, top = (min(xs) + max(xs) - across) / 2, (min(ys) + max(ys) - down) / 2
    below: list[Shape] = []
    above: list[Shape] = []
    for at, place in places.items():
        x, y = round(centres[at][0] - left, 1), round(centres[at][1] - top, 1)
        if at in laid:
            ground = tiles.get(at) or _ground(place.ground, sides)
            below.append(Group([ground], x, y, key=place.spot and f"tile {place.spot}"))
        pane = _pane(sides, at in laid, place.is_latest, place.click is not None)
        above.append(place.responding(Group([pane, *piled(place.pieces, 0, 0)], x, y)))
    zoom = _SMALLEST / TILE / min(size[0] / across, size[1] / down) if size else 0
    latest = next((centres[at] for at, place in places.items() if place.is_latest), (0.0, 0.0))
    marked = [centres[at] for at, place in places.items() if place.mark == "selected"]
    marked = marked or [centres[at] for at, place in places.items() if place.mark == "legal"]
    x, y = min(marked or [latest], key=lambda centre: math.dist(centre, latest))
    camera = Camera((x - left, y - top), f"{x} {y}", round(max(1, zoom), 2)) if zoom > 0.7 else None
    return Canvas(across, down, [Group(below, silent=True), *above], label="Map", camera=camera)


def _centre(at: Step, steps: Sequence[Step]) -> Point:
    (a, b), (c, d) = steps[:2]
    first, second = (at[0] * d - at[1] * c) / (a * d - b * c), (at[1] * a - at[0] * b) / (a * d - b * c)
    (x, y), (u, v) = (towards(side, len(steps), TILE) for side in (0, 1))
    return round(first * x + second * u, 1), round(first * y + second * v, 1)


@reused
def _ground(name: str, sides: int) -> Group:
    return Group(terrain(name, Spot(0, 0, ROOM, outline(sides)), is_named=True))


@reused
def _pane(sides: int, is_laid: bool, is_latest: bool, responds: bool) -> Group:
    return Group(
        [
            Polygon(outline(sides, 3), fill="#00000000" if is_laid else "#ffffff10"),
            Polygon(outline(sides, 1), stroke="#ffffff", stroke_width=2.5) if is_latest else None,
            Label(0, 0, "+", 22, fill=ACCENT) if responds and not is_laid else None,
        ]
    )


def towards(side: float, sides: int, reach: float) -> Point:
    """Return the point at that distance from a tile's centre, in the direction of one side."""
    turn = math.tau * (side + (0.5 if sides == 6 else 0)) / sides
    return round(reach * math.sin(turn), 1), round(-reach * math.cos(turn), 1)


def outline(sides: int, inset: float = 0) -> tuple[Point, ...]:
    """Return a tile's corners. Side `n` runs from corner `n` to the next."""
    reach = (TILE / 2 - inset) / math.cos(math.pi / sides)
    return tuple(towards(side - 0.5, sides, reach) for side in range(sides))


@reused
def tile(edges: tuple[str, ...], flags: tuple[str, ...] = ()) -> Group:
    """Return a square or hexagonal tile, 60 across and centred on the origin.

    Args:
        edges: What lies along each side, clockwise from the top: `field`, `road`, `town` or any word.
        flags: What else it bears, such as `shield`. With `split`, its like edges do not meet.
    """
    sides = len(edges)
    words = [_INITIALS.get(edge.casefold(), edge.casefold()) for edge in edges]
    kinds = {word: [side for side in range(sides) if words[side] == word] for word in words}
    shapes: list[Shape] = [Polygon(outline(sides), fill=named_colour("field"))]
    shapes.append(Group([Path(_TUFTS, stroke="#6f9647", stroke_width=1.2)], scale=1 if sides == 4 else 0.8))
    for word in sorted(kinds.keys() - set(_OPEN_GROUND), key=lambda word: (word not in _LINES, word)):
        colour = colour_of(word)
        is_apart = not _APART.isdisjoint(flags)
        if word in _LINES:
            shapes += _line(kinds[word], sides, colour, is_apart)
        else:
            groups = [[side] for side in kinds[word]] if is_apart else [kinds[word]]
            shapes += [_region(group, sides, colour) for group in groups]
        if colour == named_colour("town"):
            roofs = Path(_ROOFS, fill="#b5523f", stroke="#6b3222", stroke_width=0.8)
            shapes += [
                Group([roofs], *towards(side, sides, 23.5), rotate=360 * side / sides, scale=0.8)
                for side in kinds[word]
            ]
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
    house = Group([Path(_HOUSE, fill="#b5523f", stroke="#5b271d", stroke_width=1)], 0, 2, scale=1.35)
    return [house, Label(0, 19, flag[:8], 13, bold=True, fill="#20242e", stroke="#ffffffaa", stroke_width=2)]


def _line(ends: Sequence[int], sides: int, colour: str, is_apart: bool) -> Iterator[Shape]:
    runs_through = len(ends) == 2 and not is_apart
    for paint, width, reach in ((mixed(colour, "#000000", 0.45), 9, 25.5), (colour, 6.5, 27.5)):
        points = ["{} {}".format(*towards(side, sides, reach)) for side in ends]
        data = (
            f"M{points[0]}Q0 0 {points[1]}" if runs_through else "".join(f"M{point}L0 0" for point in points)
        )
        yield Path(data, stroke=paint, stroke_width=width)
    if not runs_through:
        yield Rect(-5, -5, 10, 10, 2, fill="#8a6a4a", stroke="#4d3826", stroke_width=1)
        yield Circle(0, 0, 1.6, fill=colour)


def _region(along: Sequence[int], sides: int, colour: str) -> Path:
    """Return land that takes in those sides, and bends through the middle past the others."""
    corners = ["{} {}".format(*corner) for corner in outline(sides)]
    data = f"M{corners[along[0]]}"
    bend = "{} {}".format(*towards(along[0], sides, -6)) if len(along) == 1 else "0 0"
    for side, following in zip(along, [*along[1:], along[0]], strict=True):
        data += f"L{corners[(side + 1) % sides]}"
        data += "" if following == (side + 1) % sides else f"Q{bend} {corners[following]}"
    return Path(data + "Z", fill=colour, stroke=mixed(colour, "#000000", 0.4), stroke_width=1.2)
