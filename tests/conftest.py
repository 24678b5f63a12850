"""Fixtures for the whole suite."""

import importlib.util
import os
from pathlib import Path

import pytest

# Set on import, so that it holds while tests are collected and in the processes that they start.
os.environ.setdefault("PLAYTABLE_CACHE_DIR", str(Path(__file__).parents[1] / ".pytest_cache" / "playtable"))

_needs_llvmlite = pytest.mark.skipif(
    importlib.util.find_spec("llvmlite") is None, reason="llvmlite is not installed"
)


@pytest.fixture(scope="session", params=["interpreted", pytest.param("compiled", marks=_needs_llvmlite)])
def engine(request):
    """Each way of running a game, as `playtable.load` names it."""
    return request.param
