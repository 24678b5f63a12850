"""The instructions that make, read, change and convert objects, arrays and tuples."""

from __future__ import annotations

from collections.abc import Callable

from playtable.compiler import memory_map
from playtable.compiler.backend.assembler import Assembler, Leaves
from playtable.compiler.backend.layout import FLAG, SMALL, WORD, Leaf, Packing
from playtable.compiler.backend.live_objects import Region
from playtable.compiler.backend.machine_operations import WHOLE
from playtable.compiler.backend.searching import first_candidate
from playtable.compiler.inference.classes import MISSING, class_default
from playtable.compiler.ir import Const, Field, Instruction, Op, Value
from playtable.compiler.types import (
    BUFFER,
    BUFFERS,
    FLAGS,
    FLOATS,
    NONE,
    Array,
    Choice,
    Instance,
    Optional,
    Symbol,
    Type,
    present,
)

_BUFFER_ITEMS: dict[Type, Leaf] = {BUFFER: WORD, FLOATS: Leaf("float", 4), FLAGS: FLAG}
_HEADER = "header"


def _result_type(instruction: Instruction) -> Type:
    assert instruction.result is not None
    return instruction.result.type


def address(asm: Assembler, value: Value) -> str:
    return _address_from(asm, asm.leaves(value), value.type)


def _address_from(asm: Assembler, leaves: Leaves, of: Type) -> str:
    only = asm.layout.only_object(of)
    return leaves[0] if only is None else str(only.address)


def _readable(asm: Assembler, instruction: Instruction) -> str:
    """A pointer to the first operand. What is read through a global is itself global."""
    value, module = instruction.operands[0], asm.module
    is_global = asm.is_global(value) or module.regions(value.type) == {Region.GLOBAL}
    if is_global and instruction.result is not None:
        asm.global_temps.add(instruction.result.number)
    exacts = module.exact_types(value.type)
    folded = is_global and bool(exacts) and all(exact in asm.image.folded_types for exact in exacts)
    return asm.pointer(address(asm, value), folded=folded)


def class_number(asm: Assembler, instruction: Instruction) -> str:
    return asm.load_leaf(SMALL, _readable(asm, instruction), _HEADER)


def _part(asm: Assembler, instruction: Instruction, index: int) -> Leaves:
    whole = instruction.operands[0]
    if asm.is_global(whole) and instruction.result is not None:
        asm.global_temps.add(instruction.result.number)
    sizes = [len(asm.layout.leaves(part)) for part in asm.layout.parts(whole.type)]
    return asm.leaves(whole)[sum(sizes[:index]) : sum(sizes[: index + 1])]


def _get(asm: Assembler, instruction: Instruction) -> Leaves:
    holder, field = instruction.operands[0], instruction.detail
    if isinstance(holder.type, Instance) and asm.layout.is_by_value(holder.type):
        return _part(asm, instruction, asm.image.live_objects.fields_of(holder.type).index(field))
    where = address(asm, holder)
    known = None if where.startswith("%") else asm.image.by_address.get(int(where))
    if known in asm.image.anchored and (held := asm.image.always_in(known, field)) is not None:
        if held.region is Region.GLOBAL and instruction.result is not None:
            asm.global_temps.add(instruction.result.number)
        return [str(held.address)]
    if known in asm.image.anchored and (number := asm.image.literal_in(known, field)) is not None:
        return asm.literal(number, field.type)
    pointer = _readable(asm, instruction)
    if field.may_be_unset:
        asm.raise_unless(
            asm.load_leaf(FLAG, asm.offset(pointer, asm.layout.flag_offset(field)), field), instruction
        )
    return asm.load(asm.layout.packing(field.type), pointer, asm.layout.offsets[field], field)


def _fill(asm: Assembler, pointer: str, field: Field, leaves: Leaves, is_set: bool = True) -> None:
    asm.store(asm.layout.packing(field.type), pointer, asm.layout.offsets[field], leaves, field)
    if field.may_be_unset:
        asm.store_leaf(FLAG, asm.offset(pointer, asm.layout.flag_offset(field)), str(is_set).lower(), field)


def _set(asm: Assembler, instruction: Instruction) -> None:
    (holder, value), field = instruction.operands, instruction.detail
    only = asm.layout.only_object(field.owner)
    is_pointless = only in asm.image.anchored and asm.image.literal_in(only, field) is not None
    if field in asm.module.reachability.read and not is_pointless:
        _fill(asm, asm.pointer(address(asm, holder)), field, asm.leaves(value))


def _allocate(asm: Assembler, instruction: Instruction, size: str, length: str | None) -> tuple[str, str]:
    """The address of a new object, and a pointer to it. An object's hash is its first address."""
    top = asm.in_context(memory_map.TOP)
    start = asm.load_leaf(WORD, top, "top")
    end = asm.let(f"add i64 {start}, {size}")
    limit = asm.let(f"load i64, ptr {asm.in_context(memory_map.HEAP_END)}, !invariant.load !{{}}")
    asm.raise_if(asm.let(f"icmp ugt i64 {end}, {limit}"), instruction)
    asm.store_leaf(WORD, top, end, "top")
    made = asm.let(f"trunc nsw i64 {start} to i32")
    pointer = asm.pointer(made)
    asm.store_leaf(SMALL, pointer, str(asm.layout.class_numbers[_result_type(instruction)]), _HEADER)
    asm.store_leaf(SMALL, asm.offset(pointer, 4), length or made, _HEADER)
    return made, pointer


def _new(asm: Assembler, instruction: Instruction) -> Leaves:
    exact = _result_type(instruction)
    assert isinstance(exact, Instance)
    given = dict(zip(instruction.detail, map(asm.leaves, instruction.operands), strict=True))
    fields = asm.image.live_objects.fields_of(exact)
    for field in fields:
        if field not in given and (default := class_default(exact.cls, field.name)) is not MISSING:
            given[field] = asm.literal(default, field.type)
    if asm.layout.is_by_value(exact):
        return [leaf for field in fields for leaf in given[field]]
    made, pointer = _allocate(asm, instruction, str(asm.layout.sizes[exact]), None)
    for field in fields:
        _fill(asm, pointer, field, given.get(field) or asm.zeros(field.type), field in given)
    return [made]


def _item_type(of: Type) -> Type:
    assert isinstance(of, Array)
    return of.item


def _items(asm: Assembler, array: Value) -> Packing:
    return asm.layout.item_packing(_item_type(array.type))


def _new_array(asm: Assembler, instruction: Instruction) -> Leaves:
    item, length = _item_type(_result_type(instruction)), asm.word(instruction.operands[0])
    assert instruction.site is not None
    # Under CPython, a list that grows without end would take all of the machine's memory.
    too_long = instruction.site._replace(message="this container has grown too long", is_final=True)
    asm.fail_if(
        asm.let(f"icmp ugt i64 {length}, {memory_map.LONGEST_ARRAY}"), None, asm.module.failure(too_long)
    )
    contents = asm.let(f"mul i64 {length}, {asm.layout.item_packing(item).size}")
    size = asm.let(f"and i64 {asm.let(f'add i64 {contents}, {memory_map.HEADER + 7}')}, -8")
    made, pointer = _allocate(asm, instruction, size, asm.let(f"trunc i64 {length} to i32"))
    if not instruction.detail and any(leaf.is_reference for leaf in asm.layout.leaves(item)):
        # The collector follows every item, used or not.
        items = asm.offset(pointer, memory_map.HEADER)
        tag = asm.module.tag(_result_type(instruction))
        asm.do(f"call void @llvm.memset.p0.i64(ptr {items}, i8 0, i64 {contents}, i1 false), {tag}")
    return [made]


def _length(asm: Assembler, instruction: Instruction) -> Leaves:
    array = instruction.operands[0]
    if array.type in BUFFERS:
        return asm.leaves(array)[1:]
    length = asm.load_leaf(SMALL, asm.offset(_readable(asm, instruction), 4), _HEADER)
    return [asm.let(f"zext nneg i32 {length} to i64")]


def _item_pointer(asm: Assembler, pointer: str, array: Value, index: Value) -> str:
    stride = _items(asm, array).size
    return asm.let(
        f"getelementptr [{stride} x i8], ptr {asm.offset(pointer, memory_map.HEADER)}, i64 {asm.word(index)}"
    )


def _half_pointer(asm: Assembler, array: Value, index: Value) -> str:
    items = asm.offset(asm.pointer(asm.word(array)), memory_map.HEADER)
    return asm.let(f"getelementptr i32, ptr {items}, i64 {asm.word(index)}")


def _buffer_pointer(asm: Assembler, buffer: Value, index: Value) -> str:
    stride = _BUFFER_ITEMS[buffer.type].size
    return asm.let(f"getelementptr [{stride} x i8], ptr {asm.word(buffer)}, i64 {asm.word(index)}")


def _item(asm: Assembler, instruction: Instruction) -> Leaves:
    array, index = instruction.operands
    if array.type in BUFFERS:
        item = asm.load_leaf(_BUFFER_ITEMS[array.type], _buffer_pointer(asm, array, index), array.type)
        return [asm.let(f"fpext float {item} to double") if array.type is FLOATS else item]
    if instruction.detail:
        half = asm.load_leaf(SMALL, _half_pointer(asm, array, index), array.type)
        return [asm.let(f"zext i32 {half} to i64")]
    pointer = _item_pointer(asm, _readable(asm, instruction), array, index)
    is_table = isinstance(array, Const) and isinstance(array.value, tuple) and not isinstance(index, Const)
    return asm.load(_items(asm, array), pointer, 0, array.type, _ranges(asm, array) if is_table else ())


def _ranges(asm: Assembler, table: Value) -> list[str]:
    """For each leaf, the least and greatest numbers in a constant table, which spares tests of them."""
    assert isinstance(table, Const)
    item, packing = _item_type(table.type), _items(asm, table)
    columns = zip(*(asm.image.literal(each, item, True) for each in table.value), strict=True)
    return [
        f", !range !{{{held.llvm} {min(column)}, {held.llvm} {max(column) + 1}}}"
        if leaf is WORD and max(-min(column), max(column) + 1) < 1 << 8 * held.size - 1
        else ""
        for leaf, held, column in zip(packing.leaves, packing.held, columns, strict=False)
    ]


def _set_item(asm: Assembler, instruction: Instruction) -> None:
    array, index, value = instruction.operands
    if array.type in BUFFERS:
        item = asm.word(value)
        if array.type is FLOATS:
            item = asm.let(f"fptrunc double {item} to float")
        asm.store_leaf(_BUFFER_ITEMS[array.type], _buffer_pointer(asm, array, index), item, array.type)
    elif instruction.detail:
        half = asm.let(f"trunc i64 {asm.word(value)} to i32")
        asm.store_leaf(SMALL, _half_pointer(asm, array, index), half, array.type)
    else:
        pointer = _item_pointer(asm, asm.pointer(asm.word(array)), array, index)
        asm.store(_items(asm, array), pointer, 0, asm.leaves(value), array.type)


def _move_items(asm: Assembler, instruction: Instruction) -> None:
    target, target_start, source, source_start, count = instruction.operands
    to = _item_pointer(asm, asm.pointer(asm.word(target)), target, target_start)
    origin = _item_pointer(asm, asm.pointer(asm.word(source)), source, source_start)
    size = asm.let(f"mul i64 {asm.word(count)}, {_items(asm, target).size}")
    if instruction.detail:
        # This may write past the array, where objects of any kind will be, and so has no tag.
        asm.do(f"call void @fill_bytes(ptr {to}, ptr {origin}, i64 {size})")
    else:
        tag = f", {asm.module.tag(target.type)}" if target.type is source.type else ""
        asm.do(f"call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {origin}, i64 {size}, i1 false){tag}")


def _select(
    asm: Assembler, condition: str, of: Type, if_true: Leaves, if_false: Leaves, mark: str = ""
) -> Leaves:
    triples = zip(asm.layout.leaves(of), if_true, if_false, strict=True)
    return [
        asm.let(f"select i1 {condition}, {leaf.llvm} {one}, {leaf.llvm} {other}{mark}")
        for leaf, one, other in triples
    ]


def _is_present(asm: Assembler, value: Value) -> str:
    if not isinstance(value.type, Optional):
        return "true"
    return (
        asm.let(f"icmp ne i32 {asm.word(value)}, 0")
        if asm.layout.is_nullable(value.type.inner)
        else asm.word(value)
    )


def _convert(asm: Assembler, instruction: Instruction) -> Leaves:
    (value,), target, layout = instruction.operands, _result_type(instruction), asm.layout
    if value.type is NONE:
        return asm.zeros(target)
    if asm.is_global(value) and instruction.result is not None:
        asm.global_temps.add(instruction.result.number)
    source, wanted, leaves = present(value.type), present(target), asm.leaves(value)
    if source is not value.type and not layout.is_nullable(source):
        leaves = leaves[1:]
    if not layout.leaves(wanted):
        leaves = []
    elif isinstance(source, Symbol) and isinstance(wanted, Choice):
        leaves = [str(layout.symbol_number(source.thing))]
    elif isinstance(source, Instance) and not layout.is_by_value(source):
        leaves = [_address_from(asm, leaves, source)]
    if wanted is target:
        return leaves
    is_present = _is_present(asm, value)
    if not layout.is_nullable(wanted):
        return [is_present, *leaves]
    return leaves if is_present == "true" else _select(asm, is_present, target, leaves, ["0"])


def _copy(asm: Assembler, instruction: Instruction) -> Leaves:
    (value,) = instruction.operands
    if asm.is_global(value) and instruction.result is not None:
        asm.global_temps.add(instruction.result.number)
    return asm.leaves(value)


def _behind(asm: Assembler, instruction: Instruction) -> Leaves:
    (holder,) = instruction.operands
    assert isinstance(holder.type, Instance)
    return [asm.let(f"add nsw i32 {asm.word(holder)}, {asm.layout.sizes[holder.type]}")]


def _small_number(asm: Assembler, value: Value) -> str:
    return address(asm, value) if isinstance(value.type, Instance) else asm.word(value)


def _number(asm: Assembler, instruction: Instruction) -> Leaves:
    (value,) = instruction.operands
    if isinstance(value.type, Instance):
        small = asm.load_leaf(SMALL, asm.offset(_readable(asm, instruction), 4), _HEADER)
    else:
        small = asm.word(value)
    return [asm.let(f"sext i32 {small} to i64")]


def _mutates(asm: Assembler, instruction: Instruction) -> None:
    if asm.module.can_fail(instruction):
        where = address(asm, instruction.operands[0])
        asm.raise_if(asm.let(f"icmp slt i32 {where}, {asm.image.writable_start}"), instruction)


WRITERS: dict[Op, Callable[[Assembler, Instruction], Leaves | None]] = {
    Op.NEW: _new,
    Op.GET: _get,
    Op.SET: _set,
    Op.NEW_ARRAY: _new_array,
    Op.LENGTH: _length,
    Op.ITEM: _item,
    Op.SET_ITEM: _set_item,
    Op.MOVE_ITEMS: _move_items,
    Op.SEARCH: first_candidate,
    Op.PACK: lambda asm, it: [leaf for operand in it.operands for leaf in asm.leaves(operand)],
    Op.PART: lambda asm, it: _part(asm, it, it.detail),
    Op.SELECT: lambda asm, it: _select(
        asm,
        asm.word(it.operands[0]),
        _result_type(it),
        asm.leaves(it.operands[1]),
        asm.leaves(it.operands[2]),
        WHOLE if it.detail else "",
    ),
    Op.CONVERT: _convert,
    Op.COPY: _copy,
    Op.BEHIND: _behind,
    Op.IS_NONE: lambda asm, it: [asm.let(f"xor i1 {_is_present(asm, it.operands[0])}, true")],
    Op.IS: lambda asm, it: [
        asm.let(f"icmp eq i32 {', '.join(_small_number(asm, side) for side in it.operands)}")
    ],
    Op.NUMBER: _number,
    Op.MUTATES: _mutates,
}
