"""The functions of the standard library that convert or examine one value, by its type."""

from __future__ import annotations

import copy
import dataclasses
import functools
import operator
import typing
from typing import Any

from playtable.compiler import digests, primitives
from playtable.compiler.captured import Captured
from playtable.compiler.ir import Const, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.routines import Routine
from playtable.compiler.lowering.core.static_values import (
    FALSE,
    NOTHING,
    TRUE,
    Arguments,
    Bundle,
    Operand,
    Partial,
    Spread,
    Stream,
    Super,
    boolean,
    integer,
    shared,
    symbol,
)
from playtable.compiler.lowering.library import collecting, copies, operations, reflection
from playtable.compiler.lowering.library.handlers import HANDLERS, handles
from playtable.compiler.lowering.values import (
    attributes,
    conditions,
    constants,
    construction,
    containers,
    conversions,
    formatting,
    hashing,
    iteration,
    members,
    merging,
    mixtures,
    records,
    text,
    tuples,
    unions,
    variables,
)
from playtable.compiler.prelude import (
    numbers,
    ordered,
    strings,
)
from playtable.compiler.prelude.ranges import Range
from playtable.compiler.types import (
    BUFFERS,
    FLOAT,
    INT,
    STR,
    TEXT,
    WIDE,
    Array,
    Choice,
    Instance,
    Optional,
    Symbol,
    Tuple,
    Type,
    is_number,
    plain,
)

_BY_KIND = (
    *(callable, len, int, float, ord, type, reversed, dict, copy.copy, copy.deepcopy),
    *(primitives.ordinal, digests.atom_digest, digests.has_fields, digests.visit_fields),
)
"""The functions that are lowered for each kind that their first argument may be."""


def call(cx: Builder, thing: Any, arguments: Arguments, expected: Type | None) -> Value:
    handler = HANDLERS[thing]
    given: list[Any] = [cx, expected] if handler.takes_expected else [cx]
    keywords: dict[str, Any] = dict(arguments.keywords)
    if handler.takes_syntax:
        given += arguments.positional
    else:
        given += [cx.evaluate(operand) for operand in arguments.positional]
        keywords = {name: cx.evaluate(operand) for name, operand in keywords.items()}
    if any(isinstance(each, Spread) for each in given):
        return collecting.call_spreading(cx, thing, given[1 + handler.takes_expected :], keywords)
    place = 1 + handler.takes_expected
    if thing in _BY_KIND and len(given) > place and unions.is_union(given[place]):
        return unions.split(
            cx,
            given[place],
            lambda own: call(cx, thing, Arguments([own, *given[place + 1 :]], keywords), expected),
        )
    try:
        handler.signature.bind(*given, **keywords)
    except TypeError:
        cx.refuse(f"`{thing.__name__}` cannot be compiled with these arguments.", "Use its plain form.")
    return handler.lower(*given, **keywords)


for _primitive, _lower in operations.PRIMITIVES.items():
    handles(_primitive)(_lower)


@handles(len)
def _len(cx: Builder, value: Value) -> Value:
    value = iteration.as_iterable(cx, value)
    if value.type is TEXT:
        text.refuse_inspection(cx)
    if isinstance(value, Stream) and not value.is_view:
        cx.refuse("A generator has no length.", "Count with `sum(1 for ...)`, or make it a list.")
    if cx.classes.is_always_empty(value.type):
        return integer(0)
    if plain(value.type) is STR:
        value = text.characters(cx, value)
    if isinstance(value.type, Tuple | Array) or isinstance(value, Bundle) or value.type in BUFFERS:
        return tuples.length(cx, value)
    return cx.call_method(containers.listed(cx, value), "__len__")


@handles(range)
def _range(cx: Builder, first: Value, stop: Value | None = None, step: Value | None = None) -> Value:
    bounds = [integer(0), first, integer(1)] if stop is None else [first, stop, step or integer(1)]
    bounds = [conversions.coerce(cx, bound, INT, "A bound of `range`") for bound in bounds]
    cx.require(conditions.truth(cx, bounds[2]), ValueError, "range() arg 3 must not be zero")
    return construction.construct(cx, Range, Arguments(list(bounds)), None)


@handles(int)
def _int(cx: Builder, value: Value = integer(0), base: Value | None = None) -> Value:  # noqa: B008
    if base is not None:
        return cx.call_function(strings.to_int_in_base, conversions.as_operand(cx, value, STR), base)
    value = conversions.unwrap(cx, value, TypeError, "int() argument must be a number, not 'NoneType'")
    if found := constants.folded(cx, int, value):
        return found
    if value.type is WIDE:
        return value
    if plain(value.type) is FLOAT:
        return cx.call_function(numbers.to_int, value)
    if text.is_string(value.type):
        return cx.call_function(strings.to_int, conversions.coerce(cx, value, STR))
    return (
        conversions.as_operand(cx, value, INT) if is_number(value.type) else cx.call_method(value, "__int__")
    )


@handles(float)
def _float(cx: Builder, value: Value = integer(0)) -> Value:  # noqa: B008
    value = conversions.unwrap(cx, value, TypeError, "float() argument must be a number, not 'NoneType'")
    if found := constants.folded(cx, float, value):
        return found
    if text.is_string(value.type):
        return cx.call_function(strings.to_float, conversions.as_operand(cx, value, STR))
    return (
        conversions.as_number(cx, value, FLOAT)
        if is_number(value.type)
        else cx.call_method(value, "__float__")
    )


def _text_maker(function: Any) -> None:
    @handles(function, syntax=True)
    def make(cx: Builder, *operands: Operand) -> Value:
        return formatting.call(cx, function, operands)


for _function in (str, repr, format, chr, bin):
    _text_maker(_function)


@handles(callable)
def _callable(cx: Builder, value: Value, /) -> Value:
    of = value.type
    if isinstance(of, Optional):
        inner = functools.partial(conversions.reinterpret, cx, value, of.inner)
        return merging.either(
            cx, conditions.is_none(cx, value), lambda: FALSE, lambda: _callable(cx, inner())
        )
    if isinstance(of, Instance):
        groups = members.grouped(cx, of, lambda it: issubclass(it.cls, Captured) or "__call__" in dir(it.cls))
        return members.switch(cx, value, groups, boolean)
    if isinstance(of, Choice):
        return members.over_choices(cx, value, lambda thing: _callable(cx, symbol(thing)))
    if isinstance(of, Symbol):
        return boolean(callable(of.thing) or isinstance(of.thing, Routine))
    return boolean("__call__" in dir(conditions.python_class(value)))


@handles(ord)
def _ord(cx: Builder, letter: Value) -> Value:
    return constants.folded(cx, ord, letter) or cx.call_function(strings.code_of, letter)


@handles(hash)
def _hash(cx: Builder, value: Value) -> Value:
    routine = cx.frame.routine
    if routine is not None and not routine.is_prelude and routine.__name__ != "__hash__":
        cx.refuse(
            "`hash` differs between runs, so it may be used only in `__hash__`.", "Use the value itself."
        )
    return hashing.hash_of(cx, value)


@handles(isinstance)
def _isinstance(cx: Builder, value: Value, classes: Value) -> Value:
    return conditions.is_instance(cx, value, conditions.classes_in(cx, classes))[0]


@handles(issubclass)
def _issubclass(cx: Builder, cls: Value, classes: Value) -> Value:
    named = conditions.classes_in(cx, classes)
    if isinstance(named, Value):
        cx.refuse("This test needs classes that are known when compiling.", "Name them directly.")
    if isinstance(cls, Const):
        return boolean(issubclass(cls.value, named))
    return members.over_choices(
        cx, cls, lambda each: boolean(isinstance(each, type) and issubclass(each, named))
    )


@handles(type)
def _type(cx: Builder, value: Value) -> Value:
    of = value.type
    if records.is_record(value):
        return symbol(dict)
    mixtures.refuse_identity(cx, value)
    conditions.refuse_if_widened(cx, value)
    if isinstance(of, Optional):
        inner = functools.partial(conversions.reinterpret, cx, value, of.inner)
        return merging.either(
            cx, conditions.is_none(cx, value), lambda: symbol(type(None)), lambda: _type(cx, inner())
        )
    return (
        attributes.get(cx, value, "__class__")
        if isinstance(of, Instance)
        else symbol(conditions.python_class(value))
    )


@handles(super)
def _super(cx: Builder, after: Value | None = None, receiver: Value | None = None, /) -> Value:
    if isinstance(after, Const) and receiver is not None:
        return Super(receiver, after.value)
    frame = cx.frame
    while frame.parent is not None:
        frame = frame.parent
    if frame.routine is None or frame.owner is None or after is not None:
        cx.refuse("`super()` is used outside an ordinary method.", "Name the base class instead.")
    return Super(variables.read(cx, next(iter(frame.assignments))), frame.owner)


@handles(getattr, syntax=True)
def _getattr(cx: Builder, holder: Operand, name: Operand, otherwise: Operand | None = None, /) -> Value:
    value, named = cx.evaluate(holder), reflection.Name.of(cx, name)
    if otherwise is None:
        return named.switch(cx, value, lambda each: attributes.get(cx, value, each))
    default = cx.evaluate(otherwise)
    return named.switch(
        cx,
        value,
        lambda each: attributes.attribute_or(cx, value, each, lambda found: found, default),
        default,
    )


@handles(hasattr, syntax=True)
def _hasattr(cx: Builder, holder: Operand, name: Operand, /) -> Value:
    value = cx.evaluate(holder)
    return reflection.Name.of(cx, name).switch(
        cx, value, lambda each: attributes.attribute_or(cx, value, each, lambda _: TRUE, FALSE), FALSE
    )


@handles(setattr, syntax=True)
def _setattr(cx: Builder, holder: Operand, name: Operand, given: Operand, /) -> Value:
    receiver, named = cx.evaluate(holder), reflection.Name.of(cx, name)
    value = shared(cx.evaluate(given))

    def assign(each: str) -> Value:
        attributes.assign(cx, receiver, each, value)
        return NOTHING

    return named.switch(cx, receiver, assign)


@handles(object.__setattr__)
def _set_frozen(cx: Builder, receiver: Value, name: Value, value: Value, /) -> Value:
    if cx.frame.routine is None or cx.frame.routine.__name__ != "__post_init__":
        cx.refuse("`object.__setattr__` compiles only in `__post_init__`.", "Make a new one with `replace`.")
    attributes.assign(cx, receiver, reflection.name_in(cx, name), value, even_if_frozen=True)
    return NOTHING


@handles(operator.attrgetter)
def _attrgetter(cx: Builder, first: Value, /, *more: Value) -> Value:
    return reflection.make_getter(cx, operator.attrgetter, [first, *more])


@handles(operator.itemgetter)
def _itemgetter(cx: Builder, first: Value, /, *more: Value) -> Value:
    return reflection.make_getter(cx, operator.itemgetter, [first, *more])


@handles(functools.partial)
def _partial(cx: Builder, function: Value, /, *given: Value, **named: Value) -> Value:
    return Partial(
        function,
        Arguments([shared(each) for each in given], {key: shared(each) for key, each in named.items()}),
    )


@handles(functools.cmp_to_key)
def _cmp_to_key(cx: Builder, compare: Value, /) -> Value:
    return Partial(symbol(ordered.ByComparison), Arguments([conversions.at_run_time(cx, compare)]))


@handles(copy.copy)
def _copy(cx: Builder, value: Value, /) -> Value:
    return copies.shallow_copy(cx, value)


@handles(copy.deepcopy)
def _deep_copy(cx: Builder, value: Value, /) -> Value:
    return copies.deep_copy(cx, value)


@handles(typing.cast, syntax=True)
def _cast(cx: Builder, _annotation: Operand, operand: Operand) -> Value:
    return cx.evaluate(operand)


@handles(typing.assert_never)
def _assert_never(cx: Builder, _value: Value) -> Value:
    cx.fail(cx.site(AssertionError, "Expected code to be unreachable"))


@handles(dataclasses.replace, syntax=True)
def _replace(cx: Builder, original: Operand, /, **changes: Operand) -> Value:
    return construction.replace(cx, cx.evaluate(original), changes)
