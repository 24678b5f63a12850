"""Reading the text of users' files, and writing a file so that it appears whole or not at all."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import shutil
from pathlib import Path
from typing import Final

DRAFT_SUFFIX: Final = ".unfinished"
"""Ends the name of a file that is still being written, or whose writer was killed."""


class NotText(ValueError):
    """Bytes that are not in the expected encoding. `line` is where they first go wrong, from 1."""

    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """Return the text of a sheet, a record or a JSON game.

    Old code pages cannot be told apart, so none is guessed: without `encoding`, it is UTF-8, 16 or 32.

    Raises:
        NotText: If the bytes are in another encoding.
        LookupError: If there is no such `encoding`.
    """
    try:
        return data.decode(encoding or json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise NotText(len(error.object[: error.start + 1].splitlines())) from None
    except ValueError:  # A name with a null in it, or a codec that is not for files, such as "undefined".
        raise LookupError(encoding) from None


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """Create or replace a file in one step. After any failure, the old file is as it was.

    Several processes may write the same path at once. A file that is replaced keeps its permissions.

    Args:
        path: The file, in a folder that exists. A symbolic link is followed.
        content: All that the file is to hold.
        private: Whether only its owner may read a new file.

    Raises:
        OSError: If it cannot be written.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".playtable-{secrets.token_hex(6)}{DRAFT_SUFFIX}")
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
