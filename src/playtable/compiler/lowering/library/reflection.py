"""The functions of the standard library that take an attribute's name."""

from __future__ import annotations

import ast
import dataclasses
import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any

from playtable.compiler.inference.classes import HAS_STRING_ENUMS
from playtable.compiler.inference.declarations import declarations_of
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering.core.builder import Builder, Label
from playtable.compiler.lowering.core.static_values import Operand, symbol
from playtable.compiler.lowering.values import (
    attributes,
    constants,
    conversions,
    merging,
    strings,
    subscripts,
    text,
    tuples,
    unions,
)
from playtable.compiler.prelude import is_prelude
from playtable.compiler.types import BOOL, STR, TEXT, Instance, present


@dataclasses.dataclass
class Name:
    """The name of an attribute: a string that may be chosen in play, between a fixed prefix and suffix."""

    middle: Value
    prefix: str = ""
    suffix: str = ""

    @staticmethod
    def of(cx: Builder, operand: Operand) -> Name:
        match operand:
            case ast.BinOp(ast.Constant(str(prefix)), ast.Add(), middle):
                return Name(cx.evaluate(middle), prefix)
            case ast.BinOp(middle, ast.Add(), ast.Constant(str(suffix))):
                return Name(cx.evaluate(middle), "", suffix)
            case ast.JoinedStr(parts):
                match [part for part in parts if isinstance(part, ast.FormattedValue)]:
                    case [ast.FormattedValue(middle, -1, None)]:
                        ends = (
                            str(part.value) if isinstance(part, ast.Constant) else ""
                            for part in (parts[0], parts[-1])
                        )
                        return Name(cx.evaluate(middle), *ends)
        return Name(cx.evaluate(operand))

    def switch(
        self, cx: Builder, holder: Value, use: Callable[[str], Value], if_missing: Value | None = None
    ) -> Value:
        """Lower `use` for each attribute of the holder that this may name, and take the one that it does."""
        middle = self.middle
        if unions.is_union(middle):
            return unions.split(
                cx,
                middle,
                lambda own: dataclasses.replace(self, middle=own).switch(cx, holder, use, if_missing),
            )
        if isinstance(middle, Const) and middle.type is STR:
            return use(f"{self.prefix}{middle.value}{self.suffix}")
        if present(middle.type) is TEXT:
            text.refuse_inspection(cx)
        of = present(holder.type)
        # How a member of a `StrEnum` is formatted depends on its class.
        is_formatted = bool(self.prefix or self.suffix) and cx.facts.get(HAS_STRING_ENUMS)
        if (
            present(middle.type) is not STR
            or is_formatted
            or not isinstance(of, Instance)
            or is_prelude(of.cls)
        ):
            cx.mismatch(
                "`getattr`, `setattr` and `hasattr` need an object of yours and a plain string.",
                "Keep the values in a dict instead.",
            )
        middle = conversions.assume_present(cx, middle, "the name of an attribute is made from None")
        merge = merging.Merge(cx, what="The attribute that this names")
        with cx.path():
            for name, wanted in self._candidates(cx, of):
                labels = Label(), Label()
                cx.branch(cx.emit(Op.IS, BOOL, middle, Const(wanted, STR)), *labels)
                with cx.path():
                    cx.enter(labels[0])
                    merge.add(use(name))
                cx.enter(labels[1])
            # A string that is cut out of another may name an attribute that is no candidate.
            may_be_unlisted = cx.facts.get(text.DERIVES) or cx.classes.builds_strings
            if if_missing is None or may_be_unlisted:
                cx.fail(cx.limit(AttributeError, "the object has no attribute of this name"))
            merge.add(if_missing)
        return merge.finish()

    def _candidates(self, cx: Builder, of: Instance) -> Iterator[tuple[str, str]]:
        """The attributes whose names the program's strings can make, each with the string that does."""
        names: set[str] = set()
        for exact in cx.classes.exact_types(of):
            names.update(dir(exact.cls))
            for base in exact.cls.__mro__:
                names.update(declarations_of(base).assigned, cx.facts.members(("stored on", base)))
        for name in sorted(names):
            middle = name.removeprefix(self.prefix).removesuffix(self.suffix)
            is_derived = (self.prefix or self.suffix) and (
                cx.facts.get(text.DERIVES) or cx.classes.builds_strings
            )
            is_built = any(
                name.startswith(it) or name.endswith(it) for it in cx.facts.members(strings.FRAGMENTS)
            )
            can_occur = len(middle) == 1 or is_derived or is_built or cx.facts.get(("string", middle))
            if f"{self.prefix}{middle}{self.suffix}" == name and can_occur:
                yield name, middle


def name_in(cx: Builder, name: Value) -> str:
    if not isinstance(name, Const) or name.type is not STR:
        cx.refuse(
            "This needs a name that is known when compiling.",
            "Keep the values in a dict instead.",
        )
    return str(name.value)


@functools.lru_cache(maxsize=None, typed=True)
def _getter(cls: Any, *keys: object) -> object:
    """Always the same one, since a function value's type is its identity."""
    return cls(*keys)


def make_getter(cx: Builder, cls: type, given: list[Value]) -> Value:
    keys = [key.value for key in given if isinstance(key, Const) and constants.is_comparable(key)]
    if len(keys) < len(given):
        cx.refuse(f"`{cls.__name__}` needs arguments that are known when compiling.", "Use a lambda.")
    return symbol(_getter(cls, *keys))


def call_getter(cx: Builder, getter: Any, value: Value) -> Value:
    """Call an `attrgetter` or an `itemgetter`."""

    def get(key: Any) -> Value:
        if isinstance(getter, operator.attrgetter):
            return functools.reduce(functools.partial(attributes.get, cx), key.split("."), value)
        container = conversions.unwrap(cx, value, TypeError, "'NoneType' object is not subscriptable")
        attributes.note_use_of_method(cx, container, "__getitem__")
        return subscripts.get_item(cx, container, constants.constant(cx, key))

    found = [get(key) for key in getter.__reduce__()[1]]
    return found[0] if len(found) == 1 else tuples.pack(cx, found)
