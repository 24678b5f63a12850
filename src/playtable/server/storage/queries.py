"""Every statement that reads or writes tables. Each function is part of its caller's transaction."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Collection
from typing import Any, Final

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from playtable.server.storage.schema import browsers, events, listings, presence, tables, uploads
from playtable.server.tables.match import Event, Match, Seat, Setup

_DAY: Final = 86_400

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


def _put(connection: sa.Connection, table: sa.Table, **row: Any) -> None:
    """Insert a row, or replace the one with its key."""
    insert = sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
    connection.execute(insert.values(row).on_conflict_do_update(index_elements=table.primary_key, set_=row))


def add_match(connection: sa.Connection, match: Match) -> None:
    setup = match.setup
    row = {"id": match.id, "game": setup.game, "setup": dataclasses.asdict(setup), "revision": 0}
    connection.execute(
        tables.insert(), row | {"status": match.status, "created": setup.at, "updated": setup.at}
    )
    for browser in {setup.host, *(seat.browser for seat in match.seats)} - {None}:
        _put(connection, listings, browser=browser, table_id=match.id)


def add_event(connection: sa.Connection, after: Match, event: Event, successor: Match | None) -> bool:
    """False, with nothing stored, if another process has added an event first."""
    claim = {"table": after.id, "expected": after.revision - 1, "revision": after.revision}
    if not connection.execute(_ADVANCE, claim | {"status": after.status, "updated": after.updated}).rowcount:
        return False
    connection.execute(_ADD_EVENT, {"table_id": after.id, "number": after.revision, **vars(event)})
    if event.kind == "join":
        _put(connection, listings, browser=event.data["browser"], table_id=after.id)
    if event.kind == "name" and len(after.seats_of(owner := after.seats[event.data["seat"]].browser)) == 1:
        remember_name(connection, str(owner), event.data["name"])
    if successor is not None:
        add_match(connection, successor)
    return True


def events_since(connection: sa.Connection, match: Match) -> list[Event]:
    query = sa.select(events.c.kind, events.c.data, events.c.request, events.c.at)
    query = query.where(events.c.table_id == match.id, events.c.number > match.revision)
    return [Event(*row) for row in connection.execute(query.order_by(events.c.number))]


def match_of(connection: sa.Connection, table: str) -> Match | None:
    setup = connection.scalar(sa.select(tables.c.setup).where(tables.c.id == table))
    if setup is None:
        return None
    match = Match(table, Setup(**setup | {"seats": tuple(Seat(**seat) for seat in setup["seats"])}))
    return match.after(*events_since(connection, match))


def _matches(connection: sa.Connection, ids: sa.Select[Any]) -> list[Match]:
    found = (match_of(connection, table) for table in connection.scalars(ids).all())
    return [match for match in found if match is not None]


def matches_of(connection: sa.Connection, browser: str, most: int) -> list[Match]:
    """Unfinished ones first, then the latest."""
    query = sa.select(tables.c.id).join(listings).where(listings.c.browser == browser)
    return _matches(
        connection, query.order_by(tables.c.status != "playing", tables.c.updated.desc()).limit(most)
    )


def finished_matches(connection: sa.Connection, game: str | None) -> list[Match]:
    query = sa.select(tables.c.id).where(tables.c.status == "over").order_by(tables.c.updated)
    return _matches(connection, query if game is None else query.where(tables.c.game == game))


def news_of(
    connection: sa.Connection, ids: Collection[str], process: str
) -> tuple[dict[str, int], list[dict[str, list[int]]]]:
    """These tables' revisions, and for each other process the seats that are connected to it."""
    words = (connection.scalar(_REVISIONS, {"ids": ids}) or "").split()
    revisions = dict(zip(words[::2], map(int, words[1::2]), strict=True))
    return revisions, list(connection.scalars(_OTHERS, {"process": process, "now": time.time()}))


def unlist(connection: sa.Connection, browser: str, table: str) -> None:
    connection.execute(listings.delete().where(listings.c.browser == browser, listings.c.table_id == table))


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
    """Its tables go on, so the file stays."""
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
