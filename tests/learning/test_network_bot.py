"""A user's own network guides the search, in batches."""

import numpy as np
import pytest

import playtable
from playtable.learning import NetworkBot
from tests.engine.playing import play
from tests.engine.secret_games import Pennies
from tests.learning.test_training import with_stones


def ignorant(observations, masks):
    return masks, np.zeros(len(masks))


def test_states_share_batches_and_each_gets_its_best_play(nim):
    sizes = []

    def evaluate(observations, masks):
        sizes.append(len(observations))
        return ignorant(observations, masks)

    states = [with_stones(nim, stones) for stones in (5, 6, 7)]
    policies, values = NetworkBot(evaluate, iterations=600, batch=24, seed=1).search(states)
    # Whoever leaves a multiple of four wins.
    assert [
        str(state.legal_actions()[row.argmax()]) for state, row in zip(states, policies, strict=True)
    ] == [
        "take 1",
        "take 2",
        "take 3",
    ]
    assert policies.sum(1) == pytest.approx(1) and (values > 0.5).all()
    assert sizes[0] == 3 and 3 < max(sizes) <= 24


def test_the_network_s_values_and_priors_steer_a_search_that_is_too_short_to_see_the_end():
    observer = playtable.rl.observer("connect-four", engine="interpreted")

    def likes_the_corner(observations, masks):
        corner = observer.split(observations)["board"][:, 0, 6]
        return masks, corner[:, 0] - corner[:, 1]

    def prefers_the_third(observations, masks):
        return masks * (np.arange(masks.shape[1]) == 2), np.zeros((len(masks), 2))

    state = observer.game.start(1)
    assert str(NetworkBot(likes_the_corner, 30, batch=4).choose(state)) == "drop g1"
    assert str(playtable.bot(NetworkBot(prefers_the_third, 5)).choose(state)) == "drop c1"


def test_no_seat_is_imagined_to_see_a_secret_answer():
    # Hiding wins three times in four, and would always lose to a seat that saw the coins.
    state = playtable.load(Pennies, options={"odds": 2}, engine="interpreted").start(1)
    [policy], _ = NetworkBot(ignorant, 150, seed=1).search([state])
    assert str(max(state.legal_actions(), key=lambda action: policy[action.number])) == "hide"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda masks: masks, "two arrays"),
        (lambda masks: (masks[:, 1:], np.zeros(len(masks))), r"shape \(1, 9\)"),
        (lambda masks: (masks - 2.0, np.zeros(len(masks))), "not logits"),
        (lambda masks: (masks, np.full(len(masks), np.nan)), "NaN"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused(answer, message):
    state = play(playtable.load("tic-tac-toe", engine="interpreted").start(1), "place a1")
    with pytest.raises(playtable.UsageError, match=message):
        NetworkBot(lambda _, masks: answer(masks)).choose(state)
