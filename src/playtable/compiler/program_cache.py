"""Whole programs kept under their key, so that a second run need not even translate."""

from __future__ import annotations

import base64
import importlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playtable.compiler import cache
from playtable.compiler.ir import Place, Site
from playtable.compiler.live import is_foreign
from playtable.compiler.program import Entry
from playtable.compiler.program_key import ProgramKey, is_library
from playtable.compiler.types import Scalar


@dataclass
class StoredProgram:
    """A program, less the addresses that loading gives it."""

    code_key: str
    entries: dict[str, Entry]
    start: int
    image: bytes
    sites: Sequence[Site]
    links: Sequence[str]
    sorts_numbers: bool = False


def _name_of(cls: type | None, key: ProgramKey) -> Any:
    if cls is None:
        return None
    if is_foreign(cls) or is_library(cls):
        return [cls.__module__, cls.__name__]
    return key.visited[id(cls)][0]


def keep(key: ProgramKey, unloaded: StoredProgram) -> None:
    try:
        sites = [[site.places, _name_of(site.exception, key), *site[2:]] for site in unloaded.sites]
    except KeyError:
        return
    entries = {
        name: [entry.symbol, list(map(str, entry.parameters)), str(entry.returns)]
        for name, entry in unloaded.entries.items()
    }
    image = base64.b64encode(zlib.compress(unloaded.image, 1)).decode()
    stored = [
        unloaded.code_key,
        entries,
        unloaded.start,
        image,
        sites,
        unloaded.links,
        unloaded.sorts_numbers,
    ]
    if key.digest is not None:
        cache.keep(key.digest, json.dumps(stored).encode())


def fetch(key: ProgramKey) -> StoredProgram | None:
    stored = None if key.digest is None else cache.fetch(key.digest)
    if stored is None:
        return None
    met = [thing for _, thing in key.visited.values()]

    def named(name: Any) -> Any:
        if isinstance(name, list):
            return getattr(importlib.import_module(name[0]), name[1])
        return None if name is None else met[name]

    code_key, entries, start, image, sites, links, sorts_numbers = json.loads(stored)
    return StoredProgram(
        code_key,
        {
            name: Entry(symbol, tuple(map(Scalar, parameters)), Scalar(returns))
            for name, (symbol, parameters, returns) in entries.items()
        },
        start,
        zlib.decompress(base64.b64decode(image)),
        [Site(tuple(Place(*place) for place in places), named(cls), *rest) for places, cls, *rest in sites],
        links,
        sorts_numbers,
    )
