"""Tournaments are fair, repeat, and say how sure their ratings are."""

import json
import math
import random
from collections import Counter
from fractions import Fraction

import pytest

import playtable
from playtable import UsageError
from playtable.playtest import Interrupted
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.tournaments.pairings import Pairings
from playtable.playtest.tournaments.ratings import Ratings
from playtable.playtest.tournaments.round_robin import tournament
from playtable.rules import Game, move


class Highest(Game):
    """Each seat names a number. The highest wins, or `together` all win if the sum beats a die."""

    players = range(1, 9)

    def __init__(self, together: bool = False, luck: int = 0) -> None:
        self.together = together
        self.luck = luck
        self.named: list[int] = []

    @move(over={"number": range(3)})
    def name(self, number: int) -> None:
        self.named.append(number + self.luck * self.roll(1000))
        if len(self.named) < len(self.seats):
            return
        if not self.together:
            self.finish(scores=self.named)
        if sum(self.named) >= self.roll():
            self.finish(winners=self.seats)
        self.lose()


class High:
    def choose(self, state, seat):
        return "name 2"


class Low:
    def choose(self, state, seat):
        return "name 0"


def highest(players=2, **options):
    return playtable.load(Highest, players, options, "interpreted")


@pytest.mark.parametrize("players", [2, 3, 4, 8])
def test_every_round_gives_each_bot_each_seat_equally(players):
    pairings = Pairings(highest(players), Lineup(("a", "b", "c"), False), 1, cooperative=False)
    for first in range(0, 60, 6):
        seatings = [pairings.seating(number) for number in range(first, first + 6)]
        assert all(len(set(seating)) == 2 for seating in seatings)
        assert all(Counter(seat) == {0: 2, 1: 2, 2: 2} for seat in zip(*seatings, strict=True))


def test_a_pair_goes_through_every_way_of_sharing_the_seats():
    pairings = Pairings(highest(4), Lineup(("a", "b"), False), 1, cooperative=False)
    assert len({pairings.seating(number) for number in range(14)}) == 2**4 - 2


@pytest.mark.parametrize("players", [2, 3])
def test_a_clean_sweep_has_a_finite_rating_that_grows_with_the_evidence(players):
    few, many = (tournament(highest(players), [Low, High], games, workers=1) for games in (12, 30))
    best = many.bots[0]
    assert (best.name, best.score.value, best.score.high, best.games) == ("High", 1, 1, 30)
    assert 0 < few.bots[0].lead.low < best.lead.low < best.lead.value < best.lead.high < math.inf


def test_paired_seeds_cancel_the_luck_of_the_deal():
    standings = tournament(highest(luck=10), [High, Low], 20, seed=1, workers=1)
    assert [(bot.score.value, bot.rating.value) for bot in standings.bots] == [(0.5, 0)] * 2


@pytest.mark.parametrize("players", [1, 3])
def test_in_a_cooperative_game_each_bot_plays_alone_on_the_same_seeds(players):
    standings = tournament(highest(players, together=True), [Low, High], 20, seed=1, workers=1)
    high, low = standings.bots
    assert standings.cooperative
    assert (high.name, high.games, low.win_rate) == ("High", 20, 0)
    assert high.score.value == pytest.approx(0.5 + high.win_rate / 2)
    assert high.win_rate == 1 if players == 3 else 0 < high.win_rate < 1


def test_a_tournament_repeats_on_any_number_of_workers(engine):
    game = playtable.load("tic-tac-toe", engine=engine)
    one, two, other = (
        tournament(game, "random,mcts:2,mcts:9", 6, seed=seed, workers=workers).as_json()
        for seed, workers in ((1, 1), (1, 2), (2, 1))
    )
    assert one == two == json.loads(json.dumps(one))
    assert one["bots"] != other["bots"]


def test_an_interrupted_tournament_rates_its_whole_rounds():
    def interrupt(finished, total):
        if finished > 6:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        tournament(highest(), [High, Low, "random"], 1000, seed=1, workers=1, progress=interrupt)
    partial = caught.value.report
    assert partial.bots == tournament(highest(), [High, Low, "random"], partial.games // 3, seed=1).bots


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bots": "random"}, "from 2 to 32 bots"),
        ({"bots": "mcts,MCTS:1000"}, "named twice"),
        ({"games": 0}, "`games`"),
        ({"bots": "random,mcts:1,mcts:2", "games": 10**6}, "limit is 1,000,000"),
        ({"cooperative": False}, "one seat"),
    ],
)
def test_an_unsuitable_tournament_is_refused(arguments, message):
    with pytest.raises(UsageError, match=message):
        tournament(highest(1), **{"bots": "random,mcts:1"} | arguments)


def test_a_score_of_three_in_four_is_the_191_points_of_elos_curve():
    ratings = Ratings([(0, 1)], {(Fraction(1),): 7500, (Fraction(0),): 2500})
    assert ratings.lead(0, 1).value == pytest.approx(400 * math.log10(3), abs=0.1)
    score = ratings.score(0, [1])
    assert score.high - score.low == pytest.approx(2 * 1.96 * math.sqrt(0.75 * 0.25 / 10_000), rel=0.05)


def test_intervals_hold_the_true_rating_about_as_often_as_they_claim():
    dice, truth, pairs = random.Random(1), (150, 0, -150), [(0, 1), (0, 2), (1, 2)]
    chances = [1 / (1 + 10 ** ((truth[b] - truth[a]) / 400)) for a, b in pairs]
    held = 0
    for _ in range(30):
        rounds = Counter(tuple(Fraction(dice.random() < chance) for chance in chances) for _ in range(25))
        ratings = Ratings(pairs, rounds)
        held += sum(ratings.of(bot).low < truth[bot] < ratings.of(bot).high for bot in range(3))
    assert 80 <= held < 90
