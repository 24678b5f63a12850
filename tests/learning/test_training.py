"""Training reaches known best play, repeats from a seed, and keeps its best bot."""

import collections
import dataclasses

import numpy as np
import pytest

import playtable
from playtable.learning import train
from playtable.learning.bot_file import parse
from playtable.learning.encoding import Encoding
from playtable.learning.learner import Learner
from playtable.learning.shards import Threads
from tests.learning.games import Kuhn, Nim, Safe, Vault
from tests.playtest.experiments.games import Fair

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


def test_the_bare_bot_bluffs_and_calls_as_at_kuhn_s_equilibrium(tmp_path):
    game, bets = playtable.load(Kuhn), collections.defaultdict(list)
    # One run's rate of calling varies by about 0.06.
    for run in range(1, 5):
        train(game, tmp_path / f"{run}.bot", games=250_000, seed=run)
        bot = playtable.bot(tmp_path / f"{run}.bot", seed=run)
        for seed in range(600):
            state = game.start(seed)
            state.apply(opening := "bet" if seed % 2 else "pass")
            bets[opening, max(state.rules.hands[1])].append(str(bot.choose(state)) == "bet")
    assert not any(bets["bet", 0])
    assert all(bets["bet", 2])
    assert np.mean(bets["bet", 1]) == pytest.approx(1 / 3, abs=0.2)
    assert np.mean(bets["pass", 0]) == pytest.approx(1 / 3, abs=0.2)
    policy = bot.policy(state)
    assert sum(policy.values()) == pytest.approx(1)
    assert set(policy) == {action.number for action in state.legal_actions()}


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


def test_a_cancelled_run_keeps_its_bot_and_says_if_it_was_improving(nim, tmp_path):
    runs = []
    run = train(
        nim, tmp_path / "cut.bot", games=10**9, seed=1, progress=runs.append, cancelled=lambda: len(runs) > 20
    )
    assert run.interrupted
    assert run.is_improving
    assert playtable.bot(tmp_path / "cut.bot").choose(nim.start(1))


def test_weights_that_diverge_are_dropped_for_the_best_bot(nim, nim_bot, tmp_path):
    def diverging(shards):
        results = [shard.run(Encoding.of(nim), bool) for shard in shards]
        return [dataclasses.replace(each, gradient=each.gradient * np.nan) for each in results]

    run = train(nim, tmp_path / "nan.bot", games=10**6, seed=1, start=nim_bot, runner=diverging)
    assert run.divergences == 3
    assert takes(f"{tmp_path / 'nan.bot'}:0", nim) == BEST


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
    ],
)
def test_a_wrong_argument_is_refused(nim, tmp_path, arguments, message):
    with pytest.raises(playtable.UsageError, match=message):
        train(nim, tmp_path / "a.bot", **arguments)
    assert not (tmp_path / "a.bot").exists()


def test_one_seat_learns_a_game_that_has_no_score_and_that_random_play_never_wins(tmp_path):
    # About two in three of such short runs find the way.
    runs = (train(playtable.load(Vault), tmp_path / "a.bot", games=8_000, seed=seed) for seed in range(1, 9))
    assert (0, 1) in ((run.checkpoints[-1].against_random, run.checkpoints[-1].against_best) for run in runs)


def test_matches_of_a_game_without_chance_are_not_one_game_over_and_over(nim, nim_bot):
    encoding, file = Encoding.of(nim), parse(nim_bot.read_bytes(), "Nim")
    with Threads(encoding, 1) as threads:
        learner = Learner(encoding, 1, threads.run, (file, "Nim"))
        learner.play_round(0)
        learner.finish_round()
        plain, varied = (
            learner.match(learner.average, learner.average, 200, 1, is_varied=each)[1][::2]
            for each in (False, True)
        )
    assert plain.std() < 0.15 < 0.35 < varied.std()


def test_an_excursion_that_finds_nothing_better_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr("playtable.learning.itinerary._FEWEST_GAMES", 10_000)
    monkeypatch.setattr("playtable.learning.itinerary._GAMES_AWAY", 6_000)
    # So large a subsidy makes a seat buy even the ware that only does harm.
    monkeypatch.setattr("playtable.learning.learner._SUBSIDIES", {1: 10})
    run = train(playtable.load(Fair), tmp_path / "fair.bot", games=20_000, seed=1)
    assert [each.is_exploring for each in run.checkpoints] == [False] * 2 + [True] * 6 + [False] * 2
    assert min(each.against_best for each in run.checkpoints) < 0.3
    assert run.checkpoints[-1].is_kept and run.checkpoints[-1].against_random > 0.95
