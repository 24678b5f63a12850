"""`playtest` with a full report: its files, and people's tables."""

import csv
import json
from pathlib import Path

import pytest

from tests.playtest import dealing
from tests.playtest.balance import games
from tests.server.serving import Server

RELAY = ("playtest", f"{games.__file__}:Relay", "--bots", "random", "--seed", "1", "--workers", "1")
FEW = (*RELAY, "--games", "12")


def test_one_run_writes_a_page_a_spreadsheet_and_json(command):
    run = command(*FEW, "--out", "r.HTML", "--out", "r.csv", "--out", "r.json")
    headline = json.loads(Path("r.json").read_text())["findings"][0]["headline"]
    assert run.status == 0 and headline.startswith("South wins 100 %")
    assert headline in run.out and headline in Path("r.HTML").read_text(encoding="utf-8")
    with open("r.csv", encoding="utf-8-sig", newline="") as file:
        assert headline in [row["value"] for row in csv.DictReader(file)]


def test_json_is_measured_only_when_asked(command):
    plain, full = (json.loads(command(*FEW, "--json", *more).out) for more in ([], ["--full"]))
    assert "findings" not in plain and full["findings"]
    assert {key: full[key] for key in plain} == plain


def test_the_default_amount_repeats_from_the_seed_and_is_stated(command):
    first, second = (command(*RELAY, "--minutes", "0.004", "--json", "--out", "r.html").out for _ in range(2))
    assert first == second
    assert f"--games {json.loads(first)['games']}<" in Path("r.html").read_text(encoding="utf-8")


def test_a_report_never_replaces_the_games_cards(command):
    command("new", "caravans", "--template", "deck", engine=None)
    cards = Path("caravans/cards.csv").read_bytes()
    run = command("playtest", "caravans/caravans.py", "--out", "caravans/cards.csv")
    assert run.status == 2 and "so it is kept" in run.err
    assert Path("caravans/cards.csv").read_bytes() == cards


def test_a_missing_database_is_explained_before_any_game_is_played(command):
    run = command(*RELAY, "--games", "1e12", "--database", "absent.db")
    assert run.status == 2 and "absent.db" in run.err
    assert not Path("absent.db").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_file_that_cannot_be_written_does_not_cost_the_others(command):
    run = command(*FEW, "--out", "/dev/full", "--out", "r.html")
    assert run.status == 2 and "Cannot write /dev/full" in run.err
    assert Path("r.html").exists() and "South wins" in run.out


def test_a_table_finished_online_is_shown_with_its_rating_and_comment(command, tmp_path):
    with Server(tmp_path, "tic-tac-toe") as server:
        ann = server.visitor()
        page = ann.connect(ann.open("tic-tac-toe", seats=["person", "bot:random"]))
        length = page.play_out()["step"]
        page.do("feedback", rating=4, comment="Over <too> soon")
        page.do("note", step=2, text="Why <here>?")
    flags = ["--bots", "random", "--games", "1", "--database", str(server.settings["database"])]
    (people,) = json.loads(command("playtest", "tic-tac-toe", *flags, "--json", "--out", "r.html").out)[
        "people"
    ]
    assert (people["is_current"], people["length"]["value"], people["rating"]["value"]) == (True, length, 4)
    html = Path("r.html").read_text(encoding="utf-8")
    assert "Over &lt;too&gt; soon" in html
    assert people["notes"][0]["step"] == 2
    assert "pt-scene" in html.rpartition("Why &lt;here&gt;?")[2].partition("</blockquote>")[0]


def test_several_counts_of_players_make_one_report(command):
    flags = ("--bots", "random", "--games", "6", "--minutes", "0.01", "--workers", "1")
    name = f"{dealing.__file__}:Feud"
    run = command("playtest", name, "--players", "2,3", *flags, "--out", "r.json")
    assert run.status == 0 and "3 players" in run.out and "Red Fox" in run.out
    assert json.loads(Path("r.json").read_text())["players"] == [2, 3]
    assert "such as 2,3,4" in command("playtest", name, "--players", "2,x").err
