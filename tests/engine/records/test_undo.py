"""The right to take an action back, and a designer's rewind."""

import pytest

import playtable
from tests.engine.playing import everything, play, play_on
from tests.engine.secret_games import AskedBids, Guessing, Market, SealedBids


@pytest.fixture
def market(engine):
    state = playtable.load(Market, engine=engine).start(1, chance=[[0, 2, 4, 6, 1, 3, 8, 5, 7, 9, 10, 11]])
    return play(state, "number 1", "number 4", "number 5")


def assert_refused(state, seat, reason):
    before = everything(state)
    assert not state.can_undo(seat)
    with pytest.raises(playtable.IllegalAction, match=reason):
        state.undo(seat)
    assert everything(state) == before


def test_row_7_only_the_mover_may_undo_and_only_until_another_acts(engine):
    state = playtable.load("tic-tac-toe", engine=engine).start(1)
    assert_refused(state, None, "nothing to take back")
    before = everything(play(state, "place a1"))
    play(state, "place b2")
    assert_refused(state, 0, "Only seat 1")
    assert state.can_undo() and state.can_undo(1)
    state.undo(1)
    assert everything(state) == before


@pytest.mark.parametrize("action", ["draw", "peek"])
def test_row_5_a_look_at_a_card_cannot_be_taken_back(market, action):
    assert_refused(play(market, action), 0, "something hidden")


def test_row_5_nor_can_a_guess_that_the_rules_compared_with_a_secret(engine):
    state = playtable.load(Guessing, engine=engine).start(1, chance=[2])
    assert play(state.copy(), "wait").can_undo(0)
    assert_refused(play(state, "guess 1"), 0, "something hidden")


@pytest.mark.parametrize("face", [1, 2])
def test_the_reason_for_a_refusal_does_not_depend_on_a_secret(face):
    state = playtable.load(Guessing, engine="interpreted").start(1, chance=[face])
    assert_refused(play(state, "fidget"), 0, "something hidden")


def test_row_5_a_sealed_bid_can_be_taken_back_unless_it_opens_the_others(engine):
    state = play(playtable.load(SealedBids, engine=engine).start(1), "bid 1", "bid 2")
    state.undo(1)
    assert state.seats == (1, 2)
    assert_refused(play(state, "bid 3", "bid 4"), 2, "something hidden")


def test_row_5_the_last_of_the_bids_in_a_variable_cannot_be_taken_back(engine):
    state = play(playtable.load(AskedBids, engine=engine).start(1), "auction", "number 1")
    assert state.can_undo(0)
    assert_refused(play(state, "number 2", "number 0"), 2, "something hidden")


def test_row_6_chance_cannot_be_taken_back(engine):
    assert_refused(play(playtable.load(Guessing, engine=engine).start(1), "throw"), 0, "chance")


def test_row_6_a_rewind_repeats_the_same_chance(market):
    play(market, "rest")
    play_on(market, 1, steps=20)
    end, history = everything(market), market.history
    market.rewind(2)
    assert market.history == history[:2]
    for seat, action in history[2:]:
        market.apply(action, seat)
    assert everything(market) == end


def test_an_answer_can_be_taken_back_as_far_as_the_draw_before_it(market):
    asked = everything(play(market, "draw"))
    play(market, "number 6", "yes")
    market.undo(0)
    market.undo(0)
    assert everything(market) == asked
    assert not market.can_undo(0)


def test_undo_leaves_a_sample_a_sample_and_copies_as_they_were(engine):
    state = playtable.load("hearts", engine=engine).start(1)
    opening = state.copy()
    state.apply(state.legal_actions()[0])
    sample = state.resample(0, 1)
    sample.undo(0)
    assert sample.view(0) == opening.view(0)
    assert sample.view(1) != opening.view(1)
    assert len(state.history) == 1


@pytest.mark.parametrize("step", [-1, 4, "1", None])
def test_a_rewind_must_name_a_step_that_has_been(market, step):
    with pytest.raises(playtable.UsageError, match="from 0 to 3"):
        market.rewind(step)
