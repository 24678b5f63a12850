"""What a class's source says about the attributes of its objects."""

from __future__ import annotations

import ast
import dataclasses
import types
import weakref
from collections.abc import Iterator
from typing import Any

from playtable.compiler.live import is_foreign, raw_annotations
from playtable.compiler.source import definition_of, has_source
from playtable.errors import CompileError


@dataclasses.dataclass
class Declarations:
    """Of one class, without its bases."""

    assigned: set[str]
    annotations: dict[str, Any]
    from_parameters: dict[str, Any]
    """For `self.x = x` in `__init__`, the parameter's annotation."""
    literals: dict[str, object]
    """For `self.x = 0` in `__init__`, the number."""


_cache: weakref.WeakKeyDictionary[type, Declarations] = weakref.WeakKeyDictionary()


def mangled(name: str, cls: type | None) -> str:
    if cls is None or not name.startswith("__") or name.endswith("__"):
        return name
    return f"_{cls.__name__.lstrip('_')}{name}"


def has_generated(cls: type, name: str) -> bool:
    """Whether a class's own method `name` was written by `dataclass`."""
    method = vars(cls).get(name)
    if "__dataclass_fields__" not in vars(cls) or not isinstance(method, types.FunctionType):
        return False
    return not has_source(method) or method.__code__.co_filename == dataclasses.__file__


def declarations_of(cls: type) -> Declarations:
    if cls not in _cache:
        _cache[cls] = found = Declarations(set(), {}, {}, {})
        if not is_foreign(cls):
            found.annotations.update(raw_annotations(cls))
            slots = vars(cls).get("__slots__", ())
            found.assigned.update([slots] if isinstance(slots, str) else slots)
            if dataclasses.is_dataclass(cls):
                found.assigned.update(
                    {field.name for field in dataclasses.fields(cls)} & set(found.annotations)
                )
            for member in vars(cls).values():
                if definition := _method_definition(member.fset if isinstance(member, property) else member):
                    _scan(cls, definition, found)
    return _cache[cls]


def _method_definition(member: object) -> ast.FunctionDef | None:
    if not isinstance(member, types.FunctionType) or not member.__code__.co_argcount:
        return None
    try:
        definition = definition_of(member)
    except CompileError:
        return None
    return definition if isinstance(definition, ast.FunctionDef) else None


def _own_name(definition: ast.FunctionDef) -> str:
    return [*definition.args.posonlyargs, *definition.args.args][0].arg


def _statements(body: list[Any]) -> Iterator[ast.AST]:
    for statement in body:
        yield statement
        for part in ("body", "orelse", "handlers", "cases"):
            yield from _statements(getattr(statement, part, []))


def _stored(statement: ast.AST, own: str) -> list[str]:
    """The attributes of `own` that a statement assigns."""
    pending: list[ast.expr] = []
    if isinstance(statement, ast.Assign):
        pending = list(statement.targets)
    elif isinstance(statement, ast.AnnAssign | ast.AugAssign | ast.For):
        pending = [statement.target]
    names = []
    while pending:
        match pending.pop():
            case ast.Attribute(value=ast.Name(id=name), attr=attribute) if name == own:
                names.append(attribute)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                pending += parts
    return names


def _scan(cls: type, definition: ast.FunctionDef, found: Declarations) -> None:
    own = _own_name(definition)
    parameters = {part.arg: part.annotation for part in [*definition.args.args, *definition.args.kwonlyargs]}
    for statement in _statements(definition.body):
        for name in (mangled(name, cls) for name in _stored(statement, own)):
            found.assigned.add(name)
            value = getattr(statement, "value", None)
            if definition.name == "__init__" and isinstance(value, ast.Constant):
                found.literals[name] = value.value
            match statement:
                case ast.AnnAssign(annotation=annotation):
                    found.annotations.setdefault(name, ast.unparse(annotation))
                case ast.Assign(value=ast.Name(id=source), targets=[ast.Attribute()]):
                    if definition.name == "__init__" and (given := parameters.get(source)):
                        found.from_parameters[name] = ast.unparse(given)


def surely_initialised(cls: type) -> set[str]:
    """The attributes that a new object has before any code can ask for them."""
    assigned: set[str] = set()
    _follow_init(cls, list(cls.__mro__), assigned)
    return assigned


def _follow_init(cls: type, order: list[type], assigned: set[str]) -> bool:
    """Follow the next `__init__` while it only fills the object in. Say whether it got to the end."""
    owner = next(base for base in order if "__init__" in vars(base))
    if has_generated(owner, "__init__"):
        for field in dataclasses.fields(owner):
            if field.init or field.default_factory is not dataclasses.MISSING:
                assigned.add(field.name)
        return not hasattr(owner, "__post_init__")
    definition = _method_definition(vars(owner)["__init__"])
    if definition is None or is_foreign(owner):
        return is_foreign(owner)
    own = _own_name(definition)
    for statement in definition.body:
        if _exposes(statement, own, assigned):
            return False
        if isinstance(statement, ast.Expr) and ast.unparse(statement).startswith("super().__init__("):
            if not _follow_init(cls, order[order.index(owner) + 1 :], assigned):
                return False
        elif isinstance(statement, ast.Assign) or (isinstance(statement, ast.AnnAssign) and statement.value):
            assigned.update(mangled(name, owner) for name in _stored(statement, own))
    return True


def _exposes(statement: ast.stmt, own: str, assigned: set[str]) -> bool:
    """Whether a statement may leave, or do anything with `own` but store and read what it has stored."""
    harmless = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Return | ast.AugAssign) and not isinstance(
            getattr(node, "target", 0), ast.Name
        ):
            return True
        if isinstance(node, ast.Attribute):
            if isinstance(node.ctx, ast.Store) or node.attr in assigned:
                harmless.add(node.value)
            elif node.attr != "__init__" and ast.unparse(node.value) == "super()":
                return True
        elif isinstance(node, ast.Name) and node.id == own and node not in harmless:
            return True
    return False
