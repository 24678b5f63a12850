"""Perft counts and the statistics of random play, against independent programs.

Reversi's counts are OEIS A124004 and those of English draughts A133046. Tic-tac-toe's rates are exact;
the others come from millions of games in C, except those of Shapes and Tiles, which are from 4,000.
"""

import math

import pytest

import playtable

pytest.importorskip("llvmlite")
pytestmark = pytest.mark.usefixtures("optimised")

PERFT = {
    "tic-tac-toe": [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0],
    "connect-four": [7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572],
    "reversi": [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288],
    "checkers": [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680],
}

# Game, options, games to play, the reference's games, its first, second and drawn shares, its mean length.
RANDOM_PLAY = [
    ("tic-tac-toe", {}, 1_000_000, math.inf, (737 / 1260, 121 / 420, 8 / 63), 3203 / 420),
    ("connect-four", {}, 1_000_000, 93e6, (0.5557, 0.4418, 0.00257), 21.314),
    ("reversi", {}, 200_000, 8.1e6, (0.4540, 0.5043, 0.0417), 60.414),
    ("tictactotem", {}, 1_000_000, 44e6, (0.5478, 0.4471, 0.00514), 21.343),
    ("tictactotem", {"gravity": True}, 1_000_000, 3e6, (0.5647, 0.4281, 0.0072), 20.42),
    ("shapes-and-tiles", {}, 100_000, 4000, (0.477, 0.497, 0.026), 90.5),
]


@pytest.mark.parametrize("name", PERFT)
def test_perft(name):
    game = playtable.load(name, engine="compiled")
    assert [game.perft(depth) for depth in range(1, len(PERFT[name]) + 1)] == PERFT[name]


@pytest.mark.parametrize(("name", "options", "games", "reference_games", "shares", "length"), RANDOM_PLAY)
def test_random_play(name, options, games, reference_games, shares, length):
    game = playtable.load(name, options=options, engine="compiled")
    batch = game.playouts(games, seed=1)
    errors = 4 * math.sqrt(1 / games + 1 / reference_games)
    for value, share in zip((1, -1, 0), shares, strict=True):
        measured = (batch.returns[:, 0] == value).mean()
        assert measured == pytest.approx(share, abs=errors * math.sqrt(share * (1 - share)))
    assert batch.lengths.mean() == pytest.approx(length, abs=errors * batch.lengths.std())
    assert batch.lengths.max() < game.max_actions
