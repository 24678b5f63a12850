"""Calls with one result at every step of a loop, as in `[c for c in cards if c.cost <= self.coins()]`.

The first step that gets to such a call makes it, and the later ones use its result. So it fails, or is
never made, just as it would have.
"""

from __future__ import annotations

import itertools

from playtable.compiler.backend.effects import with_callees
from playtable.compiler.backend.layout import Layout
from playtable.compiler.ir import Block, Const, Instruction, Op, Slot, Temp, Value
from playtable.compiler.passes.editing import Editor, branch, jump, set_aside, store
from playtable.compiler.passes.footprints import Footprints, are_apart
from playtable.compiler.types import BOOL

_SHORTEST = 40
"""In instructions, with those of all that is called. LLVM inlines a shorter function, and sees for itself."""
_STEADY = (Op.COPY, Op.PACK, Op.PART, Op.CONVERT, Op.IS_NONE, Op.CHECKED, Op.GET, Op.LOAD, Op.CALL)


def reuse_invariant_calls(editor: Editor, layout: Layout, footprints: Footprints) -> None:
    function, done = editor.function, set[Instruction]()
    loops = function.loops()
    for head in sorted(loops, key=lambda head: -len(loops[head])):
        blocks = [block for block in function.blocks() if block in loops[head]]
        calls = [each for each in _invariant_calls(editor, layout, footprints, blocks) if each not in done]
        if not calls:
            continue
        opening = Block([jump(head)])
        for block in list(function.blocks()):
            if block not in loops[head]:
                last = block.instructions[-1]
                last.targets = tuple(opening if target is head else target for target in last.targets)
        for call in calls:
            opening.instructions.insert(0, store(_remember(editor, call), Const(False, BOOL)))
        done.update(calls)
        loops = function.loops()


def _invariant_calls(
    editor: Editor, layout: Layout, footprints: Footprints, blocks: list[Block]
) -> list[Instruction]:
    """The blocks are those of a loop, each after those that dominate it."""
    function, body = editor.function, [each for block in blocks for each in block.instructions]
    stored = {each.detail for each in body if each.op is Op.STORE}
    sources: dict[int, list[Instruction] | None] = {}
    """For each temp of the loop that is worked out from the same values each time, how. Else None."""

    def sources_of(value: Value) -> list[Instruction] | None:
        return sources.get(value.number, []) if isinstance(value, Temp) else []

    candidates = []
    for each in body:
        if each.result is None:
            continue
        parts = [sources_of(operand) for operand in each.operands]
        is_steady = (
            each.op in _STEADY and None not in parts and not (each.op is Op.LOAD and each.detail in stored)
        )
        if is_steady and each.op is Op.CALL:
            is_steady = (
                bool(layout.leaves(each.result.type))
                and footprints.is_pure(each)
                and footprints.is_sharable(each, each.result.type)
            )
        steps = [*dict.fromkeys(step for part in parts for step in part or ()), each] if is_steady else None
        sources[each.result.number] = steps
        if (
            steps
            and each.op is Op.CALL
            and next(itertools.islice(with_callees([each]), _SHORTEST, None), None)
        ):
            candidates.append(steps)
    written = footprints.written_by(function, body) if candidates else set()
    return [steps[-1] for steps in candidates if are_apart(footprints.read_by(function, steps), written)]


def _remember(editor: Editor, call: Instruction) -> Slot:
    """Make a call only while a flag is false, and return that flag."""
    block, calling, _, after = set_aside(editor, call)
    is_known = Slot(BOOL)
    calling.instructions += [store(is_known, Const(True, BOOL)), jump(after)]
    block.instructions.append(branch(editor.load(block.instructions, is_known), after, calling))
    return is_known
