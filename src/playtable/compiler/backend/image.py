"""Giving live objects addresses, and writing them as bytes.

Whatever machine code knows the address of is placed first, so that an option which only changes the
contents of some list leaves the code, and its entry in the cache, as they were.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping
from typing import Any

from playtable.compiler import memory_map
from playtable.compiler.backend.layout import Layout, Leaf, Packing, aligned
from playtable.compiler.backend.live_objects import Region, StaticObject
from playtable.compiler.digests import name_code
from playtable.compiler.inference.classes import MISSING
from playtable.compiler.inference.declarations import declarations_of
from playtable.compiler.inference.live_types import parts_of_tuple
from playtable.compiler.interning import table_of_strings
from playtable.compiler.ir import Const, Field
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.primitives import ordinal
from playtable.compiler.types import (
    BOOL,
    FLOAT,
    INT,
    STR,
    TEXT,
    Array,
    Choice,
    Enumeration,
    Instance,
    Optional,
    Tuple,
    Type,
    Union,
    is_flag,
)
from playtable.errors import CompileError

_MOST_FOLDED_BYTES = 32 * 1024
"""Globals of one type that take more than this are read from memory, not given to LLVM."""
_LARGEST = 64 << 20
_FORMATS = {"i1": "<B", "i32": "<i", "i64": "<Q", "double": "<d"}

Literal = int | float


class Image:
    def __init__(self, layout: Layout, behind: Mapping[StaticObject, StaticObject]) -> None:
        """`behind` gives the array that is to lie directly behind each of some lists."""
        self.layout = layout
        self._behind = behind
        self.live_objects = live_objects = layout.live_objects
        self.statics = [each for each in live_objects.statics.values() if not layout.is_by_value(each.type)]
        self.anchored = self._find_anchored()
        self.folded_types = self._find_folded_types()
        self.start = memory_map.START
        self.end = memory_map.FIRST_OBJECT
        self._place(each for each in self.statics if each.region is Region.ROOT)
        self.writable_start = self.start
        self._place(self.anchored)
        self.folded_end = self.start
        self._place(
            each for each in self.statics if each.region is Region.GLOBAL and each.type in self.folded_types
        )
        self.folded_start = self.start
        self._place(each for each in self.statics if each.region is Region.GLOBAL)
        self._place(self.statics)
        self.by_address = {each.address: each for each in self.statics}
        if self.end - self.start > _LARGEST:
            raise CompileError(
                "The game's objects take more than 64 MB.", "Work large tables out as they are needed."
            )

    def _find_anchored(self) -> dict[StaticObject, None]:
        """The only objects of their class, and what those hold in fields that are never assigned."""
        found = [each for each in self.statics if each.region is not Region.GLOBAL]
        found = [each for each in found if self.layout.only_object(each.type)]
        found.sort(key=lambda each: self.layout.class_numbers[each.type])
        for holder in found:
            assert isinstance(holder.type, Instance)
            for field in self.live_objects.fields_of(holder.type):
                held = self.always_in(holder, field)
                if held is not None and held.region is not Region.GLOBAL and held not in found:
                    found.append(held)
        return dict.fromkeys(found)

    def always_in(self, holder: StaticObject, field: Field) -> StaticObject | None:
        """The object that a field always refers to, if there is one."""
        is_address = isinstance(field.type, Instance) and self.layout.is_nullable(field.type)
        if not is_address or field in self.live_objects.reachability.assigned or field.may_be_unset:
            return None
        value = self.live_objects.value_of(holder.value, field)
        return self.live_objects.static(value, field.type, holder.region is Region.GLOBAL)

    def literal_in(self, holder: StaticObject, field: Field) -> object:
        """The number that a field always holds, if the source says so and no option can. Else None."""
        if field.type not in (INT, BOOL):
            return None
        assigned = self.live_objects.reachability.assigned.get(field)
        if assigned is None:
            written = [declarations_of(field.owner.cls).literals.get(field.name)]
        else:
            written = [value.value if isinstance(value, Const) else None for value in assigned]
        held = self.live_objects.value_of(holder.value, field)
        return held if all(number == held for number in written) else None

    def _find_folded_types(self) -> set[Type]:
        totals: dict[Type, int] = {}
        for static in self.statics:
            if static.region is Region.GLOBAL:
                totals[static.type] = totals.get(static.type, 0) + self._size(static)
        small = {of for of, total in totals.items() if total <= _MOST_FOLDED_BYTES}
        # A dict's index, in itself or in an array of ints, is filled in only after loading.
        dicts = {of for of in small if isinstance(of, Instance) and issubclass(of.cls, Dict)}
        return small - dicts - {STR, Array(INT, True)}

    def _size(self, static: StaticObject) -> int:
        if isinstance(static.type, Instance):
            return self.layout.sizes[static.type]
        items = len(static.items) * self.layout.item_packing(_item_type(static)).size
        derived = 4 * len(self.live_objects.classes.derivations) if static.type is STR else 0
        return aligned(memory_map.HEADER + items + derived)

    def _place(self, statics: Iterable[StaticObject]) -> None:
        arrays = set(self._behind.values())
        for static in statics:
            if static.address or static in arrays:
                continue
            together = [static, *filter(None, [self._behind.get(static)])]
            size = sum(map(self._size, together))
            if static.region is Region.STATE:
                address, self.end = self.end, self.end + size
            else:
                address = self.start = self.start - size
            for each in together:
                each.address, address = address, address + self._size(each)

    def literal(self, value: Any, of: Type, is_global: bool) -> list[Literal]:
        """The leaves of a live value."""
        layout = self.layout
        if not layout.leaves(of):
            return []
        if isinstance(of, Optional):
            if value is None:
                return [0] * len(layout.leaves(of))
            return [*([] if layout.is_nullable(of.inner) else [1]), *self.literal(value, of.inner, is_global)]
        if layout.is_nullable(of):
            return [self.live_objects.static(value, of, is_global).address]
        if isinstance(of, Union):
            own = self.live_objects.classes.live_types.member_for(value, of)
            places = [(value if item.inner is own else None, item) for item in map(Optional, of.members)]
            return [leaf for part, item in places for leaf in self.literal(part, item, is_global)]
        if isinstance(of, Tuple):
            pairs = zip(parts_of_tuple(value), of.items, strict=True)
            return [leaf for part, item in pairs for leaf in self.literal(part, item, is_global)]
        if isinstance(of, Instance):
            is_global = self.live_objects.static(value, of, is_global).region is Region.GLOBAL
            held = [
                (self.live_objects.value_of(value, field), field.type)
                for field in self.live_objects.fields_of(of)
            ]
            return [leaf for part, item in held for leaf in self.literal(part, item, is_global)]
        if isinstance(of, Enumeration):
            return [value.value if is_flag(of) else ordinal(value)]
        if of is TEXT:
            return [name_code(value)]
        if isinstance(of, Choice):
            return [layout.symbol_number(value)]
        return [float(value) if of is FLOAT else int(value)]

    def _write(
        self,
        memory: bytearray,
        at: int,
        value: Any,
        of: Type,
        is_global: bool,
        packing: Packing | None = None,
    ) -> None:
        packing, literals = packing or self.layout.packing(of), self.literal(value, of, is_global)
        for leaf, offset, literal in zip(packing.held, packing.offsets, literals, strict=True):
            _write_leaf(memory, at + offset, leaf, literal)

    def _write_static(self, memory: bytearray, at: int, static: StaticObject) -> None:
        layout, of, is_global = self.layout, static.type, static.region is Region.GLOBAL
        second = static.address if isinstance(of, Instance) else len(static.items)
        struct.pack_into("<ii", memory, at, layout.class_numbers.get(of, 0), second)
        if isinstance(of, Instance):
            for field in self.live_objects.fields_of(of):
                if (value := self.live_objects.value_of(static.value, field)) is not MISSING:
                    self._write(memory, at + layout.offsets[field], value, field.type, is_global)
                    if field.may_be_unset:
                        memory[at + layout.flag_offset(field)] = 1
        else:
            item = _item_type(static)
            packing = layout.item_packing(item)
            stride = packing.size
            items = static.items if of is not STR else map(self._character, static.items)
            for index, value in enumerate(items):
                self._write(memory, at + memory_map.HEADER + index * stride, value, item, is_global, packing)
            table = at + memory_map.HEADER + len(static.items) * stride
            for index, derive in enumerate(
                self.live_objects.classes.derivations.values() if of is STR else ()
            ):
                self._write(memory, table + 4 * index, derive(static.value), STR, is_global)

    def _character(self, letter: str) -> int:
        """Its code in the upper half and, if the code takes strings apart, its own string in the lower."""
        address = (
            self.live_objects.static(letter, STR, True).address
            if self.live_objects.reachability.takes_letters
            else 0
        )
        return ord(letter) << 32 | address & 0xFFFFFFFF

    def _bytes(self, start: int, end: int) -> bytearray:
        memory = bytearray(end - start)
        for static in self.statics:
            if start <= static.address < end:
                self._write_static(memory, static.address - start, static)
        return memory

    def folded_bytes(self) -> bytes:
        """The globals that LLVM is given, from `folded_start` on."""
        return bytes(self._bytes(self.folded_start, self.folded_end))

    def whole(self) -> tuple[int, bytes]:
        """The first address of a new program's memory, and its contents from there."""
        descriptors = self._descriptors()
        strings = self.live_objects.by_type.get(STR, ()) if self.live_objects.classes.builds_strings else ()
        table = table_of_strings({each.value: each.address for each in strings})
        start = self.start - len(descriptors) - len(table)
        memory = self._bytes(start, self.end)
        memory[: len(table) + len(descriptors)] = table + descriptors
        for word in (memory_map.TOP, memory_map.HEAP_START, memory_map.COLLECT_AT):
            struct.pack_into("<q", memory, word - start, self.end)
        struct.pack_into("<q", memory, memory_map.DESCRIPTORS - start, start + len(table))
        struct.pack_into("<q", memory, memory_map.STRINGS - start, start)
        return start, bytes(memory)

    def _descriptors(self) -> bytes:
        """The collector's table: each class's descriptor by address, and then the descriptors."""
        layout = self.layout
        described = []
        for of in layout.class_numbers:
            if isinstance(of, Instance):
                held = [
                    (layout.offsets[field], layout.packing(field.type))
                    for field in self.live_objects.fields_of(of)
                ]
                sizes = [layout.sizes[of], 0]
            else:
                assert isinstance(of, Array)
                packing = layout.item_packing(of.item)
                held, sizes = [(memory_map.HEADER, packing)], [memory_map.HEADER, packing.size]
            references = [
                start + offset
                for start, part in held
                for leaf, offset in zip(part.leaves, part.offsets, strict=True)
                if leaf.is_reference
            ]
            described.append([*sizes, len(references), *references])
        count = aligned(1 + len(described) + sum(map(len, described)), 2)
        table, bodies = [0], list[int]()
        for descriptor in described:
            table.append(self.start - 4 * count + 4 * (1 + len(described) + len(bodies)))
            bodies += descriptor
        return struct.pack(f"<{len(table) + len(bodies)}i", *table, *bodies).ljust(4 * count, b"\0")


def _item_type(static: StaticObject) -> Type:
    return static.type.item if isinstance(static.type, Array) else INT


def _write_leaf(memory: bytearray, at: int, leaf: Leaf, literal: Literal) -> None:
    if leaf.llvm not in _FORMATS:
        memory[at : at + leaf.size] = int(literal).to_bytes(leaf.size, "little", signed=literal < 0)
    else:
        struct.pack_into(
            _FORMATS[leaf.llvm], memory, at, int(literal) % (1 << 64) if leaf.llvm == "i64" else literal
        )
