"""Playtable: write a board game's rules once, then play, search and playtest it."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from playtable.errors import (
    BotFault,
    CompileError,
    FallbackWarning,
    IllegalAction,
    PlaytableError,
    RecordError,
    RulesError,
    RulesFault,
    UsageError,
)

if TYPE_CHECKING:
    from playtable import rl
    from playtable.bots import Bot, bot
    from playtable.compiler import wait_for_optimiser
    from playtable.engine import Action, Batch, LoadedGame, Result, State, load, replay

__all__ = [
    "Action",
    "Batch",
    "Bot",
    "BotFault",
    "CompileError",
    "FallbackWarning",
    "IllegalAction",
    "LoadedGame",
    "PlaytableError",
    "RecordError",
    "Result",
    "RulesError",
    "RulesFault",
    "State",
    "UsageError",
    "bot",
    "load",
    "replay",
    "rl",
    "wait_for_optimiser",
]

if not TYPE_CHECKING:
    # Every submodule runs this file first, and the lower layers must not pull in the upper ones.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'playtable' has no attribute {name!r}")
        if name == "rl":
            return importlib.import_module("playtable.rl")
        homes = {"Bot": "bots", "bot": "bots", "wait_for_optimiser": "compiler"}
        home = importlib.import_module(f"playtable.{homes.get(name, 'engine')}")
        globals()[name] = getattr(home, name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
