"""What one part of a file needs to know of the rest while it is validated, and the problems found."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from pydantic import ValidationInfo

from playtable.bagel.problems import JsonPath, Problem, misspelt, quoted
from playtable.errors import suggest

NOTES = ("$comment", "comment", "description")
_BUILT_IN_NAMES = ("sharedBoard", "personalBoard", "playerMarker")
_BUILT_IN_ATTRIBUTES = ("name", "entityType", "index", "player", "count", "property", "value")
# Finding the nearest word takes time, so a file with thousands of unknown words gets only so many hints.
_HINTS = 60


class Context:
    """The declared names are read from the raw file, so that one mistake does not hide the others."""

    def __init__(self, root: Mapping[str, Any]) -> None:
        self.errors: list[Problem] = []
        self.warnings: list[Problem] = []
        self.latest: JsonPath = ()
        self.hints_left = _HINTS
        self._likenesses: dict[str, str | None] = {}
        objects = list(_objects(root))
        definitions = list(_objects(root.get("entities")))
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

    def warn(self, path: JsonPath, message: str) -> None:
        self.warnings.append(Problem(path, message))

    def meant(self, word: str, choices: Collection[str]) -> str | None:
        """The choice of which `word` is plainly a misspelling."""
        self.hints_left -= 1
        return misspelt(word, _some(choices)) if self.hints_left > 0 else None

    def like(self, key: str, keys: Collection[str]) -> str | None:
        """As `meant`, for the keys that a file repeats in each of its definitions."""
        if key not in self._likenesses and len(self._likenesses) < 500:
            self._likenesses[key] = misspelt(key, keys)
        meant = self._likenesses.get(key)
        return meant if meant in keys else None

    def unknown(self, noun: str, word: object, choices: Collection[str]) -> str:
        self.hints_left -= 1
        hint = suggest(str(word), _some(choices), listed=16) if self.hints_left > 0 else ""
        return f"unknown {noun} {quoted(word)}. {hint}".rstrip()

    def doubt(self, path: JsonPath, noun: str, word: str, choices: Collection[str], effect: str) -> None:
        """Report an undeclared name that play could survive: an error only if it is plainly misspelt."""
        if word in choices:
            return
        if meant := self.meant(word, choices):
            self.error(path, f"unknown {noun} {quoted(word)}. Did you mean {quoted(meant)}?")
        else:
            self.warn(path, f"{self.unknown(noun, word, choices)} {effect}")

    def check_keys(
        self, path: JsonPath, data: Mapping[str, Any], known: Collection[str], tolerated: Collection[str]
    ) -> None:
        for key in data:
            if key in known or key in tolerated or key in NOTES:
                continue
            if meant := self.meant(key, [other for other in known if other not in data]):
                self.error((*path, key), f"unknown key {quoted(key)}. Did you mean {quoted(meant)}?")
            else:
                hint = f" {suggest(key, known, listed=16)}" if known and self.hints_left > 0 else ""
                self.warn((*path, key), f"the key {quoted(key)} means nothing here, and is ignored.{hint}")


def _some(choices: Collection[str]) -> list[str]:
    return [choice for choice in choices if len(choice) <= 100][:500]


def _objects(data: object) -> Iterator[dict[str, Any]]:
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
