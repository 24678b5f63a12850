"""Finding the moves, cards and tiles that bots shun or seize.

One stands out only if a widened interval lies wholly past a threshold, so a real but slight preference
is no alarm, however many games are played.
"""

from __future__ import annotations

import dataclasses
import itertools
import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Final, Literal

from playtable.playtest.balance.figures import Choice, Finding
from playtable.playtest.balance.reading import FigureReader
from playtable.playtest.measuring.choices import Counts
from playtable.playtest.wording import capitalised, counted, listed, percent

if TYPE_CHECKING:
    from playtable.playtest.balance.report import BalanceReport

CHOICE_RISK: Final = 0.01
"""Their part of the report's risk of a false alarm."""

_SHUNNED: Final = 0.5
"""Of the rate that chance gives. Bots take anything once a game is decided, so none is ever 0."""
_SHUNNED_BY_WINNERS: Final = 0.75
_SEIZED: Final = 0.4
"""Of the way from that rate to always."""
_SEIZED_BY_WINNERS: Final = 0.1
_BETTER: Final = 0.1
"""How much more often than their seats takers must win, or less often, for it to count."""

_UNLIKE_FELLOWS: Final = 0.03

_DECLINING: Final = ("pass", "end", "end-turn", "resign", "answer skip", "answer done")
"""That bots seldom make these moves is no news."""
_UNJUDGED: Final = ("cell", "piece")
"""Where these lie decides their use, and not what they are."""
_MOST_NAMED: Final = 8
_FEW_TAKERS: Final = 10

_CAUTION: Final = "How takers fare is a link, not a cause: change it and compare to be sure."


def with_verdicts(reader: FigureReader, by_preference: bool) -> tuple[Choice, ...]:
    """Return the same choices, each marked if the bots' preferences show it to be dead or dominant."""
    if not by_preference:
        return tuple(reader.choices)
    choices = reader.choices
    tested = [choice for choice in choices if choice.offered and choice.kind not in _UNJUDGED]
    z = reader.z(CHOICE_RISK, 2 * len(tested))
    moves = {choice.move: choice for choice in tested if choice.kind == "move"}
    verdicts = {choice: _verdict(choice, choices[choice], moves.get(choice.move), z) for choice in tested}
    return tuple(dataclasses.replace(choice, verdict=verdicts.get(choice)) for choice in choices)


def choice_findings(report: BalanceReport, reader: FigureReader) -> Iterator[Finding]:
    """Yield the findings about dead and dominant moves, cards and tiles."""
    yield from _by_preference(report.choices, reader.bots, report.measured_games)
    if reader.series.lineup.is_random:
        yield from _by_results(reader)


def _by_results(reader: FigureReader) -> Iterator[Finding]:
    """Yield the findings of random play.

    Random players prefer nothing, so a card shows only in how its takers fare beside its fellows'.
    """
    choices = reader.choices
    tested = [choice for choice in choices if choice.kind not in _UNJUDGED and choice.takers]
    z, edges = reader.z(CHOICE_RISK, len(tested)), dict[tuple[str, str, str], list[float]]()

    def family(choice: Choice) -> tuple[str, str, str]:
        return choice.kind, choice.move, choice.argument

    for choice in tested:
        edge = choices[choice].takers.hits / choice.takers - (choice.seat_win_rate or 0)
        edges.setdefault(family(choice), []).append(edge)
    found: dict[str, list[Choice]] = {"dominant": [], "dead": []}
    for choice in tested:
        takers = choices[choice].takers.rate(z)
        if len(edges[family(choice)]) >= 3 and takers and takers.low is not None and takers.high is not None:
            usual = (choice.seat_win_rate or 0) + statistics.median(edges[family(choice)])
            if takers.low > usual + _UNLIKE_FELLOWS or takers.high < usual - _UNLIKE_FELLOWS:
                found["dominant" if takers.value > usual else "dead"].append(choice)
    for topic, words in (("dominant", "Dominant or just strong?"), ("dead", "Dead or just weak?")):
        if group := found[topic]:
            how = "more" if topic == "dominant" else "less"
            lines = [
                f'"{_action(each)}": its takers win {percent(each.taker_win_rate)}, where par is '
                f"{percent(each.seat_win_rate)}."
                for each in group[:_MOST_NAMED]
            ]
            headline = f"{words} Players who choose {_quoted(map(_action, group))} win {how}"
            detail = "\n".join([*lines, f"Played by random. {_CAUTION}"])
            yield Finding("note", topic, tuple(dict.fromkeys(each.name for each in group)), headline, detail)


def _by_preference(choices: Sequence[Choice], bots: str, games: int) -> Iterator[Finding]:
    """Yield the findings about what searching bots shun or seize, and what is never legal."""
    for topic in ("dominant", "dead"):
        found = [choice for choice in choices if choice.verdict == topic]
        for kind, group in itertools.groupby(found, lambda choice: choice.kind):
            ranked = sorted(group, key=_preference, reverse=topic == "dominant")
            yield _finding(topic, kind, ranked, bots)
    for kind in ("card", "move"):
        if names := [choice.name for choice in choices if choice.kind == kind and not choice.ever_legal]:
            # The rules may deal a card that nobody ever chooses, so this is no sure fault.
            detail = (
                f"Not legal once in {counted(games, 'game')} with {bots}. "
                f"If players are meant to choose it, that is a dead {kind}: check what the rules ask for it."
            )
            yield Finding("note", "dead", tuple(names), f"Never on offer: {_quoted(names)}", detail)


def _preference(choice: Choice) -> float:
    return choice.taken / choice.offered / (choice.chance_rate or 1)


def _verdict(
    choice: Choice, counts: Counts, move: Choice | None, z: float
) -> Literal["dead", "dominant"] | None:
    taking, takers = counts.taking.rate(z), counts.takers.rate(z)
    assert taking and taking.low is not None and taking.high is not None and choice.chance_rate is not None
    # A card is not blamed or praised for what bots think of its whole move.
    liking = 1.0 if move is None or choice.kind == "move" else _preference(move)
    chance = min(1.0, choice.chance_rate * liking)
    do_better = do_worse = False
    if takers and takers.low is not None and takers.high is not None and choice.seat_win_rate is not None:
        do_better = takers.low > choice.seat_win_rate + _BETTER
        do_worse = takers.high < choice.seat_win_rate - _BETTER
    if taking.high < chance * (_SHUNNED_BY_WINNERS if do_worse else _SHUNNED):
        return None if choice.kind == "move" and choice.name in _DECLINING else "dead"
    needed = _SEIZED_BY_WINNERS if do_better else _SEIZED
    if chance < 0.7 and taking.low > chance + needed * (1 - chance) and not do_worse:
        return "dominant"
    return None


def _has_telling_wins(choice: Choice) -> bool:
    """Return whether its takers' wins say anything. In a game for a score, every game may be won."""
    return choice.takers >= _FEW_TAKERS and choice.seat_win_rate not in (0, 1)


def _quoted(names: Iterable[str]) -> str:
    return listed([f'"{name}"' for name in dict.fromkeys(names)], _MOST_NAMED)


def _action(choice: Choice) -> str:
    if choice.kind == "move":
        return choice.name
    words = (choice.move, choice.argument if choice.kind == "number" else "", choice.name)
    return " ".join(filter(None, words))


def _finding(topic: str, kind: str, choices: Sequence[Choice], bots: str) -> Finding:
    names = tuple(dict.fromkeys(choice.name for choice in choices))
    actions = _quoted(map(_action, choices))
    verb = "seldom choose" if topic == "dead" else "strongly favour"
    # What a game calls a card may be a number, but most numbers are columns or amounts.
    is_card = kind == "card" or (kind == "number" and all("card" in each.argument for each in choices))
    if is_card:
        headline = f"{capitalised(topic)} card{'' if len(names) == 1 else 's'}? Bots {verb} {actions}"
    else:
        headline = f"Bots {verb} {actions}"
    lines = [
        f'"{_action(choice)}": taken {percent(choice.take_rate)} of the times offered, against '
        f"{percent(choice.chance_rate)} by chance"
        + (
            f"; its takers win {percent(choice.taker_win_rate)}, and par is {percent(choice.seat_win_rate)}."
            if _has_telling_wins(choice)
            else "."
        )
        for choice in choices[:_MOST_NAMED]
    ]
    detail = "\n".join([*lines, f"Played by {bots}. {_CAUTION}"])
    return Finding("warning" if is_card else "note", topic, names, headline, detail)
