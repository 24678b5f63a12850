"""Putting on a map whatever has a place: boards, pawns, units, tiles, and the owners of links."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Final

from playtable.engine.display.layout.inventory import Area, Face, Inventory, TileMap, Zone, point_name
from playtable.engine.display.layout.stock.reading import Reader, seat_face
from playtable.engine.display.layout.usage import Usage
from playtable.engine.display.layout.usage.routes import Routes
from playtable.rules.actions.domains import notation_of
from playtable.rules.boards import Cell, Links, Topology
from playtable.rules.schema.nodes import SCALARS, Kind, Part, plain_grid, titled
from playtable.scene.paint import named_colour

_MOST_TILES: Final = 2000
_AXES: Final = (("x", "y"), ("q", "r"), ("row", "col"), ("row", "column"), ("r", "c"))
_PLACES: Final = ("pos", "position", "at", "location", "square", "hex", "cell", "coords")
_SPENT_FIELDS: Final = ("side", "owner", "seat", "player", "start", "starts")
"""What a row about a kind of unit has for the set-up alone."""


def layer_of(part: Part) -> int:
    """Return how soon a part is sorted, so that a pawn finds its board, and a board its terrain."""
    if (board := part if part.kind is Kind.BOARD else part.as_board()) is not None:
        return 0 if _is_terrain(board) else 1
    if _coordinates(part) == 2:
        return 3 if part.node.item is not None and part.node.item.kind is Kind.SEAT else 2
    return 4


def _is_terrain(board: Part) -> bool:
    """Return whether a board holds a word or a number on most of its cells, and nobody's pieces."""
    is_plain = all(piece.kind in (Kind.ENUM, Kind.TEXT, Kind.NUMBER) for _, piece in board.items())
    return is_plain and (2 * len(board.parts) > board.topology.size or not board.node.can_change)


def _coordinates(part: Part) -> int:
    """Return how many numbers each key of a dict is, or 0 if its keys are something else."""
    key = part.node.key
    if part.kind is not Kind.MAP or len(part.parts) > _MOST_TILES:
        return 0
    if key is not None and any(field.kind is Kind.SEAT for field in key.fields.values()):
        return 0
    if not part.keys:
        is_numbers = key is not None and all(field.kind is Kind.NUMBER for field in key.fields.values())
        return len(key.fields) if key is not None and is_numbers else 0
    sizes = {
        len(each) if isinstance(each, tuple) and all(type(n) is int for n in each) else 0
        for each in part.keys
    }
    return sizes.pop() if len(sizes) == 1 else 0


class Maps:
    """Adds to an inventory the parts of one projection that lie on maps."""

    def __init__(self, found: Inventory, usage: Usage, reader: Reader, top: Sequence[Part]) -> None:
        self._found, self._usage, self._reader = found, usage, reader
        self._boards = [each for each in top if each.kind is Kind.BOARD and each.value is not None]
        found.routes, (found.is_x_first, ground) = usage.routes, usage.rows
        if usage.routes is not None:
            self.area(usage.routes.graph.links).attribute = usage.routes.table
        if ground:
            names = (name for row in ground for name in row)
            grid = plain_grid(len(ground[0]), len(ground))
            found.areas.append(
                Area("", grid, is_rows=True, ground={at: name for at, name in enumerate(names) if name})
            )

    def area(self, topology: Topology) -> Area:
        """Return the area of a topology, adding it if need be. Links bring their towns."""
        for area in self._found.areas:
            if area.topology is topology:
                return area
        self._found.areas.append(added := Area("", topology))
        if isinstance(topology, Links):
            self.area(topology.graph)
        return added

    def take(self, title: str, part: Part) -> bool:
        """Add a part if it belongs on a map, and return whether it does."""
        if self._usage.routes is not None and self._take_routes(title, part, self._usage.routes):
            return True
        if part.kind is Kind.BOARD:
            self._add_board(title, part)
        elif part.kind is Kind.WALLS:
            self.area(part.value.topology).walls += list(part.value)
        elif part.kind in (Kind.CELL, Kind.CELLS):
            area = self.area(part.value.topology)
            # Beside a board, a loose set of cells is the rules' working, not a thing on the table.
            if part.kind is Kind.CELL or part.owner is not None or not area.title:
                for cell in [part.value] if part.kind is Kind.CELL else part.value:
                    self._put(cell, [_marker(title, part)])
        elif part.kind is Kind.LIST and (board := part.as_board()) is not None:
            board.node.can_change = any(node.can_change for node in part.node.walk())
            self._add_board(title, board, is_rows=True)
        elif (
            part.kind is Kind.LIST
            and len(part.node.steps) == 1
            and (width := self._usage.widths.get(part.node.attribute))
        ):
            self._add_flat_board(title, part, width)
        elif part.kind is Kind.MAP:
            return self._take_keyed(title, part) or self._take_units(title, part)
        else:
            return part.kind in (Kind.LIST, Kind.SET) and self._take_units(title, part)
        return True

    def _put(self, cell: Cell, faces: Sequence[Face]) -> None:
        self.area(cell.topology).pieces.setdefault(cell.index, []).extend(faces)

    def _add_board(self, title: str, part: Part, is_rows: bool = False) -> None:
        """Add a board, as one more layer of any other on its topology unless it is one of a collection."""
        node, areas, topology = part.node, self._found.areas, part.topology
        whose = "" if part.owner is None else f"{self._reader.wording.names[part.owner]}: "
        prefix = f"{whose}{title} " if is_rows else node.address
        area = Area(
            title, topology, prefix=prefix, seat=part.owner, attribute=node.attribute, is_rows=is_rows
        )
        layers = [each for each in self._boards if each.topology is topology]
        under = next((each for each in areas if each.topology is topology), None)
        if under and (part in layers or (is_rows and under.ground and part.owner is None)):
            area = under
            area.title, area.attribute = area.title or title, area.attribute or node.attribute
        is_land = all(
            named_colour(notation_of(each.value)) for _, each in part.items() if each.kind in SCALARS
        )
        is_ground = not area.ground and not area.pieces and _is_terrain(part)
        is_ground = is_ground and (len(layers) > 1 or (is_land and not node.can_change))
        for cell, piece in part.items():
            faces = self._reader.pieces(piece)
            if is_ground and faces:
                area.ground[cell.index] = titled(faces[0].title)
            elif faces:
                area.pieces.setdefault(cell.index, []).extend(faces)
            if piece.node.title:
                area.notes[cell.index] = piece.node.title
        if area not in areas:
            areas.append(area)
        if isinstance(topology, Links):
            self.area(topology.graph)

    def _add_flat_board(self, title: str, part: Part, width: int) -> None:
        grid = plain_grid(width, max(1, math.ceil(len(part.parts) / width)))
        pieces = {at: self._reader.pieces(piece) for at, piece in part.items()}
        area = Area(title, grid, pieces, prefix=f"{title} ", is_rows=True, attribute=part.node.attribute)
        self._found.areas.append(area)
        self._found.listed[area.attribute, None] = {
            str(cell.index): area.prefix + cell.name for cell in grid.cells
        }

    def _take_keyed(self, title: str, part: Part) -> bool:
        """Add a dict whose keys are cells, coordinates, or the sides of tiles."""
        keys, tiles = part.keys or (), self._found.tile_map
        size = _coordinates(part)
        if keys and all(isinstance(key, Cell) for key in keys):
            for cell, piece in part.items():
                self._put(cell, self._reader.pieces(piece))
        elif size == 2 and part.owner not in (None, self._found.seat):
            far = TileMap(
                title,
                self._usage.axes,
                self._usage.directions,
                attribute=part.node.attribute,
                seat=part.owner,
            )
            far = self._found.far_maps.setdefault(part.owner or 0, far)
            for at, piece in part.items():
                far.tiles.setdefault((at[0], at[1]), []).extend(self._reader.pieces(piece))
        elif size == 2:
            is_by_rows = self._usage.axes == "rows"
            self._lay(
                title, part, [(at, is_by_rows, self._reader.pieces(piece)) for at, piece in part.items()]
            )
        elif (
            size == 3
            and part.owner is None
            and tiles is not None
            and all(key[:2] in tiles.tiles for key in keys)
        ):
            for (x, y, side), piece in part.items():
                tiles.markers.setdefault((x, y), []).extend(
                    (side, face) for face in self._reader.pieces(piece)
                )
        else:
            return False
        return True

    def _lay(self, title: str, part: Part, things: Sequence[tuple[Any, bool, list[Face]]]) -> list[str]:
        """Put things at their coordinates, and return the names of those places.

        They go on the field of rows if there is one that has them all, and else on a map that grows.
        """
        found, usage = self._found, self._usage
        if usage.bounds and not any(area.is_rows for area in found.areas):
            grid = plain_grid(*usage.bounds[:: -1 if found.is_x_first else 1])
            found.areas.append(Area(title, grid, is_rows=True, attribute=part.node.attribute))
        cells = [found.cell_at(at[0], at[1], is_by_rows) for at, is_by_rows, _ in things]
        if (rows := found.only_rows) is not None and None not in cells:
            for cell, (*_, faces) in zip(filter(None, cells), things, strict=True):
                is_land = len(faces) == 1 and faces[0].owner is None and not faces[0].fields
                if is_land and not part.node.can_change and named_colour(faces[0].title):
                    rows.ground[cell.index] = titled(faces[0].title)
                else:
                    rows.pieces.setdefault(cell.index, []).extend(faces)
            return [rows.prefix + cell.name for cell in cells if cell is not None]
        found.tile_map = found.tile_map or TileMap(
            title, usage.axes, usage.directions, attribute=part.node.attribute
        )
        for at, _, faces in things:
            found.tile_map.tiles.setdefault((at[0], at[1]), []).extend(faces)
        return [point_name(at) for at, *_ in things]

    def _take_units(self, title: str, part: Part) -> bool:
        """Add a collection of objects that each have a cell, or coordinates, of their own."""
        units = [unit for _, unit in part.items()]
        if not units or any(unit.kind is not Kind.RECORD or unit.owner is None for unit in units):
            return False
        places = [_place_of(unit) for unit in units]
        if None in places or len({isinstance(place[0], Cell) for place in places if place}) > 1:
            return False
        things = [
            (
                place[0],
                place[1][0] in ("row", "r") or (len(place[1]) == 1 and self._usage.axes == "rows"),
                [self._reader.face(unit, place[1])],
            )
            for unit, place in zip(units, places, strict=True)
            if place
        ]
        if isinstance(things[0][0], Cell):
            for cell, _, faces in things:
                self._put(cell, faces)
            spots = [cell.name for cell, *_ in things]
        else:
            spots = self._lay(title, part, things)
        keys = map(notation_of, part.keys or range(len(units)))
        self._found.listed[part.node.attribute, part.owner] = dict(zip(keys, spots, strict=True))
        return True

    def _take_routes(self, title: str, part: Part, routes: Routes) -> bool:
        """Add what plain dicts and lists say of a network: who has each link, and what is in each town."""
        node, links = part.node, routes.graph.links
        is_name = part.kind in (Kind.TEXT, Kind.ENUM) or (part.kind is Kind.RECORD and part.is_constant)
        if is_name and (town := routes.town(part.value)) is not None:
            self._put(town, [_marker(title, part)])
            return True
        if part.kind not in (Kind.MAP, Kind.LIST, Kind.SET) or node.is_shuffled:
            return False
        entries = list(part.items())
        is_numbered = node.attribute in routes.numbered
        if part.kind is not Kind.MAP and (part.owner is not None or len(entries) != links.size):
            entries = [(item.value, item) for _, item in entries]
        elif part.kind is not Kind.MAP or node.attribute == routes.table:
            is_numbered = is_numbered or node.attribute == routes.table
            entries = (
                list(enumerate(item for _, item in entries))
                if is_numbered
                else [(item.value, item) for _, item in entries]
            )
        cells = [
            links.cell(key)
            if is_numbered and type(key) is int and 0 <= key < links.size
            else routes.link(key) or routes.town(key)
            for key, _ in entries
        ]
        if None in cells or not (
            cells or (part.kind is Kind.MAP and node.item and node.item.kind is Kind.SEAT)
        ):
            return False
        for cell, (key, item) in zip(filter(None, cells), entries, strict=True) if node.can_change else ():
            fields = [item, *(field for _, field in item.items())]
            seats = [each.value for each in fields if each.kind is Kind.SEAT]
            if part.owner is not None and (item.value is key or item.value is True):
                seats = [part.owner]
            is_amount = item.kind is Kind.NUMBER and item.value is not key and cell.topology is routes.graph
            amounts = [Face("", str(item.value), owner=part.owner)] if is_amount and item.value else []
            self._put(cell, [*map(seat_face, seats), *amounts])
        return True

    def add_kinds_of_unit(self) -> None:
        """Give each seat a list of its kinds of unit, since a counter has room only for a name."""
        found = self._found
        piles = [faces for area in found.areas for faces in area.pieces.values()]
        piles += found.tile_map.tiles.values() if found.tile_map else []
        kinds: dict[int | None, dict[str, Face]] = {}
        for face in (face for faces in piles for face in faces):
            if face.unit_name and face.title not in kinds.setdefault(face.owner, {}):
                kind = face.kind or Face("", "")
                fields = {key: value for key, value in kind.fields.items() if key not in _SPENT_FIELDS}
                kinds[face.owner][face.unit_name] = Face(
                    "", face.unit_name, fields, text=kind.text or face.text
                )
        for owner, faces in kinds.items():
            found.zones.append(Zone("Units", [faces[name] for name in sorted(faces)], owner, style="roster"))


def _marker(title: str, part: Part) -> Face:
    return Face(title, title) if part.owner is None else seat_face(part.owner)


def _place_of(unit: Part) -> tuple[Any, tuple[str, ...]] | None:
    """Return the cell or the two numbers at which an object says that it is, and the fields that say so."""
    fields = dict(unit.items())
    cells = [name for name, field in fields.items() if field.kind is Kind.CELL]
    if len(cells) == 1:
        return fields[cells[0]].value, (cells[0],)
    for axes in _AXES:
        if all(axis in fields and type(fields[axis].value) is int for axis in axes):
            return tuple(fields[axis].value for axis in axes), axes
    for name in _PLACES:
        at = fields[name].value if name in fields else None
        if isinstance(at, tuple) and len(at) == 2 and all(type(each) is int for each in at):
            return at, (name,)
    return None
