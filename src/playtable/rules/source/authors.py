"""Telling a game's own code from that of Python, of this library and of other installed packages."""

from __future__ import annotations

import sys
from types import FunctionType, SimpleNamespace

from playtable.rules.game import Game
from playtable.rules.source.graphs import closure


def is_authors(thing: type | FunctionType) -> bool:
    """Return whether a class or function is part of a game. A `SimpleNamespace` stands for such a class."""
    return thing is SimpleNamespace or is_authors_module(thing.__module__)


def is_authors_module(name: str | None) -> bool:
    """Return whether a module is part of a game. An installed package is, if it defines one."""
    package, _, inner = (name or "").partition(".")
    if package == "playtable":
        return inner.startswith("games.")
    if "-packages" in (getattr(sys.modules.get(package), "__file__", None) or ""):
        games = closure([Game], type.__subclasses__)
        return any(cls.__module__.partition(".")[0] == package for cls in games)
    return bool(package) and package not in sys.stdlib_module_names
