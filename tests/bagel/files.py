"""The project's JSON games, and ways to spoil them."""

import copy
import json
from pathlib import Path

import pytest

from playtable.bagel.problems import GameFileError
from playtable.bagel.reading import examine

ROOT = Path(__file__).parents[2]
POND = ROOT / "examples/json/pond.json"
MARKET = ROOT / "examples/json/night-market.json"
GAMES = [
    path
    for folder in (POND.parent, Path(__file__).parent)
    for path in sorted(folder.rglob("*.json"))
    if b'"entities"' in path.read_bytes()
]


def content(path):
    return json.loads(path.read_text(encoding="utf-8"))


def replaced(path, *pairs):
    """A file's bytes, with the first of each old text changed for the new one after it."""
    text = path.read_text(encoding="utf-8")
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text.encode()


def errors_in(data):
    with pytest.raises(GameFileError) as caught:
        examine(data if isinstance(data, bytes) else json.dumps(data).encode(), "g.json")
    return [str(problem) for problem in caught.value.problems]


ODD = [
    *(None, True, False, 0, 1, -1, 2, 2.5, 9_999, 10**15, "", "0", "1", "x", "Infinity", "length", "First"),
    *("isEmpty", "isCurrentPlayer", "ownerOfFirstResultEntity", "sharedBoard", "Grid", "Space", "All"),
    *("__class__", "class", "a\"b'c\n\\", "\x1b[2J[red]", "{x}", "игра", [], {}, [[]], [None], [0, 1]),
    {"type": "parent"},
    {"type": []},
    {"conditions": []},
    {"conditions": [], "matchMultiple": True},
    {"playerChoice": True},
    {"flatten": True},
    {"conditionType": "NoPossibleMoves"},
    {"conditionType": "Would", "conditions": []},
    {"moveType": "PassTurn"},
    {"type": "gamePath", "path": ["_meta"]},
    {"type": "contextPath", "path": ["loopTarget"]},
    {"type": "expression", "expression": "1 / 0"},
]


def places(data):
    """Each container in a document, with each of its keys."""
    if isinstance(data, dict | list):
        for key in list(data) if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from places(data[key])


def mutated(game, dice):
    """A copy with one or two parts dropped, renamed, or swapped for others."""
    game = copy.deepcopy(game)
    for _ in range(dice.choice([1, 1, 2])):
        everywhere = list(places(game))
        holder, key = dice.choice(everywhere)
        kin = [place for place in everywhere if type(place[1]) is type(key) and (place[1] == key)]
        other, other_key = dice.choice(dice.choice([everywhere, kin, kin]))
        match dice.randrange(6):
            case 0:
                del holder[key]
            case 1 if isinstance(key, str):
                holder[dice.choice([str(other_key), key[:-1], "source", "value", "rule", "fields"])] = (
                    holder.pop(key)
                )
            case 2 | 3:
                holder[key] = copy.deepcopy(dice.choice(ODD))
            case _:
                holder[key] = copy.deepcopy(other[other_key])
    return game
