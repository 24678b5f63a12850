"""The author's modules that a rules file imports: finding them, and importing them afresh once edited."""

from __future__ import annotations

import ast
import contextlib
import importlib
import importlib.util
import linecache
import os
import sys
import types
from collections.abc import Iterable, Iterator, Mapping
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, NamedTuple

from playtable.engine.inputs import Stamps, is_authors, is_current, noting_reads, stamp_of


class _Imported(NamedTuple):
    modules: dict[str, types.ModuleType]
    stamps: Stamps
    """Of those modules, and of the data that was read as they were imported."""
    data: dict[types.ModuleType, Stamps]
    """For each module, the data that was read during the load that imported it."""


_imported: dict[Path, _Imported] = {}
"""What loading has imported, by the root folder of the rules. The caller's own imports are never touched."""


class _NearestFirst:
    """A neighbour comes after what is installed, but before the author's other files of its name.

    Otherwise a copy of the rules in another folder would take the modules of the current one.
    """

    def __init__(self, folders: list[str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        near = None if path is not None else PathFinder.find_spec(name, self._folders)
        usual = near and near.origin and PathFinder.find_spec(name)
        return near if usual and usual.origin and is_authors(Path(os.path.realpath(usual.origin))) else None


def package_of(path: Path) -> tuple[Path, str]:
    """The folder that a file's package lies in, and that package's name."""
    root, package = path.parent, list[str]()
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        package.insert(0, root.name)
        root = root.parent
    return root, ".".join(package)


def file_of(module: object) -> Path | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(os.path.realpath(file)) if isinstance(file, str) else None


def reinstate(path: Path) -> None:
    """Give these rules their own neighbours back, if another version's of the same names have been loaded."""
    if (own := _imported.get(package_of(path)[0])) is not None:
        sys.modules.update(own.modules)


@contextlib.contextmanager
def importing_beside(path: Path, stamps: Stamps) -> Iterator[None]:
    """Let a file import its neighbours and its package. `stamps` gains all that is read."""
    root, _ = package_of(path)
    folders = list(dict.fromkeys([path.parent, root]))
    _forget_stale_and_foreign(root, folders)
    reinstate(path)
    own = _imported.setdefault(root, _Imported({}, {}, {}))
    added = [str(folder) for folder in folders if str(folder) not in sys.path]
    sys.path.extend(added)
    finder = _NearestFirst([str(folder) for folder in folders])
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    before = set(sys.modules)
    try:
        with noting_reads(stamps):
            yield
    finally:
        sys.meta_path.remove(finder)
        sys.path[:] = [folder for folder in sys.path if folder not in added]
        data = dict(stamps)
        for name in sorted(set(sys.modules) - before):
            if (place := _place_of(sys.modules[name])) and place.is_relative_to(root) and is_authors(place):
                own.modules[name] = sys.modules[name]
                own.data[sys.modules[name]] = data
                if place.is_file():
                    stamps[place] = stamp_of(place)
                own.stamps.update(stamps)


def _place_of(module: types.ModuleType) -> Path | None:
    """A module's file, or the folder of a package that has no `__init__.py`."""
    folders = getattr(module, "__dict__", {}).get("__path__") or ()
    return file_of(module) or next((Path(os.path.realpath(folder)) for folder in folders), None)


def _forget_stale_and_foreign(root: Path, folders: Iterable[Path]) -> None:
    importlib.invalidate_caches()
    for other, imported in list(_imported.items()):
        is_stale = other == root and not is_current(imported.stamps)
        for name, module in imported.modules.items():
            top = name.partition(".")[0]
            clashes = other != root and any(
                (folder / f"{top}.py").is_file() or (folder / top).is_dir() for folder in folders
            )
            if (is_stale or clashes) and sys.modules.get(name) is module:
                del sys.modules[name]
            if is_stale and (file := file_of(module)) and stamp_of(file) != imported.stamps.get(file):
                linecache.cache.pop(module.__file__ or "", None)
                # Python trusts its bytecode after an edit that keeps the size, within the same second.
                with contextlib.suppress(OSError):
                    os.unlink(importlib.util.cache_from_source(str(file)))
        if is_stale:
            del _imported[other]


def stamps_of_imports(namespace: Mapping[str, Any], text: str) -> Stamps:
    """The author's modules that this text imports, directly or not, whoever imported them first."""
    stamps: Stamps = {}
    pending = [(namespace, text)]
    while pending:
        for module in _imports_in(*pending.pop()):
            file = file_of(module)
            if file is not None and file.suffix == ".py" and file not in stamps and is_authors(file):
                for imported in _imported.values():
                    stamps |= imported.data.get(module, {})
                stamps[file] = stamp_of(file)
                pending.append((vars(module), "".join(linecache.getlines(str(file)))))
    return stamps


def _imports_in(namespace: Mapping[str, Any], text: str) -> Iterator[types.ModuleType]:
    names: list[str] = [namespace.get("__package__") or ""]
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                with contextlib.suppress(ImportError):
                    base = importlib.util.resolve_name("." * node.level + (node.module or ""), names[0])
                    names += [f"{base}.{alias.name}" for alias in node.names]
    for name in names:
        while name:
            if name in sys.modules:
                yield sys.modules[name]
            name = name.rpartition(".")[0]
