"""The table's page, with games that have no drawing of their own."""

import json
import re
import time

import pytest

import playtable
from tests.server.serving import Server

expect = pytest.importorskip("playwright.sync_api").expect

TWO_HERE = ["person", "person"]


def downloaded(player):
    with player.page.expect_download() as download:
        player.page.get_by_role("link", name="Download").click()
    return json.loads(download.value.path().read_text(encoding="utf-8"))


def test_a_hand_of_hearts_is_played_to_the_end_on_a_phone(person):
    ann = person(phone=True)
    ann.open("hearts", ["person", *["bot:random"] * 3])
    assert ann.play_out() == 3 + 1 + 2 * 13
    assert ann.fits_the_window()
    scores = playtable.replay(downloaded(ann), engine="interpreted").result.scores
    assert sum(scores) in (26, 78)
    assert ann.page.locator("#players .score").all_inner_texts() == [str(score) for score in scores]


def test_high_card_is_played_to_the_end_and_the_other_hand_is_never_shown(person):
    ann = person(motion=True)
    ann.open("high-card", ["person", "bot:random"], name="Ann")
    ann.await_turn()
    expect(ann.stage.get_by_role("group", name="Ann").get_by_label(re.compile(r"^\d of "))).to_have_count(3)
    expect(ann.stage.get_by_role("img", name=re.compile("^[23] face down"))).to_have_count(1)
    assert ann.play_out() == 6
    expect(ann.page.locator("#log .action")).to_have_count(12)


def test_a_stranger_with_the_link_takes_the_seat_and_a_spectator_only_watches(person):
    ann, bo, cy = person(), person(phone=True), person()
    table = ann.open("tic-tac-toe", ["person", "invited"], name="<b>Ann</b>")
    bo.join(ann.page.url, "Bo")
    cy.visit(table["url"])
    expect(ann.page.locator("#invitation")).to_be_hidden()
    expect(bo.status).to_have_text("Waiting for <b>Ann</b>")
    assert "#" not in bo.page.url
    for player, cell in zip([ann, bo] * 3, ["a1", "a2", "b1", "b2", "c1"], strict=False):
        player.play(f"place {cell}")
        assert cy.stage.locator("[data-click]").count() == 0
    expect(ann.status).to_have_text("You win!")
    expect(cy.status).to_have_text("<b>Ann</b> wins")
    expect(cy.stage.get_by_role("img", name=re.compile("winning"))).to_have_count(3)

    bo.button("Rematch").tap()
    ann.button("Join the rematch").click()
    for player in (ann, bo):
        expect(player.stage).to_have_attribute("data-step", "0")
    assert ann.page.url == bo.page.url != cy.page.url


def test_a_move_is_built_cancelled_made_and_taken_back(person):
    ann = person(motion=True)
    ann.open("checkers", TWO_HERE)
    man = ann.stage.get_by_role("button", name=re.compile("^c3"))
    ann.press(man)
    expect(ann.stage.locator("[data-play]")).to_have_count(2)
    ann.press(man, button="right")
    expect(ann.stage.locator("[data-play]")).to_have_count(0)
    ann.press(man)
    ann.page.evaluate("""() => {
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (frames, timing) {
            window.glided ??= frames[0].translate;
            return animate.call(this, frames, timing);
        };
    }""")
    ann.play("move c3 d4")
    # It sets out from one square down and to the left.
    assert [round(float(n)) for n in re.findall(r"-?[\d.]+", ann.page.evaluate("glided"))] == [-60, 60]
    expect(ann.page.locator("#log")).to_contain_text("from c3 to d4")
    ann.press(ann.button("Undo"))
    assert ann.step == 0
    expect(ann.page.locator("#log")).to_be_empty()


def test_a_game_is_played_with_the_keyboard_alone(person):
    ann = person()
    ann.open("tic-tac-toe", TWO_HERE)

    def focused():
        return ann.page.evaluate("document.activeElement.ariaLabel")

    ann.key("ArrowUp")
    assert focused() == "a1: empty"
    ann.key("ArrowUp")
    ann.key("ArrowRight")
    assert focused() == "b2: empty"
    ann.key("Enter")
    assert ann.step == 1 and focused().endswith("empty")
    ann.key(" ")
    assert ann.step == 2
    ann.key("Escape")
    ann.button("List my moves").press("Enter")
    ann.pause()
    expect(ann.page.locator("#move-list button").first).to_have_text(re.compile(r"^[A-Z].* \w+s .*\.$"))
    ann.page.locator("#move-list button").first.press("Enter")
    expect(ann.stage).to_have_attribute("data-step", "3")
    expect(ann.page.locator("#spoken")).to_contain_text("place")


def test_a_hint_is_pointed_out_and_a_finished_game_is_replayed_and_rated(person):
    ann = person()
    ann.open("tic-tac-toe", TWO_HERE)
    for cell in ("a1", "a2", "b1", "b2"):
        ann.play(f"place {cell}")
    ann.press(ann.button("Hint"))
    expect(ann.stage.locator(".pt-hinted")).to_have_attribute("data-play", "place c1")
    ann.press(ann.button("Play it"))
    expect(ann.status).to_have_text(re.compile("wins"))

    ann.page.get_by_role("slider").fill("2")
    expect(ann.stage).to_have_attribute("data-step", "2")
    expect(ann.page.locator("#log li:not(.later)")).to_have_count(2)
    assert ann.stage.locator("[data-key]").count() == 2 and ann.stage.locator("[data-play]").count() == 0
    ann.press(ann.button("One step forward"))
    assert ann.step == 3
    assert len(downloaded(ann)["actions"]) == 5

    ann.button("Rate this game").click()
    ann.page.get_by_role("radio", name="4 of 5").check()
    ann.page.get_by_role("textbox", name="Anything").fill("Too short")
    ann.press(ann.button("Send"))
    expect(ann.button("Rate this game")).to_be_hidden()


def test_people_at_one_screen_pass_it_on_before_a_hand_is_shown(person):
    ann = person()
    ann.open("high-card", TWO_HERE)
    ann.press(ann.button("Show the table"))
    ann.press(ann.stage.locator("[data-play]").first)
    expect(ann.page.get_by_text("Pass the screen to")).to_be_visible()
    expect(ann.stage).to_be_hidden()
    expect(ann.page.locator("#status")).to_be_hidden()
    ann.press(ann.button("Show the table"))
    expect(ann.stage.locator("[data-play]").first).to_be_visible()


def test_the_timer_is_shown_and_the_rules_and_ones_name_are_in_the_menu(person):
    ann = person(phone=True)
    ann.open("connect-four", ["person", "bot:random"], timer=600)
    expect(ann.page.get_by_role("timer")).to_have_text(re.compile(r"^(10:00|[5-9]:\d\d)$"))
    ann.button("Menu").tap()
    ann.page.locator("#menu").get_by_label("Your name").fill("Ann")
    ann.press(ann.button("Save"))
    expect(ann.page.locator("#players")).to_contain_text("Ann")
    ann.button("Menu").tap()
    ann.page.locator("#menu").get_by_role("button", name="Rules").tap()
    expect(ann.page.get_by_role("region", name="Rules")).to_contain_text("Four in a row")


def test_pages_reconnect_by_themselves_and_a_move_made_meanwhile_counts_once(person, tmp_path):
    with Server(tmp_path, "connect-four") as own:
        ann, bo = person(at=own), person(at=own)
        bo.join(ann.open("connect-four", ["person", "invited"])["invitation"])
        for step, (mover, other) in enumerate([(ann, bo), (bo, ann)], 1):
            mover.await_turn()
            own.kill()
            expect(mover.page.get_by_text("Reconnecting")).to_be_visible()
            mover.playing(f"drop d{step}").dblclick()
            own.start()
            for player in (mover, other):
                expect(player.stage).to_have_attribute("data-step", str(step))
                expect(player.page.get_by_text("Reconnecting")).to_be_hidden()
                expect(player.page.locator("#log .action")).to_have_count(step)


def test_the_clock_has_lost_nothing_after_the_server_was_down(person, tmp_path):
    def seconds_left():
        minutes, seconds = ann.page.get_by_role("timer").inner_text().split(":")
        return 60 * int(minutes) + int(seconds)

    with Server(tmp_path, "tic-tac-toe") as own:
        ann = person(at=own)
        ann.open("tic-tac-toe", ["person", "person"], timer=300)
        before, began = seconds_left(), time.monotonic()
        own.kill()
        ann.page.goto("about:blank")
        time.sleep(4)
        own.start()
        ann.page.go_back()
        ann.settle()
        assert before - seconds_left() < time.monotonic() - began - 2
