"""`playtable train`."""

from pathlib import Path

import pytest

TRAIN = ["train", "tic-tac-toe", "--games", "2", "--seed", "1"]


def test_a_bot_is_trained_gone_on_from_and_played(command):
    run = command(*TRAIN, "--out", "a.bot")
    assert run.status == 0
    assert "v. random" in run.out
    assert "a.bot holds the best bot, which learnt from 2 games." in run.out
    assert "not compiled" in run.err
    first = Path("a.bot").read_bytes()
    assert "Going on from a.bot, which learnt from 2 games." in command(*TRAIN, "--out", "a.bot").out
    command(*TRAIN, "--out", "a.bot", "--fresh")
    assert Path("a.bot").read_bytes() == first
    assert command("play", "tic-tac-toe", "--seats", "a.bot:0,a.bot:2", "--seed", "1").status == 0


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--out", "rules.py"], "rules.bot"),
        (["--out", "notes.bot"], "not a bot"),
        (["--out", "a.bot", "--from", "none.bot"], "no file none.bot"),
        (["--out", "a.bot", "--seconds", "1"], "not both"),
        (["--out", "nowhere/a.bot"], "nowhere"),
    ],
)
def test_a_wrong_command_is_refused_and_loses_nothing(command, flags, reason):
    Path("notes.bot").write_text("mine")
    run = command(*TRAIN, *flags)
    assert run.status != 0
    assert reason in run.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"notes.bot": "mine"}
