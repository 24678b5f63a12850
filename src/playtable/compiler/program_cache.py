"""Whole programs kept under their fingerprint, so that a second run need not even translate."""

from __future__ import annotations

import base64
import importlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playtable.compiler import cache
from playtable.compiler.fingerprint import Fingerprint, is_library
from playtable.compiler.ir import Place, Site
from playtable.compiler.live import is_foreign
from playtable.compiler.program import Entry
from playtable.compiler.types import Scalar


@dataclass
class Blueprint:
    """A program, less the addresses that loading gives it."""

    code_key: str
    entries: dict[str, Entry]
    start: int
    image: bytes
    sites: Sequence[Site]
    links: Sequence[str]


def _name_of(cls: type | None, fingerprint: Fingerprint) -> Any:
    if cls is None:
        return None
    if is_foreign(cls) or is_library(cls):
        return [cls.__module__, cls.__name__]
    return fingerprint.visited[id(cls)][0]


def keep(fingerprint: Fingerprint, blueprint: Blueprint) -> None:
    try:
        sites = [[site.places, _name_of(site.exception, fingerprint), *site[2:]] for site in blueprint.sites]
    except KeyError:
        return
    entries = {
        name: [entry.symbol, list(map(str, entry.parameters)), str(entry.returns)]
        for name, entry in blueprint.entries.items()
    }
    image = base64.b64encode(zlib.compress(blueprint.image, 1)).decode()
    stored = [blueprint.code_key, entries, blueprint.start, image, sites, blueprint.links]
    if fingerprint.digest is not None:
        cache.keep(fingerprint.digest, json.dumps(stored).encode())


def fetch(fingerprint: Fingerprint) -> Blueprint | None:
    stored = None if fingerprint.digest is None else cache.fetch(fingerprint.digest)
    if stored is None:
        return None
    met = [thing for _, thing in fingerprint.visited.values()]

    def named(name: Any) -> Any:
        if isinstance(name, list):
            return getattr(importlib.import_module(name[0]), name[1])
        return None if name is None else met[name]

    code_key, entries, start, image, sites, links = json.loads(stored)
    return Blueprint(
        code_key,
        {
            name: Entry(symbol, tuple(map(Scalar, parameters)), Scalar(returns))
            for name, (symbol, parameters, returns) in entries.items()
        },
        start,
        zlib.decompress(base64.b64decode(image)),
        [Site(tuple(Place(*place) for place in places), named(cls), *rest) for places, cls, *rest in sites],
        links,
    )
