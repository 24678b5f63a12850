"""Finding where rules read a sheet itself, and so would miss the cards that their option is given."""

from __future__ import annotations

import ast
import sys
import types
from collections.abc import Iterator

from playtable.rules.option_forms import Among
from playtable.rules.sheets.sheet import Sheet
from playtable.rules.source.authors import is_authors_module
from playtable.rules.source.top_level import module_imported_by, statements_of


def direct_use(rules: type, sheet: Sheet[object]) -> str | None:
    """Return the file and line at which a game's class depends on a sheet other than as a default.

    It follows the names that the class mentions through the top-level statements that make them, also in
    the author's other modules.
    """
    waiting = [(sys.modules.get(base.__module__), base.__name__) for base in rules.__mro__]
    seen = set()
    while waiting:
        module, name = place = waiting.pop()
        if module is None or place in seen or not is_authors_module(module.__name__):
            continue
        seen.add(place)
        for statement, written in statements_of(vars(module)):
            if isinstance(statement, ast.ImportFrom):
                origin = module_imported_by(statement, vars(module))
                waiting += [
                    (origin, each.name) for each in statement.names if (each.asname or each.name) == name
                ]
            for node in _mentions(statement, module) if name in written else ():
                owner: object
                if isinstance(node, ast.Name):
                    owner, word = module, node.id
                else:
                    owner, word = vars(module).get(getattr(node.value, "id", "")), node.attr
                if isinstance(owner, types.ModuleType):
                    if vars(owner).get(word) is sheet:
                        return f"{module.__file__}:{node.lineno}"
                    waiting.append((owner, word))
    return None


def _mentions(statement: ast.stmt, module: types.ModuleType) -> Iterator[ast.Name | ast.Attribute]:
    """The names that a statement reads, but for the defaults of an `__init__` and the cards of an `Among`."""
    defaults = {
        default
        for node in ast.walk(statement)
        if isinstance(node, ast.FunctionDef) and node.name == "__init__"
        for default in (*node.args.defaults, *node.args.kw_defaults)
    }
    for call in ast.walk(statement):
        if isinstance(call, ast.Call) and _value_of(call.func, module) is Among:
            defaults.update([*call.args, *(each.value for each in call.keywords if each.arg == "cards")])
    for node in ast.walk(statement):
        if (
            isinstance(node, ast.Name | ast.Attribute)
            and isinstance(node.ctx, ast.Load)
            and node not in defaults
        ):
            yield node


def _value_of(node: ast.expr, module: types.ModuleType) -> object:
    """What a name, or a dotted one that goes through modules, stands for at the top of a module."""
    if isinstance(node, ast.Attribute) and isinstance(
        owner := _value_of(node.value, module), types.ModuleType
    ):
        return vars(owner).get(node.attr)
    return vars(module).get(node.id) if isinstance(node, ast.Name) else None
