"""Loops that pass over most of their steps, such as one over a board for the mover's pieces.

    for x in range(8):
        if row[x] != me:
            continue
        ...

A first loop with no branches makes the test for 64 steps at a time, and keeps the answers as bits. The loop
itself then takes only the steps whose bit is set. It still makes its own test, so a step whose test fails
with an exception just gets its bit, and fails in its turn.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from playtable.compiler.backend.effects import with_callees
from playtable.compiler.backend.layout import Layout
from playtable.compiler.backend.machine_operations import HARMLESS, TEMPLATES
from playtable.compiler.ir import Block, Const, Instruction, Op, Slot, Temp, Value
from playtable.compiler.passes.editing import (
    Copier,
    Editor,
    branch,
    calls,
    entrances,
    is_live,
    jump,
    store,
)
from playtable.compiler.passes.footprints import Footprints, are_apart
from playtable.compiler.passes.speculation import Region, Run, Stop
from playtable.compiler.prelude import ranges
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import BOOL, INT, NONE

_CHUNK = 64
_FEWEST_STEPS = 6
_LONGEST_TEST = 6
_PURE = (Op.COPY, Op.PACK, Op.PART, Op.CONVERT, Op.IS_NONE, Op.IS, Op.SELECT, Op.CHECK, Op.CHECKED, Op.BEHIND)


def _number(value: int) -> Const:
    return Const(value, INT)


@dataclass
class _CountedLoop:
    head: Block
    blocks: set[Block]
    counter: Slot
    index: Temp
    stop: Value
    first: list[Instruction]
    """The straight code with which each step begins, up to its first branch."""


def skip_idle_steps(editor: Editor, layout: Layout, footprints: Footprints) -> None:
    found, ways_in = editor.function.loops(), entrances(editor.function)
    for head in list(found):
        loop = _counted(head, found[head], ways_in)
        is_candidate = loop is not None and loop.first[-1].is_authors and _runs_to_its_end(loop)
        if loop is not None and is_candidate and _Filter(editor, layout, footprints, loop).apply(ways_in):
            found, ways_in = editor.function.loops(), entrances(editor.function)


def _counted(head: Block, blocks: set[Block], ways_in: Counter[Block]) -> _CountedLoop | None:
    """The parts of a loop that counts up by one, to a number that is known before it."""
    match head.instructions:
        case [
            Instruction(Op.LOAD, Temp() as index, _, Slot() as counter),
            *between,
            Instruction(Op.RAW, _, (_, stop), "slt"),
            Instruction(Op.BRANCH, targets=(inside, done)),
        ] if done not in blocks:
            pass
        case _:
            return None
    for each in between:
        if each.op is not Op.COPY or not isinstance(stop := each.operands[0], Const):
            return None
    match inside.instructions:
        case [Instruction(Op.RAW, _, (_, Const(1)), "add.nsw"), Instruction(Op.STORE, detail=stored), *first]:
            if stored is not counter or (isinstance(stop, Const) and stop.value < _FEWEST_STEPS):
                return None
        case _:
            return None
    while first[-1].op is Op.JUMP and ways_in[first[-1].targets[0]] == 1:
        first[-1:] = first[-1].targets[0].instructions
    return _CountedLoop(head, blocks, counter, index, stop, first) if first[-1].op is Op.BRANCH else None


def _runs_to_its_end(loop: _CountedLoop) -> bool:
    """Whether only a failure leaves the loop early. A search would not need all of its tests."""
    exits = {target for block in loop.blocks - {loop.head} for target in block.successors()} - loop.blocks
    return all(block.instructions[-1].op in (Op.RAISE, Op.UNREACHABLE) for block in exits)


class _Filter:
    def __init__(self, editor: Editor, layout: Layout, footprints: Footprints, loop: _CountedLoop) -> None:
        self.editor, self.layout, self.footprints, self.loop = editor, layout, footprints, loop

    def apply(self, ways_in: Counter[Block]) -> bool:
        """Rewrite the loop if it is of this kind, and say whether it was."""
        loop, editor = self.loop, self.editor
        copier = Copier(editor)
        copier.values[loop.index.number] = index = editor.temp(INT)
        first = [each for each in loop.first[:-1] if each.op is not Op.TICK]
        if not all(map(self._only_looks, first)):
            return False
        start = [copier.copy(each) for each in first]
        stored = {each.detail for each in first if each.op is Op.STORE}
        region = Region(Run(editor, self.layout, _LONGEST_TEST), ways_in, stored.__contains__, copier)
        stops = region.stops(loop.first[-1], past_joins=True)
        if all(map(self._is_idle, stops[-1].exits)):
            # The whole step needs no branch.
            return False
        taken = max(
            (at for at, stop in enumerate(stops) if self._is_only_a_test(region, at, stop)), default=0
        )
        idle = [paths for block, paths in stops[taken].exits.items() if self._is_idle(block)]
        test = [*first, *(each for block in region.blocks[:taken] for each in block.instructions)]
        if not idle or not self._is_independent(test):
            return False
        region.cut(stops[taken])
        is_idle = region.predicate(frozenset().union(*idle))
        self._rewire(index, [*start, *region.run.instructions], is_idle)
        return True

    def _is_only_a_test(self, region: Region, taken: int, stop: Stop) -> bool:
        """Whether the blocks up to a stop do nothing but decide, and the last of them has a say."""
        return taken > 0 and not stop.appends and region.blocks[taken - 1].instructions[-1].op is Op.BRANCH

    def _only_looks(self, each: Instruction) -> bool:
        if each.op is Op.CALL:
            return (
                calls(each, List.__getitem__)
                or each.detail.name == ranges.position.__qualname__
                or self._is_simple(each)
            )
        if each.op is Op.RAW:
            return each.detail in HARMLESS or each.detail in ("shl", "ashr")
        return each.op in (*_PURE, Op.LOAD, Op.STORE, Op.GET, Op.ITEM, Op.LENGTH)

    def _is_simple(self, call: Instruction) -> bool:
        """Whether a function is a few instructions that read no list, as a property often is."""
        body = list(with_callees([call]))
        allowed = (*_PURE, Op.LOAD, Op.STORE, Op.GET, Op.CALL, Op.JUMP, Op.BRANCH, Op.RETURN, Op.RAISE)
        return len(body) <= 5 * _LONGEST_TEST and all(
            each.detail in TEMPLATES if each.op is Op.RAW else each.op in allowed for each in body
        )

    def _is_idle(self, block: Block) -> bool:
        """Whether a block leads straight to the next step."""
        for _ in self.loop.blocks:
            if block is self.loop.head or block.instructions[0].op is not Op.JUMP:
                break
            (block,) = block.instructions[0].targets
        return block is self.loop.head

    def _is_independent(self, test: list[Instruction]) -> bool:
        """Whether no step changes what the test reads, and nothing reads what a skipped test would store."""
        loop = self.loop
        body = [each for block in loop.blocks for each in block.instructions]
        own = {each.detail for each in test if each.op is Op.STORE}
        loaded = {each.detail for each in test if each.op is Op.LOAD} - own
        if any(is_live(slot, loop.head) for slot in own) or any(each.op is Op.MUTATES for each in test):
            return False
        if any(each.op is Op.STORE and each.detail in loaded for each in body):
            return False
        footprints, function = self.footprints, self.editor.function
        return are_apart(footprints.read_by(function, test), footprints.written_by(function, body))

    def _rewire(self, index: Temp, test: list[Instruction], is_idle: Value) -> None:
        loop, editor = self.loop, self.editor
        base, place, bits = Slot(INT), Slot(INT), Slot(INT)
        opening, chunk, scan, testing, failed, picking, taking, following = (Block() for _ in range(8))
        done = loop.head.instructions[-1].targets[1]
        for block in list(editor.function.blocks()):
            last, entry = block.instructions[-1], picking if block in loop.blocks else opening
            last.targets = tuple(entry if target is loop.head else target for target in last.targets)

        code = opening.instructions
        code += [store(base, editor.load(code, loop.counter)), jump(chunk)]

        code, counting = chunk.instructions, Block()
        first = editor.load(code, base)
        code.append(branch(editor.raw(code, "slt", BOOL, first, loop.stop), counting, done))
        code = counting.instructions
        count = editor.raw(code, "umin", INT, editor.raw(code, "sub", INT, loop.stop, first), _number(_CHUNK))
        code += [store(place, count), store(bits, _number(0)), jump(scan)]

        # It goes backwards, so that each answer is shifted in from below.
        code = scan.instructions
        left = editor.load(code, place)
        code.append(branch(editor.raw(code, "sgt", BOOL, left, _number(0)), testing, picking))
        code = testing.instructions
        offset = editor.raw(code, "add.nsw", INT, left, _number(-1))
        code += [store(place, offset), Instruction(Op.RAW, index, (first, offset), "add.nsw")]
        doubled = editor.raw(code, "shl", INT, editor.load(code, bits), _number(1))
        for each in test:
            each.handler = failed if each.site is not None else None
            each.site = each.site and each.site._replace(places=())
            code.append(each)
        answer = editor.raw(code, "zext", INT, editor.raw(code, "not", BOOL, is_idle))
        code += [store(bits, editor.raw(code, "or", INT, doubled, answer)), jump(scan)]
        code = failed.instructions
        code += [store(bits, editor.raw(code, "or", INT, doubled, _number(1))), jump(scan)]

        code = picking.instructions
        wanted = editor.load(code, bits)
        code.append(branch(editor.raw(code, "ne", BOOL, wanted, _number(0)), taking, following))
        code = taking.instructions
        lowest = editor.raw(code, "cttz", INT, wanted)
        rest = editor.raw(code, "and", INT, wanted, editor.raw(code, "add", INT, wanted, _number(-1)))
        editor.raw(code, "assume", NONE, editor.raw(code, "ult", BOOL, lowest, count))
        code += [store(bits, rest), store(loop.counter, editor.raw(code, "add.nsw", INT, first, lowest))]
        code.append(jump(loop.head))
        loop.head.instructions[-1] = jump(loop.head.instructions[-1].targets[0])

        code = following.instructions
        code += [
            Instruction(Op.TICK, None, (count,), None, each.site) for each in loop.first if each.op is Op.TICK
        ]
        code += [store(base, editor.raw(code, "add.nsw", INT, first, count)), jump(chunk)]
