"""Looking for an item in an array with vector instructions, where equal items are held alike."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from playtable.compiler import memory_map
from playtable.compiler.backend.assembler import Assembler, Leaves
from playtable.compiler.backend.layout import Layout
from playtable.compiler.inference.declarations import has_generated
from playtable.compiler.ir import Instruction
from playtable.compiler.prelude import is_prelude
from playtable.compiler.types import (
    BOOL,
    INT,
    NONE,
    STR,
    Array,
    Enumeration,
    Instance,
    Optional,
    Tuple,
    Type,
    present,
)

_BYTES = 32
"""How many are compared at a time. Those past the array's end are safe to read."""
_STRIDES = (1, 2, 4, 8)


def _definition(stride: int) -> str:
    lane, lanes = f"i{8 * stride}", _BYTES // stride
    vector = f"<{lanes} x {lane}>"
    splats = "".join(
        f"""
  %{name}.one = insertelement {vector} poison, {lane} %{name}, i64 0
  %{name}s = shufflevector {vector} %{name}.one, {vector} poison, <{lanes} x i32> zeroinitializer"""
        for name in ("pattern", "mask")
    )
    return f"""
define internal i64 @search{stride}(ptr %items, i64 %size, {lane} %pattern, {lane} %mask) alwaysinline {{
begin:{splats}
  br label %compare
compare:
  %first = phi i64 [0, %begin], [%next, %more]
  %place = getelementptr {lane}, ptr %items, i64 %first
  %held = load {vector}, ptr %place, align 1
  %masked = and {vector} %held, %masks
  %are_alike = icmp eq {vector} %masked, %patterns
  %bits = bitcast <{lanes} x i1> %are_alike to i{lanes}
  %is_elsewhere = icmp eq i{lanes} %bits, 0
  br i1 %is_elsewhere, label %more, label %found
more:
  %next = add nuw nsw i64 %first, {lanes}
  %has_more = icmp slt i64 %next, %size
  br i1 %has_more, label %compare, label %missing, !llvm.loop !{2000000 + stride}
found:
  %lane = call i{lanes} @llvm.cttz.i{lanes}(i{lanes} %bits, i1 true)
  %wide = zext i{lanes} %lane to i64
  %index = add nuw nsw i64 %first, %wide
  ret i64 %index
missing:
  ret i64 %size
}}
!{2000000 + stride} = distinct !{{!{2000000 + stride}, !{{!"llvm.loop.unroll.disable"}}}}"""


DEFINITIONS = "".join(map(_definition, _STRIDES))


def _compared(layout: Layout, of: Type) -> Iterator[bool | None]:
    """For each leaf, whether equal values have the same there. None if equality is more than that."""
    if of in (INT, BOOL) or isinstance(of, Enumeration):
        yield True
    elif of is STR:
        yield not layout.live_objects.classes.builds_strings or None
    elif isinstance(of, Optional):
        inner = list(_compared(layout, of.inner))
        # What lies behind a None may be anything.
        yield from inner if layout.is_nullable(of.inner) else [True, *(each and False for each in inner)]
    elif isinstance(of, Tuple) and of.cls is tuple:
        yield from (each for item in of.items for each in _compared(layout, item))
    elif isinstance(of, Instance) and layout.is_by_value(of) and has_generated(of.cls, "__eq__"):
        compared = {field.name for field in dataclasses.fields(of.cls) if field.compare}
        for field in layout.live_objects.fields_of(of):
            yield from (each and field.name in compared for each in _compared(layout, field.type))
    elif isinstance(of, Instance) and layout.is_nullable(of) and not is_prelude(of.cls):
        yield (
            not any(
                "__eq__" in vars(base) for each in layout.exact_types(of) for base in each.cls.__mro__[:-1]
            )
            or None
        )
    else:
        yield None


def first_candidate(asm: Assembler, instruction: Instruction) -> Leaves:
    array, size, wanted = instruction.operands
    assert isinstance(array.type, Array)
    layout, item = asm.layout, array.type.item
    packing, values = layout.item_packing(item), list(asm.leaves(wanted))
    compared = list(_compared(layout, wanted.type))
    has_flag = isinstance(item, Optional) and not layout.is_nullable(item.inner)
    if wanted.type is NONE:
        values, compared = ["false" if has_flag else "0"], [True]
    elif has_flag and wanted.type is present(item):
        values, compared = ["true", *values], [True, *compared]
    if packing.size not in _STRIDES or None in compared or not any(compared):
        return ["0"]
    lane, pattern, mask = f"i{8 * packing.size}", "0", 0
    for value, is_compared, leaf, held, offset in zip(
        values, compared, layout.leaves(item), packing.held, packing.offsets, strict=False
    ):
        if is_compared:
            bits = (1 << 8 * held.size) - 1
            wide = value if leaf.llvm == "i64" else asm.let(f"zext {leaf.llvm} {value} to i64")
            moved = asm.let(f"shl i64 {asm.let(f'and i64 {wide}, {bits}')}, {8 * offset}")
            pattern, mask = asm.let(f"or i64 {pattern}, {moved}"), mask | bits << 8 * offset
    if lane != "i64":
        pattern = asm.let(f"trunc i64 {pattern} to {lane}")
    items = asm.offset(asm.pointer(asm.word(array)), memory_map.HEADER)
    arguments = f"ptr {items}, i64 {asm.word(size)}, {lane} {pattern}, {lane} {mask}"
    return [asm.let(f"call i64 @search{packing.size}({arguments})")]
