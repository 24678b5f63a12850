"""The two engines behind one interface: runners, which turn one frozen position into the next."""

from __future__ import annotations

import contextlib
import functools
import struct
import threading
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Iterable
from typing import Any, Final, NamedTuple, TypeAlias

from playtable.compiler.copying import Copier
from playtable.compiler.memory_map import Room
from playtable.compiler.snapshots import SnapshotStore
from playtable.engine.running.simulator import CHECKPOINT, NO_SEAT, SUMMARY, Simulator
from playtable.engine.running.watchdog import WATCHDOG
from playtable.rules.flow.journal import RESAMPLED
from playtable.rules.flow.loop import RECORD_FORMAT, SORTED_NUMBERS_FORMAT
from playtable.rules.game import Game

Event: TypeAlias = tuple[int, int]
"""A seat and an action's number, or `resampled_for` a seat and a seed."""

_read_summary: Final = struct.Struct(f"{SUMMARY}q").unpack_from


class Deal(int):
    """A sample's seed, with the scripted chance by which each pool of its unseen cards is dealt afresh."""

    outcomes: tuple[int | tuple[int, ...], ...]
    script: list[int]


def script_of(moves: Iterable[list[Event]]) -> array[int]:
    """Return some moves, each a list of its events, as `Simulator.follow` takes them."""
    words = array("q")
    for events in moves:
        chance = events[0][1].script if events and isinstance(events[0][1], Deal) else []
        words.extend([len(chance), *chance, 2 * len(events), *(word for event in events for word in event)])
    return words


class Finish(NamedTuple):
    """How a game ended. Each tuple has an entry for each seat."""

    outcome: int
    verdicts: tuple[int, ...]
    """1 for a win, -1 for a loss, and otherwise 0."""
    scores: tuple[float, ...] | None
    stakes: tuple[float, ...] | None = None

    @property
    def returns(self) -> tuple[float, ...]:
        return self.stakes or self.verdicts


class Position:
    """A moment of a game, never changed once made. Only its `runtime` can read the snapshot."""

    __slots__ = (
        "chance_hash",
        "checkpoint",
        "disclosures",
        "finish",
        "offered",
        "offered_to_others",
        "runtime",
        "seat",
        "shared",
        "snapshot",
        "waited",
    )

    runtime: Runtime
    snapshot: Any
    checkpoint: Any
    """While a question waits, the snapshot from which its move runs again. Otherwise None."""
    waited: int
    """How many events have come since the checkpoint."""
    seat: int
    offered: list[int]
    offered_to_others: dict[int, list[int]]
    """Only if `shared`, and filled in as each seat is asked about."""
    shared: bool
    """Whether seats other than `seat` may be active."""
    chance_hash: int
    disclosures: int
    finish: Finish | None


class Runtime:
    """One way of running one set of rules. Each thread gets a runner of its own."""

    def __init__(
        self, is_compiled: bool, make: Callable[[Runtime, Room | None], Runner], oldest_format: int = 1
    ) -> None:
        self.is_compiled = is_compiled
        self.oldest_format = oldest_format
        """The first record format whose games it can play."""
        self._make = make
        self._local = threading.local()

    def runner(self) -> Runner:
        try:
            runner: Runner = self._local.runner
        except AttributeError:
            runner = self._local.runner = self._make(self, None)
        return runner

    def new_runner(self, room: Room | None = None) -> Runner:
        """One for a caller that keeps positions in it from one call to the next."""
        return self._make(self, room)


def interpreted_runtime(
    rules: Game, copier: Copier, simulator: Callable[[SnapshotStore[Game]], Simulator] = Simulator
) -> Runtime:
    return Runtime(
        False, lambda runtime, _: _Interpreter(runtime, simulator(SnapshotStore(copier.copy(rules), copier)))
    )


def compiled_runtime(program: Any) -> Runtime:
    oldest_format = SORTED_NUMBERS_FORMAT if program.sorts_numbers else 1
    return Runtime(
        True, lambda runtime, room: _Native(runtime, program.instantiate(room=room)), oldest_format
    )


class Runner(ABC):
    """A simulator, and which position it holds. After an exception it holds none."""

    def __init__(self, runtime: Runtime, simulator: Simulator, take: Callable[[], Any]) -> None:
        self.runtime = runtime
        self.simulator = simulator
        self.take = take
        """Returns a snapshot of the live position."""
        self.companions: dict[object, Any] = {}
        """What higher layers have tied to this simulator, such as a search."""
        self._resident: Position | None = None
        self._words = array("q", bytes(8 * 1024))
        # Passing a buffer of a new size to machine code is slow, so this one only ever doubles.
        self._moves = array("q", bytes(8 * 256))
        simulator.open()

    @abstractmethod
    def _put(self, snapshot: Any, changing: bool) -> None:
        """Make a snapshot live. Unless `changing`, it will only be read."""

    def _put_checkpoint(self, snapshot: Any) -> None:
        self._put(snapshot, False)
        self.simulator.keep_checkpoint()

    @abstractmethod
    def _bind(self, entry: str, words: array[int]) -> Callable[[], object]:
        """Return a call of the simulator's method that takes these words."""

    @functools.cached_property
    def _summarise_ending(self) -> Callable[[], object]:
        return self._bind("summarise_ending", self._words)

    def _take_step(self) -> object:
        """Call `Simulator.take_step`. The first call puts a quicker one in this method's place."""
        vars(self)["_take_step"] = advance = self._bind("take_step", self._words)
        return advance()

    def enter(self, position: Position | None, changing: bool = True) -> Simulator:
        """The simulator, at this position if one is given, for the caller to do as it likes with."""
        resident, self._resident = self._resident, None
        if not self.runtime.is_compiled:
            WATCHDOG.start()
        if position is not None and position is not resident:
            if position.checkpoint is not None:
                self._put_checkpoint(position.checkpoint)
            self._put(position.snapshot, changing)
        return self.simulator

    def start(self, seed: int | str, script: Iterable[int], record_format: int = RECORD_FORMAT) -> Position:
        """Set a game up. A `seed` that is text is a secret seed: a ChaCha20 key in hex."""
        checkpoint = self.prepare(seed, script, record_format)
        self._put(checkpoint, True)
        self._words[0] = NO_SEAT
        self._take_step()
        return self._capture(checkpoint, 0)

    def put(self, snapshot: Any) -> None:
        """Make live a snapshot in which no question waits."""
        self.enter(None)
        self._put(snapshot, True)

    def prepare(self, seed: int | str, script: Iterable[int], record_format: int) -> Any:
        """Go to the checkpoint from which a game begins, and return its snapshot."""
        simulator = self.enter(None)
        simulator.prepare(seed if isinstance(seed, int) else 0)
        if isinstance(seed, str):
            simulator.use_key(array("q", struct.unpack("<8I", bytes.fromhex(seed))))
        if record_format != RECORD_FORMAT:
            simulator.use_format(record_format)
        for word in script:
            simulator.script(word)
        return self.take()

    def resume(self, snapshot: Any) -> Position:
        """Go on from a snapshot that was changed by hand."""
        self.put(snapshot)
        self.simulator.refresh()
        self._summarise(NO_SEAT)
        return self._capture(snapshot, 0)

    def step(self, position: Position, seat: int, number: int) -> Position:
        checkpoint = position.checkpoint
        if seat <= RESAMPLED:
            if isinstance(number, Deal):
                return self.after_moves(position, [[(seat, number)]])
            self.enter(position).redeal(RESAMPLED - seat, number)
            self._summarise(NO_SEAT)
        else:
            if position is self._resident:
                self._resident = None
            else:
                self.enter(position, checkpoint is None)
            words = self._words
            words[0], words[1] = seat, number
            self._take_step()
        if checkpoint is None:
            return self._capture(position.snapshot, 1)
        return self._capture(checkpoint, position.waited + 1)

    def follow(self, moves: array[int]) -> None:
        """Play some moves on from the live position, as `Simulator.follow` takes them."""
        while len(moves) > len(self._moves):
            self._moves = self._moves * 2
        self._moves[: len(moves)] = moves
        self.simulator.follow(self._moves, len(moves))

    def after_moves(self, position: Position | None, moves: Iterable[list[Event]]) -> Position:
        """Return the position after some finished moves. Unlike `step`, it copies none on the way.

        With no `position` they follow `prepare`, and the first is the set-up.
        """
        self.enter(position)
        self.follow(script_of(moves))
        self._summarise(NO_SEAT)
        return self._capture(None, 0)

    def offered_to(self, position: Position, seat: int) -> list[int]:
        if seat not in position.offered_to_others:
            self.enter(position)
            position.offered_to_others[seat] = self._summarise(seat)
        return position.offered_to_others[seat]

    def trail_of(self, position: Position | None, work: Callable[[], object]) -> list[Event]:
        """Do some work that failed once more, and give the events from the position to the failure."""
        simulator = self.enter(position)
        simulator.trace(True)
        try:
            if position is not None:
                simulator.save(0)
                simulator.restore(0)
            with contextlib.suppress(Exception):
                work()
            words = [simulator.trail(index) for index in range(simulator.trail_length())]
        finally:
            simulator.trace(False)
        # A waiting move runs again from its checkpoint, so its past is traced too.
        known = 0 if position is None else position.waited
        return list(zip(words[::2], words[1::2], strict=True))[known:]

    def _summarise(self, seat: int) -> list[int]:
        words = self._words
        self.simulator.summarise(seat, words)
        end = SUMMARY + words[4]
        if end > len(words):
            words = array("q", bytes(8 << end.bit_length()))
            self.simulator.summarise(seat, words)
        return words[SUMMARY:end].tolist()

    def _capture(self, checkpoint: Any, waited: int) -> Position:
        """Return the live position, which has just been summarised."""
        words, position = self._words, Position()
        seat, asking, shared, position.chance_hash, count, position.disclosures = _read_summary(words)
        position.seat = seat
        position.offered = offered = words[SUMMARY : SUMMARY + count].tolist()
        if len(offered) < count:
            position.offered = self._summarise(NO_SEAT)
        position.runtime = runtime = self.runtime
        position.shared = shared == 1
        if shared:
            position.offered_to_others = {}
        position.finish = self._finish() if seat < 0 else None
        position.snapshot = self.take()
        if asking:
            position.checkpoint, position.waited = checkpoint, waited
        else:
            position.checkpoint, position.waited = None, 0
            if runtime.is_compiled:
                self._resident = position
        return position

    def _finish(self) -> Finish:
        self._summarise_ending()
        outcome, seats, scores, stakes = self._words[:4]
        verdicts = tuple(self._words[4 : 4 + seats])
        if not scores and not stakes:
            return Finish(outcome, verdicts, None)
        floats = struct.unpack_from(f"{scores + stakes}d", self._words, 8 * (4 + seats))
        figures = tuple(int(each) if each.is_integer() else each for each in floats)
        return Finish(outcome, verdicts, figures[:scores] or None, figures[scores:] or None)


class _Interpreter(Runner):
    """A snapshot is the rules object itself, so it is copied before anything changes it."""

    def __init__(self, runtime: Runtime, simulator: Simulator) -> None:
        self._store = store = simulator.store
        super().__init__(runtime, simulator, lambda: store.live)

    def _put(self, snapshot: Game, changing: bool) -> None:
        self._store.live = self._store.copier.copy(snapshot) if changing else snapshot

    def _put_checkpoint(self, snapshot: Game) -> None:
        self._store.adopt(CHECKPOINT, snapshot)

    def _bind(self, entry: str, words: array[int]) -> Callable[[], object]:
        return functools.partial(getattr(self.simulator, entry), words)


class _Native(Runner):
    def __init__(self, runtime: Runtime, native: Any) -> None:
        self._native = native
        super().__init__(runtime, native, native.take)

    def _put(self, snapshot: bytes, changing: bool) -> None:
        self._native.put(snapshot)

    def _bind(self, entry: str, words: array[int]) -> Callable[[], object]:
        call: Callable[[], object] = self._native.bind(entry, words)
        return call
