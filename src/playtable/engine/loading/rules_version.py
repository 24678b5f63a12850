"""The files that a loaded game came from, and the version of its rules."""

from __future__ import annotations

import functools
import hashlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

from playtable.compiler.live import namespace_of
from playtable.engine.game import LoadedGame
from playtable.engine.loading.file_tracking import Stamps, is_authors, stamp_of
from playtable.engine.loading.find_game import Source
from playtable.engine.loading.local_imports import file_of, stamps_of_imports
from playtable.engine.loading.options import fingerprint
from playtable.games import BUNDLED
from playtable.rules.sheets import Rows

_DECIDING_LAYERS: Final = ("playtest", "bots", "engine", "games", "bagel", "rules")


def files_of(game: LoadedGame) -> tuple[Path, ...]:
    """Return the rules' file, the author's modules, their sheets and any other file that loading read."""
    sheets = [value.file for value in game._build.settled.values() if isinstance(value, Rows)]
    return tuple(dict.fromkeys([*stamps_of(game), *(file for file in sheets if isinstance(file, Path))]))


def addresses_of(game: LoadedGame) -> list[str]:
    """Return the addresses of a game's published sheets."""
    sheets = (value.file for value in game._build.settled.values() if isinstance(value, Rows))
    return [str(file) for file in sheets if not isinstance(file, Path)]


def digest_of(game: LoadedGame) -> str:
    """Return the rules' version: hex digits that change with the rules or cards, but not with their folder.

    Players and other options are no part of it.
    """
    parts = sorted(f"{path.name} {stamp}" for path, stamp in stamps_of(game).items())
    sheets = [str(fingerprint(value)) for value in game._build.settled.values() if isinstance(value, Rows)]
    text = "\n".join([game._build.source.cls.__qualname__, *parts, *sheets])
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def stamps_of(game: LoadedGame) -> Stamps:
    """Return the stamp of every file but the sheets, whose cards are among the game's options."""
    source = game._build.source
    return (source.stamps or _stamps_of_class(source)) | game._build.stamps


def _stamps_of_class(source: Source) -> Stamps:
    if source.reference in BUNDLED:
        file = file_of(sys.modules[BUNDLED[source.reference].partition(":")[0]])
        assert file is not None
        files = sorted(file.parent.rglob("*.py")) if file.parent.name != "games" else [file]
        return {each: stamp_of(each) for each in files}
    return stamps_of_module(namespace_of(source.cls)[0])


def stamps_of_module(namespace: Mapping[str, Any]) -> Stamps:
    """Return the stamps of a module that Python imported, and of the author's files that it imports."""
    path = Path(os.path.realpath(namespace.get("__file__") or ""))
    if not path.is_file():
        return {}
    return {path: stamp_of(path)} | (stamps_of_imports(path) if is_authors(path) else {})


@functools.cache
def library_digest() -> str:
    """Return a digest of Playtable's source, which differs between copies that might give other figures."""
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    for layer in _DECIDING_LAYERS:
        for path in sorted((package / layer).rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
