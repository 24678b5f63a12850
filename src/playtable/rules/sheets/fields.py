"""What a class of cards asks of a sheet's columns."""

from __future__ import annotations

import dataclasses
import inspect
import typing
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final

from playtable.compiler.live import hints_of
from playtable.compiler.source import place_of_class
from playtable.errors import RulesError
from playtable.rules.annotations import COLLECTIONS, parts_of
from playtable.rules.sheets.cells import is_supported

ROW_CLASSES: Final = weakref.WeakSet[type]()
"""Every class that a sheet fills."""


@dataclass(frozen=True)
class Field:
    """A parameter of a row's class, which one column fills."""

    name: str
    annotation: Any
    """What its cells hold. For a reference that is text, or a collection of it."""
    default: Any
    refers_to: type | None = None
    """The class of the rows that its cells name, if they do."""

    @property
    def is_required(self) -> bool:
        return self.default is inspect.Parameter.empty


def fields_of(kind: type) -> dict[str, Field]:
    """The parameters of the class that a cell can fill. Any other must have a default."""
    hints = hints_of(kind)
    if not dataclasses.is_dataclass(kind):
        hints |= hints_of(inspect.getattr_static(kind, "__init__"))
    try:
        parameters = list(inspect.signature(kind).parameters.values())
    except ValueError:
        parameters = []
    fields = {}
    for parameter in parameters:
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            annotation = hints.get(parameter.name, Any)
            referred: list[type] = []
            annotation = _with_names(annotation, referred)
            if is_supported(annotation) and len(set(referred)) <= 1:
                fields[parameter.name] = Field(parameter.name, annotation, parameter.default, *referred[:1])
            elif parameter.default is parameter.empty:
                raise _refusal(
                    kind,
                    f"a cell cannot fill `{kind.__name__}.{parameter.name}`. Annotate it as `int`, `float`, "
                    "`bool`, `str`, an enum, a `Literal` or the class of a `Sheet`, as a tuple of one of "
                    "these, or with `| None`.",
                )
    if not fields:
        raise _refusal(kind, f"`{kind.__name__}` has no fields for a sheet to fill. Make it a dataclass.")
    return fields


def _with_names(annotation: Any, referred: list[type]) -> Any:
    """Return an annotation with `str` for each class of rows, and add those classes to `referred`."""
    kind, arguments = parts_of(annotation)
    if isinstance(kind, type) and kind in ROW_CLASSES:
        referred.append(kind)
        return str
    if kind is typing.Union or kind in COLLECTIONS:
        before = len(referred)
        arguments = tuple(_with_names(each, referred) for each in arguments)
        if len(referred) > before:
            return kind[arguments]
    return annotation


def references_of(fields: Mapping[str, Field]) -> dict[str, type]:
    """Return the fields that name rows, each with the class of those rows."""
    return {name: field.refers_to for name, field in fields.items() if field.refers_to is not None}


def _refusal(kind: type, problem: str) -> RulesError:
    file, line = place_of_class(kind)
    return RulesError(f"{file}:{line}: {problem}" if file else problem)
