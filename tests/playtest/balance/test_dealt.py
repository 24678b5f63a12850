"""What is dealt, built and lost is measured with no code from the author."""

import csv
import io

import pytest

import playtable
from playtable.playtest import Interrupted, balance_across, balance_report, compare, tune
from playtable.playtest.statistics.estimates import widened
from tests.playtest.dealing import Ambush, Feud, Journey, Plot

QUICK = {"bots": "random", "seed": 1, "workers": 1}


def loaded(rules, players=None, **options):
    return playtable.load(rules, players, options, "interpreted")


def report_on(game, games):
    return balance_report(game, games, minutes=0.04, **QUICK)


@pytest.fixture(autouse=True)
def measure_every_game(monkeypatch):
    monkeypatch.setattr("playtable.playtest.balance.planning._LEAST_GAMES", 400)
    monkeypatch.setattr("playtable.playtest.measuring.schedule.MeasurementPlan.ladder_game", lambda *_: None)


def alarms(report):
    return [(each.level, each.topic, each.subjects) for each in report.findings if each.level != "fact"]


def holds(estimate, truth):
    wide = widened(estimate, 3)
    return wide.low <= truth <= wide.high


def test_a_strong_faction_is_named_with_its_par_and_its_match_ups():
    report = report_on(loaded(Feud, bonus=50), 300)
    assert alarms(report) == [("warning", "dominant", ("red-fox",))]
    assert "Red Fox" in report.findings[0].headline and "par is" in report.findings[0].headline
    # A hundred-sided die with 50 added beats another in all but 1,275 of 10,000 throws.
    fox = next(each for each in report.dealt if each.name == "red-fox")
    assert holds(fox.win_rate, 0.8725) and fox.par == pytest.approx(0.5, abs=0.02)
    pairs = {(each.name, each.against): each.win_rate for each in report.match_ups}
    assert len(pairs) == 12 and holds(pairs["owl", "red-fox"], 0.1225) and holds(pairs["owl", "hare"], 0.495)
    assert {each.family for each in report.dealt} == {"House"}, "a kit follows from the house"
    assert report.sides == ()
    assert 'aria-label="Red Fox' in report.as_html()


def test_fair_factions_are_said_to_be_and_what_is_built_without_a_choice_is_counted():
    report = report_on(loaded(Feud), 200)
    assert alarms(report) == [] and "No house has a clear advantage" in repr(report)
    built = {each.name: each.at_end for each in report.kept}
    assert built.keys() == {"wall", "well"} and holds(built["wall"], 1.5)
    assert built["wall"].value + built["well"].value == pytest.approx(2)
    per_game = {each.name: each.per_game for each in report.choices}
    assert per_game["build"].value == 2 and holds(per_game["well"], 0.5)


def test_roles_that_win_together_are_sides_under_the_rules_own_names():
    report = report_on(loaded(Plot), 100)
    sides = {side.name: side for side in report.sides}
    assert {name: side.members for name, side in sides.items()} == {
        "plotters": ("spy", "thief"),
        "the watch": ("captain", "guard"),
    }
    assert holds(sides["plotters"].win_rate, 5 / 6)
    assert alarms(report) == [("warning", "dominant", ("plotters", "spy", "thief"))]


def test_a_secret_ticket_that_wins_by_itself_is_named():
    report = report_on(loaded(Journey), 100)
    assert alarms(report) == [("note", "dominant", ("coast",))]
    assert next(each for each in report.dealt if each.name == "coast").win_rate.value == 1


def test_kinds_of_unit_have_their_losses_and_their_match_ups():
    report = report_on(loaded(Ambush), 10)
    assert [(each.family, each.name, each.at_start, each.at_end.value) for each in report.kept] == [
        ("Unit", "archer", 1, 1),
        ("Unit", "pike", 2, 1),
    ]
    pieces = {each.name: each.per_game.value for each in report.choices if each.kind == "piece"}
    assert pieces == {"archer": 1, "archer against pike": 1}


def test_one_report_across_counts_shows_a_faction_that_falls():
    versions = [loaded(Feud, players, crowding=30) for players in (4, 2)]
    report = balance_across(versions, 200, minutes=0.08, **QUICK)
    assert alarms(report) == [("warning", "dead", ("mole",)), ("note", "trend", ("mole",))]
    assert report.findings[0].headline.startswith("With 4 players") and "fall" in report.findings[1].headline
    assert [each["players"] for each in report.as_json()["by_players"]] == [2, 4]
    assert "4 players / House" in {row["group"] for row in csv.DictReader(io.StringIO(report.as_csv()))}
    assert "--players 2,4" in report.as_html()


def test_a_report_across_counts_goes_on_from_its_checkpoint(tmp_path):
    def run(options=(), **more):
        versions = [loaded(Feud, players, **dict(options)) for players in (2, 3)]
        return balance_across(versions, 12, minutes=0.01, **QUICK, **more)

    counts = []

    def stop_in_the_second(finished, total):
        counts.append(finished)
        if 12 in counts and 0 < finished < 12:
            raise KeyboardInterrupt

    file = tmp_path / "run.json"
    with pytest.raises(Interrupted) as caught:
        run(checkpoint=file, progress=stop_in_the_second)
    assert 12 < caught.value.report.games < 24 and "stopped early" in caught.value.report.as_html()
    with pytest.raises(playtable.UsageError, match="bonus"):
        run({"bonus": 1}, checkpoint=file)
    assert run(checkpoint=file) == run()


def test_a_comparison_has_rows_for_what_is_dealt_and_built():
    comparison = compare(loaded(Feud), loaded(Feud, bonus=100), 120, **QUICK)
    rows = {(each.kind, each.subject): each for each in comparison.changes}
    assert rows["dealt", "red-fox"].is_clear and rows["dealt", "red-fox"].after.value == 1
    assert rows["match-up", "hare against owl"].difference.value == 0
    assert holds(rows["kept", "wall"].after, 1.5)
    assert "Red Fox wins more often" in repr(comparison) and "What is dealt" in comparison.as_html()


def test_tuning_aims_at_a_faction():
    pytest.importorskip("optuna")
    targets = ["wins.Red Fox=40..60%", "even.houses=15%", "taken.build=2", "kept.wall>1", "wins.owl.hare>1%"]
    tuning = tune(loaded(Feud, bonus=80), {"bonus": [0, 80]}, targets, games=10, confirm=200, **QUICK)
    assert tuning.best == {"bonus": 0} and tuning.met and tuning.targets[0].before.value > 0.9
    with pytest.raises(playtable.UsageError, match='Did you mean "red-fox"'):
        tune(loaded(Feud), {"bonus": [0, 1]}, "wins.red-fix=50%", **QUICK)
