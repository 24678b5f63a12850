"""What a seat may know of a state, as arrays."""

from __future__ import annotations

import functools
import hashlib
import threading
import types
from collections.abc import Mapping
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playtable import compiler
from playtable.compiler.snapshots import SnapshotStore
from playtable.engine import LoadedGame, State, load
from playtable.engine.arguments import checked_seat, quoted
from playtable.engine.game import Engine, checked_engine
from playtable.engine.internals import (
    build_of,
    live_rules_of,
    offered_to,
    position_of,
    reporting_faults,
    requested_engine,
    retry_under_cpython,
)
from playtable.engine.loading.builds import Build
from playtable.engine.loading.find_game import GameSpec
from playtable.engine.running import simulator as base
from playtable.engine.running.backends import Position, Runtime, compiled_runtime, interpreted_runtime
from playtable.errors import CompileError, UsageError
from playtable.rl import stepper
from playtable.rl.adapters.explicit_chance import ExplicitChance, LazyDealer
from playtable.rl.encoding.encoder import write_encoder
from playtable.rl.encoding.survey import Survey
from playtable.rl.stepper import Stepper
from playtable.rules.game import Game, flow_of
from playtable.rules.schema.features import BOUNDS, Part
from playtable.rules.secrets import Pack

MOST_ACTIONS: Final = 1 << 24
"""A mask has a byte for each action."""

_USUAL_FEATURES: Final = 1024
_BOOLEANS: Final = np.dtype(np.bool_)

_lock = threading.RLock()


class CompiledObserver:
    """A build's encoder, and the runtimes in which its games observe themselves.

    They are programs apart from the build's own, so a game that nobody observes pays nothing.
    """

    def __init__(self, build: Build) -> None:
        self.build = build
        self.action_count = build.actions.action_space.count
        if self.action_count > MOST_ACTIONS:
            raise UsageError(
                f"{build.title} has {self.action_count:,} different actions, and a mask can have "
                f"{MOST_ACTIONS:,}. Split its largest move into several, each with fewer arguments."
            )
        survey = Survey(build)
        self.encoder, self.layout = write_encoder(survey)
        self.has_chance, self.has_secrets, self.returns = (
            survey.has_chance,
            survey.has_secrets,
            survey.returns,
        )
        parts = [(part.name, part.shape, part.axes) for part in self.layout.parts]
        self.digest = hashlib.sha256(repr((parts, self.action_count)).encode()).hexdigest()[:16]
        self.can_all_lose = survey.mentions("lose", "eliminate")
        self.can_all_win, self.has_stakes = survey.passes("winners"), survey.passes("returns")
        self._rules = build.copier.copy(build.rules)
        if self.has_chance:
            flow = flow_of(self._rules)
            flow.chance = chance = ExplicitChance()
            if any(isinstance(hidden, Pack) for hidden in flow.secrets.hidden_states):
                flow.secrets.dealer = LazyDealer(chance, flow.decisions)
        self.interpreted = interpreted_runtime(self._rules, build.copier, self._stepper)
        self._compiled: Runtime | CompileError | None = None
        self._compiling = threading.Lock()

    @staticmethod
    def of(build: Build) -> CompiledObserver:
        """Return a build's own. It is kept in the build, and so lives exactly as long."""
        if "_compiled_observer" not in vars(build):
            with _lock:
                if "_compiled_observer" not in vars(build):
                    vars(build)["_compiled_observer"] = CompiledObserver(build)
        observing: CompiledObserver = vars(build)["_compiled_observer"]
        return observing

    def _stepper(self, store: SnapshotStore[Game]) -> Stepper:
        return Stepper(store, self.encoder, self.action_count)

    def compiled(self) -> Runtime | CompileError:
        with self._compiling:
            if self._compiled is None:
                root = self._stepper(SnapshotStore(self.build.copier.copy(self._rules), self.build.copier))
                try:
                    program = compiler.compile_program(root, (*base.ENTRIES, *stepper.ENTRIES))
                    self._compiled = compiled_runtime(program)
                except CompileError as error:
                    self._compiled = self._explained(error)
            return self._compiled

    def _explained(self, error: CompileError) -> CompileError:
        if not error.file.startswith("<playtable observation"):
            return error
        return CompileError(
            f"The observation of {self.build.title} cannot be compiled: {error.problem}",
            "Begin the name of an attribute that only people need with `_`, and it will not be observed.",
        )

    def runs(self, runtime: Runtime) -> bool:
        return runtime is self._compiled

    def look(self, position: Position, seat: int) -> NDArray[np.float32]:
        """Return a seat's observation of a compiled position, in an array that the next look overwrites."""
        runner = position.runtime.runner()
        try:
            observation, calls = runner.companions[CompiledObserver]
        except KeyError:
            # Passing an array to machine code costs more than observing, so each runner binds one.
            native: Any = runner.simulator
            observation = np.zeros(self.layout.size, np.float32)
            calls = [native.bind("observe", seat, observation.data) for seat in range(self.build.players)]
            runner.companions[CompiledObserver] = observation, calls
        observation.fill(0)
        runner.enter(position)
        calls[seat]()
        return observation  # type: ignore[no-any-return]


class ObservedGame(LoadedGame):
    """A game whose compiled states are observed in machine code."""

    def __init__(self, game: LoadedGame, engine: Engine) -> None:
        super().__init__(build_of(game), "interpreted")
        self._requested = engine
        observing = CompiledObserver.of(build_of(game))
        self._interpreted = observing.interpreted
        runtime = observing.interpreted if engine == "interpreted" else observing.compiled()
        if isinstance(runtime, CompileError):
            self._fallback_reason = runtime
            self._fall_back(runtime)
            runtime = observing.interpreted
        self._runtime = runtime

    def __reduce__(self) -> tuple[Any, ...]:
        return ObservedGame, (LoadedGame(self._build, "interpreted"), self._requested)


class Observer:
    """Turns states of one game into arrays. It never changes, and threads may share it."""

    def __init__(self, game: LoadedGame, engine: Engine) -> None:
        self._loaded = game
        self._engine = engine
        self._players = game.players
        self._compiled_observer = CompiledObserver.of(build_of(game))
        layout = self._compiled_observer.layout
        self.size = layout.size
        self.digest = self._compiled_observer.digest
        """It changes with the layout or the count of actions. Keep it with a trained policy."""
        self.parts: Mapping[str, Part] = types.MappingProxyType({part.name: part for part in layout.parts})
        self.omitted: Mapping[str, str] = types.MappingProxyType(layout.omitted)
        """The public attributes that are not observed, each with the reason."""

    def __repr__(self) -> str:
        return f"<Observer of {self._loaded.name}: {self.size:,} numbers in {len(self.parts)} parts>"

    def __str__(self) -> str:
        """The layout, as a Markdown table."""
        rows = ["| Part | Start | Shape | Holds | Last axis |", "|---|--:|---|---|---|"]
        for part in self.parts.values():
            labels = part.labels if len(part.labels) <= 6 else (*part.labels[:3], "...", part.labels[-1])
            shape = ", ".join(map(str, part.shape))
            rows.append(f"| `{part.name}` | {part.start} | {shape} | {part.content} | {', '.join(labels)} |")
        return "\n".join([*rows, *(f"\n`{name}` is left out: {why}." for name, why in self.omitted.items())])

    def __deepcopy__(self, memo: object) -> Observer:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Observer, (LoadedGame(build_of(self._loaded), "interpreted"), self._engine)

    @functools.cached_property
    def game(self) -> LoadedGame:
        """The same game, compiled together with its observation. Its states are the quickest to observe."""
        return ObservedGame(self._loaded, self._engine)

    def bounds(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return the least and the greatest value of each entry."""
        low, high = np.empty((2, self.size), np.float32)
        for part in self.parts.values():
            low[part.start : part.stop], high[part.start : part.stop] = BOUNDS[part.content]
        return low, high

    def observe(self, state: State, seat: int | None = None) -> NDArray[np.float32]:
        """Return what a seat knows, in shape (size,). The default is `state.seat`."""
        if (position := self._own_position(state, seat)) is not None:
            try:
                return self._compiled_observer.look(position, position.seat if seat is None else seat).copy()
            except compiler.NativeFault:
                pass  # It is met again below, and explained.
        checked = self.checked_seat(state, seat)
        return retry_under_cpython(state, lambda: self._observe(state, checked))

    def _own_position(self, state: State, seat: int | None) -> Position | None:
        """Return the position of a compiled state of `game`, if neither argument needs a closer look."""
        if type(state) is not State:
            return None
        position = position_of(state)
        is_seat = position.seat >= 0 if seat is None else type(seat) is int and 0 <= seat < self._players
        return position if is_seat and position.runtime is self._compiled_observer._compiled else None

    def _observe(self, state: State, seat: int) -> NDArray[np.float32]:
        position = position_of(state)
        observation = np.zeros(self.size, np.float32)
        out: Any = observation.data
        with reporting_faults(state, "describing"):
            if self._compiled_observer.runs(position.runtime):
                simulator: Any = position.runtime.runner().enter(position)
                simulator.observe(seat, out)
            else:
                acting = sum(1 << other for other in state.seats)
                CompiledObserver.of(build_of(state.game)).encoder.write(
                    live_rules_of(state), seat, acting, out, 0
                )
        return observation

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        """A name for each entry, such as `hands[me, 2C]`. It stays the same when the layout changes."""
        return tuple(self._compiled_observer.layout.names())

    def features(
        self, state: State, seat: int | None = None
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Return the indexes and the values of the entries that are not zero. Sum those of one index."""
        checked = self.checked_seat(state, seat)
        return retry_under_cpython(state, lambda: self._features(state, checked, _USUAL_FEATURES))

    def _features(self, state: State, seat: int, room: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        position, indexes, values = position_of(state), np.empty(room, np.int64), np.empty(room, np.float32)
        arrays: Any = indexes.data, values.data
        with reporting_faults(state, "describing"):
            if self._compiled_observer.runs(position.runtime):
                simulator: Any = position.runtime.runner().enter(position)
                count = simulator.list_features(seat, *arrays)
            else:
                acting = sum(1 << other for other in state.seats)
                count = CompiledObserver.of(build_of(state.game)).encoder.features(
                    live_rules_of(state), seat, acting, *arrays
                )
        return (indexes[:count], values[:count]) if count <= room else self._features(state, seat, count)

    def mask(self, state: State, seat: int | None = None) -> NDArray[np.bool_]:
        """Return booleans in shape (game.action_count,), true at each of a seat's legal actions."""
        if (position := self._own_position(state, seat)) is None:
            seat = self.checked_seat(state, seat)
            offered = [action.number for action in state.legal_actions(seat)]
        else:
            offered = position.offered if seat is None else offered_to(state, seat)
        mask = bytearray(self._compiled_observer.action_count)
        for number in offered:
            mask[number] = 1
        return np.frombuffer(mask, _BOOLEANS)

    def split(self, observations: ArrayLike) -> dict[str, NDArray[Any]]:
        """Return a view of each part by name, in its own shape. Any axes before the last are kept."""
        array = np.asarray(observations)
        if array.shape[-1:] != (self.size,):
            raise UsageError(
                f"An observation of {self._loaded.title} has {self.size} numbers on its last axis, "
                f"but this has the shape {array.shape}."
            )
        return {
            name: array[..., part.start : part.stop].reshape(*array.shape[:-1], *part.shape)
            for name, part in self.parts.items()
        }

    def checked_seat(self, state: State, seat: int | None) -> int:
        if not isinstance(state, State):
            raise UsageError(f"An observer looks at a state, not {quoted(state)}. `game.start()` makes one.")
        other = state.game
        if CompiledObserver.of(build_of(other)).digest != self.digest:
            raise UsageError(
                f"This state is of {other.title}, with other rules, players or options than the observer's. "
                "Make its own: `playtable.rl.observer(state.game)`."
            )
        if seat is not None:
            return checked_seat(seat, state.game.players)
        if state.seat is None:
            raise UsageError("The game is over, so no seat is to act. Say whose observation you want.")
        return state.seat


def observer(
    game: GameSpec | LoadedGame,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    engine: Engine = "auto",
    max_actions: int = 10_000,
) -> Observer:
    """Work out a game's observation. The arguments are as for `playtable.load`, or a game that it gave."""
    engine = checked_engine(engine)
    if not isinstance(game, LoadedGame):
        return Observer(load(game, players, options, "interpreted", max_actions), engine)
    if players is not None or options is not None or max_actions != 10_000:
        raise UsageError(f"{game.title} is already loaded. Give its players and options to `playtable.load`.")
    return Observer(game, requested_engine(game) if engine == "auto" else engine)
