"""Rules that never return are stopped under CPython too, at the author's line."""

import itertools
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import playtable
from playtable import RulesFault
from playtable.engine.running import watchdog
from playtable.rules import Game, move


@pytest.fixture(autouse=True)
def _short_limit(monkeypatch):
    watchdog.WATCHDOG.stop()
    monkeypatch.setattr(watchdog, "CALL_SECONDS", 0.08)


def spin():
    while True:  # ENDLESS
        continue  # ENDLESS


def spin_and_catch():
    while True:
        try:
            try:
                spin()
            except Exception:
                continue
        except BaseException:
            continue


class Stalling(Game):
    def __init__(self, where: str = "") -> None:
        self.where = where
        self.stall("init")

    def stall(self, where: str) -> None:
        if self.where == where:
            spin()

    def setup(self) -> None:
        self.stall("setup")

    @move
    def go(self) -> None:
        self.stall("move")
        if self.where == "catching":
            try:
                spin_and_catch()
            except Exception:
                self.where = "caught"
        while self.where == "growth":
            self.where += ""
        if self.where == "waiting":
            time.sleep(0.3)
        self.finish(scores=[1, 0])

    def describe(self, seat):
        self.stall("describe")
        return ""


def stalling(where):
    return playtable.load(Stalling, options={"where": where}, engine="interpreted")


@pytest.mark.parametrize(
    "use",
    [
        lambda: stalling("init"),
        lambda: stalling("setup").start(),
        lambda: stalling("move").start().apply("go"),
        lambda: stalling("move").playouts(5),
        lambda: stalling("describe").start().describe(),
        lambda: stalling("catching").start().apply("go"),
    ],
    ids=["init", "setup", "move", "playouts", "describe", "catching"],
)
@pytest.mark.parametrize("is_on_thread", [False, True])
def test_an_endless_loop_is_a_fault_at_its_line(use, is_on_thread):
    tracer = sys.gettrace()
    with pytest.raises(RulesFault, match="never to end") as caught, ThreadPoolExecutor(1) as pool:
        pool.submit(use).result() if is_on_thread else use()
    line = int(str(caught.value).removeprefix(f"{__file__}:").partition(":")[0])
    with open(__file__) as source:
        assert source.readlines()[line - 1].endswith("# ENDLESS\n")
    assert isinstance(caught.value.__cause__, TimeoutError)
    assert sys.gettrace() is tracer


def test_a_file_that_never_finishes_running_is_a_fault(tmp_path):
    (tmp_path / "rules.py").write_text("deck = [1]\nwhile deck: deck.reverse()\n")
    with pytest.raises(RulesFault, match=r"rules\.py:2: .*never to end"):
        playtable.load(tmp_path / "rules.py")


def test_a_move_that_takes_ever_more_memory_is_stopped_before_its_time(monkeypatch):
    monkeypatch.setattr(watchdog, "_peak_bytes", itertools.count(0, 1 << 29).__next__)
    with pytest.raises(RulesFault, match="1 GB"):
        stalling("growth").start().apply("go")


def test_time_spent_waiting_as_at_a_breakpoint_does_not_count():
    state = stalling("waiting").start()
    state.apply("go")
    assert state.result.winners == (0,)


def test_a_long_run_of_short_moves_is_left_alone():
    game, began = stalling(""), time.process_time()
    while time.process_time() - began < 0.25:
        assert game.playouts(200).returns[:, 0].all()


def test_the_watchdog_does_not_count_as_a_thread_of_the_program():
    before = threading.active_count()
    stalling("").start()
    assert threading.active_count() == before


DEEP = """
import threading
import playtable
from playtable.rules import DOWN, LEFT, RIGHT, UP, Board, Cells, Game, Grid, Seat, move

class Deep(Game):
    def __init__(self) -> None:
        self.board = Board[Seat](Grid(64, 64))

    def spread(self, area: Cells) -> int:
        a, b, c, d = area.shifted(UP), area.shifted(DOWN), area.shifted(LEFT), area.shifted(RIGHT)
        n = self.spread(a | b | c | d)
        return len(a if n % 2 else b) + len(c if n % 3 else d)

    @move
    def go(self) -> None:
        self.finish(scores=[self.spread(self.board.empty), 0])

def play():
    try:
        game.start().apply("go")
    except playtable.RulesFault as fault:
        print(type(fault.__cause__).__name__)

game = playtable.load(Deep, engine="compiled")
threading.stack_size(512 << 10)
threading.Thread(target=play).start()
"""


def test_endless_recursion_in_machine_code_is_a_fault_on_a_small_stack(tmp_path):
    pytest.importorskip("llvmlite")
    (tmp_path / "deep.py").write_text(DEEP)
    run = subprocess.run([sys.executable, tmp_path / "deep.py"], capture_output=True, text=True, check=False)
    assert (run.returncode, run.stdout) == (0, "RecursionError\n"), run.stderr
