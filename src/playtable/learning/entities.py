"""Finding a game's entities: the cells, cards, seats and items of lists that the network treats alike.

They come from the axes of the observation and from the arguments of the moves. A wrong guess costs only time,
since every feature and every key also has weights of its own.
"""

from __future__ import annotations

import collections
import itertools
import math
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final, Literal, TypeAlias

import numpy as np

from playtable.learning.keys import Argument, Block
from playtable.learning.network import MOST_ENTITIES, MOST_KINDS, MOST_MENTIONS
from playtable.rules.boards import Topology
from playtable.rules.schema.features import Labels, Part, numbered, seat_labels

Form: TypeAlias = Literal["places", "rows", "names", "seats"]

_FEWEST: Final = 3
"""Of the entities of a kind, and of the parts that make a list's items worth treating as entities."""
_FARTHEST: Final = 3
_MOST_PAIRS: Final = 1 << 16


@dataclass(eq=False)
class Kind:
    """Entities that share their weights."""

    name: str
    form: Form
    labels: Labels
    shape: tuple[int, ...] = ()
    """That of a board, if its cells lie on a grid."""
    links: Sequence[Sequence[int]] = ()
    """Otherwise, the neighbours of each of a board's cells."""
    first: int = -1
    """The number of its first entity, once it is in use."""
    _places: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        self._places = {_plain(label): place for place, label in enumerate(self.labels)}
        if len(self.shape) == 2 and self.labels[0] == "0 0":
            # Moves may name the cells of a list of lists as a spreadsheet does.
            for row, (column, letter) in itertools.product(
                range(self.shape[0]), enumerate(string.ascii_lowercase[: self.shape[1]])
            ):
                self._places[f"{letter}{row + 1}"] = row * self.shape[1] + column

    def find(self, labels: Sequence[str]) -> list[tuple[int, str]] | None:
        """Return the place that each label names or -1, with the rest of the label, if most name one."""
        found = [self._find(label) for label in labels]
        count = len({place for place, _ in found} - {-1})
        return found if count >= max(_FEWEST, min(len(labels), len(self.labels)) / 2) else None

    def _find(self, label: str) -> tuple[int, str]:
        (first, _, tail), (head, _, last) = label.partition(" "), label.rpartition(" ")
        for name, rest in (label, ""), (head, last), (tail, first):
            if (place := self._places.get(_plain(name))) is not None:
                return place, rest
        return -1, ""

    def rings(self) -> list[list[tuple[int, ...]]]:
        """Return the offsets on a grid that are equally far, nearest first. The farthest lie in lines."""
        by_length = collections.defaultdict(list)
        for offset in itertools.product(range(-_FARTHEST, _FARTHEST + 1), repeat=len(self.shape)):
            steps = set(map(abs, offset)) - {0}
            if _FARTHEST not in steps or len(steps) == 1:
                by_length[sum(step * step for step in offset)].append(offset)
        return [by_length[length] for length in sorted(by_length)][:9] if not self.links else [[(0,)], [(1,)]]

    def neighbours(self) -> Iterator[list[tuple[int, int]]]:
        """Yield for each entity those that its features may reach, each after the rank of its offset."""
        offsets = [offset for ring in self.rings() for offset in ring]
        spots = {spot: place for place, spot in enumerate(itertools.product(*map(range, self.shape)))}
        for spot in spots if self.shape else ():
            reached = (tuple(map(sum, zip(spot, offset, strict=True))) for offset in offsets)
            yield [(rank, spots[other]) for rank, other in enumerate(reached) if other in spots]
        for place in range(0 if self.shape else len(self.labels)):
            yield [(0, place), *((1, other) for other in (self.links[place] if self.links else ()))]


@dataclass(frozen=True)
class Slot:
    """An argument, or a pair of coordinates, that names an entity."""

    name: str
    argument: Argument
    kind: Kind
    places: list[int]
    """For each digit, or -1."""


@dataclass(frozen=True)
class _Axis:
    labels: Labels
    shape: tuple[int, ...]
    form: Form


class Entities:
    """The kinds of entity in a game, the entity and the channel of each feature, and what the actions name.

    A *channel* is a feature without its entity, such as `board[*, me]`. A *holder* is an object with a cell
    among its attributes, and its other features belong to that cell.
    """

    def __init__(
        self, parts: Sequence[Part], blocks: Sequence[Block], topologies: Sequence[Topology], players: int
    ) -> None:
        self.kinds: list[Kind] = []
        self.count = self.holders = 0
        self.channels: list[tuple[str, Kind]] = []
        size = parts[-1].stop
        self.entity_of, self.channel_of, self.holder_of = np.full((3, size), -1, np.int64)
        self._players, self._topologies = players, topologies
        self._axes = {part: self._axes_of(part) for part in parts}
        self._lists: dict[object, Kind] = {}
        self._channel_numbers: dict[str, int] = {}
        self._find_boards({each.size for block in blocks for each in block.arguments if each.is_number})
        self._carried = self._find_holders()
        self._find_lists()
        self.slots = {block.numbers: list(self._slots_of(block))[:MOST_MENTIONS] for block in blocks}
        for part in parts:
            self._attach(part)

    def _axes_of(self, part: Part) -> list[_Axis]:
        axes, sizes = [], list(part.shape)
        for place, labels in enumerate(part.axes):
            shape = [sizes.pop(0)]
            while math.prod(shape) < len(labels):
                shape.append(sizes.pop(0))
            is_rows = labels == numbered(len(labels)) and not (part.labels and place == len(part.axes) - 1)
            form: Form = "places" if len(shape) > 1 else "rows" if is_rows else "names"
            axes.append(
                _Axis(labels, tuple(shape), "seats" if labels == seat_labels(self._players) else form)
            )
        return axes

    def _use(self, kind: Kind) -> bool:
        """Number a kind's entities if there is room, and return whether it is in use."""
        if kind.first < 0 and len(self.kinds) < MOST_KINDS and self.count + len(kind.labels) <= MOST_ENTITIES:
            kind.first, self.count = self.count, self.count + len(kind.labels)
            self.kinds.append(kind)
        return kind.first >= 0

    def _match(self, labels: Sequence[str], form: Form) -> tuple[Kind, list[tuple[int, str]]] | None:
        matches = ((kind, kind.find(labels)) for kind in self.kinds if kind.form == form)
        return next(((kind, found) for kind, found in matches if found), None)

    # Kinds

    def _find_boards(self, sizes: set[int]) -> None:
        """A board is a plane, a graph, a list of lists, or a list that an argument of a square size fits."""
        squares = sorted(size for size in sizes if math.isqrt(size) ** 2 == size > 16)
        lone = {axes[0].labels for part, axes in self._axes.items() if len(axes) == 1 and "." in part.name}
        for part, axes in self._axes.items():
            forms = [axis.form for axis in axes]
            if forms[:2] == ["rows", "rows"] and axes[0].labels not in lone:
                shape = len(axes[0].labels), len(axes[1].labels)
                labels = tuple(map(" ".join, itertools.product(axes[0].labels, axes[1].labels)))
                if min(shape) >= _FEWEST:
                    axes[:2] = [_Axis(labels, shape, "places")]
            elif forms[:1] == ["rows"]:
                for size in (size for size in squares if size <= len(axes[0].labels) <= 1.5 * size):
                    axes[0] = _Axis(axes[0].labels, (math.isqrt(size),) * 2, "places")
            for axis in axes:
                graph = next((each for each in self._topologies if _names(each) == set(axis.labels)), None)
                if (axis.form == "places" or graph) and not self._match(axis.labels, "places"):
                    labels = axis.labels[: math.prod(axis.shape)]
                    kind = Kind(part.name, "places", labels, axis.shape if axis.form == "places" else ())
                    if graph and not kind.shape:
                        cells = map(graph.named, axis.labels)
                        kind.links = [
                            [axis.labels.index(near.name) for near in cell.neighbours] for cell in cells
                        ]
                    self._use(kind)

    def _board_of(self, part: Part) -> tuple[int, Kind, list[tuple[int, str]]] | None:
        for place, axis in enumerate(self._axes[part]):
            if axis.form in ("places", "names") and (match := self._match(axis.labels, "places")):
                return place, *match
        return None

    def _find_holders(self) -> dict[Part, tuple[int, int, Kind]]:
        """Return for each part that a holder carries: its first holder, its count of axes, and the board."""
        carried: dict[Part, tuple[int, int, Kind]] = {}
        boards, owners = {part: self._board_of(part) for part in self._axes}, set()
        for part, board in boards.items():
            owner, leading = part.name.rpartition(".")[0], self._axes[part][:-1]
            if not (board and owner and 0 < len(leading) == board[0]) or owner in owners:
                continue
            owners.add(owner)
            for other, axes in self._axes.items():
                if (
                    other.name.startswith(f"{owner}.")
                    and axes[: len(leading)] == leading
                    and not boards[other]
                ):
                    carried.setdefault(other, (self.holders, len(leading), board[1]))
            holders = np.arange(part.stop - part.start) // len(board[2])
            self.holder_of[part.start : part.stop] = self.holders + holders
            self.holders += int(holders[-1]) + 1
        return carried

    def _lists_of(self, part: Part) -> list[Kind]:
        """Return the kind of a part's rows, or one for each seat. Lists of a length are taken as parallel."""
        axes = self._axes[part]
        forms = [axis.form for axis in axes]
        if part in self._carried or "places" in forms:
            return []
        if forms[:2] == ["seats", "rows"]:
            wanted: list[tuple[object, str]] = [(seat, f"{part.name}[{seat}]") for seat in axes[0].labels]
        elif forms[:1] == ["rows"]:
            wanted = [(axes[0].shape, part.name)]
        else:
            return []
        labels = axes[forms.index("rows")].labels
        return [self._lists.setdefault(key, Kind(name, "rows", labels)) for key, name in wanted]

    def _find_lists(self) -> None:
        counts = collections.Counter(kind for part in self._axes for kind in self._lists_of(part))
        for kind, count in counts.items():
            if min(count, len(kind.labels)) >= _FEWEST:
                self._use(kind)

    # What the actions name

    def _slots_of(self, block: Block) -> Iterator[Slot]:
        paired: set[Argument] = set()
        for first, second in itertools.pairwise(block.arguments):
            size = first.size * second.size
            if first.is_number and second.is_number and first not in paired and size <= _MOST_PAIRS:
                pairs = list(itertools.product(first.labels, second.labels))
                # A list of lists may be indexed either way round.
                for name, order in (first.name, 1), (second.name, -1):
                    match = self._match([" ".join(pair[::order]) for pair in pairs], "places")
                    if match and len(pairs) == size and not any(rest for _, rest in match[1]):
                        paired |= {first, second}
                        whole = Argument(name, second.stride, size, ())
                        yield Slot(f"{block.title} {name}", whole, match[0], [place for place, _ in match[1]])
                        if match[0].labels[0] != "0 0":
                            break
        for argument in block.arguments:
            if argument not in paired and _FEWEST <= argument.size == len(argument.labels):
                for kind, places in self._named_by(argument):
                    yield Slot(f"{block.title} {argument.name} in {kind.name}", argument, kind, places)

    def _named_by(self, argument: Argument) -> Iterator[tuple[Kind, list[int]]]:
        labels, digits = argument.labels, range(argument.size)
        match = self._match(labels, "places")
        if match and (not argument.is_number or len(match[0].labels) == argument.size):
            yield match[0], [place for place, _ in match[1]]
        elif argument.is_number:
            for kind in self._lists.values() if labels[0] in ("0", "1") else ():
                if 0 <= len(kind.labels) - argument.size <= max(5, argument.size // 2) and self._use(kind):
                    yield kind, list(digits)
        elif argument.is_seat:
            seats = self._lists.setdefault("seats", Kind("seats", "seats", seat_labels(self._players)))
            if self._use(seats):
                yield seats, [digit if digit < self._players else -1 for digit in digits]
        else:
            if not self._match(labels, "names"):
                kind = Kind(argument.name, "names", labels)
                if any(kind.find(axis.labels) for axes in self._axes.values() for axis in axes):
                    self._use(kind)
            if match := self._match(labels, "names"):
                yield match[0], [place for place, _ in match[1]]

    # Features

    def _attach(self, part: Part) -> None:
        axes, kinds = self._axes[part], self._lists_of(part)
        seats = self._lists.get("seats")
        named = ((place, self._match(axis.labels, "names")) for place, axis in enumerate(axes))
        found = self._board_of(part)
        if not (found or part in self._carried or any(kind.first >= 0 for kind in kinds)):
            found = next(((place, *match) for place, match in named if match), None)
        if not (found or kinds or part in self._carried or (seats and axes and axes[0].form == "seats")):
            return
        spots = itertools.product(*(range(len(axis.labels)) for axis in axes))
        for feature, spot in enumerate(spots, part.start):
            words = [axis.labels[digit] for axis, digit in zip(axes, spot, strict=True)]
            if found:
                at, kind, places = found
                place, rest = places[spot[at]]
                words = [f"*{rest}" if _plain(word) == _plain(words[at]) else word for word in words]
            elif part in self._carried:
                first, count, kind = self._carried[part]
                holder = np.ravel_multi_index(spot[:count], [len(axis.labels) for axis in axes[:count]])
                self.entity_of[feature], place = -2 - first - holder, 0
                words[:count] = ["*" if axes[at].form == "rows" else words[at] for at in range(count)]
            else:
                at = int(len(kinds) > 0 and axes[0].form == "seats")
                kind = kinds[spot[0] * at] if kinds else self._lists["seats"]
                place, words[at] = spot[at], "*"
            if kind.first >= 0 and 0 <= place < len(kind.labels):
                if part not in self._carried:
                    self.entity_of[feature] = kind.first + place
                self.channel_of[feature] = self._channel(f"{part.name}[{', '.join(words)}]", kind)

    def _channel(self, name: str, kind: Kind) -> int:
        if name not in self._channel_numbers:
            self._channel_numbers[name] = len(self.channels)
            self.channels.append((name, kind))
        return self._channel_numbers[name]


def _plain(label: str) -> str:
    return label.casefold().replace("_", "-").replace(" ", "-") if label[-1:].isalpha() else label.casefold()


def _names(topology: Topology) -> set[str]:
    return {cell.name for cell in topology.cells}
