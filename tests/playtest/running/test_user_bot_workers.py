"""Users' bots in worker processes."""

import os
import subprocess
import sys

import pytest

BOT = """
import os, sys

class Netted:
    def choose(self, state, seat):
        assert {claim}
        return state.legal_actions()[0]
"""
PLAYTEST = """
from playtable.playtest import playtest
print(playtest("tic-tac-toe", 8, [Netted, "random"], seed=1, workers=2).games)
"""
TORCH = """
class Torch:
    threads = 8
    def set_num_threads(self, count):
        self.threads = count
sys.modules["torch"] = Torch()
"""
THREAD = """
import threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
"""


def assert_plays(script):
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    command = [sys.executable, "-c", script + PLAYTEST]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert run.stdout == "8\n", run.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Workers are forked only on Linux")
def test_a_worker_gives_a_bots_libraries_one_thread():
    claim = "(sys.modules['torch'].threads, os.environ.get('OMP_NUM_THREADS')) == (1, '1')"
    assert_plays(BOT.format(claim=claim) + TORCH)


def test_a_bot_that_no_other_process_could_import_still_plays():
    assert_plays(BOT.format(claim="state.result is None") + THREAD)
