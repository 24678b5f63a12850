"""The encoder's source while it is being written, and the place that each piece of it is about."""

from __future__ import annotations

import hashlib
import linecache
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from playtable.compiler.primitives import in_any_order
from playtable.rl.encoding import marks
from playtable.rl.encoding.parts import Content, Layout


@dataclass(frozen=True)
class Place:
    """Where in the rules object some values lie."""

    path: str
    """Such as `crew[].position`."""
    value: str
    """Source for the value."""
    axes: tuple[int, ...] = ()
    """Those of the lists, dicts and boards around it, which come first in each of its parts."""
    row: str = "0"
    """Source for the value's flat index over those axes."""
    owners: tuple[type, ...] = ()
    """The classes of the objects around it."""

    @property
    def name(self) -> str:
        return self.path.replace("[]", "")

    def inside(self, value: str, axes: Sequence[int], index: str) -> Place:
        row = f"({self.row} * {math.prod(axes)} + {index})" if self.axes else index
        return replace(self, path=f"{self.path}[]", value=value, axes=(*self.axes, *axes), row=row)

    def field(self, name: str, value: str) -> Place:
        return replace(self, path=f"{self.path}.{name}".lstrip("."), value=value)


def block(heading: str, body: Iterable[str]) -> list[str]:
    lines = [f"    {line}" for line in body]
    return [f"{heading}:", *lines] if lines else []


class Source:
    """The code may use `seat`, `out` and `at`, the index in `out` at which the observation begins.

    No text of the author's enters it but the names of attributes.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.namespace: dict[str, Any] = {**vars(marks), "__name__": __name__, "in_any_order": in_any_order}
        self._variables = 0

    def constant(self, value: object) -> str:
        name = next((name for name, known in self.namespace.items() if known is value), None)
        name = name or f"constant_{len(self.namespace)}"
        self.namespace[name] = value
        return name

    def variable(self) -> str:
        """A name of its own for each value, since a compiled variable has one type."""
        self._variables += 1
        return f"value_{self._variables}"

    def is_a(self, value: str, classes: Iterable[type]) -> str:
        return " or ".join(f"isinstance({value}, {self.constant(cls)})" for cls in classes)

    def part(
        self,
        place: Place,
        suffix: str,
        content: Content,
        shape: Sequence[int] = (),
        labels: Sequence[str] = (),
    ) -> str:
        """Add a part, and give source for the index in `out` of the place's share of it."""
        start = self.layout.add(place.name + suffix, (*place.axes, *shape), content, labels)
        return f"at + {start} + {place.row} * {math.prod(shape)}" if place.axes else f"at + {start}"

    def run(self, lines: Sequence[str]) -> dict[str, Any]:
        text = "\n".join(lines) + "\n"
        file = f"<playtable observation {hashlib.sha256(text.encode()).hexdigest()[:16]}>"
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        exec(compile(text, file, "exec", dont_inherit=True), self.namespace)
        return self.namespace
