"""Drawing a map of tiles, with the pieces on it and the places where it may grow."""

from __future__ import annotations

from typing import Final

from playtable.engine.display.layout.boards import Marks, ground_colour, ground_marks, pieces_on
from playtable.engine.display.layout.faces import piece, spoken
from playtable.engine.display.layout.geometry import Spot
from playtable.engine.display.layout.inventory import Face, TileMap, point_name
from playtable.engine.display.layout.targets import Targets
from playtable.engine.display.layout.tiles import TILE, compass_of, outline, tile, towards
from playtable.scene import ACCENT, Camera, Canvas, Group, Label, Polygon, Shape

_LEAST_SPAN: Final = 6 * TILE
"""So that the first tile does not fill the window."""
_MOST_UNZOOMED: Final = 9 * TILE


def map_canvas(tiles: TileMap, targets: Targets, marks: Marks) -> Canvas:
    compass = compass_of(tiles)
    sides = len(compass.steps)
    centres = {at: compass.centre(at) for at in dict.fromkeys([*tiles.tiles, *targets.points])}
    # The room for the next tile is kept in others' turns too, so that the map does not jump.
    xs, ys = zip(*([centres[at] for at in tiles.tiles] or [(0.0, 0.0)]), strict=True)
    xs = (min(xs) - TILE, max(xs) + TILE, *(x for x, _ in centres.values()))
    ys = (min(ys) - TILE, max(ys) + TILE, *(y for _, y in centres.values()))
    across, down = (max(_LEAST_SPAN, max(each) - min(each) + 1.2 * TILE) for each in (xs, ys))
    left, top = (min(xs) + max(xs) - across) / 2, (min(ys) + max(ys) - down) / 2
    laid: list[Shape] = []
    above: list[Shape] = []
    for at, (x, y) in centres.items():
        x, y, name = round(x - left, 1), round(y - top, 1), point_name(at)
        faces, markers = tiles.tiles.get(at, []), tiles.markers.get(at, [])
        click, mark = targets.response(tiles, name)
        if at in tiles.tiles:
            laid.append(Group(_laid(name, faces, sides, marks), x, y, key=f"tile {name}"))
        shapes: list[Shape] = [Polygon(outline(sides, 3), fill="#00000000" if faces else "#ffffff10")]
        if name in marks.latest:
            shapes.append(Polygon(outline(sides, 1), stroke="#ffffff", stroke_width=2))
        if click is not None and not faces:
            shapes.append(Label(0, 0, "+", 22, fill=ACCENT))
        for side, face in markers:
            reach, drop = towards(side, sides, 19) if 0 <= side < sides else (0, 0)
            shapes.append(Group([piece(face, reach, drop, 9, marks.colours)], shadow=True))
        said = "; ".join(spoken(face, marks.names) for face in [*faces, *(face for _, face in markers)])
        label = f"{name}: {said or 'empty'}" + ", just played" * (name in marks.latest)
        above.append(Group(shapes, x, y, click=click, mark=mark, label=label, tip=said))
    camera = Camera() if max(across, down) > _MOST_UNZOOMED else None
    return Canvas(across, down, [Group(laid, silent=True), *above], label=tiles.title, camera=camera)


def _laid(name: str, faces: list[Face], sides: int, marks: Marks) -> list[Shape]:
    """Return what lies at one place: a tile or else plain ground, and the pieces on that."""
    spot = Spot(0, 0, 0.38 * TILE, tuple(outline(sides)))
    first = faces[0] if faces else Face("", "")
    if len(first.edges) == sides:
        return [tile(first), *pieces_on(name, faces[1:], spot, tuple(marks.colours))]
    is_ground = first.owner is None and not first.fields and len(first.title) > 2
    colour = ground_colour(first.title) if is_ground else "#47746a"
    ground: list[Shape] = [Polygon(spot.outline, fill=colour, stroke="#1a2c2d", stroke_width=1.5)]
    if is_ground:
        ground += ground_marks(first.title, spot, is_named=True)
    return [*ground, *pieces_on(name, faces[is_ground:], spot, tuple(marks.colours))]
