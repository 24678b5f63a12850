"""The rules of Reversi."""

import pytest

from tests.games.playing import legal, perft, play, start


def position(*rows):
    """A 4 by 4 board with Black to play."""

    def arrange(game):
        for cell, mark in zip(game.grid.cells, "".join(rows), strict=True):
            game.board[cell] = None if mark == "." else "BW".index(mark)
        game.find_openings()

    return start("reversi", arrange, size=4)


def test_black_opens_on_one_of_four_squares():
    assert legal(start("reversi")) == ["place c4", "place d3", "place e6", "place f5"]
    assert legal(start("reversi", size=10)) == ["place d5", "place e4", "place f7", "place g6"]


def test_the_shortest_game_leaves_white_with_nothing():
    state = play(start("reversi"), "place", "e6, f4, e3, f6, g5, d6, e7, f5, c5")
    assert (state.result.winners, state.result.scores) == ((0,), (13, 0))


def test_a_disc_flips_every_trapped_run_but_sets_off_no_others():
    state = play(position(".WWB", "WWWB", "BWBB", "BBBB"), "place", "a1")
    assert state.result.scores == (14, 2)


def test_a_player_who_cannot_place_must_pass():
    state = position("WB..", "....", "....", "....")
    assert legal(state) == ["pass"]
    state.apply("pass")
    assert (state.seat, legal(state)) == (1, ["place c1"])


def test_the_game_ends_without_passes_when_neither_can_place():
    state = play(position("BW..", "....", "....", "WWW."), "place", "c1")
    assert (state.result.outcome, state.result.scores) == ("draw", (3, 3))


@pytest.mark.parametrize("size", [2, 7])
def test_the_size_must_leave_a_centre(size):
    with pytest.raises(ValueError, match="from 4 to 64, in steps of 2"):
        start("reversi", size=size)


def test_perft():
    assert [perft(start("reversi"), depth) for depth in (1, 2, 3, 4, 5)] == [4, 12, 56, 244, 1396]
