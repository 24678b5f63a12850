"""A roll-and-write in which each seat fills a grid of its own."""

from playtable.rules import Game, move


class Plots(Game):
    """Write the die in a free square. Each row of different numbers scores 5."""

    players = 2

    def __init__(self) -> None:
        self.sheets = [[[None] * 4 for _ in range(4)] for _ in self.seats]
        self.number = 1

    def setup(self) -> None:
        self.number = self.roll()

    def free(self):
        return [(r, c) for r in range(4) for c in range(4) if self.sheets[self.current][r][c] is None]

    @move(legal=free, over={"row": range(4), "col": range(4)})
    def write(self, row: int, col: int) -> None:
        self.sheets[self.current][row][col] = self.number
        self.number = self.roll()
        if self.current == 1 and not self.free():
            self.finish(scores=[sum(5 for line in sheet if len(set(line)) == 4) for sheet in self.sheets])
