"""Rules as an author wrote them for the first release. Stored records depend on them: do not edit."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtable.rules import Game, Hand, Pack, Pile, Secret, Sheet, Stage, Turn, move


class Duel(Game):
    """Reactions by `may_choose`, which ask only a seat that holds a shield."""

    answers = (range(1, 6),)

    def __init__(self) -> None:
        self.pack = Pack(self, [1, 2, 3, 4, 5] * 2)
        self.deck = Pile(self.pack)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.wounds = [0, 0]

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 2)

    @move
    def strike(self) -> None:
        other = self.seat_after(self.current)
        shield = self.may_choose(other, "Block?", [card for card in self.hands[other] if card >= 4])
        if shield is None:
            self.wounds[other] += self.roll()
        else:
            self.hands[other].play(shield)

    @move(legal=lambda game: len(game.deck) > 0)
    def draw(self) -> None:
        self.deck.deal(self.hands[self.current])

    def check_end(self) -> None:
        if self.turn_number > 12:
            self.finish(scores=[-wounds for wounds in self.wounds])


class Raid(Game):
    """Reactions by `activate`, which passes over a seat that holds no moat."""

    players = 3

    def __init__(self) -> None:
        self.pack = Pack(self, ["moat", "moat", "hay", "hay", "hay", "hay"])
        self.deck = Pile(self.pack)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.gold = [0, 0, 0]

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 2)

    @move
    def raid(self) -> None:
        self.gold[self.current] += self.roll()
        self.activate([seat for seat in self.seats if seat != self.current], "defend")

    def has_moat(self) -> bool:
        return "moat" in self.hands[self.current]

    @move(legal=has_moat)
    def flood(self) -> None:
        self.hands[self.current].play("moat")
        self.gold[self.turn_owner] -= 2

    @move(legal=has_moat)
    def wait(self) -> None: ...

    def check_end(self) -> None:
        if self.turn_number > 6:
            self.finish(scores=self.gold)

    turn = Turn(stages=[Stage("defend", moves=[flood, wait], max_moves=1)])


class Knockout(Game):
    """The richest seat is eliminated, and so has the best score at the end."""

    players = 3

    def __init__(self) -> None:
        self.gold = [0, 0, 0]

    @move
    def dig(self) -> None:
        self.gold[self.current] += 9 if self.current == 0 else self.roll(2)
        if self.gold[self.current] > 15:
            self.eliminate(self.current)

    def check_end(self) -> None:
        if self.turn_number > 8:
            self.finish(scores=self.gold)


class Stuck(Game):
    """The stones run out, and nothing ends the game."""

    def __init__(self) -> None:
        self.stones = 7

    @move(legal=lambda game: range(1, min(game.stones, 2) + 1), over={"count": range(1, 3)})
    def take(self, count: int) -> None:
        self.stones -= count


class Sealed(Game):
    """Secret values and secret answers."""

    players = 3
    answers = (range(4), bool)

    def __init__(self) -> None:
        self.prize = Secret(self, range(1, 7))
        self.coins = [0, 0, 0]

    @move
    def auction(self) -> None:
        self.prize.roll()
        bids = [self.choose_number(seat, "Bid?", 0, 3, secret=True) for seat in self.seats]
        self.reveal_answers()
        winner = bids.index(max(bids))
        if self.confirm(winner, "Buy?"):
            self.coins[winner] += self.prize.show() - bids[winner]
        if self.turn_number == 3:
            self.finish(scores=self.coins)


@dataclass(frozen=True)
class Ware:
    name: str
    cost: int
    points: int
    copies: int


WARES = Sheet("wares.csv", Ware)


class Bazaar(Game):
    """Cards from a sheet, shuffled in a plain list."""

    def __init__(self, wares: Sequence[Ware] = WARES) -> None:
        self.stock = [ware for ware in wares for _ in range(ware.copies)]
        self.coins = [0, 0]
        self.points = [0, 0]

    def setup(self) -> None:
        self.shuffle(self.stock)

    @move
    def work(self) -> None:
        self.coins[self.current] += self.pick([1, 2, 4])

    @move(legal=lambda game: game.coins[game.current] >= 5)
    def buy(self) -> None:
        ware = self.stock.pop()
        self.coins[self.current] -= ware.cost
        self.points[self.current] += ware.points
        if not self.stock:
            self.finish(scores=self.points)
