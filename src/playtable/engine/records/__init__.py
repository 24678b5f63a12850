"""A game's past: its history, its stored record, and replaying either."""
