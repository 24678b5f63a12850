"""Building strings in play, for the programs that look at them.

A new string that equals one which exists before play is replaced by that one (see `interning`). Any other is
an array on the heap, and only two of those can be equal at different addresses.
"""

from __future__ import annotations

from typing import Any

from playtable.compiler import memory_map
from playtable.compiler.interning import first_bucket, next_hash
from playtable.compiler.prelude import numbers, raw, sequences, strings
from playtable.compiler.prelude.ranges import positions
from playtable.compiler.prelude.raw import Array, Limit, returns_new

_ASCII = "".join(map(chr, range(128)))
_DIGITS = "0123456789abcdef"
_CASE_DISTANCE = ord("a") - ord("A")
_MOST_DECIMALS = 15


def _hash(letters: Any) -> int:
    hashed = 0
    for letter in letters:
        hashed = next_hash(hashed, letter >> 32)
    return hashed


def _finished(letters: Array[int]) -> str:
    table = raw.load64(memory_map.STRINGS)
    mask = raw.load64(table)
    bucket = first_bucket(_hash(letters), mask)
    while address := raw.load32(table + 8 + 4 * bucket):
        known = raw.string_at(address)
        if sequences.are_equal(raw.characters(known), letters):
            return known
        bucket = (bucket + 1) & mask
    return raw.as_string(letters)


def _string_of(letters: list[int]) -> str:
    array = Array[int](len(letters))
    for place, letter in enumerate(letters):
        array[place] = letter
    return _finished(array)


def are_equal(first: str, second: str) -> bool:
    one, other = raw.address_of(first), raw.address_of(second)
    if one == other or one < 0 or other < 0:
        return one == other
    return sequences.are_equal(raw.characters(first), raw.characters(second))


def hash_of(text: str) -> int:
    address = raw.address_of(text)
    return address if address < 0 else _hash(raw.characters(text))


def concatenated(parts: Any) -> str:
    letters = Array[int](sum(len(part) for part in parts))
    end = 0
    for part in parts:
        raw.move_items(letters, end, raw.characters(part), 0, len(part))
        end += len(part)
    return _finished(letters)


def repeated(text: str, times: int) -> str:
    return concatenated([text] * times)


def sliced(text: str, start: int | None, stop: int | None, step: int | None) -> str:
    places = positions(len(text), start, stop, step)
    letters = Array[int](len(places))
    for index in range(len(letters)):
        letters[index] = raw.characters(text)[places.start + index * places.step]
    return _finished(letters)


def join(separator: str, items: Any) -> str:
    parts: list[str] = []
    for item in list(items):
        if parts:
            parts.append(separator)
        if not isinstance(item, str):
            raise TypeError("`join` takes only strings")
        parts.append(item)
    return concatenated(parts)


def letter_for(code: int) -> str:
    if not 0 <= code < len(_ASCII):
        raise Limit(ValueError, "compiled code makes only ASCII letters from their codes")
    return strings.letter_at(_ASCII, code)


# Numbers


def digits_of(number: Any, base: int) -> str:
    """Those of a number's size, in a base that is 10 or a power of two."""
    letters: list[int] = []
    rest = abs(number)
    while rest or not letters:
        letters.append(raw.characters(_DIGITS)[rest % base if base == 10 else rest & (base - 1)])
        rest = rest // base if base == 10 else rest >> (base - 1).bit_count()
    letters.reverse()
    return _string_of(letters)


def decimals_of(number: float, count: int) -> str:
    """A number's size, with so many digits after the point."""
    scaled = raw.fabs(numbers.rounded(number, count)) * 10.0**count
    if count > _MOST_DECIMALS or not scaled < 1e15:
        raise Limit(ValueError, "compiled code writes a float with at most 15 digits")
    digits = padded(digits_of(round(scaled), 10), count + 1, "0", ">")
    return (
        concatenated((sliced(digits, None, -count, 1), ".", sliced(digits, -count, None, 1)))
        if count
        else digits
    )


def sign_of(number: Any, otherwise: str) -> str:
    is_negative = raw.copysign(1.0, number) < 0 if isinstance(number, float) else number < 0
    return "-" if is_negative else otherwise


def signed(sign: str, digits: str, width: int, fill: str, align: str) -> str:
    if align == "=":
        digits = padded(digits, width - len(sign), fill, ">")
    return padded(concatenated((sign, digits)) if sign else digits, width, fill, align)


def padded(text: str, width: int, fill: str, align: str) -> str:
    missing = width - len(text)
    if missing <= 0:
        return text
    before = 0 if align == "<" else missing // 2 if align == "^" else missing
    return concatenated((repeated(fill, before), text, repeated(fill, missing - before)))


def bracketed(items: list[str], is_tuple: bool) -> str:
    ends = ("[", "]") if not is_tuple else ("(", ",)" if len(items) == 1 else ")")
    return concatenated((ends[0], join(", ", items), ends[1]))


def quoted(text: str) -> str:
    if not all(ord(" ") <= ord(letter) <= ord("~") and letter not in "'\\" for letter in text):
        raise Limit(ValueError, "compiled code takes the `repr` of plain ASCII only")
    return concatenated(("'", text, "'"))


# Methods


def _filler(fill: str) -> str:
    if len(fill) != 1:
        raise TypeError("the fill character must be exactly one character long")
    return fill


def ljust(text: str, width: int, fill: str = " ") -> str:
    return padded(text, width, _filler(fill), "<")


def rjust(text: str, width: int, fill: str = " ") -> str:
    return padded(text, width, _filler(fill), ">")


def center(text: str, width: int, fill: str = " ") -> str:
    missing = max(width - len(text), 0)
    return ljust(rjust(text, len(text) + missing // 2 + (missing & width & 1), fill), width, fill)


def zfill(text: str, width: int) -> str:
    split = 1 if text.startswith(("+", "-")) else 0
    return signed(sliced(text, None, split, 1), sliced(text, split, None, 1), width, "0", "=")


def recased(text: str, how: str) -> str:
    """`how` is the name of a method that changes case. Constant strings have a table instead."""
    letters: list[int] = []
    is_in_word = False
    for letter in text:
        is_letter = strings.isalpha(letter)
        is_first = not letters if how == "capitalize" else how == "title" and not is_in_word
        is_upper = how == "upper" or is_first or (how == "swapcase" and strings.islower(letter))
        if is_letter:
            letter = letter_for((ord(letter) | _CASE_DISTANCE) - _CASE_DISTANCE * is_upper)
        letters.append(raw.characters(letter)[0])
        is_in_word = is_letter
    return _string_of(letters)


def _is_stripped(letter: str, letters: str | None) -> bool:
    return strings.isspace(letter) if letters is None else letter in letters


def lstrip(text: str, letters: str | None = None) -> str:
    start = 0
    while start < len(text) and _is_stripped(text[start], letters):
        start += 1
    return sliced(text, start, None, 1)


def rstrip(text: str, letters: str | None = None) -> str:
    end = len(text)
    while end and _is_stripped(text[end - 1], letters):
        end -= 1
    return sliced(text, None, end, 1)


def strip(text: str, letters: str | None = None) -> str:
    return lstrip(rstrip(text, letters), letters)


def removeprefix(text: str, start: str) -> str:
    return sliced(text, len(start), None, 1) if text.startswith(start) else text


def removesuffix(text: str, end: str) -> str:
    return sliced(text, None, len(text) - len(end), 1) if text.endswith(end) else text


def replace(text: str, old: str, new: str, count: int = -1) -> str:
    if not old:
        raise Limit(ValueError, "compiled code does not replace the empty string")
    return join(new, split(text, old, count))


def _cut(text: str, place: int, separator: str) -> tuple[str, str, str]:
    if not separator:
        raise ValueError("empty separator")
    return sliced(text, None, place, 1), separator, sliced(text, place + len(separator), None, 1)


def partition(text: str, separator: str) -> tuple[str, str, str]:
    place = text.find(separator)
    return (text, "", "") if place < 0 else _cut(text, place, separator)


def rpartition(text: str, separator: str) -> tuple[str, str, str]:
    place = text.rfind(separator)
    return ("", "", text) if place < 0 else _cut(text, place, separator)


@returns_new
def split(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    parts: list[str] = []
    if sep is None:
        while (text := lstrip(text)) and len(parts) != maxsplit:
            end = next((place for place, letter in enumerate(text) if letter.isspace()), len(text))
            parts.append(sliced(text, None, end, 1))
            text = sliced(text, end, None, 1)
        return [*parts, text] if text else parts
    while (place := text.find(sep)) >= 0 and (len(parts) != maxsplit or not sep):
        part, _, text = _cut(text, place, sep)
        parts.append(part)
    parts.append(text)
    return parts


@returns_new
def rsplit(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    mirrored = split(sliced(text, None, None, -1), sep and sliced(sep, None, None, -1), maxsplit)
    return [sliced(part, None, None, -1) for part in reversed(mirrored)]
