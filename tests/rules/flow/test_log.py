"""The log, and the other words that only people see."""

from playtable.rules import Game, move
from tests.rules.playing import play, start


class Storyteller(Game):
    seat_names = ("Ann",)
    answers = (bool,)

    def setup(self) -> None:
        self.log("The table is set.")

    @move
    def throw(self) -> None:
        face = self.roll()
        self.log(f"{self.name_of(self.current)} rolls {face}.")
        if self.confirm(self.current, f"Keep the {face}?"):
            self.log("Kept.")


def lines(state):
    return [entry.get("text") or (entry["seat"], entry["action"]) for entry in state.log()]


def test_the_log_tells_actions_and_lines_in_order_and_each_once(engine):
    state = start(Storyteller, engine, "throw", "yes", "throw", chance=[4, 2])
    assert lines(state) == [
        "The table is set.",
        (0, "throw"),
        "Ann rolls 4.",
        (0, "yes"),
        "Kept.",
        (1, "throw"),
        "seat 1 rolls 2.",
    ]


def test_a_question_shows_its_prompt(engine):
    assert start(Storyteller, engine, "throw", chance=[4]).prompt == "Keep the 4?"


def test_copies_share_their_past_but_not_their_future(engine):
    state = start(Storyteller, engine, "throw", chance=[4])
    twin = play(state.copy(), "no")
    assert lines(play(state, "yes"))[2:] == ["Ann rolls 4.", (0, "yes"), "Kept."]
    assert lines(twin)[2:] == ["Ann rolls 4.", (0, "no")]
