"""The stages up to LLVM, in order."""

from __future__ import annotations

import contextlib
import gc
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from playtable.compiler.backend.assembler import spelled
from playtable.compiler.backend.image import Image
from playtable.compiler.backend.layout import Layout
from playtable.compiler.backend.live_objects import LiveObjects
from playtable.compiler.backend.module import Module
from playtable.compiler.backend.reachability import Reachability
from playtable.compiler.ir import Function
from playtable.compiler.live import attributes_of
from playtable.compiler.lowering.core.worklist import Mode
from playtable.compiler.lowering.syntax.entries import lower_program
from playtable.compiler.lowering.values.text import INSPECTED
from playtable.compiler.program import Entry
from playtable.compiler.snapshots import SnapshotStore, shared_objects
from playtable.compiler.types import Instance
from playtable.errors import CompileError

_STACK_FRAMES = 20_000

_lock = threading.RLock()


@contextlib.contextmanager
def _translating() -> Iterator[None]:
    """Lowering recurses deeply, and makes so many lasting objects that collecting them is a waste."""
    with _lock:
        before, was_collecting = sys.getrecursionlimit(), gc.isenabled()
        gc.disable()
        sys.setrecursionlimit(max(before, _STACK_FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(before)
            if was_collecting:
                gc.enable()


@dataclass
class Translation:
    module: Module
    assembly: str
    entries: dict[str, Entry]
    indexers: dict[str, list[int]]
    """For each symbol that fills in a dict's index, the addresses of the dicts that need it."""
    sources: list[tuple[object, str | None]]
    """The functions that were read, and the attributes of classes and modules."""


def translate(
    root: object, names: Sequence[str], linked: type | None, *, has_pdep: bool, stores_all: bool = False
) -> Translation:
    """Turn the named methods of `root`, and all that they reach, into LLVM assembly and a memory image.

    Attributes that nothing reads are not stored, unless `stores_all`.
    """
    mode = Mode()
    while True:
        try:
            return _translate(root, names, linked, has_pdep, stores_all, mode)
        except CompileError as refusal:
            if refusal.problem == INSPECTED and not mode.derives_strings:
                mode.derives_strings = True
            elif mode.widens_shifts and mode.has_widened:
                mode.widens_shifts = False
            else:
                raise


def _needed_indexers(
    indexers: dict[Instance, Function], reachability: Reachability
) -> dict[Instance, Function]:
    """Those of the dicts that are searched. Objects as keys come last, since their hashes may search."""
    needed: dict[Instance, Function] = {}
    while news := {
        field.owner: indexers[field.owner]
        for field in reachability.fields
        if field.name == "tags" and field in reachability.read and field.owner in indexers.keys() - needed
    }:
        needed |= news
        for function in news.values():
            reachability.include(function)
    return dict(sorted(needed.items(), key=lambda entry: isinstance(entry[0].arguments[0], Instance)))


def _translate(
    root: object, names: Sequence[str], linked: type | None, has_pdep: bool, stores_all: bool, mode: Mode
) -> Translation:
    stores = [held for held in attributes_of(root).values() if isinstance(held, SnapshotStore)]
    with _translating():
        lowered = lower_program(root, names, linked, mode, collects=bool(stores))
        reachability = Reachability(lowered.entries.values())
        needed = _needed_indexers(lowered.indexers, reachability)
        if stores_all:
            reachability.read.update(reachability.assigned)
        shared = shared_objects(stores[0].live if stores else root)
        live_objects = LiveObjects(lowered.worklist.classes, reachability, lowered.root, shared)
        module = Module(Image(Layout(live_objects)))
        literals = module.image.literal(root, lowered.root.type, False)
        own = [spelled(*pair) for pair in zip(module.layout.leaves(lowered.root.type), literals, strict=True)]
        entries, indexers = {}, {}
        for name, function in lowered.entries.items():
            entries[name] = Entry(
                module.export(function, own), function.parameter_types[1:], function.returns
            )
        for of, function in needed.items():
            indexers[module.export(function, None)] = [
                each.address for each in live_objects.by_type.get(of, ())
            ]
        return Translation(
            module, module.text(has_pdep=has_pdep), entries, indexers, lowered.worklist.sources
        )
