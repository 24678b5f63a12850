"""From a table's record to its state, replaying as little as possible."""

from __future__ import annotations

import functools
import hashlib
import warnings
from typing import Any, Final, NamedTuple, TypeAlias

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
_MOST_LINES: Final = 400
_MOST_STATES: Final = 6


class Outdated(Exception):
    """The files on disk are not the version that the server asked for."""


class Strayed(Exception):
    """The rules do not play a record as they did."""


class Edition(NamedTuple):
    """Rules as their files now stand."""

    source: Source
    version: str
    files: list[str]
    usual: LoadedGame | None
    """With default options, unless one has no default."""


def edition_of(reference: str) -> Edition:
    caps.allow(_LOADING_SECONDS)
    source = find_source(reference)
    if any(option.default is REQUIRED for option in options_of(source.cls).values()):
        version = hashlib.sha256(repr(sorted(map(str, source.stamps.values()))).encode()).hexdigest()[:16]
        return Edition(source, version, list(map(str, source.stamps)), None)
    usual = load_source(source, None, None, "interpreted", MOST_ACTIONS)
    return Edition(source, digest_of(usual), list(map(str, files_of(usual))), usual)


def latest_edition(reference: str, version: str) -> Edition:
    """The files as they now stand, which must be that version."""
    try:
        edition = edition_of(reference)
    except PlaytableError as error:
        raise Outdated from error
    if edition.version != version:
        raise Outdated("The rules' files are changing. Try again in a moment.")
    return edition


_known_edition = functools.lru_cache(32)(latest_edition)


def game_of(rules: Data, record: Data, options: Data, engine: Engine = "interpreted") -> LoadedGame:
    """`options` are those that were typed, which stand in for any that a record cannot hold."""
    source = _known_edition(rules["reference"], rules["version"]).source
    options = record["options"] | {name: options[name] for name in record.get("omitted_options", ())}
    caps.allow(_LOADING_SECONDS if engine == "interpreted" else _COMPILING_SECONDS)
    with warnings.catch_warnings(action="ignore", category=FallbackWarning):
        return load_source(source, record["players"], options, engine, record["max_actions"])


def mark(state: State) -> str:
    return mark_of(state.game._build, state._last)


class Line:
    """Some states along one table's actions."""

    def __init__(self, game: LoadedGame, record: Data) -> None:
        opening = game.start(record["seed"])
        if mark(opening) != record["course"].partition(" ")[0]:
            raise Strayed("The set-up now goes another way.")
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
                raise Strayed(f"Action {at} of {len(entries)} is no longer legal.") from None
            if mark(state) != expected:
                raise Strayed(f"Action {at} of {len(entries)} now leads somewhere else.")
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


_lines: dict[object, Line] = {}
"""The least recently used comes first."""


def reach(table: Data, step: int | None = None, engine: Engine = "interpreted") -> tuple[Line, State]:
    """A table's state after a step, by default its last. The caller may change it."""
    rules, record = table["rules"], table["record"]
    marks = record["course"].split()
    entries = list(zip(record["actions"], marks[1:], strict=True))
    key = (table["id"], rules["version"], marks[0], repr(record["options"]), engine)
    try:
        line = _lines.pop(key, None) or Line(game_of(rules, record, table["options"], engine), record)
        _lines[key] = line
        if len(_lines) > _MOST_LINES:
            del _lines[next(iter(_lines))]
        state = line.reach(entries, len(entries) if step is None else step)
    except (Outdated, Strayed):
        raise
    except (Exception, caps.Overtime) as error:
        raise Strayed from error
    caps.allow()
    return line, state
