"""Training reaches known best play, repeats from a seed, and keeps its best bot."""

import dataclasses

import numpy as np
import pytest

import playtable
from playtable.learning import train
from playtable.learning.league import Push
from playtable.learning.model import Encoding
from playtable.learning.self_play import LENGTH
from tests.learning.games import Kuhn, Nim, Safe

WINNING = [stones for stones in range(1, 12) if stones % 4 and stones != 10]


def with_stones(game, stones):
    """A state reached by play. The second seat can leave any count up to 9."""
    state, left = game.start(1), game.options["stones"]
    while left > stones:
        state.apply(f"take {(taken := min(left - stones, 3))}")
        left -= taken
    return state


def takes(spec, game):
    return [str(playtable.bot(spec, seed=1).choose(with_stones(game, stones))) for stones in WINNING]


BEST = [f"take {stones % 4}" for stones in WINNING]


def test_the_policy_alone_learns_nim(nim, nim_bot, untrained):
    assert takes(f"{nim_bot}:0", nim) == BEST
    assert takes(f"{untrained}:0", nim) != BEST


def test_a_bluffing_game_is_played_by_its_cards(tmp_path):
    game = playtable.load(Kuhn)
    train(game, tmp_path / "kuhn.bot", games=20_000, seed=1)
    bot, calls = playtable.bot(f"{tmp_path / 'kuhn.bot'}:0", seed=1), {0: [], 1: [], 2: []}
    for seed in range(300):
        state = game.start(seed)
        state.apply("bet")
        calls[max(state.rules.hands[1])].append(str(bot.choose(state)) == "bet")
    assert not any(calls[0])
    assert all(calls[2])


@pytest.mark.parametrize("scored", [False, True])
def test_one_seat_learns_from_a_rare_win_or_from_its_score(scored, tmp_path):
    game = playtable.load(Safe, options={"scored": scored})
    run = train(game, tmp_path / "safe.bot", games=20_000 if scored else 50_000, seed=1)
    last = run.checkpoints[-1]
    assert (last.is_contested, last.payoff) == (False, "score" if scored else "wins")
    assert last.against_random == pytest.approx(5 / 4 if scored else 0, abs=0.35 if scored else 0.04)
    state, bot = game.start(1), playtable.bot(f"{tmp_path / 'safe.bot'}:0", seed=1)
    while state.result is None:
        state.apply(bot.choose(state))
    assert [str(action)[-1] for _, action in state.history] == list("20331")


def test_a_seed_gives_the_same_file_on_any_number_of_workers(nim, tmp_path):
    def content(seed, workers):
        assert train(nim, tmp_path / "a.bot", games=1_001, seed=seed, workers=workers).games == 1_001
        return (tmp_path / "a.bot").read_bytes()

    assert content(3, 1) == content(3, 3) != content(4, 1)


def test_training_goes_on_from_a_file_after_a_number_changes(nim_bot, tmp_path):
    longer = playtable.load(Nim, options={"stones": 13})
    run = train(longer, tmp_path / "on.bot", games=16, seed=1, start=nim_bot)
    assert run.earlier_games > 9_000
    assert takes(f"{tmp_path / 'on.bot'}:0", playtable.load(Nim)) == BEST


def test_ctrl_c_keeps_the_best_bot_so_far(nim, tmp_path):
    def interrupt(run):
        if run.games > 20_000 and not run.interrupted:
            raise KeyboardInterrupt

    run = train(nim, tmp_path / "cut.bot", games=10**9, seed=1, progress=interrupt)
    assert run.interrupted
    assert takes(f"{tmp_path / 'cut.bot'}:0", nim)[:6] == BEST[:6]


def test_weights_that_diverge_are_dropped_for_the_best_bot(nim, nim_bot, tmp_path):
    def diverging(shards):
        results = [shard.run(Encoding.of(nim), bool) for shard in shards]
        if shards[0].lesson is None or shards[0].lesson.rate == 0:
            return results
        return [dataclasses.replace(each, weights=each.weights * np.nan) for each in results]

    run = train(nim, tmp_path / "nan.bot", games=10**6, seed=1, start=nim_bot, runner=diverging)
    assert run.divergences == 3
    assert takes(f"{tmp_path / 'nan.bot'}:0", nim) == BEST


def test_a_pushed_seat_shuns_and_favours_in_every_game(nim, tmp_path):
    seen = []

    def watching(shards):
        results = [shard.run(Encoding.of(nim), bool) for shard in shards]
        for shard, result in zip(shards, results, strict=True):
            if shard.lesson is not None and not len(shard.openings):
                seen.extend(np.split(result.history, result.plan[:, LENGTH].cumsum()[:-1]))
        return results

    push = Push(0, barred=("take count=2",), favoured="take count=3")
    train(nim, tmp_path / "pushed.bot", games=200, seed=1, push=push, runner=watching)
    assert {game[0, 1] for game in seen} == {2}
    assert {tuple(step) for game in seen for step in game} == {(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)}


def test_a_fault_in_the_rules_comes_with_a_record(tmp_path):
    with pytest.raises(playtable.RulesFault, match="a stone is missing") as fault:
        train(playtable.load(Nim, options={"fails_at": 4}), tmp_path / "a.bot", games=100, seed=1)
    assert sum(int(action[-1]) for _, action in fault.value.record["actions"]) == 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seconds": 1, "games": 1}, "not both"),
        ({"seconds": float("nan")}, "above 0"),
        ({"games": 0}, "from 1"),
        ({"games": 1, "workers": 0}, "from 1"),
        ({"games": 1, "push": Push(0, ("take count=4",))}, "Did you mean"),
    ],
)
def test_a_wrong_argument_is_refused(nim, tmp_path, arguments, message):
    with pytest.raises(playtable.UsageError, match=message):
        train(nim, tmp_path / "a.bot", **arguments)
    assert not (tmp_path / "a.bot").exists()
