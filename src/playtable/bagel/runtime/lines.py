"""Searching a grid's rows, columns and diagonals for a sequence."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from playtable.bagel.runtime.entities import Entity
from playtable.bagel.runtime.kinds import Bank, Run
from playtable.bagel.runtime.surfaces import Surface
from playtable.bagel.runtime.sweeps import Segment, can_sweep, swept
from playtable.bagel.runtime.values import Value, list_of, references
from playtable.compiler.primitives import Bits, Constant, bit, has_bit, hot, rare
from playtable.rules.flow.plan import NONE

Lines = list[list[Entity]]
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
    filled: int = 0
    """If no match can take an empty cell, the fewest cells that one takes."""
    segments: tuple[Segment, ...] = ()
    """Its parts, if each accepts a set of cells that can be worked out."""


class Likeness(Constant):
    """The properties that all the cells of a match have in common. Only one that is watched saves time."""

    def __init__(self, bank: Bank, properties: Value) -> None:
        watched = [str(key) for key in bank.watched.items]
        self.layer = next((watched.index(str(key)) for key in properties.items if str(key) in watched), NONE)


def _is_filled_enough(cells: list[Entity], run: Run, fewest: int) -> bool:
    """Whether the run has so many cells in a row that hold something."""
    streak, place = 0, 0
    while streak < fewest and fewest - streak <= run.length - place:
        streak = streak + 1 if cells[run.first + place * run.step].children else 0
        place += 1
    return streak >= fewest


def _matches(
    cells: list[Entity], run: Run, pattern: Pattern, measure: Measure, index: int = NONE
) -> Iterator[tuple[int, int, int]]:
    """Given the `index` of a cell of the run, matches that start beyond it may be left out."""
    if not _is_filled_enough(cells, run, pattern.filled):
        return
    start, step = run.first, run.step
    for _ in range(2):
        is_found = False
        starts = run.length - pattern.room + 1
        if index != NONE and step != 0 and not pattern.is_single:
            starts = min(starts, (index - start) // step + 1)
        for place in range(starts):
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


def _changes_since_quiet(surface: Surface, pattern: Pattern) -> int:
    """How many changes there have been since the grid was known to have no match. 2 stands for more."""
    if 0 <= pattern.memory < len(surface.quiet_at):
        return surface.changes - surface.quiet_at[pattern.memory]
    return 2


def has_line(grid: Entity, pattern: Pattern, measure: Measure, likeness: Likeness | None = None) -> bool:
    surface = grid.surface
    if surface is None:
        return False
    news, layer = _changes_since_quiet(surface, pattern), NONE if likeness is None else likeness.layer
    return news > 0 and _has_new_line(grid.children, surface, news, pattern, measure, layer)


def _has_new_line(
    cells: list[Entity], surface: Surface, news: int, pattern: Pattern, measure: Measure, layer: int
) -> bool:
    among = surface.shape.every
    if news == 1 and among:
        among = bit(surface.last_changed)
    is_possible = layer == NONE or surface.may_have_run(layer, pattern.room, among)
    if is_possible and _search(cells, surface, news, pattern, measure):
        return True
    if pattern.memory != NONE:
        while len(surface.quiet_at) <= pattern.memory:
            surface.quiet_at.append(-2)
        surface.quiet_at[pattern.memory] = surface.changes
    return False


def _is_completed(cells: list[Entity], run: Run, index: int, pattern: Pattern, measure: Measure) -> bool:
    """Whether there is a match among the filled cells around one that has changed. Any new one is there."""
    low, high, length, step = index, index, 1, run.step
    while low != run.first and cells[low - step].children:
        low -= step
        length += 1
    while high != run.first + step * (run.length - 1) and cells[high + step].children:
        high += step
        length += 1
    for place in range(length - pattern.room + 1):
        if measure(cells, low + place * step, step, length - place) > 0:
            return True
        if measure(cells, high - place * step, -step, length - place) > 0:
            return True
    return False


def _search(cells: list[Entity], surface: Surface, news: int, pattern: Pattern, measure: Measure) -> bool:
    for run in surface.shape.runs_through[surface.last_changed] if news == 1 else surface.shape.runs:
        if news == 1 and pattern.filled == pattern.room:
            if run.length >= pattern.room and _is_completed(
                cells, run, surface.last_changed, pattern, measure
            ):
                return True
            continue
        for _ in _matches(cells, run, pattern, measure):
            return True
    return False


def in_line(cell: Entity, pattern: Pattern, measure: Measure) -> bool:
    grid = cell.parent
    if grid is None or grid.surface is None or (pattern.filled > 0 and not cell.children):
        return False
    surface, index = grid.surface, cell.kind.index
    news = _changes_since_quiet(surface, pattern)
    for way, run in enumerate(surface.shape.runs_through[index]):
        if news > 1 or (news == 1 and run is surface.shape.runs_through[surface.last_changed][way]):
            for start, step, taken in _matches(grid.children, run, pattern, measure, index):
                if _includes(index, start, step, taken):
                    return True
    return False


@hot
def in_lines(surface: Surface, pattern: Pattern, measure: Measure, accepted: list[Bits]) -> Bits:
    """Return the cells for which `in_line` holds, given those that each of the pattern's segments accepts."""
    if can_sweep(surface, pattern.segments):
        return swept(surface, pattern.segments, accepted).cells
    return _in_lines_one_by_one(surface, pattern, measure)


@rare
def _in_lines_one_by_one(surface: Surface, pattern: Pattern, measure: Measure) -> Bits:
    found: Bits = 0
    for index, cell in enumerate(surface.cells):
        if in_line(cell, pattern, measure):
            found |= bit(index)
    return found


def swept_matches_of(
    subject: Entity, pattern: Pattern, measure: Measure, accepting: Callable[[Surface], list[Bits]]
) -> Lines:
    """As `matches_of`, but for a cell it measures only from where a match is known to start."""
    grid, index = subject.parent, subject.kind.index
    surface = None if grid is None or index == NONE else grid.surface
    if surface is None or not can_sweep(surface, pattern.segments):
        return matches_of(subject, pattern, measure)
    by_way, cells = swept(surface, pattern.segments, accepting(surface)).starts, surface.cells
    found: Lines = []
    for way, everywhere in enumerate(by_way):
        run = surface.shape.runs_through[index][way >> 1]
        if starts := everywhere & run.cells:
            start, step = run.first, run.step
            if way & 1:
                start, step = start + (run.length - 1) * step, -step
            for place in range(run.length):
                first = start + place * step
                if has_bit(starts, first) and (index - first) * step >= 0:
                    taken = measure(cells, first, step, run.length - place)
                    if _includes(index, first, step, taken):
                        found.append([cells[first + each * step] for each in range(taken)])
    return found


def matches_of(subject: Entity, pattern: Pattern, measure: Measure) -> Lines:
    """Every match on a grid, or every one that includes a cell."""
    index = subject.kind.index
    grid = subject if index == NONE else subject.parent
    found: Lines = []
    if grid is not None and grid.surface is not None:
        shape, cells = grid.surface.shape, grid.children
        for run in shape.runs if index == NONE else shape.runs_through[index]:
            for start, step, taken in _matches(cells, run, pattern, measure, index):
                if index == NONE or _includes(index, start, step, taken):
                    found.append([cells[start + place * step] for place in range(taken)])
    return found


def lines_of(subject: Entity, pattern: Pattern, measure: Measure) -> Value:
    """As `matches_of`, but as a value."""
    return boxed_lines(matches_of(subject, pattern, measure))


def boxed_lines(lines: Lines) -> Value:
    return list_of([references(line) for line in lines])


def cells_in(lines: Lines) -> list[Entity]:
    return [cell for line in lines for cell in line]


def contents_in(lines: Lines) -> list[Entity]:
    return [entity for line in lines for cell in line for entity in cell.children]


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
