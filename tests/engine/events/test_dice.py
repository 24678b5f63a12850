"""Which rolls are told."""

import pytest

from playtable.rules import Game, Hand, Pack, Rolled, Secret, move
from tests.engine.events.test_narration import of_kind
from tests.engine.events.test_sentences import start, told
from tests.engine.playing import play


class Cups(Game):
    answers = (bool,)

    def __init__(self):
        self.cups = [Secret(self, range(1, 7), seen_by=seat) for seat in self.seats]

    @move
    def throw(self):
        self.roll()
        self.roll()

    @move
    def shake(self):
        self.cups[self.current].roll()

    @move
    def bluff(self):
        self.confirm(self.current, f"You have a {self.roll()}. Lie?")

    @move
    def seal(self):
        self.cups[self.current].set(self.roll())

    def check_end(self):
        if self.turn_number > 3:
            self.finish()


def test_open_dice_are_told():
    state = play(start(Cups, chance=[3, 5]), "throw")
    assert of_kind(Rolled, state, None) == [Rolled((3, 5), 6)]
    assert told(state) == ["Ann throws.", "The dice show 3 and 5."]


@pytest.mark.parametrize("actions", [["shake"], ["seal"], ["bluff"], ["bluff", "yes"]])
def test_a_roll_that_goes_under_a_cup_or_into_a_question_is_not_told(actions):
    one, other = (play(start(Cups, chance=[face]), *actions) for face in (2, 5))
    assert [event.text for event in one.events(1)] == [event.text for event in other.events(1)]
    assert of_kind(Rolled, one, 1) == []


def test_a_roll_kept_in_a_private_attribute_is_not_told():
    class Mine(Game):
        def __init__(self):
            self._mine = 0

        @move
        def bury(self):
            self._mine = self.roll()
            if self.turn_number > 3:
                self.finish()

    assert told(play(start(Mine), "bury")) == ["Ann buries."]


def test_a_roll_that_picks_a_card_for_a_hand_is_not_told():
    class Pocket(Game):
        def __init__(self):
            self.hand = Hand(Pack(self, range(1, 7)), 0)

        @move
        def pocket(self):
            self.hand.add(self.roll())

    assert told(play(start(Pocket), "pocket"), 1) == ["Ann pockets."]
