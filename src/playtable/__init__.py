"""Playtable: write a board game's rules once, then play, search and playtest it."""
