"""Tallies of games that are written out by hand."""

import itertools
import json
import math
import pickle

import numpy as np
import pytest

from playtable.errors import RecordError
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.statistics.measures import Example, Measures
from playtable.playtest.statistics.tally import Games, Tally
from playtable.rules.flow.ending import WIN


def won(first, returns, scores=None):
    count = len(returns)
    scores = None if scores is None else np.array(scores, float)
    return Games(first, np.full(count, 5), np.full(count, WIN), np.array(returns), np.array(returns), scores)


def test_rotation_moves_each_bot_to_the_next_seat():
    lineup = Lineup(("a", "b", "c"), rotate=True)
    assert ["".join(lineup.in_game(number)) for number in range(4)] == ["abc", "cab", "bca", "abc"]


def test_a_win_goes_to_the_bot_that_held_the_seat_in_that_game():
    tally = Tally.of(won(1, [[1, -1, -1], [-1, 1, -1]]), Lineup(("a", "b", "c"), rotate=True))
    assert [seat.wins for seat in tally.seats] == [1, 1, 0]
    assert [bot.wins for bot in tally.bots] == [0, 0, 2]


def test_a_bot_in_two_seats_counts_once_a_game():
    tally = Tally.of(won(0, [[1, -1, 1]], [[4, 0, 7]]), Lineup(("a", "b", "a"), rotate=False))
    assert (tally.bots[0].wins, tally.bots[0].scores.count, tally.bots[0].scores.mean().value) == (1, 1, 5.5)


def test_missing_and_infinite_scores_are_kept_out_of_the_sums():
    scores = [[2, 2], [math.nan, math.nan], [4, -math.inf]]
    tally = Tally.of(won(0, [[1, -1]] * 3, scores), Lineup(("a", "a"), rotate=False))
    assert [(seat.scores.count, seat.scores.mean().value) for seat in tally.seats] == [(2, 3.0), (1, 2.0)]


def test_a_tally_of_a_billion_games_takes_hardly_more_room_than_one_of_two():
    small = tally = Tally.of(
        won(0, [[1, -1], [-1, 1]], [[0.1, 2], [3, 0.7]]), Lineup(("a", "b"), rotate=True)
    )
    for _ in range(29):
        tally += tally
    assert tally.games == 2**30
    assert len(pickle.dumps(tally)) < 1.5 * len(pickle.dumps(small))


def test_a_tally_comes_back_from_json_exactly():
    lineup = Lineup(("a", "b"), rotate=True)
    tally = Tally.of(won(0, [[1, -1], [-1, 1]], [[0.1, 2], [3, 0.7]]), lineup)
    tally.measures.add("table", "row", (1, 10**30))
    tally.measures.offer("longest", Example(-5, 1, ((0, 3), (1, 4))))
    for each in (tally, Tally.empty(lineup)):
        assert Tally.from_json(json.loads(json.dumps(each.as_json(), allow_nan=False))) == each


@pytest.mark.parametrize(
    "change", [{"format": 3}, {"seats": 3}, {"lengths": [1, "1/0", "1"]}, {"measures": {}}]
)
def test_damaged_totals_are_refused(change):
    with pytest.raises(RecordError, match="saved totals"):
        Tally.from_json(Tally.empty(Lineup(("a",), rotate=False)).as_json() | change)


def test_a_full_table_holds_the_same_rows_in_any_order(monkeypatch):
    monkeypatch.setattr("playtable.playtest.statistics.measures.MOST_ROWS", 2)
    parts = [Measures({"t": dict.fromkeys(names, (1,))}) for names in ("cd", "bd", "ac", "b")]
    totals = [sum(order, Measures()) for order in itertools.permutations(parts)]
    assert all(total.tables == {"t": {"a": (1,), "b": (2,)}} for total in totals)
