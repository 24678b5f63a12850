"""Writing the code that observes a game's public attributes, from their annotations and surveyed values.

It follows the attributes that a view shows. Each value is tested for its class before it is read, so one
that the survey did not foresee leaves zeros.
"""

from __future__ import annotations

import collections
import enum
import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any, Final

import numpy as np

from playtable.compiler.inference.declarations import surely_initialised
from playtable.compiler.live import attributes_of, is_foreign, is_unchangeable
from playtable.engine.display.views import known_attributes
from playtable.rl.encoding.hidden import write_cards, write_pack, write_secret
from playtable.rl.encoding.hints import Hint, attribute_hints, hint_from
from playtable.rl.encoding.parts import Unobservable
from playtable.rl.encoding.source import Place, Source, block
from playtable.rl.encoding.survey import Survey
from playtable.rl.encoding.vocabularies import Vocabularies, Vocabulary, families
from playtable.rules.actions.domains import hyphenated
from playtable.rules.boards import Board, Cells, Topology, Walls
from playtable.rules.game import Game
from playtable.rules.secrets import Hand, Pack, Pile, Secret
from playtable.rules.viewable import Viewable

_DEEPEST_OBJECT: Final = 3
"""As in a view."""
_DEEPEST: Final = 12
_LONGEST_RECORD: Final = 4
_FEWEST_ROWS: Final = 4
_MOST_SPARE_ROWS: Final = 64
_EXACT_IN_A_FLOAT: Final = 1 << 24
_SMALL_BOARD: Final = range(8, 65)

_Writing = Callable[[Place, list[Any], Hint], list[str]]


class Attributes:
    def __init__(self, survey: Survey, source: Source) -> None:
        self.survey = survey
        self.source = source
        self.words = Vocabularies(survey, source)
        self.not_by_seat = survey.not_by_seat()
        self._ways: list[tuple[tuple[type, ...], _Writing]] = [
            ((enum.Flag,), self._flag),
            ((int, float, np.integer, np.floating, np.bool_), self._number),
            ((np.ndarray,), self._array),
            ((Board,), self._board),
            ((Cells,), self._cells),
            ((Walls,), self._walls),
            ((Pile, Hand), lambda place, values, _: write_cards(source, place, values)),
            ((Pack,), lambda place, values, _: write_pack(source, place, values)),
            ((Secret,), lambda place, values, _: write_secret(source, place, values)),
            ((Viewable,), self._table),
            ((Mapping,), self._dict),
            ((Set,), self._set),
            ((list, tuple, collections.deque, range), self._sequence),
        ]

    def write(self) -> list[str]:
        """The lines that observe `game`."""
        rules, positions = self.survey.rules, self.survey.positions or [self.survey.rules]
        hints, lines = attribute_hints(type(rules)), []
        for name, values in _columns(positions, hints).items():
            if name not in Game.__annotations__ and not self._is_option(name, values):
                lines += self._attribute(Place("", "game"), name, name in vars(rules), values, hints)
        return lines

    def _is_option(self, name: str, values: list[Any]) -> bool:
        """Whether an attribute of the game can never change, and so tells nothing."""
        first = vars(self.survey.rules).get(name, [])
        is_steady = is_unchangeable(first) and all(value == first for value in values)
        return is_steady and not self.survey.is_assigned_in_play(name)

    def _attribute(
        self, owner: Place, name: str, is_certain: bool, values: list[Any], hints: Mapping[str, Hint]
    ) -> list[str]:
        place = owner.field(name, self.source.variable())
        reading = f"{owner.value}.{name}" if is_certain else f"getattr({owner.value}, {name!r}, None)"
        layout = self.source.layout
        before = len(layout.parts)
        try:
            lines = self.value(place, values, hints.get(name, Hint()))
        except Unobservable as reason:
            del layout.parts[before:]
            layout.omitted[place.name] = str(reason)
            return []
        return [f"{place.value} = {reading}", *lines] if lines else []

    def value(self, place: Place, values: Sequence[Any], hint: Hint) -> list[str]:
        present = [value for value in values if value is not None]
        hint = replace(hint, may_be_none=hint.may_be_none or len(present) < len(values))
        if words := self.words.find(present, hint):
            flags = self.source.part(place, "", "flags", words.shape, words.labels)
            return self._with_number(place.value, words, lambda number: [f"out[{flags} + {number}] = 1"])
        classes = list(dict.fromkeys(map(type, present))) or list(hint.classes)
        if not classes:
            raise Unobservable("it never had a value, and no annotation says what it may hold")
        if place.path.count("[]") + place.path.count(".") > _DEEPEST:
            raise Unobservable("it is nested too deeply")
        for kinds, write in self._ways:
            if all(issubclass(cls, kinds) for cls in classes):
                if not present and kinds[0] in (np.ndarray, Board, Pile, Pack, Secret, Viewable):
                    raise Unobservable("it never had a value")
                tested = dict.fromkeys([int, float, *classes] if kinds[0] is int else classes)
                lines = write(place, present, hint)
                return block(
                    f"if {self.source.is_a(place.value, tested)}", lines + self._is_set(place, hint, kinds)
                )
        if any(is_foreign(cls) or issubclass(cls, (enum.Enum, *_all_kinds(self._ways))) for cls in classes):
            names = " and ".join(sorted(f"`{cls.__name__}`" for cls in classes))
            raise Unobservable(f"it holds {names}, for which there is no fixed form")
        return self._object(place, present, hint, classes)

    def _is_set(self, place: Place, hint: Hint, kinds: tuple[type, ...] = ()) -> list[str]:
        if not hint.may_be_none or Secret in kinds:
            return []
        return [f"out[{self.source.part(place, '.is_set', 'flags')}] = 1"]

    def _with_number(self, value: str, words: Vocabulary, body: Callable[[str], list[str]]) -> list[str]:
        number = self.source.variable()
        lines = block(f"if {number} >= 0", body(number))
        numbered = [f"{number} = {words.number(value)}", *lines] if lines else []
        return block(f"if {self.source.is_a(value, words.classes)}", numbered)

    # Numbers

    def _number(self, place: Place, values: list[Any], hint: Hint) -> list[str]:
        classes = set(map(type, values)) | set(hint.classes)
        if classes == {bool}:
            return [f"out[{self.source.part(place, '', 'flags')}] = int({place.value} != 0)"]
        if classes == {int} and min(values, default=0) >= 0 and max(values, default=0) > _EXACT_IN_A_FLOAT:
            # So large a whole number is most likely a set of bits, of which a float would lose the lowest.
            width = max(63, max(values).bit_length())
            flags = self.source.part(place, "", "flags", [width])
            return [f"mark_bits(out, {flags}, {width}, int({place.value}))"]
        return [f"out[{self.source.part(place, '', 'numbers')}] = clamped(float({place.value}))"]

    def _flag(self, place: Place, values: list[Any], hint: Hint) -> list[str]:
        cls: Any = type(values[0]) if values else hint.classes[0]
        members = list(cls)
        names = [str(member.name).lower() for member in members]
        flags = self.source.part(place, "", "flags", [len(members)], names)
        return [
            f"out[{flags} + {index}] = int({place.value}.value & {member.value:d} != 0)"
            for index, member in enumerate(members)
        ]

    def _array(self, place: Place, arrays: list[Any], hint: Hint) -> list[str]:
        first = arrays[0]
        if any(array.shape != first.shape or array.dtype.kind not in "biuf" for array in arrays):
            raise Unobservable("it is an array that changes its shape, or holds more than numbers")
        if all(np.array_equal(array, first) for array in arrays):
            # Rules that only keep a table in one can still be compiled, which reading it would prevent.
            raise Unobservable("it is an array that was never seen to change")
        start = self.source.part(place, "", "numbers", first.shape)
        index, item = self.source.variable(), self.source.variable()
        loop = f"for {index}, {item} in enumerate({place.value}.flat[:{first.size}])"
        return block(loop, [f"out[{start} + {index}] = clamped(float({item}))"])

    # Boards

    def _board(self, place: Place, boards: list[Any], hint: Hint) -> list[str]:
        cells = self.words.cells(self.words.topology_of(boards))
        pieces = [piece for board in boards for _, piece in board.items()]
        of = (hint if hint.arguments else hint_from(getattr(boards[0], "__orig_class__", None))).argument(0)
        players, cell, piece = self.survey.players, self.source.variable(), self.source.variable()
        if of.is_seat or (
            not of.classes and {*map(type, pieces)} == {int} and {*pieces} <= {*range(players)}
        ):
            of = replace(of, classes=(int,), is_seat=True)
        if of.is_seat and players == 2 and cells.is_in_order and math.prod(cells.shape) in _SMALL_BOARD:
            return self._two_sides(place, cells)
        body = self._with_number(
            cell,
            cells,
            lambda spot: self.value(
                place.inside(piece, cells.shape, spot), pieces, replace(of, may_be_none=True)
            ),
        )
        if of.is_seat:
            return block(
                f"for {piece} in range({players})",
                block(f"for {cell} in {place.value}.cells_of({piece})", body),
            )
        return block(f"for {cell}, {piece} in {place.value}.items()", body)

    def _two_sides(self, place: Place, cells: Vocabulary) -> list[str]:
        """The commonest board of all, by a quicker way to the same numbers."""
        flags = self.source.part(place, "", "flags", [*cells.shape, 2], self.words.seats().labels)
        mine, theirs, last = self.source.variable(), self.source.variable(), math.prod(cells.shape) - 8
        return [
            f"{mine}, {theirs} = {place.value}.cells_of(seat), {place.value}.cells_of(1 - seat)",
            *(f"mark_eight(out, {flags}, {cell}, {mine}, {theirs})" for cell in [*range(0, last, 8), last]),
        ]

    def _cells(self, place: Place, values: list[Any], hint: Hint) -> list[str]:
        return self._members(place, self.words.cells(self.words.topology_of(values)))

    def _walls(self, place: Place, values: list[Any], hint: Hint) -> list[str]:
        topology = self.words.topology_of(values)
        cells, (labels, sides) = self.words.cells(topology), _sides(topology)
        flags = self.source.part(place, "", "flags", [*cells.shape, len(labels)], labels)
        first, second, side, lines = (
            self.source.variable(),
            self.source.variable(),
            self.source.variable(),
            [],
        )
        for near, far in ((first, second), (second, first)):
            lines.append(f"{side} = {self.source.constant(sides)}.get(({near}.index, {far}.index), -1)")
            lines += block(
                f"if {side} >= 0", [f"out[{flags} + {cells.number(near)} * {len(labels)} + {side}] = 1"]
            )
        return block(f"for {first}, {second} in {place.value}", lines)

    def _table(self, place: Place, values: list[Any], hint: Hint) -> list[str]:
        from playtable.bagel.runtime.table import Table
        from playtable.rl.encoding.tables import table_encoder

        if not isinstance(values[0], Table):
            raise Unobservable("it draws up its own view")
        encoder = self.source.constant(table_encoder(self.survey, self.source.layout, values))
        return [f"{encoder}.write({place.value}, seat, out, at)"]

    # Containers

    def _members(self, place: Place, words: Vocabulary) -> list[str]:
        flags, item = self.source.part(place, "", "flags", words.shape, words.labels), self.source.variable()
        mark = self._with_number(item, words, lambda number: [f"out[{flags} + {number}] = 1"])
        return block(f"for {item} in in_any_order({place.value})", mark)

    def _set(self, place: Place, sets: list[Any], hint: Hint) -> list[str]:
        members = [member for each in sets for member in each if member is not None]
        return self._members(place, self.words.for_keys(members, hint.argument(0)))

    def _is_by_seat(self, place: Place, containers: list[Any]) -> bool:
        lengths = set(map(len, containers))
        return lengths == {self.survey.players} and place.path not in self.not_by_seat

    def _dict(self, place: Place, dicts: list[Any], hint: Hint) -> list[str]:
        keys = [key for each in dicts for key in each if key is not None]
        if self._is_by_seat(place, dicts) and all(
            type(key) is int and 0 <= key < len(dicts[0]) for key in keys
        ):
            words = self.words.seats()
        else:
            words = self.words.for_keys(keys, hint.argument(0))
        is_counter = any(issubclass(cls, collections.Counter) for cls in (*map(type, dicts), *hint.classes))
        of = Hint((int,)) if is_counter else hint.argument(1)
        if not is_counter and {len(each) for each in dicts} != {math.prod(words.shape)}:
            of = replace(of, may_be_none=True)
        items = [item for each in dicts for item in each.values()]
        key, item = self.source.variable(), self.source.variable()
        layout = self.source.layout
        before = len(layout.parts)
        body = self._with_number(
            key, words, lambda row: self.value(place.inside(item, words.shape, row), items, of)
        )
        layout.parts[before:] = [
            replace(part, labels=words.labels) if len(part.shape) == len(place.axes) + 1 else part
            for part in layout.parts[before:]
        ]
        return block(f"for {key}, {item} in {place.value}.items()", body)

    def _sequence(self, place: Place, sequences: list[Any], hint: Hint) -> list[str]:
        lengths = set(map(len, sequences))
        cls = type(sequences[0]) if sequences else hint.classes[0]
        if issubclass(cls, tuple) and ... not in hint.arguments:
            count = len(getattr(cls, "_fields", hint.arguments))
            if count or (len(lengths) == 1 and 0 < (count := max(lengths)) <= _LONGEST_RECORD):
                return self._record(place, sequences, hint, cls, count)
        items, of = [item for each in sequences for item in each], hint.argument(0)
        if cls is range:
            of = Hint((int,))
        is_fixed = len(lengths) == 1 and bool(items)
        index, item, value = self.source.variable(), self.source.variable(), place.value
        loop = f"for {index}, {item} in enumerate({value})"
        has_gaps = of.may_be_none or any(each is None for each in items)
        if not is_fixed and not has_gaps and (words := self.words.find(items, of)):
            return [*block(loop, self._in_order(place, words, index, item)), self._size(place)]
        row = self.source.variable()
        if is_fixed and self._is_by_seat(place, sequences):
            rows, where = self.survey.players, self.words.seats().number(index)
        elif is_fixed:
            rows, where = max(lengths), f"below({index}, {max(lengths)})"
        else:
            longest = max(lengths, default=0)
            rows = max(_FEWEST_ROWS, longest + min(longest // 2, _MOST_SPARE_ROWS))
            where = f"{index} - max(0, len({value}) - {rows})"
        body = block(f"if {row} >= 0", self.value(place.inside(item, [rows], row), items, of))
        lines = block(loop, [f"{row} = {where}", *body]) if body else []
        return lines if is_fixed else [*lines, self._size(place)]

    def _in_order(self, place: Place, words: Vocabulary, index: str, item: str) -> list[str]:
        """A list of cards or the like is observed as a face-up pile is, at any length."""
        counts = self.source.part(place, "", "counts", words.shape, words.labels)
        order = self.source.part(place, ".order", "fractions", words.shape, words.labels)
        last = self.source.part(place, ".last", "flags", words.shape, words.labels)
        return self._with_number(
            item,
            words,
            lambda kind: [
                f"out[{counts} + {kind}] += 1",
                f"mark_order(out, {order} + {kind}, {last} + {kind}, {index}, len({place.value}))",
            ],
        )

    def _size(self, place: Place) -> str:
        return f"out[{self.source.part(place, '.size', 'counts')}] = len({place.value})"

    def _record(self, place: Place, tuples: list[Any], hint: Hint, cls: type, count: int) -> list[str]:
        names, lines = getattr(cls, "_fields", range(count)), []
        for index, name in enumerate(names):
            field = place.field(str(name), self.source.variable())
            of = hint.argument(index) if cls is tuple else attribute_hints(cls).get(str(name), Hint())
            lines.append(f"{field.value} = {place.value}[{index}]")
            lines += self.value(field, [each[index] for each in tuples if len(each) == count], of)
        return block(f"if len({place.value}) == {count}", lines)

    # The author's own objects

    def _object(self, place: Place, objects: list[Any], hint: Hint, classes: list[type]) -> list[str]:
        bases = families([*classes, *(cls for cls in hint.classes if not is_foreign(cls))])
        if any(issubclass(cls, Game | Topology) for cls in bases):
            return []
        if len(place.owners) >= _DEEPEST_OBJECT or any(cls in place.owners for cls in bases):
            raise Unobservable("it points back at an object around it, or lies too deep")
        # Those that the survey's games left in the box may come up in others.
        boxed = [each for cls in bases for each in self.survey.finder._instances_of(cls)]
        classes = list(dict.fromkeys([*map(type, boxed), *sorted(classes, key=lambda cls: cls.__qualname__)]))
        hints = {name: of for cls in classes for name, of in attribute_hints(cls).items()}
        columns = _columns(objects, hints if not objects else {})
        for name, values in _columns(boxed, {}).items():
            if spare := [value for value in values if not objects or is_unchangeable(value)]:
                columns.setdefault(name, []).extend(spare)
        lines = self._class(place, classes) if len(classes) > 1 else self._is_set(place, hint)
        certain = set.intersection(*map(surely_initialised, classes)) if len(classes) == 1 else set()
        inner = replace(place, owners=(*place.owners, bases[0]))
        for name, values in columns.items():
            lines += self._attribute(inner, name, name in certain, values, hints)
        return block(f"if {self.source.is_a(place.value, bases)}", lines)

    def _class(self, place: Place, classes: list[type]) -> list[str]:
        labels = [hyphenated(cls.__name__) for cls in classes]
        flags = self.source.part(place, ".type", "flags", [len(classes)], labels)
        table = self.source.constant({cls: index for index, cls in enumerate(classes)})
        return [f"mark(out, {flags}, {table}.get(type({place.value}), -1))"]


def _all_kinds(ways: Iterable[tuple[tuple[type, ...], _Writing]]) -> list[type]:
    return [kind for kinds, _ in ways for kind in kinds]


def _columns(objects: Iterable[object], declared: Iterable[str]) -> dict[str, list[Any]]:
    """The values of each public attribute, with none for one that is only declared."""
    columns: dict[str, list[Any]] = {}
    for each in objects:
        packs = {name: value for name, value in attributes_of(each).items() if isinstance(value, Pack)}
        for name, value in (known_attributes(each) | packs).items():
            if name.isidentifier() and not name.startswith("_"):
                columns.setdefault(name, []).append(value)
    return columns | {name: [] for name in declared if name not in columns and not _has(objects, name)}


def _has(objects: Iterable[object], name: str) -> bool:
    return any(hasattr(each, name) for each in objects)


def _sides(topology: Topology) -> tuple[list[str], dict[tuple[int, int], int]]:
    """The names of a cell's sides, and the side on which each neighbour lies."""
    labels: list[str] = []
    sides: dict[tuple[int, int], int] = {}
    for cell in topology.cells:
        for rank, other in enumerate(cell.neighbours):
            toward = (
                direction.name.lower() for direction in topology.directions if cell.step(direction) == other
            )
            label = next(toward, f"neighbour {rank}")
            if label not in labels:
                labels.append(label)
            sides[cell.index, other.index] = labels.index(label)
    return labels, sides
