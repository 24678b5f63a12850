"""The syntax of the author's functions: what their names mean, and what they change."""

from __future__ import annotations

import ast
import functools
import inspect
import sys
import types
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Final

from playtable.compiler.source import definition_of
from playtable.errors import CompileError

UNKNOWN: Final[Any] = object()
"""What an expression resolves to if its value is not known before play."""

_IMPORTED_TO_LOOK: Final = frozenset({"random", "secrets", "os", "time", "uuid", "datetime", "numpy"})
_METHODS: Final = frozenset(
    name
    for names in (
        "add append appendleft clear discard extend extendleft insert pop popitem popleft remove reverse",
        "rotate setdefault sort subtract update difference_update intersection_update fill move",
    )
    for name in names.split()
)
_FUNCTIONS: Final = frozenset({"shuffle", "heappush", "heappop", "heapify", "insort", "setattr"})
"""They change their first argument."""


@dataclass(frozen=True)
class Code:
    """A function's syntax tree or a statement at the top of a file, with what its names mean."""

    tree: ast.AST
    file: str
    namespace: dict[str, Any]
    function: types.FunctionType | None = None

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        """Every node, less a function's decorators, defaults and annotations, which run only once."""
        body = getattr(self.tree, "body", []) if self.function else self.tree
        return [node for part in (body if isinstance(body, list) else [body]) for node in _nodes_in(part)]

    @functools.cached_property
    def variables(self) -> dict[str, Any]:
        """The names that hide globals, each with its value if that is fixed before play."""
        function: Any = self.function
        if function is None:
            return {}
        codes = codes_in(function.__code__)
        found = {name: UNKNOWN for code in codes for name in (*code.co_varnames, *code.co_cellvars)}
        for node in self.nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                found |= _imported_by(node)
        return found | captured_by(function)

    def place(self, node: ast.AST) -> str:
        """Return `file:line`, to begin an error with."""
        return f"{self.file}:{getattr(node, 'lineno', 0)}"

    def resolve(self, node: ast.AST) -> Any:
        """Return the value of a name or a chain of attributes, or else `UNKNOWN`. No author's code runs."""
        if isinstance(node, ast.Name):
            return self.variables.get(node.id, self.namespace.get(node.id, UNKNOWN))
        if not isinstance(node, ast.Attribute) or (owner := self.resolve(node.value)) is UNKNOWN:
            return UNKNOWN
        module = owner.__name__ if isinstance(owner, types.ModuleType) else getattr(owner, "__module__", "")
        look = getattr if str(module).partition(".")[0] in _IMPORTED_TO_LOOK else inspect.getattr_static
        return look(owner, node.attr, UNKNOWN)


def code_of(function: object) -> Code | None:
    """Return the code of a plain function whose source is at hand, and otherwise None."""
    if not isinstance(function, types.FunctionType):
        return None
    try:
        return Code(definition_of(function), function.__code__.co_filename, function.__globals__, function)
    except CompileError:
        return None


@functools.lru_cache(maxsize=8192)
def _nodes_in(tree: ast.AST) -> tuple[ast.AST, ...]:
    return tuple(ast.walk(tree))


def _imported_by(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, Any]]:
    for alias in node.names:
        module = alias.name if isinstance(node, ast.Import) else node.module or ""
        if (top := module.partition(".")[0]) in _IMPORTED_TO_LOOK:
            package = __import__(module)
            if isinstance(node, ast.ImportFrom):
                yield alias.asname or alias.name, getattr(sys.modules[module], alias.name, UNKNOWN)
            else:
                yield alias.asname or top, sys.modules[module] if alias.asname else package


def codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    """Yield a code object and all those nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from codes_in(constant)


def captured_by(function: types.FunctionType) -> dict[str, Any]:
    """Return a function's defaults and the variables of its closure, by name."""
    code, defaults = function.__code__, function.__defaults__ or ()
    found = dict(zip(reversed(code.co_varnames[: code.co_argcount]), reversed(defaults), strict=False))
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        if cell != types.CellType() and name != "__class__":
            found[name] = cell.cell_contents
    return found | (function.__kwdefaults__ or {})


def last_word(node: ast.AST) -> str:
    """Return `shuffle` for both `shuffle` and `random.shuffle`, and for anything else an empty string."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def without_indexes(node: ast.expr) -> ast.expr:
    """Return `self.hands` for `self.hands[seat][0]`."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return node


@dataclass(frozen=True)
class Change:
    """A place where code changes `target`, or with an `attribute` assigns that attribute of it."""

    code: Code
    node: ast.AST
    target: ast.expr
    attribute: str | None = None


def changes_in(code: Code) -> Iterator[Change]:
    """Yield each place where a function assigns an item or an attribute, or changes a container."""
    for node in code.nodes:
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            yield Change(code, node, node.value, getattr(node, "attr", None))
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name | ast.Attribute):
            yield Change(code, node, node.target)
        elif isinstance(node, ast.Call):
            if last_word(node.func) in _FUNCTIONS and node.args:
                yield Change(code, node, node.args[0])
            elif isinstance(node.func, ast.Attribute) and node.func.attr in _METHODS:
                yield Change(code, node, node.func.value)
