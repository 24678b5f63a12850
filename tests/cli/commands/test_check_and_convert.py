"""`check`, `convert` and `schema`, and JSON games under the other commands."""

import json
import shutil
from pathlib import Path

import pytest

from tests.bagel.files import POND, replaced


@pytest.fixture
def pond(command):
    return shutil.copy(POND, "pond.json")


def test_check_passes_a_sound_game(command, pond):
    assert command("check", pond, "--games", "5")[:2] == (0, "pond.json: no errors in 5 games.\n")


def test_check_lists_every_mistake_with_its_line(command):
    Path("bad.json").write_bytes(replaced(POND, "PlaceNew", "PlaceNow", "IsFull", "[red]\\u001b"))
    run = command("check", "bad.json")
    first, second, summary = run.out.splitlines()
    assert (
        first
        == 'bad.json:11: error: moves.land.moveType: unknown moveType "PlaceNow". Did you mean "PlaceNew"?'
    )
    assert second.startswith("bad.json:35: error: ")
    assert '"[red]\\u001b"' in second
    assert (run.status, summary) == (1, "bad.json: 2 errors.")


def test_check_saves_a_record_that_replays_and_keeps_older_ones(command):
    Path("bad.json").write_bytes(replaced(POND, '"count": 8', '"count": 1'))
    Path("playtable-check.json").write_text("mine")
    run = command("check", "bad.json", "--games", "3")
    assert (run.status, "playtable replay playtable-check-2.json" in run.out) == (1, True)
    assert command("replay", "playtable-check-2.json").status == 0
    assert Path("playtable-check.json").read_text() == "mine"


def test_check_of_a_missing_game_is_a_mistake_in_the_command(command):
    assert command("check", "nothing.json").status == 2


def test_converted_rules_play_the_same_game(command, pond):
    assert command("convert", pond, engine=None).status == 0
    assert [command("perft", game, "2").out for game in (pond, "pond.py")] == [f"{16 * 15}\n"] * 2
    assert command("convert", pond, "--out", "-", engine=None).out == Path("pond.py").read_text("utf-8")


def test_convert_replaces_a_file_only_by_force(command, pond):
    Path("pond.py").write_text("mine")
    run = command("convert", pond, engine=None)
    assert (run.status, "--force" in run.err, Path("pond.py").read_text()) == (2, True, "mine")
    assert command("convert", pond, "--force", engine=None).status == 0
    assert "class " in Path("pond.py").read_text("utf-8")


@pytest.mark.parametrize("arguments", [("convert", "--force"), ("playtest",)])
def test_output_never_replaces_the_game(command, pond, arguments):
    assert command(*arguments, pond, "--out", f"./{pond}", engine=None).status == 2
    assert Path(pond).read_bytes() == POND.read_bytes()


def test_a_json_game_can_be_described_played_and_resumed(command, pond):
    assert command("games", pond).status == 0
    assert command("play", pond, "--seats", "human", "--save", "saved.json", typed=["land(b2)"]).status == 0
    assert json.loads(Path("saved.json").read_text())["actions"] == [[0, "land(b2)"]]
    assert command("play", "--resume", "saved.json", "--seats", "random").status == 0


def test_schema_prints_the_schema(command):
    assert "phases" in json.loads(command("schema", engine=None).out)["properties"]
