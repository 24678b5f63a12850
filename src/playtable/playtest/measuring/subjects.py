"""What an action is about: its move, the cards or other values among its arguments, and its cell."""

from __future__ import annotations

import dataclasses
import enum
import functools
import inspect
import re
import weakref
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple, TypeAlias

from playtable.engine.loading.builds import Build
from playtable.playtest.measuring.maps import maps_of, parts_of
from playtable.playtest.measuring.rows import table
from playtable.rules import Cell, Game
from playtable.rules.actions.domains import Domain, notation_of, writes_itself
from playtable.rules.actions.numbering import ActionSpace, Move
from playtable.rules.metrics import metrics_of
from playtable.rules.schema.nodes import Kind, Node, titled
from playtable.rules.schema.values import values_at

Subject: TypeAlias = tuple[str, str]
"""A table of sums, and a row of it."""

MOVES: Final = table("moves")
AGAINST: Final = " against "
"""What joins the names of two pieces, when one acts on the other."""

_MOST_KEPT: Final = 1 << 16
_MOST_DECLARED: Final = 2_000
_PLACE_IN_JSON: Final = re.compile(r"#\d+$|(#\d+)?@.*")
"""Which copy of an entity is meant, and where it lies."""

_known = weakref.WeakKeyDictionary[ActionSpace, "Subjects"]()


class Meaning(NamedTuple):
    """What one action is about."""

    move: str
    subjects: tuple[Subject, ...]
    cells: tuple[Cell, ...]
    """Those that the action names. For a step or a jump, the last is where it ends."""


class Subjects:
    """The moves, cards, cells and counters of a game, as its report names them."""

    def __init__(self, build: Build) -> None:
        action_space = build.actions.action_space
        self.maps = maps_of(build.schema, action_space)
        self.armies = [
            node
            for each in self.maps
            for node in each.nodes
            if node.kind is Kind.BOARD and node.can_change and node.item and node.item.kind is Kind.RECORD
            if build.schema.supplied is None
        ]
        """The boards whose pieces are objects, and so may be of several kinds."""
        self.metrics = metrics_of(type(build.rules))
        self._action_space: ActionSpace = weakref.proxy(action_space)
        self._places = {id(each.topology): place for place, each in enumerate(self.maps)}
        self.move_names = list(
            dict.fromkeys(_name_of(each) for each in action_space.moves if each.declaration.bots)
        )
        self._is_json = build.schema.supplied is not None
        self._pieces_in_json = None
        if (supplied := build.schema.supplied) is not None:
            meta = functools.partial(_meta_fields, supplied.fields["meta"])
            self.metrics = dataclasses.replace(self.metrics, counters={"meta": meta, **self.metrics.counters})
            self._pieces_in_json = supplied.values
        self._cells_in_json = {
            cell.name: cell for each in self.maps if self._is_json for cell in each.topology.cells
        }
        self.cards: dict[str, object] = {
            notation_of(value): value
            for node in build.schema.nodes()
            for value in node.values[:_MOST_DECLARED]
            if dataclasses.is_dataclass(value) or isinstance(value, enum.Enum)
        }
        """The things that the report has names for, by those names."""
        for move in action_space.moves:
            self._note_cards(move.arguments.parts)
        self._note_cards([answer.domain for answer in action_space.answers])
        self.meaning = functools.lru_cache(_MOST_KEPT)(self._meaning)
        """Return the meaning of an action's number."""
        self._parameters = {
            move: list(inspect.signature(move.method).parameters)[1:] for move in action_space.moves
        }

    @classmethod
    def of(cls, build: Build) -> Subjects:
        if (subjects := _known.get(build.actions.action_space)) is None:
            subjects = _known[build.actions.action_space] = cls(build)
        return subjects

    def _note_cards(self, domains: Sequence[Domain]) -> None:
        for domain in domains:
            for value in map(domain.value, range(domain.size if domain.size <= _MOST_DECLARED else 0)):
                for _, part in parts_of("", value):
                    if not (_is_number(part) or isinstance(part, Cell | None)):
                        self.cards[notation_of(part)] = part

    def is_playing_card(self, name: str) -> bool:
        """Return whether a thing is no more than a rank and a suit."""
        return any(hasattr(self.cards.get(name), part) for part in ("rank", "suit"))

    def label(self, name: str) -> str:
        """Return what people call a thing, such as `Moot Hall` for `moot-hall`."""
        if AGAINST in name and name not in self.cards:
            return AGAINST.join(map(self.label, name.split(AGAINST)))
        value = self.cards.get(name)
        own = getattr(value, "name", None)
        if isinstance(value, enum.Enum):
            return titled(value.name.lower())
        return own if isinstance(own, str) and own.strip() and not writes_itself(value) else name

    def declared_cards(self) -> Iterator[tuple[str, str, list[str]]]:
        """Each move and parameter, with every card that it could name, where those are few enough."""
        if self._pieces_in_json is not None:
            # The variants of one entity, such as `ware[3]` and `ware[7]`, are fellows.
            families: dict[str, list[str]] = {}
            for label in self._pieces_in_json:
                families.setdefault(label.partition("[")[0] if "[" in label else "", []).append(label)
            yield from (("", "entity", labels) for labels in families.values())
            return
        domains = [
            (_name_of(move), name, domain)
            for move, names in self._parameters.items()
            if move.declaration.bots
            for name, domain in zip(names, move.arguments.parts, strict=True)
        ]
        for move, name, domain in domains:
            values = map(domain.value, range(domain.size if domain.size <= _MOST_DECLARED else 0))
            parts = [part for value in values for _, part in parts_of(name, value)]
            cards = [part for part in parts if not (_is_number(part) or isinstance(part, Cell | None))]
            yield move, name, list(dict.fromkeys(map(notation_of, cards)))

    def _meaning(self, number: int) -> Meaning:
        move, arguments = self._arguments(number)
        subjects, cells = [(MOVES, move)], []
        for argument in arguments:
            for name, part in parts_of(*argument):
                if self._is_json:
                    part = self._from_json(str(part))
                if isinstance(part, Cell) and id(part.topology) in self._places:
                    cells.append(part)
                else:
                    kind = "numbers" if _is_number(part) else "cards"
                    subjects.append((table(kind, move, name), notation_of(part)))
        for cell in cells[-1:]:
            subjects.append((table("cells", self._places[id(cell.topology)]), str(cell.index)))
        return Meaning(move, tuple(dict.fromkeys(subjects)), tuple(cells))

    def _arguments(self, number: int) -> tuple[str, list[tuple[str, object]]]:
        block, value = self._action_space.meaning(number)
        if isinstance(block, Move):
            return _name_of(block), list(zip(self._parameters[block], value, strict=True))
        return (_answer(value), []) if block is None else (_answer(block.word), [("", value)])

    def _from_json(self, text: str) -> object:
        name = _PLACE_IN_JSON.sub("", text) or text
        if name.removeprefix("-").isdecimal() and len(name) < 19:
            return int(name)
        return self._cells_in_json.get(name.strip("[]"), name)


def _meta_fields(node: Node, rules: Game) -> dict[str, float]:
    """The numbers that the game keeps in its meta fields."""
    (fields,) = values_at(rules, node)
    return {name: value for name, value in fields.items() if isinstance(value, int | float)}


def _name_of(move: Move) -> str:
    return move.declaration.name or move.attribute.strip("_")


def _answer(word: str) -> str:
    return f"answer {word}".rstrip()


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, enum.Enum)
