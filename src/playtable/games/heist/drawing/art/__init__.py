"""The vector art: every emblem is a few layers of paths on a square of 48 units."""
