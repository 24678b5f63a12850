"""The syntax of a game's own functions, and the values in it that are fixed before play."""

from __future__ import annotations

import ast
import enum
import functools
import inspect
import operator
import sys
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Final

from playtable.compiler.code import UNKNOWN, Code, code_of
from playtable.compiler.live import attributes_of
from playtable.rules.game import Game
from playtable.rules.schema.nodes import Node
from playtable.rules.source.authors import is_authors
from playtable.rules.source.reach import GENERATED

_OPERATORS: Final[dict[type, Callable[[Any, Any], Any]]] = {
    ast.Eq: operator.eq,
    ast.Is: operator.eq,
    ast.NotEq: operator.ne,
    ast.IsNot: operator.ne,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
}
_HARMLESS: Final = ("get", "items", "lower", "replace", "split", "splitlines", "strip")
"""Methods of constants that may be called to learn what they give."""


class Source:
    """A game's methods, its moves' `listers` of legal arguments, and its module's other code. None is run."""

    def __init__(self, rules: Game, root: Node, listers: Iterable[object]) -> None:
        self.rules, self._root = rules, root
        classes = [cls for cls in type(rules).__mro__ if is_authors(cls)]
        classes = [
            cls
            for cls in classes
            if GENERATED not in getattr(sys.modules.get(cls.__module__), "__dict__", ())
        ]
        methods = [each for cls in classes for each in _functions_of(cls)]
        shared = [each for method in methods[:1] for each in method.__globals__.values()]
        others = [cls for node in root.walk() for cls in node.classes if is_authors(cls) and classes]
        methods += [each for cls in dict.fromkeys(others) for each in _functions_of(cls)]
        methods += [each for each in shared if isinstance(each, types.FunctionType) and is_authors(each)]
        methods += [each for each in listers if isinstance(each, types.FunctionType) and classes]
        self.codes = [code for code in map(code_of, dict.fromkeys(methods)) if code is not None]
        self._aliases: dict[int, dict[str, ast.expr]] = {}

    def nodes(self) -> Iterator[tuple[Code, ast.AST]]:
        """Yield every node of every function."""
        return ((code, node) for code in self.codes for node in code.nodes)

    def code_of(self, function: object) -> Code | None:
        return (
            next((code for code in self.codes if code.function is inspect.unwrap(function)), None)
            if callable(function)
            else None
        )

    @functools.cached_property
    def tables(self) -> dict[str, Any]:
        """By name, the public collections of the rules and their module, as they are before play."""
        found = {name: value for code in self.codes[:1] for name, value in code.namespace.items()}
        found |= {
            node.id: value
            for code, node in self.nodes()
            if isinstance(node, ast.Name) and (value := code.resolve(node)) is not UNKNOWN
        }
        found |= {name: getattr(self.rules, name, None) for name in self._root.fields}
        return {
            name: value
            for name, value in found.items()
            if name[0] != "_"
            and isinstance(value, Sequence | Mapping | set | frozenset)
            and not isinstance(value, str)
        }

    def holder(self, code: Code, node: ast.expr, depth: int = 0) -> str:
        """Return the attribute or global that an expression reads, through subscripts and local names."""
        match node:
            case ast.Attribute(attr=name):
                return name
            case ast.Subscript(value=inner) | ast.Call(func=ast.Name("list" | "tuple"), args=[inner]):
                return self.holder(code, inner, depth)
            case ast.Name(name):
                alias = self.aliases(code).get(name) if depth < 3 else None
                return name if alias is None else self.holder(code, alias, depth + 1)
        return ""

    def aliases(self, code: Code) -> dict[str, ast.expr]:
        """Return what each local name of a function is first given."""
        if id(code) not in self._aliases:
            pairs = [pair for node in code.nodes for pair in assignments(node)]
            self._aliases[id(code)] = {
                name.id: value for name, value in reversed(pairs) if isinstance(name, ast.Name)
            }
        return self._aliases[id(code)]

    def constant(self, code: Code, node: ast.AST | None, bound: Mapping[str, Any] | None = None) -> Any:
        """Return an expression's value if only constants and the names in `bound` decide it, or `UNKNOWN`."""
        try:
            return self._value(code, node, bound or {})
        except (LookupError, TypeError, AttributeError, ValueError):
            return UNKNOWN

    def _value(self, code: Code, node: ast.AST | None, bound: Mapping[str, Any]) -> Any:
        def value(inner: ast.AST) -> Any:
            return self._value(code, inner, bound)

        found: Any = UNKNOWN
        match node:
            case ast.Constant():
                found = node.value
            case ast.Name(name) if name[0] != "_":
                found = bound.get(name, code.resolve(node))
            case ast.Attribute(ast.Name(owner), name) if name[0] != "_" and owner == _name_of_game(code):
                field = self._root.fields.get(name)
                if field is None or not field.can_change:
                    found = inspect.getattr_static(self.rules, name)
                    is_own = field is not None or not (hasattr(Game, name) or name in vars(self.rules))
                    found = found if is_own and not isinstance(found, property) else UNKNOWN
            case ast.Attribute(inner, name) if name[0] != "_":
                row = value(inner)
                is_plain = isinstance(row, enum.Enum | enum.EnumType | tuple)
                found = getattr(row, name) if is_plain else attributes_of(row)[name]
            case ast.Subscript(inner, index):
                table, key = value(inner), value(index)
                found = UNKNOWN if isinstance(table, Mapping) and key not in table else table[key]
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                found = tuple(map(value, items))
            case ast.Dict(keys, items) if None not in keys:
                found = {value(key): value(item) for key, item in zip(keys, items, strict=True) if key}
            case ast.Compare(left, [op], [right]) | ast.BinOp(left, op, right):
                found = _OPERATORS[type(op)](value(left), value(right))
            case ast.UnaryOp(ast.Not() | ast.USub() as sign, inner):
                found = not value(inner) if isinstance(sign, ast.Not) else -value(inner)
            case ast.BoolOp(joint, items):
                known, decisive = (
                    [self.constant(code, each, bound) for each in items],
                    isinstance(joint, ast.Or),
                )
                if any(each is not UNKNOWN and bool(each) == decisive for each in known):
                    return decisive
                found = UNKNOWN if any(each is UNKNOWN for each in known) else not decisive
            case ast.JoinedStr(items):
                found = "".join(
                    str(value(getattr(each, "value", each) if isinstance(each, ast.FormattedValue) else each))
                    for each in items
                )
            case ast.Call(ast.Name("len"), [inner]):
                found = len(value(inner))
            case ast.Call(ast.Name("getattr"), [ast.Name("self"), name_of]):
                found = inspect.getattr_static(self.rules, value(name_of))
            case ast.Call(ast.Attribute(inner, name), items) if name in _HARMLESS:
                table = value(inner)
                found = getattr(table, name)(*map(value, items)) if isinstance(table, str | dict) else UNKNOWN
        if found is UNKNOWN:
            raise LookupError
        return found


def assignments(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield each target of a statement with its value, also where several are assigned at once."""
    if isinstance(node, ast.AnnAssign) and node.value is not None:
        yield node.target, node.value
    for target in node.targets if isinstance(node, ast.Assign) else ():
        assert isinstance(node, ast.Assign)
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            yield from zip(target.elts, node.value.elts, strict=False)
        else:
            yield target, node.value


def _name_of_game(code: Code) -> str:
    """Return what a function calls the rules object: a lambda's first parameter, or `self` or `game`."""
    names = (
        [each.arg for each in code.tree.args.args]
        if isinstance(code.tree, ast.Lambda | ast.FunctionDef)
        else []
    )
    return names[0] if names and (isinstance(code.tree, ast.Lambda) or names[0] in ("self", "game")) else ""


def _functions_of(cls: type) -> Iterator[types.FunctionType]:
    members = (getattr(each, "fget", each) for each in vars(cls).values())
    return (inspect.unwrap(each) for each in members if isinstance(each, types.FunctionType))
