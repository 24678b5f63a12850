"""Starting on unoptimised code, and changing to optimised code as it runs."""

import os
import subprocess
import sys
import time

import pytest

from playtable.compiler import NativeFault, cache, compile_program, tiers
from playtable.compiler.tiers import FirstTier
from tests.compiler.harness import load_source

SOURCE = """
class Purse:
    def __init__(self):
        self.coins = [3]
    def add(self, coin: int) -> int:
        self.coins.append(100 // coin)
        return sum(self.coins)
class Buyer:
    purse: Purse
    def __init__(self):
        self.purse = None
    def run(self, coin: int) -> int:
        return self.purse.add(coin) + 1
"""


@pytest.fixture(autouse=True)
def _tiered(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYTABLE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("PLAYTABLE_OPTIMISE")


def until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_optimised(program):
    """Whether calls reach the optimised code. Unlike `poll`, asking does nothing to bring that about."""
    return not isinstance(program.library, FirstTier) or program.library not in tiers._waiting


def test_a_linked_instance_changes_tier_with_its_state_and_so_does_a_fork():
    module = load_source(SOURCE)
    program = compile_program(module.Purse(), ["add"])
    buyer = compile_program(module.Buyer(), ["run"], linked=module.Purse, optimise=False)
    run = buyer.instantiate(program.instantiate()).run
    assert not is_optimised(program)
    assert run(10) == 14

    def play_until_optimised():
        until(lambda: run(1000) == 14 and is_optimised(program))
        assert run(20) == 19

    if (child := os.fork()) == 0:
        try:
            play_until_optimised()
            os._exit(0)
        finally:
            os._exit(1)
    play_until_optimised()
    with pytest.raises(NativeFault, match="ZeroDivisionError"):
        run(0)
    assert os.waitpid(child, 0)[1] == 0
    assert is_optimised(compile_program(module.Purse(), ["add"]))


def test_the_optimiser_outlives_a_short_command():
    program = (
        "from playtable.compiler import compile_program; from tests.compiler.test_tiers import *;"
        "program = compile_program(load_source(SOURCE).Purse(), ['add']);"
        "print(program.instantiate().add(10), is_optimised(program), program.library._key)"
    )
    run = subprocess.run([sys.executable, "-W", "error", "-c", program], capture_output=True, text=True)
    *printed, key = run.stdout.split()
    assert (printed, run.stderr) == (["13", "False"], "")
    until(lambda: cache.fetch(key))


def test_without_another_process_the_code_is_optimised_in_this_one(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    program = compile_program(load_source(SOURCE).Purse(), ["add"])
    assert (program.instantiate().add(10), is_optimised(program)) == (13, True)


def test_waiting_covers_programs_that_are_loaded_before_and_after(monkeypatch):
    monkeypatch.setattr(tiers, "_is_patient", False)
    before = compile_program(load_source(SOURCE).Purse(), ["add"])
    tiers.wait_for_optimiser()
    after = compile_program(load_source(SOURCE.replace("100", "200")).Purse(), ["add"])
    assert [(is_optimised(it), it.instantiate().add(10)) for it in (before, after)] == [
        (True, 13),
        (True, 23),
    ]
