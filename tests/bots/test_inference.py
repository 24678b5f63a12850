"""Histories weigh as much as a policy makes the other seats' actions likely."""

from collections import Counter

import pytest

from playtable.bots.determinizations import Determinizations
from playtable.bots.inference import is_worth_histories, weigh
from playtable.engine.internals import position_of
from playtable.engine.sampling.samples import state_of
from playtable.rules import Game, Hand, Pack, Pile, move
from tests.engine.sampling.test_samples import start


class Boast(Game):
    """Each holds one of three cards, and may boast. The rules never read a card."""

    def __init__(self) -> None:
        pack = Pack(self, range(3))
        self.deck, self.hands = Pile(pack), [Hand(pack, seat) for seat in self.seats]

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand)

    @move
    def speak(self, boasts: bool) -> None:
        pass


def test_a_boast_is_read_by_bayes_s_rule():
    def policy(position, seat):
        boasting = 0.9 if position.snapshot.hands[seat].known_to(seat) == [2] else 0.3
        return {0: 1 - boasting, 1: boasting}

    state = start(Boast, "speak yes", chance=[[0, 1, 2]])
    assert is_worth_histories(state, 1) and not is_worth_histories(state, 0)
    drawn = Determinizations(state, 1, 1, 2_000, bool, is_forced=True)
    weigh(drawn, 1, position_of(state).runtime.runner(), policy, 1, bool)
    held = Counter(max(state_of(history, state, 0).rules.hands[0]) for history in drawn.histories)
    assert held[2] / held.total() == pytest.approx(0.9 / (0.9 + 0.3), abs=0.09) and set(held) == {0, 2}
