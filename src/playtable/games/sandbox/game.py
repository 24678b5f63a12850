"""The rules of a table that has none: anybody may do anything with the cards, at any time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from playtable.games.sandbox.pieces import MIDDLE, Card, Kind, Lying, Place
from playtable.rules import Choice, Game, Hand, Offer, Pack, Pile, Seat, Turn, move, suggest
from playtable.scene import drawn_in

Method = TypeVar("Method", bound=Callable[..., None])

MOST_CARDS = 512
MOST_DECKS = 12
MOST_LYING = 120
MOST_HELD = 100
MOST_COUNTERS = 4
COUNTS = range(1, 21)
DICE = (2, 4, 6, 8, 10, 12, 20, 100)
DICE_COUNTS = range(1, 9)
STEPS = (-5, -1, 1, 5)

NUMBERS = range(1 << 20)


def groupings(cards: Sequence[Card]) -> dict[str, list[str]]:
    """Return the columns that could part the cards into decks, each with its different cells."""
    rows = [card.fields for card in cards if card.copies]
    headings = dict.fromkeys(heading for row in rows for heading in row)
    found = {heading: list(dict.fromkeys(str(row.get(heading, "")) for row in rows)) for heading in headings}
    return {heading: cells for heading, cells in found.items() if len(cells) <= MOST_DECKS}


def _columns_to_offer(game: type[Sandbox]) -> tuple[Choice, ...]:
    return tuple(
        Choice(heading, heading[:1].upper() + heading[1:], ", ".join(filter(None, cells)))
        for heading, cells in groupings(game.sheet).items()
        if len(cells) > 1 and all(len(cell) <= 30 for cell in cells)
    )


def _names_in(text: str) -> list[str]:
    names = [" ".join(name.split()) for name in text.split(",") if name.strip()]
    if len(names) > MOST_COUNTERS or any(len(name) > 16 for name in names):
        raise ValueError(f"counters are up to {MOST_COUNTERS} names of 16 letters, with commas between them.")
    return names


def _cards(count: int) -> str:
    return "a card" if count == 1 else f"{count} cards"


def _listed(items: Sequence[object]) -> str:
    words = [str(item) for item in items]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _places(game: Sandbox) -> list[Place]:
    return game.places


def _rows(game: Sandbox) -> range:
    return range(1, len(game.rows) + 1)


def _free_move(legal: Any = None, *, secret: bool = False, **over: Any) -> Callable[[Method], Method]:
    """Declare a move that only people make, and that tells itself in the log."""
    return move(legal=legal, over=over, secret=secret, bots=False, says="")


class Sandbox(Game):
    """A deck of cards, dice and counters. There are no rules and no turns: agree on those yourselves.

    Click a card or a pile to see what can be done with it, and then click a button or the place where it
    should go. Only you see your hand. The log tells everybody what each player does, even a look at a card.

    Each player also has a deck and discards of their own, for games that build decks. The game ends once
    everybody has chosen to end it, in the menu. The first counter is then the score.
    """

    players = range(1, 9)
    default_players = 2
    turn = Turn(simultaneous=True, max_moves=None)
    sheet: ClassVar[Sequence[Card]] = ()
    folder: ClassVar[Path | None] = None
    """Where the cards' pictures are."""

    def __init__(
        self,
        cards: Sequence[Card],
        decks_by: Annotated[
            str,
            Offer("A column that parts the cards into decks. By default, Deck or Back.", _columns_to_offer),
        ] = "",
        counters: Annotated[str, Offer("Each player's, with commas between them.")] = "Score, Coins",
        shared_counters: Annotated[str, Offer("The table's own.")] = "Round",
    ) -> None:
        if not 0 < (total := sum(card.copies for card in cards)) <= MOST_CARDS:
            raise ValueError(f"a table holds from 1 to {MOST_CARDS} cards with their copies, not {total:,}.")
        self.rows = tuple(cards)
        columns = groupings(cards)
        if decks_by and decks_by not in columns:
            raise ValueError(
                f"`decks_by` needs a column of up to {MOST_DECKS} kinds. {suggest(decks_by, columns)}"
            )
        usual = (
            each for word in ("deck", "back", "card back") for each in columns if each.casefold() == word
        )
        self.column = decks_by or next(usual, "")
        self.deck_names = tuple(columns.get(self.column, [""]))
        pack = Pack(self, [card for card in cards for _ in range(card.copies)])
        piles = range(len(self.deck_names) + len(self.seats))
        self.decks = tuple(Pile(pack) for _ in piles)
        self.discards = tuple(Pile(pack, face_up=True) for _ in piles)
        self.hands = [Hand(pack, seat) for seat in self.seats]
        self.table = Pile(pack)
        self.lying: list[Lying] = []
        """In the order of `table`."""
        self.cards_laid = 0
        for card in cards:
            for _ in range(card.copies):
                self.decks[self.deck_of(card)].add(card)

        plain = [Place(kind, at) for kind in (Kind.DECK, Kind.DISCARDS) for at in piles]
        plain += [MIDDLE, *(Place(kind, seat) for kind in (Kind.HAND, Kind.AREA) for seat in self.seats)]
        self.places = plain + [each.covered() for each in plain if each.kind is Kind.DECK or each.is_on_table]
        self.counter_names = tuple(_names_in(counters))
        self.shared_names = tuple(_names_in(shared_counters))
        self.counters = [[0 for _ in self.counter_names] for _ in self.seats]
        self.shared = [0 for _ in self.shared_names]
        self.dice: list[int] = []
        self.sides = 6
        self.roller: Seat | None = None
        self.rolls = 0
        self.is_done = [False for _ in self.seats]

    def setup(self) -> None:
        for deck in self.decks:
            deck.shuffle()

    # Places

    def deck_of(self, card: Card) -> int:
        return self.deck_names.index(str(card.fields.get(self.column, "")))

    def row_of(self, card: Card) -> int:
        """Return what actions call a card. Unlike a name, that outlasts an edit of the card."""
        return self.rows.index(card) + 1

    def own_deck(self, seat: int) -> int:
        return len(self.deck_names) + seat

    def deck_title(self, number: int) -> str:
        """Return what one of the sheet's decks is called, which is nothing if it is the only one."""
        name = self.deck_names[number]
        if len(self.deck_names) == 1:
            return ""
        return Path(name).stem if name.lower().endswith((".png", ".jpg", ".jpeg", ".webp", ".gif")) else name

    def pile_at(self, place: Place) -> Pile[Card]:
        if place.is_on_table:
            return self.table
        return (self.decks if place.kind is Kind.DECK else self.discards)[place.number]

    def cards_at(self, place: Place) -> Pile[Card] | Hand[Card]:
        return self.hands[place.number] if place.kind is Kind.HAND else self.pile_at(place)

    def piles_in_reach(self, kind: Kind) -> list[Place]:
        return [Place(kind, at) for at in (*range(len(self.deck_names)), self.own_deck(self.current))]

    def has_room(self, place: Place, count: int) -> bool:
        most = MOST_LYING if place.is_on_table else MOST_HELD if place.kind is Kind.HAND else MOST_CARDS
        return len(self.cards_at(place)) + count <= most

    def targets(self) -> list[Place]:
        """Return where the player may put a card."""
        decks, own = self.piles_in_reach(Kind.DECK), Place(Kind.AREA, self.current)
        places = [*decks, *(deck.covered() for deck in decks), *self.piles_in_reach(Kind.DISCARDS)]
        places += [MIDDLE.covered(), own.covered(), MIDDLE]
        return places + [Place(kind, seat) for kind in (Kind.HAND, Kind.AREA) for seat in self.seats]

    def index_of(self, number: int) -> int:
        return [each.number for each in self.lying].index(number)

    def arrive(self, to: Place) -> None:
        """Note how the card that has just been put in a place lies there."""
        if to.is_on_table:
            self.cards_laid += 1
            self.lying.append(Lying(self.cards_laid, to))
            if to.shows_cards:
                self.table.show(len(self.table) - 1)

    def send(self, pile: Pile[Card], index: int, to: Place) -> None:
        pile.deal(self.cards_at(to), index=index, on_top=not (to.is_on_table or to.is_covered))
        self.arrive(to)

    # Words

    def tell(self, words: str) -> None:
        self.log(f"{self.name_of(self.current)} {words}.")

    def called(self, place: Place) -> str:
        if place.kind is Kind.MIDDLE:
            return "the middle"
        is_pile = place.kind in (Kind.DECK, Kind.DISCARDS)
        seat = place.number - len(self.deck_names) * is_pile
        if seat < 0:
            return " ".join(filter(None, ["the", self.deck_title(place.number), place.kind.value]))
        whose = "their" if seat == self.current else f"{self.name_of(seat)}'s"
        return f"{whose} {place.kind.value}"

    def whereto(self, to: Place) -> str:
        if to.kind is Kind.DECK:
            return f"{'under' if to.is_covered else 'on top of'} {self.called(to)}"
        return f"{'face down ' * to.is_covered}{'on' if to.kind is Kind.DISCARDS else 'in'} {self.called(to)}"

    def tell_move(self, what: str, source: Place, to: Place) -> None:
        end = f"the {'bottom' if to.is_covered else 'top'} of " * (to.kind is Kind.DECK)
        way = ", face down" * (to.is_on_table and to.is_covered)
        self.tell(f"moves {what} from {self.called(source)} to {end}{self.called(to)}{way}")

    def name_lying(self, index: int) -> str:
        return self.table[index].name if self.lying[index].place.shows_cards else "a face-down card"

    # From piles

    def draws(self) -> list[tuple[Place, int, Place]]:
        hand, targets = Place(Kind.HAND, self.current), self.targets()
        found = [(Place(Kind.HAND, seat), 1, hand) for seat in self.seats if seat != self.current]
        for deck in self.piles_in_reach(Kind.DECK):
            found += [
                (deck, count, to) for to in targets for count in (COUNTS if to in (hand, MIDDLE) else [1])
            ]
        found += [(pile, 1, to) for pile in self.piles_in_reach(Kind.DISCARDS) for to in targets]
        return [
            (source, count, to)
            for source, count, to in found
            if source != to and count <= len(self.cards_at(source)) and self.has_room(to, count)
        ]

    @_free_move(draws, source=_places, count=COUNTS, to=_places)
    def draw(self, source: Place, count: int, to: Place) -> None:
        hand, seen = self.hands[self.current], []
        if source.kind is Kind.HAND:
            self.tell(f"takes a card at random from {self.called(source)}")
            card = self.hands[source.number].lose_at_random(hand)
            self.log(f"It is {card.name}.", to=[self.current, source.number])
            return
        pile, is_open = self.pile_at(source), source.shows_cards or to.shows_cards
        for _ in range(count):
            if is_open:
                seen.append(pile.show().name)
            self.send(pile, 0, to)
        what = _listed(seen) if is_open else _cards(count)
        if to == Place(Kind.HAND, self.current):
            self.tell(f"draws {what} from {self.called(source)}")
        elif source.kind is Kind.DECK and to == MIDDLE:
            self.tell(f"turns up {what} from {self.called(source)}")
        else:
            self.tell_move(what, source, to)

    def deals(self) -> list[tuple[Place, int]]:
        room = MOST_HELD - max(len(hand) for hand in self.hands)
        return [
            (deck, count)
            for deck in self.piles_in_reach(Kind.DECK)
            for count in COUNTS
            if count <= min(room, len(self.pile_at(deck)) // len(self.seats))
        ]

    @_free_move(deals, deck=_places, count=COUNTS)
    def deal(self, deck: Place, count: int) -> None:
        self.tell(f"deals {_cards(count)} each from {self.called(deck)}")
        for hand in self.hands * count:
            self.pile_at(deck).deal(hand)

    def full_decks(self) -> list[Place]:
        return [deck for deck in self.piles_in_reach(Kind.DECK) if self.pile_at(deck)]

    @_free_move(full_decks, deck=_places)
    def shuffle_(self, deck: Place) -> None:
        self.tell(f"shuffles {self.called(deck)}")
        self.pile_at(deck).shuffle()

    def looks(self) -> list[tuple[Place, int]]:
        return [(deck, n) for deck in self.full_decks() for n in COUNTS if n <= len(self.pile_at(deck))]

    @_free_move(looks, deck=_places, count=COUNTS)
    def look(self, deck: Place, count: int) -> None:
        self.tell(f"looks at the top {'card' if count == 1 else _cards(count)} of {self.called(deck)}")
        for index in range(count):
            self.pile_at(deck).show(index, to=self.current)

    @_free_move(full_decks, deck=_places)
    def search(self, deck: Place) -> None:
        self.tell(f"looks through {self.called(deck)}")
        self.pile_at(deck).show_all(to=self.current)

    def takes(self) -> list[tuple[Place, int]]:
        piles = [*self.piles_in_reach(Kind.DECK), *self.piles_in_reach(Kind.DISCARDS)]
        rows = {card: self.row_of(card) for pile in piles for card in self.known_in(pile)}
        has_room = self.has_room(Place(Kind.HAND, self.current), 1)
        return [(pile, rows[card]) for pile in piles for card in self.known_in(pile) if has_room]

    def known_in(self, place: Place) -> list[Card]:
        return list(dict.fromkeys(card for card in self.cards_at(place).known_to(self.current) if card))

    @_free_move(takes, secret=True, source=_places, row=_rows)
    def take(self, source: Place, row: int) -> None:
        card = self.rows[row - 1]
        self.tell(f"takes {card.name if source.shows_cards else 'a card'} out of {self.called(source)}")
        # Not the first copy, which the player may not have seen.
        pile = self.pile_at(source)
        pile.deal(self.hands[self.current], index=pile.known_to(self.current).index(card))

    # From a hand or the table

    def plays(self) -> list[tuple[int, Place]]:
        hand = Place(Kind.HAND, self.current)
        targets = [to for to in self.targets() if to != hand and self.has_room(to, 1)]
        return [(row, to) for row in map(self.row_of, self.known_in(hand)) for to in targets]

    @_free_move(plays, secret=True, row=_rows, to=_places)
    def play(self, row: int, to: Place) -> None:
        card, hand = self.rows[row - 1], self.hands[self.current]
        if to.kind is Kind.HAND:
            self.tell(f"gives a card to {self.name_of(to.number)}")
            self.log(f"It is {card.name}.", to=[self.current, to.number])
        elif to.is_on_table:
            self.tell(f"plays {card.name if to.shows_cards else 'a card'} {self.whereto(to)}")
        else:
            self.tell(f"puts {card.name if to.shows_cards else 'a card'} from their hand {self.whereto(to)}")
        on_top = not (to.is_on_table or to.is_covered)
        if to.shows_cards:
            hand.play(card, self.cards_at(to), on_top=on_top)
        else:
            hand.give(card, self.cards_at(to), on_top=on_top)
        self.arrive(to)

    def numbers(self) -> list[int]:
        return [each.number for each in self.lying]

    def shifts(self) -> list[tuple[int, Place]]:
        targets = [to for to in self.targets() if to.is_on_table or self.has_room(to, 1)]
        # A card that goes elsewhere on the table stays as it lies, face up or down.
        targets = [to for to in targets if not (to.is_on_table and to.is_covered)]
        return [(each.number, to) for each in self.lying for to in targets if to != each.place.covered(False)]

    @_free_move(shifts, number=NUMBERS, to=_places)
    def move_(self, number: int, to: Place) -> None:
        index = self.index_of(number)
        lying = self.lying[index]
        name = self.table.show(index).name if to.kind is Kind.DISCARDS else self.name_lying(index)
        self.tell_move(name, lying.place, to)
        del self.lying[index]
        if to.is_on_table:
            self.table.deal(self.table, index=index)
            lying.place = to.covered(lying.place.is_covered)
            self.lying.append(lying)
        else:
            self.send(self.table, index, to)

    @_free_move(numbers, number=NUMBERS)
    def flip(self, number: int) -> None:
        index = self.index_of(number)
        lying = self.lying[index]
        self.tell(f"turns {self.table.show(index).name} face {'up' if lying.place.is_covered else 'down'}")
        lying.place = lying.place.covered(not lying.place.is_covered)

    @_free_move(lambda game: [each.number for each in game.lying if each.place.is_covered], number=NUMBERS)
    def peek(self, number: int) -> None:
        index = self.index_of(number)
        self.tell(f"looks at a face-down card in {self.called(self.lying[index].place)}")
        self.table.show(index, to=self.current)

    @_free_move(numbers, number=NUMBERS)
    def rotate(self, number: int) -> None:
        index = self.index_of(number)
        self.tell(
            f"turns {self.name_lying(index)} {'upright' if self.lying[index].is_turned else 'sideways'}"
        )
        self.lying[index].is_turned = not self.lying[index].is_turned

    def marks(self) -> list[tuple[int, int]]:
        return [(each.number, step) for each in self.lying for step in (-1, 1) if each.tokens + step >= 0]

    @_free_move(marks, number=NUMBERS, step=(-1, 1))
    def mark(self, number: int, step: int) -> None:
        index = self.index_of(number)
        self.lying[index].tokens += step
        deed = "puts a token on" if step > 0 else "takes a token off"
        self.tell(f"{deed} {self.name_lying(index)}, which has {self.lying[index].tokens}")

    # Many cards at once

    def gatherings(self) -> list[tuple[Place, Place]]:
        decks, discards = self.piles_in_reach(Kind.DECK), self.piles_in_reach(Kind.DISCARDS)
        found = [(pile, deck) for pile, deck in zip(discards, decks, strict=True) if self.pile_at(pile)]
        used = {each.place.covered(False) for each in self.lying}
        sources = [place for place in (MIDDLE, Place(Kind.AREA, self.current)) if place in used]
        sources += [Place(Kind.HAND, self.current)] if self.hands[self.current] else []
        return found + [(source, to) for source in sources for to in (*decks, *discards)]

    @_free_move(gatherings, source=_places, to=_places)
    def gather(self, source: Place, to: Place) -> None:
        what = f"{'all the cards in ' * source.is_on_table}{self.called(source)}"
        if source.is_on_table:
            for index in reversed(range(len(self.lying))):
                if self.lying[index].place.covered(False) == source:
                    del self.lying[index]
                    self.send(self.table, index, to)
        else:
            self.cards_at(source).give_all(self.pile_at(to))
        if to.kind is Kind.DECK:
            self.tell(f"shuffles {what} into {self.called(to)}")
            self.pile_at(to).shuffle()
        else:
            self.tell(f"puts {what} {self.whereto(to)}")

    @_free_move()
    def collect(self) -> None:
        self.tell("collects all the cards, and shuffles")
        self.lying.clear()
        heap = self.table
        for place in (*self.decks, *self.discards, *self.hands):
            place.give_all(heap)
        heap.shuffle()  # Or the decks that the cards go to would tell what each player had held.
        while heap:
            heap.deal(self.decks[self.deck_of(heap[0])])
        self.setup()

    # Dice and counters

    @_free_move(count=DICE_COUNTS, sides=DICE)
    def roll_(self, count: int, sides: int) -> None:
        self.dice = [self.roll(sides) for _ in range(count)]
        self.sides, self.roller, self.rolls = sides, self.current, self.rolls + 1
        total = f", which make {sum(self.dice)}" if count > 1 else ""
        self.tell(f"rolls {count}d{sides}: {_listed(self.dice)}{total}")

    def adjustments(self) -> list[tuple[int, int]]:
        return [(at, step) for at in range(len(self.counter_names) + len(self.shared)) for step in STEPS]

    @_free_move(adjustments, counter=range(2 * MOST_COUNTERS), step=STEPS)
    def count(self, counter: int, step: int) -> None:
        """The player's own counters come first, and then the table's."""
        name, own = (*self.counter_names, *self.shared_names)[counter], self.counters[self.current]
        values, at = (own, counter) if counter < len(own) else (self.shared, counter - len(own))
        values[at] += step
        self.tell(f"{'raises' if step > 0 else 'lowers'} {'their ' * (values is own)}{name} to {values[at]}")

    @_free_move()
    def end(self) -> None:
        self.is_done[self.current] = not self.is_done[self.current]
        self.tell("would like to end the game" if self.is_done[self.current] else "would like to play on")
        if all(self.is_done):
            self.finish(scores=[sum(counters[:1]) for counters in self.counters])


drawn_in(Sandbox, "playtable.games.sandbox.drawing")
