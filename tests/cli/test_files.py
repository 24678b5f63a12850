"""Writing files without losing what was there."""

import json
import os
import shutil
from pathlib import Path

import pytest

from playtable.cli.files import write_json
from playtable.cli.output.destinations import Outputs
from playtable.cli.play.saves import Saves
from playtable.errors import UsageError


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "game.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UsageError, match="No space left"):
        write_json(path, {"new": 1})
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("game.json", "old")]


def test_replacing_a_file_keeps_its_link_and_its_permissions(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_json(link, {"new": 1})
    assert link.is_symlink()
    assert (json.loads(real.read_text()), real.stat().st_mode & 0o777) == ({"new": 1}, 0o600)


def test_a_save_that_something_else_has_since_changed_is_kept(tmp_path):
    path = tmp_path / "game.json"
    saves = Saves(path)
    saves.save({"step": 1})
    path.write_text('{"step": "theirs"}')
    saves.save({"step": 2})
    assert json.loads(path.read_text()) == {"step": "theirs"}
    assert json.loads((tmp_path / "game-2.json").read_text()) == {"step": 2}


QUICK = ("tic-tac-toe", "--games", "4", "--bots", "random", "--seed", "1", "--workers", "1")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cards.csv", b"name,cost\nMule,3\n"),
        ("other.json", b'{"name": "A game", "kind": "playtest"}'),
        ("tuning.json", b'{"kind": "tune", "format": 1}'),
        ("index.html", b"<!doctype html><title>Mine: balance report</title>"),
        ("tables.db", b"SQLite format 3\0\xff"),
    ],
)
def test_out_refuses_a_file_that_the_command_did_not_write(command, name, content):
    Path(name).write_bytes(content)
    run = command("playtest", *QUICK, "--out", name)
    assert (run.status, "so it is kept" in run.err, Path(name).read_bytes()) == (2, True, content)


@pytest.mark.parametrize("name", ["report.json", "report.csv", "report.html"])
def test_out_may_replace_a_report_of_the_release(tmp_path, name):
    shutil.copy(Path(__file__).parents[1] / "playtest" / "released" / name, tmp_path)
    Outputs("playtest", [str(tmp_path / name)], False, forms=("json", "csv", "html"))
    with pytest.raises(UsageError):
        Outputs("compare", [str(tmp_path / name)], False, forms=("json", "html"))


def test_an_interrupted_run_goes_beside_a_finished_one(command, monkeypatch):
    def stop(bar, finished, total=None):
        if finished:
            raise KeyboardInterrupt

    assert [command("playtest", *QUICK, "--out", "r.json").status for _ in range(2)] == [0, 0]
    whole = Path("r.json").read_bytes()
    monkeypatch.setattr("playtable.cli.output.progress.ProgressBar.show", stop)
    assert command("playtest", *QUICK, "--out", "r.json").status == 130
    assert Path("r.json").read_bytes() == whole
    assert json.loads(Path("r-partial.json").read_text())["interrupted"]


@pytest.mark.parametrize("failure", [UsageError("Cannot write r.json: No space left."), KeyboardInterrupt()])
def test_a_result_that_was_not_written_is_kept_for_resume(command, tmp_path, monkeypatch, failure):
    def fail(*arguments, **keywords):
        raise failure

    monkeypatch.setenv("PLAYTABLE_CACHE_DIR", str(tmp_path / "cache"))
    with monkeypatch.context() as patch:
        patch.setattr("playtable.cli.output.destinations.write_text", fail)
        assert "--resume" in command("playtest", *QUICK, "--out", "r.json").err
    monkeypatch.setattr("playtable.playtest.running.series.Series.play", fail)
    assert command("playtest", *QUICK, "--out", "r.json", "--resume").status == 0
    assert json.loads(Path("r.json").read_text())["games"] == 4


def test_only_its_own_old_checkpoints_are_swept(command, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYTABLE_CACHE_DIR", str(tmp_path))
    (runs := tmp_path / "runs").mkdir()
    for name in ("results.json", f"{'a' * 16}-{10**18}.json"):
        (runs / name).write_text("old")
        os.utime(runs / name, (0, 0))
    command("playtest", *QUICK)
    assert [file.name for file in runs.iterdir()] == ["results.json"]


def test_a_game_is_saved_when_a_bot_fails(command):
    Path("bad.py").write_text("class Bad:\n    def choose(self, state, seat):\n        return 1 / 0\n")
    assert command("play", "tic-tac-toe", "--bots", "bad.py", "--save", "g.json", typed=["b2"]).status == 1
    assert len(json.loads(Path("g.json").read_text())["actions"]) == 1
