"""Planted faults are named, and a fair game is left in peace."""

import pytest

import playtable
from playtable.playtest import balance_report
from playtable.playtest.balance.costs import Costs
from playtable.playtest.balance.planning import plan_measurements
from playtable.playtest.running.lineup import lineup_for
from playtable.rules import Game, move
from tests.playtest.balance.games import Bazaar
from tests.playtest.games import Doors, HighRoll
from tests.playtest.lopsided import Lopsided


def bazaar(games=250, bots="mcts:100", seed=1, players=2, rotate=False, **options):
    pytest.importorskip("llvmlite")
    game = playtable.load(Bazaar, players, options, "compiled")
    return balance_report(game, games, bots, seed=seed, workers=1, rotate=rotate)


def alarms(report):
    return [(each.topic, each.subjects) for each in report.findings if each.level != "fact"]


@pytest.mark.parametrize(
    ("options", "alarm", "words"),
    [
        ({"head_start": 3, "toss": False}, ("seats", ("seat 0",)), "first-player advantage"),
        ({"head_start": 3}, ("seats", ("the first player",)), "first-player advantage"),
        ({"head_start": -3}, ("seats", ("the first player",)), "first-player disadvantage"),
        ({"worthless_flint": True}, ("dead", ("flint",)), "Dead card"),
        ({"onyx_for_sale": False}, ("dead", ("onyx",)), "Never on offer"),
        ({"onyx_bonus": 5}, ("dominant", ("onyx",)), "Dominant card"),
        ({"onyx_bonus": 5, "players": 3}, ("dominant", ("onyx",)), "Dominant card"),
        ({"blind": True}, ("luck", ()), "pure luck"),
    ],
)
def test_a_planted_fault_is_named_first_and_alone(options, alarm, words):
    report = bazaar(**options)
    assert alarms(report) == [alarm]
    assert words in report.findings[0].headline
    assert "mcts:100" in report.findings[0].detail


def test_random_players_show_a_card_by_how_its_takers_fare():
    assert alarms(bazaar(1_000, "random", worthless_flint=True)) == [("dead", ("flint",))]
    assert alarms(bazaar(1_000, "random", onyx_bonus=5)) == [("dominant", ("onyx",))]


def test_a_fair_game_seldom_raises_an_alarm():
    """At one in twenty, more than 3 of 20 would happen once in 60 choices of seeds."""
    reports = [bazaar(60, "mcts:32", seed) for seed in range(20)]
    assert sum(bool(alarms(report)) for report in reports) <= 3


def test_a_game_of_skill_is_said_to_be_one():
    report = bazaar()
    assert "Skill matters" in [finding.headline for finding in report.findings]
    assert [rung.bot for rung in report.ladder.rungs] == ["random", "mcts:6", "mcts:25"]
    assert report.ladder.rungs[0].share.low > report.ladder.even_share == 0.5


def test_a_few_games_are_not_enough_to_call_a_game_luck():
    assert alarms(bazaar(6, blind=True)) == []


def test_a_stronger_bot_is_not_taken_for_a_stronger_seat():
    kept = bazaar(100, "mcts:100,random")
    assert [each.headline for each in kept.findings if each.level != "fact"] == [
        "A better seat cannot be told from a better bot"
    ]
    assert alarms(bazaar(100, "mcts:100,random", rotate=True)) == []


def test_a_game_without_choices_is_luck():
    report = balance_report(playtable.load(HighRoll, engine="interpreted"), 5, "random", seed=1, workers=1)
    assert alarms(report) == [("luck", ())]


def test_games_that_are_drawn_or_never_end_are_warned_of():
    drawn = playtable.load(HighRoll, options={"sides": 1}, engine="interpreted")
    assert ("draws", ()) in alarms(balance_report(drawn, 20, "random", seed=1, workers=1))
    endless = playtable.load(HighRoll, engine="interpreted", max_actions=1)
    assert ("cut-off", ()) in alarms(balance_report(endless, 20, "random", seed=1, workers=1))


def test_a_game_won_together_has_a_difficulty_and_no_seat_finding():
    class Escape(Doors):
        def win(self) -> None:
            self.finish(winners=self.seats)

        def yield_(self) -> None:
            self.lose()

    game = playtable.load(Escape, engine="interpreted")
    assert plan_measurements(Costs(game), lineup_for(game, "mcts:32", False)).together
    report = balance_report(game, 45, "mcts:32", seed=1, workers=1)
    topics = [finding.topic for finding in report.findings]
    assert "difficulty" in topics and "seats" not in topics and report.leads is None
    weakest, *_, own = report.ladder.rungs
    assert (own.bot, own.games, own.share.value) == ("mcts:32", 45, 1)
    assert weakest.share.low < 1 / 4 < weakest.share.high


def test_a_slight_edge_is_tested_on_all_the_games_and_not_only_the_measured_ones(monkeypatch):
    monkeypatch.setattr("playtable.playtest.balance.planning._MOST_RANDOM_MEASURED", 10)
    # Red's die is 5 ahead, and wins 5,440 of the 10,000 throws to Blue's 4,465.
    game = playtable.load(Lopsided, options={"bonus": 35}, engine="interpreted")
    report = balance_report(game, 3_000, "random", seed=1, workers=1)
    assert report.measured_games == 10 and ("seats", ("Red",)) in alarms(report)


def test_a_game_that_only_random_players_all_lose_is_not_called_cooperative():
    class Climb(Game):
        @move(over={"hold": range(4)})
        def reach(self, hold: int) -> None:
            if hold:
                self.lose()
            if self.turn_number == 5:
                self.finish(winner=0)

    class Steady:
        def choose(self, state, seat):
            return state.legal_actions(seat)[0]

    game = playtable.load(Climb, engine="interpreted")
    assert Costs(game).together
    report = balance_report(game, 10, Steady, seed=1, workers=1)
    assert not report.together and ("seats", ("seat 0",)) in alarms(report)
