"""Copying an object graph under CPython, with the sharing that compiled code has."""

from __future__ import annotations

import collections
import copy
import operator
import types
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from playtable.compiler.live import ATOMS, is_foreign, is_frozen, slots_of
from playtable.compiler.primitives import Constant

T = TypeVar("T")
_Memo = dict[int, Any]

_MOST_REMEMBERED = 20_000
_new, _set_attribute = object.__new__, object.__setattr__


class Copier:
    """A deep copy that keeps aliasing and shares what is constant, many times faster than `deepcopy`."""

    def __init__(self, shared: Iterable[object] = ()) -> None:
        self._constants: _Memo = {id(thing): thing for thing in shared}
        self._shared = self._constants.copy()
        """The constants, and the frozen objects and tuples that were found to hold nothing that changes."""
        self._atoms: set[type] = {type(None), bool, int, float, str}
        self._ways: dict[type, Callable[[Any, _Memo], Any]] = {
            list: self._list,
            dict: self._dict,
            tuple: self._tuple,
            set: self._set,
            frozenset: self._frozenset,
            collections.deque: self._deque,
            types.MethodType: self._method,
            types.SimpleNamespace: self._object,
        }

    def copy(self, root: T, memo: _Memo | None = None) -> T:
        """Return a copy. `memo` has the copies that are already made, by their originals' `id`."""
        if len(self._shared) > len(self._constants) + _MOST_REMEMBERED:
            self._shared = self._constants.copy()
        copied: T = self._copy(root, {} if memo is None else memo)
        return copied

    def _copy(self, thing: Any, memo: _Memo) -> Any:
        identity = id(thing)
        if identity in memo:
            return memo[identity]
        cls = type(thing)
        if cls in self._atoms or identity in self._shared:
            return thing
        return (self._ways.get(cls) or self._learn(cls))(thing, memo)

    def _learn(self, cls: type) -> Callable[[Any, _Memo], Any]:
        way: Callable[[Any, _Memo], Any]
        if issubclass(cls, (*ATOMS, Constant)) or cls.__module__ in ("typing", "types"):
            way = self._itself
            self._atoms.add(cls)
        elif issubclass(cls, tuple):
            way = self._tuple
        elif issubclass(cls, dict):
            way = self._dict
        elif is_foreign(cls) or issubclass(cls, list | set) or hasattr(cls, "__deepcopy__"):
            way = copy.deepcopy
        elif is_frozen(cls):
            way = self._frozen
        else:
            way = self._plain if cls.__dictoffset__ and not slots_of(cls) else self._object
        self._ways[cls] = way
        return way

    def _itself(self, thing: Any, memo: _Memo) -> Any:
        return thing

    def _items(self, items: Iterable[Any], memo: _Memo) -> list[Any]:
        atoms = self._atoms
        return [item if type(item) in atoms else self._copy(item, memo) for item in items]

    def _list(self, original: list[Any], memo: _Memo) -> list[Any]:
        copied = memo[id(original)] = original.copy()
        if original and not self._atoms.issuperset(map(type, original)):
            copy_of = self._copy
            copied[:] = [copy_of(item, memo) for item in original]
        return copied

    def _tuple(self, original: tuple[Any, ...], memo: _Memo) -> tuple[Any, ...]:
        items = self._items(original, memo)
        if all(map(operator.is_, items, original)):
            self._shared[id(original)] = original
            return original
        copied: tuple[Any, ...] = memo.setdefault(id(original), tuple.__new__(type(original), items))
        return copied

    def _dict(self, original: dict[Any, Any], memo: _Memo) -> dict[Any, Any]:
        copied = memo[id(original)] = original.copy() if type(original) is dict else copy.copy(original)
        atoms, shared = self._atoms, self._shared
        if atoms.issuperset(map(type, original)) or all(id(key) in shared for key in original):
            for key, value in original.items():
                if type(value) not in atoms:
                    copied[key] = self._copy(value, memo)
        else:
            copied.clear()
            for key, value in original.items():
                copied[self._copy(key, memo)] = self._copy(value, memo)
        return copied

    def _set(self, original: set[Any], memo: _Memo) -> set[Any]:
        copied: set[Any] = set()
        memo[id(original)] = copied
        copied.update(self._items(original, memo))
        return copied

    def _frozenset(self, original: frozenset[Any], memo: _Memo) -> frozenset[Any]:
        return frozenset(self._items(original, memo))

    def _deque(self, original: collections.deque[Any], memo: _Memo) -> collections.deque[Any]:
        copied: collections.deque[Any] = collections.deque(maxlen=original.maxlen)
        memo[id(original)] = copied
        copied.extend(self._items(original, memo))
        return copied

    def _method(self, original: types.MethodType, memo: _Memo) -> types.MethodType:
        return types.MethodType(original.__func__, self._copy(original.__self__, memo))

    def _plain(self, original: Any, memo: _Memo) -> Any:
        """Copy an object that has a `__dict__` and no slots, as nearly all have."""
        copied = memo[id(original)] = _new(type(original))
        atoms, own = self._atoms, original.__dict__.copy()
        _set_attribute(copied, "__dict__", own)
        for name, value in own.items():
            if type(value) not in atoms:
                own[name] = self._copy(value, memo)
        return copied

    def _object(self, original: Any, memo: _Memo) -> Any:
        cls = type(original)
        copied = memo[id(original)] = cls() if cls is types.SimpleNamespace else object.__new__(cls)
        attributes = getattr(original, "__dict__", None)
        if attributes:
            atoms, own = self._atoms, copied.__dict__
            own.update(attributes)
            for name, value in attributes.items():
                if type(value) not in atoms:
                    own[name] = self._copy(value, memo)
        for name in slots_of(cls):
            if hasattr(original, name):
                object.__setattr__(copied, name, self._copy(getattr(original, name), memo))
        return copied

    def _frozen(self, original: Any, memo: _Memo) -> Any:
        """A frozen object is itself, unless it holds something that can change."""
        if self._holds_only_fixed(original):
            return self._shared.setdefault(id(original), original)
        return self._object(original, memo)

    def _holds_only_fixed(self, thing: Any) -> bool:
        names = (*getattr(thing, "__dict__", ()), *slots_of(type(thing)))
        return all(map(self._is_fixed, [getattr(thing, name, None) for name in names]))

    def _is_fixed(self, thing: Any) -> bool:
        cls = type(thing)
        if cls in self._atoms or id(thing) in self._shared:
            return True
        way = self._ways.get(cls) or self._learn(cls)
        if way in (self._tuple, self._frozenset):
            return all(map(self._is_fixed, thing))
        if way == self._frozen:
            return self._holds_only_fixed(thing)
        return cls in self._atoms
