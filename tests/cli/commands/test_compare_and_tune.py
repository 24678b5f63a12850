"""The commands `compare` and `tune`, and going on with an interrupted command."""

import json
from pathlib import Path

import pytest

from tests.engine.shop import edit, write_shop
from tests.playtest import lopsided

QUICK = ("--games", "60", "--bots", "random", "--workers", "1")


def test_compare_says_what_changed_in_the_terminal_the_page_and_the_json(command, tmp_path):
    write_shop(tmp_path)
    outs = ("--out", "c.html", "--out", "c.json")
    run = command("compare", "shop.py", "--change", "wares.salt.points=9", "--seed", "1", *QUICK, *outs)
    assert "Changed: wares.salt.points: 2 to 9" in run.out
    assert "Seat 0 wins more often." in run.out and "Seat 0 wins more often" in Path("c.html").read_text(
        "utf-8"
    )
    assert json.loads(Path("c.json").read_text())["games"] == 60


def test_tune_prints_the_flags_that_give_its_winner(command):
    pytest.importorskip("optuna")
    run = command("tune", lopsided.__file__, "--vary", "bonus=0..80:40", "--seed", "1", *QUICK)
    assert (run.status, "    --set bonus=40\n" in run.out) == (0, True)
    # The interval of 480 games is wider than the target.
    assert "This may meet the target:" in run.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "shop.py"], "Say what to compare it with"),
        (["compare", "shop.py", "--change", "wares"], "--change takes OPTION=VALUE"),
        (["compare", "shop.py", "shop.py", "--out", "data/bonus.json"], "earlier `compare`, so it is kept"),
        (["compare", "shop.py", "shop.py", "--checkpoint", "wares.csv"], "is not a checkpoint"),
        (["compare", "shop.py", "shop.py", "--resume"], "There is no interrupted compare"),
        (["playtest", "shop.py", "--out", "a.json", "--checkpoint", "a.json"], "is the checkpoint"),
        (
            ["tournament", "shop.py", "--bots", "random,mcts", "--out", "data/bonus.json"],
            "so it is kept",
        ),
        (["tournament", "shop.py", "--bots", "random,mcts", "--out", "wares.csv"], "is written as .json"),
        (["tune", "shop.py"], "Say what to vary"),
    ],
)
def test_a_mistake_is_explained(command, tmp_path, arguments, message):
    write_shop(tmp_path)
    run = command(*arguments)
    assert (run.status, message in run.err) == (2, True)


def test_resume_takes_no_foresight_and_refuses_edited_rules(command, tmp_path, monkeypatch):
    def stop(bar, finished, total=None):
        if finished:
            raise KeyboardInterrupt

    write_shop(tmp_path)
    monkeypatch.setenv("PLAYTABLE_CACHE_DIR", str(tmp_path / "cache"))
    arguments = ("playtest", "shop.py", "--json", *QUICK)
    with monkeypatch.context() as patch:
        patch.setattr("playtable.cli.output.progress.ProgressBar.show", stop)
        stopped = command(*arguments)
    assert (stopped.status, "--resume" in stopped.err) == (130, True)
    edit(tmp_path / "shop_parts.py", "TAX = 1", "TAX = 2")
    assert "its rules changed" in command(*arguments, "--resume").err
    edit(tmp_path / "shop_parts.py", "TAX = 2", "TAX = 1")
    resumed = command(*arguments, "--resume")
    assert resumed.out == command(*arguments, "--seed", str(json.loads(stopped.out)["seed"])).out
    assert not list((tmp_path / "cache" / "runs").iterdir())
