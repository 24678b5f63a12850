"""`raise`, `assert` and `try`."""

from __future__ import annotations

import ast
import functools
from collections.abc import Sequence
from typing import NoReturn

from playtable.compiler import memory_map
from playtable.compiler.inference.facts import Retry
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.live import is_foreign
from playtable.compiler.lowering.core.builder import Builder, Label
from playtable.compiler.lowering.core.routines import source_of
from playtable.compiler.lowering.core.static_values import Arguments, integer, shared
from playtable.compiler.lowering.syntax import (
    branching,
    calls,
    expressions,
    statements,
)
from playtable.compiler.lowering.values import (
    construction,
    conversions,
    generators,
    merging,
    narrowing,
    text,
)
from playtable.compiler.prelude.raw import Limit
from playtable.compiler.program_key import is_library
from playtable.compiler.types import INT, NONE, Instance

_READ = "exceptions whose attributes are read"
"""The fact of which classes are. Only for those is an object made when they are raised."""


def _exception_classes(cx: Builder, node: ast.expr) -> tuple[type[BaseException], ...]:
    found = expressions.lower(cx, node)
    classes = found.value if isinstance(found, Const) else None
    classes = classes if isinstance(classes, tuple) else (classes,)
    if not all(isinstance(cls, type) and issubclass(cls, BaseException) for cls in classes):
        cx.refuse("This needs an exception class that is known when compiling.", "Name the class directly.")
    return classes


def _message(arguments: Sequence[ast.expr]) -> str:
    """The message as it was written. The real one comes from running the failing move under CPython."""
    match arguments:
        case [ast.Constant(value=str(message)), *_]:
            return message
    return ", ".join(map(source_of, arguments))


def lower_raise(cx: Builder, node: ast.Raise) -> NoReturn:
    if node.exc is None:
        if not cx.frame.caught:
            cx.refuse("A bare `raise` is outside any `except` here.", "Name the exception.")
        _reraise(cx, *cx.frame.caught[-1])
    named, arguments = (node.exc.func, node.exc.args) if isinstance(node.exc, ast.Call) else (node.exc, [])
    exception = _exception_classes(cx, named)[0]
    if exception is Limit:
        cx.fail(cx.limit(_exception_classes(cx, arguments[0])[0], _message(arguments[1:])))
    is_read = issubclass(exception, tuple(cx.facts.members(_READ)))
    has_init = any("__init__" in vars(base) for base in exception.__mro__ if not is_foreign(base))
    if is_read:
        given = (
            calls.arguments_of(cx, node.exc) if isinstance(node.exc, ast.Call) and has_init else Arguments()
        )
        made = construction.construct(cx, exception, given, None)
        cx.raw("store64", NONE, integer(memory_map.RAISED), cx.raw("address", INT, made))
    if cx.frame.is_authors and not (is_read and has_init):
        for argument in [*arguments, *(each.value for each in getattr(node.exc, "keywords", ()))]:
            text.skim(cx, argument)
    cx.fail(cx.site(exception, _message(arguments)))


def lower_assert(cx: Builder, node: ast.Assert) -> None:
    if __debug__:
        holds, fails = Label(), Label()
        branching.branch_on(cx, node.test, holds, fails)
        with cx.path():
            cx.enter(fails)
            if node.msg is not None and cx.frame.is_authors:
                text.skim(cx, node.msg)
            cx.fail(cx.site(AssertionError, _message([node.msg] if node.msg else [])))
        cx.enter(holds)


def _try_finally(cx: Builder, node: ast.Try) -> None:
    """The closing steps are lowered once for each way out."""
    frame, outer = cx.frame, cx.handler
    if frame.routine is not None and frame.routine.scope.is_generator:
        cx.refuse("`finally` cannot be compiled in a generator.", "Return a list instead.")
    returns, loops = frame.returns, frame.loops
    assert returns is not None
    handler, after, broken, continued = Label(), Label(), Label(), Label()
    early = merging.Merge(cx, returns.expected, returns.what)
    frame.returns, frame.loops = early, [(broken, continued)]
    with cx.path():
        cx.handler = handler
        if node.handlers:
            _try(cx, node)
        else:
            statements.lower_all(cx, node.body)
        cx.jump(after)
    frame.returns, frame.loops = returns, loops
    for position, value in early.ends:
        with cx.path():
            position.resume()
            cx.handler = outer
            held = conversions.at_run_time(cx, value)
            statements.lower_all(cx, node.finalbody)
            returns.add(shared(held))
    for start, end in zip((broken, continued), loops[-1] if loops else (), strict=False):
        statements.run_from(cx, start, node.finalbody, end)
    with cx.path():
        cx.enter(handler)
        narrowing.forget_all(cx)
        failure = cx.emit(Op.CAUGHT, INT)
        # A limit passes by, since the closing steps could return, and so swallow it.
        cx.catch(failure, (BaseException,))
        raised = _raised(cx)
        statements.lower_all(cx, node.finalbody)
        _reraise(cx, failure, raised)
    cx.enter(after)
    statements.lower_all(cx, node.finalbody)


def _try(cx: Builder, node: ast.Try) -> None:
    outer, handler, after = cx.handler, Label(), Label()
    with cx.path():
        cx.handler = handler
        statements.lower_all(cx, node.body)
        cx.handler = outer
        statements.lower_all(cx, node.orelse)
        cx.jump(after)
    with cx.path():
        cx.enter(handler)
        narrowing.forget_all(cx)
        failure = cx.emit(Op.CAUGHT, INT)
        raised = _raised(cx)
        for clause in node.handlers:
            classes = (BaseException,) if clause.type is None else _exception_classes(cx, clause.type)
            if (
                issubclass(StopIteration, classes) != issubclass(RuntimeError, classes)
                and cx.frame.is_authors
            ):
                cx.facts.set(generators.CATCHES_STOP, True)
            matched, unmatched = Label(), Label()
            cx.terminate(Op.CATCH, failure, to=[matched, unmatched], detail=classes)
            cx.frame.caught.append((failure, raised))
            names = cx.frame.exceptions
            read = functools.partial(_read_exception, cx, clause.name, classes, raised)
            cx.frame.exceptions = {**names, clause.name: read}
            statements.run_from(cx, matched, clause.body, after)
            cx.frame.exceptions = names
            cx.frame.caught.pop()
            cx.enter(unmatched)
        cx.reraise(failure)
    cx.enter(after)


def lower_try(cx: Builder, node: ast.Try) -> None:
    if cx.frame.is_authors:
        cx.facts.set(generators.CATCHES, True)
    (_try_finally if node.finalbody else _try)(cx, node)


def _raised(cx: Builder) -> Value | None:
    """The address of the exception that was last raised, in a program that makes objects of any."""
    return cx.raw("load64", INT, integer(memory_map.RAISED)) if cx.facts.members(_READ) else None


def _reraise(cx: Builder, failure: Value, raised: Value | None) -> NoReturn:
    if raised is not None:
        cx.raw("store64", NONE, integer(memory_map.RAISED), raised)
    cx.reraise(failure)


def _read_exception(cx: Builder, name: str | None, classes: tuple[type, ...], raised: Value | None) -> Value:
    cls, *others = classes
    if others or is_foreign(cls) or is_library(cls) or cx.is_in_text:
        cx.refuse(
            f"`{name}` is an exception, and compiled code reads only those of one class of yours.",
            "Catch a class whose `__init__` keeps what you need, or use it only in a log line.",
        )
    cx.facts.add(_READ, cls)
    if raised is None:
        raise Retry
    return cx.raw("trunc", Instance(cls, ()), raised)
