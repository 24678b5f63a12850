"""Ruling out most of a grid's cells at once, by where things lie."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from playtable.bagel.runtime.entities import Entity
from playtable.bagel.runtime.surfaces import Surface
from playtable.compiler.primitives import Bits, hot, lowest_bit, without_lowest_bit


@hot
def _sifted_surface(group: list[Entity]) -> Surface | None:
    """Return the surface of a grid with bit sets, if a group begins with all its cells."""
    grid = group[0].parent if group else None
    surface = None if grid is None else grid.surface
    if surface is None or not surface.shape.every:
        return None
    # A grid's cells are made one after another, and a group is in the order of making.
    count = len(surface.cells)
    return surface if count <= len(group) and group[count - 1] is surface.cells[count - 1] else None


def sifted(group: list[Entity], sieve: Callable[[Surface], Bits]) -> Iterator[Entity]:
    """A group in its order. If it begins with all the cells of a grid, those are only the sieve's."""
    yield from passing(group, sieve, lambda entity: True)


def passing(
    group: list[Entity], sieve: Callable[[Surface], Bits], test: Callable[[Entity], bool]
) -> Iterator[Entity]:
    """Those of a group that pass a test, given a sieve that has exactly the cells that do."""
    cells: Bits = 0
    rest = 0
    surface = _sifted_surface(group)
    if surface is not None:
        cells, rest = sieve(surface) & surface.shape.every, len(surface.cells)
    while True:
        if cells:
            place, cells = lowest_bit(cells), without_lowest_bit(cells)
        else:
            while rest < len(group) and not test(group[rest]):
                rest += 1
            if rest >= len(group):
                return
            place, rest = rest, rest + 1
        yield group[place]
