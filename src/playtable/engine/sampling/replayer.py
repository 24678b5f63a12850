"""A simulator that plays tapes and compares what a seat observes. It is a program of its own.

So ordinary play pays nothing for observing, and a game whose samples never need a history never compiles it.
"""

from __future__ import annotations

from typing import Final

from playtable.compiler.digests import combine
from playtable.compiler.primitives import Buffer, refuel
from playtable.engine.running.simulator import Simulator
from playtable.engine.sampling.observations import SeatObserver
from playtable.engine.sampling.tape import (
    ACTION,
    ACTION_COUNT,
    CLEARS,
    DIGEST,
    ENDS,
    EXCHANGEABLE,
    FLAGS,
    HEADER,
    LOOK,
    MISSED,
    PLACE,
    RENEWS,
    SIZE,
    WAITS,
    WAIVED,
)
from playtable.rules.flow.chance import derive_seed
from playtable.rules.flow.ending import PLAYING
from playtable.rules.flow.journal import RESAMPLED
from playtable.rules.flow.loop import CONSTRUCTING
from playtable.rules.flow.questions import can_act, find_mover

MISSES, FIRST_MISS, FIRST_DIGEST, IS_BROKEN = range(4)
TRANSCRIPT, DETAILS, USED = range(3)
RESULTS: Final = 4
"""How many numbers of the caller's buffer `replay` writes, before the tapes that it reads."""
TOO_MANY: Final = 1 << 30
"""The misses of a replay that was given up."""
OUTLOOK: Final = 3
"""For a plan: a digest of what the seat observes before its last move, one of that move, and its standing."""
WON, NOT_WON, TO_ACT, OTHERS_TO_ACT = range(4)
_START, _BEFORE_MOVE = 1, 2
"""The levels that it saves."""


class Replayer(Simulator):
    digests_text = True

    @property
    def _observer(self) -> SeatObserver:
        observer = self._flow.secrets.observer
        assert isinstance(observer, SeatObserver)
        return observer

    def observe(self, seat: int, is_planned: bool) -> None:
        """After `prepare`, say who observes, and whether chance comes from the tapes or from the seed."""
        self._observer.seat = seat
        self._observer.chance.is_planned = is_planned
        if self._flow.concealment.policy.adds_by_chance:
            self._flow.secrets.name_cards(self._observer)

    def anchor(self, is_planned: bool) -> None:
        """Let histories begin at the live position, with a deal of the unseen cards as their move 0."""
        self._observer.begin_again()
        self._observer.chance.is_planned = is_planned
        if is_planned:
            self._observer.chance.reseed(0)

    def propose(self, words: Buffer, end: int, seed: int, tries: int, most_moves: int, retries: int) -> int:
        """`replay` until what the tapes leave open comes out so that they all fit: rejection sampling.

        Args:
            retries: How often a move with an open action is tried again before all is begun again. That
                fits far more often, but is no longer exact.
        """
        self.forget()
        self.save(_START)
        played = 0
        for attempt in range(tries):
            if attempt > 0:
                self.restore(_START)
            played += self._replay(words, end, derive_seed(seed, attempt), 0, TOO_MANY, retries)
            if words[MISSES] == 0 or played >= most_moves:
                break
        return played

    def replay(self, words: Buffer, end: int, seed: int, most_misses: int, detailed_from: int) -> int:
        """Play the tapes in `words`, write the `RESULTS` before them, and return how many moves were played.

        Args:
            seed: Decides the draws and actions that a tape lacks, or that no longer fit.
            most_misses: Once more moves than this have not fitted their observations, give up.
            detailed_from: From this move on, keep the details of the first move that does not fit.
        """
        self.forget()
        return self._replay(words, end, seed, most_misses, detailed_from, 0)

    def _replay(
        self, words: Buffer, end: int, seed: int, most_misses: int, detailed_from: int, retries: int
    ) -> int:
        words[MISSES], words[FIRST_MISS], words[IS_BROKEN] = 0, -1, 0
        at, played = RESULTS, 0
        while at < end:
            refuel()
            self.store.tidy()
            tries = 1 + retries if retries > 0 and _has_open_action(words, at) else 1
            if tries > 1:
                self.save(_BEFORE_MOVE)
            while True:
                observer = self._observer
                observer.begin_move(observer.move + 1 >= detailed_from and words[MISSES] == 0)
                tries, played = tries - 1, played + 1
                if observer.chance.is_planned:
                    observer.chance.state = derive_seed(seed, observer.move + tries * PLACE)
                is_whole = self._play(words, at)
                is_miss = not is_whole or (
                    observer.digest != words[at + DIGEST] and not words[at + FLAGS] & WAIVED
                )
                if not is_miss or tries == 0:
                    break
                self.restore(_BEFORE_MOVE)
            self._transcribe(words, at, is_miss)
            if is_miss and words[MISSES] == 0:
                words[FIRST_MISS], words[FIRST_DIGEST] = observer.move, observer.digest
                observer.first_miss.extend(observer.digester.details)
            words[MISSES] += int(is_miss)
            while not is_whole and at < end:
                # The rules failed or ended too soon, which counts against this move and each later one.
                words[MISSES], words[IS_BROKEN] = words[MISSES] + 1, 1
                at += words[at + SIZE]
            if words[MISSES] > most_misses:
                words[MISSES] = TOO_MANY
                break
            if is_whole:
                at += words[at + SIZE]
        return played

    def try_plans(self, words: Buffer, end: int, plans: Buffer, length: int, count: int) -> int:
        """Have the seat follow each of some plans from the live position, and return the moves played.

        Args:
            words: As for `replay`: the tape of a move that waits on a question, or else nothing.
            plans: So many rows of `length` actions. After them come the `OUTLOOK` numbers of each.
        """
        self.forget()
        self.save(_START)
        played = 0
        for plan in range(count):
            refuel()
            self.restore(_START)
            flow, observer, done, earlier = self._flow, self._observer, 0, 0
            observer.digest, is_whole = 0, True
            while is_whole and done < length and flow.ending.outcome == PLAYING and not flow.decisions.asking:
                earlier, played = combine(earlier, observer.digest), played + 1
                observer.begin_move(False)
                observer.chance.state, observer.waits = 0, True
                if done == 0 and end > RESULTS:
                    self._plan(words, RESULTS)
                known = len(observer.planned)
                for step in range(done, length):
                    observer.planned.extend([observer.seat, plans[plan * length + step], 0])
                is_whole = self._make_move()
                done += max(1, (len(observer.actions) - known) // ACTION)
            at = count * length + plan * OUTLOOK
            plans[at], plans[at + 1] = earlier, observer.digest
            plans[at + 2] = self._standing() if is_whole else OTHERS_TO_ACT
        return played

    def _standing(self) -> int:
        seat = self._observer.seat
        if self._flow.ending.outcome != PLAYING:
            return WON if self.verdict(seat) > 0 else NOT_WON
        return TO_ACT if self.seat() == seat else OTHERS_TO_ACT

    def _play(self, words: Buffer, at: int) -> bool:
        """Play one tape, and say whether the game can go on from there as far as the true one did."""
        self._plan(words, at)
        return self._make_move() and (self._flow.ending.outcome == PLAYING or words[at + FLAGS] & ENDS != 0)

    def _plan(self, words: Buffer, at: int) -> None:
        observer = self._observer
        draws = at + HEADER + ACTION * words[at + ACTION_COUNT]
        for place in range(at + HEADER, draws):
            observer.planned.append(words[place])
        for place in range(draws, at + words[at + SIZE]):
            observer.chance.planned.append(words[place])
        observer.waits = words[at + FLAGS] & WAITS != 0

    def _make_move(self) -> bool:
        """Make the move that is planned, and say whether the rules got through it."""
        flow, observer = self._flow, self._observer
        first_step = flow.decisions.count + 1
        try:
            if observer.planned and observer.planned[0] <= RESAMPLED:
                self._deal(RESAMPLED - observer.planned[0], observer.planned[1] == LOOK)
                return True
            if flow.moment != CONSTRUCTING:
                seat = observer.planned[0]
                if not can_act(flow, seat):
                    seat = flow.due
                    can_act(flow, seat)
                observer.act(flow, seat)
            self._run()
            observer.end_move(flow, first_step)
        except Exception:
            # A wrong guess can lead the rules anywhere. A true fault shows when play gets there.
            return False
        return True

    def _deal(self, seat: int, is_only_look: bool) -> None:
        if is_only_look:
            find_mover(self._flow)
        else:
            self._deal_unseen(seat)
        self._observer.end_move(self._flow, 0)
        self._observer.actions.extend([RESAMPLED - seat, 0, 0])

    def _transcribe(self, words: Buffer, at: int, is_miss: bool) -> None:
        observer = self._observer
        transcript, drawn = observer.transcript, observer.chance.drawn
        flags = words[at + FLAGS] & (WAITS | ENDS | WAIVED)
        transcript.append(HEADER + len(observer.actions) + len(drawn))
        transcript.append(words[at + DIGEST] if observer.chance.is_planned else observer.digest)
        if observer.has_renewed():
            flags |= RENEWS if observer.unseen else RENEWS | CLEARS
        if not observer.chance.is_planned and not flags & (WAITS | ENDS):
            flags |= EXCHANGEABLE if self._is_exchangeable(observer.seat) else 0
        transcript.append(flags | (MISSED if is_miss else 0))
        transcript.append(len(observer.actions) // ACTION)
        transcript.extend(observer.actions)
        transcript.extend(drawn)

    def read(self, which: int, words: Buffer) -> int:
        """Copy out the last replay's `TRANSCRIPT`, `DETAILS` or `USED`, if it fits, and return its size."""
        observer = self._observer
        numbers = (
            observer.first_miss
            if which == DETAILS
            else observer.used
            if which == USED
            else observer.transcript
        )
        for place in range(min(len(numbers), len(words))):
            words[place] = numbers[place]
        return len(numbers)

    def forget(self) -> None:
        """Drop what `read` gives, so that a snapshot is small."""
        self._observer.transcript = []
        self._observer.first_miss = []
        self._observer.used = []


def _has_open_action(words: Buffer, at: int) -> bool:
    return any(words[at + HEADER + ACTION * index + 1] < 0 for index in range(words[at + ACTION_COUNT]))


ENTRIES: Final = (
    "open",
    "prepare",
    "script",
    "reseed",
    "use_key",
    "use_format",
    "observe",
    "anchor",
    "propose",
    "replay",
    "try_plans",
    "read",
    "forget",
)
