"""Small games that hide things in every way that the library allows."""

from playtable.rules import Game, Hand, Pack, Phase, Pile, Secret, Turn, move

BIDS = range(6)


class SealedBids(Game):
    """Everybody bids at once for each of three lots. The highest bid pays, and picks a prize."""

    players = 3
    answers = (range(6),)

    def __init__(self) -> None:
        self.bids = [Secret(self, BIDS, seen_by=seat) for seat in self.seats]
        self.coins = [15 for _ in self.seats]
        self.lots = 0

    @move(over={"amount": BIDS})
    def bid(self, amount: int) -> None:
        self.bids[self.current].set(amount)

    def sell(self) -> None:
        amounts = [bid.show() for bid in self.bids]
        self.log(f"The bids are {amounts}.")
        winner = amounts.index(max(amounts))
        self.coins[winner] -= amounts[winner]
        self.coins[winner] += self.choose_number(winner, "Which prize?", 1, 3)
        for bid in self.bids:
            bid.clear()
        self.lots += 1
        if self.lots == 3:
            self.finish(scores=self.coins)

    turn = Turn(simultaneous=True, on_end=sell)


class AskedBids(Game):
    """The same auction, with the bids held in a variable. Seats learn the price, or with `openly` all."""

    players = 3
    answers = (range(40),)

    def __init__(self, openly: bool = False, highest: int = 5) -> None:
        self.openly = openly
        self.highest = highest
        self.coins = [15 for _ in self.seats]
        self.lots = 0

    @move
    def auction(self) -> None:
        amounts = [self.choose_number(seat, "Bid?", 0, self.highest, secret=True) for seat in self.seats]
        if self.openly:
            self.reveal_answers()
            self.log(f"The bids are {amounts}.")
        winner = amounts.index(max(amounts))
        self.coins[winner] -= amounts[winner]
        prize = self.choose_number(winner, "Which prize?", 1, 3)
        self.coins[winner] += prize
        self.lots += 1
        if self.lots == 2:
            self.finish(scores=self.coins)


class Market(Game):
    """Cards are dealt, discarded, drawn, reshuffled, peeked at, passed and stolen, with questions between."""

    players = 3
    answers = (range(1, 9), bool)

    def __init__(self) -> None:
        self.pack = Pack(self, [1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8])
        self.deck = Pile(self.pack)
        self.discards = Pile(self.pack, face_up=True)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.drawn = [Hand(self.pack, seat) for seat in self.seats]
        self.die = Secret(self, range(1, 7), seen_by=0)
        self.points = [0 for _ in self.seats]

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        self.die.roll()
        for hand in self.hands:
            self.deck.deal(hand, 3)
        for seat in self.seats:
            self.hands[seat].play(self.choose(seat, "Discard?", self.hands[seat]), self.discards)

    def can_draw(self) -> bool:
        return len(self.deck) + len(self.discards) >= 2

    @move(legal=can_draw)
    def draw(self) -> None:
        if len(self.deck) < 2:
            self.discards.give_all(self.deck)
            self.deck.shuffle()
        drawn = self.drawn[self.current]
        self.deck.deal(drawn, 2)
        drawn.give(self.choose(self.current, "Keep which?", drawn), self.hands[self.current])
        drawn.give_all(self.deck if self.confirm(self.current, "Bury the other?") else self.discards)

    def can_peek(self) -> bool:
        return len(self.deck) > 0

    @move(legal=can_peek)
    def peek(self) -> None:
        card = self.deck.show(0, to=self.current)
        if self.confirm(self.current, f"Turn over the {card}?"):
            self.deck.draw(self.discards)
            self.points[self.current] += card

    def held(self) -> Hand[int]:
        return self.hands[self.current]

    @move(legal=held, over={"card": range(1, 9)})
    def offer(self, card: int) -> None:
        other = self.seat_after(self.current)
        hand = self.hands[other]
        self.held().give(card, hand)
        hand.play(self.choose(other, "Discard?", hand), self.discards)
        if self.confirm(self.current, "Ask for high cards?") and all(held < 5 for held in hand):
            hand.rule_out(lambda held: held >= 5)
        self.confirm(other, "Go on?")

    def can_steal(self) -> bool:
        return len(self.hands[self.seat_after(self.current)]) > 0

    @move(legal=can_steal)
    def steal(self) -> None:
        other = self.seat_after(self.current)
        ones = [card for card in self.hands[other] if card == 1]
        if self.may_choose(other, "Block with a 1?", ones, always=True) is not None:
            self.hands[other].play(1, self.discards)
        else:
            self.hands[other].lose_at_random(self.held())
            if self.confirm(self.current, "Show your hand?"):
                self.held().show_all(to=self.seat_after(other))
                self.confirm(other, "Go on?")

    @move
    def rest(self) -> None:
        self.die.roll()
        self.points[self.current] += int(self.die.tell(lambda face: face > 4))
        self.confirm(self.current, "Go on?")

    def check_end(self) -> None:
        if self.turn_number > 14:
            self.finish(scores=[self.points[seat] + sum(self.hands[seat]) for seat in self.seats])


class Bench(Game):
    """A tiny pack with nothing to do, for tests to arrange."""

    players = 4

    def __init__(self, cards: tuple[int, ...] = (0, 1, 2, 3, 4, 5)) -> None:
        self.pack = Pack(self, cards)
        self.deck = Pile(self.pack)
        self.other = Pile(self.pack)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.code = Secret(self, range(4), seen_by=1)

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()

    @move
    def wait(self) -> None:
        pass


class Guessing(Game):
    """Seat 0 guesses at a die, and the rules read it without declaring anything."""

    players = 1

    def __init__(self) -> None:
        self.die = Secret(self, range(1, 4))
        self.misses = 0

    def setup(self) -> None:
        self.die.roll()

    @move(over={"face": range(1, 4)})
    def guess(self, face: int) -> None:
        if face == self.die.value:
            self.finish(winner=0)
        self.misses += 1

    @move
    def wait(self) -> None:
        self.misses += 1

    @move
    def fidget(self) -> None:
        if self.die.value == 1:
            self.roll()
        self.misses += 1

    @move
    def throw(self) -> None:
        self.misses += self.roll(1)

    @move
    def leave(self) -> None:
        self.finish()

    def check_end(self) -> None:
        if self.misses == 2:
            self.lose()


class Pennies(Game):
    """Seat 1 wins by calling every hidden coin. Seat 0 may instead settle for a draw."""

    answers = (bool,)

    def __init__(self, odds: int = 3) -> None:
        self.odds = odds

    @move
    def hide(self) -> None:
        coins = [self.confirm(0, "Heads?", secret=True) for _ in range(self.odds)]
        calls = [self.confirm(1, "Heads?") for _ in range(self.odds)]
        self.finish(winner=1 if coins == calls else 0)

    @move
    def settle(self) -> None:
        self.finish()


class Partners(Game):
    """Seats 0 and 2 win together if both name a 3."""

    players = 3

    def __init__(self) -> None:
        self.luck = Secret(self, range(2))
        """Any secret keeps the search from proving results."""
        self.named: list[int] = []

    @move(over={"number": range(4)})
    def name(self, number: int) -> None:
        self.named.append(number)

    def judge(self) -> None:
        self.finish(winners=[0, 2] if self.named[0] == self.named[2] == 3 else [1])

    def all_named(self) -> bool:
        return len(self.named) == 3

    phases = (Phase("naming", end_if=all_named, on_end=judge),)
