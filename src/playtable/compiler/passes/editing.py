"""What the passes share: making temps, copying instructions, and asking about a function's flow."""

from __future__ import annotations

import dataclasses
import itertools
from collections import Counter, defaultdict
from typing import Any

from playtable.compiler.ir import Block, Function, Instruction, Op, Site, Slot, Temp, Value
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import Instance, Type


def is_list(of: Type) -> bool:
    return isinstance(of, Instance) and of.cls is List


def calls(instruction: Instruction, method: Any) -> bool:
    """Whether an instruction calls a method of `List`, on a plain list that is no constant."""
    return (
        instruction.op is Op.CALL
        and instruction.detail.name == method.__qualname__
        and len(instruction.operands) == method.__code__.co_argcount
        and is_list(instruction.operands[0].type)
    )


def instructions_of(function: Function) -> list[Instruction]:
    return [each for block in function.blocks() for each in block.instructions]


def jump(target: Block) -> Instruction:
    return Instruction(Op.JUMP, None, (), targets=(target,))


def branch(condition: Value, if_true: Block, if_false: Block) -> Instruction:
    return Instruction(Op.BRANCH, None, (condition,), targets=(if_true, if_false))


def store(slot: Slot, value: Value) -> Instruction:
    return Instruction(Op.STORE, None, (value,), slot)


def is_live(slot: Slot, start: Block) -> bool:
    """Whether code from the start of a block on may read what a slot holds there."""
    seen, pending = {start}, [start]
    while pending:
        for each in pending.pop().instructions:
            if each.detail is slot:
                if each.op is Op.LOAD:
                    return True
                break
            news = [block for block in (*each.targets, each.handler) if block and block not in seen]
            seen.update(news)
            pending += news
    return False


def uses(body: list[Instruction]) -> defaultdict[int, list[Instruction]]:
    """The instructions that use each temp, but for stores to variables that are never loaded."""
    loaded = {each.detail for each in body if each.op is Op.LOAD}
    found = defaultdict[int, list[Instruction]](list)
    for each in body:
        for operand in each.operands if each.op is not Op.STORE or each.detail in loaded else ():
            if isinstance(operand, Temp):
                found[operand.number].append(each)
    return found


def entrances(function: Function) -> Counter[Block]:
    """How many edges lead to each block."""
    return Counter(target for block in function.blocks() for target in block.successors())


class Editor:
    """Makes new instructions for one function."""

    def __init__(self, function: Function) -> None:
        self.function = function
        taken = [each.result.number for each in instructions_of(function) if each.result is not None]
        self.numbers = itertools.count(max(taken, default=0) + len(function.parameters) + 1)

    def temp(self, of: Type) -> Temp:
        return Temp(next(self.numbers), of)

    def emit(self, into: list[Instruction], op: Op, of: Type, *operands: Value, detail: Any = None) -> Temp:
        into.append(Instruction(op, result := self.temp(of), operands, detail))
        return result

    def raw(self, into: list[Instruction], name: str, of: Type, *operands: Value) -> Temp:
        return self.emit(into, Op.RAW, of, *operands, detail=name)

    def load(self, into: list[Instruction], slot: Slot) -> Temp:
        return self.emit(into, Op.LOAD, slot.type, detail=slot)


class Copier:
    """Copies instructions with new temps: of the function itself or, given the `call`, of its callee."""

    def __init__(self, editor: Editor, call: Instruction | None = None) -> None:
        self._editor = editor
        self._call = call
        self.values: dict[int, Value] = dict(enumerate(call.operands if call else ()))
        self._slots: dict[Slot, Slot] = {}

    def value(self, value: Value) -> Value:
        return self.values.get(value.number, value) if isinstance(value, Temp) else value

    def copy(self, instruction: Instruction) -> Instruction:
        copied = dataclasses.replace(instruction, operands=tuple(map(self.value, instruction.operands)))
        copied.guard = instruction.guard and self.value(instruction.guard)
        if instruction.result is not None:
            copied.result = self.values[instruction.result.number] = self._editor.temp(
                instruction.result.type
            )
        if self._call is not None:
            if isinstance(slot := instruction.detail, Slot):
                copied.detail = self._slots.setdefault(slot, Slot(slot.type))
            if instruction.site is not None:
                outer = self._call.site or Site(())
                copied.site = instruction.site._replace(places=outer.places + instruction.site.places)
                copied.handler = self._call.handler
        return copied


def is_straight(function: Function) -> bool:
    """Whether a function is one block, which returns."""
    return function.entry.instructions[-1].op is Op.RETURN and not any(function.entry.successors())


def inlined(editor: Editor, call: Instruction) -> list[Instruction]:
    """The instructions that take the place of a call of a straight function."""
    copier = Copier(editor, call)
    *body, last = map(copier.copy, call.detail.entry.instructions)
    return [*body, Instruction(Op.COPY, call.result, last.operands)]


def set_aside(editor: Editor, call: Instruction) -> tuple[Block, Block, Slot, Block]:
    """Move a call to a block of its own, from which its result goes through a slot.

    Return the blocks before it and of it, which are both left open, that slot, and the block after it.
    """
    block = next(block for block in editor.function.blocks() if call in block.instructions)
    result, place = call.result, block.instructions.index(call)
    assert result is not None
    held = Slot(result.type)
    after = Block([Instruction(Op.LOAD, result, (), held), *block.instructions[place + 1 :]])
    call.result = editor.temp(result.type)
    del block.instructions[place:]
    return block, Block([call, store(held, call.result)]), held, after
