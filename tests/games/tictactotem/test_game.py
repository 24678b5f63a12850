"""The rules of TicTacTotem."""

from collections import Counter

import pytest

import playtable
from playtable.games.tictactotem import TicTacTotem
from tests.games.playing import legal, perft, play, start

KINDS = ("circle", "drop line", "thru line", "diagonal", "clockwise spiral", "anticlockwise spiral")


def claim(cells, **options):
    """Give the first player all but the last of these cells, and then play that one."""

    def arrange(game):
        for name in cells[:-1]:
            game.board[game.cylinder.named(name)] = 0

    return play(start("tictactotem", arrange, **options), "place", cells[-1])


@pytest.mark.parametrize(
    ("size", "counts"),
    [
        ((2, 4, 4), [8, 8, 8, 4, 8, 8]),
        ((2, 5, 4), [8, 10, 0, 0, 10, 10]),
        ((3, 4, 4), [12, 12, 8, 0, 12, 12]),
        ((3, 6, 6), [18, 18, 18, 6, 18, 18]),
        ((1, 3, 2), [2, 3, 0, 0, 3, 3]),
        ((1, 4, 2), [2, 4, 4, 4, 4, 4]),
        ((4, 32, 32), [128, 128, 512, 800, 128, 128]),
    ],
)
def test_each_size_has_its_lines(size, counts):
    lines = TicTacTotem(*size).cylinder.lines
    found = Counter(line.kind for line in lines)
    assert [found[kind] for kind in KINDS] == counts
    assert len({frozenset(line) for line in lines}) == sum(counts)


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("circle", ["1 0 2", "1 1 2", "1 2 2", "1 3 2"]),
        ("drop line", ["0 3 0", "0 3 1", "0 3 2", "0 3 3"]),
        ("thru line", ["1 1 3", "0 1 3", "0 3 3", "1 3 3"]),
        ("diagonal", ["1 3 0", "0 3 1", "0 1 2", "1 1 3"]),
        ("clockwise spiral", ["0 2 0", "0 3 1", "0 0 2", "0 1 3"]),
        ("anticlockwise spiral", ["1 1 0", "1 0 1", "1 3 2", "1 2 3"]),
    ],
)
def test_each_kind_of_line_wins_and_is_reported(kind, cells):
    result = claim(cells).result
    assert result.winners == (0,)
    assert result.details == {
        "player": 0,
        "move": f"place {cells[-1]}",
        "lines": [{"kind": kind, "cells": [[int(part) for part in cell.split()] for cell in cells]}],
    }


def test_a_move_reports_every_line_that_it_completes():
    state = claim(["0 1 0", "0 2 0", "0 3 0", "0 0 1", "0 0 2", "0 0 3", "0 0 0"])
    assert [line["kind"] for line in state.result.details["lines"]] == ["circle", "drop line"]


def test_a_thru_line_cannot_turn_at_the_axis():
    assert claim(["1 0 0", "0 0 0", "0 1 0", "1 1 0"]).result is None


def test_only_a_whole_line_wins_on_a_large_board():
    circle = [f"2 {segment} 5" for segment in range(6)]
    assert claim(circle[:5], radius=3, segments=6, depth=6).result is None
    assert claim(circle, radius=3, segments=6, depth=6).result.winners == (0,)


def test_a_full_board_without_a_line_is_drawn():
    # Each circle is mixed, and no drop line or spiral has one owner at every depth.
    rows = ["XXXOO", "XXXOO", "OOOXX", "OOOXX"]

    def arrange(game):
        for cell in game.cylinder.cells.minus(game.cylinder.named("0 0 0")):
            game.board[cell] = "XO".index(rows[cell.z][cell.y])

    state = play(start("tictactotem", arrange, radius=1, segments=5, depth=4), "place", "0 0 0")
    assert state.result.outcome == "draw"


def test_with_gravity_a_piece_falls_to_the_deepest_empty_cell():
    state = play(start("tictactotem", gravity=True), "drop", "0 0, 0 0, 0 1, 0 1, 0 2, 0 2, 0 3")
    assert state.result.details == {
        "player": 0,
        "move": "drop 0 3",
        "lines": [{"kind": "circle", "cells": [[0, 0, 3], [0, 1, 3], [0, 2, 3], [0, 3, 3]]}],
    }


def test_with_gravity_a_column_keeps_its_number_until_it_is_full():
    game = playtable.load("tictactotem", options={"gravity": True}, engine="interpreted")
    state = game.start(seed=1)
    numbers = {str(action): action.number for action in state.legal_actions()}
    assert game.action_count == len(numbers) == 8
    for _ in range(4):
        assert {str(action): action.number for action in state.legal_actions()} == numbers
        state.apply("drop 1 2")
    assert legal(state) == sorted(set(numbers) - {"drop 1 2"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"radius": 0}, "`radius` takes a whole number of at least 1, not 0"),
        ({"segments": 2}, "`segments` takes a whole number of at least 3, not 2"),
        ({"depth": 1}, "`depth` takes a whole number of at least 2, not 1"),
        ({"depth": 513}, "4,104 cells.*4,096"),
        ({"radius": 10**9, "segments": 10**9, "depth": 10**9}, "4,096"),
    ],
)
def test_an_impossible_size_is_explained(options, message):
    with pytest.raises(ValueError, match=message):
        start("tictactotem", **options)


def test_perft():
    assert perft(start("tictactotem"), 3) == 32 * 31 * 30
    assert perft(start("tictactotem", gravity=True), 3) == 8**3
