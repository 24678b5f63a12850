"""`heapq`, `bisect` and `statistics`. The rules see a heap's list, so items must land where CPython's do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from playtable.compiler.prelude.raw import Limit, mutates, returns_new

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def _rise(heap: Any, place: int, top: int) -> None:
    while place > top and heap[place] < heap[(place - 1) // 2]:
        parent = (place - 1) // 2
        heap[place], heap[parent] = heap[parent], heap[place]
        place = parent


def _settle(heap: Any, top: int) -> None:
    """The item at `top` changes places with the lesser child all the way down, and then rises."""
    place = top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], heap[child] = heap[child], heap[place]
        place = child
    _rise(heap, place, top)


def _swap_least(heap: Any, item: Any) -> Any:
    least, heap[0] = heap[0], item
    _settle(heap, 0)
    return least


@mutates
def heappush(heap: Any, item: Any, /) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


@mutates
def heappop(heap: Any, /) -> Any:
    last = heap.pop()
    return _swap_least(heap, last) if heap else last


@mutates
def heapreplace(heap: Any, item: Any, /) -> Any:
    return _swap_least(heap, item)


@mutates
def heappushpop(heap: Any, item: Any, /) -> Any:
    return _swap_least(heap, item) if heap and heap[0] < item else item


@mutates
def heapify(heap: Any, /) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _settle(heap, top)


@returns_new
def nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[: max(n, 0)]


@returns_new
def nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def _search(items: Any, wanted: Any, low: int, high: int | None, key: Any, after_equals: bool) -> int:
    if low < 0:
        raise ValueError("lo must be non-negative")
    end = len(items) if high is None or high == -1 else high
    while low < end:
        middle = low + (end - low) // 2
        found = items[middle] if key is None else key(items[middle])
        if not wanted < found if after_equals else found < wanted:
            low = middle + 1
        else:
            end = middle
    return low


def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, False)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, True)


@mutates
def insort_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, False), x)


@mutates
def insort_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, True), x)


class ByComparison(Generic[F, T]):
    """What `functools.cmp_to_key` makes of an item."""

    compare: F
    item: T

    def __init__(self, compare: F, item: T) -> None:
        self.compare = compare
        self.item = item

    def __lt__(self, other: Any) -> bool:
        return bool(self.compare(self.item, other.item) < 0)

    def __gt__(self, other: Any) -> bool:
        return bool(self.compare(self.item, other.item) > 0)


def fmean(data: Any) -> float:
    items = list(data)
    if not items or any(isinstance(item, float) and not item.is_integer() for item in items):
        raise Limit(ValueError, "compiled code takes the mean of whole numbers only, and of one at least")
    return sum(int(item) for item in items) / len(items)


def mean(data: Any) -> Any:
    """The mean of ints is an int if it is whole."""
    items = list(data)
    result = fmean(items)
    return (
        result if any(isinstance(item, float) for item in items) or not result.is_integer() else int(result)
    )


def median(data: Any) -> Any:
    items = sorted(data)
    if not items:
        raise Limit(ValueError, "no median for empty data")
    middle = len(items) // 2
    return items[middle] if len(items) % 2 else (items[middle - 1] + items[middle]) / 2
