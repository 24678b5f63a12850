"""Truth, and tests of type."""

from __future__ import annotations

import enum
import types
import typing
from typing import Any

from playtable.compiler.inference.classes import INTS_AS_FLOATS, LOOKALIKES, MEMBERS_HELD_AS
from playtable.compiler.inference.hints import SCALARS, upcast
from playtable.compiler.inference.relations import join_all
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import FALSE, TRUE, Bundle, Stream, boolean, integer
from playtable.compiler.lowering.values import (
    conversions,
    enums,
    members,
    merging,
    mixtures,
    records,
    text,
    unions,
)
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.types import (
    BITS,
    BOOL,
    FLOAT,
    INT,
    NONE,
    STR,
    TEXT,
    WIDE,
    Array,
    Choice,
    Enumeration,
    Instance,
    Optional,
    Symbol,
    Tuple,
    Type,
    is_empty,
    is_flag,
    plain,
    present,
)

_PYTHON_CLASSES: dict[Type, type] = {of: cls for cls, of in SCALARS.items()} | {
    TEXT: str,
    BITS: int,
    WIDE: int,
}
_HELD_ALIKE: dict[Type, tuple[tuple[type, ...], tuple[type, ...]]] = {
    BOOL: ((object,), ()),
    INT: ((int,), (bool, enum.IntEnum)),
    WIDE: ((int,), (bool, enum.IntEnum)),
    FLOAT: ((int, float), (int, bool, enum.IntEnum)),
    STR: ((str,), (enum.StrEnum,)),
}
"""For each type that others widen to: the classes whose subclasses do, and the usual ones."""

STANDS_FOR = "a bool stands for"
"""The fact of which types `and` and `or` have reduced to their truth."""


def negated(cx: Builder, holds: Value) -> Value:
    return boolean(not holds.value) if isinstance(holds, Const) else cx.raw("not", BOOL, holds)


def is_none(cx: Builder, value: Value) -> Value:
    if isinstance(value, Const):
        return boolean(value.value is None and (value.type is NONE or isinstance(value.type, Optional)))
    if not isinstance(value.type, Optional):
        return boolean(value.type is NONE)
    return TRUE if is_empty(value.type.inner) else cx.emit(Op.IS_NONE, BOOL, value)


def is_always_true(cx: Builder, of: Type) -> bool:
    if isinstance(of, Instance):
        return not members.has_member(cx, of, "__bool__") and not members.has_member(cx, of, "__len__")
    if isinstance(of, Enumeration):
        return all(of.cls) and not is_flag(of)
    return isinstance(of, Symbol | Choice) or (isinstance(of, Tuple) and bool(of.items))


def truth(cx: Builder, value: Value) -> Value:
    of = value.type
    if of is BOOL:
        return value
    if unions.is_union(value):
        return unions.branches(cx, value, lambda own: truth(cx, own))
    if of is TEXT:
        text.refuse_inspection(cx)
    if isinstance(value, Stream) and value.may_be_container and not value.is_view:
        cx.refuse("This may be a container or a generator, which is always true.", "Make it a list.")
    if isinstance(value, Const) and not isinstance(present(of), Instance):
        return boolean(value.value)
    if isinstance(of, Optional):
        inner = of.inner
        return merging.either(
            cx,
            is_none(cx, value),
            lambda: FALSE,
            lambda: truth(cx, conversions.reinterpret(cx, value, inner)),
        )
    if of is INT:
        return cx.raw("ne", BOOL, value, integer(0))
    if of is WIDE:
        return negated(cx, cx.raw("wide.eq", BOOL, value, Const(0, WIDE)))
    if of is FLOAT:
        return cx.raw("une", BOOL, value, Const(0.0, FLOAT))
    if of is BITS:
        return cx.raw("bits.any", BOOL, value)
    if cx.classes.is_always_empty(of):
        return FALSE
    if isinstance(of, Instance):

        def by_length(own: Value) -> Value:
            return truth(cx, cx.call_method(own, "__len__", otherwise=lambda _: integer(1)))

        return truth(cx, cx.call_method(value, "__bool__", otherwise=by_length))
    if isinstance(of, Enumeration) and enums.own_method(of, "__bool__"):
        return cx.call_method(value, "__bool__")
    if plain(of) is not of or is_flag(of):
        return truth(cx, enums.value_of(cx, value))
    if (
        of is STR
        or isinstance(of, Tuple | Array)
        or isinstance(value, Bundle)
        or getattr(value, "is_view", False)
    ):
        return truth(cx, cx.call_function(len, value))
    return TRUE


def classes_in(cx: Builder, value: Value) -> tuple[type, ...] | Value:
    """The classes that the second argument of `isinstance` names, or the value if it is chosen in play."""
    if isinstance(value.type, Choice) and not isinstance(value, Const):
        return value
    pending: list[Any] = [value.value] if isinstance(value, Const) else [None]
    found = []
    while pending:
        thing = pending.pop()
        if isinstance(thing, tuple) or typing.get_origin(thing) in (typing.Union, types.UnionType):
            pending += thing if isinstance(thing, tuple) else typing.get_args(thing)
        elif isinstance(thing, type):
            found.append(thing)
        else:
            cx.refuse("This test needs classes that are known when compiling.", "Name them directly.")
    return tuple(found)


def python_class(value: Value) -> type:
    """The class that a value has in Python, if it is no object of the author's."""
    of = value.type
    if isinstance(of, Enumeration | Tuple | Instance):
        return of.cls
    if isinstance(of, Array) or isinstance(value, Bundle):
        return tuple
    if isinstance(of, Symbol):
        return type(of.thing)
    if isinstance(of, Choice) and isinstance(of.key, type):
        return type
    return _PYTHON_CLASSES.get(of, types.GeneratorType if isinstance(value, Stream) else types.FunctionType)


def _held_alike(of: Type, named: tuple[type, ...]) -> list[type]:
    """The other classes that a value of this type may have under CPython, with those among `named`."""
    bases, usual = _HELD_ALIKE.get(of, ((tuple,) if _is_plain_tuple(of) else (), ()))
    return [*usual, *(cls for cls in named if issubclass(cls, bases))]


def _is_plain_tuple(of: Type) -> bool:
    return isinstance(of, Array) or (isinstance(of, Tuple) and of.cls is tuple)


def is_exact(cx: Builder, of: Type) -> bool:
    """Whether a value is sure to be of this very class under CPython. If not, another mode may make it so."""
    mode, held = cx.worklist.mode, INT if of is WIDE else tuple if _is_plain_tuple(of) else of
    mode.could_keep_apart = True
    doubts = [(LOOKALIKES, held), (MEMBERS_HELD_AS, held), *([INTS_AS_FLOATS] if of is FLOAT else [])]
    return mode.keeps_numbers_apart and not any(map(cx.facts.get, doubts))


def refuse_if_widened(cx: Builder, value: Value) -> None:
    """Refuse the author's question about the class of a value that may have lost its own."""
    of = value.type
    is_widened = of in _HELD_ALIKE or _is_plain_tuple(of)
    if cx.frame.is_authors and (
        cx.facts.members(STANDS_FOR) if of is BOOL else is_widened and not is_exact(cx, of)
    ):
        cx.refuse(
            f"This asks for the class of a {of}, and compiled code holds that alike with its relatives.",
            "Keep to one class, or say what a value is in an attribute of its own.",
        )


def is_instance(
    cx: Builder, value: Value, classes: tuple[type, ...] | Value
) -> tuple[Value, Type | None, Type | None]:
    """Whether a value is of these classes, and its type if so and if not."""
    of = value.type
    if isinstance(classes, Value):
        return members.over_choices(cx, classes, lambda cls: is_instance(cx, value, (cls,))[0]), None, None
    if isinstance(of, Optional):
        takes_none = issubclass(type(None), classes)
        narrowed: list[Type | None] = [None]

        def test_present() -> Value:
            holds, if_so, _ = is_instance(cx, conversions.reinterpret(cx, value, of.inner), classes)
            narrowed[0] = None if takes_none else if_so or of.inner
            return holds

        holds = merging.either(cx, is_none(cx, value), lambda: boolean(takes_none), test_present)
        return holds, narrowed[0], of.inner if takes_none else None
    if unions.is_union(value):
        return unions.is_instance(cx, value, classes)
    if records.is_record(value):
        return boolean(issubclass(dict, classes) or issubclass(Dict, classes)), None, None
    if mixtures.is_mixture(value):
        return mixtures.is_instance(cx, value, classes), None, None
    if not isinstance(of, Instance) or is_prelude(of.cls):
        cls = python_class(value)
        if any(issubclass(each, classes) != issubclass(cls, classes) for each in _held_alike(of, classes)):
            refuse_if_widened(cx, value)
        if isinstance(value, Stream) and value.may_be_container:
            cx.refuse("This may be a container or a generator.", "Make it a list.")
        return (
            boolean(issubclass(cls, classes) or issubclass(getattr(cls, "stands_for", cls), classes)),
            None,
            None,
        )
    groups = members.grouped(cx, of, lambda exact: issubclass(exact.cls, classes))
    holds = members.switch(cx, value, groups, boolean)
    if len(groups) == 1 and False in groups:
        return holds, None, None
    if_so = upcast(groups[True][0], classes[0]) if len(classes) == 1 else join_all(groups[True])
    is_narrower = isinstance(if_so, Instance) and of.cls in if_so.cls.__mro__
    return holds, if_so if is_narrower else None, None
