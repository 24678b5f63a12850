"""The rules of English draughts."""

import pytest

from playtable.games.checkers import GRID, Piece
from tests.games.playing import legal, perft, play, start


def position(black, white, **options):
    """Black is to play. A square in capitals holds a king."""

    def arrange(game):
        game.board.clear(GRID.cells)
        for seat, names in enumerate((black, white)):
            for name in names.split():
                game.board[GRID.named(name)] = Piece(seat, is_king=name.isupper())

    return start("checkers", arrange, **options)


def test_black_opens_from_the_third_row():
    steps = ["a3 b4", "c3 b4", "c3 d4", "e3 d4", "e3 f4", "g3 f4", "g3 h4"]
    assert legal(start("checkers")) == [f"move {step}" for step in steps]


def test_men_move_forward_and_kings_both_ways():
    assert legal(position("d4", "h8")) == ["move d4 c5", "move d4 e5"]
    assert legal(position("D4", "h8")) == ["move d4 c3", "move d4 c5", "move d4 e3", "move d4 e5"]


def test_only_a_king_jumps_backward():
    assert legal(position("d4", "c3")) == ["move d4 c5", "move d4 e5"]
    assert legal(position("D4", "c3")) == ["jump d4 b2"]


def test_a_jump_is_forced_and_must_be_finished_but_need_not_be_the_longest():
    assert legal(position("c1 h2", "b2 d2 f4")) == ["jump c1 a3", "jump c1 e3 g5"]


def test_a_jump_takes_every_piece_that_it_passes():
    assert play(position("c1", "d2 F4"), "jump", "c1 e3 g5").result.winners == (0,)


def test_a_king_may_jump_round_to_its_own_square():
    state = position("C1", "b2 d2 b4 d4 h8")
    assert legal(state) == ["jump c1 a3 c5 e3 c1", "jump c1 e3 c5 a3 c1"]
    state.apply("jump c1 a3 c5 e3 c1")
    assert legal(state) == ["move h8 g7"]
    assert legal(play(state, "move", "h8 g7")) == ["move c1 b2", "move c1 d2"]


def test_a_king_can_take_nine_pieces_at_once():
    state = position("A1", "b2 d2 f2 b4 d4 f4 b6 d6 f6")
    longest = max(legal(state), key=len)
    state.apply(longest)
    assert len(longest.split()) == 1 + 10
    assert state.result.winners == (0,)


def test_being_crowned_ends_the_move():
    state = position("b6", "c7 e7 h6")
    assert legal(state) == ["jump b6 d8"]
    play(play(state, "jump", "b6 d8"), "move", "h6 g5")
    assert legal(state) == ["jump d8 f6 h4"]


def test_a_route_has_the_same_number_in_every_position():
    (as_man,) = position("c1", "d2 f4").legal_actions()
    (as_king,) = position("C1 a1", "d2 F4 h8").legal_actions()
    assert (str(as_man), as_man.number) == (str(as_king), as_king.number)


def test_a_player_who_is_blocked_loses():
    assert play(position("g1 e1", "h2"), "move", "e1 d2").result.winners == (0,)


def test_forty_quiet_moves_each_draw():
    state = position("A1", "H8")
    for _ in range(20):
        assert state.result is None
        play(state, "move", "a1 b2, h8 g7, b2 a1, g7 h8")
    assert state.result.outcome == "draw"


def test_moving_a_man_or_capturing_starts_the_count_again():
    state = play(position("A1 h2", "H8", draw_after=1), "move", "h2 g3, h8 g7, g3 h4, g7 h8")
    assert play(state, "move", "a1 b2").result.outcome == "draw"
    state = play(play(position("A1 H2", "C3", draw_after=1), "move", "a1 b2"), "jump", "c3 a1")
    assert play(state, "move", "h2 g3").result is None


def test_blocking_with_the_last_quiet_move_still_wins():
    state = play(position("G1", "G3 f4 F2 e3", draw_after=1), "move", "g1 h2, f2 g1")
    assert state.result.winners == (1,)


def test_the_draw_count_must_be_positive():
    with pytest.raises(ValueError, match="`draw_after` takes a whole number of at least 1"):
        start("checkers", draw_after=0)


def test_perft():
    assert [perft(start("checkers"), depth) for depth in (1, 2, 3, 4, 5)] == [7, 49, 302, 1469, 7361]
