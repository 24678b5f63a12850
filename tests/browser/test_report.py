"""The balance report in a browser."""

import pytest

import playtable
from playtable.playtest import balance_report
from tests.playtest.balance.games import Relay

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    game = playtable.load(Relay, engine="interpreted")
    path.write_text(balance_report(game, 10, "random", seed=1, workers=1).as_html(), encoding="utf-8")
    return path.as_uri()


@pytest.mark.parametrize("width", [1366, 390])
def test_the_page_fits_the_screen_and_steps_through_a_game(browser, report, width):
    with browser.new_context(viewport={"width": width, "height": 800}) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.goto(report)
        expect(page.locator("output")).to_have_text("10 of 10")
        ended = page.locator(".stage").inner_html()
        page.get_by_role("button", name="Back").click()
        expect(page.locator(".told")).to_have_text("North runs.")
        assert page.locator(".stage").inner_html() != ended
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert not problems


def test_a_table_sorts_by_the_heading_that_is_clicked(browser, report):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(report)
        medals = page.locator("#counters table").last
        for order in (["tin", "gold"], ["gold", "tin"]):
            medals.get_by_role("button", name="Mean").click()
            expect(medals.locator("tbody th")).to_have_text(order)
