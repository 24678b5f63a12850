"""Heist's table, which starts at `layout`."""
