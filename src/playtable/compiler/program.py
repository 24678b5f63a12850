"""A compiled program, and its running instances."""

from __future__ import annotations

import ctypes
import itertools
import mmap
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from playtable.compiler import memory_map
from playtable.compiler.backend.machine_operations import ORIGIN
from playtable.compiler.faults import NativeFault
from playtable.compiler.ir import Site
from playtable.compiler.memory_map import Room
from playtable.compiler.tiers import FirstTier, polling
from playtable.compiler.types import BOOL, BUFFER, BUFFERS, FLAGS, FLOAT, FLOATS, INT, NONE, Type

COMPACT = "$compact"

_C_TYPES: dict[Type, tuple[Any, ...]] = {
    INT: (ctypes.c_int64,),
    BOOL: (ctypes.c_int64,),
    FLOAT: (ctypes.c_double,),
    **dict.fromkeys(BUFFERS, (ctypes.c_void_p, ctypes.c_int64)),
}
_ITEMS: dict[Type, tuple[int, str, str]] = {
    BUFFER: (8, "ql", "64-bit integers"),
    FLOATS: (4, "f", "32-bit floats"),
    FLAGS: (1, "?", "booleans"),
}
"""For each kind of buffer, its items' size, their `struct` formats and their name."""
_GARBAGE_WORTH_A_CALL = 2048
_TOP, _COLLECT_AT = memory_map.TOP // 8, memory_map.COLLECT_AT // 8
_UNRESERVED = getattr(mmap, "MAP_NORESERVE", 0x4000) if sys.platform == "linux" else 0
"""Without this, Linux counts the untouched pages of every instance against a fork."""


@dataclass(frozen=True)
class Entry:
    symbol: str
    parameters: tuple[Type, ...]
    returns: Type


@dataclass
class Program:
    """Machine code and the memory that it starts with. It can be shared between threads."""

    entries: Mapping[str, Entry]
    start: int
    image: bytes
    sites: Sequence[Site]
    links: Sequence[str]
    library: Mapping[str, int] | FirstTier
    """The address of each symbol. The code stays loaded for as long as this lives."""
    sorts_numbers: bool = False
    """Whether it takes a set of numbers in order, where plain Python would not."""

    def address_of(self, name: str) -> int:
        return self.library[self.entries[name].symbol]

    def instantiate(self, link: Native | None = None, room: Room | None = None) -> Native:
        """`link` is the instance of the other program that this one calls, if it was compiled for one."""
        return Native(self, link, room or Room())


def _reserve(size: int) -> mmap.mmap:
    """Pages cost nothing until they are touched."""
    if sys.platform == "win32":
        return mmap.mmap(-1, size)
    return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _UNRESERVED)


def _stack_budget() -> int:
    """How much stack a call may use on this thread, or on one of the default size.

    Linux sizes stacks by `ulimit -s`, but gives a thread only 2 MB if that is unlimited.
    """
    if sys.platform != "linux":
        return 384 << 10
    libc, attributes, size = ctypes.CDLL(None), (ctypes.c_int64 * 16)(), ctypes.c_size_t(0)
    if libc.pthread_getattr_np(ctypes.c_ulong(threading.get_ident()), attributes) == 0:
        libc.pthread_attr_getstacksize(attributes, ctypes.byref(size))
        libc.pthread_attr_destroy(attributes)
    # A search and the game that it is linked to share the stack with CPython.
    return min(size.value or sys.maxsize, 2 << 20) // 3


class Native:
    """A program's memory, with its entry points as methods. Use it from one thread at a time."""

    def __init__(self, program: Program, link: Native | None, room: Room) -> None:
        if program.links and link is None:
            raise TypeError("this program needs an instance to link to")
        self._program = program
        self._link = link
        self._zero = -(min(program.start, -ORIGIN) // 64) * 64
        self._memory = _reserve(self._zero + sum(room))
        first = self._zero + program.start
        self._memory[first : first + len(program.image)] = program.image
        self._words = memoryview(self._memory)[self._zero + memory_map.START : self._zero].cast("q")
        self._base = ctypes.addressof(ctypes.c_char.from_buffer(self._memory)) + self._zero - ORIGIN
        ends = (memory_map.HEAP_END, memory_map.SAVED_START, memory_map.END)
        for word, end in zip(ends, itertools.accumulate(room), strict=True):
            self._words[word // 8] = end
        self._words[memory_map.STACK_BUDGET // 8] = _stack_budget()
        if link is not None:
            self._words[memory_map.LINKED_BASE // 8] = link._base
            for number, name in enumerate(program.links):
                self._words[memory_map.LINKS // 8 + number] = link._program.address_of(name)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("__") or name not in self._program.entries:
            raise AttributeError(name)
        method = _method(self._program, self._program.entries[name], self._base, self._words, self._link)
        setattr(self, name, method)
        return method

    def bind(self, name: str, *arguments: Any) -> Callable[[], Any]:
        """A call that is to be made many times, with its buffers looked into only once."""
        entry = self._program.entries[name]
        return _bound(self._program, entry, self._base, self._words, self._link, arguments)

    def take(self) -> bytes:
        """The state. It can be put into any instance of the same program."""
        words, zero = self._words, self._zero
        top = words[_TOP]
        if top > words[_COLLECT_AT] + _GARBAGE_WORTH_A_CALL:
            getattr(self, COMPACT)()
            top = words[_TOP]
        return self._memory[zero : zero + top]

    def put(self, state: bytes) -> None:
        self._memory[self._zero : self._zero + len(state)] = state
        self._words[_TOP] = len(state)

    def image(self) -> bytes:
        """Memory as it is now, to start other instances from."""
        return self._memory[self._zero + self._program.start : self._zero + self._words[_TOP]]


def _method(
    program: Program, entry: Entry, base: int, words: memoryview, link: Native | None
) -> Callable[..., Any]:
    """The closure keeps the memory and the code alive without referring to its instance."""
    parameters = [kind for of in entry.parameters for kind in _C_TYPES[of]]
    prototype = ctypes.CFUNCTYPE(_result_type(entry), ctypes.c_void_p, *parameters)
    function: Callable[..., Any]

    def use(instead: Callable[..., Any]) -> None:
        nonlocal function
        function = instead

    function = polling(_libraries(program, link), prototype(program.library[entry.symbol]), use)
    status, returns = memory_map.STATUS // 8, entry.returns
    has_buffers = any(of in BUFFERS for of in entry.parameters)

    def call(*arguments: Any) -> Any:
        result = function(base, *(_with_buffers(entry, arguments) if has_buffers else arguments))
        if words[status]:
            raise _fault(program, words, link)
        return result != 0 if returns is BOOL else result

    return call


def _bound(
    program: Program,
    entry: Entry,
    base: int,
    words: memoryview,
    link: Native | None,
    arguments: Sequence[Any],
) -> Callable[[], Any]:
    """As `_method`, with the arguments converted once, which is most of what a call through ctypes costs."""
    kinds = [ctypes.c_void_p, *(kind for of in entry.parameters for kind in _C_TYPES[of])]
    passed = [base, *_with_buffers(entry, arguments)]
    prototype = ctypes.CFUNCTYPE(_result_type(entry))
    function: Callable[..., Any]

    def use(instead: Callable[..., Any]) -> None:
        nonlocal function
        function = instead

    function = polling(_libraries(program, link), prototype(program.library[entry.symbol]), use)
    converted = tuple(kind.from_param(each) for kind, each in zip(kinds, passed, strict=True))
    status, returns = memory_map.STATUS // 8, entry.returns

    def call() -> Any:
        result = function(*converted)
        if words[status]:
            raise _fault(program, words, link)
        return result != 0 if returns is BOOL else result

    return call


def _libraries(program: Program, link: Native | None) -> list[object]:
    return [program.library, *([] if link is None else [link._program.library])]


def _result_type(entry: Entry) -> Any:
    return None if entry.returns is NONE else ctypes.c_double if entry.returns is FLOAT else ctypes.c_int64


def _with_buffers(entry: Entry, arguments: Sequence[Any]) -> list[Any]:
    passed = []
    for of, argument in zip(entry.parameters, arguments, strict=True):
        if of in BUFFERS:
            view = memoryview(argument)
            size, formats, name = _ITEMS[of]
            if view.itemsize != size or view.format.lstrip("@<=") not in formats:
                raise TypeError(f"a buffer must hold {name}")
            passed += [(ctypes.c_char * view.nbytes).from_buffer(argument), view.nbytes // size]
        else:
            passed.append(argument)
    return passed


def _fault(program: Program, words: memoryview, link: Native | None) -> NativeFault:
    site = program.sites[words[memory_map.STATUS // 8] >> memory_map.CLASS_BITS]
    if site.exception is None and link is not None:
        return _fault(link._program, link._words, link._link)
    callers = [
        program.sites[words[memory_map.TRACE // 8 + at]] for at in range(words[memory_map.TRACE_LENGTH // 8])
    ]
    return NativeFault(site, callers)
