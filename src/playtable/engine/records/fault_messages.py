"""Telling an author about an exception in their rules."""

from __future__ import annotations

import os
import sys
import sysconfig
import traceback
from pathlib import Path
from typing import Any

from playtable.engine.arguments import printable
from playtable.errors import CompileError, PlaytableError, RulesFault

_PACKAGE = str(Path(__file__).absolute().parents[2]) + os.sep
_GAMES = _PACKAGE + "games" + os.sep
_STANDARD = sysconfig.get_path("stdlib")


class CompiledOnlyFault(RulesFault):
    """A fault of machine code that CPython does not have, such as an integer outside 64 bits."""

    def as_refusal(self) -> CompileError:
        """Return this fault as the reason why the rules are left to CPython."""
        assert self.__cause__ is not None
        file, line = next(((it.filename, it.lineno) for it in _author_frames(self.__cause__)[::-1]), ("", 0))
        problem = f"Compiled code cannot go on here: {self.__cause__}."
        return CompileError(
            problem, "The results are the same. Avoid this to regain the speed.", file, line or 0
        )


def is_library(file: str) -> bool:
    """Return whether a file is Playtable's own, the bundled games apart."""
    return file.startswith(("<playtable", "<frozen")) or (
        file.startswith(_PACKAGE) and not file.startswith(_GAMES)
    )


def callers_level() -> int:
    """Return the `stacklevel` at which a warning from the calling function names the user's own line."""
    frames = enumerate(traceback.walk_stack(sys._getframe(1)), 1)
    return next((level for level, (frame, _) in frames if not is_library(frame.f_code.co_filename)), 1)


def is_authors(file: str) -> bool:
    """Return whether a file is neither Playtable's, bundled games apart, nor the standard library's."""
    return not is_library(file) and not (file.startswith(_STANDARD) and "-packages" not in file)


def _author_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if is_authors(frame.filename)]


def summary_of(error: BaseException) -> str:
    """Return `file:line: what went wrong`, at the author's innermost line."""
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
    # The reader has no use for the module of one of our own exceptions.
    own = f"{type(error).__module__}." if type(error).__module__.startswith("playtable.engine") else ""
    return "".join([*lines, "".join(traceback.format_exception_only(error)).removeprefix(own)]).rstrip()


def fault_of(
    error: BaseException,
    record: dict[str, Any] | None = None,
    advice: str = "",
    kind: type[RulesFault] = RulesFault,
) -> RulesFault:
    """Wrap the author's exception in a `RulesFault`. Before a game has begun there is no record."""
    fault = kind(summary_of(error) + advice, record)
    # Pickle drops `__cause__`, and a fault may have to come back from a worker process.
    vars(fault)["_traceback"] = _traceback_of(error) + advice
    return fault


def format_fault(fault: RulesFault) -> str:
    """Return the traceback of a fault's cause, through the author's lines only, as text safe to print."""
    text = vars(fault).get("_traceback", str(fault))
    return "\n".join(printable(line.expandtabs()) for line in text.splitlines())
