"""Tuning finds settings that meet their targets, by a count of all the ways that the dice can fall."""

import json

import pytest

import playtable
from playtable.playtest import Interrupted, playtest, tune
from tests.engine.shop import write_shop
from tests.playtest.lopsided import Lopsided

pytest.importorskip("optuna")


def load(rules=Lopsided, **options):
    return playtable.load(rules, options=options, engine="interpreted")


def quick(vary, targets="even", game=None, **arguments):
    arguments = {"games": 10, "bots": "random", "seed": 1, "workers": 1} | arguments
    return tune(game or load(), vary, targets, **arguments)


def reds_exact_share(bonus):
    gaps = [red + 40 - blue - bonus for red in range(1, 101) for blue in range(1, 101)]
    return sum(gap > 0 for gap in gaps) / sum(gap != 0 for gap in gaps)


def test_a_lopsided_game_is_brought_to_within_three_points_of_even():
    assert reds_exact_share(0) > 0.8
    tuning = quick({"bonus": range(101)}, trials=20, games=250)
    assert abs(reds_exact_share(tuning.best["bonus"]) - 0.5) <= 0.03
    (outcome,) = tuning.targets
    assert tuning.met and outcome.before.low < reds_exact_share(0) < outcome.before.high


def test_the_winner_is_confirmed_on_seeds_that_the_search_never_played():
    tuning = quick({"bonus": "0,40"}, "wins.blue=50%", confirm=200)
    fresh = playtest(load(**tuning.best), 200, "random", seed=tuning.confirmation_seed, workers=1)
    assert tuning.confirmation_seed != tuning.seed
    assert (tuning.best, tuning.targets[0].after) == ({"bonus": 40}, fresh.by_seat[1].win_rate)


def test_several_targets_are_met_together_by_the_smallest_change():
    vary = {"rolls": "1..3", "ties": None, "sides": [2, 3]}
    tuning = quick(vary, ["length=2", "draws<5%"], load(bonus=40, sides=2), games=5)
    assert tuning.best == {"rolls": 2, "ties": "red", "sides": 2}
    assert json.loads(json.dumps(tuning.as_json(), allow_nan=False))["met"] is True


def test_a_target_out_of_reach_is_reported_as_missed():
    tuning = quick({"bonus": "0..2"})
    assert (tuning.met, tuning.targets[0].verdict) == (False, "missed")


def test_a_cards_value_is_tuned(tmp_path):
    tuning = quick({"wares.salt.points": "1..21:10"}, "score.0=7..9", load(write_shop(tmp_path)))
    assert (tuning.start, tuning.best) == ({"wares.salt.points": 2}, {"wares.salt.points": 11})


def test_settings_that_the_rules_refuse_are_passed_over():
    tuning = quick({"sides": "1..2"})
    assert [(trial.settings["sides"], trial.refusal) for trial in tuning.trials] == [
        (2, None),
        (1, "Lopsided: a die needs two sides."),
    ]


def test_a_search_repeats_from_its_seed_and_resumes(tmp_path):
    def stop(finished, planned):
        if finished > 55:
            raise KeyboardInterrupt

    vary, file = {"weight": "0..2", "bonus": "10..90"}, tmp_path / "run.json"
    with pytest.raises(Interrupted) as caught:
        quick(vary, trials=8, progress=stop, checkpoint=file)
    assert caught.value.report.best is not None and not caught.value.report.met
    resumed = quick(vary, trials=8, seed=None, checkpoint=file)
    assert resumed == quick(vary, trials=8)
    assert any(trial.settings["weight"] % 1 for trial in resumed.trials)


@pytest.mark.parametrize(
    ("vary", "target", "message"),
    [
        ({"bonsu": "0..5"}, "even", 'Did you mean "bonus"'),
        ({"bonus": "5..0"}, "even", "is empty"),
        ({"bonus": "0-5"}, "even", "is not a range"),
        ({"bonus": "0..2.5"}, "even", "takes a whole number"),
        ({"bonus": None}, "even", "Say which values"),
        ({"ties": "draw,blue"}, "even", 'cannot be "blue"'),
        ({"sides": "0..1"}, "even", "refused every setting"),
        ({}, "even", "Say which options"),
        ({"bonus": "0..5"}, "lenght=3", 'Did you mean "length"'),
        ({"bonus": "0..5"}, "draws<5", "like 5% or 0.05"),
        ({"bonus": "0..5"}, "length", "is not a target"),
        ({"bonus": "0..5"}, "wins.rde=50%", "no seat or bot"),
    ],
)
def test_a_bad_range_or_target_is_explained(vary, target, message):
    with pytest.raises(playtable.UsageError, match=message):
        quick(vary, target)


def test_even_seats_are_no_target_for_a_game_that_all_win_together():
    class Escape(Lopsided):
        def throw(self) -> None:
            self.finish(winners=self.seats)

    with pytest.raises(playtable.UsageError, match="win or lose together"):
        quick({"bonus": "0..5"}, game=load(Escape))
