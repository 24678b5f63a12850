"""What every node of a game shares: its place in the file, and the checking of its keys."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    Strict,
    ValidationInfo,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic.json_schema import SkipJsonSchema

from playtable.bagel import limits
from playtable.bagel.document import Written
from playtable.bagel.model.context import Context
from playtable.bagel.problems import JsonPath

T = TypeVar("T")

# Lists stop being strict here only so that they may become tuples.
Many = Annotated[tuple[T, ...], Strict(False)]
Amount = Annotated[int, Field(ge=0, le=limits.COUNT)]

_AT = "\0at"


class Node(BaseModel):
    """A part of a game, with every shorthand and older spelling expanded."""

    model_config = ConfigDict(alias_generator=to_camel, defer_build=True, frozen=True, strict=True)

    # Keys that mean nothing here and deserve no warning; None if any key may be written.
    tolerated: ClassVar[tuple[str, ...] | None] = ()

    # The path in the file of the object that this node was written as, or else of the nearest one around it.
    at: SkipJsonSchema[JsonPath] = Field((), validation_alias=_AT, exclude=True, repr=False)

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        """Turn what was written into this node's fields."""
        return data

    @model_validator(mode="before")
    @classmethod
    def _read(cls, data: Any, info: ValidationInfo) -> Any:
        context = Context.of(info)
        at = data.at if isinstance(data, Written) else context.latest
        context.latest = at
        data = cls.expand(data, context)
        if not isinstance(data, dict):
            return data
        if cls.tolerated is not None:
            context.check_keys(at, data, keys_of(cls), cls.tolerated)
        return {**data, _AT: at}

    def walk(self) -> Iterator[Node]:
        """This node and every node inside it, parents first."""
        waiting: list[object] = [self]
        while waiting:
            item = waiting.pop()
            if isinstance(item, Node):
                yield item
                waiting.extend(reversed([value for name, value in item if name != "at"]))
            elif isinstance(item, tuple):
                waiting.extend(reversed(item))
            elif isinstance(item, dict):
                waiting.extend(reversed(item.values()))


@cache
def keys_of(node: type[Node]) -> tuple[str, ...]:
    """The keys that may be written in a node."""
    keys: list[str] = []
    for name, field in node.model_fields.items():
        if isinstance(field.validation_alias, AliasChoices):
            keys += map(str, field.validation_alias.choices)
        elif name != "at":
            keys.append(to_camel(name))
    # Until a model is built, a field whose annotation is defined further down shows no alias.
    return tuple(dict.fromkeys([*keys, *["thatMatches"] * ("conditions" in keys)]))


def spelled(*keys: str) -> Any:
    """A field with older spellings after its present one."""
    return Field(validation_alias=AliasChoices(*keys))


def edited(data: Mapping[str, Any], changes: Mapping[str, Any], *, without: str = "") -> Written:
    """A changed copy of an object, which keeps its place in the file."""
    kept = {key: value for key, value in data.items() if key != without or not without}
    return Written({**kept, **changes}, getattr(data, "at", ()))


def expanding(expand: Callable[[Any, Context], Any], written: Any = Any) -> BeforeValidator:
    """Apply `expand` to what was written, which the JSON Schema describes as the type `written`."""

    def validate(data: Any, info: ValidationInfo) -> Any:
        return expand(data, Context.of(info))

    if written is Any:
        return BeforeValidator(validate)
    return BeforeValidator(validate, json_schema_input_type=written)
