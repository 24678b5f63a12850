"""A comparison, laid out for the terminal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from rich.text import Text

from playtable.cli.output.terminal import Row, counted, plain, say, show_table
from playtable.playtest.comparing import wording
from playtable.playtest.comparing.comparison import Change, Comparison

_MOST_LINES: Final = 12


def show_comparison(comparison: Comparison) -> None:
    """Print what differs between two versions, and each figure before and after."""
    games = f": {counted(comparison.games, 'game')} of each version, seed {comparison.seed}"
    say(Text.assemble(plain(comparison.after.title, "bold"), games))
    say(f"Bots: {wording.players_in_words(comparison)}")
    for edit in comparison.edits[:_MOST_LINES]:
        say(f"Changed: {wording.edit_in_words(edit)}")
    if len(comparison.edits) > _MOST_LINES:
        say(f"And {counted(len(comparison.edits) - _MOST_LINES, 'other change')}.")
    if not comparison.edits:
        say("Both versions have the same rules and options.", "yellow")
    if comparison.interrupted:
        say(f"Interrupted after {comparison.games:,} of {comparison.requested_games:,}.", "yellow")
    if not comparison.games:
        return
    uses = wording.uses_of(comparison)
    sections = [_section("Result", wording.results_of(comparison))]
    for heading, kinds in ("Dealt", wording.DEALT), ("Held at the end", ["kept"]):
        rows = wording.rows_of(comparison, kinds)
        sections += [_section(heading, rows[:_MOST_LINES])] if rows else []
    sections += [_section("Played in a game", uses[:_MOST_LINES])] if uses else []
    show_table(sections, figures=True)
    say()
    say("* A clear change. The intervals all hold together, 95 times in 100.", "dim")
    if len(uses) > _MOST_LINES:
        say(
            f"The other {len(uses) - _MOST_LINES:,} moves and cards are in --out FILE.html and --json.", "dim"
        )
    say()
    for verdict in wording.verdicts_on(comparison):
        say(Text.assemble(plain(f"{verdict.headline}. ", "bold"), plain(verdict.detail)))


def _section(heading: str, changes: Sequence[Change]) -> tuple[Row, list[Row]]:
    rows: list[Row] = [
        [
            plain(change.label, "bold" if change.is_clear else ""),
            wording.figure(change, change.before.value),
            wording.figure(change, change.after.value),
            wording.signed(change, change.difference.value),
            wording.span(change),
            "*" if change.is_clear else "",
        ]
        for change in changes
    ]
    return [heading, "Before", "After", "Change", "Interval", ""], rows
