"""Shared wins, shared scores, stakes, stuck games and infinite scores, through every kind of run."""

import json
import math
from dataclasses import replace
from typing import Annotated

import pytest

import playtable
from playtable.playtest import balance_report, compare, playtest, tournament
from playtable.playtest.balance.costs import Costs
from playtable.playtest.balance.planning import plan_measurements
from playtable.playtest.balance.report import balance_report_of
from playtable.playtest.running.lineup import lineup_for
from playtable.playtest.running.series import Series
from playtable.playtest.tuning.targets import targets_of
from playtable.rules import Game, move


def loaded(rules, players=None, **options):
    return playtable.load(rules, players, options, engine="interpreted")


def report_on(game, games):
    """Of random play, without the ladder and the forecasts, which take most of the time."""
    lineup = lineup_for(game, "random", None)
    plan = replace(
        plan_measurements(Costs(game), lineup), ladder_games=0, forecast_games=0, replayed_games=20
    )
    series = Series(game, lineup, 1, plan)
    return balance_report_of(series, series.play(0, games, bool), games)


def said(report, topic):
    return [finding for finding in report.findings if finding.topic == topic]


class Lottery(Game):
    """One ticket is drawn. Each names the seats that win."""

    players = 4

    def __init__(self, tickets: str) -> None:
        self.tickets = [[int(seat) for seat in ticket] for ticket in tickets.split()]

    @move
    def draw(self) -> None:
        self.finish(winners=self.pick(self.tickets))


@pytest.mark.parametrize(
    ("tickets", "subjects", "ending"),
    [
        ("0 123", (), "clear advantage"),
        ("0 123 123", ("seat 0",), "first-player disadvantage"),
        ("0 0 123", ("seat 0",), "first-player advantage"),
        ("123 023 013 012 012", ("seat 3",), "seat disadvantage"),
        ("02 13 13", ("seat 1", "seat 3"), "seat advantage"),
    ],
)
def test_seats_are_judged_by_how_often_they_win_however_wins_are_shared(tickets, subjects, ending):
    (finding,) = said(report_on(loaded(Lottery, tickets=tickets), 600), "seats")
    assert (finding.subjects, finding.headline.endswith(ending)) == (subjects, True)


class Harvest(Game):
    players = range(1, 3)

    def __init__(self) -> None:
        self.basket = 0

    @move
    def take(self, apples: Annotated[int, range(3)]) -> None:
        self.basket += apples
        if self.turn_number == 2:
            self.finish(scores=[self.basket for _ in self.seats])


@pytest.mark.parametrize("players", [1, 2])
def test_a_game_played_for_a_score_is_reported_by_its_score(players):
    report = balance_report(loaded(Harvest, players), 30, "mcts:32", seed=1, workers=1)
    assert report.together
    assert [finding.headline for finding in said(report, "difficulty")] == ["The bots score 4"]
    assert [finding.headline for finding in said(report, "skill")] == ["Skill matters"]
    assert not said(report, "draws")
    assert "Played out for the score" in report.as_html()


def test_a_tournament_ranks_bots_that_share_a_fate_by_their_scores():
    standings = tournament(loaded(Harvest, 2), "random,mcts:30", 20, seed=1, workers=1)
    assert standings.cooperative
    assert (standings.bots[0].name, standings.bots[0].lead.low > 0) == ("mcts:30", True)


class LongShot(Game):
    """Seat 0 loses 1 three times in four, and otherwise wins the prize."""

    def __init__(self, prize: int = 11) -> None:
        self.prize = prize

    @move
    def bet(self) -> None:
        chips = self.prize if self.roll(4) == 1 else -1
        self.finish(returns=[chips, -chips])


def test_a_seat_is_judged_by_its_stakes_and_not_by_its_wins():
    report = report_on(loaded(LongShot), 400)
    assert report.by_seat[0].mean_return.low < 11 / 4 - 3 / 4 < report.by_seat[0].mean_return.high
    (finding,) = said(report, "seats")
    assert (finding.subjects, "gains" in finding.headline) == (("seat 0",), True)
    assert said(report_on(loaded(LongShot, prize=3), 400), "seats")[0].level == "fact"


def test_a_comparison_sees_a_change_of_stakes_alone():
    changes = compare(loaded(LongShot), loaded(LongShot, prize=3), 200, "random", seed=1, workers=1).changes
    assert {change.kind for change in changes if change.is_clear} == {"return"}


class Gambler(Game):
    """Each seat in turn takes 1 from the other, or rolls for 20 at odds of one in four."""

    def __init__(self) -> None:
        self.chips = 0

    @move
    def bet(self, big: bool) -> None:
        won = (20 if self.roll(4) == 1 else 0) if big else 1
        self.chips += won if self.current == 0 else -won
        if self.current == 1:
            self.finish(returns=[self.chips, -self.chips])


class Bold:
    def choose(self, state, seat):
        return "bet yes"


class Meek:
    def choose(self, state, seat):
        return "bet no"


def test_a_tournament_ranks_by_stakes_where_there_are_some():
    best, other = tournament(loaded(Gambler), [Meek, Bold], 100, seed=1, workers=1).bots
    assert "Bold" in best.name
    assert (best.mean_return > 0, best.win_rate < other.win_rate) == (True, True)


class Odd(Game):
    """On a roll of up to `low`, the game ends in the named way. Otherwise seat 0 scores its roll of ten."""

    def __init__(self, way: str, low: int = 4) -> None:
        self.low, self.sticks, self.busts = low, way == "stuck", way == "infinite"
        self.is_open = True

    def can_roll(self) -> bool:
        return self.is_open

    @move(legal=can_roll)
    def throw(self) -> None:
        roll, self.is_open = self.roll(10), False
        if roll > self.low:
            self.finish(scores=[roll, 0])
        if self.busts:
            self.finish(scores=[-math.inf, 0])
        if not self.sticks:
            self.finish(winner=1)


def test_stuck_games_are_no_draws():
    report = report_on(loaded(Odd, way="stuck"), 200)
    assert (report.draws, report.stuck) == (0, 200 - report.wins[0])
    assert (said(report, "stuck")[0].level, said(report, "draws")) == ("warning", [])
    assert "Stuck: no legal move" in report.as_html()


def test_an_infinite_score_leaves_no_mean():
    report = report_on(loaded(Odd, way="infinite"), 200)
    seat = report.by_seat[0]
    assert (seat.score, seat.infinite_scores) == (None, report.wins[1])
    assert seat.finite_score.value == pytest.approx(7.5, abs=0.6)
    assert said(report, "scores")[0].subjects == ("seat 0",)
    json.dumps(report.as_json(), allow_nan=False)


def test_each_version_s_mean_score_is_over_its_own_scored_games():
    before, after = loaded(Odd, way="unscored", low=0), loaded(Odd, way="unscored")
    changes = compare(before, after, 400, "random", seed=1, workers=1).changes
    score = next(change for change in changes if change.kind == "score")
    assert score.before == playtest(before, 400, "random", seed=1, workers=1).by_seat[0].score
    assert 0 < score.difference.low < 7.5 - 5.5 < score.difference.high


class Trap(Game):
    """Random players all lose. Those who always step on 0 reach a duel, which seat 0 wins."""

    @move
    def step(self, stone: Annotated[int, range(6)]) -> None:
        if stone != 0:
            self.lose()
        if self.turn_number == 6:
            self.finish(winner=0)


class Careful:
    def choose(self, state, seat):
        return "step 0"


def test_a_game_that_only_random_players_all_lose_is_not_taken_for_cooperative():
    game = loaded(Trap)
    assert not tournament(game, [Careful, "random"], 4, seed=1, workers=1).cooperative
    assert targets_of(game, lineup_for(game, Careful, None), "even")
