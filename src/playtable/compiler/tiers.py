"""Starting on unoptimised machine code, and changing to optimised code once another process has made it.

Both tiers come from one assembly, so they share their memory and give the same results. Callers enter the
first through gates, which jump to an address that is replaced when the second has been loaded. So a change
of tier needs to know nothing of instances, threads or linked programs. No thread waits for the optimiser,
which would keep the process from forking: calls look for its result now and then.
"""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Final

from playtable.compiler import cache, machine_code

_ENTRY: Final = re.compile(r"^define (\w+) @(\w+)\((.*?)\) nounwind", re.MULTILINE)
_SECONDS_BETWEEN_LOOKS: Final = 0.05
_MOST_OPTIMISERS: Final = max(2, (os.cpu_count() or 1) - 1)

_waiting: weakref.WeakSet[FirstTier] = weakref.WeakSet()
_optimisers: list[subprocess.Popen[bytes]] = []
_is_patient = False


def wait_for_optimiser() -> None:
    """Run only optimised machine code from now on, as a benchmark must, and wait for whatever is not ready.

    Without this, newly compiled rules run up to ten times more slowly for their first few seconds.
    """
    global _is_patient
    _is_patient = True
    for tier in list(_waiting):
        tier.finish()


def optimises_by_default() -> bool | None:
    """Return whether machine code is optimised at once or never, or None if it is done in the background."""
    return {"0": False, "1": True}.get(os.environ.get("PLAYTABLE_OPTIMISE", ""), _is_patient or None)


def with_gates(assembly: str) -> str:
    """Add to each entry point a gate, which calls the address in the entry's target."""
    gates = [
        f"@{name}.target = global ptr @{name}\n"
        f"define {result} @{name}.gate({parameters}) nounwind {{\n"
        f"  %target = load atomic ptr, ptr @{name}.target acquire, align 8\n"
        f"  %result = tail call {result} %target({parameters})\n"
        f"  ret {result} %result\n"
        "}"
        for result, name, parameters in _ENTRY.findall(assembly)
    ]
    return "\n".join([assembly, *gates])


class FirstTier:
    """Unoptimised code that is loaded, and gives the address of each entry point's gate."""

    def __init__(self, code: bytes, symbols: Sequence[str], key: str, assembly: str) -> None:
        """`key` is where the cache will have the optimised code of `assembly`."""
        self._symbols = symbols
        self._key = key
        self._assembly = assembly
        self._library = machine_code.host().load(
            code, [f"{symbol}.{part}" for symbol in symbols for part in ("gate", "target")]
        )
        self._second: Any = None
        self._optimiser: subprocess.Popen[bytes] | None = None
        self._next_look = 0.0
        self._looking = threading.Lock()
        _waiting.add(self)

    def __getitem__(self, symbol: str) -> int:
        address: int = self._library[f"{symbol}.gate"]
        return address

    def poll(self) -> bool:
        """Start the optimiser or take its result, and return whether the optimised code is in place."""
        if self._second is None and time.monotonic() >= self._next_look and self._looking.acquire(False):
            try:
                self._look()
            finally:
                self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
                self._looking.release()
        return self._second is not None

    def finish(self) -> None:
        """Wait for the optimised code."""
        with self._looking:
            if self._second is None:
                self._change_to(machine_code.host().optimise_once(self._key, self._assembly))

    def _look(self) -> None:
        has_ended = self._optimiser is not None and self._optimiser.poll() is not None
        if (code := cache.fetch(self._key)) is not None:
            self._change_to(code)
        elif has_ended or (self._optimiser is None and not self._start_optimiser()):
            # The other process has failed, or the cache cannot be written.
            self._change_to(machine_code.host().optimise_once(self._key, self._assembly))

    def _start_optimiser(self) -> bool:
        """Start it unless too many are running, and return False if it cannot be started at all."""
        _optimisers[:] = [each for each in _optimisers if each.poll() is None]
        if len(_optimisers) >= _MOST_OPTIMISERS:
            return True
        paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment = {"PYTHONPATH": os.pathsep.join(paths), cache.VARIABLE: str(cache.root().resolve())}
        with contextlib.suppress(OSError), tempfile.TemporaryFile() as given:
            given.write(self._assembly.encode())
            given.seek(0)
            # It holds none of this process's pipes, folders or signals, so nothing waits for it to end.
            self._optimiser = subprocess.Popen(
                [sys.executable, "-P", "-m", "playtable.compiler.optimiser", self._key],
                stdin=given,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=Path(sys.executable).anchor,
                env=os.environ | environment,
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
            _optimisers.append(self._optimiser)
        return self._optimiser is not None

    def _change_to(self, code: bytes) -> None:
        """Calls that are under way finish in the old code, which stays loaded."""
        second = machine_code.host().load(code, self._symbols)
        for symbol in self._symbols:
            ctypes.c_void_p.from_address(self._library[f"{symbol}.target"]).value = second[symbol]
        self._second, self._assembly = second, ""
        _waiting.discard(self)


def polling(
    libraries: Sequence[object], function: Callable[..., Any], use: Callable[[Callable[..., Any]], None]
) -> Callable[..., Any]:
    """Wrap a function so that its calls poll the first tiers among `libraries`, if there are any.

    Once they have all changed, `use` is given the bare function to call instead.
    """
    tiers = [each for each in libraries if isinstance(each, FirstTier)]

    def call(*arguments: Any) -> Any:
        if all([tier.poll() for tier in tiers]):  # noqa: C419
            use(function)
        return function(*arguments)

    return call if tiers else function


@atexit.register
def _disown_optimisers() -> None:
    """They go on alone, which `Popen` would otherwise warn of."""
    for optimiser in _optimisers:
        optimiser.returncode = 0
    _optimisers.clear()


def _after_fork() -> None:
    """A child cannot tell when its parent's optimiser fails, so it starts one that waits behind that."""
    _disown_optimisers()
    for tier in _waiting:
        tier._optimiser, tier._looking = None, threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
