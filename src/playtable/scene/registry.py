"""Which function draws which game, and what it is told about the person looking."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from playtable.errors import RulesError
from playtable.rules import Game
from playtable.scene.clicks import Notes
from playtable.scene.widgets import Canvas, Scene

G = TypeVar("G", bound=Game)


@dataclass(frozen=True, kw_only=True)
class Viewer:
    """The person that a scene is for. `selection` and `memory` come from their page: check before use."""

    seat: int | None
    """None for a spectator."""
    names: Sequence[str]
    """Of the players, by seat."""
    acting: Sequence[int]
    """The seats that may act now."""
    actions: Sequence[str]
    """The notations of all that this person can do now."""
    prompt: str | None
    """The question that this person is being asked."""
    step: int
    """How many actions have been made."""
    result: Mapping[str, Any] | None
    """As in a view."""
    can_undo: bool
    selection: Notes
    memory: Notes
    compact: bool
    """Whether the page is as narrow as a phone."""
    width: int
    height: int
    """The room that the scene has, in pixels, to the nearest 50 below."""
    live: bool
    """False in a replay, a report or a notebook, where no action can be made."""
    _read_log: Callable[[], list[dict[str, Any]]]

    @cached_property
    def log(self) -> list[dict[str, Any]]:
        """As `state.log` gives it for this seat."""
        return self._read_log()

    @cached_property
    def _legal(self) -> frozenset[str]:
        return frozenset(self.actions)

    def can(self, action: str) -> bool:
        return action in self._legal


@dataclass(frozen=True)
class Drawing:
    draw: Callable[[Any, Viewer], Scene]
    cover: Callable[[], Canvas] | None


_DRAWINGS: dict[type, Drawing] = {}
_MODULES: dict[type, str] = {}


def drawing(
    game: type[G], *, cover: Callable[[], Canvas] | None = None
) -> Callable[[Callable[[G, Viewer], Scene]], Callable[[G, Viewer], Scene]]:
    """Make the decorated function the table of a game, and of those that extend it.

    It is given the rules object, secrets and all, and must neither change it nor show more than
    `viewer.seat` knows. `cover` makes the game's picture for the lobby, best 320 by 200.
    """
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise RulesError("`@drawing` needs the game's class, as in `@drawing(MyGame)`.")

    def register(draw: Callable[[G, Viewer], Scene]) -> Callable[[G, Viewer], Scene]:
        _DRAWINGS[game] = Drawing(draw, cover)
        return draw

    return register


def drawn_in(game: type[Game], module: str) -> None:
    """Name the module that has a game's `@drawing`, so that it is imported only when a picture is wanted."""
    _MODULES[game] = module


def drawing_of(game: type[Game]) -> Drawing | None:
    for cls in game.__mro__:
        if cls in _MODULES:
            importlib.import_module(_MODULES[cls])
        if cls in _DRAWINGS:
            return _DRAWINGS[cls]
    return None
