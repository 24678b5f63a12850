"""JSON text read into objects that know their path and line.

The standard parser keeps no positions, lets keys repeat, and names none of the usual slips.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from playtable.bagel import limits
from playtable.bagel.problems import GameFileError, JsonPath, Problem, quoted
from playtable.files import NotText, decode_text

_SPACE = re.compile(r"[ \t\n]*")
_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*+"')
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?(?![\w.])")
_WORD = re.compile(r"[-+.\w$]+")
_COMMENT = re.compile(r"(?://|#)[^\n]*|/\*.*?\*/", re.DOTALL)
_WORDS = {"true": True, "false": False, "null": None}
_MOST_SLIPS = 1_000
_CURLY_QUOTES = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"


class Written(dict[str, Any]):
    """A JSON object, with the path at which it stands in the file."""

    def __init__(self, content: Mapping[str, Any], at: JsonPath) -> None:
        super().__init__(content)
        self.at = at


@dataclass(frozen=True)
class Document:
    """A parsed file. `slips` are the mistakes in its JSON that did not stop the reading."""

    file: str
    root: Any
    lines: Mapping[JsonPath, int]
    slips: tuple[Problem, ...]

    def locate(self, problem: Problem) -> Problem:
        """The problem with its file, and the line of as much of its path as the file has."""
        path = problem.path
        while path not in self.lines:
            path = path[:-1]
        return replace(problem, file=self.file, line=problem.line or self.lines[path])


def parse(data: bytes, file: str) -> Document:
    if len(data) > limits.FILE_BYTES:
        raise GameFileError(Problem((), "a game file may hold at most 1 MB, and this one is larger.", file))
    return _Parser(_decode(data, file), file).document()


def _decode(data: bytes, file: str) -> str:
    try:
        text = decode_text(data)
    except NotText as error:
        message = "this is not UTF-8 text. Save the file as UTF-8."
        raise GameFileError(Problem((), message, file, error.line)) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


class _Parser:
    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.position = 0
        self.values = 0
        self.breaks = [found.end() for found in re.finditer("\n", text)]
        self.lines: dict[JsonPath, int] = {}
        self.slips: list[Problem] = []

    def document(self) -> Document:
        if not self.peek(()):
            self.fail((), 'the file is empty. A game is one JSON object: {"entities": [...], ...}.')
        root = self.value(())
        if self.peek(()):
            self.fail((), "there is more text after the end of the game. Look for a stray bracket.")
        return Document(self.file, root, self.lines, tuple(self.slips))

    @property
    def line(self) -> int:
        return bisect_right(self.breaks, self.position) + 1

    def slip(self, path: JsonPath, message: str, line: int = 0) -> None:
        self.slips.append(Problem(path, message, self.file, line or self.line))
        if len(self.slips) == _MOST_SLIPS:
            raise GameFileError(*self.slips)

    def fail(self, path: JsonPath, message: str) -> NoReturn:
        self.slip(path, message)
        raise GameFileError(*self.slips)

    def peek(self, path: JsonPath) -> str:
        """The next character that counts, or nothing at the end."""
        while True:
            if space := _SPACE.match(self.text, self.position):
                self.position = space.end()
            if not (comment := _COMMENT.match(self.text, self.position)):
                return self.text[self.position : self.position + 1]
            self.slip(path, 'JSON has no comments. Remove this one, or put it under a "$comment" key.')
            self.position = comment.end()

    def unexpected(self, path: JsonPath, wanted: str) -> NoReturn:
        found = self.peek(path)
        if not found:
            self.fail(path, f"the file ends where {wanted} should come. Look for a missing bracket.")
        if found in _CURLY_QUOTES:
            self.fail(path, f'{found} is a curly quote. JSON needs straight ones: ".')
        if found == "'":
            self.fail(path, 'JSON has no single quotes. Use double ones: ".')
        if found == "`":
            self.fail(path, "backticks are Markdown, not JSON. Remove them.")
        if found.isspace():
            self.fail(path, f"U+{ord(found):04X} looks like a space but is not one. Type a plain space.")
        word = _WORD.match(self.text, self.position)
        self.fail(path, f"expected {wanted}, but found {quoted(word[0] if word else found)}.")

    def value(self, path: JsonPath) -> Any:
        first = self.peek(path)
        self.lines.setdefault(path, self.line)
        self.values += 1
        if self.values > limits.VALUES:
            self.fail(path[:6], f"a game file may hold at most {limits.VALUES:,} values, and this has more.")
        if first == '"':
            return self.string(path)
        if first in ("{", "["):
            if len(path) >= limits.LEVELS:
                self.fail(path[:6], f"this is nested more than {limits.LEVELS} levels deep.")
            self.position += 1
            return self.members(path) if first == "{" else self.items(path)
        if number := _NUMBER.match(self.text, self.position):
            return self.number(path, number[0])
        if not (word := _WORD.match(self.text, self.position)):
            self.unexpected(path, "a value")
        self.position = word.end()
        if word[0] in _WORDS:
            return _WORDS[word[0]]
        if word[0].lstrip("+-") == "NaN":
            self.fail(path, "NaN is not a JSON number.")
        if word[0].lower() in (*_WORDS, "none"):
            self.fail(path, f"JSON spells these words true, false and null, not {word[0]}.")
        self.fail(path, f"this is neither a number nor quoted text. Did you mean {quoted(word[0])}?")

    def number(self, path: JsonPath, text: str) -> int | float:
        self.position += len(text)
        number = float(text)
        if abs(number) >= limits.NUMBER:
            self.slip(path, f"this number is too large. Keep it below {limits.NUMBER:,}.")
            return 1
        return int(number) if number.is_integer() else number

    def string(self, path: JsonPath) -> str:
        if not (found := _STRING.match(self.text, self.position)):
            rest = self.text[self.position :].partition("\n")[0]
            self.curly_end(path, rest)
            self.fail(path, "this text has no closing quote on its line.")
        try:
            text: str = json.loads(found[0], strict=False)
            text.encode()
        except json.JSONDecodeError:
            self.fail(path, "this text has a backslash that escapes nothing. Write a backslash as \\\\.")
        except UnicodeEncodeError:
            self.fail(path, "this text has half of a surrogate pair, which is no character.")
        self.position = found.end()
        after = _SPACE.match(self.text, self.position)
        if after and self.text[after.end() : after.end() + 1] not in ",:]}":
            self.curly_end(path, text)
        return text

    def curly_end(self, path: JsonPath, text: str) -> None:
        if curly := re.search(f"([{_CURLY_QUOTES}]) *(?:[,:\\]}}]|$)", text):
            self.fail(path, f'{curly[1]} is a curly quote. JSON needs straight ones: ".')

    def members(self, path: JsonPath) -> Written:
        members = Written({}, path)
        more = not self.closes(path, "}")
        while more:
            if self.peek(path) != '"':
                self.unexpected(path, "a key in double quotes")
            key = self.string(path)
            here = (*path, key)
            if key in members:
                first = self.lines[here]
                self.slip(here, f"the key {quoted(key)} is repeated; it is also on line {first}. Keep one.")
            self.lines.setdefault(here, self.line)
            if self.peek(here) != ":":
                self.unexpected(here, "a colon")
            self.position += 1
            members.setdefault(key, self.value(here))
            more = self.continues(path, "}")
        return members

    def items(self, path: JsonPath) -> list[Any]:
        items: list[Any] = []
        more = not self.closes(path, "]")
        while more:
            items.append(self.value((*path, len(items))))
            more = self.continues(path, "]")
        return items

    def closes(self, path: JsonPath, bracket: str) -> bool:
        closed = self.peek(path) == bracket
        self.position += closed
        return closed

    def continues(self, path: JsonPath, bracket: str) -> bool:
        if self.closes(path, bracket):
            return False
        if self.peek(path) != ",":
            self.unexpected(path, f"a comma or {bracket}")
        line = self.line
        self.position += 1
        if self.closes(path, bracket):
            self.slip(path, f"JSON allows no trailing comma before {bracket}. Remove it.", line)
            return False
        return True
