"""From a live object to a program, by the shortest way that the cache allows."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace

from playtable.compiler import cache, machine_code, program_cache
from playtable.compiler.faults import internal_error
from playtable.compiler.live import is_foreign, reachable
from playtable.compiler.program import Entry, Program
from playtable.compiler.program_cache import StoredProgram
from playtable.compiler.program_key import ProgramKey, is_library
from playtable.compiler.types import INT, NONE
from playtable.errors import CompileError


def optimises_by_default() -> bool:
    """Whether machine code goes through LLVM's optimiser, which `PLAYTABLE_OPTIMISE=0` turns off."""
    return os.environ.get("PLAYTABLE_OPTIMISE") != "0"


def compile_program(
    root: object,
    entries: Sequence[str],
    *,
    optimise: bool | None = None,
    linked: type | None = None,
    on_compile: Callable[[], None] | None = None,
) -> Program:
    """Compile the methods of `root` that `entries` names, and all that they can reach.

    Attributes annotated with the class `linked` stand for the root of another program. `on_compile`
    is called if the machine code is not in the cache. `optimise` overrides `optimises_by_default`.
    Raises `CompileError`.
    """
    if optimise is None:
        optimise = optimises_by_default()
    try:
        return _compile(root, entries, optimise, linked, on_compile)
    except CompileError:
        raise
    except Exception as error:
        raise internal_error(error, *_authors_class(root)) from error


def _authors_class(root: object) -> tuple[str, int]:
    """The place to name for a fault that belongs to no one line."""
    from playtable.compiler.source import place_of_class

    classes = (type(thing) for thing in reachable(root))
    places = (place_of_class(cls) for cls in classes if not is_foreign(cls) and not is_library(cls))
    return next((place for place in places if place[0]), ("", 0))


def _compile(
    root: object,
    entries: Sequence[str],
    optimise: bool,
    linked: type | None,
    on_compile: Callable[[], None] | None,
) -> Program:
    host = machine_code.host()
    key = ProgramKey(host.settings(optimise), root, tuple(entries), linked)
    unloaded = program_cache.fetch(key)
    if unloaded is not None and (code := cache.fetch(unloaded.code_key)) is not None:
        return _loaded(unloaded, code)

    from playtable.compiler.translation import translate

    translation = translate(root, entries, linked, has_pdep=host.has_pdep)
    code_key, code = host.compile(translation.assembly, optimise, on_compile)
    module = translation.module
    unloaded = StoredProgram(code_key, translation.entries, *module.image.whole(), module.sites, ())
    if translation.indexers:
        unloaded.image = _with_dicts_indexed(unloaded, code, translation.indexers)
    unloaded.links = tuple(module.reachability.links)
    if all(key.covers(*source) for source in translation.sources):
        program_cache.keep(key, unloaded)
    return _loaded(unloaded, code)


def _loaded(unloaded: StoredProgram, code: bytes) -> Program:
    library = machine_code.host().load(code, [entry.symbol for entry in unloaded.entries.values()])
    return Program(unloaded.entries, unloaded.start, unloaded.image, unloaded.sites, unloaded.links, library)


def _with_dicts_indexed(unloaded: StoredProgram, code: bytes, indexers: dict[str, list[int]]) -> bytes:
    """Only compiled code knows its own hashes, so it is run once over the image."""
    entries = {symbol: Entry(symbol, (INT,), NONE) for symbol in indexers}
    native = _loaded(replace(unloaded, entries=entries), code).instantiate()
    for symbol, addresses in indexers.items():
        for address in addresses:
            getattr(native, symbol)(address)
    return native.image()
