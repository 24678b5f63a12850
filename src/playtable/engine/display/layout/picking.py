"""Building an action click by click, by narrowing the legal ones, so that no click leads nowhere."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterable, Sequence

from playtable.engine.display.layout.recipes import MOST_PICKS, Pick, Recipe
from playtable.scene import After, Click, Play, Select
from playtable.scene.clicks import Notes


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
    most = min(MOST_PICKS, sum(name in spots for name in hand))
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
