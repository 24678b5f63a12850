"""Intervals, against published values."""

import itertools
import math

import numpy as np
import pytest

from playtable.playtest.statistics.estimates import Estimate, Moments, Ratio, rate, z_for


def moments(*values):
    return Moments.of(values, [1] * len(values))


# Newcombe (1998), "Two-sided confidence intervals for the single proportion", the score method.
@pytest.mark.parametrize(
    ("hits", "trials", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_a_rate_has_its_wilson_interval(hits, trials, low, high):
    estimate = rate(hits, trials)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx(
        (hits / trials, low, high), abs=5e-5
    )


def test_a_certain_rate_reaches_exactly_to_the_edge():
    assert (rate(0, 7).low, rate(7, 7).high) == (0.0, 1.0)


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (7, 2.447), (11, 2.228), (121, 1.980)])
def test_a_mean_has_the_interval_of_the_t_table(count, t):
    estimate = moments(*range(count)).mean()
    standard_error = math.sqrt((count + 1) / 12)
    assert estimate.value == (count - 1) / 2
    assert (estimate.high - estimate.value) / standard_error == pytest.approx(t, abs=1e-3)
    assert (estimate.value - estimate.low) / standard_error == pytest.approx(t, abs=1e-3)


def test_too_few_observations_claim_nothing():
    assert rate(0, 0) is None
    assert Moments().mean() is None
    assert moments(4).mean() == Estimate(4.0, None, None)


def test_sums_of_floats_do_not_depend_on_their_order():
    parts = [moments(1e16), moments(1.0), moments(-1e16), moments(0.5)]
    means = {sum(order, Moments()).mean() for order in itertools.permutations(parts)}
    assert [mean.value for mean in means] == [0.375]


def ratio_of(games):
    hits, trials = np.array(games).T
    sums = [hits, trials, hits * hits, trials * trials, hits * trials]
    return Ratio(len(games), *(int(each.sum()) for each in sums))


def test_repeats_within_a_game_count_as_one_trial():
    repeated = ratio_of([(20, 20), (0, 20)] * 200).rate()
    once = rate(200, 400)
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high), abs=1e-3)


def test_a_ratios_interval_holds_the_truth_about_19_times_in_20():
    dice, held = np.random.default_rng(1), 0
    for _ in range(500):
        trials = dice.integers(1, 30, 40)
        hits = dice.binomial(trials, dice.beta(0.6, 1.4, 40))
        interval = ratio_of(list(zip(hits, trials, strict=True))).rate()
        held += interval.low <= 0.3 <= interval.high
    assert 465 <= held <= 490


def test_a_share_of_wins_and_losses_has_agresti_and_coulls_interval():
    """15 of 20: add z²/2 = 1.92 to each side, and take 0.7097 ± 1.96 x 0.0930."""
    share = Moments.of([0, 1], [5, 15]).share()
    assert (share.value, share.low, share.high) == pytest.approx((0.75, 0.5275, 0.8919), abs=2e-4)


def test_more_comparisons_need_more_standard_errors():
    assert (z_for(0.05), z_for(0.05, 10)) == pytest.approx((1.960, 2.807), abs=1e-3)
