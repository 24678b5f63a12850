"""The rules of tic-tac-toe."""

import itertools

from tests.games.playing import perft, play, start

# In this magic square, three cells are in a row exactly when they add up to 15.
MAGIC = {"a1": 2, "b1": 7, "c1": 6, "a2": 9, "b2": 5, "c2": 1, "a3": 4, "b3": 3, "c3": 8}


def test_three_marks_win_exactly_when_they_are_in_a_row():
    opening = start("tic-tac-toe")
    for marks in itertools.combinations(MAGIC, 3):
        replies = [name for name in MAGIC if name not in marks]
        state = play(
            opening.copy(), "place", ", ".join([marks[0], replies[0], marks[1], replies[1], marks[2]])
        )
        if sum(MAGIC[name] for name in marks) == 15:
            assert state.result.winners == (0,)
        else:
            assert state.result is None


def test_a_full_board_without_a_row_is_drawn():
    state = play(start("tic-tac-toe"), "place", "b2, a1, a2, c2, b1, b3, a3, c1, c3")
    assert state.result.outcome == "draw"


def test_a_row_made_with_the_last_square_wins():
    state = play(start("tic-tac-toe"), "place", "a1, b1, c1, a2, b2, c2, b3, a3, c3")
    assert state.result.winners == (0,)


def test_perft():
    assert [perft(start("tic-tac-toe"), depth) for depth in (1, 2, 3, 4)] == [9, 72, 504, 3024]
