"""Keeping, move by move, one history that fits all that a seat has observed."""

from __future__ import annotations

import copy
import dataclasses
import random
from array import array
from collections.abc import Sequence
from typing import Any, Final

from playtable.engine.records.history import Opening, Step
from playtable.engine.sampling.freedom import Freedom
from playtable.engine.sampling.histories import History, Tape, Words
from playtable.engine.sampling.repair import Repair, pairs_of
from playtable.engine.sampling.replayer import TOO_MANY
from playtable.engine.sampling.tape import ACTION, CLEARS, DIGEST, ENDS, FLAGS, HEADER, RENEWS, WAITS, WAIVED
from playtable.engine.sampling.trials import Trials

_REPAIR_EFFORT: Final = 60_000
"""For each move. After one that no history was found to fit, there is an eighth of it, then a 27th."""
_PROBE_EFFORT: Final = 3_000
_PROBE_EVERY: Final = 8
_NO_DETAILS: Words = array("q")


def true_tape(move: int, steps: Sequence[Step]) -> Tape:
    """Return the tape of a move's true actions, with no chance."""
    flags = (WAITS if steps[-1].is_waiting else 0) | (0 if steps[-1].finish is None else ENDS)
    actions = [word for step in steps if step.previous is not None for word in (step.seat, step.number, 0)]
    return Tape.of(move, 0, flags, actions)


def _as_observed(true: Tape) -> Tape:
    """Return what the seat knows of a true tape: no chance, and no secret action."""
    actions = true.words[HEADER : true.draws_start]
    for at in range(0, len(actions), ACTION):
        if actions[at + 2] > 0:
            actions[at + 1], actions[at + 2] = -1, 1
    return Tape.of(true.move, true.words[DIGEST], true.flags & (WAITS | ENDS), actions)


class Belief:
    """A seat's observations, and a history that fits them.

    It is a function of the observations alone: its generator is seeded by the number of the move, and its
    effort is counted. Only `_truth` holds more, and only `extended` reads that, to observe the next moves.

    Args:
        can_renew: Whether all that the game hides is in tokens, so that a new deal makes the past irrelevant.
    """

    def __init__(self, trials: Trials, opening: Opening, seat: int, *, can_renew: bool) -> None:
        self._truth: Any = trials.opening(opening, seat, is_planned=False)
        self.can_renew = can_renew
        self.history = History((), {0: trials.opening(opening, seat, is_planned=True)})
        self.observed: list[Words] = []
        """The details of each move."""
        self.freedom = Freedom()
        self.waived = 0
        """How many moves no history was found to fit."""
        self.is_lost = False
        """Whether none was found even to reach the last move. Then `history` stops short."""
        self.looks_alike = True
        """After `ready`, whether the history at least ends in a position that the seat cannot tell apart."""

    def copy(self) -> Belief:
        twin = copy.copy(self)
        twin.observed, twin.freedom = self.observed.copy(), self.freedom.copy()
        return twin

    def extended(self, trials: Trials, moves: Sequence[Sequence[Step]]) -> Belief:
        """Return the belief after further moves of the true game, each given as its steps."""
        belief = self.copy()
        if self.is_lost:
            return belief
        trials.runner.put(self._truth)
        found: list[tuple[Tape, Words]] = []
        for steps in moves:
            if (seen := trials.observe(true_tape(len(self.observed) + len(found), steps))) is None:
                break
            found.append((_as_observed(seen[0]), seen[1]))
        belief._truth = trials.snapshot()
        for tape, details in found:
            if not belief.is_lost:
                belief._fit(trials, tape, details)
        belief.is_lost |= len(found) < len(moves)
        return belief

    def ready(self, trials: Trials) -> Belief:
        """Return a copy that knows enough of which variables are free for samples to be drawn."""
        belief = self.copy()
        if self.is_lost:
            belief.looks_alike = False
            return belief
        last = len(self.observed) - 1
        belief.freedom.probe(trials, self.history, self.observed, random.Random(-1 - last), _PROBE_EFFORT)
        if self.waived:
            belief.looks_alike = pairs_of(trials.examine(self.history, last)[1]) == pairs_of(
                self.observed[last]
            )
        return belief

    def _fit(self, trials: Trials, tape: Tape, details: Words) -> None:
        move, rng = tape.move, random.Random(tape.move)
        self.observed.append(details)
        history = dataclasses.replace(self.history, tapes=(*self.history.tapes, tape))
        is_miss = trials.attempt(history, {move: tape.words}, rng.getrandbits(62), TOO_MANY).misses > 0
        history = trials.accept()
        if is_miss:
            effort = _REPAIR_EFFORT // (1 + self.waived) ** 3
            history = Repair(trials, self.freedom, self.observed, rng).run(history, effort)
        if history.missed and not history.is_broken:
            history = self._waive(trials, history)
        if history.is_broken:
            self.is_lost = True
            return
        self.history, tape = history, history.tapes[move]
        self.freedom.note_turned_over(history, tape, details)
        if self.can_renew and tape.flags & RENEWS and not tape.flags & WAITS:
            self.observed[self.freedom.horizon : move] = [_NO_DETAILS] * (move - self.freedom.horizon)
            self.freedom.horizon = move + 1 if tape.flags & CLEARS else move
        self.freedom.note_shown(history, details)
        if is_miss or move % _PROBE_EVERY == 0:
            self.freedom.probe(trials, history, self.observed, rng, _PROBE_EFFORT)

    def _waive(self, trials: Trials, history: History) -> History:
        self.waived += 1
        edits = {move: history.tapes[move].words[:] for move in history.missed}
        for words in edits.values():
            words[FLAGS] |= WAIVED
        trials.attempt(history, edits, 0, TOO_MANY)
        return trials.accept()
