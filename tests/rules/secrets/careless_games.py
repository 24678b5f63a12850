"""Games as a newcomer writes them, with nothing declared. Each once gave a secret away."""

from playtable.rules import Game, Hand, Pack, Phase, Pile, Seat, Secret, Slot, Stage, Turn, move

CARDS = range(1, 10)
NAMES = [f"no. {card}" for card in CARDS]


class Table(Game):
    players = 3

    def __init__(self) -> None:
        self.pack = Pack(self, CARDS)
        self.deck = Pile(self.pack)
        self.discards = Pile(self.pack, face_up=True)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 2)

    def check_end(self) -> None:
        if self.turn_number > 4:
            self.finish(scores=[len(hand) for hand in self.hands])


class Cards(Table):
    """One move for each way of handling a hidden card."""

    answers = {"card": CARDS, "": ("left", "right", *NAMES, bool)}  # noqa: RUF012

    def left(self) -> Hand[int]:
        return self.hands[self.seat_after(self.current)]

    @move(legal=lambda game: len(game.deck) > 0)
    def draw_into_hand(self) -> None:
        self.deck.draw(self.hands[self.current])

    @move(legal=lambda game: len(game.deck) > 0)
    def draw_then_add(self) -> None:
        card = self.deck.draw()
        self.hands[self.current].add(card)

    @move(legal=lambda game: len(game.deck) > 1)
    def keep_one(self) -> None:
        drawn = [self.deck.draw(), self.deck.draw()]
        kept = self.choose(self.current, "Keep which?", drawn)
        drawn.remove(kept)
        self.hands[self.current].add(kept)
        self.deck.add(drawn[0])

    @move(legal=lambda game: len(game.deck) > 0)
    def turn_over(self) -> None:
        self.log(f"It is the {self.deck.draw()}.")

    @move
    def attack(self) -> None:
        blocks = [card for card in self.left() if card > 7]
        card = self.may_choose(self.seat_after(self.current), "Block?", blocks)
        if card is not None:
            self.left().play(card, self.discards)

    @move
    def shed_odd(self) -> None:
        hand = self.hands[self.current]
        for card in self.choose_several(self.current, "Shed", [card for card in hand if card % 2]):
            hand.play(card, self.discards)

    @move(legal=lambda game: len(game.hands[game.current]) > 1)
    def pass_two(self) -> None:
        hand = self.hands[self.current]
        for card in self.choose_several(self.current, "Pass", sorted(hand), at_least=2, at_most=2):
            hand.give(card, self.left())

    @move(legal=lambda game: len(game.hands[game.current]) > 1)
    def pass_by_name(self) -> None:
        hand = self.hands[self.current]
        names = [NAMES[card - 1] for card in hand]
        for name in self.choose_several(self.current, "Pass", names, at_least=2, at_most=2):
            hand.give(NAMES.index(name) + 1, self.left())

    @move(legal=lambda game: game.hands[game.current], over={"card": CARDS})
    def send(self, card: int) -> None:
        side = self.choose(self.current, "Which way?", ("left", "right"))
        self.hands[self.current].give(card, self.hands[(self.current + (1 if side == "left" else 2)) % 3])

    @move
    def guess(self) -> None:
        if 1 not in self.left():
            self.log("No 1.")
        self.choose(self.current, "Name any card", list(CARDS))

    @move
    def ask_openly(self) -> None:
        self.may_choose(self.current, "Take a discard?", list(self.discards))


class Reactions(Table):
    @move
    def attack(self) -> None:
        self.activate([seat for seat in self.seats if seat != self.current], "reacting")

    @move(legal=lambda game: [card for card in game.hands[game.current] if card > 7], over={"card": CARDS})
    def block(self, card: int) -> None:
        self.hands[self.current].play(card, self.discards)

    turn = Turn(stages=(Stage("reacting", moves=(block,)),))


class Dealt(Game):
    """A shuffled list, dealt card by card into every kind of place, now and later."""

    players = 3

    def __init__(self) -> None:
        self.pack = Pack(self, range(1, 21))
        self.pile = Pile(self.pack)
        self.market = Pile(self.pack, face_up=True)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.slots = [Slot(self.pack, seen_by=seat) for seat in self.seats]
        self._rest: list[int] = []

    def setup(self) -> None:
        self._rest = list(range(1, 21))
        self.shuffle(self._rest)
        for seat in self.seats:
            self.hands[seat].add_all([self._rest.pop(), self._rest.pop()])
            self.slots[seat].add(self._rest.pop())
        self.pile.add(self._rest.pop())
        self.market.add(self._rest.pop())

    @move
    def take(self) -> None:
        self.hands[self.current].add(self._rest.pop())
        if self.turn_number == 4:
            self.finish()


class Spy(Game):
    """The cards are fixed, and chance chooses where they go."""

    players = 3

    def __init__(self) -> None:
        pack = Pack(self, ["spy", "loyal", "loyal"])
        self.roles = [Slot(pack, seen_by=seat) for seat in self.seats]

    def setup(self) -> None:
        spy = self.pick(self.seats)
        for seat in self.seats:
            if seat == spy:
                self.roles[seat].add("spy")
            else:
                self.roles[seat].add("loyal")

    @move
    def accuse(self, who: Seat) -> None:
        self.finish(winner=self.current if self.roles[who].show() == "spy" else who)


class Sealing(Game):
    """Values are sealed some questions after they were chosen."""

    answers = (range(3), bool)

    def __init__(self) -> None:
        self.bids = [Secret(self, range(9), seen_by=seat) for seat in self.seats]

    @move(over={"amount": range(3)})
    def bid(self, amount: int) -> None:
        if self.confirm(self.current, "Sure?"):
            self.bids[self.current].set(amount)

    @move
    def hide_ship(self) -> None:
        x = self.choose_number(self.current, "Column?", 0, 2)
        y = self.choose_number(self.current, "Row?", 0, 2)
        self.bids[self.current].set(3 * x + y)

    @move
    def auction(self) -> None:
        amounts = [self.choose_number(seat, "Bid?", 0, 2) for seat in self.seats]
        for seat in self.seats:
            self.bids[seat].set(amounts[seat])

    @move
    def name_a_number(self) -> None:
        self.choose_number(self.current, "Any number?", 0, 2)

    def check_end(self) -> None:
        if self.turn_number > 3:
            self.finish()


class Drafting(Table):
    """Each pick waits in a `_` attribute until all have picked."""

    def __init__(self) -> None:
        super().__init__()
        self._picks = [0 for _ in self.seats]

    @move(legal=lambda game: game.hands[game.current], over={"card": CARDS})
    def pick_(self, card: int) -> None:
        self._picks[self.current] = card

    def show_picks(self) -> None:
        for seat in self.seats:
            self.hands[seat].play(self._picks[seat], self.discards)
        if not self.hands[0]:
            self.finish()

    phases = (Phase("drafting", moves=(pick_,), turn=Turn(simultaneous=True, on_end=show_picks)),)


class Guessing(Game):
    """The secret is in a `_` attribute."""

    def __init__(self) -> None:
        self._code = 0
        self._tries = 0
        self.is_higher = False

    def setup(self) -> None:
        self._code = self.roll(9)

    @move(over={"number": CARDS})
    def guess(self, number: int) -> None:
        self._tries += 1
        self.is_higher = self._code > number
        if self._code == number or self._tries == 5:
            self.finish(winner=self.current)

    @move
    def wait(self) -> None:
        self._tries += 1
        if self._tries == 5:
            self.finish()

    def describe(self, seat: Seat | None) -> str:
        return f"{self._tries} tries at {self._code}"
