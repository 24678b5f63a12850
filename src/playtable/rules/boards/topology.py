"""A board's shape, its cells, and sets of them. The three refer to each other, so they share a file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

from playtable.compiler.primitives import (
    Bits,
    Constant,
    bit,
    bounded,
    burn,
    has_bit,
    in_any_order,
    lowest_bit,
    nth_bit,
    ordinal,
    without_lowest_bit,
)
from playtable.errors import RulesError, UsageError, suggest
from playtable.rules.boards.directions import Direction
from playtable.rules.boards.indexes import index_names, index_points, slices_by
from playtable.rules.boards.lines import LineTable
from playtable.rules.boards.shifts import NOWHERE, WORD, Axis, Heading, Leap, Shift, may_have_run

MAX_CELLS: Final = 4096
_UNLISTED: Final = -2

Point: TypeAlias = tuple[int, int, int]
LinesByKind: TypeAlias = Mapping[str, Iterable[Iterable[str | Sequence[int]]]]
"""For each kind of line, its lines; for each line, its cells' names or coordinates."""


class Topology(Constant):
    """The shape of a board: its cells and how they join. Make one through a subclass such as `Grid`."""

    size: int
    width: int
    """One more than the greatest x. `height` and `layers` are the same for y and z."""
    height: int
    layers: int
    directions: tuple[Direction, ...]
    lines: tuple[Line, ...]

    _all: Bits
    _names: tuple[str, ...]
    _by_name: dict[str, int]
    _points: tuple[Point, ...]
    _by_point: tuple[int, ...]
    _columns: tuple[Bits, ...]
    _rows: tuple[Bits, ...]
    _layers: tuple[Bits, ...]
    _headings: tuple[Heading, ...]
    _shifts: tuple[Shift | None, ...]
    """For each heading, its step if that is one shift. A direction chosen in play then needs no loop."""
    _has_single_shifts: bool
    _steps: tuple[int, ...]
    """On a small board, the headings' targets end to end."""
    _axes: tuple[Axis, ...]
    _adjacent: Leap
    _neighbours: tuple[Bits, ...]
    _line_table: LineTable

    def __init__(
        self,
        names: Sequence[str],
        points: Sequence[Point],
        steps: Mapping[Direction, Sequence[int]],
        joins: Iterable[tuple[int, int]],
        lines: LinesByKind | None,
    ) -> None:
        """`steps` holds the index that each cell steps to, and `joins` the neighbours, both ways round."""
        self.size = len(names)
        self._all = (1 << self.size) - 1
        self._names = tuple(names)
        self._by_name = index_names(names)

        self._points = tuple(points)
        self._columns, self._rows, self._layers = (slices_by(values) for values in zip(*points, strict=True))
        self.width, self.height, self.layers = len(self._columns), len(self._rows), len(self._layers)
        self._by_point = index_points(points, self.width, self.height, self.layers)

        self.directions = tuple(steps)
        self._headings = tuple(Heading.along(steps.get(direction, ())) for direction in Direction)
        leaps = [heading.step.shifts for heading in self._headings]
        self._shifts = tuple(shifts[0] if len(shifts) == 1 else None for shifts in leaps)
        self._has_single_shifts = all(len(shifts) <= 1 for shifts in leaps)
        pairs = zip(self._headings[::2], self._headings[1::2], strict=True)
        self._axes = tuple(Axis(forward, backward) for forward, backward in pairs if forward.targets)
        self._adjacent = Leap.between(joins)
        tabled = range(self.size if self.size <= WORD else 0)
        self._steps = tuple(
            heading.targets[index] if heading.targets else _UNLISTED
            for heading in self._headings
            for index in tabled
        )
        self._neighbours = tuple(self._adjacent.apply(bit(index)) for index in tabled)

        self.lines = tuple(
            self._line(kind, places) for kind, group in (lines or {}).items() for places in group
        )
        self._line_table = LineTable.of([[cell.index for cell in line] for line in self.lines], self.size)

    def _line(self, kind: str, places: Iterable[str | Sequence[int]]) -> Line:
        try:
            cells = tuple(self.named(at) if isinstance(at, str) else self.at(*at) for at in places)
        except (UsageError, IndexError) as error:
            raise UsageError(f'In a line of kind "{kind}": {error}') from None
        if not cells:
            raise UsageError(f'A line of kind "{kind}" has no cells. Leave it out.')
        return Line(kind, cells)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.size} cells>"

    @property
    def cells(self) -> Cells:
        return Cells(self, self._all)

    @property
    def no_cells(self) -> Cells:
        return Cells(self, 0)

    def cell(self, index: int) -> Cell:
        if index < 0 or index >= self.size:
            raise IndexError(f"There is no cell number {index}. They run from 0 to {self.size - 1}.")
        return Cell(self, index)

    def find(self, x: int, y: int, z: int = 0) -> Cell | None:
        """The cell with these coordinates, or None if they are off the board."""
        if not (0 <= x < self.width and 0 <= y < self.height and 0 <= z < self.layers):
            return None
        index = self._by_point[(z * self.height + y) * self.width + x]
        return None if index == NOWHERE else Cell(self, index)

    def at(self, x: int, y: int, z: int = 0) -> Cell:
        """The cell with these coordinates, which must be on the board."""
        cell = self.find(x, y, z)
        if cell is None:
            raise IndexError(f"There is no cell at ({x}, {y}, {z}). Coordinates count from 0.")
        return cell

    def named(self, name: str) -> Cell:
        """The cell with this name, which may also be all in upper or lower case."""
        if name not in self._by_name:
            raise UsageError(f'There is no cell "{name}". {suggest(name, self._names)}')
        return Cell(self, self._by_name[name])

    def select(self, cells: Iterable[Cell]) -> Cells:
        """These cells as a set."""
        bits: Bits = 0
        for cell in in_any_order(cells):
            bits |= bit(self._index(cell))
        return Cells(self, bits)

    def column(self, x: int) -> Cells:
        """The cells with this x. As in a list, -1 is the last."""
        return Cells(self, self._columns[x])

    def row(self, y: int) -> Cells:
        """The cells with this y. As in a list, -1 is the last."""
        return Cells(self, self._rows[y])

    def layer(self, z: int) -> Cells:
        """The cells with this z. As in a list, -1 is the last."""
        return Cells(self, self._layers[z])

    def edge(self, direction: Direction) -> Cells:
        """The cells from which a step in this direction leaves the board."""
        return self.cells - self.cells.shifted(direction.opposite)

    def _heading(self, direction: Direction) -> Heading:
        heading = self._headings[ordinal(direction)]
        if len(heading.targets) == 0:
            raise RulesError(
                f"{self!r} has no direction {direction.name}. "
                f"It has {', '.join(known.name for known in self.directions) or 'only neighbours'}."
            )
        return heading

    def _index(self, cell: Cell) -> int:
        if cell.topology is not self:
            raise RulesError(f"Cell {cell} belongs to {cell.topology!r}, not to this {self!r}. {_SHARE_ONE}")
        return cell.index

    def _bits(self, cells: Cells) -> Bits:
        if cells.topology is not self:
            raise RulesError(f"These cells belong to {cells.topology!r}, not to this {self!r}. {_SHARE_ONE}")
        return cells.bits


_SHARE_ONE: Final = "Boards that share cells must be given the same topology object."


@dataclass(frozen=True, slots=True)
class Cell:
    """One place on a board. Cells sort by index, and `str(cell)` is its name."""

    topology: Topology
    index: int

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Cell {self.name}>"

    def __lt__(self, other: Cell) -> bool:
        return self.index < self.topology._index(other)

    def __le__(self, other: Cell) -> bool:
        return self.index <= self.topology._index(other)

    def __gt__(self, other: Cell) -> bool:
        return self.index > self.topology._index(other)

    def __ge__(self, other: Cell) -> bool:
        return self.index >= self.topology._index(other)

    @property
    def name(self) -> str:
        return self.topology._names[self.index]

    @property
    def coordinates(self) -> tuple[int, int, int]:
        return self.topology._points[self.index]

    @property
    def x(self) -> int:
        return self.coordinates[0]

    @property
    def y(self) -> int:
        return self.coordinates[1]

    @property
    def z(self) -> int:
        return self.coordinates[2]

    @property
    def neighbours(self) -> Cells:
        topology = self.topology
        if topology.size <= WORD:
            return Cells(topology, topology._neighbours[self.index])
        return Cells(topology, topology._adjacent.apply(bit(self.index)))

    def step(self, direction: Direction) -> Cell | None:
        """The next cell in this direction, or None at the edge."""
        topology = self.topology
        if topology.size > WORD:
            index = topology._heading(direction).targets[self.index]
            return None if index == NOWHERE else Cell(topology, index)
        index = topology._steps[ordinal(direction) * topology.size + self.index]
        if index >= 0:
            return Cell(topology, index)
        if index == _UNLISTED:
            topology._heading(direction)  # This raises.
        return None

    def ray(self, direction: Direction) -> Iterator[Cell]:
        """The cells beyond this one, nearest first, up to the edge or once round a ring."""
        targets = self.topology._heading(direction).targets
        index = targets[self.index]
        while index != NOWHERE and index != self.index:
            yield Cell(self.topology, index)
            index = targets[index]


@dataclass(frozen=True, slots=True)
class Cells:
    """An immutable set of cells of one topology, which iterates in ascending order."""

    topology: Topology
    bits: Bits

    def __str__(self) -> str:
        return ", ".join(cell.name for cell in self)

    def __repr__(self) -> str:
        return f"<Cells {{{self}}}>"

    @bounded
    def __iter__(self) -> Iterator[Cell]:
        bits = self.bits
        burn(bits.bit_count())
        while bits:
            yield Cell(self.topology, lowest_bit(bits))
            bits = without_lowest_bit(bits)

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __contains__(self, cell: Cell | None) -> bool:
        """None is in no set, so that `cell.step(UP) in cells` needs no test for the edge."""
        # The mask changes no index. It shows that none is negative, so the test compiles without a branch.
        return cell is not None and has_bit(self.bits, self.topology._index(cell) & MAX_CELLS - 1)

    def __and__(self, other: Cells) -> Cells:
        return Cells(self.topology, self.bits & self.topology._bits(other))

    def __or__(self, other: Cells) -> Cells:
        return Cells(self.topology, self.bits | self.topology._bits(other))

    def __xor__(self, other: Cells) -> Cells:
        return Cells(self.topology, self.bits ^ self.topology._bits(other))

    def __sub__(self, other: Cells) -> Cells:
        return Cells(self.topology, self.bits & ~self.topology._bits(other))

    def __le__(self, other: Cells) -> bool:
        return not self - other

    def __ge__(self, other: Cells) -> bool:
        return not other - self

    def plus(self, cell: Cell) -> Cells:
        return Cells(self.topology, self.bits | bit(self.topology._index(cell)))

    def minus(self, cell: Cell) -> Cells:
        return Cells(self.topology, self.bits & ~bit(self.topology._index(cell)))

    def nth(self, n: int) -> Cell:
        """The cell that has `n` others before it."""
        index = nth_bit(self.bits, n)
        if index < 0:
            raise IndexError(f"There is no cell number {n} in a set of {len(self)}. They count from 0.")
        return Cell(self.topology, index)

    def where(self, test: Callable[[Cell], bool]) -> Cells:
        return self.topology.select(cell for cell in self if test(cell))

    @property
    def neighbours(self) -> Cells:
        """The cells outside this set that are next to it."""
        return Cells(self.topology, self.topology._adjacent.apply(self.bits) & ~self.bits)

    def pairs(self) -> Iterator[tuple[Cell, Cell]]:
        """Each two neighbours within this set, once, the lower first."""
        for cell in self:
            for other in cell.neighbours & self:
                if cell < other:
                    yield cell, other

    def shifted(self, direction: Direction) -> Cells:
        """Every cell moved one step. Those that leave the board are lost."""
        topology = self.topology
        if topology._has_single_shifts and (shift := topology._shifts[ordinal(direction)]) is not None:
            return Cells(topology, shift.apply(self.bits))
        heading = topology._heading(direction)
        return Cells(topology, 0 if topology._has_single_shifts else heading.step.apply(self.bits))

    def slide(self, direction: Direction, through: Cells) -> Cells:
        """The cells of `through` that these reach in one or more steps without leaving it."""
        heading = self.topology._heading(direction)
        free = self.topology._bits(through)
        return Cells(self.topology, heading.slide(heading.step.apply(self.bits) & free, free))

    def flood(self, start: Cell) -> Cells:
        """The part of this set that is joined to `start` through neighbours; empty if it lacks `start`."""
        reached = bit(self.topology._index(start)) & self.bits
        front = reached
        while front:
            front = self.topology._adjacent.apply(front) & self.bits & ~reached
            reached |= front
        return Cells(self.topology, reached)

    def line_through(self, cell: Cell, length: int) -> Cells:
        """Every unbroken straight run of at least `length` of these cells that includes `cell`."""
        topology = self.topology
        index = topology._index(cell)
        found: Bits = 0
        if may_have_run(topology._axes, topology.size, self.bits, index, length):
            for axis in topology._axes:
                run = axis.run_through(index, self.bits)
                found |= run if run.bit_count() >= length else 0
        return Cells(topology, found)

    def flanking(self, others: Cells) -> Cells:
        """The cells that have a straight run of `others` between them and one of these."""
        between = self.topology._bits(others)
        found: Bits = 0
        for axis in self.topology._axes:
            found |= axis.forward.beyond_runs(self.bits, between)
            found |= axis.backward.beyond_runs(self.bits, between)
        return Cells(self.topology, found & ~between & ~self.bits)

    def flanked(self, cell: Cell, others: Cells) -> Cells:
        """The straight runs of `others` that lie between `cell` and one of these."""
        start = bit(self.topology._index(cell))
        ends = self.bits & ~start
        between = self.topology._bits(others) & ~self.bits
        found: Bits = 0
        for axis in self.topology._axes:
            found |= axis.forward.closed_run(start, between, ends)
            found |= axis.backward.closed_run(start, between, ends)
        return Cells(self.topology, found & ~start)


@dataclass(frozen=True, slots=True)
class Line:
    """One of a topology's named lines, with its cells in the order given."""

    kind: str
    cells: tuple[Cell, ...]

    def __iter__(self) -> Iterator[Cell]:
        yield from self.cells

    def __str__(self) -> str:
        return f"{self.kind} ({', '.join(cell.name for cell in self.cells)})"
