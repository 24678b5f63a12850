"""Lists whose length never changes, such as a board or its rows.

Their length is a constant, so LLVM drops most tests of indexes and unrolls loops over them. Their items
lie directly behind them, which saves a load.
"""

from __future__ import annotations

from playtable.compiler.backend.live_objects import Region, StaticObject
from playtable.compiler.ir import Block, Const, Function, Instruction, Op, Site, Value
from playtable.compiler.passes.editing import Editor, calls, inlined, is_list, is_straight, jump
from playtable.compiler.passes.origins import Origins
from playtable.compiler.passes.undoing import Undoing
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import INT, NONE


class FixedLists:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._lengths: dict[int, set[int]] = {}
        self.storage: dict[StaticObject, StaticObject] = {}
        """For each list that is taken to have its items behind it, their array."""

    def rewrite(self, function: Function, editor: Editor) -> None:
        copying: dict[Instruction, list[Instruction]] = {}
        for undoing in self._origins.undoings[function]:
            if self._is_fixed(function, undoing.copy.operands[0]):
                copying |= self._by_array(function, editor, undoing)
        for block in function.blocks():
            originals, block.instructions = block.instructions, []
            for each in originals:
                if each in copying:
                    block.instructions += copying[each]
                    continue
                is_access = calls(each, List.__getitem__) or calls(each, List.__setitem__)
                is_access = (is_access or calls(each, List.__len__)) and is_straight(each.detail)
                if not (is_access or each.op is Op.GET) or not self._is_fixed(function, each.operands[0]):
                    block.instructions.append(each)
                    continue
                holder = each.operands[0]
                for part in inlined(editor, each) if is_access else [each]:
                    is_field = part.op is Op.GET and part.operands[0] is holder
                    block.instructions.append(self._read(function, part) if is_field else part)

    def _by_array(
        self, function: Function, editor: Editor, undoing: Undoing
    ) -> dict[Instruction, list[Instruction]]:
        """What takes the place of each call, so that the copy is a bare array of a known length."""
        copy, zero = undoing.copy, Const(0, INT)
        (storage,) = self._place(self._origins.of(function, copy.operands[0]))
        length, saved = Const(len(storage.items), INT), editor.temp(storage.type)
        assert copy.site is not None and copy.result is not None
        site = Site(copy.site.places, MemoryError, "the rules have used up their memory", is_limit=True)
        # Each try is over before the next begins, so one array serves them all.
        making = Instruction(Op.NEW_ARRAY, saved, (length,), "filled", site)
        function.entry = Block([making, jump(function.entry)])
        found: dict[Instruction, list[Instruction]] = {}
        for call in (copy, *undoing.assignments):
            code = found.setdefault(call, [])
            own = editor.emit(code, Op.BEHIND, storage.type, call.operands[0])
            target, source = (saved, own) if call is copy else (own, saved)
            editor.emit(code, Op.MOVE_ITEMS, NONE, target, zero, source, zero, length)
        # Only a variable that is never read takes this.
        found[copy].append(Instruction(Op.COPY, copy.result, copy.operands[:1]))
        return found

    def _is_fixed(self, function: Function, value: Value) -> bool:
        if not is_list(value.type):
            return False
        lists = self._origins.of(function, value)
        if lists not in self._lengths:
            statics = [] if lists & self._origins.resized else self._origins.statics(lists)
            are_boards = all(map(self._is_board, statics))
            self._lengths[lists] = {len(static.value) for static in statics} if are_boards else set()
        return bool(self._lengths[lists])

    def _is_board(self, static: StaticObject) -> bool:
        """Whether its items, or its rows', are assigned. Any other list may be an option, of any length."""
        origins = self._origins
        lists = [static, *origins.rows(static)]
        return static.region is not Region.GLOBAL and any(map(origins.is_assigned, lists))

    def _read(self, function: Function, get: Instruction) -> Instruction:
        lists = self._origins.of(function, get.operands[0])
        if get.detail.name == "size":
            length, *others = self._lengths[lists]
            return get if others else Instruction(Op.COPY, get.result, (Const(length, INT),))
        self._place(lists)
        return Instruction(Op.BEHIND, get.result, get.operands)

    def _place(self, lists: int) -> list[StaticObject]:
        """Have each list's array lie behind it, and return those arrays."""
        statics = self._origins.statics(lists)
        for static in statics:
            storage = self._origins.storage(static)
            assert storage is not None
            self.storage[static] = storage
        return [self.storage[static] for static in statics]
