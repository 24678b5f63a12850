"""The builtins and `itertools` functions that take iterables."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from typing import Any

from playtable.compiler.prelude import raw
from playtable.compiler.prelude.raw import returns_new

_SUMS_ARE_COMPENSATED = sys.version_info >= (3, 12)


def any_of(items: Any) -> bool:
    for item in raw.unordered(items):  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Any) -> bool:
    for item in raw.unordered(items):  # noqa: SIM110
        if not item:
            return False
    return True


def total(items: Any, /, start: Any = 0) -> Any:
    """From 3.12 CPython carries each float addition's rounding error along, and so this does too."""
    result = start
    lost = 0.0
    for item in raw.summed(items):
        following = result + item
        if _SUMS_ARE_COMPENSATED and isinstance(item, float):
            lost += (result - following) + item if abs(result) >= abs(item) else (item - following) + result
        result = following
    if _SUMS_ARE_COMPENSATED and isinstance(result, float) and lost != 0 and math.isfinite(lost):
        return result + lost
    return result


def product_of(items: Any, /, *, start: Any = 1) -> Any:
    result = start
    for item in raw.summed(items):
        result = result * item
    return result


def extreme(items: Any, key: Any, greatest: bool, *default: Any) -> Any:
    """The first of the least or greatest items."""
    best: Any
    best_key: Any
    found = False
    for item in raw.ranked(items) if key is None else items:
        own_key = item if key is None else key(item)
        if not found or (own_key > best_key if greatest else own_key < best_key):  # noqa: F821
            best, best_key, found = item, own_key, True
    if found:
        return best
    if len(default) == 0:
        raise ValueError("min() or max() of an empty sequence")
    return default[0]


def lesser(first: Any, second: Any) -> Any:
    return second if second < first else first


def greater(first: Any, second: Any) -> Any:
    return second if second > first else first


@returns_new
def in_order(items: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    result = list(raw.ranked(items) if key is None else items)
    result.sort(key=key, reverse=reverse)
    return result


def first_of(items: Any, *default: Any) -> Any:
    for item in items:
        return item
    if len(default) == 0:
        raise StopIteration
    return default[0]


def each(items: Any) -> Iterator[Any]:
    yield from items


def numbered(iterable: Any, start: int = 0) -> Iterator[Any]:
    number = start
    for item in iterable:
        yield number, item
        number += 1


def filtered(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if test is None else test(item):
            yield item


def mapped(function: Any, items: Any, *more: Any) -> Iterator[Any]:
    if len(more) == 0:
        for item in items:
            yield function(item)
    else:
        for arguments in zip(items, *more):  # noqa: B905
            yield function(*arguments)


def zipped(strict: bool, leader: int, leading: Any, *others: Any) -> Iterator[Any]:
    """`leading` runs the loop, and has the place `leader` in each tuple. The others are indexable."""
    place = 0
    # CPython stops at the first source that is spent, without taking another item from those after it.
    if leader and not strict and any(len(other) == 0 for other in others[:leader]):
        return
    for item in leading:
        for other in others:
            if place >= len(other):
                if strict:
                    raise ValueError("zip() arguments have different lengths")
                return
        rest = raw.fixed(lambda which: others[which][place], len(others))  # noqa: B023
        yield *rest[:leader], item, *rest[leader:]
        place += 1
        if leader and not strict and any(place >= len(other) for other in others[:leader]):
            return
    if strict and any(place < len(other) for other in others):
        raise ValueError("zip() arguments have different lengths")


def transposed(rows: Any, strict: bool = False) -> Iterator[Any]:
    for column in range(min((len(row) for row in rows), default=0)):
        yield tuple(row[column] for row in rows)
    if strict and any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("zip() arguments have different lengths")


def chained(*sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


def flattened(sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


def grouped(keyed: Any) -> Iterator[Any]:
    """`keyed` is a list of each item after its key."""
    start = 0
    while start < len(keyed):
        end = start + 1
        while end < len(keyed) and raw.equal(keyed[start][0], keyed[end][0]):
            end += 1
        yield keyed[start][0], _items_of_group(keyed, start, end)
        start = end


def _items_of_group(keyed: Any, start: int, end: int) -> Iterator[Any]:
    for place in range(start, end):
        yield keyed[place][1]


def zip_longest(fillvalue: Any, *pools: Any) -> Iterator[Any]:
    """The pools are indexable."""
    place = 0
    while any(place < len(pool) for pool in pools):
        yield raw.fixed(lambda which: _item_or(pools[which], place, fillvalue), len(pools))  # noqa: B023
        place += 1


def _item_or(items: Any, place: int, default: Any) -> Any:
    return items[place] if place < len(items) else default


def batched(iterable: Any, n: int) -> Iterator[Any]:
    if n < 1:
        raise ValueError("n must be at least one")
    batch = []
    for item in iterable:
        batch.append(item)
        if len(batch) == n:
            yield tuple(batch)
            batch.clear()
    if batch:
        yield tuple(batch)


def starmap(function: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        yield function(*item)


def compress(data: Any, selectors: Any) -> Iterator[Any]:
    for item, is_selected in zip(data, selectors):  # noqa: B905
        if is_selected:
            yield item


def filterfalse(test: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        if not (item if test is None else test(item)):
            yield item


def pairwise(iterable: Any) -> Iterator[Any]:
    previous: Any
    started = False
    for item in iterable:
        if started:
            yield previous, item  # noqa: F821
        previous, started = item, True


def counting(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


def cycle(iterable: Any, /) -> Iterator[Any]:
    items = []
    for item in iterable:
        items.append(item)
        yield item
    while True:
        if not items:
            return
        yield from items


def repeat(item: Any, /, times: int | None = None) -> Iterator[Any]:
    given = 0
    while True:
        if times is not None and given >= times:
            return
        yield item
        given += 1


def takewhile(test: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


def dropwhile(test: Any, items: Any, /) -> Iterator[Any]:
    is_dropping = True
    for item in items:
        is_dropping = is_dropping and bool(test(item))
        if not is_dropping:
            yield item


def islice(iterable: Any, *bounds: Any) -> Iterator[Any]:
    start = 0 if len(bounds) == 1 or bounds[0] is None else bounds[0]
    stop = bounds[0] if len(bounds) == 1 else bounds[1]
    step = 1 if len(bounds) < 3 or bounds[2] is None else bounds[2]
    if start < 0 or step < 1 or (stop is not None and stop < 0):
        raise ValueError("islice() needs bounds that are not negative")
    if stop == 0:
        return
    for place, item in enumerate(iterable):
        if place >= start and (place - start) % step == 0 and (stop is None or place < stop):
            yield item
        if stop is not None and place + 1 >= stop:
            return


def reduced(function: Any, items: Any, *initial: Any) -> Any:
    result: Any
    started = len(initial) > 0
    if len(initial) > 0:
        result = initial[0]
    for item in items:
        result = function(result, item) if started else item
        started = True
    if not started:
        raise TypeError("reduce() of empty iterable with no initial value")
    return result


def accumulated(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    result: Any
    started = initial is not None
    if initial is not None:
        result = initial
        yield result
    for item in iterable:
        if started:  # noqa: SIM108
            result = result + item if func is None else func(result, item)
        else:
            result = item
        started = True
        yield result
