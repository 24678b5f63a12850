"""The database's tables. A change here needs a migration, and a new `REVISION`."""

from __future__ import annotations

from typing import Final

from sqlalchemy import JSON, Column, Double, ForeignKey, Integer, LargeBinary, MetaData, String, Table

REVISION: Final = "0002"

metadata = MetaData()

tables = Table(
    "tables",
    metadata,
    Column("id", String, primary_key=True),
    Column("game", String, nullable=False),  # Quoted as in a URL, so that any encoding holds it.
    Column("setup", JSON, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("status", String, nullable=False),
    Column("created", Double, nullable=False, index=True),
    Column("updated", Double, nullable=False),
    Column("summary", JSON),
    Column("wake_at", Double, index=True),
)

events = Table(
    "events",
    metadata,
    Column("table_id", ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("kind", String, nullable=False),
    Column("data", JSON, nullable=False),
    Column("request", String),
    Column("at", Double, nullable=False),
)

# Which tables each browser's lobby lists.
listings = Table(
    "listings",
    metadata,
    Column("browser", String, primary_key=True),
    Column("table_id", ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
    Column("hidden_at", Double),
)

browsers = Table(
    "browsers",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", JSON, nullable=False),
)

uploads = Table(
    "uploads",
    metadata,
    Column("id", String, primary_key=True),
    Column("browser", String, index=True),
    Column("name", String, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Column("created", Double, nullable=False),
)

# Who is connected to each process, for the others to read.
presence = Table(
    "presence",
    metadata,
    Column("process", String, primary_key=True),
    Column("seats", JSON, nullable=False),
    Column("expires", Double, nullable=False),
)

# One row: when a server last said that it runs, and when it will next say so.
heartbeat = Table(
    "heartbeat",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("at", Double),
    Column("due", Double),
)

outages = Table(
    "outages",
    metadata,
    Column("began", Double, primary_key=True),
    Column("ended", Double, nullable=False),
)
