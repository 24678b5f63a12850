"""The cards that players choose among, and how they came to be offered and taken in a sample of games."""

from __future__ import annotations

import collections
import dataclasses
import json
import math
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final, Literal

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.playtest.measuring.deals import Deals
from playtable.playtest.measuring.subjects import Subject, Subjects
from playtable.playtest.running.matches import Match

_FEWEST_RECORDS: Final = 3
_FEWEST_WORDS: Final = 6
"""A few plain words, such as four directions, are seldom cards."""
_MOST_CARDS: Final = 80
_LATER: Final = 1.15
"""A card is dearer than another if players first meet it after this many times as many decisions."""
_MOST_OF_THEM: Final = 0.6
_OFTEN: Final = 0.1

Place = Literal["goal", "stepping stone", "rival"]


@dataclass
class Card:
    """A card, under the move by which players first come to it."""

    subject: Subject
    keys: list[str] = field(default_factory=list)
    """Those by which a learner knows it, and no other card. The first is the commonest under that move."""
    offered: int = 0
    taken: int = 0
    by_chance: float = 0.0
    takers: float = 0.0
    """The share of players who ever take it."""
    place: Place = "rival"
    """A goal is on offer only to one who could have anything, so it ought to be the best. A stepping stone is
    passed over when something dearer is on offer."""

    @property
    def name(self) -> str:
        return self.subject[1]

    @property
    def move(self) -> str:
        return str(json.loads(self.subject[0])[1])


@dataclass(frozen=True)
class _Decision:
    offered: frozenset[Subject]
    taken: frozenset[Subject]
    shares: dict[Subject, float]
    """The part of the actions that name each card."""


def has_cards(game: LoadedGame, matches: Iterable[Match]) -> bool:
    """Return whether the players of these games chose among things that are worth an experiment each."""
    subjects = Subjects.of(build_of(game))
    numbers = {number for match in matches for offered in match.offered for number in offered}
    return bool(_tested_tables(subjects, {each for n in numbers for each in _cards_of(subjects, n)}))


def cards_in(
    game: LoadedGame, own: Sequence[Match], random: Sequence[Match], keys_of: Callable[[int], Sequence[str]]
) -> list[Card]:
    """Return the cards of a game.

    Args:
        own: Games of the report's players, which show how each card is used.
        random: Games that reach the ways to a card which those players never take.
    """
    subjects = Subjects.of(build_of(game))
    offers = collections.Counter(n for match in [*own, *random] for each in match.offered for n in each)
    named = {number: _cards_of(subjects, number) for number in offers}
    tables = _tested_tables(subjects, set().union(*named.values()))
    courses = list(_courses(own, named, tables))
    cards = _first_ways([*courses, *_courses(random, named, tables)])
    for course in courses:
        for subject in frozenset().union(*(decision.taken for decision in course)) & cards.keys():
            cards[subject].takers += 1
        for decision in course:
            for subject in decision.offered & cards.keys():
                cards[subject].offered += 1
                cards[subject].taken += subject in decision.taken
                cards[subject].by_chance += decision.shares[subject]
    for card in cards.values():
        card.takers /= max(1, len(courses))
    _find_keys(cards, named, offers, keys_of, Deals.of(game).at_start)
    for table in tables:
        _place([card for card in cards.values() if card.subject[0] == table], courses)
    usable = [card for card in cards.values() if card.keys and card.offered]
    return sorted(sorted(usable, key=lambda card: -card.offered)[:_MOST_CARDS], key=lambda card: card.subject)


def _cards_of(subjects: Subjects, number: int) -> frozenset[Subject]:
    return frozenset(each for each in subjects.meaning(number).subjects if each[0].startswith('["cards"'))


def _tested_tables(subjects: Subjects, met: Iterable[Subject]) -> set[str]:
    names = collections.defaultdict[str, list[str]](list)
    for table, name in met:
        if any(map(str.isalpha, name)):
            names[table].append(name)

    def fewest(table: str) -> int:
        is_record = any(dataclasses.is_dataclass(subjects.cards.get(name)) for name in names[table])
        return _FEWEST_RECORDS if is_record else _FEWEST_WORDS

    # What a suit and a rank are worth is plain, and a trick-taker's players have no say in which they get.
    return {
        table
        for table in names
        if len(names[table]) >= fewest(table) and not any(map(subjects.is_playing_card, names[table]))
    }


def _courses(
    matches: Iterable[Match], named: dict[int, frozenset[Subject]], tables: set[str]
) -> Iterator[list[_Decision]]:
    """Yield the decisions about cards that each player of each game made."""
    for match in matches:
        courses = collections.defaultdict[int, list[_Decision]](list)
        for (seat, number), offered in zip(match.events, match.offered, strict=True):
            ways = collections.Counter(each for n in offered for each in named[n] if each[0] in tables)
            if ways and len(offered) > 1:
                shares = {subject: count / len(offered) for subject, count in ways.items()}
                courses[seat].append(_Decision(frozenset(ways), named[number], shares))
        yield from courses.values()


def _first_ways(courses: Iterable[list[_Decision]]) -> dict[Subject, Card]:
    """Return each card under the move in which most players first meet it: `buy`, and not `play`."""
    firsts = collections.Counter[Subject]()
    for course in courses:
        met: dict[str, Subject] = {}
        for decision in course:
            for subject in sorted(decision.offered):
                met.setdefault(subject[1], subject)
        firsts.update(met.values())
    commonest = {subject[1]: subject for subject in sorted(firsts, key=lambda each: (firsts[each], each))}
    return {subject: Card(subject) for subject in commonest.values()}


def _find_keys(
    cards: dict[Subject, Card],
    named: dict[int, frozenset[Subject]],
    offers: collections.Counter[int],
    keys_of: Callable[[int], Sequence[str]],
    at_start: set[str],
) -> None:
    meanings: dict[str, frozenset[Subject]] = {}
    counts = collections.Counter[str]()
    for number, subjects in named.items():
        for key in keys_of(number):
            meanings[key] = meanings.get(key, subjects) & subjects
            counts[key] += offers[number]
    for card in cards.values():
        keys = sorted(meanings, key=lambda key: (-counts[key], key))
        first = [key for key in keys if card.subject in meanings[key]]
        # A seat that begins with a card must stay free to play it or be rid of it.
        others = [key for key in keys if any(name == card.name for _, name in meanings[key])]
        card.keys = list(dict.fromkeys(first + ([] if card.name in at_start or not first else others)))


def _place(cards: Sequence[Card], courses: Sequence[list[_Decision]]) -> None:
    """Mark the goal and the stepping stones of one move's cards, if those have anything like prices."""
    subjects = frozenset(card.subject for card in cards)
    courses = [[each for each in course if each.offered & subjects] for course in courses]
    waits, company = (collections.defaultdict[Subject, list[float]](list) for _ in range(2))
    for course in courses:
        met = set[Subject]()
        for place, decision in enumerate(course, 1):
            for subject in (decision.offered & subjects) - met:
                waits[subject].append(place)
                company[subject].append(len(decision.offered & subjects) / len(subjects))
            met |= decision.offered
    wait = {subject: statistics.fmean(places) for subject, places in waits.items()}
    # What is rare by chance comes in any company, and what is dear comes with all that is cheaper.
    priced = {subject for subject in wait if statistics.fmean(company[subject]) > _MOST_OF_THEM}
    for card in (card for card in cards if card.subject in wait):
        dearer = {other for other in priced if wait[other] > _LATER * wait[card.subject]}
        latest = max((wait[other] for other in priced), default=math.inf)
        if dearer:
            card.place = "stepping stone" if _is_passed_over(card.subject, dearer, courses) else "rival"
        elif card.subject in priced and wait[card.subject] == latest > _LATER * statistics.median(
            wait.values()
        ):
            card.place = "goal"


def _is_passed_over(subject: Subject, dearer: set[Subject], courses: Sequence[list[_Decision]]) -> bool:
    """Return whether players who have not yet taken a card often take a dearer one beside it instead."""
    balance = 0
    for course in courses:
        for decision in course:
            if subject in decision.offered and decision.offered & dearer:
                balance += bool(decision.taken & dearer) - (subject in decision.taken)
            if subject in decision.taken:
                break
    return balance > _OFTEN * len(courses)
