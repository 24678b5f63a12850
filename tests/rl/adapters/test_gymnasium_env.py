"""The Gymnasium environment."""

import copy
import pickle

import pytest

from playtable import BotFault, IllegalAction, UsageError, rl
from tests.rl.games import Matching, Zoo

checker = pytest.importorskip("gymnasium.utils.env_checker")


class Lowest:
    def choose(self, state, seat):
        return state.legal_actions(seat)[0]


class Broken:
    def choose(self, state, seat):
        raise KeyError("lost")


def make(game="tic-tac-toe", **arguments):
    return rl.gymnasium_env(game, engine="interpreted", **arguments)


def play_on(env):
    seen, is_over = [], False
    while not is_over:
        observation, reward, is_over, _, info = env.step(env.action_masks().argmax())
        seen.append((observation.tolist(), reward, info["action_mask"].tolist()))
    return seen


@pytest.mark.filterwarnings("ignore:.*alternative render modes")
def test_gymnasium_s_checker_passes():
    checker.check_env(make("tictactotem", seat=0, render_mode="ansi"))


def test_bots_reply_within_the_step_and_the_result_is_the_reward():
    env = make(opponents=Lowest, seat=1)
    _, info = env.reset(seed=1)
    assert info["action_mask"].tolist() == [0, 1, 1, 1, 1, 1, 1, 1, 1]
    assert env.step(8)[1:4] == (0, False, False)
    assert env.step(7)[1:4] == (-1, True, False)


def test_the_learner_takes_every_seat_in_time():
    env = make(Zoo)
    assert {env.reset(seed=seed)[1]["seat"] for seed in range(12)} == {0, 1, 2}


def test_opponents_sit_in_order_after_the_learner():
    env = make(Zoo, opponents=[Lowest, Broken], seat=2)
    with pytest.raises(BotFault, match="Broken") as caught:
        env.reset(seed=1)
    assert [seat for seat, _ in caught.value.record["actions"]] == [0, 0]


def test_a_bot_s_hidden_move_does_not_show():
    env = make(Matching, seat=1)
    looks, hidden = set(), set()
    for seed in range(8):
        looks.add(env.reset(seed=seed)[0].tobytes())
        hidden.add(str(env.game_state.history[0][1]))
    assert (len(looks), len(hidden)) == (1, 2)


def test_a_copy_plays_on_identically_bots_included():
    env = make(Zoo, opponents=["random", "mcts:3"], seat=1)
    env.reset(seed=3)
    twins = [copy.copy(env), pickle.loads(pickle.dumps(env))]
    assert [play_on(twin) for twin in twins] == [play_on(env)] * 2


def test_an_illegal_action_raises_and_changes_nothing():
    env, untouched = make(seat=1), make(seat=1)
    taken = env.reset(seed=1)[1]["action_mask"].argmin()
    untouched.reset(seed=1)
    with pytest.raises(IllegalAction, match="action mask"):
        env.step(taken)
    assert play_on(env) == play_on(untouched)
    with pytest.raises(IllegalAction, match="Call `reset`"):
        env.step(0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seat": 2}, "no seat 2"),
        ({"opponents": ["random"] * 2}, "2 bots for 1"),
        ({"opponents": "randum"}, "random"),
    ],
)
def test_mistakes_are_refused_at_once(arguments, message):
    with pytest.raises(UsageError, match=message):
        make(**arguments)


def test_the_mask_of_a_finished_game_is_not_empty():
    env, is_over = rl.gymnasium_env("tic-tac-toe", engine="interpreted"), False
    env.reset(seed=1)
    while not is_over:
        _, _, is_over, _, info = env.step(env.action_masks().argmax())
    assert info["action_mask"].all()
