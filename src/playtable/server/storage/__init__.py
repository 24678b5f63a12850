"""Tables in SQLite or PostgreSQL."""
