"""A snapshot store in compiled form: saving the state block, and collecting its garbage."""

from __future__ import annotations

from playtable.compiler import memory_map
from playtable.compiler.prelude import raw
from playtable.compiler.prelude.raw import Limit, load32, load64, store32, store64
from playtable.compiler.primitives import rare, wrapping_multiply
from playtable.compiler.snapshots import SLOTS

_ENTRY = 16
"""The bytes of a slot's entry: its address, size and capacity."""
_CACHE_LINE = 64
_STASH = SLOTS
_TABLE = (SLOTS + 1) * _ENTRY

_SLACK_WHEN_SAVING = 2048
_SLACK_WHEN_PLAYING = 256 * 1024
_MOVED = -1
"""In place of a class's number: the object's new address follows."""


def _entry(slot: int) -> int:
    if not raw.is_below(slot, SLOTS + 1):
        raise IndexError("the snapshot store has no such slot")
    return raw.add(raw.setting(memory_map.SAVED_START), slot * _ENTRY)


def _room(entry: int, size: int) -> int:
    """The address of a slot that is to hold `size` bytes."""
    if size > load32(entry + 8):
        table_end = raw.setting(memory_map.SAVED_START) + _TABLE
        start = (max(load64(memory_map.SAVED_TOP), table_end) + _CACHE_LINE - 1) & -_CACHE_LINE
        room = size + size // 4
        if start + room > raw.setting(memory_map.END):
            raise Limit(MemoryError, "the saved positions have used up their memory")
        store32(entry, start)
        store32(entry + 8, room)
        store64(memory_map.SAVED_TOP, start + room)
    store32(entry + 4, size)
    return load32(entry)


def save(store: object, slot: int) -> None:
    compact()
    size = load64(memory_map.TOP)
    raw.move_bytes(_room(_entry(slot), size), 0, size)


def load(store: object, slot: int) -> None:
    entry = _entry(slot)
    size = load32(entry + 4)
    if size == 0:
        raise KeyError("nothing is saved in this slot")
    # Whole cache lines are copied with no stores that overlap, which the first reads would wait for.
    raw.move_bytes(0, load32(entry), raw.add(size, _CACHE_LINE - 1) & -_CACHE_LINE)
    store64(memory_map.TOP, size)


def foresee(store: object, slot: int) -> None:
    entry = _entry(slot)
    address = load32(entry)
    end = raw.add(address, load32(entry + 4))
    while address < end:
        raw.prefetch(address)
        address = raw.add(address, _CACHE_LINE)


def duplicate(store: object, source: int, target: int) -> None:
    size = load32(_entry(source) + 4)
    raw.move_bytes(_room(_entry(target), size), load32(_entry(source)), size)


def stash(store: object, numbers: list[int]) -> None:
    start = _room(_entry(_STASH), 8 * len(numbers))
    for index, number in enumerate(numbers):
        store64(start + 8 * index, number)


def unstash(store: object, numbers: list[int]) -> None:
    entry = _entry(_STASH)
    for address in range(load32(entry), load32(entry) + load32(entry + 4), 8):
        numbers.append(load64(address))


def tidy(store: object) -> None:
    if load64(memory_map.TOP) > raw.add(load64(memory_map.COLLECT_AT), _SLACK_WHEN_PLAYING):
        _collect()


def compact() -> None:
    if load64(memory_map.TOP) > raw.add(load64(memory_map.COLLECT_AT), _SLACK_WHEN_SAVING):
        _collect()


@rare
def _collect() -> None:
    """Copy what the initial objects can reach to the free space above the heap, and then back down.

    Initial objects never move, which is what lets machine code know their addresses.
    """
    start, copies = load64(memory_map.HEAP_START), load64(memory_map.TOP)
    free = copies
    scanned = memory_map.FIRST_OBJECT
    while scanned < start:
        free = _scan(scanned, start, copies, free)
        scanned = raw.add(scanned, _size_of(scanned))
    scanned = copies
    while scanned < free:
        free = _scan(scanned, start, copies, free)
        scanned = raw.add(scanned, _size_of(scanned))
    raw.move_bytes(start, copies, free - copies)
    store64(memory_map.TOP, start + free - copies)
    store64(memory_map.COLLECT_AT, start + (free - copies) * 3 // 2)


def _descriptor(address: int) -> int:
    """Four bytes each: the fixed size, an item's size, the number of references, and their offsets."""
    return load32(raw.add(load64(memory_map.DESCRIPTORS), raw.shift_left(load32(address), 2)))


def _size_of(address: int) -> int:
    descriptor = _descriptor(address)
    items = wrapping_multiply(load32(descriptor + 4), load32(address + 4))
    return raw.add(raw.add(load32(descriptor), items), 7) & -8


def _scan(address: int, start: int, copies: int, free: int) -> int:
    descriptor = _descriptor(address)
    stride, references = load32(descriptor + 4), load32(descriptor + 8)
    if references == 0:
        return free
    item = address
    for _ in range(load32(address + 4) if stride else 1):
        for index in range(references):
            place = raw.add(item, load32(raw.add(descriptor, raw.shift_left(raw.add(index, 3), 2))))
            target = load32(place)
            if target >= start:
                if load32(target) != _MOVED:
                    size = _size_of(target)
                    if raw.add(free, size) > raw.setting(memory_map.SAVED_START):
                        raise Limit(MemoryError, "the state has used up its memory")
                    raw.move_bytes(free, target, size)
                    store32(target, _MOVED)
                    store32(target + 4, start + free - copies)
                    free = raw.add(free, size)
                store32(place, load32(target + 4))
        item = raw.add(item, stride)
    return free
