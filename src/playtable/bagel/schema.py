"""The JSON Schema of the language: the models' own, widened to what may be written.

`python -m playtable.bagel.schema` rewrites the copy that ships.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from playtable.bagel import limits, model, sheets
from playtable.bagel.model import paths, shorthands
from playtable.bagel.model.context import NOTES

Schema: TypeAlias = dict[str, Any]

SHIPPED = Path(__file__).with_name("schema.json")

_OLDER = {"conditions": "thatMatches", "endIf": "endConditions"}
_OBJECT = {"type": "object"}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> Schema:
        return self.generate_inner(schema["schema"])

    def nullable_schema(self, schema: core_schema.NullableSchema) -> Schema:
        return self.generate_inner(schema["schema"])

    def model_schema(self, schema: core_schema.ModelSchema) -> Schema:
        written = super().model_schema(schema)
        del written["title"]
        properties = written["properties"]
        if "source" in properties and schema["cls"] in (model.Result, model.StateChange):
            del properties["source"]
        if (tolerated := schema["cls"].tolerated) is not None:
            properties |= dict.fromkeys(tolerated, True)
            written["patternProperties"] = {f"^({'|'.join(map(re.escape, NOTES))})$": True}
            written["additionalProperties"] = False
        return written


def generate() -> Schema:
    schema = model.Game.model_json_schema(schema_generator=_Generator)
    kinds = schema["$defs"]
    for kind in (schema, *kinds.values()):
        _widen_keys(kind.get("properties", {}))
    _widen_values(kinds)
    _widen_conditions(kinds)
    _widen_moves(kinds)
    _allow_sheets(kinds["Definition"]["properties"])
    return {"$schema": _Generator.schema_dialect, "title": "A Playtable game", **schema}


def text() -> str:
    return json.dumps(generate(), indent=1) + "\n"


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _either(test: Schema, then: Schema, otherwise: Schema) -> Schema:
    return {"if": test, "then": then, "else": otherwise}


def _having(key: str, words: list[str] | None = None) -> Schema:
    return {**_OBJECT, "required": [key], **({"properties": {key: {"enum": words}}} if words else {})}


def _members(kinds: Schema, union: str, key: str) -> dict[str, list[str]]:
    """Each model of a union that has this key, with the words that choose it."""
    names = [member["$ref"].rpartition("/")[2] for member in kinds[union]["oneOf"]]
    words = {name: kinds[name]["properties"].get(key) for name in names}
    return {name: list(word.get("enum") or [word["const"]]) for name, word in words.items() if word}


def _by_word(key: str, members: Mapping[str, list[str]]) -> Schema:
    """Choosing by `if` lets an editor report on the one model that was meant."""
    return {
        "properties": {key: {"enum": [word for words in members.values() for word in words]}},
        "allOf": [{"if": _having(key, words), "then": _ref(name)} for name, words in members.items()],
    }


def _widen_keys(properties: Schema) -> None:
    if "conditions" in properties:
        properties["conditions"] = _ref("Conditions")
    properties |= {older: properties[key] for key, older in _OLDER.items() if key in properties}


def _allow_sheets(properties: Schema) -> None:
    text = {"type": "string"}
    keys = dict.fromkeys(sheets.KEYS, text) | {"text": {"type": "array", "items": text}}
    sheet = {**_OBJECT, "required": ["sheet"], "properties": keys, "additionalProperties": False}
    properties["variants"] = {"anyOf": [properties["variants"], text, sheet]}


def _widen_values(kinds: Schema) -> None:
    computed = _members(kinds, "Value", "type")
    for name, words in computed.items():
        words += [capital for capital, word in shorthands.CAPITALISED.items() if word in words]
        properties = kinds[name]["properties"]
        properties["type"] = {"enum": words}
        if roots := paths.ROOTS.get(words[0]):
            properties["path"] |= {"minItems": 1, "prefixItems": [{"enum": list(roots)}]}
    for name in ("Constant", "ListOf", "ObjectOf"):
        del kinds[name]
    for kind in kinds.values():
        for key in ("target", "targets"):
            if kind.get("properties", {}).get(key) == _ref("Value"):
                kind["properties"][key] = _ref("Target")
    kinds["Computed"] = {**_having("type"), **_by_word("type", computed)}
    typed = _having("type", [word for words in computed.values() for word in words])
    kinds["IsComputed"] = {"anyOf": [typed, {**_OBJECT, "required": ["type", "path"]}]}
    literal = {"items": _ref("Value"), "additionalProperties": _ref("Value")}
    kinds["Value"] = {
        "examples": [shorthands.OWNER],
        **_either(_ref("IsComputed"), _ref("Computed"), literal),
    }
    kinds["Target"] = {
        "description": "The name of an entity, a query, or a computed value.",
        **_either(_having("type"), _ref("Computed"), _either(_OBJECT, _ref("Query"), _ref("Value"))),
    }
    kinds["Step"] = _either(
        _OBJECT, _either(_having("type"), _ref("Computed"), _ref("Flatten")), {"type": ["string", "integer"]}
    )
    kinds["Matcher"] = {"description": kinds["Matcher"]["description"], **_OBJECT, **_ref("Value")}
    amount = _either(_OBJECT, _ref("Computed"), {"type": "integer", "minimum": 0, "maximum": limits.ENTITIES})
    kinds["Segment"]["properties"] |= dict.fromkeys(("count", "minCount", "maxCount"), amount)
    kinds["PlaceNew"]["properties"]["count"] = amount
    for name in ("Result", "StateChange"):
        kinds[name] = _either(_ref("IsComputed"), _ref("Computed"), kinds[name])
    for name in ("Definition", "Variant"):
        del kinds[name]["properties"]["width"], kinds[name]["properties"]["height"]
        side = {"type": "integer", "minimum": 1, "maximum": limits.ENTITIES}
        kinds[name] |= {
            "if": _having("entityType", ["Grid"]),
            "then": {"properties": {"width": side, "height": side}},
        }


def _widen_conditions(kinds: Schema) -> None:
    named = _by_word("conditionType", _members(kinds, "Condition", "conditionType"))
    matcher = {"if": {"not": _having("conditionType")}, "then": _ref("Matcher")}
    named["allOf"].append(matcher)
    kinds["Condition"] = _either(_OBJECT, named, {"enum": list(shorthands.CONDITION_WORDS)})
    kinds["Conditions"] = _either({"type": "array"}, {"items": _ref("Condition")}, _ref("Condition"))


def _widen_moves(kinds: Schema) -> None:
    members = _members(kinds, "Move", "moveType")
    for name in members:
        kinds[name]["properties"]["type"] = kinds[name]["properties"]["moveType"]
        kinds[name]["required"].remove("moveType")
    older = {**_having("type"), **_by_word("type", members)}
    kinds["Move"] = {**_OBJECT, **_by_word("moveType", members), **_either(_having("moveType"), {}, older)}
    argument = kinds["Argument"]
    del argument["properties"]["value"]
    argument["properties"] |= {"matchMultiple": {"type": "boolean"}, "position": True}
    kinds["Argument"] = _either(
        _having("type"), _ref("Computed"), _either({"type": "array"}, _ref("Value"), argument)
    )
    kinds["ShuffleArguments"]["properties"]["target"] = _either({"type": "string"}, {}, _ref("Argument"))
    kinds["Entry"]["properties"]["stage"] = {"type": ["string", "null"]}
    kinds["Entry"]["type"] = ["object", "string", "null"]


if __name__ == "__main__":
    SHIPPED.write_text(text(), encoding="ascii")
