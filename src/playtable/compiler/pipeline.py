"""From a live object to a program, by the shortest way that the cache allows."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace

from playtable.compiler import cache, machine_code, program_cache
from playtable.compiler.faults import internal_error
from playtable.compiler.fingerprint import Fingerprint, is_library
from playtable.compiler.live import is_foreign, reachable
from playtable.compiler.program import Entry, Program
from playtable.compiler.program_cache import Blueprint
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
    fingerprint = Fingerprint(host.settings(optimise), root, tuple(entries), linked)
    blueprint = program_cache.fetch(fingerprint)
    if blueprint is not None and (code := cache.fetch(blueprint.code_key)) is not None:
        return _loaded(blueprint, code)

    from playtable.compiler.translation import translate

    translation = translate(root, entries, linked, has_pdep=host.has_pdep)
    code_key, code = host.compile(translation.assembly, optimise, on_compile)
    module = translation.module
    blueprint = Blueprint(code_key, translation.entries, *module.image.whole(), module.sites, ())
    if translation.indexers:
        blueprint.image = _with_dicts_indexed(blueprint, code, translation.indexers)
    blueprint.links = tuple(module.usage.links)
    if all(fingerprint.covers(*source) for source in translation.sources):
        program_cache.keep(fingerprint, blueprint)
    return _loaded(blueprint, code)


def _loaded(blueprint: Blueprint, code: bytes) -> Program:
    library = machine_code.host().load(code, [entry.symbol for entry in blueprint.entries.values()])
    return Program(
        blueprint.entries, blueprint.start, blueprint.image, blueprint.sites, blueprint.links, library
    )


def _with_dicts_indexed(blueprint: Blueprint, code: bytes, indexers: dict[str, list[int]]) -> bytes:
    """Only compiled code knows its own hashes, so it is run once over the image."""
    entries = {symbol: Entry(symbol, (INT,), NONE) for symbol in indexers}
    native = _loaded(replace(blueprint, entries=entries), code).instantiate()
    for symbol, addresses in indexers.items():
        for address in addresses:
            getattr(native, symbol)(address)
    return native.image()
