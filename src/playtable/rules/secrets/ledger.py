"""A game's account of its secrets: which there are, and who was shown what during the present move."""

from __future__ import annotations

from abc import ABC, abstractmethod

from playtable.compiler.digests import keeps_text
from playtable.compiler.primitives import wrapping_add, wrapping_multiply
from playtable.rules.flow.chance import Chance, Generator, derive_seed
from playtable.rules.flow.decisions import Decisions
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.observer import Observer
from playtable.rules.secrets.deal_constraints import DealConstraint, Fact, Mixing, Source
from playtable.rules.secrets.knowledge import Token, locate


class HiddenState(ABC):
    """Something that has tokens: a pack, or a secret value."""

    has_tokens = True
    """Whether tokens say all that it hides."""

    @abstractmethod
    def _redraw(self, seat: int, rng: Generator) -> None:
        """Replace whatever the seat has not seen by a guess."""

    @abstractmethod
    def _outline(self, digest: int) -> int:
        """Fold what everybody can see of it, such as the sizes of piles, into a digest."""

    def _deal_unseen(self, seat: int, chance: Chance) -> None:
        """Draw afresh by the game's own chance what the seat has not seen, knowing only the pools."""
        raise NotImplementedError

    def _all_tokens(self) -> list[Token]:
        return []

    def _name_cards(self, observer: Observer) -> None:
        """Tell an observer of its kinds of card, if it has any."""
        return

    @abstractmethod
    def _show_to(self, observer: Observer) -> None:
        """Have an observer look at all that its seat can see of it."""


class Dealer(ABC):
    """Puts off each shuffle of a face-down pile, and draws a card's kind only when it comes to matter.

    Ordinary play has none. A game tree has one, so that chance branches only on what is dealt.
    """

    @abstractmethod
    def defers(self, tokens: list[Token], viewers: int) -> bool:
        """Note that these tokens are to be shuffled, and say whether their order is left open."""

    @abstractmethod
    def decide(self, token: Token) -> None:
        """Draw a token's kind now, if it was left open."""


def folded_in(digest: int, number: int) -> int:
    return wrapping_add(wrapping_multiply(digest, 0x100000001B3), wrapping_add(number, 1))


class Ledger:
    """A game's hidden state, and who has learned what about it."""

    observer: Observer | None
    dealer: Dealer | None

    def __init__(self, decisions: Decisions) -> None:
        self.decisions = decisions
        self.hidden_states: list[HiddenState] = []
        self.token_count = 0
        self.disclosures = 0
        """How often somebody has learned something. A step that adds to it cannot be taken back."""
        self.may_wait = False
        """Whether a move can wait on a question. Only then is the rest kept."""
        self.epoch = 0
        self.facts: list[Fact] = []
        self.mixings: list[Mixing] = []
        self.hints = 0
        """A digest of what has been told about secret values during the present move."""
        self.constraints: list[DealConstraint] = []
        """While a move runs again for a sample, what must come out the same."""
        self.chance_at_last_action = 0
        """The chance hash when the last action was taken."""
        self.observer = None
        self.dealer = None
        self.is_running = False
        """Whether the rules are at work, and not merely being drawn or described."""
        self.inferring = 0
        """The seats that may infer more than the tokens say, as the rules used what they had not seen."""
        self.inferring_from_hands = 0
        """Likewise for what `rule_out` is meant to cover: reading hands, and losing track of mixed cards."""
        self.has_forgotten = False
        """Whether part of a shuffle group has been mixed again, so only the pools say what lies where."""
        self.has_sealed = False
        """Whether the present move has put a choice in a token."""
        self.clock = 0
        """Goes up whenever play goes on from a listing of moves, which shows something of what was listed."""

    def next_serial(self) -> int:
        self.token_count += 1
        return self.token_count

    @property
    def is_tracking(self) -> bool:
        """Nobody samples or looks at a playout, so there only who has seen what is kept up."""
        return not self.decisions.is_playing_out

    def begin_move(self) -> None:
        self.epoch = 0
        self.hints = 0
        self.facts.clear()
        self.mixings.clear()
        self.constraints.clear()

    def show(self, token: Token, seats: int) -> None:
        news = seats & ~token.seen
        token.seen |= seats
        if news and self.is_tracking:
            self.decide(token)
            self.disclosures += 1
            self.note_fact(token, token.kind, False, news)
            locate(token, news)
            if keeps_text() and self.observer is not None:
                self.observer.token_shown(token, news)

    def decide(self, token: Token) -> None:
        """Make sure that a token has its kind, which is about to be looked at."""
        if self.dealer is not None:
            self.dealer.decide(token)

    def announce(self, key: int, value: int, audience: int = EVERYONE) -> None:
        """Tell an observer of something that these seats learn, though no token shows it."""
        if keeps_text() and self.observer is not None:
            self.observer.announce(key, value, audience)

    def note_drawn(self, tokens: list[Token], first_serial: int) -> None:
        """Tell an observer that chance has just given these tokens their kinds."""
        if keeps_text() and self.observer is not None:
            self.observer.tokens_drawn(tokens, first_serial)

    def note_sealed(self, token: Token) -> None:
        """Note that the last action has just given this token its kind."""
        self.has_sealed = True
        if keeps_text() and self.observer is not None:
            self.observer.token_sealed(token)

    @property
    def is_observed(self) -> bool:
        return keeps_text() and self.observer is not None

    def note_reordered(self, tokens: list[Token], order: list[int]) -> None:
        """Tell an observer that each of these tokens takes the kind of the one at its place in `order`."""
        if keeps_text() and self.observer is not None:
            self.observer.kinds_reordered(tokens, order)

    def note_use(self, token: Token, *, is_listing: bool, is_in_hand: bool = False) -> None:
        """The rules use a token, so what they do next may tell those who have not seen it about it."""
        if not self.is_running:
            return
        self.decide(token)
        token.used_from = min(token.used_from, self.clock + int(is_listing))
        if keeps_text() and self.observer is not None and not is_listing:
            self.observer.token_used(token)
        if is_in_hand:
            self.inferring_from_hands |= ~token.seen
        else:
            self.inferring |= ~token.seen

    def note_secret_action(self) -> None:
        """A move has ended with an action still hidden. Unless a token holds it, it may have moved any."""
        if self.has_sealed:
            return
        for hidden in self.hidden_states:
            for token in hidden._all_tokens():
                token.used_from = 0

    def is_exchangeable(self, seat: int) -> bool:
        """Whether the past tells a seat nothing of the tokens that it has not seen, but for their pools."""
        for hidden in self.hidden_states:
            if not hidden.has_tokens:
                return False
            for token in hidden._all_tokens():
                if token.used_from <= self.clock and not token.is_seen_by(seat):
                    return False
        return len(self.hidden_states) > 0

    def deal_unseen(self, seat: int, chance: Chance) -> None:
        for hidden in self.hidden_states:
            if hidden.has_tokens:
                hidden._deal_unseen(seat, chance)

    def note_fact(self, token: Token, kind: int, is_denial: bool, seats: int) -> None:
        if self.may_wait and self.is_tracking:
            self.facts.append(Fact(token.serial, kind, is_denial, seats))

    def note_reading(self, token: Token) -> None:
        """The rules look at a token. If the mover has not seen it, what they do next may give it away."""
        actor = self.decisions.last_actor
        if actor >= 0 and not token.is_seen_by(actor) and not self.decisions.asking:
            self.disclosures += 1

    def note_mixing(self, tokens: list[Token], *, by_chance: bool, is_fresh: bool = False) -> None:
        if self.may_wait and self.is_tracking:
            self.epoch += int(by_chance)
            sources = [Source(token.serial, token.kind, token.seen, token.allowed) for token in tokens]
            self.mixings.append(Mixing(len(self.facts), sources, self.epoch if by_chance else 0, is_fresh))

    def constraints_on(self, token: Token) -> list[DealConstraint]:
        return [
            constraint
            for constraint in self.constraints
            if constraint.serial == token.serial and constraint.epoch == self.epoch
        ]

    def name_cards(self, observer: Observer) -> None:
        for hidden in self.hidden_states:
            hidden._name_cards(observer)

    def show_to(self, observer: Observer) -> None:
        for hidden in self.hidden_states:
            hidden._show_to(observer)

    def redraw(self, seat: int, rng: Generator) -> None:
        for hidden in self.hidden_states:
            hidden._redraw(seat, rng)

    def guessing_rng(self) -> Generator:
        """The generator by which to guess what chance has just hidden."""
        return Generator(derive_seed(self.decisions.guess_seed, self.epoch))

    def witnessed_by(self, seat: int, digest: int) -> int:
        digest = folded_in(digest, self.hints)
        for hidden in self.hidden_states:
            digest = hidden._outline(digest)
        for fact in self.facts:
            if fact.seats >> seat & 1:
                digest = folded_in(folded_in(digest, fact.serial), 2 * fact.kind + int(fact.is_denial))
        return digest
