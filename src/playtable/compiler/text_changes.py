"""Reading text that compiled code leaves out, to find whether working it out could change the game.

Such text does not compile, so there are no types to go by. A name is taken to mean whatever it could.
"""

from __future__ import annotations

import ast
import functools
import sys
import types
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final

from playtable.compiler.code import UNKNOWN, Change, Code, changes_in, code_of, last_word
from playtable.compiler.live import attributes_of, is_foreign, parts_of
from playtable.compiler.program_key import ProgramKey, is_library
from playtable.errors import CompileError

COMMANDS: Final = frozenset(
    name
    for names in (
        "roll pick shuffle choose may_choose choose_number choose_several choose_part confirm reveal_answers",
        "end_turn give_turn end_phase activate end_stage eliminate finish lose",
        "add_all play give give_all show_all rule_out draw deal show reorder tell lose_at_random set",
    )
    for name in names.split()
)
"""The library's methods that change a game, besides those that are named like a container's."""

_SHOWING: Final = ("__str__", "__repr__", "__format__")
_OPERATORS: Final = (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "lshift",
    "rshift",
    "and",
    "or",
    "xor",
)
_LOOKING: Final = tuple(
    f"__{name}__"
    for names in (
        "getitem missing iter reversed len contains bool eq ne lt le gt ge hash call getattr",
        "neg pos abs invert int float index round",
        " ".join(f"{name} r{name}" for name in _OPERATORS),
    )
    for name in names.split()
)
"""The methods that syntax or a builtin may call, and that are not meant to change their object."""
_ITERATORS: Final = frozenset({"iter", "zip", "enumerate", "reversed", "chain", "cycle", "count", "islice"})
_CONSTRUCTORS: Final = ("__init__", "__post_init__")
_COPYING: Final = frozenset(
    {"list", "dict", "set", "sorted", "deque", "Counter", "copy", "split", "splitlines", "wrap", "bytearray"}
)
_CONTAINERS: Final = (list, set, dict, deque)
_DISPLAYS: Final = (ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp)
_DEEPEST: Final = 12


@dataclass(frozen=True)
class _Scope:
    """One function, as it is called from text."""

    code: Code
    new: frozenset[str] | None
    """The parameters that hold what the text itself made. None where compiled code shares the variables."""

    @functools.cached_property
    def parameters(self) -> dict[str, ast.expr | None]:
        """Their annotations, by name."""
        return {each.arg: each.annotation for each in ast.walk(self.code.tree) if isinstance(each, ast.arg)}

    @functools.cached_property
    def origins(self) -> dict[str, list[Any]]:
        """What is assigned to each variable. An item of something is written as a subscript."""
        found: dict[str, list[Any]] = defaultdict(list)

        def bind(target: ast.expr, value: ast.expr) -> None:
            if isinstance(target, ast.Name):
                found[target.id].append(value)
            elif isinstance(target, ast.Tuple | ast.List):
                is_paired = isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts)
                for index, part in enumerate(target.elts):
                    bind(part, getattr(value, "elts", ())[index] if is_paired else _item_of(value))

        for node in self.code.nodes:
            match node:
                case ast.Assign(targets, value):
                    for target in targets:
                        bind(target, value)
                case ast.AnnAssign(target=name, value=ast.expr() as value) | ast.NamedExpr(name, value):
                    bind(name, value)
                case ast.For(target, items) | ast.comprehension(target, items):
                    bind(target, _item_of(items))
                case ast.FunctionDef() if node is not self.code.tree:
                    found[node.name].append(node)
        return dict(found)


def _item_of(node: ast.expr) -> ast.expr:
    return ast.Subscript(node, ast.Constant(0), ast.Load())


def _functions_in(thing: object) -> Iterator[types.FunctionType]:
    """A function, or those that a property, a method or a decorator stands for."""
    if isinstance(thing, types.FunctionType):
        yield thing
    if not isinstance(thing, type | types.ModuleType) and is_foreign(type(thing)):
        for name in ("fget", "__func__", "func", "__wrapped__"):
            if (inner := getattr(thing, name, None)) is not None:
                yield from _functions_in(inner)


def _with_items(things: Iterable[object]) -> list[object]:
    """These, and what the containers among them hold at any depth."""
    found = {id(thing): thing for thing in things}
    pending = list(found.values())
    for thing in pending:
        for part in parts_of(thing) if isinstance(thing, (*_CONTAINERS, tuple)) else ():
            if id(part) not in found and not isinstance(part, int | str):
                found[id(part)] = part
                pending.append(part)
    return pending


def _items_in(container: Any) -> Iterable[object]:
    items: Iterable[object] = container.values() if isinstance(container, dict) else container
    return items


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """An expression's nodes, less the calls among its operands."""
    yield node
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Lambda):
            yield from ast.walk(child)
        elif not isinstance(child, ast.Call):
            yield from _own_nodes(child)


class TextChanges:
    """Finds changes in the code that the objects of one program can lead to."""

    def __init__(self, root: object) -> None:
        self._key = ProgramKey(root)
        things = [thing for _, thing in self._key.visited.values()]
        self._classes = [each for each in things if isinstance(each, type) and not is_foreign(each)]
        self._held: dict[str, list[object]] = defaultdict(list)
        """The values of live objects' attributes, by name."""
        for thing in things:
            if not isinstance(thing, type) and self._is_authors(type(thing)):
                for name, value in attributes_of(thing).items():
                    self._held[name].append(value)
        self._scopes: dict[tuple[types.FunctionType, frozenset[str]], _Scope | None] = {}

    @functools.cached_property
    def in_showing(self) -> CompileError | None:
        """The refusal, if turning one of the author's objects into text changes something."""
        return self._first(self._implied(_SHOWING))

    def in_expression(self, code: Code, node: ast.AST, *, with_operands: bool) -> CompileError | None:
        """Return the refusal, if an expression of `code` could change something.

        Args:
            with_operands: Whether the calls among its operands are left out with it.
        """
        scope = _Scope(code, None)
        nodes = list(ast.walk(node) if with_operands else _own_nodes(node))
        for each in nodes:
            if isinstance(each, ast.NamedExpr) and with_operands:
                return _refusal(code, each)
            for origin in scope.origins.get(each.id, ()) if isinstance(each, ast.Name) else ():
                if self._is_lazy(scope, origin) and origin not in nodes:
                    nodes += ast.walk(origin)
        return self._first([(scope, nodes), *self._implied(_LOOKING)]) or self.in_showing

    def _first(self, starts: Iterable[tuple[_Scope, Sequence[ast.AST]]]) -> CompileError | None:
        pending, seen = list(starts), set()
        for scope, nodes in pending:
            for node in self._changing(scope, nodes):
                return _refusal(scope.code, node)
            for callee in self._callees(scope, nodes):
                if id(callee) not in seen:
                    seen.add(id(callee))
                    pending.append((callee, callee.code.nodes))
        return None

    # What names mean

    def _is_authors(self, thing: Any) -> bool:
        # A wrapper, such as a dataclass's `__repr__`, claims the module of what it wraps.
        module = thing.__module__ if isinstance(thing, type) else thing.__globals__.get("__name__")
        is_standard = str(module).partition(".")[0] in sys.stdlib_module_names
        return self._key.covers(thing) and not is_library(thing) and not is_standard

    def _scopes_of(self, things: Iterable[object], new: Sequence[bool] = ()) -> Iterator[_Scope]:
        """The author's functions among these. `new` says which of their arguments the text made."""
        for thing in things:
            is_class = isinstance(thing, type)
            for member in [getattr(thing, name, None) for name in _CONSTRUCTORS] if is_class else [thing]:
                for function in filter(self._is_authors, _functions_in(member)):
                    names = function.__code__.co_varnames[: function.__code__.co_argcount]
                    given = names[1:] if names[:1] in (("self",), ("cls",)) else names
                    made = {name for name, is_new in zip(given, new, strict=False) if is_new}
                    key = function, frozenset(made.union(names[:1] if is_class else ()))
                    if key not in self._scopes:
                        code = code_of(function)
                        self._scopes[key] = _Scope(code, key[1]) if code else None
                    if (scope := self._scopes[key]) is not None:
                        yield scope

    @functools.cached_property
    def _members(self) -> dict[str, list[object]]:
        """Those of the author's classes, by name."""
        found: dict[str, list[object]] = defaultdict(list)
        for cls in filter(self._is_authors, self._classes):
            for name, member in vars(cls).items():
                found[name].append(member)
        return found

    def _implied(self, names: Sequence[str]) -> list[tuple[_Scope, Sequence[ast.AST]]]:
        members = [member for name in names for member in self._members.get(name, ())]
        return [(scope, scope.code.nodes) for scope in self._scopes_of(members)]

    def _classes_of(self, scope: _Scope, node: ast.expr) -> list[type]:
        """The classes that a value could have, with their bases."""
        found: list[type] = []
        if isinstance(node, ast.Name) and node.id == "self":
            method = getattr(scope.code.tree, "name", "")
            found = [cls for cls in self._classes if method in vars(cls) and self._is_authors(cls)]
        elif isinstance(node, ast.Name) and (annotation := scope.parameters.get(node.id)):
            found = [cls for cls in self._classes if cls.__name__ == last_word(annotation)]
        elif isinstance(node, ast.Attribute) and None not in (held := self._held.get(node.attr, [None])):
            return list({base: None for value in held for base in type(value).__mro__})
        family = [cls for cls in self._classes if any(each in cls.__mro__ for each in found)]
        return list({base: None for cls in family or self._classes for base in cls.__mro__})

    def _meanings(self, scope: _Scope, node: ast.AST) -> list[object]:
        """The values that a name, an attribute or a call of `getattr` could give, with their items."""
        if isinstance(node, ast.Name) and (node.id in scope.origins or node.id in scope.parameters):
            return []
        if (known := scope.code.resolve(node)) is not UNKNOWN:
            return _with_items([known])
        match node:
            case ast.Attribute(owner, name):
                members = [vars(cls)[name] for cls in self._classes_of(scope, owner) if name in vars(cls)]
                return _with_items([*members, *self._held.get(name, ())])
            case ast.Call(ast.Name("getattr"), [owner, name, *_]):
                start = next((each for each in ast.walk(name) if isinstance(each, ast.Constant)), None)
                is_first = start is not None and not isinstance(name, ast.Subscript | ast.Call)
                prefix = str(start.value) if start and is_first else ""
                spaces = [vars(cls) for cls in self._classes_of(scope, owner)]
                named = [pair for space in spaces for pair in space.items() if not pair[0].startswith("__")]
                return [member for word, member in named if word.startswith(prefix)]
        return []

    def _callees(self, scope: _Scope, nodes: Sequence[ast.AST]) -> Iterator[_Scope]:
        calls: dict[ast.AST, ast.Call] = {node.func: node for node in nodes if isinstance(node, ast.Call)}
        for node in nodes:
            if isinstance(node, ast.With):
                yield from (callee for callee, _ in self._implied(["__enter__", "__exit__"]))
            elif isinstance(node, ast.AugAssign) and not self._is_new(scope, node.target):
                yield from (callee for callee, _ in self._implied([f"__i{name}__" for name in _OPERATORS]))
            new = [self._is_new(scope, each) for each in calls[node].args] if node in calls else []
            yield from self._scopes_of(self._meanings(scope, node), new)

    def _is_lazy(self, scope: _Scope, node: ast.AST) -> bool:
        """Whether a value holds code that runs when it is used, and not where it is made."""
        if isinstance(node, ast.Call):
            callees = self._scopes_of(self._meanings(scope, node.func))
            inside = (each for callee in callees for each in callee.code.nodes)
            is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in inside)
            return is_generator or last_word(node.func) in ("map", "filter")
        return isinstance(node, ast.Lambda | ast.FunctionDef | ast.GeneratorExp)

    # What counts as a change

    def _changing(self, scope: _Scope, nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
        among = set(nodes)
        for change in changes_in(scope.code):
            if change.node in among and self._outlasts_text(scope, change):
                yield change.node
        for node in nodes:
            is_declaration = isinstance(node, ast.Global) or (
                isinstance(node, ast.Nonlocal) and scope.new is None
            )
            if is_declaration or self._advances_iterator(scope, node) or self._fills_defaultdict(scope, node):
                yield node
            elif isinstance(node, ast.Attribute) and node.attr in COMMANDS:
                classes = self._classes_of(scope, node.value)
                if any(is_library(cls) and callable(vars(cls).get(node.attr)) for cls in classes):
                    yield node

    def _advances_iterator(self, scope: _Scope, node: ast.AST) -> bool:
        """Whether it takes items from an iterator that something else may go on with."""
        match node:
            case ast.Call(ast.Name("next"), [ast.Attribute() | ast.Subscript() as source, *_]):
                return not self._is_new(scope, source)
            case ast.Call(ast.Name("next"), [ast.Name(name), *_]) if name not in scope.origins:
                return True
            case ast.Name(name, ast.Load()) if scope.new is None:
                made = [
                    last_word(each.func) for each in scope.origins.get(name, ()) if isinstance(each, ast.Call)
                ]
                uses = sum(isinstance(each, ast.Name) and each.id == name for each in scope.code.nodes)
                return uses > 2 and not _ITERATORS.isdisjoint(made)
        return False

    def _fills_defaultdict(self, scope: _Scope, node: ast.AST) -> bool:
        """Whether it reads a key of a `defaultdict`, or hands one to a function that reads some key."""
        if isinstance(node, ast.Subscript):
            return self._may_be_defaultdict(scope, node.value)
        if not isinstance(node, ast.Call) or not any(
            self._may_be_defaultdict(scope, each) for each in node.args
        ):
            return False
        return any(
            isinstance(each, ast.Subscript) and last_word(each.value) in callee.parameters
            for callee in self._scopes_of(self._meanings(scope, node.func))
            for each in callee.code.nodes
        )

    def _may_be_defaultdict(self, scope: _Scope, node: ast.AST, depth: int = 0, steps: int = 0) -> bool:
        """Whether a value, or with a `depth` an item of it that far down, is one that outlasts the text."""
        match node:
            case _ if steps > _DEEPEST:
                return False
            case ast.Subscript(whole):
                return self._may_be_defaultdict(scope, whole, depth + 1, steps + 1)
            case ast.Name(name):
                origins = scope.origins.get(name, ())
                return any(self._may_be_defaultdict(scope, each, depth, steps + 1) for each in origins)
            case ast.Call(callee) if last_word(callee) == "defaultdict":
                return scope.new is None
            case ast.Attribute(attr=name):
                held = self._held.get(name, [])
                for _ in range(depth):
                    held = [
                        part
                        for each in held
                        if isinstance(each, (*_CONTAINERS, tuple))
                        for part in _items_in(each)
                    ]
                return any(isinstance(each, defaultdict) for each in held) or name in self._made_defaultdicts
        return False

    @functools.cached_property
    def _made_defaultdicts(self) -> set[str]:
        """The attributes that some method gives a `defaultdict`, which no live object need have yet."""
        scopes = self._scopes_of(member for cls in self._classes for member in vars(cls).values())
        return {
            last_word(target)
            for node in (node for scope in scopes for node in scope.code.nodes)
            if isinstance(node, ast.Assign | ast.AnnAssign)
            and last_word(getattr(node.value, "func", node)) == "defaultdict"
            for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
            if isinstance(target, ast.Attribute)
        }

    def _outlasts_text(self, scope: _Scope, change: Change) -> bool:
        node, target = change.node, change.target
        if isinstance(scope.code.resolve(target), types.ModuleType):
            return False
        if isinstance(node, ast.AugAssign):
            # An attribute is also a change of its own. A variable is one only if it holds a container.
            origins = scope.origins.get(target.id, ()) if isinstance(target, ast.Name) else ()
            held = [value for each in origins for value in self._held.get(last_word(each), ())]
            is_container = isinstance(node.value, _DISPLAYS) or any(isinstance(v, _CONTAINERS) for v in held)
            if not isinstance(target, ast.Name) or not is_container:
                return False
        return not self._is_new(scope, target)

    def _is_new(self, scope: _Scope, node: ast.AST, depth: int = 0, steps: int = 0) -> bool:
        """Whether the text itself made a value, or with a `depth` its items that far down."""

        def are_new(nodes: Iterable[ast.AST], depth: int, scope: _Scope = scope) -> bool:
            return all(self._is_new(scope, each, depth, steps + 1) for each in nodes)

        if steps > _DEEPEST:
            return False
        match node:
            case ast.Constant() | ast.JoinedStr():
                return True
            case ast.Name(name) if scope.new is not None:
                is_own = name in scope.new if name in scope.parameters else name in scope.origins
                others = [each for each in scope.origins.get(name, ()) if not _is_remade(each, name)]
                return is_own and are_new(others, depth)
            case ast.List(items) | ast.Set(items) | ast.Tuple(items) | ast.Dict(values=items):
                return depth == 0 or are_new(items, depth - 1)
            case ast.ListComp(item) | ast.SetComp(item) | ast.DictComp(value=item):
                return depth == 0 or are_new([item], depth - 1)
            case ast.BinOp(left, op, right):
                return depth == 0 or are_new([left] if isinstance(op, ast.Mult) else [left, right], depth)
            case ast.IfExp(_, left, right):
                return are_new([left, right], depth)
            case ast.Subscript(whole, ast.Slice()):
                return depth == 0 or are_new([whole], depth)
            case ast.Subscript(whole) | ast.Attribute(whole):
                return are_new([whole], depth + 1)
            case ast.Call(ast.Attribute(whole, "setdefault" | "get"), [_, *default]):
                return are_new([whole], depth + 1) and are_new(default, depth)
            case ast.Call(callee, arguments):
                if last_word(callee) in ("deepcopy", "defaultdict", "range"):
                    return True
                meanings = self._meanings(scope, callee)
                if last_word(callee) in _COPYING or any(isinstance(each, type) for each in meanings):
                    given = [*arguments, *(each.value for each in node.keywords)]
                    is_method = isinstance(callee, ast.Attribute) and not arguments
                    return depth == 0 or (not is_method and are_new(given, depth))
                scopes = list(self._scopes_of(meanings))
                return bool(scopes) and all(are_new(_results(each.code), depth, each) for each in scopes)
        return False


def _is_remade(origin: ast.AST, name: str) -> bool:
    """Whether a variable is assigned a slice or a sum of itself, which is as new as it was."""
    whole = origin.left if isinstance(origin, ast.BinOp) else None
    if isinstance(origin, ast.Subscript) and isinstance(origin.slice, ast.Slice):
        whole = origin.value
    return isinstance(whole, ast.Name) and whole.id == name


def _results(code: Code) -> list[ast.AST]:
    if isinstance(code.tree, ast.Lambda):
        return [code.tree.body]
    return [node.value for node in code.nodes if isinstance(node, ast.Return) and node.value]


def _refusal(code: Code, node: ast.AST) -> CompileError:
    return CompileError(
        f"`{ast.unparse(node)}` may change the game while making text that compiled code leaves out.",
        "Make the change in a statement of its own, and then log or show the text.",
        code.file,
        getattr(node, "lineno", 0),
    )
