"""Seeded clicks, taps and keys, during animations and over a slow link.

With PLAYTABLE_THOROUGH=1 each game is played to its end, by mouse and by touch.
"""

import os
import random

import pytest

from tests.browser.pages import AIM

IS_THOROUGH = os.environ.get("PLAYTABLE_THOROUGH") == "1"
GAMES = {
    "heist": (2, {"turn_limit": 10}, ["q", "e", "d", "Home"]),
    "shapes-and-tiles": (2, {}, list("cst159")),
    "tictactotem": (2, {}, ["q", "e"]),
    "hearts": (4, {}, []),
}
KEYS = ["ArrowRight", "ArrowDown", "Enter", "Backspace", "Escape"]
DOUBLE_MS = 450
# A page is alive if it comes to wait for its player, or to the game's end.
AT_REST = """#table:has(#status.yours, #status.over, .pt-dialog .pt-primary) #stage[aria-busy=false]"""


def unmeant_moves(notes):
    """Return the moves sent that no press asked for. The second half of a double click asks for nothing."""
    presses, last, selection, unmeant = [], None, {}, []
    for note in notes:
        if "place" in note:
            if last is None or note["place"] != last["place"] or note["at"] - last["at"] > DOUBLE_MS:
                presses.append(last := note)
            continue
        action = note["sent"]
        goes_on = ("via" in selection and action.startswith("move ")) or (
            "then 0" in selection and action.endswith(f" {selection['then 0']}")
        )
        # A press made while a selection was on its way means what it does with that selection.
        asking = [press for press in presses if press["shown"] == action or press["isSelecting"]]
        if not asking and not goes_on:
            unmeant.append(action)
        presses, selection = [], note["selection"]
    return unmeant


def test_the_judge_finds_a_move_that_a_double_click_or_nothing_made():
    skip, after = (
        {"place": "5 5", "at": at, "shown": it, "isSelecting": False}
        for at, it in ((0, "skip"), (90, "pass"))
    )
    sent = {action: {"sent": action, "selection": {}} for action in ("skip", "pass")}
    assert unmeant_moves([skip, sent["skip"], after, sent["pass"]]) == ["pass"]
    assert unmeant_moves([skip, sent["pass"]]) == ["pass"]
    assert unmeant_moves([skip, sent["skip"], after | {"at": 900}, sent["pass"]]) == []


@pytest.mark.parametrize(
    ("game", "phone"),
    [
        (game, phone)
        for at, game in enumerate(GAMES)
        for phone in (False, True)
        if IS_THOROUGH or phone == at % 2
    ],
)
def test_random_input_never_freezes_a_page_or_makes_a_move_that_was_not_meant(person, game, phone):
    (seats, options, keys), rng = GAMES[game], random.Random(f"{game} {phone}")
    ann = person(phone=phone, motion=True, size=(390, 664) if phone else (1280, 800))
    ann.open(game, ["person", *["bot:random"] * (seats - 1)], options=options)
    page = ann.page
    press = page.touchscreen.tap if phone else page.mouse.click
    for _ in range(600 if IS_THOROUGH else 2):
        page.evaluate("(delay) => { wire.delay = delay }", rng.choice([0, 60, 250]))
        for _ in range(5):
            point, key = page.evaluate(AIM, [rng.random(), rng.random()]), rng.choice(KEYS + keys)
            is_key = point is None or rng.random() < 0.2
            for _ in range(rng.choice([1, 1, 2])):
                page.keyboard.press(key) if is_key else press(*point)
                page.wait_for_timeout(rng.choice([0, 0, 40, 130]))
        page.locator(AT_REST).wait_for(state="attached")
        if ann.status.get_attribute("class") == "over":
            break
    else:
        assert not IS_THOROUGH, "The game did not end."
    notes = page.evaluate("wire.notes")
    assert unmeant_moves(notes) == []
    assert any("sent" in note for note in notes) or not IS_THOROUGH
