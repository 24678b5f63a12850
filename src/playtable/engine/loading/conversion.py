"""How an option's value is spelled on a command line or in JSON."""

from __future__ import annotations

import contextlib
import json
import math
import numbers
from collections import abc
from typing import Any

from playtable.engine.arguments import as_integer, quoted
from playtable.errors import UsageError
from playtable.rules.annotations import (
    LARGEST_INT,
    MAPPINGS,
    TRUTHS,
    expectation,
    folded,
    parts_of,
)
from playtable.rules.fitting import Fitter, Misfit


def convert(value: Any, annotation: Any, name: str) -> Any:
    """Return the value in the form that the annotation asks for.

    Raises:
        UsageError: If it does not fit. The message names the option `name`.
    """
    try:
        return _OptionFitter(name).fit(value, annotation)
    except Misfit as problem:
        raise UsageError(str(problem)) from None


class _OptionFitter(Fitter):
    def __init__(self, name: str) -> None:
        self.name = name

    def refusal(self, reason: str) -> Misfit:
        return Misfit(f"The option `{self.name}` {reason}")

    def misfit(self, value: object, annotation: Any) -> Misfit:
        return self.refusal(f"takes {expectation(annotation)}, not {quoted(value)}.")

    def single(self, value: Any, annotation: Any) -> Any:
        kind, arguments = parts_of(annotation)
        if kind in MAPPINGS:
            return self._mapping(value, *(arguments or (object, Any)))
        if kind in (Any, object) or not isinstance(kind, type):
            return _guess(value)
        with contextlib.suppress(ValueError, OverflowError):
            return _single(value, kind)
        raise self.misfit(value, annotation)

    def listed(self, value: Any) -> list[Any] | None:
        if isinstance(value, str) and not value.lstrip().startswith("["):
            return [item.strip() for item in value.split(",") if item.strip()]
        items = _guess(value)
        if isinstance(items, str | abc.Mapping) or not isinstance(items, abc.Collection):
            return None
        # A set's own order differs between processes.
        return sorted(items, key=str) if isinstance(items, abc.Set) else list(items)

    def _mapping(self, value: Any, keys: Any, values: Any) -> dict[Any, Any]:
        if not isinstance(entries := _guess(value), abc.Mapping):
            raise self.refusal(f"takes a mapping, not {quoted(value)}. Set its parts: {self.name}.KEY=VALUE")
        return {
            self.fit(key, keys): _OptionFitter(f"{self.name}.{quoted(str(key))[1:-1]}").fit(item, values)
            for key, item in entries.items()
        }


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


def _guess(value: Any) -> Any:
    """Return text that reads as JSON as that data, and any other value as it is."""
    if isinstance(value, str):
        with contextlib.suppress(ValueError, RecursionError):
            parsed = json.loads(value, parse_constant=int)
            return value if isinstance(parsed, str) else parsed
    return value
