"""Small games for the server's tests. The server loads them from this file."""

import os

from playtable.games.hearts import CARDS, Hearts
from playtable.rules import Game, Hand, Pack, Pile, Secret, Turn, move
from playtable.scene import Scene, Text, drawing


class Count(Game):
    """Take turns to add 1 or 2.

    Whoever reaches the goal wins.
    """

    players = range(2, 5)

    def __init__(self, goal: int = 6, loud: bool = False) -> None:
        if goal < 1:
            raise ValueError("goal must be at least 1.")
        self.goal = goal
        self.loud = loud
        self.total = 0

    @move(over={"amount": (1, 2)})
    def add(self, amount: int) -> None:
        self.total += amount
        if self.total >= self.goal:
            self.finish(winner=self.current)


class Bids(Game):
    """All bid at once and in secret, twice."""

    players = 3

    def __init__(self) -> None:
        self.bids = [Secret(self, range(6), seen_by=seat) for seat in self.seats]
        self.totals = [0 for _ in self.seats]
        self.rounds = 0

    @move(over={"amount": range(6)})
    def bid(self, amount: int) -> None:
        self.bids[self.current].set(amount)

    def reveal(self) -> None:
        for seat in self.seats:
            self.totals[seat] += self.bids[seat].show()
            self.bids[seat].clear()
        self.rounds += 1
        if self.rounds == 2:
            self.finish(scores=self.totals)

    turn = Turn(simultaneous=True, on_end=reveal)


class Guess(Game):
    """Each holds a card. Draw another, roll, or wait; or win or lose by naming the other's first card."""

    def __init__(self) -> None:
        self.pack = Pack(self, range(10))
        self.deck = Pile(self.pack)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.rolled = 0

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 1)

    def has_cards(self) -> bool:
        return len(self.deck) > 0

    @move(bots=False)
    def wait(self) -> None:
        pass

    @move(legal=has_cards, bots=False)
    def draw(self) -> None:
        self.deck.deal(self.hands[self.current], 1)

    @move(bots=False)
    def throw(self) -> None:
        self.rolled = self.roll(1_000_000)
        self.log(f"Rolled {self.rolled}.")

    @move(over={"card": range(10)})
    def accuse(self, card: int) -> None:
        other = self.seat_after(self.current)
        self.finish(winner=self.current if card in self.hands[other] else other)


class Together(Game):
    """All win, or all lose."""

    @move(over={"door": range(2)})
    def enter(self, door: int) -> None:
        self.finish(winners=self.seats) if door else self.lose()


class Abyss(Game):
    @move
    def fall(self) -> None:
        self.finish(scores=[float("-inf"), 1.5])


class Trouble(Game):
    """Each move but one goes wrong in its own way."""

    def __init__(self, endless: bool = False, stake: int = 1) -> None:
        while endless:
            pass
        self.is_drawable = True

    @move
    def wait(self) -> None:
        pass

    @move
    def divide(self) -> None:
        self.log(str(1 // 0))

    @move
    def loop(self) -> None:
        while True:
            pass

    @move
    def grind(self) -> None:
        sum(range(10**15))

    @move
    def hoard(self) -> None:
        bytearray(4 << 30)

    @move
    def vanish(self) -> None:
        os._exit(1)

    @move
    def smudge(self) -> None:
        self.is_drawable = False

    @move
    def hang(self) -> None:
        """Waits for a test to open the other end of a pipe, which takes no processor time."""
        with open(os.environ["PLAYTABLE_TEST_PIPE"]) as pipe:
            pipe.read()


@drawing(Trouble)
def draw_trouble(game, viewer):
    if not game.is_drawable or "nonsense" in viewer.selection:
        raise KeyError("no picture")
    return Scene(Text("All is well"))


class Stuck:
    """A bot that thinks until a test opens the other end of a pipe."""

    def choose(self, state, seat):
        with open(os.environ["PLAYTABLE_TEST_PIPE"]) as pipe:
            pipe.read()
        return "add 2"


class Broken:
    def choose(self, state, seat):
        raise LookupError("no idea")


class RiggedHearts(Hearts):
    """One seat gets the same hand whatever the seed."""

    def __init__(self, rigged: int = 0) -> None:
        super().__init__()
        self._rigged = rigged

    def deal(self) -> None:
        self.deck.add_all(CARDS[::4])
        self.deck.deal(self.hands[self._rigged], 13)
        self.deck.add_all([card for card in CARDS if card not in CARDS[::4]])
        self.deck.shuffle()
        for seat in self.seats:
            if seat != self._rigged:
                self.deck.deal(self.hands[seat], 13)
        self.deal_number += 1


class Uncompilable(Count):
    @move
    def evaluate(self) -> None:
        self.total += eval("1")
