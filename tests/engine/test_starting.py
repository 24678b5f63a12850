"""Seeds, scripted chance and arranged positions."""

import pickle

import pytest

import playtable
from playtable import RecordError, UsageError
from tests.engine.games import Climb, Nim, Raid
from tests.engine.playing import everything, notations, play, play_on


@pytest.fixture
def raid(engine):
    return playtable.load(Raid, engine=engine)


def enrich(rules):
    rules.gold[1] = 100 + rules.gold[0]


def test_a_seed_decides_the_deal(raid):
    decks = [tuple(raid.start(seed).rules.deck) for seed in range(20)]
    assert decks == [tuple(raid.start(seed).rules.deck) for seed in range(20)]
    assert len(set(decks)) > 8


def test_any_integer_is_a_seed(raid):
    assert raid.start(2**64 + 5).record() == raid.start(5).record()
    assert raid.start(2**200 - 1).record() == raid.start(-1).record()


def test_without_a_seed_one_is_picked_and_recorded(raid):
    first, second = play_on(raid.start(), 1), raid.start()
    assert first.record()["seed"] != second.record()["seed"]
    assert playtable.replay(first.record(), raid).view() == first.view()


@pytest.mark.parametrize("seed", ["1", 1.5, True])
def test_a_seed_is_a_whole_number(raid, seed):
    with pytest.raises(UsageError, match="`seed` must be a whole number"):
        raid.start(seed)


def test_scripted_outcomes_come_first_and_then_the_generator(raid):
    state = play(raid.start(1, chance=[[2, 0, 3, 1], 5]), "number 0", "raid", "yes")
    assert (state.rules.deck, state.rules.rolls[0], len(state.rules.rolls)) == ([3, 1, 4, 2], 5, 2)
    assert everything(playtable.replay(state.record(), raid)) == everything(state)


@pytest.mark.parametrize("chance", [3, "12", [1.5], [True], [[0]], [[0, 0]], [[1, 2]], [[0, "1"]], [2**70]])
def test_a_malformed_script_is_refused(raid, chance):
    with pytest.raises(UsageError, match="`chance"):
        raid.start(chance=chance)


def test_a_script_that_does_not_fit_is_the_callers_mistake(raid):
    with pytest.raises(UsageError, match="an order of 0 to 3"):
        raid.start(chance=[4])
    state = play(raid.start(chance=[[0, 1, 2, 3], 7]), "number 0")
    with pytest.raises(UsageError, match="a number from 1 to 6"):
        state.apply("raid")
    assert len(state.history) == 1


def test_an_arranged_position_has_its_own_legal_actions(engine):
    game = playtable.load(Nim, engine=engine)
    state = game.start(arrange=lambda rules: setattr(rules, "stones", 2))
    assert notations(state) == ["take 1", "take 2"]
    assert play(state, "take 2").result.details == {"last": 2}
    assert game.start().rules.stones == 10


def test_arranging_waits_for_the_set_ups_questions(raid):
    state = raid.start(1, arrange=enrich)
    assert state.rules.gold == [0, 0, 0]
    assert play(state.copy(), "number 1").rules.gold == [1, 101, 0]
    assert play(state, "number 3").rules.gold == [3, 103, 0]
    assert play_on(state, 1).result.winners == (1,)
    assert state.result.scores == tuple(state.rules.gold)


def test_an_arrangement_can_end_a_phase_and_lead_to_a_question(engine):
    state = playtable.load(Climb, engine=engine).start(arrange=lambda rules: setattr(rules, "height", 9))
    assert (state.view(0)["phase"], state.prompt) == ("summit", "Plant a flag?")
    assert play(state.copy(), "yes").result.scores == (9,)
    assert play(state, "no").result.outcome == "loss"


def test_an_arrangement_can_end_the_game(engine):
    state = playtable.load(Nim, engine=engine).start(arrange=lambda rules: rules.finish(winner=1))
    assert state.result.winners == (1,)


def test_an_arranged_record_replays_only_with_its_function(raid):
    state = play_on(raid.start(1, arrange=enrich), 1, steps=6)
    with pytest.raises(RecordError, match="arrange="):
        playtable.replay(state.record(), raid)
    assert everything(playtable.replay(state.record(), raid, arrange=enrich)) == everything(state)
    assert everything(pickle.loads(pickle.dumps(state))) == everything(state)
