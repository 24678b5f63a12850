"""Which assignments can reach a use of each variable."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from playtable.compiler.inference.relations import join
from playtable.compiler.ir import Value
from playtable.compiler.types import Type

Variable: TypeAlias = tuple[Any, str]
"""A frame and a name."""


@dataclass(eq=False)
class Assignment:
    key: Hashable
    """Under this, the notes say what type to store the value as."""
    value: Value
    tag: int = 0
    """Tells it from the others at run time, where a branch chooses between generators."""


@dataclass(eq=False)
class LoopHead:
    """A variable at the top of a loop. While the loop is open, its later assignments are not known yet."""

    sources: list[Source]
    is_open: bool = True
    assumed: dict[Type | None, None] = field(default_factory=dict)
    """The types that uses inside the loop took it to have; None for "not assigned"."""
    is_assumed_constant: bool = False


Source: TypeAlias = Assignment | LoopHead | None
"""None stands for no assignment."""


class Binding(NamedTuple):
    sources: tuple[Source, ...]
    narrowed: Type | None = None
    is_fixed: bool = False
    """A parameter that is never assigned."""


Environment: TypeAlias = dict[Variable, Binding]
"""Never changed in place, so a jump can keep one without copying it."""

UNBOUND = Binding((None,))


def merged(environments: Sequence[Environment]) -> Environment:
    result = environments[0]
    for other in environments[1:]:
        if other is not result:
            result = {
                variable: binding if other[variable] is binding else _merged(binding, other[variable])
                for variable, binding in result.items()
                if variable in other
            }
    return result


def _merged(first: Binding, second: Binding) -> Binding:
    narrowed = first.narrowed and second.narrowed and join(first.narrowed, second.narrowed)
    return Binding(tuple(dict.fromkeys(first.sources + second.sources)), narrowed, first.is_fixed)


class Reaching(NamedTuple):
    assignments: list[Assignment]
    open_heads: list[LoopHead]
    may_be_unbound: bool


def reaching(sources: Iterable[Source]) -> Reaching:
    seen: dict[Source, None] = {}
    pending = list(sources)
    while pending:
        source = pending.pop()
        if source not in seen:
            seen[source] = None
            if isinstance(source, LoopHead):
                pending += source.sources
    return Reaching(
        [source for source in seen if isinstance(source, Assignment)],
        [source for source in seen if isinstance(source, LoopHead) and source.is_open],
        None in seen,
    )
