"""Numbering what notation calls an entity, so that an action's number means one thing in every position."""

from __future__ import annotations

import bisect
import string
from collections.abc import Collection
from dataclasses import dataclass
from typing import Final

from playtable.bagel import limits
from playtable.bagel.runtime.entities import Entity
from playtable.bagel.runtime.kinds import Bank, Kind, Shape
from playtable.compiler.primitives import Constant
from playtable.rules.flow.plan import NONE

_COMFORTABLE: Final = 1 << 17
"""How many names fit in each argument of a move with two, in a game with many moves."""


@dataclass(frozen=True, eq=False)
class Names(Constant):
    """A *root* has a name of its own: it is the only one of its kind, or a cell of such a grid.

    Any other entity is a *step* from its parent, and has the number `roots + step + steps * parent`.
    The steps are: the nth entity on a cell; each cell of a grid; the nth of each kind.
    """

    bank: Bank
    root_of: tuple[int, ...]
    """By kind. A grid's cells come straight after it."""
    root_texts: tuple[str, ...]
    root_cells: tuple[bool, ...]
    roots: int
    steps: int
    most_on_cell: int
    first_steps: tuple[int, ...]
    """By kind, and then the end of the last."""
    is_nested: bool
    """Whether some holder is not a root."""
    has_one_grid: bool


def cell_name(shape: Shape, index: int) -> str:
    row, column = divmod(index, shape.width)
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = string.ascii_lowercase[letter] + letters, column - 1
    return f"{letters}{row + 1}"


def names_for(bank: Bank, drawn: Collection[int]) -> Names:
    """`drawn` has the numbers of the kinds that can ever be in play."""
    grids = [kind for kind in bank.kinds if kind.shape is not None]
    has_one_grid = len(grids) == 1 and grids[0].supply == 1
    root_of = [NONE] * (len(bank.kinds) + len(bank.cells))
    texts: list[str] = []
    are_cells: list[bool] = []
    for kind in bank.kinds:
        if kind.supply == 1 and kind.number in drawn:
            root_of[kind.number] = len(texts)
            texts.append(kind.label)
            are_cells.append(False)
            if (shape := kind.shape) is not None:
                prefix = "" if has_one_grid else f"{kind.label}."
                texts += [prefix + cell_name(shape, index) for index in range(shape.width * shape.height)]
                are_cells += [True] * (shape.width * shape.height)
    copied = [kind for kind in bank.kinds if kind.supply > 1 and kind.number in drawn]
    is_nested = any(kind.is_holder or kind.shape for kind in copied)
    most = max(
        16, min(64 if is_nested else limits.ENTITIES, _COMFORTABLE // (len(texts) * (len(copied) + 1)))
    )
    on_cell = min(most, sum(bank.kinds[number].supply for number in drawn)) if grids else 0
    steps = [on_cell + (len(bank.cells) if any(kind.shape for kind in copied) else 0)]
    for kind in bank.kinds:
        steps.append(steps[-1] + (min(most, kind.supply) if kind.supply > 1 and kind.number in drawn else 0))
    return Names(
        bank,
        tuple(root_of),
        tuple(texts),
        tuple(are_cells),
        len(texts),
        max(1, steps[-1]),
        on_cell,
        tuple(steps),
        is_nested,
        has_one_grid,
    )


def number_of(names: Names, entity: Entity, as_entity: bool) -> int:
    """The number of an entity's name, or -1 if it has none. `as_entity` is for a move's `entity` argument."""
    parent, kind = entity.parent, entity.kind
    if entity.number != NONE:
        return entity.number
    if parent is None or (names.root_of[kind.number] != NONE and not (as_entity and parent.is_cell)):
        return names.root_of[kind.number]
    return _number_by_step(names, entity, parent, as_entity)


def _number_by_step(names: Names, entity: Entity, parent: Entity, as_entity: bool) -> int:
    kind = entity.kind
    if kind.index != NONE:
        step, end = names.most_on_cell + kind.index, names.steps
    elif as_entity and parent.is_cell:
        step, end = parent.children.index(entity), names.most_on_cell
    else:
        step, end = names.first_steps[kind.number] + _rank(entity, parent), names.first_steps[kind.number + 1]
    outer = number_of(names, parent, False)
    if step >= end or outer == NONE or outer > (1 << 41) // names.steps:
        return NONE
    return names.roots + step + names.steps * outer


def _rank(entity: Entity, parent: Entity) -> int:
    rank = 0
    for other in parent.children:
        if other is entity:
            break
        rank += int(other.kind is entity.kind)
    return rank


def child_at(names: Names, parent: Entity, step: int) -> Entity:
    if step < names.most_on_cell:
        return parent.children[step]
    if step < names.first_steps[0]:
        return parent.children[step - names.most_on_cell]
    for child in parent.children:
        if (
            names.first_steps[child.kind.number] + _rank(child, parent)
            == step
            < names.first_steps[child.kind.number + 1]
        ):
            return child
    raise IndexError("no entity has this name")


def _nth(rank: int) -> str:
    return f"#{rank + 1}" if rank else ""


def _kind_at(names: Names, number: int) -> Kind | None:
    step = (number - names.roots) % names.steps
    if number < names.roots or not names.first_steps[0] <= step < names.first_steps[-1]:
        return None
    return names.bank.kinds[bisect.bisect_right(names.first_steps, step) - 1]


def text_of(names: Names, number: int, as_entity: bool) -> str:
    """The name with this number."""
    if number < names.roots:
        text = names.root_texts[number]
        return f"[{text}]" if as_entity and names.root_cells[number] else text
    outer, step = divmod(number - names.roots, names.steps)
    parent = text_of(names, outer, False)
    if (kind := _kind_at(names, number)) is not None:
        return f"{kind.label}{_nth(step - names.first_steps[kind.number])}@{parent}"
    if step < names.most_on_cell:
        return parent + _nth(step)
    grid, index = _kind_at(names, outer), step - names.most_on_cell
    text = f"{parent}.{cell_name(grid.shape, index) if grid and grid.shape else index}"
    return f"[{text}]" if as_entity else text


def name_of(names: Names, entity: Entity) -> str:
    """An entity's name, even if it has no number."""
    parent, kind = entity.parent, entity.kind
    if parent is None or kind.supply == 1:
        return kind.label
    if parent.surface is None:
        return f"{kind.label}{_nth(_rank(entity, parent))}@{name_of(names, parent)}"
    cell = cell_name(parent.surface.shape, kind.index)
    return cell if names.has_one_grid else f"{name_of(names, parent)}.{cell}"
