"""Finding the classes and functions of a game's rules, and reading them into a flow graph. Nothing is run."""

from __future__ import annotations

import collections
import dataclasses
import functools
import inspect
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Final

from playtable.compiler.inference.declarations import has_generated
from playtable.compiler.live import hints_of, reachable
from playtable.compiler.source import definition_of
from playtable.errors import CompileError
from playtable.rules.flow.phases import Phase, Stage, Turn
from playtable.rules.game import Game
from playtable.rules.moves import declaration_of
from playtable.rules.schema.bodies import CONSTRUCTORS, Body
from playtable.rules.schema.flows import Collection, Flows, Known, Signature, Var
from playtable.rules.schema.operations import Operations, member_of
from playtable.rules.source.authors import is_authors
from playtable.rules.viewable import Viewable

_ONLY_LOOKING: Final = frozenset({"describe", "estimate", "__str__", "__repr__"})
"""Methods that change nothing, and so are read only if the rules call them."""


class Reader:
    """Reads the methods of every class that a game turns out to use, and the functions that they call."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.flows = Flows(game, self._read_class)
        self.operations = Operations(self.flows, self._call)
        self.assigned: set[str] = set()
        """The names of the attributes that are assigned anywhere but in their own object's constructor."""
        self.lines: dict[str, str] = {}
        """By an attribute's name, the file and line where it is first assigned."""
        self.moved: set[Var] = set()
        """The readings of places that are emptied straight after, as discards are when they become a deck."""
        self.suspects: list[tuple[Var, Sequence[str]]] = []
        """Each shuffled value with the attributes that it names, which count if it was not followed."""
        self._signatures: dict[FunctionType, Signature] = {}
        self._seeded: set[type] = set()
        self.root = self.flows.lift(game, Var())
        self._read_hooks()
        self.flows.solve()
        for given, names in self.suspects:
            for fields in [] if given.contents() else self.flows.fields.values():
                named = [fields[name] for name in names if name in fields]
                self.operations.shuffled += [*named, *(place for var in named for place in var.contents())]

    def signature(self, function: FunctionType) -> Signature:
        function = inner if isinstance(inner := inspect.unwrap(function), FunctionType) else function
        if function not in self._signatures:
            code = function.__code__
            names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            self._signatures[function] = made = Signature({name: Var() for name in names})
            self.flows.later(lambda: self._read_function(function, made))
        return self._signatures[function]

    def _read_function(self, function: FunctionType, signature: Signature) -> None:
        for name, annotation in hints_of(function).items():
            self.flows.declare(annotation, signature.parameters.get(name, signature.result))
        try:
            definition = definition_of(function)
        except CompileError:
            self._assume_the_worst(function)
        else:
            Body(self, function, signature, collections.ChainMap(dict(signature.parameters))).read(definition)

    def _assume_the_worst(self, function: FunctionType) -> None:
        """With no source to read, whatever a function names may be changed, or shuffled if it shuffles."""
        names = function.__code__.co_names
        if function.__name__ not in CONSTRUCTORS:
            self.assigned.update(names)
        if "shuffle" in names:
            self.suspects.append((Var(), names))

    def _call(
        self, callee: Known, arguments: Sequence[Var], keywords: Mapping[str, Var], result: Var
    ) -> None:
        flows, thing = self.flows, callee.thing
        if isinstance(thing, type):
            flows.add(result, flows.instance(thing))
            self.operations.made.add(thing)
            if isinstance(made := flows.instance(thing), Collection) and arguments:
                self.operations.merge(flows.new(made), arguments[0])
            if dataclasses.is_dataclass(thing) or hasattr(thing, "_fields"):
                names = getattr(thing, "__match_args__", ())
                for name, given in [*zip(names, arguments, strict=False), *keywords.items()]:
                    flows.flow(given, flows.field(thing, name))
            if isinstance(constructor := member_of(thing, "__init__"), FunctionType):
                self._call(Known(constructor, True), arguments, keywords, Var())
            return
        signature = thing if isinstance(thing, Signature) else self.signature(thing)
        names = list(signature.parameters)[callee.is_bound :]
        for name, given in [*zip(names, arguments, strict=False), *keywords.items()]:
            if name in signature.parameters:
                flows.flow(given, signature.parameters[name])
        for given in arguments[len(names) :]:
            flows.flow(given, signature.rest)
        flows.flow(signature.result, result)

    def _read_class(self, cls: type) -> None:
        if any(isinstance(part, Viewable) for part in vars(self.game).values()):
            return  # Its source was written by a translator, and its state describes itself.
        flows, own = self.flows, self.flows.new(self.flows.instance(cls))
        for base in filter(is_authors, cls.__mro__):
            if base not in self._seeded:
                self._seeded.add(base)
                for name, annotation in hints_of(base).items():
                    if name not in Game.__annotations__ or not issubclass(cls, Game):
                        flows.declare(annotation, flows.field(cls, name))
                for each in dataclasses.fields(base) if dataclasses.is_dataclass(base) else ():
                    if each.default_factory is not dataclasses.MISSING:
                        made = self.operations.call(flows.lift(each.default_factory, Var()), [], {})
                        flows.flow(made, flows.field(cls, each.name))
                    elif each.default is not dataclasses.MISSING:
                        flows.lift(each.default, flows.field(cls, each.name))
            for name, member in vars(base).items():
                if isinstance(member, property | functools.cached_property):
                    member = member.fget if isinstance(member, property) else member.func
                is_written = isinstance(member, FunctionType) and not has_generated(base, name)
                if is_written and is_authors(member) and name not in _ONLY_LOOKING:
                    self._call(Known(member), [own], {}, Var())
                    self._read_move(member, own)

    def _read_move(self, method: FunctionType, game: Var) -> None:
        if (declaration := declaration_of(method)) is None:
            return
        flows, operations = self.flows, self.operations
        parameters = dict(list(self.signature(method).parameters.items())[1:])
        listed = operations.items(operations.call(flows.lift(declaration.legal, Var()), [game], {}))
        for place, (name, parameter) in enumerate(parameters.items()):
            parameter.is_announced = not declaration.secret
            flows.flow(listed if len(parameters) == 1 else operations.index(listed, None, place), parameter)
            over = flows.lift(declaration.over.get(name, ()), Var())
            is_function = isinstance(declaration.over.get(name), FunctionType)
            flows.flow(
                operations.items(operations.call(over, [game], {}) if is_function else over), parameter
            )

    def _read_hooks(self) -> None:
        for part in reachable(self.game.turn, self.game.phases):
            for name, hook in vars(part).items() if isinstance(part, Phase | Stage | Turn) else ():
                if isinstance(hook, FunctionType):
                    result = self.operations.call(self.flows.lift(hook, Var()), [self.root], {})
                    if name in ("first_seat", "next_seat"):
                        self.operations.used_as_seats.append(result)
