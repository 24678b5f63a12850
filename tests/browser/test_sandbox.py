"""Two people at the table of a bare sheet, one of them on a phone."""

from pathlib import Path

import pytest

from tests.server.serving import Server

expect = pytest.importorskip("playwright.sync_api").expect

HARBOUR = Path(__file__).parents[2] / "examples/harbour.csv"


def test_friends_deal_play_flip_roll_and_count_with_no_rules(person, tmp_path):
    with Server(tmp_path, HARBOUR, seeds=[1]) as server:
        ann, bo = person(at=server, size=(1280, 800)), person(at=server, phone=True, size=(390, 664))
        ann.page.goto("/")
        ann.button("Invite a friend").click()
        expect(ann.page.locator("#invitation")).to_be_visible()
        bo.join(ann.page.url, "Bo")
        expect(ann.page.locator("#hint")).to_be_hidden()

        ann.press(ann.button("Deck: 9 cards"))
        ann.press(ann.button("Deal 1 each"))
        held = bo.stage.locator("[data-key^=held]")
        name = held.get_attribute("aria-label").partition(",")[0]
        bo.press(held)
        bo.press(bo.button("Middle, hidden"))
        lying = ann.stage.locator("[data-key^=lying]")
        expect(lying).to_have_attribute("aria-label", "A face-down card")
        assert name not in lying.inner_html() + ann.page.locator("#log").inner_text()
        ann.press(lying)
        ann.press(ann.button("Flip"))
        expect(bo.stage.locator("[data-key^=lying]")).to_contain_text(name)
        ann.press(ann.button("Discards: 0 cards"))
        expect(bo.button("Discards: 1 card")).to_be_visible()

        bo.press(bo.button("Counters"))
        bo.press(bo.button("Score +5"))
        ann.press(ann.button("Roll 1d6"))
        expect(ann.page.locator("#log")).to_contain_text("Bo raises their Score to 5.")
        expect(ann.page.locator("#log")).to_contain_text("rolls 1d6")
        for each in (ann, bo):
            board = each.stage.locator(".pt-board")
            assert each.fits_the_window() and board.evaluate("it => it.scrollHeight <= it.clientHeight")


def test_five_players_and_three_decks_fit_a_phone_either_way_up(person, tmp_path):
    (sheet := tmp_path / "fair.csv").write_text("Name,Qty,Deck\nAnt,9,Goods\nBee,9,Events\nCat,9,Roles\n")
    with Server(tmp_path, sheet) as server:
        ann = person(at=server, phone=True, size=(390, 664))
        table = ann.open("fair", ["person", *["invited"] * 4])
        for seat in range(1, 5):
            guest = server.visitor().join(table)
            for place in (f"area-{seat}", f"deck-{3 + seat}", "middle"):
                guest.move(f"draw deck-{seat % 3} 1 {place}")
        expect(ann.stage.locator("[data-key^=lying]")).to_have_count(8)
        board = ann.stage.locator(".pt-board")
        assert board.evaluate("it => it.scrollHeight <= it.clientHeight && it.scrollWidth <= it.clientWidth")
        ann.page.set_viewport_size({"width": 844, "height": 390})
        expect(ann.stage.locator(".pt-right").get_by_role("button", name="Dice")).to_be_visible()
        assert board.evaluate("it => it.scrollHeight <= it.clientHeight && it.scrollWidth <= it.clientWidth")
