"""Noting the files that rules read as they load, to tell later whether any has changed."""

from __future__ import annotations

import builtins
import contextlib
import functools
import hashlib
import io
import os
import site
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Final, TypeAlias

Stamps: TypeAlias = dict[Path, str | None]
"""Files with a digest of what each held, or None for one that could not be read."""

_LARGE: Final = 4 << 20
"""A larger file is digested again only when its time or size changes."""

LOADING: Final = threading.RLock()
"""Held while rules load, since that changes `sys.path`, `sys.modules` and `open`."""


def stamp_of(path: Path) -> str | None:
    """Return a digest of a file's contents, or None if it cannot be read."""
    try:
        if not path.is_file():
            return None
        status = path.stat()
        digest = _digest if status.st_size > _LARGE else _digest.__wrapped__
        return digest(path, status.st_mtime_ns, status.st_size)
    except OSError:
        return None


@functools.lru_cache(maxsize=256)
def _digest(path: Path, time: int, size: int) -> str:
    with io.FileIO(path) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_current(stamps: Mapping[Path, str | None]) -> bool:
    """Return whether every file still holds what it did when it was stamped."""
    return all(stamp_of(path) == stamp for path, stamp in stamps.items())


@functools.cache
def _installed_folders() -> tuple[Path, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(Path(__file__).parents[2]),
    ]
    if sys.platform != "win32":
        folders += ["/proc", "/sys", "/dev", "/etc", "/usr/share"]
    return tuple(Path(os.path.realpath(folder)) for folder in folders)


def is_authors(path: Path) -> bool:
    """Return whether a file is other than part of the system, of Python or of an installed package."""
    return "site-packages" not in path.parts and not any(map(path.is_relative_to, _installed_folders()))


def noting_reads(stamps: Stamps) -> AbstractContextManager[None]:
    """Stamp each of the author's files that this thread opens for reading."""

    def note(file: str) -> None:
        path = Path(os.path.abspath(file))
        if path not in stamps and is_authors(path):
            stamps[path] = stamp_of(path)

    return intercepting_reads(note)


@contextlib.contextmanager
def intercepting_reads(intercept: Callable[[str], Path | None]) -> Iterator[None]:
    """Show `intercept` each file that this thread opens for reading. It may name another to open instead.

    An audit hook would see the same, but can never be removed, and would slow every later `id()`.
    """
    thread: int | None = threading.get_ident()

    def wrapped(usual: Any) -> Any:
        @functools.wraps(usual)
        def opener(file: Any, mode: str = "r", *rest: Any, **named: Any) -> Any:
            is_path = isinstance(file, str | bytes | os.PathLike)
            if is_path and threading.get_ident() == thread and set(mode) <= set("rbt"):
                file = intercept(os.fsdecode(file)) or file
            return usual(file, mode, *rest, **named)

        return opener

    with LOADING:
        before = builtins.open, io.open
        builtins.open, io.open = map(wrapped, before)
        try:
            yield
        finally:
            thread = None  # A module may have kept the wrapper.
            builtins.open, io.open = before
