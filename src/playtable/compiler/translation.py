"""The stages up to LLVM, in order."""

from __future__ import annotations

import contextlib
import gc
import itertools
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from playtable.compiler.backend.assembler import spelled
from playtable.compiler.backend.image import Image
from playtable.compiler.backend.layout import Layout
from playtable.compiler.backend.live_objects import LiveObjects
from playtable.compiler.backend.module import Module
from playtable.compiler.backend.reachability import Reachability
from playtable.compiler.faults import Consequence
from playtable.compiler.inference.relations import NUMBERS_APART
from playtable.compiler.ir import Function
from playtable.compiler.live import attributes_of
from playtable.compiler.lowering.core.worklist import Mode
from playtable.compiler.lowering.syntax.entries import lower_program
from playtable.compiler.lowering.values.fixed_order import SORTS_NUMBERS
from playtable.compiler.lowering.values.text import INSPECTED
from playtable.compiler.passes.pipeline import rewrite
from playtable.compiler.program import Entry
from playtable.compiler.snapshots import SnapshotStore, shared_objects
from playtable.compiler.types import Instance
from playtable.errors import CompileError

_STACK_FRAMES = 20_000
_UNCOLLECTED = 3

_lock = threading.RLock()
_translations = itertools.count()


@contextlib.contextmanager
def _translating(mode: Mode) -> Iterator[None]:
    """Lowering recurses deeply, and makes so many lasting objects that collecting them is a waste."""
    with _lock:
        before, was_collecting = sys.getrecursionlimit(), gc.isenabled()
        gc.disable()
        sys.setrecursionlimit(max(before, _STACK_FRAMES))
        token = NUMBERS_APART.set(mode.keeps_numbers_apart)
        try:
            yield
        finally:
            NUMBERS_APART.reset(token)
            sys.setrecursionlimit(before)
            if was_collecting:
                # Young objects are gone over twice. Made old at once, they wait for the next full collection,
                # which they do nothing to bring on, so only the few programs of one command get that.
                if next(_translations) < _UNCOLLECTED and not gc.get_freeze_count():
                    gc.freeze()
                    gc.unfreeze()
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
    sorts_numbers: bool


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
            if not _relax(mode, [each.problem for each in (refusal, *refusal.others)]):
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


def _relax(mode: Mode, problems: Sequence[str]) -> bool:
    """Change the mode so that these refusals may go, or at last so that all are found. False if neither."""
    before = replace(mode)
    if INSPECTED in problems and not mode.builds_strings:
        mode.builds_strings = mode.derives_strings or not mode.could_derive
        mode.derives_strings = not mode.builds_strings
    mode.sorts_sets |= any("order of a set" in problem for problem in problems)
    mode.keeps_numbers_apart |= mode.could_keep_apart
    if mode == before:
        mode.widens_shifts &= not mode.has_widened
    if mode == before:
        mode.lists_refusals = True
    return mode != before


def _listed(refusals: Sequence[CompileError]) -> CompileError:
    """The first refusal in the order of the source, with the others."""
    causes = [each for each in refusals if not isinstance(each, Consequence)] or refusals
    by_line = {(each.file, each.line): each for each in reversed(causes)}
    first, *others = (by_line[line] for line in sorted(by_line, key=lambda line: (not line[0], line)))
    whole = CompileError(first.problem, first.remedy, first.file, first.line)
    whole.others, whole.__cause__ = others, first.__cause__
    return whole


def _translate(
    root: object, names: Sequence[str], linked: type | None, has_pdep: bool, stores_all: bool, mode: Mode
) -> Translation:
    stores = [held for held in attributes_of(root).values() if isinstance(held, SnapshotStore)]
    with _translating(mode):
        lowered = lower_program(root, names, linked, mode, collects=bool(stores))
        reachability = Reachability(lowered.entries.values())
        needed = _needed_indexers(lowered.indexers, reachability)
        if reachability.refusals:
            raise _listed(reachability.refusals)
        if stores_all:
            reachability.read.update(reachability.assigned)
        shared = shared_objects(stores[0].live if stores else root)
        live_objects = LiveObjects(lowered.worklist.classes, reachability, lowered.root, shared)
        layout = Layout(live_objects)
        module = Module(Image(layout, rewrite(layout)))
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
            module,
            module.text(has_pdep=has_pdep),
            entries,
            indexers,
            lowered.worklist.sources,
            bool(lowered.worklist.facts.get(SORTS_NUMBERS)),
        )
