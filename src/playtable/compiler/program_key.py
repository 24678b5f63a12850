"""A digest of all that a program is compiled from, taken without compiling it.

It covers the live objects, and the code, classes and globals that they lead to, so it notices an
edited data file as well as edited rules. It may cover too much, which only costs a translation.
"""

from __future__ import annotations

import collections
import dataclasses
import enum
import functools
import hashlib
import inspect
import linecache
import os
import sys
import types
import typing
from collections.abc import Iterable, Iterator
from typing import Any

from playtable.compiler.live import (
    GETTERS,
    MEMOISED,
    attributes_of,
    is_foreign,
    raw_annotations,
    stable_order,
)
from playtable.compiler.snapshots import SnapshotStore

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_LAYERS = ("compiler", "rules", "engine")
_LIBRARY = ("playtable.errors", *(f"playtable.{layer}" for layer in _LAYERS))
_SIMPLE = (type(None), bool, int, float, str, bytes, complex, range, type(...))
_BOOKKEEPING = (
    "_abc_impl",
    "__dict__",
    "__weakref__",
    "__annotations__",
    "__slotnames__",
    "__annotate_func__",
    "__annotations_cache__",
)
_MOST_PARTS = 300_000


@functools.cache
def _library_version() -> str:
    """The library's own code is known by its files, without being walked."""
    paths = [
        os.path.join(folder, name)
        for layer in _LAYERS
        for folder, _, names in os.walk(os.path.join(_PACKAGE, layer))
        for name in names
        if name.endswith(".py")
    ]
    files = [(path, _version_of(path)) for path in sorted(paths)]
    return repr((sys.version, __debug__, files))


def is_library(thing: Any) -> bool:
    """Whether a function or class is Playtable's own, and not one that it generated."""
    module = thing.__module__ or ""
    top = thing.__qualname__.partition(".")[0]
    return module.startswith(_LIBRARY) and hasattr(sys.modules.get(module), top)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def _version_of(file: str | None) -> tuple[int, int] | None:
    try:
        status = os.stat(file or "")
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _captured_by(function: types.FunctionType) -> Iterator[object]:
    yield from (function.__defaults__, function.__kwdefaults__)
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:
            yield None


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)


class ProgramKey:
    def __init__(self, *roots: object) -> None:
        self.visited: dict[int, tuple[int, object]] = {}
        """By identity: the order in which each thing was met, and the thing."""
        self._opened: set[object] = set()
        self.digest: str | None = None
        """None if there is too much to walk."""
        self._own_packages: set[str] = set()
        self._texts: dict[str, str] = {}
        words = [_library_version()]
        pending = collections.deque(roots)
        while pending and len(words) < _MOST_PARTS:
            thing = pending.popleft()
            if type(thing) in _SIMPLE:
                words.append(hex(thing) if type(thing) is int else repr(thing))
            elif id(thing) in self.visited:
                words.append(f"#{self.visited[id(thing)][0]}")
            else:
                self.visited[id(thing)] = len(self.visited), thing
                parts = list(self._parts(thing))
                words.append(f"<{len(parts)}>")
                pending += parts
        if not pending:
            self.digest = _digest("\n".join(words))

    def covers(self, owner: Any, name: str | None = None) -> bool:
        """Whether a function, or an attribute of a class or module, could not change unnoticed."""
        if isinstance(owner, types.ModuleType):
            return (id(owner), name) in self._opened or owner.__name__.startswith(("math", *_LIBRARY))
        if not isinstance(owner, type | types.FunctionType):
            return False
        return id(owner) in self._opened or is_library(owner) or is_foreign(owner)

    def _is_authors(self, module_name: str | None) -> bool:
        """Other people's installed packages are left shut, since `__init__` may use any of them."""
        package = (module_name or "").partition(".")[0]
        if package in sys.stdlib_module_names:
            return False
        file = getattr(sys.modules.get(package), "__file__", None) or ""
        return package in self._own_packages or package == "playtable" or "-packages" not in file

    def _parts(self, thing: Any) -> Iterable[object]:
        cls = type(thing)
        if isinstance(thing, type | types.FunctionType):
            name = [thing.__module__, thing.__qualname__]
            if is_library(thing):
                if isinstance(thing, types.FunctionType) and "<locals>" in thing.__qualname__:
                    return [*name, *_captured_by(thing)]
                return name
            if not self._is_authors(thing.__module__):
                return [*name, _version_of(getattr(sys.modules.get(thing.__module__), "__file__", None))]
            self._opened.add(id(thing))
            return [*name, *(self._of_class(thing) if isinstance(thing, type) else self._of_function(thing))]
        if isinstance(thing, types.CodeType):
            shape = thing.co_argcount, thing.co_posonlyargcount, thing.co_kwonlyargcount, thing.co_flags
            place = thing.co_filename, thing.co_firstlineno, thing.co_linetable, thing.co_exceptiontable
            names = " ".join((*thing.co_names, *thing.co_varnames, *thing.co_freevars))
            return [*shape, *place, names, thing.co_code, *thing.co_consts, self._text_of(thing.co_filename)]
        if isinstance(thing, dict | types.MappingProxyType):
            return [cls, getattr(thing, "default_factory", None), *thing.keys(), *thing.values()]
        if isinstance(thing, tuple | list | collections.deque):
            return [cls, getattr(thing, "maxlen", None), *thing]
        if isinstance(thing, set | frozenset):
            return [cls, *sorted(thing, key=stable_order)]
        if isinstance(thing, SnapshotStore):
            return [cls, thing.live]
        if typing.get_origin(thing) is not None:
            return [typing.get_origin(thing), *typing.get_args(thing)]
        scalar = [base.__repr__(thing) for base in (int, float, str) if isinstance(thing, base)]
        if is_foreign(cls):
            return [cls, *scalar, *self._of_foreign(thing)]
        if not isinstance(thing, enum.Enum):
            self._own_packages.add(cls.__module__.partition(".")[0])
        own = attributes_of(thing)
        return [cls, *scalar, getattr(thing, "__orig_class__", None), *own, *own.values()]

    def _text_of(self, file: str) -> str:
        """A digest of a file, since annotations inside a function leave no trace in its code."""
        if file not in self._texts:
            linecache.checkcache(file)
            self._texts[file] = _digest("".join(linecache.getlines(file)))
        return self._texts[file]

    @staticmethod
    def _of_foreign(thing: Any) -> Iterable[object]:
        if isinstance(thing, property):
            return thing.fget, thing.fset
        if isinstance(thing, types.MethodType | staticmethod | classmethod):
            return thing.__func__, getattr(thing, "__self__", None)
        if isinstance(thing, dataclasses.Field):
            return thing.name, thing.default, thing.default_factory, thing.init, thing.compare, thing.kw_only
        if isinstance(thing, types.DynamicClassAttribute):
            return (thing.fget,)
        if isinstance(thing, enum.Enum):
            return (thing.name,)
        if isinstance(thing, GETTERS):
            return (repr(thing),)
        if isinstance(thing, functools.cached_property):
            return (thing.func,)
        if isinstance(thing, functools.partial):
            return thing.func, thing.args, thing.keywords
        if isinstance(thing, MEMOISED):
            return (inspect.unwrap(thing),)
        name = getattr(thing, "__qualname__", None) or getattr(thing, "__name__", None)
        return getattr(thing, "__module__", None), name if isinstance(name, str) else None

    @staticmethod
    def _of_class(cls: type) -> Iterable[object]:
        members = {name: member for name, member in vars(cls).items() if name not in _BOOKKEEPING}
        frozen = repr(members.get("__dataclass_params__"))
        return [frozen, stable_order(raw_annotations(cls)), *cls.__bases__, *members, *members.values()]

    def _of_function(self, function: types.FunctionType) -> Iterator[object]:
        yield from (function.__code__, *vars(function), *vars(function).values())
        yield stable_order(raw_annotations(function))
        yield from _captured_by(function)
        names = list(dict.fromkeys(_names_in(function.__code__)))
        spaces, seen = [function.__globals__], set()
        for space in spaces:
            for name in names:
                if name in space:
                    yield from (name, space[name])
                    if isinstance(space[name], types.ModuleType) and id(space[name]) not in seen:
                        seen.add(id(space[name]))
                        spaces.append(vars(space[name]))
                        self._opened.update((id(space[name]), each) for each in names)
