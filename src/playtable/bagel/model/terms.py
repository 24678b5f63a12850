"""Values, queries, matchers and conditions, which all nest in one another."""

from __future__ import annotations

from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Tag
from typing_extensions import TypeAliasType

from playtable.bagel import expressions, limits
from playtable.bagel.document import Written
from playtable.bagel.model import paths, shorthands
from playtable.bagel.model.base import Many, Node, expanding, spelled
from playtable.bagel.model.context import Context
from playtable.bagel.model.shorthands import tag
from playtable.bagel.problems import quoted

_PLACING = ("sharedBoard", "personalBoard", "initialPlacements")


class Constant(Node):
    """A number, text, true, false or null. A whole number is an `int`."""

    value: Any

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        return {"value": data}


class ListOf(Node):
    """A list written out, whose items may be computed."""

    items: Many[Value]

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        return {"items": data}


class ObjectOf(Node):
    """An object written out, whose fields may be computed."""

    fields: dict[str, Value]

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        return {"fields": shorthands.with_targets(data)}


class Targeting(Node):
    """A node whose `target` may be a name or a query."""

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        return shorthands.with_targets(data)


class Query(Node):
    """The first entity in play that passes the conditions, or with matchMultiple all of them."""

    conditions: Conditions = ()
    match_multiple: bool = False


class Flatten(Node):
    """A step that flattens a list by one level, and then follows `map` from each item."""

    flatten: bool
    map: Many[Step] = ()


class Path(Targeting):
    path: Many[Step]

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        paths.check(data, context)
        return super().expand(data, context)


class CtxPath(Path):
    """Reads the flow of the game: whose turn it is, the turn's number, the phase."""

    type: Literal["ctxPath"]


class GamePath(Path):
    """Reads the boards, or the game's own variables under _meta."""

    type: Literal["gamePath"]


class ContextPath(Path):
    """Reads what is being tested, looped over or moved."""

    type: Literal["contextPath"]


class RelativePath(Path):
    """Reads the target's attributes or contents."""

    type: Literal["relativePath"]
    target: Target


class Parent(Targeting):
    """The holder or grid that the target is in."""

    type: Literal["parent"]
    target: Target | None = None


class Coordinates(Targeting):
    """The [x, y] of a cell."""

    type: Literal["coordinates"]
    target: Target | None = None


class RelativeCoordinates(Targeting):
    """The cell [dx, dy] away from the target, or null off the grid."""

    type: Literal["relativeCoordinates"]
    target: Target | None = None
    location: Value

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        location = data.get("location", {})
        pair = isinstance(location, list) and len(location) == 2
        if not isinstance(location, dict) and not (pair and all(map(_may_be_whole, location))):
            context.error((*data.at, "location"), "a location is two whole numbers, [dx, dy].")
        return super().expand(data, context)


class Pick(Targeting):
    """An object of some of the target's attributes, for use as a matcher."""

    type: Literal["pick"]
    target: Target
    properties: Many[str]


class Count(Node):
    """How many entities in play pass the conditions."""

    type: Literal["count"]
    conditions: Conditions = ()


class Map(Targeting):
    """The list of `mapping`, computed with each of the targets as loopTarget."""

    type: Literal["map"]
    targets: Target
    mapping: Value


class MapMax(Targeting):
    """Those of the targets whose `mapping` is greatest."""

    type: Literal["mapMax"]
    targets: Target
    mapping: Value


class Formula(Targeting):
    """A node with an expression over named values."""

    expression: str
    arguments: dict[str, Value] = {}  # noqa: RUF012

    @cached_property
    def tree(self) -> expressions.Tree:
        return expressions.parse(self.expression)

    @property
    def texts(self) -> list[str]:
        """The quoted texts of the expression."""
        literals = (
            part.value for part in expressions.walk(self.tree) if isinstance(part, expressions.Literal)
        )
        return [value for value in literals if isinstance(value, str)]

    @property
    def members(self) -> list[str]:
        """The keys that the expression reads with a dot."""
        return [part.key for part in expressions.walk(self.tree) if isinstance(part, expressions.Member)]

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        text, arguments = data.get("expression"), data.get("arguments", {})
        if isinstance(text, str) and isinstance(arguments, dict):
            at = (*data.at, "expression")
            try:
                for name in dict.fromkeys(expressions.names(expressions.parse(text))):
                    if name not in arguments and arguments:
                        context.error(at, context.unknown("argument", name, arguments))
                    elif name not in arguments:
                        context.error(at, f'unknown argument {quoted(name)}. Define it under "arguments".')
            except expressions.ExpressionError as error:
                context.error(at, str(error))
        return {**super().expand(data, context), "arguments": shorthands.with_targets(arguments)}


class Expression(Formula):
    """The value of a formula over the names in `arguments`."""

    type: Literal["expression"]


class Matcher(Node):
    """Attributes that an entity must have."""

    # Either `fields` are written out, or `source` computes an object of them.
    fields: dict[str, Value] = {}  # noqa: RUF012
    source: Value | None = None
    # Takes no part in matching. A placement lays it over the new entity.
    state: dict[str, Value] = {}  # noqa: RUF012

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        if not isinstance(data, Written):
            raise ValueError(f'a matcher is an object such as {{"name": "deck"}}, not {quoted(data)}.')
        if shorthands.value(data, context) is None:
            return {}
        if shorthands.is_computed(data):
            return {"source": data}
        fields = dict(shorthands.with_entity_type(data))
        state = fields.pop("state", {})
        fields.pop("stateGroups", None)
        for key, value in fields.items():
            at = (*data.at, key)
            if not context.open_attributes:
                context.check_word(at, "attribute", key, context.attributes)
            if key == "name" and isinstance(value, str) and data.at[0] in _PLACING:
                if value not in context.entities:
                    context.error(at, context.unknown("entity", value, context.entities))
            elif key == "name" and isinstance(value, str) and not context.open_entities:
                context.check_word(at, "entity", value, context.entities)
            if key == "entityType" and isinstance(value, str) and value not in context.entity_types:
                context.check_word(at, "entityType", value, shorthands.ENTITY_TYPES)
            if key == "player" and type(value) is int:
                context.misspell(
                    at, f'seats are text, so the number {value} matches no seat. Write "{value}".'
                )
        return {"fields": fields, "state": state}


class Test(Targeting):
    """What all conditions have: a `target` that replaces the subject."""

    target: Target | None = None


class Nesting(Test):
    conditions: Conditions = ()


class Always(Test):
    """Always holds."""

    condition_type: Literal["Always"]


class Is(Test):
    """The subject fits the matcher, and is the very entity given."""

    condition_type: Literal["Is"]
    matcher: Matcher | None = None
    entity: Entities | None = None


class Not(Nesting):
    """At least one of the conditions fails."""

    condition_type: Literal["Not"]


class Or(Nesting):
    """At least one of the conditions holds."""

    condition_type: Literal["Or"]


class Contains(Nesting):
    """Something directly inside the subject passes the conditions."""

    condition_type: Literal["Contains"]


class Some(Nesting):
    """The conditions hold with some item of the target list as loopTarget."""

    condition_type: Literal["Some"]
    target: Target


class Every(Nesting):
    """The conditions hold with each item of the target list as loopTarget."""

    condition_type: Literal["Every"]
    target: Target


class Position(Test):
    """The subject is first in its holder."""

    condition_type: Literal["Position"]
    position: Literal["First"]


class IsFull(Test):
    """No cell of the subject grid is empty."""

    condition_type: Literal["IsFull"]


class Segment(Node):
    """A run of cells that pass the conditions. With no count it is one cell."""

    conditions: Conditions = ()
    count: Number | None = None
    min_count: Number | None = None
    max_count: Number | None = None


class HasLine(Test):
    """Some line of the subject grid matches the sequence."""

    condition_type: Literal["HasLine"]
    sequence: Many[Segment]


class InLine(Test):
    """The subject cell is part of a line that matches the sequence."""

    condition_type: Literal["InLine"]
    sequence: Many[Segment]


class ContainsSame(Test):
    """In a sequence: every cell of the segment holds something with the same such properties."""

    condition_type: Literal["ContainsSame"]
    properties: Many[str]


class Evaluate(Formula, Test):
    """The expression is true."""

    condition_type: Literal["Evaluate"]


class Would(Nesting):
    """The conditions would hold after the move that is being checked."""

    condition_type: Literal["Would"]


class NoPossibleMoves(Test):
    """The current player has no legal action."""

    condition_type: Literal["NoPossibleMoves"]


def _may_be_whole(data: Any) -> bool:
    return type(data) is int or isinstance(data, dict)


def _number(data: Any, context: Context) -> Any:
    if isinstance(data, dict) or (type(data) is int and 0 <= data <= limits.ENTITIES):
        return data
    raise ValueError(f"expected a whole number from 0 to {limits.ENTITIES:,}, but found {quoted(data)}.")


def _step_tag(data: Any) -> str | None:
    if isinstance(data, dict):
        return tag("computed" if "type" in data else "flatten")
    return tag("key") if isinstance(data, str) else tag("index") if type(data) is int else None


Value = TypeAliasType(
    "Value",
    Annotated[
        Annotated[Constant, Tag(tag("constant"))]
        | Annotated[ListOf, Tag(tag("list"))]
        | Annotated[ObjectOf, Tag(tag("object"))]
        | Annotated[Query, Tag(tag("query"))]
        | Annotated[CtxPath, Tag(tag("ctxPath"))]
        | Annotated[GamePath, Tag(tag("gamePath"))]
        | Annotated[ContextPath, Tag(tag("contextPath"))]
        | Annotated[RelativePath, Tag(tag("relativePath"))]
        | Annotated[Parent, Tag(tag("parent"))]
        | Annotated[Coordinates, Tag(tag("coordinates"))]
        | Annotated[RelativeCoordinates, Tag(tag("relativeCoordinates"))]
        | Annotated[Pick, Tag(tag("pick"))]
        | Annotated[Count, Tag(tag("count"))]
        | Annotated[Map, Tag(tag("map"))]
        | Annotated[MapMax, Tag(tag("mapMax"))]
        | Annotated[Expression, Tag(tag("expression"))],
        Discriminator(shorthands.value_tag),
        expanding(shorthands.value),
    ],
)
Target = Annotated[Value, expanding(shorthands.entities)]
Entities = Annotated[Target, expanding(lambda data, context: shorthands.query(data))]
Number = Annotated[Value, expanding(_number)]
Step = TypeAliasType(
    "Step",
    Annotated[
        Annotated[str, Tag(tag("key"))]
        | Annotated[int, Tag(tag("index"))]
        | Annotated[Flatten, Tag(tag("flatten"))]
        | Annotated[Value, Tag(tag("computed"))],
        Discriminator(
            _step_tag,
            custom_error_type="step",
            custom_error_message='a step is a key, an index or {"flatten": true}.',
        ),
    ],
)
Condition = TypeAliasType(
    "Condition",
    Annotated[
        Annotated[Always, Tag(tag("Always"))]
        | Annotated[Is, Tag(tag("Is"))]
        | Annotated[Not, Tag(tag("Not"))]
        | Annotated[Or, Tag(tag("Or"))]
        | Annotated[Contains, Tag(tag("Contains"))]
        | Annotated[Some, Tag(tag("Some"))]
        | Annotated[Every, Tag(tag("Every"))]
        | Annotated[Position, Tag(tag("Position"))]
        | Annotated[IsFull, Tag(tag("IsFull"))]
        | Annotated[HasLine, Tag(tag("HasLine"))]
        | Annotated[InLine, Tag(tag("InLine"))]
        | Annotated[ContainsSame, Tag(tag("ContainsSame"))]
        | Annotated[Evaluate, Tag(tag("Evaluate"))]
        | Annotated[Would, Tag(tag("Would"))]
        | Annotated[NoPossibleMoves, Tag(tag("NoPossibleMoves"))],
        Discriminator(shorthands.condition_tag),
        expanding(shorthands.condition),
    ],
)
Conditions = Annotated[Many[Condition], expanding(shorthands.listed), spelled("conditions", "thatMatches")]
