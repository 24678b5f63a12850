"""Moves, undo, seats, timers, bots and the end of a game, over real sockets."""

import json

import pytest

import playtable
from playtable.engine.loading.rules_version import digest_of
from playtable.server.results import finished_tables
from tests.server.serving import PatchedPage


def test_two_people_play_to_the_end_and_can_replay_and_download_the_game(sit, ann):
    _, first, second = sit("count", options={"goal": 4})
    opening = first.look(step=0)["picture"]
    first.move("add 2")
    assert first.frame["shown"] == 1, "There is no replay until the game is over."
    second.until(lambda frame: frame["acting"] == [1])
    second.move("add 2")
    first.until(lambda frame: frame["result"])
    frame = first.look(step=1)
    assert (frame["shown"], frame["step"], frame["result"]["winners"]) == (1, 2, [1])
    assert frame["picture"] != opening and frame["picture"]["actions"] == []
    state = playtable.replay(ann.http.get(frame["record"]).json(), engine="interpreted")
    assert (state.result.winners, state.log(0)) == ((1,), first.log)


def test_a_move_that_is_refused_gets_a_reason_and_changes_nothing(sit, server):
    table, first, second = sit("count")
    assert second.refusal("move", action="add 1") == "out-of-turn"
    assert second.refusal("move", action="add 1", seat=0) == "forbidden"
    assert server.visitor().connect(table).refusal("move", action="add 1", seat=0) == "forbidden"
    assert first.refusal("move", action="add 3") == "illegal"
    assert first.refusal("move", action="add 1", version=7) == "stale"
    assert first.look()["version"] == 0
    first.move("add 1")
    second.move("add 1", version=1)
    assert first.refusal("move", action="add 1", version=0) == "stale"
    assert first.look()["step"] == 2


def test_a_move_carries_the_next_selection_so_that_one_frame_follows(sit):
    _, page, _ = sit("count")
    heard = len(page.heard)
    page.move("add 1", selection={"cell": "a1"}, serial=40)
    frame, done = map(json.loads, page.heard[heard:])
    assert (frame["version"], frame["serial"], done["type"]) == (1, 40, "done")


def test_simultaneous_moves_on_one_version_all_count_but_not_in_the_next_round(ann, server):
    table = ann.open("bids", seats=["person", "invited", "invited"])
    pages = [ann.connect(table), server.visitor().join(table), server.visitor().join(table)]
    sent = [page.send("move", action=f"bid {seat}", version=0) for seat, page in enumerate(pages)]
    assert [page.answer(id)["type"] for page, id in zip(pages, sent, strict=True)] == ["done"] * 3
    assert pages[0].look()["acting"] and pages[0].frame["step"] == 3
    assert [page.refusal("move", action="bid 5", version=0) for page in pages] == ["stale"] * 3


@pytest.mark.parametrize("was_heard", [True, False])
def test_a_move_sent_again_after_the_link_is_cut_applies_once(sit, ann, was_heard):
    table, first, second = sit("count")
    if was_heard:
        first.send("move", action="add 1", id="only once")
        second.until(lambda frame: frame["step"] == 1)
        second.move("add 2")
    first.close()
    again = ann.connect(table)
    for _ in range(2):
        again.move("add 1", id="only once", version=0)
    second.until(lambda frame: frame["version"] == again.frame["version"])
    assert again.log == second.log
    assert [entry["action"] for entry in again.log] == ["add 1", "add 2"][: 1 + was_heard]


def test_one_browser_cannot_use_up_anothers_request(sit):
    _, first, second = sit("count")
    first.move("add 1", id="1")
    second.move("add 2", id="1", version=1)
    assert second.frame["step"] == 2


def test_only_the_mover_may_undo_and_only_until_someone_else_acts(sit):
    _, first, second = sit("count")
    first.move("add 2")
    assert first.frame["can_undo"] and not second.until(lambda frame: frame["step"] == 1)["can_undo"]
    assert second.refusal("undo") == "illegal"
    assert second.refusal("undo", seat=0) == "forbidden"
    first.do("undo")
    assert (first.frame["step"], first.log) == (0, [])
    first.move("add 1")
    assert second.refusal("move", action="add 1", version=1) == "stale"
    second.move("add 1", version=3)
    assert first.refusal("undo", version=3) == "stale"
    assert first.refusal("undo", version=4) == "illegal"


@pytest.mark.parametrize("action", ["draw", "throw"])
def test_nobody_can_undo_or_rewind_past_a_reveal_or_chance(sit, action):
    _, page, _ = sit("guess")
    page.move(action)
    assert not page.frame["can_undo"]
    assert page.refusal("undo") == "illegal"
    assert page.refusal("rewind", step=0) == "forbidden"


def test_against_bots_alone_undo_takes_back_their_replies_unless_the_game_has_secrets(ann):
    page = ann.connect(ann.open("count", seats=["person", "bot:random", "bot:random"], options={"goal": 20}))
    page.move()
    assert page.until(lambda frame: frame["step"] == 3)["can_undo"]
    page.do("undo")
    assert (page.frame["step"], page.frame["can_undo"]) == (0, False)

    table = ann.open("count", seats=["person", "bot:random", "invited"], options={"goal": 20})
    page = ann.connect(table)
    page.move()
    assert not page.until(lambda frame: frame["step"] == 2)["can_undo"]

    page = ann.connect(ann.open("bids", seats=["person", "bot:random", "bot:random"]))
    page.until(lambda frame: frame["step"] == 2)
    page.move()
    assert not page.until(lambda frame: frame["step"] == 5)["can_undo"]
    assert page.refusal("undo") == "illegal"


def test_the_last_move_of_a_game_cannot_be_undone(sit):
    _, page, _ = sit("count", options={"goal": 1})
    page.move()
    assert page.refusal("undo") == "over"


def test_racing_joins_get_different_seats_and_the_last_comer_watches(ann, server):
    table = ann.open("count", seats=["person", "invited", "invited", "invited"])
    token = table["invitation"].partition("=")[2]
    pages = [server.visitor().connect(table) for _ in range(4)]
    assert pages[0].frame["invitation"] is None
    assert pages[0].refusal("join", token="guess") == "forbidden"
    assert ann.connect(table).do("join", token=token)["seat"] == 0, (
        "The host's own link takes no second seat."
    )
    sent = [page.send("join", token=token) for page in pages]
    answers = [page.answer(id) for page, id in zip(pages, sent, strict=True)]
    assert sorted(str(answer.get("seat", answer.get("code"))) for answer in answers) == [
        "1",
        "2",
        "3",
        "full",
    ]


def test_seats_show_who_is_there_and_a_name_follows_its_browser(sit, bob):
    _, first, second = sit("count")
    second.do("name", name="  Bo\x00b\n the \u202eBold, who has a very long name")
    name = first.until(lambda frame: frame["seats"][1]["name"] != "Player 2")["seats"][1]["name"]
    assert name == "Bob the Bold, who has a"
    assert first.frame["seats"][1]["online"]
    second.close()
    first.until(lambda frame: not frame["seats"][1]["online"])
    assert bob.connect(bob.open("count")).frame["seats"][0]["name"] == name


def test_a_shared_screen_follows_the_seat_that_is_to_act(ann):
    page = ann.connect(ann.open("count", seats=["person", "person"]))
    page.move()
    assert (page.frame["seat"], page.frame["mine"]) == (1, [0, 1])
    page.do("undo")
    assert (page.frame["seat"], page.frame["step"]) == (0, 0)
    assert page.look(seat=1)["picture"]["actions"] == []


def test_an_absent_seat_runs_out_of_time_which_is_logged_and_replays(ann, bob):
    table = ann.open("count", seats=["invited", "bot:random"], timer=0.05)
    page = ann.connect(table)
    assert page.frame["seconds_left"] is None, "The clock waits until every seat is taken."
    assert page.frame["invitation"] == table["invitation"], "The host can invite without a seat."
    bob.join(table).close()
    record = ann.http.get(page.until(lambda frame: frame["result"])["record"]).json()
    absences = [step for step, (seat, _) in enumerate(record["actions"], 1) if seat == 0]
    assert record["table"]["timeouts"] == absences
    assert [entry["step"] for entry in page.log if "ran out of time" in entry.get("text", "")] == absences
    assert (
        list(playtable.replay(record, engine="interpreted").result.winners) == page.frame["result"]["winners"]
    )


def test_a_table_of_a_person_and_bots_of_each_kind_finishes(ann):
    page = ann.connect(
        ann.open("count", seats=["bot:easy", "person", "bot:random", "bot"], options={"goal": 9})
    )
    assert page.play_out()["result"]["outcome"] == "win"
    assert {entry["seat"] for entry in page.log} == {0, 1, 2, 3}


def test_a_thinking_bot_delays_no_other_table(ann, pipe):
    waiting = ann.connect(ann.open("count", seats=["bot:stuck", "person"]))
    with open(pipe, "w"):
        assert ann.connect(ann.open("count", seats=["person", "bot:easy"])).play_out()["result"]
        assert waiting.look()["step"] == 0
    waiting.until(lambda frame: frame["step"] == 1)
    assert waiting.log[0]["action"] == "add 2"


def test_a_rematch_keeps_seats_and_options_and_is_made_once(sit, ann, bob, server):
    table, first, second = sit("count", options={"goal": 1}, timer=600)
    assert first.refusal("rematch") == "not-over"
    first.move()
    assert server.visitor().connect(table).refusal("rematch") == "forbidden"
    sent = [page.send("rematch") for page in (first, second)]
    url = first.answer(sent[0])["url"]
    assert second.answer(sent[1])["url"] == second.until(lambda frame: frame["rematch"])["rematch"] == url
    pages = [visitor.connect({"socket": url + "/socket"}) for visitor in (ann, bob)]
    assert [(page.frame["mine"], page.frame["turn_seconds"]) for page in pages] == [([0], 600), ([1], 600)]
    pages[0].move()
    assert pages[0].frame["result"]


def test_ratings_are_kept_with_the_version_of_the_rules(ann, server):
    page = ann.connect(ann.open("tic-tac-toe", seats=["person", "bot:random"]))
    assert page.refusal("feedback", rating=5) == "not-over"
    record = ann.http.get(page.play_out()["record"]).json()
    assert page.refusal("feedback", rating=6) == "malformed"
    page.do("feedback", rating=2)
    page.do("feedback", rating=4, comment="Short'); DROP TABLE events; --")
    assert page.frame["rated"]
    [told] = [
        each
        for each in finished_tables(server.settings["database"], "tic-tac-toe")
        if each["record"] == record
    ]
    version = digest_of(playtable.load(record["game"], engine="interpreted"))
    assert told["feedback"] == [
        {"seat": 0, "rating": 4, "comment": "Short'); DROP TABLE events; --", "rules_version": version}
    ]
    assert [(seat["kind"], seat["bot"]) for seat in told["seats"]] == [("person", None), ("bot", "random")]
    assert (told["rules_version"], told["edited"]) == (version, False)


def test_a_page_is_sent_only_what_changed_and_can_put_the_picture_together(ann):
    table = ann.open("hearts", seats=["person"] * 4)
    whole, patched = ann.connect(table), ann.connect(table, patches=True, sentences=True)
    page, heard, sent, shown = PatchedPage(), 0, 0, 0
    for step in range(1, 16):
        whole.move()
        patched.until(lambda frame, step=step: frame["step"] == step)
        for patch in (json.loads(text)["picture"]["patch"] for text in patched.heard[heard:]):
            html = page.html(patch)
            sent, shown = sent + len(json.dumps(patch)), shown + len(html)
        heard = len(patched.heard)
        assert html == whole.frame["picture"]["html"]
    assert sent < shown / 2
    assert patched.log == ann.connect(table, sentences=True, seat=patched.frame["seat"]).log


def test_a_new_name_rewrites_the_logs_sentences(sit, ann):
    table, first, _ = sit("count")
    first.move("add 2")
    page = ann.connect(table, sentences=True)
    page.do("name", name="Ann")
    assert page.log[0]["text"].startswith("Ann adds")
