"""Naming, seeding and blaming a user's own bot."""

import functools
import pickle
import random

import numpy as np
import pytest

import playtable
from playtable import BotFault, UsageError
from playtable.bots import runs_code
from playtable.playtest import playtest
from playtable.playtest.running.lineup import lineup_for
from tests.bots.test_secrets import Cheating
from tests.engine.games import Nim
from tests.engine.playing import play

GREEDY = """
class Greedy:
    def choose(self, state, seat):
        return state.legal_actions(seat)[-1]
"""


@pytest.fixture
def nim():
    return playtable.load(Nim, engine="interpreted")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "My_Bot.py"
    path.write_text(GREEDY)
    return path


class Answering:
    def __init__(self, answer):
        self.answer = answer

    def choose(self, state, seat):
        return self.answer


class Seeded:
    def __init__(self, seed):
        self.dice = np.random.default_rng(seed)

    def choose(self, state, seat):
        return self.dice.choice([action.number for action in state.legal_actions(seat)])


class Careless(playtable.Bot):
    def choose(self, state, seat):
        actions = state.legal_actions(seat)
        return actions[(random.randrange(3) + np.random.randint(3)) % len(actions)]


@pytest.mark.parametrize("spec", ["{}:Greedy", " {} : Greedy ", "{}"])
def test_a_bot_is_found_in_a_file_whatever_its_letter_case(nim, file, spec):
    bot = playtable.bot(spec.format(file))
    assert str(bot) == f"{file}:Greedy"
    assert str(bot.choose(nim.start())) == "take 3"
    assert runs_code(spec.format(file))


@pytest.mark.parametrize(
    ("text", "name", "error", "message"),
    [
        (GREEDY, ":greedy", UsageError, 'Did you mean "Greedy"'),
        (GREEDY + "class Other(Greedy): pass", "", UsageError, "several bots: Greedy, Other"),
        ("class Idle: pass", ":Idle", UsageError, "Give it a method `choose"),
        ("x = 1", "", UsageError, "has no bot"),
        ("\nimport nothing_at_all", ":Bot", BotFault, r"My_Bot.py:2: ModuleNotFoundError"),
        (GREEDY + "    def __init__(self, depth): pass", "", BotFault, "could not be made.*depth"),
        ("def make(): pass", ":make", BotFault, "gave None"),
    ],
)
def test_a_file_without_a_usable_bot_is_explained(file, text, name, error, message):
    file.write_text(text)
    with pytest.raises(error, match=message):
        playtable.bot(f"{file}{name}")


def test_an_answer_is_an_action_its_notation_or_its_number(nim):
    action = nim.start().legal_actions()[1]
    for answer in (action, "TAKE 2", action.number, np.int64(action.number)):
        assert playtable.bot(Answering(answer)).choose(nim.start()) == action


@pytest.mark.parametrize("answer", ["take 9", None, -1, 10**30, True, 1.0, ["take 1"]])
def test_a_bot_that_answers_illegally_is_named_with_the_position(nim, answer):
    state = play(nim.start(1), "take 1")
    with pytest.raises(BotFault, match=r"The bot Answering answered .* seat 1 may not play") as caught:
        playtable.bot(Answering(answer)).choose(state)
    assert caught.value.record == state.record()


def test_a_bot_that_raises_is_named_with_its_line_and_the_position(nim, file):
    file.write_text(GREEDY.replace("-1", "7"))
    with pytest.raises(BotFault, match=r"Greedy failed in seat 1\. .*My_Bot.py:4: IndexError") as caught:
        playtest(nim, 4, f"random,{file}", seed=1, workers=2)
    assert caught.value.bot == f"{file}:Greedy"
    assert playtable.replay(caught.value.record, nim).seat == 1


def test_a_move_that_is_not_for_bots_is_neither_offered_nor_taken():
    state = playtable.load(Cheating, engine="interpreted").start(1)
    assert "cheat" not in {str(playtable.bot(Seeded, seed).choose(state)) for seed in range(20)}
    with pytest.raises(BotFault, match="may not play"):
        playtable.bot(Answering("cheat")).choose(state)


@pytest.mark.parametrize("kind", [Seeded, Careless])
def test_a_seed_repeats_a_bot_whichever_generator_it_uses(nim, kind):
    def choices(seed):
        bot = playtable.bot(kind, seed)
        return [bot.choose(nim.start()) for _ in range(20)]

    before = random.getstate()
    assert choices(1) == choices(1) != choices(2)
    assert len(set(choices(1))) == 3
    assert random.getstate() == before


@pytest.mark.parametrize("kind", [Seeded, Careless])
def test_a_playtest_of_a_users_bot_repeats_on_any_number_of_workers(engine, kind):
    game = playtable.load(Nim, engine=engine)
    one, two = (playtest(game, 20, [kind, "random"], seed=1, workers=count) for count in (1, 2))
    assert (one.wins, one.mean_length) == (two.wins, two.mean_length)


def test_different_bots_of_one_class_get_different_names(nim):
    bots = [Answering("take 1"), functools.partial(Answering, "take 2")]
    assert lineup_for(nim, bots, False).specs == ("Answering", "Answering #2")


def test_a_lineup_can_follow_its_files_to_another_machine(nim, file, tmp_path):
    lineup = lineup_for(nim, f"{file},random", False)
    assert lineup.files == (file,)
    moved = pickle.loads(pickle.dumps(lineup)).relocated({file: file.rename(tmp_path / "elsewhere.py")})
    assert moved.specs == lineup.specs
    assert str(playtable.bot(moved.specs[0]).choose(nim.start())) == "take 3"
