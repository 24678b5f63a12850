"""Picking a thing and then its target: by two clicks with no wait between, or by a drag."""

import json

import pytest

from tests.browser.test_heist import Crew
from tests.browser.test_shapes_and_tiles import sit, tile

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.mark.parametrize("phone", [False, True], ids=["mouse", "touch"])
def test_a_shapes_targets_need_no_answer_from_the_server_and_take_a_drag(person, phone):
    ann = sit(person, phone=phone)
    red, blue = (ann.stage.locator(f"[data-key='bank {shape}']") for shape in ("red-circle", "blue-square"))
    with ann.link_held():
        red.tap() if phone else red.click()
        assert ann.stage.locator("[data-play^='place circle']").count() == 9
        expect(tile(ann, "King")).to_have_css("outline-style", "dashed")
        tile(ann, "King").tap() if phone else tile(ann, "King").click()
        assert ann.sent == ["place circle 8"]
    ann.drag(blue, tile(ann, "Highway"))
    expect(ann.stage).to_have_attribute("data-step", "2")
    assert ann.sent[1:] == ["place square 2"] and not ann.page.locator(".dragged").count()
    # A drop beside every target makes no move, and leaves the shape in hand.
    ann.drag(ann.stage.locator("[data-key='bank red-square']"), ann.page.locator("#players"))
    expect(ann.button("Take back")).to_be_visible()
    assert len(ann.sent) == 2


@pytest.mark.parametrize("phone", [False, True], ids=["mouse", "touch"])
def test_a_piece_on_the_automatic_table_is_dragged_or_clicked_to_its_cell_with_no_wait(person, phone):
    ann = person(phone=phone)
    ann.open("checkers", ["person", "person"])
    for step in (1, 2):
        piece = ann.stage.locator("[data-click*='\"then\"']").first
        spot, order = next(iter(json.loads(piece.get_attribute("data-click"))["then"].items()))
        cell = ann.stage.locator(f"[data-spot='{spot}']")
        with ann.link_held():
            if step == 1:
                ann.drag(piece, cell)
            else:
                for each in (piece, cell):
                    each.tap() if phone else each.click()
            assert ann.sent[step - 1 :] == [order["play"]]
        assert ann.step == step


def test_a_burglar_moves_to_the_next_room_before_its_selection_is_drawn(person):
    crew = Crew(person(), "scout-a", "1:A1")
    step = crew.person.step
    with crew.person.link_held():
        crew.room("1:A2").click()
        crew.person.button("Move").click()
        assert crew.person.sent[-1] == "move 1:A2"
    expect(crew.person.stage).to_have_attribute("data-step", str(step + 1))
