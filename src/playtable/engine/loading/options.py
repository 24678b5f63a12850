"""A game's options: reading them from `__init__`, and settling what a caller gave."""

from __future__ import annotations

import copy
import enum
import inspect
import json
import math
import os
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtable.compiler.live import hints_of
from playtable.engine.arguments import quoted
from playtable.engine.loading.conversion import convert
from playtable.engine.loading.named_cards import cards_named, names_in
from playtable.engine.records.fault_messages import fault_of
from playtable.errors import PlaytableError, RulesError, UsageError, suggest
from playtable.rules.annotations import COLLECTIONS, expectation, parts_of
from playtable.rules.game import Game
from playtable.rules.option_forms import Among, among_of
from playtable.rules.sheets import Rows, Sheet
from playtable.rules.sheets.addresses import Address, is_address
from playtable.rules.sheets.direct_use import direct_use
from playtable.rules.sheets.rows import cards_of_sheets, linked

REQUIRED: Any = inspect.Parameter.empty


@dataclass(frozen=True)
class Option:
    """One parameter of a game's `__init__`."""

    name: str
    annotation: Any
    default: Any
    """`REQUIRED` if there is none."""

    @property
    def expects(self) -> str:
        """What it takes, in words."""
        if self.is_sheet:
            return f"a spreadsheet, or one cell of it as {self.name}.NAME.COLUMN"
        if self.among is not None:
            count = f"{self.among.count_in_words} names".strip()
            return f"a list of {count}" if self.is_list else "a name"
        return expectation(self.annotation)

    @property
    def among(self) -> Among | None:
        """The cards that it names, if it is such an option. Its value is then their names."""
        return among_of(self.annotation)

    @property
    def is_list(self) -> bool:
        """Whether it takes several values."""
        kind, arguments = parts_of(self.annotation)
        kinds = [parts_of(each)[0] for each in arguments] if kind is typing.Union else [kind]
        return any(each in COLLECTIONS for each in kinds)

    @property
    def is_sheet(self) -> bool:
        """Whether it is a sheet. It can then name any file to read, so never take it from a stranger."""
        return isinstance(self.default, Sheet)

    @property
    def default_text(self) -> str:
        """The default as it would be typed on a command line."""
        return "required" if self.default is REQUIRED else _as_typed(self.default)


def options_of(cls: type[Game]) -> dict[str, Option]:
    """Return the parameters of `__init__`, and those of a base's where it takes `**options`."""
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
                option = Option(parameter.name, annotation, parameter.default)
                if option.among is not None and option.default is not REQUIRED:
                    option = Option(option.name, annotation, names_in(option.default, option.is_list))
                found.setdefault(parameter.name, option)
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
            break
    return found


def _annotation_like(default: object) -> Any:
    known = isinstance(default, int | float | str | enum.Enum) or type(default) in (tuple, list, dict)
    return type(default) if known else Any


def _option_called(word: str, options: Mapping[str, Option]) -> str | None:
    folded = word.casefold().replace("-", "_")
    return word if word in options else next((name for name in options if name.casefold() == folded), None)


def is_sheet_option(cls: type[Game], key: str) -> bool:
    """Return whether `settle` would take text under this key for the name of a file."""
    options = options_of(cls)
    name = _option_called(key.strip(), options)
    return name is not None and options[name].is_sheet


def settle(cls: type[Game], given: Mapping[str, object] | None) -> dict[str, object]:
    """Return the options that differ from their defaults, checked and converted, and every sheet afresh."""
    if given is not None and not isinstance(given, Mapping):
        raise UsageError(f"`options` must be a mapping from names to values, not {quoted(given)}.")
    options = options_of(cls)
    raw: dict[str, object] = {}
    cells: dict[str, dict[str, object]] = {name: {} for name in options}
    for key, value in sorted((given or {}).items(), key=lambda item: str(item[0]).count(".")):
        head, *path = str(key).strip().split(".")
        name = _option_called(head, options)
        if name is None:
            hint = "Give it as the number of players." if head == "players" else suggest(head, options)
            raise UsageError(f"{cls.title or cls.__name__} has no option {quoted(head)}. {hint}")
        if isinstance(value, Address) and (path or not options[name].is_sheet):
            value = str(value)
        if path and options[name].is_sheet:
            cells[name][".".join(path)] = value
        else:
            raw[name] = _nested(raw.get(name, options[name].default), path, value, str(key))
    settled: dict[str, object] = {}
    for name, option in options.items():
        if option.is_sheet:
            settled[name] = _settled_sheet(option, raw.get(name, option.default), cells[name])
            if name in raw or cells[name]:
                _check_sheet_is_not_bypassed(cls, option, settled[name])
        elif name not in raw:
            if option.default is REQUIRED:
                raise UsageError(f"{cls.title or cls.__name__} needs the option `{name}`: {option.expects}.")
        elif not _is_default(raw[name], option):
            if option.among is not None:
                value = names_in(raw[name], option.is_list)
                if value is None and option.default is not None:
                    raise UsageError(f"The option `{name}` takes {option.expects}, not none.")
            else:
                value = convert(raw[name], option.annotation, name)
            if not _is_default(value, option):
                settled[name] = value
    return settled | _linked_sheets({name: rows for name, rows in settled.items() if isinstance(rows, Rows)})


def _linked_sheets(sheets: Mapping[str, Rows[Any]]) -> dict[str, Rows[Any]]:
    kinds = {rows.kind for rows in sheets.values()}
    for name, rows in sheets.items():
        for field, kind in rows.references.items():
            if kind not in kinds:
                raise RulesError(
                    f"`{rows.kind.__name__}.{field}` names a row of the sheet of `{kind.__name__}`, which no "
                    f"option holds. Make it an option's default, like `{name}`, so that records keep it."
                )
    return dict(zip(sheets, linked(list(sheets.values())), strict=True))


def _settled_sheet(option: Option, value: object, cells: Mapping[str, object]) -> Rows[Any]:
    sheet, name = option.default, option.name
    try:
        if isinstance(value, Mapping) and all(isinstance(row, Mapping) for row in value.values()):
            nested = {
                f"{row}.{field}": cell for row, fields in value.items() for field, cell in fields.items()
            }
            value, cells = sheet, {**nested, **cells}
        if isinstance(value, Sheet):
            value = value._read()
        elif isinstance(value, Address):
            value = sheet._read(value)
        elif is_address(value):
            raise UsageError(
                f"The option `{name}` is an address, which only the rules or the command line may name. "
                f"In a program of your own, give Sheet(address, {sheet.kind.__name__})."
            )
        elif isinstance(value, str | os.PathLike):
            value = sheet._read(_sheet_named(os.fspath(value), sheet.file))
        if isinstance(value, Rows) and value.kind is not sheet.kind:
            value = Rows.from_data(sheet.kind, value.values, value.file, name)
        elif isinstance(value, Sequence) and not isinstance(value, Rows):
            value = Rows.from_data(sheet.kind, value, sheet.file, name)
        if not isinstance(value, Rows):
            raise UsageError(f"The option `{name}` takes {option.expects}, not {quoted(value)}.")
        return value.changed(cells, name) if cells else value
    except PlaytableError:
        raise
    except Exception as error:
        raise fault_of(error) from error


def _check_sheet_is_not_bypassed(cls: type[Game], option: Option, rows: object) -> None:
    if (place := direct_use(cls, option.default)) and rows != option.default._read():
        raise UsageError(
            f"{place}: this reads {option.default} as it is now, and not the other cards that the option "
            f"`{option.name}` was given.\n    Read the parameter `{option.name}` in `__init__`, "
            "and keep what you need of it in attributes."
        )


def _sheet_named(text: str, usual: Path | Address) -> Path:
    """Return a sheet from the current folder, or failing that from beside the usual one."""
    path = Path(os.path.abspath(os.path.expanduser(text.replace("\0", ""))))
    if isinstance(usual, Address):
        return path
    beside = usual.parent / os.path.basename(path)
    return beside if text == beside.name and not os.path.exists(path) else path


def _nested(base: object, path: list[str], value: object, key: str) -> object:
    """Return `base` with the value put in at the end of a dotted path."""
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
    """Return every option's value. Plain data is copied, so that whoever gets it may change it."""
    values = {name: settled.get(name, option.default) for name, option in options_of(cls).items()}
    return {name: _detached(value) for name, value in values.items()}


def arguments_for(cls: type[Game], settled: Mapping[str, object]) -> dict[str, object]:
    """Return what `__init__` is called with: cards in place of sheets and of names, and no other default."""
    options = options_of(cls)
    # A tuple is what the compiler and views know, should the rules keep a sheet's cards as they are.
    given: dict[str, Any] = {name: _detached(value) for name, value in settled.items()}
    given |= cards_of_sheets({name: rows for name, rows in settled.items() if isinstance(rows, Rows)})
    for name, option in options.items():
        if option.among is not None and (names := given.get(name, option.default)) is not None:
            cards = option.among.cards_of(cls)
            cards = next(
                (given[each.name] for each in options.values() if each.is_sheet and each.default is cards),
                cards,
            )
            chosen = cards_named(name, names if option.is_list else [names], option.among, cards)
            given[name] = chosen if option.is_list else chosen[0]
    return given


def _detached(value: object) -> object:
    if type(value) in (dict, list, set, tuple) and fingerprint(value) is not None:
        try:
            return copy.deepcopy(value)
        except TypeError:
            return value
    return value


def as_json(value: object) -> Any:
    """Return an option's value as a record holds it, or raise TypeError if JSON has no form for it."""
    if isinstance(value, enum.Enum):
        return value.name
    if value is None or isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Rows):
        return as_json(value.values)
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
    """Return text that is equal for equal plain data, or None for other values."""
    try:
        return json.dumps(as_json(value))
    except (TypeError, ValueError, RecursionError):
        return None


def plain_options(options: Mapping[str, object]) -> dict[str, Any]:
    """Return the options that JSON has a form for, in that form."""
    return {name: as_json(value) for name, value in options.items() if fingerprint(value)}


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
