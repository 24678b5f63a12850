"""Reading a record from a file, and keeping one that shows a fault."""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

from playtable.cli.files import write_new_json
from playtable.errors import RecordError, UsageError
from playtable.files import NotText, decode_text

_LARGEST_RECORD_MB: Final = 64


def read_record(path: Path) -> Any:
    """The JSON in a file, or on standard input if the path is `-`."""
    limit = _LARGEST_RECORD_MB << 20
    try:
        with open(sys.stdin.fileno() if str(path) == "-" else path, "rb", closefd=str(path) != "-") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > limit:
        raise RecordError(f"{path} is over {_LARGEST_RECORD_MB} MB, which is too large to be a record.")
    try:
        text = decode_text(content)
    except NotText as error:
        raise RecordError(f"{path}:{error.line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    if not text.strip():
        raise RecordError(f"{path} is empty. A record comes from `save` in `playtable play`.")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise RecordError(
            f"{path}:{error.lineno}:{error.colno}: this is not valid JSON: {error.msg.removesuffix(' at')}.\n"
            "    A record comes from `save` in `playtable play`."
        ) from None
    except (RecursionError, ValueError):
        raise RecordError(f"{path} is not a record: its JSON is too deep or a number too long.") from None


def keep_record(stem: str, record: Mapping[str, Any]) -> Path:
    """Write a record under a free name, here or else in the temporary folder, and return its path."""
    try:
        return write_new_json(Path(), stem, record)
    except UsageError as error:
        try:
            return write_new_json(Path(tempfile.gettempdir()), stem, record)
        except OSError:  # There is no temporary folder either.
            raise error from None
