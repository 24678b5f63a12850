"""Declaring a move whose choices are entities and values, written as `slide(a1, b2)`."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, Final

from playtable.bagel.problems import spell
from playtable.bagel.runtime import values
from playtable.bagel.runtime.description import Projection
from playtable.bagel.runtime.display import plain
from playtable.bagel.runtime.entities import Entity
from playtable.bagel.runtime.faults import path_of
from playtable.bagel.runtime.names import name_of, text_of
from playtable.bagel.runtime.table import Table
from playtable.bagel.runtime.values import Value
from playtable.errors import RulesError
from playtable.rules.actions.domains import Domain, Names
from playtable.rules.actions.numbering import MOST_ACTIONS, declared_moves
from playtable.rules.english import Mention, component, definite, spaced
from playtable.rules.flow.log import EVERYONE
from playtable.rules.moves import Method, move
from playtable.rules.schema.nodes import Kind, Node

_DEEPEST: Final = 1 << 30


class _Entities(Domain):
    kind = str

    def __init__(self, table: Table, size: int, as_entity: bool, where: str) -> None:
        self.names = table.names
        self.size = size
        self.as_entity = as_entity
        self.where = where

    def value(self, number: int) -> str:
        return text_of(self.names, number, self.as_entity)

    def mention(self, game: Any, number: int) -> Mention:
        table, text = game.table, self.value(number)
        entity = table.named(number)
        if entity.is_cell:
            is_seen = entity.children and entity.viewers() == EVERYONE
            return Mention(_noun(table, entity.children[-1]) if is_seen else "", text)
        holder = entity.parent
        cell = name_of(table.names, holder) if holder is not None and holder.is_cell else ""
        # The notation is public, so an entity is named if that names it, or if it lies in plain sight.
        is_named = entity.kind.label in text or entity.onlookers() == EVERYONE
        return Mention(_noun(table, entity) if is_named else "a piece", cell)

    def encode(self, value: str, what: str, names: Names) -> str:
        return f"game.table.number({value}, {self.as_entity}, {self.size:d}, {names.constant(self.where)})"

    def decode(self, number: str, names: Names) -> str:
        return f"game.table.named({number})"


def _noun(table: Table, entity: Entity) -> str:
    piece = Projection(table, Node(Kind.RECORD), None).piece("", entity.kind, {})
    traits = {key: field.value for key, field in piece.items()}
    if entity.kind.is_holder:
        name = spaced(piece.node.title)
        return " ".join([name, *map(str, traits.values())]) if traits else definite(name)
    return component(piece.node.title, traits)


def place_among(options: Value, chosen: Value, where: str) -> int:
    for place, option in enumerate(options.items):
        if option.equals(chosen):
            return place
    raise RulesError(
        f'{where}: "{chosen}" cannot be offered. A computed list may hold seats, whole numbers from '
        "-100 to 1,000 and values that the file spells out. Write the list out, and give it conditions."
    )


class _Options(Domain):
    kind = str

    def __init__(self, table: Table, options: Value, where: str) -> None:
        self.options = options
        self.where = where
        self.size = max(1, len(options.items))
        self.texts = [
            str(option)
            if option.tag == values.TEXT
            else json.dumps(plain(option, table), separators=(",", ":"), ensure_ascii=False)
            for option in options.items
        ] or ["null"]

    def value(self, number: int) -> str:
        return self.texts[number]

    def encode(self, value: str, what: str, names: Names) -> str:
        options, where = names.constant(self.options), names.constant(self.where)
        return f"{names.constant(place_among)}({options}, {value}, {where})"

    def decode(self, number: str, names: Names) -> str:
        return f"{names.constant(self.options)}.items[{number}]"


def action(
    name: str, *, legal: Callable[[Any], object], **choices: Value | Callable[[Any], Any]
) -> Callable[[Method], Method]:
    """Make a method a move.

    Each choice is a list of values, or a function of the new game that gives one, or the group of
    entities that it is made from.
    """

    def source_of(choice: Value | Callable[[Any], Any], game: Any) -> Any:
        return choice if isinstance(choice, Value) else choice(game)

    def domain(game: Any, parameter: str) -> Domain:
        sources = {other: source_of(choice, game) for other, choice in choices.items()}
        path = path_of(legal.__name__, legal.__globals__) or spell(("moves", name))
        where = f"{path}.arguments.{parameter}"
        if isinstance(sources[parameter], Value):
            return _Options(game.table, sources[parameter], f"{where}.possibleValues")
        room = MOST_ACTIONS // len(declared_moves(type(game)))
        wanted = {}
        for other, source in sources.items():
            if isinstance(source, Value):
                room //= max(1, len(source.items))
            else:
                wanted[other] = game.table.name_count(source, other == "entity", _DEEPEST)
        # Each choice may take an equal share of the numbers that the smaller ones have left.
        sizes = {}
        for place, other in enumerate(sorted(wanted, key=wanted.__getitem__)):
            sizes[other] = max(1, min(wanted[other], int(room ** (1 / (len(wanted) - place)))))
            room //= sizes[other]
        return _Entities(game.table, sizes[parameter], parameter == "entity", where)

    def over(parameter: str) -> Any:
        return lambda game: domain(game, parameter)

    settings: dict[str, Any] = {"separator": ""}
    return move(
        name=name,
        legal=legal,
        over={parameter: over(parameter) for parameter in choices},
        notation=lambda *texts: f"({', '.join(texts)})" if texts else "",
        **settings,
    )
