"""Presses that come twice, too soon, or at a moment when the page is waiting."""

import re

import pytest

from tests.browser.test_heist import Crew, centre
from tests.browser.test_shapes_and_tiles import pick_up, place, sit, tile

expect = pytest.importorskip("playwright.sync_api").expect


def again(player, locator):
    """Press, and press the same spot the moment that the picture has changed, as a double click can."""
    player.pause()
    player.page.evaluate(
        """async ([clientX, clientY]) => {
            const stage = document.getElementById("stage"), timeStamp = performance.now();
            const press = (detail) => {
                const target = document.elementFromPoint(clientX, clientY);
                for (const type of ["pointerdown", "click"]) {
                    const event = new PointerEvent(type, { clientX, clientY, detail, bubbles: true });
                    Object.defineProperty(event, "timeStamp", { value: timeStamp + 150 * detail });
                    target.dispatchEvent(event);
                }
            };
            press(1);
            while (stage.ariaBusy === "true") await new Promise(requestAnimationFrame);
            press(2);
        }""",
        centre(locator),
    )
    player.settle()


def test_a_double_click_on_take_back_or_skip_does_not_reach_pass(person):
    ann = sit(person)
    pick_up(ann, "red-circle")
    again(ann, ann.button("Take back"))
    assert ann.sent == [] and not ann.page.locator("#confirm").is_visible()
    place(ann, "red-circle", 1)
    pick_up(ann, "blue-square")
    ann.play("trump square 1 red-circle")
    expect(ann.stage.get_by_label("The new blue square")).to_be_attached()
    again(ann, ann.button("Skip"))
    assert ann.sent[2:] == ["skip"] and not ann.page.locator("#confirm").is_visible()

    # The tile is clicked before the picture that makes it a place for the square.
    with ann.link_held():
        ann.page.keyboard.press("s")
        tile(ann, "King").click(position={"x": 150, "y": 70})
    assert ann.sent[3:] == ["place square 8"]


def test_cards_to_pass_are_marked_at_once_and_wait_for_their_button(person):
    ann = person(phone=True, size=(390, 664))
    ann.open("hearts", ["person", *["bot:random"] * 3], name="Ann")
    cards, picked = ann.stage.locator(".pt-legal[data-click]"), ann.stage.locator("[aria-pressed=true]")
    names = [cards.nth(place).get_attribute("aria-label") for place in (0, 2, 4)]
    again(ann, cards.first)
    assert picked.count() == 1
    with ann.link_held():
        for name in names[1:]:
            ann.stage.get_by_label(name, exact=True).tap()
        assert ann.stage.locator("[data-pending=picked]").count() == 2
    assert [card.get_attribute("aria-label") for card in picked.all()] == names and ann.sent == []
    ann.press(ann.button("Pass these 3"))
    expect(
        ann.stage.get_by_label(re.compile("^Played by")).or_(ann.playing("play 2C")).first
    ).to_be_in_viewport()
    assert len(ann.sent) == 3
    hand = ann.stage.get_by_role("group", name="Ann", exact=True)
    assert hand.count() == 1 and not any(hand.get_by_label(name, exact=True).count() for name in names)
    expect(ann.page.locator("#news")).to_contain_text("Ann passes")
    expect(ann.page.locator("#players li", has_text="Ann").get_by_text("you")).to_be_visible()


def test_nothing_of_the_next_hand_can_be_asked_for_behind_the_curtain(person):
    ann = person()
    ann.open("high-card", ["person", "person"])
    expect(ann.button("Hint")).to_be_disabled()
    ann.press(ann.button("Show the table"))
    expect(ann.button("Hint")).to_be_enabled()
    ann.press(ann.stage.locator("[data-play]").first)
    for name in ("Hint", "Undo"):
        expect(ann.button(name)).to_be_disabled()
    expect(ann.page.locator("#news")).to_be_hidden()


def test_the_curtain_closes_the_list_of_moves(person):
    ann = person()
    table = ann.open("high-card", ["person", "person"])
    ann.press(ann.button("Show the table"))
    ann.page.locator("#show-menu").click()
    ann.page.locator("#show-moves").click()
    expect(ann.page.locator("#move-list button").first).to_be_visible()
    # The turn passes with no click on this page, as when time runs out.
    other = ann.context.new_page()
    other.goto(table["url"])
    other.get_by_role("button", name="Show the table").click()
    other.evaluate("dispatchEvent(new PointerEvent('pointermove', {clientX: -99, clientY: -99}))")
    other.locator("#stage [data-play]").first.click()
    expect(ann.page.locator("#curtain")).to_be_visible()
    assert not ann.page.locator("#moves").is_visible()


def test_the_copy_that_is_tapped_is_marked_and_doubted_cards_stay_in_sight(person):
    ann = person(phone=True, size=(390, 664))
    ann.open("cheat", ["person", "bot:random", "bot:random"])
    ann.await_turn()
    names = [card.get_attribute("aria-label") for card in ann.stage.locator(".pt-legal[data-click]").all()]
    copies = ann.stage.get_by_role("button", name=max(names, key=names.count), exact=True)
    ann.press(copies.last)
    marks = [copy.get_attribute("aria-pressed") for copy in copies.all()]
    assert len(marks) > 1 and marks == [None] * (len(marks) - 1) + ["true"]
    ann.press(ann.stage.locator(".pt-primary"))
    ann.await_turn()
    if ann.playing("doubt").count():
        ann.play("doubt")
        ann.await_turn()
    expect(ann.stage.get_by_label("Just shown")).to_be_in_viewport()
    ann.page.locator("#news .term", has_text="doubt").last.dispatch_event(
        "pointerup", {"pointerType": "touch"}
    )
    expect(ann.page.get_by_role("tooltip")).to_contain_text("Its cards are turned over.")
    assert "*" not in ann.page.locator("#rules").text_content()


def test_a_click_above_the_landing_cell_drops_a_disc_and_the_log_keeps_up_to_the_end(person):
    ann = person(size=(1280, 300))
    ann.open("connect-four", ["person", "person"])
    for column in "ababbacacdcdc":
        if ann.await_turn():
            ann.press(ann.stage.locator(f"[data-play^='drop {column}'][aria-hidden]"))
    assert ann.sent[:3] == ["drop a1", "drop b1", "drop a2"]
    expect(ann.status).to_contain_text("wins")
    expect(ann.page.locator("#log li").last).to_be_in_viewport(ratio=0.9)
    ann.press(ann.button("One step back"))
    expect(ann.button("Hint")).to_be_disabled()
    assert "Your turn" not in ann.page.title()


def test_the_guards_walk_goes_on_when_its_next_step_falls_due_during_a_click(person):
    crew = Crew(person(size=(1280, 800)), "engineer-a,scout-a", "1:A1")
    ann = crew.person
    crew.press("End Turn", "Continue")
    crew.page.clock.install(time=0)
    crew.page.clock.pause_at(600)
    ann.button("Skip").click()
    expect(crew.part("Phase: Guard")).to_be_visible()
    with ann.link_held():
        crew.room("1:D1").click()
        crew.page.clock.run_for(2000)
        crew.page.clock.resume()
    expect(ann.button("End Turn")).to_be_enabled()

    with ann.link_held():
        for _ in range(2):
            crew.page.keyboard.press("e")
    crew.expect_floor(3)
    crew.press("Log")
    expect(ann.stage.get_by_text("Floor below (Q)")).to_be_visible()
    crew.board.hover()
    whole = crew.view()
    crew.page.mouse.wheel(0, -500)
    crew.press("Recentre")
    assert crew.view() == whole


def test_a_walk_takes_the_fewest_actions_and_halts_before_a_laser_and_the_guard(person):
    crew = Crew(person(), "scout-a", "1:A1")
    message, question = crew.part("Message"), crew.page.locator("#confirm")
    crew.keys("F1", "1")
    crew.press("1:A3")
    expect(message).to_contain_text("at least")
    crew.press("1:C1")
    # Through the Wall Hatch and the Camera, and not through the Bolted Door.
    expect(message).to_contain_text("Reaching 1:C1 takes 4 actions. Entering 1:A2 trips its Laser.")
    crew.press("1:A2", "Move", "Pay: Slip through")
    crew.keys("3")
    crew.press("1:B1", "Move")
    crew.expect_in("1:B1", "Scout")
    crew.keys("3")
    crew.press("1:A2", "Move")
    expect(message).to_contain_text("Halted. Entering 1:A2 trips its Laser.")
    crew.expect_in("1:B2", "Scout")
    assert not question.is_visible()


def test_being_seen_is_confirmed_and_being_caught_is_shown_before_it_is_told(person):
    crew = Crew(person(), "scout-a", "1:D3")
    ann, question = crew.person, crew.page.locator("#confirm")
    crew.keys("F1")
    for _ in range(3):
        crew.keys("3")
        crew.press("1:D2", "Move")
        expect(question).to_contain_text("The guard will see Scout in 1:D2, which costs 1 stealth.")
        ann.confirm()
        crew.press("1:D3", "Move")
    crew.press("1:D2", "Move")
    expect(question).to_contain_text("loses the game")
    crew.press("Cancel", "End Turn")
    expect(question).to_contain_text("the guard catches Scout")
    ann.confirm()
    expect(crew.part("Phase: Event")).to_be_visible()
    assert "lose" not in ann.status.inner_text() and not ann.button("Rematch").is_visible()
    crew.press("Continue")
    expect(crew.dialog).to_contain_text(re.compile("caught in 1:D3. You lose.*1turn played"))
    expect(ann.status).to_have_text("You lose")


def test_a_refused_trade_is_told(person):
    ann = person()
    ann.open("heist", ["person", "person"], options={"crew": "engineer-a,scout-a"})
    for action in ("room 1:A1", "end"):
        ann.play(action)
    ann.press(ann.button("Continue"))
    ann.press(ann.button("Skip"))
    ann.press(ann.button("Trade").and_(ann.page.locator(":enabled")))
    ann.press(ann.button("Take the Wall Charge from Engineer"))
    ann.press(ann.button("Refuse"))
    expect(ann.stage.get_by_label("Message")).to_contain_text(re.compile("Wall Charge, but .* refuses"))


def test_a_hint_on_another_page_of_the_totem_is_brought_into_view(person):
    ann = person()
    ann.open("tictactotem", ["person", "person"], options={"radius": 2, "segments": 4, "depth": 12})
    ann.press(ann.button("Later depths"))
    ann.press(ann.button("Hint"))
    expect(ann.stage.locator(".pt-hinted").first).to_be_visible()
