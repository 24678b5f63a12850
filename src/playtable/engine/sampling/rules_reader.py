"""The rules object of a compiled sample, which a script bot reads at every decision."""

from __future__ import annotations

import threading
import time
from typing import TYPE_CHECKING, Final

from playtable import compiler
from playtable.compiler.snapshots import SnapshotStore
from playtable.engine.records.fault_replay import Trajectory
from playtable.engine.running.backends import compiled_runtime
from playtable.engine.running.simulator import Simulator
from playtable.errors import CompileError
from playtable.rules.game import Game

if TYPE_CHECKING:
    from playtable.engine.loading.builds import Build
    from playtable.engine.state import State

_ENTRIES: Final = (
    *("open", "prepare", "script", "use_key", "use_format", "keep_checkpoint"),
    *("take_step", "follow", "redeal", "summarise", "summarise_ending"),
)


class RulesReader:
    """Replays samples under CPython at first. Once that has cost about what compiling does, it replays them
    in a program that stores everything, and decodes that program's memory. Both give the same objects.
    """

    patience = 0.3
    """The seconds to spend under CPython first."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._spent = 0.0
        self._lock = threading.Lock()
        self._decoding: Decoding | None = None
        self._can_decode = True

    def rules_of(self, state: State) -> Game:
        """Return a copy of a state's rules object. It may lack the log."""
        is_replayable = state._position.runtime.is_compiled and state._opening.arrange is None
        if is_replayable and self._can_decode and self._spent >= self.patience:
            from playtable.compiler.decoding.readers import Undecodable

            try:
                with self._lock:
                    self._decoding = self._decoding or Decoding(self._build)
                return self._decoding.rules_after(Trajectory(self._build, state._opening, state._last))
            except (CompileError, Undecodable, compiler.NativeFault):
                self._can_decode = False
        began = time.thread_time()
        rules = self._build.copier.copy(state._shown())
        self._spent += time.thread_time() - began
        return rules


class Decoding:
    """A game compiled so that its positions can be read back as Python objects."""

    def __init__(self, build: Build) -> None:
        self._live = build.copier.copy(build.rules)
        root = Simulator(SnapshotStore(self._live, build.copier))
        program, self._decoder = compiler.compile_decodable(root, _ENTRIES, build.copier)
        self._runtime = compiled_runtime(program)

    def rules_after(self, trajectory: Trajectory) -> Game:
        """Return the rules object at the end of some steps, or raise `Undecodable`."""
        rules: Game = self._decoder.decode(trajectory.run_in(self._runtime.runner()).snapshot, self._live)
        return rules
