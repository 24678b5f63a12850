"""Small games whose statistics can be worked out by hand."""

from playtable.rules import Game, move


class HighRoll(Game):
    """Each player rolls a die once.
    The highest roll wins.

    Ties are shared.
    """

    players = range(2, 5)

    def __init__(self, sides: int = 6, unit: float = 1.0) -> None:
        self.sides = sides
        self.unit = unit
        self.rolls: list[float] = []

    @move
    def throw(self) -> None:
        self.rolls.append(self.roll(self.sides) * self.unit)
        if len(self.rolls) == len(self.seats):
            self.finish(scores=self.rolls)


class Race(Game):
    """Walk three steps, or roll for up to six. The first to 20 wins."""

    def __init__(self) -> None:
        self.places = [0, 0]

    def advance(self, steps: int) -> None:
        self.places[self.current] += steps
        if self.places[self.current] >= 20:
            self.finish(winner=self.current)

    @move
    def walk(self) -> None:
        self.advance(3)

    @move
    def dash(self) -> None:
        self.advance(self.roll(6))


class Doors(Game):
    """The first player picks how the game ends."""

    @move
    def win(self) -> None:
        self.finish(winner=0)

    @move
    def yield_(self) -> None:
        self.finish(winner=1)

    @move
    def draw(self) -> None:
        self.finish()

    @move
    def ruin(self) -> None:
        self.lose()

    @move
    def stall(self) -> None:
        pass


class Fragile(Game):
    """One game in fifty looks past the end of a list."""

    def __init__(self) -> None:
        self.prizes = [1] * 50

    @move
    def grab(self) -> None:
        prize = self.prizes[self.roll(50)]
        self.finish(winner=prize)


class Stubborn(Game):
    """Its one move uses what the compiler cannot take."""

    @move
    def think(self) -> None:
        self.finish(winner=eval("1"))
