"""The estimate and the playout weights, by what bots do with them."""

import pytest

import playtable
from tests.games.shapes_and_tiles.positions import start


@pytest.mark.parametrize("position", ["score[1/0]", "banks[CST/cs]", "7[C] banks[ST/cst]", "2[CC] 9[cc]"])
def test_the_estimate_favours_points_shapes_and_final_effects(position):
    rules = start(position).rules
    assert 0 < rules.estimate(0) == -rules.estimate(1) < 1


def test_ruling_a_tile_with_a_final_penalty_counts_against_a_player():
    assert start("9[C] round=6").rules.estimate(0) < 0


def test_a_bot_keeps_its_bank_and_beats_random_play():
    pytest.importorskip("llvmlite")
    game = playtable.load("shapes-and-tiles", engine="compiled")
    wins, played = 0, []
    for seed in range(10):
        state, seat = game.start(seed=seed), seed % 2
        bots = {seat: playtable.bot("mcts:250", seed=seed), 1 - seat: playtable.bot("random", seed=seed)}
        while state.result is None:
            state.apply(bots[state.seat].choose(state))
        wins += state.result.winners == (seat,)
        played += [str(action).split()[0] for mover, action in state.history if mover == seat]
    assert wins >= 9
    assert played.count("convert") < played.count("place") / 4
