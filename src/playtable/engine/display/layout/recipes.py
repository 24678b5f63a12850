"""Taking an action apart into the clicks that make it: cells, cards, players, places and amounts."""

from __future__ import annotations

import dataclasses
import enum
import functools
import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final, TypeGuard

from playtable.engine.actions import Action
from playtable.engine.display.layout.inventory import Inventory, point_name
from playtable.engine.display.layout.usage import Usage
from playtable.engine.display.layout.usage.conventions import Step, goods_named_in
from playtable.rules.actions.domains import notation_of, writes_itself
from playtable.rules.actions.numbering import ActionSpace, Answer, Move
from playtable.rules.boards import Cell, Topology
from playtable.rules.game import Seat
from playtable.scene.clicks import LONGEST_NOTE, MOST_NOTES

MOST_PICKS: Final = MOST_NOTES - 3
"""The verb, the copies, and the page or the amounts are noted too."""
_LONGEST_WORD: Final = LONGEST_NOTE - 10
"""A page's name is a number and its verb."""
_ROW_AND_COLUMN: Final = re.compile(r"(\w+_)?r(ow)?\d? (\w+_)?c(ol|olumn)?\d?")
_COORDINATES: Final = re.compile(r"(\w+_)?x\d? (\w+_)?y\d?|q r|" + _ROW_AND_COLUMN.pattern)
_PLAYER: Final = re.compile(r"(\w+_)?(seat|player|opponent)")


@dataclass(frozen=True)
class Pick:
    """One click's worth of an action."""

    name: str
    topology: Topology | None = None
    """If it is a cell."""
    is_plain: bool = False
    """A number or a word, which may equal a card's name by chance."""
    parameter: str = dataclasses.field(default="", compare=False)
    """The name of the argument that it is, or is part of."""
    seat: int | None = None
    """If it is a player."""
    point: Step | None = None
    """If it is a place on a map of tiles."""
    amounts: tuple[tuple[str, int], ...] = ()
    """If it is a bundle, each good with its number."""

    @property
    def spot(self) -> str:
        """Games in JSON write a cell in brackets where its piece could be meant. One click serves both."""
        return self.name[1:-1] if self.name[:1] == "[" and self.name[-1:] == "]" else self.name


@dataclass(frozen=True)
class Recipe:
    notation: str
    verb: str
    picks: tuple[Pick, ...]
    is_ordered: bool = True
    """False for a handful of cards, which may be picked in any order."""

    def after(self, made: Sequence[str]) -> tuple[Pick, ...] | None:
        """The picks that are left, or None if those made are not this action's."""
        left = list(self.picks)
        for spot in made:
            spots = [pick.spot for pick in (left[:1] if self.is_ordered else left)]
            if spot not in spots:
                return None
            del left[spots.index(spot)]
        return tuple(left)


def _picks_in(value: object) -> Iterator[Pick]:
    is_named = writes_itself(value) or isinstance(getattr(value, "name", None), str)
    if isinstance(value, Cell):
        yield Pick(value.name, value.topology)
    elif isinstance(value, tuple | frozenset) and not is_named and not hasattr(value, "_fields"):
        for part in value if isinstance(value, tuple) else sorted(value, key=notation_of):
            yield from _picks_in(part)
    elif parts := [] if is_named else _parts_with_cells(value):
        yield from _picks_in(tuple(parts))
    else:
        is_plain = isinstance(value, int | float | str | None) and not isinstance(value, enum.Enum)
        yield Pick(notation_of(value), is_plain=is_plain)


def _parts_with_cells(value: object) -> list[object]:
    """The fields of a value such as `Step(start, end)`, which is picked on the board and not as a card."""
    parts: list[object] = list(value) if isinstance(value, tuple) else []
    if dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
    return parts if any(isinstance(part, Cell) for part in parts) else []


@functools.lru_cache(maxsize=256)
def _parameters_of(method: Callable[..., None]) -> list[tuple[str, bool]]:
    """Return the name of each of a move's parameters, and whether it is a seat."""
    parameters = list(inspect.signature(method).parameters.values())[1:]
    seats = (Seat, Seat | None, "Seat", "Seat | None")
    return [
        (each.name, each.annotation in seats or bool(_PLAYER.fullmatch(each.name))) for each in parameters
    ]


def _is_numbers(value: object) -> TypeGuard[tuple[int, ...]]:
    return isinstance(value, tuple) and len(value) > 1 and all(type(each) is int for each in value)


class Recipes:
    """Takes apart the actions that one seat makes on one table."""

    def __init__(self, found: Inventory, usage: Usage, action_space: ActionSpace, seat: int | None) -> None:
        self._found, self._usage, self._action_space, self._seat = found, usage, action_space, seat

    def of(self, action: Action) -> Recipe:
        """Return the clicks that make an action."""
        block, value = self._action_space.meaning(action.number)
        if block is None:
            return Recipe(str(action), str(action), ())
        if isinstance(block, Move):
            picks = tuple(self._picks_of_move(block, value))
        else:
            picks = tuple(self._picks_of_value(value, block.word in ("seat", "player"), ()))
        return _recipe(action, block, value, picks)

    def _picks_of_move(self, move: Move, arguments: Sequence[object]) -> Iterator[Pick]:
        left = list(zip(_parameters_of(move.method), arguments, strict=True))
        while len(left) > 1 and left[-1][1] is None:  # Such as a promotion, in a move that has none.
            del left[-1]
        while left:
            (name, is_seat), value = left.pop(0)
            if left and (place := self._place(value, left[0][1], f"{name} {left[0][0][0]}")):
                del left[0]
                yield place
            elif listed := None if is_seat else self._listed(move, name, value):
                yield listed
            else:
                goods = (
                    getattr(value, "_fields", ()) or goods_named_in(move.method, len(value))
                    if _is_numbers(value)
                    else ()
                )
                for pick in self._picks_of_value(value, is_seat, goods):
                    yield _as_parameter(pick, name)

    def _listed(self, move: Move, name: str, value: object) -> Pick | None:
        """Return the card, die, unit or link that an argument is the number or the key of."""
        found, routes = self._found, self._found.routes
        for holder in self._usage.indexes[move.attribute, name] if isinstance(value, int | str) else ():
            if (
                routes
                and holder in routes.numbered
                and type(value) is int
                and 0 <= value < routes.graph.links.size
            ):
                return Pick(routes.graph.links.cell(value).name, routes.graph.links, parameter=name)
            spots = found.listed.get((holder, self._seat)) or found.listed.get((holder, None), {})
            # Of several units in one place, a click could not say which.
            if (spot := spots.get(str(value))) and (
                holder in self._usage.widths or list(spots.values()).count(spot) == 1
            ):
                return Pick(spot, parameter=name)
        return None

    def _place(self, first: object, second: object, names: str) -> Pick | None:
        """Return the cell, link or place on the map that two arguments give together, if they do."""
        found = self._found
        if found.routes and (ends := (found.routes.town(first), found.routes.town(second))) and all(ends):
            link = found.routes.link(tuple(town.name for town in ends if town))
            return None if link is None else Pick(link.name, link.topology)
        if type(first) is not int or type(second) is not int or not _COORDINATES.fullmatch(names):
            return None
        rows, cell = found.only_rows, found.cell_at(first, second, bool(_ROW_AND_COLUMN.fullmatch(names)))
        if rows is not None and cell is not None and found.tile_map is None:
            return Pick(rows.prefix + cell.name)
        return None if found.tile_map is None else Pick(point_name((first, second)), point=(first, second))

    def _picks_of_value(self, value: object, is_seat: bool, goods: Sequence[str]) -> Iterator[Pick]:
        routes, axes = self._found.routes, "row col" if self._usage.axes == "rows" else "x y"
        is_place = _COORDINATES.fullmatch(" ".join(goods))
        if is_seat and type(value) is int and 0 <= value < self._usage.schema.players:
            yield Pick(f"seat {value}", seat=value)
        elif routes and (cell := routes.link(value) or routes.town(value)):
            yield Pick(cell.name, cell.topology)
        elif _is_numbers(value) and goods and not is_place:
            yield Pick(notation_of(tuple(value)), amounts=tuple(zip(goods, value, strict=True)))
        elif (
            _is_numbers(value)
            and len(value) == 2
            and (place := self._place(value[0], value[1], " ".join(goods) or axes))
        ):
            yield place
        else:
            yield from _picks_in(value)


def _as_parameter(pick: Pick, name: str) -> Pick:
    return Pick(pick.name, pick.topology, pick.is_plain, name, pick.seat, pick.point, pick.amounts)


def _recipe(action: Action, block: Move | Answer, value: Any, picks: tuple[Pick, ...]) -> Recipe:
    verb = block.declaration.name if isinstance(block, Move) else block.word
    if len(picks) > MOST_PICKS or max([len(verb), *(len(pick.name) for pick in picks)]) > _LONGEST_WORD:
        return Recipe(str(action), str(action), ())
    arguments = value if isinstance(block, Move) else (value,)
    is_handful = len(arguments) == 1 and isinstance(arguments[0], tuple | frozenset)
    is_ordered = not is_handful or len({type(part) for part in arguments[0]}) > 1
    return Recipe(
        str(action),
        verb,
        picks,
        is_ordered
        or any(pick.topology or pick.point or pick.amounts for pick in picks)
        or (_is_numbers(arguments[0]) and len(picks) == 1),
    )
