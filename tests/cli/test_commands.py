"""`games`, `perft` and `playtest`, and how every command fails."""

import json
import re
import shutil
from pathlib import Path

import pytest

from playtable.games import BUNDLED
from tests.playtest import games

GAMES = games.__file__
QUICK = ("playtest", "tic-tac-toe", "--games", "30", "--bots", "random", "--seed", "1", "--workers", "1")


def test_games_lists_every_bundled_game(command):
    out = command("games").out
    assert all(re.search(rf"^{name} ", out, re.MULTILINE) for name in BUNDLED)


def test_games_with_a_name_gives_rules_options_and_the_opening(command):
    out = command("games", f"{GAMES}:HighRoll", "--set", "sides=8").out
    assert "for 2-4 players" in out
    assert "Each player rolls a die once. The highest roll wins.\n\nTies are shared." in out
    assert re.search(r"sides +6 +a whole number", out)
    assert "sides: 8" in out


def test_perft_ends_with_the_bare_count(command, engine):
    run = command("perft", "tic-tac-toe", "4", engine=engine)
    assert (run.status, run.out.splitlines()[-1]) == (0, str(9 * 8 * 7 * 6))


def test_options_and_players_reach_the_game(command):
    assert command("perft", "connect-four", "2", "--set", "Width = 5").out == "25\n"
    assert command("perft", f"{GAMES}:HighRoll", "3", "--players", "3").out == "1\n"
    assert command("perft", f"{GAMES}:HighRoll", "3").out == "0\n"


def test_json_is_all_that_goes_to_standard_output(command, engine):
    run = command(*QUICK, "--json", "--out", "report.json", engine=engine)
    report = json.loads(run.out)
    assert sum(report["wins"]) + report["draws"] == report["games"] == 30
    assert json.loads(Path("report.json").read_text()) == report


def test_what_the_rules_print_stays_out_of_the_json(command):
    Path("rules.py").write_text(Path(GAMES).read_text() + "print('loading')")
    run = command(
        "playtest", "rules.py:Doors", "--games", "2", "--bots", "random", "--workers", "1", "--json"
    )
    assert (json.loads(run.out)["games"], run.err) == (2, "loading\n")


def test_the_summary_shows_the_reports_figures(command):
    out = command(*QUICK, "--out", "report.json").out
    first = json.loads(Path("report.json").read_text())["by_seat"][0]
    rate = first["win_rate"]
    row = rf"X wins +{first['wins']} +{rate['value']:.1%} +{100 * rate['low']:.1f} to {rate['high']:.1%}"
    assert re.search(row, out)
    assert "seed 1" in out
    assert "By bot" not in out


def test_different_bots_get_rows_of_their_own(command):
    out = command(*QUICK, "--bots", "mcts:2,random", "--rotate").out
    assert re.search(r"By bot.*\nmcts:2 wins.*\nrandom wins", out)


@pytest.mark.parametrize("count", ["1000", "1,000", "1_000", "1e3"])
def test_a_count_may_be_written_as_people_do(command, count):
    arguments = ["playtest", f"{GAMES}:Doors", "--bots", "random", "--workers", "1", "--json"]
    assert json.loads(command(*arguments, "--games", count).out)["games"] == 1_000


def test_one_game_claims_no_interval_for_a_mean(command):
    assert re.search(r"Actions +1 +\d\.0 +none", command(*QUICK, "--games", "1").out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["games", "conect-four"], 'Did you mean "connect-four"?'),
        (["perft", "tictactotem", "1", "--set", "dept=3"], 'Did you mean "depth"?'),
        (["perft", "tictactotem", "1", "--set", "depth"], "--set takes OPTION=VALUE"),
        (["perft", "tictactotem", "1", "--set", "depth=1"], "at least 2"),
        (["perft", "tictactotem", "1", "--players", "5"], "5"),
        (["perft", "tictactotem", "1", "--engine", "compiler"], 'Did you mean "compiled"?'),
        (["perft", "tictactotem", "1,5"], "'1,5' is not a whole number"),
        (["perft", "missing.py", "1"], "There is no file"),
        (["playtest", "tictactotem", "--bots", "mtcs:5"], 'Did you mean "mcts"?'),
        (["playtest", "tictactotem", "--games", "1000000000", "--out", "no/r.json"], "there is no folder no"),
        (["playtest", "tictactotem", "--games", "1000000000", "--out", "."], "it is a folder"),
        (["playtest", "tictactotem", "--out", "rules.py"], "Try rules.json"),
        (["play"], "Name a game"),
        (["play", "tictactotem", "--seats", "humna,bot"], 'Did you mean "human"?'),
        (["play", "tictactotem", "--seats", "me,me,me", "--engine", "interpreted"], "has 2 seats"),
        (["replay", "missing.json"], "Cannot read missing.json"),
    ],
)
def test_a_mistake_gets_a_short_message_and_leaves_nothing_behind(command, tmp_path, arguments, message):
    run = command(*arguments, engine=None)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert len(run.err.splitlines()) <= 4
    assert list(tmp_path.iterdir()) == []


def test_a_fault_shows_the_authors_frames_and_saves_a_record_that_repeats_it(command, engine):
    Path("playtable-fault.json").write_text("mine")
    run = command("playtest", f"{GAMES}:Fragile", "--seed", "1", "--workers", "1", engine=engine)
    assert run.status == 1
    assert re.findall(r'File "(.*?)"', run.err) == [GAMES]
    assert "IndexError" in run.err
    assert "playtable replay playtable-fault-2.json" in run.err
    assert Path("playtable-fault.json").read_text() == "mine"

    again = command("replay", "playtable-fault-2.json", engine=engine)
    assert again.status == 1
    assert "self.prizes[self.roll(50)]" in again.err
    assert not Path("playtable-fault-3.json").exists()


def test_a_fault_that_has_been_mended_is_said_to_be_gone(command):
    rules = Path(shutil.copy(GAMES, "rules.py"))
    command("playtest", "rules.py:Fragile", "--seed", "1", "--workers", "1")
    rules.write_text(rules.read_text().replace("self.roll(50)", "self.roll(50) - 1"))
    run = command("replay", "playtable-fault.json")
    assert run.status == 0
    assert "no longer fail" in run.err


def test_a_syntax_error_names_the_authors_line(command):
    Path("rules.py").write_text("x = 1\ndef (:\n")
    run = command("perft", "rules.py", "1")
    assert run.status == 1
    assert 'rules.py", line 2' in run.err
    assert run.err.count("File") == 1


def test_rules_that_cannot_be_compiled_are_explained_and_still_run(command):
    pytest.importorskip("llvmlite")
    line = Path(GAMES).read_text().splitlines().index('        self.finish(winner=eval("1"))') + 1
    run = command("perft", f"{GAMES}:Stubborn", "1", engine="auto")
    assert (run.status, run.out) == (0, "1\n")
    assert re.search(rf"games\.py:{line}: .*\n +\S", run.err)
    assert "Warning" not in run.err

    strict = command("perft", f"{GAMES}:Stubborn", "1", engine="compiled")
    assert (strict.status, strict.out) == (1, "")
    assert f"games.py:{line}: " in strict.err
