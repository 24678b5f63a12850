"""What a grid remembers of its cells, as bit sets, so that a condition can be put to all of them at once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from playtable.bagel.runtime.kinds import Shape
from playtable.bagel.runtime.values import ABSENT, TEXT, Value, is_whole
from playtable.compiler.primitives import Bits, bit, hot
from playtable.rules.flow.log import EVERYONE

if TYPE_CHECKING:
    from playtable.bagel.runtime.entities import Entity
    from playtable.bagel.runtime.sweeps import Sweep


class Layer:
    """For one attribute, the cells that hold something with each of its values."""

    def __init__(self, key: Value) -> None:
        self.key = key
        self.values: list[Value] = []
        self.cells: list[Bits] = []
        """In the order of `values`. A place that has no cells is used again."""
        self.odd: Bits = 0
        """The cells that hold something whose value is missing, or is not equal just to its like."""

    def clear(self, own: Bits) -> None:
        self.odd = self.odd & ~own
        for place in range(len(self.cells)):
            self.cells[place] = self.cells[place] & ~own

    def add(self, own: Bits, value: Value) -> None:
        is_plain = value.tag == TEXT or (ABSENT < value.tag < TEXT and value.number == value.number)
        if not is_plain:
            self.odd |= own
        free = len(self.cells)
        for place, known in enumerate(self.values):
            if known is value or (is_plain and known.tag == value.tag and known.equals(value)):
                self.cells[place] |= own
                return
            free = free if self.cells[place] else place
        if free == len(self.cells):
            self.values.append(value)
            self.cells.append(own)
        else:
            self.values[free], self.cells[free] = value, own


class Surface:
    """What a grid remembers, so that a search need look only at what has changed or could pass."""

    def __init__(self, shape: Shape, cells: list[Entity], watched: Value) -> None:
        self.shape = shape
        self.cells = cells
        self.followers: int = EVERYONE
        """The seats that have seen every choice of one of its cells."""
        self.changes = 0
        self.last_changed = 0
        self.quiet_at: list[int] = []
        """For each remembered pattern, the count of changes at which it last had no match."""
        self.filled: Bits = 0
        """The cells that hold something, if the shape has bit sets."""
        self.crowded: Bits = 0
        """Those that hold several things."""
        self.layers = [Layer(key) for key in watched.items]
        self.last_sweep: Sweep | None = None

    def note_contents(self, cell: Entity) -> None:
        if not self.shape.every:
            return
        own = bit(cell.kind.index)
        if self.filled & own:
            self.filled ^= own
            self.crowded = self.crowded & ~own
            for layer in self.layers:
                layer.clear(own)
        for entity in cell.children:
            self.crowded |= self.filled & own
            self.filled |= own
            for layer in self.layers:
                layer.add(own, entity.get(layer.key))

    @hot
    def having(self, layer: int, wanted: Value) -> Bits:
        """The cells that hold something whose attribute fits."""
        found: Bits = 0
        known = self.layers[layer]
        for place, value in enumerate(known.values):
            if value.fits(wanted):
                found |= known.cells[place]
        return found

    def holding(self, entity: Entity | None) -> Bits:
        """The cell that an entity lies on, as a set."""
        cell = None if entity is None else entity.parent
        if cell is None or cell.parent is None or cell.parent.surface is not self:
            return 0
        return bit(cell.kind.index)

    def away(self, cells: Bits, location: Value) -> Bits:
        """The cells from which `Entity.away` leads to one of these."""
        steps = steps_of(location)
        return 0 if steps is None else self.shape.moved(cells, steps[0], steps[1])

    def may_have_run(self, layer: int, length: int, among: Bits) -> bool:
        """Holds if `length` cells in a line hold like things and one is `among` these, and seldom else."""
        if not self.shape.every:
            return True
        known = self.layers[layer]
        for cells in known.cells:
            if (cells | known.odd) & among and self.shape.has_run(cells | known.odd, length):
                return True
        return False


def steps_of(location: Value) -> tuple[int, int] | None:
    """Return how far across and down a location is, if it is two whole numbers."""
    across, down = location.item(0), location.item(1)
    if across.is_null or down.is_null or not is_whole(across.number) or not is_whole(down.number):
        return None
    return int(across.number), int(down.number)
