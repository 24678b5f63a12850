"""A report with no bots given picks its own, tests the cards, and says when its players are not enough."""

import dataclasses

import pytest

import playtable
from playtable.playtest import Interrupted, balance_report
from playtable.playtest.findings.players import supported
from tests.playtest.experiments.games import Fair, ThriftyFair, Vault

pytest.importorskip("llvmlite")


def fair(mint, workers=1, **more):
    game = playtable.load(Fair, options={"mint": mint}, engine="compiled")
    return balance_report(game, 30, minutes=0.1, seed=1, workers=workers, **more)


@pytest.fixture(scope="module")
def planted():
    return fair(mint=7)


def named(report, topic):
    return [name for each in report.findings if each.topic == topic for name in each.subjects]


def test_the_planted_cards_are_named_and_the_card_that_scores_is_not(planted):
    assert planted.cast.is_trained and planted.bots == ("trained", "trained")
    assert named(planted, "dominant") == ["mint"] and named(planted, "dead") == ["trinket"]
    trials = {each.name: each for each in planted.trials.cards}
    assert trials["statue"].place == "goal" and trials["statue"].worth.low > 0.3
    assert trials["mint"].has_adapted and trials["mint"].worth.low > 0.3 > 0 > trials["trinket"].worth.high
    assert "where par is" in next(each for each in planted.findings if each.topic == "dominant").detail


def test_the_players_strategy_is_told_in_the_order_of_play(planted):
    habits = [habit.name for habit in planted.strategies[0].habits]
    assert habits[0] == "mint" and "statue" in habits and "trinket" not in habits
    page = planted.as_html()
    assert "What each card is worth" in page and 'aria-label="Mint' in page and "--bots" not in page


def test_a_card_is_dead_only_if_it_is_worse_than_nothing():
    game = playtable.load(ThriftyFair, options={"mint": -1}, engine="compiled")
    report = balance_report(game, 30, minutes=0.1, seed=1, workers=1)
    assert (named(report, "dead"), named(report, "unused")) == (["trinket"], ["mint"])
    trials = {each.name: each for each in report.trials.cards}
    assert trials["trinket"].over_nothing.high < trials["mint"].over_nothing.low < 0
    assert "no use found" in report.as_html()


def test_with_a_fellow_as_good_no_card_is_dominant():
    report = fair(mint=0)
    assert named(report, "dominant") == [] and "None of 6 cards is dominant" in repr(report)


def test_the_trained_players_can_be_kept(planted, tmp_path):
    (tmp_path / "fair.bot").write_bytes(planted.as_bot())
    state = playtable.load(Fair, options={"mint": 7}).start(1)
    assert str(playtable.bot(f"{tmp_path / 'fair.bot'}:0", seed=1).choose(state)) == "buy mint"


def test_an_interrupted_run_goes_on_without_training_again_to_the_same_report(planted, tmp_path):
    def stop(doing, share):
        if doing == "Testing each card":
            raise KeyboardInterrupt

    file, stages = tmp_path / "run.json", set()
    with pytest.raises(Interrupted) as caught:
        fair(7, workers=2, checkpoint=file, stage=stop)
    assert caught.value.report.games == 30 and caught.value.report.trials is None
    assert fair(7, checkpoint=file, stage=lambda doing, share: stages.add(doing)) == planted
    assert "Training the players" not in stages and fair(7, checkpoint=file) == planted


def test_players_that_are_still_improving_say_so_first_and_call_no_card_surely_dead(planted):
    audition = dataclasses.replace(planted.cast.audition, is_improving=True)
    report = dataclasses.replace(
        planted, cast=dataclasses.replace(planted.cast, audition=audition), _loaded=None, _asked=None
    )
    sure = [dataclasses.replace(each, level="warning") for each in planted.findings if each.subjects]
    first, *rest = supported(sure, report)
    assert "still improving" in first.headline
    assert {each.topic: each.level for each in rest if each.topic in ("dead", "dominant")} == {
        "dominant": "warning",
        "dead": "note",
    }


def test_bots_that_cannot_play_a_side_say_so_first_and_claim_no_advantage_or_luck():
    report = balance_report(playtable.load(Vault, engine="compiled"), 60, "mcts:32", seed=1, workers=1)
    assert (report.findings[0].topic, report.findings[0].subjects) == ("players", ("Robber",))
    assert not {"seats", "luck"} & {each.topic for each in report.findings}


def test_rules_that_are_not_compiled_are_searched_and_the_report_says_why():
    report = balance_report(playtable.load(Vault, engine="interpreted"), 1, minutes=0.001, seed=1, workers=1)
    assert report.bots[0].startswith("mcts:") and "not compiled" in report.cast.strength
    assert report.as_bot() is None


@pytest.mark.parametrize("minutes", [0, -1, float("nan"), "5", 10**9])
def test_a_time_that_is_none_is_refused(minutes):
    with pytest.raises(playtable.UsageError, match="`minutes` must be"):
        balance_report("tic-tac-toe", minutes=minutes)
