"""Facts about the whole program, which only ever grow, and who relied on each."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from playtable.compiler.inference.relations import mix
from playtable.compiler.ir import Function
from playtable.compiler.types import Array, Hole, Instance, Optional, Tuple, Type, Union, optional


class Retry(Exception):
    """Something was learned that the function being lowered got wrong."""


class Facts:
    """When a fact changes, every function that read it becomes stale and is lowered again."""

    def __init__(self) -> None:
        self.reader: Function | None = None
        self.stale: dict[Function, None] = {}
        self._values: dict[Hashable, Any] = {}
        self._readers: dict[Hashable, dict[Function, None]] = {}

    def rely_on(self, key: Hashable) -> None:
        if self.reader is not None:
            self._readers.setdefault(key, {})[self.reader] = None

    def changed(self, key: Hashable) -> None:
        self.stale.update(self._readers.pop(key, {}))

    def get(self, key: Hashable) -> Any:
        self.rely_on(key)
        return self._values.get(key)

    def set(self, key: Hashable, value: object) -> None:
        if self._values.get(key) is not value:
            self._values[key] = value
            self.changed(key)

    def members(self, key: Hashable) -> list[Any]:
        return list(self.get(key) or ())

    def add(self, key: Hashable, member: Hashable) -> bool:
        """Add to a fact that is a set, and say whether that was news."""
        members = self._values.setdefault(key, {})
        if member in members:
            return False
        members[member] = None
        self.changed(key)
        return True

    def hole(self, site: Hashable) -> Type:
        """The item type of the container made at `site`."""
        return self.resolve(Hole(site))

    def resolve(self, of: Type) -> Type:
        """A type with what has been learned about its holes filled in."""
        if isinstance(of, Hole):
            learned = self.get(of)
            return of if learned is None else self.resolve(learned)
        if isinstance(of, Instance):
            return Instance(of.cls, tuple(map(self.resolve, of.arguments))) if of.arguments else of
        if isinstance(of, Optional):
            return optional(self.resolve(of.inner))
        if isinstance(of, Union):
            members = tuple(map(self.resolve, of.members))
            return of if members == of.members else mix(Union(members)) or Union(members)
        if isinstance(of, Tuple):
            return Tuple(tuple(map(self.resolve, of.items)), of.cls)
        if isinstance(of, Array):
            return Array(self.resolve(of.item), of.raw)
        return of
