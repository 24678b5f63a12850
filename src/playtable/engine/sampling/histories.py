"""A history as Python holds it: a tape for each move, with the variables that a search may change."""

from __future__ import annotations

import functools
import random
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple, TypeAlias

from playtable.engine.records.history import Outcomes, chance_script
from playtable.engine.running.backends import Event
from playtable.engine.sampling.observations import any_action
from playtable.engine.sampling.tape import (
    ACTION,
    ACTION_COUNT,
    ACTION_DRAWS,
    FLAGS,
    HEADER,
    PLACE,
    SIZE,
    entry_size,
)

Words: TypeAlias = "array[int]"

ROLL: Final = -1
SECRET_ACTION: Final = -2


class Variable(NamedTuple):
    """One number of a tape: a roll's outcome, a secret action, or the rank at one place of a shuffle."""

    move: int
    at: int
    size: int
    """How many values it can take."""
    ranks: int
    """Where its shuffle's ranks begin. Otherwise `ROLL` or `SECRET_ACTION`."""
    draw: int
    """The index of its draw in the move."""


class Tape:
    """One move of a history, never changed once made. `tape` describes the words."""

    def __init__(self, move: int, words: Words) -> None:
        self.move = move
        self.words = words
        self.flags = words[FLAGS]
        self.draws_start = HEADER + ACTION * words[ACTION_COUNT]

    @staticmethod
    def of(move: int, digest: int, flags: int, actions: Sequence[int], draws: Sequence[int] = ()) -> Tape:
        header = [HEADER + len(actions) + len(draws), digest, flags, len(actions) // ACTION]
        return Tape(move, array("q", [*header, *actions, *draws]))

    @property
    def events(self) -> list[Event]:
        return [(self.words[at], self.words[at + 1]) for at in range(HEADER, self.draws_start, ACTION)]

    def _entries(self) -> Iterator[int]:
        at = self.draws_start
        while at < self.words[SIZE]:
            yield at
            at += entry_size(self.words[at])

    @functools.cached_property
    def blocks(self) -> list[list[Variable]]:
        """The variables: each shuffle's, then all the rolls, then all the secret actions."""
        words, move = self.words, self.move
        shuffles, rolls = [], []
        for draw, at in enumerate(at for at in self._entries() if words[at] != 0):
            size = words[at]
            if size > 0:
                shuffles.append([Variable(move, at + 2 + place, size, at + 2, draw) for place in range(size)])
            elif size < -1:
                rolls.append(Variable(move, at + 1, -size, ROLL, draw))
        actions = [action for action in self.secret_actions if action.size > 1]
        return [block for block in (*shuffles, rolls, actions) if block]

    @functools.cached_property
    def secret_actions(self) -> list[Variable]:
        """Those hidden from the seat, even where only one was legal: after a change, more may be."""
        words, places = self.words, range(HEADER, self.draws_start, ACTION)
        return [
            Variable(self.move, at + 1, words[at + 2], SECRET_ACTION, ACTION_DRAWS + index)
            for index, at in enumerate(places)
            if words[at + 2] > 0
        ]

    @property
    def turned_over(self) -> list[tuple[int, int, int]]:
        """The move, draw and place of each token first seen in this move. At place -1, a draw is spent."""
        entries = [self.words[at + 1 : at + 3] for at in self._entries() if self.words[at] == 0]
        return [(move, word % PLACE, word // PLACE - 1) for move, word in entries]

    @property
    def outcomes(self) -> Outcomes:
        """Its chance, as `LoadedGame.start` takes it."""
        words = self.words
        found: list[int | tuple[int, ...]] = []
        for at in self._entries():
            size = words[at]
            if size < 0:
                found.append(words[at + 2] + words[at + 1])
            elif size > 0:
                places = at + 2 + 2 * size
                found.append(tuple(words[places + rank] for rank in words[at + 2 : at + 2 + size]))
        return tuple(found)

    @functools.cached_property
    def script(self) -> Words:
        """The move as `Simulator.follow` takes it."""
        chance = chance_script(self.outcomes)
        actions = [number for event in self.events for number in event]
        return array("q", [len(chance), *chance, len(actions), *actions])


@dataclass(frozen=True)
class History:
    """The moves of one possible game. The first is the set-up, or a deal of the unseen cards at an anchor."""

    tapes: tuple[Tape, ...]
    checkpoints: dict[int, Any] = field(repr=False)
    """The replayer's snapshots from before some of the moves, always including the first."""
    missed: tuple[int, ...] = ()
    """The moves that do not give the seat the observations that it had."""
    is_broken: bool = False
    """Whether the last of those cannot even be played to its end."""

    def value(self, variable: Variable) -> int:
        return self.tapes[variable.move].words[variable.at]

    def item(self, place: Variable) -> int:
        """Return the digest of the item at a place of a shuffle."""
        words = self.tapes[place.move].words
        return words[place.ranks + place.size + words[place.at]]

    def is_of_pack(self, place: Variable) -> bool:
        return place.ranks >= 0 and self.tapes[place.move].words[place.ranks - 1] == 1

    @property
    def outcomes(self) -> Outcomes:
        return tuple(outcome for tape in self.tapes for outcome in tape.outcomes)

    @property
    def events(self) -> list[Event]:
        return [event for tape in self.tapes for event in tape.events]

    @functools.cached_property
    def script(self) -> Words:
        return array("q", b"".join([tape.script for tape in self.tapes]))


class Change(NamedTuple):
    """An exchange of two places of a shuffle or, with no `other`, a new value for a variable."""

    variable: Variable
    other: Variable | None = None
    value: int = 0


def redrawn(variable: Variable, rng: random.Random) -> Change:
    """Return a change that gives a roll or a secret action any of its values."""
    if variable.ranks == ROLL:
        return Change(variable, None, int(rng.random() * variable.size))
    return Change(variable, None, any_action(rng.getrandbits(32)))


def altered(variable: Variable, value: int, rng: random.Random) -> Change:
    """Return a change that gives a roll or a secret action another value than this."""
    if variable.ranks == ROLL:
        return Change(variable, None, (value + rng.randrange(1, variable.size)) % variable.size)
    return Change(variable, None, any_action(rng.getrandbits(32), value))


def redrawing(blocks: Iterable[Sequence[Variable]], rng: random.Random) -> list[Change]:
    """Return the changes that draw all these variables afresh. A shuffle's places are mixed evenly."""
    changes = []
    for block in blocks:
        if block and block[0].ranks >= 0:
            for last in range(len(block) - 1, 0, -1):
                if (other := int(rng.random() * (last + 1))) != last:
                    changes.append(Change(block[last], block[other]))
        else:
            changes += [redrawn(variable, rng) for variable in block]
    return changes


def edited(history: History, changes: Iterable[Change]) -> dict[int, Words]:
    """Return the words of each move that the changes touch."""
    edits: dict[int, Words] = {}
    for variable, other, value in changes:
        words = edits.get(variable.move)
        if words is None:
            words = edits[variable.move] = history.tapes[variable.move].words[:]
        if other is None:
            words[variable.at] = value
        else:
            words[variable.at], words[other.at] = words[other.at], words[variable.at]
    return edits


def left_open(history: History, blocks: Iterable[Sequence[Variable]]) -> dict[int, Words]:
    """Return the words of each move with these variables, which a replay is then to draw afresh."""
    changes = (
        Change(variable, None, ~history.value(variable) if variable.ranks >= 0 else -1)
        for block in blocks
        for variable in block
    )
    return edited(history, changes)
