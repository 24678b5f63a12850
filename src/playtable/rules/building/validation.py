"""Catching the slips in a game's class that would otherwise go wrong late, or without a word."""

from __future__ import annotations

import ast
import contextlib
import types
from collections.abc import Iterator
from typing import Final

from playtable.compiler.live import attributes_of, is_frozen, parts_of, reachable
from playtable.compiler.source import Definition, definition_of, own_nodes
from playtable.errors import CompileError, RulesError
from playtable.rules.actions.numbering import declared_moves, place_in_source
from playtable.rules.game import Game

RESERVED: Final = frozenset(
    {"_flow"}
    | {name for name, member in vars(Game).items() if isinstance(member, types.FunctionType | property)}
)
"""The names of `Game` that an attribute must not hide."""

_COMMANDS: Final = ("end_turn", "end_phase", "end_stage")

_INSTEAD: Final = {
    "current": "To say who plays next, call `self.give_turn(seat)`.",
    "turn_owner": "To say who plays next, call `self.give_turn(seat)`.",
    "phase": "To change phase, call `self.end_phase(next=...)`; or give your attribute another name.",
}
_CHANGES: Final = frozenset(
    {"add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "reverse", "sort", "update"}
)


def reserved_name(place: str, name: str) -> RulesError:
    """Word the refusal of an attribute whose name `Game` reserves."""
    remedy = _INSTEAD.get(name, "Give your attribute another name.")
    return RulesError(f"{place}: `self.{name}` is kept by Playtable and cannot be set. {remedy}")


def validate_class(cls: type[Game]) -> None:
    """Check a game's class before `__init__` runs, and raise `RulesError` at the first slip."""
    if is_frozen(cls):
        raise RulesError(f"{place_in_source(cls)}: a game changes as it is played. Remove `frozen=True`.")
    for name in declared_moves(cls):
        if hasattr(Game, name) and not _extends_command(getattr(cls, name)):
            raise RulesError(
                f"{place_in_source(getattr(cls, name))}: the move `{name}` hides `Game.{name}`. "
                f"Call the method `{name}_`: players still write it without the underscore."
            )
    for base in _own_classes(cls):
        for name, member in vars(base).items():
            if name in RESERVED and not isinstance(
                member, types.FunctionType | property | staticmethod | classmethod
            ):
                raise reserved_name(place_in_source(base), name)
    for file, node, own in _nodes_of_methods(cls):
        if (stored := _stored(node, own)) is not None and stored in RESERVED:
            raise reserved_name(f"{file}:{node.lineno}", stored)
    _validate_players(cls)
    _validate_check_end(cls)


def _extends_command(method: types.FunctionType) -> bool:
    """Whether a move such as `end_turn` goes on to the command of its name, by `super()`."""
    return method.__name__ in _COMMANDS and {"super", method.__name__} <= set(method.__code__.co_names)


def _validate_players(cls: type[Game]) -> None:
    if isinstance(cls.players, range):
        uses = [
            (file, node, own)
            for file, node, own in _nodes_of_methods(cls)
            if _own_attribute(node, own) == "players"
        ]
        if uses and not any(_stored(node, own) for _, node, own in uses):
            raise RulesError(
                f"{uses[0][0]}:{uses[0][1].lineno}: `self.players` is the range of counts that the game "
                "allows. The seats at this table are `self.seats`."
            )


def _validate_check_end(cls: type[Game]) -> None:
    definition = None if cls.check_end is Game.check_end else _definition(cls.check_end)
    for node in own_nodes(definition) if definition else ():
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Compare | ast.BoolOp | ast.Constant):
            if isinstance(node.value, ast.Constant) and node.value.value is None:
                continue
            raise RulesError(
                f"{cls.check_end.__code__.co_filename}:{node.lineno}: what `check_end` returns is not "
                "looked at. To end the game, call `self.finish(...)`."
            )


def validate_game(game: Game) -> None:
    """Check what `__init__` made, and raise `RulesError` at the first slip."""
    cls = type(game)
    attributes = attributes_of(game)
    del attributes["_flow"]
    for name in attributes:
        if name in RESERVED:
            raise reserved_name(place_in_source(cls), name)
    _validate_closures(game)
    nodes = list(_nodes_of_methods(cls))
    assigned = {_stored(node, own) for _, node, own in nodes} | set(attributes)
    for file, node, own in nodes:
        changed = _changed(node, own)
        if changed and changed not in assigned and isinstance(getattr(cls, changed, None), list | dict | set):
            raise RulesError(
                f"{file}:{node.lineno}: `{changed}` belongs to the class, so every game would share this "
                f"change. Make it in `__init__`: `self.{changed} = ...`."
            )


def _validate_closures(game: Game) -> None:
    """Copies of a game share its functions, so one that remembers `self` would read the wrong copy."""
    for function in (part for thing in reachable(game) for part in parts_of(thing)):
        for cell in (function.__closure__ or ()) if isinstance(function, types.FunctionType) else ():
            with contextlib.suppress(ValueError):  # The cell is empty.
                if cell.cell_contents is game:
                    raise RulesError(
                        f"{place_in_source(function)}: this function remembers `self`, but each position is "
                        "a copy of the game. Take the game as a parameter: `lambda game: ...`."
                    )


def _own_classes(cls: type[Game]) -> list[type]:
    return [base for base in cls.__mro__ if base not in Game.__mro__]


def _definition(method: object) -> Definition | None:
    try:
        return definition_of(method) if isinstance(method, types.FunctionType) else None
    except CompileError:
        return None


def _nodes_of_methods(cls: type[Game]) -> Iterator[tuple[str, ast.expr, str]]:
    """Each expression in the game's methods whose source is at hand, with its file and the name of `self`."""
    for base in _own_classes(cls):
        for method in vars(base).values():
            if (definition := _definition(method)) is not None and method.__code__.co_argcount:
                for node in ast.walk(definition):
                    if isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
                        yield method.__code__.co_filename, node, method.__code__.co_varnames[0]


def _own_attribute(node: ast.expr, own: str) -> str | None:
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == own:
        return node.attr
    return None


def _stored(node: ast.expr, own: str) -> str | None:
    """The `name` of `self.name = ...`."""
    return _own_attribute(node, own) if isinstance(getattr(node, "ctx", None), ast.Store) else None


def _changed(node: ast.expr, own: str) -> str | None:
    """The `name` of `self.name[...] = ...`, `self.name.append(...)` and the like."""
    if isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load):
        target = node.value
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _CHANGES:
        target = node.func.value
    elif isinstance(node, ast.Call) and _own_attribute(node.func, own) == "shuffle" and node.args:
        target = node.args[0]
    else:
        return None
    while isinstance(target, ast.Subscript):
        target = target.value
    return _own_attribute(target, own)
