"""Mistakes in a JSON game, each with the place where it was written."""

from __future__ import annotations

import difflib
import json
from collections.abc import Iterable
from dataclasses import dataclass

from playtable.errors import RulesError, printable

JsonPath = tuple[str | int, ...]

_SHOWN = 30


def quoted(value: object, room: int = 60) -> str:
    """A value as JSON writes it, cut to fit and with nothing that a terminal would obey."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    text = text if len(text) <= room else text[:room] + "..."
    return printable(text)


def spell(path: JsonPath) -> str:
    """A path as messages show it.

    >>> spell(("moves", "take one", "then", 0))
    'moves["take one"].then[0]'
    """
    steps = (
        f".{step}"
        if isinstance(step, str) and step.isidentifier() and len(step) < 60
        else f"[{quoted(step)}]"
        for step in path
    )
    return "".join(steps).removeprefix(".")


def misspelt(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is so close to that it must have been meant, if there is one."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word[:200].casefold(), by_folded, n=1, cutoff=0.8)
    slips = (choice for choice in by_folded.values() if is_slip(word, choice))
    return by_folded[nearest[0]] if nearest else next(slips, None)


def is_slip(word: str, meant: str) -> bool:
    """Whether a word is another with its case changed, two letters swapped, or one added, lost or wrong.

    Short words, numbered ones and those that rhyme differ by a letter too often to count.

    >>> is_slip("wroth", "worth"), is_slip("night", "light"), is_slip("level1", "level2")
    (True, False, False)
    """
    if word == meant or abs(len(word) - len(meant)) > 1 or min(len(word), len(meant)) < 3:
        return False
    start = _shared_start(word, meant)
    end = _shared_start(word[start:][::-1], meant[start:][::-1])
    typed, right = word[start : len(word) - end], meant[start : len(meant) - end]
    if word.casefold() == meant.casefold():
        return True
    if not (typed + right).isalpha():
        return False
    if len(typed) == 2 and typed == right[::-1]:
        return True
    return start > 0 and len(typed) <= 1 and len(right) <= 1 and len(meant) >= (5 if typed and right else 4)


def _shared_start(one: str, other: str) -> int:
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


@dataclass(frozen=True)
class Problem:
    """One mistake. Whoever finds it gives the path; the reader adds the file and line."""

    path: JsonPath
    message: str
    file: str = ""
    line: int = 0

    @property
    def text(self) -> str:
        """The path and the message."""
        return printable(f"{spell(self.path)}: {self.message}" if self.path else self.message)

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}" if self.line else self.file
        return f"{printable(where)}: {self.text}" if where else self.text


class GameFileError(RulesError):
    """A JSON game that cannot be loaded, with every mistake that was found in it."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    @classmethod
    def at(cls, path: JsonPath, message: str) -> GameFileError:
        return cls(Problem(path, message))

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:_SHOWN]]
        if len(self.problems) > _SHOWN:
            lines.append(f"There are {len(self.problems) - _SHOWN} more problems.")
        return "\n".join(lines)
