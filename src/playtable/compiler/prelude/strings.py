"""Looking into strings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from playtable.compiler.prelude import raw
from playtable.compiler.prelude.ranges import position
from playtable.compiler.prelude.raw import Limit, returns_new
from playtable.compiler.prelude.sequences import first_difference

_SPACES = tuple(code for code in range(0x3001) if chr(code).isspace())
_NOTHING, _MARK, _DIGIT, _END = range(4)
"""What `to_int` has last read. A mark is a sign or an underscore, which a digit must follow."""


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


def _is_plain(code: int) -> bool:
    """Whether a character is ASCII, or surely neither a digit nor a space."""
    return code < 0x80 or 0xC0 <= code < 0x660 or 0x2500 <= code < 0x2700


def isdigit(text: str) -> bool:
    for code in _codes(text):
        if not _is_plain(code):
            raise Limit(ValueError, "compiled code knows only the digits 0 to 9")
        if not ord("0") <= code <= ord("9"):
            return False
    return len(text) > 0


def to_int(text: str) -> int:
    """Spaces, a sign, digits with single underscores between them, and spaces."""
    number, sign = 0, 1
    last = _NOTHING
    for code in _codes(text):
        if not _is_plain(code):
            raise Limit(ValueError, "compiled code knows only the digits 0 to 9")
        if ord("0") <= code <= ord("9") and last != _END:
            number, last = 10 * number + code - ord("0"), _DIGIT
        elif code in (ord("+"), ord("-")) and last == _NOTHING:
            sign, last = -1 if code == ord("-") else 1, _MARK
        elif code == ord("_") and last == _DIGIT:
            last = _MARK
        elif (code == ord(" ") or ord("\t") <= code <= ord("\r")) and last != _MARK:
            last = _NOTHING if last == _NOTHING else _END
        else:
            raise ValueError("invalid literal for int()")
    if last in (_NOTHING, _MARK):
        raise ValueError("invalid literal for int()")
    return sign * number


def _ascii(text: str) -> Iterator[int]:
    for code in _codes(text):
        if code >= 0x80:
            raise Limit(ValueError, "compiled code knows the kind and case of ASCII letters only")
        yield code


def _is_upper(code: int) -> bool:
    return ord("A") <= code <= ord("Z")


def _is_lower(code: int) -> bool:
    return ord("a") <= code <= ord("z")


def isalpha(text: str) -> bool:
    return len(text) > 0 and all(_is_upper(code) or _is_lower(code) for code in _ascii(text))


def isalnum(text: str) -> bool:
    return len(text) > 0 and all(isalpha(letter) or isdigit(letter) for letter in text)


def isupper(text: str) -> bool:
    return any(map(_is_upper, _ascii(text))) and not any(map(_is_lower, _ascii(text)))


def islower(text: str) -> bool:
    return any(map(_is_lower, _ascii(text))) and not any(map(_is_upper, _ascii(text)))


def isspace(text: str) -> bool:
    return len(text) > 0 and all(code in _SPACES for code in _codes(text))


def to_int_in_base(text: str, base: int) -> int:
    number = 0
    for code in _codes(text):
        digit = (
            code - ord("0")
            if code <= ord("9")
            else (code | 0x20) - ord("a") + 10
            if _is_lower(code | 0x20)
            else -1
        )
        if not 0 <= digit < base <= 36 or base < 2:
            raise Limit(ValueError, "in another base, compiled code reads only plain digits")
        number = number * base + digit
    return number if text else to_int(text)


def to_float(text: str) -> float:
    """Only a sign and up to 15 digits round a point, which one division gives exactly."""
    whole = digits = 0
    unit = 0.0
    for place, code in enumerate(_codes(text)):
        if ord("0") <= code <= ord("9") and digits < 15:
            whole, digits, unit = 10 * whole + code - ord("0"), digits + 1, unit * 10
        elif code == ord(".") and not unit:
            unit = 1.0
        elif place or code not in (ord("+"), ord("-")):
            digits = 0
            break
    if not digits:
        raise Limit(ValueError, "compiled code reads only plain decimals as floats")
    size = whole / max(unit, 1.0)
    return -size if startswith(text, "-") else size


def find(text: str, part: str, start: int = 0) -> int:
    for place in range(max(start + len(text), 0) if start < 0 else start, len(text) - len(part) + 1):
        if _is_at(text, part, place):
            return place
    return -1


def rfind(text: str, part: str) -> int:
    for place in range(len(text) - len(part), -1, -1):
        if _is_at(text, part, place):
            return place
    return -1


def index(text: str, part: str, start: int = 0) -> int:
    if (place := find(text, part, start)) < 0:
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
