"""Running a function that builds a list as a generator, for a caller that only loops over the list.

found = []
for ...:                          for ...:
    found.append(item)     ->         yield item
return found
"""

from __future__ import annotations

import ast
import copy
import functools

from playtable.compiler.lowering.core.routines import scope_of
from playtable.compiler.source import Definition

_MOST_YIELDS = 6
"""The caller's loop is copied to each."""


@functools.lru_cache(maxsize=1024)
def as_generator(definition: Definition) -> Definition | None:
    """A generator of the items of the list that a function returns, or None if it is not of that form."""
    nodes = list(ast.walk(definition))
    inner = (each for each in nodes[1:] if isinstance(each, ast.FunctionDef))
    if scope_of(definition).is_generator or any(inner) or any(isinstance(each, ast.Try) for each in nodes):
        return None
    made = copy.deepcopy(definition)
    if isinstance(made, ast.Lambda):
        if not isinstance(made.body, ast.ListComp):
            return None
        made.body = _lazy(made.body)
        return made
    rewriter = _Rewriter(_list_built_in(made))
    made.returns, returns_at_end = None, isinstance(made.body[-1], ast.Return)
    rewriter.generic_visit(made)
    is_left = any(isinstance(each, ast.Name) and each.id == rewriter.name for each in ast.walk(made))
    if is_left or rewriter.has_failed or not 0 < rewriter.yields <= _MOST_YIELDS:
        return None
    return ast.fix_missing_locations(made) if returns_at_end else None


def _list_built_in(function: ast.FunctionDef) -> str | None:
    """The variable that the function returns at its end, if it is set once, to `[]`, outside any loop."""
    last = function.body[-1]
    if not isinstance(last, ast.Return) or not isinstance(last.value, ast.Name):
        return None
    name, parameters = last.value.id, (each.arg for each in ast.walk(function) if isinstance(each, ast.arg))
    for place, statement in enumerate(function.body):
        match statement:
            case ast.Assign([ast.Name(target)], ast.List([])) | ast.AnnAssign(
                ast.Name(target), _, ast.List([])
            ):
                if target == name and name not in parameters:
                    function.body[place] = ast.copy_location(ast.Pass(), statement)
                    return name
        if any(isinstance(each, ast.Name) and each.id == name for each in ast.walk(statement)):
            break
    return None


def _lazy(items: ast.expr) -> ast.expr:
    if isinstance(items, ast.ListComp):
        return ast.copy_location(ast.GeneratorExp(items.elt, items.generators), items)
    return items


class _Rewriter(ast.NodeTransformer):
    """Leaves any other use of the list as it is, for the caller to find."""

    def __init__(self, name: str | None) -> None:
        self.name = name
        self.yields = 0
        self.has_failed = False

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(self.name), "append"), [item], [])):
                return self._yielding(ast.Yield(item), node)
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Name(self.name), "extend"), [items], [])
            ) | ast.AugAssign(ast.Name(self.name), ast.Add(), items):
                return self._yielding(ast.YieldFrom(_lazy(items)), node)
            case ast.Return(ast.Name(self.name)):
                return ast.copy_location(ast.Return(None), node)
            case ast.Return(ast.List([])) if self.name is None or not self.yields:
                return ast.copy_location(ast.Return(None), node)
            case ast.Return(ast.ListComp() as items) if self.name is None:
                return [
                    self._yielding(ast.YieldFrom(_lazy(items)), node),
                    ast.copy_location(ast.Return(None), node),
                ]
            case ast.Return():
                self.has_failed = True
            case ast.For() | ast.While():
                # An `append` further down may have run before a `return []` in a loop.
                self.yields += 1
                self.generic_visit(node)
                self.yields -= 1
                return node
        return self.generic_visit(node)

    def _yielding(self, expression: ast.Yield | ast.YieldFrom, place: ast.AST) -> ast.stmt:
        self.yields += 1
        self.has_failed |= isinstance(expression.value, ast.Starred)
        return ast.copy_location(ast.Expr(expression), place)
