"""The functions of the standard library that the prelude has its own version of."""

from __future__ import annotations

import bisect
import functools
import heapq
import itertools
import math
import operator
import statistics
from typing import Any

from playtable.compiler.prelude import (
    combinatorics,
    dicts,
    iterables,
    memory,
    notes,
    numbers,
    operators,
    ordered,
    raw,
)
from playtable.compiler.primitives import keep_notes, nth_note
from playtable.compiler.snapshots import SnapshotStore

FUNCTIONS: dict[Any, Any] = {
    abs: numbers.absolute,
    all: iterables.all_of,
    any: iterables.any_of,
    divmod: numbers.both_parts,
    enumerate: iterables.numbered,
    filter: iterables.filtered,
    map: iterables.mapped,
    next: iterables.first_of,
    pow: numbers.raise_to,
    round: numbers.rounded,
    sorted: iterables.in_order,
    sum: iterables.total,
    dict.fromkeys: dicts.fromkeys,
    functools.reduce: iterables.reduced,
    itertools.accumulate: iterables.accumulated,
    itertools.chain: iterables.chained,
    itertools.chain.from_iterable: iterables.flattened,
    itertools.combinations: combinatorics.combinations,
    itertools.combinations_with_replacement: combinatorics.combinations_with_replacement,
    **{
        getattr(itertools, name): getattr(iterables, name)
        for name in ("batched", "compress", "filterfalse", "starmap")
        if hasattr(itertools, name)
    },
    itertools.count: iterables.counting,
    itertools.cycle: iterables.cycle,
    itertools.repeat: iterables.repeat,
    itertools.takewhile: iterables.takewhile,
    itertools.dropwhile: iterables.dropwhile,
    itertools.islice: iterables.islice,
    itertools.pairwise: iterables.pairwise,
    itertools.permutations: combinatorics.permutations,
    math.atan2: raw.atan2,
    math.copysign: raw.copysign,
    math.fabs: raw.fabs,
    math.pow: numbers.math_power,
    math.prod: iterables.product_of,
    math.tanh: raw.tanh,
    math.trunc: int,
    keep_notes: notes.keep_notes,
    nth_note: notes.nth_note,
    operator.index: int,
    statistics.mean: ordered.mean,
    statistics.fmean: ordered.fmean,
    statistics.median: ordered.median,
    operator.abs: abs,
    operator.truth: bool,
    **{
        getattr(operator, name): getattr(operators, name)
        for name in (
            *("add", "sub", "mul", "neg", "and_", "or_", "xor"),
            *(
                "lt",
                "le",
                "eq",
                "ne",
                "gt",
                "ge",
                "floordiv",
                "truediv",
                "mod",
                "not_",
                "contains",
                "getitem",
            ),
        )
    },
    math.lcm: numbers.lcm,
    **{
        getattr(heapq, name): getattr(ordered, name)
        for name in ("heapify", "heappop", "heappush", "heappushpop", "heapreplace", "nlargest", "nsmallest")
    },
    **{
        getattr(bisect, name): getattr(ordered, name)
        for name in ("bisect_left", "bisect_right", "insort_left", "insort_right")
    },
    **{
        getattr(math, name): getattr(numbers, name)
        for name in ("ceil", "comb", "cos", "exp", "factorial", "floor", "gcd", "isfinite", "isinf", "isnan")
    },
    **{
        getattr(math, name): getattr(numbers, name)
        for name in ("dist", "hypot", "isqrt", "log", "log2", "log10", "sin", "sqrt", "tan")
    },
    **{
        getattr(SnapshotStore, name): getattr(memory, name)
        for name in ("save", "load", "foresee", "duplicate", "tidy", "stash", "unstash")
    },
}
