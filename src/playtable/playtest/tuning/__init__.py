"""Searching a game's options for those that meet targets."""
