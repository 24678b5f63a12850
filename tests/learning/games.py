"""Tiny games whose best play is known."""

from dataclasses import dataclass

from playtable.rules import Cell, Game, Grid, Hand, Pack, Pile, Turn, move


class Nim(Game):
    """Take one to three stones. The last wins, so the best move leaves a multiple of four (Bouton, 1901)."""

    def __init__(self, stones: int = 11, fails_at: int = -1) -> None:
        self.stones, self.fails_at = stones, fails_at

    @move(over={"count": range(1, 4)}, legal=lambda game: range(1, min(3, game.stones) + 1))
    def take(self, count: int) -> None:
        self.stones -= count
        if self.stones == self.fails_at:
            raise ValueError("a stone is missing")
        if self.stones == 0:
            self.finish(winner=self.current)


class Kuhn(Game):
    """Kuhn's poker (1950). Facing a bet, a king calls, a jack folds, and a queen must do some of each."""

    def __init__(self) -> None:
        self.pack = Pack(self, range(3))
        self.deck = Pile(self.pack)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.paid = [1, 1]
        self.checks = 0

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand)

    def pay(self, winner: int) -> None:
        won = self.paid[1 - winner]
        self.finish(returns=[won, -won] if winner == 0 else [-won, won])

    def showdown(self) -> None:
        for hand in self.hands:
            hand.show_all()
        self.pay(0 if max(self.hands[0]) > max(self.hands[1]) else 1)

    @move
    def pass_(self) -> None:
        if self.paid[0] != self.paid[1]:
            self.pay(1 - self.current)
        self.checks += 1
        if self.checks == 2:
            self.showdown()

    @move
    def bet(self) -> None:
        self.paid[self.current] = 2
        if self.paid[0] == self.paid[1]:
            self.showdown()


class Safe(Game):
    """Alone, set five dials. One combination in 1,024 opens the safe, or with `scored` each dial counts."""

    players = 1
    turn = Turn(max_moves=None)

    def __init__(self, scored: bool = False) -> None:
        self.scored = scored
        self._code = (2, 0, 3, 3, 1)
        self.dial = 0
        self._right = 0

    @move(over={"digit": range(4)})
    def turn_to(self, digit: int) -> None:
        self._right += digit == self._code[self.dial]
        self.dial += 1
        if self.dial < len(self._code):
            return
        if self.scored:
            self.finish(scores=[self._right])
        if self._right == len(self._code):
            self.finish(winner=0)
        self.lose()


class Guess(Game):
    """Name the top card of a shuffled plain list of ten. Anyone wins one time in ten."""

    def __init__(self) -> None:
        self._deck = list(range(10))

    def setup(self) -> None:
        self.shuffle(self._deck)

    @move(over={"card": range(10)})
    def call(self, card: int) -> None:
        self.finish(winner=0 if self._deck.pop() == card else 1)


@dataclass
class Goat:
    cell: Cell
    owner: int
    fed: int = 0


class Herd(Game):
    """Move a goat a step, and it eats the grass there. The first to eat four wins."""

    def __init__(self) -> None:
        self.grid = Grid(4, 4)
        self.grass = self.grid.cells
        self.goats = [Goat(self.grid.at(x, 3 * seat), seat) for seat in self.seats for x in (0, 3)]

    def steps(self) -> list[tuple[Cell, Cell]]:
        own = [goat.cell for goat in self.goats if goat.owner == self.current]
        return [(cell, near) for cell in own for near in cell.neighbours if near not in own]

    @move(legal=steps)
    def step(self, start: Cell, goal: Cell) -> None:
        goat = next(goat for goat in self.goats if goat.cell == start and goat.owner == self.current)
        goat.cell = goal
        goat.fed += goal in self.grass
        self.grass = self.grass.minus(goal)
        if goat.fed == 4 or not self.grass:
            self.finish(winner=self.current)


class Vault(Game):
    """Visit four corners in their order before the lamp goes out. A random walk has no hope of it."""

    players = 1

    def __init__(self) -> None:
        self.plan = Grid(7, 7)
        self.at = self.plan.cell(24)
        self.keys = 0
        self.lamp = 60

    @move(legal=lambda game: list(game.at.neighbours))
    def walk(self, cell: Cell) -> None:
        self.at = cell
        self.lamp -= 1
        self.keys += cell.index == (0, 48, 6, 42)[self.keys]
        if self.keys == 4:
            self.finish(winner=0)
        if self.lamp == 0:
            self.lose()
