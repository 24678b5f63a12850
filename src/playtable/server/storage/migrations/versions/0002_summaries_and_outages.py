"""Tables' summaries and alarms, hidden listings, the server's outages, and names in any encoding."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # `database.py` fills these two in from each table's events, once the last migration has run.
    op.add_column("tables", sa.Column("summary", sa.JSON))
    op.add_column("tables", sa.Column("wake_at", sa.Double))
    op.create_index("ix_tables_wake_at", "tables", ["wake_at"])
    op.add_column("listings", sa.Column("hidden_at", sa.Double))

    op.create_table(
        "outages",
        sa.Column("began", sa.Double, primary_key=True),
        sa.Column("ended", sa.Double, nullable=False),
    )
    op.create_table(
        "heartbeat",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Double),
        sa.Column("due", sa.Double),
    )
    # The last event is the last sign that a server ran, so clocks stand still for the upgrade too.
    op.execute("INSERT INTO heartbeat (id, at, due) SELECT 1, max(updated), max(updated) FROM tables")

    # JSON is stored in ASCII, which a database of any encoding holds.
    names = op.get_bind().execute(sa.text("SELECT id, name FROM browsers")).all()
    op.drop_table("browsers")
    browsers = op.create_table(
        "browsers",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.JSON, nullable=False),
    )
    op.bulk_insert(browsers, [{"id": id, "name": name} for id, name in names])

    _excuse_spelling()


def _excuse_spelling() -> None:
    """Let the uploads that were taken with a misspelt word go on loading, and their tables with them."""
    uploads = sa.table("uploads", sa.column("id", sa.String), sa.column("content", sa.LargeBinary))
    connection = op.get_bind()
    for id in connection.scalars(sa.select(uploads.c.id)).all():
        content = connection.scalars(sa.select(uploads.c.content).where(uploads.c.id == id)).one()
        try:
            text = content.decode(json.detect_encoding(content))
        except UnicodeDecodeError:
            text = content.decode("cp1252", "replace")
        # On the same line, so that the lines in messages still hold.
        excused = text.replace("{", '{"checkSpelling": false,', 1).encode()
        connection.execute(uploads.update().where(uploads.c.id == id).values(content=excused))
