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
import warnings
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from typing import Any, NamedTuple

from playtable.engine.loading.file_tracking import Stamps, is_authors, is_current, noting_reads, stamp_of
from playtable.rules.building.repeatability.set_order import run_with_ordered_sets


class _Imported(NamedTuple):
    modules: dict[str, types.ModuleType]
    stamps: Stamps
    """Of those modules, and of the data that was read as they were imported."""
    data: dict[Path, Stamps]
    """For each module, the data that was read during the load that imported it."""


_imported: dict[Path, _Imported] = {}
"""What loading has imported, by the root folder of the rules. The caller's own imports are never touched."""


def run_source(text: str, file: str, module: types.ModuleType) -> None:
    """Run the text of one of the author's files as a module, with its sets in a fixed order."""
    # Tracebacks and the compiler must see the text that ran, even once the file is edited.
    linecache.cache[file] = (len(text), None, [f"{line}\n" for line in text.split("\n")], file)
    run_with_ordered_sets(text, file, vars(module))


class _NeighbourLoader(SourceFileLoader):
    def exec_module(self, module: types.ModuleType) -> None:
        run_source(self.get_source(self.name) or "", str(self.path), module)


class _NearestFirst:
    """A neighbour comes after what is installed, but before the author's other files of its name.

    Otherwise a copy of the rules in another folder would take the modules of the current one.
    """

    def __init__(self, folders: list[str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        near = None if path is not None else PathFinder.find_spec(name, self._folders)
        usual = PathFinder.find_spec(name, path)
        if usual is None or usual.origin is None or not is_authors(Path(os.path.realpath(usual.origin))):
            return usual
        spec = near if near and near.origin else usual
        if (
            spec.origin
            and type(spec.loader) is SourceFileLoader
            and spec.origin.startswith(tuple(self._folders))
        ):
            spec.loader = _NeighbourLoader(name, spec.origin)
        return spec


def package_of(path: Path) -> tuple[Path, str]:
    """Return the folder that a file's package lies in, and that package's name."""
    root, package = path.parent, list[str]()
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        package.insert(0, root.name)
        root = root.parent
    return root, ".".join(package)


def file_of(module: object) -> Path | None:
    """Return the real path of a module's file, or None if it has none."""
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(os.path.realpath(file)) if isinstance(file, str) else None


def reinstate(path: Path) -> None:
    """Put these rules' own modules back in `sys.modules`, where another folder's may have replaced them."""
    if (own := _imported.get(package_of(path)[0])) is not None:
        sys.modules.update(own.modules)


@contextlib.contextmanager
def importing_beside(path: Path, stamps: Stamps) -> Iterator[None]:
    """Let a file import the modules beside it and its package. `stamps` gains all that is read."""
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
                own.data[place] = data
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
        if is_stale:
            del _imported[other]


def stamps_of_imports(path: Path) -> Stamps:
    """The author's files that this one imports, directly or not, and the data that those read.

    They are found on disk, since what a process happens to have imported must not change the rules' version.
    """
    stamps: Stamps = {}
    pending = [path]
    while pending:
        importer = pending.pop()
        root, package = package_of(importer)
        folders = [importer.parent, root, path.parent, *(Path(entry) for entry in sys.path)]
        for name in _imports_in(importer, package):
            for file in _files_along(name, folders):
                if file not in stamps and is_authors(file):
                    stamps[file] = stamp_of(file)
                    pending.append(file)
                    for imported in _imported.values():
                        stamps |= imported.data.get(file, {})
    return stamps


def _imports_in(path: Path, package: str) -> list[str]:
    names = [package]
    with (
        contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                with contextlib.suppress(ImportError):
                    base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                    names += [f"{base}.{alias.name}" for alias in node.names]
    return [name for name in dict.fromkeys(names) if name]


def _files_along(name: str, folders: list[Path]) -> Iterator[Path]:
    """The file of each package on the way to a dotted name, and of the module at its end."""
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names or top == "playtable":
        return
    if (known := file_of(sys.modules.get(top))) is not None:
        if not is_authors(known):
            return
        # The caller may have imported it from elsewhere, and then that is the one in use.
        folders = [known.parents[known.name == "__init__.py"], *folders]
    for part in name.split("."):
        files = (
            file for folder in folders for file in (folder / part / "__init__.py", folder / f"{part}.py")
        )
        if (file := next(filter(os.path.isfile, files), None)) is None:
            folders = [folder / part for folder in folders if os.path.isdir(folder / part)]
        else:
            yield Path(os.path.realpath(file))
            folders = [file.parent] if file.name == "__init__.py" else []
