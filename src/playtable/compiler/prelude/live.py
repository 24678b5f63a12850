"""Live Python containers as the fields of their stand-ins."""

from __future__ import annotations

import collections
from dataclasses import dataclass
from typing import Any

from playtable.compiler.live import stable_order
from playtable.compiler.prelude.dicts import bucket_bits


@dataclass(eq=False)
class Storage:
    """The contents of a raw array."""

    items: list[Any]


@dataclass(eq=False)
class Contents:
    """The table inside a set."""

    keys: list[Any]


class TupleItems(list[Any]):
    """A tuple's items, where a list might be instead. Equal tuples may be one object with several types."""


def fields_of_container(container: object) -> dict[str, Any] | None:
    if isinstance(container, list | collections.deque):
        items = list(container)
        own = {"size": len(items), "slots": Storage(items), "maxlen": getattr(container, "maxlen", None)}
        return {**own, "items": container, "is_tuple": False, "changes": 0}
    if type(container) is tuple:
        return {"items": TupleItems(container), "is_tuple": True}
    if isinstance(container, range):
        return {"start": container.start, "stop": container.stop, "step": container.step}
    if isinstance(container, set | frozenset):
        return {"table": Contents(sorted(container, key=stable_order))}
    if isinstance(container, Contents):
        return _table(container.keys, [None] * len(container.keys))
    if isinstance(container, dict):
        factory = getattr(container, "default_factory", None)
        return {**_table(list(container), list(container.values())), "factory": factory}
    return None


def _table(keys: list[Any], values: list[Any]) -> dict[str, Any]:
    """The index is left blank: hashes belong to compiled code, which fills it in on loading."""
    count = len(keys)
    return {
        "size": count,
        "used": count,
        "stored_keys": Storage(keys),
        "stored_values": Storage(values),
        "alive": Storage([True] * count),
        "tags": 0,
        "shift": -bucket_bits(count) & 63,
        "buckets": Storage([0] * (1 << bucket_bits(count) >> 1)),
    }


NO_ITEMS = Storage([])
