"""Looking into the strings that exist before play."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from playtable.compiler.prelude import raw
from playtable.compiler.prelude.ranges import position
from playtable.compiler.prelude.raw import Limit, returns_new
from playtable.compiler.prelude.sequences import first_difference


def letter_at(text: str, index: int) -> str:
    return raw.letter(raw.characters(text)[position(index, len(text))])


def letters(text: str) -> Iterator[str]:
    for character in raw.characters(text):
        yield raw.letter(character)


def code_of(letter: str) -> int:
    if len(letter) != 1:
        raise TypeError("ord() expected a character")
    return raw.characters(letter)[0] >> 32


def _codes(text: str) -> Iterator[int]:
    for character in raw.characters(text):
        yield character >> 32


def isdigit(text: str) -> bool:
    """Other scripts have digits too, but none before the superscripts or among the suits and shapes."""
    for code in _codes(text):
        if code >= ord("\N{SUPERSCRIPT TWO}") and not 0x2500 <= code < 0x2700:
            raise Limit(ValueError, "compiled code knows only the digits 0 to 9")
        if not ord("0") <= code <= ord("9"):
            return False
    return len(text) > 0


def to_int(text: str) -> int:
    number = digits = 0
    for place, code in enumerate(_codes(text)):
        if ord("0") <= code <= ord("9"):
            number, digits = 10 * number + code - ord("0"), digits + 1
        elif place > 0 or code not in (ord("+"), ord("-")):
            raise ValueError("compiled int() takes only a sign and the digits 0 to 9")
    if digits == 0:
        raise ValueError("invalid literal for int()")
    return -number if text.startswith("-") else number


def find(text: str, part: str) -> int:
    for place in range(len(text) - len(part) + 1):
        if _is_at(text, part, place):
            return place
    return -1


def index(text: str, part: str) -> int:
    if (place := find(text, part)) < 0:
        raise ValueError("substring not found")
    return place


def count(text: str, part: str) -> int:
    found = place = 0
    while place + len(part) <= len(text):
        is_here = _is_at(text, part, place)
        found += is_here
        place += max(len(part), 1) if is_here else 1
    return found


def startswith(text: str, start: Any) -> bool:
    if isinstance(start, tuple):
        return any(startswith(text, each) for each in start)
    return len(start) <= len(text) and first_difference(raw.characters(text), raw.characters(start)) < 0


def endswith(text: str, end: Any) -> bool:
    if isinstance(end, tuple):
        return any(endswith(text, each) for each in end)
    return len(end) <= len(text) and _is_at(text, end, len(text) - len(end))


@returns_new
def split(text: str, separator: str | None, first: int, rest: int) -> list[str]:
    """`first` and `rest` are the derivations that give the parts before and after the first separator."""
    parts: list[str] = []
    while True:
        part = raw.derived(text, first)
        if separator is None and not part:
            return parts
        parts.append(part)
        if separator is not None and separator not in text:
            return parts
        text = raw.derived(text, rest)


def has_substring(text: str, part: str) -> bool:
    return find(text, part) >= 0


def _is_at(text: str, part: str, start: int) -> bool:
    own = raw.characters(text)
    return all(own[start + place] == letter for place, letter in enumerate(raw.characters(part)))
