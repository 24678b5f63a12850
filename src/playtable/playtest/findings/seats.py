"""Findings about who wins: an advantage for a seat, or how the whole table fares if all share one fate."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Final, TypeVar

from playtable.playtest.balance.figures import Finding
from playtable.playtest.balance.reading import FigureReader
from playtable.playtest.report import Performance
from playtable.playtest.statistics.estimates import Moments
from playtable.playtest.wording import amount, capitalised, listed, percent

if TYPE_CHECKING:
    from playtable.playtest.balance.report import BalanceReport

T = TypeVar("T")

_RISK: Final = 0.015
"""Their part of the report's risk of a false alarm."""

_SLIGHT_EDGE: Final = 0.02
"""A smaller edge in win rate is only a note."""
_SLIGHT_STAKE: Final = 0.04
"""The same for stakes, as a part of their root mean square."""
_CLEARLY_WORSE: Final = 1.5
"""A disadvantage is the finding, in place of an advantage, if it is this many times as large."""


def seat_findings(report: BalanceReport, reader: FigureReader) -> Iterator[Finding]:
    """Yield the findings about seats, or about the difficulty of a game that all win or lose together."""
    if report.together:
        yield _difficulty(report, reader)
        return
    if len(report.by_bot) > 1:
        shares = listed([f"{bot.name} wins {percent(bot.win_rate)}" for bot in report.by_bot])
        detail = "The bots took turns in every seat." if report.rotate else "Each bot kept its seat."
        if report.by_bot[0].mean_return:
            detail += f" Mean returns: {_figures(report.by_bot)}."
        yield Finding("fact", "bots", (), f"{shares} of games", detail)
        if not report.rotate:
            detail = f"Each of {reader.bots} kept its seat. Let them rotate, or use one bot for all."
            yield Finding("note", "seats", (), "A better seat cannot be told from a better bot", detail)
            return
    yield from _advantages(report, reader)


def _difficulty(report: BalanceReport, reader: FigureReader) -> Finding:
    seat, parts = report.by_seat[0], []
    if not report.is_for_score or (seat.wins < report.games and report.draws < report.games):
        parts.append(f"win {percent(seat.win_rate)} of games")
    if seat.mean_return:
        parts.append(f"gain {amount(seat.mean_return)} a game")
    elif report.table_score:
        parts.append(f"score {amount(report.table_score)}")
    together = "All seats win or lose together. " if report.players > 1 else ""
    headline = f"The bots {listed(parts or ['play for a score that has no mean'])}"
    return Finding(
        "fact", "difficulty", (), headline, f"{together}Played by {reader.bots}; people may do better."
    )


def _figure(who: Performance) -> str:
    return amount(who.mean_return) if who.mean_return else percent(who.win_rate)


def _figures(performances: Sequence[Performance]) -> str:
    return listed([f"{_figure(who)} for {who.name}" for who in performances], most=8)


def _advantages(report: BalanceReport, reader: FigureReader) -> Iterator[Finding]:
    """Test each seat's edge: its win or its stake, less the table's mean. For two, that is a sign test."""
    seats, first, tested = report.by_seat, reader.first_seat(), reader.edges()
    has_stakes = reader.tally.has_stakes
    z = reader.z(_RISK, (1 if len(seats) == 2 else len(seats)) + (first is None))
    clear = {who: edge for who, edge in tested.items() if abs(edge.total) > z * math.sqrt(edge.squares)}
    opening = clear.pop("first", None)
    detail = f"{'Mean returns' if has_stakes else 'Wins'} with {reader.bots}: {_figures(seats)}."
    par = f"Par is {percent(sum(report.wins) / report.players / report.games)}."
    if has_stakes:
        par = f"Par is {sum(seat.mean_return.value for seat in seats if seat.mean_return) / len(seats):z.3g}."

    def finding(names: Sequence[str], claim: str, edge: Moments, kind: str, detail: str) -> Finding:
        return Finding(
            "note" if is_slight(edge, has_stakes) else "warning",
            "seats",
            tuple(names),
            f"{capitalised(claim)}: a {kind} {'advantage' if edge.total > 0 else 'disadvantage'}",
            f"{detail} {par} That is too uneven for chance.",
        )

    if clear:
        named = most_unlike_the_rest(
            {int(who): float(edge.total / edge.count) for who, edge in clear.items()}
        )
        kind = "first-player" if named == [first] else "seat"
        claim = _claim([seats[seat] for seat in named], has_stakes)
        yield finding([seats[seat].name for seat in named], claim, clear[str(named[0])], kind, detail)
    if opening and first is None:  # Otherwise it is that seat's own edge.
        claim = f"the first player wins {percent(report.first_player_win_rate)} of games"
        if has_stakes:
            claim = f"the first player gains {amount(opening.mean())} a game, beside the table's mean"
        varies = f"The seat that acts first varies from game to game. Played by {reader.bots}."
        yield finding(["the first player"], claim, opening, "first-player", varies)
    elif not any(report.wins):
        yield Finding("fact", "seats", (), "No game had a winner", f"Played by {reader.bots}.")
    elif not clear:
        if (games := tested.get("0", Moments()).count) < report.games:
            detail += f" Only {games:,} of the games were tested, so a small edge could still be there."
        else:
            detail += " An edge about as large as those margins could still be there."
        yield Finding("fact", "seats", (), "No seat has a clear advantage", f"{detail} {par}")


def is_slight(edge: Moments, has_stakes: bool) -> bool:
    """Return whether an edge over the table's mean, though real, is too small to warn of."""
    slight = _SLIGHT_STAKE * math.sqrt(edge.squares / edge.count) if has_stakes else _SLIGHT_EDGE
    return abs(edge.total / edge.count) < slight


def most_unlike_the_rest(edges: Mapping[T, float]) -> list[T]:
    """Return those whose edges stand out furthest on one side, the furthest first."""
    best, worst = max(edges.values()), min(edges.values())
    furthest = worst if -worst > _CLEARLY_WORSE * best else best
    return sorted(
        (who for who, edge in edges.items() if edge / furthest > 0.5), key=lambda who: -abs(edges[who])
    )


def _claim(seats: Sequence[Performance], has_stakes: bool) -> str:
    verb, unit = ("gain", "a game") if has_stakes else ("win", "of games")
    if len({_figure(seat) for seat in seats}) == 1:
        names = listed([seat.name for seat in seats])
        return f"{names} {verb}{'s' * (len(seats) == 1)} {_figure(seats[0])} {unit}"
    return f"{listed([f'{seat.name} {verb}s {_figure(seat)}' for seat in seats])} {unit}"
