"""Finding what a game deals to its seats, and summing how the holders of each thing fare."""

from __future__ import annotations

import collections
import itertools
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Final, NamedTuple

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of, position_of
from playtable.engine.loading.builds import Build
from playtable.engine.running.backends import Finish
from playtable.playtest.measuring.holdings import Holdings, holdings_in, things_held
from playtable.playtest.measuring.rerun import rules_as_dealt
from playtable.playtest.measuring.rows import UNIT, is_figure, moments_of, observation, table
from playtable.playtest.measuring.subjects import Subjects
from playtable.playtest.running.matches import Match
from playtable.playtest.statistics.estimates import Moments, Ratio
from playtable.playtest.statistics.measures import Measures, Row
from playtable.rules import Game
from playtable.rules.actions.numbering import ActionSpace

_TRIALS: Final = 12
_NOTHING: Final = (0, 0, 0)

_known = weakref.WeakKeyDictionary[ActionSpace, "Deals"]()


@dataclass(frozen=True)
class Family:
    """Things of one kind that seats begin a game with, such as the factions."""

    name: str
    is_secret: bool
    is_single: bool
    """Whether a seat has just one."""


class Holders(NamedTuple):
    """A thing's row, as `count_deal` and `count_kept` lay it out."""

    wins: Ratio
    """Of the seats that held it."""
    par: float
    """How many of those wins an average seat of the same games would have had."""
    copies: Moments
    """At the whole table, in the games that had any."""
    edges: Moments
    """For each game, how far its holders were above the table's mean, in stakes or else in wins."""
    returns: Moments
    scores: Moments

    @classmethod
    def of(cls, row: Row) -> Holders:
        return cls(Ratio(*row[:6]), row[6] / UNIT, *(moments_of(row[at : at + 3]) for at in range(7, 19, 3)))


class Deals:
    """What a game's set-up gives to the seats, as some trial games show it."""

    def __init__(self, game: LoadedGame) -> None:
        build = build_of(game)
        self.values: dict[str, object] = {}
        """The things that were met, by name."""
        self.members: dict[str, list[str]] = {}
        """The names of each family's things, with those that the trials happened not to deal."""
        self.at_start: set[str] = set()
        """The names of those that every seat always begins with."""
        deals, collected, secret, named, counted = [], set(), set(), set(), set()
        for seed in range(_TRIALS):
            rules = _trial(game, seed)
            deals.append(holdings_in(build.schema, rules))
            for held in things_held(build.schema, rules):
                self.values.setdefault(held.name, held.value)
                collected.update([held.family] * held.is_collected)
                counted.update([held.family] * held.is_amount)
                secret.update([held.family] * held.is_secret)
                named.update([held.family] * hasattr(held.value, "__dataclass_fields__"))
        self.families: dict[str, Family] = {}
        for name in dict.fromkeys(itertools.chain(*deals)):
            seen = [deal.get(name, [collections.Counter()]) for deal in deals]
            hands = [hand for deal in seen for hand in deal]
            self.at_start |= set.intersection(*map(set, hands))
            is_single = all(hand.total() == 1 for hand in hands)
            is_side = is_single and name in named - collected and any(hand != hands[0] for hand in hands)
            if is_side or any(deal != seen[0] for deal in seen):
                self.families[name] = Family(name, name in secret, is_single)
            met = sorted({each for hand in hands for each in hand})
            classes = {type(self.values[each]) for each in met}
            cards = Subjects.of(build).cards.items()
            self.members[name] = sorted(
                {*met, *(each for each, card in cards if type(card) in classes - {str, int})}
            )
        singles = [
            name for name, family in self.families.items() if family.is_single and name not in collected
        ]
        for name in self.families.keys() - singles:
            if name in counted or any(_follows_from(name, single, deals) for single in singles):
                del self.families[name]

    @classmethod
    def of(cls, game: LoadedGame) -> Deals:
        action_space = build_of(game).actions.action_space
        if (deals := _known.get(action_space)) is None:
            deals = _known[action_space] = cls(game)
        return deals

    def in_game(self, build: Build, match: Match) -> Holdings:
        """Return what was dealt in a game, as it stood before the first move."""
        if not self.families:
            return {}
        found = holdings_in(build.schema, rules_as_dealt(build, match.seed, match.events))
        return {name: hands for name, hands in found.items() if name in self.families}


def _follows_from(family: str, single: str, deals: Sequence[Holdings]) -> bool:
    """Return whether a seat's one thing of a family settles those of another, as a faction does its kit."""
    kits: dict[str, collections.Counter[str]] = {}
    pairs = [
        (next(iter(own)), deal[family][seat] if family in deal else collections.Counter[str]())
        for deal in deals
        for seat, own in enumerate(deal[single])
    ]
    return all(kits.setdefault(name, kit) == kit for name, kit in pairs) and len(kits) < len(pairs)


def _trial(game: LoadedGame, seed: int) -> Game:
    """Set a game up, with the first answer to each question."""
    state, actions, events = game.start(seed), build_of(game).actions, []
    while (
        state.seat is not None
        and (number := position_of(state).offered[0]) >= actions.action_space.first_answer
    ):
        events.append((state.seat, number))
        state.apply(actions[number])
    # Any move will do to stop before.
    return rules_as_dealt(build_of(game), seed, [*events, (0, -1)] if state.seat is not None else events)


def holders_of(hands: Sequence[collections.Counter[str]]) -> dict[str, list[int]]:
    """Return the seats that hold each thing of a family."""
    found: dict[str, list[int]] = {}
    for seat, hand in enumerate(hands):
        for name in hand:
            found.setdefault(name, []).append(seat)
    return found


def count_deal(measures: Measures, dealt: Holdings, finish: Finish) -> None:
    """Add how the holders of each thing fared and, where each seat has one, how they fared against others."""
    for family, hands in dealt.items():
        for name, row in _rows(hands, finish):
            measures.add(table("dealt", family), name, row)
        if all(hand.total() == 1 for hand in hands):
            won = {
                name: [finish.verdicts[seat] > 0 for seat in seats]
                for name, seats in holders_of(hands).items()
            }
            for (name, own), (other, theirs) in itertools.permutations(won.items(), 2):
                row = (1, int(any(own)), int(any(theirs)), int(all(own) and all(theirs)))
                measures.add(table("match-ups", family), table(name, other), row)


def count_kept(measures: Measures, before: Holdings, after: Holdings, finish: Finish) -> None:
    """Add what the seats held at a game's start and at its end, and how those who ended with it fared."""
    measures.add("figures", "inventories", observation(1))
    for family, hands in before.items():
        for name, copies in sum(hands, collections.Counter[str]()).items():
            measures.add(table("begun with", family), name, [copies])
    for family, hands in after.items():
        for name, row in _rows(hands, finish):
            measures.add(table("ended with", family), name, row)


def count_winning_texts(measures: Measures, dealt: Holdings, finish: Finish, texts: Iterable[str]) -> None:
    """Add the words in which the rules announced each thing's wins, by which its side can be named."""
    for family, hands in dealt.items():
        for name, seats in holders_of(hands).items() if all(hand.total() == 1 for hand in hands) else ():
            for text in {"", *texts}:
                measures.add(
                    table("announced", family), table(name, text), [1, finish.verdicts[seats[0]] > 0]
                )


def _rows(hands: Sequence[collections.Counter[str]], finish: Finish) -> Iterator[tuple[str, Row]]:
    won = [verdict > 0 for verdict in finish.verdicts]
    payoffs = finish.stakes or won
    mean_win, mean_payoff = fmean(won), fmean(payoffs)
    for name, seats in holders_of(hands).items():
        wins, count = sum(won[seat] for seat in seats), len(seats)
        own = fmean(payoffs[seat] for seat in seats)
        score = fmean(finish.scores[seat] for seat in seats) if finish.scores else float("inf")
        yield (
            name,
            (
                *Ratio(1, wins, count, wins * wins, count * count, wins * count),
                round(count * mean_win * UNIT),
                *observation(sum(hands[seat][name] for seat in seats)),
                *observation(own - mean_payoff),
                *(observation(own) if finish.stakes else _NOTHING),
                *(observation(score) if is_figure(score) else _NOTHING),
            ),
        )
