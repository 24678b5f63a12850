"""Pieces, holders, grids and cells, and what rules can ask of one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from playtable.bagel.runtime.kinds import Kind, Shape
from playtable.bagel.runtime.surfaces import Surface, steps_of
from playtable.bagel.runtime.values import (
    ABSENT,
    MISSING,
    NULL,
    STATE,
    Value,
    constant,
    list_of,
    number,
    references,
)
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.observer import Identified
from playtable.rules.flow.plan import NONE

_ATTRIBUTES: Final = constant("attributes")
_RULE: Final = constant("rule")
_ENTITIES: Final = constant("entities")
_SPACES: Final = constant("spaces")
_ENTITY_ID: Final = constant("entityId")


class Entity(Identified):
    """Change one only through the `Table`."""

    parent: Entity | None
    surface: Surface | None
    shape: Shape | None
    """For a cell, its grid's."""

    def __init__(self, kind: Kind, serial: int, state: Value) -> None:
        self.kind = kind
        self.serial = serial
        self.state = state
        self.parent = None
        self.children: list[Entity] = []
        """A holder's contents, or a grid's cells."""
        self.surface = None
        self.shape = None
        self.x = 0
        self.y = 0
        self.in_play = False
        self.number: int = NONE
        """For a cell whose name never changes, that name's number."""
        self.seen: int = EVERYONE
        """The seats that know which holder it is in."""
        self.placed: int = EVERYONE
        """The seats that know its place there too."""
        self.shuffle_group: int = NONE
        """Hidden entities that have been mixed together share a number."""

    def __repr__(self) -> str:
        return f"<{self.kind.label} {self.serial}>"

    def identity(self) -> int:
        return (self.kind.number + 1) << 32

    def get(self, key: Value) -> Value:
        """An attribute: from the state, or else from the rule."""
        found = self.state.lookup(key) if self.state.keys else MISSING
        return self.kind.rule.lookup(key) if found.tag == ABSENT else found

    def field(self, key: Value) -> Value:
        if key.is_text(_ATTRIBUTES):
            return self.kind.rule.under(self.state)
        if key.is_text(_RULE):
            return self.kind.rule
        if key.is_text(STATE):
            return self.state
        if key.is_text(_ENTITY_ID):
            return number(self.serial)
        if (key.is_text(_ENTITIES) and self.kind.is_holder) or (key.is_text(_SPACES) and self.is_grid):
            return references(self.children)
        return MISSING

    @property
    def is_cell(self) -> bool:
        return self.kind.index != NONE

    @property
    def is_grid(self) -> bool:
        return self.surface is not None

    @property
    def is_first(self) -> bool:
        return self.parent is not None and self.parent.children[0] is self

    @property
    def is_full(self) -> bool:
        return self.is_grid and all(len(cell.children) > 0 for cell in self.children)

    @property
    def coordinates(self) -> Value:
        return list_of([number(self.x), number(self.y)]) if self.is_cell else NULL

    def content(self, index: int) -> Entity | None:
        return self.children[index] if self.kind.is_holder and 0 <= index < len(self.children) else None

    def beside(self, across: int, down: int) -> Entity | None:
        """The cell so far from this one."""
        grid, shape = self.parent, self.shape
        if grid is None or shape is None:
            return None
        x, y = self.x + across, self.y + down
        return grid.children[y * shape.width + x] if 0 <= x < shape.width and 0 <= y < shape.height else None

    def away(self, location: Value) -> Entity | None:
        steps = steps_of(location)
        return None if steps is None else self.beside(steps[0], steps[1])

    def is_like(self, other: Entity, properties: Value) -> bool:
        """Whether it matches the other's `pick` of these properties."""
        if self.kind is other.kind and self.state is other.state:
            return True
        for key in properties.items:
            wanted = other.get(key)
            if wanted.tag != ABSENT and not self.get(key).fits(wanted):
                return False
        return True

    def viewers(self) -> int:
        """The seats that can see into it."""
        seats, holder = self.kind.viewers, self.parent
        while holder is not None:
            seats &= holder.kind.viewers
            holder = holder.parent
        return seats

    def onlookers(self) -> int:
        """The seats that can see it."""
        return EVERYONE if self.parent is None else self.parent.viewers()


def first(entities: Iterable[Entity]) -> Entity | None:
    for entity in entities:
        return entity
    return None


def in_creation_order(entities: list[Entity]) -> list[Entity]:
    entities.sort(key=lambda entity: entity.serial)
    return entities


def inside(holders: list[Entity]) -> list[Entity]:
    """All that these hold, in creation order. The list must not be changed."""
    if len(holders) == 1 and holders[0].is_grid:
        return holders[0].children
    return in_creation_order([child for holder in holders for child in holder.children])


def fronts(holders: list[Entity]) -> list[Entity]:
    """The first entity of each, in creation order."""
    return in_creation_order([holder.children[0] for holder in holders if holder.children])


def entities_in(value: Value) -> list[Entity]:
    """The entities of a list, or the one that a value is. If anything else is among them, none."""
    found: list[Entity] = []
    for item in value.each():
        entity = item.entity
        if entity is None:
            found.clear()
            break
        found.append(entity)
    return found
