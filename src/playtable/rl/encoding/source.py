"""The encoder's source while it is being written, and the place that each piece of it is about."""

from __future__ import annotations

import hashlib
import linecache
import math
import typing
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from playtable.compiler.primitives import in_any_order
from playtable.rl.encoding import marks
from playtable.rules.schema.features import Content, Labels, Layout, clamped, numbered, put, relative
from playtable.rules.secrets.counting import known_value


@dataclass(frozen=True)
class Axis:
    """A set of values, such as seats, cells or cards, that are observed as one row or flag each."""

    labels: Labels
    number: Callable[[str], str] = str
    """From source for a value to source for its flat index, which is -1 for a stranger."""
    classes: tuple[type, ...] = (int,)
    plane: tuple[int, ...] = ()
    """Its shape, if it is a board's or has several dimensions."""
    is_shared: bool = False
    """Whether several values can have one index, so that their features are summed."""
    is_in_order: bool = False
    """For cells, whether the index is their own."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.plane or (len(self.labels),)


def rows(count: int, is_shared: bool = False) -> Axis:
    """Return the axis of a list's places. Those past the last share the rows again, from the first."""
    return Axis(numbered(count), lambda place: f"{place} % {count}", plane=(count,), is_shared=is_shared)


@dataclass(frozen=True)
class Place:
    """Where in the rules object some values lie."""

    name: str
    """Such as `crew.position`."""
    value: str
    """Source for the value."""
    axes: tuple[Axis, ...] = ()
    """Those of the lists, dicts and boards around it, which come first in each of its parts."""
    row: str = "0"
    """Source for the value's flat index over those axes."""
    is_summed: bool = False
    """Whether several values share its features."""

    def inside(self, value: str, axis: Axis, index: str) -> Place:
        row = f"({self.row} * {len(axis.labels)} + {index})" if self.axes else index
        return Place(self.name, value, (*self.axes, axis), row, self.is_summed or axis.is_shared)

    def field(self, name: str, value: str) -> Place:
        return replace(self, name=f"{self.name}.{name}".lstrip("."), value=value)


def block(heading: str, body: Iterable[str]) -> list[str]:
    lines = [f"    {line}" for line in body]
    return [f"{heading}:", *lines] if lines else []


def emit(index: str, value: str = "1.0") -> list[str]:
    return step("put", index, value)


def step(function: str, *arguments: object) -> list[str]:
    """Return the line that calls `put`, or another function that emits features."""
    return [f"at = {function}(out, indexes, at, {', '.join(map(str, arguments))})"]


class Source:
    """The code may use `seat`, and the `out`, `indexes` and `at` of `put`.

    No text of the author's enters it but the names of attributes.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        helpers = {each.__name__: each for each in (clamped, in_any_order, known_value, put, relative)}
        self.namespace: dict[str, Any] = {**vars(marks), **helpers, "__name__": __name__}
        self._variables = 0

    def constant(self, value: object) -> str:
        name = next((name for name, known in self.namespace.items() if known is value), None)
        name = name or f"constant_{len(self.namespace)}"
        self.namespace[name] = value
        return name

    def variable(self) -> str:
        """Return a new name. Each value has its own, since a compiled variable has one type."""
        self._variables += 1
        return f"value_{self._variables}"

    def is_a(self, value: str, classes: Iterable[type]) -> str:
        classes = [dict if typing.is_typeddict(cls) else cls for cls in classes]
        return " or ".join(f"isinstance({value}, {self.constant(cls)})" for cls in classes)

    def numbering(self, value: str, axis: Axis, body: Callable[[str], list[str]]) -> list[str]:
        """Return the lines that run `body` with a value's index on an axis, if it has one."""
        number = self.variable()
        lines = block(f"if {number} >= 0", body(number))
        return block(
            f"if {self.is_a(value, axis.classes)}", lines and [f"{number} = {axis.number(value)}", *lines]
        )

    def part(self, place: Place, suffix: str, content: Content, last: Axis | None = None) -> str:
        """Add a part, and return source for the index of the place's share of it."""
        axes = [*place.axes, *([last] if last else [])]
        start = self.layout.add(
            place.name + suffix,
            [size for axis in axes for size in axis.shape],
            "counts" if content == "flags" and place.is_summed else content,
            axes[-1].labels if axes and not axes[-1].plane else (),
            [axis.labels for axis in axes],
        )
        return (
            f"{start} + {place.row} * {math.prod(last.shape if last else ())}" if place.axes else str(start)
        )

    def run(self, lines: Sequence[str]) -> dict[str, Any]:
        text = "\n".join(lines) + "\n"
        file = f"<playtable observation {hashlib.sha256(text.encode()).hexdigest()[:16]}>"
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        exec(compile(text, file, "exec", dont_inherit=True), self.namespace)
        return self.namespace
