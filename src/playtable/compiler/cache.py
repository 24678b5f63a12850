"""Machine code kept on disk. Whatever goes wrong here costs only a compile."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from playtable.files import DRAFT_SUFFIX, write_atomically

VARIABLE = "PLAYTABLE_CACHE_DIR"

_MAGIC = b"playtable code 1\n"
_MOST_BYTES = 256 << 20
"""Past this, the files that have gone longest unused are removed."""
_OWN_NAME = re.compile(rf"[0-9a-f]{{64}}\.code|\.playtable-\w+\{DRAFT_SUFFIX}")
"""Nothing else is ever removed, since the folder may be one that the user keeps other things in."""


def root() -> Path:
    return Path(os.environ.get(VARIABLE) or platformdirs.user_cache_dir("playtable"))


def folder() -> Path:
    return root() / "code"


def key_of(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


@contextlib.contextmanager
def reserving(key: str) -> Iterator[None]:
    """A context that one process at a time is in for a key, so that only one of them makes its entry."""
    import filelock

    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, NotImplementedError):
            # Keys share a few files, which then need no removing.
            held.enter_context(filelock.FileLock(root() / "locks" / key[:2]))
        yield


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
        # Listing the folder is slow, so it is done about once for each hundredth that is added.
        if int(key[:8], 16) / 16**8 < len(code) / (_MOST_BYTES / 100):
            _trim()


def is_marked(key: str) -> bool:
    """Return whether `mark` has been called with this key, and not since with another that took its file."""
    try:
        return _marker(key).read_bytes() == key.encode()
    except OSError:
        return False


def mark(key: str) -> None:
    with contextlib.suppress(OSError):
        _marker(key).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(_marker(key), key.encode(), private=True)


def _marker(key: str) -> Path:
    """Keys share 4,096 files, so the folder needs no trimming."""
    return root() / "checks" / key[:3]


def _trim() -> None:
    files = [(path.stat(), path) for path in folder().iterdir() if _OWN_NAME.fullmatch(path.name)]
    total = 0
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        total += status.st_size
        if total > _MOST_BYTES:
            path.unlink()
