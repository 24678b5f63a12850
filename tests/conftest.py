"""Fixtures for the whole suite."""

import gc
import importlib.util
import os
from pathlib import Path

import pytest

# Set on import, so that it holds while tests are collected and in the processes that they start.
os.environ.setdefault("PLAYTABLE_CACHE_DIR", str(Path(__file__).parents[1] / ".pytest_cache" / "playtable"))
# Four fifths of a compile is the optimiser. The fixture `optimised` turns it back on.
os.environ.setdefault("PLAYTABLE_OPTIMISE", "0")
# Loaded games pile up to millions of objects, and a full collection of them takes seconds.
gc.set_threshold(50_000, 20, 100)

_needs_llvmlite = pytest.mark.skipif(
    importlib.util.find_spec("llvmlite") is None, reason="llvmlite is not installed"
)


@pytest.fixture(scope="session", params=["interpreted", pytest.param("compiled", marks=_needs_llvmlite)])
def engine(request):
    """Each way of running a game, as `playtable.load` names it."""
    return request.param


@pytest.fixture(scope="module")
def optimised():
    """Optimised machine code, as users get it, for the games that a module loads from here on."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAYTABLE_OPTIMISE", "1")
        yield
