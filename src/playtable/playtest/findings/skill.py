"""Findings about skill and luck, from the ladder of bots."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from playtable.playtest.balance.figures import Finding, Ladder
from playtable.playtest.balance.reading import FigureReader
from playtable.playtest.experiments.casting import NOVICE, TRAINED
from playtable.playtest.statistics.estimates import Moments, high_of, low_of, z_for
from playtable.playtest.wording import amount, counted, percent

if TYPE_CHECKING:
    from playtable.playtest.balance.report import BalanceReport

_EARLY: Final = "itself after a few seconds of training"
_TOO_HARD: Final = 0.05
_SHUT_OUT: Final = 0.2
_LUCK_LIMIT: Final = 0.3
"""A game is one of luck if thinking surely gains less than this part of what there is to gain."""
_LUCK_DEVIATIONS: Final = 0.5
"""Or, in a game for a score or stakes, less than this many standard deviations of random play's."""


def skill_findings(report: BalanceReport, reader: FigureReader) -> Iterator[Finding]:
    """Yield the one finding that says how much thinking gains, if the ladder can tell."""
    ladder, results = report.ladder, reader.rung_results()
    if report.choices_per_decision is None or len(report.choices_per_decision.bins) == 1:
        detail = f"In {counted(report.measured_games, 'game')}, no decision had two legal actions."
        yield Finding("warning", "luck", (), "Pure luck: the players never have a choice", detail)
        return
    if ladder is None or len(ladder.rungs) < 2:
        return
    weakest, strongest = ladder.rungs[0], ladder.rungs[-1]
    if skill := _skill_by_payoff(ladder, reader.rung_payoffs()):
        yield skill
        return
    decided = reader.tally.won
    if ladder.even_share is None:
        shown = f"{_named(strongest.bot)} wins {percent(strongest.share)} of games"
        shown += f", and random play {percent(weakest.share)}."
        thinking = sum((result for bot, result in results.items() if bot != weakest.bot), Moments()).share()
        even, most, best = low_of(weakest.share), 1.0, strongest.share
        is_skill = low_of(best) > high_of(weakest.share)
        # Bots that hardly ever win show only that the game is hard.
        can_tell = low_of(thinking) > _TOO_HARD
    else:
        shown = f"{_named(ladder.champion)} takes {percent(weakest.share)} of the wins "
        shown += "against random play, where "
        shown += f"{percent(ladder.even_share)} would be even, and {percent(strongest.share)} against "
        shown += f"{_EARLY if strongest.bot == NOVICE else strongest.bot}."
        thinking, best = sum(results.values(), Moments()).share(), weakest.share
        # Partners share their wins, so the best of them cannot take all.
        even, most = ladder.even_share, decided / max(1, sum(report.wins))
        is_skill = max(low_of(results[weakest.bot].share(z_for(0.01))), low_of(thinking)) > even
        can_tell = 2 * decided > report.games
        # A seat that always wins would hide any skill.
        can_tell &= min(report.wins) > _SHUT_OUT * sum(report.wins) / report.players
    limit = even + _LUCK_LIMIT * (most - even)
    if can_tell and not is_skill and high_of(thinking) < limit:
        detail = f"{shown} More thought gains nothing that can be measured, at least for these bots."
        yield Finding("warning", "luck", (), "It looks like pure luck: skill makes no difference", detail)
    elif can_tell and high_of(best) < limit:
        yield Finding("note", "luck", (), "It is mostly luck: skill makes little difference", shown)
    else:
        headline = "Skill matters" if is_skill else "These games do not show how much skill matters"
        yield Finding("fact", "skill", (), headline, shown)


def _named(bot: str | None) -> str:
    return "The trained bot" if bot == TRAINED else str(bot)


def _skill_by_payoff(ladder: Ladder, payoffs: dict[str, Moments]) -> Finding | None:
    """Judge skill by a shared score or by stakes. Return None where the wins have to tell."""
    weakest, strongest = ladder.rungs[0], ladder.rungs[-1]
    if weakest.payoff is None or strongest.payoff is None:
        return None
    if ladder.champion is None:
        shown = (
            f"{_named(strongest.bot)} scores {amount(strongest.payoff)}, "
            f"and random play {amount(weakest.payoff)}."
        )
        least, most = (
            low_of(strongest.payoff) - high_of(weakest.payoff),
            high_of(strongest.payoff) - low_of(weakest.payoff),
        )
    else:
        shown = (
            f"{_named(ladder.champion)} gains {amount(weakest.payoff)} a game on a table of random players."
        )
        least, most = low_of(weakest.payoff), high_of(weakest.payoff)
    if least > 0:
        return Finding("fact", "skill", (), "Skill matters", shown)
    if ladder.champion is None and len({rung.share.value for rung in ladder.rungs if rung.share}) > 1:
        return None
    if most <= _LUCK_DEVIATIONS * math.sqrt(payoffs[weakest.bot].variance()):
        detail = f"{shown} More thought gains nothing that can be measured, at least for these bots."
        return Finding("warning", "luck", (), "It looks like pure luck: skill makes no difference", detail)
    return Finding("fact", "skill", (), "These games do not show how much skill matters", shown)
