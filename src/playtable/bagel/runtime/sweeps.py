"""Matching a sequence from every cell of a grid at once, given the set of cells that each segment accepts."""

from __future__ import annotations

from dataclasses import dataclass

from playtable.bagel.runtime.surfaces import Surface
from playtable.compiler.primitives import Bits, Constant, hot
from playtable.rules.boards.shifts import Shift
from playtable.rules.flow.plan import NONE


@dataclass(frozen=True, eq=False)
class Segment(Constant):
    """A part of a sequence that takes at least one cell."""

    least: int
    is_open: bool = False
    """Whether it goes on to take all the cells that it can."""
    layer: int = NONE
    """The attribute in which what its cells hold must be alike."""


@dataclass(eq=False)
class Sweep:
    """All the matches of a sequence on a grid. Listing moves and then making one ask for the same."""

    segments: tuple[Segment, ...]
    accepted: list[Bits]
    changes: int
    starts: list[Bits]
    """For each of the grid's `ways`, the cells at which a match starts."""
    cells: Bits
    """Those that lie in any match."""


def can_sweep(surface: Surface, segments: tuple[Segment, ...]) -> bool:
    """Return whether the cells that must be alike fall into classes, with none in two."""
    for segment in segments:
        if segment.layer != NONE and surface.crowded | surface.layers[segment.layer].odd:
            return False
    return bool(surface.shape.every)


@hot
def _starts_of(surface: Surface, segments: tuple[Segment, ...], accepted: list[Bits], back: Shift) -> Bits:
    """Return the cells at which a match starts. `back` is a step against its direction."""
    ends = surface.shape.every
    starts: Bits = 0
    for place in range(len(segments) - 1, -1, -1):
        segment = segments[place]
        if segment.layer == NONE:
            starts = _leading_to(ends, accepted[place], segment, back)
        else:
            starts = 0
            for alike in surface.layers[segment.layer].cells:
                if ends & accepted[place] & alike:
                    starts |= _leading_to(ends, accepted[place] & alike, segment, back)
        ends = back.apply(starts)
    return starts


@hot
def _leading_to(ends: Bits, cells: Bits, segment: Segment, back: Shift) -> Bits:
    """Return the cells from which a segment takes a run of `cells` whose last is one of `ends`."""
    reached = cells & ends
    if segment.is_open:
        reached = reached & ~back.apply(cells)
        front = reached
        while front:
            front = back.apply(front) & cells
            reached |= front
    for _ in range(segment.least - 1):
        reached = back.apply(reached) & cells
    return reached


@hot
def swept(surface: Surface, segments: tuple[Segment, ...], accepted: list[Bits]) -> Sweep:
    """Return the matches, given the cells that each segment accepts."""
    last = surface.last_sweep
    if (
        last is not None
        and last.changes == surface.changes
        and last.segments == segments
        and last.accepted == accepted
    ):
        return last
    found: Bits = 0
    ways = surface.shape.ways
    by_way: list[Bits] = [found] * len(ways)
    # One segment takes the same cells in both directions, and is reported only in the first.
    for way in range(0, len(ways), 2 if len(segments) == 1 else 1):
        starts = by_way[way] = _starts_of(surface, segments, accepted, ways[way ^ 1])
        for place, segment in enumerate(segments):
            if not starts:
                break
            if segment.layer == NONE:
                taken, starts = _taken_from(starts, accepted[place], segment, ways[way])
                found |= taken
                continue
            following: Bits = 0
            for alike in surface.layers[segment.layer].cells:
                taken, beyond = _taken_from(starts & alike, accepted[place] & alike, segment, ways[way])
                found |= taken
                following |= beyond
            starts = following
    sweep = surface.last_sweep = Sweep(segments, accepted, surface.changes, by_way, found)
    return sweep


@hot
def _taken_from(starts: Bits, cells: Bits, segment: Segment, forth: Shift) -> tuple[Bits, Bits]:
    """Return the cells that a segment takes from starts that are known to match, and those just beyond."""
    taken: Bits = 0
    front = starts
    for _ in range(segment.least):
        taken |= front
        front = forth.apply(front)
    if not segment.is_open:
        return taken, front
    beyond = front & ~cells
    while front & cells:
        taken |= front & cells
        front = forth.apply(front & cells)
        beyond |= front & ~cells
    return taken, beyond
