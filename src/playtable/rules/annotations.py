"""What an annotation on an option or a card's field asks for."""

from __future__ import annotations

import enum
import types
import typing
from collections import abc
from typing import Annotated, Any, Final, Literal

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


def parts_of(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """An annotation's kind and arguments, with aliases and marks taken off."""
    while True:
        if typing.get_origin(annotation) is Annotated:
            annotation = typing.get_args(annotation)[0]
        elif type(annotation).__name__ == "TypeAliasType":
            annotation = annotation.__value__
        elif isinstance(annotation, typing.NewType):
            annotation = annotation.__supertype__
        else:
            break
    kind = typing.get_origin(annotation) or annotation
    return typing.Union if kind is types.UnionType else kind, typing.get_args(annotation)


def choices_of(kind: Any, arguments: tuple[Any, ...]) -> dict[str, Any] | None:
    """The values of a Literal or an enum, by the word for each."""
    if kind is Literal:
        return {_word(value): value for value in arguments}
    if isinstance(kind, type) and issubclass(kind, enum.Enum):
        return {_word(member): member for member in kind}
    return None


def _word(value: object) -> str:
    return folded(str(value.name)) if isinstance(value, enum.Enum) else str(value)


def folded(text: str) -> str:
    return text.strip().casefold().replace("_", "-").replace(" ", "-")


def expectation(annotation: Any) -> str:
    """What fits an annotation, in words."""
    kind, arguments = parts_of(annotation)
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
