"""Finding a database, opening it, and bringing its schema up to date."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import platformdirs
import sqlalchemy as sa

from playtable.engine.arguments import quoted
from playtable.errors import UsageError
from playtable.server.json_text import to_json
from playtable.server.storage import queries
from playtable.server.storage.schema import REVISION, metadata

_MIGRATION_LOCK: Final = int.from_bytes(b"playtabl")
_PATIENCE: Final = 15
_FORMS: Final = "Give a file such as tables.db, or a URL such as postgresql://user@host/name."


def url_of(database: str | None) -> sa.URL:
    """Return a database's URL, from a URL, the path of an SQLite file, or None for the default."""
    database = database or os.environ.get("PLAYTABLE_DATABASE")
    if not database:
        database = str(platformdirs.user_data_path("playtable") / "tables.db")
    if "://" not in database:
        return sa.URL.create("sqlite", database=os.path.abspath(os.path.expanduser(database)))
    try:
        url = sa.make_url(database)
    except (sa.exc.ArgumentError, ValueError):
        raise UsageError(f"The database's URL cannot be read. {_FORMS}") from None
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername not in ("sqlite", "sqlite+pysqlite"):
        raise UsageError(f"Tables are kept in SQLite or PostgreSQL, not {quoted(url.drivername)}. {_FORMS}")
    if url.database in (None, "", ":memory:"):
        raise UsageError(f"Tables must outlive the server, so they cannot be kept in memory. {_FORMS}")
    return url.set(drivername="sqlite")


def name_of(url: sa.URL) -> str:
    """Return the database's name for a message, without its password."""
    if url.drivername == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string()


def open_database(database: str | None, *, create: bool = True) -> sa.Engine:
    """Open a database and migrate it.

    Raises:
        UsageError: If it cannot be reached, is not Playtable's, or without `create` does not exist.
    """
    url = url_of(database)
    try:
        engine = _sqlite(url, create) if url.drivername == "sqlite" else _postgresql(url)
        try:
            _migrate(engine, create)
        except BaseException:
            engine.dispose()
            raise
    except (OSError, sa.exc.DBAPIError) as error:
        cause = error.strerror if isinstance(error, OSError) else " ".join(str(error.orig).split())
        raise UsageError(f"The database {name_of(url)} cannot be opened: {cause}") from None
    return engine


@contextlib.contextmanager
def transaction(database: str | None) -> Iterator[sa.Connection]:
    """Open an existing database for one transaction, outside a server. A failure is a `UsageError`."""
    engine = open_database(database, create=False)
    try:
        with engine.connect() as connection:
            yield connection
            connection.commit()
    except sa.exc.DBAPIError as error:
        raise UsageError(f"The database {name_of(engine.url)} failed: {error.orig}") from None
    finally:
        engine.dispose()


def _postgresql(url: sa.URL) -> sa.Engine:
    # A connection whose other end has vanished is given up after about ten seconds.
    usual = {
        "connect_timeout": 10,
        "tcp_user_timeout": 10_000,
        "keepalives_idle": 5,
        "keepalives_interval": 2,
    }
    settings = {name: value for name, value in usual.items() if name not in url.query} | {
        "client_encoding": "utf8"
    }
    try:
        return sa.create_engine(url, pool_pre_ping=True, json_serializer=to_json, connect_args=settings)
    except ImportError:
        raise UsageError('PostgreSQL needs a driver: pip install "psycopg[binary]"') from None


def _sqlite(url: sa.URL, create: bool) -> sa.Engine:
    path = Path(str(url.database))
    if not path.exists():
        if not create:
            raise UsageError(f"There is no database {path}. `playtable serve` makes one.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # It holds the seeds of live tables.
    engine = sa.create_engine(url, json_serializer=to_json, connect_args={"timeout": _PATIENCE})
    sa.event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            # This one statement does not wait for another process's lock.
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA foreign_keys=ON")


def _revision_of(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision


def _migrate(engine: sa.Engine, create: bool) -> None:
    name = name_of(engine.url)
    with engine.connect() as connection:
        revision = _revision_of(connection)
    if revision == REVISION:
        return
    if revision is None and not create:
        raise UsageError(f"The database {name} has no tables of Playtable's. `playtable serve` makes them.")
    # Alembic is slow to import, and most starts have nothing to migrate.
    from alembic import command, config, util

    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        taken = sorted(set(sa.inspect(connection).get_table_names()) & set(metadata.tables))
        if taken and _revision_of(connection) is None:
            raise UsageError(f"The database {name} has another program's table `{taken[0]}`. Use a new one.")
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "playtable.server.storage:migrations")
        try:
            command.upgrade(settings, "head")
        except util.CommandError:
            raise UsageError(
                f"The database {name} was made by a newer Playtable, or by another program. "
                "Upgrade Playtable, or name another database."
            ) from None
        queries.rebuild_summaries(connection)
