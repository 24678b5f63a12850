"""Statements, by kind of node."""

from __future__ import annotations

import ast
import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering.core.builder import Builder, DeadEnd, Label
from playtable.compiler.lowering.core.routines import source_of
from playtable.compiler.lowering.core.static_values import NOTHING, shared
from playtable.compiler.lowering.syntax import branching, commuting, expressions, patterns, targets
from playtable.compiler.lowering.values import (
    attributes,
    constants,
    conversions,
    fixed_order,
    generators,
    iteration,
    merging,
    narrowing,
    text,
    variables,
)
from playtable.compiler.prelude.raw import Limit
from playtable.compiler.prelude.sets import FrozenSet
from playtable.compiler.types import INT, present

_REFUSED: dict[type, tuple[str, str]] = {
    ast.With: ("`with`", "Do the opening and closing steps yourself."),
    ast.AsyncFunctionDef: ("`async`", "Use a plain function. To wait for a player, call `self.choose`."),
    ast.ClassDef: ("A class inside a function", "Move it to the top of the module."),
}


def lower_all(cx: Builder, body: Sequence[ast.stmt]) -> None:
    for statement in body:
        cx.frame.node = statement
        _lower(cx, statement)


def _lower(cx: Builder, node: ast.stmt) -> None:
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Pass() | ast.Nonlocal() | ast.Global():
            pass
        case ast.Expr():
            expressions.lower(cx, node.value)
        case ast.Assign():
            value = expressions.lower(cx, node.value, targets.expected_type(cx, node.targets[0]))
            for target in node.targets:
                targets.assign(cx, target, value if len(node.targets) == 1 else shared(value))
        case ast.AnnAssign():
            _annotated(cx, node)
        case ast.AugAssign():
            targets.update(cx, node)
            narrowing.after_call(cx)
        case ast.If():
            _if(cx, node)
        case ast.Return():
            returns = cx.frame.returns
            assert returns is not None
            returns.add(
                NOTHING if node.value is None else expressions.lower(cx, node.value, returns.expected)
            )
            raise DeadEnd
        case ast.For():
            _for(cx, node)
        case ast.While():
            _while(cx, node)
        case ast.Break() | ast.Continue():
            cx.jump(cx.frame.loops[-1][isinstance(node, ast.Continue)])
            raise DeadEnd
        case ast.Raise():
            _raise(cx, node)
        case ast.Assert():
            _assert(cx, node)
        case ast.Try():
            (_try_finally if node.finalbody else _try)(cx, node)
        case ast.Import() | ast.ImportFrom():
            _import(cx, node)
        case ast.Match():
            narrowing.forget_all(cx)
            patterns.lower_match(cx, node)
        case ast.Delete():
            for target in node.targets:
                targets.delete(cx, target)
            narrowing.forget_all(cx)
        case ast.FunctionDef():
            if node.decorator_list:
                cx.refuse(
                    "A local function with a decorator cannot be compiled.",
                    "Move it to the top of the module.",
                )
            variables.assign(cx, node.name, expressions.local_function(cx, node))
        case _:
            what, remedy = _REFUSED.get(type(node), ("This statement", "Write it in a plainer form."))
            cx.refuse(f"{what} cannot be compiled.", remedy)


def _annotated(cx: Builder, node: ast.AnnAssign) -> None:
    declared = cx.frame.reader.type_of(source_of(node.annotation))
    if isinstance(node.target, ast.Name) and declared is not None:
        cx.frame.declared[node.target.id] = declared
    if node.value is not None:
        targets.assign(cx, node.target, expressions.lower(cx, node.value, declared))


def run_from(cx: Builder, start: Label, body: Sequence[ast.stmt], end: Label) -> None:
    with cx.path():
        cx.enter(start)
        lower_all(cx, body)
        cx.jump(end)


def _if(cx: Builder, node: ast.If) -> None:
    then, otherwise, after = Label(), Label(), Label()
    branching.branch_on(cx, node.test, then, otherwise)
    run_from(cx, then, node.body, after)
    run_from(cx, otherwise, node.orelse, after)
    cx.enter(after)


def _while(cx: Builder, node: ast.While) -> None:
    inside, again, exhausted, after = Label(), Label(), Label(), Label()
    with variables.Loop(cx) as top:
        branching.branch_on(cx, node.test, inside, exhausted)
        cx.frame.loops.append((after, again))
        run_from(cx, inside, node.body, again)
        cx.frame.loops.pop()
        # Fuel is burnt on the way back, so that a loop which is left in its first round is free.
        cx.enter(again)
        cx.frame.node = node
        variables.burn_fuel(cx)
        cx.jump(top)
    run_from(cx, exhausted, node.orelse, after)
    cx.enter(after)


def _for(cx: Builder, node: ast.For) -> None:
    after = Label()

    def body(item: Value) -> None:
        following = Label()
        cx.frame.loops.append((after, following))
        with cx.path():
            targets.assign(cx, node.target, item)
            lower_all(cx, node.body)
            cx.jump(following)
        cx.frame.loops.pop()
        cx.enter(following)

    with cx.path():
        source = expressions.lower(cx, node.iter)
        is_set = iteration.is_a(present(source.type), FrozenSet)
        unordered = is_set and commuting.is_order_free(cx, node)
        iteration.iterate(
            cx, source if unordered else fixed_order.in_order(cx, source), body, unordered=unordered
        )
        lower_all(cx, node.orelse)
        cx.jump(after)
    cx.enter(after)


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


def _raise(cx: Builder, node: ast.Raise) -> NoReturn:
    if node.exc is None:
        if not cx.frame.caught:
            cx.refuse("A bare `raise` is outside any `except` here.", "Name the exception.")
        cx.reraise(cx.frame.caught[-1])
    named, arguments = (node.exc.func, node.exc.args) if isinstance(node.exc, ast.Call) else (node.exc, [])
    exception = _exception_classes(cx, named)[0]
    if exception is Limit:
        cx.fail(cx.limit(_exception_classes(cx, arguments[0])[0], _message(arguments[1:])))
    if cx.frame.is_authors:
        for argument in arguments:
            text.skim(cx, argument)
    cx.fail(cx.site(exception, _message(arguments)))


def _assert(cx: Builder, node: ast.Assert) -> None:
    if __debug__:
        holds, fails = Label(), Label()
        branching.branch_on(cx, node.test, holds, fails)
        with cx.path():
            cx.enter(fails)
            if node.msg is not None and cx.frame.is_authors:
                text.skim(cx, node.msg)
            cx.fail(cx.site(AssertionError, _message([node.msg] if node.msg else [])))
        cx.enter(holds)


def _import(cx: Builder, node: ast.Import | ast.ImportFrom) -> None:
    """Only from the standard library, since the cache would not notice a change in another module."""
    for alias in node.names:
        is_from = isinstance(node, ast.ImportFrom)
        path = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else alias.name
        if path not in sys.stdlib_module_names:
            cx.refuse(
                "This import inside a function cannot be compiled.", "Move it to the top of the module."
            )
        module = constants.constant(cx, importlib.import_module(path))
        variables.assign(
            cx, alias.asname or alias.name, attributes.get(cx, module, alias.name) if is_from else module
        )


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
            lower_all(cx, node.body)
        cx.jump(after)
    frame.returns, frame.loops = returns, loops
    for position, value in early.ends:
        with cx.path():
            position.resume()
            cx.handler = outer
            held = conversions.at_run_time(cx, value)
            lower_all(cx, node.finalbody)
            returns.add(shared(held))
    for start, end in zip((broken, continued), loops[-1] if loops else (), strict=False):
        run_from(cx, start, node.finalbody, end)
    with cx.path():
        cx.enter(handler)
        narrowing.forget_all(cx)
        failure = cx.emit(Op.CAUGHT, INT)
        # A limit passes by, since the closing steps could return, and so swallow it.
        cx.catch(failure, (BaseException,))
        lower_all(cx, node.finalbody)
        cx.reraise(failure)
    cx.enter(after)
    lower_all(cx, node.finalbody)


def _try(cx: Builder, node: ast.Try) -> None:
    outer, handler, after = cx.handler, Label(), Label()
    with cx.path():
        cx.handler = handler
        lower_all(cx, node.body)
        cx.handler = outer
        lower_all(cx, node.orelse)
        cx.jump(after)
    with cx.path():
        cx.enter(handler)
        narrowing.forget_all(cx)
        failure = cx.emit(Op.CAUGHT, INT)
        for clause in node.handlers:
            classes = (BaseException,) if clause.type is None else _exception_classes(cx, clause.type)
            if (
                issubclass(StopIteration, classes) != issubclass(RuntimeError, classes)
                and cx.frame.is_authors
            ):
                cx.facts.set(generators.CATCHES_STOP, True)
            matched, unmatched = Label(), Label()
            cx.terminate(Op.CATCH, failure, to=[matched, unmatched], detail=classes)
            cx.frame.caught.append(failure)
            names, cx.frame.exception_names = (
                cx.frame.exception_names,
                (*cx.frame.exception_names, clause.name),
            )
            run_from(cx, matched, clause.body, after)
            cx.frame.exception_names = names
            cx.frame.caught.pop()
            cx.enter(unmatched)
        cx.reraise(failure)
    cx.enter(after)
