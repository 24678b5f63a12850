"""Tile-laying in which each seat grows a map of its own."""

from dataclasses import dataclass

from playtable.rules import Game, move


@dataclass(frozen=True)
class Land:
    terrain: str
    crowns: int


class Realms(Game):
    """Add the top tile to your realm. Crowns score."""

    players = 3

    def __init__(self) -> None:
        self.bag = [Land(name, n % 3) for name in ("forest", "lake", "wheat", "mountain") for n in range(6)]
        self.next = None
        self.realms = [{(0, 0): Land("castle", 0)} for _ in self.seats]

    def setup(self) -> None:
        self.shuffle(self.bag)
        self.next = self.bag.pop()

    def gaps(self):
        realm = self.realms[self.current]
        return sorted(
            {(x + a, y + b) for x, y in realm for a, b in ((0, 1), (1, 0), (0, -1), (-1, 0))} - set(realm)
        )

    @move(legal=gaps, over={"x": range(-9, 10), "y": range(-9, 10)})
    def add(self, x: int, y: int) -> None:
        self.realms[self.current][x, y] = self.next
        if not self.bag:
            self.finish(scores=[sum(land.crowns for land in realm.values()) for realm in self.realms])
        self.next = self.bag.pop()
