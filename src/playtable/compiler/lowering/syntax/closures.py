"""Local functions that are stored or returned, and so cannot simply be inlined where they are called."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Any

from playtable.compiler.captured import Captured
from playtable.compiler.ir import Value
from playtable.compiler.lowering.core.bindings import Variable, reaching
from playtable.compiler.lowering.core.builder import Builder, Frame
from playtable.compiler.lowering.core.routines import names_bound_by
from playtable.compiler.lowering.core.static_values import Arguments, Closure
from playtable.compiler.lowering.syntax import invocation
from playtable.compiler.lowering.values import attributes, construction, conversions, members, variables
from playtable.compiler.types import Instance
from playtable.errors import CompileError


def store(cx: Builder, closure: Closure) -> Value:
    """A closure as an object, with the present values of its variables, which must be their last."""
    routine = closure.routine
    used = [found for name in sorted(routine.scope.free) if (found := variables.find(closure.frame, name))]
    for variable in used:
        if variable[1] == routine.__name__ or not _is_settled(cx, variable):
            name = variable[1]
            cx.refuse(
                f"This function is stored or returned, and uses `{name}`, which may change after that.",
                f"Give it the value as a default, `{name}={name}`, or make it a method.",
            )
    caller, cx.frame = cx.frame, closure.frame
    values = {f"={name}": variables.read(cx, name) for _, name in used}
    cx.frame = caller
    values |= {f"default {name}": value for name, value in closure.defaults.items()}
    cls = cx.worklist.captured.get(routine)
    if cls is None:
        known = {
            "routine": routine,
            "variables": tuple(name for _, name in used),
            "defaults": tuple(closure.defaults),
        }
        cls = cx.worklist.captured[routine] = type(
            "function", (Captured,), {**known, "owner": closure.frame.owner}
        )
    values = {name: conversions.at_run_time(cx, value) for name, value in values.items()}
    for name, value in values.items():
        if not members.is_unchangeable(cx, value.type):
            word = name.split()[-1].lstrip("=")
            problem = f"This function is kept in the game, whose copies would share its `{word}`."
            remedy = "Keep a method, or the name of what to do and its arguments."
            cls.refusal_if_kept = cx.located(CompileError(problem, remedy))
    return construction.with_attributes(cx, cls, values)


def _is_settled(cx: Builder, variable: Variable) -> bool:
    frame, name = variable
    binding = cx.environment.get(variable)
    if binding is None or frame.assignments[name] != 1 or frame.is_comprehension or frame.routine is None:
        return binding is not None and binding.is_fixed
    loops = (node for node in ast.walk(frame.routine.node) if isinstance(node, ast.For | ast.While))
    stores = (
        node for loop in loops for node in ast.walk(loop) if isinstance(getattr(node, "ctx", 0), ast.Store)
    )
    is_repeated = any(name in names_bound_by(node) for node in stores if isinstance(node, ast.Name))
    return binding.is_fixed or not (is_repeated or reaching(binding.sources).may_be_unbound)


def call_stored(cx: Builder, callee: Value, arguments: Arguments) -> Value:
    given = [cx.evaluate(operand) for operand in (*arguments.positional, *arguments.keywords.values())]
    names, split = tuple(arguments.keywords), len(arguments.positional)

    def build(cx: Builder, operands: list[Value]) -> Value:
        own, *values = operands
        assert isinstance(own.type, Instance)
        cls: Any = own.type.cls
        outer = Frame(None, Counter(cls.variables), owner=cls.owner, caller=cx.frame)
        held = {name: attributes.get(cx, own, f"={name}") for name in cls.variables}
        defaults = {name: attributes.get(cx, own, f"default {name}") for name in cls.defaults}
        variables.declare(cx, outer, held)
        passed = Arguments(list(values[:split]), dict(zip(names, values[split:], strict=True)))
        return invocation.call_closure(cx, Closure(cls.routine, outer, defaults), passed)

    def for_class(exact: Instance) -> Value:
        operands = [
            conversions.reinterpret(cx, callee, exact),
            *(conversions.at_run_time(cx, it) for it in given),
        ]
        return members.outlined(cx, ("stored function", names), "function", operands, build)

    return members.switch(cx, callee, members.grouped(cx, callee.type, lambda exact: exact), for_class)
