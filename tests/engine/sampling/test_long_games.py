"""However long a game has been, a sample costs little, and still follows the posterior."""

import itertools
import json

import pytest

import playtable
from playtable.engine.internals import build_of
from tests.engine.playing import play
from tests.engine.sampling import games
from tests.engine.sampling.test_samples import drawn, seen, start
from tests.rules.secrets.test_sampling import assert_follows

IN_ORDER = [0, 1, 2, 3, 4]


def effort_of(state, work):
    trials = build_of(state.game).sampler.trials(state)
    before = trials.effort
    work()
    return trials.effort - before


def after_rounds(count, seed=1, engine="interpreted"):
    return start(games.Rounds, *["tell-parity", "pass"] * count, "tell-parity", seed=seed, engine=engine)


def test_what_was_said_since_the_last_deal_holds(engine):
    state = after_rounds(7, engine=engine)
    [own], [other] = state.rules.hands
    possible = [card for card in range(5) if card != own and card % 2 == other % 2]
    assert len(possible) > 1
    assert_follows(drawn(state, 0, lambda rules: max(rules.hands[1]), 20), possible)


def test_a_sample_after_many_deals_takes_the_effort_of_one_after_a_few():
    efforts = []
    for state in (after_rounds(7), after_rounds(40)):
        state.resample(0, 0)
        efforts.append(effort_of(state, lambda state=state: drawn(state, 0, id, 5)))
    assert 0 < efforts[1] < 2 * efforts[0]


def test_a_sample_that_begins_at_a_deal_has_a_record_without_the_truth(engine):
    state = after_rounds(7, seed=987654321, engine=engine)
    sample = state.resample(0, 1)
    record = json.loads(json.dumps(sample.record()))
    assert "987654321" not in str(record) and seen(sample, 0) == seen(state, 0)
    assert playtable.replay(record, state.game).view(1) == sample.view(1)
    assert seen(sample.resample(1, 2), 1) == seen(sample, 1)
    sample.rewind(13)
    state.rewind(13)
    assert seen(sample, 0) == seen(state, 0)


def test_a_damaged_deal_in_a_record_is_refused():
    state = after_rounds(7)
    record = state.resample(0, 1).record()
    record["actions"][14][1]["chance"] = [[1, 0]]
    with pytest.raises(playtable.RecordError, match="action 15"):
        playtable.replay(record, state.game)


def test_long_games_that_look_alike_give_the_same_sample():
    def hidden(sample):
        return list(sample.rules.deck), list(sample.rules.hands[1])

    actions = [*["tell-parity", "pass"] * 7, "tell-parity"]
    game = playtable.load(games.Rounds, engine="interpreted")
    first, second = (
        play(game.start(seed, chance=[IN_ORDER] * 7 + [last]), *actions)
        for seed, last in enumerate(([3, 1, 0, 2, 4], [3, 0, 4, 1, 2]))
    )
    assert seen(first, 0) == seen(second, 0)
    assert hidden(first) != hidden(second)
    assert all(hidden(first.resample(0, seed)) == hidden(second.resample(0, seed)) for seed in range(4))


def test_once_all_that_was_read_is_shown_no_history_is_needed_and_no_card_changes_decks():
    state = start(games.Decks, "play", "play", chance=[[0, 1, 2, 3], [3, 0, 1, 2]])
    decks = drawn(state, 0, lambda rules: (tuple(rules.decks[0]), (*rules.hands[1], *rules.decks[1])), 100)
    assert_follows(decks, itertools.product([(1, 2), (2, 1)], itertools.permutations([1, 2, 3])))
    assert not build_of(state.game).sampler._runtimes


def test_which_card_a_secret_action_showed_is_guessed():
    looks = drawn(start(games.Glance, "look 0"), 1, lambda rules: rules.deck.is_known(0, 0), 12)
    assert set(looks) == {True, False}


def test_a_late_sample_of_hidden_roles_varies_and_replays_few_moves():
    nights = ["sleep", "watch 2", *["sleep"] * 48]
    state = start(games.Vigil, *nights, chance=[[1, 2, 3, 0, 4]], engine="compiled")

    def thief(rules):
        return [slot.card for slot in rules.roles].index("thief")

    assert set(drawn(state, 0, thief, 16)) == {3, 4}
    assert effort_of(state, lambda: state.resample(0, 99)) < 600
