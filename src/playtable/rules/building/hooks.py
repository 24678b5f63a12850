"""The functions that an author hands over: which version to call, and whether it can be called."""

from __future__ import annotations

import inspect
import types
from typing import Any, TypeVar

F = TypeVar("F")


def as_overridden(cls: type, function: F) -> F:
    """Return the function to call for a hook: for a method or a property, the version that this class has."""
    found: Any = function
    if isinstance(found, types.MethodType) and isinstance(found.__self__, cls):
        found = found.__func__
    if (attribute := attribute_of(cls, found)) is not None:
        found = getattr(cls, attribute)
    if isinstance(found, property):
        found = found.fget
    result: F = found
    return result


def attribute_of(cls: type, member: object) -> str | None:
    """Return the name under which a class, or one of its bases, holds this function or property."""
    if callable(member) or isinstance(member, property):
        for base in cls.__mro__:
            for attribute, value in vars(base).items():
                if value is member:
                    return attribute
    return None


def unfit(function: object, count: int = 1) -> str | None:
    """Return why this cannot be called with `count` arguments in any copy of a game, or None if it can."""
    if not callable(function):
        return f"it is {function!r}"
    name = getattr(function, "__name__", "it")
    if isinstance(function, types.MethodType) and not isinstance(function.__self__, type):
        return f"`{name}` belongs to one {type(function.__self__).__name__}"
    try:
        signature = inspect.signature(function)
    except ValueError:
        return None
    try:
        signature.bind(*[None] * count)
    except TypeError:
        return f"`{name}` takes ({', '.join(signature.parameters)})"
    return None
