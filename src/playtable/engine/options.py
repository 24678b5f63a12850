"""A game's options: reading them from `__init__`, and settling what a caller gave."""

from __future__ import annotations

import copy
import enum
import inspect
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from playtable.compiler.live import hints_of
from playtable.engine.arguments import quoted
from playtable.engine.conversion import convert, expectation
from playtable.errors import UsageError, suggest
from playtable.rules.game import Game

REQUIRED: Any = inspect.Parameter.empty


@dataclass(frozen=True)
class Option:
    name: str
    annotation: Any
    default: Any
    """`REQUIRED` if there is none."""

    @property
    def expects(self) -> str:
        """What it takes, in words."""
        return expectation(self.annotation)

    @property
    def default_text(self) -> str:
        """The default as it would be typed on a command line."""
        return "required" if self.default is REQUIRED else _as_typed(self.default)


def options_of(cls: type[Game]) -> dict[str, Option]:
    """The parameters of `__init__`, and those of a base's where it takes `**options`."""
    found: dict[str, Option] = {}
    for base in cls.__mro__[:-1]:
        if (constructor := vars(base).get("__init__")) is None:
            continue
        hints = hints_of(constructor)
        parameters = list(inspect.signature(constructor).parameters.values())[1:]
        for parameter in parameters:
            if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                annotation = hints.get(parameter.name, Any)
                if annotation is Any:
                    annotation = _annotation_like(parameter.default)
                found.setdefault(parameter.name, Option(parameter.name, annotation, parameter.default))
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
            break
    return found


def _annotation_like(default: object) -> Any:
    known = isinstance(default, int | float | str | enum.Enum) or type(default) in (tuple, list, dict)
    return type(default) if known else Any


def settle(cls: type[Game], given: Mapping[str, object] | None) -> dict[str, object]:
    """The options that differ from their defaults, checked and converted."""
    if given is not None and not isinstance(given, Mapping):
        raise UsageError(f"`options` must be a mapping from names to values, not {quoted(given)}.")
    options = options_of(cls)
    by_folded = {name.casefold(): name for name in options}
    raw: dict[str, object] = {}
    for key, value in sorted((given or {}).items(), key=lambda item: str(item[0]).count(".")):
        head, *path = str(key).strip().split(".")
        name = head if head in options else by_folded.get(head.casefold().replace("-", "_"))
        if name is None:
            hint = "Give it as the number of players." if head == "players" else suggest(head, options)
            raise UsageError(f"{cls.title or cls.__name__} has no option {quoted(head)}. {hint}")
        raw[name] = _nested(raw.get(name, options[name].default), path, value, str(key))
    settled = {}
    for name, option in options.items():
        if name not in raw:
            if option.default is REQUIRED:
                raise UsageError(f"{cls.title or cls.__name__} needs the option `{name}`: {option.expects}.")
        elif not _is_default(raw[name], option):
            value = convert(raw[name], option.annotation, name)
            if not _is_default(value, option):
                settled[name] = value
    return settled


def _nested(base: object, path: list[str], value: object, key: str) -> object:
    """`base` with the value put in at the end of a dotted path."""
    if not path:
        return value
    if base is None or base is REQUIRED:
        base = {}
    if not isinstance(base, Mapping) or not all(path) or len(path) > 16:
        raise UsageError(f"{quoted(key)} names no part of an option. Only a mapping has parts.")
    part = next((known for known in base if _as_typed(known) == path[0]), path[0])
    return {**base, part: _nested(base.get(part), path[1:], value, key)}


def _is_default(value: object, option: Option) -> bool:
    if value is option.default:
        return True
    written = fingerprint(value)
    return written is not None and written == fingerprint(option.default)


def with_defaults(cls: type[Game], settled: Mapping[str, object]) -> dict[str, object]:
    """Every option's value. Plain data is copied, so that whoever gets it may change it."""
    values = {name: settled.get(name, option.default) for name, option in options_of(cls).items()}
    return {name: _detached(value) for name, value in values.items()}


def _detached(value: object) -> object:
    if type(value) in (dict, list, set, tuple) and fingerprint(value) is not None:
        try:
            return copy.deepcopy(value)
        except TypeError:
            return value
    return value


def as_json(value: object) -> Any:
    """An option's value as a record holds it. It is a TypeError if JSON has no form for it."""
    if isinstance(value, enum.Enum):
        return value.name
    if value is None or isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return {_as_key(as_json(key)): as_json(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(as_json, value), key=json.dumps)
    if type(value) in (list, tuple):
        assert isinstance(value, list | tuple)
        return [as_json(item) for item in value]
    raise TypeError(type(value))


def _as_key(key: object) -> str:
    return key if isinstance(key, str) else json.dumps(key)


def fingerprint(value: object) -> str | None:
    """Text that is equal for equal plain data, or None for other values."""
    try:
        return json.dumps(as_json(value))
    except (TypeError, ValueError, RecursionError):
        return None


def _as_typed(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, enum.Enum):
        return str(value.name).lower().replace("_", "-")
    if isinstance(value, list | tuple):
        return ",".join(map(_as_typed, value))
    if isinstance(value, set | frozenset):
        return ",".join(sorted(map(_as_typed, value)))
    if isinstance(value, Mapping):
        return fingerprint(value) or str(value)
    return "none" if value is None else str(value)
