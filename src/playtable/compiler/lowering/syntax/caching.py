"""Calling a function under `functools.cache` or `lru_cache`."""

from __future__ import annotations

import types

from playtable.compiler.inference.facts import Retry
from playtable.compiler.inference.relations import inner_types, join_or_mix
from playtable.compiler.ir import Temp, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.routines import Routine
from playtable.compiler.lowering.core.static_values import (
    Arguments,
)
from playtable.compiler.lowering.syntax import invocation
from playtable.compiler.lowering.values import (
    comparisons,
    construction,
    conversions,
    members,
    merging,
    tuples,
)
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.primitives import Constant
from playtable.compiler.types import NEVER, NONE, Instance, Type


def call_memoised(cx: Builder, function: types.FunctionType, arguments: Arguments) -> Value:
    """Compiled code remembers nothing and works the result out again, so that must make no difference."""
    routine = cx.worklist.routine(function)
    name = routine.__name__
    positional = [cx.evaluate(each) for each in arguments.positional]
    named = {name: cx.evaluate(each) for name, each in arguments.keywords.items()}
    values, given = [*positional, *named.values()], Arguments(list(positional), dict(named))
    is_recursive = name in routine.scope.free
    result = (
        _call_remembering(cx, routine, given) if is_recursive else invocation.call_routine(cx, routine, given)
    )
    if not all(members.is_unchangeable(cx, value.type) for value in (*values, result)):
        cx.refuse(
            f"`{name}` is cached, but takes or returns something that can change.",
            "Remove the cache, or keep to numbers, strings, enums, tuples and frozen dataclasses.",
        )
    parts = [result.type]
    for part in parts:
        parts += inner_types(part)
        if isinstance(part, Instance) and not issubclass(part.cls, Constant):
            cx.facts.add(comparisons.CACHED, part)
    return result


def _call_remembering(cx: Builder, routine: Routine, arguments: Arguments) -> Value:
    """Call a cached function that calls itself. Its results are kept until the outermost call returns."""
    bound = invocation.bind(cx, routine, arguments, {})
    values = [conversions.at_run_time(cx, value) for value in bound.values()]
    key_type = cx.facts.get((routine, "key")) or NEVER
    result_type = cx.facts.get((routine, "result")) or NONE

    def kept(cx: Builder, what: str, value: Value, of: Type) -> Value:
        if (wider := join_or_mix(of, value.type) or of) is not of:
            cx.facts.set((routine, what), wider)
            raise Retry
        return conversions.coerce(cx, value, of)

    key = kept(cx, "key", tuples.pack(cx, values), key_type)
    memo = cx.memos.get(routine) or construction.construct(
        cx, Instance(Dict, (key_type, result_type)), Arguments(), None
    )

    def build(cx: Builder, given: list[Value]) -> Value:
        cx.memos[routine], own_key, *parameters = given
        memo = cx.memos[routine]
        if isinstance(memo, Temp):
            memo.is_new = True  # Filling it changes nothing of the game.
        assert isinstance(memo.type, Instance)
        held = memo.type.arguments[1]

        def work_out() -> Value:
            result = invocation.inline(cx, routine, dict(zip(bound, parameters, strict=True)), None)
            result = kept(cx, "result", result, cx.facts.get((routine, "result")) or NEVER)
            if result.type is not held:
                cx.unreachable()  # Its callers are about to make a memo for the wider type.
            cx.call_method(memo, "__setitem__", own_key, result)
            return result

        is_known = comparisons.contains(cx, memo, own_key)
        if cx.facts.get((routine, "result")) is not held:
            return work_out()
        return merging.either(cx, is_known, lambda: cx.call_method(memo, "__getitem__", own_key), work_out)

    return members.outlined(cx, ("remembering", routine), routine.__name__, [memo, key, *values], build)
