"""A simulator that plays tapes and compares what a seat observes. It is a program of its own.

So ordinary play pays nothing for observing, and a game whose samples never need a history never compiles it.
"""

from __future__ import annotations

from typing import Final

from playtable.compiler.primitives import Buffer, refuel
from playtable.engine.running.simulator import Simulator
from playtable.engine.sampling.observations import SeatObserver
from playtable.engine.sampling.tape import (
    ACTION,
    ACTION_COUNT,
    CLEARS,
    DIGEST,
    ENDS,
    FLAGS,
    HEADER,
    MISSED,
    RENEWS,
    SIZE,
    WAITS,
    WAIVED,
)
from playtable.rules.flow.chance import derive_seed
from playtable.rules.flow.ending import PLAYING
from playtable.rules.flow.loop import CONSTRUCTING
from playtable.rules.flow.questions import can_act

MISSES, FIRST_MISS, FIRST_DIGEST, IS_BROKEN = range(4)
RESULTS: Final = 4
"""How many numbers of the caller's buffer `replay` writes, before the tapes that it reads."""
TOO_MANY: Final = 1 << 30
"""The misses of a replay that was given up."""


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

    def replay(self, words: Buffer, end: int, seed: int, most_misses: int, detailed_from: int) -> int:
        """Play the tapes in `words`, write the `RESULTS` before them, and return how many moves were played.

        Args:
            seed: Decides the draws and actions that a tape lacks, or that no longer fit.
            most_misses: Once more moves than this have not fitted their observations, give up.
            detailed_from: From this move on, keep the details of the first move that does not fit.
        """
        self.forget()
        words[MISSES], words[FIRST_MISS], words[IS_BROKEN] = 0, -1, 0
        at, played = RESULTS, 0
        while at < end:
            refuel()
            self.store.tidy()
            observer = self._observer
            observer.begin_move(observer.move + 1 >= detailed_from and words[MISSES] == 0)
            if observer.chance.is_planned:
                observer.chance.state = derive_seed(seed, observer.move)
            played += 1
            is_whole = self._play(words, at)
            is_miss = not is_whole or (
                observer.digest != words[at + DIGEST] and not words[at + FLAGS] & WAIVED
            )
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

    def _play(self, words: Buffer, at: int) -> bool:
        """Play one tape, and say whether the game can go on from there as far as the true one did."""
        flow, observer = self._flow, self._observer
        draws = at + HEADER + ACTION * words[at + ACTION_COUNT]
        for place in range(at + HEADER, draws):
            observer.planned.append(words[place])
        for place in range(draws, at + words[at + SIZE]):
            observer.chance.planned.append(words[place])
        observer.waits = words[at + FLAGS] & WAITS != 0
        first_step = flow.decisions.count + 1
        try:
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
        return flow.ending.outcome == PLAYING or words[at + FLAGS] & ENDS != 0

    def _transcribe(self, words: Buffer, at: int, is_miss: bool) -> None:
        observer = self._observer
        transcript, drawn = observer.transcript, observer.chance.drawn
        flags = words[at + FLAGS] & (WAITS | ENDS | WAIVED)
        transcript.append(HEADER + len(observer.actions) + len(drawn))
        transcript.append(words[at + DIGEST] if observer.chance.is_planned else observer.digest)
        if observer.has_renewed():
            flags |= RENEWS if observer.unseen else RENEWS | CLEARS
        transcript.append(flags | (MISSED if is_miss else 0))
        transcript.append(len(observer.actions) // ACTION)
        transcript.extend(observer.actions)
        transcript.extend(drawn)

    def read(self, wants_details: bool, words: Buffer) -> int:
        """Copy out the last replay's transcript or details, as far as they fit, and return their size."""
        numbers = self._observer.first_miss if wants_details else self._observer.transcript
        for place in range(min(len(numbers), len(words))):
            words[place] = numbers[place]
        return len(numbers)

    def forget(self) -> None:
        """Drop what `read` gives, so that a snapshot is small."""
        self._observer.transcript = []
        self._observer.first_miss = []


ENTRIES: Final = ("open", "prepare", "script", "use_key", "use_format", "observe", "replay", "read", "forget")
