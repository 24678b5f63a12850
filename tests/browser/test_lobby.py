"""From the lobby to a table, by clicking."""

import re

import pytest

from tests.bagel.files import POND
from tests.browser.pages import EXAMPLES

expect = pytest.importorskip("playwright.sync_api").expect


def test_one_click_invites_a_friend_and_the_table_is_then_listed(person):
    ann = person(phone=True)
    ann.page.goto("/")
    assert ann.page.evaluate("document.documentElement.scrollWidth") == 390
    ann.press(ann.page.locator("[data-game=tic-tac-toe]").get_by_role("button", name="Invite a friend"))
    table = ann.page.url
    ann.page.goto("/")
    ann.press(ann.page.get_by_role("link", name="Your turn"))
    assert ann.page.url == table


def test_the_form_shows_as_many_seats_as_players_and_keeps_them_after_a_mistake(person):
    ann = person()
    page = ann.page
    page.goto("/games/heist")
    page.get_by_label("Players").select_option("3")
    page.get_by_label("Seat 3").select_option(label="A friend, by link")
    page.get_by_label("Turn limit").fill("many")
    page.get_by_role("button", name="Start the game").click()
    expect(page.get_by_role("alert")).to_contain_text("takes a whole number")
    expect(page.get_by_label("Turn limit")).to_be_focused()
    expect(page.get_by_label("Seat 3")).to_have_value("invited")
    expect(page.get_by_label("Seat 4")).to_be_hidden()


def test_an_uploaded_game_is_played_at_once(person):
    ann = person()
    ann.page.goto("/")
    ann.page.get_by_label("A game's JSON file").set_input_files(POND)
    ann.page.get_by_role("button", name="Upload").click()
    expect(ann.page.get_by_text("Take turns to put a frog on a free pad")).to_be_visible()
    ann.press(ann.page.get_by_role("button", name="Start the game"))
    assert ann.await_turn()


def test_a_misspelt_upload_is_refused_with_its_line_and_the_nearest_word(person):
    ann, text = person(), (EXAMPLES[0].parent / "json/night-market.json").read_text(encoding="utf-8")
    ann.page.goto("/")
    for right, wrong in (("contentsHiddenFrom", "contentHiddenFrom"), ("perPlayer", "perPlayr")):
        line = text[: text.index(f'"{right}"')].count("\n") + 1
        content = text.replace(f'"{right}"', f'"{wrong}"', 1).encode()
        file = {"name": "market.json", "mimeType": "application/json", "buffer": content}
        ann.page.get_by_label("A game's JSON file").set_input_files(file)
        ann.page.get_by_role("button", name="Upload").click()
        expect(ann.page.get_by_role("alert")).to_contain_text(
            re.compile(f"market.json:{line}.*{right}", re.S)
        )


def test_an_open_lobby_puts_an_old_table_first_when_its_turn_comes_and_brings_it_back(person):
    ann, bo = person(), person()
    bo.join(ann.open("connect-four", ["invited", "person"])["invitation"])
    for _ in range(24):
        ann.context.request.post("/api/tables", data={"game": "tic-tac-toe", "seats": ["invited", "person"]})
    ann.page.goto("/")
    first = ann.page.locator(".tables li").first
    expect(first).to_contain_text("Tic-tac-toe")
    bo.play("drop d1")
    expect(first).to_contain_text(re.compile("Connect Four.*Your turn", re.S))
    ann.button("Put Connect Four away").click()
    expect(first).to_contain_text("Tic-tac-toe")
    ann.page.get_by_text("Put away (1)").click()
    ann.button("Bring Connect Four back").click()
    expect(first).to_contain_text("Connect Four")
