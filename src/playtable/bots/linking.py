"""Programs that drive a game's simulator, each compiled once for all games."""

from __future__ import annotations

import functools
import threading
from typing import Any, TypeVar

from playtable import compiler
from playtable.engine.running.backends import Runner
from playtable.engine.running.simulator import Simulator

T = TypeVar("T")

_compiling = threading.Lock()


@functools.cache
def program_of(root: Any, entries: tuple[str, ...]) -> Any:
    """Return the machine code of a class that is made with a simulator."""
    return compiler.compile_program(root(None), entries, linked=Simulator)


def linked_to(runner: Runner, root: type[T], entries: tuple[str, ...]) -> T:
    """Return a new instance of such a class that drives a runner's simulator, in the same engine."""
    make: Any = root
    with _compiling:
        is_compiled = runner.runtime.is_compiled
        made: T = (
            program_of(make, entries).instantiate(link=runner.simulator)
            if is_compiled
            else make(runner.simulator)
        )
    return made
