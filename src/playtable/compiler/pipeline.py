"""The stages in order, from a live object to a program."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from playtable.compiler import machine_code
from playtable.compiler.backend.assembler import spelled
from playtable.compiler.backend.census import Census
from playtable.compiler.backend.image import Image
from playtable.compiler.backend.layout import Layout
from playtable.compiler.backend.module import Module
from playtable.compiler.backend.usage import Usage
from playtable.compiler.ir import Function
from playtable.compiler.live import attributes_of
from playtable.compiler.lowering.entries import Lowered, lower_program
from playtable.compiler.program import Entry, Program
from playtable.compiler.types import INT, NONE
from playtable.compiler.vault import Vault, shared_objects

_STACK_FRAMES = 20_000

_lock = threading.RLock()


@contextlib.contextmanager
def _deep_stack() -> Iterator[None]:
    """Lowering recurses once for each level of the source, and through calls whose result is inferred."""
    with _lock:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(max(before, _STACK_FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(before)


@dataclass
class Translation:
    lowered: Lowered
    module: Module
    exports: dict[str, Function]
    """By symbol."""
    assembly: str


def translate(root: object, entries: Sequence[str], linked: type | None, *, has_pdep: bool) -> Translation:
    """Everything up to LLVM. It is quick, and its text is the key to the cache."""
    vaults = [held for held in attributes_of(root).values() if isinstance(held, Vault)]
    with _deep_stack():
        lowered = lower_program(root, entries, linked, collects=bool(vaults))
        functions = [*lowered.entries.values(), *lowered.indexers.values()]
        shared = shared_objects(vaults[0].live if vaults else root)
        layout = Layout(Census(lowered.world.classes, Usage(functions), lowered.root, shared))
        module = Module(Image(layout))
        literals = module.image.literal(root, lowered.root.type, False)
        own = [spelled(*pair) for pair in zip(layout.leaves(lowered.root.type), literals, strict=True)]
        exports = {f"entry{number}": function for number, function in enumerate(functions)}
        firsts = [own] * len(lowered.entries) + [None] * len(lowered.indexers)
        assembly = module.text(
            dict(zip(exports, zip(functions, firsts, strict=True), strict=True)), has_pdep=has_pdep
        )
    return Translation(lowered, module, exports, assembly)


def compile_program(
    root: object,
    entries: Sequence[str],
    *,
    optimise: bool = True,
    linked: type | None = None,
    on_compile: Callable[[], None] | None = None,
) -> Program:
    """Compile the methods of `root` that `entries` names, and all that they can reach.

    Attributes annotated with the class `linked` stand for the root of another program. `on_compile`
    is called if the machine code is not in the cache. Raises `CompileError`.
    """
    host = machine_code.host()
    translation = translate(root, entries, linked, has_pdep=host.has_pdep)
    lowered, module = translation.lowered, translation.module
    library = host.load(translation.assembly, translation.exports, optimise, on_compile)
    addresses = {function: library[symbol] for symbol, function in translation.exports.items()}
    table = {
        name: Entry(addresses[function], function.parameter_types[1:], function.returns)
        for name, function in lowered.entries.items()
    }
    program = Program(table, *module.image.whole(), module.sites, (), library)
    for of, function in lowered.indexers.items():
        table["$index"] = Entry(addresses[function], (INT,), NONE)
        native = program.instantiate()
        for resident in module.image.census.by_type.get(of, ()):
            getattr(native, "$index")(resident.address)
        program.image = native.image()
    program.links = tuple(module.usage.links)
    return program
