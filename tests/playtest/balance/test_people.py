"""People's tables beside the bots' games."""

import pytest

import playtable
from playtable.playtest import balance_report
from playtable.playtest.balance.people import people_of
from tests.playtest.balance.games import Bazaar, Relay
from tests.playtest.balance.tables import table_of


@pytest.fixture
def game():
    return playtable.load(Bazaar, engine="interpreted")


def test_tables_are_added_up_with_their_ratings_and_comments(game):
    tables = [
        table_of(game, winner=0, actions=4, rating=5, comment="Tense"),
        table_of(game, winner=0, actions=6, rating=2, kinds=("bot", "person")),
        table_of(game, winner=1, actions=11, comment="Long"),
        table_of(game, kinds=("bot", "bot")),
        table_of(game) | {"game": "another"},
    ]
    (people,) = people_of(game, tables)
    assert (people.is_current, people.games, people.with_bots) == (True, 3, 1)
    assert [seat.count for seat in people.wins] == [2, 1]
    assert (people.length.value, people.ratings, people.last_played) == (7, 2, "1970-01-02")
    assert (people.rating.value, people.rating.low, people.rating.high) == (3.5, 1, 5)
    assert [(each.text, each.rating) for each in people.comments] == [("Long", None), ("Tense", 5)]


def test_other_rules_options_and_players_are_kept_apart(game):
    tables = [
        table_of(game, rules_version="old", finished=9e8),
        table_of(game, options=game.options | {"head_start": 2}, finished=8e8),
        table_of(game, kinds=("person",) * 3, finished=7e8),
        table_of(game, edited=True, finished=6e8),
        table_of(game),
    ]
    current, old, varied, crowded, edited = groups = people_of(game, tables)
    assert [people.is_current for people in groups] == [True, False, False, False, False]
    assert (old.version, varied.options, crowded.players, edited.edited) == (
        "old",
        {"head_start": 2},
        3,
        True,
    )
    assert current.options == {}


def test_interrupted_games_are_counted_apart_with_their_ratings(game):
    tables = [table_of(game, winner=1, rating=1) | {"interrupted": "conceded"}, table_of(game, winner=0)]
    whole, conceded = people_of(game, tables)
    assert (whole.is_current, whole.games, [seat.count for seat in whole.wins]) == (True, 1, [1, 0])
    assert (conceded.is_current, conceded.interrupted, conceded.ratings) == (False, "conceded", 1)


def test_people_who_fare_unlike_the_bots_are_noted():
    game = playtable.load(Relay, engine="interpreted")

    def finding(winner):
        report = balance_report(game, 15, "random", workers=1, tables=[table_of(game, winner)] * 15)
        return next(finding for finding in report.findings if finding.topic == "people")

    assert (finding(winner=0).level, finding(winner=1).level) == ("note", "fact")


def test_something_other_than_tables_is_refused(game):
    with pytest.raises(playtable.UsageError, match="finished_tables"):
        people_of(game, [{"game": game.name}])
