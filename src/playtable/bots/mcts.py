"""The bot that runs a tree search, in whichever engine its game uses."""

from __future__ import annotations

import functools
import math
import threading
import time
from collections.abc import Callable
from typing import Any

from playtable import compiler
from playtable.bots.base import Bot
from playtable.bots.search import ENTRIES, Search
from playtable.engine import State
from playtable.engine.machines import Machine
from playtable.engine.pacing import slices
from playtable.engine.simulator import Simulator

_compiling = threading.Lock()


@functools.cache
def _program() -> Any:
    unlinked: Any = None
    return compiler.compile_program(Search(unlinked), ENTRIES, linked=Simulator)


def _search_on(machine: Machine) -> Search:
    """The machine's own search, whose nodes are used again from one decision to the next."""
    if Search not in machine.companions:
        if machine.runtime.is_compiled:
            with _compiling:
                machine.companions[Search] = _program().instantiate(link=machine.simulator)
        else:
            machine.companions[Search] = Search(machine.simulator)
    search: Search = machine.companions[Search]
    return search


class MctsBot(Bot):
    def __init__(
        self,
        spec: str,
        seed: int,
        iterations: int,
        seconds: float | None,
        cancelled: Callable[[], bool] | None,
    ) -> None:
        super().__init__(spec, seed)
        self._iterations = iterations
        self._seconds = seconds
        self._cancelled = cancelled
        self.simulations = 0
        """How many iterations all its searches have really run."""

    def _pick(self, state: State, seat: int, offered: list[int]) -> int:
        seed = self._dice.word()
        if len(offered) == 1:
            return offered[0]
        search = _search_on(state._position.runtime.machine())
        deadline = math.inf if self._seconds is None else time.perf_counter() + self._seconds
        begun = 0

        def think(machine: Machine) -> int:
            nonlocal begun
            search.begin(seat, seed)
            if begun:  # The search failed, and is being traced to the same iteration.
                for _, size in slices(begun):
                    search.run(size)
                return offered[0]
            for done, size in slices(self._iterations, deadline):
                begun = done + size
                ran = search.run(size)
                self.simulations += ran
                if ran < size or (self._cancelled is not None and self._cancelled()):
                    break
            return search.best()

        return state._explore(think, "searching")
