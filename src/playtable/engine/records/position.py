"""Digests of a position's attributes, by which a record notices that it resumes somewhere else.

The digests are stored, so the way they are made is part of record format 2. It reads values only through
what the manual promises, and leaves out whatever a harmless edit of the rules would change: there is one
digest for each attribute and for each field of the objects in it, and those are compared by name.
"""

from __future__ import annotations

import collections
import enum
import functools
import hashlib
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, Final, TypeAlias

from playtable.compiler.live import attributes_of, is_foreign, is_frozen, is_unchangeable
from playtable.rules import Board, Cell, Cells, Hand, Line, Pile, Secret, Walls
from playtable.rules.game import Game
from playtable.rules.viewable import Viewable

Digests: TypeAlias = dict[str, str]
"""Six hex digits for each `attribute` and `attribute.field`."""

_LISTS: Final = (list, tuple, collections.deque, Pile, Hand, Cells, Line, Walls)
_MOST_NAMED: Final = 3
_DEEPEST: Final = 64


def digests_of(rules: Game) -> Digests:
    """Digest a rules object, secrets included. Give it a copy, since reading a hidden card is noted."""
    has_library_base = any(_is_library(base) for base in type(rules).__mro__ if base not in Game.__mro__)
    lines: dict[str, list[str]] = collections.defaultdict(list)
    for name, value in _fields_of(rules).items():
        if name not in Game.__annotations__ and not (has_library_base and name.startswith("_")):
            for field, line in _lines(value, rules):
                lines[f"{name}.{field}" if field else name].append(line)
    return {
        key: hashlib.sha256("\n".join(sorted(found)).encode(errors="replace")).hexdigest()[:6]
        for key, found in sorted(lines.items())
    }


def describe_change(stored: Mapping[str, str], now: Digests) -> str | None:
    """Say how a position differs from a stored one, or return None if it is the same.

    Attributes and fields may have been added, removed or renamed. But if one has gone and another has come
    with other contents, it may be the same one changed.
    """
    if changed := [key for key in now if stored.get(key, now[key]) != now[key]]:
        return f"{_listed(changed)} now {'holds' if len(changed) == 1 else 'hold'} something else"
    gone = {digest: key for key, digest in stored.items() if key not in now}
    come = {digest: key for key, digest in now.items() if key not in stored}
    if gone.keys() - come.keys() and (unknown := [come[digest] for digest in come if digest not in gone]):
        return f"what was stored under other names is not what is now in {_listed(unknown)}"
    return None


def _listed(keys: list[str]) -> str:
    more = f" and {len(keys) - _MOST_NAMED} more" if len(keys) > _MOST_NAMED else ""
    return ", ".join(f"`{key}`" for key in keys[:_MOST_NAMED]) + more


def _is_library(cls: type) -> bool:
    return cls.__module__.startswith("playtable.")


def _fields_of(thing: object) -> dict[str, Any]:
    """An object's attributes, less those that appear only because somebody has looked."""
    return {
        name: value
        for name, value in attributes_of(thing).items()
        if not isinstance(getattr(type(thing), name, None), functools.cached_property)
    }


def _lines(root: object, rules: Game) -> Iterable[tuple[str, str]]:
    """Each plain value under `root`, as the field that holds it and a line that says where and what it is."""
    opened: dict[int, object] = {}
    level: list[tuple[str, str, Any]] = [("", "", root)]
    for _ in range(_DEEPEST):
        following = []
        for way, field, value in level:
            if (text := _text_of(value)) is not None:
                yield field, f"{way}={text}"
                continue
            if not (isinstance(value, tuple | frozenset) or is_frozen(type(value))):
                if id(value) in opened:
                    yield field, f"{way}=again {_text_of(getattr(value, 'name', ''))}"
                    continue
                opened[id(value)] = value
            if (items := _items_of(value, rules)) is not None:
                yield field, f"{way}:{len(items)}"
                following += [(f"{way}/{step}", field, item) for step, item in items]
            elif not is_foreign(type(value)) and not _is_library(type(value)) and value is not rules:
                parts = _fields_of(value)
                following += [(f"{way}.{field}", name, part) for name, part in parts.items()]
                if not parts:
                    yield field, f"{way}={type(value).__name__}"
        if not following:
            return
        # An object that is met twice is opened where it comes first, which must not depend on a set's order.
        level = sorted(following, key=lambda found: found[:2])


def _text_of(value: Any) -> str | None:
    """A plain value as text. A card that cannot change is known by its name, whatever is printed on it."""
    if isinstance(value, enum.Enum):
        return str(value.name)
    if value is None or isinstance(value, str | bytes | range | Cell):
        return str(value)
    if isinstance(value, int):
        return f"{value:#x}"
    if isinstance(value, numbers.Real):
        return f"{int(float(value)):#x}" if float(value).is_integer() else f"{float(value):.10g}"
    if isinstance(value, type):
        return value.__name__
    if (is_frozen(type(value)) or isinstance(value, tuple)) and isinstance(getattr(value, "name", None), str):
        return str(value.name) if is_unchangeable(value) else None
    return None


def _items_of(value: Any, rules: Game) -> list[tuple[object, Any]] | None:
    """What a container holds, each item with its place. Anything else gives None."""
    if isinstance(value, dict | Board):
        items: list[tuple[object, Any]] = []
        # Merely looking a key up adds it to a defaultdict.
        pairs = [pair for pair in value.items() if not isinstance(value, collections.defaultdict) or pair[1]]
        for place, (key, item) in enumerate(pairs):
            text = _text_of(key)
            items += [(f"{place}k", key), (place, item)] if text is None else [(text, item)]
        return items
    if isinstance(value, set | frozenset):
        return [("", item) for item in value]
    if isinstance(value, _LISTS):
        return list(enumerate(value))
    if isinstance(value, Secret):
        return [("", value.value)] if value.is_set else []
    if isinstance(value, Viewable):
        return [(seat, value.as_seen_by(seat)) for seat in rules.seats]
    if type(value).__module__ == "numpy":
        return [("", value.tolist())] if hasattr(value, "tolist") else []
    return None
