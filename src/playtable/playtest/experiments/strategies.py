"""Telling the league's bots apart by what they take, and playing the distinct ones against each other."""

from __future__ import annotations

import collections
import itertools
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.learning import Push
from playtable.learning.laboratory import Laboratory, Played
from playtable.playtest.balance.figures import Habit, Strategy
from playtable.playtest.experiments.cards import CardExperiments
from playtable.playtest.experiments.results import Payoff, results_of
from playtable.playtest.measuring.subjects import MOVES, Subject, Subjects
from playtable.playtest.statistics.estimates import Estimate
from playtable.playtest.statistics.tally import moments_in
from playtable.playtest.wording import listed

_MOST_STRATEGIES: Final = 4
_UNLIKE: Final = 0.22
"""Two strategies differ if this share of what one takes would have to change to make it the other."""
_HOPELESS: Final = 0.2
"""A strategy is left out if it gets less than this part of par against the players."""
_SELDOM: Final = 0.25
_MOST_HABITS: Final = 8
_GAMES: Final = (48, 1_000)


@dataclass(eq=False)
class _Contender:
    bot: bytes
    origin: str
    barred: tuple[str, ...] = ()
    lacks: str = ""
    result: float = 0.0
    takes: dict[Subject, float] = field(default_factory=dict)
    """How often it takes each thing in a game."""
    moments: dict[Subject, float] = field(default_factory=dict)
    """How far through a game it does so, on average."""

    def distance(self, other: _Contender) -> float:
        own, theirs = (max(sum(each.takes.values()), 1e-9) for each in (self, other))
        subjects = sorted({*self.takes, *other.takes})
        return sum(abs(self.takes.get(s, 0) / own - other.takes.get(s, 0) / theirs) for s in subjects) / 2


def strategies_of(
    lab: Laboratory,
    game: LoadedGame,
    members: Sequence[bytes],
    experiments: CardExperiments,
    together: bool,
    work: float,
    seed: int,
) -> tuple[Strategy, ...]:
    """Return the distinct ways to play that were found, with that of the report's players first.

    Args:
        members: The league, of which the last is the report's players.
    """
    subjects, payoff = Subjects.of(build_of(game)), experiments.payoff
    main = _Contender(members[-1], "The report's players")
    rest = [_Contender(bot, "Found earlier in training") for bot in members[:-1]]
    for each in experiments.adapted:
        label = subjects.label(each.card.name)
        rest.append(_Contender(each.bot, f"Found when barred from {label}", tuple(each.card.keys), label))
    games = int(work / (1 + len(rest) + _MOST_STRATEGIES**2) / experiments.game_seconds)
    games = min(max(games, _GAMES[0]), _GAMES[1])
    games += -games % game.players

    def play(own: _Contender, rival: _Contender, stream: int) -> Played:
        return lab.play(own.bot, rival.bot, games, seed + stream, Push(None, own.barred), rival.barred)

    cards = {card.subject for card in experiments.cards}
    for contender in [main, *rest]:
        played = play(contender, main, 0)
        contender.result = float(results_of(played, payoff, together).mean())
        _note_habits(contender, played, subjects, cards)
    chosen = [main]
    for contender in sorted(rest, key=lambda each: -each.result):
        is_viable = payoff != "wins" or contender.result >= _HOPELESS * main.result
        if (
            is_viable
            and _habits(contender)
            and len(chosen) < _MOST_STRATEGIES
            and min(map(contender.distance, chosen)) > _UNLIKE
        ):
            chosen.append(contender)
    return tuple(
        Strategy(
            name=name,
            origin=own.origin,
            habits=_habits(own),
            results=tuple(
                _estimate(play(own, rival, 1), payoff, together)
                for rival in (chosen[:1] if together else chosen)
            ),
        )
        for own, name in zip(chosen, _names(chosen, subjects), strict=True)
        if all(map(_habits, chosen))
    )


def _note_habits(contender: _Contender, played: Played, subjects: Subjects, cards: set[Subject]) -> None:
    """Count the cards that a bot takes or, in a game without any, its moves."""
    counts, times = collections.Counter[Subject](), collections.defaultdict[Subject, float](float)
    games = list(zip(played.seats.tolist(), played.histories, strict=True))[:200]
    for seat, history in games:
        for step, (actor, number) in enumerate(history.tolist()):
            for subject in subjects.meaning(number).subjects if actor == seat else ():
                if subject in cards if cards else subject[0] == MOVES:
                    counts[subject] += 1
                    times[subject] += step / len(history)
    contender.takes = {subject: count / len(games) for subject, count in sorted(counts.items())}
    contender.moments = {subject: times[subject] / count for subject, count in counts.items()}


def _habits(contender: _Contender) -> tuple[Habit, ...]:
    commonest = sorted(contender.takes.items(), key=lambda each: -each[1])[:_MOST_HABITS]
    habits = [
        Habit("" if table == MOVES else json.loads(table)[1], name, count, contender.moments[table, name])
        for (table, name), count in commonest
        if count >= _SELDOM
    ]
    return tuple(sorted(habits, key=lambda habit: habit.moment))


def _names(chosen: Sequence[_Contender], subjects: Subjects) -> list[str]:
    """Name each strategy for what it takes more than the others do."""
    names: list[str] = []
    for own in chosen:
        others = [each for each in chosen if each is not own]
        excess = {
            subject: (count - usual) / (count + usual + 1) * count**0.5
            for subject, count in own.takes.items()
            for usual in [sum(each.takes.get(subject, 0) for each in others) / max(1, len(others))]
        }
        marks = [subjects.label(name) for _, name in sorted(excess, key=lambda subject: -excess[subject])]
        marks = (
            list(dict.fromkeys([subjects.label(max(own.takes, key=own.takes.__getitem__)[1]), *marks]))
            if marks
            else []
        )
        tries = itertools.chain(
            (listed(marks[:count]) for count in (2, 3, 4)), [f"Strategy {len(names) + 1}"]
        )
        name = next(name for name in tries if name not in names)
        names.append(f"{name}, with no {own.lacks}" if own.lacks else name)
    return names


def _estimate(played: Played, payoff: Payoff, together: bool) -> Estimate | None:
    moments = moments_in(results_of(played, payoff, together))
    return moments.share() if payoff == "wins" else moments.mean()
