"""If-conversion: the author's short branches inside loops become straight code.

What a loop over a board or a hand finds is close to random, so the processor guesses such a branch wrongly
about as often as it can. One wrong guess costs as much as sixty instructions.
"""

from __future__ import annotations

import functools

from playtable.compiler.backend.layout import Layout
from playtable.compiler.ir import Block, Instruction, Op, Slot
from playtable.compiler.passes.editing import (
    Editor,
    branch,
    entrances,
    instructions_of,
    is_live,
    jump,
)
from playtable.compiler.passes.speculation import UNPREDICTABLE, NotSpeculable, Region, Run, Stop
from playtable.compiler.types import BOOL, INT, NONE, Instance

_LONGEST = 40
"""In instructions that cost something. Most of those that number an action are folded away later."""
_LONGEST_WITHOUT_APPEND = 12
_LONGEST_CONDITION = 4


def predicate_branches(editor: Editor, layout: Layout) -> None:
    function = editor.function
    looping = set[Block]().union(*function.loops().values())
    ways_in, taken = entrances(function), set[Block]()
    flagged = {each.detail for each in instructions_of(function) if each.op is Op.LOAD and each.site}

    def is_needed(start: Block, slot: Slot) -> bool:
        if slot in flagged:
            raise NotSpeculable
        return any(is_live(slot, target) for target in start.instructions[-1].targets)

    for block in list(function.blocks()):
        last = block.instructions[-1]
        if block in taken or block not in looping or last.op is not Op.BRANCH or not last.is_authors:
            continue
        region = Region(Run(editor, layout, _LONGEST), ways_in, functools.partial(is_needed, block))
        stops = region.stops(last)
        if (stop := _best(stops)) is None:
            continue
        taken.update(region.blocks[: stops.index(stop)])
        region.cut(stop)
        first, *other = stop.exits
        ending = branch(region.predicate(stop.exits[first]), first, *other) if other else jump(first)
        ending.detail = UNPREDICTABLE if other else None
        if not other:
            _keep_whole(first)
        block.instructions[-1:] = [*region.run.instructions, ending]
        _open_appends(editor, layout, block)
        ways_in = entrances(function)


def _keep_whole(join: Block) -> None:
    """The branch that follows may well test what was just selected."""
    if (last := join.instructions[-1]).op is Op.BRANCH:
        last.detail = UNPREDICTABLE


def _best(stops: list[Stop]) -> Stop | None:
    """Where no branch is left, or else where several tests have become one."""
    last = stops[-1]
    if len(last.exits) == 1 and (last.appends or last.cost <= _LONGEST_WITHOUT_APPEND):
        return last
    merged = (
        stop
        for stop in reversed(stops)
        if len(stop.exits) == 2 and not stop.appends and stop.cost <= _LONGEST_CONDITION
    )
    return next((stop for stop in merged if sum(map(len, stop.exits.values())) > 2), None)


def _open_appends(editor: Editor, layout: Layout, block: Block) -> None:
    """While a list has room, a guarded `append` writes its item, and adds its guard to the length."""
    originals, block.instructions = block.instructions, []
    for each in originals:
        if each.op is not Op.CALL or each.guard is None:
            block.instructions.append(each)
            continue
        (items, item), code = each.operands, block.instructions
        assert isinstance(items.type, Instance)
        fields = {field.name: field for field in layout.live_objects.fields_of(items.type)}
        size, slots = (
            editor.emit(code, Op.GET, fields[name].type, items, detail=fields[name])
            for name in ("size", "slots")
        )
        has_room = editor.raw(code, "ne", BOOL, size, editor.emit(code, Op.LENGTH, INT, slots))
        roomy, full, growing, block = Block(), Block(), Block(), Block()
        code.append(branch(editor.raw(code, "likely", BOOL, has_room), roomy, full))
        code = roomy.instructions
        editor.emit(code, Op.SET_ITEM, NONE, slots, size, item)
        longer = editor.raw(code, "add.nsw", INT, size, editor.raw(code, "zext", INT, each.guard))
        editor.emit(code, Op.SET, NONE, items, longer, detail=fields["size"])
        code.append(jump(block))
        full.instructions = [branch(each.guard, growing, block)]
        growing.instructions = [
            Instruction(Op.CALL, None, each.operands, each.detail, each.site),
            jump(block),
        ]
