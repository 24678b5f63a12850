"""The functions of `itertools` that combine and arrange items."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from playtable.compiler.prelude import raw


def crossed(prefixes: Any, pool: Any) -> Iterator[Any]:
    for prefix in prefixes:
        for item in pool:
            yield *prefix, item


def combinations(iterable: Any, r: int) -> Iterator[Any]:
    pool = list(iterable)
    if r < 0:
        raise ValueError("r must be non-negative")
    places = list(range(r))
    while r <= len(pool):
        yield raw.fixed(lambda which: pool[places[which]], r)
        turning = r - 1
        while turning >= 0 and places[turning] == turning + len(pool) - r:
            turning -= 1
        if turning < 0:
            return
        places[turning] += 1
        for later in range(turning + 1, r):
            places[later] = places[later - 1] + 1


def permutations(iterable: Any, r: Any = None) -> Iterator[Any]:
    pool = list(iterable)
    length = len(pool) if r is None else r
    if length < 0:
        raise ValueError("r must be non-negative")
    places = list(range(len(pool)))
    while length <= len(pool):
        yield raw.fixed(lambda which: pool[places[which]], length)
        if not _next_arrangement(places, length):
            return


def _next_arrangement(places: list[int], length: int) -> bool:
    """Step to the next order that differs within the first `length` places. The rest ascend."""
    places[length:] = places[length:][::-1]
    turning = len(places) - 2
    while turning >= 0 and places[turning] > places[turning + 1]:
        turning -= 1
    if turning < 0:
        return False
    swapped = len(places) - 1
    while places[swapped] < places[turning]:
        swapped -= 1
    places[turning], places[swapped] = places[swapped], places[turning]
    places[turning + 1 :] = places[:turning:-1]
    return True


def combinations_with_replacement(iterable: Any, r: int) -> Iterator[Any]:
    pool = list(iterable)
    if r < 0:
        raise ValueError("r must be non-negative")
    places = [0] * r
    while pool or r == 0:
        yield raw.fixed(lambda which: pool[places[which]], r)
        turning = r - 1
        while turning >= 0 and places[turning] == len(pool) - 1:
            turning -= 1
        if turning < 0:
            return
        places[turning:] = [places[turning] + 1] * (r - turning)


def product_of_many(sources: Any, repeat: int) -> Iterator[Any]:
    """`product`, where the number of sources is known only in play."""
    if repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    pools = [list(source) for source in sources] * repeat
    places = [0] * len(pools)
    while all(pools):
        yield tuple(pool[places[which]] for which, pool in enumerate(pools))
        turning = len(pools) - 1
        while turning >= 0 and places[turning] == len(pools[turning]) - 1:
            places[turning] = 0
            turning -= 1
        if turning < 0:
            return
        places[turning] += 1
