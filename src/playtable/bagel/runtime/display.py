"""What a seat sees of the table, as data and as text."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from playtable.bagel.runtime import values
from playtable.bagel.runtime.entities import Entity
from playtable.bagel.runtime.kinds import Shape
from playtable.bagel.runtime.names import cell_name, name_of
from playtable.bagel.runtime.values import Value, constant
from playtable.rules.flow.log import EVERYONE, SPECTATOR

if TYPE_CHECKING:
    from playtable.bagel.runtime.table import Table


def _sees(viewers: int, looker: int) -> bool:
    return looker == EVERYONE or viewers >> looker & 1 == 1


def plain(value: Value, table: Table, looker: int = EVERYONE) -> Any:
    """Return a value as JSON. An entity is its name, or None if it cannot be seen."""
    if (entity := value.entity) is not None:
        is_shown = _sees(entity.onlookers() if entity.in_play else entity.seen, looker)
        return name_of(table.names, entity) if is_shown else None
    if value.tag == values.OBJECT:
        return {
            str(key): plain(item, table, looker) for key, item in zip(value.keys, value.items, strict=True)
        }
    if value.tag == values.LIST:
        return [plain(item, table, looker) for item in value.items]
    if value.tag == values.NUMBER and math.isfinite(value.number):
        return int(value.number) if values.is_whole(value.number) else value.number
    if value.tag == values.TRUTH:
        return value.is_true
    return None if value.is_null else str(value)


def _entry(entity: Entity, table: Table, looker: int) -> Any:
    return [entity.kind.label, plain(entity.state, table, looker)] if entity.state.keys else entity.kind.label


def holders_for(table: Table, looker: int) -> dict[str, Any]:
    """Return each holder in sight, but for empty cells, with its contents or else how many it hides."""
    found: dict[str, Any] = {}
    for holder in table.entities:
        if (holder.kind.is_holder or holder.is_grid) and _sees(holder.onlookers(), looker):
            name = name_of(table.names, holder)
            if not _sees(holder.kind.viewers, looker):
                count = sum(len(each.children) for each in (holder.children if holder.is_grid else [holder]))
                found[name] = {"hidden": None if holder.kind.hides_length else count}
            elif not holder.is_grid and (holder.children or not holder.is_cell):
                found[name] = [_entry(child, table, looker) for child in holder.children]
    return found


def contents_for(table: Table, seat: int | None) -> dict[str, Any]:
    """Return the table as a seat's view holds it."""
    looker = SPECTATOR if seat is None else seat
    cells = {
        name_of(table.names, cell): plain(cell.state, table, looker)
        for cell in table.entities
        if cell.is_cell and cell.state.keys and _sees(cell.onlookers(), looker)
    }
    return {
        "holders": holders_for(table, looker),
        "cells": cells,
        "meta": plain(table.meta.state, table, looker),
    }


def _words(data: Any) -> str:
    if isinstance(data, dict):
        return ", ".join(f"{key} {_words(item)}" for key, item in data.items())
    return f"[{', '.join(map(_words, data))}]" if isinstance(data, list) else str(constant(data))


def _piece(entry: Any) -> str:
    return entry if isinstance(entry, str) else f"{entry[0]} ({_words(entry[1])})"


def _contents(entries: Any) -> str:
    if isinstance(entries, dict):
        return "hidden" if entries["hidden"] is None else f"{entries['hidden']} hidden"
    return ", ".join(map(_piece, entries)) or "empty"


def _symbol(entity: Entity, text: str, legend: dict[str, str]) -> str:
    """Return a piece's mark: X, O and so on by seat, and in lower case for a seat's second sort of piece."""
    if text not in legend:
        owner = entity.get(constant("player"))
        mark = "XOYZVW"[int(owner.number) % 6] if not owner.is_null and values.is_whole(owner.number) else ""
        choices = [mark, mark.lower(), *"ABCDEFGHIJKLMNPQRSTUabcdefghijklmnpqrstu", f"p{len(legend)}"]
        legend[text] = next(choice for choice in choices if choice and choice not in legend.values())
    return legend[text]


def _drawn(grid: Entity, shape: Shape, table: Table, looker: int, legend: dict[str, str]) -> str:
    marks = [
        "".join(_symbol(each, _piece(_entry(each, table, looker)), legend) for each in cell.children) or "."
        for cell in grid.children
    ]
    rows = [["", *(cell_name(shape, x)[:-1] for x in range(shape.width))]]
    rows += [[str(y + 1), *marks[y * shape.width : (y + 1) * shape.width]] for y in range(shape.height)]
    width = max(len(mark) for row in rows for mark in row)
    return "\n".join(
        [f"{name_of(table.names, grid)}:", *(" ".join(mark.rjust(width) for mark in row) for row in rows)]
    )


def picture_for(table: Table, seat: int | None) -> list[str]:
    """Return blocks of text: each grid, the key to its marks, and the other holders."""
    looker, view = SPECTATOR if seat is None else seat, contents_for(table, seat)
    legend: dict[str, str] = {}
    blocks, holders = [], view["holders"]
    for grid in table.grids:
        if grid.surface is not None and _sees(grid.viewers(), looker):
            blocks.append(_drawn(grid, grid.surface.shape, table, looker, legend))
            for cell in grid.children:
                holders.pop(name_of(table.names, cell), None)
    blocks.append("\n".join(f"{mark} {text}" for text, mark in sorted(legend.items())))
    for board in [table.shared_board, *table.personal_boards]:
        # What a board holds has a line or a picture of its own, unless it is a piece or has state.
        if all((each.kind.is_holder or each.is_grid) and not each.state.keys for each in board.children):
            holders.pop(board.kind.label, None)
    facts = [f"{name}: {_contents(entries)}" for name, entries in holders.items()]
    facts += [f"{name}: {_words(data)}" for name, data in [*view["cells"].items(), *view["meta"].items()]]
    return [*blocks, "\n".join(facts)]
