"""A function as lowering sees it: its tree, its names and its annotations."""

from __future__ import annotations

import ast
import functools
import os
import types
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playtable.compiler.live import evaluate_annotation, namespace_of, raw_annotations
from playtable.compiler.source import Definition, check_source, definition_of

_PACKAGE = str(Path(__file__).parents[3])
_LIBRARY = ("<playtable", *(os.path.join(_PACKAGE, layer, "") for layer in ("compiler", "rules", "engine")))
_PRELUDE = os.path.join(_PACKAGE, "compiler", "prelude", "")


@dataclass
class Scope:
    assignments: Counter[str] = field(default_factory=Counter)
    """How many places assign each local name. A parameter counts as one."""
    nonlocals: set[str] = field(default_factory=set)
    assigned_inside: set[str] = field(default_factory=set)
    """What the functions inside this one assign through `nonlocal`."""
    free: set[str] = field(default_factory=set)
    is_generator: bool = False
    has_endless_loop: bool = False


def parameters_of(node: Definition) -> list[ast.arg]:
    given = node.args
    return [
        *given.posonlyargs,
        *given.args,
        *filter(None, [given.vararg]),
        *given.kwonlyargs,
        *filter(None, [given.kwarg]),
    ]


def names_bound_by(target: ast.AST) -> Iterator[str]:
    return (node.id for node in ast.walk(target) if isinstance(node, ast.Name))


@functools.lru_cache(maxsize=8192)
def scope_of(definition: Definition) -> Scope:
    scope = Scope(Counter(parameter.arg for parameter in parameters_of(definition)))
    body = definition.body
    pending: list[ast.AST] = list(body) if isinstance(body, list) else [body]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Load):
                scope.free.add(node.id)
            else:
                scope.assignments[node.id] += 1
        elif isinstance(node, ast.FunctionDef | ast.Lambda):
            _note_inner_function(scope, node)
            pending += [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        elif isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif isinstance(node, ast.AnnAssign):
            pending += [node.target, node.value] if node.value else []
        elif isinstance(node, ast.alias):
            scope.assignments[node.asname or node.name] += 1
        elif isinstance(node, ast.Nonlocal | ast.Global):
            scope.nonlocals.update(node.names)
        else:
            if isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
                scope.assignments[node.name] += 1
            scope.is_generator |= isinstance(node, ast.Yield | ast.YieldFrom)
            scope.has_endless_loop |= isinstance(node, ast.While) and isinstance(node.test, ast.Constant)
            pending += ast.iter_child_nodes(node)
    for name in scope.assigned_inside:
        if name in scope.assignments:
            scope.assignments[name] += 1
        else:
            scope.nonlocals.add(name)
    for name in scope.nonlocals:
        scope.assignments.pop(name, None)
    scope.free = (scope.free | scope.nonlocals) - set(scope.assignments)
    return scope


def _note_inner_function(scope: Scope, node: Definition) -> None:
    inner = scope_of(node)
    scope.free |= inner.free
    scope.assigned_inside |= inner.nonlocals
    if isinstance(node, ast.FunctionDef):
        scope.assignments[node.name] += 1


source_of = functools.lru_cache(maxsize=8192)(ast.unparse)


class Routine:
    """A live function, or a `def` or `lambda` inside another routine."""

    is_routine = True

    def __init__(self, node: Definition, function: types.FunctionType | None, outer: Routine | None) -> None:
        self.node = node
        self.function = function
        self.scope = scope_of(node)
        self.__name__ = node.name if isinstance(node, ast.FunctionDef) else "<lambda>"
        self.module: dict[str, Any]
        self.cells: dict[str, Any]
        self.file: str
        self.defaults: dict[str, Any] = {}
        if function is not None:
            self.module, self.cells = namespace_of(function)
            self.file = function.__code__.co_filename
            positional = [*node.args.posonlyargs, *node.args.args]
            for parameter, default in zip(
                positional[::-1], (function.__defaults__ or ())[::-1], strict=False
            ):
                self.defaults[parameter.arg] = default
            self.defaults |= function.__kwdefaults__ or {}
            written = raw_annotations(function) if not hasattr(function, "__wrapped__") else {}
        else:
            assert outer is not None
            self.module, self.cells, self.file = outer.module, outer.cells, outer.file
            written = {
                part.arg: source_of(part.annotation) for part in parameters_of(node) if part.annotation
            }
            if isinstance(node, ast.FunctionDef) and node.returns:
                written["return"] = source_of(node.returns)
        self.annotations = {
            name: evaluate_annotation(annotation, self.module, self.cells)
            for name, annotation in written.items()
        }
        self.is_library = self.file.startswith(_LIBRARY)
        self.is_prelude = self.file.startswith(_PRELUDE)

    @staticmethod
    def of(function: types.FunctionType) -> Routine:
        if not function.__code__.co_filename.startswith(_LIBRARY):
            check_source(function)
        return Routine(definition_of(function), function, None)

    @property
    def is_initialiser(self) -> bool:
        """Whether it takes its object to be new. A call on one that is not must say that it changes it."""
        return self.__name__ in ("__init__", "__post_init__") and self.is_method

    @property
    def is_method(self) -> bool:
        return "." in getattr(self.function, "__qualname__", "") and bool(parameters_of(self.node))

    def is_marked(self, mark: str) -> bool:
        return self.is_library and hasattr(self.function, mark)

    def owner_among(self, cls: type) -> type | None:
        """The class that this is a method of, among `cls` and its bases."""
        for base in cls.__mro__:
            for name in (self.__name__, f"_{base.__name__.lstrip('_')}{self.__name__}"):
                member = vars(base).get(name)
                parts = (member.fget, member.fset) if isinstance(member, property) else (member,)
                if self.function is not None and any(part is self.function for part in parts):
                    return base
        return None
