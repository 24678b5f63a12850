"""Keeping, move by move, one history that fits all that a seat has observed."""

from __future__ import annotations

import copy
import dataclasses
import itertools
import random
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, Final

from playtable.engine.records.history import Opening, Step
from playtable.engine.sampling.anchors import Anchor
from playtable.engine.sampling.freedom import Freedom
from playtable.engine.sampling.histories import History, Tape, Words
from playtable.engine.sampling.particles import SHORT_GAME, Particles
from playtable.engine.sampling.repair import Repair, pairs_of
from playtable.engine.sampling.replayer import TOO_MANY
from playtable.engine.sampling.tape import ACTION, CLEARS, DIGEST, ENDS, FLAGS, HEADER, RENEWS, WAITS, WAIVED
from playtable.engine.sampling.trials import Trials, true_tape

_REPAIR_EFFORT: Final = 60_000
"""For each move. After one that no history was found to fit, there is an eighth of it, then a 27th."""
_INTERPRETED_SHARE: Final = 10
"""CPython gets that effort divided by this, which takes it a second or two."""
_PROBE_EFFORT: Final = 3_000
_PROBE_EVERY: Final = 8
_POOL_EVERY: Final = 12
_TRIAL_PROPOSALS: Final = 3
_EFFORT_PER_PROPOSAL: Final = 100
"""Where the first few proposals each take more than this, it is quicker to mend a history."""
_RETRIES: Final = 8
_NO_DETAILS: Words = array("q")


def _as_observed(true: Tape) -> Tape:
    """Return what the seat knows of a true tape: no chance, and no secret action."""
    actions = true.words[HEADER : true.draws_start]
    for at in range(0, len(actions), ACTION):
        if actions[at + 2] > 0:
            actions[at + 1], actions[at + 2] = -1, 1
    return Tape.of(true.move, true.words[DIGEST], true.flags & (WAITS | ENDS), actions)


class Belief:
    """A seat's observations, a history that fits them, and in a long game a pool of others.

    It is a function of the observations alone: its generator is seeded by the number of the move, and its
    effort is counted. Only its anchor and `_truth` hold more, which is played on to observe the next moves.

    Args:
        can_renew: Whether all that the game hides is in tokens, so that a new deal makes the past irrelevant.
        can_anchor: Whether histories may then begin there.
    """

    def __init__(
        self, trials: Trials, opening: Opening, seat: int, *, can_renew: bool, can_anchor: bool
    ) -> None:
        self._truth: Any = trials.opening(opening, seat, is_planned=False)
        self._opening, self._seat = opening, seat
        self.can_renew, self.can_anchor = can_renew, can_anchor
        self.anchor: Anchor | None = None
        self._begin({0: trials.opening(opening, seat, is_planned=True)})

    def _begin(self, checkpoints: dict[int, Any]) -> None:
        self.history = History((), checkpoints)
        self.observed: list[Words] = []
        """The details of each move."""
        self.seen: list[Tape] = []
        """Its tape, with all that the seat did not see left open. `history` has those that are fitted."""
        self.is_blind = False
        """Whether some move could not be observed."""
        self.freedom = Freedom()
        self.pool: tuple[History, ...] = ()
        """Other histories that fitted some moves ago, from which a sample need not walk far."""
        self._pool_due = _POOL_EVERY
        self.waived = 0
        """How many moves no history was found to fit."""
        self.is_lost = False
        """Whether none was found even to reach the last move. Then `history` stops short."""
        self.looks_alike = True
        """After `ready`, whether the history at least ends in a position that the seat cannot tell apart."""

    def copy(self) -> Belief:
        twin = copy.copy(self)
        twin.observed, twin.seen, twin.freedom = self.observed.copy(), self.seen.copy(), self.freedom.copy()
        return twin

    def extended(self, trials: Trials, moves: Sequence[Sequence[Step]]) -> Belief:
        """Return the belief after observing further moves of the true game, each given as its steps."""
        belief = self.copy()
        if self.can_anchor and not moves[-1][-1].is_waiting:
            moves = belief._anchor_among(trials, moves)
        if any(steps[0].resampled for steps in moves):
            belief._begin({})
            belief.is_blind = True
        if belief.is_blind and moves and self.can_anchor:
            trials.runner.put(belief._truth)
            trials.skip(moves)
            belief._truth = trials.snapshot()
        elif moves and not belief.is_blind:
            belief._follow(trials, moves)
        return belief

    def _anchor_among(self, trials: Trials, moves: Sequence[Sequence[Step]]) -> Sequence[Sequence[Step]]:
        """Begin again at the last anchor among these moves, if any, and return the moves after it."""
        trials.runner.put(self._truth)
        count = trials.skip(moves)
        if count == 0:
            return moves
        if count < len(moves):
            trials.runner.put(self._truth)
            trials.skip(moves[:count])
        self._truth = trials.snapshot()
        self.anchor = Anchor(self._opening, moves[count - 1][-1], self.anchor)
        self._begin({})
        return moves[count:]

    def _follow(self, trials: Trials, moves: Sequence[Sequence[Step]]) -> None:
        found: list[tuple[Tape, Words] | None] = []
        if self.history.checkpoints:
            trials.runner.put(self._truth)
        else:
            checkpoint, seen = trials.anchor(self._truth, self._seat)
            self.history, found = History((), {0: checkpoint}), [seen]
        for steps in moves:
            if None not in found[-1:]:
                found.append(trials.observe(true_tape(len(self.observed) + len(found), steps)))
        self._truth = trials.snapshot()
        for seen in found:
            if seen is None:
                self.is_blind = True
            else:
                self.seen.append(_as_observed(seen[0]))
                self.observed.append(seen[1])

    def proposals(
        self, trials: Trials, rng: random.Random, count: int, effort: int
    ) -> Iterator[History] | None:
        """Return histories that begin with any deal at a recent anchor, or None if too few of those fit."""
        if self.anchor is None or self.is_blind or len(self.seen) > SHORT_GAME:
            return None
        start = History(tuple(self.seen), {0: self.history.checkpoints[0]})
        edits, limit = {0: self.seen[0].words}, trials.effort + effort

        def propose(effort: int) -> History | None:
            # A single sample first tries to be exact.
            exact = trials.propose(start, edits, rng.getrandbits(62), effort, effort) if count == 1 else None
            return exact or trials.propose(start, edits, rng.getrandbits(62), effort, effort, _RETRIES)

        first: list[History] = []
        while len(first) < min(count, _TRIAL_PROPOSALS):
            if (history := propose(_EFFORT_PER_PROPOSAL)) is None:
                return None
            first.append(history)
        later = (propose(limit - trials.effort) for _ in range(count - len(first)) if trials.effort < limit)
        return itertools.chain(first, filter(None, later))

    def fitted(self, trials: Trials) -> Belief:
        """Return the belief with a history that fits every move observed, or else the nearest."""
        if self.is_lost or len(self.history.tapes) == len(self.seen):
            return self
        belief = self.copy()
        for tape in self.seen[len(self.history.tapes) :]:
            if not belief.is_lost:
                belief._fit(trials, tape)
        return belief

    def particles(self, trials: Trials, rng: random.Random) -> Particles:
        """Return a source of further histories."""
        return Particles(trials, self.history, self.freedom, self.observed, rng)

    def ready(self, trials: Trials) -> Belief:
        """Return a copy of a fitted belief that knows enough of which variables are free to draw samples."""
        belief = self.copy()
        belief.is_lost |= self.is_blind
        if belief.is_lost:
            belief.looks_alike = False
            return belief
        last = len(self.observed) - 1
        belief.freedom.probe(trials, self.history, self.observed, random.Random(-1 - last), _PROBE_EFFORT)
        if self.waived:
            belief.looks_alike = pairs_of(trials.examine(self.history, last)[1]) == pairs_of(
                self.observed[last]
            )
        return belief

    def _fit(self, trials: Trials, tape: Tape) -> None:
        move, rng, details = tape.move, random.Random(tape.move), self.observed[tape.move]
        history = dataclasses.replace(self.history, tapes=(*self.history.tapes, tape))
        is_miss = trials.attempt(history, {move: tape.words}, rng.getrandbits(62), TOO_MANY).misses > 0
        history = trials.accept()
        if is_miss:
            effort = _REPAIR_EFFORT // (1 + self.waived) ** 3
            effort //= 1 if trials.runner.runtime.is_compiled else _INTERPRETED_SHARE
            history = Repair(trials, self.freedom, self.observed, rng).run(history, effort)
        if history.missed and not history.is_broken:
            history = self._waive(trials, history)
        if history.is_broken:
            self.is_lost = True
            return
        self.history, tape = history, history.tapes[move]
        self.freedom.note_turned_over(history, tape, details, settles_actions=self.can_renew)
        if self.can_renew and tape.flags & RENEWS and not tape.flags & WAITS:
            self.observed[self.freedom.horizon : move] = [_NO_DETAILS] * (move - self.freedom.horizon)
            self.freedom.horizon = move + 1 if tape.flags & CLEARS else move
        self.freedom.note_shown(history, details)
        if is_miss or move % _PROBE_EVERY == 0:
            self.freedom.probe(trials, history, self.observed, rng, _PROBE_EFFORT)
        if any(place >= 0 for _, _, place in tape.turned_over):
            # A card that comes to light rules out nearly every history but the one that was mended for it.
            self.pool, self._pool_due = (), move + _POOL_EVERY
        elif move >= self._pool_due and not tape.flags & WAITS:
            particles = self.particles(trials, rng)
            self.pool = particles.replenished(particles.caught_up(self.pool))
            self._pool_due = move + _POOL_EVERY

    def _waive(self, trials: Trials, history: History) -> History:
        self.waived += 1
        edits = {move: history.tapes[move].words[:] for move in history.missed}
        for words in edits.values():
            words[FLAGS] |= WAIVED
        trials.attempt(history, edits, 0, TOO_MANY)
        return trials.accept()
