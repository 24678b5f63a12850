"""The functions of the standard library whose lowering depends on their arguments' types."""

from __future__ import annotations

import collections
import copy
import dataclasses
import functools
import inspect
import itertools
import operator
import typing
from collections.abc import Callable
from typing import Any

from playtable.compiler.ir import Const, Value
from playtable.compiler.lowering import (
    attributes,
    calls,
    conditions,
    constants,
    construction,
    conversions,
    displays,
    expressions,
    hashing,
    invocation,
    iteration,
    members,
    merging,
    mixtures,
    operations,
    reflection,
    text,
    tuples,
    variables,
)
from playtable.compiler.lowering.builder import Builder, Label, Position
from playtable.compiler.lowering.values import (
    FALSE,
    NOTHING,
    TRUE,
    Arguments,
    Bundle,
    Operand,
    Spread,
    Stream,
    Super,
    boolean,
    integer,
    symbol,
)
from playtable.compiler.prelude import (
    combinatorics,
    dicts,
    iterables,
    lists,
    numbers,
    sequences,
    sets,
    strings,
)
from playtable.compiler.prelude.ranges import Range
from playtable.compiler.types import (
    BUFFERS,
    FLOAT,
    INT,
    NONE,
    STR,
    TEXT,
    Array,
    Instance,
    Optional,
    Tuple,
    Type,
    is_number,
    plain,
    present,
)


@dataclasses.dataclass(frozen=True)
class Handler:
    lower: Callable[..., Value]
    takes_syntax: bool
    takes_expected: bool


HANDLERS: dict[Any, Handler] = {
    thing: Handler(lower, False, False) for thing, lower in operations.PRIMITIVES.items()
}


def _handles(*things: Any, syntax: bool = False) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    """A handler takes the builder and the arguments: as values, or with `syntax` as they were given."""

    def register(lower: Callable[..., Value]) -> Callable[..., Value]:
        takes_expected = "expected" in lower.__code__.co_varnames[: lower.__code__.co_argcount]
        HANDLERS.update(dict.fromkeys(things, Handler(lower, syntax, takes_expected)))
        return lower

    return register


def call(cx: Builder, thing: Any, arguments: Arguments, expected: Type | None) -> Value:
    handler = HANDLERS[thing]
    given: list[Any] = [cx, expected] if handler.takes_expected else [cx]
    keywords: dict[str, Any] = dict(arguments.keywords)
    if handler.takes_syntax:
        given += arguments.positional
    else:
        given += [expressions.evaluate(cx, operand) for operand in arguments.positional]
        keywords = {name: expressions.evaluate(cx, operand) for name, operand in keywords.items()}
    if any(isinstance(each, Spread) for each in given):
        return _call_spreading(cx, thing, given[1 + handler.takes_expected :], keywords)
    try:
        _signature(handler.lower).bind(*given, **keywords)
    except TypeError:
        cx.refuse(f"`{thing.__name__}` cannot be compiled with these arguments.", "Use its plain form.")
    return handler.lower(*given, **keywords)


def _call_spreading(cx: Builder, thing: Any, values: list[Value], keywords: dict[str, Any]) -> Value:
    if thing not in (min, max, zip, itertools.product):
        invocation.refuse_spread(cx)
    whole = displays.tuple_of(cx, values, None)
    if thing is itertools.product:
        return calls.call_function(
            cx, combinatorics.product_of_many, whole, keywords.get("repeat", integer(1))
        )
    return calls.call(
        cx, symbol(iterables.transposed if thing is zip else thing), Arguments([whole], keywords)
    )


_signature = functools.cache(inspect.signature)


@_handles(len)
def _len(cx: Builder, value: Value) -> Value:
    value = iteration.as_iterable(cx, value)
    if value.type is TEXT:
        text.refuse_inspection(cx)
    if isinstance(value, Stream) and not value.is_view:
        cx.refuse("A generator has no length.", "Count with `sum(1 for ...)`, or make it a list.")
    if cx.classes.is_always_empty(value.type):
        return integer(0)
    if plain(value.type) is STR:
        value = operations.characters(cx, value)
    if isinstance(value.type, Tuple | Array) or isinstance(value, Bundle) or value.type in BUFFERS:
        return tuples.length(cx, value)
    return calls.call_method(cx, conversions.at_run_time(cx, value), "__len__")


@_handles(range)
def _range(cx: Builder, first: Value, stop: Value | None = None, step: Value | None = None) -> Value:
    bounds = [integer(0), first, integer(1)] if stop is None else [first, stop, step or integer(1)]
    bounds = [conversions.coerce(cx, bound, INT, "A bound of `range`") for bound in bounds]
    cx.require(conditions.truth(cx, bounds[2]), ValueError, "range() arg 3 must not be zero")
    return construction.construct(cx, Range, Arguments(list(bounds)), None)


@_handles(int)
def _int(cx: Builder, value: Value = integer(0)) -> Value:  # noqa: B008
    value = conversions.unwrap(cx, value, TypeError, "int() argument must be a number, not 'NoneType'")
    if found := constants.folded(cx, int, value):
        return found
    if plain(value.type) is FLOAT:
        return calls.call_function(cx, numbers.to_int, value)
    if text.is_string(value.type):
        return calls.call_function(cx, strings.to_int, conversions.coerce(cx, value, STR))
    return (
        conversions.coerce(cx, value, INT)
        if is_number(value.type)
        else calls.call_method(cx, value, "__int__")
    )


@_handles(float)
def _float(cx: Builder, value: Value = integer(0)) -> Value:  # noqa: B008
    value = conversions.unwrap(cx, value, TypeError, "float() argument must be a number, not 'NoneType'")
    if found := constants.folded(cx, float, value):
        return found
    return (
        conversions.coerce(cx, value, FLOAT)
        if is_number(value.type)
        else calls.call_method(cx, value, "__float__")
    )


@_handles(bool, syntax=True)
def _bool(cx: Builder, operand: Operand = FALSE) -> Value:
    return conditions.truth(cx, operand) if isinstance(operand, Value) else expressions.truth_of(cx, operand)


@_handles(str, repr, format, chr, syntax=True)
def _str(cx: Builder, *operands: Operand) -> Value:
    return text.made_from(cx, *operands)


@_handles(ord)
def _ord(cx: Builder, letter: Value) -> Value:
    return constants.folded(cx, ord, letter) or calls.call_function(cx, strings.code_of, letter)


@_handles(hash)
def _hash(cx: Builder, value: Value) -> Value:
    routine = cx.frame.routine
    if routine is not None and not routine.is_prelude and routine.__name__ != "__hash__":
        cx.refuse(
            "`hash` differs between runs, so it may be used only in `__hash__`.", "Use the value itself."
        )
    return hashing.hash_of(cx, value)


@_handles(isinstance)
def _isinstance(cx: Builder, value: Value, classes: Value) -> Value:
    return conditions.is_instance(cx, value, conditions.classes_in(cx, classes))[0]


@_handles(issubclass)
def _issubclass(cx: Builder, cls: Value, classes: Value) -> Value:
    named = conditions.classes_in(cx, classes)
    if isinstance(named, Value):
        cx.refuse("This test needs classes that are known when compiling.", "Name them directly.")
    if isinstance(cls, Const):
        return boolean(issubclass(cls.value, named))
    return members.over_choices(
        cx, cls, lambda each: boolean(isinstance(each, type) and issubclass(each, named))
    )


@_handles(type)
def _type(cx: Builder, value: Value) -> Value:
    of = value.type
    mixtures.refuse_identity(cx, value)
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


@_handles(super)
def _super(cx: Builder, after: Value | None = None, receiver: Value | None = None, /) -> Value:
    if isinstance(after, Const) and receiver is not None:
        return Super(receiver, after.value)
    frame = cx.frame
    while frame.parent is not None:
        frame = frame.parent
    if frame.routine is None or frame.owner is None or after is not None:
        cx.refuse("`super()` is used outside an ordinary method.", "Name the base class instead.")
    return Super(variables.read(cx, next(iter(frame.assignments))), frame.owner)


@_handles(getattr)
def _getattr(cx: Builder, value: Value, name: Value, default: Value | None = None, /) -> Value:
    if default is None:
        return attributes.get(cx, value, reflection.name_in(cx, name))
    return reflection.attribute_or(cx, value, reflection.name_in(cx, name), lambda found: found, default)


@_handles(hasattr)
def _hasattr(cx: Builder, value: Value, name: Value, /) -> Value:
    return reflection.attribute_or(cx, value, reflection.name_in(cx, name), lambda _: TRUE, FALSE)


@_handles(setattr)
def _setattr(cx: Builder, receiver: Value, name: Value, value: Value, /) -> Value:
    attributes.assign(cx, receiver, reflection.name_in(cx, name), value)
    return NOTHING


@_handles(object.__setattr__)
def _set_frozen(cx: Builder, receiver: Value, name: Value, value: Value, /) -> Value:
    if cx.frame.routine is None or cx.frame.routine.__name__ != "__post_init__":
        cx.refuse("`object.__setattr__` compiles only in `__post_init__`.", "Make a new one with `replace`.")
    attributes.assign(cx, receiver, reflection.name_in(cx, name), value, even_if_frozen=True)
    return NOTHING


@_handles(operator.attrgetter)
def _attrgetter(cx: Builder, first: Value, /, *more: Value) -> Value:
    return reflection.make_getter(cx, operator.attrgetter, [first, *more])


@_handles(operator.itemgetter)
def _itemgetter(cx: Builder, first: Value, /, *more: Value) -> Value:
    return reflection.make_getter(cx, operator.itemgetter, [first, *more])


@_handles(copy.copy)
def _copy(cx: Builder, value: Value, /) -> Value:
    return reflection.shallow_copy(cx, value)


@_handles(copy.deepcopy)
def _deep_copy(cx: Builder, value: Value, /) -> Value:
    return reflection.deep_copy(cx, value)


@_handles(typing.cast, syntax=True)
def _cast(cx: Builder, _annotation: Operand, operand: Operand) -> Value:
    return expressions.evaluate(cx, operand)


@_handles(typing.assert_never)
def _assert_never(cx: Builder, _value: Value) -> Value:
    cx.fail(cx.site(AssertionError, "Expected code to be unreachable"))


@_handles(dataclasses.replace, syntax=True)
def _replace(cx: Builder, original: Operand, /, **changes: Operand) -> Value:
    return construction.replace(cx, expressions.evaluate(cx, original), changes)


def _container_maker(cls: Any) -> None:
    @_handles(cls.stands_for)
    def make(cx: Builder, expected: Type | None, items: Value | None = None, /) -> Value:
        return displays.from_iterable(cx, cls, items, expected)


for _cls in (lists.List, sets.Set, sets.FrozenSet):
    _container_maker(_cls)


@_handles(dict)
def _dict(cx: Builder, expected: Type | None, items: Value | None = None, /, **named: Value) -> Value:
    return displays.dict_of(cx, items, named, expected)


@_handles(collections.deque)
def _deque(
    cx: Builder, expected: Type | None, iterable: Value | None = None, maxlen: Value = NOTHING
) -> Value:
    made = displays.from_iterable(cx, lists.Deque, iterable, expected)
    calls.call_method(cx, made, "limit_to", maxlen)
    return made


@_handles(tuple)
def _tuple(cx: Builder, expected: Type | None, items: Value | None = None, /) -> Value:
    items = tuples.pack(cx, []) if items is None else iteration.as_iterable(cx, items)
    if isinstance(items.type, Array):
        return items
    if isinstance(items.type, Tuple):
        return tuples.pack(cx, tuples.items_of(cx, items) or [])
    if not iteration.is_a(items.type, lists.List):
        items = displays.from_iterable(cx, lists.List, items, displays.list_expected_for(expected))
    return tuples.frozen(cx, items)


@_handles(collections.Counter)
def _counter(cx: Builder, expected: Type | None, items: Value | None = None, /) -> Value:
    if items is None:
        return displays.from_iterable(cx, dicts.Counter, None, expected)
    return calls.call_function(cx, dicts.count_items, items)


@_handles(collections.defaultdict)
def _defaultdict(cx: Builder, expected: Type | None, factory: Value, /) -> Value:
    wanted = None if expected is None else present(expected)
    if not isinstance(wanted, Instance) or wanted.cls is not dicts.DefaultDict:
        # The factory is lowered in a block that nothing jumps to, only to learn its result's type.
        before = Position(cx)
        cx.block = Label().block
        sample = calls.call(cx, factory, Arguments())
        before.resume()
        wanted = Instance(dicts.DefaultDict, (cx.facts.hole((cx.here(), "key")), sample.type))
    return calls.call_function(
        cx, dicts.with_factory, construction.construct(cx, wanted, Arguments(), None), factory
    )


def _extreme(greatest: bool) -> None:
    @_handles(max if greatest else min)
    def extreme(
        cx: Builder, first: Value, *others: Value, key: Value = NOTHING, default: Value | None = None
    ) -> Value:
        if others and key.type is NONE:
            pick = iterables.greater if greatest else iterables.lesser
            return functools.reduce(
                lambda best, other: calls.call_function(cx, pick, best, other), others, first
            )
        items = tuples.pack(cx, [first, *others]) if others else first
        fallback = [] if default is None else [default]
        return calls.call_function(cx, iterables.extreme, items, key, boolean(greatest), *fallback)


_extreme(False)
_extreme(True)


@_handles(zip)
def _zip(cx: Builder, first: Value, *more: Value, strict: Value = FALSE) -> Value:
    """One source runs the loop, and the others are indexed: so a second generator is run to its end first."""
    sources = [first, *more]
    ranks = [2 * each.may_be_endless + 1 if isinstance(each, Stream) else 0 for each in sources]
    if ranks.count(3) > 1:
        cx.refuse(
            "`zip` is given two generators that may never end.", "Cut one short with `islice`, into a list."
        )
    leader = ranks.index(max(ranks))
    others = [iteration.indexable(cx, each) for place, each in enumerate(sources) if place != leader]
    return calls.call_function(cx, iterables.zipped, strict, integer(leader), sources[leader], *others)


@_handles(reversed)
def _reversed(cx: Builder, items: Value) -> Value:
    if members.has_member(cx, items.type, "__reversed__"):
        return calls.call_method(cx, items, "__reversed__")
    is_sequence = members.has_member(cx, items.type, "__getitem__")
    return calls.call_function(
        cx, sequences.backwards, items if is_sequence else iteration.indexable(cx, items)
    )


@_handles(itertools.product)
def _product(cx: Builder, *sources: Value, repeat: Value = integer(1)) -> Value:  # noqa: B008
    if not isinstance(repeat, Const):
        pools = [displays.from_iterable(cx, lists.List, source, None) for source in sources]
        return calls.call_function(cx, combinatorics.product_of_many, tuples.pack(cx, pools), repeat)
    pools = [displays.from_iterable(cx, lists.List, source, None) for source in sources] * repeat.value
    combined = tuples.pack(cx, [tuples.pack(cx, [])])
    for pool in pools:
        combined = calls.call_function(cx, combinatorics.crossed, combined, pool)
    return combined
