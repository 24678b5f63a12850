"""Moving temps through slots, where their definition need not come before their use on every path."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from playtable.compiler.ir import Function, Instruction, Op, Slot, Temp, Value


def spill(function: Function, spans: Sequence[range], fresh: Iterator[int]) -> None:
    """Store each temp numbered in `spans` where it is made, and load it in any other block that uses it.

    A generator that was made in one branch and runs after the join needs this. `fresh` gives unused numbers.
    """
    blocks = list(function.blocks())
    homes = {
        each.result.number: block
        for block in blocks
        for each in block.instructions
        if each.result is not None and any(each.result.number in span for span in spans)
    }
    slots: dict[int, Slot] = {}
    for block in blocks:
        originals, block.instructions = block.instructions, []
        for instruction in originals:
            operands: list[Value] = []
            for operand in instruction.operands:
                if isinstance(operand, Temp) and homes.get(operand.number, block) is not block:
                    slot = slots.setdefault(operand.number, Slot(operand.type))
                    operands.append(loaded := Temp(next(fresh), operand.type))
                    block.instructions.append(Instruction(Op.LOAD, loaded, (), slot))
                else:
                    operands.append(operand)
            instruction.operands = tuple(operands)
            block.instructions.append(instruction)
    for block in blocks:
        originals, block.instructions = block.instructions, []
        for instruction in originals:
            block.instructions.append(instruction)
            if (result := instruction.result) is not None and result.number in slots:
                block.instructions.append(Instruction(Op.STORE, None, (result,), slots[result.number]))
