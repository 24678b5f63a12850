"""Drawing the boards, networks, maps of tiles and race tracks of an automatic table."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.compass import steps_of
from playtable.engine.display.layout.faces import in_full, is_ground, piece, spoken, tile_of
from playtable.engine.display.layout.inventory import Area, Course, Face, Inventory, TileMap, point_name
from playtable.engine.display.layout.targets import Targets, cell_names
from playtable.rules.boards import Cell, Graph, Links
from playtable.scene import Camera, Canvas, Group, Shape, parts
from playtable.scene.paint import named_colour
from playtable.scene.parts import Place
from playtable.scene.parts.tiles import towards

_MOST_CELLS_UNZOOMED: Final = 150
_MOST_WHOLE_BOARDS: Final = 4
"""With more, only the cells that hold something or respond are given a pane."""
_MOST_SQUARES: Final = 120
_MOST_BARE_SQUARES: Final = 64


@dataclass(frozen=True)
class Marks:
    """What the maps show besides their pieces."""

    names: Sequence[str]
    colours: tuple[str, ...]
    last_mover: int | None
    latest: Collection[str]
    """What the last action picked."""
    winning: Collection[Cell]
    short_names: Mapping[str, str]
    """What counters bear, where their names would be too small."""


@dataclass(frozen=True)
class Map:
    title: str
    canvas: Canvas
    attribute: str
    seat: int | None = None
    is_asked: bool = False
    """Whether anything on it may be clicked."""
    is_fitted: bool = False
    """Whether it takes the shape of the room that it has."""


def has_squares(course: Course, found: Inventory) -> bool:
    """Return whether a race is run on squares. Otherwise it is a count towards a goal, such as a score."""
    race = course.race
    is_count = named_colour(course.title) or any(
        fact.is_score for fact in found.facts if fact.attribute == course.attribute
    )
    is_bare = not is_count and race.last <= _MOST_BARE_SQUARES and not (found.areas or found.tile_map)
    return race.last <= _MOST_SQUARES and bool(race.notes or race.is_loop or is_bare)


def has_maps(found: Inventory) -> bool:
    return bool(found.areas or found.tile_map) or any(
        has_squares(each, found) for each in found.courses.values()
    )


def maps_of(
    found: Inventory, targets: Targets, marks: Marks, size: tuple[float, float], seat: int | None
) -> Iterator[Map]:
    """Yield each map of a table, drawn for about that many pixels."""
    for area in found.areas:
        topology, title = area.topology, area.called(marks.names)
        if isinstance(topology, Links):
            continue
        layers = [
            area,
            *(
                each
                for each in found.areas
                if isinstance(each.topology, Links) and each.topology.graph is topology
            ),
        ]
        places = {cell: place for each in layers for cell, place in _places(each, targets, marks)}
        if isinstance(topology, Graph):
            named = {
                name
                for zone in found.zones
                if zone.seat == seat and seat is not None
                for face in zone.faces
                if face
                for name in face.places
            }
            for town in topology.cells:
                places[town].is_ringed |= town.name in named
            canvas = parts.network(topology, places, size, marks.colours)
        else:
            if len(found.areas) > _MOST_WHOLE_BOARDS:
                places = {cell: place for cell, place in places.items() if place.label}
            canvas = parts.board_map(topology, places, area.walls)
            canvas.label = title or "Board"
            canvas.camera = Camera() if topology.size > _MOST_CELLS_UNZOOMED or marks.short_names else None
        attribute = next((each.attribute for each in layers if each.attribute), "")
        yield Map(
            title,
            canvas,
            attribute,
            area.seat,
            any(map(targets.is_asked, layers)),
            isinstance(topology, Graph),
        )
    if (tiles := found.tile_map) is not None and (tiles.tiles or targets.points):
        yield Map(
            tiles.title,
            _tile_map(tiles, targets, marks, size),
            tiles.attribute,
            None,
            targets.is_asked(tiles),
            True,
        )
    for course in found.courses.values():
        if has_squares(course, found):
            race = course.race
            columns = max(
                range(4, 17),
                key=lambda wide: min(size[0] / (wide + 0.3), size[1] / (race.last // wide + 1) / 1.1),
            )
            canvas = parts.race_track(
                race.last,
                course.pawns,
                race.notes,
                columns=columns,
                colours=marks.colours,
                is_loop=race.is_loop,
            )
            yield Map(course.title, canvas, course.attribute)


def _places(area: Area, targets: Targets, marks: Marks) -> Iterator[tuple[Cell, Place]]:
    links = area.topology if isinstance(area.topology, Links) else None
    is_live = not targets.is_idle(area)
    for name, cell in cell_names(area.topology, area.prefix).items():
        at = cell.index
        faces, note, ground = area.pieces.get(at, []), area.notes.get(at, ""), area.ground.get(at, "")
        click, mark = targets.response(area, name) if is_live else (None, "none")
        place = Place(
            (),
            ground,
            None,
            name in marks.latest,
            bool(marks.winning) and cell in marks.winning,
            click,
            mark,
            spot=name,
        )
        if click is not None or faces or note or ground or links:
            contents = "; ".join([spoken(face, marks.names) for face in faces])
            place.tip = "\n".join(filter(None, [_told(faces, contents), note, ground * bool(faces)]))
            if links is not None:
                ground = f"{links.graph.length(cell)} long, {links.graph.colour(cell)}".removesuffix(", ")
                place.tip = "\n".join(filter(None, [f"{cell.name}: {ground}", contents]))
                if len(faces) == 1 and faces[0].owner is not None:
                    place.owner, faces = faces[0].owner, []
            won = ", winning" * place.is_ringed + ", just played" * place.is_latest
            place.label = f"{name}: {'; '.join(filter(None, [contents, ground])) or 'empty'}{won}"
            place.pieces = _pieces(f"{area.seat} {area.title} {name}", faces, marks)
        yield cell, place


def _pieces(place: str, faces: Sequence[Face], marks: Marks) -> list[Shape]:
    pieces: list[Shape] = []
    for nth, face in enumerate(faces):
        drawn = piece(face, marks.colours, marks.short_names.get(face.unit_name, ""))
        drawn.kin = f"piece {face.owner} {face.title * (face.owner is None)}"
        drawn.key = f"{place} {nth} {drawn.kin}"
        pieces.append(drawn)
    return pieces


def _told(faces: Sequence[Face], contents: str) -> str:
    """Return a tooltip, if a cell holds more than its picture can tell."""
    if any(face.is_named or face.unit_name for face in faces):
        return "\n".join(map(in_full, faces))
    says_more = any(len(face.fields) > 1 or (face.owner is None and len(face.title) > 3) for face in faces)
    return contents * (len(faces) > 1 or says_more)


def _tile_map(tiles: TileMap, targets: Targets, marks: Marks, size: tuple[float, float]) -> Canvas:
    steps, places, laid = steps_of(tiles), {}, {}
    for at in dict.fromkeys([*tiles.tiles, *targets.points]):
        name, faces, markers = point_name(at), tiles.tiles.get(at, []), tiles.markers.get(at, [])
        click, mark = targets.response(tiles, name)
        said = "; ".join([spoken(face, marks.names) for face in [*faces, *(face for _, face in markers)]])
        place = places[at] = Place(
            is_latest=name in marks.latest, click=click, mark=mark, tip=said, spot=name
        )
        place.label = f"{name}: {said or 'empty'}" + ", just played" * place.is_latest
        if faces and len(faces[0].edges) == len(steps):
            laid[at], faces = tile_of(faces[0]), faces[1:]
        elif faces and is_ground(faces[0]):
            place.ground, faces = faces[0].title, faces[1:]
        place.pieces = _pieces(name, faces, marks)
        if markers:
            standing = (_on_side(side, len(steps), face, marks) for side, face in markers)
            place.pieces = [Group([*place.pieces, *standing])]
    canvas = parts.tile_map(places, laid, steps, size)
    canvas.label = tiles.title
    return canvas


def _on_side(side: int, sides: int, face: Face, marks: Marks) -> Shape:
    x, y = towards(side, sides, 18) if 0 <= side < sides else (0, 0)
    if face.owner is None or face.fields:
        return Group([piece(face, marks.colours)], x, y, scale=0.45, shadow=True)
    return Group([parts.meeple(face.owner, x, y, 12, marks.colours[face.owner])], shadow=True)
