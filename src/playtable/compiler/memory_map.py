"""The map of a running program's memory, which machine code, the prelude and Python all share.

Addresses are offsets from a base:

    constants | root object | context  0  initial state | heap ... | spare | saved states

Everything from 0 up to the heap's top is the state.
"""

from typing import Final, NamedTuple

TOP: Final = -8
"""Where the next object goes."""
FUEL: Final = -16
STATUS: Final = -24
"""The failure of the last call, or 0."""
DEPTH: Final = -32
STACK_FLOOR: Final = -40
HEAP_START: Final = -48
DESCRIPTORS: Final = -56
"""The address of the table that tells the collector each class's size and references."""
COLLECT_AT: Final = -64
SAVED_TOP: Final = -72
TRACE_LENGTH: Final = -80
STACK_BUDGET: Final = -88
"""How many bytes of its thread's stack a call may use."""
LINKED_BASE: Final = -96
STRINGS: Final = -104
"""The address of the table in which a string that is built in play is looked for."""
RAISED: Final = -112
"""The address of the exception that was last raised, if its class has attributes."""
HEAP_END: Final = -120
SAVED_START: Final = -128
END: Final = -136
"""These three never change. They differ between instances, so that many can share an address space."""
MEMOS: Final = (-144, -152, -160, -168)
"""The address of a list that a function last gave, if it would give the same again, or 0."""
TRACE_CAPACITY: Final = 48
TRACE: Final = MEMOS[-1] - 8 * TRACE_CAPACITY
"""The author's call sites that a failure has passed, innermost first."""
LINK_CAPACITY: Final = 64
LINKS: Final = TRACE - 8 * LINK_CAPACITY
"""The addresses of the linked program's entries."""
START: Final = LINKS

HEADER: Final = 8
"""An object begins with its class's number, and then its length or its hash, in 32 bits each."""
FIRST_OBJECT: Final = 8
"""0 stands for None."""

MOST_NOTES: Final = 1 << 20
NOTES: Final = 2048
"""Numbers that are about to be ranked, after the heap's end. The collector needs that only between moves."""
SORT_KEYS: Final = NOTES + 6 * MOST_NOTES + 1024
SORT_RANKS: Final = SORT_KEYS + 2048

LONGEST_ARRAY: Final = 1 << 23
FULL_TANK: Final = 200_000_000
DEEPEST: Final = 900

CLASS_BITS: Final = 10
"""A failure is its site's number, shifted by this, plus its exception class's number."""


class Room(NamedTuple):
    """The bytes that an instance reserves. They cost address space at once, and memory only when touched."""

    heap: int = 256 << 20
    spare: int = 64 << 20
    saved: int = 64 << 20

    @staticmethod
    def for_states(size: int, count: int) -> "Room":
        """Enough for so many states that start at this size, and may grow to 64 times that."""
        heap, spare, saved = Room()
        return Room(
            min(heap, max(24 << 20, size << 12)),
            min(spare, max(8 << 20, size << 8)),
            min(saved, max(16 << 20, size * count << 6)),
        )
