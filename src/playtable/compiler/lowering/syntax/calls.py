"""Working out what a call calls."""

from __future__ import annotations

import ast
import functools
import inspect
import types
import typing
from collections.abc import Callable
from typing import Any

from playtable.compiler.captured import Captured
from playtable.compiler.inference.hints import Reader
from playtable.compiler.ir import Const, Op, Temp, Value
from playtable.compiler.live import GETTERS, MEMOISED, hints_of, is_foreign
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.routines import Routine
from playtable.compiler.lowering.core.static_values import (
    NOTHING,
    SPREAD_NAMES,
    Arguments,
    Body,
    Bound,
    Closure,
    Operand,
    Partial,
    Spread,
    Static,
    Stream,
    Super,
    boolean,
    symbol,
)
from playtable.compiler.lowering.library import (
    builtins,
    operations,
    prelude_calls,
    reflection,
    simple_methods,
)
from playtable.compiler.lowering.library.handlers import HANDLERS
from playtable.compiler.lowering.syntax import caching, closures, displays, expressions, fusion, invocation
from playtable.compiler.lowering.values import (
    attributes,
    constants,
    construction,
    containers,
    conversions,
    fixed_order,
    iteration,
    members,
    mixtures,
    records,
    tuples,
    unions,
)
from playtable.compiler.lowering.values.members import Groups, Kind, Member
from playtable.compiler.prelude import STAND_INS, sets
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.prelude.raw import Operation
from playtable.compiler.primitives import listed_by
from playtable.compiler.source import has_source
from playtable.compiler.types import LINKED, NONE, Choice, Instance, Symbol, Tuple, Type

_REMEDIES = {
    "random": "A record must replay. Use the game's own `self.roll`, `self.shuffle` or `self.pick`.",
    "_random": "A record must replay. Use the game's own `self.roll`, `self.shuffle` or `self.pick`.",
    "time": "A record must replay, so rules cannot read the clock.",
    "id": "Compare objects with `is`, or use them as keys themselves.",
    "print": "Use `self.log(...)`, which costs nothing when compiled.",
}


def lower_call(cx: Builder, node: ast.Call, expected: Type | None) -> Value:
    if isinstance(node.func, ast.Attribute):
        receiver = expressions.lower(cx, node.func.value)
        cx.frame.node = node
        name = expressions.attribute_name(cx, node.func)
        receiver = attributes.present_receiver(cx, receiver, name)
        is_object = isinstance(receiver.type, Instance) or unions.is_union(receiver)
        callee = Bound(receiver, name) if is_object else attributes.get(cx, receiver, name)
    else:
        callee = expressions.lower(cx, node.func)
    arguments = arguments_of(cx, node)
    own = callee.receiver if isinstance(callee, Bound) else None
    is_pop = getattr(node.func, "attr", "") == "pop" and not node.args
    if is_pop and own is not None and (first := fixed_order.popped(cx, own)):
        return first
    fixed_order.order_arguments(cx, node, own, arguments)
    return call(cx, callee, arguments, expected)


def arguments_of(cx: Builder, node: ast.Call) -> Arguments:
    keywords: dict[str, Operand] = {}
    for keyword in node.keywords:
        if keyword.arg is None and SPREAD_NAMES in keywords:
            cx.refuse(
                "A call can have only one `**` in compiled code.", "Merge the dicts: `**{**one, **other}`."
            )
        keywords[keyword.arg or SPREAD_NAMES] = keyword.value
    if not any(isinstance(argument, ast.Starred) for argument in node.args):
        return Arguments(list(node.args), keywords)
    return Arguments(list(displays.lower_spreading(cx, node.args, None)), keywords)


def call(cx: Builder, callee: Value, arguments: Arguments, expected: Type | None = None) -> Value:
    callee = conversions.unwrap(cx, callee, TypeError, "'NoneType' object is not callable")
    if unions.is_union(callee):
        return unions.split(cx, callee, lambda own: call(cx, own, arguments, expected))
    of = callee.type
    if isinstance(of, Symbol):
        return _call_symbol(cx, of.thing, arguments, expected)
    if isinstance(callee, Closure):
        return closures.call_closure(cx, callee, arguments)
    if isinstance(callee, Partial):
        merged = Arguments(
            [*callee.given.positional, *arguments.positional], callee.given.keywords | arguments.keywords
        )
        return call(cx, callee.function, merged, expected)
    if iteration.is_a(of, Captured):
        return closures.call_stored(cx, callee, arguments)
    if isinstance(callee, Bound):
        if callee.function is None:
            return _call_by_name(cx, callee.receiver, callee.name, arguments)
        return call(cx, callee.function, arguments.after(callee.receiver), expected)
    if isinstance(of, Tuple) and of.cls is types.MethodType:
        return call(cx, tuples.part(cx, callee, 0), arguments.after(tuples.part(cx, callee, 1)), expected)
    if isinstance(of, Choice):
        return _call_choice(cx, callee, arguments)
    if isinstance(of, Instance):
        return _call_by_name(cx, callee, "__call__", arguments)
    cx.mismatch(f"A {of} is called here.", "Call only functions, methods and classes.")


def _listed_by(cx: Builder, function: Value, argument: Value) -> Value:
    thing = function.type.thing if isinstance(function.type, Symbol) else None
    if isinstance(thing, types.FunctionType) and has_source(thing):
        routine = cx.worklist.routine(thing)
        # One that the rules call too would be compiled twice, and its list may be at hand already.
        generator = None if cx.facts.get(("called", routine)) else fusion.as_generator(routine.node)
        if generator is not None:
            function = symbol(cx.worklist.rewritten_routine(routine, generator))
    listed = call(cx, function, Arguments([argument]))
    if isinstance(listed, Temp) and cx.emitted[-1].op is Op.CALL:
        cx.emitted[-1].detail.is_listing = True
    return iteration.in_any_order(cx, listed)


def _call_symbol(cx: Builder, thing: Any, arguments: Arguments, expected: Type | None) -> Value:
    if isinstance(thing, Operation):
        return operations.lower_operation(cx, thing, arguments)
    if thing in HANDLERS:
        return builtins.call(cx, thing, arguments, expected)
    if thing is listed_by:
        return _listed_by(cx, *map(cx.evaluate, arguments.positional))
    if thing in prelude_calls.FUNCTIONS:
        return _call_symbol(cx, prelude_calls.FUNCTIONS[thing], arguments, expected)
    if isinstance(thing, Routine):
        return invocation.call_routine(cx, thing, arguments)
    if isinstance(thing, Type) or (isinstance(thing, type) and not is_foreign(thing)):
        return construction.construct(cx, thing, arguments, expected)
    if isinstance(thing, GETTERS) and len(arguments.positional) == 1:
        return reflection.call_getter(cx, thing, cx.evaluate(arguments.positional[0]))
    if isinstance(thing, functools.partial):
        given = Arguments(
            [constants.constant(cx, each) for each in thing.args],
            {name: constants.constant(cx, each) for name, each in thing.keywords.items()},
        )
        return call(cx, Partial(constants.constant(cx, thing.func), given), arguments, expected)
    if isinstance(thing, MEMOISED):
        return caching.call_memoised(cx, inspect.unwrap(thing), arguments)
    if (origin := typing.get_origin(thing)) in STAND_INS:
        return _call_symbol(cx, origin, arguments, expected)
    if thing is object.__init__:
        return NOTHING
    if isinstance(thing, types.MethodDescriptorType) and arguments.positional:
        receiver = cx.evaluate(arguments.positional[0])
        if (
            isinstance(receiver, Spread)
            and thing in (set.union, set.intersection, frozenset.union, frozenset.intersection)
            and len(arguments.positional) == 1
        ):
            return cx.call_function(sets.combined, receiver.items, boolean(thing.__name__ == "union"))
        receiver = attributes.present_receiver(cx, receiver, thing.__name__)
        attributes.note_use_of_method(cx, receiver, thing.__name__)
        return _call_by_name(
            cx, receiver, thing.__name__, Arguments(arguments.positional[1:], arguments.keywords)
        )
    if isinstance(thing, types.FunctionType) and not is_foreign(thing):
        if owner := construction.generated_init_owner(cx, thing, arguments):
            return construction.initialise(cx, owner, arguments)
        return invocation.call_routine(cx, cx.worklist.routine(thing), arguments)
    name = getattr(thing, "__name__", type(thing).__name__)
    module = getattr(thing, "__module__", None) or type(getattr(thing, "__self__", thing)).__module__
    remedy = _REMEDIES.get(name) or _REMEDIES.get(module)
    if isinstance(thing, type) and issubclass(thing, BaseException):
        remedy = f"Make it where it is raised: `raise {name}(...)`."
    cx.refuse(
        f"`{name}` cannot be compiled.", remedy or "Write it out in plain Python, or call it in `__init__`."
    )


def _call_choice(cx: Builder, callee: Value, arguments: Arguments) -> Value:
    values = _evaluated(cx, arguments)
    names = tuple(arguments.keywords)

    def lower(cx: Builder, given: list[Value]) -> Value:
        return members.over_choices(
            cx, given[0], lambda thing: call(cx, symbol(thing), _spread(given[1:], names))
        )

    is_small = len(cx.facts.members(callee.type)) <= members.MOST_INLINE_BRANCHES
    if is_small or any(isinstance(value, Static) for value in values):
        return lower(cx, [callee, *values])
    return members.outlined(cx, ("call", names), "call", [callee, *values], lower)


def _evaluated(cx: Builder, arguments: Arguments) -> list[Value]:
    return [cx.evaluate(each) for each in (*arguments.positional, *arguments.keywords.values())]


def _spread(values: list[Value], names: tuple[str, ...]) -> Arguments:
    """Values as arguments again. The last of them have these names."""
    split = len(values) - len(names)
    return Arguments(list(values[:split]), dict(zip(names, values[split:], strict=True)))


def call_method(
    cx: Builder, receiver: Value, name: str, *values: Value, otherwise: Callable[[Value], Value] | None = None
) -> Value:
    """Call a special method. `otherwise` stands in on classes that lack it."""
    if unions.is_union(receiver):
        return unions.split(
            cx, receiver, lambda own: call_method(cx, own, name, *values, otherwise=otherwise)
        )
    if otherwise is None or not isinstance(receiver.type, Instance):
        return _call_by_name(cx, receiver, name, Arguments(list(values)))

    def use(member: Member, own: Value) -> Value:
        if member.kind is Kind.MISSING:
            return otherwise(own)
        return _call_member(cx, member, own, name, Arguments(list(values)))

    return members.dispatch(cx, receiver, members.groups_for(cx, receiver.type, name), use)


def _call_by_name(cx: Builder, receiver: Value, name: str, arguments: Arguments) -> Value:
    if unions.is_union(receiver):
        return unions.split(cx, receiver, lambda own: _call_by_name(cx, own, name, arguments))
    if isinstance(receiver, Super):
        return _call_inherited(cx, receiver, name, arguments)
    if receiver.type is LINKED:
        return _call_linked(cx, name, arguments)
    if not isinstance(receiver.type, Instance):
        found = attributes.get(cx, receiver, name)
        if isinstance(found, Bound) and found.function is None:
            return simple_methods.call(cx, found.receiver, name, arguments)
        return call(cx, found, arguments)
    if records.is_record(receiver) and name in records.METHODS:
        return records.call(cx, receiver, name, arguments)
    if arguments.keywords and name in ("update", "subtract") and iteration.is_a(receiver.type, Dict):
        sources = [cx.evaluate(operand) for operand in arguments.positional]
        named = {key: cx.evaluate(operand) for key, operand in arguments.keywords.items()}
        for source in (*sources, containers.dict_of(cx, None, named, None)):
            cx.call_method(receiver, name, source)
        return NOTHING
    receiver = mixtures.receiver_for(cx, receiver, name)
    groups = attributes.checked_groups(cx, receiver, name)
    if len(groups) == 1:
        return members.dispatch(
            cx, receiver, groups, lambda each, own: _call_member(cx, each, own, name, arguments)
        )
    return _call_overridden(cx, receiver, name, groups, arguments)


def _call_inherited(cx: Builder, proxy: Super, name: str, arguments: Arguments) -> Value:
    """Call through a `super()` whose meaning depends on the object's class."""

    def for_class(exact: Instance) -> Value:
        member = members.member_of(cx, exact, name, proxy.after)
        own = conversions.reinterpret(cx, proxy.receiver, exact)
        if member.kind is Kind.MISSING and name == "__init__":
            return NOTHING
        return _call_member(cx, member, own, name, arguments)

    return members.switch(
        cx, proxy.receiver, members.grouped(cx, proxy.receiver.type, lambda exact: exact), for_class
    )


def _call_member(cx: Builder, member: Member, receiver: Value, name: str, arguments: Arguments) -> Value:
    if member.kind in (Kind.METHOD, Kind.GENERATED):
        return _call_symbol(cx, member.thing, arguments.after(receiver), None)
    return call(cx, attributes.read_member(cx, member, receiver, name), arguments)


def _call_overridden(cx: Builder, receiver: Value, name: str, groups: Groups, arguments: Arguments) -> Value:
    routines = [cx.worklist.routine(member.thing) for member in groups if member.kind is Kind.METHOD]
    if routines:
        values = invocation.evaluate_like(cx, routines[0], arguments.after(receiver))[1:]
    else:
        values = _evaluated(cx, arguments)
    names = tuple(arguments.keywords)

    def lower(
        cx: Builder, given: list[Value], then: Callable[[Value], Value] = lambda result: result
    ) -> Value:
        return members.dispatch(
            cx,
            given[0],
            members.groups_for(cx, given[0].type, name),
            lambda member, own: then(_call_member(cx, member, own, name, _spread(given[1:], names))),
        )

    def run(body: Body, unordered: bool) -> None:
        def loop(result: Value) -> Value:
            iteration.iterate(cx, result, body, unordered=unordered)
            return NOTHING

        lower(cx, [receiver, *values], loop)

    if any(routine.scope.is_generator for routine in routines):
        return Stream(run, cx.loop_depth)
    if len(groups) <= members.MOST_INLINE_BRANCHES or any(isinstance(value, Static) for value in values):
        return lower(cx, [receiver, *values])
    return members.outlined(
        cx, ("method", name, names), f"{receiver.type}.{name}", [receiver, *values], lower
    )


def _call_linked(cx: Builder, name: str, arguments: Arguments) -> Value:
    method = getattr(cx.worklist.linked, name, None)
    if not isinstance(method, types.FunctionType):
        attributes.refuse_missing(cx, LINKED, name, dir(cx.worklist.linked))
    routine, reader = cx.worklist.routine(method), Reader.of(method, {})
    hints = hints_of(method)
    given = invocation.bind(cx, routine, arguments.after(Const(None, LINKED)), {})
    values = [
        conversions.coerce(cx, value, reader.type_of(hints[parameter]) or NONE)
        for parameter, value in list(given.items())[1:]
    ]
    return cx.emit(
        Op.CALL_LINKED, reader.type_of(hints["return"]) or NONE, *values, detail=name, site=cx.site()
    )
