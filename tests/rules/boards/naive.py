"""Slow, obvious versions of the boards' geometry, worked out from coordinates alone."""

import random

from hypothesis import settings
from hypothesis import strategies as st

from playtable.rules.boards import Cylinder, Floors, Graph, Grid, Hexagon, HexGrid

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=20)

SQUARE = {
    "UP": (0, 1, 0),
    "DOWN": (0, -1, 0),
    "LEFT": (-1, 0, 0),
    "RIGHT": (1, 0, 0),
    "UP_LEFT": (-1, 1, 0),
    "UP_RIGHT": (1, 1, 0),
    "DOWN_LEFT": (-1, -1, 0),
    "DOWN_RIGHT": (1, -1, 0),
}
FLIPPED = {name: (x, -y, z) for name, (x, y, z) in SQUARE.items()}
STACKED = SQUARE | {"ABOVE": (0, 0, 1), "BELOW": (0, 0, -1)}
HEX = {
    "LEFT": (-1, 0, 0),
    "RIGHT": (1, 0, 0),
    "UP_LEFT": (0, -1, 0),
    "UP_RIGHT": (1, -1, 0),
    "DOWN_LEFT": (-1, 1, 0),
    "DOWN_RIGHT": (0, 1, 0),
}
ROUND = {
    "UP": (0, 0, -1),
    "DOWN": (0, 0, 1),
    "INWARD": (-1, 0, 0),
    "OUTWARD": (1, 0, 0),
    "CLOCKWISE": (0, 1, 0),
    "ANTICLOCKWISE": (0, -1, 0),
}
SIDES = ("UP", "DOWN", "LEFT", "RIGHT")


class Model:
    def __init__(self, topology, offsets, adjacent=None, wrap=None, joins=()):
        self.topology = topology
        self.offsets = offsets
        self.adjacent = adjacent or tuple(offsets)
        self.wrap = wrap
        self.joins = {frozenset(join) for join in joins}
        self.cells = {cell.coordinates: cell for cell in topology.cells}

    def step(self, cell, way, sign=1):
        x, y, z = (at + sign * by for at, by in zip(cell.coordinates, self.offsets[way], strict=True))
        return self.cells.get((x, y % self.wrap if self.wrap else y, z))

    def ray(self, cell, way, sign=1):
        found = [cell]
        while (following := self.step(found[-1], way, sign)) not in (None, cell):
            found.append(following)
        return found[1:]

    def neighbours(self, cell):
        joined = {other for other in self.cells.values() if {cell.name, other.name} in self.joins}
        return joined | {self.step(cell, way) for way in self.adjacent} - {None}

    def distances(self, start, allowed, walls=()):
        found, queue = {start: 0}, [start]
        for cell in queue:
            for other in self.neighbours(cell):
                if other in allowed and other not in found and {cell, other} not in walls:
                    found[other] = found[cell] + 1
                    queue.append(other)
        return found

    def cell(self):
        return st.sampled_from(list(self.cells.values()))

    def subset(self):
        """Sparse to nearly full, since long runs need the dense ones."""
        return st.builds(self._subset, st.integers(0, 10**6), st.sampled_from([0.5, 0.2, 0.8, 0.95]))

    def _subset(self, seed, density):
        dice = random.Random(seed)
        return {cell for cell in self.cells.values() if dice.random() < density}


def random_graph(size):
    dice = random.Random(size)
    names = [f"n{index}" for index in range(size)]
    joins = [dice.sample(names, 2) for _ in range(3 * size // 2)]
    graph = Graph({name: [second for first, second in joins if first == name] for name in names})
    return Model(graph, {}, joins=joins)


# Boards of up to 64 cells and wider ones take different paths, so each shape comes in both sizes.
MODELS = {
    "grid": Model(Grid(7, 6), SQUARE, SIDES),
    "one-cell": Model(Grid(1, 1), SQUARE, SIDES),
    "strip": Model(Grid(64, 1), SQUARE, SIDES),
    "two-columns": Model(Grid(2, 9, diagonals=True), SQUARE),
    "top-down": Model(Grid(8, 8, top_down=True, diagonals=True), FLIPPED),
    "wide-grid": Model(Grid(13, 5), SQUARE, SIDES),
    "rhombus": Model(HexGrid(5, 4), HEX),
    "hexagon": Model(Hexagon(5), HEX),
    "wide-hexagon": Model(Hexagon(6), HEX),
    "cylinder": Model(Cylinder(2, 4, 4), ROUND, wrap=4),
    "thin-cylinder": Model(Cylinder(1, 3, 2), ROUND, wrap=3),
    "wide-cylinder": Model(Cylinder(3, 5, 5), ROUND, wrap=5),
    "floors": Model(Floors(4, 4, 3), STACKED, SIDES),
    "wide-floors": Model(Floors(5, 4, 4), STACKED, SIDES),
    "graph": random_graph(12),
    "wide-graph": random_graph(70),
}
