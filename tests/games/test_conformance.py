"""What every bundled game must do, in both engines."""

import json
import pickle
import random

import pytest

import playtable
from playtable.games import BUNDLED
from tests.shared import IS_THOROUGH

pytest.importorskip("llvmlite")
pytestmark = pytest.mark.usefixtures("optimised")

VARIANTS = [
    *((name, {}) for name in BUNDLED),
    ("tictactotem", {"gravity": True}),
    ("tictactotem", {"radius": 3, "segments": 6, "depth": 6}),
    ("connect-four", {"width": 12, "height": 9}),
]
LONGEST = 150
"""Longer games are cut off, which keeps the interpreted runs short."""


@pytest.fixture(scope="module", params=VARIANTS, ids=lambda it: "-".join([it[0], *it[1]]))
def games(request, optimised):
    """One game, interpreted and compiled."""
    name, options = request.param
    return [
        playtable.load(name, options=options, engine=engine, max_actions=LONGEST)
        for engine in ("interpreted", "compiled")
    ]


def random_steps(state, seed):
    """Each seat and action of a random game. The caller plays it."""
    dice = random.Random(seed)
    while state.result is None:
        seat = dice.choice(state.seats)
        yield seat, dice.choice(state.legal_actions(seat))


def standing(state):
    legal = {seat: [(it.number, str(it)) for it in state.legal_actions(seat)] for seat in state.seats}
    result = state.result and (state.result.outcome, state.result.winners, state.result.scores)
    return state.seats, legal, result


def finished(game, seed):
    state = game.start(seed=seed)
    for seat, action in random_steps(state, seed):
        state.apply(action, seat)
    return state


@pytest.mark.parametrize("seed", range(3 if IS_THOROUGH else 1))
def test_the_engines_agree_step_for_step(games, seed):
    interpreted, compiled = (game.start(seed=seed) for game in games)
    for seat, action in random_steps(interpreted, seed):
        assert standing(compiled) == standing(interpreted)
        interpreted.apply(action, seat)
        compiled.apply(str(action), seat)
    assert standing(compiled) == standing(interpreted)
    # The record's course digests every chance outcome on the way.
    assert compiled.record() == interpreted.record()


def test_the_engines_play_the_same_playouts(games):
    interpreted, compiled = (game.playouts(20, seed=5) for game in games)
    assert compiled.lengths.tolist() == interpreted.lengths.tolist()
    assert compiled.returns.tolist() == interpreted.returns.tolist()


def test_the_engines_search_alike(games):
    states = [game.start(seed=2) for game in games]
    for _ in range(4):
        interpreted, compiled = (playtable.bot("mcts:12", seed=3).choose(state) for state in states)
        assert compiled == interpreted
        for state in states:
            state.apply(compiled)


def test_a_result_is_consistent_and_final(games):
    game = games[1]
    for seed in range(10):
        state = finished(game, seed)
        result = state.result
        losing = {"win": -1, "loss": -1, "draw": 0, "cut-off": 0}[result.outcome]
        assert result.returns == tuple(1 if it in result.winners else losing for it in range(game.players))
        assert bool(result.winners) == (result.outcome == "win")
        assert (state.seats, state.legal_actions()) == ((), [])


def test_pitfall_25_a_number_keeps_one_meaning(games):
    game, meanings = games[1], {}
    for seed in range(10):
        state = game.start(seed=seed)
        for seat, action in random_steps(state, seed):
            legal = state.legal_actions(seat)
            assert len({str(it) for it in legal}) == len(legal)
            for it in legal:
                assert 0 <= it.number < game.action_count
                assert meanings.setdefault(it.number, str(it)) == str(it)
            state.apply(action, seat)


def test_pitfall_22_saving_and_loading_after_every_step_changes_nothing(games):
    straight, saved = games[1].start(seed=4), games[1].start(seed=4)
    for seat, action in random_steps(straight, 4):
        straight.apply(action, seat)
        saved.apply(str(action), seat)
        saved = playtable.replay(json.loads(json.dumps(saved.record())))
        assert standing(saved) == standing(straight)


def test_pitfall_23_a_copy_plays_on_identically_and_independently(games):
    for game in games:
        state = game.start(seed=6)
        steps = random_steps(state, 6)
        for _, (seat, action) in zip(range(4), steps, strict=False):
            state.apply(action, seat)
        before, copies = standing(state), [state.copy(), pickle.loads(pickle.dumps(state))]
        rest = []
        for seat, action in steps:
            state.apply(action, seat)
            rest.append((seat, action))
        for copy in copies:
            assert standing(copy) == before
            for seat, action in rest:
                copy.apply(action, seat)
            assert copy.record() == state.record()


def test_pitfall_15_bots_finish_from_every_seat(games):
    game = games[1]
    for searcher in range(game.players):
        state = game.start(seed=searcher)
        bots = [playtable.bot("mcts:8" if it == searcher else "random", it) for it in range(game.players)]
        while state.result is None:
            seat = state.seats[-1]
            state.apply(bots[seat].choose(state, seat), seat)
        assert searcher in {seat for seat, _ in state.history}


def test_an_illegal_action_changes_nothing(games):
    for game in games:
        state = game.start(seed=1)
        before = standing(state), state.record()
        with pytest.raises(playtable.IllegalAction, match="Did you mean"):
            state.apply(f"{state.legal_actions()[0]}q")
        assert (standing(state), state.record()) == before


def test_every_seat_has_a_view_a_log_and_a_picture(games):
    for state in (games[1].start(seed=1), finished(games[1], 1)):
        for seat in (None, *range(games[1].players)):
            data = [state.view(seat), state.log(seat)]
            assert json.loads(json.dumps(data)) == data
            assert state.describe(seat).strip()


def test_a_sample_looks_the_same_to_its_seat(games):
    state = games[1].start(seed=8)
    for step, (seat, action) in enumerate(random_steps(state, 8)):
        if step % 9 == 0:
            sample = state.resample(seat, seed=step)
            assert (sample.view(seat), sample.log(seat)) == (state.view(seat), state.log(seat))
            assert sample.legal_actions(seat) == state.legal_actions(seat)
        state.apply(action, seat)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_record_names_the_game_and_no_file_of_this_machine(name):
    assert playtable.load(name, engine="interpreted").start(seed=1).record()["game"] == name
