"""Points-to analysis for lists: which of those that `__init__` made each value may be.

It is Andersen's, and takes no notice of order or of callers. A set of lists is an int with a bit for each.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from playtable.compiler.backend import flows
from playtable.compiler.backend.live_objects import LiveObjects, Region, StaticObject
from playtable.compiler.inference.classes import MISSING, class_default
from playtable.compiler.inference.live_types import parts_of_tuple
from playtable.compiler.ir import Const, Function, Instruction, Op, Temp, Value
from playtable.compiler.passes.editing import calls, is_list
from playtable.compiler.passes.undoing import Undoing, undoings
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import Array, Enumeration, Instance, Scalar, Tuple, Type, present

MADE_IN_PLAY = 1
"""The bit for every list that is not one of those."""


@functools.lru_cache(maxsize=4096)
def _may_be_list(of: Type) -> bool:
    """Whether a value may be a list, or hold one in registers."""
    of = present(of)
    if isinstance(of, Tuple):
        return any(map(_may_be_list, of.items))
    if isinstance(of, Instance):
        return of.cls in (List, object)
    return not isinstance(of, Scalar | Enumeration | Array)


class Origins:
    def __init__(self, live_objects: LiveObjects) -> None:
        self._live_objects = live_objects
        whole = live_objects.reachability.bodies
        may_be_list = functools.cache(_may_be_list)
        self._bodies = {
            function: [
                each
                for each in body
                if each.op is Op.MOVE_ITEMS
                or (each.result is not None and may_be_list(each.result.type))
                or any(may_be_list(operand.type) for operand in each.operands)
            ]
            for function, body in whole.items()
        }
        """Only the instructions that have to do with lists."""
        self._bits = {
            static: 2 << place
            for place, static in enumerate(
                each for each in live_objects.statics.values() if is_list(each.type)
            )
        }
        self._of_type: defaultdict[Type, int] = defaultdict(lambda: MADE_IN_PLAY)
        for static, bit in self._bits.items():
            self._of_type[static.type] |= bit
        self._items: dict[StaticObject, int] = {}
        self._found: defaultdict[Hashable, int] = defaultdict(int)
        self.undoings: dict[Function, list[Undoing]] = {}
        """Those that put a list back as it was, and so are taken not to change its length."""
        self._solve({})
        self.undoings = {
            function: [each for each in undoings(body) if self._is_of_one_list(function, each)]
            for function, body in self._bodies.items()
        }
        # Knowing which lists of lists never change tells their rows from those of others of their type.
        self._solve(self._rows_read())

    def of(self, function: Function, value: Value) -> int:
        """The lists that a value of a list's type may be."""
        found = self._in(value.value, value.type, True) if isinstance(value, Const) else 0
        if isinstance(value, Temp):
            found = self._found.get((function, value.number), -1)
        return found & self._of_type[present(value.type)]

    def statics(self, lists: int) -> list[StaticObject]:
        return [static for static, bit in self._bits.items() if lists & bit]

    def storage(self, static: StaticObject) -> StaticObject | None:
        """The array that a list begins with, if any code reads it."""
        assert isinstance(static.type, Instance)
        for field in self._live_objects.fields_of(static.type):
            if field.name == "slots":
                value = self._live_objects.value_of(static.value, field)
                return self._live_objects.static(value, field.type, static.region is Region.GLOBAL)
        return None

    def rows(self, static: StaticObject) -> list[StaticObject]:
        """The lists that a list begins with as its items."""
        storage = self.storage(static)
        return [] if storage is None else self.statics(self._items.get(storage, 0))

    def is_assigned(self, static: StaticObject) -> bool:
        return bool(self._bits[static] & self._mutated)

    @functools.cached_property
    def _mutated(self) -> int:
        return self._written(Op.MUTATES)

    @functools.cached_property
    def resized(self) -> int:
        """The lists whose length or storage some code may change, and all that are made in play."""
        return self._written(Op.SET)

    def _is_of_one_list(self, function: Function, undoing: Undoing) -> bool:
        lists, *others = {
            self.of(function, each.operands[0]) for each in (undoing.copy, *undoing.assignments)
        }
        return not others and lists.bit_count() == 1 and lists != MADE_IN_PLAY

    def _written(self, *ops: Op) -> int:
        found = MADE_IN_PLAY
        for function, body in self._bodies.items():
            for each in body:
                if each.op in ops and is_list(each.operands[0].type):
                    found |= self.of(function, each.operands[0])
        return found

    def _in(self, value: Any, of: Type, is_global: bool) -> int:
        """The lists that a live value is, or holds in tuples."""
        of = present(of)
        if value is None or value is MISSING or not _may_be_list(of):
            return 0
        if isinstance(of, Tuple):
            found = 0
            for part, item in zip(parts_of_tuple(value), of.items, strict=True):
                found |= self._in(part, item, is_global)
            return found
        if is_list(of):
            return self._bits[self._live_objects.static(value, of, is_global)]
        # However else a list is held, it could be any.
        return -1 if isinstance(value, list | tuple) else 0

    def _rows_read(self) -> dict[Instruction, int]:
        """What each instruction gives that reads an item of lists which never change."""
        changing, rows = self._written(Op.SET, Op.MUTATES), {}
        for function, body in self._bodies.items():
            holders: dict[int, Value] = {}
            for each in body:
                first = each.operands[0] if each.operands else None
                if each.result is None or first is None:
                    continue
                if each.op is Op.GET and is_list(first.type):
                    holders[each.result.number] = first
                if each.op is Op.ITEM:
                    first = holders.get(first.number) if isinstance(first, Temp) else None
                elif not calls(each, List.__getitem__):
                    continue
                if (
                    first
                    and _may_be_list(each.result.type)
                    and not (lists := self.of(function, first)) & changing
                ):
                    rows[each] = 0
                    for storage in filter(None, map(self.storage, self.statics(lists))):
                        rows[each] |= self._items.get(storage, 0)
        return rows

    def _solve(self, rows: dict[Instruction, int]) -> None:
        self._found = found = defaultdict[Hashable, int](int)
        self._seed_from_live_objects()
        edges: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
        for function, body in self._bodies.items():
            for parameter in function.parameters:
                found[function, parameter.number] |= 0
            restoring = {each for undoing in self.undoings.get(function, ()) for each in undoing.assignments}
            for each in body:
                if each.result is not None and _may_be_list(each.result.type):
                    is_new = each.op is Op.NEW and is_list(each.result.type)
                    found[function, each.result.number] |= rows.get(each, MADE_IN_PLAY if is_new else 0)
                for source, target in (
                    flows.stores(function, each) if each in rows else _flows(function, each)
                ):
                    if each in restoring and source is each.operands[0]:
                        continue
                    if isinstance(source, Const):
                        found[target] |= self._in(source.value, source.type, True)
                    elif not isinstance(source, Temp):
                        edges[source].append(target)
                    elif _may_be_list(source.type):
                        edges[function, source.number].append(target)
        pending = [node for node, lists in found.items() if lists]
        while pending:
            node = pending.pop()
            for target in edges.get(node, ()):
                if found[node] & ~found[target]:
                    found[target] |= found[node]
                    pending.append(target)

    def _seed_from_live_objects(self) -> None:
        live_objects = self._live_objects
        for static in live_objects.statics.values():
            of, is_global = static.type, static.region is Region.GLOBAL
            if isinstance(of, Array) and _may_be_list(of.item):
                self._items[static] = 0
                for item in static.items:
                    self._items[static] |= self._in(item, of.item, is_global)
                self._found[of] |= self._items[static]
            elif isinstance(of, Instance):
                for field in live_objects.fields_of(of):
                    if _may_be_list(field.type):
                        value = live_objects.value_of(static.value, field)
                        self._found[field] |= self._in(value, field.type, is_global)
        for made in (of for of in live_objects.reachability.made if isinstance(of, Instance)):
            for field in live_objects.fields_of(made):
                self._found[field] |= self._in(class_default(made.cls, field.name), field.type, True)


def _flows(function: Function, instruction: Instruction) -> Iterator[tuple[Hashable, Hashable]]:
    """Each value or place that an instruction takes lists from, and where it puts them."""
    yield from flows.stores(function, instruction)
    if instruction.op is Op.MOVE_ITEMS:
        yield instruction.operands[2].type, instruction.operands[0].type
    elif (result := instruction.result) is not None and _may_be_list(result.type):
        source = flows.source_of(instruction)
        for each in instruction.operands if source is None else [source]:
            yield each, (function, result.number)
