"""Writing files so that a failure loses nothing."""

from __future__ import annotations

import errno
import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playtable.errors import UsageError
from playtable.files import write_atomically


def to_json(data: Mapping[str, Any]) -> str:
    """Return data as the text of a JSON file."""
    return json.dumps(data, indent=2) + "\n"


def require_writable(path: Path) -> None:
    """Find out before the work is done whether `write_json` would fail."""
    with explained(path):
        if not _is_stream(path):
            tempfile.TemporaryFile(dir=_target(path).parent).close()


def write_json(path: Path, data: Mapping[str, Any]) -> None:
    """Create or replace a JSON file in one step."""
    write_text(path, to_json(data))


def write_text(path: Path, text: str, *, newline: str | None = None) -> None:
    """Replace the file in one step, so that it is never seen half written."""
    with explained(path):
        if _is_stream(path):
            path.write_text(text, "utf-8", "replace", newline)
        else:
            lines = text.replace("\n", os.linesep) if newline is None else text
            write_atomically(_target(path), lines.encode(errors="replace"))


def write_bytes(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that it is never seen half written."""
    with explained(path):
        write_atomically(_target(path), data)


def read_bytes(path: Path) -> bytes:
    """Return a file's contents, or raise a `UsageError` that says why not."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def create_text(path: Path, text: str, *, newline: str | None = None) -> None:
    """Write a new file whole, or leave none.

    Raises:
        FileExistsError: If something has that name already.
    """
    with explained(path):
        path.touch(exist_ok=False)
    try:
        write_text(path, text, newline=newline)
    except BaseException:
        path.unlink()
        raise


def write_under_free_name(path: Path, text: str, *, newline: str | None = None) -> Path:
    """Write to a path such as game.json, or to the first of game-2.json, game-3.json... that is free."""
    free, number = path, 1
    while True:
        try:
            create_text(free, text, newline=newline)
        except FileExistsError:
            number += 1
            free = path.with_stem(f"{path.stem}-{number}")
        else:
            return free


def write_new_json(folder: Path, stem: str, data: Mapping[str, Any]) -> Path:
    """Write STEM.json, or the first free name after it, and return its path."""
    return write_under_free_name(folder / f"{stem}.json", to_json(data))


def _is_stream(path: Path) -> bool:
    """Return whether a path is a pipe or a device, which is written to and never replaced."""
    return path.is_fifo() or path.is_char_device()


def _target(path: Path) -> Path:
    """The file to replace: behind a link, the one that it points to."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise OSError(errno.EISDIR, "it is a folder")
    if not target.parent.is_dir():
        raise OSError(errno.ENOENT, f"there is no folder {path.parent}")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    return target


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure to write into a `UsageError` that names the path."""
    try:
        yield
    except (BrokenPipeError, FileExistsError, UsageError):
        raise
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot write {path}: {getattr(error, 'strerror', None) or error}.") from None
