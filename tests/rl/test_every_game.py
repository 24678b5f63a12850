"""What observations and PettingZoo must do for every bundled game and every JSON sample.

The games are interpreted and cut short. With PLAYTABLE_THOROUGH=1 they are compiled and played whole.
"""

import numpy as np
import pytest

import playtable
from playtable import rl
from playtable.games import BUNDLED
from tests.bagel.files import GAMES
from tests.bagel.writing import sample_file
from tests.engine.secret_games import AskedBids, Market, SealedBids
from tests.rl.games import random_states
from tests.shared import IS_THOROUGH

ENGINE, LONGEST = ("compiled", 400) if IS_THOROUGH else ("interpreted", 20)
REFERENCE_GAMES = [
    f"{name}.json" for name in ("tic-tac-toe", "connect-four", "reversi", "checkers", "eights")
]


@pytest.fixture(
    scope="module",
    params=[*BUNDLED, *GAMES, *REFERENCE_GAMES, Market, SealedBids, AskedBids],
    ids=lambda game: getattr(game, "name", None),
)
def spec(request):
    game = request.param
    return sample_file(game.removesuffix(".json")) if game in REFERENCE_GAMES else game


@pytest.fixture(scope="module")
def observer(spec):
    return rl.observer(spec, engine=ENGINE, max_actions=LONGEST)


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_pettingzoo_s_own_tests_pass(observer):
    suite = pytest.importorskip("pettingzoo.test")
    suite.api_test(rl.pettingzoo_env(observer.game))
    suite.seed_test(lambda: rl.pettingzoo_env(observer.game))


def test_an_observation_follows_from_what_its_seat_knows_and_the_mask_is_the_legal_set(spec, observer):
    (low, high), views = observer.bounds(), {}
    plain = playtable.load(spec, engine="interpreted", max_actions=LONGEST)
    courses = [random_states(game, seed=2) for game in (observer.game, plain)]
    for step, (state, reference) in enumerate(zip(*courses, strict=True)):
        seat = step % observer.game.players
        observation, mask = observer.observe(state, seat), observer.mask(state, seat)
        assert (observation.shape, observation.dtype) == ((observer.size,), np.float32)
        assert np.all((low <= observation) & (observation <= high))
        assert np.array_equal(observer.observe(reference, seat), observation)
        assert np.allclose(np.bincount(*observer.features(state, seat), observer.size), observation)
        if IS_THOROUGH or step % 7 == 1:
            assert np.array_equal(observer.observe(state.resample(seat, step), seat), observation)
        assert np.flatnonzero(mask).tolist() == [action.number for action in state.legal_actions(seat)]
        assert state.result is not None or observer.mask(state).any()
        # Nothing is lost: positions that seat 0's view tells apart have different observations.
        view = reference.view(0)["position"], state.seats
        assert views.setdefault(observer.observe(state, 0).tobytes(), view) == view


def test_nothing_public_is_left_out(observer):
    assert not observer.omitted
