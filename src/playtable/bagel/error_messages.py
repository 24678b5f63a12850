"""Pydantic's findings, reworded for someone who is looking at the file."""

from __future__ import annotations

import re
from typing import Any

from pydantic_core import ErrorDetails

from playtable.bagel.model.context import Context
from playtable.bagel.problems import JsonPath, Problem, misspelt, quoted

_WANTED = {
    "bool_type": "true or false",
    "dict_type": "an object",
    "model_type": "an object",
    "int_type": "a whole number",
    "string_type": "text",
    "tuple_type": "a list",
}


def complaint(detail: ErrorDetails, root: Any, context: Context) -> Problem | None:
    """The problem to report, or None if it follows from one that is reported anyway."""
    kind, found, extra = detail["type"], detail["input"], detail.get("ctx", {})
    if kind == "missing":
        key = str(detail["loc"][-1])
        if context.hints_left > 0 and any(misspelt(other, [key]) for other in found):
            return None
        return Problem(_as_written(detail["loc"][:-1], root), f'"{key}" is missing.')
    path = _as_written(detail["loc"], root)
    if kind == "value_error":
        return Problem(path, str(extra["error"]))
    if kind == "literal_error":
        return Problem(path, context.unknown("value", found, re.findall(r"'(\w+)'", extra["expected"])))
    if kind in _WANTED:
        return Problem(path, f"expected {_WANTED[kind]}, but found {_described(found)}.")
    if kind == "greater_than_equal":
        return Problem(path, f"this must be at least {extra['ge']:,}, not {quoted(found)}.")
    if kind == "less_than_equal":
        return Problem(path, f"this may be at most {extra['le']:,}, not {quoted(found)}.")
    if kind == "recursion_loop":
        return Problem(path[:6], "this is nested too deeply.")
    return Problem(path, detail["msg"])


def _as_written(location: JsonPath, data: Any) -> JsonPath:
    """A location without the steps that expanding shorthands and choosing among models have added."""
    path: list[str | int] = []
    for step in location:
        in_list = isinstance(data, list) and isinstance(step, int) and step < len(data)
        if in_list or (isinstance(data, dict) and step in data):
            path.append(step)
            data = data[step]
    return tuple(path)


def _described(value: object) -> str:
    return "an object" if isinstance(value, dict) else "a list" if isinstance(value, list) else quoted(value)
