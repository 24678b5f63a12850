"""The surroundings in which a face is drawn: where its files are, and what went wrong."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Problem(NamedTuple):
    """Something that spoils a face. A table draws what it can; printing refuses."""

    source: str
    """The text or the file's name that caused it, by which its column is found."""
    advice: str


@dataclass
class Setting:
    """What the parts of a face need to know, so that a template need not pass it along."""

    folder: Path | None = None
    """Where pictures are. With none, no file is read."""
    resolution: float = 1.2
    """Pixels of art to a unit, which is a hundredth of an inch on paper."""
    problems: list[Problem] = field(default_factory=list)

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        """Make this the setting of whatever is drawn within."""
        token = _CURRENT.set(self)
        try:
            yield
        finally:
            _CURRENT.reset(token)


_CURRENT: ContextVar[Setting] = ContextVar("setting")


def current_setting() -> Setting:
    """Return the setting of the face that is being drawn, or else an empty one."""
    return _CURRENT.get(None) or Setting()
