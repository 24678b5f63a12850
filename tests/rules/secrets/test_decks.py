"""A deck that reshuffles."""

import playtable
from playtable.rules import Deck, Game, Hand, Pack, move


class Drawing(Game):
    players = 1

    def __init__(self):
        pack = Pack(self, range(5))
        self.deck = Deck(pack)
        self.hand = Hand(pack, 0)

    @move
    def draw_three(self):
        self.deck.deal(self.hand, 3)

    @move
    def discard(self):
        self.hand.give_all(self.deck.discards)


def after(engine, *actions, chance=None):
    state = playtable.load(Drawing, engine=engine).start(1, chance=chance)
    for action in actions:
        state.apply(action)
    rules = state.rules
    return list(rules.hand), list(rules.deck.cards), list(rules.deck.discards)


def test_the_discards_are_shuffled_in_only_when_the_deck_has_run_out(engine):
    assert after(engine, "draw-three", "discard") == ([], [3, 4], [0, 1, 2])
    assert after(engine, "draw-three", "discard", "draw-three", chance=[[2, 0, 1]]) == ([2, 3, 4], [0, 1], [])


def test_a_deck_deals_fewer_cards_when_there_are_no_more(engine):
    assert after(engine, "draw-three", "draw-three", "draw-three") == ([0, 1, 2, 3, 4], [], [])
