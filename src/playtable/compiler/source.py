"""Finding the syntax tree of a live function."""

from __future__ import annotations

import ast
import builtins
import functools
import importlib
import inspect
import linecache
import types
import warnings
import weakref
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from typing import Any, TypeAlias

from playtable.errors import CompileError

Definition: TypeAlias = ast.FunctionDef | ast.Lambda

_NO_SOURCE = "Keep the rules in a .py file, and load them again after editing it."


ORIGINAL_CODE: weakref.WeakKeyDictionary[types.CodeType, types.CodeType] = weakref.WeakKeyDictionary()
"""Code that was rewritten without changing what compiled code would do, with the code that its text gives."""


@functools.lru_cache(maxsize=256)
def _parse(text: str) -> tuple[ast.Module, dict[int, list[Definition]]]:
    """A file's tree, and its functions by the line that their code objects start at."""
    tree = ast.parse(text)
    by_line: dict[int, list[Definition]] = {}
    pending: list[ast.AST] = [tree]
    has_lambdas = "lambda" in text
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            by_line.setdefault(first, []).append(node)
        elif isinstance(node, ast.Lambda):
            by_line.setdefault(node.lineno, []).append(node)
        if has_lambdas or not isinstance(node, ast.expr):
            pending.extend(ast.iter_child_nodes(node))
    return tree, by_line


def _text_of(file: str, module: dict[str, Any]) -> str:
    return "".join(linecache.getlines(file, module))


def has_source(function: types.FunctionType) -> bool:
    return bool(linecache.getlines(function.__code__.co_filename, function.__globals__))


@functools.lru_cache(maxsize=256)
def _codes_in(text: str) -> frozenset[types.CodeType]:
    try:
        with warnings.catch_warnings(action="ignore"):
            found = [compile(text, "<source>", "exec", dont_inherit=True)]
    except (SyntaxError, ValueError):
        return frozenset()
    for code in found:
        found += [each for each in code.co_consts if isinstance(each, types.CodeType)]
    return frozenset(found)


def check_source(function: types.FunctionType) -> None:
    """Make sure that the text to be compiled is what CPython runs, which an edit or a reload can undo.

    Other loaders than the plain one may rewrite code, as pytest's does, so theirs is taken on trust.
    """
    code, module = ORIGINAL_CODE.get(function.__code__, function.__code__), function.__globals__
    file = code.co_filename
    is_plain = type(module.get("__loader__")) is SourceFileLoader and module.get("__file__") == file
    if is_plain and code not in _codes_in(_text_of(file, module)):
        linecache.cache.pop(file, None)
        if code not in _codes_in(_text_of(file, module)):
            problem = f"The file has changed since `{function.__qualname__}` was imported."
            raise CompileError(problem, "Reload the module, or restart Python.", file, code.co_firstlineno)


def definition_of(function: types.FunctionType) -> Definition:
    code = function.__code__
    try:
        _, by_line = _parse(_text_of(code.co_filename, function.__globals__))
    except SyntaxError:
        by_line = {}
    candidates = [
        node
        for node in by_line.get(code.co_firstlineno, ())
        if (node.name if isinstance(node, ast.FunctionDef) else "<lambda>") == code.co_name
    ]
    if len(candidates) > 1:
        candidates = _enclosing(code, candidates)
    if not candidates:
        kind = "`async def`" if code.co_flags & 0x380 else f"the source of `{function.__qualname__}`"
        problem = f"{kind} is not available to the compiler."
        raise CompileError(problem, _NO_SOURCE, code.co_filename, code.co_firstlineno)
    return candidates[0]


def _enclosing(code: types.CodeType, lambdas: list[Definition]) -> list[Definition]:
    """Of several lambdas on one line, those whose body holds this code, smallest first."""
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]

    def holds(node: Definition) -> bool:
        body = node.body
        assert isinstance(body, ast.expr)
        start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
        inside = [span for span in spans if start <= span[0] and span[1] <= end]
        return bool(inside) and all(span in inside or span[0] <= start for span in spans)

    return sorted(filter(holds, lambdas), key=lambda node: -node.col_offset)


def own_nodes(definition: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a function or statement, without the bodies of the functions inside it."""
    pending = list(ast.iter_child_nodes(definition))
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            pending.extend(ast.iter_child_nodes(node))


def import_for_checkers(module: dict[str, Any], name: str) -> Any:
    """A builtin, or a name that the module imports under `if TYPE_CHECKING:`. Otherwise KeyError."""
    if hasattr(builtins, name):
        return getattr(builtins, name)
    tree, _ = _parse(_text_of(module.get("__file__") or "", module))
    for block in tree.body:
        for statement in block.body if isinstance(block, ast.If) else ():
            if isinstance(statement, ast.ImportFrom):
                for alias in statement.names:
                    if (alias.asname or alias.name) == name:
                        path = "." * statement.level + (statement.module or "")
                        return getattr(importlib.import_module(path, module.get("__package__")), alias.name)
    raise KeyError(name)


def place_of_class(cls: type) -> tuple[str, int]:
    try:
        return inspect.getsourcefile(cls) or "", inspect.getsourcelines(cls)[1]
    except (OSError, TypeError):
        return "", 0
