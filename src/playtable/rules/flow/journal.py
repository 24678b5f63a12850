"""The events since a checkpoint, and running a move again through them.

An event is two numbers: a seat and its action, or one of the marks below and its argument.

A move that waits on a question may hold hidden things in its variables. So a sample of it is made
by running it again from its checkpoint with a guess in place of all that the seat has not seen,
others' secret answers included, while the cards that it has been shown since stay as they were.
"""

from __future__ import annotations

from typing import Final

from playtable.errors import RulesError
from playtable.rules.flow.chance import Generator, derive_seed
from playtable.rules.flow.decisions import Waiting
from playtable.rules.flow.loop import Flow
from playtable.rules.flow.plan import NONE
from playtable.rules.secrets.deal_constraints import DealConstraint, constraints_for
from playtable.rules.secrets.ledger import folded_in
from playtable.rules.secrets.sampling import Impossible

REFRESH: Final = -2
"""At the head: no move was made, but the position has changed."""
_CONSTRAINT: Final = -3
_GUESSER: Final = -4
_GUESS: Final = -5
"""Up to here the move runs on a guess, made with this seed for the `_GUESSER` and the constraints."""
RESAMPLED: Final = -100
"""Less a seat: the position was resampled for it, and chance goes on from this seed."""

ALL_ACTIONS: Final = -1
_UNKNOWN_ANSWER: Final = -1


def resampled_for(seat: int) -> int:
    return RESAMPLED - seat


def note_resample(flow: Flow, seat: int, seed: int) -> None:
    flow.chance.reseed(seed)
    if flow.decisions.tracing:
        flow.decisions.trace(resampled_for(seat), seed)


def open_journal(flow: Flow) -> None:
    """Make ready to run from the checkpoint, and make the guess if the journal has one."""
    decisions, secrets = flow.decisions, flow.secrets
    if decisions.secret_actions:
        decisions.secret_actions.clear()
    if not flow.plan.asks:
        return
    secrets.begin_move()
    secrets.may_wait = True
    secrets.chance_at_last_action = flow.chance.chance_hash
    decisions.guess_end = NONE
    journal = decisions.journal
    # A sample of another seat's sample has several guesses, each made on top of the one before.
    for place in range(0, len(journal), 2):
        if journal[place] == _GUESSER:
            decisions.guess_seat = journal[place + 1]
            secrets.constraints.clear()
        elif journal[place] == _CONSTRAINT:
            secrets.constraints.append(DealConstraint.of(journal[place + 1]))
        elif journal[place] == _GUESS:
            decisions.guess_seed, decisions.guess_end = journal[place + 1], place
            secrets.redraw(decisions.guess_seat, secrets.guessing_rng())


def take_action(flow: Flow) -> int:
    """The number of the event just passed, which must be among those offered. A secret one is guessed."""
    decisions = flow.decisions
    place = decisions.cursor - 1
    if decisions.journal[place] == _UNKNOWN_ANSWER and decisions.offered:
        rng = Generator(derive_seed(decisions.guess_seed, -2 - decisions.count))
        decisions.journal[place] = decisions.offered[rng.below(len(decisions.offered))]
    flow.secrets.chance_at_last_action = flow.chance.chance_hash
    if decisions.journal[place] not in decisions.offered:
        _diverge(flow)
    return decisions.journal[place]


def _diverge(flow: Flow) -> None:
    if flow.decisions.is_guessing:
        raise Impossible
    raise RulesError(
        "This move asked a different question when it was run again. Rules may depend only "
        "on the game's attributes: use `self.roll` for luck, and change no globals."
    )


def answer(flow: Flow, seat: int) -> int:
    """The number, from `offered`, that `seat` answers. It is -1 if a playout is to pick."""
    decisions = flow.decisions
    decisions.check_limit()
    journal = decisions.journal
    while decisions.cursor < len(journal):
        who, number = journal[decisions.cursor], journal[decisions.cursor + 1]
        decisions.cursor += 2
        if who >= 0:
            if who != seat:
                _diverge(flow)
            if any(not action.audience >> seat & 1 for action in decisions.secret_actions):
                # The rules hold another's secret answer, and what follows this one may give it away.
                flow.secrets.disclosures += 1
            return take_action(flow)
        if who <= RESAMPLED:
            note_resample(flow, RESAMPLED - who, number)
    if decisions.autoplay:
        return NONE
    decisions.seat = seat
    decisions.asking = True
    raise Waiting


def hides_anything(flow: Flow) -> bool:
    return len(flow.secrets.hidden_states) > 0 or len(flow.decisions.secret_actions) > 0


def count_hidden_actions(flow: Flow, seat: int) -> int:
    return sum(not action.audience >> seat & 1 for action in flow.decisions.secret_actions)


def write_guess(flow: Flow, seat: int, seed: int, which: int) -> None:
    """Rewrite a waiting move's journal so that it runs on a new guess, in place of the seat's last one.

    Of the actions hidden from the seat, the one at `which` is guessed too, or with `ALL_ACTIONS` all.
    """
    decisions, secrets = flow.decisions, flow.secrets
    journal = decisions.journal
    hidden = [action for action in decisions.secret_actions if not action.audience >> seat & 1]
    for index, action in enumerate(hidden):
        if which in (index, ALL_ACTIONS):
            journal[action.place + 1] = _UNKNOWN_ANSWER
    if decisions.guess_end >= 0 and decisions.guess_seat == seat:
        start = decisions.guess_end
        while journal[start] != _GUESSER:
            start -= 2
        del journal[start : decisions.guess_end + 2]
    decisions.note(_GUESSER, seat)
    for constraint in constraints_for(secrets.facts, secrets.mixings, seat, Generator(derive_seed(seed, -1))):
        decisions.note(_CONSTRAINT, constraint.word)
    decisions.note(_GUESS, seed)


def witnessed(flow: Flow, seat: int) -> int:
    """A digest of what a seat has seen of the waiting move. A sample must give the same."""
    decisions = flow.decisions
    digest = flow.secrets.witnessed_by(seat, flow.menus.fingerprint(flow.game))
    for number in (decisions.count, decisions.seat, flow.chance.chance_hash, flow.eliminated):
        digest = folded_in(digest, number)
    for number in (flow.phase_index, flow.turn_number, flow.turn_owner):
        digest = folded_in(digest, number)
    for action in decisions.secret_actions:
        digest = folded_in(folded_in(digest, action.step), action.audience)
    return offer_digest(flow, digest) if decisions.seat == seat else digest


def offer_digest(flow: Flow, digest: int) -> int:
    for number in flow.decisions.offered:
        digest = folded_in(digest, number)
    return digest
