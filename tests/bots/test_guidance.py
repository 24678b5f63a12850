"""A game's `guidance` lets its weights steer the tree."""

import pytest

import playtable
from playtable.rules import Game, move


class Doors(Game):
    """Open one of many doors. The weights point at door 17, and `prize` says which one wins."""

    players = 1

    def __init__(self, guidance: float = 0.5, prize: int = 17) -> None:
        self.guidance = guidance
        self.prize = prize

    def promise(self, door: int) -> float:
        return 1.0 if door == 17 else 0.0

    @move(over={"door": range(40)}, weight=promise)
    def open(self, door: int) -> None:
        self.roll()
        if door == self.prize:
            self.finish(winner=0)
        self.lose()


def choices(spec, engine="interpreted", **options):
    state = playtable.load(Doors, options=options, engine=engine).start(seed=1)
    return {str(playtable.bot(spec, seed=seed).choose(state)) for seed in range(5)}


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
def test_the_weightiest_action_is_tried_first(engine):
    if engine == "compiled":
        pytest.importorskip("llvmlite")
    assert choices("mcts:3", engine) == {"open 17"}


def test_without_guidance_the_tree_ignores_weights():
    assert choices("mcts:3", guidance=0) != {"open 17"}


def test_results_overrule_weights_even_of_zero():
    assert choices("mcts:1000", prize=30) == {"open 30"}


def test_guidance_cannot_be_negative():
    with pytest.raises(playtable.RulesError, match="`guidance` is -1"):
        choices("mcts:1", guidance=-1)
