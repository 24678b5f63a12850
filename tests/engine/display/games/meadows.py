"""Tile-laying on hexes, from a row of tiles on offer."""

from dataclasses import dataclass

from playtable.rules import Game, move

STEPS = [(1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1)]
LANDS = ["forest", "water", "grass", "desert"]


@dataclass(frozen=True)
class Hex:
    sides: tuple[str, ...]


class Meadows(Game):
    """Take a tile, turn it and lay it. Each side that matches its neighbour scores 1."""

    players = range(2, 4)

    def __init__(self) -> None:
        self.stack = [
            Hex((a,) * n + (b,) * (6 - n)) for a in LANDS for b in LANDS if a < b for n in (1, 2, 3, 4)
        ]
        self.offer = []
        self.land = {(0, 0): Hex(("grass",) * 6)}
        self.points = [0 for _ in self.seats]

    def setup(self) -> None:
        self.shuffle(self.stack)
        self.offer = [self.stack.pop() for _ in range(3)]

    def lays(self):
        edge = sorted({(q + a, r + b) for q, r in self.land for a, b in STEPS} - set(self.land))
        return [(n, q, r, t) for n in range(len(self.offer)) for q, r in edge for t in range(6)]

    @move(legal=lays, over={"pick": range(3), "q": range(-25, 26), "r": range(-25, 26), "turns": range(6)})
    def lay(self, pick: int, q: int, r: int, turns: int) -> None:
        sides = self.offer.pop(pick).sides
        tile = self.land[q, r] = Hex(sides[-turns:] + sides[:-turns])
        for side, (a, b) in enumerate(STEPS):
            other = self.land.get((q + a, r + b))
            if other is not None and other.sides[(side + 3) % 6] == tile.sides[side]:
                self.points[self.current] += 1
        if not self.stack:
            self.finish(scores=self.points)
        self.offer.append(self.stack.pop())
