"""What the reachable code does: which functions, classes and fields it uses, and how."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from playtable.compiler.faults import refusal_at
from playtable.compiler.ir import Const, Field, Function, Instruction, Op, Place, Value
from playtable.compiler.types import Array, Instance, Type

_EFFECTS = (Op.MUTATES, Op.CALL_LINKED)


def _instructions(function: Function) -> Iterator[Instruction]:
    return (instruction for block in function.blocks() for instruction in block.instructions)


def _calls_refused(instructions: Iterable[Instruction]) -> bool:
    """Whether code can reach a function that could not be lowered."""
    seen: set[Function] = set()
    pending = [instructions]
    while pending:
        for instruction in pending.pop():
            callee = instruction.detail
            if instruction.op is Op.CALL and callee not in seen:
                if callee.refusal is not None:
                    return True
                seen.add(callee)
                pending.append(_instructions(callee))
    return False


class _Effects:
    """Whether code can change anything that existed before it ran."""

    def __init__(self) -> None:
        self._harmless: set[Function] = set()

    def within(self, instructions: Iterable[Instruction]) -> bool:
        seen: set[Function] = set()
        pending = [instructions]
        while pending:
            for instruction in pending.pop():
                if instruction.op in _EFFECTS:
                    return True
                callee = instruction.detail
                if instruction.op is Op.CALL and callee not in seen and callee not in self._harmless:
                    seen.add(callee)
                    pending.append(_instructions(callee))
        self._harmless |= seen
        return False


class Reachability:
    """Dicts stand in for sets here, so that the same program always gives the same machine code."""

    def __init__(self, entries: Iterable[Function]) -> None:
        self.bodies: dict[Function, list[Instruction]] = {}
        """Callees come before their callers, except in a cycle."""
        self.recursive: set[Function] = set()
        """At least one function of every cycle of calls."""
        self.called_from: dict[Function, Place | None] = {}
        """The author's line that first leads to each function."""
        self.constants: list[Const] = []
        self.fields: dict[Field, None] = {}
        self.read: set[Field] = set()
        self.assigned: dict[Field, list[Value]] = {}
        self.made: dict[Instance | Array, None] = {}
        self.mutated: set[Type] = set()
        self.known_by_identity: set[Type] = set()
        self.links: dict[str, None] = {}
        self.takes_letters = False
        """Whether each letter of every string must exist as a string too."""
        self._effects = _Effects()
        self._active: set[Function] = set()
        for entry in entries:
            self._visit(entry, None)

    def _visit(self, function: Function, called_from: Place | None) -> None:
        if function in self._active:
            self.recursive.add(function)
        if function in self._active or function in self.bodies:
            return
        if (refusal := function.refusal) is not None:
            if refusal.file or called_from is None:
                raise refusal
            raise refusal_at(refusal, called_from)
        self._active.add(function)
        self.called_from[function] = called_from
        body = []
        for block in function.blocks():
            last = block.instructions[-1]
            if last.op is Op.PROBE:
                taken = last.targets[0 if self._effects.within(last.detail) else 1]
                block.instructions[-1] = Instruction(Op.JUMP, None, (), targets=(taken,))
            elif last.op is Op.ATTEMPT:
                taken = last.targets[1 if _calls_refused(last.detail) else 0]
                block.instructions[-1] = Instruction(Op.JUMP, None, (), targets=(taken,))
            body += block.instructions
        for instruction in body:
            self._note(instruction)
            if instruction.op is Op.CALL:
                places = instruction.site.places if instruction.site else ()
                self._visit(instruction.detail, places[-1] if places else called_from)
        self._active.remove(function)
        self.bodies[function] = body

    def _note(self, instruction: Instruction) -> None:
        op, operands = instruction.op, instruction.operands
        self.constants += [operand for operand in operands if isinstance(operand, Const)]
        if op is Op.GET or op is Op.SET:
            self.fields[instruction.detail] = None
            if op is Op.SET:
                self.assigned.setdefault(instruction.detail, []).append(operands[1])
            else:
                self.read.add(instruction.detail)
        elif op is Op.NEW or op is Op.NEW_ARRAY:
            assert instruction.result is not None and isinstance(instruction.result.type, Instance | Array)
            self.made[instruction.result.type] = None
            self.fields.update(dict.fromkeys(instruction.detail or ()))
        elif op is Op.MUTATES:
            self.mutated.add(operands[0].type)
        elif op is Op.IS or op is Op.NUMBER:
            self.known_by_identity.update(operand.type for operand in operands)
        elif op is Op.RAW and instruction.detail == "letter":
            self.takes_letters = True
        elif op is Op.CALL_LINKED:
            self.links[instruction.detail] = None
