"""A wargame whose ground is a constant picture in letters, and whose units are a dict by coordinates."""

from dataclasses import dataclass

from playtable.rules import Game, move

MAP = ["..w..h..", ".ww.....", "....~~..", "h...~...", "......w."]
SQUARES = [(x, y) for x in range(8) for y in range(5)]
TERRAIN = {".": "grass", "w": "wood", "h": "hill", "~": "river"}


@dataclass
class Troop:
    name: str
    side: int
    hp: int


class Siege(Game):
    """Step to a neighbouring square. Stepping on an enemy wounds it."""

    players = 2

    def __init__(self) -> None:
        self.troops = {
            (7 * s, y): Troop(name, s, 3) for s in self.seats for y, name in ((1, "Knight"), (2, "Archer"))
        }

    def steps(self):
        mine = [at for at, troop in self.troops.items() if troop.side == self.current]
        near = [((x, y), (x + a, y + b)) for x, y in mine for a, b in ((0, 1), (1, 0), (0, -1), (-1, 0))]
        return [
            (at, (x, y))
            for at, (x, y) in near
            if 0 <= x < 8 and 0 <= y < 5 and MAP[y][x] != "~" and (x, y) not in mine
        ]

    @move(legal=steps, over={"origin": SQUARES, "goal": SQUARES})
    def step(self, origin: tuple[int, int], goal: tuple[int, int]) -> None:
        if goal not in self.troops:
            self.troops[goal] = self.troops.pop(origin)
            return
        self.troops[goal].hp -= 1
        if not self.troops[goal].hp:
            self.finish(winner=self.current)
