"""A piece of Python with the type of what it yields, and the conversions between types."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from playtable.bagel.runtime import constant

if TYPE_CHECKING:
    from playtable.bagel.translation.module import Module


class Type(enum.Enum):
    KNOWN = enum.auto()
    """JSON that is known when translating. It has no text until it is converted."""
    BUNDLE = enum.auto()
    """An object or list whose parts are translated only if a path reaches them."""
    BOOL = enum.auto()
    INT = enum.auto()
    FLOAT = enum.auto()
    SEAT = enum.auto()
    """Text to the language, and an `int` to Python."""
    SEATS = enum.auto()
    ENTITY = enum.auto()
    MAYBE = enum.auto()
    """An entity or null."""
    ENTITIES = enum.auto()
    LINES = enum.auto()
    """The matches of a sequence, each a list of cells. It lasts only until a path has been followed."""
    VALUE = enum.auto()


ANNOTATIONS = {
    Type.BOOL: "bool",
    Type.INT: "int",
    Type.FLOAT: "float",
    Type.SEAT: "int",
    Type.SEATS: "list[int]",
    Type.ENTITY: "Entity",
    Type.MAYBE: "Entity | None",
    Type.ENTITIES: "list[Entity]",
    Type.LINES: "list[list[Entity]]",
    Type.VALUE: "Value",
}
NUMERIC = (Type.INT, Type.FLOAT)
_BOXES = {
    Type.BOOL: "truth({})",
    Type.INT: "number({})",
    Type.FLOAT: "number({})",
    Type.SEAT: "seat_text({})",
    Type.SEATS: "list_of([seat_text(each) for each in {}])",
    Type.ENTITY: "reference({})",
    Type.MAYBE: "reference({})",
    Type.ENTITIES: "references({})",
    Type.LINES: "boxed_lines({})",
    Type.VALUE: "{}",
}
_SMALL = 1 << 31


@dataclass(frozen=True)
class Code:
    """`text` can stand anywhere without more brackets."""

    text: str
    type: Type
    data: Any = None
    parts: Mapping[str | int, Callable[[], Code]] | None = None
    is_list: bool = False

    @property
    def is_null(self) -> bool:
        return self.type is Type.KNOWN and self.data is None


def known(data: Any) -> Code:
    return Code("", Type.KNOWN, data)


NULL = known(None)


def _given(code: Code) -> Callable[[], Code]:
    return lambda: code


def bundle(parts: Mapping[str, Code]) -> Code:
    if all(part.type is Type.KNOWN for part in parts.values()):
        return known({key: part.data for key, part in parts.items()})
    return Code("", Type.BUNDLE, parts={key: _given(part) for key, part in parts.items()})


def listing(items: list[Code]) -> Code:
    if all(item.type is Type.KNOWN for item in items):
        return known([item.data for item in items])
    return Code("", Type.BUNDLE, parts=dict(enumerate(map(_given, items))), is_list=True)


def parts_in(code: Code) -> int:
    """How many items, at any depth, are written out wherever this is used."""
    if code.parts is not None:
        return sum(1 + parts_in(part()) for part in code.parts.values())
    items = code.data.values() if isinstance(code.data, dict) else code.data
    return sum(1 + parts_in(known(item)) for item in items) if isinstance(code.data, list | dict) else 0


def natural(code: Code) -> Code:
    """A known number or truth as plain Python."""
    if code.type is Type.KNOWN and isinstance(code.data, bool):
        return Code(repr(code.data), Type.BOOL)
    if code.type is Type.KNOWN and isinstance(code.data, int | float):
        if isinstance(code.data, int) and abs(code.data) < _SMALL:
            return Code(f"({code.data:d})", Type.INT)
        return Code(_float(float(code.data)), Type.FLOAT)
    return code


def _float(amount: float) -> str:
    return "(" + repr(amount).replace("nan", "NAN").replace("inf", "INFINITY") + ")"


def as_value(module: Module, code: Code) -> str:
    if code.type is Type.KNOWN:
        return module.value(code.data)
    if code.parts is None:
        return _BOXES[code.type].format(code.text)
    items = ", ".join(as_value(module, part()) for part in code.parts.values())
    if code.is_list:
        return f"list_of([{items}])"
    return f"object_of({module.keys([str(key) for key in code.parts])}, [{items}])"


def concrete(module: Module, code: Code) -> Code:
    """The same, in a type that a variable can have."""
    code = natural(code)
    return code if code.type in ANNOTATIONS else Code(as_value(module, code), Type.VALUE)


def as_number(module: Module, code: Code) -> Code:
    code = natural(code)
    if code.type in NUMERIC:
        return code
    if code.type is Type.KNOWN:
        return Code(_float(constant(code.data).number), Type.FLOAT)
    if code.type in (Type.SEAT, Type.BOOL):
        return Code(code.text if code.type is Type.SEAT else f"int({code.text})", Type.INT)
    return Code(f"{as_value(module, code)}.number", Type.FLOAT)


def as_float(module: Module, code: Code) -> str:
    if code.type is Type.KNOWN:
        return _float(constant(code.data).number)
    amount = as_number(module, code)
    return amount.text if amount.type is Type.FLOAT else f"float({amount.text})"


def as_count(module: Module, code: Code) -> str:
    amount = as_number(module, code)
    return amount.text if amount.type is Type.INT else f"calc.count_of({amount.text})"


def as_truth(module: Module, code: Code) -> str:
    if code.type is Type.KNOWN:
        return repr(constant(code.data).is_true)
    forms = {
        Type.BOOL: "{}",
        Type.INT: "({} != 0)",
        Type.FLOAT: "is_nonzero({})",
        Type.MAYBE: "({} is not None)",
        Type.VALUE: "{}.is_true",
    }
    return forms.get(code.type, "True").format(code.text)


def as_entity(code: Code) -> Code:
    """An `ENTITY`, a `MAYBE`, or null if it can never be one."""
    if code.type in (Type.ENTITY, Type.MAYBE):
        return code
    if code.type is Type.BUNDLE and code.text:
        return Code(code.text, Type.ENTITY)
    return Code(f"{code.text}.entity", Type.MAYBE) if code.type is Type.VALUE else NULL


def all_of(tests: list[str]) -> str:
    if "False" in tests:
        return "False"
    tests = [test for test in tests if test != "True"]
    return f"({' and '.join(tests)})" if len(tests) > 1 else tests[0] if tests else "True"


def any_of(tests: list[str]) -> str:
    if "True" in tests:
        return "True"
    tests = [test for test in tests if test != "False"]
    return f"({' or '.join(tests)})" if len(tests) > 1 else tests[0] if tests else "False"


def negated(test: str) -> str:
    return {"True": "False", "False": "True"}.get(test, f"(not {test})")
