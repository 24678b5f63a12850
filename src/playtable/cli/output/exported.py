"""The folder that `export` writes, in which it replaces only its own files."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from playtable.cli.files import explained, write_json
from playtable.errors import UsageError

_FORMAT: Final = 1


def _digest(file: Path) -> str | None:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() and not file.is_symlink() else None


class ExportFolder:
    """A folder with a hidden list of the files that the last export of one kind wrote, and their digests.

    Raises:
        UsageError: If the path is a file.
    """

    def __init__(self, path: Path, kind: str) -> None:
        if path.exists() and not path.is_dir():
            raise UsageError(f"--out must name a folder, and {path} is a file.")
        self.path, self._list = path, path / f".playtable-{kind}.json"
        self._own: dict[str, str] = {}
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            listed = json.loads(self._list.read_bytes())
            self._own = dict(listed["files"]) if listed["format"] == _FORMAT else {}

    def write(self, files: Iterable[tuple[str, bytes]]) -> list[str]:
        """Write all the files or none, remove the last export's others, and return the names.

        Raises:
            UsageError: If a file is in the way that no export wrote, or that was edited since.
        """
        with explained(self.path), contextlib.ExitStack() as stack:
            digests, drafts = {}, None
            for name, data in files:
                if drafts is None:
                    self.path.mkdir(parents=True, exist_ok=True)
                    drafts = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".", dir=self.path)))
                target, digests[name] = self.path / name, hashlib.sha256(data).hexdigest()
                if os.path.lexists(target) and _digest(target) not in (
                    self._own.get(name, ""),
                    digests[name],
                ):
                    raise UsageError(
                        f"{target} is not as an earlier export left it, so it is kept. Name another folder."
                    )
                (drafts / name).write_bytes(data)
            for draft in list(drafts.iterdir()) if drafts else ():
                draft.replace(self.path / draft.name)
            for file in list(self.path.iterdir()):
                if file.name in self._own.keys() - digests.keys() and _digest(file) == self._own[file.name]:
                    file.unlink()
        write_json(self._list, {"format": _FORMAT, "files": digests})
        return list(digests)
