"""Finding the author's code and shared values that some starting points can reach.

It goes by names: once a reached function mentions `heal`, every reached class's `heal` is reached too. That
takes in a little too much, but needs no types, and so works for rules that do not compile.
"""

from __future__ import annotations

import ast
import collections
import dis
import functools
import inspect
import sys
import types
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Final

from playtable.compiler.live import parts_of
from playtable.compiler.primitives import Constant
from playtable.compiler.source import definition_of
from playtable.errors import CompileError
from playtable.rules.building.hooks import as_overridden
from playtable.rules.game import Game
from playtable.rules.moves import declaration_of

UNKNOWN: Final[Any] = object()
"""What an expression resolves to if its value is not known before play."""

CONSTRUCTORS: Final = frozenset({"__new__", "__init__", "__post_init__"})
GENERATED: Final = "__playtable_generated__"
"""Set in a module that Playtable wrote, such as a JSON game's, which needs no checking."""
_SCALARS: Final = frozenset({int, str, float, bool, type(None)})
_ONLY_SHOWN: Final = frozenset({"__str__", "__repr__", "__format__", "describe"})
_IMPORTED_TO_LOOK: Final = frozenset({"random", "secrets", "os", "time", "uuid", "datetime", "numpy"})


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
        return [node for part in (body if isinstance(body, list) else [body]) for node in ast.walk(part)]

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


@functools.lru_cache(maxsize=4096)
def _globals_in(code: types.CodeType) -> tuple[str, ...]:
    instructions = (each for part in codes_in(code) for each in dis.get_instructions(part))
    return tuple(dict.fromkeys(each.argval for each in instructions if each.opname.endswith("_GLOBAL")))


class Reach:
    """All that has been reached from the values given to `add` and the names given to `mention`."""

    def __init__(self, game_class: type[Game]) -> None:
        self.game_class = game_class
        self.functions: dict[types.FunctionType, None] = {}
        self.code: list[Code] = []
        """The functions whose source is at hand."""
        self.names: set[str] = set()
        """Every global and attribute that the functions mention, and their strings."""
        self.called: set[str] = set()
        """The last word of everything that they call."""
        self.holders: dict[Any, None] = {}
        """The author's classes and modules."""
        self.shared: dict[tuple[int, str], tuple[str, Any]] = {}
        """Globals, class attributes, defaults and captured variables: how each is written, and its value."""
        self.globals: dict[int, tuple[dict[str, Any], set[str]]] = {}
        """Each module's namespace, with the names in it that are used."""
        self._packages = {base.__module__.partition(".")[0] for base in game_class.__mro__}
        self._pending: collections.deque[object] = collections.deque([game_class])
        self._seen: dict[int, object] = {}

    def is_authors(self, module: str | None) -> bool:
        """Return whether a module is other than Python's, Playtable's or another installed package's."""
        package = (module or "").partition(".")[0]
        if package in ("", "playtable") or (package in sys.stdlib_module_names and package != "__main__"):
            return False
        namespace = getattr(sys.modules.get(package), "__dict__", {})
        is_installed = package not in self._packages and "-packages" in (namespace.get("__file__") or "")
        return not is_installed and GENERATED not in namespace

    def add(self, *values: object, mentioning: Iterable[str] = ()) -> Reach:
        """Reach on from these values, and from the members that have these names."""
        self.names.update(mentioning)
        self._pending += values
        while self._pending:
            while self._pending:
                thing = self._pending.popleft()
                if type(thing) not in _SCALARS and id(thing) not in self._seen:
                    self._seen[id(thing)] = thing
                    if type(thing) not in (tuple, list):
                        self._visit(thing)
                    if not isinstance(thing, Constant):
                        self._pending += parts_of(thing)
            for holder in list(self.holders):
                self._open(holder)
        return self

    def _visit(self, thing: Any) -> None:
        if isinstance(thing, types.FunctionType):
            if thing not in self.functions and self.is_authors(thing.__globals__.get("__name__")):
                self._read(thing)
            elif hasattr(thing, "__wrapped__") and thing not in self.functions:
                self._pending.append(thing.__wrapped__)
        elif isinstance(thing, types.ModuleType):
            if self.is_authors(thing.__name__):
                self.holders[thing] = None
        elif isinstance(thing, types.MethodType | staticmethod | classmethod):
            self._pending.append(thing.__func__)
        elif isinstance(thing, property):
            self._pending += [thing.fget, thing.fset]
        elif isinstance(thing, functools.partial | functools.cached_property):
            self._pending.append(thing.func)
        elif type(thing).__module__ == "functools" and hasattr(thing, "__wrapped__"):
            self._pending.append(thing.__wrapped__)
        elif (
            cls := thing if isinstance(thing, type) else type(thing)
        ) not in self.holders and self.is_authors(cls.__module__):
            self.holders[cls] = None

    def _read(self, function: types.FunctionType) -> None:
        self.functions[function] = None
        for code in codes_in(function.__code__):
            self.names.update(code.co_names, (each for each in code.co_consts if isinstance(each, str)))
        namespace = function.__globals__
        for name in _globals_in(function.__code__):
            self._share_global(namespace, name, name)
        for name, value in captured_by(function).items():
            self._share(function, name, name, value)
        try:
            source = Code(definition_of(function), function.__code__.co_filename, namespace, function)
        except CompileError:
            return
        self.code.append(source)
        self.called.update(last_word(node.func) for node in source.nodes if isinstance(node, ast.Call))

    def _share_global(self, namespace: dict[str, Any], name: str, written: str) -> None:
        self.globals.setdefault(id(namespace), (namespace, set()))[1].add(name)
        if name in namespace:
            self._share(namespace, name, written, namespace[name])

    def _share(self, owner: object, name: str, written: str, value: object) -> None:
        if (id(owner), name) not in self.shared:
            self.shared[id(owner), name] = written, value
            self._pending.append(value)

    def _open(self, holder: Any) -> None:
        """Reach the members of a class or a module that have been mentioned."""
        if isinstance(holder, types.ModuleType):
            for name in sorted(self.names & vars(holder).keys()):
                self._share_global(vars(holder), name, f"{holder.__name__}.{name}")
            return
        is_made = holder.__name__ in self.called and not issubclass(holder, Game)
        hidden: set[str] = set()
        for base in holder.__mro__:
            for name, member in vars(base).items() if self.is_authors(base.__module__) else ():
                if name not in hidden and self._is_used(name, member, is_made):
                    self._share(base, name, f"{base.__name__}.{name}", member)
            if "super" not in self.names:
                hidden.update(vars(base))

    def _is_used(self, name: str, member: object, is_made: bool) -> bool:
        if name in CONSTRUCTORS:
            return is_made
        if not isinstance(member, types.FunctionType):
            return name in self.names and not name.startswith("__")
        is_implied = name.startswith("__") or "getattr" in self.called
        return name in self.names or (is_implied and name not in _ONLY_SHOWN)


def last_word(node: ast.AST) -> str:
    """Return `shuffle` for both `shuffle` and `random.shuffle`, and for anything else an empty string."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def reach_of_construction(cls: type[Game], options: Iterable[object]) -> Reach:
    """Find what a game's `__init__` can reach."""
    constructors = [vars(base)[name] for base in cls.__mro__ for name in CONSTRUCTORS & vars(base).keys()]
    return Reach(cls).add(*constructors, *options)


def reach_of_play(game: Game) -> Reach:
    """Find what a game's moves and hooks can reach, once `__init__` has run."""
    cls = type(game)
    roots: list[object] = [game, game.turn, game.phases]
    for name in dir(cls):
        for base in cls.__mro__:
            if (declaration := declaration_of(vars(base).get(name))) is not None:
                hooks = (vars(base)[name], declaration.legal, declaration.weight, declaration.notation)
                roots += [as_overridden(cls, hook) for hook in hooks if getattr(cls, name) is not None]
                break
    hooks_of_game = {name for name, member in vars(Game).items() if isinstance(member, types.FunctionType)}
    overridden = [getattr(cls, name) for name in sorted(hooks_of_game - _ONLY_SHOWN - CONSTRUCTORS)]
    return Reach(cls).add(*roots, *overridden)
