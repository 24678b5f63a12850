"""The rules of the files here, which release 0177a1c wrote. They hold its digest, so never edit it."""

from playtable.rules import Game, move


class Duel(Game):
    def __init__(self, sides: int = 6) -> None:
        self.sides, self.points = sides, [0, 0]

    @move
    def throw(self, twice: bool) -> None:
        self.points[self.current] = self.roll(self.sides) + (self.roll(3) - 2 if twice else 0)
        if self.current == 1:
            self.finish(scores=self.points)
