"""Writing the code that observes a game's attributes, node by node of its schema.

The schema says what is observed and in what form. Random games only help to choose sizes, and whatever
exceeds those shares features with other values instead of being dropped.
"""

from __future__ import annotations

import collections
import enum
from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, Final

from playtable.compiler.inference.declarations import surely_initialised
from playtable.rl.encoding.axes import MOST_WORDS, Axes, classes_of, families
from playtable.rl.encoding.source import Axis, Place, Source, block, emit, rows, step
from playtable.rl.encoding.survey import Survey
from playtable.rules.actions.domains import hyphenated, notation_of
from playtable.rules.boards import Topology
from playtable.rules.schema.features import Unobservable
from playtable.rules.schema.nodes import Audience, Kind, Node
from playtable.rules.schema.values import contents_of, fields_of, is_array, kind_of
from playtable.rules.secrets import Slot
from playtable.rules.viewable import Viewable

_FEWEST_ROWS: Final = 8
_MOST_SPARE_ROWS: Final = 64
_UNFORESEEN_ROWS: Final = 32
_EXACT_IN_A_FLOAT: Final = 1 << 24
_SMALL_BOARD: Final = range(8, 65)
_DEEPEST: Final = 12
_PLAIN: Final = (Kind.FLAG, Kind.NUMBER, Kind.SEAT, Kind.TEXT, Kind.ENUM, Kind.CELL)
_UNKNOWN: Final = Node(Kind.OPAQUE)


class Attributes:
    """Each method returns lines of source. Its `values` are those that the survey met at the node."""

    def __init__(self, survey: Survey, source: Source) -> None:
        self.survey = survey
        self.source = source
        self.axes = Axes(survey, source)
        self._writers = {
            Kind.FLAG: self._number,
            Kind.NUMBER: self._number,
            Kind.TEXT: self._letters,
            Kind.ENUM: self._flags,
            Kind.CELLS: self._cells,
            Kind.WALLS: self._walls,
            Kind.BOARD: self._board,
            Kind.LIST: self._list,
            Kind.SET: self._set,
            Kind.MAP: self._map,
            Kind.PACK: self._pack,
            Kind.PILE: self._cards,
            Kind.HAND: self._cards,
            Kind.SECRET: self._secret,
            Kind.RECORD: self._record,
        }

    def write(self) -> list[str]:
        """Return the lines that observe `game`."""
        rules, root = self.survey.rules, self.survey.build.schema.root
        return self._fields(Place("", "game"), root, [rules, *self.survey.positions], set(vars(rules)))

    def _fields(self, owner: Place, node: Node, objects: Sequence[Any], certain: set[str]) -> list[str]:
        columns: dict[str, list[Any]] = {name: [] for name in node.fields}
        for each in objects:
            for name, value in fields_of(each).items():
                if value is None or kind_of(type(value)) is not None:
                    columns.setdefault(name, []).append(value)
        lines, layout = [], self.source.layout
        for name, values in columns.items():
            field = node.fields.get(name, _UNKNOWN)
            # What never changes tells nothing, but in a list, whose order may depend on the observer.
            is_steady = not field.can_change and not owner.axes and not _differ(values)
            if name.startswith("_") or not name.isidentifier() or is_steady:
                continue
            place, before = owner.field(name, self.source.variable()), len(layout.parts)
            reading = (
                f"{owner.value}.{name}" if name in certain else f"getattr({owner.value}, {name!r}, None)"
            )
            try:
                if body := self.value(place, field, values):
                    lines += [f"{place.value} = {reading}", *body]
            except Unobservable as reason:
                del layout.parts[before:]
                layout.omitted[place.name] = str(reason)
        return lines

    def value(self, place: Place, node: Node, values: Sequence[Any]) -> list[str]:
        present = [value for value in values if value is not None]
        if node.is_shuffled:
            return block(f"if {self.source.is_a(place.value, classes_of(node, present))}", self._size(place))
        if node.seen_by is Audience.NOBODY or len(place.axes) + place.name.count(".") > _DEEPEST:
            raise Unobservable("it is opaque, so no seat is sent it")
        if axis := self.axes.find(node, present):
            flags = self.source.part(place, "", "flags", axis)
            lines = self.source.numbering(place.value, axis, lambda number: emit(f"{flags} + {number}"))
            return lines + self._strangers(place, node, present, axis)
        by_kind: dict[Kind | None, list[type]] = {}
        for cls in classes_of(node, present):
            by_kind.setdefault(
                Kind.NUMBER if cls is bool and node.kind is Kind.NUMBER else kind_of(cls), []
            ).append(cls)
        if len(by_kind) > 1:
            return [
                line for classes in by_kind.values() for line in self._one_of(place, node, classes, present)
            ]
        if not by_kind and not node.can_change:
            return []
        kind, classes = next(iter(by_kind.items()), (None, []))
        if kind not in self._writers:
            raise Unobservable("the schema does not say what it holds, and `playtable check` says how to")
        node = replace(
            node, classes=tuple(classes), may_be_none=node.may_be_none or len(present) < len(values)
        )
        lines = self._writers[kind](place, node, present)
        if node.may_be_none and kind is not Kind.SECRET and not (kind is Kind.RECORD and len(classes) > 1):
            lines += emit(self.source.part(place, ".is_set", "flags"))
        tested = (
            [int, float, *classes]
            if kind is Kind.NUMBER
            else families(classes)
            if kind is Kind.RECORD
            else classes
        )
        return block(f"if {self.source.is_a(place.value, dict.fromkeys(tested))}", lines)

    def _one_of(self, place: Place, node: Node, classes: list[type], values: Sequence[Any]) -> list[str]:
        """Observe the values of one kind in a mixture."""
        if (kind := kind_of(classes[0])) is None or kind is Kind.OPAQUE:
            return []
        node = self.survey.build.schema.record(classes[0]) if kind is Kind.RECORD else node
        node = replace(node, kind=kind, classes=tuple(classes), may_be_none=True, is_resized=True)
        return self.value(
            place.field(kind, place.value), node, [each for each in values if type(each) in classes]
        )

    def _strangers(self, place: Place, node: Node, values: Sequence[Any], axis: Axis) -> list[str]:
        """Observe by its fields a card that play has made, and that is therefore not on the axis."""
        if not self.axes.is_open(node):
            return []
        other = place.field("other", place.value)
        lines = emit(self.source.part(other, "", "flags")) + self._record(other, node, values)
        return block(
            f"if ({self.source.is_a(place.value, axis.classes)}) and {axis.number(place.value)} < 0", lines
        )

    def _size(self, place: Place) -> list[str]:
        return emit(self.source.part(place, ".size", "counts"), f"float(len({place.value}))")

    # Numbers

    def _number(self, place: Place, node: Node, values: Sequence[Any]) -> list[str]:
        if all(kind_of(cls) is Kind.FLAG for cls in node.classes):
            return emit(self.source.part(place, "", "flags"), f"float({place.value} != 0)")
        if (
            node.classes == (int,)
            and min(values, default=0) >= 0
            and max(values, default=0) > _EXACT_IN_A_FLOAT
        ):
            # So large a whole number is most likely a set of bits, of which a float would lose the lowest.
            width = max(63, max(values).bit_length())
            return step(
                "put_bits", self.source.part(place, "", "flags", rows(width)), width, f"int({place.value})"
            )
        return emit(self.source.part(place, "", "numbers"), f"clamped(float({place.value}))")

    def _flags(self, place: Place, node: Node, values: Sequence[Any]) -> list[str]:
        cls, *others = node.classes
        if others or not issubclass(cls, enum.Flag):
            return [line for each in node.classes for line in self._one_of(place, node, [each], values)]
        flags = self.source.part(place, "", "flags", Axis(tuple(str(member.name).lower() for member in cls)))
        return [
            line
            for index, member in enumerate(cls)
            for line in emit(f"{flags} + {index}", f"float({place.value}.value & {member.value:d} != 0)")
        ]

    def _letters(self, place: Place, node: Node, texts: Sequence[str]) -> list[str]:
        letters = sorted({letter for text in [*node.values, *texts] for letter in text})
        of = Node(Kind.TEXT, classes=(str,), values=tuple(letters))
        return self._rows(
            place, of, letters, rows(max(map(len, texts), default=_UNFORESEEN_ROWS) or 1, is_shared=True)
        )

    # Boards

    def _board(self, place: Place, node: Node, boards: Sequence[Any]) -> list[str]:
        source, players, of = self.source, self.survey.players, node.item or _UNKNOWN
        cells = self.axes.cells(self.axes.topology(node, boards))
        cell, piece, pieces = source.variable(), source.variable(), _items(boards)
        first = source.layout.size
        body = source.numbering(
            cell,
            cells,
            lambda spot: self.value(place.inside(piece, cells, spot), replace(of, may_be_none=True), pieces),
        )
        if of.kind is not Kind.SEAT:
            return block(f"for {cell}, {piece} in {place.value}.items()", body)
        lines = block(
            f"for {piece} in range({players})", block(f"for {cell} in {place.value}.cells_of({piece})", body)
        )
        if players != 2 or place.axes or not cells.is_in_order or len(cells.labels) not in _SMALL_BOARD:
            return lines
        # The commonest board of all has a quicker way to the same dense numbers.
        mine, theirs, last = source.variable(), source.variable(), len(cells.labels) - 8
        dense = [f"{mine}, {theirs} = {place.value}.cells_of(seat), {place.value}.cells_of(1 - seat)"]
        dense += [
            f"put_eight(out, at + {first}, {spot}, {mine}, {theirs})" for spot in [*range(0, last, 8), last]
        ]
        return block("if indexes is None", dense) + block("else", lines)

    def _cells(self, place: Place, node: Node, values: Sequence[Any]) -> list[str]:
        axis, cell = self.axes.cells(self.axes.topology(node, values)), self.source.variable()
        flags = self.source.part(place, "", "flags", axis)
        mark = self.source.numbering(cell, axis, lambda number: emit(f"{flags} + {number}"))
        return block(f"for {cell} in {place.value}", mark)

    def _walls(self, place: Place, node: Node, values: Sequence[Any]) -> list[str]:
        source, topology = self.source, self.axes.topology(node, values)
        cells, (labels, sides) = self.axes.cells(topology), _sides(topology)
        first, second, side, spot = (source.variable() for _ in range(4))
        flags, lines = source.part(place.inside("", cells, spot), "", "flags", Axis(tuple(labels))), []
        for near, far in ((first, second), (second, first)):
            lines.append(f"{side} = {source.constant(sides)}.get(({near}.index, {far}.index), -1)")
            lines += block(f"if {side} >= 0", [f"{spot} = {cells.number(near)}", *emit(f"{flags} + {side}")])
        return block(f"for {first}, {second} in {place.value}", lines)

    # Hidden things. Only what the seat knows is read.

    def _kinds(self, node: Node, holders: Sequence[Any]) -> Axis:
        """Return room for the longest list of kinds, with their names if all the lists are the same."""
        lists = list({id(each): each for each in map(contents_of, holders)}.values()) or [node.values]
        if all(each == lists[0] for each in lists):
            return Axis(tuple(map(notation_of, lists[0])))
        return rows(max(len(list(each)) for each in lists))

    def _cards(self, place: Place, node: Node, values: Sequence[Any]) -> list[str]:
        def part(suffix: str, is_flag: bool = False) -> str:
            return self.source.part(place, suffix, "flags" if is_flag else "counts", kinds)

        kinds, value = self._kinds(node, values), place.value
        if kind_of(node.classes[0]) is Kind.HAND:
            lines = step("put_hand", value, "seat", part(""), part(".possible", True))
        elif all(issubclass(cls, Slot) for cls in node.classes):
            lines = step("put_pile", value, "seat", part(""), -1, -1)
        else:
            lines = step("put_pile", value, "seat", part(""), part(".order"), part(".last", True))
        if node.seen_by is not Audience.EVERYONE:
            lines += step("put_expected", value, "seat", part(".expected"))
        return lines + self._size(place)

    def _pack(self, place: Place, node: Node, packs: Sequence[Any]) -> list[str]:
        """The cards that are in no pile are, in a trick-taking game, those that have been played."""
        return step(
            "put_loose",
            place.value,
            "seat",
            self.source.part(place, ".loose", "counts", self._kinds(node, packs)),
        )

    def _secret(self, place: Place, node: Node, secrets: Sequence[Any]) -> list[str]:
        kinds, kind = self._kinds(node, secrets), self.source.variable()
        if len(kinds.labels) <= MOST_WORDS:
            known = emit(f"{self.source.part(place, '', 'flags', kinds)} + {kind}")
        else:
            known = emit(self.source.part(place, "", "counts"), f"float({kind} + 1)")
        is_set = emit(self.source.part(place, ".is_set", "flags"), f"float({place.value}.is_set)")
        return [f"{kind} = known_value({place.value}, seat)", *block(f"if {kind} >= 0", known), *is_set]

    # Collections

    def _set(self, place: Place, node: Node, sets: Sequence[Any]) -> list[str]:
        """A set's own order differs between engines and between processes, so its members are sorted."""
        members = [member for member in _items(sets) if member is not None]
        axis, source = self.axes.for_keys(node.item or _UNKNOWN, members), self.source
        flags = source.part(place, "", "counts" if axis.is_shared else "flags", axis)
        item, numbers, number = (source.variable() for _ in range(3))
        noting = source.numbering(item, axis, lambda found: [f"{numbers}.append({found})"])
        return [
            f"{numbers} = []",
            *block(f"for {item} in in_any_order({place.value})", noting),
            f"{numbers}.sort()",
            *block(f"for {number} in {numbers}", emit(f"{flags} + {number}")),
        ]

    def _map(self, place: Place, node: Node, maps: Sequence[Any]) -> list[str]:
        keys, of = [key for each in maps for key in each if key is not None], node.item or _UNKNOWN
        axis = (
            self.axes.seats()
            if node.kind is Kind.PER_SEAT
            else self.axes.for_keys(node.key or _UNKNOWN, keys)
        )
        is_full = not node.is_resized and {len(each) for each in maps} == {len(axis.labels)}
        if (
            not is_full
            and of.kind is not Kind.PILE
            and not any(issubclass(cls, collections.Counter) for cls in node.classes)
        ):
            of = replace(of, may_be_none=True)
        key, item = self.source.variable(), self.source.variable()
        body = self.source.numbering(
            key, axis, lambda row: self.value(place.inside(item, axis, row), of, _items(maps))
        )
        return block(f"for {key}, {item} in {place.value}.items()", body)

    def _list(self, place: Place, node: Node, lists: Sequence[Any]) -> list[str]:
        if node.kind is Kind.TUPLE:
            return self._tuple(place, node, lists)
        of, items, lengths = node.item or _UNKNOWN, _items(lists), set(map(len, lists))
        if any(cls.__name__ == "ndarray" for cls in node.classes):
            of = _UNKNOWN  # Its items are NumPy's own rows and numbers.
        is_fixed = len(lengths) == 1 and not node.is_resized and bool(items)
        if node.kind is Kind.PER_SEAT:
            axis = self.axes.seats()
        elif is_fixed and node.length is not None:
            axis = rows(max(lengths))
        elif is_fixed:
            axis = rows(max(lengths), is_shared=True)
        elif (
            not of.may_be_none
            and all(each is not None for each in items)
            and (kinds := self.axes.find(of, items))
        ):
            index, item = self.source.variable(), self.source.variable()
            loop = f"for {index}, {item} in enumerate({place.value})"
            strangers = self._strangers(replace(place, value=item, is_summed=True), of, items, kinds)
            return block(loop, self._in_order(place, kinds, index, item) + strangers) + self._size(place)
        else:
            longest = max(lengths, default=0)
            count = (
                max(_FEWEST_ROWS, longest + min(longest // 2, _MOST_SPARE_ROWS))
                if longest
                else _UNFORESEEN_ROWS
            )
            axis = rows(count, is_shared=True)
        return self._rows(place, of, items, axis)

    def _rows(self, place: Place, node: Node, items: Sequence[Any], axis: Axis) -> list[str]:
        """Observe each item of a sequence in the row for its place."""
        index, item = self.source.variable(), self.source.variable()
        body = self.source.numbering(
            index, axis, lambda row: self.value(place.inside(item, axis, row), node, items)
        )
        lines = block(f"for {index}, {item} in enumerate({place.value})", body)
        return lines + self._size(place) if axis.is_shared else lines

    def _in_order(self, place: Place, kinds: Axis, index: str, item: str) -> list[str]:
        """Observe a list of cards or the like as a face-up pile is, at any length."""
        counts, order = (self.source.part(place, suffix, "counts", kinds) for suffix in ("", ".order"))
        last = self.source.part(place, ".last", "flags", kinds)
        return self.source.numbering(
            item,
            kinds,
            lambda kind: [
                *emit(f"{counts} + {kind}"),
                *emit(f"{order} + {kind}", f"1 / ({index} + 1)"),
                *block(f"if {index} == len({place.value}) - 1", emit(f"{last} + {kind}")),
            ],
        )

    def _tuple(self, place: Place, node: Node, tuples: Sequence[Any]) -> list[str]:
        count, lines = len(node.fields), []
        for index, (name, of) in enumerate(node.fields.items()):
            field = place.field(name, self.source.variable())
            lines.append(f"{field.value} = {place.value}[{index}]")
            lines += self.value(field, of, [each[index] for each in tuples if len(each) == count])
        return block(f"if len({place.value}) == {count}", lines)

    # The author's own objects

    def _record(self, place: Place, node: Node, objects: Sequence[Any]) -> list[str]:
        source, classes = self.source, node.classes
        if objects and isinstance(objects[0], Viewable):
            return step(
                f"{source.constant(objects[0].encoder(source.layout, objects))}.write", place.value, "seat"
            )
        lines = []
        if len(classes) > 1:
            kinds = Axis(tuple(hyphenated(cls.__name__) for cls in classes))
            table, number = (
                source.constant({cls: index for index, cls in enumerate(classes)}),
                source.variable(),
            )
            lines = [f"{number} = {table}.get(type({place.value}), -1)"]
            lines += block(
                f"if {number} >= 0", emit(f"{source.part(place, '.type', 'flags', kinds)} + {number}")
            )
        if node.kind is not Kind.RECORD:
            # It points at an object that lies elsewhere, which its numbers and words tell apart from others.
            fields = self.survey.build.schema.record(classes[0]).fields
            node = Node(Kind.RECORD, fields={name: of for name, of in fields.items() if of.kind in _PLAIN})
            objects = [
                SimpleNamespace(**{name: getattr(each, name, None) for name in node.fields})
                for each in objects
            ]
        is_tuple = all(issubclass(cls, tuple) for cls in classes)
        certain = (
            set(node.fields) if is_tuple else surely_initialised(classes[0]) if len(classes) == 1 else set()
        )
        return lines + self._fields(place, node, objects, certain)


def _differ(values: Sequence[Any]) -> bool:
    """Whether plain values were seen to change, in some way that the schema did not follow."""
    return len({repr(value) for value in values if kind_of(type(value)) is not Kind.RECORD}) > 1


def _items(holders: Sequence[Any]) -> list[Any]:
    return [item for each in holders for item in (list(each) if is_array(each) else contents_of(each))]


def _sides(topology: Topology) -> tuple[list[str], dict[tuple[int, int], int]]:
    """Return the names of a cell's sides, and the side on which each neighbour lies."""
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
