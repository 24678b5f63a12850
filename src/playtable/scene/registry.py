"""Which function draws which game."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from playtable.errors import RulesError
from playtable.rules import Game

if TYPE_CHECKING:
    from playtable.scene.viewer import Viewer
    from playtable.scene.widgets import Canvas, Scene

G = TypeVar("G", bound=Game)


class Drawing(NamedTuple):
    draw: Callable[[Any, Viewer], Scene]
    cover: Callable[[], Canvas] | None


_DRAWINGS: dict[type, Drawing] = {}
_MODULES: dict[type, str] = {}


def drawing(
    game: type[G], *, cover: Callable[[], Canvas] | None = None
) -> Callable[[Callable[[G, Viewer], Scene]], Callable[[G, Viewer], Scene]]:
    """Make the decorated function the table of a game, and of those that extend it.

    It is given a copy of the rules object in which whatever `viewer.seat` has not seen reads as `?`.
    `cover` makes the game's picture for the lobby, best 320 by 200.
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
