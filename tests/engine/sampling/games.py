"""Small games that hide things in every ordinary way, and declare nothing."""

from itertools import product

from playtable.rules import Game, Hand, Pack, Pile, Seat, Secret, Slot, Turn, move


class Mastermind(Game):
    players = 1

    def __init__(self, pegs: int = 3, colours: int = 3) -> None:
        self.pegs, self.colours = pegs, colours
        self.codes = list(product(range(colours), repeat=pegs))
        self._code = [0] * pegs
        self.marks: list[tuple[int, int]] = []

    def setup(self) -> None:
        self._code = [self.roll(self.colours) - 1 for _ in range(self.pegs)]

    @move(over={"index": lambda game: range(len(game.codes))})
    def guess(self, index: int) -> None:
        self.marks.append(marks(list(self.codes[index]), self._code))
        if self.marks[-1][0] == self.pegs:
            self.finish(winner=0)
        if len(self.marks) == 10:
            self.lose()


def marks(guess: list[int], code: list[int]) -> tuple[int, int]:
    black = sum(one == other for one, other in zip(guess, code, strict=True))
    return black, sum(min(guess.count(colour), code.count(colour)) for colour in range(10)) - black


class Burn(Game):
    """Cards come off a plain list. Only a line of the log says what they were, or whether they were odd."""

    players = 1

    def __init__(self, size: int = 5) -> None:
        self._deck = list(range(1, size + 1))
        self._burnt: list[int] = []

    def setup(self) -> None:
        self.shuffle(self._deck)

    @move(legal=lambda game: len(game._deck) > 0)
    def turn_over(self) -> None:
        card = self._deck.pop()
        self.log(f"It is the {card}.")

    @move(legal=lambda game: len(game._deck) > 0)
    def burn(self) -> None:
        self._burnt.append(self._deck.pop())
        parity = "odd" if self._burnt[-1] % 2 else "even"
        words = " ".join(["The card is", parity])
        self.log(words)


class Cups(Game):
    """Two dice under a cup, of which only the sum is told."""

    def __init__(self) -> None:
        self._dice = [0, 0]
        self.total = 0

    def setup(self) -> None:
        self._dice = [self.roll(), self.roll()]
        self.total = sum(self._dice)

    @move(over={"face": range(1, 7)})
    def call(self, face: int) -> None:
        self.finish(winner=self.current if face in self._dice else 1 - self.current)


class Tricks(Game):
    """Three players with three cards each, who must follow suit. A card's suit is its number modulo 3."""

    players = 3

    def __init__(self) -> None:
        self.pack = Pack(self, range(9))
        self.deck = Pile(self.pack)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.trick: list[int] = []

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 3)

    def playable(self) -> list[int]:
        cards = list(self.hands[self.current])
        return [card for card in cards if self.trick and card % 3 == self.trick[0] % 3] or cards

    @move(legal=playable, over={"card": range(9)})
    def play(self, card: int) -> None:
        self.hands[self.current].play(card)
        self.trick = [] if len(self.trick) == 2 else [*self.trick, card]
        if not any(self.hands):
            self.finish()


class Traitor(Game):
    """Roles come from a shuffled list. Only the traitors may rob, and only the count of robbers is told."""

    players = 4
    turn = Turn(simultaneous=True)

    def __init__(self) -> None:
        self.roles = [Secret(self, ["loyal", "traitor"], seen_by=seat) for seat in self.seats]
        self.deeds = [Secret(self, [False, True], seen_by=seat) for seat in self.seats]
        self.rounds = 0

    def setup(self) -> None:
        roles = ["traitor", "traitor", "loyal", "loyal"]
        self.shuffle(roles)
        for seat in self.seats:
            self.roles[seat].set(roles[seat])

    def allowed(self) -> list[bool]:
        is_sent = self.current in (self.rounds + 1, self.rounds + 2)
        return [False, True] if is_sent and self.roles[self.current].value == "traitor" else [False]

    @move(legal=allowed, secret=True)
    def travel(self, rob: bool) -> None:
        self.deeds[self.current].set(rob)
        if all(deed.is_set for deed in self.deeds):
            self.log(f"{sum(deed.value for deed in self.deeds)} robbed.")
            for deed in self.deeds:
                deed.clear()
            self.rounds += 1
            if self.rounds == 3:
                self.finish()


class Spies(Game):
    """The two spies are shown each other."""

    players = 4

    def __init__(self) -> None:
        pack = Pack(self, ["spy", "spy", "loyal", "loyal"])
        self.box = Pile(pack)
        self.roles = [Slot(pack, seen_by=seat) for seat in self.seats]

    def setup(self) -> None:
        self.box.add_all()
        self.box.shuffle()
        for slot in self.roles:
            self.box.deal(slot)
        spies = [seat for seat in self.seats if self.roles[seat].card == "spy"]
        for seat in spies:
            self.roles[seat].show(0, to=spies)

    @move
    def accuse(self, who: Seat) -> None:
        self.finish(winner=self.current if self.roles[who].card == "spy" else who)


class Hide(Game):
    """Seat 0 hides in one of six rooms, and seat 1 searches them, learning only whether it is warm."""

    def __init__(self) -> None:
        self._room = -1
        self.is_warm = False

    @move(legal=lambda game: range(6 if game.turn_number == 1 else 0), over={"room": range(6)}, secret=True)
    def hide(self, room: int) -> None:
        self._room = room

    @move(legal=lambda game: range(6 if game.turn_number > 1 else 0), over={"room": range(6)})
    def search(self, room: int) -> None:
        if room == self._room:
            self.finish(winner=1)
        self.is_warm = abs(room - self._room) == 1
        if self.turn_number == 4:
            self.finish(winner=0)
        self.give_turn(1)


class Peek(Game):
    """The top card is named in a prompt, or in the log, and is never shown."""

    answers = (bool,)

    def __init__(self) -> None:
        self.deck = Pile(Pack(self, range(6)))

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()

    @move
    def peek(self) -> None:
        self.confirm(self.current, f"The top card is {self.deck[0]}. Go on?")

    @move
    def announce(self) -> None:
        self.log(f"The second card is {self.deck[1]}.")


class Safe(Game):
    """Everybody sees a checksum of a long code, from which no search could find it."""

    players = 1

    def __init__(self) -> None:
        self._code = [0]
        self.checksum = 0

    def setup(self) -> None:
        self._code = [self.roll(10) for _ in range(12)]
        for digit in self._code:
            self.checksum = (self.checksum * 7919 + digit) % 1_000_000_007

    @move(over={"digit": range(1, 11)})
    def dial(self, digit: int) -> None:
        self.finish(winners=[0] if digit == self._code[0] else [])


class Fist(Game):
    """A coin goes into one of two fists, and seat 1 is asked which."""

    answers = (range(2),)

    @move
    def hide(self) -> None:
        fist = self.pick([0, 1])
        self.finish(winner=int(self.choose_number(1, "Which fist?", 0, 1) == fist))


class ListDeal(Game):
    """The cards are shuffled as a list, and only then put in a pile."""

    def __init__(self) -> None:
        self.cards = [f"{rank}{suit}" for suit in "CDHS" for rank in "23456789"]
        self.pack = Pack(self, self.cards)
        self.deck = Pile(self.pack)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]

    def setup(self) -> None:
        cards = list(self.cards)
        self.shuffle(cards)
        self.deck.add_all(cards)
        for hand in self.hands:
            self.deck.deal(hand, 8)

    @move
    def stop(self) -> None:
        self.finish()


class Table(Game):
    """Cards are turned over, and the rules never read a hidden one."""

    def __init__(self, size: int = 8) -> None:
        pack = Pack(self, range(size))
        self.deck, self.table = Pile(pack), Pile(pack, face_up=True)

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()

    @move(legal=lambda game: len(game.deck) > 0)
    def draw(self) -> None:
        self.deck.draw(self.table)


class Dice(Game):
    """Nothing is hidden but the future."""

    def __init__(self) -> None:
        self.faces: list[int] = []

    @move
    def draw(self) -> None:
        self.faces.append(self.roll())


class Rounds(Game):
    """Two of five cards are dealt each round. Seat 1 says whether its own is odd, and seat 0 calls."""

    def __init__(self) -> None:
        pack = Pack(self, range(5))
        self.deck = Pile(pack)
        self.hands = [Hand(pack, seat) for seat in self.seats]
        self.is_odd = False

    def setup(self) -> None:
        self.deck.add_all()
        self.deal()

    def deal(self) -> None:
        for hand in self.hands:
            hand.give_all(self.deck)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand)
        self.give_turn(1)

    @move(legal=lambda game: game.current == 1)
    def tell_parity(self) -> None:
        self.is_odd = max(self.hands[1]) % 2 == 1

    @move(legal=lambda game: game.current == 0)
    def pass_(self) -> None:
        self.deal()

    @move(legal=lambda game: range(5 if game.current == 0 else 0), over={"card": range(5)})
    def call(self, card: int) -> None:
        self.finish(winner=0 if card in self.hands[1] else 1)


class Decks(Game):
    """Each seat has a deck of its own, and shows its whole hand in its turn. Nothing else is read."""

    def __init__(self) -> None:
        pack = Pack(self, [0, 0, 1, 1, 2, 2, 3, 3])
        self.decks = [Pile(pack) for _ in self.seats]
        self.hands = [Hand(pack, seat) for seat in self.seats]

    def setup(self) -> None:
        for seat, cards in enumerate(([0, 0, 1, 2], [1, 2, 3, 3])):
            self.decks[seat].add_all(cards)
            self.decks[seat].shuffle()
            self.decks[seat].deal(self.hands[seat])

    @move
    def play(self) -> None:
        hand = self.hands[self.current]
        hand.play(max(hand))
        self.decks[self.current].deal(hand)


class Glance(Game):
    """A seat secretly chooses which of the top two cards it is shown."""

    def __init__(self) -> None:
        self.deck = Pile(Pack(self, range(4)))

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()

    @move(over={"place": range(2)}, secret=True)
    def look(self, place: int) -> None:
        self.deck.show(place, to=self.current)


class Vigil(Game):
    """One of five is the thief, and something is stolen whenever it is one of the two who keep watch."""

    players = 5

    def __init__(self) -> None:
        pack = Pack(self, ["thief", "guard", "guard", "guard", "guard"])
        self.box = Pile(pack)
        self.roles = [Slot(pack, seen_by=seat) for seat in self.seats]

    def setup(self) -> None:
        self.box.add_all()
        self.box.shuffle()
        for slot in self.roles:
            self.box.deal(slot)

    @move
    def sleep(self) -> None:
        pass

    @move
    def watch(self, other: Seat) -> None:
        self.log(f"Stolen: {'thief' in (self.roles[self.current].card, self.roles[other].card)}.")
