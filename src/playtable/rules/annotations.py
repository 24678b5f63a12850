"""Reading annotations: those of options, cards' fields, moves' parameters and the state."""

from __future__ import annotations

import enum
import types
import typing
from collections import abc
from typing import Annotated, Any, Final, Literal, TypeAlias, TypeVar

T = TypeVar("T")

SEAT_MARK: Final = "seat"
OPEN_MARK: Final = "open"
PER_SEAT_MARK: Final = "per-seat"
SHARED_MARK: Final = "shared"

Open: TypeAlias = Annotated[T, OPEN_MARK]
"""Marks lists that everybody sees in full, though they were shuffled or dealt: `Open[list[Tile]]`."""
PerSeat: TypeAlias = Annotated[list[T], PER_SEAT_MARK]
"""A list with one entry for each seat, in seat order: `PerSeat[int]`."""
Shared: TypeAlias = Annotated[T, SHARED_MARK]
"""Marks a list that belongs to no seat, or a number that names none: `Shared[list[int]]`."""

TRUTHS: Final = dict.fromkeys(("on", "yes", "true", "1"), True) | dict.fromkeys(
    ("off", "no", "false", "0"), False
)
COLLECTIONS: Final[dict[Any, type]] = {
    list: list,
    abc.MutableSequence: list,
    tuple: tuple,
    abc.Sequence: tuple,
    abc.Collection: tuple,
    abc.Iterable: tuple,
    set: set,
    frozenset: frozenset,
    abc.Set: frozenset,
}
MAPPINGS: Final = (dict, abc.Mapping, abc.MutableMapping)
_IN_WORDS: Final[dict[Any, str]] = {
    bool: "on or off",
    int: "a whole number",
    float: "a number",
    str: "text",
    type(None): "none",
}
LARGEST_INT: Final = (1 << 63) - 1


def read_annotation(annotation: Any) -> tuple[Any, tuple[Any, ...], tuple[Any, ...]]:
    """Return an annotation's kind, its arguments and its `Annotated` marks, with aliases taken off.

    `list[int]` gives `(list, (int,), ())`, and `Seat` gives `(int, (), ("seat",))`. The kind of every
    union is `typing.Union`.
    """
    marks: tuple[Any, ...] = ()
    while True:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin in (Annotated, Final):
            annotation, marks = arguments[0], marks + arguments[1:]
        elif type(annotation).__name__ == "TypeAliasType":
            annotation = annotation.__value__
        elif isinstance(annotation, typing.NewType):
            annotation = annotation.__supertype__
        else:
            return typing.Union if origin is types.UnionType else origin or annotation, arguments, marks


def parts_of(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """Return an annotation's kind and arguments."""
    return read_annotation(annotation)[:2]


def marks_of(annotation: object) -> tuple[object, ...]:
    """Return an annotation's marks, including those on a member of a union."""
    kind, arguments, marks = read_annotation(annotation)
    return marks + tuple(mark for each in arguments if kind is typing.Union for mark in marks_of(each))


def choices_of(kind: Any, arguments: tuple[Any, ...]) -> dict[str, Any] | None:
    """Return the values of a `Literal` or an enum by the word for each, or None for any other kind."""
    if kind is Literal:
        return {_word(value): value for value in arguments}
    if isinstance(kind, type) and issubclass(kind, enum.Enum):
        return {_word(member): member for member in kind}
    return None


def _word(value: object) -> str:
    return folded(str(value.name)) if isinstance(value, enum.Enum) else str(value)


def folded(text: str) -> str:
    """Return a word in lower case, with hyphens for its spaces and underscores."""
    return text.strip().casefold().replace("_", "-").replace(" ", "-")


def range_of(annotation: Any) -> range | None:
    """Return the range that marks a number, as in `Annotated[int, range(1, 7)]`, or None."""
    return next((mark for mark in read_annotation(annotation)[2] if isinstance(mark, range) and mark), None)


def _range_in_words(allowed: range, kind: Any) -> str:
    low, high = sorted((allowed[0], allowed[-1]))
    span = f"of at least {low}" if high == LARGEST_INT else f"from {low} to {high}"
    steps = f", in steps of {abs(allowed.step)}" if abs(allowed.step) > 1 and kind is not float else ""
    return f"{'a number' if kind is float else 'a whole number'} {span}{steps}"


def expectation(annotation: Any) -> str:
    """Return what fits an annotation, in words."""
    kind, arguments = parts_of(annotation)
    if (allowed := range_of(annotation)) is not None and kind is not typing.Union:
        return _range_in_words(allowed, kind)
    if (choices := choices_of(kind, arguments)) is not None:
        return "one of " + ", ".join(choices)
    if kind is typing.Union:
        return ", or ".join(map(expectation, arguments))
    if kind is tuple and arguments and ... not in arguments:
        return f"a list of {len(arguments)} values"
    if kind in COLLECTIONS:
        return "a list" + (f", each {expectation(arguments[0])}" if arguments else "")
    if kind in MAPPINGS:
        return "a mapping"
    if kind in (Any, object) or not isinstance(kind, type):
        return "any value"
    return _IN_WORDS.get(kind, f"a {kind.__name__}")
