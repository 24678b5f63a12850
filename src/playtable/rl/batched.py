"""Thousands of games, stepped together."""

from __future__ import annotations

import collections
import functools
import itertools
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Final, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playtable.compiler.memory_map import Room
from playtable.engine import State
from playtable.engine.arguments import checked_number, checked_seed, quoted
from playtable.engine.internals import build_of, leave_machine_code, position_of, runtime_of, trajectory_of
from playtable.engine.records.fault_messages import CompiledOnlyFault
from playtable.errors import IllegalAction, UsageError
from playtable.rl.observing import Observer
from playtable.rl.stepper import LENGTH, MOST_GAMES, SEED, Stepper, book_columns
from playtable.rules.flow.chance import derive_seed

_MOST_IN_A_BATCH: Final = 1 << 20
_MOST_BYTES: Final = 8 << 30
_MOST_THREADS: Final = 256
_SHARD_BYTES: Final = 2 << 20
"""A shard's games start at a thirty-second of what a snapshot store holds, which leaves them room to grow."""
_STEPS_PER_TRIM: Final = 64


class Steps(NamedTuple):
    """A row for each game. Where one has just ended, the first three are already of the next."""

    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    seats: NDArray[np.int64]
    """Who is to act, and so whose observation and mask these are."""
    rewards: NDArray[np.float32]
    """By seat: the returns of a game that has just ended, and otherwise 0."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    """Whether it was cut off at `max_actions`."""


class _Shard(NamedTuple):
    number: int
    rows: slice
    stepper: Any

    def bind(self, entry: str, arrays: Iterable[NDArray[Any]]) -> Callable[[], Any]:
        """A call of the stepper on its own rows of these arrays."""
        views = _views(self.rows, arrays)
        if isinstance(self.stepper, Stepper):
            return functools.partial(getattr(self.stepper, entry), *views)
        call: Callable[[], Any] = self.stepper.bind(entry, *views)
        return call


class BatchedEnv:
    """Games that each take one action a step, and start again when they end. Use it from one thread."""

    def __init__(self, observer: Observer, count: int, threads: int = 1) -> None:
        self.observer = observer
        self.count = checked_number(count, "count", 1, _MOST_IN_A_BATCH)
        self.threads = checked_number(threads, "threads", 1, _MOST_THREADS)
        actions, players = observer._loaded.action_count, observer._loaded.players
        self._row_bytes = 4 * observer.size + actions
        if self.count * self._row_bytes > _MOST_BYTES:
            raise UsageError(
                f"Observations and masks for {self.count:,} games would take over {_MOST_BYTES >> 30} GB. "
                f"Make `count` at most {_MOST_BYTES // self._row_bytes:,}."
            )
        self.game = observer.game
        self._forms = [
            ((self.count, *shape), np.dtype(kind))
            for shape, kind in [
                ([observer.size], np.float32),
                ([actions], np.bool_),
                ([], np.int64),
                ([players], np.float32),
                ([], np.bool_),
                ([], np.bool_),
            ]
        ]
        self._book = np.zeros((self.count, book_columns(actions)), np.int64)
        self._history: collections.deque[NDArray[Any]] = collections.deque()
        """The actions of the last steps, as far back as the longest game under way."""
        self._action_type = np.min_scalar_type(actions)
        self._pool = ThreadPoolExecutor(self.threads, "playtable-batch") if self.threads > 1 else None
        self._is_ready = False
        self._next_seed = checked_seed(None)
        self._numbers = np.zeros(self.count, np.int64)
        self._make_shards()

    def __repr__(self) -> str:
        return f"<BatchedEnv of {self.count:,} games of {self.game.name}, {self.game.engine}>"

    def _make_shards(self) -> None:
        opening = position_of(self.game.start(0)) if runtime_of(self.game).is_compiled else None
        runtime, most = runtime_of(self.game), MOST_GAMES
        if opening is not None and runtime.is_compiled:
            most = min(most, _SHARD_BYTES // len(opening.snapshot))
        rounds = -(-self.count // (max(1, most) * self.threads))
        shards = min(self.count, rounds * self.threads)
        edges = [self.count * shard // shards for shard in range(shards + 1)]
        room = (
            Room.for_states(len(opening.snapshot), edges[1] + 1) if opening and runtime.is_compiled else None
        )
        self._shards = [
            _Shard(number, slice(*pair), runtime.new_runner(room).simulator)
            for number, pair in enumerate(itertools.pairwise(edges))
        ]
        whole = self._shards[0]._replace(rows=slice(None))
        self._first_illegal = whole.bind("first_illegal", (self._numbers, self._book))
        self._bound: tuple[object, list[Callable[[], None]]] = (None, [])
        """The `out` of the last step, already checked, and each shard's call."""

    def arrays(self) -> Steps:
        """New arrays of the right shapes and types, to pass as `out`."""
        return Steps._make(np.zeros(*form) for form in self._forms)

    def reset(self, seed: int | None = None, *, out: Steps | None = None) -> Steps:
        """Start every game afresh. Without a seed, it goes on from the last one, if there was one."""
        seed, out = self._next_seed if seed is None else checked_seed(seed), self._checked_arrays(out)
        self._next_seed = derive_seed(seed, -1)
        self._history.clear()
        for array in out[3:]:
            array.fill(0)
        arrays = (self._book, *out[:3])

        def start(shard: _Shard) -> None:
            shard.stepper.start_all(seed, shard.rows.start, *_views(shard.rows, arrays))

        if self._run(start):
            self._run(start)
        return out

    def step(self, actions: ArrayLike, *, out: Steps | None = None) -> Steps:
        """Play one action number in each game. If any is illegal, none is played."""
        self._require_games()
        if out is None or out is not self._bound[0]:
            out = self._checked_arrays(out)
            arrays = (self._numbers, self._book, *out)
            self._bound = out, [shard.bind("step_all", arrays) for shard in self._shards]
        self._take_actions(actions)
        if len(self._history) % _STEPS_PER_TRIM == 0:
            for _ in range(len(self._history) - int(self._book[:, LENGTH].max())):
                self._history.popleft()
        self._history.append(self._numbers.astype(self._action_type))
        if stopped := self._run(lambda shard: self._bound[1][shard.number]()):
            for rows in stopped:
                self._book[rows, LENGTH] += 1
            self._run(lambda shard: self._take_over(shard, out))
        return out

    def state(self, index: int) -> State:
        """One of the games under way, as a state of its own."""
        self._require_games()
        return self._state(checked_number(index, "index", 0, self.count - 1))

    def _state(self, index: int) -> State:
        state = self.game.start(int(self._book[index, SEED]))
        for number in self._actions_of(index):
            state.apply(build_of(self.game).actions[number])
        return state

    def _actions_of(self, index: int) -> list[int]:
        steps = itertools.islice(reversed(self._history), int(self._book[index, LENGTH]))
        return [int(actions[index]) for actions in steps][::-1]

    def _run(self, work: Callable[[_Shard], None]) -> list[slice]:
        """Do some work on every shard.

        If only machine code fails at it, the shards are replaced by empty ones under CPython, and the
        result has the rows that each failing shard had not come to. Otherwise it is empty.
        """

        def attempt(shard: _Shard) -> Exception | None:
            try:
                work(shard)
            except Exception as error:
                return error
            return None

        self._is_ready = False
        errors = list((map if self._pool is None else self._pool.map)(attempt, self._shards))
        stopped: list[slice] = []
        for shard, error in zip(self._shards, errors, strict=True):
            if error is not None:
                index = shard.rows.start + shard.stepper.reached()
                try:
                    self._fail(index, error)
                except CompiledOnlyFault as fault:
                    leave_machine_code(self.game, fault)
                stopped.append(slice(index + 1, shard.rows.stop))
        if stopped:
            self._make_shards()
        self._is_ready = not stopped
        return stopped

    def _take_over(self, shard: _Shard, out: Steps) -> None:
        views = _views(shard.rows, (self._book, *out))
        for index in range(shard.rows.start, shard.rows.stop):
            shard.stepper._take_over(index - shard.rows.start, self._actions_of(index), *views)

    def _fail(self, index: int, error: Exception) -> NoReturn:
        """Playing the game again raises the fault with its record, unless it came from observing."""
        trajectory_of(self._state(index)).fail(error, (), "describing")

    # Checks

    def _require_games(self) -> None:
        if not self._is_ready:
            raise UsageError("No games are under way. Call `reset` first, and again after a fault.")

    def _take_actions(self, actions: ArrayLike) -> None:
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError):
            raise UsageError(
                f"`actions` must be an array of action numbers, not {quoted(actions)}."
            ) from None
        if given.shape != (self.count,) or given.dtype.kind not in "iu":
            raise UsageError(
                f"`actions` must be whole numbers in the shape ({self.count},), one for each game, "
                f"not {given.dtype} in the shape {given.shape}."
            )
        self._numbers[:] = given
        index = self._first_illegal()
        if index >= 0:
            raise IllegalAction(
                f"`actions[{index}]` is {given[index]}, which is not legal in that game now, so nothing was "
                f"played. Choose where `masks[{index}]` is true."
            )

    def _checked_arrays(self, out: Steps | None) -> Steps:
        if out is None:
            return self.arrays()
        if not isinstance(out, tuple) or len(out) != len(Steps._fields):
            raise UsageError(f"`out` must be a `Steps`, such as `arrays()` gives, not {quoted(out)}.")
        for name, array, (shape, kind) in zip(Steps._fields, out, self._forms, strict=True):
            if not isinstance(array, np.ndarray):
                raise UsageError(f"`out.{name}` must be a NumPy array, not a `{type(array).__name__}`.")
            if array.shape != shape or array.dtype != kind:
                raise UsageError(
                    f"`out.{name}` must be {kind} in the shape {shape}, "
                    f"not {array.dtype} in the shape {array.shape}."
                )
            if not array.flags.carray:
                raise UsageError(f"`out.{name}` must be writable, aligned and contiguous, row after row.")
        if any(np.may_share_memory(*pair) for pair in itertools.combinations(out, 2)):
            raise UsageError("Two arrays of `out` share their memory. Give each its own.")
        return out if isinstance(out, Steps) else Steps._make(out)

    # Copies

    def __getstate__(self) -> dict[str, Any]:
        return {
            "arguments": (self.observer, self.count, self.threads),
            "next_seed": self._next_seed,
            "games": (self._book.copy(), list(self._history)) if self._is_ready else None,
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        BatchedEnv.__init__(self, *saved["arguments"])
        self._next_seed = saved["next_seed"]
        if saved["games"] is not None:
            self._book[:], self._history = saved["games"][0], collections.deque(saved["games"][1])
            if self._run(self._replay):
                self._run(self._replay)

    def _replay(self, shard: _Shard) -> None:
        _, rows, stepper = shard
        for index in range(rows.start, rows.stop):
            actions = np.array(self._actions_of(index), np.int64)
            stepper.replay(index - rows.start, int(self._book[index, SEED]), actions.data)


def _views(rows: slice, arrays: Iterable[NDArray[Any]]) -> list[memoryview]:
    return [array[rows].ravel().data for array in arrays]
