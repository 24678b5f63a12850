"""Explaining why a table waits after an edit of its rules."""

from __future__ import annotations

from typing import Final, NamedTuple

from playtable.server.tables.match import Match, Move
from playtable.server.workers.pool import Failure

_UNDO: Final = "Nothing is lost: undo the edit, and the game comes back."


class Blocker(NamedTuple):
    """Why play waits."""

    text: str
    is_error: bool = False
    """Whether the rules are broken, and not merely different."""
    playable: int | None = None
    """How many of the actions the new rules allow, if a new table could go on from there."""


def after_edit(match: Match, moves: list[Move], played: int, stopped: str | None) -> Blocker:
    """Explain a `reload` job that played only so many of the moves, or that ended the game."""
    if stopped in (None, "over"):
        text = f"Under the new rules, the game would be over after {played} of its {len(moves)} actions."
        return Blocker(f"{text} {_UNDO}", playable=played)
    move = moves[played]
    action = f'action {played + 1} of {len(moves)}, "{move.action}" by {match.seats[move.seat].name}'
    if stopped == "illegal":
        return Blocker(f"The new rules do not allow {action}. {_UNDO}", playable=played)
    return Blocker(f"The new rules fail on {action}. Play waits until this is mended.\n\n{stopped}", True)


def after_divergence(match: Match, version: str, failure: Failure, is_watched: bool) -> Blocker:
    """Explain why the rules, at this version, do not replay a table as it was stored."""
    # The rules' own error may name a secret, and this game may yet go on.
    cause = failure.trace if is_watched or failure.is_safe_to_show else "They now fail on it."
    if match.rules_version == version:
        advice = "All their chance must come from the game's own dice and shuffles."
        return Blocker(f"The rules do not play this game the same way twice. {cause} {advice}", True)
    if match.result is not None:
        return Blocker(
            "The rules have changed since this game ended, so it cannot be shown until the earlier ones "
            "come back. Its result and its record are kept."
        )
    return Blocker(
        f"The rules have changed since this game began, and no longer replay it. {cause} "
        "Nothing is lost: it resumes if the earlier rules come back."
    )
