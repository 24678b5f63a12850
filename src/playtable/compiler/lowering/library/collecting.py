"""The functions of the standard library that make a container, or go through several."""

from __future__ import annotations

import collections
import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any

from playtable.compiler.ir import Const, Value
from playtable.compiler.list_iterator import ListIterator
from playtable.compiler.lowering.core.builder import Builder, Label, Position
from playtable.compiler.lowering.core.static_values import (
    FALSE,
    NOTHING,
    Arguments,
    Stream,
    boolean,
    integer,
    symbol,
)
from playtable.compiler.lowering.library.handlers import handles
from playtable.compiler.lowering.values import (
    construction,
    containers,
    conversions,
    generators,
    iteration,
    members,
    tuples,
)
from playtable.compiler.prelude import (
    combinatorics,
    counters,
    dicts,
    iterables,
    lists,
    sequences,
    sets,
)
from playtable.compiler.types import (
    NONE,
    Array,
    Instance,
    Tuple,
    Type,
    present,
)


def call_spreading(cx: Builder, thing: Any, values: list[Value], keywords: dict[str, Any]) -> Value:
    """A call with `*items` of unknown length."""
    if thing not in (min, max, zip, itertools.product):
        conversions.refuse_spread(cx)
    whole = containers.tuple_of(cx, values, None)
    if thing is itertools.product:
        return cx.call_function(combinatorics.product_of_many, whole, keywords.get("repeat", integer(1)))
    return cx.call(symbol(iterables.transposed if thing is zip else thing), Arguments([whole], keywords))


def _container_maker(cls: Any) -> None:
    @handles(cls.stands_for)
    def make(cx: Builder, expected: Type | None, items: Value | None = None, /) -> Value:
        return containers.from_iterable(cx, cls, items, expected)


for _cls in (lists.List, sets.Set, sets.FrozenSet):
    _container_maker(_cls)


@handles(dict)
def _dict(cx: Builder, expected: Type | None, items: Value | None = None, /, **named: Value) -> Value:
    return containers.dict_of(cx, items, named, expected)


@handles(collections.deque)
def _deque(
    cx: Builder, expected: Type | None, iterable: Value | None = None, maxlen: Value = NOTHING
) -> Value:
    made = containers.from_iterable(cx, lists.Deque, iterable, expected)
    cx.call_method(made, "limit_to", maxlen)
    return made


@handles(tuple)
def _tuple(cx: Builder, expected: Type | None, items: Value | None = None, /) -> Value:
    items = tuples.pack(cx, []) if items is None else iteration.as_iterable(cx, items)
    if isinstance(items.type, Array):
        return items
    if isinstance(items.type, Tuple):
        return tuples.pack(cx, tuples.items_of(cx, items) or [])
    if not iteration.is_a(items.type, lists.List):
        items = containers.from_iterable(cx, lists.List, items, containers.list_expected_for(expected))
    return tuples.frozen(cx, items)


@handles(collections.Counter)
def _counter(cx: Builder, expected: Type | None, items: Value | None = None, /, **named: Value) -> Value:
    if items is None and not named:
        return containers.from_iterable(cx, counters.Counter, None, expected)
    counts = [containers.dict_of(cx, None, named, None)] if named else []
    return cx.call_function(counters.count_items, *([] if items is None else [items]), *counts)


@handles(collections.defaultdict)
def _defaultdict(cx: Builder, expected: Type | None, factory: Value, items: Value | None = None, /) -> Value:
    wanted = None if expected is None else present(expected)
    if not isinstance(wanted, Instance) or wanted.cls is not dicts.DefaultDict:
        # The factory is lowered in a block that nothing jumps to, only to learn its result's type.
        before = Position(cx)
        cx.block = Label().block
        sample = cx.call(factory, Arguments())
        before.resume()
        wanted = Instance(dicts.DefaultDict, (cx.facts.hole((cx.here(), "key")), sample.type))
    made = cx.call_function(
        dicts.with_factory, construction.construct(cx, wanted, Arguments(), None), factory
    )
    if items is not None:
        cx.call_method(made, "update", items)
    return made


def _extreme(greatest: bool) -> None:
    @handles(max if greatest else min)
    def extreme(
        cx: Builder, first: Value, *others: Value, key: Value = NOTHING, default: Value | None = None
    ) -> Value:
        if others and key.type is NONE:
            pick = iterables.greater if greatest else iterables.lesser
            return functools.reduce(lambda best, other: cx.call_function(pick, best, other), others, first)
        items = tuples.pack(cx, [first, *others]) if others else first
        fallback = [] if default is None else [default]
        return cx.call_function(iterables.extreme, items, key, boolean(greatest), *fallback)


_extreme(False)
_extreme(True)


def _indexed(cx: Builder, sources: Sequence[Value], use: Callable[..., Value]) -> Value:
    """`use` of these iterables in a form that can be indexed, which may mean running some ahead."""
    sources = [iteration.as_iterable(cx, each) for each in sources]
    if all(map(iteration.is_indexable, sources)):
        return use(*sources)
    if any(getattr(each, "may_be_endless", False) for each in sources):
        cx.refuse(
            "Compiled code would run this generator to its end, and it may have none.",
            "Cut it short with `islice`, into a list.",
        )
    return generators.read_ahead(cx, lambda: [iteration.indexable(cx, each) for each in sources], use)


@handles(zip)
def _zip(cx: Builder, first: Value, *more: Value, strict: Value = FALSE) -> Value:
    """The source that is hardest to index runs the loop, and the others are indexed."""
    sources = [iteration.as_iterable(cx, each) for each in (first, *more)]

    def rank(source: Value) -> tuple[bool, ...]:
        if isinstance(source, Stream):
            return True, True, source.may_be_endless, not source.is_view, source.is_authors_function
        return (not iteration.is_indexable(source),)

    leader = max(range(len(sources)), key=lambda place: rank(sources[place]))
    return _indexed(
        cx,
        sources[:leader] + sources[leader + 1 :],
        lambda *others: cx.call_function(iterables.zipped, strict, integer(leader), sources[leader], *others),
    )


@handles(itertools.zip_longest)
def _zip_longest(cx: Builder, *sources: Value, fillvalue: Value = NOTHING) -> Value:
    return _indexed(cx, sources, functools.partial(cx.call_function, iterables.zip_longest, fillvalue))


@handles(itertools.groupby)
def _groupby(cx: Builder, iterable: Value, key: Value = NOTHING) -> Value:
    def keyed(item: Value) -> Value:
        return tuples.pack(cx, [item if key.type is NONE else cx.call(key, Arguments([item])), item])

    def produce(add: containers.Add) -> None:
        iteration.iterate(cx, iterable, lambda item: add(keyed(item)))

    if getattr(iterable, "may_be_endless", False):
        cx.refuse(
            "`groupby` is given a generator that may never end.", "Cut it short with `islice`, into a list."
        )
    return generators.read_ahead(
        cx,
        lambda: [containers.build(cx, lists.List, produce, None)],
        functools.partial(cx.call_function, iterables.grouped),
    )


@handles(reversed)
def _reversed(cx: Builder, items: Value) -> Value:
    if members.has_member(cx, items.type, "__reversed__"):
        return cx.call_method(items, "__reversed__")
    backwards = functools.partial(cx.call_function, sequences.backwards)
    if isinstance(items, Stream) and not items.is_view:
        cx.refuse("A generator cannot be reversed.", "Make it a list first: `list(...)`.")
    return (
        backwards(items)
        if members.has_member(cx, items.type, "__getitem__")
        else _indexed(cx, [items], backwards)
    )


@handles(itertools.product)
def _product(cx: Builder, *sources: Value, repeat: Value = integer(1)) -> Value:  # noqa: B008
    if not isinstance(repeat, Const):
        pools = [containers.from_iterable(cx, lists.List, source, None) for source in sources]
        return cx.call_function(combinatorics.product_of_many, tuples.pack(cx, pools), repeat)
    pools = [containers.from_iterable(cx, lists.List, source, None) for source in sources] * repeat.value
    combined = tuples.pack(cx, [tuples.pack(cx, [])])
    for pool in pools:
        combined = cx.call_function(combinatorics.crossed, combined, pool)
    return combined


@handles(iter)
def _iter(cx: Builder, items: Value, /) -> Value:
    """An iterator over a sequence is an object, so that the author can take from it more than once."""
    if cx.frame.is_authors and iteration.is_indexable(items):
        return construction.construct(cx, ListIterator, Arguments([items]), None)
    return items if iteration.is_a(items.type, ListIterator) else cx.call_function(iterables.each, items)


@handles(collections.OrderedDict)
def _ordered_dict(cx: Builder, expected: Type | None, items: Value | None = None, /) -> Value:
    return containers.from_iterable(cx, dicts.OrderedDict, items, expected)
