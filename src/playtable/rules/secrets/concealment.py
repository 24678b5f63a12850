"""What the flow hides without being told to: actions that name a secret, and having nothing to play.

Every decision here rests on what all seats know, such as that the rules have read a hand, and never on what
the hand holds. Otherwise being hidden, or being asked, would itself give the secret away.

A game recorded in format 1 was played without any of this, and goes on without it.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from playtable.compiler.primitives import Constant
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.plan import NONE
from playtable.rules.secrets.knowledge import Token

if TYPE_CHECKING:
    from playtable.rules.flow.loop import Flow

# Flags that say which actions of a move or hook are secret.
SECRET_CHOICES: Final = 1
"""Answers to `choose`, `may_choose` and `choose_several`."""
SECRET_NUMBERS: Final = 2
SECRET_CONFIRMATIONS: Final = 4
SECRET_AFTER_READING: Final = 8
"""Any answer, once the rules have read something unseen."""
SECRET_MOVE: Final = 16
SECRET_MOVE_IF_IT_ASKS: Final = 32
"""With no question in between, `give` or `set` hides the move, from just the right seats."""
READS_PLAIN_SECRET: Final = 64
"""It reads a shuffled list or a secret `_` attribute, so what it did must not be tried and taken back."""

NO_PACK: Final = 1 << 62
"""In `unseen_reads`, a secret that is no card. Each pack has one of the lower bits."""


@dataclass(frozen=True, eq=False)
class MoveFlags(Constant):
    """The flags of the move whose action numbers run from `first` up to, but not including, `end`."""

    first: int
    end: int
    flags: int


@dataclass(frozen=True, eq=False)
class Policy(Constant):
    """What one game needs hidden. `secrets.policy` works it out when the game is loaded."""

    is_active: bool = False
    """Whether the flow has anything to do at the start and end of a move."""
    moves: tuple[MoveFlags, ...] = ()
    hook_flags: int = 0
    packs_by_answer: dict[int, int] = field(default_factory=dict)
    """For each answer that is a card, by number, the bits of the packs that have it."""
    answer_by_card: dict[int, int] = field(default_factory=dict)
    standing_reads: int = 0
    """`NO_PACK` if questions or reactions come from secrets in plain attributes, which are read unnoticed."""
    skip: int = NONE
    """The number of the action that an active seat takes when it secretly has no move."""
    declares_proofs: bool = False
    """Whether the rules call `rule_out` or `tell`."""
    words_use_cards: bool = False
    """Whether the log or a prompt may name something hidden. Compiled play does not notice when they do."""
    asks_over_hidden_chance: bool = False
    """Whether a waiting move may hold in a variable an outcome of chance that nobody was told."""
    adds_by_chance: bool = False
    """Whether the rules' own chance decides which loose card is added where."""
    adds_drawn_cards: bool = False
    """Whether a card that is drawn to no place may then be added to one."""
    keeps_drawn_cards: bool = False
    """Whether such a card may go into a `Secret` or a `_` attribute. Then none is ever turned over."""
    secret_attributes: frozenset[str] = frozenset()
    """The attributes beginning with `_` that may hold something unseen."""
    redacted_attributes: frozenset[str] = frozenset()
    """Those that a drawing may not show. It may show a die rolled in play, and what follows from it."""


class Concealment:
    """What the running move or hook has read, and so must hide."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.policy = Policy()
        self.flags = 0
        self.unseen_reads = 0
        """The packs of which a card was read that not everybody knows, as bits."""
        self.unseen_count = 0
        """At least as many as the cards so read."""
        self.drawn: list[Token] = []
        """Cards that are drawn but not yet turned over, since they may be on their way to a hand."""
        self.mixed_at = 0
        """The hash of chance when loose cards were last mixed."""

    @property
    def is_on(self) -> bool:
        return self.flow.record_format != 1

    @property
    def follows_use(self) -> bool:
        """Whether `Token.used_from` is kept up. Rules that declare their proofs do without, for speed."""
        return not self.policy.declares_proofs and self.is_on

    @property
    def has_read_unseen(self) -> bool:
        return self.unseen_reads | self.policy.standing_reads != 0 and self.is_on

    def note_unseen(self, pack_bit: int, count: int) -> None:
        if self.policy.is_active:
            self.unseen_reads |= pack_bit
            self.unseen_count += count

    def forget_reads(self) -> None:
        self.unseen_reads = self.unseen_count = 0

    def begin_move(self, seat: int, number: int) -> None:
        self.forget_reads()
        self.flags = 0
        for move in self.policy.moves:
            if move.first <= number < move.end and self.is_on:
                self.flags = move.flags
                if move.flags & SECRET_MOVE:
                    self.flow.decisions.hide_action(1 << seat)
                if move.flags & READS_PLAIN_SECRET:
                    self.flow.secrets.disclosures += 1

    def begin_hook(self) -> None:
        """Close the move or hook that has just run. Whatever runs next is a hook."""
        self.forget_reads()
        self.flags = self.policy.hook_flags if self.is_on else 0
        if self.policy.adds_drawn_cards and not self.policy.keeps_drawn_cards:
            self._show_drawn(EVERYONE)
            self.drawn.clear()

    def _show_drawn(self, seats: int) -> None:
        for token in self.drawn:
            self.flow.secrets.show(token, seats)

    def end_turn(self) -> None:
        """Note that the hooks between turns are about to run, in case they read a plain secret."""
        if self.policy.hook_flags & READS_PLAIN_SECRET and self.is_on:
            self.flow.secrets.disclosures += 1

    def before_question(self, seat: int) -> None:
        if self.flags & SECRET_MOVE_IF_IT_ASKS:
            self.flags &= ~SECRET_MOVE_IF_IT_ASKS
            self.flow.decisions.hide_action(1 << self.flow.current)
        if self.policy.adds_drawn_cards and not self.policy.keeps_drawn_cards:
            self._show_drawn(1 << seat)

    def after_answer(self, seat: int, kind: int, is_from_hand: bool) -> None:
        """Hide an answer that may name a secret. One that names a card is shown when that card is.

        Args:
            kind: The flag for this kind of question.
        """
        decisions = self.flow.decisions
        if not self.policy.is_active or decisions.last_actor < 0:
            return
        number = decisions.journal[decisions.cursor - 1]
        packs = self.policy.packs_by_answer.get(number, 0)
        if packs and (is_from_hand or (self.is_on and self._may_offer_unseen_cards(packs))):
            decisions.hide_action(1 << seat, NONE if self.flags & kind else number)
        elif self.flags & kind or (self.flags & SECRET_AFTER_READING and self.has_read_unseen):
            decisions.hide_action(1 << seat)

    def _may_offer_unseen_cards(self, packs: int) -> bool:
        """More cards than were read cannot have come from a hand: "name any card" is asked in the open."""
        cards = sum(number in self.policy.packs_by_answer for number in self.flow.decisions.offered)
        return packs & self.unseen_reads != 0 and cards <= self.unseen_count

    def card_shown(self, card_id: int) -> None:
        """Show the answer that named a card, now that all have seen the card move."""
        decisions = self.flow.decisions
        if card_id in self.policy.answer_by_card:
            decisions.reveal_choice_of(self.policy.answer_by_card[card_id])

    def card_given(self, card_id: int) -> None:
        """Keep the answer that named a card secret for good, even if a copy of it is played later."""
        decisions = self.flow.decisions
        if card_id in self.policy.answer_by_card and self.is_on:
            decisions.seal_choice_of(self.policy.answer_by_card[card_id])
