"""What the reachable code does: which functions, classes and fields it uses, and how."""

from __future__ import annotations

from collections.abc import Iterable

from playtable.compiler.backend import effects
from playtable.compiler.faults import refusal_at
from playtable.compiler.ir import Const, Field, Function, Instruction, Op, Place, Value
from playtable.compiler.types import Array, Instance, Type
from playtable.errors import CompileError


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
        self.refusals: list[CompileError] = []
        """If there are any, the rest is of no use."""
        self._active: set[Function] = set()
        for entry in entries:
            self.include(entry)

    def include(self, entry: Function) -> None:
        self._visit(entry, None)

    def _visit(self, function: Function, called_from: Place | None) -> None:
        if function in self._active:
            self.recursive.add(function)
        if function in self._active or function in self.bodies:
            return
        if (refusal := function.refusal) is not None:
            for each in (*function.refusals, refusal):
                self._refuse(each, called_from)
            if not function.refusals:
                return
        self._active.add(function)
        self.called_from[function] = called_from
        body = []
        for block in function.blocks():
            if not block.instructions:
                continue
            last = block.instructions[-1]
            if last.op is Op.PROBE or last.op is Op.ATTEMPT:
                text = last.detail.instructions
                compiles = effects.compiles(text)
                runs = effects.must_run(text) if last.op is Op.PROBE else compiles
                if not compiles and (refusal := last.detail.lost_change()):
                    self._refuse(refusal, called_from)
                    runs = False
                taken = last.targets[0 if runs else 1]
                block.instructions[-1] = Instruction(Op.JUMP, None, (), targets=(taken,))
            elif last.op is Op.TRIAL:
                taken = last.targets[1 if effects.mismatches(last.detail) else 0]
                block.instructions[-1] = Instruction(Op.JUMP, None, (), targets=(taken,))
            body += block.instructions
        for instruction in body:
            self._note(instruction)
            if instruction.op is Op.INDEPENDENT and not effects.holds(instruction.detail):
                self._refuse(instruction.detail.refusal, called_from)
            if instruction.op is Op.CALL:
                places = instruction.site.places if instruction.site else ()
                self._visit(instruction.detail, places[-1] if places else called_from)
        self._active.remove(function)
        self.bodies[function] = body

    def _refuse(self, refusal: CompileError, called_from: Place | None) -> None:
        self.refusals.append(refusal if refusal.file or not called_from else refusal_at(refusal, called_from))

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
            self.fields.update(dict.fromkeys(instruction.detail if op is Op.NEW else ()))
        elif op is Op.MUTATES:
            self.mutated.add(operands[0].type)
        elif op is Op.IS or op is Op.NUMBER:
            self.known_by_identity.update(operand.type for operand in operands)
        elif op is Op.RAW and instruction.detail == "letter":
            self.takes_letters = True
        elif op is Op.CALL_LINKED:
            self.links[instruction.detail] = None
