"""The piles, hands and slots that a pack's cards lie in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from playtable.compiler.digests import atom_digest, keeps_text
from playtable.compiler.primitives import Bits, bit, is_compiled, lowest_bit, without_lowest_bit
from playtable.errors import RulesError
from playtable.rules.events import CardsMoved, Event, Revealed, Shuffled
from playtable.rules.flow.log import EVERYONE, SPECTATOR, Trace
from playtable.rules.secrets.concealment import Concealment
from playtable.rules.secrets.knowledge import Token
from playtable.rules.secrets.loose_cards import index_of_kind, take_loose
from playtable.rules.secrets.packs import Pack

T = TypeVar("T")


def card_id(pack: Pack[T], kind: int) -> int:
    """Return a number for a kind of card that no other pack uses."""
    return pack._tokens[0].serial + kind


def pack_bit(pack: Pack[T]) -> int:
    """Return a pack's bit in `Concealment.unseen_reads`. Packs that share one only hide a little more."""
    return 1 << pack._tokens[0].serial % 61


class Place(Generic[T]):
    """A place where some of a pack's cards lie: the base of `Pile`, `Hand` and `Slot`.

    The rules can always read it, with `len`, `in` or a loop. That shows its cards to nobody.
    """

    pack: Pack[T]

    def __init__(self, pack: Pack[T], viewers: int) -> None:
        pack._game._flow.require_construction("A pile, hand or slot")
        self.pack = pack
        self._viewers = viewers
        self._tokens: list[Token] = []
        pack._places.append(self._tokens)
        if viewers != EVERYONE:
            pack._covered.append(self._tokens)
        self.trace_key = pack._tokens[0].serial << 20 | len(pack._places)

    @property
    def _concealment(self) -> Concealment:
        return self.pack._game._flow.concealment

    def __len__(self) -> int:
        return len(self._tokens)

    def __contains__(self, card: object) -> bool:
        self._note_reading_all()
        return any(self._card(token) == card for token in self._tokens)

    def __str__(self) -> str:
        """Write the cards as a spectator sees them, so that a log line cannot give them away."""
        return " ".join("?" if card is None else str(card) for card in self.known_to(None)) or "-"

    __repr__ = __str__

    def _note_unseen(self, count: int) -> None:
        """Note that the rules have read so many cards here that not everybody knows."""
        if self._concealment.policy.is_active:
            self._concealment.note_unseen(pack_bit(self.pack), count)

    def _note_reading_all(self) -> None:
        self._note_reading()
        if self._concealment.policy.is_active and any(token.seen != EVERYONE for token in self._tokens):
            self._note_unseen(len(self._tokens))

    def _read(self, token: Token) -> T:
        self._note_reading_of(token)
        if token.seen != EVERYONE:
            self._note_unseen(1)
        return self._card(token)

    def _note_reading(self) -> None:
        if self.pack._ledger.is_tracking:
            for token in self._tokens:
                self._note_reading_of(token)

    def _note_reading_of(self, token: Token) -> None:
        is_listing = self.pack._game._flow.is_listing
        self.pack._ledger.note_use(token, is_listing=is_listing, is_in_hand=isinstance(self, Hand))
        if not is_listing:
            self.pack._ledger.note_reading(token)

    def _card(self, token: Token) -> T:
        return self.pack.cards[token.kind]

    def known_to(self, seat: int | None) -> list[T | None]:
        """Return the cards as a seat knows them, with None for each that it does not.

        Args:
            seat: A seat, or None for a spectator.
        """
        looker = self._looker(seat)
        return [self._card(token) if token.is_seen_by(looker) else None for token in self._tokens]

    def _looker(self, seat: int | None) -> int:
        if seat is None:
            return SPECTATOR
        if self._viewers != EVERYONE and self._tokens:
            self._note_unseen(len(self._tokens))
        return seat

    def _receive(self, token: Token, on_top: bool) -> None:
        if on_top:
            self._tokens.insert(0, token)
        else:
            self._tokens.append(token)
        self.pack._ledger.show(token, self._viewers)

    def _send(self, token: Token, to: Place[T] | None, on_top: bool) -> None:
        if to is None:
            self.pack._ledger.show(token, EVERYONE)
            self.pack._box.append(token)
        elif to.pack is not self.pack:
            raise RulesError("These piles belong to different packs, so no card can pass between them.")
        else:
            to._receive(token, on_top)
        if not is_compiled():
            self._trace(CardsMoved, token, token.seen, self.trace_key, 0 if to is None else to.trace_key)

    def _trace(self, kind: type[Event], token: Token, audience: int, source: int, target: int = 0) -> None:
        is_picked = kind is CardsMoved and isinstance(self, Hand) and audience != EVERYONE
        self.pack._ledger.decisions.log_trace(
            Trace(kind, source, target, self._card(token), is_picked), audience
        )

    def _take(self, card: T) -> Token:
        """Take a card by name. Those who cannot see here do not learn which of the unknown ones went."""
        ledger = self.pack._ledger
        inferring = ledger.inferring
        self._note_reading()
        # Taking a card by name is a play, as from a hand, so rules that declare their proofs cover it.
        ledger.inferring_from_hands |= ledger.inferring & ~inferring
        ledger.inferring = inferring
        kind = self.pack._numbers.get(card, -1)
        index = index_of_kind(self._tokens, kind)
        if index < 0:
            raise RulesError(f"{card} is not in this {type(self).__name__.lower()}.")
        tokens = self._tokens
        if self._viewers == EVERYONE:
            return tokens.pop(index)
        last = self._mix_around(index)
        if keeps_text() and ledger.is_observed:
            ledger.note_reordered(tokens[index : last + 1], [*range(1, last + 1 - index), 0])
        for place in range(index, last):
            tokens[place].kind = tokens[place + 1].kind
        tokens[last].kind = kind
        return tokens.pop(last)

    def _mix_around(self, index: int) -> int:
        """Mix a card with the neighbours that the same seats know, and give the place of the last one."""
        tokens, seen = self._tokens, self._tokens[index].seen
        first = last = index
        if seen != EVERYONE:
            while first > 0 and tokens[first - 1].seen == seen:
                first -= 1
            while last + 1 < len(tokens) and tokens[last + 1].seen == seen:
                last += 1
        if first < last:
            self.pack._mix(tokens[first : last + 1], seen, is_shuffle=False)
        return last

    def add(self, card: T, *, on_top: bool = False) -> None:
        """Put in a card that is in no place, at the bottom unless `on_top`.

        Everybody sees which, unless the card has just been drawn or the rules' own chance chose it.

        Raises:
            RulesError: If no such card is loose.
        """
        token = take_loose(self.pack, card, is_face_up=self._viewers == EVERYONE)
        self._receive(token, on_top)
        if token.seen == EVERYONE:
            self._reveal_choice_of(token)
        if is_compiled():
            return
        if token.seen != EVERYONE and self._concealment.policy.adds_by_chance:
            # Where chance chooses the places, even the order in which they get their cards could tell.
            self.pack._ledger.decisions.log_trace(Trace(None, is_secret=True))
        else:
            self._trace(CardsMoved, token, token.seen, 0, self.trace_key)

    def add_all(self, cards: Iterable[T] | None = None) -> None:
        """Add each of these cards, or by default every card of the pack that is in no place."""
        if cards is not None:
            for card in cards:
                self.add(card)
            return
        while self.pack._box:
            self._receive(self.pack._box.pop(0), False)

    def play(self, card: T, to: Place[T] | None = None, *, on_top: bool = False) -> None:
        """Take out a card for all to see, and put it in another place or in none.

        Raises:
            RulesError: If the card is not here.
        """
        token = self._take(card)
        self.pack._ledger.show(token, EVERYONE)
        self._reveal_choice_of(token)
        self._send(token, to, on_top)

    def give(self, card: T, to: Place[T], *, on_top: bool = False) -> None:
        """Move a card without showing it. The action that chose it is hidden from those who cannot see it.

        Raises:
            RulesError: If the card is not here, or `to` belongs to another pack.
        """
        token = self._take(card)
        audience = token.seen or to._viewers
        self._send(token, to, on_top)
        if token.seen == EVERYONE:
            self._reveal_choice_of(token)
        else:
            self.pack._ledger.decisions.hide_action(audience)
            self.pack._ledger.note_sealed(token)
            if self.pack._ledger.decisions.secret_actions:
                self._concealment.card_given(card_id(self.pack, token.kind))

    def _reveal_choice_of(self, token: Token) -> None:
        if self.pack._ledger.decisions.secret_actions:
            self._concealment.card_shown(card_id(self.pack, token.kind))

    def give_all(self, to: Place[T] | None = None) -> None:
        """Move every card, in order, to the bottom of another place. With none, they are turned over."""
        tokens = self._tokens.copy()
        self._tokens.clear()
        for token in tokens:
            self._send(token, to, False)

    def show_all(self, to: int | Iterable[int] | None = None) -> None:
        """Show the cards to some seats, or to everybody."""
        seats = self.pack._game._flow.audience(to)
        for token in self._tokens:
            token.used_from = 0  # Who is shown a card may depend on something hidden.
            self.pack._ledger.show(token, seats)
            if not is_compiled():
                self._trace(Revealed, token, seats, self.trace_key)

    def shuffle(self) -> None:
        """Put the cards in a random order, which only those who can see this place know."""
        self.pack._shuffle(self._tokens, self._viewers)
        if not is_compiled() and len(self._tokens) > 1 and not isinstance(self, Hand):
            self.pack._ledger.decisions.log_trace(Trace(Shuffled, self.trace_key))

    def rule_out(self, test: Callable[[T], bool]) -> None:
        """Tell everybody that no card now here passes a test.

            hand.rule_out(lambda card: card.suit is led)

        Raises:
            RulesError: If one does.
        """
        if self.pack._ledger.is_tracking:
            self._rule_out(self._tokens, self.pack._kinds_where(test))

    def _rule_out(self, tokens: list[Token], kinds: Bits) -> None:
        ledger = self.pack._ledger
        if keeps_text() and tokens:
            ledger.announce(tokens[0].serial, atom_digest(kinds))
        for token in tokens:
            ledger.decide(token)
            if kinds & bit(token.kind):
                raise RulesError(f"`rule_out` was told that {self._card(token)} is not here, but it is.")
            news = token.allowed & kinds
            token.allowed &= ~kinds
            if news and token.seen != EVERYONE:
                ledger.disclosures += 1
                while news and ledger.may_wait:
                    ledger.note_fact(token, lowest_bit(news), True, EVERYONE)
                    news = without_lowest_bit(news)


class Pile(Place[T]):
    """Cards in order, with the top one at 0. Make it in `__init__`.

    Whoever has seen a card goes on knowing it wherever it moves, until it is shuffled.

    Args:
        face_up: Whether everybody sees the cards.
        seen_by: The seats that see them otherwise.
    """

    def __init__(self, pack: Pack[T], *, face_up: bool = False, seen_by: int | Iterable[int] = ()) -> None:
        super().__init__(pack, EVERYONE if face_up else pack._game._flow.audience(seen_by))

    def __iter__(self) -> Iterator[T]:
        for token in self._tokens:
            yield self._read(token)

    def __getitem__(self, index: int) -> T:
        return self._read(self._tokens[index])

    def is_known(self, index: int, seat: int | None = None) -> bool:
        """Say whether a seat, or by default everybody, knows the card at this place."""
        return self._tokens[index].is_seen_by(SPECTATOR if seat is None else seat)

    def _pop(self, index: int) -> Token:
        if not self._tokens:
            raise RulesError("This pile is empty. Test it first: `if pile:`.")
        token, concealment = self._tokens.pop(index), self._concealment
        if concealment.policy.is_active and token.seen == EVERYONE and concealment.is_on:
            self._reveal_choice_of(token)
        return token

    def draw(self, to: Place[T] | None = None, *, index: int = 0, on_top: bool = False) -> T:
        """Move the top card, or the one at `index`, to another place, and return it.

        Those who can see that place see the card. With no place, it is turned over for everybody.

        Raises:
            RulesError: If the pile is empty.
        """
        token, concealment = self._pop(index), self._concealment
        if not concealment.is_on:
            self.pack._ledger.show(token, EVERYONE)
        if to is None and concealment.policy.adds_drawn_cards and token.seen != EVERYONE:
            self.pack._box.append(token)
            concealment.drawn.append(token)
            if not is_compiled():
                self._trace(CardsMoved, token, token.seen, self.trace_key)
        else:
            self._send(token, to, on_top)
        return self._read(token)

    def deal(self, to: Place[T], count: int = 1, *, index: int = 0, on_top: bool = False) -> None:
        """Move cards one by one, face down, from the top or from `index`. `to` may be this pile."""
        for _ in range(count):
            self._send(self._pop(index), to, on_top)

    def show(self, index: int = 0, to: int | Iterable[int] | None = None) -> T:
        """Show a card where it lies, to some seats or by default to everybody, and return it."""
        seats = self.pack._game._flow.audience(to)
        self.pack._ledger.show(self._tokens[index], seats)
        if not is_compiled():
            self._trace(Revealed, self._tokens[index], seats, self.trace_key)
        return self[index]

    def reorder(self, order: Sequence[int]) -> None:
        """Rearrange the top cards for all to follow: the card at `order[i]` comes to place `i`."""
        if sorted(order) != list(range(len(order))):
            raise RulesError(f"`reorder` needs each of the places 0 to {len(order) - 1} once.")
        self._tokens[: len(order)] = [self._tokens[place] for place in order]

    def tell(self, index: int, test: Callable[[T], bool]) -> bool:
        """Tell everybody whether the card at a place passes a test, and nothing more. Return the answer."""
        inferring = self.pack._ledger.inferring
        self._note_reading_of(self._tokens[index])
        passes = test(self._card(self._tokens[index]))
        self.pack._ledger.inferring = inferring  # The token keeps all that this use gives away.
        if self.pack._ledger.is_tracking:
            kinds = self.pack._kinds_where(test)
            self._rule_out([self._tokens[index]], self.pack._every_kind & ~kinds if passes else kinds)
        return passes


class Hand(Place[T]):
    """Cards in no order, which only their owner sees. A loop gives them in the pack's order.

    Args:
        owner: A seat, or several.
    """

    def __init__(self, pack: Pack[T], owner: int | Iterable[int]) -> None:
        pack._hands.append(len(pack._places))
        super().__init__(pack, pack._game._flow.audience(owner))

    def __iter__(self) -> Iterator[T]:
        self._note_reading_all()
        kinds: Bits = 0
        for token in self._tokens:
            kinds |= bit(token.kind)
        has_copies = kinds.bit_count() < len(self._tokens)
        held = [token.kind for token in self._tokens] if has_copies else None
        while kinds:
            kind = lowest_bit(kinds)
            kinds = without_lowest_bit(kinds)
            for _ in range(1 if held is None else held.count(kind)):
                yield self.pack.cards[kind]

    def known_to(self, seat: int | None) -> list[T | None]:
        kinds = self._known_kinds(self._looker(seat))
        known: list[T | None] = [self.pack.cards[kind] for kind in sorted(kinds)]
        return known + [None] * (len(self) - len(known))

    def _known_kinds(self, looker: int) -> list[int]:
        kinds = [token.kind for token in self._tokens if token.is_seen_by(looker)]
        for token in self._tokens:
            group = token.shuffle_group
            if (
                group is not None
                and group.tokens[0] is token
                and all(other in self._tokens for other in group.tokens)
            ):
                kinds += [member.kind for member in group.members if member.seats >> looker & 1]
        return kinds

    def _mix_around(self, index: int) -> int:
        self.pack._mix(self._tokens, self._viewers, is_shuffle=False)
        return len(self._tokens) - 1

    def _sort(self) -> None:
        """Sort the cards before they are shown, since their order would tell how they came."""
        kinds = sorted(token.kind for token in self._tokens)
        self._mix_around(0)
        tokens = self._tokens
        if keeps_text() and self.pack._ledger.is_observed:
            self.pack._ledger.note_reordered(
                tokens, sorted(range(len(tokens)), key=lambda at: tokens[at].kind)
            )
        for index, token in enumerate(tokens):
            token.kind = kinds[index]

    def give_all(self, to: Place[T] | None = None) -> None:
        if to is None or to._viewers == EVERYONE:
            self._sort()
        super().give_all(to)

    def show_all(self, to: int | Iterable[int] | None = None) -> None:
        if any(token.seen != EVERYONE for token in self._tokens):
            self._sort()
        super().show_all(to)

    def lose_at_random(self, to: Place[T] | None = None) -> T:
        """Move a random card to another place, or with none turn it over, and return it.

        Raises:
            RulesError: If the hand is empty.
        """
        if not self._tokens:
            raise RulesError("This hand is empty. Test it first: `if hand:`.")
        self._sort()
        self.shuffle()
        token = self._tokens.pop()
        self._send(token, to, False)
        if token.seen != EVERYONE:
            self._note_unseen(1)
        return self._card(token)


class Slot(Pile[T]):
    """A place for one card, face down unless `face_up`, or to the seats `seen_by`."""

    @property
    def card(self) -> T | None:
        """The card here, or None."""
        return self[0] if self._tokens else None

    def _receive(self, token: Token, on_top: bool) -> None:
        if self._tokens:
            raise RulesError("This slot already holds a card. Move that one away first.")
        super()._receive(token, on_top)
