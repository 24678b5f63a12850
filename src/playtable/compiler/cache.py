"""Machine code kept on disk. Whatever goes wrong here costs only a compile."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
from pathlib import Path

import platformdirs

from playtable.files import DRAFT_SUFFIX, write_atomically

_MAGIC = b"playtable code 1\n"
_MOST_BYTES = 256 << 20
"""Past this, the files that have gone longest unused are removed."""
_OWN_NAME = re.compile(rf"[0-9a-f]{{64}}\.code|\.playtable-\w+\{DRAFT_SUFFIX}")
"""Nothing else is ever removed, since the folder may be one that the user keeps other things in."""


def folder() -> Path:
    return Path(os.environ.get("PLAYTABLE_CACHE_DIR") or platformdirs.user_cache_dir("playtable")) / "code"


def _seal(key: str, code: bytes) -> bytes:
    """Loading a truncated or misplaced object file would crash the process."""
    return _MAGIC + hashlib.sha256(key.encode() + code).digest()


def fetch(key: str) -> bytes | None:
    path = folder() / f"{key}.code"
    try:
        stored = path.read_bytes() if path.is_file() else b""
    except OSError:
        return None
    code = stored[len(_seal("", b"")) :]
    if not stored.startswith(_seal(key, code)):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return code


def keep(key: str, code: bytes) -> None:
    """The file appears whole or not at all, so that several processes can write at once."""
    with contextlib.suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(folder() / f"{key}.code", _seal(key, code) + code, private=True)
        if len(code) > _MOST_BYTES >> 20:  # Listing the folder costs more than a tiny entry saves.
            _trim()


def _trim() -> None:
    files = [(path.stat(), path) for path in folder().iterdir() if _OWN_NAME.fullmatch(path.name)]
    total = 0
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        total += status.st_size
        if total > _MOST_BYTES:
            path.unlink()
