"""Trying a move on a list and taking it back, which leaves the list's length as it was.

before = self.squares[:]
...
self.squares[:] = before
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from playtable.compiler.ir import Const, Instruction, Value
from playtable.compiler.passes.editing import calls, uses
from playtable.compiler.prelude.lists import List


class Undoing(NamedTuple):
    """A copy of a whole list that is used for nothing but to assign the whole of a list."""

    copy: Instruction
    assignments: list[Instruction]


def _is_whole(bounds: tuple[Value, ...]) -> bool:
    return all(isinstance(bound, Const) and bound.value is None for bound in bounds)


def undoings(body: list[Instruction]) -> Iterator[Undoing]:
    copies = [
        each
        for each in body
        if calls(each, List.copy) or (calls(each, List.sliced) and _is_whole(each.operands[1:]))
    ]
    for copy in copies:
        users = uses(body)[copy.result.number] if copy.result else []
        if users and all(calls(each, List.assign_slice) and _is_whole(each.operands[1:4]) for each in users):
            yield Undoing(copy, users)
