"""Alembic's entry point. `database.py` hands it a connection that already holds the lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
