"""A wargame on squares, with the ground in rows of words and units that know where they stand."""

from dataclasses import dataclass

from playtable.rules import Game, Seat, move

GROUND = {".": "plain", "f": "forest", "w": "water", "m": "mountain"}
ROWS = ["..f...m.", ".ff.w...", "....w.f.", ".m....f.", "...w....", "..fw..m."]


@dataclass
class Squad:
    kind: str
    owner: Seat
    x: int
    y: int
    strength: int


class Trenches(Game):
    """Move a squad one square, or onto an enemy to fight it. Destroy the enemy."""

    players = 2
    seat_names = ("Green", "Grey")

    def __init__(self) -> None:
        self.ground = [[GROUND[letter] for letter in row] for row in ROWS]
        kinds = [("infantry", 3), ("tank", 5), ("artillery", 2)]
        self.squads = [
            Squad(kind, seat, 7 * seat, 2 * row + seat, strength)
            for seat in self.seats
            for row, (kind, strength) in enumerate(kinds)
        ]

    def at(self, x, y):
        return next((squad for squad in self.squads if (squad.x, squad.y) == (x, y)), None)

    def orders(self):
        for number, squad in enumerate(self.squads):
            for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                x, y = squad.x + dx, squad.y + dy
                if squad.owner == self.current and 0 <= x < 8 and 0 <= y < 6 and self.ground[y][x] != "water":
                    other = self.at(x, y)
                    if other is None or other.owner != self.current:
                        yield number, x, y

    @move(legal=orders, over={"unit": range(6), "x": range(8), "y": range(6)})
    def advance(self, unit: int, x: int, y: int) -> None:
        squad, enemy = self.squads[unit], self.at(x, y)
        if enemy is None:
            squad.x, squad.y = x, y
            return
        enemy.strength -= self.roll() // 2
        if enemy.strength <= 0:
            self.squads.remove(enemy)
            if all(each.owner == self.current for each in self.squads):
                self.finish(winner=self.current)
