"""The domain of changeable objects, of which some are copies of each other and some only share a name."""

from __future__ import annotations

import types
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from playtable.compiler.code import captured_by
from playtable.compiler.live import ATOMS, attributes_of, parts_of
from playtable.compiler.primitives import Constant
from playtable.rules.actions.domains import Domain, Names, common_class, notation_of
from playtable.rules.flow.loop import Flow

_DEEPEST = 3


class AttributeUse(NamedTuple):
    """The names of the attributes that play may look at, and of those that it may change."""

    read: Collection[str] = ()
    changed: Collection[str] = ()


class Pieces(Domain):
    """Objects made in `__init__`, found by identity.

    Objects with one notation share a number for as long as play could not tell them apart. In games of
    record format 1 they always do.
    """

    def __init__(self, pieces: Sequence[object], use: AttributeUse, flow: Flow) -> None:
        self.pieces = tuple({id(piece): piece for piece in pieces}.values())
        self.kind = common_class(self.pieces)
        self._flow = flow
        notations = [notation_of(piece) for piece in self.pieces]
        groups: dict[str, list[int]] = {}
        for index, text in enumerate(notations):
            groups.setdefault(text, []).append(index)
        self.has_copies = len(groups) < len(self.pieces)
        namesakes = [self.pieces[index] for group in groups.values() if len(group) > 1 for index in group]
        self._varying = _varying_attributes(namesakes, use)
        self.families = _families(self.pieces, notations, use, self._varying)
        """For each piece, the first that is like it in all that never changes."""
        places: dict[int, int] = {}
        values: list[object] = []
        self._ordinals: list[int] = []
        for group in groups.values():
            first = len(values)
            for index in group:
                if self.families[index] < index and not self._varying.get(type(self.pieces[index])):
                    places[index] = places[self.families[index]]
                else:
                    places[index] = len(values)
                    values.append(self.pieces[index])
                    self._ordinals.append(len(values) - first)
        self.places = tuple(places[index] for index in range(len(self.pieces)))
        self.by_notation = tuple(places[groups[text][0]] for text in notations)
        self._values = tuple(values)
        self.size = len(values)
        self.has_namesakes = self.size > len(groups)

    def value(self, number: int) -> object:
        return self._values[number]

    def ordinals(self, number: int) -> tuple[int, ...]:
        return (self._ordinals[number],) if self.has_namesakes else ()

    def encode(self, value: str, what: str, names: Names) -> str:
        pieces = names.state(self.pieces)
        found = f"place_of({value}, {pieces}, {names.constant(self.by_notation)})"
        if self.has_namesakes:
            places = names.constant(self.places)
            apart = f"place_of({value}, {pieces}, {places})"
            if any(self._varying.values()):
                alike = names.function(self, "first, second", self._comparison(names))
                apart = (
                    f"place_of_alike({value}, {pieces}, {places}, {names.constant(self.families)}, {alike})"
                )
            found = f"({found} if {names.state(self._flow)}.record_format == 1 else {apart})"
        return f"listed({found}, {value}, {what})"

    def decode(self, number: str, names: Names) -> str:
        return f"{names.state(self._values)}[{number}]"

    def _comparison(self, names: Names) -> list[str]:
        """Source that says whether two pieces of one family are now alike."""
        lines = []
        for cls in sorted(self._varying, key=lambda cls: -len(cls.__mro__)):
            tests = [
                f"first.{name} == second.{name}" if is_container else f"same(first.{name}, second.{name})"
                for name, is_container in self._varying[cls].items()
            ]
            lines.append(
                f"if isinstance(first, {names.constant(cls)}) and isinstance(second, {names.constant(cls)}):"
            )
            lines.append(f"    return {' and '.join(tests) or 'True'}")
        return [*lines, "return True"]


def _varying_attributes(pieces: Sequence[object], use: AttributeUse) -> dict[type, dict[str, bool]]:
    """For each class, the attributes that play may change, and whether each holds a container."""
    varying: dict[type, dict[str, bool]] = {}
    for piece in pieces:
        names = sorted(name for name in use.changed if name.isidentifier() and hasattr(piece, name))
        found = {name: isinstance(getattr(piece, name), list | dict | set) for name in names}
        known = varying.setdefault(type(piece), found)
        varying[type(piece)] = {name: known[name] for name in known if name in found}
    return varying


def _families(
    pieces: Sequence[object],
    notations: Sequence[str],
    use: AttributeUse,
    varying: dict[type, dict[str, bool]],
) -> tuple[int, ...]:
    firsts: dict[tuple[str, Any], list[tuple[dict[str, Any], int]]] = {}
    families = []
    for index, (piece, text) in enumerate(zip(pieces, notations, strict=True)):
        fixed = {
            name: _comparable(value)
            for name, value in attributes_of(piece).items()
            if name in use.read and name not in varying.get(type(piece), ())
        }
        known = firsts.setdefault((text, type(piece) if use.read else None), [])
        first = next((place for other, place in known if other == fixed), index)
        if first == index:
            known.append((fixed, index))
        families.append(first)
    return tuple(families)


def _comparable(value: object, depth: int = 0) -> object:
    """A value by its contents, since copies of a card may each hold an object or a function of their own."""
    if isinstance(value, types.FunctionType):
        return value.__code__, _comparable(captured_by(value), depth + 1)
    if isinstance(value, (*ATOMS, set, frozenset, Constant)):
        return value
    parts = parts_of(value) if depth < _DEEPEST else ()
    return type(value), [_comparable(part, depth + 1) for part in parts]
