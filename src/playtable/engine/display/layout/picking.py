"""Building an action click by click, by narrowing the legal ones, so that no click leads nowhere."""

from __future__ import annotations

import dataclasses
import enum
import functools
import inspect
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, TypeGuard

from playtable.engine.actions import Action
from playtable.engine.display.layout.conventions import Step, goods_named_in
from playtable.engine.display.layout.inventory import Inventory, point_name
from playtable.rules.actions.domains import notation_of, writes_itself
from playtable.rules.actions.numbering import ActionSpace, Move
from playtable.rules.boards import Cell, Topology
from playtable.rules.game import Seat
from playtable.scene import After, Click, Play, Select
from playtable.scene.clicks import LONGEST_NOTE, MOST_NOTES, Notes

_MOST_PICKS: Final = MOST_NOTES - 3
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


def _place(first: object, second: object, names: str, found: Inventory) -> Pick | None:
    """Return the cell or the place on the map that two arguments give together, if they do."""
    if type(first) is not int or type(second) is not int:
        return None
    rows = found.only_rows
    if rows is not None and _ROW_AND_COLUMN.fullmatch(names) and (cell := rows.topology.find(second, first)):
        return Pick(rows.prefix + cell.name)
    if found.tile_map is not None and _COORDINATES.fullmatch(names):
        return Pick(point_name((first, second)), point=(first, second))
    return None


def _picks_of_value(
    value: object, is_seat: bool, goods: Sequence[str], found: Inventory, players: int
) -> Iterator[Pick]:
    if is_seat and type(value) is int and 0 <= value < players:
        yield Pick(f"seat {value}", seat=value)
    elif _is_numbers(value) and goods and not _COORDINATES.fullmatch(" ".join(goods)):
        yield Pick(notation_of(tuple(value)), amounts=tuple(zip(goods, value, strict=True)))
    elif _is_numbers(value) and len(value) == 2 and found.tile_map is not None:
        yield Pick(point_name((value[0], value[1])), point=(value[0], value[1]))
    else:
        yield from _picks_in(value)


def _picks_of_move(move: Move, arguments: Sequence[object], found: Inventory, players: int) -> Iterator[Pick]:
    left = list(zip(_parameters_of(move.method), arguments, strict=True))
    while left:
        (name, is_seat), value = left.pop(0)
        if left and (place := _place(value, left[0][1], f"{name} {left[0][0][0]}", found)):
            del left[0]
            yield place
            continue
        goods = (
            getattr(value, "_fields", ()) or goods_named_in(move.method, len(value))
            if _is_numbers(value)
            else ()
        )
        for pick in _picks_of_value(value, is_seat, goods, found, players):
            yield dataclasses.replace(pick, parameter=name)


def recipe_of(action: Action, action_space: ActionSpace, found: Inventory, players: int) -> Recipe:
    """Return the clicks that make an action on a table."""
    block, value = action_space.meaning(action.number)
    if block is None:
        return Recipe(str(action), str(action), ())
    if isinstance(block, Move):
        picks = tuple(_picks_of_move(block, value, found, players))
    else:
        picks = tuple(_picks_of_value(value, block.word in ("seat", "player"), (), found, players))
    verb = block.declaration.name if isinstance(block, Move) else block.word
    if len(picks) > _MOST_PICKS or max([len(verb), *(len(pick.name) for pick in picks)]) > _LONGEST_WORD:
        return Recipe(str(action), str(action), ())
    arguments = value if isinstance(block, Move) else (value,)
    is_handful = len(arguments) == 1 and isinstance(arguments[0], tuple | frozenset)
    is_ordered = not is_handful or len({type(part) for part in arguments[0]}) > 1
    return Recipe(
        str(action),
        verb,
        picks,
        is_ordered or any(pick.topology or pick.point or pick.amounts for pick in picks),
    )


class Picking:
    """The actions that fit the picks made so far. Picks that fit none are forgotten.

    The selection holds the picks under "0", "1" and so on, and under "copies" which of several alike each is.

    Args:
        confirmed: The spots that wait for a button to make their action, as a handful does.
    """

    def __init__(self, recipes: Sequence[Recipe], selection: Notes, confirmed: Collection[str] = ()) -> None:
        self._confirmed = confirmed
        self.made = _picks_noted(selection)
        self._verb = selection.get("verb")
        if hinted := next((each for each in recipes if each.notation == selection.get("hint")), None):
            spots = [pick.spot for pick in hinted.picks]
            self.made = (
                spots
                if spots and (self._waits(hinted, spots[-1]) or hinted.picks[-1].amounts)
                else spots[:-1]
            )
            self._verb = hinted.verb if self.made else None
        self.page = str(selection.get("page"))
        """Which part of a long list of buttons is open."""
        self.amounts = str(selection.get("amounts", ""))
        """What the steppers stand at."""
        fitting = _narrowed(recipes, self.made, self._verb)
        if not fitting:
            self.made, self._verb = [], None
            fitting = _narrowed(recipes, [], None)
        self.copies = _copies_noted(self.made, selection)
        self._fitting = fitting
        self.complete = [recipe for recipe, left in fitting if not left]
        # While one card waits for its button, a click on another picks that instead.
        self._replaces = len(self.made) == 1 and len(self.complete) == len(fitting)
        self._offer(_narrowed(recipes, [], None) if self._replaces else fitting)

    def _offer(self, fitting: Iterable[tuple[Recipe, tuple[Pick, ...]]]) -> None:
        self._next: dict[str, list[tuple[Recipe, int]]] = {}
        offered: dict[str, dict[Pick, None]] = {}
        for recipe, left in fitting:
            for pick in dict.fromkeys(left[:1] if recipe.is_ordered else left):
                self._next.setdefault(pick.spot, []).append((recipe, len(left) - 1))
                offered.setdefault(recipe.verb, {})[pick] = None
        self.offers = {verb: list(picks) for verb, picks in offered.items()}
        """By verb, what may be picked next."""

    def _waits(self, recipe: Recipe, spot: str) -> bool:
        return not recipe.is_ordered or spot in self._confirmed

    @property
    def picked(self) -> list[tuple[str, int]]:
        """Each pick so far, and which of its copies it is."""
        return list(zip(self.made, self.copies, strict=True))

    @property
    def verb_chosen(self) -> str | None:
        return None if self._verb is None else str(self._verb)

    @property
    def picks_made(self) -> list[Pick]:
        picks = {pick.spot: pick for recipe, _ in self._fitting[:1] for pick in reversed(recipe.picks)}
        return [picks[spot] for spot in self.made if spot in picks]

    def bundles(self, verb: str) -> list[tuple[Pick, ...]]:
        """Return, for each action of a verb, the bundles of goods that come next in it."""
        runs = (left for recipe, left in self._fitting if recipe.verb == verb and left and left[0].amounts)
        return [tuple(itertools.takewhile(lambda pick: pick.amounts, left)) for left in runs]

    def setting(self, verb: str, amounts: str) -> Select:
        """Return what a stepper does."""
        return Select({**_selecting(self.picked, verb).values, "amounts": amounts})

    def taking(self, verb: str, bundles: tuple[Pick, ...]) -> Click:
        """Return what confirming some bundles does."""
        whole = [recipe for recipe, left in self._fitting if recipe.verb == verb and left == bundles]
        following = [*self.picked, *((bundle.spot, 0) for bundle in bundles)]
        return Play(whole[0].notation) if len(whole) == 1 else _selecting(following, verb)

    def click(self, spot: str, verbs: Iterable[str], copy: int = 0) -> Click:
        """Return what picking this does, if it counts only for these verbs."""
        verbs = set(verbs)
        following = [(recipe, left) for recipe, left in self._next[spot] if recipe.verb in verbs]
        if len(following) == 1 and following[0][1] == 0 and not self._waits(following[0][0], spot):
            return Play(following[0][0].notation)
        earlier = [] if self._replaces else self.picked
        return _selecting([*earlier, (spot, copy)], next(iter(verbs)) if len(verbs) == 1 else None)

    def without(self, place: int) -> Select:
        """Return what clicking a pick again does: take it back, and any that depended on it."""
        kept = self.picked[:place]
        if any(not recipe.is_ordered for recipe in self.complete):
            kept += self.picked[place + 1 :]
        return _selecting(kept, self._verb if kept else None)

    def turning_to(self, page: str | None) -> Select:
        same = _selecting(self.picked, self._verb)
        return same if page is None else Select({**same.values, "page": page})


class Batch(Picking):
    """Several cards that the rules take one action at a time, picked together and then confirmed.

    The button plays the first, and notes the others as "then 0", "then 1" and so on for the page to play.
    """

    def __init__(self, recipes: Sequence[Recipe], selection: Notes, size: int, seat: int) -> None:
        self._actions = {recipe.picks[0].spot: recipe.notation for recipe in recipes}
        super().__init__(recipes, {}, self._actions)
        self.size, self.verb, self._seat = size, recipes[0].verb, seat
        hinted = [spot for spot, action in self._actions.items() if action == selection.get("hint")]
        made = hinted or _picks_noted(selection)
        self.made = made if len(made) <= size and set(made) <= self._actions.keys() else []
        self.copies = _copies_noted(self.made, selection)
        rest = _picks_noted(selection, "then ")
        is_under_way = selection.get("for") == seat and len(rest) == size and rest[0] in self._actions
        self.after = After(0, self._playing(rest)) if is_under_way else None
        if is_under_way:
            self.made, self.copies = rest, _copies_noted(rest, {})
        if len(self.made) == size:
            self.offers = {}

    @property
    def confirmation(self) -> Play | None:
        return self._playing(self.made) if len(self.made) == self.size and self.after is None else None

    def _playing(self, spots: Sequence[str]) -> Play:
        rest = {f"then {place}": spot for place, spot in enumerate(spots[1:])}
        return Play(self._actions[spots[0]], select={**rest, "for": self._seat} if rest else {})

    def without(self, place: int) -> Select:
        return _selecting(self.picked[:place] + self.picked[place + 1 :], None)


def picking_for(
    recipes: Sequence[Recipe],
    selection: Notes,
    seat: int,
    hand: Sequence[str],
    moves_left: int,
    confirms: bool,
) -> Picking:
    """Return how a seat picks its action.

    Args:
        hand: The names of the seat's own cards.
        moves_left: How many moves it makes before anybody sees them, as in a simultaneous turn.
        confirms: Whether even one card waits for a button, as on a screen where a finger can slip.
    """
    is_card_each = all(len(each.picks) == 1 and each.picks[0].spot in hand for each in recipes)
    spots = {each.picks[0].spot for each in recipes} if is_card_each else set()
    most = min(_MOST_PICKS, sum(name in spots for name in hand))
    is_batch = 1 < moves_left <= most or (moves_left == 1 and "then 0" in selection)
    if is_batch and len(spots) == len(recipes) and len({each.verb for each in recipes}) == 1:
        return Batch(recipes, selection, moves_left, seat)
    return Picking(recipes, selection, set(hand) if confirms else ())


def _narrowed(
    recipes: Iterable[Recipe], made: Sequence[str], verb: str | int | None
) -> list[tuple[Recipe, tuple[Pick, ...]]]:
    return [
        (recipe, left)
        for recipe in recipes
        if verb in (None, recipe.verb) and (left := recipe.after(made)) is not None
    ]


def _picks_noted(selection: Notes, prefix: str = "") -> list[str]:
    return [str(selection[key]) for place in range(_MOST_PICKS) if (key := f"{prefix}{place}") in selection]


def _copies_noted(made: Sequence[str], selection: Notes) -> list[int]:
    noted = re.findall(r"[0-9]+", str(selection.get("copies", "")))
    return list(map(int, noted)) if len(noted) == len(made) else _in_turn(made)


def _in_turn(made: Sequence[str]) -> list[int]:
    """Return the copies that need no note: the first of a kind, then the second."""
    return [made[:place].count(spot) for place, spot in enumerate(made)]


def _selecting(picked: Sequence[tuple[str, int]], verb: str | int | None) -> Select:
    made, copies = [spot for spot, _ in picked], [copy for _, copy in picked]
    notes: dict[str, str | int] = {str(place): spot for place, spot in enumerate(made)}
    if copies != _in_turn(made):
        notes["copies"] = " ".join(map(str, copies))
    return Select(notes if verb is None else {**notes, "verb": verb})
