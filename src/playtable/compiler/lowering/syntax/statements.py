"""Statements, by kind of node."""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib
import sys
from collections.abc import Sequence

from playtable.compiler.ir import Instruction, Op, Value
from playtable.compiler.lowering.core.builder import Builder, DeadEnd, Label, Position
from playtable.compiler.lowering.core.routines import source_of
from playtable.compiler.lowering.core.static_values import NOTHING, TRUE, shared
from playtable.compiler.lowering.syntax import (
    branching,
    commuting,
    displays,
    exceptions,
    expressions,
    patterns,
    targets,
)
from playtable.compiler.lowering.values import (
    attributes,
    constants,
    fixed_order,
    iteration,
    narrowing,
    unions,
    variables,
)
from playtable.compiler.prelude.sets import FrozenSet
from playtable.compiler.types import present
from playtable.errors import CompileError

_SIMPLE = (ast.Expr, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return)
_REFUSED: dict[type, tuple[str, str]] = {
    ast.With: ("`with`", "Do the opening and closing steps yourself."),
    ast.AsyncFunctionDef: ("`async`", "Use a plain function. To wait for a player, call `self.choose`."),
    ast.ClassDef: ("A class inside a function", "Move it to the top of the module."),
}


def lower_all(cx: Builder, body: Sequence[ast.stmt]) -> None:
    for statement in body:
        cx.frame.node = statement
        if cx.lists_refusals and cx.frame.is_authors and not cx.is_in_text:
            _lower_or_skip(cx, statement)
        else:
            _lower(cx, statement)


def _lower_or_skip(cx: Builder, node: ast.stmt) -> None:
    """Note a statement's refusal and go on without it, so that the others are found too."""
    before, loops, inside, skipped = Position(cx), list(cx.frame.loops), Label(), Label()
    cx.terminate(Op.BRANCH, TRUE, to=[inside, skipped])
    skipped.block.instructions.append(Instruction(Op.UNREACHABLE, None, ()))
    cx.enter(inside)
    try:
        _lower(cx, node)
    except CompileError as refusal:
        cx.function.refusals.append(cx.located(refusal))
        before.restore_frame()
        skipped.block.instructions.clear()
        cx.enter(skipped)
        cx.frame.loops[:] = loops
        _go_past(cx, node)


def _go_past(cx: Builder, node: ast.stmt) -> None:
    parts = [part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt)]
    for part in (inner for whole in parts for inner in ast.walk(whole)):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            cx.frame.unknown.add(part.id)
        elif isinstance(part, ast.alias):
            cx.frame.unknown.add(part.asname or part.name)
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        cx.frame.unknown.add(node.name)
    elif isinstance(node, ast.Return | ast.Raise):
        cx.unreachable()
    elif isinstance(node, ast.If | ast.For | ast.While | ast.With):
        first, second, after = Label(), Label(), Label()
        cx.terminate(Op.BRANCH, TRUE, to=[first, second])
        cx.frame.loops.append((after, after))
        run_from(cx, first, node.body, after)
        run_from(cx, second, getattr(node, "orelse", ()), after)
        cx.frame.loops.pop()
        cx.enter(after)


def _lower(cx: Builder, node: ast.stmt) -> None:
    if cx.has_narrowed_union and isinstance(node, _SIMPLE) and cx.frame.on_yield is None:
        unions.trial(
            cx, lambda: _lower_node(cx, node), "compiled code cannot do this with this kind of value", []
        )
    else:
        _lower_node(cx, node)


def _lower_node(cx: Builder, node: ast.stmt) -> None:
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Pass() | ast.Nonlocal() | ast.Global():
            pass
        case ast.Expr():
            expressions.lower(cx, node.value)
        case ast.Assign():
            value = expressions.lower(cx, node.value, targets.expected_type(cx, node.targets[0]))
            if len(node.targets) == 1 and isinstance(node.targets[0], ast.Tuple | ast.List):
                value = fixed_order.in_order(cx, value, node.value)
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
            exceptions.lower_raise(cx, node)
        case ast.Assert():
            exceptions.lower_assert(cx, node)
        case ast.Try():
            exceptions.lower_try(cx, node)
        case ast.With([ast.withitem(ast.Call(callee, classes, []), None)]) if _is_suppress(cx, callee):
            exceptions.lower_try(cx, _as_try(node, tuple(classes)))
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


def _is_suppress(cx: Builder, callee: ast.expr) -> bool:
    return getattr(expressions.lower(cx, callee), "value", None) is contextlib.suppress


@functools.lru_cache(maxsize=1024)
def _as_try(node: ast.With, classes: tuple[ast.expr, ...]) -> ast.Try:
    handler = ast.ExceptHandler(ast.Tuple(list(classes), ast.Load()), None, [])
    ast.fix_missing_locations(ast.copy_location(handler, node))
    return ast.copy_location(ast.Try(node.body, [handler], [], []), node)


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
            targets.assign(cx, node.target, item, in_order=True)
            lower_all(cx, node.body)
            cx.jump(following)
        cx.frame.loops.pop()
        cx.enter(following)

    with cx.path():
        source = displays.lower_looped(cx, node.iter)
        is_set = iteration.is_a(present(source.type), FrozenSet)
        unordered = is_set and commuting.is_order_free(cx, node)
        iteration.iterate(
            cx,
            source if unordered else fixed_order.in_order(cx, source, node.iter),
            body,
            unordered=unordered,
        )
        lower_all(cx, node.orelse)
        cx.jump(after)
    cx.enter(after)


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
