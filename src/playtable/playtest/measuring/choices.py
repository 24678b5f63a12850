"""Counting how often each subject is offered and taken, and how its takers fare, many games at a time.

Decisions within a game are not independent, so each game's counts are also summed as squares and
products. Intervals are worked out from those.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playtable.playtest.measuring.rows import CHOICE_BINS, UNIT
from playtable.playtest.measuring.subjects import Subject
from playtable.playtest.running.matches import Match
from playtable.playtest.statistics.estimates import Estimate, Moments, Ratio
from playtable.playtest.statistics.measures import Measures, Row

Array: TypeAlias = NDArray[Any]


class Counts(NamedTuple):
    """A subject's row, as `count_choices` lays it out."""

    legal: int
    """The decisions in which it was legal, forced ones included."""
    by_chance: float
    """How often a uniformly random player would have taken it."""
    taking: Ratio
    """Decisions in which it was taken, of those in which it was one of several actions."""
    takers: Ratio
    """Wins, of the players who ever chose it in a game."""
    passers: Ratio
    """Wins, of the players who could have and never did."""
    takers_by_seat: Row

    @classmethod
    def of(cls, row: Row) -> Counts:
        return cls(row[0], row[1] / UNIT, Ratio(*row[2:8]), Ratio(*row[8:14]), Ratio(*row[14:20]), row[20:])


def count_choices(
    measures: Measures, matches: Sequence[Match], subjects_of: Callable[[int], Sequence[Subject]]
) -> None:
    """Add to each subject's row of `Counts` what these games show."""
    lists = [offered for match in matches for offered in match.offered]
    if not lists:
        return
    widths = np.fromiter(map(len, lists), np.int64, len(lists))
    numbers = np.fromiter(itertools.chain.from_iterable(lists), np.int64, int(widths.sum()))
    flat = itertools.chain.from_iterable(event for match in matches for event in match.events)
    seats, taken = np.fromiter(flat, np.int64, 2 * len(lists)).reshape(-1, 2).T
    actions = np.unique(numbers, return_counts=True)[0]
    subjects, columns = _columns([subjects_of(number) for number in actions.tolist()])
    if not subjects:
        return

    def pairs(decisions: Array, numbers: Array) -> Array:
        """Each decision with each subject of its action, as one number."""
        found = columns[np.searchsorted(actions, numbers)]
        return np.asarray((decisions[:, None] * len(subjects) + found)[found >= 0])

    decisions = np.arange(len(lists))
    offers, ways = np.unique(pairs(np.repeat(decisions, widths), numbers), return_counts=True)
    shape = (len(matches), len(matches[0].finish.verdicts), len(subjects))
    players = np.repeat(np.arange(shape[0]), [len(match.events) for match in matches]) * shape[1] + seats

    def by_player(pairs: Array) -> Array:
        decision, subject = np.divmod(pairs, shape[2])
        places = (players[decision] * shape[2] + subject)[widths[decision] > 1]
        return np.bincount(places, minlength=shape[0] * shape[1] * shape[2]).reshape(shape)

    offered, took = by_player(offers), by_player(pairs(decisions, taken))
    decision, subject = np.divmod(offers, shape[2])
    shares = np.where(widths[decision] > 1, ways * UNIT // widths[decision], 0)
    won = (np.array([match.finish.verdicts for match in matches]) > 0)[:, :, None]
    takers, passers = took > 0, (offered > 0) & (took == 0)
    rows = [
        np.bincount(subject, minlength=shape[2]),
        np.bincount(subject, shares, shape[2]).astype(np.int64),
        *_ratio(took.sum(1), offered.sum(1)),
        *_ratio((takers & won).sum(1), takers.sum(1)),
        *_ratio((passers & won).sum(1), passers.sum(1)),
        *takers.sum(0),
    ]
    decision, subject = np.divmod(pairs(decisions, taken), shape[2])
    games = players[decision] // shape[1]
    uses = np.bincount(games * shape[2] + subject, minlength=shape[0] * shape[2]).reshape(shape[0], -1)
    sums = zip(uses.sum(0).tolist(), (uses * uses).sum(0).tolist(), strict=True)
    for (table, name), row, use in zip(subjects, np.array(rows).T.tolist(), sums, strict=True):
        measures.add(table, name, row)
        measures.add(uses_table(table), name, use)


def uses_table(table: str) -> str:
    """Return where a table's subjects have the sum and the sum of squares of their uses in a game."""
    return f"uses of {table}"


def uses_per_game(measures: Measures, subject: Subject, games: int) -> Estimate | None:
    """Return how often a subject is taken in a game by all seats together, forced decisions included."""
    total, squares = measures.tables.get(uses_table(subject[0]), {}).get(subject[1], (0, 0))
    return Moments(games, Fraction(total), Fraction(squares)).count_mean()


def count_widths(measures: Measures, matches: Sequence[Match]) -> None:
    """Count how many actions each decision had to choose from."""
    widths = np.array([len(offered) for match in matches for offered in match.offered], np.int64)
    lengths = np.array([len(match.offered) for match in matches], np.int64)
    games, bins = np.repeat(np.arange(len(matches)), lengths), len(CHOICE_BINS)
    places = games * bins + np.searchsorted(CHOICE_BINS, widths, "right") - 1
    counts = np.bincount(places, minlength=len(matches) * bins).reshape(-1, bins)
    # The totals can be too large to square in 64 bits.
    totals = np.bincount(games, widths, len(matches)).astype(np.int64).astype(object)
    rows = _ratio(np.column_stack([counts, totals]), np.repeat(lengths[:, None], bins + 1, 1))
    for name, row in zip([*CHOICE_BINS, "mean"], np.array(rows).T.tolist(), strict=True):
        measures.add("choices", str(name), row)


def _columns(by_action: Sequence[Sequence[Subject]]) -> tuple[list[Subject], Array]:
    """The different subjects, and for each action their places in that list, filled out with -1."""
    places: dict[Subject, int] = {}
    most = max(map(len, by_action))
    rows = [
        [places.setdefault(subject, len(places)) for subject in subjects] + [-1] * (most - len(subjects))
        for subjects in by_action
    ]
    return list(places), np.array(rows, np.int64)


def _ratio(hits: Array, trials: Array) -> list[Array]:
    """The fields of `Ratio`, from a row for each game and a column for each subject."""
    return [
        np.sum(term, 0) for term in (trials > 0, hits, trials, hits * hits, trials * trials, hits * trials)
    ]
