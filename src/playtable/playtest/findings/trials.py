"""Findings by experiment: the cards that are dominant or dead, and the strategies that were found."""

from __future__ import annotations

import dataclasses
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Final

from playtable.playtest.balance.figures import IN_USE, Finding, Strategy, Trial, Trials
from playtable.playtest.balance.reading import FigureReader
from playtable.playtest.findings.outliers import CHOICE_RISK
from playtable.playtest.statistics.estimates import Estimate, high_of, widened
from playtable.playtest.wording import amount, counted, listed, percent, points

if TYPE_CHECKING:
    from playtable.playtest.balance.report import BalanceReport

_RUINOUS: Final = 0.85
"""A card is dominant if doing without it surely costs this part of par,"""
_CRIPPLING: Final = 0.4
_NEARLY_ALWAYS: Final = 0.7
"""or else the lesser part, and it is taken this often when offered."""
_COSTLY: Final = 0.2
_HARMFUL: Final = 0.06
_SHUNNED: Final = 0.5
"""Of the rate that chance gives."""
_MOST_NAMED: Final = 8


def with_trial_verdicts(trials: Trials, strategies: Sequence[Strategy], reader: FigureReader) -> Trials:
    """Return the same trials, each marked if its card is dominant, strong, dead or unused."""
    z, scale = reader.z(CHOICE_RISK, 2 * len(trials.cards)), max(0.0, trials.par - trials.floor)

    # A card that a sound strategy relies on only looks dead to the others.
    sound = [each for each in strategies if high_of(each.results[0]) - trials.floor > (1 - _COSTLY) * scale]
    used = {habit.name for each in sound for habit in each.habits if habit.per_game >= 1}

    def costs(change: Estimate, part: float) -> bool:
        return high_of(widened(change, z)) < -part * scale

    def judged(trial: Trial) -> Trial:
        is_needed = costs(trial.when_barred, _CRIPPLING if trial.take_rate > _NEARLY_ALWAYS else _RUINOUS)
        if is_needed and trial.has_adapted and trial.place == "rival":
            return dataclasses.replace(trial, verdict="dominant")
        if costs(trial.when_barred, _COSTLY) and trial.has_adapted:
            return dataclasses.replace(trial, verdict="strong")
        is_shunned = trial.take_rate < _SHUNNED * trial.chance_rate and trial.takers < IN_USE
        is_shunned = is_shunned and trial.name not in used and not reader.is_imposed(trial.name)
        if is_shunned and costs(trial.when_made_to, _HARMFUL) and _is_among_the_worst(trial, trials.cards):
            # A card that is better than nothing may only lack the company that these bots have not found.
            is_useless = trial.over_nothing is None or costs(trial.over_nothing, 0)
            return dataclasses.replace(trial, verdict="dead" if is_useless else "unused")
        return trial

    return dataclasses.replace(
        trials, cards=tuple(sorted(map(judged, trials.cards), key=lambda t: -t.worth.value))
    )


def _is_among_the_worst(trial: Trial, trials: Sequence[Trial]) -> bool:
    """Return whether a card does worse than its move's middle one. Beside a great card, any is a loss."""
    fellows = [each for each in trials if each.move == trial.move]
    has_margins = all(each.margin for each in fellows)
    results = {
        each.name: each.margin if has_margins and each.margin else each.when_made_to for each in fellows
    }
    middle = statistics.median(each.value for each in results.values())
    return high_of(widened(results[trial.name], 1)) < middle


def trial_findings(report: BalanceReport, reader: FigureReader) -> Iterator[Finding]:
    """Yield what the experiments show about cards and strategies."""
    if report.strategies:
        yield _about_strategies(report.strategies, report, reader)
    if (trials := report.trials) is None:
        return
    found = {
        verdict: [each for each in trials.cards if each.verdict == verdict]
        for verdict in ("dominant", "strong", "dead", "unused")
    }
    who = "a table" if report.together else "a seat"
    par = f"par is {_result(trials, None)}"
    method = f"Each figure is from {counted(trials.games, 'game')} of trained bots, after time to adapt."

    def finding(verdict: str, lines: Sequence[str], headline: str, *more: str) -> Finding:
        names = tuple(each.name for each in found[verdict])
        noun = "card" if all(map(reader.has_face, names)) else "choice"
        headline = headline.format(noun + "s" * (len(names) > 1)) + listed(
            [reader.label(n) for n in names], _MOST_NAMED
        )
        detail = "\n".join([*lines[:_MOST_NAMED], " ".join([*more, method])])
        return Finding(
            "fact" if verdict in ("strong", "unused") else "warning", verdict, names, headline, detail
        )

    def barred(verdict: str) -> list[str]:
        return [
            f"Barred from {reader.label(each.name)}, {who} {_verb(trials)} "
            f"{_result(trials, each.when_barred)}, where {par}. It is taken "
            f"{percent(each.take_rate)} of the times offered."
            for each in found[verdict]
        ]

    def made_to(verdict: str) -> str:
        found[verdict].sort(key=lambda each: (each.margin or each.when_made_to).value)
        results = [
            f"{_result(trials, each.when_made_to)} with {reader.label(each.name)}" for each in found[verdict]
        ]
        outcome = f"{who} {_verb(trials)} {listed(results, _MOST_NAMED)}"
        return f"Made to take one at its first chance, {outcome}, where {par}."

    if found["dominant"]:
        yield finding("dominant", barred("dominant"), "Dominant {}: ", "No way to do without it was found.")
    if found["strong"]:
        yield finding("strong", barred("strong"), "Much depends on ")
    if found["dead"]:
        why = "The bots seldom choose these, and do worse with one than with most of the others"
        if all(each.over_nothing for each in found["dead"]):
            why += ", or with nothing at all"
        if found["dominant"]:
            why += ". Some may only be crowded out, so test again once what is dominant is mended"
        yield finding("dead", [made_to("dead")], "Dead {}: ", f"{why}.")
    if found["unused"]:
        why = (
            "None is shown to be worse than taking nothing, so the loss is that of what it displaces. Each "
            "may be too dear, or may pay only together with others, in a way that these bots have not found."
        )
        yield finding("unused", [made_to("unused")], "No use was found for ", why)
    if not found["dominant"]:
        best = trials.cards[0]
        worth = points(best.worth, trials.payoff)
        detail = f"The most valuable is {reader.label(best.name)}, at {worth}. {method}"
        yield Finding(
            "fact", "cards", (), f"None of {counted(len(trials.cards), 'card')} is dominant", detail
        )


def _verb(trials: Trials) -> str:
    return {"wins": "wins", "stake": "gains", "score": "scores"}[trials.payoff]


def _result(trials: Trials, change: Estimate | None) -> str:
    """Write par, or the result of a seat that is this far from it."""
    if change is None:
        return percent(trials.par) if trials.payoff == "wins" else f"{trials.par:z.3g}"
    ends = [trials.par + (each or 0) for each in (change.value, change.low, change.high)]
    if trials.payoff != "wins":
        return amount(Estimate(*ends))
    return percent(Estimate(*(min(1.0, max(0.0, each)) for each in ends)))


def strategy_in_words(strategy: Strategy, label: Callable[[str], str]) -> str:
    """Write what a strategy takes in a game, such as "Early, 2 Silver; late, 4 Palace"."""
    stages: dict[str, list[str]] = {}
    for habit in strategy.habits:
        stage = "early" if habit.moment < 0.36 else "midway" if habit.moment < 0.62 else "late"
        stages.setdefault(stage, []).append(f"{habit.per_game:.1f} {label(habit.name)}")
    return "; ".join(f"{stage}, {listed(parts, _MOST_NAMED)}" for stage, parts in stages.items())


def _about_strategies(strategies: Sequence[Strategy], report: BalanceReport, reader: FigureReader) -> Finding:
    first, *others = strategies
    word = percent if report.cast.audition and report.cast.audition.payoff == "wins" else amount
    detail = f"In a game, the players take: {strategy_in_words(first, reader.label)}."
    if not others:
        return Finding("fact", "strategies", (), f"One strategy stood out: {first.name}", detail)
    results = listed([f"{word(each.results[0])} for “{each.name}”" for each in others])
    against = "Others get" if report.together else "Against them, others get"
    detail += f" {against} {results}, where par is {word(first.results[0])}."
    return Finding("fact", "strategies", (), f"{len(strategies)} strategies were found", detail)
