"""Fitting one value, perhaps typed on a command line or read from JSON, to an annotation."""

from __future__ import annotations

import contextlib
import enum
import json
import math
import numbers
import typing
from collections import abc
from typing import Annotated, Any, Literal

from playtable.engine.arguments import as_integer, quoted
from playtable.errors import UsageError, suggest
from playtable.rules.annotations import (
    COLLECTIONS,
    LARGEST_INT,
    MAPPINGS,
    TRUTHS,
    choices_of,
    expectation,
    folded,
    parts_of,
    range_of,
)


def convert(value: Any, annotation: Any, name: str) -> Any:
    """The value in the form that the annotation asks for, or a UsageError about the option `name`."""
    converted = _converted(value, annotation, name)
    if (allowed := range_of(annotation)) is not None and type(converted) in (int, float):
        low, high = sorted((allowed[0], allowed[-1]))
        if not (converted in allowed if type(converted) is int else low <= converted <= high):
            raise _misfit(converted, Annotated[type(converted), allowed], name)
    return converted


def _converted(value: Any, annotation: Any, name: str) -> Any:
    kind, arguments = parts_of(annotation)
    if (choices := choices_of(kind, arguments)) is not None:
        return _choice(value, choices, name)
    if kind is typing.Union:
        return _either(value, annotation, name)
    if kind in COLLECTIONS:
        return _collection(value, annotation, name)
    if kind in MAPPINGS:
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
            truth = TRUTHS.get(folded(str(value)))
            if truth is not None:
                return truth
    elif kind is int:
        number = as_integer(value) if text is None else int(text)
        if number is not None and abs(number) <= LARGEST_INT:
            return number
    elif kind is float:
        if text is not None or (isinstance(value, numbers.Real) and not isinstance(value, bool)):
            fraction = float(value)
            if math.isfinite(fraction):
                return fraction
    elif kind is type(None):
        if value is None or (text is not None and folded(text) in ("none", "null")):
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
        spellings = {folded(str(c.value)): c for c in choices.values() if isinstance(c, enum.Enum)}
        spellings |= {folded(word): choice for word, choice in choices.items()}
        with contextlib.suppress(KeyError, ValueError):
            return spellings[folded(str(value))]
    hint = suggest(value if isinstance(value, str) else "", choices)
    raise UsageError(f"The option `{name}` cannot be {quoted(value)}. {hint}")


def _either(value: Any, annotation: Any, name: str) -> Any:
    # Any text fits `str`, so that is tried last.
    members = sorted(parts_of(annotation)[1], key=lambda member: (member is str) - (member is type(None)))
    if not isinstance(value, str):
        members.sort(key=lambda member: member is not type(value))
    if isinstance(value, str):
        members.sort(key=lambda member: parts_of(member)[0] is not Literal)
    errors = []
    for member in members:
        try:
            return convert(value, member, name)
        except UsageError as error:
            if member is not type(None):
                errors.append(error)
    raise errors[0] if len(errors) == 1 else _misfit(value, annotation, name)


def _collection(value: Any, annotation: Any, name: str) -> Any:
    kind, arguments = parts_of(annotation)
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
        return COLLECTIONS[kind](converted)
    except TypeError:
        raise _misfit(value, annotation, name) from None


def _split(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _mapping(value: Any, annotation: Any, name: str) -> Any:
    keys, values = parts_of(annotation)[1] or (object, Any)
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
