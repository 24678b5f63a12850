"""Working out an argument's values from what `legal` gives in sample games, where nothing else says."""

from __future__ import annotations

import collections
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Final

from playtable.compiler.live import attributes_of, is_foreign
from playtable.rules.actions.domain_finder import DomainFinder, Unbounded
from playtable.rules.actions.domains import Domain, Maybe, Names, Numbers, Product

_MARGINS: Final = ((8, 32), (3, 8), (1, 2), (0, 1), (0, 0))
"""How far a range goes past the numbers that were seen: so many times their spread, and so many more."""
_ROOMY: Final = 50_000
"""A move gets the widest margin that leaves it at most so many actions."""
_BITS: Final = 34
"""Those of a move's numbers in a sample game, which its unknown arguments share."""


class Sighted(Domain):
    """Whatever values come up in the sample games, numbered as they do."""

    kind = object

    def __init__(self, among: int) -> None:
        """`among` is how many arguments the move has."""
        self.size = 1 << _BITS // among
        self.values: list[Any] = []
        self.count = 0
        """How often a value has been offered."""
        self._numbers: dict[Hashable, int] = {}

    def number_of(self, value: Hashable) -> int:
        self.count += 1
        if value not in self._numbers and len(self.values) < self.size:
            self._numbers[value] = len(self.values)
            self.values.append(value)
        return self._numbers[value]

    def value(self, number: int) -> object:
        return self.values[number]

    def encode(self, value: str, what: str, names: Names) -> str:
        return f"{names.constant(self.number_of)}({value})"

    def decode(self, number: str, names: Names) -> str:
        return f"{names.constant(self.value)}({number})"


def settled(finder: DomainFinder, parts: Sequence[Domain]) -> list[Domain]:
    """Return a move's domains, with one that has room to spare in place of each that was sighted."""
    for margin in _MARGINS:
        found = [
            _around(finder, part.values, margin) if isinstance(part, Sighted) else part for part in parts
        ]
        if math.prod(part.size for part in found) <= _ROOMY:
            break
    return found


def _kind_of(value: Any) -> tuple[type, int]:
    return type(value), len(value) if type(value) is tuple else 0


def _around(finder: DomainFinder, values: Sequence[Any], margin: tuple[int, int]) -> Domain:
    there = [value for value in values if value is not None]
    kinds = set(map(_kind_of, there))
    if not there:
        raise Unbounded("`legal` gave none in some sample games")
    if len(there) < len(values):
        return Maybe(_around(finder, there, margin))
    if kinds == {(int, 0)}:
        low, high = min(0, *there), max(there)
        more = (high - low + 1) * margin[0] + margin[1]
        low -= more if low else 0
        return Numbers(low, high + more + 1 - low)
    if kinds == {(str, 0)}:
        fellows = (
            group for group in _groups_of_strings(finder.known_objects()) if not group.isdisjoint(there)
        )
        return finder.of_values(sorted(set(there).union(*fellows)))
    if len(kinds) == 1 and type(there[0]) is tuple and there[0]:
        return Product([_around(finder, column, margin) for column in zip(*there, strict=True)])
    if len(kinds) > 1:
        alike = ([value for value in there if _kind_of(value) == kind] for kind in sorted(kinds, key=repr))
        domains = [_around(finder, some, margin) for some in alike]
        return finder.of_values(each.value(number) for each in domains for number in range(each.size))
    return finder.of_annotation(type(there[0]))


def _groups_of_strings(things: Sequence[object]) -> Iterator[set[str]]:
    """The strings of each container, and those of each attribute or key across all that have it."""
    by_name: dict[object, set[str]] = collections.defaultdict(set)
    for thing in things:
        if isinstance(thing, dict | list | tuple | set | frozenset):
            yield {item for item in thing if type(item) is str}
        named = thing if isinstance(thing, dict) else {} if is_foreign(type(thing)) else attributes_of(thing)
        for name, value in named.items():
            if type(value) is str:
                by_name[type(thing), name].add(value)
    yield from by_name.values()
