"""Failures, in machine code or in the compiler, as exceptions that point at the author's line."""

from __future__ import annotations

import ast
import types
from collections.abc import Sequence
from typing import Any

from playtable.compiler.ir import Place, Site
from playtable.errors import CompileError


class NativeFault(Exception):
    def __init__(self, site: Site, callers: Sequence[Site]) -> None:
        """`callers` are the call sites that the failure passed, innermost first."""
        assert site.exception is not None
        super().__init__(f"{site.exception.__name__}: {site.message}")
        self.is_limit = site.is_limit
        """Whether CPython may not fail here."""
        self.is_final = site.is_final
        """Whether it stands without CPython being asked, which might never stop or might do harm."""
        self.places = [place for each in (*reversed(callers), site) for place in each.places]
        self._class = site.exception
        self._message = site.message

    def __reduce__(self) -> tuple[type[Exception], tuple[object, ...]]:
        """Dask pickles a fault with the exceptions that led to it. Only the message is of use there."""
        return Exception, self.args

    def exception(self) -> BaseException:
        """What CPython would have raised. Its message is only as it was written in the source."""
        exception = self._class.__new__(self._class)
        exception.args = (self._message,) if self._message else ()
        traceback = None
        for place in reversed(self.places):
            frame = _frame_at(place)
            traceback = types.TracebackType(traceback, frame, -1, place.line)
        return exception.with_traceback(traceback)


def refusal_at(refusal: CompileError, place: Place) -> CompileError:
    located = type(refusal)(refusal.problem, refusal.remedy, place.file, place.line)
    located.__cause__ = refusal.__cause__
    return located


def internal_error(error: Exception, file: str = "", line: int = 0) -> CompileError:
    """A fault in the compiler itself, as a refusal, so that the game can still be played."""
    summary = str(error).strip().partition("\n")[0][:200]
    refusal = CompileError(
        f"Compiling this failed through a fault in Playtable ({type(error).__name__}: {summary}).",
        "Your rules are not to blame: please report it. Writing this part another way may avoid it.",
        file,
        line,
    )
    refusal.__cause__ = error
    return refusal


def _frame_at(place: Place) -> types.FrameType:
    """Frames cannot be made, so run a scrap of code that claims to be at this place and keep its frame."""
    tree = ast.parse("raise LookupError")
    ast.increment_lineno(tree, place.line - 1)
    code = compile(tree, place.file, "exec").replace(co_name=place.function)
    try:
        exec(code, {})
    except LookupError as error:
        assert error.__traceback__ is not None and error.__traceback__.tb_next is not None
        return error.__traceback__.tb_next.tb_frame
    raise AssertionError


class Mismatch(CompileError):
    """The refusal of an operation on a value of the wrong kind, at which CPython most likely fails too."""


class Consequence(CompileError):
    """A refusal that only follows from another, and is not worth listing."""

    def __init__(self, *details: Any) -> None:
        super().__init__(*(details or ["This needs what a refused line would give."]))
