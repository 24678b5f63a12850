"""Where values go, for analyses of the whole program that take no notice of order or of callers."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from playtable.compiler.ir import Function, Instruction, Op, Value


def stores(function: Function, instruction: Instruction) -> Iterator[tuple[Value, Hashable]]:
    """Each operand that an instruction puts somewhere, and where.

    That is a slot, a field, the type of an array, a function's result, or a function and its parameter.
    """
    op, operands, detail = instruction.op, instruction.operands, instruction.detail
    if op is Op.STORE or op is Op.SET:
        yield operands[-1], detail
    elif op is Op.NEW:
        yield from zip(operands, detail, strict=True)
    elif op is Op.SET_ITEM:
        yield operands[2], operands[0].type
    elif op is Op.RETURN:
        yield operands[0], function
    elif op is Op.CALL:
        yield from ((operand, (detail, place)) for place, operand in enumerate(operands))


def source_of(instruction: Instruction) -> Hashable:
    """The place, as in `stores`, from which an instruction takes its result. None if it works it out."""
    if instruction.op in (Op.LOAD, Op.GET, Op.CALL):
        place: Hashable = instruction.detail
        return place
    return instruction.operands[0].type if instruction.op is Op.ITEM else None
