"""Loading a game; its states, views and records."""
