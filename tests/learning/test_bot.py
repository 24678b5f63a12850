"""A trained bot plays wherever another does, and knows only what its seat knows."""

import pickle

import pytest

import playtable
from playtable.bots import described
from playtable.engine.arguments import secret_seed
from playtable.learning import train
from playtable.playtest import tournament
from tests.learning.games import Guess, Kuhn, Nim
from tests.learning.test_training import BEST, takes, with_stones


def test_search_finds_best_play_that_the_policy_does_not_know(nim, untrained):
    assert takes(f"{untrained}:3000", nim) == BEST


@pytest.mark.parametrize(("budget", "fewest", "most"), [(":0", 0, 0), (":37", 37, 37), ("", 1, 300)])
def test_a_budget_sets_the_iterations(nim, nim_bot, budget, fewest, most):
    bot = playtable.bot(f"{nim_bot}{budget}", seed=1)
    bot.choose(nim.start(1))
    assert fewest <= bot.simulations <= most


def test_descriptions_are_standard_and_carry_the_file(nim, nim_bot, tmp_path):
    assert described(f" {nim_bot} : 50MS") == f"{nim_bot}:0.05s"
    assert described(nim_bot) == described(playtable.bot(nim_bot)) == str(nim_bot)
    (moved := tmp_path / "moved.bot").write_bytes(nim_bot.read_bytes())
    sent = pickle.dumps(described(f"{moved}:0"))
    moved.unlink()
    assert takes(pickle.loads(sent), nim) == BEST


@pytest.mark.parametrize("budget", ["", "-1", "fast", "10x4"])
def test_a_wrong_budget_is_refused(nim_bot, budget):
    with pytest.raises(playtable.UsageError, match="no usable budget"):
        playtable.bot(f"{nim_bot}:{budget}")


def test_it_plays_under_cpython_and_from_an_arranged_position(nim, nim_bot):
    assert takes(f"{nim_bot}:3", playtable.load(Nim, engine="interpreted")) == BEST
    state = nim.start(1, arrange=lambda rules: setattr(rules, "stones", 2))
    assert str(playtable.bot(f"{nim_bot}:50").choose(state)) == "take 2"


def test_one_bot_follows_states_in_any_order(nim, nim_bot):
    bot, state = playtable.bot(f"{nim_bot}:20", seed=1), with_stones(nim, 7)
    assert str(bot.choose(state)) == "take 3"
    state.apply("take 1")
    assert str(bot.choose(state)) == "take 2"
    state.undo()
    assert str(bot.choose(state)) == "take 3"


def test_the_other_seat_s_card_changes_no_choice(tmp_path):
    game, choices = playtable.load(Kuhn), {}
    train(game, tmp_path / "kuhn.bot", games=500, seed=1)
    for seed in [*range(20), secret_seed()]:
        state = game.start(seed)
        state.apply("bet")
        bots = [playtable.bot(f"{tmp_path / 'kuhn.bot'}:60", seed=own) for own in range(6)]
        choices.setdefault(max(state.rules.hands[1]), set()).add(
            tuple(str(bot.choose(state)) for bot in bots)
        )
    assert [len(choices[card]) for card in range(3)] == [1, 1, 1]
    assert choices[0] != choices[2]


def test_it_enters_a_tournament(nim, nim_bot):
    standings = tournament(nim, [f"{nim_bot}:0", "random"], games=40, seed=1, workers=1)
    assert standings.bots[0].name == f"{nim_bot}:0"
    assert standings.bots[0].score.value > 0.8


def test_a_fault_met_in_search_comes_with_a_record(nim_bot):
    state = playtable.load(Nim, options={"fails_at": 4}).start(1)
    with pytest.raises(playtable.RulesFault, match="a stone is missing") as fault:
        playtable.bot(f"{nim_bot}:200", seed=1).choose(state)
    assert fault.value.record is not None


def test_search_does_not_see_a_shuffled_private_list(tmp_path):
    game, wins = playtable.load(Guess, engine="interpreted"), 0
    train(game, tmp_path / "guess.bot", games=1, seed=1)
    for seed in range(16):
        state = game.start(seed)
        state.apply(playtable.bot(f"{tmp_path / 'guess.bot'}:40", seed=seed).choose(state))
        wins += state.result.returns[0] > 0
    assert wins <= 6
