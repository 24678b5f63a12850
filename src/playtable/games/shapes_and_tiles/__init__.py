"""Shapes and Tiles, designed by adoliner1, and what a new tile, power or bonus is made from."""

from playtable.games.shapes_and_tiles.board import Mark, Plan, Site
from playtable.games.shapes_and_tiles.bonuses import Bonus
from playtable.games.shapes_and_tiles.game import ShapesAndTiles
from playtable.games.shapes_and_tiles.players import Grave
from playtable.games.shapes_and_tiles.powers import Power
from playtable.games.shapes_and_tiles.shapes import CIRCLE, SQUARE, TRIANGLE, Kind, Shape
from playtable.games.shapes_and_tiles.table import Table
from playtable.games.shapes_and_tiles.tiles.base import RuledByCount, RuledByPower, Tile
from playtable.scene import drawn_in

drawn_in(ShapesAndTiles, f"{__name__}.picture")

__all__ = [
    "CIRCLE",
    "SQUARE",
    "TRIANGLE",
    "Bonus",
    "Grave",
    "Kind",
    "Mark",
    "Plan",
    "Power",
    "RuledByCount",
    "RuledByPower",
    "Shape",
    "ShapesAndTiles",
    "Site",
    "Table",
    "Tile",
]
