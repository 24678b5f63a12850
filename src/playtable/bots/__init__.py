"""Bots, each written once for every game, and the means to seat a user's own."""

from playtable.bots.base import Bot
from playtable.bots.finding import runs_code
from playtable.bots.specs import BotSpec, Chooser, bot, described, described_apart, make_bot

__all__ = ["Bot", "BotSpec", "Chooser", "bot", "described", "described_apart", "make_bot", "runs_code"]
