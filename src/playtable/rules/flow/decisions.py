"""Where a game's decisions come from: a journal of given answers, or a playout's generator.

A question in mid-move cannot be paused. The rules unwind with `Waiting` instead, and once the answer
is in the journal the move runs again from its checkpoint.
"""

from __future__ import annotations

from dataclasses import dataclass

from playtable.compiler.primitives import is_compiled, rare
from playtable.rules.flow.chance import Generator
from playtable.rules.flow.ending import CUT_OFF, Ending, GameOver
from playtable.rules.flow.log import EVERYONE, LogEntry, Trace, with_action_for


class Waiting(BaseException):
    """Unwinds the rules when the journal has no answer to a question."""


def sort_unique(numbers: list[int]) -> None:
    """Sort a list of action numbers and drop its repeats."""
    for index in range(1, len(numbers)):
        if numbers[index] <= numbers[index - 1]:
            break
    else:
        return
    numbers.sort()
    kept, last = 1, numbers[0]
    for number in numbers:
        if number != last:
            numbers[kept] = last = number
            kept += 1
    del numbers[kept:]


@dataclass(frozen=True)
class SecretAction:
    """An action of the running move, at this place in the journal, that only some seats know."""

    place: int
    step: int
    audience: int
    subject: int
    """If it is hidden only until the card that it names is shown, its action number. Otherwise -1."""


class Decisions:
    """The decision that is due, and the count and source of all decisions."""

    def __init__(self, ending: Ending, limit: int) -> None:
        self.ending = ending
        self.limit = limit
        self.count = 0
        self.seat = 0
        self.offered: list[int] = []
        self.asking = False
        self.prompt = ""
        self.journal: list[int] = []
        """The events since the checkpoint."""
        self.cursor = 0
        self.secret_actions: list[SecretAction] = []
        self.kept_in_the_dark = 0
        """The seats from which some action has been hidden."""
        self.guess_end = -1
        """Up to this place in the journal, the move runs on a guess at what `guess_seat` has not seen."""
        self.guess_seat = 0
        self.guess_seed = 0
        self.autoplay = False
        self.guided = False
        """Whether a playout follows the game's weights."""
        self.rng = Generator(0)
        self.tracing = False
        self.trail: list[int] = []
        """While tracing, every event: what a record needs in order to reproduce a fault."""
        self.log: LogEntry | None = None

    def check_limit(self) -> None:
        """End the game as cut off if it has had its most actions."""
        if self.count >= self.limit:
            self.ending.outcome = CUT_OFF
            raise GameOver

    def made(self, seat: int, number: int) -> None:
        """Count an action, and log it."""
        self.count += 1
        if self.tracing:
            self.trace(seat, number)
        if not is_compiled():
            self.log = LogEntry(self.log, self.count, seat, number)

    def log_trace(self, trace: Trace, audience: int = EVERYONE) -> None:
        """Note a card, die or secret for `state.events`. Call it under `if not is_compiled()`."""
        if not self.is_playing_out:
            self.log = LogEntry(self.log, self.count, audience=audience, trace=trace)

    @rare
    def trace(self, seat: int, number: int) -> None:
        self.trail.append(seat)
        self.trail.append(number)

    def note(self, who: int, number: int) -> None:
        """Add an event to the journal."""
        self.journal.append(who)
        self.journal.append(number)

    @property
    def is_playing_out(self) -> bool:
        """Whether a playout has gone past the journal, and so answers for itself."""
        return self.autoplay and self.cursor >= len(self.journal)

    @property
    def is_guessing(self) -> bool:
        """Whether the move is being run again on a guess, for a sample."""
        return self.cursor <= self.guess_end

    @property
    def last_actor(self) -> int:
        """The seat whose move or answer is being carried out. It is negative if there is none."""
        return -1 if self.cursor == 0 or self.is_playing_out else self.journal[self.cursor - 2]

    @property
    def last_audience(self) -> int:
        """The seats that know what the last action was."""
        return (
            self.secret_actions[-1].audience
            if self.secret_actions and self.secret_actions[-1].step == self.count
            else EVERYONE
        )

    def hide_action(self, audience: int, subject: int = -1) -> None:
        """Hide the action just taken from all seats but these, if it was one of theirs."""
        actor = self.last_actor
        if actor < 0 or audience == EVERYONE or not audience >> actor & 1:
            return
        self.kept_in_the_dark |= ~audience
        if self.last_audience != EVERYONE:
            earlier = self.secret_actions.pop()
            audience, subject = audience & earlier.audience, earlier.subject
        self.secret_actions.append(SecretAction(self.cursor - 2, self.count, audience, subject))
        if not is_compiled():
            self.log = with_action_for(self.log, self.count, audience)

    def reveal_choice_of(self, subject: int) -> None:
        """Show the action that chose this card from a hand, now that the card is shown."""
        for index in range(len(self.secret_actions) - 1, -1, -1):
            if self.secret_actions[index].subject == subject:
                self.reveal_action(index)
                return

    def seal_choice_of(self, subject: int) -> None:
        """Keep the action that chose this card hidden, whatever card is shown later."""
        for index, action in enumerate(self.secret_actions):
            if action.subject == subject:
                self.secret_actions[index] = SecretAction(action.place, action.step, action.audience, -1)
                return

    def reveal_action(self, index: int) -> None:
        """Show everybody the secret action at this index."""
        action = self.secret_actions.pop(index)
        if not is_compiled():
            self.log = with_action_for(self.log, action.step, EVERYONE)
