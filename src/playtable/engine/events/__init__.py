"""Telling a game as events: what each step did, as one seat saw it, in sentences."""
