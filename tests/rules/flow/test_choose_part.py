"""A move that is legal only if its choices can be completed."""

import playtable
from playtable.rules import Game, move


class Sums(Game):
    """Strike out two different digits that add up to 7."""

    players = 1
    answers = (range(10),)

    def __init__(self):
        self.digits = [1, 2, 5, 6, 9]

    def pairs(self):
        return [(one, other) for one in self.digits for other in self.digits if one + other == 7]

    @move(legal=lambda game: len(game.pairs()) > 0)
    def strike(self):
        plans = self.pairs()
        first = self.choose_part(0, "Which digit?", plans, lambda plan: plan[0])
        second = self.choose_part(0, "And which?", plans, lambda plan: plan[1])
        self.digits = [digit for digit in self.digits if digit not in (first, second)]

    def on_stuck(self):
        self.finish(winner=0)


def test_no_answer_leads_to_a_dead_end(engine):
    state, offered = playtable.load(Sums, engine=engine).start(1), []
    for action in ("strike", "number 2", "number 5", "strike", "number 6", "number 1"):
        state.apply(action)
        offered.append([str(each).removeprefix("number ") for each in state.legal_actions()])
    assert offered == [["1", "2", "5", "6"], ["5"], ["strike"], ["1", "6"], ["1"], []]
