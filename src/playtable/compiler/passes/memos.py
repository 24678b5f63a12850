"""Keeping a list of legal moves that the rules asked for themselves, until it is asked for again.

Many rules end a move with `if not self.moves(): ...`, and the flow then wants the same list. The last result
is kept in the context. Every instruction that may change what the function reads drops it, and so does every
call into the program, since the state may have been replaced.
"""

from __future__ import annotations

from collections import defaultdict

from playtable.compiler import memory_map
from playtable.compiler.backend.layout import Layout
from playtable.compiler.ir import Block, Const, Function, Instruction, Op, Value
from playtable.compiler.passes.editing import (
    Editor,
    branch,
    calls,
    instructions_of,
    is_list,
    jump,
    set_aside,
    store,
    uses,
)
from playtable.compiler.passes.footprints import ANYTHING, Footprint, Footprints
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import BOOL, INT, NONE, Instance, optional


def remember_listings(editors: dict[Function, Editor], layout: Layout, footprints: Footprints) -> None:
    called, lookers = set[Function](), defaultdict[Function, list[tuple[Function, Instruction]]](list)
    for function in editors:
        body = instructions_of(function)
        for call in (each for each in body if each.op is Op.CALL):
            called.add(call.detail)
            if call.detail.is_listing and _is_only_looked_at(call, body):
                lookers[call.detail].append((function, call))
    words = iter(memory_map.MEMOS)
    for sites in lookers.values():
        function, call = sites[0]
        if len(sites) < 2 or any(layout.leaves(each.type) for each in call.operands):
            continue
        read = footprints.read_by(function, [call])
        assert call.result is not None and isinstance(call.result.type, Instance)
        (item,) = call.result.type.arguments
        if ANYTHING in read or not footprints.is_pure(call) or not footprints.is_sharable(call, item):
            continue
        if (word := next(words, None)) is None:
            return
        for function, editor in editors.items():
            _drop_at_writes(editor, footprints, read | {ANYTHING}, Const(word, INT), function not in called)
        for function, call in sites:
            _recall(editors[function], call, Const(word, INT))


def _is_only_looked_at(call: Instruction, body: list[Instruction]) -> bool:
    """Whether the result is a list that is measured or looped over, and neither changed nor passed on."""
    if call.result is None or not is_list(call.result.type):
        return False
    users = uses(body)
    for each in users[call.result.number]:
        if each.op is Op.GET and each.result is not None and each.detail.name == "slots":
            if any(user.op is not Op.ITEM for user in users[each.result.number]):
                return False
        elif each.op is not Op.GET and not calls(each, List.__len__):
            return False
    return True


def _drop_at_writes(
    editor: Editor, footprints: Footprints, read: Footprint, word: Value, is_entry: bool
) -> None:
    function = editor.function

    def drop() -> Instruction:
        return Instruction(Op.RAW, editor.temp(NONE), (word,), "forget")

    for block in function.blocks():
        originals, block.instructions = block.instructions, []
        for each in originals:
            if not read.isdisjoint(footprints.written_at(function, each)):
                block.instructions.append(drop())
            block.instructions.append(each)
    if is_entry:
        function.entry = Block([drop(), jump(function.entry)])


def _recall(editor: Editor, call: Instruction, word: Value) -> None:
    block, calling, held, after = set_aside(editor, call)
    assert call.result is not None
    editor.raw(calling.instructions, "remember", NONE, word, call.result)
    calling.instructions.append(jump(after))
    kept = editor.raw(block.instructions, "remembered", optional(held.type), word)
    block.instructions.append(store(held, editor.emit(block.instructions, Op.CONVERT, held.type, kept)))
    block.instructions.append(branch(editor.emit(block.instructions, Op.IS_NONE, BOOL, kept), calling, after))
