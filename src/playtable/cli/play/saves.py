"""Saving a game in play without ever writing over something else."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import Any

from playtable.cli.files import write_json, write_new_json
from playtable.cli.output.terminal import out, plain, say
from playtable.cli.records import read_record
from playtable.errors import PlaytableError
from playtable.shell import shell_words


class Saves:
    """The files that one game in play has been saved in."""

    def __init__(self, default: Path) -> None:
        self.default = default
        self.latest: dict[str, Any] | None = None
        self._own: dict[str, dict[str, Any]] = {}
        """This game's files, each with the record that it was left holding."""

    def adopt(self, path: Path, record: dict[str, Any]) -> None:
        self.default, self.latest = path, record
        self._own[os.path.realpath(path)] = record

    def save(self, record: dict[str, Any], path: Path | None = None, *, force: bool = False) -> None:
        """Save the game. A file that holds anything but this game's own save is kept, unless by `force`."""
        path = self.default if path is None else Path(os.path.expanduser(path))
        if not os.path.isfile(path):
            write_json(path, record)
            say(f"Saved in {path}.")
        elif force or self._is_own(path):
            write_json(path, record)
            say(f"Saved in {path}, replacing {'what was there' if force else 'the earlier save'}.")
        else:
            taken, path = path, write_new_json(path.parent, path.stem, record)
            say(f"{taken} already exists, so it is kept and the game is saved in {path}.", "yellow")
        out.print(plain(f"To resume: playtable play --resume {shell_words(path)}", "dim"))
        self.adopt(path, record)

    def _is_own(self, path: Path) -> bool:
        if (record := self._own.get(os.path.realpath(path))) is not None:
            with contextlib.suppress(PlaytableError):
                return bool(read_record(path) == record)
        return False
