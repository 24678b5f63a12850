"""Working out a game's schema from its annotations, its source and the object that `__init__` left."""

from __future__ import annotations

import collections
import contextlib
import enum
import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from types import NoneType
from typing import Any, Final

from playtable.compiler.live import is_frozen, is_unchangeable, stable_order
from playtable.errors import RulesError
from playtable.rules.annotations import OPEN_MARK, PER_SEAT_MARK, SEAT_MARK, SHARED_MARK
from playtable.rules.boards import Topology
from playtable.rules.flow.log import EVERYONE
from playtable.rules.game import Game
from playtable.rules.schema import shuffles
from playtable.rules.schema.flows import Collection, Fact, Known, Var, family_of
from playtable.rules.schema.nodes import ITEM, Audience, Kind, Node, Part
from playtable.rules.schema.reading import Reader
from playtable.rules.schema.values import contents_of, fields_of, kind_of, values_at
from playtable.rules.source.graphs import closure
from playtable.rules.viewable import Viewable

_DEEPEST_RECORD: Final = 4
_DEEPEST_NODE: Final = 16
_HIDDEN: Final = (Kind.PILE, Kind.HAND, Kind.SECRET)


@dataclass(frozen=True)
class _Context:
    """What a node takes over from those above it."""

    steps: tuple[str, ...] = ()
    records: tuple[type, ...] = ()
    is_owned: bool = False
    is_private: bool = False
    is_open: bool = False
    is_piece: bool = False
    """Whether it is an item of a collection that is not one-per-seat."""
    is_replaced: bool = False
    """Whether play may put another value here."""

    def into(self, step: str, is_replaced: bool, **changes: Any) -> _Context:
        changes.setdefault("is_piece", False)
        return replace(
            self, steps=(*self.steps, step), is_replaced=self.is_replaced or is_replaced, **changes
        )


class Schema:
    """The description of a game's state, as a tree of nodes under `root`.

    Args:
        game: The rules as `__init__` left them.

    Raises:
        RulesError: If a shuffled list is dealt into plain lists that belong to seats, which may be meant as
            hidden hands or as open ones.
    """

    def __init__(self, game: Game) -> None:
        self.players = len(game.seats)
        with _collector_paused():
            self._reader = reader = Reader(game)
            self._find_seats()
            reader.flows.freeze()
        self._shuffled = shuffles.shuffled_lists(reader)
        self._vars: dict[Node, Sequence[Var]] = {}
        self.topologies = list(dict.fromkeys(reader.flows.topologies))
        self.cards: dict[tuple[Node, int], Part] = {}
        """The projections of cards, by node and identity. They are the same for every seat."""
        self.supplied: Node | None = None
        """The node of a state that describes itself, as the table of a game in JSON does."""
        self._records: dict[type, Node] = {}
        self.root = self._record(Node(Kind.RECORD, classes=(type(game),)), [game], _Context())
        self._check_deals()

    def nodes(self) -> Iterator[Node]:
        """Yield every node below the root, parents first."""
        for field in self.root.fields.values():
            yield from field.walk()

    def record(self, cls: type) -> Node:
        """Return a node for any object of a class, such as one that lies where the tree did not expect it."""
        if cls not in self._records:
            self._records[cls] = self._record(
                Node(Kind.RECORD, classes=(cls,)), [], _Context(is_replaced=True)
            )
        return self._records[cls]

    def line_of(self, node: Node) -> str | None:
        """Return `file:line` of an assignment to the attribute that holds a node, if the source has one."""
        return self._reader.lines.get(node.attribute)

    def shuffled_lists(self, game: Game) -> list[Any]:
        """Return the lists of a position whose order no seat knows, each once."""
        found = [each for node in self.nodes() if node.is_shuffled for each in values_at(game, node)]
        return list({id(each): each for each in found}.values())

    def _find_seats(self) -> None:
        """Mark the places whose values the rules use as seats. Each one found may show up others."""
        reader, found = self._reader, set[Var]()
        while fresh := [var for var in shuffles.origins(reader.operations.used_as_seats) if var not in found]:
            found.update(fresh)
            for var in fresh:
                if var.is_place and int in var.values and Fact.AMOUNT not in var.values:
                    reader.flows.add(var, Fact.SEAT)
            reader.flows.solve()

    def _node(self, places: Sequence[Var], examples: Sequence[Any], context: _Context) -> Node:
        """Describe one place. `examples` are what it holds after `__init__`."""
        admitted = tuple(cls for var in places for cls in var.admits if cls is not object) or (object,)
        values = dict.fromkeys(
            value
            for var in places
            for value in var.values
            if not isinstance(value, type) or issubclass(value, admitted)
        )
        marks = [mark for var in places for mark in var.marks]
        held = [value for value in values if isinstance(value, Collection)]
        present = [example for example in examples if example is not None]
        classes = dict.fromkeys(map(type, present))
        if context.is_replaced or not examples:
            found = [each.cls for each in held] + [value for value in values if isinstance(value, type)]
            classes |= dict.fromkeys(sorted(found, key=lambda cls: cls.__qualname__))
        classes.pop(NoneType, None)
        kinds = {kind_of(cls) for cls in classes}
        if kinds == {Kind.FLAG, Kind.NUMBER}:
            kinds = {Kind.NUMBER}
        node = Node(
            (kinds.pop() if len(kinds) == 1 else None) or Kind.OPAQUE,
            context.steps,
            tuple(classes),
            may_be_none=len(present) < len(examples) or (context.is_replaced and NoneType in values),
            is_owned=context.is_owned,
            can_change=context.is_replaced,
        )
        self._vars[node] = places
        context = replace(context, is_open=context.is_open or OPEN_MARK in marks)
        if len(context.steps) > _DEEPEST_NODE:
            node.kind = Kind.OPAQUE
        if node.kind is Kind.OPAQUE:
            inside = closure(places, Var.contents) if held or not classes else ()
            is_hidden = not context.is_open and not self._shuffled.isdisjoint(inside)
            node.is_shuffled = is_hidden and not classes
            is_hidden |= any(kind_of(cls) in (None, Kind.OPAQUE) for cls in classes) and len(classes) == 1
        else:
            is_hidden = (
                node.kind is Kind.LIST and not context.is_open and not self._shuffled.isdisjoint(places)
            )
            node.is_shuffled = is_hidden
        if context.is_private or is_hidden:
            node.seen_by = Audience.NOBODY
        if node.kind is Kind.RECORD:
            return self._record(node, present, context)
        if node.kind in (Kind.LIST, Kind.SET, Kind.MAP, Kind.BOARD, Kind.PACK, *_HIDDEN):
            self._collection(node, held, present, marks, context)
        else:
            self._leaf(node, places, present, marks)
            if held and len(context.steps) < _DEEPEST_RECORD and node.seen_by is Audience.EVERYONE:
                node.item = self._node([each.items for each in held], [], context.into(ITEM, True))
                node.key = self._node([each.keys for each in held], [], context.into("keys()", True))
        return node

    def _leaf(self, node: Node, places: Sequence[Var], examples: Sequence[Any], marks: list[Any]) -> None:
        facts = {value for var in places for value in var.values if isinstance(value, Fact)}
        listed = next((mark for mark in marks if isinstance(mark, frozenset | range)), None)
        if node.classes == (int,) and self._is_seat(places):
            node.kind, listed = Kind.SEAT, range(self.players)
        if listed is not None:
            node.values, node.is_closed = tuple(_in_order(set(listed) - {None})), True
        elif node.kind is Kind.ENUM:
            node.values = tuple(member for cls in node.classes for member in cls)  # type: ignore[attr-defined]
            node.is_closed = not any(issubclass(cls, enum.Flag) for cls in node.classes)
        elif node.kind in (Kind.TEXT, Kind.NUMBER):
            sources = closure(places, lambda var: var.sources) if node.kind is Kind.TEXT else ()
            written = {text for var in sources for text in var.constants} if node.can_change else set()
            uses = closure(places, lambda var: var.targets) if node.kind is Kind.TEXT else ()
            node.is_spelled_out = any(var.is_indexed for var in uses)
            node.values = tuple(_in_order(written | set(examples)))
            node.is_closed = not node.can_change or (bool(written) and Fact.UNLISTED not in facts)
        elif node.kind in (Kind.CELL, Kind.CELLS, Kind.WALLS):
            node.topology = self._topology(examples)
            node.can_change |= node.kind is Kind.WALLS
        elif node.kind is Kind.OPAQUE and not all(map(is_unchangeable, examples)):
            node.can_change = True

    def _is_seat(self, places: Sequence[Var]) -> bool:
        marks = [mark for var in places for mark in var.marks]
        if SEAT_MARK in marks:
            return True
        if any(mark == SHARED_MARK or isinstance(mark, frozenset | range) for mark in marks):
            return False
        values = {value for var in places for value in var.values}
        return Fact.SEAT in values and Fact.AMOUNT not in values

    def _topology(self, examples: Sequence[Any]) -> Topology | None:
        """Return the examples' topology, or with none the game's only one."""
        found = {example.topology for example in examples} or set(self.topologies)
        return found.pop() if len(found) == 1 else None

    def _collection(
        self, node: Node, held: list[Collection], examples: Sequence[Any], marks: list[Any], context: _Context
    ) -> None:
        is_changed = self._reader.operations.is_reflective or any(each.is_changed for each in held)
        is_changed = (is_changed or node.is_shuffled) and not all(
            issubclass(c, tuple | frozenset) for c in node.classes
        )
        node.is_resized = is_resized = any(each.is_resized for each in held)
        lengths = {len(each) for each in examples} if node.kind in (Kind.LIST, Kind.MAP) else set()
        if self._is_per_seat(node, held, lengths, is_resized, marks):
            node.kind = Kind.PER_SEAT
        sizes = {None if each.parts is None else len(each.parts) for each in held}
        if node.kind is Kind.LIST and node.classes == (tuple,) and len(sizes) == 1 and (size := sizes.pop()):
            node.kind = Kind.TUPLE
            node.fields = {
                str(place): self._node(
                    [each.parts[place] for each in held if each.parts],
                    [example[place] for example in examples if len(example) == size],
                    context.into(str(place), False, is_private=node.seen_by is Audience.NOBODY),
                )
                for place in range(size)
            }
        else:
            items = [item for example in examples for item in contents_of(example)]
            inner = context.into(
                ITEM,
                is_changed,
                is_owned=context.is_owned or node.kind is Kind.PER_SEAT,
                is_private=node.seen_by is Audience.NOBODY,
                is_piece=node.kind is not Kind.PER_SEAT,
            )
            node.item = self._node([each.items for each in held], items, inner)
            if node.kind is Kind.MAP:
                keys = [key for example in examples for key in example]
                node.key = self._node([each.keys for each in held], keys, context.into("keys()", is_changed))
                node.key.may_be_none = None in keys
            elif node.kind is Kind.BOARD:
                node.topology, node.item.may_be_none = self._topology(examples), False
            elif node.kind is Kind.LIST and len(lengths) == 1 and not is_resized:
                is_only_emptied = context.is_replaced and lengths == {0}
                node.length = None if is_only_emptied else lengths.pop()
            elif node.kind in (Kind.PACK, *_HIDDEN):
                node.values, node.is_closed, is_changed = tuple(dict.fromkeys(items)), True, True
                if node.kind is not Kind.PACK and not context.is_private:
                    self._find_audience(node, examples)
        node.can_change |= is_changed or any(each.can_change for each in node.walk())

    def _is_per_seat(
        self, node: Node, held: list[Collection], lengths: set[int], is_resized: bool, marks: list[Any]
    ) -> bool:
        if node.kind not in (Kind.LIST, Kind.MAP) or SHARED_MARK in marks or node.is_shuffled:
            return False
        keys = {value for each in held for value in each.keys.values}
        if node.kind is Kind.MAP:
            return Fact.SEAT in keys and keys <= {Fact.SEAT, int, NoneType}
        is_made = Fact.EACH_SEAT in keys and not is_resized
        fits = lengths <= {self.players} or (lengths == {0} and node.can_change | is_resized)
        return PER_SEAT_MARK in marks or (
            fits and (is_made or Fact.SEAT in keys) and range not in node.classes
        )

    def _find_audience(self, node: Node, examples: Sequence[Any]) -> None:
        viewers = [[seat for seat in range(self.players) if each._viewers >> seat & 1] for each in examples]
        if examples and all(each._viewers == EVERYONE for each in examples):
            return
        is_personal = bool(viewers) and all(len(seats) == 1 for seats in viewers)
        if is_personal and not node.is_owned and len({seats[0] for seats in viewers}) == 1:
            node.owner = viewers[0][0]
        node.seen_by = Audience.OWNER if is_personal else Audience.SHOWN
        for below in node.item.walk() if node.item else ():
            below.seen_by = node.seen_by

    def _record(self, node: Node, examples: Sequence[Any], context: _Context) -> Node:
        families = list(dict.fromkeys(map(family_of, node.classes)))
        if len(context.records) > _DEEPEST_RECORD or any(each in context.records for each in families):
            node.kind = Kind.REFERENCE
            return node
        if examples and isinstance(examples[0], Viewable):
            self.supplied = examples[0].schema(node.steps)
            return self.supplied
        reader, columns = self._reader, collections.defaultdict[str, list[Any]](list)
        for example in examples:
            for name, value in fields_of(example).items():
                columns[name].append(value)
        known = [reader.flows.fields.get(family, {}) for family in families]
        is_game = any(issubclass(cls, Game) for cls in node.classes)
        may_grow = context.is_replaced or not examples
        later = [name for fields in known for name in fields if may_grow or name in reader.assigned]
        node.fields = fields = {}
        if context.is_piece:
            seats = [name for each in known for name, var in each.items() if self._is_seat([var])]
            named = [name for name in seats if name in ("owner", "seat", "player", "side")]
            is_fixed = len(seats) == 1 and seats[0] not in reader.assigned and seats[0][0] != "_"
            node.owner_field = seats[0] if is_fixed else next(iter(named), None)
            context = replace(context, is_owned=context.is_owned or node.owner_field is not None)
        for name in dict.fromkeys([*columns, *later]):
            places = [each[name] for each in known if name in each]
            kinds = {kind_of(type(each)) for each in columns[name] if each is not None} or {
                None if isinstance(value, Known) else kind_of(value) if isinstance(value, type) else value
                for var in places
                for value in var.values
                if value is not NoneType or columns[name]
            }
            if (
                kinds == {None}
                or (not kinds and self._shuffled.isdisjoint(places))
                or (is_game and (name in Game.__annotations__ or (self.supplied and name[0] == "_")))
            ):
                continue
            is_assigned = name in reader.assigned or reader.operations.is_reflective
            inner = context.into(
                name,
                is_assigned and not all(map(is_frozen, node.classes)),
                records=(*context.records, *families),
                is_private=context.is_private or name.startswith("_"),
            )
            fields[name] = self._node(places, columns[name], inner)
            fields[name].may_be_none |= len(columns[name]) < len(examples)
        if all(is_frozen(cls) or issubclass(cls, tuple) for cls in node.classes):
            alike = [each for each in reader.flows.live_objects if isinstance(each, node.classes)]
            listed = alike if may_grow else examples
            node.is_closed = not may_grow or reader.operations.made.isdisjoint(node.classes)
            node.values = tuple(
                dict.fromkeys(each for each in listed if each.__hash__ and is_unchangeable(each))
            )
        node.can_change |= any(field.can_change for field in fields.values())
        return node

    def _check_deals(self) -> None:
        """Mark the private places that shuffled lists are dealt into, and refuse plain lists as hands."""
        nodes = list(self.nodes())
        public = {var for n in nodes if n.seen_by is Audience.EVERYONE for var in self._vars.get(n, ())}
        dealt = shuffles.dealt_places(self._shuffled, public)
        for node in nodes:
            node.is_dealt = node.seen_by is Audience.NOBODY and any(
                v in dealt for v in self._vars.get(node, ())
            )
            if (
                node.is_owned
                and node.kind in (Kind.LIST, Kind.SET, Kind.MAP)
                and node.seen_by is Audience.EVERYONE
            ):
                assert node.item is not None
                lines = [dealt[var] for var in self._vars.get(node.key or node.item, ()) if var in dealt]
                if lines and not self._is_open(node):
                    raise RulesError(_ambiguous_deal(lines[0], node))

    def _is_open(self, node: Node) -> bool:
        above = [each for each in self.nodes() if node.steps[: len(each.steps)] == each.steps]
        return any(OPEN_MARK in var.marks for each in above for var in self._vars.get(each, ()))


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Building the graph makes many objects and no garbage, so collections would only double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _ambiguous_deal(where: str, node: Node) -> str:
    name = node.attribute
    annotation = f"{node.classes[0].__name__}[{'Card, int' if node.classes[0] is dict else 'Card'}]"
    annotation = f"list[{annotation}]" if node.steps[-1] == ITEM else annotation
    return (
        f"{where}: a shuffled list is dealt into `{node.path}`, which every seat would see. "
        "Say whether they are hidden or open.\n"
        "    Hidden: in `__init__`, write `pack = Pack(self, cards)` and `self.deck = Pile(pack)`, and give "
        f"each seat a `Hand(pack, seat)` in `{name}`. In `setup`, write `self.deck.add_all()`, "
        "`self.deck.shuffle()` and `self.deck.deal(hand, count)`.\n"
        f"    Open: import `Open` from `playtable.rules`, and annotate it: `{name}: Open[{annotation}]`."
    )


def _in_order(values: set[Any]) -> list[Any]:
    return sorted(
        values, key=lambda value: (value, "") if isinstance(value, int) else (0, stable_order(value))
    )
