"""The module being written: its names, constants and methods.

A game's text enters it only through `literal` and `identifier`.
"""

from __future__ import annotations

import builtins
import json
import keyword
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from playtable.bagel import runtime
from playtable.bagel.model import Game
from playtable.bagel.problems import GameFileError, JsonPath, spell
from playtable.bagel.runtime.faults import PATHS
from playtable.bagel.translation.survey import Survey

RESERVED = frozenset(
    {
        *keyword.kwlist,
        *keyword.softkwlist,
        *dir(builtins),
        *runtime.__all__,
        "self",
        "each",
        "Iterator",
        "ENTITIES",
        PATHS,
        "annotations",
    }
)
_SORTS: dict[type, str] = {str: "text", list: "list", dict: "object"}
_MOST_LAYERS = 6
_MEMBERS = frozenset({*dir(runtime.BagelGame), "table"})


def literal(data: Any) -> str:
    """Python for some JSON."""
    if isinstance(data, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in data.items()) + "}"
    if isinstance(data, list | tuple):
        return f"[{', '.join(map(literal, data))}]"
    if isinstance(data, float) and not math.isfinite(data):
        return "NAN" if math.isnan(data) else "INFINITY" if data > 0 else "-INFINITY"
    assert data is None or type(data) in (bool, int, float, str), data
    return repr(data)


def identifier(text: str, otherwise: str = "x") -> str:
    """Lower-case ASCII words from a name, joined by underscores."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+", text[:200])
    name = "_".join(words).lower()[:48].strip("_")
    return f"{otherwise}_{name}" if name[:1].isdigit() else name or otherwise


def where(path: JsonPath) -> str:
    return literal(spell(path))


def indented(lines: Iterable[str]) -> list[str]:
    return ["    " + line for line in lines]


def mentioned(text: str) -> set[str]:
    """The variables that some code may read."""
    return set(re.findall(r"(?<![\w.])[a-z_]\w*", text))


class Module:
    def __init__(self, game: Game) -> None:
        self.survey = Survey(game)
        self.constants: list[str] = []
        self.attributes: list[str] = []
        self.methods: list[list[str]] = []
        self.memories: dict[str, int] = {}
        """For each method that measures a line and can be remembered, its number."""
        self.layers: dict[str, int] = {}
        self.paths: dict[str, JsonPath] = {}
        """Where each method came from. One that serves several places has no path."""
        self._effort_left = 10_000 + 20 * len(self.survey.nodes)
        self._taken = set(RESERVED | _MEMBERS)
        self._last_number: dict[str, int] = {}
        self._named: dict[object, str] = {}

    def spend(self, at: JsonPath, effort: int = 1) -> None:
        """Some nodes are translated or written out twice, which nesting could multiply without end."""
        self._effort_left -= effort
        if self._effort_left < 0:
            raise GameFileError.at(
                at, "the queries here are nested too deeply. Keep a result in a meta field."
            )

    def fresh(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            self._last_number[stem] = self._last_number.get(stem, 1) + 1
            name = f"{stem}_{self._last_number[stem]}"
        self._taken.add(name)
        return name

    def constant(self, stem: str, source: str, *, shared: bool = True) -> str:
        if not shared or source not in self._named:
            self._named[source] = self.fresh(stem.upper())
            self.constants.append(f"{self._named[source]} = {source}")
        return self._named[source]

    def value(self, data: Any) -> str:
        """The name of a constant `Value`. Lists are never shared, since they are compared by identity."""
        if data is None:
            return "NULL"
        sort = _SORTS.get(type(data), "number")
        words = data if isinstance(data, str) else json.dumps(data)[:40].replace("-", " minus ")
        return self.constant(
            identifier(words, sort), f"constant({literal(data)})", shared=not isinstance(data, list | dict)
        )

    def values(self, items: list[Any], stem: str) -> str:
        return self.constant(stem, f"constant({literal(items)})")

    def keys(self, keys: Sequence[str]) -> str:
        return self.constant(identifier(" ".join(keys), "no") + "_keys", f"constant({literal(tuple(keys))})")

    def _attribute(self, stem: str, source: str, annotation: str = "list[Entity]") -> str:
        if source not in self._named:
            self._named[source] = self.fresh(stem)
            self.attributes.append(f"self.{self._named[source]}: {annotation} = {source}")
        return f"self.{self._named[source]}"

    def layer(self, key: str) -> int | None:
        """The number under which grids keep sets of cells by an attribute's values, unless they keep many."""
        if key not in self.layers and len(self.layers) < _MOST_LAYERS:
            self.layers[key] = len(self.layers)
        return self.layers.get(key)

    def likeness(self, key: str) -> str:
        source = f"Likeness(self.table.bank, {self.keys([key])})"
        return self._attribute(f"_same_{identifier(key, 'no')}", source, "Likeness")

    def group(self, matcher: Mapping[str, Any]) -> str:
        """The list of the entities in play whose rule matches."""
        if not matcher:
            return "self.table.entities"
        return self._attribute(f"_all_{_words(matcher)}", f"self.table.group({literal(dict(matcher))})")

    def kinds(
        self, matcher: Mapping[str, Any] | None, having: Sequence[str] = (), first: bool = False
    ) -> str:
        arguments = [literal(None if matcher is None else dict(matcher))]
        arguments += [f"having={literal(having)}"] * bool(having) + ["first=True"] * first
        return self._attribute(f"_bank_{_words(matcher or {})}", f"self.table.kinds({', '.join(arguments)})")

    def method(
        self,
        stem: str,
        parameters: Mapping[str, str],
        returns: str,
        body: Sequence[str],
        decorator: str = "",
        *,
        at: JsonPath = (),
    ) -> str:
        """Add a method, unless there is one just like it, and give its name."""
        signature = ", ".join(["self", *(f"{name}: {kind}" for name, kind in parameters.items())])
        key = (signature, returns, tuple(body), decorator)
        if decorator or key not in self._named:
            name = self._named[key] = self.fresh(stem)
            self.define(f"def {name}({signature}) -> {returns}:", body, decorator)
            self.paths[name] = at
        elif self.paths[self._named[key]] != at:
            self.paths[self._named[key]] = ()
        return self._named[key]

    def define(self, heading: str, body: Sequence[str], decorator: str = "") -> None:
        self.methods.append([*([decorator] if decorator else []), heading, *indented(body or ["pass"])])


def _words(matcher: Mapping[str, Any]) -> str:
    return identifier("of " + " ".join(map(str, matcher.values()))).removeprefix("of").lstrip("_") or "kinds"
