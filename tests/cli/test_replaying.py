"""`playtable replay`."""

import json
from pathlib import Path

import pytest

import playtable

RULES = """
from playtable.rules import Game, move

class Count(Game):
    def __init__(self, motto: str = "") -> None:
        self.motto = motto
        self.total = 0

    @move
    def add(self) -> None:
        self.total += 1
        if self.total == 4:
            self.finish(winner=self.current)
"""


@pytest.fixture
def record(command):
    Path("count.py").write_text(RULES)
    state = playtable.load("count.py", options={"motto": "café"}, engine="interpreted").start(1)
    while state.result is None:
        state.apply("add")
    Path("game.json").write_text(json.dumps(state.record()))
    return state.record()


def test_a_replay_shows_the_log_the_last_position_and_the_result(command, record, engine):
    run = command("replay", "game.json", engine=engine)
    assert run.status == 0
    assert (run.out.count(": add"), run.out.count("total: ")) == (4, 1)
    assert run.out.endswith("seat 1 wins after 4 actions.\n")


def test_steps_show_every_position(command, record):
    out = command("replay", "game.json", "--steps").out
    assert [line for line in out.splitlines() if "total" in line] == [f"total: {n}" for n in range(5)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_ordinary_encoding_and_line_ending_is_read(command, record, encoding):
    text = json.dumps(record, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    Path("game.json").write_bytes(text.encode(encoding))
    assert "motto: café" in command("replay", "game.json").out


def test_changed_rules_replay_up_to_the_first_difference(command, record):
    Path("count.py").write_text(RULES.replace("== 4", "== 3"))
    run = command("replay", "game.json")
    assert run.status == 1
    assert "total: 2" in run.out
    assert run.err.startswith("game.json: ")
    assert "action 3 of 4" in run.err


def test_moved_rules_can_be_named(command, record):
    Path("count.py").rename("moved.py")
    lost = command("replay", "game.json")
    assert lost.status == 1
    assert "--game" in lost.err
    assert "motto: new" in command("replay", "game.json", "--game", "moved.py", "--set", "motto=new").out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "game.json is empty"),
        (b'{\n"format": 1,\n"game"', "game.json:3:7"),
        (b"\x89PNG\r\n\x1a\n\x00\xff", "game.json:1: this is not UTF-8 text"),
        (b"[" * 1_000_000, "too deep"),
        (b"[1, 2]", "not a Playtable record"),
        (b'{"format": 99}', "Upgrade"),
        (b'{"kind": "playtest", "format": 1}', "a playtest's report"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_record_is_explained(command, content, message):
    Path("game.json").write_bytes(content)
    run = command("replay", "game.json")
    assert (run.status, run.out) == (1, "")
    assert message in run.err
