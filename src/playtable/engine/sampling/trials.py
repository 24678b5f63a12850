"""Trying edits of a history on a replayer, and counting the effort."""

from __future__ import annotations

import itertools
from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, NamedTuple, cast

from playtable.compiler import NativeFault
from playtable.engine.records.history import Opening, Step
from playtable.engine.running.backends import Deal, Runner
from playtable.engine.sampling.card_actions import CardActions
from playtable.engine.sampling.histories import History, Tape, Variable, Words
from playtable.engine.sampling.replayer import DETAILS, OUTLOOK, RESULTS, TOO_MANY, TRANSCRIPT, USED, Replayer
from playtable.engine.sampling.tape import (
    ACTION,
    DIGEST,
    ENDS,
    EXCHANGEABLE,
    FLAGS,
    HEADER,
    LOOK,
    MISSED,
    PLACE,
    SIZE,
    WAITS,
    WAIVED,
)
from playtable.rules.flow.journal import resampled_for

NEVER: Final = 1 << 40
_OVERHEAD: Final = 3
"""What a trial costs beyond its moves, in moves."""
_MOST_CHECKPOINTS: Final = 12


class Verdict(NamedTuple):
    """How well a history fits the observations."""

    misses: int
    """How many moves do not, or `TOO_MANY`."""
    first: int
    """The first that does not, or -1."""
    digest: int
    """Of what the seat would have observed in that move."""
    is_broken: int = 0
    """1 if the rules failed, or ended the game too soon."""


def true_tape(move: int, steps: Sequence[Step]) -> Tape:
    """Return the tape of a move's true actions, with no chance."""
    flags = (WAITS if steps[-1].is_waiting else 0) | (0 if steps[-1].finish is None else ENDS)
    events = [step.event for step in steps if step.previous is not None]
    actions = [word for seat, number in events for word in (seat, number if seat >= 0 else 0, 0)]
    return Tape.of(move, 0, flags, actions)


class Trials:
    """Drives one thread's replayer. `accept` and `details` are about the last `attempt`."""

    def __init__(self, runner: Runner, card_actions: CardActions) -> None:
        self.runner = runner
        self.card_actions = card_actions
        self.replayer = cast(Replayer, runner.simulator)
        self.effort = 0
        """The moves replayed so far. Every budget is counted in these, so that no result depends on time."""
        # Passing a buffer of a new size to machine code is slow, so these only ever double.
        self._given = array("q", bytes(8 * 1024))
        self._taken = array("q", bytes(8 * 1024))
        self._last: tuple[History, Mapping[int, Words], int, Verdict]

    def opening(self, opening: Opening, seat: int, *, is_planned: bool) -> Any:
        """Return the snapshot from before the set-up. If chance `is_planned`, the opening's is left out."""
        if is_planned:
            self.runner.prepare(0, (), opening.record_format)
        else:
            self.runner.prepare(opening.seed, opening.script(), opening.record_format)
        self.replayer.observe(seat, is_planned)
        return self.snapshot()

    def snapshot(self) -> Any:
        self.replayer.forget()
        return self.runner.take()

    def observe(self, tape: Tape) -> tuple[Tape, Words] | None:
        """Play a true move on from the live position, and return its tape and details. None if it fails."""
        if self._replay([tape.words], 0, TOO_MANY, 0).is_broken:
            return None
        return Tape(tape.move, self._read(TRANSCRIPT)), self._read(DETAILS)

    def skip(self, moves: Sequence[Sequence[Step]]) -> int:
        """Play true moves on from the live position. Return how many lead to the last anchor among them."""
        starts = [index for index, steps in enumerate(moves) if index == 0 or steps[0].resampled]
        found = 0
        for start, end in zip(starts, [*starts[1:], len(moves)], strict=True):
            if isinstance(deal := moves[start][0].number, Deal):
                self.replayer.reseed(moves[start][0].seat, deal)
                for word in deal.script:
                    self.replayer.script(word)
            rows = [true_tape(0, steps).words for steps in moves[start:end]]
            if self._replay(rows, 0, TOO_MANY, NEVER).is_broken:
                return 0
            transcript, at = self._read(TRANSCRIPT), 0
            for count in range(start + 1, end + 1):
                found = count if transcript[at + FLAGS] & EXCHANGEABLE else found
                at += transcript[at + SIZE]
        return found

    def anchor(self, truth: Any, seat: int) -> tuple[Any, tuple[Tape, Words] | None]:
        """Return the snapshot that histories begin from at a true position, and what the seat sees there.

        The true position is left live, to be played on.
        """
        self.runner.put(truth)
        self.replayer.anchor(True)
        checkpoint = self.snapshot()
        self.runner.put(truth)
        self.replayer.anchor(False)
        return checkpoint, self.observe(Tape.of(0, 0, 0, [resampled_for(seat), LOOK, 0]))

    def attempt(
        self,
        history: History,
        edits: Mapping[int, Words],
        seed: int,
        most_misses: int = 0,
        detailed_from: int = NEVER,
    ) -> Verdict:
        """Replay a history with some moves' words replaced. Past `most_misses`, it counts as `TOO_MANY`."""
        start, rows = self._rewind(history, edits)
        earlier = [move for move in history.missed if move < start]
        verdict = self._replay(rows, seed, most_misses - len(earlier), detailed_from)
        if earlier:
            verdict = Verdict(min(TOO_MANY, verdict.misses + len(earlier)), earlier[0], 0, verdict.is_broken)
        self._last = history, edits, start, verdict
        return verdict

    def propose(
        self,
        history: History,
        edits: Mapping[int, Words],
        seed: int,
        tries: int,
        effort: int,
        retries: int = 0,
    ) -> History | None:
        """Return a history that fits, with what its edits leave open drawn afresh, or None if none did."""
        start, rows = self._rewind(history, edits)
        verdict = self._run(self.replayer.propose, rows, seed, tries, effort, retries)
        self._last = history, edits, start, verdict
        return None if verdict.misses else self.accept()

    def accept(self) -> History:
        """Return the history that was last attempted, as it turned out."""
        history, edits, start, verdict = self._last
        transcript, tapes = self._read(TRANSCRIPT), list(history.tapes)
        for move, words in edits.items():
            tapes[move] = Tape(move, words)
        missed = [move for move in history.missed if move < start]
        at, move = 0, start
        while at < len(transcript):
            words = transcript[at : at + transcript[at + SIZE]]
            if words[FLAGS] & MISSED:
                missed.append(move)
                tapes[move] = _with_public_actions(Tape(move, words), tapes[move])
            elif words != tapes[move].words:
                tapes[move] = Tape(move, words)
            at, move = at + len(words), move + 1
        checkpoints = {move: kept for move, kept in history.checkpoints.copy().items() if move <= start}
        return History(tuple(tapes), checkpoints, tuple(missed), bool(verdict.is_broken))

    def details(self) -> Words:
        """Return the keys and values observed in the first move that missed, if details were asked for."""
        return self._read(DETAILS)

    def examine(self, history: History, move: int) -> tuple[int, Words]:
        """Return the digest and the details of what the seat would have observed in one move."""
        words = history.tapes[move].words[:]
        words[DIGEST], words[FLAGS] = 0, words[FLAGS] & ~WAIVED
        self.runner.put(self._checkpoint(history, move))
        return self._replay([words], 0, TOO_MANY, move).digest, self.details()

    def outlooks(self, history: History, plans: Sequence[Sequence[int]]) -> list[tuple[int, int, int]]:
        """Return the replayer's `OUTLOOK` for each of some plans, of one length, at the end of a history."""
        waiting = [history.tapes[-1].words] if history.tapes[-1].flags & WAITS else []
        self.runner.put(self._checkpoint(history, len(history.tapes) - len(waiting)))
        start = len(plans) * len(plans[0])
        end = start + OUTLOOK * len(plans)
        while end > len(self._taken):
            self._taken = self._taken * 2
        self._taken[:start] = array("q", itertools.chain.from_iterable(plans))

        def try_plans(words: Words, size: int) -> int:
            return self.replayer.try_plans(words, size, self._taken, len(plans[0]), len(plans))

        self._run(try_plans, waiting)
        found = self._taken[start:end]
        return list(zip(found[::OUTLOOK], found[1::OUTLOOK], found[2::OUTLOOK], strict=True))

    def used(self, history: History) -> list[Variable]:
        """After `examine`, return the places of the unseen cards that the rules read in that move."""
        words = self._read(USED)
        return [
            block[place]
            for draw, place in dict.fromkeys(zip(words[::2], words[1::2], strict=True))
            for block in history.tapes[draw // PLACE].blocks
            if block[0].draw == draw % PLACE and block[0].ranks >= 0 and place < len(block)
        ]

    def _checkpoint(self, history: History, move: int) -> Any:
        checkpoints = history.checkpoints
        kept = checkpoints.copy()
        if move not in kept:
            nearest = max(earlier for earlier in kept if earlier < move)
            self.runner.put(kept[nearest])
            # Which checkpoints happen to be kept must not change the effort, and so the result.
            effort = self.effort
            self._replay([tape.words for tape in history.tapes[nearest:move]], 0, TOO_MANY, NEVER)
            self.effort = effort
            kept[move] = checkpoints[move] = self.snapshot()
            if len(kept) > _MOST_CHECKPOINTS:
                checkpoints.pop(next(earlier for earlier in kept if earlier > 0), None)
        return kept[move]

    def _rewind(self, history: History, edits: Mapping[int, Words]) -> tuple[int, list[Words]]:
        """Go back to the first move that is edited, and return it with the words from there on."""
        start = min(edits)
        self.runner.put(self._checkpoint(history, start))
        rows = [tape.words for tape in history.tapes[start:]]
        for move, words in edits.items():
            rows[move - start] = words
        return start, rows

    def _replay(self, rows: Sequence[Words], seed: int, most_misses: int, detailed_from: int) -> Verdict:
        return self._run(self.replayer.replay, rows, seed, most_misses, detailed_from)

    def _run(self, entry: Callable[..., int], rows: Sequence[Words], *arguments: int) -> Verdict:
        words = array("q", b"".join(rows))
        end = RESULTS + len(words)
        while end > len(self._given):
            self._given = self._given * 2
        self._given[RESULTS:end] = words
        try:
            self.effort += _OVERHEAD + entry(self._given, end, *arguments)
        except NativeFault:
            # A wrong guess has run into one of compiled code's limits, which the rules cannot catch.
            self.effort += NEVER
            return Verdict(TOO_MANY, -1, 0, 1)
        return Verdict(*self._given[:RESULTS])

    def _read(self, which: int) -> Words:
        while (size := self.replayer.read(which, self._taken)) > len(self._taken):
            self._taken = self._taken * 2
        return self._taken[:size]


def _with_public_actions(played: Tape, planned: Tape) -> Tape:
    """A move that missed may have made other actions than those that the seat saw, which must not be lost."""
    actions = planned.words[HEADER : planned.draws_start]
    made = played.words[HEADER : played.draws_start]
    for at in range(0, min(len(actions), len(made)), ACTION):
        if actions[at + 2] > 0 and made[at + 2] > 0 and made[at] == actions[at]:
            actions[at : at + ACTION] = made[at : at + ACTION]
    draws = played.words[played.draws_start :]
    return Tape.of(played.move, played.words[DIGEST], played.flags, actions, draws)
