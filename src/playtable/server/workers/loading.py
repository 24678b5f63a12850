"""Loading a game's rules in a worker, at the version that the server asked for."""

from __future__ import annotations

import functools
import hashlib
import warnings
from typing import Final, NamedTuple

from playtable.engine import LoadedGame
from playtable.engine.game import Engine, load_source
from playtable.engine.loading.find_game import Source, find_source
from playtable.engine.loading.options import REQUIRED, options_of
from playtable.engine.loading.rules_version import digest_of, files_of
from playtable.errors import FallbackWarning, PlaytableError
from playtable.server.tables.match import Data
from playtable.server.workers import caps

MOST_ACTIONS: Final = 10_000

_LOADING_SECONDS: Final = 10
COMPILING_SECONDS: Final = 120


class Outdated(Exception):
    """The files on disk are not the version that the server asked for."""


class LoadedRules(NamedTuple):
    """Rules as their files now stand."""

    source: Source
    version: str
    files: list[str]
    usual: LoadedGame | None
    """With default options, unless one has no default."""


def load_rules(reference: str) -> LoadedRules:
    """Load the rules. Jobs take a published sheet from its last copy, which only `describe` renews."""
    caps.allow(_LOADING_SECONDS)
    source = find_source(reference)
    if any(option.default is REQUIRED for option in options_of(source.cls).values()):
        version = hashlib.sha256(repr(sorted(map(str, source.stamps.values()))).encode()).hexdigest()[:16]
        return LoadedRules(source, version, list(map(str, source.stamps)), None)
    usual = load_source(source, None, None, "interpreted", MOST_ACTIONS)
    return LoadedRules(source, digest_of(usual), list(map(str, files_of(usual))), usual)


def rules_at_version(reference: str, version: str) -> LoadedRules:
    """Load the files as they now stand, or raise `Outdated` if they are not that version."""
    try:
        loaded = load_rules(reference)
    except PlaytableError as error:
        raise Outdated from error
    if loaded.version != version:
        raise Outdated("The rules' files are changing. Try again in a moment.")
    return loaded


_cached_rules = functools.lru_cache(32)(rules_at_version)


def game_of(rules: Data, record: Data, options: Data, engine: Engine = "interpreted") -> LoadedGame:
    """Load a record's game. `options`, as typed, stand in for any that a record cannot hold."""
    source = _cached_rules(rules["reference"], rules["version"]).source
    options = record["options"] | {name: options[name] for name in record.get("omitted_options", ())}
    caps.allow(_LOADING_SECONDS if engine == "interpreted" else COMPILING_SECONDS)
    with warnings.catch_warnings(action="ignore", category=FallbackWarning):
        return load_source(source, record["players"], options, engine, record["max_actions"])
