"""Finding where rules read a sheet itself, and so would miss the cards that their option is given."""

from __future__ import annotations

import ast
import functools
import importlib.util
import linecache
import sys
import types
from collections.abc import Iterator

from playtable.rules.sheets.sheet import Sheet


def direct_use(rules: type, sheet: Sheet[object]) -> str | None:
    """Return the file and line at which a game's class depends on a sheet other than as a default.

    It follows the names that the class mentions through the top-level statements that make them, also in
    the author's other modules.
    """
    waiting = [(sys.modules.get(base.__module__), base.__name__) for base in rules.__mro__]
    seen = set()
    while waiting:
        module, name = place = waiting.pop()
        if module is None or place in seen or not _is_authors(module):
            continue
        seen.add(place)
        file = module.__file__ or ""
        for statement in _makers("".join(linecache.getlines(file, vars(module)))).get(name, ()):
            if isinstance(statement, ast.ImportFrom):
                origin = _imported(module, statement)
                waiting += [
                    (origin, each.name) for each in statement.names if (each.asname or each.name) == name
                ]
            for node in _mentions(statement):
                owner: object
                if isinstance(node, ast.Name):
                    owner, word = module, node.id
                else:
                    owner, word = vars(module).get(getattr(node.value, "id", "")), node.attr
                if isinstance(owner, types.ModuleType):
                    if vars(owner).get(word) is sheet:
                        return f"{file}:{node.lineno}"
                    waiting.append((owner, word))
    return None


def _is_authors(module: types.ModuleType) -> bool:
    package = module.__name__.partition(".")[0]
    is_library = package == "playtable" or package in sys.stdlib_module_names
    return not is_library and "site-packages" not in (getattr(module, "__file__", None) or "site-packages")


def _imported(module: types.ModuleType, statement: ast.ImportFrom) -> types.ModuleType | None:
    name = importlib.util.resolve_name("." * statement.level + (statement.module or ""), module.__package__)
    return sys.modules.get(name)


@functools.lru_cache(maxsize=32)
def _makers(source: str) -> dict[str, list[ast.stmt]]:
    """For each top-level name, the statements that bind it or fill it in."""
    makers: dict[str, list[ast.stmt]] = {}
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef):
            names = {statement.name}
        elif isinstance(statement, ast.ImportFrom):
            names = {each.asname or each.name for each in statement.names}
        else:
            names = {name for node in ast.walk(statement) if (name := _changed_by(node))}
        for name in names:
            makers.setdefault(name, []).append(statement)
    return makers


def _changed_by(node: ast.AST) -> str | None:
    """The name in `x = ...`, `x[key] = ...` or `x.append(...)`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return getattr(getattr(node.value.func, "value", None), "id", None)
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return getattr(getattr(node, "value", node), "id", None)
    return None


def _mentions(statement: ast.stmt) -> Iterator[ast.Name | ast.Attribute]:
    """The names that a statement reads, but for the defaults of an `__init__` and the cards of an `Among`."""
    defaults = {
        default
        for node in ast.walk(statement)
        if isinstance(node, ast.FunctionDef) and node.name == "__init__"
        for default in (*node.args.defaults, *node.args.kw_defaults)
    }
    calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
    defaults.update(each for call in calls if ast.unparse(call.func).endswith("Among") for each in call.args)
    for node in ast.walk(statement):
        if (
            isinstance(node, ast.Name | ast.Attribute)
            and isinstance(node.ctx, ast.Load)
            and node not in defaults
        ):
            yield node
