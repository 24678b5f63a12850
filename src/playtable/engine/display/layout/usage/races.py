"""Numbers that the seats race with: each is compared with a goal that ends the game, or goes round a loop."""

from __future__ import annotations

import ast
import enum
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.compiler.code import Code, last_word
from playtable.engine.display.layout.usage.source import Source, assignments
from playtable.rules.actions.domains import notation_of
from playtable.rules.schema.nodes import titled

_SHORTEST: Final = 6


@dataclass(frozen=True)
class Race:
    last: int
    """The goal, or the last square of a loop."""
    is_loop: bool
    notes: Mapping[int, str | int]
    """What a table that the number is looked up in says of each square: a name, or where it leads."""


def race_of(source: Source, attribute: str) -> Race | None:
    """Return the race that the rules run with a number, if they do."""
    goal = loop = 0
    notes: dict[int, str | int] = {}
    for code in source.codes:
        reads = _Reads(source, code, attribute)
        for node in code.nodes if reads.is_mentioned else ():
            match node:
                case ast.If(ast.Compare(left, [ast.GtE() | ast.Eq() | ast.Gt() as op], [right])) if reads(
                    left
                ):
                    end = source.constant(code, right)
                    if type(end) is int and any(
                        last_word(each) == "finish"
                        for each in ast.walk(node)
                        if isinstance(each, ast.Attribute)
                    ):
                        goal = end + isinstance(op, ast.Gt)
                case ast.BinOp(left, ast.Mod(), right) if isinstance(left, ast.BinOp) and reads(left.left):
                    loop = size if type(size := source.constant(code, right)) is int else loop
                case ast.Subscript(table, index) | ast.Call(ast.Attribute(table, "get"), [index, *_]) if (
                    reads(index)
                ):
                    notes |= _notes(source.constant(code, table))
                case ast.Compare(index, [ast.In()], [table]) if reads(index):
                    listed = source.constant(code, table)
                    if isinstance(listed, set | frozenset | tuple | list) and isinstance(table, ast.Name):
                        name = titled(table.id.lower()).removesuffix("s")
                        notes |= {each: name for each in listed if type(each) is int}
    if max(goal, loop) < _SHORTEST:
        return None
    return Race(loop - 1 if loop else goal, bool(loop), notes)


class _Reads:
    """Tells whether an expression of one function is the number, or a local name for it."""

    def __init__(self, source: Source, code: Code, attribute: str) -> None:
        self._source, self._code, self._attribute = source, code, attribute
        self.is_mentioned = any(
            isinstance(node, ast.Attribute) and node.attr == attribute for node in code.nodes
        )
        self._stored = {
            value.id
            for node in (code.nodes if self.is_mentioned else ())
            for target, value in assignments(node)
            if isinstance(value, ast.Name)
            and not isinstance(target, ast.Name)
            and source.holder(code, target) == attribute
        }

    def __call__(self, node: ast.expr) -> bool:
        is_stored = isinstance(node, ast.Name) and node.id in self._stored
        return is_stored or self._source.holder(self._code, node) == self._attribute


def _notes(table: object) -> dict[int, str | int]:
    """Return a table's names by square. A dict's numbers lead to squares, and a list's are only shown."""
    if isinstance(table, Mapping):
        return {
            at: each if type(each) is int else _word(each) for at, each in table.items() if type(at) is int
        }
    if isinstance(table, Sequence):
        return {at: _word(each) for at, each in enumerate(table) if each and _word(each).strip(". -")}
    return {}


def _word(value: object) -> str:
    name = getattr(value, "name", None)
    return name if isinstance(name, str) and not isinstance(value, enum.Enum) else titled(notation_of(value))
