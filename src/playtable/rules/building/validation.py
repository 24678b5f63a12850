"""Catching the slips in a game's class that would otherwise go wrong late, or without a word."""

from __future__ import annotations

import ast
import contextlib
import itertools
import types
from collections.abc import Iterator
from typing import Final

from playtable.compiler.code import Code, changes_in, code_of, without_indexes
from playtable.compiler.live import attributes_of, is_frozen, parts_of, reachable
from playtable.compiler.source import own_nodes
from playtable.errors import RulesError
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
    uses = list(_uses_of_self(cls))
    for code, node in uses:
        if node.attr in RESERVED and isinstance(node.ctx, ast.Store):
            raise reserved_name(code.place(node), node.attr)
    reads = [code.place(node) for code, node in uses if node.attr == "players"]
    if isinstance(cls.players, range) and reads and "players" not in _assigned(uses):
        raise RulesError(
            f"{reads[0]}: `self.players` is the range of counts that the game allows. "
            "The seats at this table are `self.seats`."
        )
    _validate_check_end(cls)


def _extends_command(method: types.FunctionType) -> bool:
    """Whether a move such as `end_turn` goes on to the command of its name, by `super()`."""
    return method.__name__ in _COMMANDS and {"super", method.__name__} <= set(method.__code__.co_names)


def _validate_check_end(cls: type[Game]) -> None:
    if cls.check_end is Game.check_end or (code := code_of(cls.check_end)) is None:
        return
    for node in own_nodes(code.tree):
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Compare | ast.BoolOp | ast.Constant):
            if isinstance(node.value, ast.Constant) and node.value.value is None:
                continue
            raise RulesError(
                f"{code.place(node)}: what `check_end` returns is not looked at. "
                "To end the game, call `self.finish(...)`."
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
    uses = list(_uses_of_self(cls))
    own: dict[ast.expr, str] = {node: node.attr for _, node in uses}
    assigned = _assigned(uses) | set(attributes)
    for change in (change for code in _methods_of(cls) for change in changes_in(code)):
        changed = own.get(without_indexes(change.target)) if change.attribute is None else None
        if changed and changed not in assigned and isinstance(getattr(cls, changed, None), list | dict | set):
            raise RulesError(
                f"{change.code.place(change.node)}: `{changed}` belongs to the class, so every game would "
                f"share this change. Make it in `__init__`: `self.{changed} = ...`."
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


def _methods_of(cls: type[Game]) -> list[Code]:
    return [code for base in _own_classes(cls) for member in vars(base).values() if (code := code_of(member))]


def _uses_of_self(cls: type[Game]) -> Iterator[tuple[Code, ast.Attribute]]:
    """Each `self.name` in the game's methods and in their decorators, whatever `self` is called."""
    for code in _methods_of(cls):
        assert code.function is not None
        own = code.function.__code__.co_varnames[: min(code.function.__code__.co_argcount, 1)]
        decorators = getattr(code.tree, "decorator_list", ())
        for node in itertools.chain(code.nodes, *map(ast.walk, decorators)):
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in own:
                yield code, node


def _assigned(uses: list[tuple[Code, ast.Attribute]]) -> set[str]:
    return {node.attr for _, node in uses if isinstance(node.ctx, ast.Store)}
