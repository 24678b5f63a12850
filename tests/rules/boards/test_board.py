"""Pieces on a board, against a dict."""

import random
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playtable.errors import RulesError
from playtable.rules.boards import Board, Grid
from tests.rules.boards.naive import seeded


def board_of(*rows):
    grid = Grid(len(rows[0]), len(rows), top_down=True)
    board = Board(grid)
    for cell, mark in zip(grid.cells, "".join(rows), strict=True):
        board[cell] = None if mark == "." else mark
    return board


@pytest.mark.parametrize("pieces", [(0, 1, 2), (2, -1, 0, 99, 5, 7), ("a", "b", ("c", 1))])
@pytest.mark.parametrize("size", [2, 9])
@seeded
@given(st.integers(0, 10**6))
def test_a_board_behaves_as_a_dict(pieces, size, seed):
    dice, grid = random.Random(seed), Grid(size, size)
    board, expected, cells = Board(grid), {}, list(grid.cells)
    for _ in range(30):
        cell, piece, some = dice.choice(cells), dice.choice(pieces), dice.sample(cells, 3)
        match dice.choice(["put", "take", "fill", "clear", "move"]):
            case "put":
                board[cell] = expected[cell] = piece
            case "take":
                board[cell] = None
                expected.pop(cell, None)
            case "fill":
                board.fill(grid.select(some), piece)
                expected |= dict.fromkeys(some, piece)
            case "clear":
                board.clear(grid.select(some))
                expected = {at: kept for at, kept in expected.items() if at not in some}
            case "move" if expected:
                source = dice.choice(list(expected))
                board.move(source, cell)
                expected[cell] = expected.pop(source)
        assert list(board.items()) == sorted(expected.items())
        assert board[cell] == expected.get(cell)
        assert set(board.occupied) == set(expected) == set(cells) - set(board.empty)
        assert board.is_full() == (len(expected) == len(cells))
        assert set(board.cells_of(piece)) == {at for at in expected if expected[at] == piece}
        assert board.cells_where(lambda found, piece=piece: found == piece) == board.cells_of(piece)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("size", [4, 9, 33])
def test_completed_lines_are_those_that_one_piece_fills(size, seed):
    dice = random.Random(seed)
    names = [str(cell) for cell in Grid(size, size).cells]
    lines = [dice.choices(names, k=dice.randint(1, 4)) for _ in range(2 * size)]
    grid = Grid(size, size, lines={"any": [*lines, lines[0]]})
    board = Board(grid)
    for cell in grid.cells:
        board[cell] = dice.choice([0, 0, 0, 1, None])
    for cell in grid.cells:
        expected = [
            line
            for line in grid.lines
            if cell in line.cells and board[cell] is not None and {board[at] for at in line} == {board[cell]}
        ]
        assert board.completed_lines(cell) == expected
        assert board.completes_line(cell) == bool(expected)


def test_runs_are_found_alike_on_boards_of_every_width():
    """One word, a vector and the widest boards each have their own way."""
    dice, places = random.Random(1), [(x, y) for x in range(6) for y in range(6)]
    pieces = [dice.choice([0, 0, 1, None]) for _ in places]

    def findings(size):
        grid = Grid(size, size)
        board = Board(grid)
        for place, piece in zip(places, pieces, strict=True):
            board[grid.at(*place)] = piece
        found = [board.flanking(0), board.flanking(1)]
        for place in places:
            found += [board.line_through(grid.at(*place), length=3), board.flanked(grid.at(*place), 1)]
        return [{(cell.x, cell.y) for cell in cells} for cells in found]

    assert any(findings(7))
    assert findings(7) == findings(20) == findings(33)


def test_a_topology_without_lines_has_none_to_complete():
    board = board_of("x")
    assert not board.completes_line(board.topology.cell(0))


def test_changeable_pieces_keep_their_identity():
    @dataclass
    class Tile:
        charge: int = 0

    board, first, second = Board(Grid(2, 1)), Tile(), Tile()
    left, right = board.topology.cells
    board[left], board[right] = first, second
    first.charge = 1
    assert board[right] is second
    assert list(board.cells_of(first)) == [left]


def test_pieces_that_have_left_take_no_room():
    board = Board(Grid(1, 1))
    for count in range(100):
        board[board.topology.cell(0)] = count
    assert not board._pieces


def test_items_skips_a_piece_taken_off_during_the_loop():
    board = board_of("xo")
    seen = []
    for _, piece in board.items():
        seen.append(piece)
        board.clear(board.occupied)
    assert seen == ["x"]


def test_a_copy_is_independent():
    board = board_of("xo.")
    copy = board.copy()
    copy.fill(copy.occupied, "z")
    assert (repr(board), repr(copy)) == ("<Board {a1: 'x', b1: 'o'}>", "<Board {a1: 'z', b1: 'z'}>")


def test_a_line_is_of_the_piece_on_the_cell():
    board = board_of("xxxxo", "oooo.")
    named = board.topology.named
    assert str(board.line_through(named("b1"))) == "a1, b1, c1, d1"
    assert not board.line_through(named("e1"))
    assert not board.line_through(named("e2"), length=1)


def test_any_other_piece_can_be_flanked():
    board = board_of("xoz.o.")
    assert str(board.flanking("x")) == "d1"
    assert str(board.flanked(board.topology.named("d1"), "x")) == "b1, c1"


def test_moving_from_an_empty_cell_changes_nothing():
    board = board_of(".x")
    with pytest.raises(RulesError, match="no piece on a1"):
        board.move(*board.topology.cells)
    assert str(board.occupied) == "b1"


def test_a_cell_of_another_topology_is_refused():
    board, stranger = board_of("x"), Grid(1, 1).cell(0)
    with pytest.raises(RulesError, match="Cell a1 belongs to"):
        board[stranger]
    with pytest.raises(RulesError, match="Cell a1 belongs to"):
        board[stranger] = "o"
