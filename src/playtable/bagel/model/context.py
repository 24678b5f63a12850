"""What one part of a file needs to know of the rest while it is validated, and the problems found."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from pydantic import ValidationInfo

from playtable.bagel.problems import JsonPath, Problem, is_slip, misspelt, quoted
from playtable.errors import suggest

NOTES = ("$comment", "comment", "description")
_BUILT_IN_NAMES = ("sharedBoard", "personalBoard", "playerMarker")
_BUILT_IN_ATTRIBUTES = ("name", "entityType", "index", "player", "count", "property", "value")
# Finding the nearest word takes time, so a file with thousands of unknown words gets only so many hints.
_HINTS = 60
_COMPARISONS = 2_000_000


class Context:
    """The declared names are read from the raw file, so that one mistake does not hide the others."""

    def __init__(self, root: Mapping[str, Any]) -> None:
        self.errors: list[Problem] = []
        self.misspellings: dict[JsonPath, Problem] = {}
        """Words that play would pass over. They are errors unless the file says `"checkSpelling": false`."""
        self.latest: JsonPath = ()
        self.hints_left = _HINTS
        self._comparisons_left = _COMPARISONS
        objects = list(objects_in(root))
        definitions = list(objects_in(root.get("entities")))
        states = [item["state"] for item in objects if isinstance(item.get("state"), dict)]
        written = [state["property"] for state in states if "property" in state]
        state_keys = [*(key for state in states for key in state), *_texts(written)]
        self.phases = dict.fromkeys(_keys(root.get("phases")))
        self.stages = dict.fromkeys(name for item in objects for name in _keys(item.get("stages")))
        self.moves = dict.fromkeys(name for item in objects for name in _keys(item.get("moves")))
        self.entities = dict.fromkeys([*_texts([item.get("name") for item in definitions]), *_BUILT_IN_NAMES])
        self.entity_types = set(_texts([item.get("entityType") for item in definitions]))
        self.attributes = dict.fromkeys(
            [*(key for item in definitions for key in item), *state_keys, *_BUILT_IN_ATTRIBUTES]
        )
        # Play can then make names that the file does not spell out.
        self.open_attributes = len(_texts(written)) < len(written)
        self.open_entities = self.open_attributes or "name" in state_keys

    @staticmethod
    def of(info: ValidationInfo) -> Context:
        assert isinstance(info.context, Context)
        return info.context

    def error(self, path: JsonPath, message: str) -> None:
        self.errors.append(Problem(path, message))

    def misspell(self, path: JsonPath, message: str) -> None:
        self.misspellings.setdefault(path, Problem(path, message))

    def meant(self, word: str, choices: Collection[str]) -> str | None:
        """The choice of which `word` is plainly a misspelling."""
        self.hints_left -= 1
        return misspelt(word, _some(choices)) if self.hints_left > 0 else None

    def slip_for(self, word: str, choices: Collection[str]) -> str | None:
        """The choice that is one slip of the fingers from a word, which might also be a word of its own."""
        for choice in choices if self._comparisons_left > 0 else ():
            self._comparisons_left -= 1
            if is_slip(word, choice):
                return choice
        return None

    def unknown(self, noun: str, word: object, choices: Collection[str]) -> str:
        self.hints_left -= 1
        hint = suggest(str(word), _some(choices), listed=16) if self.hints_left > 0 else ""
        return f"unknown {noun} {quoted(word)}. {hint}".rstrip()

    def check_word(self, path: JsonPath, noun: str, word: str, choices: Collection[str]) -> None:
        """Report a name that nothing in the file declares."""
        if word not in choices:
            self.misspell(path, self.unknown(noun, word, choices))

    def check_keys(
        self, path: JsonPath, data: Mapping[str, Any], known: Collection[str], tolerated: Collection[str]
    ) -> None:
        """Report each key that would be ignored."""
        for key in data:
            if key in known or key in tolerated or key in NOTES:
                continue
            if meant := self.meant(key, [other for other in known if other not in data]):
                hint = f"Did you mean {quoted(meant)}?"
            else:
                hint = f'A note goes under "comment". The keys here are: {", ".join(known)}.'
            self.misspell((*path, key), f"unknown key {quoted(key)}. {hint}")


def _some(choices: Collection[str]) -> list[str]:
    return [choice for choice in choices if len(choice) <= 100][:500]


def objects_in(data: object) -> Iterator[dict[str, Any]]:
    """Every object in some JSON, at any depth, in the order of the file."""
    waiting = [data]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            yield item
            waiting.extend(reversed(item.values()))
        elif isinstance(item, list):
            waiting.extend(reversed(item))


def _keys(data: object) -> list[str]:
    return list(data) if isinstance(data, dict) else []


def _texts(items: list[Any]) -> list[str]:
    return [item for item in items if isinstance(item, str)]
