"""Rules that raise, loop, hoard or hang stop their own table and no other."""

import json
import os
import sys

import pytest

import playtable
from tests.bagel.files import POND, content
from tests.server.conftest import GAMES
from tests.server.serving import Server


@pytest.mark.parametrize(
    ("action", "told"),
    [
        ("divide", "games.py:LINE: ZeroDivisionError"),
        ("loop", "Look for a loop"),
        ("vanish", "ended their process"),
        pytest.param(
            "hoard", "memory", marks=pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
        ),
    ],
)
def test_a_fault_stops_its_table_and_keeps_the_record(sit, ann, action, told):
    _, bystander, _ = sit("count")
    table, first, second = sit("trouble")
    first.move("wait")
    assert second.refusal("move", action=action, version=1) == "fault"
    frame = first.until(lambda frame: frame["fault"])
    assert all(part in frame["fault"] for part in told.split("LINE"))
    assert "/" not in frame["fault"], "Players are not shown the server's folders."
    assert second.refusal("move", action="wait") == "over"
    record = ann.http.get(frame["record"]).json()
    assert record["actions"] == [[0, "wait"], [1, action]]
    assert ann.connect(table).frame["picture"]
    bystander.move()
    if action == "divide":
        with pytest.raises(playtable.RulesFault, match="ZeroDivisionError"):
            playtable.replay(record, engine="interpreted")


def test_rules_that_hang_delay_no_other_table(ann, pipe):
    page = ann.connect(ann.open("trouble", seats=["person", "person"]))
    sent = page.send("move", action="hang")
    with open(pipe, "w"):
        assert ann.connect(ann.open("count", seats=["person", "person"])).play_out()["result"]
    assert page.answer(sent)["type"] == "done"


def test_many_tables_that_a_visitors_options_make_slow_cannot_take_every_worker(ann, pipe):
    order = {"seats": ["person", "person"], "options": {"stake": 2}}
    pages = [ann.connect(ann.open("trouble", **order)) for _ in range(12)]  # There are at most 12 workers.
    plain = pipe.with_name("plain")
    plain.touch()
    # Open at both ends, the pipe holds up whoever reads it. A plain file then lets the rest through.
    with open(pipe, "r+b", buffering=0):
        sent = [page.send("move", action="hang") for page in pages]
        assert ann.connect(ann.open("count", seats=["person", "person"])).play_out()["result"]
        plain.replace(pipe)
    assert all(page.answer(id)["type"] == "done" for page, id in zip(pages, sent, strict=True))
    pipe.unlink()
    os.mkfifo(pipe)


def test_options_that_never_load_are_refused(ann):
    response = ann.http.post("/api/tables", json={"game": "trouble", "options": {"endless": True}})
    assert (response.status_code, "more time" in response.json()["reason"]) == (400, True)


def test_a_drawing_that_fails_stops_its_table_but_not_on_a_strangers_look(ann, bob):
    table = ann.open("trouble", seats=["person", "person"])
    page = ann.connect(table)
    assert bob.connect(table, selection={"nonsense": 1}, room=[0, 0]).frame["picture"]
    assert page.look(selection={"nonsense": 1})["fault"] is None
    page.move("smudge")
    assert "KeyError" in page.until(lambda frame: frame["record"])["fault"]


def test_a_hosts_bot_that_fails_stops_its_table(ann):
    page = ann.connect(ann.open("count", seats=["bot:broken", "person"]))
    assert "no idea" in page.until(lambda frame: frame["fault"])["fault"]


def test_an_upload_runs_under_a_cap_and_stalls_no_other_table(ann):
    game = content(POND)
    idle = {"moveType": "ForEach", "arguments": {"targets": list(range(900))}, "move": {"moveType": "Pass"}}
    game["moves"]["land"]["then"] = [idle | {"move": idle}] * 40
    response = ann.http.post("/uploads", files={"file": ("slow.json", json.dumps(game))})
    assert response.status_code == 303, response.text[-1500:]
    page = ann.connect(ann.open(response.headers["location"].rpartition("/")[2], seats=["person", "person"]))
    sent = page.send("move", action=page.actions[0])
    assert ann.connect(ann.open("count", seats=["person", "person"])).play_out()["result"]
    assert "0.7 seconds" in page.answer(sent)["reason"]
    assert ann.http.get(page.frame["record"]).json()["game"] == "slow.json"


def test_players_are_told_when_a_bot_plays_below_its_level_or_at_random(tmp_path):
    order = {"options": {"goal": 1000}}
    with Server(
        tmp_path, f"{GAMES}:Uncompilable", compile_bots=True, limits={"bot_seconds": 0.4}, bots=["mcts:2"]
    ) as server:
        ann = server.visitor()
        page = ann.connect(ann.open("uncompilable", seats=["bot:mcts:2", "person"], **order))
        assert "could not be compiled" in page.until(lambda frame: frame["step"] == 1)["bots"]

        page = ann.connect(ann.open("uncompilable", seats=["bot:hard", "person"], **order))
        page.until(lambda frame: frame["step"] == 1)
        assert "could not finish its search, and plays at random" in page.log[0]["text"]
        page.do("concede")
        assert ann.http.get(page.frame["record"]).json()["table"]["bot_failures"] == [1]
