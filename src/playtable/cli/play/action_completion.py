"""Which legal actions a person could mean by what they typed."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Sequence
from typing import Final

from playtable.engine import Action

_WORD: Final = re.compile(r"(?<!\w)-\d+|\d+|[^\W\d_]+\d*|[^\w\s,;:()\[\]-]")


def words_of(text: str) -> list[str]:
    """Names, numbers and symbols, whatever their case and the punctuation between them."""
    return _WORD.findall(text.casefold())


def matches(text: str, actions: Sequence[Action]) -> list[Action]:
    """The actions that fit best. More than one means that the text does not say enough."""
    if exact := [action for action in actions if str(action) == text]:
        return exact
    typed = words_of(text)
    notations = [words_of(str(action)) for action in actions]
    for fits in _READINGS if typed else ():
        if found := [action for action, words in zip(actions, notations, strict=True) if fits(typed, words)]:
            return found
    return []


def _in_full(typed: list[str], words: list[str]) -> bool:
    return typed == words


def _arguments_only(typed: list[str], words: list[str]) -> bool:
    """`d3` for `place d3`."""
    return len(typed) < len(words) and typed == words[-len(typed) :] and words[-len(typed) - 1].isalpha()


def _run_together(typed: list[str], words: list[str]) -> bool:
    """`130` for `place 1 3 0`. With longer numbers there would be no telling where one ends."""
    digits = "".join(words[1:])
    return len(digits) == len(words) - 1 and "".join(typed) in (digits, "".join(words))


def _column_only(typed: list[str], words: list[str]) -> bool:
    """`d` for `drop d1`."""
    return len(words) == 2 and words[1][-1].isdigit() and typed == [words[1].rstrip(string.digits)]


def _beginning(typed: list[str], words: list[str]) -> bool:
    """`pl 1` for each `place 1 ...`. Only letters may be cut short, or `a1` would stand for `a10`."""

    def begins(whole: list[str]) -> bool:
        return len(typed) <= len(whole) and all(
            part == word or (part.isalpha() and word.startswith(part))
            for part, word in zip(typed, whole, strict=False)
        )

    # One letter before arguments is more likely a full column or a slip than the verb.
    verb_only = len(typed) == 1 and len(typed[0]) == 1 and len(words) > 1
    return (begins(words) and not verb_only) or begins(words[1:])


_READINGS: Final[tuple[Callable[[list[str], list[str]], bool], ...]] = (
    _in_full,
    _arguments_only,
    _run_together,
    _column_only,
    _beginning,
)
