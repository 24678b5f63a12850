"""Calling a function whose source is known: as a specialisation for its argument types, or inline."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from playtable.compiler.inference.facts import Retry
from playtable.compiler.inference.hints import Reader, is_audience, is_shown, upcast, variables_of
from playtable.compiler.inference.relations import Fit
from playtable.compiler.ir import Const, Temp, Value
from playtable.compiler.live import is_frozen
from playtable.compiler.lowering.core.builder import Builder, Frame
from playtable.compiler.lowering.core.routines import Routine, parameters_of
from playtable.compiler.lowering.core.static_values import (
    NOTHING,
    SPREAD_NAMES,
    Arguments,
    Body,
    Operand,
    Spread,
    Static,
    Stream,
)
from playtable.compiler.lowering.syntax import expressions, statements
from playtable.compiler.lowering.values import (
    attributes,
    comparisons,
    conditions,
    constants,
    containers,
    conversions,
    generators,
    members,
    records,
    subscripts,
    text,
    variables,
    widening,
)
from playtable.compiler.lowering.values.merging import Merge
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.types import (
    BITS,
    FLOAT,
    INT,
    NONE,
    STR,
    WIDE,
    Array,
    Instance,
    Type,
    is_number,
    present,
)
from playtable.errors import suggest

_MOST_NESTED_COPIES = 5
_RECURSIVE = "generators that call themselves"
"""The fact of which do. Those are run ahead of their loop, as functions that return a list."""


def _signature(cx: Builder, routine: Routine, first: Operand | None) -> tuple[Reader, Instance | None]:
    """How to read a routine's annotations and, if it is a method, the class that has it."""
    variables: Mapping[Any, Type] = {}
    seen = None
    if isinstance(first, Value) and isinstance(first.type, Instance):
        owner = routine.owner_among(first.type.cls)
        seen = None if owner is None else upcast(first.type, owner)
        variables = variables_of(seen) if seen else {}
    return Reader(routine.module, routine.cells, variables, cx.worklist.linked), seen


def _matched(cx: Builder, routine: Routine, arguments: Arguments) -> Iterator[tuple[str | None, Operand]]:
    """Each argument with its parameter's name, in the order written. Those for `*args` have none."""
    declared, name = routine.node.args, routine.__name__
    positional = [parameter.arg for parameter in (*declared.posonlyargs, *declared.args)]
    arguments = _spread_out(cx, routine, positional, arguments)
    if len(arguments.positional) > len(positional) and declared.vararg is None:
        cx.mismatch(f"`{name}` is given too many arguments.", f"It takes ({', '.join(positional)}).")
    for place, operand in enumerate(arguments.positional):
        yield (positional[place] if place < len(positional) else None), operand
    open_names = [*positional[len(arguments.positional) :], *(each.arg for each in declared.kwonlyargs)]
    for keyword, operand in arguments.keywords.items():
        if (
            keyword not in open_names
            and keyword != SPREAD_NAMES
            and (not declared.kwarg or keyword in positional)
        ):
            cx.mismatch(f"`{name}` cannot take `{keyword}` here.", suggest(keyword, open_names))
        yield keyword, operand


def _spread_out(cx: Builder, routine: Routine, names: list[str], arguments: Arguments) -> Arguments:
    """If `*items` lands on named parameters, it must fill exactly those that are left."""
    given = arguments.positional
    spreads = [place for place, operand in enumerate(given) if isinstance(operand, Spread)]
    if not spreads or spreads[0] >= len(names):
        return arguments
    spread = given[spreads[0]]
    assert isinstance(spread, Spread)
    if len(spreads) > 1 or routine.node.args.vararg or routine.node.args.defaults:
        conversions.refuse_spread(cx)
    count = len([name for name in names if name not in arguments.keywords]) - len(given) + 1
    items = subscripts.unpacked(cx, spread.items, count)
    return Arguments([*given[: spreads[0]], *items, *given[spreads[0] + 1 :]], arguments.keywords)


def _evaluated(
    cx: Builder,
    routine: Routine,
    reader: Reader,
    name: str | None,
    operand: Operand,
    *,
    converts: bool = True,
) -> Value:
    annotation = routine.annotations.get(name or "")
    if is_shown(annotation) and not (cx.classes.digests_text and is_audience(annotation)):
        return text.made_from(cx, operand)
    wanted = None if annotation is None else reader.type_of(annotation)
    value = cx.evaluate(operand, wanted)
    widening.make_in_advance(cx, value)
    if wanted is None or not converts or isinstance(value, Static):
        return value
    if not routine.is_library and value.type is not NONE:
        wanted = conversions.allowing_none(wanted, [value])
    # An argument that does not fit gets a specialisation of its own, since CPython would take it too.
    is_item = routine.is_prelude and annotation in reader.variables
    if routine.is_prelude and not is_item and wanted in (INT, FLOAT, STR) and value.type is not NONE:
        # These stand for builtins, which convert their arguments, and raise for None.
        value = conversions.unwrap(cx, value, TypeError, f"`{routine.__name__}` cannot take None")
        if is_number(value.type) and wanted is FLOAT:
            return conversions.as_number(cx, value, FLOAT)
    if routine.is_library and not is_item and value.type is WIDE and present(wanted) in (INT, BITS):
        return conversions.coerce(cx, value, wanted)
    needed = Fit.SAFE if value.type is NONE or is_item else Fit.CHECKED
    if routine.is_library and not is_item:
        is_fit = conversions.could_fit(cx, value, wanted) >= needed
        return conversions.as_operand(cx, value, wanted) if is_fit else value
    return conversions.coerce(cx, value, wanted) if conversions.fits(cx, value, wanted) >= needed else value


def evaluate_like(cx: Builder, routine: Routine, arguments: Arguments) -> list[Value]:
    """The arguments, in order, evaluated as for this routine, but left for each override to convert."""
    reader, _ = _signature(cx, routine, arguments.positional[0])
    return [
        _evaluated(cx, routine, reader, *pair, converts=False) for pair in _matched(cx, routine, arguments)
    ]


def bind(
    cx: Builder, routine: Routine, arguments: Arguments, defaults: Mapping[str, Value]
) -> dict[str, Value]:
    """A value for every parameter, in their order."""
    reader, seen = _signature(cx, routine, next(iter(arguments.positional), None))
    declared = routine.node.args
    given: dict[str, Value] = {}
    extra = []
    for name, operand in _matched(cx, routine, arguments):
        value = _evaluated(cx, routine, reader, name, operand)
        if name is None:
            extra.append(value)
        else:
            given[name] = value
    names = [
        each.arg for each in parameters_of(routine.node) if each not in (declared.vararg, declared.kwarg)
    ]
    others = {name: given.pop(name) for name in list(given) if name not in names}
    spread = others.pop(SPREAD_NAMES, None)
    if spread is not None and (declared.kwarg is None or set(names) - set(given)):

        def default_for(name: str) -> Value | None:
            is_constant = name not in defaults and name in routine.defaults
            return (
                constants.constant(cx, routine.defaults[name], f"`{name}`")
                if is_constant
                else defaults.get(name)
            )

        given |= records.spread(cx, spread, [name for name in names if name not in given], default_for)
        spread = None
    elif spread is not None:
        for name in [*names, *others]:
            is_new = conditions.negated(cx, comparisons.contains(cx, spread, Const(name, STR)))
            cx.require(is_new, TypeError, f"got multiple values for argument '{name}'")
    bound = {}
    for parameter in parameters_of(routine.node):
        name = parameter.arg
        if parameter is routine.node.args.vararg:
            bound[name] = containers.tuple_of(cx, extra, None)
        elif parameter is declared.kwarg:
            named = records.make(cx, others)
            bound[name] = named if spread is None else cx.call_method(named, "__or__", spread)
        elif name in given:
            bound[name] = given[name]
        elif name in defaults or name in routine.defaults:
            default = defaults.get(name) or constants.constant(cx, routine.defaults[name], f"`{name}`")
            bound[name] = _evaluated(cx, routine, reader, name, default)
        else:
            cx.mismatch(
                f"`{routine.__name__}` needs an argument for `{name}`.", "Pass it, or give it a default."
            )
    if seen is not None and bound:
        own = next(iter(bound))
        if is_prelude(seen.cls):
            _make_room(cx, routine, reader, bound)
        elif isinstance(bound[own].type, Instance) and not records.is_record(bound[own]):
            bound[own] = conversions.reinterpret(cx, bound[own], seen)
    return bound


def _make_room(cx: Builder, routine: Routine, reader: Reader, bound: dict[str, Value]) -> None:
    """Before an item of another type enters a container, widen the container or refuse."""
    container = next(iter(bound.values()))
    for name, value in bound.items():
        variable = routine.annotations.get(name)
        if variable in reader.variables and value.type is not reader.variables[variable]:
            bound[name] = widening.make_for(
                cx, container, reader.variables[variable], conversions.at_run_time(cx, value)
            )


def call_routine(cx: Builder, routine: Routine, arguments: Arguments) -> Value:
    bound = bind(cx, routine, arguments, {})
    values = list(bound.values())
    if routine.is_marked("mutates"):
        # The prelude never calls its own plain functions that do, so this one is called for the author.
        attributes.note_mutation(cx, values[0], even_in_prelude=not routine.is_method)
    elif routine.is_initialiser and isinstance(own := values[0].type, Instance) and not is_frozen(own.cls):
        attributes.note_mutation(cx, values[0])
    if routine.scope.is_generator and is_recursive(cx, routine):

        def listed(cx: Builder, given: list[Value]) -> Value:
            return containers.listed(cx, stream(cx, routine, dict(zip(bound, given, strict=True)), None))

        stored = [conversions.at_run_time(cx, value) for value in values]
        return run_ahead(
            cx, lambda: members.outlined(cx, ("listed", routine), routine.__name__, stored, listed)
        )
    if routine.scope.is_generator:
        return stream(cx, routine, bound, None)
    if any(isinstance(value, Static) for value in values):
        result = inline(cx, routine, bound, None)
    else:
        result = _call_specialised(cx, routine, bound)
    if routine.is_marked("returns_new") and isinstance(result, Temp):
        result.is_new = result.is_unshared = True
    return result


def is_recursive(cx: Builder, routine: Routine) -> bool:
    return not routine.is_library and routine in cx.facts.members(_RECURSIVE)


def run_ahead(cx: Builder, listed: Callable[[], Value]) -> Stream:
    return generators.read_ahead(cx, lambda: [listed()], lambda items: items, may_change=True)


def _call_specialised(cx: Builder, routine: Routine, bound: dict[str, Value]) -> Value:
    """There is one function for each list of argument types, and for each constant that it is a method of."""
    names, values = list(bound), list(bound.values())
    if cx.frame.is_authors and not cx.is_in_text:
        cx.facts.set(("called", routine), True)
    fixed = [first for first in values[:1] if _is_table(first)] if routine.is_library else []
    key = (routine, *((id(each.value), each.type) for each in fixed if isinstance(each, Const)))

    def build(cx: Builder, given: list[Value]) -> Value:
        if routine.is_initialiser and isinstance(given[0], Temp):
            given[0].is_new = True
        cx.function.is_prelude = routine.is_prelude
        cx.function.inlining = getattr(routine.function, "inlining", cx.function.inlining)
        return inline(cx, routine, dict(zip(names, [*fixed, *given], strict=True)), None, stays_inside=True)

    name = getattr(routine.function, "__qualname__", routine.__name__)
    return members.outlined(
        cx,
        key,
        name,
        values[len(fixed) :],
        build,
        _declared_result(cx, routine, bound),
        lambda: inline(cx, routine, bound, None),
    )


def _is_table(value: Value) -> bool:
    if not isinstance(value, Const):
        return False
    return isinstance(value.type, Instance) or (isinstance(value.type, Array) and not value.type.raw)


def _declared_result(cx: Builder, routine: Routine, bound: Mapping[str, Value]) -> Type | None:
    reader, _ = _signature(cx, routine, next(iter(bound.values()), None))
    return reader.type_of(routine.annotations["return"]) if "return" in routine.annotations else None


def _frame(cx: Builder, routine: Routine, bound: Mapping[str, Value], parent: Frame | None) -> Frame:
    caller: Frame | None = cx.frame
    copies = 0
    while caller is not None:
        copies += caller.routine is routine and not caller.is_comprehension
        caller = caller.caller
    if copies >= _MOST_NESTED_COPIES:
        if routine.scope.is_generator and not routine.is_library and cx.facts.add(_RECURSIVE, routine):
            raise Retry
        kind = "generator" if routine.scope.is_generator else "function that takes or uses a local function"
        cx.refuse(
            f"`{routine.__name__}` is a {kind}, and it calls itself.",
            "Return a list from an ordinary function, or keep a list of what is left to do.",
        )
    reader, seen = _signature(cx, routine, next(iter(bound.values()), None))
    path = (cx.frame.path, cx.frame.node, routine, *(value.type for value in bound.values()))
    frame = Frame(
        routine, routine.scope.assignments, path, parent, cx.frame, reader, seen.cls if seen else None
    )
    if parent is not None:
        frame.reader, frame.owner = parent.reader, parent.owner
    return frame


def inline(
    cx: Builder,
    routine: Routine,
    bound: dict[str, Value],
    parent: Frame | None,
    *,
    stays_inside: bool = False,
) -> Value:
    """Lower a routine's body here. If it `stays_inside`, the builder is left in its frame, for errors."""
    frame = _frame(cx, routine, bound, parent)
    frame.returns = returns = Merge(
        cx, _declared_result(cx, routine, bound), f"The result of `{routine.__name__}`"
    )
    returns.is_declared, returns.allows_none = True, frame.is_authors
    outside = cx.environment
    _run(cx, frame, bound)
    result = returns.finish()
    if isinstance(result, Stream):
        own = {variable: held for variable, held in cx.environment.items() if variable not in outside}
        result = generators.returned(cx, result, own)
    if stays_inside:
        cx.frame = frame
    elif isinstance(result, Stream) or not isinstance(result, Static):
        variables.forget(cx, frame)
    return result


def _run(cx: Builder, frame: Frame, bound: dict[str, Value]) -> None:
    assert frame.routine is not None and frame.returns is not None
    body = frame.routine.node.body
    with cx.path():
        variables.declare(cx, frame, bound)
        if isinstance(body, ast.expr):
            frame.returns.add(expressions.lower(cx, body))
        else:
            statements.lower_all(cx, body)
            frame.node = body[-1]
            frame.returns.add(NOTHING)


def stream(cx: Builder, routine: Routine, bound: dict[str, Value], parent: Frame | None) -> Stream:
    made = _frame(cx, routine, bound, parent)

    def run(body: Body, unordered: bool) -> None:
        frame = Frame(routine, made.assignments, made.path, parent, made.caller, made.reader, made.owner)
        frame.on_yield = body
        frame.returns = returns = Merge(cx)
        with contextlib.nullcontext() if routine.is_library else generators.as_generator_body(cx):
            _run(cx, frame, bound)
            returns.map(lambda _: NOTHING)
            returns.finish()
        variables.forget(cx, frame)

    sources = [value for value in bound.values() if isinstance(value, Stream)]
    may_be_endless = routine.scope.has_endless_loop or any(source.may_be_endless for source in sources)
    return Stream(
        run,
        cx.loop_depth,
        routine.is_marked("is_view"),
        may_be_endless,
        routine.is_marked("is_set"),
        is_authors_function=not routine.is_library or any(source.is_authors_function for source in sources),
        keys_of=bound["self"] if routine.function is Dict.keys else None,
    )
