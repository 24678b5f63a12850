"""Private links, seats that change hands, conceding and abandoning, chat and notes."""

import pytest

import playtable
from playtable.server.results import finished_tables


def token_in(address):
    return address.partition("=")[2]


def announcements(page):
    page.look()
    return [remark["text"] for remark in page.talk if "seat" not in remark]


def account_of(server, record):
    tables = finished_tables(server.settings["database"], with_notes=True)
    return next(table for table in tables if table["record"]["seed"] == record["seed"])


def test_a_guest_learns_what_a_link_is_and_then_sits_down_under_a_name(ann, bob):
    table = ann.open("count", seats=["person", "invited"], name="Ann")
    page, token = bob.connect(table), token_in(table["invitation"])
    assert page.do("inspect", token=token)["link"] == "invitation"
    assert page.look()["seats"][1]["open"], "Looking at a link takes no seat."
    assert page.refusal("join", token=token, name=" Ann ") == "invalid"
    page.do("join", token=token, name="Bob")
    assert [seat["name"] for seat in page.frame["seats"]] == ["Ann", "Bob"]
    assert bob.connect(bob.open("count")).frame["seats"][0]["name"] == "Bob"


def test_a_private_link_moves_a_seat_once_and_the_old_device_only_watches(sit, server):
    table, host, laptop = sit("guess")
    hand = laptop.look()["picture"]
    assert host.refusal("link", seat=1) == "forbidden"
    token = token_in(laptop.do("link")["url"])
    browser = server.visitor()
    phone = browser.connect(table)
    assert phone.do("inspect", token=token)["link"] == "private"
    assert phone.do("join", token=token)["seat"] == 1
    assert phone.frame["picture"] == hand and table["url"] in browser.http.get("/").text
    assert laptop.until(lambda frame: frame["seat"] is None)["picture"] != hand
    host.move("wait")
    assert laptop.refusal("move", action="wait", seat=1, version=1) == "forbidden"
    phone.move("wait", version=1)

    late = server.visitor().connect(table)
    assert "has been used" in late.do("inspect", token=token)["reason"]
    assert "mistyped" in late.do("inspect", token=token[:-1])["reason"]
    assert late.refusal("join", token=token) == "used"
    laptop.do("join", token=token_in(phone.do("link")["url"]))
    assert announcements(host)[-2:] == ["Player 2 moved to another device."] * 2


def test_the_host_stays_the_host_on_another_device(sit, server):
    table, host, guest = sit("count")
    phone = server.visitor().connect(table)
    phone.do("join", token=token_in(host.do("link")["url"]))
    assert [page.look()["seating"]["manageable"] for page in (host, guest, phone)] == [[], [], [1]]


@pytest.mark.parametrize("lost", [0, 1], ids=["host", "guest"])
def test_with_only_the_invitation_a_seat_comes_back_if_the_other_player_agrees(sit, server, lost):
    table, *pages = sit("guess")
    other, token = pages[1 - lost], token_in(table["invitation"])
    fresh = server.visitor().connect(table)
    assert fresh.refusal("claim", seat=lost) == "forbidden", "A spectator's link is not enough."
    assert [seat for seat, _ in fresh.do("inspect", token=token)["claimable"]] == [0, 1]
    for is_granted in (False, True):
        fresh.do("claim", seat=lost, token=token)
        [claim] = other.look()["seating"]["claims"]
        assert fresh.refusal("grant", claim=claim["number"], is_granted=True) == "forbidden"
        assert fresh.frame["seat"] is None
        other.do("grant", claim=claim["number"], is_granted=is_granted)
    assert (fresh.look()["seat"], pages[lost].look()["seat"]) == (lost, None)


def test_reopening_a_seat_revokes_its_links_in_sight_of_all_and_shows_the_host_nothing(sit, server):
    table, host, guest = sit("guess")
    private, own = token_in(guest.do("link")["url"]), host.look()["picture"]
    assert guest.refusal("reopen", seat=0) == host.refusal("reopen", seat=0) == "forbidden"
    host.do("reopen", seat=1)
    assert announcements(guest)[-1] == "Player 1 reopened Player 2's seat." and guest.frame["seat"] is None
    invitation, newcomer = token_in(host.frame["invitation"]), server.visitor().connect(table)
    for old in (private, token_in(table["invitation"])):
        assert newcomer.refusal("join", token=old) == "revoked"

    assert host.do("join", token=invitation)["seat"] == 0
    assert host.look(seat=1)["picture"] == own
    # Nor does it help to move the host's own seat out of the way first.
    server.visitor().connect(table).do("join", token=token_in(host.do("link")["url"]))
    assert (
        host.refusal("join", token=invitation)
        == host.refusal("claim", seat=1, token=invitation)
        == "forbidden"
    )
    assert newcomer.do("join", token=invitation, name="Cy")["seat"] == 1


def test_a_host_without_a_seat_cannot_take_one_that_was_anothers(ann, bob):
    table = ann.open("guess", seats=["invited", "bot:random"])
    bob.join(table)
    host = ann.connect(table)
    for seat in (0, 1):
        host.do("reopen", seat=seat)
        assert host.refusal("join", token=token_in(host.frame["invitation"])) == "forbidden"


def test_a_bot_finishes_for_an_absent_player_who_can_still_rate_the_game(sit, ann, server):
    _, host, guest = sit("count", options={"goal": 3})
    host.move("add 1")
    host.do("replace", seat=1)
    record = ann.http.get(host.play_out()["record"]).json()
    assert playtable.replay(record, engine="interpreted").result
    assert record["table"]["handovers"] == [{"step": 1, "seat": 1, "from": "Player 2", "to": "bot"}]
    guest.do("feedback", seat=1, rating=2)
    account = account_of(server, record)
    assert (account["interrupted"], account["feedback"][0]["rating"]) == ("seat changed", 2)


def test_a_player_whose_seat_went_to_a_bot_can_have_it_back(sit):
    _, host, guest = sit("count")
    host.do("replace", seat=1)
    assert guest.look()["seating"]["may_claim"]
    guest.do("claim", seat=1)
    host.do("grant", claim=host.look()["seating"]["claims"][0]["number"], is_granted=True)
    host.move("add 1")
    guest.move("add 2", seat=1, version=1)
    assert guest.frame["seats"][1]["name"] == "Player 2"


def test_conceding_to_one_rival_ends_the_game_and_keeps_its_record_replay_and_rating(sit, ann, server):
    _, first, second = sit("guess")
    first.move("draw")
    assert second.refusal("concede", seat=0) == "forbidden"
    first.do("concede")
    frame = second.until(lambda frame: frame["result"])
    assert (frame["result"]["outcome"], frame["result"]["winners"], frame["acting"]) == ("conceded", [1], [])
    assert second.actions == [] and second.refusal("move", action="wait") == "over"
    assert second.look(step=0)["shown"] == 0
    record = ann.http.get(frame["record"]).json()
    assert len(playtable.replay(record, engine="interpreted").history) == 1
    assert record["table"]["ending"]["winners"] == [1]
    first.do("feedback", rating=3)
    assert account_of(server, record)["interrupted"] == "conceded"
    assert first.do("rematch")["url"]


def test_after_one_of_three_concedes_the_others_play_on_against_a_bot(ann, bob):
    table = ann.open("count", seats=["person", "invited", "person"], options={"goal": 50})
    guest, host = bob.join(table), ann.connect(table)
    guest.do("concede")
    host.move("add 1")
    frame = host.until(lambda frame: frame["step"] == 2)
    assert (frame["result"], frame["seats"][1]["kind"], frame["seating"]["manageable"]) == (None, "bot", [])
    host.do("concede", seat=0)
    assert host.frame["result"]["winners"] == [2]


def test_conceding_a_cooperative_game_gives_the_partner_no_win(sit):
    _, first, second = sit("together")
    second.do("concede")
    assert first.look()["result"] is None
    first.do("concede")
    assert (first.frame["result"]["outcome"], first.frame["result"]["winners"]) == ("conceded", [])


def test_a_game_is_abandoned_only_when_every_player_agrees(sit, ann, server):
    table, first, second = sit("count")
    assert server.visitor().connect(table).refusal("abandon") == "forbidden"
    first.do("abandon")
    second.do("abandon", agrees=False)
    second.do("abandon")
    assert (second.frame["result"], second.frame["seating"]["abandoning"]) == (None, [1])
    first.do("abandon")
    assert (first.frame["result"]["outcome"], first.frame["result"]["winners"]) == ("abandoned", [])
    assert account_of(server, ann.http.get(first.frame["record"]).json())["interrupted"] == "abandoned"
    assert "Abandoned" in ann.http.get("/").text


def test_players_chat_and_a_spectator_only_reads(sit, server):
    table, first, second = sit("count")
    spectator = server.visitor().connect(table)
    second.do("chat", text=" <b>good\n luck\x00</b> ")
    for page in (first, spectator):
        page.look()
        assert (page.talk[-1]["seat"], page.talk[-1]["text"]) == (1, "<b>good luck</b>")
    assert (
        spectator.refusal("chat", seat=0, text="Hi")
        == first.refusal("chat", seat=1, text="Hi")
        == "forbidden"
    )
    assert first.refusal("chat", text=" ") == "invalid"
    assert first.refusal("chat", text="x" * 501) == "malformed"
    first.move("add 1", version=0)


def test_a_note_keeps_the_position_that_its_writer_saw_and_reaches_no_other_player(sit, server):
    _, first, second = sit("guess")
    first.move("draw")
    second.move("wait", version=1)
    first.do("note", step=1, text="Why draw at all?")
    second.look()
    assert "Why draw" not in "".join(second.heard)
    [table] = [
        each
        for each in finished_tables(server.settings["database"], "guess", with_notes=True)
        if each["notes"]
    ]
    [note] = table["notes"]
    state = playtable.replay(table["record"], engine="interpreted")
    state.rewind(1)
    assert (note["step"], note["position"], table["interrupted"]) == (1, state.describe(0), "unfinished")


def test_after_a_rematch_the_clock_waits_for_both_players(sit, ann, bob):
    _, first, _ = sit("count", options={"goal": 1}, timer=600)
    first.move()
    rematch = {"socket": first.do("rematch")["url"] + "/socket"}
    page = ann.connect(rematch)
    assert (page.frame["seconds_left"], page.frame["seating"]["awaited"]) == (None, [1])
    bob.connect(rematch)
    assert page.until(lambda frame: frame["seconds_left"])["seating"]["awaited"] == []
