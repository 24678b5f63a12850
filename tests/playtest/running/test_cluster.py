"""A real Dask scheduler and workers on loopback give the figures that one local worker gives."""

import json
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import playtable
from playtable.engine import format_fault
from playtable.learning import train
from playtable.playtest import balance_report, compare, playtest, tune
from playtable.playtest.running.remote_shards import shards_on_cluster
from playtable.rules import Game, move
from tests.engine.shop import edit, write_shop
from tests.playtest.games import Fragile, Race

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []

    def have_scheduler(self):
        if self.processes and self.processes[0].poll() is None:
            return
        self.stop()
        self._file.unlink(missing_ok=True)
        self._start("scheduler", "--port", "0")
        deadline = time.monotonic() + 120
        while not (self._file.exists() and self._file.read_text().endswith("}")):
            assert time.monotonic() < deadline and self.processes[0].poll() is None
            time.sleep(0.1)
        self.address = json.loads(self._file.read_text())["address"]

    @property
    def _file(self):
        return self.folder / "scheduler.json"

    def _start(self, *arguments):
        # Started in an empty folder, so that they can import nothing of the tests'.
        command = [sys.executable, "-m", "dask", *arguments, "--scheduler-file", self._file, *LOOPBACK]
        quiet = subprocess.DEVNULL
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stdout=quiet, stderr=quiet))

    def have_workers(self, count):
        for _ in range(count - sum(process.poll() is None for process in self.processes[1:])):
            self._start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", self.folder)
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def stop(self):
        while self.processes:
            process = self.processes.pop()
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def shared_dask(tmp_path_factory):
    cluster = Dask(tmp_path_factory.mktemp("dask"))
    yield cluster
    cluster.stop()


@pytest.fixture
def dask(shared_dask):
    """With whatever an earlier test killed started again."""
    shared_dask.have_scheduler()
    shared_dask.have_workers(2)
    return shared_dask


def interpreted(rules, **options):
    return playtable.load(rules, options=options, engine="interpreted")


def test_rules_neighbours_sheets_data_and_bots_are_sent_along(dask, tmp_path):
    rules = write_shop(tmp_path / "game")
    bot = tmp_path / "game" / "first.py"
    bot.write_text(
        "class First:\n    def choose(self, state, seat):\n        return state.legal_actions()[0]\n"
    )
    game, bots = interpreted(rules, **{"wares.salt.points": 4}), f"{bot},random"
    here = playtest(game, 40, bots, seed=1, rotate=True, workers=1)

    def remove_the_files(_):
        shutil.rmtree(tmp_path / "game", ignore_errors=True)

    assert (
        playtest(game, 40, bots, seed=1, rotate=True, cluster=dask.address, progress=remove_the_files) == here
    )


def test_an_edit_reaches_workers_that_have_played_the_old_rules(dask, tmp_path):
    rules = write_shop(tmp_path)
    edit(
        rules,
        '(Path(__file__).parent / "data" / "bonus.json")',
        f"Path({str(tmp_path / 'data/bonus.json')!r})",
    )
    reports = []
    with distributed.Client(dask.address, set_as_default=False) as client:
        for tax in (2, 3):
            edit(tmp_path / "shop_parts.py", f"TAX = {tax - 1}", f"TAX = {tax}")
            game = interpreted(rules)
            reports.append(playtest(game, 30, "random", seed=1, cluster=client))
            assert reports[-1] == playtest(game, 30, "random", seed=1, workers=1)
    assert reports[0].by_seat[0].score.value == pytest.approx(reports[1].by_seat[0].score.value + 1)


def test_a_json_game_is_sent_along(dask):
    game = interpreted(Path(__file__).parents[3] / "examples/json/pond.json")
    assert playtest(game, 20, "random", seed=1, cluster=dask.address) == playtest(
        game, 20, "random", seed=1, workers=1
    )


def test_a_report_a_comparison_and_a_tuning_are_the_same_there(dask, tmp_path):
    pytest.importorskip("optuna")
    old, new = write_shop(tmp_path / "old"), write_shop(tmp_path / "new")
    edit(new.with_name("shop_parts.py"), "TAX = 1", "TAX = 2")
    games = interpreted(old), interpreted(new)
    for run in (
        lambda **where: balance_report(games[0], 2, **where),
        lambda **where: compare(*games, 20, **where),
        lambda **where: tune(games[1], {"wares.salt.points": [1, 4]}, games=2, **where),
    ):
        assert run(bots="random", seed=1, cluster=dask.address) == run(bots="random", seed=1, workers=1)


def test_a_long_run_makes_an_adaptive_cluster_want_more_workers(dask):
    with distributed.Client(dask.address, set_as_default=False) as client:

        def stop_once_it_wants_more(_):
            if client.sync(client.scheduler.adaptive_target) > 2:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            playtest(interpreted(Race), games=10**6, cluster=client, progress=stop_once_it_wants_more)


def test_a_fault_on_the_cluster_has_the_authors_own_line(dask):
    with pytest.raises(playtable.RulesFault) as caught:
        playtest(interpreted(Fragile), 10**9, "random", seed=1, cluster=dask.address)
    assert "self.prizes[self.roll(50)]" in format_fault(caught.value)
    assert str(dask.folder) not in format_fault(caught.value)


def test_the_figures_are_the_same_when_a_worker_is_killed(dask):
    game = playtable.load(Race)
    one, two = (playtest(game, 120, "mcts:3,random", seed=5, workers=count, rotate=True) for count in (1, 2))
    killed_at = []

    def kill_a_worker(finished):
        if finished and not killed_at:
            killed_at.append(finished)
            dask.processes[-1].kill()
            dask.processes[-1].wait()

    there = playtest(
        game, 120, "mcts:3,random", seed=5, rotate=True, cluster=dask.address, progress=kill_a_worker
    )
    assert killed_at[0] < 120
    assert one == two == there


def test_a_run_that_loses_its_scheduler_says_so_and_can_be_finished_here(dask, tmp_path):
    def kill_the_scheduler(finished):
        if finished:
            dask.processes[0].kill()
            dask.processes[0].wait()

    game, file, counts = interpreted(Race), tmp_path / "run.json", []
    with pytest.raises(playtable.PlaytableError, match="cluster"):
        playtest(
            game, 60, "random", seed=1, cluster=dask.address, checkpoint=file, progress=kill_the_scheduler
        )
    resumed = playtest(game, 60, "random", workers=1, checkpoint=file, progress=counts.append)
    assert counts[0] > 0 and resumed == playtest(game, 60, "random", seed=1, workers=1)


def test_rules_that_have_no_file_to_send_are_refused():
    class Local(Game):
        @move
        def end(self) -> None:
            self.finish()

    with pytest.raises(playtable.UsageError, match="Put its rules in a file of their own"):
        playtest(interpreted(Local), 9, "random", cluster="tcp://127.0.0.1:0")


def test_an_address_without_a_scheduler_is_explained(monkeypatch):
    monkeypatch.setattr("playtable.playtest.running.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(playtable.UsageError, match="There is no Dask scheduler at"):
            playtest(interpreted(Race), 9, "random", cluster=f"127.0.0.1:{unused.getsockname()[1]}")


def test_training_on_a_cluster_writes_the_file_that_one_thread_does(dask, tmp_path):
    game = playtable.load("tic-tac-toe", engine="interpreted")
    train(game, tmp_path / "here.bot", games=4, seed=1)
    with shards_on_cluster(game, dask.address) as (runner, threads):
        train(game, tmp_path / "there.bot", games=4, seed=1, workers=threads, runner=runner)
    assert (tmp_path / "there.bot").read_bytes() == (tmp_path / "here.bot").read_bytes()
