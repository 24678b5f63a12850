"""What a class of cards asks of a sheet's columns."""

from __future__ import annotations

import dataclasses
import inspect
from dataclasses import dataclass
from typing import Any

from playtable.compiler.live import hints_of
from playtable.compiler.source import place_of_class
from playtable.errors import RulesError
from playtable.rules.sheets.cells import is_supported


@dataclass(frozen=True)
class Field:
    """A parameter of a row's class, which one column fills."""

    name: str
    annotation: Any
    default: Any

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
            if is_supported(annotation):
                fields[parameter.name] = Field(parameter.name, annotation, parameter.default)
            elif parameter.default is parameter.empty:
                raise _refusal(
                    kind,
                    f"a cell cannot fill `{kind.__name__}.{parameter.name}`. Annotate it as `int`, `float`, "
                    "`bool`, `str`, an enum or a `Literal`, as a tuple of one of these, or with `| None`.",
                )
    if not fields:
        raise _refusal(kind, f"`{kind.__name__}` has no fields for a sheet to fill. Make it a dataclass.")
    return fields


def _refusal(kind: type, problem: str) -> RulesError:
    file, line = place_of_class(kind)
    return RulesError(f"{file}:{line}: {problem}" if file else problem)
