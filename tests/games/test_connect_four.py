"""The rules of Connect Four."""

import pytest

from playtable.errors import IllegalAction
from tests.games.playing import legal, perft, play, start


def test_discs_stack_until_their_column_is_full():
    state = play(start("connect-four", width=3, height=2), "drop", "a1, a2, b1")
    assert legal(state) == ["drop b2", "drop c1"]


def test_a_disc_cannot_float():
    with pytest.raises(IllegalAction):
        start("connect-four").apply("drop d2")


@pytest.mark.parametrize("size", [{}, {"width": 20, "height": 20}])
@pytest.mark.parametrize(
    ("drops", "winner"),
    [
        ("a1, a2, b1, b2, d1, d2, c1", 0),
        ("a1, g1, a2, g2, a3, g3, b1, g4", 1),
        ("a1, b1, b2, c1, c2, d1, c3, d2, d3, g1, d4", 0),
        ("g1, f1, f2, e1, e2, d1, e3, d2, d3, a1, d4", 0),
    ],
)
def test_four_in_a_row_wins(size, drops, winner):
    assert play(start("connect-four", **size), "drop", drops).result.winners == (winner,)


def test_a_row_does_not_wrap_round_the_edge():
    assert play(start("connect-four"), "drop", "f1, a1, g1, b1, a2, c1, b2").result is None


def test_a_full_board_is_drawn():
    assert play(start("connect-four", width=4, height=1), "drop", "a1, b1, c1, d1").result.outcome == "draw"


def test_perft():
    assert [perft(start("connect-four"), depth) for depth in (1, 2, 3, 4)] == [7, 49, 343, 2401]
