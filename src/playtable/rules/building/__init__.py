"""Checking a game's class, and making an object of it that is ready to play."""
