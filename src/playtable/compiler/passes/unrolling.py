"""Unrolling the author's short loops over a table, such as one of directions.

With each item a constant, most of the arithmetic and tests of a step are worked out in advance.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from playtable.compiler.backend.effects import with_callees
from playtable.compiler.ir import Block, Const, Function, Instruction, Op, Temp
from playtable.compiler.lowering.core.spilling import spill
from playtable.compiler.passes.editing import Copier, Editor, jump
from playtable.compiler.types import INT

_MOST_STEPS = 9
_MOST_STEPS_WITHOUT_TABLE = 4
_LONGEST = 700
"""In instructions that cost something, for all the steps together."""
_LONGEST_INLINED = 60
_FREE = (Op.LOAD, Op.STORE, Op.JUMP, Op.COPY, Op.PACK, Op.PART, Op.CONVERT, Op.RAISE, Op.RETURN)


def _length(instruction: Instruction) -> int:
    length = 0
    for each in with_callees([instruction]):
        length += each.op not in _FREE
        if length == _LONGEST_INLINED:
            break
    return length


def _steps(function: Function, head: Block, blocks: set[Block]) -> range:
    """The numbers that a loop counts through, if they are constants."""
    match head.instructions:
        case [
            Instruction(Op.LOAD, detail=counter),
            Instruction(Op.RAW, _, (_, Const(stop)), "slt"),
            Instruction(Op.BRANCH, targets=(inside, done)),
        ] if done not in blocks:
            outside = _instructions(block for block in function.blocks() if block not in blocks)
            starts = [each.operands[0] for each in outside if each.op is Op.STORE and each.detail is counter]
            match starts, inside.instructions[0]:
                case [Const(start)], Instruction(Op.RAW, _, (_, Const(1)), "add.nsw"):
                    return range(start, stop)
    return range(0)


def _instructions(blocks: Iterable[Block]) -> Iterator[Instruction]:
    return (each for block in blocks for each in block.instructions)


def unroll_table_loops(editor: Editor) -> None:
    function, found = editor.function, editor.function.loops()
    for head in sorted(found, key=lambda head: len(found[head])):
        if head not in found or not any(each.is_authors for each in _instructions(found[head])):
            continue
        first = _instructions(head.instructions[-1].targets[:1])
        has_table = any(each.op is Op.ITEM and isinstance(each.operands[0], Const) for each in first)
        if not has_table and sum(head in blocks for blocks in found.values()) < 2:
            # What is gained is the work that each step does again at every step of an outer loop.
            continue
        steps = _steps(function, head, found[head])
        is_short = 1 < len(steps) <= (_MOST_STEPS if has_table else _MOST_STEPS_WITHOUT_TABLE)
        if is_short and len(steps) * sum(map(_length, _instructions(found[head]))) <= _LONGEST:
            _unroll(editor, head, found[head], steps)
            found = function.loops()


def _unroll(editor: Editor, head: Block, blocks: set[Block], steps: range) -> None:
    function, (inside, done) = editor.function, head.instructions[-1].targets
    index = head.instructions[0].result
    assert index is not None
    made = {each.result.number for each in _instructions(blocks - {head}) if each.result is not None}
    outside = _instructions(block for block in function.blocks() if block not in blocks)
    used = {value.number for each in outside for value in each.operands if isinstance(value, Temp)}
    if index.number in used:
        return
    if escaping := made & used:
        spill(function, [range(number, number + 1) for number in escaping], editor.numbers)
    body = [each for each in function.blocks() if each in blocks and each is not head]
    following = done
    for step in reversed(steps):
        copier, copies = Copier(editor), {block: Block() for block in body} | {head: following}
        copier.values[index.number] = Const(step, INT)
        for block in body:
            for each in map(copier.copy, block.instructions):
                each.targets = tuple(copies.get(target, target) for target in each.targets)
                each.handler = each.handler and copies.get(each.handler, each.handler)
                copies[block].instructions.append(each)
        following = copies[inside]
    head.instructions = [jump(following)]
