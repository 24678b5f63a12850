"""Primitives that reduce values and text to 64-bit digests, in either engine.

Equal values have equal digests within one process and one engine. Only a small integer has the same digest
everywhere, which is the integer itself. So compare digests, but never store them or order by them.

A program whose root has a true `digests_text` holds each text that is made during play as a digest of the
values that it mentions, and works out its `Shown` arguments in the same way.
"""

from __future__ import annotations

import enum
import zlib
from collections.abc import Collection
from typing import Any, Protocol

from playtable.compiler.live import attributes_of, is_foreign
from playtable.compiler.primitives import Constant


class FieldVisitor(Protocol):
    def visit_field(self, value: Any, key: int, name: int, field: int) -> int:
        """Return a digest of an attribute. `name` and `field` are `name_code` and `field_code` of it."""


def name_code(name: str) -> int:
    """Return a number for a name, the same in both engines."""
    return zlib.crc32(name.encode())


def field_code(cls: type, name: str) -> int:
    """Return a number for an attribute of exactly this class."""
    return name_code(f"{cls.__qualname__}.{name}")


def is_record_class(cls: type) -> bool:
    """Whether objects of a class are told apart by their attributes."""
    return not is_foreign(cls) and not issubclass(cls, Constant | enum.Enum)


def keeps_text() -> bool:
    """Whether `Shown` arguments have values: under CPython, and in a program that digests text."""
    return True


def combine(first: int, second: int) -> int:
    """Return a digest of two digests, in that order."""
    return hash((first, second, second == -1))  # CPython hashes -1 and -2 alike.


def atom_digest(value: Any) -> int:
    """Return a digest of a number, text, an enum member or a constant. Anything else gives 0."""
    if isinstance(value, enum.Enum) and not isinstance(value, int | str):
        return hash((type(value), value))
    if isinstance(value, int) and -(1 << 63) <= value < 1 << 63:
        return int(value)
    if isinstance(value, int | float | str):
        return hash(value)
    return id(value) if isinstance(value, Constant | type) else 0


def has_fields(value: Any) -> bool:
    """Whether a value is an object that `visit_fields` can look into. Compiled, this is a constant."""
    return is_record_class(type(value)) and not isinstance(value, type)


def visit_fields(value: Any, visitor: FieldVisitor, key: int, ignored: Collection[str]) -> int:
    """Visit an object's public attributes, and return a digest of its class and of what the visits return.

    Compiled, `ignored` must be a constant, and attributes that cannot be compiled are passed over.
    """
    cls = type(value)
    digest = name_code(cls.__qualname__)
    for name, held in attributes_of(value).items():
        if not name.startswith("_") and name not in ignored:
            code = name_code(name)
            digest ^= combine(code, visitor.visit_field(held, key, code, field_code(cls, name)))
    return digest
