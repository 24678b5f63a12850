"""What a search plays for: shared scores and stakes. Ties are broken at random."""

import collections
from typing import Annotated

import pytest

import playtable
from playtable.rules import Game, move


def choices(rules, iterations, seeds, engine="interpreted", **how):
    state = playtable.load(rules, engine=engine, **how).start(1)
    bots = (playtable.bot(f"mcts:{iterations}", seed) for seed in range(seeds))
    return collections.Counter(str(bot.choose(state)) for bot in bots)


class Orchard(Game):
    """Everybody picks for one basket, three times in all."""

    players = range(1, 4)

    def __init__(self, ending: str = "win", unit: float = 1.0, base: float = 0.0) -> None:
        self.wins, self.loses = ending == "win", ending == "loss"
        self.unit, self.basket = unit, base

    @move
    def take(self, apples: Annotated[int, range(4)]) -> None:
        self.basket += self.unit * apples
        if self.turn_number == 3:
            scores = [self.basket for _ in self.seats]
            if self.loses:
                self.lose(scores=scores)
            if self.wins:
                self.finish(winners=self.seats, scores=scores)
            self.finish(scores=scores)


@pytest.mark.parametrize("players", [1, 3])
@pytest.mark.parametrize("ending", ["win", "loss", "draw"])
def test_seats_that_share_a_fate_play_for_the_score(ending, players):
    assert choices(Orchard, 100, 3, players=players, options={"ending": ending}) == {"take 3": 3}


@pytest.mark.parametrize(("unit", "base"), [(1e-4, 0), (1e6, 0), (1, 1e9), (1, -500)])
def test_the_units_of_a_score_do_not_matter(unit, base):
    assert choices(Orchard, 100, 3, options={"unit": unit, "base": base}) == {"take 3": 3}


class Offer(Game):
    """One choice between a sure ending and another, which pays on a roll of 1."""

    players = 1

    def __init__(self, sure: float, prize: str, sides: int = 1, is_lost: bool = False) -> None:
        self.amount, self.prize, self.sides, self.is_lost = sure, float(prize), sides, is_lost

    @move
    def waste(self) -> None:
        self.finish(winner=0, scores=[0])

    @move
    def settle(self) -> None:
        self.finish(winner=0, scores=[self.amount])

    @move
    def gamble(self) -> None:
        score = self.prize if self.sides == 1 or self.roll(self.sides) == 1 else 0.0
        if self.is_lost:
            self.lose(scores=[score])
        self.finish(winner=0, scores=[score])


@pytest.mark.parametrize(
    ("options", "best"),
    [
        ({"sure": 1000, "prize": "1001"}, "gamble"),
        ({"sure": 1001, "prize": "1000"}, "settle"),
        ({"sure": 10, "prize": "60", "sides": 3}, "gamble"),
        ({"sure": 30, "prize": "60", "sides": 3}, "settle"),
        ({"sure": 1, "prize": "500", "is_lost": True}, "settle"),
        ({"sure": 1, "prize": "inf"}, "gamble"),
        ({"sure": 1, "prize": "-inf"}, "settle"),
    ],
)
def test_a_win_comes_first_and_then_the_expected_score(options, best):
    assert choices(Offer, 600, 3, options=options) == {best: 3}


class Pot(Game):
    """Betting small wins 1 two times in three, and betting big wins 10 one time in three. Else 1 is lost."""

    @move
    def bet(self, big: bool) -> None:
        roll = self.roll(3)
        chips = (10 if roll == 1 else -1) if big else (1 if roll <= 2 else -1)
        self.finish(returns=[chips, -chips])


def test_a_seat_plays_for_its_stake_and_not_to_win_most_often(engine):
    assert choices(Pot, 300, 3, engine) == {"bet yes": 3}


class Twins(Game):
    """Four cards that differ only in name, taken `turns` times."""

    def __init__(self, turns: int, scored: bool = False) -> None:
        self.turns, self.scored = turns, scored

    @move
    def take(self, card: Annotated[int, range(4)]) -> None:
        if self.turn_number == self.turns:
            if self.scored:
                self.finish(scores=[5, 3])
            self.finish(winner=self.current)


class GuidedTwins(Twins):
    guidance = 0.4


@pytest.mark.parametrize(
    ("rules", "options"),
    [(Twins, {"turns": 2}), (Twins, {"turns": 9, "scored": True}), (GuidedTwins, {"turns": 9})],
)
def test_equal_actions_are_taken_equally_often(rules, options):
    counts = choices(rules, 9, 120, options=options)
    # Chi-squared with three degrees of freedom passes 16.27 once in a thousand.
    assert sum((counts[f"take {card}"] - 30) ** 2 / 30 for card in range(4)) < 16.27


def test_equal_winning_replies_are_taken_equally_often():
    game, counts = playtable.load(Twins, engine="interpreted", options={"turns": 2}), collections.Counter()
    for seed in range(120):
        state, bot = game.start(1), playtable.bot("mcts:20", seed)
        state.apply(bot.choose(state))
        counts[str(bot.choose(state))] += 1
    assert sum((counts[f"take {card}"] - 30) ** 2 / 30 for card in range(4)) < 16.27
