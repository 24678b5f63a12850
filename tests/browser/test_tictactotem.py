"""TicTacTotem's own table, played by mouse, touch and keyboard."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def claim(person, ring, segment, depth):
    """Press the dot in the middle of a cell, since the middle of a wedge's bounds can lie outside it."""
    cell = person.stage.get_by_role("button", name=f"Ring {ring}, segment {segment}, depth {depth}: empty")
    person.press(cell.locator("circle"))


def on_the_totem(person, action):
    return person.stage.locator(f"[data-dial] [data-play='{action}']")


def test_two_browsers_play_to_a_win_that_is_shown_and_named(person):
    ann, bo = person(), person(phone=True)
    bo.join(ann.open("tictactotem", ["person", "invited"])["invitation"])
    moves = [(1, 3, 0), (0, 0, 0), (0, 3, 1), (1, 0, 1), (0, 1, 2), (1, 2, 3), (1, 1, 3)]
    for turn, cell in enumerate(moves):
        mover, other = (bo, ann) if turn % 2 else (ann, bo)
        assert mover.await_turn()
        expect(other.stage.locator("[data-play]")).to_have_count(0)
        claim(mover, *cell)
    for each in (ann, bo):
        expect(each.stage).to_contain_text("wins with a diagonal")
        expect(each.stage.get_by_label("on the line")).to_have_count(4)
        assert each.fits_the_window()


def test_the_totem_turns_by_buttons_keys_and_dragging_and_takes_clicks(person):
    ann = person()
    ann.open("tictactotem", ["person", "person"])
    front = on_the_totem(ann, "place 0 1 0")

    def across():
        box = front.bounding_box()
        return box["x"] + box["width"] / 2

    opening = across()
    ann.press(ann.button("Turn the totem left"))
    assert across() < opening - 5
    ann.key("e")
    assert across() == pytest.approx(opening, abs=1)

    box = on_the_totem(ann, "place 1 1 1").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.7
    ann.page.mouse.move(x, y)
    ann.page.mouse.down()
    ann.page.mouse.move(x - 60, y, steps=3)
    ann.page.mouse.up()
    ann.settle()
    assert across() < opening - 5
    assert ann.step == 0

    ann.press(on_the_totem(ann, "place 0 1 3"))
    expect(ann.stage.get_by_label("Ring 0, segment 1, depth 3: X, last move")).to_be_visible()


def test_a_piece_is_dropped_by_keyboard_on_a_far_page_of_the_largest_board(person):
    ann = person()
    options = {"radius": 16, "segments": 32, "depth": 8, "gravity": True}
    ann.open("tictactotem", ["person", "person"], options=options)
    ann.press(ann.button("Later segments"))
    ann.playing("drop 3 20").focus()
    ann.key("ArrowRight")
    ann.key("Enter")
    expect(ann.stage.get_by_label("Ring 3, segment 21, depth 7: X, last move")).to_be_visible()
