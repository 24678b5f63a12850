"""From a live object to a program, by the shortest way that the cache allows."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from playtable.compiler import cache, machine_code, program_cache
from playtable.compiler.faults import internal_error
from playtable.compiler.live import is_foreign, reachable
from playtable.compiler.program import Entry, Program
from playtable.compiler.program_cache import StoredProgram
from playtable.compiler.program_key import ProgramKey, is_library
from playtable.compiler.tiers import FirstTier, optimises_by_default, with_gates
from playtable.compiler.types import INT, NONE
from playtable.errors import CompileError

if TYPE_CHECKING:
    from playtable.compiler.copying import Copier
    from playtable.compiler.decoding.decoder import Decoder
    from playtable.compiler.translation import Translation

_VECTOR_CALL = re.compile(r"call \w+ @(dot|add_scaled)\(")
"""These round as the optimiser sees fit, so a program that has them would not repeat itself across tiers."""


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
    is called if the machine code is not in the cache. `optimise` says whether it is optimised at once or
    never, in place of `optimises_by_default`. Raises `CompileError`.
    """
    if optimise is None:
        optimise = optimises_by_default()
    try:
        return _compile(root, entries, optimise, linked, on_compile)
    except CompileError:
        raise
    except Exception as error:
        raise internal_error(error, *_authors_class(root)) from error


def compile_decodable(root: object, entries: Sequence[str], copier: Copier) -> tuple[Program, Decoder]:
    """Compile a program that stores even what it never reads, and return it with its snapshots' decoder.

    It is translated at every call, since a decoder refers to live objects. Raises `CompileError`.
    """
    from playtable.compiler.decoding.decoder import Decoder
    from playtable.compiler.translation import translate

    translation = translate(root, entries, None, has_pdep=machine_code.host().has_pdep, stores_all=True)
    return _loaded(*_assembled(translation, False, None)), Decoder(translation.module.image, copier)


def _authors_class(root: object) -> tuple[str, int]:
    """The place to name for a fault that belongs to no one line."""
    from playtable.compiler.source import place_of_class

    classes = (type(thing) for thing in reachable(root))
    places = (place_of_class(cls) for cls in classes if not is_foreign(cls) and not is_library(cls))
    return next((place for place in places if place[0]), ("", 0))


def _compile(
    root: object,
    entries: Sequence[str],
    optimise: bool | None,
    linked: type | None,
    on_compile: Callable[[], None] | None,
) -> Program:
    host = machine_code.host()
    key = ProgramKey(host.settings, root, tuple(entries), linked)
    unloaded = program_cache.fetch(key)
    if unloaded is not None and (program := _from_cache(unloaded, optimise, on_compile)) is not None:
        return program

    from playtable.compiler.translation import translate

    translation = translate(root, entries, linked, has_pdep=host.has_pdep)
    unloaded, library = _assembled(translation, optimise, on_compile)
    if all(key.covers(*source) for source in translation.sources):
        cache.keep(
            cache.key_of(unloaded.code_key, "assembly"), zlib.compress(translation.assembly.encode(), 1)
        )
        program_cache.keep(key, unloaded)
    return _loaded(unloaded, library)


def _assembled(
    translation: Translation, optimise: bool | None, on_compile: Callable[[], None] | None
) -> tuple[StoredProgram, Any]:
    """Return a translation as a program to store, and its machine code."""
    module, assembly = translation.module, translation.assembly
    code_key = cache.key_of(machine_code.host().settings, assembly)
    unloaded = StoredProgram(code_key, translation.entries, *module.image.whole(), module.sites, ())
    symbols = [*(entry.symbol for entry in unloaded.entries.values()), *translation.indexers]
    library = _optimised(code_key, symbols, optimise) or _made(
        code_key, assembly, symbols, optimise, on_compile
    )
    if translation.indexers:
        unloaded.image = _with_dicts_indexed(unloaded, library, translation.indexers)
    unloaded.links, unloaded.sorts_numbers = tuple(module.reachability.links), translation.sorts_numbers
    return unloaded, library


def _from_cache(
    unloaded: StoredProgram, optimise: bool | None, on_compile: Callable[[], None] | None
) -> Program | None:
    key, symbols = unloaded.code_key, [entry.symbol for entry in unloaded.entries.values()]
    if (library := _optimised(key, symbols, optimise)) is None:
        if (assembly := cache.fetch(cache.key_of(key, "assembly"))) is None:
            return None
        library = _made(key, zlib.decompress(assembly).decode(), symbols, optimise, on_compile)
    return _loaded(unloaded, library)


def _optimised(key: str, symbols: Sequence[str], optimise: bool | None) -> Any:
    """Load the optimised code, if it is wanted and the cache has it."""
    code = None if optimise is False else cache.fetch(key)
    return None if code is None else machine_code.host().load(code, symbols)


def _made(
    key: str,
    assembly: str,
    symbols: Sequence[str],
    optimise: bool | None,
    on_compile: Callable[[], None] | None,
) -> Any:
    """Load code for an assembly whose optimised code is not wanted, or not in the cache."""
    host, first_key = machine_code.host(), cache.key_of(key, "unoptimised")
    if optimise is None and _VECTOR_CALL.search(assembly):
        optimise = True
    code = None if optimise else cache.fetch(first_key)
    if code is None and on_compile is not None:
        on_compile()
    if optimise:
        return host.load(host.optimise_once(key, assembly), symbols)
    if code is None:
        code = host.emit(with_gates(assembly), optimise=False)
        cache.keep(first_key, code)
    return FirstTier(code, symbols, key, assembly) if optimise is None else host.load(code, symbols)


def _loaded(unloaded: StoredProgram, library: Any) -> Program:
    return Program(
        unloaded.entries,
        unloaded.start,
        unloaded.image,
        unloaded.sites,
        unloaded.links,
        library,
        unloaded.sorts_numbers,
    )


def _with_dicts_indexed(unloaded: StoredProgram, library: Any, indexers: dict[str, list[int]]) -> bytes:
    """Only compiled code knows its own hashes, so it is run once over the image."""
    entries = {symbol: Entry(symbol, (INT,), NONE) for symbol in indexers}
    native = _loaded(replace(unloaded, entries=entries), library).instantiate()
    for symbol, addresses in indexers.items():
        for address in addresses:
            getattr(native, symbol)(address)
    return native.image()
