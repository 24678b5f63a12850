"""Marks on options, for forms."""

from typing import Annotated

from playtable.engine.loading.options import options_of
from playtable.rules import Game, Offer
from playtable.rules.option_forms import offer_of


class Race(Game):
    def __init__(self, laps: Annotated[int, "other", Offer("How far.", preset=5)] = 3, fog: bool = False):
        self.laps = laps


def test_an_offer_is_found_among_other_marks():
    assert offer_of(options_of(Race)["laps"].annotation) == Offer("How far.", preset=5)


def test_an_unmarked_option_has_an_empty_offer():
    assert offer_of(options_of(Race)["fog"].annotation) == Offer()
