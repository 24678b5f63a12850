"""Noting all that one seat observes during a move. The compiler takes this whole."""

from __future__ import annotations

from typing import Any, Final

from playtable.compiler.digests import atom_digest, combine
from playtable.compiler.primitives import wrapping_add
from playtable.engine.sampling.digester import Blinds, Digester
from playtable.engine.sampling.tape import ACTION, ACTION_DRAWS, PLACE, TapedChance
from playtable.rules.flow.ending import PLAYING
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.loop import Flow
from playtable.rules.flow.observer import Observer
from playtable.rules.flow.questions import can_act
from playtable.rules.secrets.knowledge import Token

SHOWN: Final = 1
"""The key under which a move's shown cards are noted, in no order."""
_LINE, _ACTION, _FLOW, _OFFER, _KEEPERS = range(2, 7)
_MOST_DETAILED_ACTIONS: Final = 40
_AVOIDED_BITS: Final = 24
_NO_DRAW: Final = -1


def any_action(bits: int, avoided: int | None = None) -> int:
    """Return a tape's word for whichever legal action 32 random bits pick, if possible not `avoided`."""
    low = 0 if avoided is None else avoided % (1 << _AVOIDED_BITS) << 1 | 1
    return -(bits + 1 << _AVOIDED_BITS + 1 | low)


class SeatObserver(Observer):
    """Observes for one seat, and makes the actions of a tape.

    It also follows which of a pack's shuffles still hide anything, so that the others need not be varied.

    Args:
        first_serials: For each token's serial, the first serial of its pack, or else 0.
    """

    def __init__(self, blinds: Blinds, first_serials: list[int]) -> None:
        self.digester = Digester(blinds)
        self.chance = TapedChance(self.digester)
        self.seat = 0
        self.move = -1
        self.digest = 0
        """Of the move's observations."""
        self.last_total = 0
        self.looks = 0
        self.lines = 0
        self.planned: list[int] = []
        """The entries of the actions that the move is to make."""
        self.waits = False
        self.actions: list[int] = []
        """The entries of those that it has made."""
        self.pack_of = [serial << 32 for serial in first_serials]
        """By a token's serial, a number that tells its kinds from those of other packs."""
        self.draw_of = [_NO_DRAW] * len(first_serials)
        """By a token's serial, the draw that hid it from the seat."""
        self.place_of = [0] * len(first_serials)
        self.action_of = [_NO_DRAW] * len(first_serials)
        """By a token's serial, the action that sealed it."""
        self.hidden_by: dict[int, int] = {}
        """How many tokens each draw still hides. One that a later shuffle has split stays here for good."""
        self.unseen = 0
        self.transcript: list[int] = []
        """The tapes of the moves replayed, as they turned out."""
        self.first_miss: list[int] = []
        """The details of the first of them that did not fit."""
        self.used: list[int] = []
        """The draw and the place of each unseen token that the rules read while details were kept."""

    def begin_again(self) -> None:
        """Forget the moves so far, so that the next is move 0."""
        self.move, self.last_total = -1, 0
        self.hidden_by.clear()
        for serial in range(len(self.draw_of)):
            self.draw_of[serial] = self.action_of[serial] = _NO_DRAW

    def begin_move(self, is_detailed: bool) -> None:
        self.move += 1
        self.digest = self.looks = self.lines = 0
        self.planned.clear()
        self.actions.clear()
        self.chance.begin_move()
        self.digester.is_detailed = is_detailed
        self.digester.details.clear()

    # Acting

    def act(self, flow: Flow, seat: int) -> None:
        """Put the next planned action in the journal or, if it is not among those listed, a random one."""
        offered, at = flow.decisions.offered, len(self.actions)
        number = self.planned[at + 1] if at < len(self.planned) else -1
        if number < -1:
            code = -number
            index = (code >> _AVOIDED_BITS + 1) % len(offered)
            if code & 1 and (offered[index] ^ code >> 1) % (1 << _AVOIDED_BITS) == 0:
                index = (index + 1 + self.chance.below(max(1, len(offered) - 1))) % len(offered)
            number = offered[index]
        elif number not in offered:
            number = offered[self.chance.below(len(offered))]
        flow.decisions.note(seat, number)
        self.actions.append(seat)
        self.actions.append(number)
        self.actions.append(len(offered))

    def question_asked(self, flow: Flow, seat: int, prompt: int) -> None:
        key = self._look_at_position(flow)
        self.announce(combine(key, _OFFER), combine(seat, 1), EVERYONE)
        if seat == self.seat:
            self.announce(combine(key, _LINE), prompt, EVERYONE)
            self._note_offer(flow, key)
        if len(self.actions) < len(self.planned) or not self.waits:
            self.act(flow, seat)

    def end_move(self, flow: Flow, first_step: int) -> None:
        """Note the actions that the seat saw and, unless a question waits, the position after them."""
        for index in range(len(self.actions) // ACTION):
            at, is_hidden = index * ACTION, False
            for secret in flow.decisions.secret_actions:
                is_hidden |= secret.step == first_step + index and not self.sees(secret.audience)
            if not is_hidden:
                self.actions[at + 2] = 0
            seen = -1 if is_hidden else self.actions[at + 1]
            self.announce(combine(_ACTION, index), combine(self.actions[at], seen), EVERYONE)
        if flow.decisions.asking:
            return
        key = self._look_at_position(flow)
        if flow.ending.outcome != PLAYING:
            digest = flow.ending.outcome
            for seat in range(flow.seat_count):
                self.announce(combine(key, seat), combine(flow.ending.winners >> seat & 1, _FLOW), EVERYONE)
            for score in flow.ending.scores:
                digest = combine(digest, atom_digest(score))
            self.announce(combine(key, _OFFER), digest, EVERYONE)
            return
        for seat in range(flow.seat_count):
            if can_act(flow, seat):
                self.announce(combine(key, _OFFER), combine(seat, 0), EVERYONE)
                if seat == self.seat:
                    self._note_offer(flow, key)

    def _note_offer(self, flow: Flow, key: int) -> None:
        offered, digest = flow.decisions.offered, 0
        for number in offered:
            digest = combine(digest, number)
            if len(offered) <= _MOST_DETAILED_ACTIONS:
                self.digester.detail(key, combine(number, _OFFER))
        self.announce(key, digest, EVERYONE)

    # Observing

    def sees(self, audience: int) -> bool:
        return audience >> self.seat & 1 == 1

    def announce(self, key: int, value: int, audience: int) -> None:
        if self.sees(audience):
            self.digest = wrapping_add(self.digest, combine(key, self.digester.detail(key, value)))

    def line_logged(self, text: int, audience: int) -> None:
        if self.sees(audience):
            self.lines += 1
            self.announce(combine(combine(_LINE, self.looks), self.lines), text, audience)

    def token_shown(self, token: Token, audience: int) -> None:
        if self.sees(audience):
            self.announce(SHOWN, self._card(token), audience)
            self._release(token)

    def look(self, key: int, value: int) -> None:
        self.digester.note(combine(_KEEPERS, key), value)

    def look_at_tokens(self, key: int, tokens: list[Token], is_ordered: bool) -> None:
        digester, key = self.digester, combine(_KEEPERS, key)
        digest = len(tokens)
        last = -1
        for place, token in enumerate(tokens):
            if token.seen >> self.seat & 1 == 0:
                self.unseen += 1
                continue
            card, where = self._card(token), place if is_ordered else -1
            digest = wrapping_add(digest, combine(where, card))
            # A supply of like cards would swamp the details.
            if digester.is_detailed and (card != last or not is_ordered):
                digester.detail(combine(key, where), card)
            last = card
        digester.note(key, digest)

    def _card(self, token: Token) -> int:
        return self.pack_of[token.serial] + token.kind

    def _look_at_position(self, flow: Flow) -> int:
        """Note what has changed in the seat's view, and return a key for this moment of the move."""
        digester = self.digester
        digester.total = self.unseen = 0
        digester.visit_game(flow.game, 0)
        flow.secrets.show_to(self)
        active = flow.active_seat(self.seat)
        turn = combine(combine(flow.phase_index, flow.turn_number), combine(flow.turn_owner, flow.eliminated))
        digester.note(_FLOW, combine(turn, -1 if active is None else active.stage))
        self.looks += 1
        key = combine(_FLOW, self.looks)
        self.digest = wrapping_add(self.digest, combine(key, digester.total ^ self.last_total))
        self.last_total = digester.total
        return key

    # Which draws still matter

    def card_named(self, card: Any, first_serial: int, kind: int) -> None:
        self.chance.cards[self.digester.digest_of(card)] = (first_serial << 32) + kind

    def token_used(self, token: Token) -> None:
        if self.digester.is_detailed and self.draw_of[token.serial] != _NO_DRAW:
            self.used.append(self.draw_of[token.serial])
            self.used.append(self.place_of[token.serial])

    def token_sealed(self, token: Token) -> None:
        index = len(self.actions) // ACTION - 1
        self.action_of[token.serial] = self.move * PLACE + ACTION_DRAWS + index if index >= 0 else _NO_DRAW

    def kinds_reordered(self, tokens: list[Token], order: list[int]) -> None:
        for origins in (self.draw_of, self.place_of, self.action_of):
            before = [origins[token.serial] for token in tokens]
            for place, token in enumerate(tokens):
                origins[token.serial] = before[order[place]]

    def tokens_drawn(self, tokens: list[Token], first_serial: int) -> None:
        drawn, at = self.chance.drawn, self.chance.last_entry
        if first_serial > 0:
            drawn[at + 1] = 1
            for place, token in enumerate(tokens):
                drawn[at + 2 + len(tokens) + drawn[at + 2 + place]] = self._card(token)
        taken: dict[int, int] = {}
        for token in tokens:
            if (earlier := self.draw_of[token.serial]) != _NO_DRAW:
                taken[earlier] = taken.get(earlier, 0) + 1
        for earlier, count in taken.items():
            if count == self.hidden_by[earlier]:
                self._spend(earlier)
        draw, hidden = self.move * PLACE + self.chance.draw_count - 1, 0
        for place, token in enumerate(tokens):
            self.place_of[token.serial], self.action_of[token.serial] = place, _NO_DRAW
            self.draw_of[token.serial] = _NO_DRAW if self.sees(token.seen) else draw
            hidden += int(not self.sees(token.seen))
        self.hidden_by[draw] = hidden
        if hidden == 0:
            self._spend(draw)

    def _release(self, token: Token) -> None:
        draw, action = self.draw_of[token.serial], self.action_of[token.serial]
        if action != _NO_DRAW:
            self.action_of[token.serial] = _NO_DRAW
            if action not in self.action_of:
                self._note_progress(action, 0)
        if draw != _NO_DRAW:
            self.draw_of[token.serial] = _NO_DRAW
            self.hidden_by[draw] -= 1
            self._note_progress(draw, self.place_of[token.serial] + 1)
            if self.hidden_by[draw] == 0:
                self._spend(draw)

    def _spend(self, draw: int) -> None:
        del self.hidden_by[draw]
        self._note_progress(draw, 0)

    def _note_progress(self, draw: int, place: int) -> None:
        self.chance.drawn.append(0)
        self.chance.drawn.append(draw // PLACE)
        self.chance.drawn.append(draw % PLACE + place * PLACE)

    def has_renewed(self) -> bool:
        """Whether every token that the seat has not seen was hidden by a draw of this move."""
        hidden = 0
        for draw, count in self.hidden_by.items():
            if draw // PLACE < self.move:
                return False
            hidden += count
        return hidden == self.unseen
