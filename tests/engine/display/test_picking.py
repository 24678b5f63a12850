"""What the automatic table knows of a pick ahead of the server, and picks that are confirmed together."""

import pytest

import playtable
from playtable.engine.display.pictures import Look, picture_of
from playtable.rules import Game, move
from tests.scene.clicking import clicks


class Orchard(Game):
    answers = (["fig", "pear", "plum"],)

    def __init__(self, least: int = 0, most: int = 3) -> None:
        self.least, self.most = least, most
        self.picked: list[str] = []

    @move
    def harvest(self) -> None:
        for _ in range(2):
            options = ["fig", "fig", "pear", "plum"]
            picks = self.choose_several(
                self.current, "Which?", options, at_least=self.least, at_most=self.most
            )
            self.picked += [*picks, "and"]


def pick(state, names):
    """Click these, and return the selection."""
    selection = {}
    for name in names:
        wanted = [*selection.values(), name]
        offered = [
            click.get("select", {}) for click in clicks(state, 0, selection=selection) if "play" not in click
        ]
        [selection] = [
            each for each in offered if [value for key, value in each.items() if key.isdecimal()] == wanted
        ]
        selection = {key: value for key, value in selection.items() if key.isdecimal()}
    return selection


def confirm(state, selection):
    """Press the one button that plays, and then do what the page does by itself."""
    [click] = [click for click in clicks(state, 0, selection=selection) if "play" in click]
    while click:
        state.apply(click["play"])
        after = picture_of(state, Look(seat=0, selection=click.get("select", {})))["after"]
        click = after and after["click"]


def orchard(**options):
    state = playtable.load(Orchard, options=options, engine="interpreted").start(1)
    state.apply("harvest")
    return state


@pytest.mark.parametrize("names", [[], ["pear"], ["fig", "fig"], ["plum", "fig", "pear"]])
def test_choose_several_ends_with_one_confirmation_that_answers_no_later_question(names):
    state = orchard()
    confirm(state, pick(state, names))
    assert state.rules.picked == [*names, "and"] and state.prompt == "Which?"


def test_choose_several_offers_neither_too_few_nor_too_many():
    state = orchard(least=2, most=2)
    assert not any("play" in click for click in clicks(state, 0, selection=pick(state, ["pear"])))
    with pytest.raises(ValueError, match="not enough values"):
        pick(state, ["pear", "pear"])
    with pytest.raises(ValueError, match="not enough values"):
        pick(state, ["pear", "fig", "plum"])


def test_a_piece_carries_the_very_clicks_that_its_selection_would_bring():
    state = playtable.load("checkers", engine="interpreted").start(1)
    pieces = [click for click in clicks(state, 0) if "then" in click]
    assert len(pieces) == 4
    for piece in pieces:
        brought = [click for click in clicks(state, 0, selection=piece["select"]) if "play" in click]
        assert sorted(map(str, piece["then"].values())) == sorted(map(str, brought))
