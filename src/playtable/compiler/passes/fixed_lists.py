"""Lists whose length never changes, such as a board or its rows.

Their length is a constant, so LLVM drops most tests of indexes and unrolls loops over them. Their items
lie directly behind them, which saves a load.
"""

from __future__ import annotations

from playtable.compiler.backend.live_objects import Region, StaticObject
from playtable.compiler.ir import Const, Function, Instruction, Op, Value
from playtable.compiler.passes.editing import Editor, inlined, is_straight
from playtable.compiler.passes.origins import Origins, calls, is_list
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import INT


class FixedLists:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._lengths: dict[int, set[int]] = {}
        self.storage: dict[StaticObject, StaticObject] = {}
        """For each list that is taken to have its items behind it, their array."""

    def rewrite(self, function: Function, editor: Editor) -> None:
        for block in function.blocks():
            originals, block.instructions = block.instructions, []
            for each in originals:
                is_access = calls(each, List.__getitem__) or calls(each, List.__setitem__)
                is_access = (is_access or calls(each, List.__len__)) and is_straight(each.detail)
                if not (is_access or each.op is Op.GET) or not self._is_fixed(function, each.operands[0]):
                    block.instructions.append(each)
                    continue
                holder = each.operands[0]
                for part in inlined(editor, each) if is_access else [each]:
                    is_field = part.op is Op.GET and part.operands[0] is holder
                    block.instructions.append(self._read(function, part) if is_field else part)

    def _is_fixed(self, function: Function, value: Value) -> bool:
        if not is_list(value.type):
            return False
        lists = self._origins.of(function, value)
        if lists not in self._lengths:
            statics = [] if lists & self._origins.resized else self._origins.statics(lists)
            is_global = any(static.region is Region.GLOBAL for static in statics)
            self._lengths[lists] = set() if is_global else {len(static.value) for static in statics}
        return bool(self._lengths[lists])

    def _read(self, function: Function, get: Instruction) -> Instruction:
        lists = self._origins.of(function, get.operands[0])
        if get.detail.name == "size":
            length, *others = self._lengths[lists]
            return get if others else Instruction(Op.COPY, get.result, (Const(length, INT),))
        for static in self._origins.statics(lists):
            storage = self._origins.storage(static)
            assert storage is not None
            self.storage[static] = storage
        return Instruction(Op.BEHIND, get.result, get.operands)
