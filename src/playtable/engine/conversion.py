"""Fitting one value, perhaps typed on a command line or read from JSON, to an annotation."""

from __future__ import annotations

import contextlib
import enum
import json
import math
import numbers
import types
import typing
from collections import abc
from typing import Annotated, Any, Final, Literal

from playtable.engine.arguments import as_integer, quoted
from playtable.errors import UsageError, suggest

_TRUTHS: Final = dict.fromkeys(("on", "yes", "true", "1"), True) | dict.fromkeys(
    ("off", "no", "false", "0"), False
)
_COLLECTIONS: Final[dict[Any, type]] = {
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
_MAPPINGS: Final = (dict, abc.Mapping, abc.MutableMapping)
_IN_WORDS: Final[dict[Any, str]] = {
    bool: "on or off",
    int: "a whole number",
    float: "a number",
    str: "text",
    type(None): "none",
}
_LARGEST: Final = (1 << 63) - 1


def _parts(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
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


def _choices(kind: Any, arguments: tuple[Any, ...]) -> dict[str, Any] | None:
    """The values of a Literal or an enum, by the word for each."""
    if kind is Literal:
        return {_word(value): value for value in arguments}
    if isinstance(kind, type) and issubclass(kind, enum.Enum):
        return {_word(member): member for member in kind}
    return None


def _word(value: object) -> str:
    return _folded(str(value.name)) if isinstance(value, enum.Enum) else str(value)


def _folded(text: str) -> str:
    return text.strip().casefold().replace("_", "-").replace(" ", "-")


def expectation(annotation: Any) -> str:
    """What fits an annotation, in words."""
    kind, arguments = _parts(annotation)
    if (choices := _choices(kind, arguments)) is not None:
        return "one of " + ", ".join(choices)
    if kind is typing.Union:
        return ", or ".join(map(expectation, arguments))
    if kind is tuple and arguments and ... not in arguments:
        return f"a list of {len(arguments)} values"
    if kind in _COLLECTIONS:
        return "a list" + (f", each {expectation(arguments[0])}" if arguments else "")
    if kind in _MAPPINGS:
        return "a mapping"
    if kind in (Any, object) or not isinstance(kind, type):
        return "any value"
    return _IN_WORDS.get(kind, f"a {kind.__name__}")


def convert(value: Any, annotation: Any, name: str) -> Any:
    """The value in the form that the annotation asks for, or a UsageError about the option `name`."""
    kind, arguments = _parts(annotation)
    if (choices := _choices(kind, arguments)) is not None:
        return _choice(value, choices, name)
    if kind is typing.Union:
        return _either(value, annotation, name)
    if kind in _COLLECTIONS:
        return _collection(value, annotation, name)
    if kind in _MAPPINGS:
        return _mapping(value, annotation, name)
    if kind in (Any, object) or not isinstance(kind, type):
        return _guess(value)
    with contextlib.suppress(ValueError, OverflowError):
        return _single(value, kind)
    raise _misfit(value, annotation, name)


def _misfit(value: object, annotation: Any, name: str) -> UsageError:
    return UsageError(f"The option `{name}` takes {expectation(annotation)}, not {quoted(value)}.")


def _single(value: Any, kind: type) -> Any:
    text = value if isinstance(value, str) else None
    if kind is bool:
        if text is not None or isinstance(value, int):
            truth = _TRUTHS.get(_folded(str(value)))
            if truth is not None:
                return truth
    elif kind is int:
        number = as_integer(value) if text is None else int(text)
        if number is not None and abs(number) <= _LARGEST:
            return number
    elif kind is float:
        if text is not None or (isinstance(value, numbers.Real) and not isinstance(value, bool)):
            fraction = float(value)
            if math.isfinite(fraction):
                return fraction
    elif kind is type(None):
        if value is None or (text is not None and _folded(text) in ("none", "null")):
            return None
    else:
        try:
            if isinstance(value, kind):
                return value
        except TypeError:
            return value  # A protocol or a TypedDict cannot be tested for.
    raise ValueError


def _choice(value: Any, choices: dict[str, Any], name: str) -> Any:
    for choice in choices.values():
        if type(choice) is type(value) and choice == value:
            return choice
    if isinstance(value, str | int):
        spellings = {_folded(str(c.value)): c for c in choices.values() if isinstance(c, enum.Enum)}
        spellings |= {_folded(word): choice for word, choice in choices.items()}
        with contextlib.suppress(KeyError, ValueError):
            return spellings[_folded(str(value))]
    hint = suggest(value if isinstance(value, str) else "", choices)
    raise UsageError(f"The option `{name}` cannot be {quoted(value)}. {hint}")


def _either(value: Any, annotation: Any, name: str) -> Any:
    # Any text fits `str`, so that is tried last.
    members = sorted(_parts(annotation)[1], key=lambda member: (member is str) - (member is type(None)))
    if not isinstance(value, str):
        members.sort(key=lambda member: member is not type(value))
    if isinstance(value, str):
        members.sort(key=lambda member: _parts(member)[0] is not Literal)
    errors = []
    for member in members:
        try:
            return convert(value, member, name)
        except UsageError as error:
            if member is not type(None):
                errors.append(error)
    raise errors[0] if len(errors) == 1 else _misfit(value, annotation, name)


def _collection(value: Any, annotation: Any, name: str) -> Any:
    kind, arguments = _parts(annotation)
    items = value
    if isinstance(value, str):
        items = _guess(value) if value.lstrip().startswith("[") else _split(value)
    if isinstance(items, str | abc.Mapping) or not isinstance(items, abc.Collection):
        raise _misfit(value, annotation, name)
    if kind is tuple and arguments and ... not in arguments:
        if len(items) != len(arguments):
            raise _misfit(value, annotation, name)
        return tuple(convert(item, part, name) for item, part in zip(items, arguments, strict=True))
    converted = [convert(item, arguments[0] if arguments else Any, name) for item in items]
    try:
        if isinstance(items, abc.Set):
            converted.sort(key=str)  # A set's own order differs between processes.
        return _COLLECTIONS[kind](converted)
    except TypeError:
        raise _misfit(value, annotation, name) from None


def _split(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _mapping(value: Any, annotation: Any, name: str) -> Any:
    keys, values = _parts(annotation)[1] or (object, Any)
    entries = _guess(value)
    if not isinstance(entries, abc.Mapping):
        raise UsageError(
            f"The option `{name}` takes a mapping, not {quoted(value)}. Set its parts: {name}.KEY=VALUE"
        )
    return {
        convert(key, keys, name): convert(item, values, f"{name}.{quoted(str(key))[1:-1]}")
        for key, item in entries.items()
    }


def _guess(value: Any) -> Any:
    """With no annotation to go by, text that reads as JSON is taken for it."""
    if isinstance(value, str):
        with contextlib.suppress(ValueError, RecursionError):
            parsed = json.loads(value, parse_constant=int)
            return value if isinstance(parsed, str) else parsed
    return value
