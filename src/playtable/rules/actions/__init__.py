"""Numbering a game's actions, and calling the move that a number stands for."""
