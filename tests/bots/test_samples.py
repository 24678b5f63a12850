"""What a user's bot is handed holds only what its seat knows."""

import contextlib
import pickle

import pytest

import playtable
from playtable import IllegalAction, UsageError
from tests.bots.test_secrets import Brittle
from tests.engine.playing import play, play_on
from tests.engine.secret_games import AskedBids, Market, SealedBids


def handed(state, seat=None):
    class Keeper:
        def choose(self, state, seat):
            self.state = state
            return state.legal_actions(seat)[0]

    keeper = Keeper()
    playtable.bot(keeper, seed=1).choose(state, seat)
    return keeper.state


def all_that_shows(state):
    seats = (None, *range(state.game.players))
    looks = [(state.view(seat), state.log(seat), state.describe(seat)) for seat in seats]
    return looks, state.history, state.record(), state.prompt, repr(state), state.can_undo()


def all_that_can_be_found(state):
    later = play_on(state.copy(), 1, steps=6)
    with contextlib.suppress(IllegalAction):
        later.undo()
    return [all_that_shows(each) for each in (state, later, state.resample(0, 1), state.resample(2, 1))]


@pytest.mark.parametrize(
    ("rules", "secrets"),
    [(SealedBids, (["bid 1"], ["bid 4"])), (AskedBids, (["auction", "number 1"], ["auction", "number 4"]))],
)
def test_a_sealed_bid_cannot_be_found(engine, rules, secrets):
    game = playtable.load(rules, engine=engine)
    low, high = (handed(play(game.start(seed), *made), 1) for seed, made in enumerate(secrets))
    assert low.history[-1] == (0, None)
    assert all_that_can_be_found(low) == all_that_can_be_found(high)


@pytest.mark.parametrize("steps", [0, 4, 9, 15])
def test_neither_cards_nor_future_chance_can_be_found(engine, steps):
    state = play_on(playtable.load(Market, engine=engine).start(7), 3, steps)
    expected = all_that_can_be_found(handed(state))
    assert expected[0][0][1 + state.seat][0] == state.view(state.seat)
    assert all_that_can_be_found(handed(state.resample(state.seat, 99))) == expected


def test_a_bot_can_take_back_only_what_it_imagined(engine):
    state = handed(play(playtable.load("tic-tac-toe", engine=engine).start(5), "place a1"))
    before = state.view()
    play(state, "place b2", "place c3").undo()
    assert len(state.history) == 2
    state.rewind(1)
    assert state.view() == before
    assert not state.can_undo()
    with pytest.raises(IllegalAction, match="cannot go back"):
        state.undo()
    with pytest.raises(UsageError, match="cannot go back"):
        state.rewind(0)


def test_a_game_played_in_the_open_has_a_record_with_another_seed():
    state = play(playtable.load("tic-tac-toe", engine="interpreted").start(12345), "place a1")
    sample = handed(state)
    assert "12345" not in str(sample.record())
    assert pickle.loads(pickle.dumps(sample)).view() == state.view()


def test_a_state_with_secrets_does_not_travel():
    sample = handed(playtable.load(Market, engine="interpreted").start(1))
    assert sample.record()["seed"] is None
    with pytest.raises(UsageError, match="cannot be pickled"):
        pickle.dumps(sample)


def test_the_record_of_a_fault_in_the_rules_reaches_the_author_but_not_the_bot(engine):
    seen = []

    class Prober:
        def choose(self, state, seat):
            try:
                play(state, "share", "number 0", "number 1")
            except playtable.RulesFault as fault:
                seen.append(fault.record)
                raise

    state = playtable.load(Brittle, engine=engine).start(1)
    with pytest.raises(playtable.RulesFault) as caught:
        playtable.bot(Prober).choose(state)
    assert seen == [None]
    with pytest.raises(playtable.RulesFault, match="ZeroDivisionError"):
        playtable.replay(caught.value.record, state.game)
