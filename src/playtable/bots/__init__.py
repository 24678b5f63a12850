"""Bots, each written once for every game."""

from playtable.bots.base import Bot
from playtable.bots.specs import bot, make_bot

__all__ = ["Bot", "bot", "make_bot"]
