"""How people and spreadsheets spell the value in a cell."""

from __future__ import annotations

import enum
import functools
import math
import re
import typing
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, Final

from playtable.errors import quoted
from playtable.rules.annotations import (
    COLLECTIONS,
    LARGEST_INT,
    TRUTHS,
    choices_of,
    expectation,
    parts_of,
)
from playtable.rules.fitting import Fitter, Misfit
from playtable.rules.sheets.grids import Spoilt

_NONE: Final = type(None)
_BLANKS: Final = frozenset(("", "-", "--", "\u2013", "\u2014", "n/a", "na", "none", "null", "nan"))
# A spreadsheet writes TRUE and FALSE in the language of its menus.
_TRUTHS: Final = (
    TRUTHS
    | dict.fromkeys(
        [
            "y",
            "t",
            "x",
            "✓",
            "✔",
            "☑",
            "1.0",
            "wahr",
            "vrai",
            "verdadero",
            "verdadeiro",
            "vero",
            "waar",
            "ja",
            "oui",
            "sí",
        ],
        True,
    )
    | dict.fromkeys(["n", "f", "☐", "0.0", "falsch", "faux", "falso", "onwaar", "nein", "nee", "non"], False)
)
_FAILED: Final = re.compile(
    r"#(?:N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR|BEZUG|WERT)!|NAME\?)|#{5,}|Err:5\d\d"
)
_PUNCTUATION: Final = re.compile(r"(?<!\d)[.,/:]|[.,/:](?!\d)")
_HYPHEN: Final = re.compile(r"(?<=[^\W\d])-+(?=\w)|(?<=\w)-+(?=[^\W\d])")
_CURRENCY: Final = "$\u20ac\u00a3\u00a5"
_LONGEST_NUMBER: Final = 100


@functools.lru_cache(maxsize=4096)
def key_of(text: str) -> str:
    """Return a heading or a name without letter case, accents, spacing and punctuation.

    Symbols and the parts of a number stay, since "Gold+" is not "Gold" and "-1" is not "1".
    """
    letters = unicodedata.normalize("NFKD", text).casefold().replace("\u2212", "-")
    kept = "".join(
        letter
        for letter in _PUNCTUATION.sub("", letters)
        if letter.isalnum() or letter in "#%*&@-.,/:" or unicodedata.category(letter).startswith("S")
    )
    return _HYPHEN.sub("", kept)


def is_supported(annotation: Any) -> bool:
    kind, arguments = parts_of(annotation)
    if kind is typing.Union:
        return all(member is _NONE or is_supported(member) for member in arguments)
    if kind in COLLECTIONS:
        return bool(arguments) and all(
            item is ... or (is_supported(item) and parts_of(item)[0] not in COLLECTIONS) for item in arguments
        )
    return kind in (int, float, bool, str) or choices_of(kind, arguments) is not None


def is_numeric(annotation: Any) -> bool:
    kind, arguments = parts_of(annotation)
    return kind in (int, float) or (kind is typing.Union and any(map(is_numeric, arguments)))


def is_free_text(annotation: Any) -> bool:
    """Whether any words fit, so that a cell's fitting says nothing about what it is."""
    kind, arguments = parts_of(annotation)
    return kind is str or (
        (kind is typing.Union or kind in COLLECTIONS) and any(map(is_free_text, arguments))
    )


def fits(cell: object, annotation: Any) -> bool:
    """Whether a file's cell gives a value for an annotation."""
    try:
        fitted(as_meant(cell), annotation)
    except Misfit:
        return False
    return not is_blank(cell, annotation)


def has_failed(cell: object) -> bool:
    """Whether a cell shows a formula's error, such as #N/A."""
    return isinstance(cell, str) and _FAILED.fullmatch(cell) is not None


def is_blank(cell: object, annotation: Any) -> bool:
    """Whether a cell gives no value. A dash or "n/a" does not, unless the field could mean it."""
    if not isinstance(cell, str) or cell.casefold() not in _BLANKS:
        return False
    try:
        return cell == "" or fitted(cell, annotation) is None or parts_of(annotation)[0] in COLLECTIONS
    except Misfit:
        return True


def when_blank(annotation: Any, cell: object = "") -> Any:
    """The value of an empty cell whose field has no default."""
    kind, arguments = parts_of(annotation)
    if kind is typing.Union and _NONE in arguments:
        return None
    if kind in (str, bool):
        return kind()
    if kind in COLLECTIONS and (kind is not tuple or ... in arguments):
        return COLLECTIONS[kind]()
    raise (
        _unexpected(cell, annotation)
        if cell
        else Misfit(f"it is empty, and needs {expectation(annotation)}.")
    )


def as_meant(cell: object) -> object:
    """A file's cell, less the apostrophe that keeps text from being taken for a formula."""
    if isinstance(cell, Spoilt):
        raise Misfit(cell.cause)
    if isinstance(cell, str):
        if has_failed(cell):
            hint = " If it is text that begins with + or =, put ' before it." if cell == "#NAME?" else ""
            raise Misfit(f"its formula failed, with {cell}.{hint}")
        if found := re.fullmatch(r"""'([-+=@#/\d].*)|="([^"]*)\"""", cell, re.DOTALL):
            return found[1] or found[2]
    return cell


def decimal_mark_in(cells: Iterable[object]) -> str | None:
    """The decimal mark, if all the numbers that can be read in only one way agree on it."""
    marks: set[str] = set()
    for cell in cells:
        if isinstance(cell, str) and len(readings := _readings(cell)) == 1:
            marks.update(readings)
    return marks.pop() if len(marks) == 1 else None


def fitted(value: Any, annotation: Any, decimal: str | None = ".") -> Any:
    """Return the value in the form that the annotation asks for. `decimal` settles numbers such as 1,250."""
    return _CellFitter(decimal).fit(value, annotation)


class _CellFitter(Fitter):
    spellings = (*Fitter.spellings, key_of)

    def __init__(self, decimal: str | None) -> None:
        self.decimal = decimal

    def misfit(self, value: object, annotation: Any) -> Misfit:
        return _unexpected(value, annotation)

    def single(self, value: Any, annotation: Any) -> Any:
        kind = parts_of(annotation)[0]
        text = _as_text(value) if isinstance(value, str | int | float) else None
        if kind is _NONE and (value is None or (isinstance(value, str) and value.casefold() in _BLANKS)):
            return None
        if kind is str and text is not None:
            return text
        if kind is bool and text is not None and text.casefold() in _TRUTHS:
            return _TRUTHS[text.casefold()]
        if kind in (int, float) and (number := _number(value, kind, self.decimal)) is not None:
            return number
        raise _unexpected(value, annotation)

    def listed(self, value: Any) -> list[Any]:
        if isinstance(value, str):
            # Commas come last, as they may be decimal commas.
            parted = re.split(r"[;|\n]" if re.search(r"[;|]", value) else r"[,\n]", value)
            return [item.strip() for item in parted if item.strip()]
        return list(value) if isinstance(value, list | tuple | set | frozenset) else [value]

    def choice(self, value: Any, choices: dict[str, Any]) -> Any:
        if isinstance(value, enum.Enum):
            value = value.name  # It may be of the same class from before the rules were edited.
        try:
            return super().choice(_as_text(value) if isinstance(value, int | float) else value, choices)
        except Misfit:
            number = _number(value, float, ".")
            for choice in choices.values():
                if type(choice) in (int, float) and choice == number:
                    return choice
            raise

    def in_order(self, value: Any, members: Iterable[Any]) -> list[Any]:
        """A field that can mean a dash or "none" gets it, so None comes after even `str`."""
        return sorted(members, key=lambda each: ((each is _NONE) != (value is None), each is str))


def _unexpected(value: object, annotation: Any) -> Misfit:
    if isinstance(value, str) and value.startswith("="):
        return Misfit(f"{quoted(value)} is a formula. Save the sheet's values, or save it as xlsx.")
    return Misfit(f"{quoted(value)} is not {expectation(annotation)}.")


def _as_text(value: str | float) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _number(value: object, kind: type, decimal: str | None) -> Any:
    if isinstance(value, str):
        readings = _readings(value)
        if decimal is not None and len(readings) > 1:
            readings = {decimal: readings[decimal]}
        numbers = set(readings.values())
        if kind is int:
            numbers = {number for number in numbers if number == number.to_integral_value()}
        if len(numbers) > 1:
            low, high = (f"{number.normalize():f}" for number in sorted(numbers))
            raise Misfit(
                f"{quoted(value)} could be {low} or {high}. Write it without the separator or with another "
                'decimal place, or give the decimal mark: Sheet(..., decimal=",").'
            )
        if not numbers:
            return None
        exact: Decimal | float = numbers.pop()
    elif isinstance(value, bool) or not hasattr(value, "__float__"):
        return None
    elif isinstance(value, typing.SupportsIndex):
        exact = Decimal(value.__index__())
    else:
        exact = value.__float__()
    if not math.isfinite(exact):
        return None
    if kind is float:
        return float(exact)
    # A formula's result may miss a whole number by a rounding that the spreadsheet does not show.
    if exact != round(exact) and not math.isclose(exact, round(exact), rel_tol=1e-14):
        return None
    if abs(round(exact)) > LARGEST_INT:
        raise Misfit(f"{quoted(value)} is too large: whole numbers have 64 bits.")
    return round(exact)


def _readings(text: str) -> dict[str, Decimal]:
    """The number that the text is under each decimal mark."""
    if len(text) > _LONGEST_NUMBER:
        return {}
    text = unicodedata.normalize("NFKC", text).strip().replace("\u2212", "-").replace("\u2013", "-")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    text = re.sub(rf"^([-+]?) ?[{_CURRENCY}] ?| ?[{_CURRENCY}]$", r"\1", text)
    readings = {}
    for mark, other in (".,", ",."):
        grouped = rf"[1-9]\d{{0,2}}(?:[{other} '\u2019]\d{{3}})+"
        pattern = rf"([-+]?) ?(?=[{mark}]?\d)({grouped}|\d*)(?:[{mark}](\d*))?([eE][-+]?\d{{1,3}})?( ?%)?"
        if found := re.fullmatch(pattern, text):
            sign, whole, fraction, exponent, percent = found.groups("")
            digits = re.sub(r"\D", "", whole)
            number = Decimal(f"{sign}0{digits}.{fraction}{exponent}")
            readings[mark] = number / 100 if percent else number
    return readings
