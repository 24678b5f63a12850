"""The map of a running program's memory, which machine code, the prelude and Python all share.

Addresses are offsets from a base:

    constants | root object | context  0  initial state | heap ... | spare | saved states

Everything from 0 up to the heap's top is the state.
"""

from typing import Final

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
TRACE_CAPACITY: Final = 48
TRACE: Final = RAISED - 8 * TRACE_CAPACITY
"""The author's call sites that a failure has passed, innermost first."""
LINK_CAPACITY: Final = 64
LINKS: Final = TRACE - 8 * LINK_CAPACITY
"""The addresses of the linked program's entries."""
START: Final = LINKS

HEADER: Final = 8
"""An object begins with its class's number, and then its length or its hash, in 32 bits each."""
FIRST_OBJECT: Final = 8
"""0 stands for None."""

HEAP_END: Final = 256 << 20
SAVED_START: Final = HEAP_END + (64 << 20)
END: Final = SAVED_START + (64 << 20)

NOTES: Final = HEAP_END + 2048
"""Numbers that are about to be ranked. The collector needs the spare room only between moves."""
SORT_KEYS: Final = NOTES + (48 << 20) + 1024
SORT_RANKS: Final = SORT_KEYS + 2048

LONGEST_ARRAY: Final = 1 << 23
FULL_TANK: Final = 200_000_000
DEEPEST: Final = 900

CLASS_BITS: Final = 10
"""A failure is its site's number, shifted by this, plus its exception class's number."""
