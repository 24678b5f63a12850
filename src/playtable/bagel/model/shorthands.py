"""The short and older ways of writing values and conditions, and the telling of one kind from another."""

from __future__ import annotations

from typing import Any

from playtable.bagel.document import Written
from playtable.bagel.model.base import edited
from playtable.bagel.model.context import Context
from playtable.bagel.problems import JsonPath, is_slip, misspelt, quoted

ENTITY_TYPES = ("Grid", "Space", "Board")
VALUE_TYPES = (
    *("ctxPath", "gamePath", "contextPath", "relativePath", "parent", "coordinates"),
    *("relativeCoordinates", "pick", "count", "map", "mapMax", "expression"),
)
CAPITALISED = {
    "RelativePath": "relativePath",
    "Parent": "parent",
    "Pick": "pick",
    "Coordinates": "coordinates",
}
CONDITION_TYPES = (
    *("Always", "Is", "Not", "Or", "Contains", "Some", "Every", "Position", "IsFull", "HasLine", "InLine"),
    *("ContainsSame", "Evaluate", "Would", "NoPossibleMoves"),
)
CONDITION_WORDS = ("isCurrentPlayer", "isEmpty")
OWNER = "ownerOfFirstResultEntity"

_OWNER_PATH = ["results", 0, "matches", 0, 0, "entities", 0, "attributes", "player"]
_VALUE_FIELDS = {"path", "expression", "mapping", "targets"}


class WrittenQuery(Written):
    """An object that stands where `conditions` make it a query."""


def tag(name: str) -> str:
    """The label of one member of a union. No key of a file is taken for it in the path of an error."""
    return f"\0{name}"


def is_computed(data: Any) -> bool:
    return isinstance(data, dict) and data.get("type") in (*VALUE_TYPES, *CAPITALISED)


def has_conditions(data: Any) -> bool:
    return isinstance(data, dict) and ("conditions" in data or "thatMatches" in data)


def value(data: Any, context: Context) -> Any:
    if data == OWNER:
        return Written({"type": "contextPath", "path": _OWNER_PATH}, context.latest)
    if isinstance(data, str) and is_slip(data, OWNER):
        context.misspell(context.latest, f"unknown value {quoted(data)}. Did you mean {quoted(OWNER)}?")
    if is_computed(data):
        return edited(data, {"type": CAPITALISED[data["type"]]}) if data["type"] in CAPITALISED else data
    if isinstance(data, Written) and isinstance(data.get("type"), str) and _looks_computed(data):
        context.error((*data.at, "type"), context.unknown("type", data["type"], VALUE_TYPES))
        return None
    if isinstance(data, Written) and "type" not in data:
        for key, word in data.items():
            if word in (*VALUE_TYPES, *CAPITALISED) and key not in context.attributes and _is_like_type(key):
                context.misspell((*data.at, key), f'unknown key {quoted(key)}. Did you mean "type"?')
    return data


def _is_like_type(key: str) -> bool:
    return len(key) < 6 and len(set(key.casefold()) & set("type")) >= 3


def _looks_computed(data: Written) -> bool:
    """Whether an unknown `type` is a mistake. Otherwise it is an ordinary attribute."""
    if data.keys() & _VALUE_FIELDS:
        return True
    fields = data.keys() & {"target", "location", "properties", "conditions"}
    if len(data) == 1:
        return any(is_slip(data["type"].casefold(), word) for word in ("parent", "coordinates"))
    return bool(fields) and misspelt(data["type"], VALUE_TYPES) is not None


def value_tag(data: Any) -> str:
    if isinstance(data, WrittenQuery):
        return tag("query")
    if is_computed(data):
        return tag(data["type"])
    return tag("object" if isinstance(data, dict) else "list" if isinstance(data, list) else "constant")


def query(data: Any) -> Any:
    """Mark an object as a query, if it is one."""
    return WrittenQuery(data, data.at) if has_conditions(data) and not is_computed(data) else data


def target(data: Any, at: JsonPath) -> Any:
    """What is written under the key `target`, which stands at `at`."""
    if isinstance(data, str) and data != OWNER:
        return WrittenQuery({"conditions": [Written({"name": data}, at)]}, at)
    return query(data)


def with_targets(data: Any) -> Any:
    """An object with its `target` and `targets` expanded."""
    if not isinstance(data, Written) or not data.keys() & {"target", "targets"}:
        return data
    changed = edited(data, {})
    if "target" in data:
        changed["target"] = target(data["target"], (*data.at, "target"))
    if "targets" in data:
        changed["targets"] = query(data["targets"])
    return changed


def entities(data: Any, context: Context) -> Any:
    """A value that must yield entities, which an object that is neither computed nor a query cannot."""
    if not isinstance(data, Written) or isinstance(data, WrittenQuery) or is_computed(data):
        return data
    if "type" in data:
        context.error((*data.at, "type"), context.unknown("type", data["type"], VALUE_TYPES))
    else:
        near = [key for key in data if context.meant(key, ["conditions"])]
        hint = f'Did you mean "conditions" for {quoted(near[0])}?' if near else 'Write {"conditions": [...]}.'
        context.error(data.at, f'this needs "conditions" or a "type" to find anything. {hint}')
    return None


def listed(data: Any, context: Context) -> Any:
    return data if isinstance(data, list) else [] if data is None else [data]


def condition(data: Any, context: Context) -> Any:
    at = context.latest
    if data == "isCurrentPlayer":
        seat = Written({"type": "ctxPath", "path": ["currentPlayer"]}, at)
        return Written({"conditionType": "Is", "matcher": Written({"player": seat}, at)}, at)
    if data == "isEmpty":
        inner = Written({"conditionType": "Contains"}, at)
        return Written({"conditionType": "Not", "conditions": [inner]}, at)
    if isinstance(data, str):
        if data in CONDITION_TYPES:
            raise ValueError(f'a condition is an object. Write {{"conditionType": "{data}"}}.')
        raise ValueError(context.unknown("condition", data, CONDITION_WORDS))
    if not isinstance(data, Written):
        raise ValueError(f"a condition is an object, not {quoted(data)}.")
    if "conditionType" in data:
        if data["conditionType"] in CONDITION_TYPES:
            return data
        problem = context.unknown("conditionType", data["conditionType"], CONDITION_TYPES)
        context.error((*data.at, "conditionType"), problem)
        return Written({"conditionType": "Not", "conditions": data.get("conditions")}, data.at)
    for key, word in data.items():
        if word in CONDITION_TYPES and (key == "type" or key not in context.attributes):
            if key == "type" and key in context.attributes and len(data) == 1:
                continue
            context.error((*data.at, key), f'unknown key {quoted(key)}. Did you mean "conditionType"?')
            return Written({"conditionType": "Always"}, data.at)
    return Written({"conditionType": "Is", "matcher": data}, data.at)


def condition_tag(data: Any) -> str:
    return tag(data["conditionType"])


def with_entity_type(data: Any) -> Any:
    """A definition or matcher with the older `type` renamed."""
    if isinstance(data, Written) and data.get("type") in ENTITY_TYPES and "entityType" not in data:
        return Written({"entityType" if key == "type" else key: item for key, item in data.items()}, data.at)
    return data
