"""Writing the lines of one LLVM function: names, blocks, memory, and the ways out on failure."""

from __future__ import annotations

import struct
from collections.abc import Hashable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from playtable.compiler.backend.image import Literal
from playtable.compiler.backend.layout import FLAG, Leaf, Packing
from playtable.compiler.backend.machine_operations import ORIGIN, WHOLE
from playtable.compiler.ir import Block, Const, Instruction, Temp, Value
from playtable.compiler.types import Type

if TYPE_CHECKING:
    from playtable.compiler.backend.module import Module

Leaves = Sequence[str]


def spelled(leaf: Leaf, literal: Literal) -> str:
    if leaf.llvm == "double":
        return f"0x{struct.pack('>d', literal).hex()}"
    if leaf is FLAG:
        return "true" if literal else "false"
    if not leaf.llvm.startswith("<"):
        return str(literal)
    words = struct.unpack(f"<{leaf.size // 8}q", int(literal).to_bytes(leaf.size, "little"))
    return f"<{', '.join(f'i64 {word}' for word in words)}>" if literal else "zeroinitializer"


class Assembler:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.layout = module.layout
        self.image = module.image
        self.lines: list[str] = []
        self.label = "start"
        self.values: dict[int, Leaves] = {}
        self.global_temps: set[int] = set()
        """Those known to refer only to globals."""
        self.landings: dict[Block | None, list[tuple[str, str, int]]] = {}
        """For each handler, and None for the caller: the blocks that fail to it, the failure and the site."""
        self._labels: dict[Hashable, str] = {}
        self._count = 0

    # Names and values

    def let(self, expression: str) -> str:
        self._count += 1
        self.lines.append(f"  %v{self._count} = {expression}")
        return f"%v{self._count}"

    def do(self, statement: str) -> None:
        self.lines.append(f"  {statement}")

    def label_of(self, key: Hashable) -> str:
        return self._labels.setdefault(key, f"b{len(self._labels)}")

    def begin(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.label = label

    def literal(self, value: object, of: Type) -> Leaves:
        literals = self.image.literal(value, of, True)
        return [spelled(*pair) for pair in zip(self.layout.leaves(of), literals, strict=True)]

    def zeros(self, of: Type) -> Leaves:
        return [spelled(leaf, 0) for leaf in self.layout.leaves(of)]

    def leaves(self, value: Value) -> Leaves:
        if isinstance(value, Const):
            return self.literal(value.value, value.type)
        assert isinstance(value, Temp)
        return self.values[value.number]

    def word(self, value: Value) -> str:
        return self.leaves(value)[0]

    def typed(self, values: Sequence[Value]) -> list[str]:
        return [
            f"{leaf.llvm} {name}"
            for value in values
            for leaf, name in zip(self.layout.leaves(value.type), self.leaves(value), strict=True)
        ]

    def is_global(self, value: Value) -> bool:
        return isinstance(value, Const) or (isinstance(value, Temp) and value.number in self.global_temps)

    # Memory

    def in_context(self, word: int) -> str:
        return self.let(f"getelementptr i8, ptr %base, i64 {ORIGIN + word}")

    def pointer(self, address: str, *, folded: bool = False) -> str:
        """An address as a pointer: into the program's memory, or into LLVM's copy of the globals."""
        if folded:
            origin = self.let(f"getelementptr i8, ptr @folded, i64 {-self.image.folded_start}")
        return self.let(f"getelementptr i8, ptr {origin if folded else '%origin'}, i32 {address}")

    def offset(self, pointer: str, by: int) -> str:
        return self.let(f"getelementptr i8, ptr {pointer}, i64 {by}") if by else pointer

    def load_leaf(self, leaf: Leaf, pointer: str, kind: Hashable) -> str:
        stored = "i8" if leaf is FLAG else leaf.llvm
        value = self.let(f"load {stored}, ptr {pointer}, align {leaf.alignment}, {self.module.tag(kind)}")
        return self.let(f"trunc nuw i8 {value} to i1") if leaf is FLAG else value

    def store_leaf(self, leaf: Leaf, pointer: str, value: str, kind: Hashable) -> None:
        typed = f"i8 {self.let(f'zext i1 {value} to i8')}" if leaf is FLAG else f"{leaf.llvm} {value}"
        self.do(f"store {typed}, ptr {pointer}, align {leaf.alignment}, {self.module.tag(kind)}")

    def load(
        self, packing: Packing, pointer: str, start: int, kind: Hashable, marks: Sequence[str] = ()
    ) -> Leaves:
        """`marks` has what to tell LLVM of each leaf's load."""
        values = []
        for leaf, held, offset, mark in zip_longest(packing.leaves, packing.held, packing.offsets, marks):
            value = self.load_leaf(held, self.offset(pointer, start + offset), kind)
            self.lines[-1] += mark or ""
            values.append(value if held is leaf else self.let(f"sext {held.llvm} {value} to {leaf.llvm}"))
        return values

    def store(self, packing: Packing, pointer: str, start: int, values: Leaves, kind: Hashable) -> None:
        for leaf, held, offset, value in zip(
            packing.leaves, packing.held, packing.offsets, values, strict=True
        ):
            narrowed = value if held is leaf else self.let(f"trunc {leaf.llvm} {value} to {held.llvm}")
            self.store_leaf(held, self.offset(pointer, start + offset), narrowed, kind)

    # Failure

    def landing(self, handler: Block | None, failure: str | int, site: int = 0) -> str:
        """The label that the present block goes to in order to fail."""
        self.landings.setdefault(handler, []).append((self.label, str(failure), site))
        return self.label_of(("landing", handler))

    def fail_if(self, condition: str, handler: Block | None, failure: str | int, site: int = 0) -> None:
        following, landing = self.label_of(len(self.lines)), self.landing(handler, failure, site)
        self.do(f"br i1 {condition}, label %{landing}, label %{following}, !prof !1{WHOLE}")
        self.begin(following)

    def raise_if(self, condition: str, instruction: Instruction) -> None:
        assert instruction.site is not None
        if instruction.guard is not None:
            condition = self.let(f"and i1 {self.word(instruction.guard)}, {condition}")
        self.fail_if(condition, instruction.handler, self.module.failure(instruction.site))

    def raise_unless(self, condition: str, instruction: Instruction) -> None:
        self.raise_if(self.let(f"xor i1 {condition}, true"), instruction)
