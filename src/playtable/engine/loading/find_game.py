"""Finding a game's class from a bundled name, a file or a record's reference."""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import importlib.util
import os
import re
import sys
import types
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final, TypeAlias

from playtable.bagel import limits
from playtable.compiler.live import namespace_of
from playtable.engine.arguments import quoted
from playtable.engine.loading.file_tracking import LOADING, Stamps, is_current, stamp_of
from playtable.engine.loading.local_imports import (
    importing_beside,
    package_of,
    reinstate,
    run_source,
    stamps_of_imports,
)
from playtable.engine.loading.trust import is_trusted, trust
from playtable.engine.records.fault_messages import fault_of
from playtable.errors import RecordError, UsageError, suggest
from playtable.games import BUNDLED
from playtable.rules.actions.domains import hyphenated
from playtable.rules.annotations import folded
from playtable.rules.game import Game
from playtable.rules.sheets.addresses import is_address
from playtable.rules.sheets.bare import join_reference, split_reference
from playtable.rules.sheets.sheet import is_sheet
from playtable.rules.source.reach import GENERATED

GameSpec: TypeAlias = str | os.PathLike[str] | type[Game]

LARGEST_FILE: Final = 16 << 20
MODULE_PREFIX: Final = "_playtable_rules_"
_TRANSLATED: Final = " (as Python)"

_modules: dict[Path, tuple[str, types.ModuleType, Stamps]] = {}
"""Each file that has been run, with the text that it had and the other files that it drew on."""
_translations: dict[Path, tuple[bytes, str, Stamps]] = {}
"""Each JSON game that has been read, with its Python and its sheets."""
_given: dict[str, type[Game]] = {}
"""The classes that callers passed in, by reference."""


@dataclass(frozen=True)
class Source:
    """A game's class, with its name and where it came from."""

    cls: type[Game]
    name: str
    reference: str
    """What a record calls the game: a bundled name, a JSON file, or `file:Class`."""
    stamps: Stamps = field(default_factory=dict, compare=False)
    """The files that were run or read to make the class. Empty if Python imported it in the usual way."""

    def __reduce__(self) -> tuple[Any, ...]:
        if is_sheet(split_reference(self.reference)[0]):
            return source_in_record, (self.reference,)
        if self.reference not in _given:
            return find_source, (self.reference,)
        if getattr(sys.modules.get(self.cls.__module__), self.cls.__qualname__, None) is self.cls:
            return find_source, (self.cls,)
        return source_in_record, (self.reference,)


def find_source(game: GameSpec) -> Source:
    """Find a game's class, running its file if it has one.

    Raises:
        UsageError: There is no such game, or the file does not define exactly one.
        RulesFault: The file raised an exception.
    """
    if isinstance(game, type) and issubclass(game, Game) and game is not Game:
        return _of_class(game)
    if not isinstance(game, str | os.PathLike):
        raise UsageError(
            f"A game is a bundled name, a .py or .json file or a subclass of Game, not {quoted(game)}."
        )
    text = os.fspath(game)
    name = folded(text)
    if name in BUNDLED:
        module, _, attribute = BUNDLED[name].partition(":")
        return _of_class(getattr(importlib.import_module(module), attribute))
    if is_sheet(split_reference(text)[0]):
        return _of_sheet(text, is_trusted=True)
    if is_json(text):
        return _of_json(text)
    file, wanted = _split(text)
    if file.lower().endswith(".py"):
        path = resolved_path(file)
        source = _of_file(path, read_source(path), wanted)
        trust(path)
        return source
    for suffix in (".py", ".json"):
        if os.path.isfile(text + suffix):
            raise UsageError(f"There is no game {quoted(text)}. Did you mean {quoted(text + suffix)}?")
    if os.path.exists(text) or os.path.dirname(text):
        raise UsageError(
            f"{quoted(text)} is not a game. Give a bundled name, or the path of a .py file or a .json file."
        )
    raise UsageError(f"There is no game {quoted(text)}. {suggest(text, BUNDLED)}")


def source_in_record(reference: str) -> Source:
    """Find the game that a record names. It may be a stranger's record, so it cannot choose what runs."""
    if reference in BUNDLED:
        return find_source(reference)
    if reference in _given:
        return _of_class(_given[reference])
    if is_sheet(split_reference(reference)[0]):
        return _of_sheet(reference, is_trusted=False)
    file, wanted = _split(reference)
    remedy = "Say which game to replay it with."
    if wanted is None and not is_json(file):
        raise RecordError(f"The record is of an unknown game, {quoted(reference)}. {remedy}")
    try:
        # Merely looking at a network path would make Windows log in to that host.
        if file.replace("\\", "/").startswith("//"):
            raise UsageError("It is on another machine.")
        if wanted is None:
            return _of_json(file)
        path = Path(os.path.realpath(file))
        text = read_source(path)
        if not is_trusted(path):
            raise UsageError("That file is a program, and you have not loaded it before, so it is not run.")
        return _of_file(path, text, wanted)
    except ValueError as error:
        raise RecordError(f"The record's game is {quoted(reference)}. {error} {remedy}") from None


def is_json(game: str) -> bool:
    """Return whether a path names a game in JSON."""
    return game.lower().endswith(".json")


def python_of_json(file: str) -> str:
    """Return the Python rules that a JSON game is translated into."""
    path = resolved_path(file)
    try:
        _require_file(path)
        with path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{quoted(str(path))} cannot be read: {error.strerror}.") from None
    with LOADING:
        known = _translations.get(path)
        if known is None or known[0] != data or not is_current(known[2]):
            # Pydantic takes longer to import than a Python game takes to start.
            from playtable.bagel.loading import python_of

            python, sheets = python_of(data, file, path.stem, path.parent)
            _translations[path] = (data, python, {sheet: stamp_of(sheet) for sheet in sheets})
        return _translations[path][1]


def _of_json(file: str) -> Source:
    path = resolved_path(file)
    # Tracebacks name the translation, whose lines are those that `playtable convert` writes.
    translation = path.with_name(path.name + _TRANSLATED)
    with LOADING:
        source = _of_file(translation, python_of_json(file), None)
        stamp = hashlib.sha256(_translations[path][0]).hexdigest()
        return Source(source.cls, source.name, str(path), {path: stamp} | _translations[path][2])


def _of_sheet(reference: str, is_trusted: bool) -> Source:
    from playtable.engine.loading.sandboxes import sandbox_of

    file, manner = split_reference(reference)
    if is_trusted and not is_address(file):
        reference = join_reference(resolved_path(file), manner.get("tab"), manner.get("encoding"))
    cls = sandbox_of(reference, is_trusted)
    return Source(cls, "-".join(re.findall("[a-z0-9]+", str(cls.title).lower())) or "cards", reference)


def resolved_path(file: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(file.replace("\0", ""))))


def _split(text: str) -> tuple[str, str | None]:
    file, _, wanted = text.rpartition(":")
    return (file, wanted) if file.lower().endswith(".py") else (text, None)


def _of_class(cls: type[Game]) -> Source:
    for name, home in BUNDLED.items():
        if home == f"{cls.__module__}:{cls.__qualname__}":
            return Source(cls, name, name)
    file = namespace_of(cls)[0].get("__file__")
    if file and not cls.__module__.startswith(MODULE_PREFIX):
        trust(Path(os.path.realpath(file)))
    reference = stem = f"{os.path.realpath(file) if file else cls.__module__}:{cls.__qualname__}"
    with LOADING:
        if "<locals>" in reference:
            # One function can make many different classes of one name.
            count = 1
            while _given.setdefault(reference, cls) is not cls:
                count += 1
                reference = f"{stem}#{count}"
        elif not cls.__module__.startswith(MODULE_PREFIX):
            _given[reference] = cls
    return Source(cls, hyphenated(cls.__name__), reference)


def _require_file(path: Path) -> None:
    if not path.is_file():
        nearby = [other.name for other in path.parent.glob("*.json" if is_json(path.name) else "*.py")]
        hint = f" {suggest(path.name, nearby)}" if nearby else ""
        raise UsageError(f"There is no file {quoted(str(path))}.{hint}")


def read_source(path: Path) -> str:
    try:
        _require_file(path)
        if path.stat().st_size > LARGEST_FILE:
            raise UsageError(f"{quoted(str(path))} is over the limit of {LARGEST_FILE >> 20} MB for rules.")
        return importlib.util.decode_source(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{quoted(str(path))} cannot be read: {error.strerror}.") from None
    except (SyntaxError, UnicodeError):
        raise UsageError(f"{quoted(str(path))} is not Python text. Save it as UTF-8.") from None


def _of_file(path: Path, text: str, wanted: str | None) -> Source:
    with LOADING:
        module, stamps = module_of(path, text), stamps_of_file(path)
    games = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Game) and value is not Game
    }
    if wanted is None:
        wanted = _only_game(path, {n: cls for n, cls in games.items() if cls.__module__ == module.__name__})
    if wanted not in games:
        raise UsageError(f"{path} has no game {quoted(wanted)}. {suggest(wanted, games)}")
    reference = f"{path}:{wanted}"
    _given.pop(reference, None)
    return Source(games[wanted], hyphenated(wanted), reference, stamps)


def _only_game(path: Path, games: dict[str, type[Game]]) -> str:
    """The one class that no other in the file extends."""
    bases = {base for cls in games.values() for base in cls.__mro__[1:]}
    leaves = list({cls: name for name, cls in reversed(games.items()) if cls not in bases}.values())[::-1]
    if not leaves:
        raise UsageError(f"{path} has no game. Define a subclass of `playtable.rules.Game` in it.")
    if len(leaves) > 1:
        raise UsageError(f"{path} has several games: {', '.join(leaves)}. Name one: {path.name}:{leaves[0]}")
    return leaves[0]


def stamps_of_file(path: Path) -> Stamps:
    """Return the stamps of a file that has been run, and of all that it imported or read."""
    return _modules[path][2]


def module_of(path: Path, text: str) -> types.ModuleType:
    with LOADING:
        if path in _modules and _modules[path][0] == text and is_current(_modules[path][2]):
            reinstate(path)
            return _modules[path][1]
        module = types.ModuleType(MODULE_PREFIX + hashlib.sha256(os.fsencode(path)).hexdigest()[:12])
        module.__file__ = str(path)
        stamps: Stamps = {path: stamp_of(path)}
        _modules[path] = (text, module, stamps)
        sys.modules[module.__name__] = module
        try:
            stamps |= _run(module, path, text)
        except BaseException:
            del _modules[path], sys.modules[module.__name__]
            raise
        return module


def _run(module: types.ModuleType, path: Path, text: str) -> Stamps:
    """Run a file's text, and give the other files that it drew on."""
    module.__package__ = package_of(path)[1]
    # A translation has no neighbours, and loading JSON must never import a file that lies beside it.
    is_translation = path.name.endswith(_TRANSLATED)
    if is_translation:
        vars(module)[GENERATED] = True
    stamps: Stamps = {}
    try:
        with contextlib.nullcontext() if is_translation else importing_beside(path, stamps):
            run_source(text, str(path), module)
    except (Exception, SystemExit) as error:
        raise fault_of(error) from error
    return stamps if is_translation else stamps_of_imports(path) | stamps
