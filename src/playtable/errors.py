"""The errors that Playtable raises on purpose, and the wording of their quotations and suggestions."""

from __future__ import annotations

import difflib
import reprlib
from collections.abc import Iterable, Sequence
from typing import Any

_LONGEST_QUOTE = 120
MOST_PROBLEMS = 10
"""How many mistakes one message lists."""


class PlaytableError(Exception):
    """A mistake that the user can mend. The message says where, what, and what to do."""


class UsageError(PlaytableError, ValueError):
    """An unknown or unsuitable game, option, bot, seat or other argument."""


class IllegalAction(PlaytableError, ValueError):
    """An action that cannot be played now. The state is unchanged."""


class RecordError(PlaytableError, ValueError):
    """A record that is damaged, too new, or no longer follows the rules' course."""


class RulesError(PlaytableError):
    """Rules that are put together wrongly, or that misuse the library."""


class CompileError(PlaytableError):
    """Rules that the compiler cannot take. They still run under CPython."""

    def __init__(self, problem: str, remedy: str = "", file: str = "", line: int = 0) -> None:
        super().__init__(problem, remedy, file, line)
        self.problem = problem
        self.remedy = remedy
        self.file = file
        self.line = line
        self.others: list[CompileError] = []
        """The further lines that are refused."""

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}: " if self.file else ""
        own = where + self.problem + (f"\n    {self.remedy}" if self.remedy else "")
        return "\n".join([own, *map(str, self.others)])


class RulesFault(PlaytableError):
    """The rules failed during play.

    `__cause__` is the author's exception with its traceback, and replaying `record` fails again.
    """

    def __init__(self, message: str, record: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.record = record


class BotFault(PlaytableError):
    """A user's bot raised an exception, which is the `__cause__`, or gave an answer that is not legal.

    `bot` is its description, and `record` replays to the position that it was asked about, if any.
    """

    def __init__(self, message: str, bot: str = "", record: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.bot = bot
        self.record = record


class CheckpointWarning(UserWarning):
    """A run's progress could not be saved. The run goes on."""


class FallbackWarning(UserWarning):
    """Under `engine="auto"`, rules that could not be compiled run under CPython, far more slowly."""


def printable(text: str) -> str:
    """The text with whatever could steer a terminal spelled out."""
    if text.isprintable():
        return text
    return "".join(
        letter if letter.isprintable() or letter == "\u200d" else ascii(letter)[1:-1] for letter in text
    )


def first_problems(problems: Sequence[str]) -> str:
    """The first few problems, a line each, and how many more there are."""
    more = len(problems) - MOST_PROBLEMS
    return "\n".join([*problems[:MOST_PROBLEMS], *[f"And {more:,} more."] * (more > 0)])


def quoted(value: object) -> str:
    """A short, harmless rendering of any input."""
    if isinstance(value, str):
        return f'"{printable(value[:_LONGEST_QUOTE])}{"..." if len(value) > _LONGEST_QUOTE else ""}"'
    try:
        return printable(reprlib.repr(value))
    except ValueError:
        return "a huge number"


def suggest(word: str, choices: Iterable[str], *, listed: int = 8) -> str:
    """A sentence that names the nearest choice, or else lists some of them.

    >>> suggest("dept", ["radius", "depth"])
    'Did you mean "depth"?'
    """
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := difflib.get_close_matches(word[:200].casefold(), by_folded, n=1, cutoff=0.5):
        return f'Did you mean "{by_folded[nearest[0]]}"?'
    names = list(by_folded.values())
    if not names:
        return "There are none."
    more = f" and {len(names) - listed} more" if len(names) > listed else ""
    return f"Choose from: {', '.join(names[:listed])}{more}."
