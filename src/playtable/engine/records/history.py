"""A game's past: how it was opened, and each step since."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from playtable.engine.arguments import as_integer, quoted
from playtable.engine.running.backends import Deal, Event, Position, Runner
from playtable.errors import UsageError
from playtable.rules.flow.chance import SCRIPTED_NUMBER
from playtable.rules.flow.journal import resampled_for
from playtable.rules.flow.loop import RECORD_FORMAT

Outcomes: TypeAlias = tuple[int | tuple[int, ...], ...]


@dataclass(frozen=True)
class Opening:
    """How a game was started."""

    seed: int | str
    """A 64-bit integer, or a secret seed."""
    chance: Outcomes = ()
    arrange: Callable[[Any], object] | None = None
    record_format: int = RECORD_FORMAT

    def start(self, runner: Runner) -> Position:
        """Set the game up on a runner, and run to its first decision."""
        return runner.start(self.seed, self.script(), self.record_format)

    def script(self) -> list[int]:
        """Return the scripted outcomes in the form that `Chance.script` holds."""
        return chance_script(self.chance)


def chance_script(outcomes: Outcomes) -> list[int]:
    """Return outcomes of chance in the form that `Chance.script` holds."""
    words: list[int] = []
    for outcome in outcomes:
        words += (SCRIPTED_NUMBER, outcome) if isinstance(outcome, int) else (len(outcome), *outcome)
    return words


def deal_of(seed: int, outcomes: Outcomes) -> Deal:
    """Return the number of a step in which these outcomes deal the unseen cards afresh."""
    deal = Deal(seed)
    deal.outcomes, deal.script = outcomes, chance_script(outcomes)
    return deal


def checked_outcomes(chance: object) -> Outcomes:
    """Return the `chance` argument as scripted outcomes, or raise `UsageError`."""
    if chance is None:
        return ()
    if isinstance(chance, str | dict | set) or not isinstance(chance, Iterable):
        raise UsageError(
            f"`chance` must be a list of outcomes, such as [3, [2, 0, 1]], not {quoted(chance)}."
        )
    return tuple(_checked_outcome(outcome, place) for place, outcome in enumerate(chance))


def _checked_outcome(outcome: object, place: int) -> int | tuple[int, ...]:
    number = as_integer(outcome)
    if number is not None and -(1 << 63) <= number < 1 << 63:
        return number
    if isinstance(outcome, Sequence) and len(outcome) > 1:
        order = tuple(index for index in map(as_integer, outcome) if index is not None)
        if sorted(order) == list(range(len(outcome))):
            return order
    raise UsageError(
        f"`chance[{place}]` is {quoted(outcome)}. Give a number for a roll, or for a shuffle of n things "
        "(two or more) the numbers 0 to n - 1 in their new order."
    )


class Step:
    """An event and where it led, linked to the one before so that copies of a state share their past.

    The first step is the opening, and has no event. In a `resampled` step, `number` is the new seed.
    """

    __slots__ = (
        "chance_hash",
        "chapter",
        "disclosures",
        "finish",
        "interpreted",
        "is_waiting",
        "length",
        "next_seat",
        "number",
        "previous",
        "resampled",
        "seat",
    )

    def __init__(
        self, previous: Step | None, seat: int, number: int, resampled: bool, reached: Position
    ) -> None:
        self.previous = previous
        self.chapter: Any = None
        """What `engine.events` has worked out about the step, once somebody has asked."""
        self.interpreted: Callable[[], Any] | None = None
        """A weak reference to the position after it under CPython, for any replay to go on from."""
        self.length: int = 0 if previous is None else previous.length + (not resampled)
        """How many actions have been made."""
        self.seat = seat
        self.number = number
        self.resampled = resampled
        self.next_seat = reached.seat
        self.chance_hash = reached.chance_hash
        self.disclosures = reached.disclosures
        self.finish = reached.finish
        self.is_waiting = reached.checkpoint is not None

    @property
    def event(self) -> Event:
        return resampled_for(self.seat) if self.resampled else self.seat, self.number


def objection_to_undo(last: Step, seat: int | None) -> str | None:
    """Return why a seat may not take back the last action, or None. It uses only what that seat knows."""
    while last.resampled and last.previous is not None:
        last = last.previous
    before = last.previous
    if before is None:
        return "There is nothing to take back."
    if seat is not None and seat != last.seat:
        return f"Only seat {last.seat} may take back the last action, since it made it."
    # This comes first, since whether chance was drawn may depend on the hidden thing.
    if last.disclosures != before.disclosures:
        return "The last action cannot be taken back: something hidden has come into play since."
    if last.chance_hash != before.chance_hash:
        return "The last action cannot be taken back: chance has had its say since."
    return None


def steps_to(last: Step | None, since: Step | None = None) -> list[Step]:
    """Return the steps after `since`, oldest first. Without it they begin with the opening."""
    steps = []
    while last is not None and last is not since:
        steps.append(last)
        last = last.previous
    return steps[::-1]


def moves_of(steps: Sequence[Step]) -> list[list[Step]]:
    """Group steps into moves, each with the answers to its questions."""
    moves: list[list[Step]] = []
    for step in steps:
        if moves and moves[-1][-1].is_waiting:
            moves[-1].append(step)
        else:
            moves.append([step])
    return moves
