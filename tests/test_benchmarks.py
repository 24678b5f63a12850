"""No test runs a benchmark, so a name that moves in the source would break one unseen."""

import importlib
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "benchmarks"
# A peer's side is a script, which another Python runs.
NAMES = sorted(
    path.stem for path in FOLDER.glob("[a-z]*.py") if not {"pgx", "peer"} & {*path.stem.split("_")}
)
NEEDS = {"speed": "pyspiel", "deduction": "pyspiel"}


@pytest.mark.parametrize("name", NAMES)
def test_a_benchmark_finds_all_that_it_imports(name):
    if name in NEEDS:
        pytest.importorskip(NEEDS[name])
    assert importlib.import_module(f"benchmarks.{name}").__doc__
