"""A deck-builder with a river of cards for sale, whose moves give cards by their place in a row."""

from dataclasses import dataclass

from playtable.rules import Game, Hand, Pack, Pile, Turn, move


@dataclass(frozen=True)
class Ship:
    name: str
    faction: str
    price: int
    trade: int = 0
    combat: int = 0
    ability: str = ""


SCOUT, VIPER = Ship("Scout", "", 0, trade=1), Ship("Viper", "", 0, combat=1)
FLEET = [
    Ship("Ore Hauler", "Guild", 2, trade=3),
    Ship("Customs Cutter", "Guild", 3, 2, 2, "If you played another Guild ship this turn, gain 3 hull."),
    Ship("Spore Pod", "Swarm", 2, combat=4),
    Ship("Brood Mother", "Swarm", 6, 0, 6, "Draw a card. Your Swarm ships cost 1 less until your turn ends."),
    Ship("Dreadnought", "Empire", 7, 0, 7, "Your opponent discards a card."),
    Ship("Survey Drone", "Empire", 1, 1, 1),
]


class Starports(Game):
    """Play ships for trade and combat. Buy from the row, and bring your opponent's hull to nothing."""

    players = 2
    turn = Turn(max_moves=None)

    def __init__(self) -> None:
        pack = Pack(self, [SCOUT] * 16 + [VIPER] * 4 + FLEET * 5)
        self.trade_deck = Pile(pack)
        self.row = Pile(pack, face_up=True)
        self.decks = [Pile(pack) for _ in self.seats]
        self.hands = [Hand(pack, seat) for seat in self.seats]
        self.discards = [Pile(pack, face_up=True) for _ in self.seats]
        self.table = Pile(pack, face_up=True)
        self.hull = [30 for _ in self.seats]
        self.trade = self.combat = 0

    def setup(self) -> None:
        self.trade_deck.add_all(FLEET * 5)
        self.trade_deck.shuffle()
        self.trade_deck.deal(self.row, 5)
        for seat in self.seats:
            self.decks[seat].add_all([SCOUT] * 8 + [VIPER] * 2)
            self.decks[seat].shuffle()
            self.refill(seat)

    def refill(self, seat):
        for _ in range(5):
            if not self.decks[seat]:
                self.discards[seat].give_all(self.decks[seat])
                self.decks[seat].shuffle()
            self.decks[seat].deal(self.hands[seat])

    @move(legal=lambda game: range(len(game.hands[game.current])), over={"index": range(5)})
    def launch(self, index: int) -> None:
        hand = self.hands[self.current]
        ship = list(hand)[index]
        hand.play(ship, self.table)
        self.trade += ship.trade
        self.combat += ship.combat

    def affordable(self):
        return [slot for slot, ship in enumerate(self.row) if ship.price <= self.trade]

    @move(legal=affordable, over={"slot": range(5)})
    def buy(self, slot: int) -> None:
        ship = self.row[slot]
        self.trade -= ship.price
        self.row.play(ship, self.discards[self.current])
        if self.trade_deck:
            self.trade_deck.deal(self.row)

    @move(legal=lambda game: not game.hands[game.current], ends_turn=True)
    def attack(self) -> None:
        self.hull[1 - self.current] -= self.combat
        if self.hull[1 - self.current] <= 0:
            self.finish(winner=self.current)
        self.trade = self.combat = 0
        self.table.give_all(self.discards[self.current])
        self.refill(self.current)
