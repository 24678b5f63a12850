"""Heist's table, control by control.

With seed 1 and the beginner walls, the building is this. `^` marks Stairs.

    4  Safe   Bolted  Stairs^ Print      Keypad  Heat   Workshop Atrium     Motion Keypad Print   Terminal
    3  Keypad LaserT  Lobby   Camera     Walkway Walkway Bolted  Lobby      Motion Duct   Camera  Heat
    2  Laser  Hatch   Bolted  Print      Stairs^ PrintT Metal    Hatch      Safe   Atrium Stairs^ Workshop
    1  Duct   Camera  Metal   Heat       Metal   Walkway Camera  Safe       Laser  Wash   Laser   Motion
"""

import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

BAR = ["Move", "Peek", "Use Room", "Use Ability", "Use Tool", "End Turn"]


class Crew:
    """One person who runs every burglar."""

    def __init__(self, person, crew, entrance, **options):
        self.person, self.page = person, person.page
        person.open("heist", ["person"], options={"crew": crew, "cheats": True, **options})
        self.dialog = person.stage.locator("[role=dialog]")
        self.board = self.page.locator("svg[data-camera]")
        self.press(entrance)

    def part(self, label):
        return self.person.stage.locator(f'[aria-label="{label}"]')

    def keyed(self, key):
        return self.person.stage.locator(f'[data-key="{key}"]')

    def room(self, name):
        return self.keyed(f"room {name}")

    def press(self, *names):
        """Rooms, and buttons."""
        for name in names:
            self.person.press(self.room(name) if name[1] == ":" else self.person.button(name))

    def keys(self, *names):
        for name in names:
            self.person.key(name)

    def expect_in(self, room, feature):
        expect(self.room(room)).to_have_attribute("aria-label", re.compile(f", {feature},"))

    def expect_floor(self, floor):
        expect(self.board).to_have_attribute("aria-label", f"Floor {floor}")

    def expect_actions(self, count):
        expect(self.part("Actions left")).to_contain_text(f"{count} action")

    def view(self):
        """The left, top and width of what the camera shows."""
        return [float(number) for number in self.board.get_attribute("viewBox").split()[:3]]

    def await_view(self, index, sign, before):
        moved = "([svg, i, sign, old]) => (svg.getAttribute('viewBox').split(' ')[i] - old) * sign > 20"
        self.page.wait_for_function(moved, arg=[self.board.element_handle(), index, sign, before[index]])

    def is_in_view(self, room):
        (x, y), box = centre(self.room(room)), self.board.bounding_box()
        return 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def assert_bar_is_along_the_bottom(crew):
    places = [centre(crew.person.button(name)) for name in BAR]
    assert places == sorted(places)
    assert all(y > crew.page.viewport_size["height"] - 50 for _, y in places)
    for verb in ("Move", "Peek"):
        below = crew.person.button(verb).bounding_box()
        for way in ("up", "down"):
            x, y = centre(crew.person.button(f"{verb} {way}"))
            assert (0 < x - below["x"] < below["width"], 0 < below["y"] - y < 30) == (True, True)


def test_the_crew_is_chosen_with_descriptions_and_cheats_start_ticked(person):
    ann = person()
    ann.page.goto("/games/heist")
    expect(ann.page.get_by_label("Cheats")).to_be_checked()
    for place, (side, text) in enumerate(
        [("Gymnast B", "from an outer room"), ("Lookout A", "next patrol card")]
    ):
        ann.page.locator("select[name='option.crew']").nth(place).select_option(label=side)
        expect(ann.page.locator("[data-option=crew] small", has_text=text)).to_be_visible()
    ann.button("Start the game").click()
    expect(ann.stage.get_by_role("group", name="Crew")).to_contain_text(re.compile("Gymnast B.*Lookout A"))


def test_the_mouse_selects_describes_peeks_and_walks(person):
    crew = Crew(person(), "scout-a", "1:A1", turn_limit=20, cheats=False)
    page, description = crew.page, crew.part("Description")
    assert_bar_is_along_the_bottom(crew)
    assert [name for name in BAR if crew.person.button(name).is_enabled()] == ["Use Ability", "End Turn"]
    for fact in ("Phase: Burglar", "Scout has 3 stealth", "Laser Terminal: 0 hack tokens"):
        expect(crew.part(fact)).to_be_visible()
    expect(crew.part("Floors")).to_contain_text(re.compile("Speed 4.*Speed 3.*Speed 2"))
    expect(crew.person.stage).to_contain_text("20 turns left")
    expect(crew.part("Actions left")).to_contain_text("draws an event")

    crew.room("1:A1").hover()
    expect(description).to_contain_text("Once both Ducts are revealed")
    crew.press("1:A2")
    page.mouse.move(600, 20)
    expect(description).to_have_text("Hidden room · 1:A2\nThis room is hidden.")
    crew.press("Peek")
    page.mouse.move(600, 20)
    expect(description).to_contain_text("Trips on entry")
    crew.person.press(crew.room("1:D4"), button="right")
    page.mouse.move(600, 20)
    expect(description).to_contain_text("reveal a hidden neighbour")

    crew.press("Use Ability")
    expect(crew.board.locator("[data-play]")).to_have_count(1)
    crew.press("1:B1", "1:B1")
    expect(crew.board.locator("[data-key^=way]")).to_have_text(["1", "2", "3"])
    crew.press("Move")
    expect(crew.dialog).to_contain_text("The Laser in 1:A2 is about to trip.")
    assert centre(crew.dialog)[0] == pytest.approx(1366 / 2, abs=2)
    crew.press("Alarm: Let it trip")
    crew.expect_in("1:A2", "alarm")
    crew.expect_in("1:A2", "guard's destination")
    crew.press("1:B1", "Move")
    crew.expect_in("1:B1", "Scout")
    crew.expect_actions(0)
    expect(crew.part("Actions left")).not_to_contain_text("event")

    crew.keys("Escape")
    expect(page.get_by_role("dialog", name="Menu")).to_be_visible()
    crew.keys("Escape")
    crew.press("Menu", "Key to the board")
    expect(crew.dialog).to_contain_text("Where the guard is going")
    crew.keys("F1")
    expect(crew.part("Cheats")).to_contain_text("Cheats are off")


def test_the_camera_pans_zooms_and_changes_floor(person):
    crew = Crew(person(), "scout-a", "1:A1")
    page, middle = crew.page, centre(crew.board)
    for key, index, sign in (("d", 0, 1), ("a", 0, -1), ("s", 1, 1), ("w", 1, -1)):
        before = crew.view()
        page.keyboard.down(key)
        crew.await_view(index, sign, before)
        page.keyboard.up(key)
    for edge, index, sign in (((1365, 400), 0, 1), ((0, 400), 0, -1), ((200, 767), 1, 1), ((200, 0), 1, -1)):
        before = crew.view()
        page.mouse.move(*edge)
        crew.await_view(index, sign, before)
        page.mouse.move(*middle)
    for turn, sign in ((-300, -1), (300, 1)):
        before = crew.view()
        page.mouse.wheel(0, turn)
        crew.await_view(2, sign, before)
    for key, floor in (("e", 2), ("e", 3), ("e", 3), ("q", 2)):
        crew.keys(key)
        crew.expect_floor(floor)
    for name, floor in (("Floor below", 1), ("Floor above", 2)):
        crew.press(name)
        crew.expect_floor(floor)


def test_the_view_follows_the_guard_and_then_goes_to_the_next_burglar(person):
    crew = Crew(person(), "engineer-a,scout-a", "1:A1")
    page = crew.page
    crew.expect_in("1:B3", "on the guard's route")
    expect(crew.keyed("destination 1")).to_be_visible()
    crew.room("1:A1").hover()
    before = crew.view()
    page.mouse.wheel(0, -800)
    crew.await_view(2, -1, before)
    assert not crew.is_in_view("1:B3")
    crew.press("End Turn")
    expect(crew.part("Phase: Event")).to_be_visible()
    expect(crew.dialog).to_contain_text("You may reveal one hidden room")
    crew.press("Continue")
    # The page's timers are stopped, so that each of the guard's steps can be looked at.
    page.clock.install(time=0)
    page.clock.pause_at(600)
    crew.person.button("Skip").click()
    expect(crew.part("Phase: Guard")).to_be_visible()
    crew.expect_in("1:B3", "guard")
    assert crew.is_in_view("1:B3")
    page.clock.resume()
    crew.expect_in("1:C3", "guard")
    expect(crew.part("Phase: Burglar")).to_be_visible()
    assert crew.is_in_view("1:A1")


def test_cheats_are_listed_by_f1_or_the_menu_and_are_logged(person):
    crew = Crew(person(), "scout-a", "1:A1")
    page = crew.page
    page.evaluate("addEventListener('keydown', (event) => { window.wasHandled = event.defaultPrevented })")
    crew.keys("4", "F1")
    assert page.evaluate("wasHandled")
    crew.keys("1", "2", "4")
    crew.press("+1 stealth", "Use Room", "Duct travel")
    crew.expect_in("3:B3", "Scout")
    crew.expect_actions(3)
    crew.keys("3")
    crew.expect_actions(4)
    for fact in ("Scout has 5 stealth", "Print Terminal: 1 hack token"):
        expect(crew.part(fact)).to_be_visible()
    crew.press("Menu", "Cheats (F1)")
    expect(crew.part("Cheats")).to_be_hidden()
    crew.press("Log")
    expect(page.locator("#log")).to_contain_text("Cheat: every room is revealed.")


def crack(crew, dice):
    """With the cheat popup open."""
    for _ in range(dice // 2):
        crew.keys("3")
        crew.press("Use Room", "Add die", "Add die")
    while True:
        crew.keys("3")
        crew.press("Use Room", "Roll")
        expect(crew.dialog.locator("[role=img][aria-label^='Die showing']")).to_have_count(dice)
        while crew.person.button("Roll again").count():
            crew.press("Roll again")
        crew.press("Continue")
        if crew.dialog.count():
            return


def walk(crew, room):
    crew.keys("3")
    crew.press(room, "Move")
    halted = crew.part("Message").get_by_text("Halted.")
    arrived = crew.room(room).and_(crew.page.locator("[aria-label*=', Safecracker,']"))
    halted.or_(arrived).wait_for()
    if not arrived.count():
        walk(crew, room)


def test_a_game_is_won_by_clicking(person):
    crew = Crew(person(), "safecracker-b", "1:A4")
    crew.keys("F1", "1")
    crack(crew, 6)
    expect(crew.dialog).to_contain_text("Huge Gem")
    crew.press("Continue")
    expect(crew.dialog).to_contain_text("Turn off, for good")
    crew.press("Continue")
    gem = crew.part("Huge Gem, carried by Safecracker")
    gem.hover()
    expect(crew.page.get_by_role("tooltip")).to_contain_text("costs you 1 more action")
    assert centre(gem)[0] > 1366 - 50

    crew.press("Use Tool")
    expect(crew.dialog).to_contain_text("Turn off, for good")
    crew.press("Use Crowbar", "1:A3")
    walk(crew, "1:B3")
    crew.press("Use Room", "Hack", "Close")
    expect(crew.part("Laser Terminal: 1 hack token")).to_be_visible()
    walk(crew, "1:C4")
    crew.press("Move up", "Continue", "Move down")
    crew.expect_floor(1)
    crew.press("End Turn", "Move up")
    walk(crew, "2:D3")
    walk(crew, "2:D1")
    crack(crew, 4)
    crew.press("Skip ahead")
    walk(crew, "2:A2")
    crack(crew, 4)
    crew.press("Skip ahead")
    crew.keys("3")
    crew.press("Move up")
    crew.expect_in("3:A2", "Cat")
    crew.press("Pick up", "Pick up the Cat", "Use Tool", "Cut up", "Move up")
    expect(crew.dialog).to_contain_text("You win.")


def test_the_keyboard_makes_a_move_and_an_atrium_is_peeked_from(person):
    crew = Crew(person(), "gymnast-b", "1:D3")
    crew.press("Use Ability", "2:D3")
    crew.keys("F1", "3")
    crew.room("2:D3").focus()
    crew.keys("ArrowUp", "Enter")
    expect(crew.room("2:D4")).to_have_attribute("aria-pressed", "true")
    crew.person.button("Move").focus()
    crew.keys("Enter")
    for way, room, name in (("up", "3:D4", "Motion Terminal"), ("down", "1:D4", "Print Scanner")):
        crew.press(f"Peek {way}")
        expect(crew.room(room)).to_have_attribute("aria-label", re.compile(name))


def touch(crew, *strokes):
    """Each stroke is a finger's way from one point to another."""
    session = crew.person.context.new_cdp_session(crew.page)
    for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
        fingers = [
            {"id": finger, "x": x + (to_x - x) * share, "y": y + (to_y - y) * share}
            for finger, ((x, y), (to_x, to_y)) in enumerate(strokes)
        ]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_game_is_played_to_its_end_by_touch_on_a_phone(person):
    crew = Crew(person(phone=True), "engineer-a,scout-a", "1:A1", turn_limit=2)
    tooltip, description = crew.page.get_by_role("tooltip"), crew.part("Description")
    assert_bar_is_along_the_bottom(crew)
    assert crew.person.fits_the_window()
    crew.press("1:A1")
    expect(description).to_contain_text("Once both Ducts are revealed")
    crew.press("1:A1")
    expect(description).to_contain_text("You start with the Wall Charge")
    crew.part("Scout A").tap()
    expect(tooltip).to_contain_text("reveal a hidden neighbour")
    crew.part("Scout A").tap()
    expect(tooltip).to_be_hidden()

    crew.press("End Turn", "Continue", "1:A2")
    crew.person.button("Trade").and_(crew.page.locator(":enabled")).wait_for()
    crew.press("Trade", "Take the Wall Charge from Engineer", "Use Tool", "Use Wall Charge", "1:B1")
    crew.press("1:B1", "Move", "Menu", "Cheats (F1)", "+1 stealth", "Close the cheats")
    expect(crew.part("Scout has 4 stealth")).to_be_visible()
    crew.press("1:B2", "Peek", "Move", "End Turn")
    expect(crew.dialog).to_contain_text("The turns have run out.")
    crew.press("Look at the building")

    (x, y), before = centre(crew.board), crew.view()
    touch(crew, ((x - 20, y), (x - 70, y)), ((x + 20, y), (x + 70, y)))
    crew.await_view(2, -1, before)
    before = crew.view()
    touch(crew, ((x + 60, y), (x - 60, y)))
    crew.await_view(0, 1, before)
