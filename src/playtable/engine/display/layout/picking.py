"""Building an action click by click, by narrowing the legal ones, so that no click leads nowhere."""

from __future__ import annotations

import collections
import itertools
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Final, NamedTuple

from playtable.engine.display.layout.recipes import MOST_PICKS, Pick, Recipe
from playtable.rules.actions.domains import notation_of
from playtable.rules.flow.log import Several
from playtable.scene import After, Click, Play, Select
from playtable.scene.clicks import Notes

_MOST_FORESEEN: Final = 600
"""How many next targets one picture carries. Those of any further picks come with the next picture."""


class Bounds(NamedTuple):
    """How many picks a batch takes, and how often each spot may be among them."""

    least: int
    most: int
    stock: Mapping[str, int]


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
        self._next: dict[str, list[tuple[Recipe, tuple[Pick, ...]]]] = {}
        """By spot, the actions that it goes on with, each with the picks that are left before it."""
        self._foresight = _MOST_FORESEEN
        offered: dict[str, dict[Pick, None]] = {}
        for recipe, left in fitting:
            for pick in left[:1] if recipe.is_ordered else dict.fromkeys(left):
                self._next.setdefault(pick.spot, []).append((recipe, left))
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
        """Return what picking this does, if it counts only for these verbs. A `Select` has its targets."""
        verbs = set(verbs)
        following = [(recipe, left) for recipe, left in self._next[spot] if recipe.verb in verbs]
        picked = [*([] if self._replaces else self.picked), (spot, copy)]
        click = self._going_on(picked, following, 1)
        if not isinstance(click, Select):
            return click
        targets: dict[str, list[tuple[Recipe, tuple[Pick, ...]]]] = {}
        for recipe, left in following:
            if recipe.is_ordered and len(left) > 1 and _is_on_table(left[1]):
                targets.setdefault(left[1].spot, []).append((recipe, left))
        self._foresight -= len(targets)
        if not targets or self._foresight < 0:
            return click
        then = {at: self._going_on([*picked, (at, 0)], each, 2) for at, each in targets.items()}
        return Select(click.values, then=then)

    def _going_on(
        self,
        picked: Sequence[tuple[str, int]],
        fitting: Sequence[tuple[Recipe, tuple[Pick, ...]]],
        taken: int,
    ) -> Click:
        """Return the click that makes the last of these picks, which uses up `taken` of those left."""
        recipe, left = fitting[0]
        if len(fitting) == 1 and len(left) == taken and not self._waits(recipe, picked[-1][0]):
            return Play(recipe.notation)
        return _selecting(
            picked, recipe.verb if all(each.verb == recipe.verb for each, _ in fitting) else None
        )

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
    """Several things that the rules take one action at a time, picked together and then confirmed.

    The button plays the first, and notes the others as "then 0", "then 1" and so on for the page to play.
    With "stop" it then says `done`.

    Args:
        is_begun: Whether the rules have taken a pick of this batch already, or cannot tell.
    """

    def __init__(
        self, recipes: Sequence[Recipe], selection: Notes, bounds: Bounds, seat: int, is_begun: bool
    ) -> None:
        self._stop = next((recipe.notation for recipe in recipes if not recipe.picks), None)
        recipes = [recipe for recipe in recipes if recipe.picks]
        self._recipes = {recipe.picks[0].spot: recipe for recipe in recipes}
        super().__init__(recipes, {}, self._recipes)
        self.verb, self._bounds, self._seat = recipes[0].verb, bounds, seat
        self.least, self.most = bounds.least, min(bounds.most, MOST_PICKS)
        hinted = [spot for spot, recipe in self._recipes.items() if recipe.notation == selection.get("hint")]
        made, rest = hinted or _picks_noted(selection), _picks_noted(selection, "then ")
        self.after = None
        if is_begun and selection.get("for") == seat and self._may_take(rest):
            following = self._playing(rest) if rest or "stop" in selection else None
            made, self.after = rest, None if following is None else After(0, following)
        self.made = made if self._may_take(made) else []
        self.copies = _copies_noted(self.made, selection)
        spent = {spot for spot in self.made if not self._may_take([*self.made, spot])}
        self.offers = {
            verb: [pick for pick in picks if pick.spot not in spent] for verb, picks in self.offers.items()
        }
        self.offers = {
            verb: picks for verb, picks in self.offers.items() if picks and len(self.made) < self.most
        }

    def _may_take(self, spots: Sequence[str]) -> bool:
        stock = self._bounds.stock
        return len(spots) <= self.most and all(spots.count(spot) <= stock.get(spot, 0) for spot in spots)

    @property
    def picks_made(self) -> list[Pick]:
        return [self._recipes[spot].picks[0] for spot in self.made]

    @property
    def confirmation(self) -> Play | None:
        """What the button does, once there are enough picks."""
        return self._playing(self.made) if len(self.made) >= self.least and self.after is None else None

    def _playing(self, spots: Sequence[str]) -> Play | None:
        if not spots:
            return None if self._stop is None else Play(self._stop)
        notes: dict[str, str | int] = {f"then {place}": spot for place, spot in enumerate(spots[1:])}
        notes |= {"stop": 1} if len(spots) < self.most else {}
        return Play(self._recipes[spots[0]].notation, select=notes and {**notes, "for": self._seat})

    def without(self, place: int) -> Select:
        return _selecting(self.picked[:place] + self.picked[place + 1 :], None)


def picking_for(
    recipes: Sequence[Recipe],
    selection: Notes,
    seat: int,
    hand: Sequence[str],
    moves_left: int,
    confirms: bool,
    several: Several | None = None,
) -> Picking:
    """Return how a seat picks its action.

    Args:
        hand: The names of the seat's own cards.
        moves_left: How many moves it makes before anybody sees them, as in a simultaneous turn.
        confirms: Whether even one card waits for a button, as on a screen where a finger can slip.
        several: What `choose_several` still asks of it, if that is the question.
    """
    singles = [each.picks[0].spot for each in recipes if len(each.picks) == 1]
    is_one_each = (
        0 < len(singles) == len(set(singles)) == len(recipes) - (several is not None and not several.least)
    )
    if (
        several is not None
        and is_one_each
        and several.taken + several.most > 1
        and several.least <= MOST_PICKS
    ):
        names = collections.Counter(map(notation_of, several.options))
        stock = {spot: names[spot] or 1 for spot in singles}
        return Batch(recipes, selection, Bounds(several.least, several.most, stock), seat, several.taken > 0)
    if is_one_each and set(singles) <= set(hand) and len({each.verb for each in recipes}) == 1:
        stock = {spot: hand.count(spot) for spot in singles}
        if 1 < moves_left <= min(MOST_PICKS, sum(stock.values())) or (
            moves_left == 1 and "then 0" in selection
        ):
            return Batch(recipes, selection, Bounds(moves_left, moves_left, stock), seat, True)
    return Picking(recipes, selection, set(hand) if confirms else ())


def _is_on_table(pick: Pick) -> bool:
    """Return whether a pick can only mean the one thing that has its spot. A number or a player may not."""
    return not (pick.is_plain or pick.amounts or pick.seat is not None)


def _narrowed(
    recipes: Iterable[Recipe], made: Sequence[str], verb: str | int | None
) -> list[tuple[Recipe, tuple[Pick, ...]]]:
    return [
        (recipe, left)
        for recipe in recipes
        if verb in (None, recipe.verb) and (left := recipe.after(made)) is not None
    ]


def _picks_noted(selection: Notes, prefix: str = "") -> list[str]:
    return [str(selection[key]) for place in range(MOST_PICKS) if (key := f"{prefix}{place}") in selection]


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
