"""What leads a learner on while it hardly ever wins: novelty, and going back to its rare wins."""

import collections

import playtable
from playtable.learning.encoding import Encoding
from playtable.learning.learner import Learner
from playtable.learning.self_play import OPENING_END, SEED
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
