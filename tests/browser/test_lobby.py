"""From the lobby to a table, by clicking."""

import pytest

from tests.bagel.files import POND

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
