"""Stepping many games at once."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import playtable
from playtable import IllegalAction, RulesFault, UsageError, rl
from playtable.rules import Game, move
from tests.engine.games import Auction
from tests.rl.games import Zoo


def random_actions(steps, dice):
    return (dice.random(steps.masks.shape) * steps.masks).argmax(1)


def course(env, steps, count=12):
    dice, seen = np.random.default_rng(1), []
    for _ in range(count):
        steps = env.step(random_actions(steps, dice))
        seen.append([array.tobytes() for array in steps])
    return seen


def check_against_states(env, count):
    """Each row must be what a state of its own gives, played with the same actions."""
    observer, dice, endings = env.observer, np.random.default_rng(1), 0
    steps = env.reset(seed=1)
    states = [env.state(index) for index in range(env.count)]
    for _ in range(count):
        actions = random_actions(steps, dice)
        steps = env.step(actions)
        for index, state in enumerate(states):
            state.apply(next(each for each in state.legal_actions() if each.number == actions[index]))
            result = state.result
            assert steps.rewards[index].tolist() == list(result.returns if result else [0] * env.game.players)
            assert steps.truncated[index] == (result is not None and result.outcome == "cut-off")
            assert steps.terminated[index] == (result is not None and result.outcome != "cut-off")
            if result is not None:
                state = states[index] = env.state(index)
                assert state.history == []
                endings += 1
            assert steps.seats[index] == state.seat
            assert np.array_equal(steps.observations[index], observer.observe(state))
            assert np.array_equal(steps.masks[index], observer.mask(state))
    assert endings >= env.count


@pytest.mark.parametrize(("game", "steps"), [("connect-four", 45), (Zoo, 14)])
def test_each_game_goes_as_a_state_of_its_own_does_and_starts_again(game, steps, engine):
    check_against_states(rl.batched_env(game, engine=engine, count=4), steps)


def test_simultaneous_seats_act_in_turn_and_a_cut_off_is_a_truncation():
    check_against_states(rl.batched_env(Auction, engine="interpreted", max_actions=9, count=2), 10)


@pytest.fixture
def thousands():
    pytest.importorskip("llvmlite")
    return lambda **more: rl.batched_env("connect-four", engine="compiled", count=5000, **more)


def test_random_play_gives_the_known_odds_of_connect_four(thousands):
    """The first player wins 55.57 % of random games, which last 21.3 moves, by a separate program in C."""
    env, dice = thousands(), np.random.default_rng(1)
    steps, firsts, lengths = env.reset(seed=1), np.zeros(5000), np.zeros(5000)
    for length in range(1, 43):
        env.step(random_actions(steps, dice), out=steps)
        ending = steps.terminated & (lengths == 0)
        firsts[ending], lengths[ending] = steps.rewards[ending, 0], length
    assert (firsts > 0).mean() == pytest.approx(0.5557, abs=0.025)
    assert lengths.mean() == pytest.approx(21.314, abs=0.4)


def test_threads_change_nothing(thousands):
    one, three = thousands(), thousands(threads=3)
    assert course(one, one.reset(seed=1)) == course(three, three.reset(seed=1))


def test_every_game_has_its_own_deal_and_a_seed_repeats_them(engine):
    env = rl.batched_env(Zoo, engine=engine, count=6)

    def seeds(seed):
        course(env, env.reset(seed), count=12)
        return [env.state(index).record()["seed"] for index in range(6)]

    assert seeds(1) == seeds(1)
    assert len({*seeds(1), *seeds(2), *seeds(None)}) == 18


def test_a_long_game_can_still_be_had_as_a_state():
    env, dice = (
        rl.batched_env("hearts", options={"deals": 2}, engine="interpreted", count=1),
        np.random.default_rng(1),
    )
    steps = env.reset(seed=1)
    for _ in range(70):
        steps = env.step(random_actions(steps, dice))
    assert np.array_equal(env.observer.observe(env.state(0)), steps.observations[0])


def test_the_caller_s_arrays_are_filled_in_place(engine):
    env = rl.batched_env("connect-four", engine=engine, count=3)
    rollout = np.full((2, 3, env.observer.size), 7, np.float32)
    env.reset(seed=1)
    out = env.arrays()._replace(observations=rollout[1])
    assert env.step([0, 1, 2], out=out).observations is out.observations
    assert (rollout[0] == 7).all()
    assert env.observer.split(rollout)["board"][1].nonzero()[2].tolist() == [0, 1, 2]


def test_a_copy_plays_on_identically_and_independently_in_another_process_too(engine):
    env = rl.batched_env(Zoo, engine=engine, count=2)
    steps = env.step(env.reset(seed=1).masks.argmax(1))
    script = (
        "import pickle, sys\nfrom tests.rl.test_batched import course\n"
        "sys.stdout.buffer.write(pickle.dumps(course(*pickle.load(sys.stdin.buffer))))"
    )
    sent = pickle.dumps((env, steps))
    run = subprocess.run([sys.executable, "-c", script], input=sent, capture_output=True, check=True)
    assert [course(copy.copy(env), steps), pickle.loads(run.stdout)] == [course(env, steps)] * 2


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("actions", "changes", "error", "message"),
    [
        ([0, 1, 7], {}, IllegalAction, r"`actions\[2\]` is 7"),
        ([0, -1, 0], {}, IllegalAction, r"`actions\[1\]` is -1"),
        ([0, 0, 42], {}, IllegalAction, "nothing was played"),
        (np.array([0, 0, 2**64 - 1], np.uint64), {}, IllegalAction, "18446744073709551615"),
        ([0, 1], {}, UsageError, r"shape \(3,\)"),
        ([[0], [1], [2]], {}, UsageError, r"shape \(3, 1\)"),
        ([0, [1], 2], {}, UsageError, "array of action numbers"),
        ([0.0, 1.0, 2.0], {}, UsageError, "not float64"),
        ([True, False, True], {}, UsageError, "not bool"),
        ([0, 1, 2], {"observations": np.ones((3, 88))}, UsageError, "must be float32"),
        ([0, 1, 2], {"masks": np.ones((3, 7), bool)}, UsageError, r"shape \(3, 42\)"),
        ([0, 1, 2], {"seats": [0, 0, 0]}, UsageError, "NumPy array"),
        ([0, 1, 2], {"seats": np.ones(6, np.int64)[::2]}, UsageError, "contiguous"),
        ([0, 1, 2], {"seats": read_only(np.ones(3, np.int64))}, UsageError, "writable"),
        ([0, 1, 2], dict.fromkeys(["terminated", "truncated"], np.ones(3, bool)), UsageError, "share"),
    ],
)
def test_a_bad_action_or_array_raises_and_changes_nothing(engine, actions, changes, error, message):
    env = rl.batched_env("connect-four", engine=engine, count=3)
    out = env.reset(seed=1)._replace(**changes)
    before = copy.deepcopy(out)
    with pytest.raises(error, match=message):
        env.step(actions, out=out)
    assert all(map(np.array_equal, out, before))
    assert env.observer.split(env.step([3, 3, 3]).observations)["board"].sum() == 3


def test_mistakes_say_what_to_do():
    with pytest.raises(UsageError, match="Call `reset` first"):
        rl.batched_env("tic-tac-toe", engine="interpreted", count=1).step([0])
    with pytest.raises(UsageError, match="`count` must be"):
        rl.batched_env("tic-tac-toe", count=0)
    with pytest.raises(UsageError, match="Make `count` at most"):
        rl.batched_env("heist", count=1_000_000)


class Pit(Game):
    def __init__(self) -> None:
        self.depth = 2

    @move(over={"steps": range(2)})
    def descend(self, steps: int) -> None:
        self.depth -= steps
        self.depth = self.depth * self.depth // self.depth


def test_a_fault_comes_with_the_record_of_its_own_game(engine):
    env = rl.batched_env(Pit, engine=engine, count=3)
    env.reset(seed=1)
    env.step([0, 1, 1])
    with pytest.raises(RulesFault, match="ZeroDivisionError") as caught:
        env.step([1, 1, 0])
    assert caught.value.record["actions"] == [[0, "descend 1"], [1, "descend 1"]]
    with pytest.raises(RulesFault):
        playtable.replay(caught.value.record, Pit)
    with pytest.raises(UsageError, match="after a fault"):
        env.step([0, 0, 0])
    assert env.reset(seed=1).masks.all()
