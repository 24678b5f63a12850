"""Playouts and perft."""

import numpy as np
import pytest

import playtable
from playtable import UsageError
from playtable.rules.flow.ending import CUT_OFF, WIN
from tests.engine.games import Nim, Raid


def test_playouts_match_the_exact_odds(engine):
    # From 3 stones the games are 3 (1/3), 2+1 (1/3), 1+2 (1/6) and 1+1+1 (1/6).
    batch = playtable.load(Nim, options={"stones": 3}, engine=engine).playouts(3000, seed=1)
    assert (batch.lengths.shape, batch.returns.shape) == ((3000,), (3000, 2))
    assert np.bincount(batch.lengths) / 3000 == pytest.approx([0, 1 / 3, 1 / 2, 1 / 6], abs=0.03)
    assert batch.returns.tolist() == [[1, -1] if length % 2 else [-1, 1] for length in batch.lengths]


def test_a_series_is_the_same_however_it_is_split_and_run(engine):
    whole = playtable.load(Raid, engine="interpreted").playouts(60, seed=4)
    game = playtable.load(Raid, engine=engine)
    parts = [game._playouts(count, 4, first)[0] for first, count in ((0, 25), (25, 35))]
    assert np.array_equal(np.concatenate([part.lengths for part in parts]), whole.lengths)
    assert np.array_equal(np.concatenate([part.returns for part in parts]), whole.returns)
    assert not np.array_equal(game.playouts(60, seed=5).lengths, whole.lengths)


def test_outcomes_tell_a_cut_off_from_a_result(engine):
    batch, endings = playtable.load(Nim, engine=engine, max_actions=5)._playouts(100, 1)
    outcomes = endings.outcomes
    assert set(outcomes) == {WIN, CUT_OFF}
    assert np.array_equal(outcomes == WIN, batch.returns.any(axis=1))


def test_no_playouts_is_an_empty_batch(engine):
    assert playtable.load(Nim, engine=engine).playouts(0).returns.shape == (0, 2)


@pytest.mark.parametrize("number", [-1, 2.0, "3", 10**12])
def test_counts_and_depths_are_checked(number):
    game = playtable.load(Nim, engine="interpreted")
    for call in (game.playouts, game.perft):
        with pytest.raises(UsageError, match="whole number from 0"):
            call(number)


def test_perft_of_tic_tac_toe(engine):
    game = playtable.load("tic-tac-toe", engine=engine)
    assert [game.perft(depth) for depth in range(6)] == [1, 9, 72, 504, 3024, 15120]


def test_perft_counts_only_sequences_of_the_full_length(engine):
    game = playtable.load(Nim, options={"stones": 3}, engine=engine)
    assert [game.perft(depth) for depth in range(1, 6)] == [3, 3, 1, 0, 0]


def test_perft_counts_answers(engine):
    # After the opening number: dig and two more (2 + 2), or raid and then no (2) or yes (2).
    assert playtable.load(Raid, engine=engine).perft(4) == 4 * (4 + 4)
