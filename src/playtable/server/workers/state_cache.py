"""From a table's record to its state, replaying as little as possible."""

from __future__ import annotations

import functools
import hashlib
import warnings
from typing import Any, Final, NamedTuple, TypeAlias

from cachetools import LRUCache

from playtable.engine import LoadedGame, State
from playtable.engine.game import Engine, load_source
from playtable.engine.loading.find_game import Source, find_source
from playtable.engine.loading.options import REQUIRED, options_of
from playtable.engine.loading.rules_version import digest_of, files_of
from playtable.engine.records.format import mark_of
from playtable.errors import FallbackWarning, IllegalAction, PlaytableError
from playtable.server.tables.match import Data
from playtable.server.workers import caps

Entry: TypeAlias = tuple[list[Any], str]
"""A seat and its action, with the mark of where that led."""

MOST_ACTIONS: Final = 10_000

_LOADING_SECONDS: Final = 10
_COMPILING_SECONDS: Final = 120
_MOST_TABLES: Final = 400
_MOST_STATES: Final = 6


class Outdated(Exception):
    """The files on disk are not the version that the server asked for."""


class Diverged(Exception):
    """The rules do not play a record as they did."""


class LoadedRules(NamedTuple):
    """Rules as their files now stand."""

    source: Source
    version: str
    files: list[str]
    usual: LoadedGame | None
    """With default options, unless one has no default."""


def load_rules(reference: str) -> LoadedRules:
    caps.allow(_LOADING_SECONDS)
    source = find_source(reference)
    if any(option.default is REQUIRED for option in options_of(source.cls).values()):
        version = hashlib.sha256(repr(sorted(map(str, source.stamps.values()))).encode()).hexdigest()[:16]
        return LoadedRules(source, version, list(map(str, source.stamps)), None)
    usual = load_source(source, None, None, "interpreted", MOST_ACTIONS)
    return LoadedRules(source, digest_of(usual), list(map(str, files_of(usual))), usual)


def rules_at_version(reference: str, version: str) -> LoadedRules:
    """The files as they now stand, which must be that version."""
    try:
        loaded = load_rules(reference)
    except PlaytableError as error:
        raise Outdated from error
    if loaded.version != version:
        raise Outdated("The rules' files are changing. Try again in a moment.")
    return loaded


_cached_rules = functools.lru_cache(32)(rules_at_version)


def game_of(rules: Data, record: Data, options: Data, engine: Engine = "interpreted") -> LoadedGame:
    """`options` are those that were typed, which stand in for any that a record cannot hold."""
    source = _cached_rules(rules["reference"], rules["version"]).source
    options = record["options"] | {name: options[name] for name in record.get("omitted_options", ())}
    caps.allow(_LOADING_SECONDS if engine == "interpreted" else _COMPILING_SECONDS)
    with warnings.catch_warnings(action="ignore", category=FallbackWarning):
        return load_source(source, record["players"], options, engine, record["max_actions"])


def mark(state: State) -> str:
    return mark_of(state.game._build, state._last)


class StateCache:
    """Some states along one table's actions."""

    def __init__(self, game: LoadedGame, record: Data) -> None:
        opening = game.start(record["seed"])
        if mark(opening) != record["course"].partition(" ")[0]:
            raise Diverged("The set-up now goes another way.")
        self._entries: list[Entry] = []
        self._states = {0: opening}
        self.bots: dict[object, Any] = {}

    def reach(self, entries: list[Entry], step: int) -> State:
        if entries[: len(self._entries)] != self._entries:
            pairs = enumerate(zip(entries, self._entries, strict=False))
            shared = next((place for place, (new, old) in pairs if new != old), len(entries))
            self._states = {at: state for at, state in self._states.items() if at <= shared}
        self._entries = entries
        start = max(at for at in self._states if at <= step)
        state = self._states[start].copy()
        for at in range(start + 1, step + 1):
            (seat, action), expected = entries[at - 1]
            caps.allow()
            try:
                state.apply(action, seat)
            except IllegalAction:
                # The engine's message would name an action that may still be secret.
                raise Diverged(f"Action {at} of {len(entries)} is no longer legal.") from None
            if mark(state) != expected:
                raise Diverged(f"Action {at} of {len(entries)} now leads somewhere else.")
            self._keep(at, state)
        return state

    def extend(self, seat: int, action: str, state: State) -> None:
        """Keep the state after an action that the server is about to store."""
        self._entries = [*self._entries, ([seat, action], mark(state))]
        self._keep(len(self._entries), state)

    def _keep(self, step: int, state: State) -> None:
        """Of too many, drop the one whose neighbours are closest together for its distance from here."""
        self._states[step] = state.copy()
        if len(self._states) > _MOST_STATES:
            kept = sorted(self._states)
            spans = {
                at: (after - before) / abs(step - at) ** 0.5
                for before, at, after in zip(kept, kept[1:], kept[2:], strict=False)
                if at != step
            }
            del self._states[min(spans, key=spans.__getitem__)]


_caches = LRUCache[object, StateCache](_MOST_TABLES)


def reach(table: Data, step: int | None = None, engine: Engine = "interpreted") -> tuple[StateCache, State]:
    """A table's state after a step, by default its last. The caller may change it."""
    rules, record = table["rules"], table["record"]
    marks = record["course"].split()
    entries = list(zip(record["actions"], marks[1:], strict=True))
    key = (table["id"], rules["version"], marks[0], repr(record["options"]), engine)
    try:
        if (cache := _caches.get(key)) is None:
            cache = _caches[key] = StateCache(game_of(rules, record, table["options"], engine), record)
        state = cache.reach(entries, len(entries) if step is None else step)
    except (Outdated, Diverged):
        raise
    except (Exception, caps.Overtime) as error:
        raise Diverged from error
    caps.allow()
    return cache, state
