"""Dicts that serve as records, such as `{"name": "inn", "cost": 2}`, as objects with a field for each key.

This is compiled in place of the author's dict. Lowering supplies `__getitem__`, `__setitem__`,
`__contains__` and `copy`, which depend on the keys.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final

from playtable.compiler.prelude.raw import Limit, set_view, view

MOST_KEYS: Final = 32
"""A dict with more is a table, whatever it holds."""


class Record:
    """The base of a class for each list of keys that a record starts with."""

    __hash__ = None  # type: ignore[assignment]

    if TYPE_CHECKING:
        # Each class has its own, so that a change to one kind of record leaves the others constant.
        names: tuple[str, ...]
        """Its keys, in order."""
        others: Any
        """The values of keys that no field was made for, or None."""

        def __getitem__(self, key: Any) -> Any: ...
        def __setitem__(self, key: Any, value: Any) -> None: ...
        def __contains__(self, key: Any) -> bool: ...
        def copy(self) -> Record: ...
        def update(self, other: Any) -> None: ...

    @property
    def size(self) -> int:
        return len(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[str]:
        names = self.names
        for name in names:
            yield name
            if self.names != names:
                raise Limit(RuntimeError, "dictionary changed size during iteration")

    @set_view
    def keys(self) -> Iterator[str]:
        yield from self

    @view
    def values(self) -> Iterator[Any]:
        for name in self:
            yield self[name]

    @set_view
    def items(self) -> Iterator[Any]:
        for name in self:
            yield name, self[name]

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, dict) or len(self) != len(other):
            return False
        return self is other or all(name in other and self[name] == other[name] for name in self.names)

    def __or__(self, other: Any) -> Any:
        merged = self.copy()
        merged.update(other)
        return merged

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self


def update_each(record: Any, other: Any) -> None:
    for name, value in dict(other).items():
        record[name] = value


def add_name(record: Any, name: str) -> None:
    record.names = (*record.names, name)


def remove_name(record: Any, name: str) -> None:
    record.names = tuple(each for each in record.names if each != name)


def store_other(record: Any, name: str, value: Any) -> None:
    if record.others is None:
        record.others = {}
    record.others[name] = value


def class_for(keys: Iterable[str]) -> type[Record]:
    return _class_for(tuple(keys))


@functools.cache
def _class_for(keys: tuple[str, ...]) -> type[Record]:
    return type(
        "dict",
        (Record,),
        {"names": keys, "others": None, "__module__": __name__, "__qualname__": f"dict{keys}"},
    )


def field_for(key: str) -> str:
    return f"[{key}]"


def key_of(field: str) -> str | None:
    return field[1:-1] if field.startswith("[") else None


def could_be_record(value: object) -> bool:
    return type(value) is dict and len(value) <= MOST_KEYS and all(type(key) is str for key in value)


def fields_of_record(record: dict[str, Any]) -> dict[str, Any]:
    fields = {field_for(key): value for key, value in record.items()}
    return {**fields, "names": class_for(record).names, "others": None}
