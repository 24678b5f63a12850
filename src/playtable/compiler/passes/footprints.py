"""What code reads and what it writes, so that a pass can tell whether one part affects another.

A footprint holds fields, lists that `__init__` made, and types for all other containers.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Final

from playtable.compiler import memory_map
from playtable.compiler.backend.effects import with_callees
from playtable.compiler.backend.layout import Layout
from playtable.compiler.backend.machine_operations import TEMPLATES
from playtable.compiler.inference.relations import inner_types
from playtable.compiler.ir import Const, Function, Instruction, Op, Temp, Value
from playtable.compiler.passes.editing import calls, instructions_of, is_list
from playtable.compiler.passes.origins import MADE_IN_PLAY, Origins
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.prelude.lists import List
from playtable.compiler.prelude.sets import FrozenSet
from playtable.compiler.types import Array, Instance, Type

ANYTHING: Final = "anything"
_WRITES = (Op.SET, Op.SET_ITEM, Op.MOVE_ITEMS)
_MEMOS = ("remember", "remembered", "forget")
_READING = ("load32", "load64", "prefetch")
_QUIET = ("lshr", "multiply_high", "burn", "derived", "assume", "rank_notes", "refuel", *_MEMOS)
"""The raw functions that neither read nor write anything that the rules can change."""

Footprint = set[Hashable]


def may_write(instruction: Instruction) -> bool:
    return any(each.op in _WRITES for each in with_callees([instruction]))


def are_apart(read: Footprint, written: Footprint) -> bool:
    return ANYTHING not in read and ANYTHING not in written and read.isdisjoint(written)


def _is_container(of: Instance) -> bool:
    return issubclass(of.cls, List | Dict | FrozenSet)


def _raw_footprint(raw: Instruction) -> Iterator[Hashable]:
    name, first = raw.detail, next(iter(raw.operands), None)
    if name.startswith(("note", "place_of_rank")):
        is_sorting = isinstance(first, Const) and first.value != memory_map.NOTES
        yield from () if is_sorting else ["notes"]
    elif (
        name not in TEMPLATES
        and name not in _QUIET
        and (not name.startswith("bits.") or name == "bits.spread")
    ):
        yield ANYTHING


class Footprints:
    def __init__(self, origins: Origins, layout: Layout) -> None:
        self._layout = layout
        self._origins = origins
        self._own: dict[Function, tuple[Footprint, Footprint, list[Function]]] = {}

    def read_by(self, function: Function, instructions: Iterable[Instruction]) -> Footprint:
        found, storage = Footprint(), set[int]()
        for each in instructions:
            first = next(iter(each.operands), None)
            if (
                first
                and (each.op in (Op.GET, Op.BEHIND) or calls(each, List.__getitem__))
                and is_list(first.type)
            ):
                storage.update([each.result.number] if each.result else [])
                found.update(self._container(function, first))
                continue
            # Whose storage this is does not show.
            is_traced = isinstance(first, Temp) and first.number in storage
            if not is_traced and any(isinstance(it.type, Array) and it.type.raw for it in each.operands):
                found.add(ANYTHING)
            found.update(self._reads(function, each))
            found.update(*(reads for reads, _ in self._of_callees(each)))
        return found

    def written_by(self, function: Function, instructions: Iterable[Instruction]) -> Footprint:
        found = Footprint()
        for each in instructions:
            found.update(self.written_at(function, each), *(writes for _, writes in self._of_callees(each)))
        return found

    def written_at(self, function: Function, instruction: Instruction) -> Iterator[Hashable]:
        """What one instruction writes, leaving out what it calls, unless that is the prelude."""
        yield from self._writes(function, instruction)
        # A function's own new containers are changed with no MUTATES.
        is_change = instruction.op in _WRITES or (instruction.op is Op.CALL and instruction.detail.is_prelude)
        if is_change and not function.is_prelude and may_write(instruction):
            for value in instruction.operands[:1]:
                yield from self._container(function, value)

    def is_sharable(self, call: Instruction, of: Type) -> bool:
        """Whether nothing tells apart the values of a type that two calls give, as it would new lists."""
        made = (each.result.type for each in with_callees([call]) if each.op is Op.NEW and each.result)
        return not self._holds_object(of, set()) or all(map(self._layout.is_by_value, made))

    def _holds_object(self, of: Type, seen: set[Type]) -> bool:
        if isinstance(of, Instance) and not self._layout.is_by_value(of):
            return True
        seen.add(of)
        parts = self._layout.parts(of) if isinstance(of, Instance) else inner_types(of)
        return any(self._holds_object(part, seen) for part in parts if part not in seen)

    def is_pure(self, call: Instruction) -> bool:
        """Whether a call changes nothing that existed before it."""
        if call.detail.is_prelude and may_write(call):
            return False
        return not any(
            each.op in (Op.MUTATES, Op.CALL_LINKED) or (each.op is Op.RAW and any(_raw_footprint(each)))
            for each in with_callees([call])
        )

    def _of_callees(self, instruction: Instruction) -> Iterator[tuple[Footprint, Footprint]]:
        reached = [instruction.detail] if instruction.op is Op.CALL else []
        seen = set(reached)
        for function in reached:
            if function not in self._own:
                body = instructions_of(function)
                self._own[function] = (
                    {part for each in body for part in self._reads(function, each)},
                    {part for each in body for part in self._writes(function, each)},
                    [each.detail for each in body if each.op is Op.CALL],
                )
            reads, writes, callees = self._own[function]
            yield reads, writes
            reached += (each for each in dict.fromkeys(callees) if each not in seen)
            seen.update(callees)

    def _reads(self, function: Function, instruction: Instruction) -> Iterator[Hashable]:
        op, operands = instruction.op, instruction.operands
        if op is Op.BEHIND or (op is Op.GET and _is_container(instruction.detail.owner)):
            yield from self._container(function, operands[0])
        elif op is Op.GET:
            yield instruction.detail
        elif op is Op.RAW:
            yield from _raw_footprint(instruction)
        elif op is Op.CALL_LINKED or (op is Op.ITEM and not isinstance(operands[0].type, Array)):
            yield ANYTHING

    def _writes(self, function: Function, instruction: Instruction) -> Iterator[Hashable]:
        op = instruction.op
        if op is Op.MUTATES:
            yield from self._container(function, instruction.operands[0], ANYTHING)
        elif op is Op.SET and not _is_container(instruction.detail.owner):
            yield instruction.detail
        elif op is Op.RAW and instruction.detail not in _READING:
            yield from _raw_footprint(instruction)
        elif op is Op.CALL_LINKED:
            yield ANYTHING

    def _container(self, function: Function, value: Value, *otherwise: Hashable) -> Iterator[Hashable]:
        """`otherwise` stands for an object of the prelude that is only a wrapper."""
        of = value.type
        if is_list(of):
            lists = self._origins.of(function, value)
            yield from self._origins.statics(lists)
            yield from [of] if lists & MADE_IN_PLAY else ()
        elif isinstance(of, Instance) and _is_container(of):
            # A set is changed through the dict inside it.
            yield Dict, of.arguments[0]
        elif isinstance(of, Instance) and is_prelude(of.cls):
            yield from otherwise
