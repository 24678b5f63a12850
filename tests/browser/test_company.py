"""People at a table's page: joining, changing device, conceding, talking, coming back, editing the rules."""

import re

import pytest

from tests.server.serving import Server
from tests.server.tables.test_watching import FILES, RULES

expect = pytest.importorskip("playwright.sync_api").expect


def from_menu(player, entry):
    player.press(player.button("Menu"))
    player.press(player.page.locator("#menu").get_by_role("button", name=entry))


def test_a_seat_is_taken_by_name_moved_by_link_and_won_back_with_only_the_invitation(person):
    ann, laptop, phone = person(), person(), person(phone=True)
    table = ann.open("tic-tac-toe", ["person", "invited"], name="Ann")
    invitation = ann.page.url
    laptop.visit(table["url"])
    expect(laptop.page.get_by_text("A seat is open")).to_be_visible()
    laptop.visit(invitation)
    expect(laptop.page.get_by_text("You will play with Ann")).to_be_visible()
    expect(ann.page.locator("#invitation")).to_be_visible()
    laptop.join(invitation, "Bo")
    expect(ann.page.locator("#players")).to_contain_text("Bo")

    from_menu(laptop, "Seats")
    laptop.press(laptop.button("Private link"))
    private = laptop.page.get_by_label("Your private link").input_value()
    phone.visit(private)
    phone.press(phone.button("Move my seat here"))
    ann.play("place a1")
    phone.play("place b2")
    expect(laptop.status).to_contain_text("Watching")

    phone.context.clear_cookies()
    phone.page.goto("/")
    phone.visit(private)
    expect(phone.page.get_by_text("has been used")).to_be_visible()
    phone.press(phone.button("Just watch"))
    phone.visit(invitation)
    phone.press(phone.button("I am Bo"))
    ann.button("Let them in").click()
    ann.press(ann.button("Give the seat"))
    ann.play("place a2")
    phone.play("place a3")

    from_menu(phone, "Seats")
    phone.button("Concede").tap()
    phone.press(phone.page.locator("#confirm").get_by_role("button", name="Concede"))
    expect(ann.status).to_have_text("Bo conceded. You win!")


def test_players_talk_are_told_of_their_turn_and_catch_up_and_a_rematchs_clock_waits(person):
    ann, bo = person(), person()
    ann.context.grant_permissions(["notifications"])
    table = ann.open("tic-tac-toe", ["person", "invited"], name="Ann", timer=3 * 86_400)
    bo.join(table["invitation"], "Bo")
    expect(ann.page.get_by_role("timer")).to_have_text(re.compile(r"^[23] d \d+ h$"))
    bo.button("Chat").first.click()
    bo.page.get_by_label("Message").fill("<b>Good luck</b>")
    bo.key("Enter")
    expect(ann.page.locator("#toast")).to_contain_text("Bo: <b>Good luck</b>")
    from_menu(ann, "Leave a note")
    ann.page.get_by_label("What confused you").fill("Where do I click?")
    ann.press(ann.button("Pin the note"))
    expect(ann.page.locator("#toast")).to_contain_text("pinned")
    ann.play("place a1")

    ann.page.goto("/")
    ann.button("Notify me of my turn").click()
    ann.page.evaluate("""() => {
        document.hasFocus = () => false;
        ServiceWorkerRegistration.prototype.showNotification = async (title) => (window.told = title);
    }""")
    bo.play("place b2")
    ann.page.wait_for_function("() => window.told === 'Your turn in Tic-tac-toe'")
    ann.page.get_by_role("link", name="Your turn").click()
    expect(ann.page.get_by_role("region", name="Since your last turn")).to_contain_text("b2")
    ann.button("Back to the game").click()

    from_menu(ann, "Seats")
    ann.button("Abandon the game").click()
    ann.press(ann.button("Offer to abandon"))
    bo.press(bo.button("Agree"))
    expect(ann.status).to_have_text("The game was abandoned")
    ann.button("Rematch").click()
    expect(ann.page.get_by_text("The clock starts when Bo arrives.")).to_be_visible()
    expect(ann.page.get_by_role("timer")).to_be_hidden()
    bo.button("Join the rematch").click()
    expect(ann.page.get_by_role("timer")).to_be_visible()


def test_no_edit_costs_a_designer_the_game_its_record_or_its_result(person, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    rules, cards = tmp_path / "climb.py", tmp_path / "cards.csv"
    with Server(tmp_path, rules, watch=True) as watching:
        ann = person(at=watching)
        notice, log = ann.page.locator("#notice"), ann.page.locator("#log")
        ann.open("climb", ["person", "person"])
        for action in ("take 1", "take 0"):
            ann.play(action)
        rules.write_text(RULES.replace("range(2)", "range(1, 2)"))
        expect(notice).to_contain_text('action 2 of 2, "take 0" by Player 2. Nothing is lost: undo the edit')
        expect(ann.status).to_have_text("Waiting for the rules")
        rules.write_text(RULES.replace("].points", "].pionts"))
        expect(notice).to_have_attribute("data-kind", "error")
        expect(notice).to_contain_text("pionts")
        assert "among" not in notice.text_content()
        ann.playing("take 1").dispatch_event("click")
        rules.write_text(RULES + "\n")
        expect(notice).to_have_attribute("data-kind", "success")
        assert ann.step == 2

        for points in (9, 24):
            cards.write_text(f"name,points\nLow,1\nHigh,{points}\n")
            expect(log).to_contain_text(f"Total {points + 1}.")
        kept = ann.context.request.get(
            ann.page.get_by_role("link", name="Download").first.get_attribute("href")
        )
        assert len(kept.json()["actions"]) == 2

        for action in ("take 1", "take 0"):
            ann.play(action)
        expect(ann.status).to_contain_text("Player 2 wins")
        cards.write_text("name,points\nLow,1\nHigh,30\n")  # Player 1 would have won.
        expect(notice).to_contain_text("keeps its result")
        cards.write_text("name,points\nLow,1\nHigh,24\n")
        ann.page.reload()
        expect(ann.status).to_contain_text("Player 2 wins")
