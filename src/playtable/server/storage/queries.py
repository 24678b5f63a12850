"""Every statement that reads or writes tables. Each function is part of its caller's transaction."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Collection, Iterator
from typing import Any, Final, NamedTuple
from urllib.parse import quote

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from playtable.server.storage.schema import (
    browsers,
    events,
    heartbeat,
    listings,
    outages,
    presence,
    tables,
    uploads,
)
from playtable.server.tables.match import Data, Event, Match, Setup
from playtable.server.tables.seating import Seat

_DAY: Final = 86_400
_LATE_SECONDS: Final = 1
"""A heartbeat that is later than this marks an outage."""

_ADVANCE: Final = tables.update().where(
    tables.c.id == sa.bindparam("table"), tables.c.revision == sa.bindparam("expected")
)
_ADD_EVENT: Final = events.insert()
# As one row, since SQLite's driver takes Python's lock from the event loop again for each.
_REVISIONS: Final = sa.select(
    sa.func.aggregate_strings(tables.c.id + " " + sa.cast(tables.c.revision, sa.String), " ")
).where(tables.c.id.in_(sa.bindparam("ids", expanding=True)))
_OTHERS: Final = sa.select(presence.c.seats).where(
    presence.c.process != sa.bindparam("process"), presence.c.expires > sa.bindparam("now")
)


class Listing(NamedTuple):
    """A table as a list shows it."""

    id: str
    status: str
    updated: float
    summary: Data
    hidden_at: float | None = None
    """When a browser put it away."""


def _put(connection: sa.Connection, table: sa.Table, **row: Any) -> None:
    """Insert a row, or replace the one with its key."""
    insert = sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
    connection.execute(insert.values(row).on_conflict_do_update(index_elements=table.primary_key, set_=row))


def _derived(match: Match) -> Data:
    """Return the columns of a table's row that follow from its events."""
    return {
        "revision": match.revision,
        "status": match.status,
        "updated": match.updated,
        "summary": match.summary(),
        "wake_at": match.wake_at,
    }


def add_match(connection: sa.Connection, match: Match) -> None:
    setup = match.setup
    row = {"id": match.id, "game": quote(setup.game), "setup": dataclasses.asdict(setup), "created": setup.at}
    connection.execute(tables.insert(), row | _derived(match))
    for browser in {setup.host, *(seat.browser for seat in match.seats)} - {None}:
        _put(connection, listings, browser=browser, table_id=match.id)


def add_event(connection: sa.Connection, after: Match, event: Event, successor: Match | None) -> bool:
    """Store a table's next event. Return False, with nothing stored, if another process has added one."""
    claim = {"table": after.id, "expected": after.revision - 1}
    if not connection.execute(_ADVANCE, claim | _derived(after)).rowcount:
        return False
    connection.execute(_ADD_EVENT, {"table_id": after.id, "number": after.revision, **vars(event)})
    if event.kind in ("join", "transfer"):
        _put(connection, listings, browser=event.data["browser"], table_id=after.id, hidden_at=None)
    if event.kind == "name" or event.data.get("is_named"):
        owner = after.seats[event.data["seat"]].browser
        if len(after.seating.seats_of(owner)) == 1:
            remember_name(connection, str(owner), event.data["name"])
    if successor is not None:
        add_match(connection, successor)
    return True


def rebuild_summaries(connection: sa.Connection) -> None:
    """Work out every table's derived columns again, after a migration."""
    for match in _matches(connection, sa.select(tables.c.id)):
        row = _derived(match) | {"game": quote(match.setup.game)}
        connection.execute(tables.update().where(tables.c.id == match.id).values(row))


def events_since(connection: sa.Connection, match: Match) -> list[Event]:
    query = sa.select(events.c.kind, events.c.data, events.c.request, events.c.at)
    query = query.where(events.c.table_id == match.id, events.c.number > match.revision)
    return [Event(*row) for row in connection.execute(query.order_by(events.c.number))]


def match_of(connection: sa.Connection, table: str) -> Match | None:
    setup = connection.scalar(sa.select(tables.c.setup).where(tables.c.id == table))
    if setup is None:
        return None
    match = _opened(table, setup)
    return match.after(*events_since(connection, match))


def _opened(table: str, setup: Any) -> Match:
    return Match(table, Setup(**setup | {"seats": tuple(Seat(**seat) for seat in setup["seats"])}))


def outlines_of(connection: sa.Connection, ids: Collection[str]) -> dict[str, Match]:
    """Return tables without their ordinary moves, which leaves how each began, was seated and ended.

    A table is left out if it has a note, an undo or a reload, since those refer to its moves.
    """
    later, text = events.alias(), sa.cast(events.c.data, sa.String)
    moves = sa.select(sa.func.max(later.c.number)).where(
        later.c.table_id == tables.c.id, later.c.kind == "move"
    )
    setups = connection.execute(
        sa.select(tables.c.id, tables.c.setup, moves.scalar_subquery()).where(tables.c.id.in_(ids))
    ).all()
    columns = events.c.table_id, events.c.number, events.c.kind, events.c.data, events.c.request, events.c.at
    is_marked = sa.or_(*(text.contains(f'"{key}"') for key in ("timed_out", "bot_failed", "rules_version")))
    is_last = sa.tuple_(events.c.table_id, events.c.number).in_(
        [(table, last or 0) for table, _, last in setups]
    )
    query = sa.select(*columns).where(
        events.c.table_id.in_(ids), (events.c.kind != "move") | is_last | is_marked
    )
    found: dict[str, list[Event]] = {table: [] for table in ids}
    for table, _, *event in connection.execute(query.order_by(events.c.table_id, events.c.number)):
        found[table].append(Event(*event))
    return {
        table: _opened(table, setup).after(*found[table])
        for table, setup, _ in setups
        if not any(event.kind in ("note", "back", "reload") for event in found[table])
    }


def _matches(connection: sa.Connection, ids: sa.Select[Any]) -> Iterator[Match]:
    found = (match_of(connection, table) for table in connection.scalars(ids).all())
    return (match for match in found if match is not None)


def listings_of(connection: sa.Connection, browser: str, most: int) -> list[Listing]:
    """Return all of a browser's unfinished tables, and the latest `most` of the others."""
    query = sa.select(tables.c.id, tables.c.status, tables.c.updated, tables.c.summary, listings.c.hidden_at)
    query = query.join(listings).where(listings.c.browser == browser).order_by(tables.c.updated.desc())
    parts = query.where(tables.c.status == "playing"), query.where(tables.c.status != "playing").limit(most)
    return [Listing(*row) for part in parts for row in connection.execute(part)]


def all_listings(connection: sa.Connection) -> list[Listing]:
    """Return every table, the least recently played first."""
    query = sa.select(tables.c.id, tables.c.status, tables.c.updated, tables.c.summary)
    return [Listing(*row) for row in connection.execute(query.order_by(tables.c.updated))]


def noted_tables(connection: sa.Connection) -> set[str]:
    return set(
        connection.scalars(sa.select(events.c.table_id).where(events.c.kind.in_(["note", "feedback"])))
    )


def overdue_tables(connection: sa.Connection) -> list[str]:
    """Return the tables at which a bot or the clock should have acted by now."""
    return list(connection.scalars(sa.select(tables.c.id).where(tables.c.wake_at < time.time())))


def delete_tables(connection: sa.Connection, doomed: Collection[Listing]) -> int:
    """Delete those of the tables that have not been played since they were listed, and return how many."""
    deleted = 0
    for table in doomed:
        unchanged = tables.delete().where(tables.c.id == table.id, tables.c.updated == table.updated)
        deleted += connection.execute(unchanged).rowcount
    return deleted


def delete_leftovers(connection: sa.Connection) -> None:
    """Delete what only deleted tables needed."""
    # SQLite cascades only if asked, so a DELETE from its shell leaves these behind.
    for child in (events, listings):
        connection.execute(child.delete().where(~sa.exists().where(tables.c.id == child.c.table_id)))
    is_unused = uploads.c.browser.is_(None) & uploads.c.id.not_in(sa.select(tables.c.game))
    connection.execute(uploads.delete().where(is_unused))
    oldest = sa.select(sa.func.coalesce(sa.func.min(tables.c.created), time.time())).scalar_subquery()
    connection.execute(outages.delete().where(outages.c.ended < oldest))


def revisions_of(connection: sa.Connection, ids: Collection[str]) -> dict[str, int]:
    words = (connection.scalar(_REVISIONS, {"ids": ids}) or "").split()
    return dict(zip(words[::2], map(int, words[1::2]), strict=True))


def presence_elsewhere(connection: sa.Connection, process: str) -> list[dict[str, list[int]]]:
    """Return, for each other running process, the seats that are connected to it, by table."""
    return list(connection.scalars(_OTHERS, {"process": process, "now": time.time()}))


def beat(connection: sa.Connection, next_in: float, known_until: float) -> list[tuple[float, float]]:
    """Record a heartbeat, and an outage if it is late. Return the outages that ended after `known_until`."""
    # This takes the row's lock, so that two processes do not both record the outage.
    connection.execute(heartbeat.update().values(id=1))
    at, due = connection.execute(sa.select(heartbeat.c.at, heartbeat.c.due)).one()
    now = time.time()
    if due is not None and now > due + _LATE_SECONDS:
        _put(connection, outages, began=at, ended=now)
    connection.execute(heartbeat.update().values(at=now, due=now + next_in))
    later = outages.select().where(outages.c.ended > known_until).order_by(outages.c.ended)
    return [(began, ended) for began, ended in connection.execute(later)]


def set_hidden(connection: sa.Connection, browser: str, table: str, is_hidden: bool) -> None:
    own = listings.update().where(listings.c.browser == browser, listings.c.table_id == table)
    connection.execute(own.values(hidden_at=time.time() if is_hidden else None))


def count_today(connection: sa.Connection, table: sa.Table) -> int:
    query = sa.select(sa.func.count()).select_from(table).where(table.c.created > time.time() - _DAY)
    return connection.scalar(query) or 0


def remember_name(connection: sa.Connection, browser: str, name: str) -> None:
    _put(connection, browsers, id=browser, name=name)


def name_of(connection: sa.Connection, browser: str) -> str | None:
    name: str | None = connection.scalar(sa.select(browsers.c.name).where(browsers.c.id == browser))
    return name


def add_upload(connection: sa.Connection, key: str, browser: str, name: str, content: bytes) -> None:
    _put(connection, uploads, id=key, browser=browser, name=name, content=content, created=time.time())


def upload_of(connection: sa.Connection, key: str) -> tuple[str, bytes] | None:
    row = connection.execute(sa.select(uploads.c.name, uploads.c.content).where(uploads.c.id == key)).first()
    return None if row is None else (row.name, row.content)


def uploads_of(connection: sa.Connection, browser: str, most: int) -> list[str]:
    query = sa.select(uploads.c.id).where(uploads.c.browser == browser).order_by(uploads.c.created.desc())
    return list(connection.scalars(query.limit(most)))


def disown_upload(connection: sa.Connection, browser: str, key: str) -> None:
    """Take an upload out of its owner's lobby. Its tables go on, so the file stays."""
    mine = uploads.update().where(uploads.c.id == key, uploads.c.browser == browser)
    connection.execute(mine.values(browser=None))


def put_presence(
    connection: sa.Connection, process: str, seats: dict[str, list[int]], expires: float
) -> None:
    _put(connection, presence, process=process, seats=seats, expires=expires)


def remove_presence(connection: sa.Connection, process: str) -> None:
    gone = (presence.c.process == process) | (presence.c.expires < time.time() - _DAY)
    connection.execute(presence.delete().where(gone))


def ping(connection: sa.Connection) -> None:
    connection.execute(sa.select(tables.c.id).limit(1))
