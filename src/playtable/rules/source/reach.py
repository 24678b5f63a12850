"""Finding the author's code and shared values that some starting points can reach.

It goes by names: once a reached function mentions `heal`, every reached class's `heal` is reached too. That
takes in a little too much, but needs no types, and so works for rules that do not compile.
"""

from __future__ import annotations

import ast
import collections
import dis
import functools
import sys
import types
from collections.abc import Iterable
from typing import Any, Final

from cachetools import LRUCache, cached

from playtable.compiler.code import Code, captured_by, code_of, codes_in, last_word
from playtable.compiler.live import parts_of
from playtable.compiler.primitives import Constant
from playtable.rules.building.hooks import as_overridden
from playtable.rules.game import Game
from playtable.rules.moves import declaration_of
from playtable.rules.source.authors import is_authors_module

CONSTRUCTORS: Final = frozenset({"__new__", "__init__", "__post_init__"})
GENERATED: Final = "__playtable_generated__"
"""Set in a module that Playtable wrote, such as a JSON game's, which needs no checking."""
_SCALARS: Final = frozenset({int, str, float, bool, type(None)})
_ONLY_SHOWN: Final = frozenset({"__str__", "__repr__", "__format__", "describe"})


@functools.lru_cache(maxsize=4096)
def _globals_in(code: types.CodeType) -> tuple[str, ...]:
    instructions = (each for part in codes_in(code) for each in dis.get_instructions(part))
    return tuple(dict.fromkeys(each.argval for each in instructions if each.opname.endswith("_GLOBAL")))


class Reach:
    """All that has been reached from the values and the names given to `add`."""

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
        self._pending: collections.deque[object] = collections.deque([game_class])
        self._seen: dict[int, object] = {}

    def is_authors(self, module: str | None) -> bool:
        """Return whether a module is the author's, and neither bundled with Playtable nor written by it."""
        package = (module or "").partition(".")[0]
        is_generated = GENERATED in getattr(sys.modules.get(package), "__dict__", ())
        return package != "playtable" and not is_generated and is_authors_module(module)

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
            if self.is_authors(thing.__globals__.get("__name__")):
                self._read(thing)
            self._pending.append(getattr(thing, "__wrapped__", None))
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
        for name in self._globals_of(function):
            self._share_global(namespace, name, name)
        for name, value in captured_by(function).items():
            self._share(function, name, name, value)
        if (source := code_of(function)) is not None:
            self.code.append(source)
            self.called.update(last_word(node.func) for node in source.nodes if isinstance(node, ast.Call))

    def _globals_of(self, function: types.FunctionType) -> Iterable[str]:
        return _globals_in(function.__code__)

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
            if not self._reaches_overridden():
                hidden.update(vars(base))

    def _reaches_overridden(self) -> bool:
        return "super" in self.names

    def _is_used(self, name: str, member: object, is_made: bool) -> bool:
        if name in CONSTRUCTORS:
            return is_made
        if not isinstance(member, types.FunctionType):
            return name in self.names and not name.startswith("__")
        is_implied = name.startswith("__") or "getattr" in self.called
        return name in self.names or (is_implied and name not in _ONLY_SHOWN)


class _WholeGame(Reach):
    """Takes in every member of the classes that it reaches, and bundled and generated code too."""

    def is_authors(self, module: str | None) -> bool:
        return is_authors_module(module)

    def _visit(self, thing: Any) -> None:
        super()._visit(thing)
        if isinstance(thing, types.FunctionType) and (move := declaration_of(thing)) is not None:
            self._pending.append(move.legal)

    def _globals_of(self, function: types.FunctionType) -> Iterable[str]:
        return [name for code in codes_in(function.__code__) for name in code.co_names]

    def _reaches_overridden(self) -> bool:
        return True

    def _is_used(self, name: str, member: object, is_made: bool) -> bool:
        return True


@cached(LRUCache[object, Reach](32))
def whole_source(cls: type[Game]) -> Reach:
    """Find all of a game's code: its class's, and all that it names, at any remove."""
    return _WholeGame(cls).add()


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
