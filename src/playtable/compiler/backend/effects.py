"""What a stretch of code may do, with all that it calls: change things, read them, or fail."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from playtable.compiler.faults import Mismatch
from playtable.compiler.ir import Block, Field, Function, Independence, Instruction, Op, Temp
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import Instance

_CHANGES = (Op.MUTATES, Op.CALL_LINKED)
_FAILURES = (Op.CHECK, Op.RAISE, Op.LOAD)
_LONGEST_CHECK = 600
"""In instructions, with those of all that is called."""


def with_callees(instructions: Iterable[Instruction]) -> Iterator[Instruction]:
    seen: set[Function] = set()
    pending = [instructions]
    while pending:
        for instruction in pending.pop():
            yield instruction
            if instruction.op is Op.CALL and (callee := instruction.detail) not in seen:
                seen.add(callee)
                pending.append([each for block in callee.blocks() for each in block.instructions])


def must_run(text: list[Instruction]) -> bool:
    """Whether the code that works out a piece of text matters: it changes something, or it may fail.

    Code that can only fail is left out if it does not compile, or if it would slow playouts by being long
    or by building containers. Its fault then shows when the text does.
    """
    everything = list(with_callees(text))
    if any(each.op in _CHANGES for each in everything):
        return True
    may_fail = any(each.op in _FAILURES and each.site and not each.site.is_limit for each in everything)
    is_cheap = len(everything) <= _LONGEST_CHECK and not any(each.op is Op.NEW_ARRAY for each in everything)
    return may_fail and is_cheap and compiles(text)


def compiles(instructions: list[Instruction]) -> bool:
    """Whether code reaches nothing that is refused."""
    return not any(
        (each.op is Op.CALL and each.detail.refusal is not None)
        or (each.op is Op.INDEPENDENT and not holds(each.detail))
        for each in with_callees(instructions)
    )


def mismatches(instructions: list[Instruction]) -> bool:
    """Whether code calls a builtin or the library with a value of a kind that it cannot take."""
    pending = [instructions]
    seen: set[Function] = set()
    for code in pending:
        for callee in (each.detail for each in code if each.op is Op.CALL and each.detail not in seen):
            seen.add(callee)
            if isinstance(callee.refusal, Mismatch) and not callee.refusal.file:
                return True
            # What has its own trials gives up only a branch, and the author's mistakes are to be reported.
            called = [each for block in callee.blocks() for each in block.instructions]
            if not any(each.op is Op.TRIAL or (each.site and each.site.places) for each in called):
                pending.append(called)
    return False


def holds(independence: Independence) -> bool:
    """Whether the early code reads nothing that is changed meanwhile, and changes nothing.

    It may change what the loop never touches, if the loop is sure to ask for every item.
    """
    early = [each for each in independence.early if not _fills_new_list(each)]
    meanwhile = set(_changed_by(independence.meanwhile))
    if independence.is_broken or not meanwhile.isdisjoint(_read_by(early)):
        return False
    changes = {each.op for each in with_callees(early)}.intersection(_CHANGES)
    if not changes or independence.bodies is None or Op.CALL_LINKED in changes:
        return not changes
    changed = {
        each for each in _changed_by(early) if not (isinstance(each, Field) and is_prelude(each.owner.cls))
    }
    is_apart = changed.isdisjoint([*meanwhile, *_read_by(independence.meanwhile)])
    return is_apart and not any(_may_leave(*body) for body in independence.bodies)


def _may_leave(start: Block, end: Block) -> bool:
    found = [start]
    for block in found:
        for instruction in () if block is end else block.instructions:
            if instruction.op is Op.RETURN or instruction.handler is not None:
                return True
            found += [target for target in instruction.targets if target not in found]
    return False


def _read_by(instructions: list[Instruction]) -> Iterator[object]:
    """The types of container, and the fields of other objects."""
    for instruction in with_callees(instructions):
        if instruction.op is Op.GET:
            holder, field = instruction.operands[0], instruction.detail
            if not (isinstance(holder, Temp) and holder.is_unshared):
                yield field.owner if is_prelude(field.owner.cls) else field


def _fills_new_list(instruction: Instruction) -> bool:
    """Whether it appends to a list that nothing else refers to, such as the one that is being read ahead."""
    if instruction.op is not Op.CALL or instruction.detail.name != List.append.__qualname__:
        return False
    filled = instruction.operands[0]
    return isinstance(filled, Temp) and filled.is_unshared and getattr(filled.type, "cls", None) is List


def _changed_by(instructions: list[Instruction]) -> Iterator[object]:
    """The types of container, and the fields of other objects."""
    for instruction in with_callees(instructions):
        if instruction.op is Op.MUTATES:
            yield instruction.operands[0].type
        elif instruction.op is Op.SET:
            holder = instruction.operands[0]
            if isinstance(holder.type, Instance) and not (isinstance(holder, Temp) and holder.is_new):
                yield instruction.detail
