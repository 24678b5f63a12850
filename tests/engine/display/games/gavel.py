"""An open auction of paintings."""

from dataclasses import dataclass

from playtable.rules import Game, Seat, Turn, move


@dataclass(frozen=True)
class Painting:
    title: str
    artist: str
    worth: int


WORKS = [
    Painting(f"{subject} at {time}", artist, 6 + 3 * len(subject) % 11 + len(time))
    for subject, artist in (("Harbour", "Okafor"), ("Orchard", "Lindqvist"), ("Mill", "Baptiste"))
    for time in ("dawn", "noon", "midnight")
]


class Gavel(Game):
    """Raise the bid or drop out. The last one in pays, and paintings are worth their value at the end."""

    players = range(3, 6)

    def __init__(self) -> None:
        self.catalogue = list(WORKS)
        self.lot = None
        self.cash = [60 for _ in self.seats]
        self.gallery = [[] for _ in self.seats]
        self.passed = [False for _ in self.seats]
        self.high_bid = 0
        self.high_bidder: Seat | None = None

    def setup(self) -> None:
        self.shuffle(self.catalogue)
        self.lot = self.catalogue.pop()

    @move(
        legal=lambda game: range(game.high_bid + 1, game.cash[game.current] + 1), over={"amount": range(61)}
    )
    def bid(self, amount: int) -> None:
        self.high_bid, self.high_bidder = amount, self.current

    @move
    def drop_out(self) -> None:
        self.passed[self.current] = True
        if any(not self.passed[seat] and seat != self.high_bidder for seat in self.seats):
            return
        if self.high_bidder is not None:
            self.cash[self.high_bidder] -= self.high_bid
            self.gallery[self.high_bidder].append(self.lot)
        self.passed, self.high_bid, self.high_bidder = [False for _ in self.seats], 0, None
        if not self.catalogue:
            self.finish(scores=[self.cash[s] + sum(p.worth for p in self.gallery[s]) for s in self.seats])
        self.lot = self.catalogue.pop()

    def next_in(self):
        order = [(self.turn_owner + step) % len(self.seats) for step in range(1, len(self.seats) + 1)]
        return next(seat for seat in order if not self.passed[seat])

    turn = Turn(next_seat=next_in)
