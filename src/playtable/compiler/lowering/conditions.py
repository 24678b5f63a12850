"""Truth, tests of type, and what they tell about a variable."""

from __future__ import annotations

import ast
import types
import typing
from typing import Any

from playtable.compiler.inference.hints import SCALARS, upcast
from playtable.compiler.inference.relations import join_all
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering import (
    calls,
    comparisons,
    conversions,
    enums,
    expressions,
    members,
    merging,
    mixtures,
    narrowing,
    records,
    text,
    variables,
)
from playtable.compiler.lowering.bindings import Variable
from playtable.compiler.lowering.builder import Builder, Label
from playtable.compiler.lowering.values import FALSE, TRUE, Bundle, Stream, boolean, integer
from playtable.compiler.prelude import is_prelude
from playtable.compiler.types import (
    BITS,
    BOOL,
    FLOAT,
    INT,
    NONE,
    STR,
    TEXT,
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

_PYTHON_CLASSES: dict[Type, type] = {of: cls for cls, of in SCALARS.items()} | {TEXT: str, BITS: int}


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
    if of is TEXT:
        text.refuse_inspection(cx)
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
    if of is FLOAT:
        return cx.raw("une", BOOL, value, Const(0.0, FLOAT))
    if of is BITS:
        return cx.raw("bits.any", BOOL, value)
    if cx.classes.is_always_empty(of):
        return FALSE
    if isinstance(of, Instance):

        def by_length(own: Value) -> Value:
            return truth(cx, calls.call_method(cx, own, "__len__", otherwise=lambda _: integer(1)))

        return truth(cx, calls.call_method(cx, value, "__bool__", otherwise=by_length))
    if isinstance(of, Enumeration) and enums.own_method(of, "__bool__"):
        return calls.call_method(cx, value, "__bool__")
    if plain(of) is not of or is_flag(of):
        return truth(cx, enums.value_of(cx, value))
    if (
        of is STR
        or isinstance(of, Tuple | Array)
        or isinstance(value, Bundle)
        or getattr(value, "is_view", False)
    ):
        return truth(cx, calls.call_function(cx, len, value))
    return TRUE


def branch_on(
    cx: Builder, node: ast.expr, if_true: Label, if_false: Label, *, keep: bool = False
) -> Value | None:
    """Jump by a test, narrowing variables on the way. With `keep`, return its value unless that is a bool."""
    frame = cx.frame
    outer, frame.node = frame.node, node
    value = None
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        branch_on(cx, node.operand, if_false, if_true)
    elif isinstance(node, ast.BoolOp) and not keep:
        with cx.path():
            for operand in node.values[:-1]:
                more = Label()
                branch_on(
                    cx, operand, *((if_true, more) if isinstance(node.op, ast.Or) else (more, if_false))
                )
                cx.enter(more)
            branch_on(cx, node.values[-1], if_true, if_false)
    elif isinstance(node, ast.Compare):
        _branch_on_comparison(cx, node, if_true, if_false)
    elif isinstance(node, ast.Call) and _is_isinstance(cx, node):
        subject = expressions.lower(cx, node.args[0])
        holds, *narrowed = is_instance(cx, subject, classes_in(cx, expressions.lower(cx, node.args[1])))
        branch_narrowing(cx, holds, subject_variable(cx, node.args[0]), narrowed, (if_true, if_false))
    else:
        value = expressions.lower(cx, node)
        narrowed = [present(value.type) if isinstance(value.type, Optional) else None, None]
        _branch_on_presence(cx, truth(cx, value), node, narrowed, (if_true, if_false))
    frame.node = outer
    return value


def _is_isinstance(cx: Builder, node: ast.Call) -> bool:
    is_named = isinstance(node.func, ast.Name) and node.func.id == "isinstance"
    return is_named and len(node.args) == 2 and variables.find(cx.frame, "isinstance") is None


def subject_variable(cx: Builder, node: ast.expr) -> Variable | None:
    named = node.target if isinstance(node, ast.NamedExpr) else node
    return variables.find(cx.frame, named.id) if isinstance(named, ast.Name) else None


def branch_narrowing(
    cx: Builder,
    holds: Value,
    variable: Variable | None,
    narrowed: list[Type | None],
    labels: tuple[Label, Label],
) -> None:
    environment = cx.environment
    counts = [len(label.incoming) for label in labels]
    cx.branch(holds, *labels)
    for label, count, to in zip(labels, counts, narrowed, strict=True):
        if len(label.incoming) > count and to is not None and not is_empty(to):
            label.incoming[-1] = variables.narrowed(environment, variable, to)


def _branch_on_presence(
    cx: Builder, holds: Value, subject: ast.expr, narrowed: list[Type | None], labels: tuple[Label, Label]
) -> None:
    counts = [len(label.incoming) for label in labels]
    branch_narrowing(cx, holds, subject_variable(cx, subject), narrowed, labels)
    for label, count, to in zip(labels, counts, narrowed, strict=True):
        if len(label.incoming) > count and to not in (None, NONE):
            label.incoming[-1] = narrowing.noting_presence(cx, label.incoming[-1], subject)


def _branch_on_comparison(cx: Builder, node: ast.Compare, if_true: Label, if_false: Label) -> None:
    left = expressions.lower(cx, node.left)
    with cx.path():
        for op, operand in zip(node.ops[:-1], node.comparators, strict=False):
            right, more = expressions.lower(cx, operand), Label()
            cx.branch(truth(cx, comparisons.compare(cx, op, left, right)), more, if_false)
            cx.enter(more)
            left = right
        op, right = node.ops[-1], expressions.lower(cx, node.comparators[-1])
        narrowed: list[Type | None] = [None, None]
        if len(node.ops) == 1 and right.type is NONE and isinstance(left.type, Optional):
            if isinstance(op, ast.Is | ast.Eq):
                narrowed = [NONE, left.type.inner]
            elif isinstance(op, ast.IsNot | ast.NotEq):
                narrowed = [left.type.inner, NONE]
        holds = truth(cx, comparisons.compare(cx, op, left, right))
        _branch_on_presence(cx, holds, node.left, narrowed, (if_true, if_false))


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
    if records.is_record(value):
        return boolean(issubclass(dict, classes)), None, None
    if mixtures.is_mixture(value):
        return mixtures.is_instance(cx, value, classes), None, None
    if not isinstance(of, Instance) or is_prelude(of.cls):
        cls = python_class(value)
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
