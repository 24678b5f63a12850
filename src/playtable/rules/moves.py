"""The `move` decorator, which marks a method as something that a player may do."""

from __future__ import annotations

import types
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeAlias, TypeVar, overload

from playtable.errors import RulesError, suggest
from playtable.rules.boards import Topology

Method = TypeVar("Method", bound=Callable[..., None])
Values: TypeAlias = Iterable[Any] | Topology | Callable[[Any], Iterable[Any] | Topology]

_DECLARATION = "__playtable_move__"


@dataclass(frozen=True)
class MoveDeclaration:
    name: str
    legal: Callable[[Any], object] | None = None
    over: Mapping[str, Values] = field(default_factory=dict)
    notation: Callable[..., str] | None = None
    says: str | Callable[..., str] | None = None
    free: bool = False
    ends_turn: bool = False
    when: Callable[[Any], bool] | None = None
    weight: float | Callable[..., float] = 1.0
    secret: bool = False
    bots: bool = True
    separator: str = " "
    """What is written between the name and the arguments."""


@overload
def move(method: Method, /) -> Method: ...
@overload
def move(
    *,
    legal: Callable[[Any], object] | None = None,
    name: str | None = None,
    over: Mapping[str, Values] | None = None,
    notation: Callable[..., str] | None = None,
    says: str | Callable[..., str] | None = None,
    free: bool = False,
    ends_turn: bool = False,
    when: Callable[[Any], bool] | None = None,
    weight: float | Callable[..., float] = 1.0,
    secret: bool = False,
    bots: bool = True,
) -> Callable[[Method], Method]: ...
def move(
    method: Method | None = None,
    /,
    *,
    name: str | None = None,
    over: Mapping[str, Values] | None = None,
    **settings: Any,
) -> Method | Callable[[Method], Method]:
    """Make a method a move. It is written as its name and then its arguments: `drop d1`.

    Args:
        legal: Given the game, returns the arguments allowed now: values for one parameter, tuples for
            several, or a bool for none. Without it, every argument is always allowed.
        name: The first word of the notation. By default the method's name, with hyphens.
        over: Every value that a parameter can ever take, where its annotation does not say. Each entry
            is the values, or a function of the new game that returns them.
        notation: Given the arguments, returns what is written after the name.
        says: The move's sentence in logs and hints, where the automatic one reads badly. It is a template
            such as "{player} sends a worker to the {space}", or a function of the game and the arguments.
        free: The move does not count toward the move limits of a turn or stage.
        ends_turn: The move ends the turn, and so is offered only if the turn will then have had its
            `min_moves`. The move itself is one of those, unless it is `free`.
        when: Given the new game, says whether its options have this move at all.
        weight: How likely bots are to try the move when they imagine the rest of a game, against 1
            for other moves. It may be a function of the game and the move's arguments.
        secret: Other seats learn that a move was made, but not which. That is so anyway for a move
            that sets a `Secret` or gives a card face down.
        bots: With False, bots and playouts never make this move.
    """
    known = [setting.name for setting in fields(MoveDeclaration)]
    for setting in settings:
        if setting not in known:
            raise RulesError(f'`@move` has no setting "{setting}". {suggest(setting, known)}')

    def declare(function: Method) -> Method:
        if not isinstance(function, types.FunctionType):
            raise RulesError(
                f"`@move` goes on a plain method, and was given a {type(function).__name__}. "
                'Its settings are keywords: `@move(name="pass")`.'
            )
        written = function.__name__.strip("_").replace("_", "-") if name is None else name
        setattr(
            function, _DECLARATION, MoveDeclaration(written, over={} if over is None else over, **settings)
        )
        return function

    return declare if method is None else declare(method)


def declaration_of(candidate: object) -> MoveDeclaration | None:
    declaration = getattr(candidate, _DECLARATION, None)
    return declaration if isinstance(declaration, MoveDeclaration) else None
