"""The definitions of pieces, holders and grids."""

from __future__ import annotations

import math
from typing import Annotated, Any, ClassVar, Literal

from pydantic import WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from playtable.bagel import limits
from playtable.bagel.document import Written
from playtable.bagel.model import shorthands
from playtable.bagel.model.base import Many, Node, expanding
from playtable.bagel.model.context import Context
from playtable.bagel.model.terms import Matcher
from playtable.bagel.problems import quoted


def _supply(data: Any, context: Context) -> Any:
    if data == "Infinity":
        return math.inf
    if type(data) is int and 0 <= data <= limits.COUNT:
        return data
    raise ValueError(f'a count is "Infinity" or a whole number up to {limits.COUNT:,}, not {quoted(data)}.')


Supply = Annotated[
    int | float,
    expanding(_supply),
    WithJsonSchema(
        {"anyOf": [{"type": "integer", "minimum": 0, "maximum": limits.COUNT}, {"const": "Infinity"}]}
    ),
]


class Variant(Node):
    """Properties of a kind of entity. Any key that is not listed is a constant property."""

    tolerated: ClassVar[tuple[str, ...] | None] = None

    # Every key as it was written, bar `variants` and `perPlayer`. The other fields are read from it.
    rule: SkipJsonSchema[dict[str, Any]]
    name: str | None = None
    entity_type: Literal["Space", "Board", "Grid"] | None = None
    width: Any = None
    height: Any = None
    count: Supply = 1
    state: dict[str, Any] = {}  # noqa: RUF012
    state_groups: dict[str, dict[str, dict[str, Any]]] = {}  # noqa: RUF012
    contents_hidden_from: Literal["All", "Others"] | None = None
    hide_length: bool = False
    display_properties: Many[str] = ()

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        if not isinstance(data, Written):
            return data
        data = shorthands.with_entity_type(data)
        rule = {key: _plain(value) for key, value in data.items() if key not in ("variants", "perPlayer")}
        return {**data, "rule": rule}


class Definition(Variant):
    """A piece, a holder (Space or Board) or a Grid. Any key that is not listed is a constant property."""

    variants: Many[Variant] | None = None
    per_player: bool = False

    @property
    def rules(self) -> list[dict[str, Any]]:
        """The rule of each kind that one seat has, without `player`."""
        if self.variants is None:
            return [self.rule]
        return [{**self.rule, **variant.rule} for variant in self.variants]


class Placement(Node):
    """An entity that starts in the first holder that fits the destination."""

    entity: Matcher
    destination: Matcher


def _plain(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _plain(value) for key, value in data.items()}
    return [_plain(item) for item in data] if isinstance(data, list) else data
