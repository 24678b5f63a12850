"""What the source of the rules says about how to draw them. It is read once a game, and never a position."""

from __future__ import annotations

import ast
import collections
import functools
import inspect
import weakref
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from playtable.compiler.code import Code, last_word
from playtable.engine.display.layout.usage.conventions import axes_of, directions_of
from playtable.engine.display.layout.usage.effects import Effect, capacity_of, effect_of
from playtable.engine.display.layout.usage.races import Race, race_of
from playtable.engine.display.layout.usage.routes import Routes, routes_in
from playtable.engine.display.layout.usage.source import Source, assignments
from playtable.engine.loading.find_game import is_json
from playtable.rules.actions.domains import Domain, Numbers, Table
from playtable.rules.actions.numbering import Move
from playtable.rules.boards.topology import MAX_CELLS
from playtable.rules.schema.nodes import SCALARS, Kind

if TYPE_CHECKING:
    from playtable.engine.display.layout.inventory import Face
    from playtable.engine.loading.builds import Build

_WIDEST_FIELD: Final = 32
_SENTENCE: Final = 12
_TAKING: Final = ("pop", "append", "add")
_known: Final = weakref.WeakKeyDictionary["Build", "Usage"]()


def usage_of(build: Build) -> Usage:
    """Return how a game's rules use their attributes."""
    if build not in _known:
        _known[build] = Usage(build)
    return _known[build]


class Usage:
    def __init__(self, build: Build) -> None:
        self.schema, rules = build.schema, type(build.rules)
        self.json_folder = Path(build.source.reference).parent if is_json(build.source.reference) else None
        """Where the pictures of a JSON game are. Its cards have no class to find them by."""
        self.options = frozenset(inspect.signature(rules).parameters) | build.settled.keys()
        self.nodes = list(self.schema.root.walk())
        moves = build.actions.action_space.moves
        self._source = source = Source(
            build.rules, self.schema.root, (move.declaration.legal for move in moves)
        )
        self._parameters = [
            (move, name, domain)
            for move in moves
            for name, domain in zip(
                list(inspect.signature(move.method).parameters)[1:], move.arguments.parts, strict=False
            )
        ]
        self.axes, self.directions = axes_of(rules), directions_of(rules)
        self.indexes: dict[tuple[str, str], list[str]] = {
            (move.attribute, name): list(dict.fromkeys(self._indexed_by(source.code_of(move.method), name)))
            for move, name, _ in self._parameters
        }
        """By a move's attribute and parameter, the collections that the parameter is a key or an index of."""
        self.sources = {
            move.declaration.name: set(self._taken_from(source.code_of(move.method), name))
            for move, name, _ in reversed(self._parameters)
        }
        """By a move's name, the piles and lists that it takes its first argument out of."""
        self.rolls_dice = any(_is_roll(node) for _, node in source.nodes())
        self.faces: dict[Hashable, Face] = {}
        """Those that have been read, by what each depends on."""
        self._effects: dict[tuple[str, object], tuple[Effect, int | None]] = {}

    def _indexed_by(self, code: Code | None, parameter: str, depth: int = 0) -> Iterator[str]:
        source = self._source
        if code is None or code.function is None:
            return
        others = set(inspect.signature(code.function).parameters) - {parameter, "self"}
        for node in code.nodes:
            held = None
            match node:
                case ast.Subscript(inner, ast.Name(name)) if name == parameter:
                    held = inner
                case ast.Call(ast.Attribute(inner, method), [ast.Name(name)]) if (
                    name == parameter and method in _TAKING
                ):
                    held = inner
                case ast.Call(ast.Attribute(inner), keywords=[ast.keyword("index", ast.Name(name))]) if (
                    name == parameter
                ):
                    held = inner
                case ast.Call(function, given) if depth == 0 and (
                    called := source.code_of(source.constant(code, function))
                ):
                    names = [
                        each
                        for each in inspect.signature(called.function or print).parameters
                        if each != "self"
                    ]
                    for name, each in zip(names, given, strict=False):
                        if isinstance(each, ast.Name) and each.id == parameter:
                            yield from self._indexed_by(called, name, 1)
            # In `hands[victim][place]`, it is not the mover's own hand.
            spelt = source.aliases(code).get(held.id, held) if isinstance(held, ast.Name) else held
            if (
                held
                and spelt
                and not others & {each.id for each in ast.walk(spelt) if isinstance(each, ast.Name)}
            ):
                yield source.holder(code, held)

    def _taken_from(self, code: Code | None, parameter: str) -> Iterator[str]:
        for node in code.nodes if code else ():
            match node:
                case ast.Call(ast.Attribute(pile, "play" | "give" | "remove"), [ast.Name(name), *_]) if (
                    code and name == parameter
                ):
                    yield self._source.holder(code, pile)

    @functools.cached_property
    def numbered(self) -> frozenset[str]:
        """The collections whose items a move gives by number."""
        numbers = (
            self.indexes[move.attribute, name]
            for move, name, domain in self._parameters
            if domain.kind is int
        )
        return frozenset(holder for holders in numbers for holder in holders)

    @functools.cached_property
    def dice(self) -> frozenset[str]:
        """The attributes that are given rolls as they fall."""
        source, found = self._source, set[str]()
        for code, node in source.nodes():
            stores = list(assignments(node))
            if (
                isinstance(node, ast.Call)
                and isinstance(node.func, ast.Attribute)
                and node.func.attr == "append"
            ):
                stores = [(node.func.value, each) for each in node.args]
            for target, value in stores:
                value = source.aliases(code).get(value.id, value) if isinstance(value, ast.Name) else value
                if not isinstance(target, ast.Name) and _is_rolled(value):
                    found.add(source.holder(code, target))
        return frozenset(found)

    @functools.cached_property
    def flags_of(self) -> dict[str, str]:
        """By a list of dice, the list of flags that the rules read at the same places, such as `held`."""
        source = self._source
        flags = {
            node.attribute
            for node in self.nodes
            if node.kind is Kind.LIST and node.item and node.item.kind is Kind.FLAG
        }
        together: dict[object, set[str]] = {}
        for code, node in source.nodes():
            match node:
                case ast.Subscript(inner, ast.Name(name)):
                    together.setdefault((id(code), name), set()).add(source.holder(code, inner))
                case ast.Call(ast.Name("zip"), lists):
                    together[node] = {source.holder(code, each) for each in lists}
        return {
            dice: flag
            for names in together.values()
            for dice in sorted(names & self.dice)
            for flag in sorted(names & flags)
        }

    @functools.cached_property
    def races(self) -> dict[str, Race]:
        """By attribute, the numbers of the seats' own that they race with."""
        names = {
            node.attribute: None
            for node in self.nodes
            if node.kind is Kind.NUMBER and node.is_owned and node.can_change
        }
        return {name: race for name in names if (race := race_of(self._source, name))}

    @functools.cached_property
    def routes(self) -> Routes | None:
        """The network that the rules keep in plain rows or dicts."""
        if self.schema.topologies or not self._source.codes:
            return None
        cards = {
            id(card)
            for node in self.nodes
            if node.kind in (Kind.PILE, Kind.HAND) and node.item
            for card in node.item.values
        }
        tables = {
            name: table for name, table in self._source.tables.items() if cards.isdisjoint(map(id, table))
        }
        domains = [_values(domain) for *_, domain in self._parameters]
        numbers = [
            self.indexes[move.attribute, name]
            for move, name, domain in self._parameters
            if domain.kind is int
        ]
        return routes_in(tables, domains, numbers)

    @functools.cached_property
    def rows(self) -> tuple[bool, Sequence[Sequence[str]]]:
        """Whether the rules write `[x][y]`, and the terrain in the table of constants that they read so."""
        source, is_x_first, ground = self._source, False, list[list[str]]()
        for code, node in source.nodes():
            if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Subscript):
                axes = last_word(node.value.slice), last_word(node.slice)
                if axes in (("x", "y"), ("y", "x"), ("row", "col"), ("r", "c")):
                    is_x_first, table = is_x_first or axes[0] == "x", source.constant(code, node.value.value)
                    if isinstance(node.value.value, ast.Name) and _is_rows(table):
                        ground = self._named_ground(table)
        return is_x_first, ground

    def _named_ground(self, rows: Sequence[Sequence[Any]]) -> list[list[str]]:
        signs = {each for row in rows for each in row}
        keys = (
            each
            for each in self._source.tables.values()
            if isinstance(each, Mapping) and signs <= each.keys()
        )
        key: Mapping[Any, Any] = next(
            (each for each in keys if all(isinstance(word, str) for word in each.values())), {}
        )
        return [
            [str(key.get(each, getattr(each, "name", each))).strip(". ").capitalize() for each in row]
            for row in rows
        ]

    @functools.cached_property
    def widths(self) -> dict[str, int]:
        """By a flat list that is a board, its width: what the rules divide by, or 3 for nine cells."""
        source, divisors = self._source, collections.Counter[object]()
        for code, node in source.nodes():
            match node:
                case ast.BinOp(_, ast.FloorDiv() | ast.Mod(), by) | ast.Call(ast.Name("divmod"), [_, by]):
                    divisors[value if type(value := source.constant(code, by)) is int else None] += 1
        found = {}
        for name, field in self.schema.root.fields.items():
            listed = getattr(source.rules, name, None)
            item, size = (
                field.item,
                len(listed) if isinstance(listed, list) and (None in listed or not field.is_resized) else 0,
            )
            if (
                field.kind is Kind.LIST
                and name in self.numbered - self.dice
                and item
                and (item.may_be_none or item.kind in SCALARS)
            ):
                widths = [*(each for each, _ in divisors.most_common()), 3 * (size == 9)]
                fitting = (
                    each
                    for each in widths
                    if isinstance(each, int) and 3 <= each <= size // 3 and size % each == 0
                )
                if size <= MAX_CELLS and (width := next(fitting, None)):
                    found[name] = width
        return found

    @functools.cached_property
    def bounds(self) -> tuple[int, int] | None:
        """The columns and rows of a field that the rules keep no list for, from the ranges of a move."""
        if self.axes == "hexes" or any(node.attribute in ("edges", "sides", "north") for node in self.nodes):
            return None
        sizes = {
            name: domain.size
            for _, name, domain in self._parameters
            if isinstance(domain, Numbers) and domain.low == 0
        }
        pairs = (
            (sizes[x], sizes[y])
            for x, y in (("x", "y"), ("col", "row"), ("column", "row"), ("c", "r"))
            if x in sizes and y in sizes
        )
        return next((pair for pair in pairs if max(pair) <= _WIDEST_FIELD), None)

    @functools.cached_property
    def filled_in(self) -> frozenset[str]:
        """The dicts whose keys a move chooses while they are not in them yet, as a score sheet's are."""
        source, added, filled = self._source, set[str](), set[str]()
        for code, node in source.nodes():
            if isinstance(node, ast.AugAssign):
                added.add(source.holder(code, node.target))
            elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
                filled.add(source.holder(code, node.comparators[0]))
        return frozenset(name for name in filled - added if self.keys_of(name))

    def keys_of(self, attribute: str) -> list[object]:
        """Return the keys that moves may give for a dict."""
        domains = (
            domain
            for move, name, domain in self._parameters
            if attribute in self.indexes[move.attribute, name]
        )
        return list(dict.fromkeys(value for domain in domains for value in _values(domain)))

    def space(self, attribute: str, key: object) -> tuple[Effect, int | None]:
        """Return what an action space does, and how many workers it takes if the rules say."""
        if key is None:
            return Effect(), None
        if (attribute, key) not in self._effects:
            self._effects[attribute, key] = self._effect(key), capacity_of(self._source, attribute, key)
        return self._effects[attribute, key]

    def _effect(self, key: object) -> Effect:
        tables = (table for table in self._source.tables.values() if isinstance(table, Mapping))
        texts = [
            text
            for table in tables
            if isinstance(text := table.get(key), str) and " " in text and len(text) > _SENTENCE
        ]
        moves: list[tuple[Move, str]] = [
            (move, name) for move, name, domain in self._parameters if key in _values(domain)
        ]
        codes = [(code, name) for move, name in moves if (code := self._source.code_of(move.method))]
        effects = [effect_of(self._source, code, name, key) for code, name in codes]
        effects = [each for each in effects if each != Effect()]
        # Of two moves that take a space, it is unclear which its label should tell of.
        effect = effects[0] if len(effects) == 1 else Effect()
        return Effect([], effect.heaps, texts[:1]) if texts else effect


def _values(domain: Domain) -> Sequence[object]:
    return domain.values if isinstance(domain, Table) else ()


def _is_rows(table: object) -> bool:
    if not isinstance(table, list | tuple) or not 3 <= len(table) <= _WIDEST_FIELD:
        return False
    is_even = all(
        isinstance(row, str | list | tuple) and len(row) == len(table[0]) <= _WIDEST_FIELD for row in table
    )
    return is_even and all(isinstance(getattr(each, "name", each), str) for row in table for each in row)


def _is_roll(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "roll"


def _is_rolled(value: ast.expr) -> bool:
    """Return whether an expression is a roll or a list of rolls, and not something worked out from them."""
    match value:
        case (
            ast.ListComp(inner)
            | ast.GeneratorExp(inner)
            | ast.Call(ast.Name("sorted" | "tuple" | "list"), [inner])
        ):
            return _is_rolled(inner)
        case ast.IfExp(_, first, second) | ast.BinOp(
            ast.Attribute() as first, ast.Add(), ast.ListComp() as second
        ):
            return _is_rolled(first) or _is_rolled(second)
        case ast.List(items) | ast.Tuple(items):
            return any(map(_is_rolled, items))
    return _is_roll(value)
