"""Remembering that an attribute or an item, such as `self.top` or `board[cell]`, was found not to be None.

The knowledge is kept beside the variables, under the expression's text. It is sure until the next call or
assignment. After a call it is only what a type checker would believe, and serves only annotated variables.
"""

from __future__ import annotations

import ast
from collections.abc import Callable

from playtable.compiler.ir import Value
from playtable.compiler.lowering.core.bindings import Binding, Environment, Variable
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.routines import source_of
from playtable.compiler.lowering.values import conversions
from playtable.compiler.types import Optional

_SURE, _BELIEVED = "!", "?"
_NOTED = Binding((), is_fixed=True)
_STEADY = (ast.Name, ast.Attribute, ast.Subscript, ast.Constant, ast.BinOp, ast.UnaryOp, ast.Tuple)


def _keys(cx: Builder, node: ast.expr) -> list[Variable]:
    if not isinstance(node, ast.Attribute | ast.Subscript) or not cx.frame.is_authors:
        return []
    return [(cx.frame, mark + source_of(node)) for mark in (_SURE, _BELIEVED)]


def noting_presence(cx: Builder, environment: Environment, node: ast.expr) -> Environment:
    if not all(isinstance(part, _STEADY) for part in ast.walk(node) if isinstance(part, ast.expr)):
        return environment
    keys = _keys(cx, node)
    cx.has_narrowed |= bool(keys)
    return environment | dict.fromkeys(keys, _NOTED)


def narrowed(cx: Builder, node: ast.expr, value: Value) -> Value:
    if cx.has_narrowed and isinstance(value.type, Optional):
        keys = _keys(cx, node)
        if keys and keys[0] in cx.environment:
            return conversions.assume_present(cx, value, "this has become None since it was tested")
    return value


def is_believed_present(cx: Builder, node: ast.expr) -> bool:
    return any(key in cx.environment for key in _keys(cx, node))


def _drop(cx: Builder, is_stale: Callable[[str], bool]) -> None:
    if cx.has_narrowed:
        cx.environment = {
            key: held for key, held in cx.environment.items() if held.sources or not is_stale(key[1])
        }


def after_call(cx: Builder) -> None:
    _drop(cx, lambda text: text.startswith(_SURE))


def after_assigning(cx: Builder, target: ast.expr) -> None:
    """Another name may lead to the same object, so nothing stays sure but across a plain variable."""
    is_name = isinstance(target, ast.Name)
    _drop(cx, lambda text: source_of(target) in text or (not is_name and text.startswith(_SURE)))


def forget_all(cx: Builder) -> None:
    _drop(cx, lambda text: True)
