"""A local function that is stored or returned, as an object that holds the variables which it uses."""

from __future__ import annotations

from typing import Any, ClassVar

from playtable.errors import CompileError


class Captured:
    """The base of a class for each such function."""

    routine: ClassVar[Any]
    variables: ClassVar[tuple[str, ...]]
    defaults: ClassVar[tuple[str, ...]]
    owner: ClassVar[type | None]
    refusal_if_kept: ClassVar[CompileError | None] = None
    """Under CPython, a copy of the state shares the function, and so whatever it holds that can change."""
