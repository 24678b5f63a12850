"""Reading JSON text: encodings, the usual slips, and limits."""

import json
import random

import pytest

from playtable.bagel.document import parse
from playtable.bagel.problems import GameFileError
from playtable.bagel.reading import read

from .files import GAMES, POND, content, errors_in, replaced


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_valid_json_reads_as_the_standard_library_reads_it(path):
    document = parse(path.read_bytes(), "g.json")
    assert (document.root, document.slips) == (content(path), ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-le"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_unicode_encoding_and_line_ending_will_do(encoding, ending):
    text = POND.read_text().replace("frog", "蛙🐸").replace("\n", ending)
    assert read(text.encode(encoding)).entities[1].name == "蛙🐸"
    assert errors_in(text.replace("PlaceNew", "Place").encode(encoding))[0].startswith("g.json:11: ")


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('"count": 8 }', '"count": 8 },', 6, "trailing comma before ]"),
        ('"count": 8', '"count": 8,', 6, "trailing comma before }"),
        ('"numPlayers": 2,', '"numPlayers": 2, // two', 3, "no comments"),
        ('"numPlayers": 2,', '/* two\n */ "numPlayers": 2,', 3, "no comments"),
        ('"frog"', "\u201cfrog\u201d", 6, "curly quote"),
        ('"frog"', '"frog\u201d', 6, "curly quote"),
        ('"frog"', "'frog'", 6, "single quotes"),
        ('"frog"', "frog", 6, 'Did you mean "frog"?'),
        (
            '"sharedBoard"',
            '"numPlayers": 3, "sharedBoard"',
            8,
            '"numPlayers" is repeated; it is also on line 3',
        ),
        ('"count": 8', '"count": NaN', 6, "NaN is not"),
        ('"count": 8', '"count": Infinity', 6, 'Did you mean "Infinity"?'),
        ('"count": 8', '"count": 1e999', 6, "too large"),
        pytest.param('"count": 8', '"count": ' + "9" * 100_000, 6, "too large", id="digits"),
        ("true", "True", 6, "true, false and null"),
        ('"numPlayers": 2,', '"numPlayers": 2', 4, "expected a comma"),
        ('"numPlayers": 2', '"numPlayers":\u00a02', 3, "U+00A0"),
        ('"frog"', '"\\ud800"', 6, "surrogate"),
        ('"frog"', '"c:\\games"', 6, "backslash"),
    ],
)
def test_a_slip_is_named_with_its_line(old, new, line, words):
    [error] = errors_in(replaced(POND, old, new))
    assert error.startswith(f"g.json:{line}: ")
    assert words in error


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b" \n", "empty"),
        (b"[]", "one JSON object"),
        (b'{"entities": [', "the file ends"),
        (b"{} }", "more text"),
        (b'{\n"name": "caf\xe9"}', "g.json:2: this is not UTF-8"),
        (b'{"format": 1, "game": "hearts"}', "saved game"),
        pytest.param(b"{}" + b" " * 1_000_000, "at most 1 MB", id="large"),
        pytest.param(b"[" + b"1," * 400_000, "at most 100,000 values", id="long"),
        pytest.param(b"[" * 500_000, "more than 100 levels", id="deep"),
    ],
)
def test_a_file_that_is_no_game_is_refused(data, words):
    assert words in errors_in(data)[0]


def test_damaged_text_is_accepted_only_if_it_is_still_json():
    dice, text, accepted = random.Random(1), POND.read_text(), 0
    for _ in range(600):
        at = dice.randrange(len(text))
        damaged = text[:at] + dice.choice(["", *'{}[]",:\\/*#-.e0 \n']) + text[at + dice.randrange(2) :]
        try:
            document = parse(damaged.encode(), "g.json")
        except GameFileError:
            document = None
        try:
            expected = json.loads(damaged)
        except ValueError:
            assert document is None or document.slips
        else:
            assert document.root == expected
            accepted += 1
    assert 100 < accepted < 500
