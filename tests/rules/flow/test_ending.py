"""Who wins, and what each seat gets, from the arguments of `finish`."""

import math

import pytest

import playtable
from playtable.rules import Game, move


class Table(Game):
    """The one move puts some seats out, and finishes with these figures."""

    players = 3

    def __init__(self, out: list[int], scores: list[str], stakes: list[str]) -> None:
        self.out, self.points, self.chips = out, list(map(float, scores)), list(map(float, stakes))

    @move
    def end(self) -> None:
        for seat in self.out:
            self.eliminate(seat)
        if not self.chips:
            self.finish(scores=self.points)
        if not self.points:
            self.finish(returns=self.chips)
        self.finish(scores=self.points, returns=self.chips)


def ended(out=(), scores=(), stakes=(), engine="interpreted"):
    options = {"out": list(out), "scores": list(map(str, scores)), "stakes": list(map(str, stakes))}
    state = playtable.load(Table, options=options, engine=engine).start(1)
    state.apply("end")
    return state


@pytest.mark.parametrize(
    ("out", "scores", "winners"),
    [
        ([0], [9, 1, 2], (2,)),
        ([0], [9, 1, 1], (1, 2)),
        ([0], [1, 1, 1], (1, 2)),
        ([0, 2], [9, -math.inf, 5], (1,)),
        ([], [1, 1, 1], ()),
    ],
)
def test_an_eliminated_seat_does_not_win_on_points(out, scores, winners):
    assert ended(out, scores).result.winners == winners


def test_stakes_are_the_returns_and_replay(engine):
    state = ended(stakes=[2.5, -3, 0.5], engine=engine)
    assert (state.result.winners, state.result.returns) == ((0,), (2.5, -3, 0.5))
    assert playtable.replay(state.record(), state.game).result == state.result
    assert state.game.playouts(3, seed=1).returns.tolist() == [[2.5, -3, 0.5]] * 3


def test_scores_name_the_winner_before_stakes_do():
    assert ended(scores=[0, 1, 0], stakes=[4, -2, -2]).result.winners == (1,)


@pytest.mark.parametrize(
    ("figures", "message"),
    [
        ({"scores": [1, math.nan, 0]}, "`scores` holds NaN"),
        ({"stakes": [1, math.inf, 0]}, "infinite stake"),
        ({"stakes": [1, -1]}, "`returns` has 2 entries"),
    ],
)
def test_figures_that_cannot_be_ranked_are_refused(figures, message):
    with pytest.raises(playtable.PlaytableError, match=message):
        ended(**figures)
