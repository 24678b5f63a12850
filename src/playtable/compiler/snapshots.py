"""An object graph that can be saved and restored whole."""

from __future__ import annotations

from typing import Generic, TypeVar

from playtable.compiler.copying import Copier
from playtable.compiler.live import is_foreign, module_constants, reachable

T = TypeVar("T")

SLOTS = 4096


def shared_objects(root: object) -> list[object]:
    """The objects that live in globals or class attributes. They are constants, which copies share."""
    return [
        thing
        for thing in reachable(*module_constants(root))
        if not is_foreign(type(thing)) and thing is not root
    ]


class SnapshotStore(Generic[T]):
    """Holds `live`, and copies of it in numbered slots. Compiled, a copy is one block of memory.

    The object that owns a snapshot store is not restored with it, so it may assign only numbers and booleans.
    A variable that refers into `live` is stale after `load`, and after `save` or `tidy` if its object
    was made during play.
    """

    def __init__(self, live: T, copier: Copier | None = None) -> None:
        self.live = live
        self.copier = copier or Copier(shared_objects(live))
        self._slots: dict[int, T] = {}
        self._stashed: list[int] = []

    def save(self, slot: int) -> None:
        self._slots[slot] = self.copier.copy(self.live)

    def load(self, slot: int) -> None:
        self.live = self.copier.copy(self._slots[slot])

    def adopt(self, slot: int, snapshot: T) -> None:
        """Under CPython, fill a slot with an object that nothing will change, without copying it."""
        self._slots[slot] = snapshot

    def foresee(self, slot: int) -> None:
        """Start fetching a slot into the processor's cache, for a `load` that is soon to come."""

    def duplicate(self, source: int, target: int) -> None:
        self._slots[target] = self._slots[source]

    def tidy(self) -> None:
        """Collect garbage, if there is much."""

    def stash(self, numbers: list[int]) -> None:
        """Keep some numbers across a `load`."""
        self._stashed = numbers.copy()

    def unstash(self, numbers: list[int]) -> None:
        """Append the numbers last stashed."""
        numbers.extend(self._stashed)
