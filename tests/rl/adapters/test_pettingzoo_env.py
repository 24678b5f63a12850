"""The PettingZoo environments."""

import copy
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

from playtable import IllegalAction, UsageError, rl
from playtable.rules import Game, Turn, move
from tests.engine.games import Auction
from tests.engine.secret_games import Market, SealedBids
from tests.rl.games import Matching, Scramble, Zoo

zoo_tests = pytest.importorskip("pettingzoo.test")

# PettingZoo advises against a dict, though that is how its own board games carry their masks.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


def test_pettingzoo_s_own_tests_pass_on_whole_compiled_games():
    pytest.importorskip("llvmlite")
    for game in ("connect-four", Zoo):
        zoo_tests.api_test(rl.pettingzoo_env(game, engine="compiled"))
        zoo_tests.seed_test(lambda game=game: rl.pettingzoo_env(game, engine="compiled"))


@pytest.mark.parametrize("game", [SealedBids, Auction, Scramble, "tic-tac-toe"])
def test_its_parallel_tests_pass(game):
    zoo_tests.parallel_api_test(rl.pettingzoo_parallel_env(game, engine="interpreted"), num_cycles=50)
    zoo_tests.parallel_seed_test(lambda: rl.pettingzoo_parallel_env(game, engine="interpreted"))


def started(game, *actions, make=rl.pettingzoo_env, **arguments):
    env = make(game, **{"engine": "interpreted", **arguments})
    env.reset(seed=1)
    for action in actions:
        env.step(action)
    return env


def play_on(env):
    """All that the agents see, in this game and the next, when they choose at random by their masks."""
    dice, seen = random.Random(1), []
    for _ in range(2):
        for agent in env.agent_iter():
            observation, reward, terminated, truncated, _ = env.last()
            legal = observation["action_mask"].nonzero()[0].tolist()
            seen.append((agent, observation["observation"].tolist(), legal, reward))
            env.step(None if terminated or truncated else dice.choice(legal))
        env.reset()
    return seen


def test_the_result_is_each_agent_s_last_reward():
    env = started("tic-tac-toe", 0, 3, 1, 4, 2)
    assert env.rewards == {"player_0": 1, "player_1": -1}
    assert (set(env.terminations.values()), set(env.truncations.values())) == ({True}, {False})


def test_a_cut_off_is_a_truncation():
    env = started("tic-tac-toe", 0, 1, max_actions=2)
    assert env.last()[1:4] == (0, False, True)


def test_a_copy_in_mid_move_plays_on_identically_and_independently_in_another_process_too():
    env = started(Zoo, 0)
    twins, history = [copy.deepcopy(env), copy.copy(env)], env.game_state.history
    script = (
        "import pickle, sys\nfrom tests.rl.adapters.test_pettingzoo_env import play_on\n"
        "sys.stdout.buffer.write(pickle.dumps(play_on(pickle.load(sys.stdin.buffer))))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(env), capture_output=True, check=True
    )
    courses = [*map(play_on, twins), pickle.loads(run.stdout)]
    assert env.game_state.history == history
    assert courses == [play_on(env)] * 3


def test_masks_lead_through_dependent_choices_and_a_number_keeps_its_meaning():
    env, dice, meanings = started(Market), random.Random(1), {}
    for seed in range(3):
        env.reset(seed=seed)
        while (state := env.game_state).result is None:
            legal = env.last()[0]["action_mask"].nonzero()[0].tolist()
            assert legal == [action.number for action in state.legal_actions()] != []
            for action in state.legal_actions():
                assert meanings.setdefault(action.number, str(action)) == str(action)
            env.step(dice.choice(legal))


def test_a_seed_settles_the_games_after_it_and_they_differ():
    def deals():
        env = started("hearts", max_actions=24)
        return [env.reset() or env.last()[0]["observation"].tobytes() for _ in range(3)]

    assert deals() == deals()
    assert len(set(deals())) == 3


@pytest.mark.parametrize("action", [4, 9, -1, 10**30, 1.0, True, None, "place a1", np.array([0, 1])])
def test_an_illegal_action_raises_and_changes_nothing(action):
    env = started("tic-tac-toe", 4)
    with pytest.raises(IllegalAction):
        env.step(action)
    assert play_on(env) == play_on(started("tic-tac-toe", 4))


def test_mistakes_say_what_to_do():
    with pytest.raises(UsageError, match="Call `reset` first"):
        rl.pettingzoo_env("tic-tac-toe", engine="interpreted").step(0)
    with pytest.raises(UsageError, match='Did you mean "player_1"'):
        started("tic-tac-toe").observe("player1")
    with pytest.raises(UsageError, match="no render mode"):
        rl.pettingzoo_env("tic-tac-toe", engine="interpreted", render_mode="rgb_array")
    with pytest.raises(IllegalAction, match="with None"):
        started("tic-tac-toe", 0, 3, 1, 4, 2, 5)


def test_it_renders_as_a_spectator_sees():
    env = started("hearts", render_mode="ansi", max_actions=24)
    assert env.render() == env.game_state.describe()


def test_a_parallel_step_plays_every_seat_s_action():
    env = started(Matching, make=rl.pettingzoo_parallel_env)
    _, rewards, terminations, _, _ = env.step({"player_0": 1, "player_1": 0})
    assert (rewards, set(terminations.values()), env.agents) == ({"player_0": -1, "player_1": 1}, {True}, [])


@pytest.mark.parametrize("actions", [{"player_0": 0}, {"player_0": 0, "player_1": 7}])
def test_a_parallel_step_with_a_missing_or_illegal_action_plays_none(actions):
    env = started(Matching, make=rl.pettingzoo_parallel_env)
    with pytest.raises(IllegalAction):
        env.step(actions)
    assert env.game_state.history == []


def test_an_action_that_an_earlier_seat_forestalls_is_dropped_and_asked_for_again():
    env = started(Scramble, make=rl.pettingzoo_parallel_env)
    observations, *_, infos = env.step({"player_0": 2, "player_1": 2})
    assert infos == {
        "player_0": {"to_act": False, "dropped": False},
        "player_1": {"to_act": True, "dropped": True},
    }
    assert [each["action_mask"].tolist() for each in observations.values()] == [[0, 0, 0], [1, 1, 0]]


class Toast(Game):
    """Both raise a glass at once, and each is then asked whether to drink."""

    turn = Turn(simultaneous=True)
    answers = (bool,)

    def __init__(self) -> None:
        self.raised = 0

    @move
    def toast(self) -> None:
        self.confirm(self.current, "Drink?")
        self.raised += 1
        if self.raised == 2:
            self.finish()


def test_an_action_waits_while_an_earlier_seat_answers_a_question():
    env = started(Toast, make=rl.pettingzoo_parallel_env)
    toast = env.game_state.legal_actions()[0].number
    *_, infos = env.step({"player_0": toast, "player_1": toast})
    assert infos["player_1"] == {"to_act": False, "dropped": False}
    env.step({"player_0": env.game_state.legal_actions()[0].number})
    assert [(seat, str(action)) for seat, action in env.game_state.history] == [
        (0, "toast"),
        (0, "no"),
        (1, "toast"),
    ]
