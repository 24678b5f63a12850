"""Findings about the players themselves, and what is withheld when they are not good enough."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final

from playtable.playtest.balance.figures import Finding, Players
from playtable.playtest.wording import capitalised, counted, listed, percent, points

if TYPE_CHECKING:
    from playtable.playtest.balance.report import BalanceReport

_ABOUT_PLAY: Final = (
    "seats",
    "sides",
    "deal",
    "dominant",
    "dead",
    "unused",
    "strong",
    "cards",
    "strategies",
    "luck",
    "draws",
    "counter",
    "leads",
)
"""The topics that say more about the players than about the game, if they cannot play it."""
_MANY_UNFITTED: Final = 0.05


def supported(findings: Iterable[Finding], report: BalanceReport) -> list[Finding]:
    """Return the findings that these players can support, after any doubts about the players."""
    players, findings = report.cast, list(findings)
    if players.cannot_play:
        withheld = [each for each in findings if each.topic in _ABOUT_PLAY]
        return [_cannot_play(players, report), *(each for each in findings if each not in withheld)]
    if not (players.audition and players.audition.is_improving and players.is_trained):
        return findings
    kept = [
        # Better players may yet find a use for a card, and may show a skill that these lack.
        dataclasses.replace(each, level="note") if each.topic == "dead" and each.level == "warning" else each
        for each in findings
        if each.topic != "luck"
    ]
    gain = points(players.audition.late_gain, players.audition.payoff)
    detail = (
        f"Their last third of training gained them {gain}, so they have not found the best play. What is "
        "strong for them is strong, but what they ignore may be good, and a small edge may turn round. No "
        "card is called surely dead, and luck is not judged. Give them longer with --minutes."
    )
    return [Finding("note", "players", (), "The bots were still improving", detail), *kept]


def player_findings(report: BalanceReport) -> Iterator[Finding]:
    """Yield how good the players are, and whether their guesses at the secrets were sound."""
    players = report.cast
    if (audition := players.audition) and players.is_trained:
        detail = f"{players.about} {players.strength}"
        headline = f"The players trained themselves on {counted(audition.training_games, 'game')}"
        yield Finding("fact", "players", (), headline, detail)
    if players.unfitted_samples:
        share = players.unfitted_samples / players.samples
        detail = (
            f"A search plays from guesses at what it has not seen. For {players.unfitted_samples:,} of its "
            f"{players.samples:,} guesses, it found no history that fitted all that it had seen, and took "
            "the nearest. Such a bot overlooks things that a person could deduce."
        )
        headline = f"{percent(share)} of the bots' guesses did not fit what they had seen"
        yield Finding("note" if share > _MANY_UNFITTED else "fact", "samples", (), headline, detail)


def _cannot_play(players: Players, report: BalanceReport) -> Finding:
    seats = [seat for seat in players.against_random if seat.name in players.cannot_play]
    remedy = (
        "Give training longer with --minutes" if players.is_picked else "Leave out --bots to have one trained"
    )
    rest = f"So nothing is said about balance or luck. {remedy}, or seat a script of your own."
    if not seats or len(players.cannot_play) == report.players:
        detail = f"{players.strength} Either the game cannot be won, or they have not found how. {rest}"
        return Finding(
            "warning", "players", players.cannot_play, "The bots cannot play this game", detail.strip()
        )
    names = listed([seat.name for seat in seats])
    wins = listed([f"{percent(seat.share)} as {seat.name}" for seat in seats])
    among = listed([f"{percent(seat.win_rate)} for {seat.name}" for seat in report.by_seat], 8)
    par = percent(sum(report.wins) / report.players / report.games)
    detail = (
        f"Even against random play, {players.bot} wins only {wins}, where par is {par}. "
        f"{capitalised(names)} may be hopeless, or may need a plan that it has not found. Its wins against "
        f"itself, {among}, cannot tell which. {rest}"
    )
    return Finding("warning", "players", players.cannot_play, f"The bots cannot play as {names}", detail)
