"""Live values as the schema sees them: their kinds, their fields and what they hold."""

from __future__ import annotations

import collections
import enum
import functools
import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final

from playtable.compiler.live import attributes_of, parts_of
from playtable.compiler.primitives import Constant
from playtable.errors import RulesError
from playtable.rules.boards import Board, Cell, Cells, Line, Topology, Walls
from playtable.rules.flow.loop import Flow
from playtable.rules.game import Game
from playtable.rules.schema.nodes import ITEM, Kind, Node
from playtable.rules.secrets import Deck, Hand, Pack, Pile, Secret
from playtable.rules.source.authors import is_authors
from playtable.rules.viewable import Viewable

DEEPEST: Final = 100
"""How many objects and collections may lie one within another."""
PLAIN_COLLECTIONS: Final = (list, tuple, set, frozenset, dict, collections.deque, range)
_KINDS: Final[tuple[tuple[Any, Kind], ...]] = (
    (bool, Kind.FLAG),
    (enum.Enum, Kind.ENUM),
    (numbers.Real, Kind.NUMBER),
    (str, Kind.TEXT),
    (Cell, Kind.CELL),
    (Cells, Kind.CELLS),
    (Walls, Kind.WALLS),
    (Board, Kind.BOARD),
    (Pack, Kind.PACK),
    (Pile, Kind.PILE),
    (Hand, Kind.HAND),
    (Secret, Kind.SECRET),
    (Mapping, Kind.MAP),
    (set | frozenset, Kind.SET),
    (list | tuple | range | collections.deque, Kind.LIST),
    (Deck | Line | Viewable, Kind.RECORD),
)


def _kind_of(cls: type) -> Kind | None:
    """Return the kind that a class alone implies, or None for what is no data, such as the game itself."""
    if issubclass(cls, Game | Flow | Topology | type) or any(
        "__call__" in vars(base) for base in cls.__mro__
    ):
        return None
    if hasattr(cls, "_fields") and issubclass(cls, tuple):
        return Kind.RECORD
    if cls.__module__ == "numpy" and cls.__name__ in ("ndarray", "bool", "bool_"):
        return Kind.LIST if cls.__name__ == "ndarray" else Kind.FLAG
    known = next((kind for bases, kind in _KINDS if issubclass(cls, bases)), None)
    return known or (Kind.RECORD if is_authors(cls) else Kind.OPAQUE)


kind_of: Callable[[type], Kind | None] = functools.lru_cache(maxsize=4096)(_kind_of)


def fields_of(thing: Any) -> dict[str, Any]:
    """Return an object's attributes, without those by which a game declares its structure."""
    if isinstance(thing, tuple):
        return dict(zip(getattr(thing, "_fields", map(str, range(len(thing)))), thing, strict=True))
    found = thing.fields() if isinstance(thing, Viewable) else attributes_of(thing)
    if isinstance(thing, Game):
        return {name: value for name, value in found.items() if name not in Game.__annotations__}
    return found


def is_array(value: object) -> bool:
    return type(value).__name__ == "ndarray"


def contents_of(value: Any) -> Iterable[Any]:
    """Return what a live collection holds. For a pile or a secret, that is all that it could hold."""
    if isinstance(value, Deck):
        return value.cards.pack.cards
    if isinstance(value, Pile | Hand | Pack):
        return (value if isinstance(value, Pack) else value.pack).cards
    if isinstance(value, Secret):
        return value.values
    if isinstance(value, Board | Mapping):
        return [item for _, item in value.items()]
    if isinstance(value, range):
        return [*value[:1], *value[-1:]]
    if is_array(value):
        return value.tolist() if value.ndim else []
    return value if isinstance(value, PLAIN_COLLECTIONS) else ()


def values_at(game: Game, node: Node) -> list[Any]:
    """Return the values that lie at a node in a position, seen or not, with None left out."""
    found: list[Any] = [game]
    for step in node.steps:
        if step == ITEM:
            found = [item for each in found for item in contents_of(each)]
        else:
            found = [fields_of(each).get(step) for each in found]
        found = [each for each in found if each is not None]
    return found


def check_nesting(game: Game) -> None:
    """Refuse a collection that holds itself, and an object further than `DEEPEST` from the game."""
    seen = {id(game)}
    level = [(name, value, frozenset[int]()) for name, value in fields_of(game).items()]
    for _ in range(DEEPEST):
        following = []
        for name, value, around in level:
            if id(value) in around:
                raise RulesError(
                    f"{type(game).__name__}: `{name}` has a {type(value).__name__} that holds itself. "
                    "Keep a name or an index in its place."
                )
            if id(value) not in seen and not isinstance(value, Constant) and (parts := parts_of(value)):
                seen.add(id(value))
                inner = around | {id(value)} if isinstance(value, list | dict | tuple) else frozenset()
                following += [(name, part, inner) for part in parts if not isinstance(part, int | str)]
        if not (level := following):
            return
    raise RulesError(
        f"{type(game).__name__}: `{level[0][0]}` is nested more than {DEEPEST} deep. "
        "Keep its parts in a list."
    )
