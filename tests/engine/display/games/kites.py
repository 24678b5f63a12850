"""Drafting cards that are a colour and a number."""

from dataclasses import dataclass

from playtable.rules import Game, Hand, Pack, Pile, move


@dataclass(frozen=True)
class Kite:
    color: str
    value: int


class Kites(Game):
    """Keep a card and pass the rest. Score your best colour."""

    players = 4

    def __init__(self) -> None:
        pack = Pack(self, [Kite(c, n) for c in ("red", "blue", "green", "yellow") for n in range(1, 11)])
        self.deck, self._passing = Pile(pack), Pile(pack)
        self.hands = [Hand(pack, seat) for seat in self.seats]
        self.kept = [Pile(pack, face_up=True) for _ in self.seats]

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 9)

    @move(legal=lambda game: list(game.hands[game.current]))
    def keep(self, card: Kite) -> None:
        self.hands[self.current].play(card, self.kept[self.current])
        if self.current == 3:
            self.hands[0].give_all(self._passing)
            for seat in range(3):
                self.hands[seat + 1].give_all(self.hands[seat])
            self._passing.give_all(self.hands[3])
            if not self.hands[0]:
                self.finish(scores=[self.best(pile) for pile in self.kept])

    def best(self, pile):
        return max(sum(card.value for card in pile if card.color == one.color) for one in pile)
