"""The rules files that this user has chosen to run. A record may name those, and no other Python."""

from __future__ import annotations

import contextlib
import hashlib
import os
from pathlib import Path

from playtable.compiler import cache


def _marker_of(path: Path) -> Path:
    return cache.folder().with_name("trusted") / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]


def trust(path: Path) -> None:
    """Note that the user has asked for this file by name. Without a place to note it, nothing is trusted."""
    marker = _marker_of(path)
    with contextlib.suppress(OSError):
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()


def is_trusted(path: Path) -> bool:
    """Return whether the user has loaded the file at this path before, whatever it held then."""
    return os.path.exists(_marker_of(path))
