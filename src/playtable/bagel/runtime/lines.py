"""Searching a grid's rows, columns and diagonals for a sequence."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from playtable.bagel.runtime.entities import Entity
from playtable.bagel.runtime.kinds import Run
from playtable.bagel.runtime.values import Value, list_of, references
from playtable.compiler.primitives import Constant
from playtable.rules.plan import NONE

Measure = Callable[[list[Entity], int, int, int], int]
"""Given the cells, a start, a step and how many cells lie that way: how many the match takes, or 0."""


@dataclass(frozen=True, eq=False)
class Pattern(Constant):
    room: int
    """How many cells must lie ahead of a start."""
    is_single: bool
    """Whether there is only one segment."""
    memory: int = NONE
    """If a match depends only on what lies in its cells, a number of its own, from 0."""


def _matches(
    cells: list[Entity], run: Run, pattern: Pattern, measure: Measure
) -> Iterator[tuple[int, int, int]]:
    start, step = run.first, run.step
    for _ in range(2):
        is_found = False
        for place in range(run.length - pattern.room + 1):
            taken = measure(cells, start + place * step, step, run.length - place)
            if taken > 0:
                is_found = True
                yield start + place * step, step, taken
        if is_found and pattern.is_single:
            return
        start, step = start + (run.length - 1) * step, -step


def _includes(index: int, start: int, step: int, taken: int) -> bool:
    """`index` is known to be on the match's line."""
    end = start + step * (taken - 1)
    return min(start, end) <= index <= max(start, end)


def has_line(grid: Entity, pattern: Pattern, measure: Measure) -> bool:
    surface = grid.surface
    if surface is None:
        return False
    runs = surface.shape.runs
    if pattern.memory != NONE:
        while len(surface.quiet_at) <= pattern.memory:
            surface.quiet_at.append(-2)
        news = surface.changes - surface.quiet_at[pattern.memory]
        if news == 0:
            return False
        if news == 1:
            runs = surface.shape.runs_through[surface.last_changed]
    for run in runs:
        for _ in _matches(grid.children, run, pattern, measure):
            return True
    if pattern.memory != NONE:
        surface.quiet_at[pattern.memory] = surface.changes
    return False


def in_line(cell: Entity, pattern: Pattern, measure: Measure) -> bool:
    grid = cell.parent
    if grid is not None and grid.surface is not None:
        for run in grid.surface.shape.runs_through[cell.kind.index]:
            for start, step, taken in _matches(grid.children, run, pattern, measure):
                if _includes(cell.kind.index, start, step, taken):
                    return True
    return False


def lines_of(subject: Entity, pattern: Pattern, measure: Measure) -> Value:
    """Every match on a grid, or every one that includes a cell."""
    index = subject.kind.index
    grid = subject if index == NONE else subject.parent
    found: list[Value] = []
    if grid is not None and grid.surface is not None:
        shape, cells = grid.surface.shape, grid.children
        for run in shape.runs if index == NONE else shape.runs_through[index]:
            for start, step, taken in _matches(cells, run, pattern, measure):
                if index == NONE or _includes(index, start, step, taken):
                    found.append(references([cells[start + place * step] for place in range(taken)]))
    return list_of(found)


def holds_same(
    cell: Entity, properties: Value, cells: list[Entity], start: int, step: int, count: int
) -> bool:
    """Whether the cell holds an entity that each of `count` cells from `start` holds one like."""
    for entity in cell.children:
        place = 0
        while place < count and any(
            other.is_like(entity, properties) for other in cells[start + place * step].children
        ):
            place += 1
        if place == count:
            return True
    return False
