"""What leads a learner off its usual path: novelty, going back to its rare wins, and pushes."""

import collections

import numpy as np
import pytest

import playtable
from playtable.learning import Push
from playtable.learning.encoding import Encoding
from playtable.learning.league import League
from playtable.learning.learner import Learner
from playtable.learning.self_play import OPENING_END, RIVAL_SEATS, SEED
from playtable.learning.shards import Threads
from playtable.rules import Game, Turn, move


class Cellar(Game):
    """Nobody wins. An opened door stays open, and a candle that is lit goes out again."""

    players = 1
    turn = Turn(max_moves=None)

    def __init__(self) -> None:
        self.is_open = False
        self.is_lit = False
        self._steps = 0

    @move(over={"way": range(20)})
    def grope(self, way: int) -> None:
        self._steps += 1
        self.is_open = self.is_open or way == 0
        self.is_lit = way == 1
        if self._steps == 10:
            self.lose()


class Lottery(Game):
    """One deal in 216 wins, whatever is played."""

    players = 1
    turn = Turn(max_moves=None)

    def __init__(self) -> None:
        self.draws = 0

    @move(over={"ball": range(2)})
    def draw_ball(self, ball: int) -> None:
        self.draws += 1
        if self.draws == 10:
            if self.roll() + self.roll() + self.roll() == 18:
                self.finish(winner=0)
            self.lose()


def shards_of_training(rules, games):
    encoding, played = Encoding.of(playtable.load(rules)), []
    with Threads(encoding, 1) as threads:

        def run(shards):
            played.extend(shards)
            return threads.run(shards)

        learner = Learner(encoding, 1, run)
        while learner.games < games:
            learner.play_round(0.0)
    return encoding, played


def test_what_lasts_is_worth_more_than_what_comes_and_goes():
    encoding, shards = shards_of_training(Cellar, 200)
    worth = dict(zip(encoding.features, shards[-1].lesson.novelties, strict=True))
    assert worth["is_open"] > 5 * worth["is_lit"] > 0


def test_a_lucky_deal_is_not_gone_back_to_for_ever():
    _, shards = shards_of_training(Lottery, 10_000)
    visits = collections.Counter(row[SEED] for shard in shards for row in shard.plan if row[OPENING_END])
    assert len(visits) > 10
    assert 100 < max(visits.values()) <= 200


@pytest.mark.parametrize(("others_adapt", "share"), [(False, 0), (True, 0.5)])
def test_the_table_learns_to_answer_a_pushed_seat_only_if_asked(nim, others_adapt, share):
    push = Push(barred=("take",), others_adapt=others_adapt)
    plan, _ = League(Encoding.of(nim), np.random.default_rng(1), [push]).plan(1_000, True, 1.0)
    assert np.mean(plan[:, RIVAL_SEATS] == 0) == pytest.approx(share, abs=0.05)
