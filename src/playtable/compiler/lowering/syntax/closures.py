"""Local functions: inlined where they are called, lifted out if they call themselves, or stored."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Any

from playtable.compiler.captured import Captured
from playtable.compiler.ir import Temp, Value
from playtable.compiler.lowering.core.bindings import Variable, reaching
from playtable.compiler.lowering.core.builder import Builder, Frame
from playtable.compiler.lowering.core.routines import names_bound_by
from playtable.compiler.lowering.core.static_values import Arguments, Closure
from playtable.compiler.lowering.syntax import invocation
from playtable.compiler.lowering.values import (
    attributes,
    construction,
    containers,
    conversions,
    members,
    tuples,
    variables,
)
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
        return call_closure(cx, Closure(cls.routine, outer, defaults), passed)

    def for_class(exact: Instance) -> Value:
        operands = [
            conversions.reinterpret(cx, callee, exact),
            *(conversions.at_run_time(cx, it) for it in given),
        ]
        return members.outlined(cx, ("stored function", names), "function", operands, build)

    return members.switch(cx, callee, members.grouped(cx, callee.type, lambda exact: exact), for_class)


def call_closure(cx: Builder, closure: Closure, arguments: Arguments) -> Value:
    routine = closure.routine
    bound = invocation.bind(cx, routine, arguments, closure.defaults)
    if routine.scope.is_generator and invocation.is_recursive(cx, routine):
        return invocation.run_ahead(cx, lambda: _call_lifted(cx, closure, bound))
    if routine.scope.is_generator:
        return invocation.stream(cx, routine, bound, closure.frame)
    if routine.__name__ in routine.scope.free:
        return _call_lifted(cx, closure, bound)
    return invocation.inline(cx, routine, bound, closure.frame)


def _call_lifted(cx: Builder, closure: Closure, bound: dict[str, Value]) -> Value:
    """A recursive local function takes the variables that it uses, and returns those that it assigns."""
    routine, own_name, home = closure.routine, closure.routine.__name__, closure.frame
    used = sorted(name for name in routine.scope.free - {own_name} if variables.find(home, name))
    assigned = [name for name in used if name in routine.scope.nonlocals]
    if assigned and cx.handler is not None:
        cx.refuse(
            f"`{own_name}` calls itself and assigns `{assigned[0]}`, so it cannot be called inside `try`.",
            "Keep the value in a list or an attribute.",
        )
    caller, cx.frame = cx.frame, home
    captured = [variables.read(cx, name) for name in used]
    cx.frame = caller
    operands = [conversions.at_run_time(cx, value) for value in (*captured, *bound.values())]
    names, constant_defaults = list(bound), closure.defaults

    def build(cx: Builder, given: list[Value]) -> Value:
        outer = Frame(None, Counter([own_name, *used, *assigned]), reader=home.reader, owner=home.owner)
        visible = dict(zip(used, given, strict=False)) | {
            own_name: Closure(routine, outer, constant_defaults)
        }
        variables.declare(cx, outer, visible)
        own = dict(zip(names, given[len(used) :], strict=True))
        is_generator = routine.scope.is_generator
        result = (
            containers.listed(cx, invocation.stream(cx, routine, own, outer))
            if is_generator
            else invocation.inline(cx, routine, own, outer)
        )
        return tuples.pack(
            cx, [conversions.at_run_time(cx, result), *(variables.read(cx, name) for name in assigned)]
        )

    if any(isinstance(default, Temp) for default in constant_defaults.values()):
        cx.refuse(f"`{own_name}` calls itself and has a default that is not constant.", "Pass the argument.")
    results = members.outlined(cx, ("lifted", routine), own_name, operands, build)
    node, home.node, cx.frame = home.node, caller.node, home
    for place, name in enumerate(assigned, 1):
        variables.assign(cx, name, tuples.part(cx, results, place))
    home.node, cx.frame = node, caller
    return tuples.part(cx, results, 0)
