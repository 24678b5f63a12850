"""Finding the statements at the top of the author's files that made the values which the rules use."""

from __future__ import annotations

import ast
import functools
import importlib.util
import linecache
import sys
import warnings
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from playtable.compiler.code import Code, last_word
from playtable.rules.source.reach import Reach


def statements_behind(*reaches: Reach) -> list[Code]:
    """Return the top-level statements that lead to a global or a class attribute that has been reached.

    A script that also plays its game has others, which are none of the rules' business.
    """
    wanted: dict[int, tuple[dict[str, Any], set[str]]] = {}
    for reach in reaches:
        for namespace, names in reach.globals.values():
            wanted.setdefault(id(namespace), (namespace, set()))[1].update(names)
        for cls in reach.holders:
            if isinstance(cls, type) and (module := sys.modules.get(cls.__module__)) is not None:
                wanted.setdefault(id(vars(module)), (vars(module), set()))[1].add(cls.__name__)
    return [code for each, names in wanted.values() for code in _slice(each, names, reaches[0], 0)]


def _slice(namespace: dict[str, Any], names: set[str], reach: Reach, depth: int) -> Iterator[Code]:
    file = namespace.get("__file__") or ""
    for statement, written in reversed(statements_of(namespace)):
        if isinstance(statement, ast.ImportFrom):
            taken = {alias.name for alias in statement.names if (alias.asname or alias.name) in names}
            module = module_imported_by(statement, namespace)
            if taken and module is not None and reach.is_authors(module.__name__) and depth < 8:
                yield from _slice(vars(module), taken, reach, depth + 1)
        elif not _is_for_scripts(statement) and names & written:
            for part in _run_at_once(statement):
                code = Code(part, file, namespace)
                names = names | {node.id for node in code.nodes if isinstance(node, ast.Name)}
                yield code
        elif (
            isinstance(statement, ast.Expr)
            and last_word(getattr(statement.value, "func", statement)) == "seed"
        ):
            yield Code(statement, file, namespace)


def statements_of(namespace: dict[str, Any]) -> list[tuple[ast.stmt, set[str]]]:
    """Return each statement at the top of a module, with the globals that it may assign or change."""
    return _statements_in("".join(linecache.getlines(namespace.get("__file__") or "", namespace)))


@functools.lru_cache(maxsize=32)
def _statements_in(text: str) -> list[tuple[ast.stmt, set[str]]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return [(statement, set(_written_by(statement))) for statement in ast.parse(text).body]
    except (SyntaxError, ValueError):
        return []


def module_imported_by(statement: ast.ImportFrom, namespace: dict[str, Any]) -> ModuleType | None:
    """Return the module that a statement took names from, when it ran in this namespace."""
    name = "." * statement.level + (statement.module or "")
    return sys.modules.get(importlib.util.resolve_name(name, namespace.get("__package__")))


def _is_for_scripts(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)


def _written_by(statement: ast.stmt) -> Iterator[str]:
    """The globals that a statement may assign or change."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        yield statement.name
        return
    for node in ast.walk(statement):
        target: ast.AST | None = None
        if isinstance(getattr(node, "ctx", None), ast.Store):
            target = node
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            target = call.args[0] if last_word(call.func) == "shuffle" and call.args else call.func
            if last_word(target) == "seed" or (target is call.func and isinstance(target, ast.Name)):
                continue
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id


def _run_at_once(statement: ast.stmt) -> Iterator[ast.AST]:
    """The parts of a statement that run when the file does."""
    if isinstance(statement, ast.FunctionDef):
        yield from statement.decorator_list
        yield from filter(None, [*statement.args.defaults, *statement.args.kw_defaults])
    elif isinstance(statement, ast.ClassDef):
        for part in statement.body:
            yield from _run_at_once(part)
    else:
        yield statement
