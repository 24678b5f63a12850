"""Reading stored tables as plain data, for reports and for export."""

from __future__ import annotations

from typing import Any, Final

import sqlalchemy as sa

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.loading.rules_version import digest_of
from playtable.server.games.identity import GameIdentity
from playtable.server.storage import queries
from playtable.server.storage.database import transaction
from playtable.server.tables.match import Match

_BATCH: Final = 200


def finished_tables(
    database: str | None = None, game: LoadedGame | str | None = None, *, with_notes: bool = False
) -> list[dict[str, Any]]:
    """Return every table that has ended, oldest first, ready for JSON.

    Each says how it was `interrupted`, if it was: `abandoned`, `conceded`, `seat changed`, `timed out`,
    `bot failed` or `unfinished`.

    Args:
        database: As `serve --database` takes it. By default, the one that `serve` uses.
        game: Only the tables of this game. A name takes those of every project that has a game so named.
        with_notes: Whether to add the unfinished tables at which somebody has left a note or a rating.

    Raises:
        UsageError: If there is no such database, or it cannot be opened.
    """
    with transaction(database) as connection:
        name, listings = _listed(connection, game, with_notes)
        matches = (queries.match_of(connection, table.id) for table in listings)
        return [_account_of(match) | name for match in matches if match is not None]


def tables_in_brief(database: str | None, game: LoadedGame) -> list[dict[str, Any]]:
    """Return what a report needs of a game's `finished_tables`, notes included, at a small part of the cost.

    Each has its `length`. Unless it has notes, its `record` holds only the options.
    """
    accounts = []
    with transaction(database) as connection:
        name, listings = _listed(connection, game, True)
        for start in range(0, len(listings), _BATCH):
            batch = listings[start : start + _BATCH]
            outlines = queries.outlines_of(connection, [table.id for table in batch])
            for table in batch:
                if match := outlines.get(table.id) or queries.match_of(connection, table.id):
                    record = {} if match.notes else {"record": {"options": match.opening["options"]}}
                    accounts.append(_account_of(match) | name | record | {"length": table.summary["step"]})
    return accounts


def _listed(
    connection: sa.Connection, game: LoadedGame | str | None, with_notes: bool
) -> tuple[dict[str, str], list[queries.Listing]]:
    """Return the name to put in each account, if any, and the tables that are wanted."""
    identity = None
    if isinstance(game, LoadedGame):
        identity = GameIdentity(game.name, build_of(game).source.reference, digest_of(game))
    noted = queries.noted_tables(connection) if with_notes else set()
    listings = [
        table
        for table in queries.all_listings(connection)
        if table.status == "over" or table.id in noted
        if (identity.has(table.summary) if identity else game in (None, table.summary["game"]))
    ]
    return {"game": identity.name} if identity else {}, listings


def _interruption_of(match: Match) -> str | None:
    """Say what, if anything, makes a table's result a poor measure of the game."""
    at_random = {move.at_random for move in match.moves}
    reasons = {
        "unfinished": match.result is None,
        "abandoned": match.result is not None and match.result["outcome"] == "abandoned",
        "conceded": match.seating.conceded,
        "seat changed": any(handover["to"] != "claimant" for handover in match.handovers),
        "timed out": "timed_out" in at_random,
        "bot failed": "bot_failed" in at_random,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def _account_of(match: Match) -> dict[str, Any]:
    return {
        "game": match.setup.game,
        "rules_version": match.rules_version,
        "edited": match.is_edited or match.rules_version != match.setup.rules_version,
        "interrupted": _interruption_of(match),
        "started": match.setup.at,
        "finished": match.updated,
        "seats": [
            {"kind": "person", "name": seat.name, "bot": None}
            if seat.bot is None or place in match.seating.last_names
            else {"kind": "bot", "name": seat.name, "bot": seat.spec}
            for place, seat in enumerate(match.seats)
        ],
        "result": match.result,
        "record": match.full_record(),
        "feedback": [match.feedback[key] for key in sorted(match.feedback)],
        "notes": match.notes,
    }
