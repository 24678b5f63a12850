"""The command as a real process: signals, terminals, pipes and encodings."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import sys
import time

import pytest

import playtable
from playtable.playtest import playtest
from tests.playtest import games
from tests.shared import IS_THOROUGH

pty = pytest.importorskip("pty")

PLAYTABLE = [sys.executable, "-m", "playtable"]
PATIENCE = 120
"""Seconds after which a process is taken to hang. Work that is interrupted here would take days."""

ENDLESS = """
from playtable.rules import Game, move

class Endless(Game):
    @move
    def spin(self) -> None:
        print("spinning", file=__import__("sys").stderr, flush=True)
        while True:
            pass
"""


def run(*arguments, environment=(), **settings):
    environment = os.environ | dict(environment)
    return subprocess.run(
        [*PLAYTABLE, *arguments], capture_output=True, env=environment, timeout=PATIENCE, **settings
    )


class Terminal:
    """A process in a group of its own, with the named streams on a terminal."""

    def __init__(self, arguments, streams, cwd):
        self.screen = ""
        self.master, slave = pty.openpty()
        self.process = subprocess.Popen(
            [*PLAYTABLE, *arguments],
            **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | dict.fromkeys(streams, slave),
            cwd=cwd,
            env=os.environ | {"TERM": "xterm", "COLUMNS": "80", "TTY_INTERACTIVE": "1"},
            start_new_session=True,
            # A test run in the background of a shell hands down an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(slave)

    def read(self):
        """False once no process has the terminal open."""
        assert select.select([self.master], [], [], PATIENCE)[0], self.screen
        try:
            more = os.read(self.master, 1 << 16)
        except OSError:
            more = b""
        self.screen += more.decode(errors="replace")
        return bool(more)

    def wait_for(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not re.search(pattern, self.screen):
            assert self.read() and time.monotonic() < deadline, self.screen[-2000:]

    def type(self, text):
        os.write(self.master, text.encode())

    def interrupt(self):
        os.killpg(self.process.pid, signal.SIGINT)

    def finish(self):
        """Wait for the process and all its workers, and give its standard output."""
        deadline = time.monotonic() + PATIENCE
        while self.read():
            assert time.monotonic() < deadline
        assert "Traceback" not in self.screen
        return self.process.communicate(timeout=PATIENCE)[0]


@pytest.fixture
def start(tmp_path):
    started = []

    def begin(*arguments, streams=("stderr",)):
        started.append(Terminal(arguments, streams, tmp_path))
        return started[-1]

    yield begin
    for terminal in started:
        if terminal.process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(terminal.process.pid, signal.SIGKILL)
            terminal.process.communicate()
        os.close(terminal.master)


@pytest.mark.parametrize(
    ("engine", "bots", "workers"),
    [("compiled", "random", "2"), ("interpreted", "mcts:2", "2"), ("compiled", "mcts:2", "1")]
    + [("interpreted", "random", "2"), ("compiled", "mcts:2", "2"), ("interpreted", "mcts:2", "1")]
    * IS_THOROUGH,
)
def test_ctrl_c_reports_the_first_games_of_the_run(start, tmp_path, engine, bots, workers):
    if engine == "compiled":
        pytest.importorskip("llvmlite")
    flags = ["--games", str(10**12), "--bots", bots, "--seed", "1", "--workers", workers, "--engine", engine]
    terminal = start("playtest", f"{games.__file__}:Race", *flags, "--json", "--out", "report.json")
    terminal.wait_for(r"[1-9][\d,]*/1,000,000,000,000 games")
    terminal.interrupt()
    report = json.loads(terminal.finish())
    assert (terminal.process.returncode, report["interrupted"]) == (130, True)
    assert json.loads((tmp_path / "report.json").read_text()) == report

    whole = playtest(playtable.load(games.Race, engine=engine), report["games"], bots, seed=1, workers=1)
    assert (report["wins"], report["mean_length"]) == (list(whole.wins), whole.mean_length)


def test_ctrl_c_does_not_wait_for_a_slow_bot(start, engine):
    terminal = start(
        "playtest", "connect-four", "--bots", "mcts:80000s", "--workers", "2", "--engine", engine
    )
    terminal.wait_for(r"(?s)(0/1,000 games.*){5}")
    terminal.interrupt()
    assert b"Interrupted after 0 of 1,000 games" in terminal.finish()
    assert terminal.process.returncode == 130


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_workers_in_an_endless_loop_end_with_the_command(start, tmp_path, ending):
    (tmp_path / "endless.py").write_text(ENDLESS)
    terminal = start("playtest", "endless.py", "--workers", "2", "--engine", "interpreted")
    terminal.wait_for(r"(?s)spinning.*spinning")
    terminal.process.send_signal(ending)
    terminal.finish()
    assert terminal.process.returncode == (130 if ending == signal.SIGINT else -ending)


def test_a_person_who_leaves_is_offered_a_save(start, tmp_path):
    arguments = ["play", "tic-tac-toe", "--seats", "human", "--engine", "interpreted"]
    terminal = start(*arguments, streams=("stdin", "stdout", "stderr"))
    terminal.wait_for("X> ")
    terminal.type("b2\n")
    terminal.wait_for("O> ")
    terminal.type("quit\n")
    terminal.wait_for(r"Save the game first\?")
    terminal.type("y\n")
    terminal.finish()
    assert len(json.loads((tmp_path / "tic-tac-toe.json").read_text())["actions"]) == 1


def test_only_a_first_compile_is_announced(tmp_path):
    pytest.importorskip("llvmlite")
    cache = {"PLAYTABLE_CACHE_DIR": str(tmp_path)}
    first, second = (run("perft", f"{games.__file__}:Doors", "1", environment=cache) for _ in range(2))
    assert (first.stdout, second.stdout) == (b"5\n", b"5\n")
    assert first.stderr.startswith(b"Compiling")
    assert second.stderr == b""


@pytest.mark.parametrize(
    "arguments", [["games"], ["playtest", "tic-tac-toe", "--games", "2", "--bots", "random", "--json"]]
)
def test_a_closed_pipe_is_quiet(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing) as closed:
        command = [*PLAYTABLE, *arguments, "--engine", "interpreted"]
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_terminal_without_unicode_shows_question_marks(tmp_path):
    rules = "from tests.playtest.games import Doors\nclass Suits(Doors):\n    seat_names = ('♠', '♥')\n"
    (tmp_path / "suits.py").write_text(rules, encoding="utf-8")
    arguments = ["play", str(tmp_path / "suits.py"), "--seats", "human", "--engine", "interpreted"]
    environment = {"PYTHONIOENCODING": "ascii", "PYTHONPATH": os.pathsep.join(sys.path)}
    done = run(*arguments, input=b"\xff\xfe\nwin\r\n", environment=environment)
    assert done.returncode == 0
    assert b"? wins after 1 action." in done.stdout


def test_a_record_can_be_piped_in():
    record = playtable.load("tic-tac-toe", engine="interpreted").start(1).record()
    done = run("replay", "-", "--engine", "interpreted", input=json.dumps(record).encode())
    assert b"Unfinished after 0 actions, with X to act." in done.stdout


def test_help_loads_neither_the_engine_nor_numpy():
    done = run("--help", environment={"PYTHONPROFILEIMPORTTIME": "1"})
    assert b"playtest" in done.stdout
    assert b"playtable.cli.commands" in done.stderr
    assert not re.search(rb"numpy|llvmlite|playtable\.engine", done.stderr)


def test_a_game_is_saved_when_its_terminal_closes(start, tmp_path):
    flags = "--seats", "human", "--engine", "interpreted"
    terminal = start("play", "tic-tac-toe", *flags, streams=("stdin", "stdout", "stderr"))
    terminal.wait_for("X> ")
    os.write(terminal.master, b"b2\n")
    terminal.wait_for("O> ")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), terminal.master)
    terminal.process.send_signal(signal.SIGHUP)
    terminal.process.wait(PATIENCE)
    assert json.loads((tmp_path / "tic-tac-toe.json").read_text())["actions"] == [[0, "place b2"]]


def test_a_run_that_is_told_to_stop_writes_its_games_so_far(start, tmp_path):
    flags = "--games", "1e12", "--bots", "random", "--workers", "2", "--engine", "interpreted"
    terminal = start("playtest", f"{games.__file__}:Race", *flags, "--out", "report.json")
    terminal.wait_for(r"[1-9][\d,]*/1,000,000,000,000 games")
    os.killpg(terminal.process.pid, signal.SIGTERM)
    terminal.finish()
    assert terminal.process.returncode == -signal.SIGTERM
    assert json.loads((tmp_path / "report.json").read_text())["games"] > 0
