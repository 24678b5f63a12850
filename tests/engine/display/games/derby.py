"""A race along a track with short cuts and pitfalls."""

from playtable.rules import Game, move

FINISH = 30
JUMPS = {4: 11, 9: 2, 14: 20, 22: 13, 27: 18}


class Derby(Game):
    """Trot one square, or gallop by a die at the cost of a carrot. The first to the finish wins."""

    players = range(2, 6)

    def __init__(self) -> None:
        self.horse = [0 for _ in self.seats]
        self.carrots = [6 for _ in self.seats]

    def run(self, steps):
        self.horse[self.current] += steps
        self.horse[self.current] = JUMPS.get(self.horse[self.current], self.horse[self.current])
        if self.horse[self.current] >= FINISH:
            self.finish(winner=self.current)

    @move
    def trot(self) -> None:
        self.carrots[self.current] += 1
        self.run(1)

    @move(legal=lambda game: game.carrots[game.current] > 0)
    def gallop(self) -> None:
        self.carrots[self.current] -= 1
        self.run(self.roll())
