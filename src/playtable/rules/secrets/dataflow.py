"""A graph of where values flow in an author's source.

It ignores the order of statements, and takes all attributes or functions of one name to be the same. So it
may find a flow that never happens, which hides too much, but seldom misses one.
"""

from __future__ import annotations

import ast
import collections
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, TypeAlias

from cachetools import LRUCache, cached

from playtable.compiler.source import Definition
from playtable.rules.actions.numbering import declared_moves
from playtable.rules.game import Game
from playtable.rules.source.graphs import closure
from playtable.rules.source.reach import whole_source


class Node(NamedTuple):
    """Something that holds a value: a `variable`, an `attribute`, or the result of a `call` or `function`."""

    kind: str
    name: str
    owner: ast.AST | None = None


Nodes: TypeAlias = frozenset[Node]
Edges: TypeAlias = collections.defaultdict[Node, set[Node]]

_NOTHING: Final[Nodes] = frozenset()
_STORING: Final = frozenset({"append", "appendleft", "extend", "add", "insert", "update", "setdefault"})
_TAKING: Final = frozenset(
    {"pop", "popleft", "popitem", "remove", "discard", "clear", "sort", "reverse", "rotate", "subtract"}
    | {"draw", "deal", "play", "give", "give_all", "add_all", "set", "place", "put", "move", "take"}
)
_QUESTIONS: Final = frozenset(
    {"choose", "may_choose", "choose_several", "choose_part", "choose_number", "confirm"}
)
_OPAQUE: Final = _QUESTIONS | {"len", "show", "draw", "tell", "is_known", "known_to"}
"""Calls whose result says nothing more of their arguments or their receiver than everybody may know."""


@dataclass(frozen=True, eq=False)
class Call:
    """A call in the source, with the nodes that each of its parts is computed from."""

    result: Node
    syntax: ast.Call
    function: Definition
    receiver: Nodes
    arguments: tuple[Nodes, ...]
    """Those given by position, then those given by keyword."""
    conditions: Nodes
    """What decides whether the call is made."""

    def keyword(self, name: str) -> ast.expr | None:
        return next((given.value for given in self.syntax.keywords if given.arg == name), None)


class Store(NamedTuple):
    """A statement that puts a value in a variable or attribute, or in the container that it holds."""

    target: Node
    sources: Nodes
    conditions: Nodes
    is_copy: bool
    """Whether the value is a variable's as it stands."""
    function: Definition
    line: int


class Dataflow:
    """The flows among all the functions that a game's class can reach."""

    def __init__(self, cls: type[Game]) -> None:
        self.definitions: dict[Any, Any] = {code.function: code.tree for code in whole_source(cls).code}
        """Each function's syntax tree."""
        self.calls: dict[str, list[Call]] = collections.defaultdict(list)
        """By the name that is called."""
        self.stores: list[Store] = []
        self.mentions: dict[Definition, set[str]] = {}
        """The names in each function. An empty name stands for a call through a table or `getattr`."""
        self.named: dict[str, list[Definition]] = collections.defaultdict(list)
        self._values: Edges = collections.defaultdict(set)
        self._conditions: Edges = collections.defaultdict(set)
        self._aliases: Edges = collections.defaultdict(set)
        self._mutations: list[Store] = []
        definitions = dict.fromkeys(self.definitions.values())
        for definition in definitions:
            self.named[getattr(definition, "name", "<lambda>")].append(definition)
        for definition in definitions:
            _Reader(self, definition).read()
        for store in self._mutations:
            for target in self.aliases_of(store.target):
                self._store(store._replace(target=target))
        moves = {self.definitions.get(getattr(cls, name)) for name in declared_moves(cls)}
        mentioned = set().union(*self.mentions.values()) | {"__init__"}
        self.unmentioned = [
            definition
            for name, alike in self.named.items()
            for definition in alike
            if name not in mentioned and definition not in moves
        ]
        """The functions, moves aside, that no other names: hooks, and those called through a table."""

    def callees(self, roots: Iterable[Definition]) -> set[Definition]:
        """These functions, and all that they may call at any remove."""
        return set(closure(roots, self._called_by))

    def _called_by(self, function: Definition) -> Iterator[Definition]:
        for name in self.mentions[function]:
            yield from self.unmentioned if name in ("", "getattr") else self.named.get(name, ())

    def callees_of(self, functions: Iterable[object]) -> set[Definition]:
        """As `callees`, from live functions. Those that are not the author's are left out."""
        return self.callees(self.definitions[each] for each in functions if each in self.definitions)

    def changes_made_by(self, functions: Iterable[object]) -> list[tuple[str, str]]:
        """The name of each attribute that these functions may change, with the `file:line` that does it."""
        callees = self.callees_of(functions)
        files = {
            definition: function.__code__.co_filename for function, definition in self.definitions.items()
        }
        return [
            (store.target.name, f"{files[store.function]}:{store.line}")
            for store in self.stores
            if store.target.kind == "attribute" and store.function in callees
        ]

    def aliases_of(self, node: Node) -> set[Node]:
        """The node, and those that hold the same object or a container of it."""
        return set(closure([node], lambda each: self._aliases.get(each, ())))

    def reached_from(
        self, sources: Iterable[Node], *, through: Iterable[Node] | None, conditions: bool = False
    ) -> set[Node]:
        """The sources, and all that is computed from them.

        Args:
            through: The attributes that pass a value on. With None, all do.
            conditions: Whether to include what is merely assigned under a test of a source.
        """
        start = set(sources)
        open_attributes = None if through is None else start | set(through)

        def following(node: Node) -> Iterator[Node]:
            if node.kind != "attribute" or open_attributes is None or node in open_attributes:
                yield from self._values.get(node, ())
                yield from self._conditions.get(node, ()) if conditions else ()

        return set(closure(start, following))

    def _link(self, sources: Nodes, target: Node, conditions: Nodes = _NOTHING) -> None:
        for source in sources:
            self._values[source].add(target)
        for source in conditions:
            self._conditions[source].add(target)

    def _store(self, store: Store) -> None:
        self.stores.append(store)
        self._link(store.sources, store.target, store.conditions)


dataflow_of = cached(LRUCache[object, Dataflow](32))(Dataflow)


def parameters_of(definition: Definition) -> list[ast.arg]:
    return [*definition.args.posonlyargs, *definition.args.args]


def holder_of(expression: ast.expr, function: Definition) -> Node | None:
    """The variable or attribute that holds an expression's object, itself or in a container."""
    while isinstance(expression, ast.Subscript) and not isinstance(expression.slice, ast.Slice):
        expression = expression.value
    if isinstance(expression, ast.Attribute):
        return Node("attribute", expression.attr)
    return Node("variable", expression.id, function) if isinstance(expression, ast.Name) else None


class _Reader:
    """Adds one function to the graph. Functions inside it share its variables."""

    def __init__(self, graph: Dataflow, function: Definition) -> None:
        self.graph = graph
        self.function = function
        self.mentions = graph.mentions[function] = set()
        self.conditions = _NOTHING
        self.variables = {parameter.arg for parameter in parameters_of(function)}

    def read(self) -> None:
        body = self.function.body
        self._block([ast.Return(body)] if isinstance(body, ast.expr) else body, _NOTHING)

    def _block(self, statements: Iterable[ast.AST], conditions: Nodes) -> None:
        outer = self.conditions
        self.conditions |= conditions
        for statement in statements:
            self._sources(statement)
        self.conditions = outer

    def _sources(self, node: ast.AST | None) -> Nodes:
        """Note the flows within a statement or expression, and return what its value is computed from."""
        match node:
            case None | ast.Constant():
                return _NOTHING
            case ast.Name(id=name):
                self.mentions.add(name)
                return frozenset({Node("variable", name, self.function)})
            case ast.Attribute(value=owner, attr=name):
                self.mentions.add(name)
                sources = self._sources(owner) | {Node("attribute", name)} | self._results_of(name)
                return _NOTHING if name == "is_set" else sources
            case ast.Call():
                return self._call(node)
            case ast.Assign(targets=targets, value=value):
                return self._assign(targets, value)
            case ast.AnnAssign(target=target, value=value) | ast.NamedExpr(target=target, value=value):
                return _NOTHING if value is None else self._assign([target], value)
            case ast.AugAssign(target=target, value=value):
                self._mutate(target, self._sources(value), is_copy=False)
            case ast.Delete(targets=targets):
                for target in targets:
                    self._mutate(target, _NOTHING, is_copy=False)
            case ast.For(target=target, iter=value):
                self._block([*node.body, *node.orelse], self._assign([target], value))
            case ast.comprehension(target=target, iter=value):
                return self._assign([target], value).union(*map(self._sources, node.ifs))
            case ast.If(test=test) | ast.While(test=test):
                self._block([*node.body, *node.orelse], self._sources(test))
            case ast.Match(subject=subject):
                self._block(node.cases, self._sources(subject))
            case ast.Return(value=value) | ast.Yield(value=value) | ast.YieldFrom(value=value):
                self.graph._link(self._sources(value), Node("function", "", self.function), self.conditions)
            case _:
                return _NOTHING.union(*map(self._sources, ast.iter_child_nodes(node)))
        return _NOTHING

    def _results_of(self, name: str) -> set[Node]:
        return {Node("function", "", definition) for definition in self.graph.named.get(name, ())}

    def _assign(self, targets: Iterable[ast.expr], value: ast.expr) -> Nodes:
        sources = self._sources(value)
        is_zipped = isinstance(value, ast.Call) and getattr(value.func, "id", "") in ("zip", "enumerate")
        parts = value.args if is_zipped and isinstance(value, ast.Call) else [value]
        holders = {holder for part in parts if (holder := holder_of(part, self.function))}
        pending = list(targets)
        while pending:
            match target := pending.pop():
                case ast.Tuple(elts=items) | ast.List(elts=items):
                    pending += items
                case ast.Starred(value=item):
                    pending.append(item)
                case ast.Subscript():
                    is_copy = isinstance(value, ast.Name)
                    self._mutate(target, sources, is_copy)
                    self._mutate(target, self._sources(target.slice), is_copy=False)
                case _ if holder := holder_of(target, self.function):
                    self.graph._store(
                        Store(
                            holder,
                            sources,
                            self.conditions,
                            isinstance(value, ast.Name),
                            self.function,
                            value.lineno,
                        )
                    )
                    if holder.kind == "variable":
                        self.variables.add(holder.name)
                        self.graph._aliases[holder] |= holders
        return sources

    def _mutate(self, container: ast.expr, sources: Nodes, is_copy: bool) -> None:
        if holder := holder_of(container, self.function):
            self.graph._mutations.append(
                Store(holder, sources, self.conditions, is_copy, self.function, container.lineno)
            )

    def _call(self, syntax: ast.Call) -> Nodes:
        callee, graph = syntax.func, self.graph
        name = getattr(callee, "attr", None) or getattr(callee, "id", "")
        receiver = self._sources(callee.value if isinstance(callee, ast.Attribute) else callee)
        given = [*syntax.args, *(keyword.value for keyword in syntax.keywords)]
        arguments = tuple(map(self._sources, given))
        result = Node("call", name, syntax)
        graph.calls[name].append(Call(result, syntax, self.function, receiver, arguments, self.conditions))
        self.mentions.add("" if isinstance(callee, ast.Name) and name in self.variables else name)
        keywords = [None] * len(syntax.args) + [keyword.arg for keyword in syntax.keywords]
        for definition in graph.named.get(name, ()):
            names = [parameter.arg for parameter in parameters_of(definition)]
            names = names[1:] if isinstance(callee, ast.Attribute) and names[:1] == ["self"] else names
            for place, keyword in enumerate(keywords):
                parameter = keyword or "".join(names[place : place + 1])
                # All of the game hangs on these two, so whatever reached them would reach everything.
                if parameter not in ("", "self", "game"):
                    variable = Node("variable", parameter, definition)
                    graph._link(arguments[place], variable, self.conditions)
                    if holder := holder_of(given[place], self.function):
                        graph._aliases[variable].add(holder)
        if name in _STORING and isinstance(callee, ast.Attribute) and given:
            self._mutate(callee.value, _NOTHING.union(*arguments), isinstance(given[-1], ast.Name))
        elif name in _TAKING and isinstance(callee, ast.Attribute):
            self._mutate(callee.value, _NOTHING, is_copy=False)
        own = frozenset({result, *self._results_of(name)})
        return own if name in _OPAQUE else own.union(receiver, *arguments)
