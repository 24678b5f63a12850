"""Finding, exporting and deleting stored tables, from outside a server. One may be running meanwhile."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from playtable.engine.arguments import quoted
from playtable.errors import UsageError, suggest
from playtable.server.storage import queries
from playtable.server.storage.database import transaction
from playtable.server.storage.queries import Listing
from playtable.server.tables.match import Data

_STATUSES: Final = ("playing", "over", "stopped")
_DELETED_AT_ONCE: Final = 100
"""A running server's moves wait for each transaction, so those are kept short."""


class Filter(NamedTuple):
    """Which tables are meant. A table must fit every part that is given."""

    ids: Sequence[str] = ()
    """Ids, their beginnings, or tables' links."""
    game: str | None = None
    status: str | None = None
    played_before: float | None = None


def find(database: str | None, wanted: Filter) -> list[Listing]:
    """Return the tables that fit, the least recently played first.

    Raises:
        UsageError: If the database cannot be opened, or an id, game or status names nothing.
    """
    if wanted.status not in (None, *_STATUSES):
        raise UsageError(f"A table is playing, over or stopped, not {quoted(wanted.status)}.")
    with transaction(database) as connection:
        stored = queries.all_listings(connection)
    games = {table.summary["game"] for table in stored}
    if wanted.game is not None and wanted.game not in games:
        raise UsageError(
            f"No stored table is of {quoted(wanted.game)}. {suggest(wanted.game, sorted(games))}"
        )
    ids = {_whole_id(given, stored) for given in wanted.ids}
    return [
        table
        for table in stored
        if (not ids or table.id in ids)
        and wanted.game in (None, table.summary["game"])
        and wanted.status in (None, table.status)
        and (wanted.played_before is None or table.updated < wanted.played_before)
    ]


def _whole_id(given: str, stored: list[Listing]) -> str:
    start = given.partition("#")[0].strip("/ ").rpartition("/")[2]
    found = [table.id for table in stored if start and table.id.startswith(start)]
    if len(found) != 1:
        problem = f"{len(found)} tables begin with" if found else "There is no table"
        raise UsageError(f"{problem} {quoted(start)}. `playtable tables` lists them.")
    return found[0]


def records_of(database: str | None, tables: Sequence[Listing]) -> Iterator[Data]:
    """Yield each table's record, with all that was said at it. A record holds the seed."""
    with transaction(database) as connection:
        for table in tables:
            if (match := queries.match_of(connection, table.id)) is not None:
                record = match.full_record()
                record["table"] |= {
                    "id": match.id,
                    "game": match.setup.game,
                    "status": match.status,
                    "feedback": list(match.feedback.values()),
                    "notes": match.notes,
                    "chat": match.talk,
                    "earlier_records": match.kept,
                }
                yield record


def delete(database: str | None, tables: Sequence[Listing]) -> int:
    """Delete those of the tables that have not been played since they were found, and return how many."""
    deleted = 0
    with transaction(database) as connection:
        for start in range(0, len(tables), _DELETED_AT_ONCE):
            deleted += queries.delete_tables(connection, tables[start : start + _DELETED_AT_ONCE])
            connection.commit()
        queries.delete_leftovers(connection)
    return deleted
