"""Hidden roles, with open votes and players who drop out."""

from dataclasses import dataclass

from playtable.rules import Game, Hand, Pack, Pile, Seat, move


@dataclass(frozen=True)
class Role:
    name: str
    team: str
    text: str


WOLF = Role("Wolf", "wolves", "You win when the wolves are as many as the rest.")
FARMER = Role("Farmer", "village", "You win when the last wolf is banished.")


class Village(Game):
    """Each day all accuse somebody in turn, and the most accused is banished."""

    players = range(6, 9)

    def __init__(self) -> None:
        pack = Pack(self, [WOLF] * 2 + [FARMER] * (len(self.seats) - 2))
        self._deck = Pile(pack)
        self.role = [Hand(pack, seat) for seat in self.seats]
        self.alive = [True for _ in self.seats]
        self.accuses: dict[Seat, Seat] = {}
        self.day = 1

    def setup(self) -> None:
        self._deck.add_all()
        self._deck.shuffle()
        for hand in self.role:
            self._deck.deal(hand)

    @move(legal=lambda game: [seat for seat in game.seats if game.alive[seat] and seat != game.current])
    def accuse(self, suspect: Seat) -> None:
        self.accuses[self.current] = suspect
        if len(self.accuses) < sum(self.alive):
            return
        votes = list(self.accuses.values())
        out = max(self.seats, key=votes.count)
        self.alive[out], self.accuses = False, {}
        self.role[out].show_all()
        self.day += 1
        wolves = [seat for seat in self.seats if WOLF in self.role[seat]]
        left = sum(self.alive[seat] for seat in wolves)
        if not left or 2 * left >= sum(self.alive):
            self.finish(winners=[seat for seat in self.seats if (seat in wolves) == bool(left)])
        self.eliminate(out)
