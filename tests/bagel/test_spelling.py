"""A mistyped word anywhere in a JSON game is refused with its line."""

import json
import random
import re
from pathlib import Path

import pytest

from playtable.bagel.problems import GameFileError
from playtable.bagel.reading import read

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").rglob("*.json"))
MARKET = next(path for path in EXAMPLES if path.stem == "night-market").read_text()


@pytest.mark.parametrize(
    ("old", "new", "meant"),
    [
        ('"contentsHiddenFrom": "Others"', '"contentHiddenFrom": "Others"', "contentsHiddenFrom"),
        ('"perPlayer": true, "state"', '"perPlayr": true, "state"', "perPlayer"),
        ('"conditions": { "name": "bin" }', '"conditions": { "name": "bim" }', "bin"),
        ('{ "worth": 5 }', '{ "wroth": 5 }', "worth"),
        ('"attributes", "worth"', '"attributes", "wroth"', "worth"),
        ('"displayProperties": ["coins"]', '"displayProperties": ["cions"]', "coins"),
        ('"property": "coins"', '"property": "cions"', "coins"),
        ('"state": { "coins"', '"sate": { "coins"', "state"),
    ],
)
def test_a_slip_is_named_with_its_line_and_the_word_that_was_meant(old, new, meant):
    with pytest.raises(GameFileError) as caught:
        read(MARKET.replace(old, new, 1).encode())
    line = MARKET[: MARKET.index(old)].count("\n") + 1
    assert re.search(rf'game\.json:{line}: .*Did you mean "{meant}"', str(caught.value))


def suits(*names, tested="hearts"):
    game = json.loads(MARKET)
    game["entities"].append({"name": "card", "variants": [{"suit": name} for name in names]})
    game["endIf"] = [
        {"conditions": {"conditionType": "Contains", "target": "bin", "conditions": {"suit": tested}}}
    ]
    return json.dumps(game).encode()


def test_a_value_that_is_a_slip_away_from_one_in_use_is_refused():
    for game in (suits("hearts", "haerts"), suits("hearts", "clubs", tested="haerts")):
        with pytest.raises(GameFileError, match=r'"haerts" stands nowhere else\. Did you mean "hearts"'):
            read(game)


def test_words_that_are_merely_alike_are_the_authors_own():
    assert read(suits("light", "light", "night", "level1", "level1", "level2", "wand", "wind", tested="wind"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_swapping_two_letters_of_a_word_that_stands_twice_is_always_refused(path):
    text, rng = path.read_text(), random.Random(1)
    moves = re.findall(r'"moves": \{\s*"(\w+)"', text)
    found = [each for each in re.finditer(r'"([A-Za-z]{3,})"', text) if text.count(each[0]) > 1]
    for each in rng.sample([each for each in found if each[1] not in moves], 20):
        word = each[1]
        at = rng.choice([at for at in range(len(word) - 1) if word[at] != word[at + 1]])
        slip = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        with pytest.raises(GameFileError):
            read((text[: each.start(1)] + slip + text[each.end(1) :]).encode())
