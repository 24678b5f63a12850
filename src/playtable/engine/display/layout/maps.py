"""Drawing the boards, networks, maps of tiles and race tracks of an automatic table."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

from playtable.engine.display.layout.compass import steps_of
from playtable.engine.display.layout.faces import ground_of, in_full, piece, spoken, tile_of
from playtable.engine.display.layout.inventory import Area, Course, Face, Inventory, TileMap, point_name
from playtable.engine.display.layout.targets import Targets, cell_names
from playtable.rules.boards import Cell, Graph, Links, Topology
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
        if isinstance(area.topology, Graph):
            yield _network(found, area, targets, marks, size, seat)
        elif not isinstance(area.topology, Links):
            places, title = _places(area, targets, marks), area.called(marks.names)
            if len(found.areas) > _MOST_WHOLE_BOARDS:
                places = {cell: place for cell, place in places.items() if place.label}
            canvas = parts.board_map(area.topology, places, area.walls)
            canvas.label = title or "Board"
            if area.topology.size > _MOST_CELLS_UNZOOMED or marks.short_names:
                canvas.camera = Camera()
            yield Map(title, canvas, area.attribute, area.seat, targets.is_asked(area))
    if (tiles := found.tile_map) is not None and (tiles.tiles or targets.points):
        canvas = _tile_map(tiles, targets, marks, size)
        yield Map(tiles.title, canvas, tiles.attribute, is_asked=targets.is_asked(tiles), is_fitted=True)
    for course in found.courses.values():
        if has_squares(course, found):
            yield Map(course.title, _race_track(course, marks, size), course.attribute)


def _network(
    found: Inventory, towns: Area, targets: Targets, marks: Marks, size: tuple[float, float], seat: int | None
) -> Map:
    """Return a graph's towns and links as one map. The towns on the viewer's own cards are ringed."""
    graph = towns.topology
    assert isinstance(graph, Graph)
    layers = [towns, *(each for each in found.areas if graph.has_links and each.topology is graph.links)]
    places = {cell: place for each in layers for cell, place in _places(each, targets, marks).items()}
    own = (face for zone in found.zones if zone.seat == seat is not None for face in zone.faces if face)
    named = {name for face in own for name in face.places}
    places |= {town: replace(places[town], is_ringed=True) for town in graph.cells if town.name in named}
    canvas, attribute = (
        parts.network(graph, places, size, marks.colours),
        layers[-1].attribute or towns.attribute,
    )
    return Map(
        towns.called(marks.names), canvas, attribute, towns.seat, any(map(targets.is_asked, layers)), True
    )


def _race_track(course: Course, marks: Marks, size: tuple[float, float]) -> Canvas:
    race = course.race

    def scale(columns: int) -> float:
        return min(size[0] / (columns + 0.3), size[1] / (race.last // columns + 1) / 1.1)

    columns = max(range(4, 17), key=scale)
    return parts.race_track(
        race.last, course.pawns, race.notes, columns=columns, colours=marks.colours, is_loop=race.is_loop
    )


def _places(area: Area, targets: Targets, marks: Marks) -> dict[Cell, Place]:
    """Return what each cell shows. One that is as it was in an earlier picture is the same object."""
    cells, is_live = cell_names(area.topology, area.prefix), not targets.is_idle(area)
    setting = _Setting(
        f"{area.seat} {area.title}", tuple(marks.names), marks.colours, tuple(marks.short_names.items())
    )
    drawn, places = _drawer(area.topology, setting), {}
    pieces, notes, ground, latest, winning = area.pieces, area.notes, area.ground, marks.latest, marks.winning
    for at, (name, cell) in enumerate(cells.items()):
        is_winning = bool(winning) and cell in winning
        place = drawn(
            at, name, ground.get(at, ""), notes.get(at, ""), name in latest, is_winning, *pieces.get(at, ())
        )
        if is_live and (response := targets.response(area, name))[0] is not None:
            label = place.label or f"{name}: empty" + ", just played" * place.is_latest
            place = replace(place, click=response[0], mark=response[1], label=label)
        places[cell] = place
    return places


class _Setting(NamedTuple):
    """What all the cells of one board have in common."""

    board: str
    names: tuple[str, ...]
    colours: tuple[str, ...]
    short_names: tuple[tuple[str, str], ...]


@functools.lru_cache(maxsize=64)
def _drawer(topology: Topology, setting: _Setting) -> Callable[..., Place]:
    return functools.lru_cache(maxsize=8 * topology.size)(functools.partial(_place, topology, setting))


def _place(
    topology: Topology,
    setting: _Setting,
    at: int,
    name: str,
    ground: str,
    note: str,
    is_latest: bool,
    is_winning: bool,
    *faces: Face,
) -> Place:
    contents, owner, about = "; ".join([spoken(face, setting.names) for face in faces]), None, ground
    tip = "\n".join(filter(None, [_told(faces, contents), note, ground * bool(faces)]))
    if isinstance(topology, Links):
        link = topology.cell(at)
        about = f"{topology.graph.length(link)} long, {topology.graph.colour(link)}".removesuffix(", ")
        tip = "\n".join(filter(None, [f"{name}: {about}", contents]))
        if len(faces) == 1 and faces[0].owner is not None:
            owner, faces = faces[0].owner, ()
    said = "; ".join(filter(None, [contents, about])) or "empty" * bool(note)
    label = said and f"{name}: {said}" + ", winning" * is_winning + ", just played" * is_latest
    pieces = _pieces(f"{setting.board} {name}", faces, setting.colours, dict(setting.short_names))
    return Place(pieces, ground, owner, is_latest, is_winning, label=label, tip=tip, spot=name)


def _pieces(
    place: str, faces: Sequence[Face], colours: tuple[str, ...], short_names: Mapping[str, str]
) -> list[Shape]:
    pieces: list[Shape] = []
    for nth, face in enumerate(faces):
        drawn = piece(face, colours, short_names.get(face.unit_name, ""))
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


def far_map(tiles: TileMap, marks: Marks, side: float) -> Canvas:
    """Return a rival's own map, small enough for their board."""
    canvas = _tile_map(tiles, None, marks, None)
    canvas.width, canvas.height = side * 1.6, side
    return canvas


def _tile_map(
    tiles: TileMap, targets: Targets | None, marks: Marks, size: tuple[float, float] | None
) -> Canvas:
    is_near = targets is not None
    steps, places, laid = steps_of(tiles), {}, {}
    for at in dict.fromkeys([*tiles.tiles, *(targets.points if targets else ())]):
        name, faces, markers = point_name(at), tiles.tiles.get(at, []), tiles.markers.get(at, [])
        click, mark = targets.response(tiles, name) if targets else (None, "none")
        said = "; ".join([spoken(face, marks.names) for face in [*faces, *(face for _, face in markers)]])
        is_latest, ground, numbered = name in marks.latest and is_near, "", list[Group]()
        if faces and len(faces[0].edges) == len(steps):
            laid[at], faces = tile_of(faces[0]), faces[1:]
        elif faces and (land := ground_of(faces[0])):
            (ground, numbers), faces = land, faces[1:]
            numbered = [Group([parts.plate(numbers)], 17, -17, scale=0.42)] if numbers else []
        pieces = _pieces(name if is_near else f"{tiles.seat} {name}", faces, marks.colours, marks.short_names)
        if markers or numbered:
            pieces = [
                Group(
                    [*pieces, *numbered, *(_on_side(side, len(steps), face, marks) for side, face in markers)]
                )
            ]
        label = f"{name}: {said or 'empty'}" + ", just played" * is_latest
        places[at] = Place(pieces, ground, None, is_latest, False, click, mark, label, said, name * is_near)
    canvas = parts.tile_map(places, laid, steps, size)
    canvas.label = tiles.title
    return canvas


def _on_side(side: int, sides: int, face: Face, marks: Marks) -> Shape:
    x, y = towards(side, sides, 18) if 0 <= side < sides else (0, 0)
    if face.owner is None or face.fields:
        return Group([piece(face, marks.colours)], x, y, scale=0.45, shadow=True)
    return Group([parts.meeple(face.owner, x, y, 12, marks.colours[face.owner])], shadow=True)
