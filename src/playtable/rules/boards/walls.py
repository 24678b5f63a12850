"""Walls between neighbouring cells, and the ways round them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from playtable.compiler.primitives import Bits, bit, has_bit
from playtable.errors import RulesError
from playtable.rules.boards.directions import Direction
from playtable.rules.boards.topology import Cell, Cells, Topology


class Walls:
    """The walls that stand on a topology; at first there are none. A wall blocks both ways."""

    topology: Topology
    # For each of the topology's shifts to a neighbour, the cells from which a wall blocks it.
    _blocked: list[Bits]

    def __init__(self, topology: Topology) -> None:
        self.topology = topology
        self._blocked = []
        for _ in topology._adjacent.shifts:
            self._blocked.append(0)

    def __repr__(self) -> str:
        return f"<Walls {{{', '.join(f'{first}|{second}' for first, second in self)}}}>"

    def __iter__(self) -> Iterator[tuple[Cell, Cell]]:
        """The two sides of each wall, the lower first."""
        blocked: Bits = 0
        for bits in self._blocked:
            blocked |= bits
        for first in Cells(self.topology, blocked):
            for second in first.neighbours:
                if first < second and has_bit(self._blocked[self._side(first, second)], first.index):
                    yield first, second

    def __len__(self) -> int:
        return sum(bits.bit_count() for bits in self._blocked) // 2

    @property
    def arrangement(self) -> tuple[object, ...]:
        """A hashable value that is equal for the same walls on the same topology."""
        return (self.topology, *self._blocked)

    def add(self, first: Cell, second: Cell) -> None:
        self._blocked[self._side(first, second)] |= bit(first.index)
        self._blocked[self._side(second, first)] |= bit(second.index)

    def remove(self, first: Cell, second: Cell) -> None:
        """Take down the wall between two neighbours, if there is one."""
        there, back = self._side(first, second), self._side(second, first)
        self._blocked[there] = self._blocked[there] & ~bit(first.index)
        self._blocked[back] = self._blocked[back] & ~bit(second.index)

    def between(self, first: Cell, second: Cell) -> bool:
        """Whether these are neighbours with a wall between them."""
        return second in first.neighbours - self.open_neighbours(first)

    def open_neighbours(self, cell: Cell) -> Cells:
        return Cells(self.topology, self._spread(bit(self.topology._index(cell))))

    def reachable(self, start: Cell, within: Cells | None = None) -> Cells:
        """`start`, and the cells that can be walked to from it, stepping only on `within` if given."""
        allowed = self._allowed(within)
        reached = bit(self.topology._index(start))
        front = reached
        while front:
            front = self._spread(front) & allowed & ~reached
            reached |= front
        return Cells(self.topology, reached)

    def is_connected(self, cells: Cells | None = None) -> bool:
        """Whether each of these cells, or of all, can be walked to from the others without leaving them."""
        part = Cells(self.topology, self._allowed(cells))
        return not part or part <= self.reachable(part.nth(0), part)

    def distance(self, start: Cell, goal: Cell, within: Cells | None = None) -> int | None:
        """The fewest steps from one cell to another, or None if there is no way."""
        allowed = self._allowed(within)
        target = self.topology._index(goal)
        reached = bit(self.topology._index(start))
        steps = 0
        while not has_bit(reached, target):
            front = self._spread(reached) & allowed & ~reached
            if not front:
                return None
            reached |= front
            steps += 1
        return steps

    def route(
        self, start: Cell, goal: Cell, prefer: Sequence[Direction] = (), within: Cells | None = None
    ) -> list[Cell] | None:
        """The cells stepped on along a shortest way, ending with `goal`, or None if there is no way.

        Where several steps are equally good it takes the first in `prefer`, or else the lowest cell.
        """
        steps = self.distance(start, goal, within)
        if steps is None:
            return None
        allowed = self._allowed(within)
        near_goal = [bit(goal.index)]  # Item n holds the cells at most n steps from the goal.
        while len(near_goal) < steps:
            near_goal.append(near_goal[-1] | self._spread(near_goal[-1]) & allowed)
        route: list[Cell] = []
        cell = start
        for left in range(steps - 1, -1, -1):
            closer = self.open_neighbours(cell) & Cells(self.topology, near_goal[left])
            cell = _preferred(cell, closer, prefer)
            route.append(cell)
        return route

    def _allowed(self, cells: Cells | None) -> Bits:
        return self.topology._all if cells is None else self.topology._bits(cells)

    def _spread(self, bits: Bits) -> Bits:
        moved: Bits = 0
        for side, shift in enumerate(self.topology._adjacent.shifts):
            moved |= shift.apply(bits & ~self._blocked[side])
        return moved

    def _side(self, source: Cell, target: Cell) -> int:
        offset = self.topology._index(target) - self.topology._index(source)
        for side, shift in enumerate(self.topology._adjacent.shifts):
            if shift.left - shift.right == offset and has_bit(shift.sources, source.index):
                return side
        raise RulesError(f"A wall stands between neighbours, and {source} is not next to {target}.")


def _preferred(cell: Cell, options: Cells, prefer: Sequence[Direction]) -> Cell:
    for direction in prefer:
        target = cell.step(direction)
        if target is not None and target in options:
            return target
    return options.nth(0)
