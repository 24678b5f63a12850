"""Reading the games that people have finished, as plain data."""

from __future__ import annotations

from typing import Any

from playtable.server.storage import queries
from playtable.server.storage.database import open_database
from playtable.server.tables.match import Match


def finished_tables(database: str | None = None, game: str | None = None) -> list[dict[str, Any]]:
    """Every table that reached a result, oldest first, ready for JSON.

    Args:
        database: As `serve --database` takes it. By default, the one that `serve` uses.
        game: Only tables of this game, by its `LoadedGame.name`.
    """
    engine = open_database(database, create=False)
    try:
        with engine.connect() as connection:
            return [_account_of(match) for match in queries.finished_matches(connection, game)]
    finally:
        engine.dispose()


def _account_of(match: Match) -> dict[str, Any]:
    return {
        "game": match.setup.game,
        "rules_version": match.rules_version,
        "edited": match.is_edited or match.rules_version != match.setup.rules_version,
        "started": match.setup.at,
        "finished": match.updated,
        "seats": [
            {"kind": "person" if seat.bot is None else "bot", "name": seat.name, "bot": seat.spec}
            for seat in match.seats
        ],
        "result": match.result,
        "record": match.full_record(),
        "feedback": [match.feedback[seat] for seat in sorted(match.feedback)],
    }
