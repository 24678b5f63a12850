"""Finding mistyped words among those that the author chose, which only the whole file can show.

The language takes any word as a property or a value, so a slip would load and play as another game.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any, Final

from playtable.bagel.document import Written
from playtable.bagel.model import Game, paths
from playtable.bagel.model.base import keys_of
from playtable.bagel.model.context import NOTES, Context, objects_in
from playtable.bagel.model.entities import Definition, Variant
from playtable.bagel.model.moves import StateChange
from playtable.bagel.model.terms import (
    Constant,
    ContainsSame,
    Flatten,
    Formula,
    Matcher,
    ObjectOf,
    Path,
    Pick,
)
from playtable.bagel.problems import JsonPath, quoted

_RECORD_FIELDS: Final = (
    *("matches", "result", "results", "target", "conditionResults", "argumentResults", "moveResults"),
    *("arguments", "entity", "source", "destination", "targets"),
)
_SHAPES: Final[dict[str, Any]] = {"state": dict, "variants": list, "count": int | str, "name": str}
"""What is written under the short keys that an author's own property may resemble by chance."""


def check_spelling(game: Game, root: Written, context: Context) -> None:
    """Add to `context.misspellings` each word that is read but never given, or given once by a slip."""
    nodes = list(game.walk())
    words = Counter(word for _, word in _words_in(root))
    formulas = [node for node in nodes if isinstance(node, Formula)]
    words.update(word for node in formulas for word in (*node.texts, *node.members))
    if not context.open_attributes:
        _check_reads(nodes, context)
    _check_lone_properties(nodes, words, context)
    _check_values(nodes, root, words, context)


def _words_in(root: Written) -> Iterator[tuple[JsonPath, str]]:
    """Each key and text of the file, with its path."""
    waiting: list[tuple[JsonPath, object]] = [((), root)]
    while waiting:
        at, item = waiting.pop()
        if isinstance(item, str):
            yield at, item
        elif isinstance(item, list):
            waiting += [((*at, place), each) for place, each in enumerate(item)]
        elif isinstance(item, dict):
            waiting += [((*at, key), part) for key in item if key not in NOTES for part in (key, item[key])]


def _check_reads(nodes: list[Any], context: Context) -> None:
    """Every property that is read, shown or compared must be one that something has."""
    keys = [*context.attributes, *paths.ENTITY_FIELDS, *paths.META_FIELDS, *_RECORD_FIELDS, *context.moves]
    steps = dict.fromkeys(
        [*keys, *(key for node in nodes if isinstance(node, ObjectOf) for key in node.fields)]
    )
    for node in nodes:
        if isinstance(node, Variant):
            for place, word in enumerate(node.display_properties):
                context.check_word(
                    (*node.at, "displayProperties", place), "attribute", word, context.attributes
                )
        elif isinstance(node, Pick | ContainsSame):
            for place, word in enumerate(node.properties):
                context.check_word((*node.at, "properties", place), "attribute", word, context.attributes)
        elif isinstance(node, Path | Flatten):
            key, listed, first = ("path", node.path, 1) if isinstance(node, Path) else ("map", node.map, 0)
            for place, step in enumerate(listed):
                if place >= first and isinstance(step, str) and not step.isdecimal():
                    context.check_word((*node.at, key, place), "field", step, steps)
        elif isinstance(node, Formula):
            for word in node.members:
                context.check_word((*node.at, "expression"), "field", word, steps)


def _check_lone_properties(nodes: list[Any], words: Counter[str], context: Context) -> None:
    """A property that nothing reads is harmless, unless it stands in the place of one that is read."""
    keywords = keys_of(Definition)
    shared = [word for word in context.attributes if words[word] > 1 or word == "player"]
    for node in nodes:
        given: list[tuple[JsonPath, str, list[str]]] = []
        if isinstance(node, Variant):
            for key, value in node.rule.items():
                fitting = [word for word in keywords if isinstance(value, _SHAPES.get(word, object))]
                unused = [word for word in (*fitting, *shared) if word not in node.rule and word + "s" != key]
                given += [((*node.at, key), key, unused)] * (key not in keywords)
        if isinstance(node, Variant | Matcher):
            given += [((*node.at, "state", key), key, shared) for key in node.state]
        elif isinstance(node, StateChange) and isinstance(node.property, Constant):
            given.append(((*node.at, "property"), str(node.property.value), shared))
        for at, word, others in given:
            # A slip in a long keyword is plain even where it was copied from one definition to the next.
            others = (
                others if words[word] == 1 else [key for key in others if key in keywords and len(key) > 7]
            )
            if meant := context.slip_for(word, others):
                message = f"{quoted(word)} is a property that nothing reads. Did you mean {quoted(meant)}?"
                context.misspell(at, message)


def _check_values(nodes: list[Any], root: Written, words: Counter[str], context: Context) -> None:
    """A text that stands only once, and is a slip away from the same property's text elsewhere."""
    found: list[tuple[JsonPath, str, str]] = []
    for item in objects_in(root):
        key = item["property"] if isinstance(item.get("property"), str) else None
        for name, value in item.items():
            is_set = key is not None and name in ("value", "possibleValues")
            if name not in (*NOTES, "path", "expression"):
                texts = value if isinstance(value, list) else [value]
                at = (*getattr(item, "at", ()), name)
                found += [
                    (at, key if is_set and key else name, text) for text in texts if isinstance(text, str)
                ]
    by_property: dict[str, dict[str, None]] = {}
    for _, name, text in found:
        by_property.setdefault(name, {})[text] = None
    tested = {(*node.at, key) for node in nodes if isinstance(node, Matcher) for key in node.fields}
    read = {text for at, _, text in found if at in tested}
    for at, name, text in found:
        if words[text] == 1 and name in context.attributes:
            others = [
                other for other in by_property[name] if at in tested or other in read or words[other] > 1
            ]
            if meant := context.slip_for(text, others):
                context.misspell(at, f"{quoted(text)} stands nowhere else. Did you mean {quoted(meant)}?")
    for node in nodes:
        for text in node.texts if isinstance(node, Formula) else ():
            if words[text] == 1 and (meant := context.slip_for(text, words)):
                message = f"{quoted(text)} stands nowhere else. Did you mean {quoted(meant)}?"
                context.misspell((*node.at, "expression"), message)
