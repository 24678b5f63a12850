"""Telling an author about an exception in their rules."""

from __future__ import annotations

import os
import sys
import sysconfig
import traceback
from pathlib import Path
from typing import Any

from playtable.engine.arguments import printable
from playtable.errors import PlaytableError, RulesFault

_PACKAGE = str(Path(__file__).absolute().parents[2]) + os.sep
_GAMES = _PACKAGE + "games" + os.sep


def is_library(file: str) -> bool:
    return file.startswith(("<playtable", "<frozen")) or (
        file.startswith(_PACKAGE) and not file.startswith(_GAMES)
    )


def callers_level() -> int:
    """The `stacklevel` at which a warning from the calling function names the user's own line."""
    frames = enumerate(traceback.walk_stack(sys._getframe(1)), 1)
    return next((level for level, (frame, _) in frames if not is_library(frame.f_code.co_filename)), 1)


def _is_standard(file: str) -> bool:
    return file.startswith(sysconfig.get_path("stdlib")) and "-packages" not in file


def _author_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if not is_library(frame.filename) and not _is_standard(frame.filename)]


def summary_of(error: BaseException) -> str:
    """`file:line: what went wrong`, at the author's innermost line."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}: {type(error).__name__}: {error.msg}"
    frames = _author_frames(error)
    where = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
    if isinstance(error, PlaytableError):
        return f"{where}{error}"
    return f"{where}{type(error).__name__}" + (f": {error}" if str(error) else "")


def _traceback_of(error: BaseException) -> str:
    lines = traceback.StackSummary.from_list(_author_frames(error)).format()
    if lines:
        lines.insert(0, "Traceback (most recent call last):\n")
    return "".join([*lines, *traceback.format_exception_only(error)]).rstrip()


def fault_of(error: BaseException, record: dict[str, Any] | None = None, advice: str = "") -> RulesFault:
    """What to raise from the author's exception. Before a game has begun there is no record."""
    fault = RulesFault(summary_of(error) + advice, record)
    # Pickle drops `__cause__`, and a fault may have to come back from a worker process.
    vars(fault)["_traceback"] = _traceback_of(error) + advice
    return fault


def format_fault(fault: RulesFault) -> str:
    """The traceback of a fault's cause, through the author's lines only, as text safe to print."""
    text = vars(fault).get("_traceback", str(fault))
    return "\n".join(printable(line.expandtabs()) for line in text.splitlines())
