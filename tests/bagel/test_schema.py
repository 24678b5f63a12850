"""The JSON Schema, as an independent validator reads it."""

import json

import pytest
from jsonschema import Draft202012Validator

from playtable.bagel import schema

from .files import GAMES, MARKET, POND, content, replaced

VALIDATOR = Draft202012Validator(content(schema.SHIPPED))


def test_the_shipped_schema_is_current_and_well_formed():
    assert content(schema.SHIPPED) == schema.generate(), "Run: python -m playtable.bagel.schema"
    Draft202012Validator.check_schema(VALIDATOR.schema)


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_it_accepts_each_game(path):
    VALIDATOR.validate(content(path) | {"$schema": "./playtable.schema.json"})


def test_it_accepts_the_older_spellings():
    older = replaced(
        POND,
        '"moveType"',
        '"type"',
        '"entityType"',
        '"type"',
        '"endIf"',
        '"endConditions"',
        '"conditions"',
        '"thatMatches"',
    )
    VALIDATOR.validate(json.loads(older))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (POND, "PlaceNew", "PlaceNow"),
        (POND, "HasLine", "HasLines"),
        (POND, "isEmpty", "isempty"),
        (POND, '"sequence"', '"description"'),
        (POND, '"destination"', '"source"'),
        (POND, '"width": 4', '"width": "4"'),
        (POND, '"count": 3', '"count": -3'),
        (POND, '"numPlayers": 2', '"numPlayers": 0'),
        (POND, '"endIf"', '"endif"'),
        (MARKET, '["playOrder"]', '["playerOrder"]'),
        (MARKET, '"type": "parent"', '"type": "parnet"'),
        (MARKET, '"start": true', '"start": "yes"'),
    ],
)
def test_it_rejects_a_broken_game(path, old, new):
    assert not VALIDATOR.is_valid(json.loads(replaced(path, old, new)))
