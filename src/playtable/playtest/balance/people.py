"""Adding up the tables that people have finished, for each version of the rules."""

from __future__ import annotations

import collections
import dataclasses
import datetime
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final, TypeAlias

from playtable.engine import LoadedGame
from playtable.engine.loading.options import plain_options
from playtable.engine.loading.rules_version import digest_of
from playtable.errors import UsageError
from playtable.playtest.balance.figures import Comment, Note, People, Share
from playtable.playtest.measuring.rows import is_figure
from playtable.playtest.statistics.estimates import Estimate, Moments, rate

Table: TypeAlias = Mapping[str, Any]

_BEST_RATING: Final = 5


def people_of(game: LoadedGame, tables: Iterable[Table]) -> tuple[People, ...]:
    """Add up a game's finished tables, by version of the rules.

    The current rules come first, and then the most recently played. Tables of bots alone are left out, and
    those that were interrupted are counted apart.
    """
    current = plain_options(game.options)
    groups = collections.defaultdict[tuple[str, bool, int, str, str | None], list[Table]](list)
    try:
        for table in tables:
            if table["game"] == game.name and any(seat["kind"] == "person" for seat in table["seats"]):
                options = table["record"]["options"].items()
                differing = {name: value for name, value in options if value != current.get(name)}
                rules = (table["rules_version"], table["edited"], len(table["seats"]))
                groups[*rules, json.dumps(differing, sort_keys=True), table.get("interrupted")].append(table)
        ordered = sorted(groups.items(), key=lambda group: -max(table["finished"] for table in group[1]))
        found = [_people(game, *key, group) for key, group in ordered]
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise UsageError(f"`tables` must be what `finished_tables` returns, and is not: {error!r}.") from None
    return tuple(sorted(found, key=lambda people: (not people.is_current, people.interrupted is not None)))


def _people(
    game: LoadedGame,
    version: str,
    is_edited: bool,
    players: int,
    options: str,
    interrupted: str | None,
    tables: Sequence[Table],
) -> People:
    names = game.seat_names if players == game.players else [f"seat {seat}" for seat in range(players)]
    results = [table["result"] for table in tables if table["result"]]
    feedback = [each for table in reversed(tables) for each in table["feedback"]]
    ratings = [each["rating"] for each in feedback if each.get("rating") is not None]
    rating = _mean(ratings)
    if rating and rating.low is not None and rating.high is not None:
        rating = dataclasses.replace(rating, low=max(1.0, rating.low), high=min(_BEST_RATING, rating.high))

    def share(name: str, count: int) -> Share:
        return Share(name, count, rate(count, len(tables)))

    last = datetime.datetime.fromtimestamp(max(table["finished"] for table in tables), datetime.UTC)
    is_current = (version, is_edited, players, options) == (digest_of(game), False, game.players, "{}")
    return People(
        version=version,
        is_current=is_current and interrupted is None,
        edited=is_edited,
        players=players,
        options=json.loads(options),
        last_played=last.date().isoformat(),
        games=len(tables),
        with_bots=sum(any(seat["kind"] != "person" for seat in table["seats"]) for table in tables),
        wins=tuple(
            share(name, sum(seat in result["winners"] for result in results))
            for seat, name in enumerate(names)
        ),
        draws=share("draws", sum(result["outcome"] == "draw" for result in results)),
        length=_mean(
            [table["length"] if "length" in table else len(table["record"]["actions"]) for table in tables]
        ),
        scores=tuple(
            _mean([result["scores"][seat] for result in results if result["scores"]])
            for seat in range(players)
        ),
        ratings=len(ratings),
        rating=rating,
        comments=tuple(
            Comment(names[each["seat"]], each.get("rating"), each["comment"])
            for each in feedback
            if each.get("comment")
        ),
        notes=tuple(
            _note(note, names, table if is_current and table["result"] else None)
            for table in reversed(tables)
            for note in table.get("notes", ())
        ),
        interrupted=interrupted,
    )


def _note(note: Mapping[str, Any], names: Sequence[str], table: Table | None) -> Note:
    # The record's `table` has the players' names.
    record = None if table is None else {key: part for key, part in table["record"].items() if key != "table"}
    seat, before = note["seat"], tuple(note["before"])
    return Note(
        names[seat], seat, note["step"], note["text"], before, note["prompt"], note["position"], record
    )


def _mean(values: Sequence[Any]) -> Estimate | None:
    """Return the mean, of which there is none if any value is infinite."""
    if not all(isinstance(value, int | float) and is_figure(value) for value in values):
        return None
    return Moments.of(values, [1] * len(values)).mean()
