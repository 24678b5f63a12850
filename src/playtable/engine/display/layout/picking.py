"""Building an action click by click, by narrowing the legal ones, so that no click leads nowhere."""

from __future__ import annotations

import dataclasses
import enum
import functools
import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.actions import Action
from playtable.engine.display.layout.inventory import Area
from playtable.rules.actions.domains import notation_of, writes_itself
from playtable.rules.actions.numbering import ActionSpace, Move
from playtable.rules.boards import Cell, Topology
from playtable.scene import Click, Play, Select
from playtable.scene.clicks import LONGEST_NOTE, MOST_NOTES, Notes

_MOST_PICKS: Final = MOST_NOTES - 2
"""The verb and the page are noted too."""
_LONGEST_WORD: Final = LONGEST_NOTE - 10
"""A page's name is a number and its verb."""
_ROW_AND_COLUMN: Final = re.compile(r"(\w+_)?r(ow)?\d? (\w+_)?c(ol|olumn)?\d?")


@dataclass(frozen=True)
class Pick:
    """One click's worth of an action."""

    name: str
    topology: Topology | None = None
    """If it is a cell."""
    is_plain: bool = False
    """A number or a word, which may equal a card's name by chance."""
    parameter: str = dataclasses.field(default="", compare=False)
    """Its name, if the move has several."""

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
def _parameters_of(method: Callable[..., None]) -> list[str]:
    return list(inspect.signature(method).parameters)[1:]


def _picks_of_move(move: Move, arguments: Sequence[object], rows: Area | None) -> Iterator[Pick]:
    left = list(zip(_parameters_of(move.method), arguments, strict=True))
    while left:
        name, value = left.pop(0)
        if rows is not None and left and _ROW_AND_COLUMN.fullmatch(f"{name} {left[0][0]}"):
            column = left[0][1]
            if type(value) is int and type(column) is int and (cell := rows.topology.find(column, value)):
                del left[0]
                yield Pick(rows.prefix + cell.name)
                continue
        for pick in _picks_in(value):
            yield dataclasses.replace(pick, parameter=name) if pick.is_plain and len(arguments) > 1 else pick


def recipe_of(action: Action, action_space: ActionSpace, rows: Area | None) -> Recipe:
    block, value = action_space.meaning(action.number)
    if block is None:
        return Recipe(str(action), str(action), ())
    picks = tuple(_picks_of_move(block, value, rows) if isinstance(block, Move) else _picks_in(value))
    verb = block.declaration.name if isinstance(block, Move) else block.word
    if len(picks) > _MOST_PICKS or max([len(verb), *(len(pick.name) for pick in picks)]) > _LONGEST_WORD:
        return Recipe(str(action), str(action), ())
    arguments = value if isinstance(block, Move) else (value,)
    is_handful = len(arguments) == 1 and isinstance(arguments[0], tuple | frozenset)
    is_ordered = not is_handful or len({type(part) for part in arguments[0]}) > 1
    return Recipe(str(action), verb, picks, is_ordered or any(pick.topology for pick in picks))


class Picking:
    """The actions that fit the picks made so far. Picks that fit none are forgotten."""

    def __init__(self, recipes: Sequence[Recipe], selection: Notes) -> None:
        self.made = [str(selection[key]) for key in map(str, range(_MOST_PICKS)) if key in selection]
        self._verb = selection.get("verb")
        self.page = str(selection.get("page"))
        """Which part of a long list of buttons is open."""
        self._fitting = self._narrowed(recipes)
        if not self._fitting:
            self.made, self._verb = [], None
            self._fitting = self._narrowed(recipes)
        self._next: dict[str, list[tuple[Recipe, int]]] = {}
        offered: dict[str, dict[Pick, None]] = {}
        for recipe, left in self._fitting:
            for pick in dict.fromkeys(left[:1] if recipe.is_ordered else left):
                self._next.setdefault(pick.spot, []).append((recipe, len(left) - 1))
                offered.setdefault(recipe.verb, {})[pick] = None
        self.offers = {verb: list(picks) for verb, picks in offered.items()}
        """By verb, what may be picked next."""

    def _narrowed(self, recipes: Iterable[Recipe]) -> list[tuple[Recipe, tuple[Pick, ...]]]:
        return [
            (recipe, left)
            for recipe in recipes
            if self._verb in (None, recipe.verb) and (left := recipe.after(self.made)) is not None
        ]

    @property
    def complete(self) -> list[Recipe]:
        return [recipe for recipe, left in self._fitting if not left]

    def click(self, spot: str, verbs: Iterable[str]) -> Click:
        """What picking this does, if it counts only for these verbs."""
        verbs = set(verbs)
        following = [(recipe, left) for recipe, left in self._next[spot] if recipe.verb in verbs]
        if len(following) == 1 and following[0][1] == 0:
            return Play(following[0][0].notation)
        return self._selecting([*self.made, spot], next(iter(verbs)) if len(verbs) == 1 else None)

    def without(self, spot: str) -> Select:
        """What clicking a pick again does: take it back, and those that came after it."""
        earlier = self.made[: len(self.made) - 1 - self.made[::-1].index(spot)]
        return self._selecting(earlier, self._verb if earlier else None)

    def turning_to(self, page: str | None) -> Select:
        same = self._selecting(self.made, self._verb)
        return same if page is None else Select({**same.values, "page": page})

    def _selecting(self, made: Sequence[str], verb: str | int | None) -> Select:
        notes: dict[str, str | int] = {str(place): spot for place, spot in enumerate(made)}
        return Select(notes if verb is None else {**notes, "verb": verb})
