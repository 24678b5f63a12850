"""Which variables of a history the observations leave free. It guides the searches, and proves nothing."""

from __future__ import annotations

import copy
import random
from collections.abc import Sequence
from typing import Final, TypeAlias

from playtable.engine.sampling.histories import (
    ROLL,
    Change,
    History,
    Tape,
    Variable,
    Words,
    edited,
    redrawing,
)
from playtable.engine.sampling.observations import SHOWN
from playtable.engine.sampling.tape import ACTION_DRAWS
from playtable.engine.sampling.trials import Trials

Blocks: TypeAlias = list[list[Variable]]

_FEW_PLACES: Final = 8


class Freedom:
    """Sorts variables into three kinds.

    A card that the seat was shown is *settled*. A variable is *tied* if changing it has been seen to change
    an observation, though other values may fit too. The rest are *free*: all may be drawn afresh at once.
    """

    def __init__(self) -> None:
        self.horizon = 0
        """The moves before this one have no bearing on what is hidden now."""
        self.spent: set[tuple[int, int]] = set()
        self.shown: set[tuple[int, int, int]] = set()
        """The move, the shuffle and the rank of each card that is known to have been shown."""
        self.tied: set[Variable] = set()
        self.public: set[Variable] = set()
        """The rolls that were tied in their own move. Most are simply seen."""
        self.bearing: dict[int, tuple[Variable, ...]] = {}
        """By move, the variables that were tied for changing what it showed."""

    def copy(self) -> Freedom:
        twin = copy.copy(self)
        twin.spent, twin.shown = self.spent.copy(), self.shown.copy()
        twin.tied, twin.public = self.tied.copy(), self.public.copy()
        twin.bearing = self.bearing.copy()
        return twin

    def is_settled(self, history: History, variable: Variable) -> bool:
        return (variable.move, variable.draw) in self.spent or (
            (variable.move, variable.ranks, history.value(variable)) in self.shown
        )

    def is_public(self, block: Sequence[Variable]) -> bool:
        """Whether these are rolls that were mostly seen as they were made."""
        return 2 * sum(variable in self.public for variable in block) > len(block)

    def open_blocks(self, history: History, end: int | None = None, *, doubting: bool = False) -> Blocks:
        """Return the variables that are not settled, of the moves before `end`.

        Args:
            doubting: Include the cards that seem to have been shown, as a copy may have been mistaken.
        """
        found, spent, shown = [], self.spent, self.shown
        for tape in history.tapes[self.horizon : end]:
            move, words = tape.move, tape.words
            for block in tape.blocks:
                if block[0].ranks < 0:
                    found.append(
                        block if doubting else [each for each in block if (move, each.draw) not in spent]
                    )
                elif (move, block[0].draw) not in spent:
                    ranks = block[0].ranks
                    found.append(
                        [each for each in block if doubting or (move, ranks, words[each.at]) not in shown]
                    )
        return _variable(found)

    def free_blocks(self, history: History, blocks: Blocks | None = None) -> Blocks:
        """Return the variables that are not tied, among a history's open `blocks`."""
        blocks = self.open_blocks(history) if blocks is None else blocks
        return _variable([[each for each in block if each not in self.tied] for block in blocks])

    def note_bearing(self, history: History, variable: Variable, move: int, details: Words) -> None:
        """Note that a variable bears on a move, in which the seat observed these details."""
        is_shown = history.is_of_pack(variable) and history.item(variable) in shown_cards(details)
        # Among a few cards, as of roles, one mistaken for its copy would rule out much of what is possible.
        if is_shown and variable.size > _FEW_PLACES:
            self.shown.add((variable.move, variable.ranks, history.value(variable)))
            return
        self.tied.add(variable)
        self.bearing[move] = (*self.bearing.get(move, ()), variable)
        if variable.ranks == ROLL and variable.move == move:
            self.public.add(variable)

    def note_moved(self, history: History, changes: Sequence[Change]) -> None:
        """Forget that cards were shown, if a search has had to move them."""
        for change in changes:
            for place in () if change.other is None else (change.variable, change.other):
                self.shown.discard((place.move, place.ranks, history.value(place)))

    def note_turned_over(
        self, history: History, tape: Tape, details: Words, *, settles_actions: bool
    ) -> None:
        """Settle the places whose tokens a move showed, if they hold cards that it showed.

        Args:
            settles_actions: Also settle each secret action whose sealed value was shown.
        """
        cards = shown_cards(details)
        for move, draw, index in tape.turned_over:
            if index < 0:
                if settles_actions or draw < ACTION_DRAWS:
                    self.spent.add((move, draw))
                continue
            for block in history.tapes[move].blocks:
                is_shuffle = block[0].draw == draw and block[0].ranks >= 0 and index < len(block)
                if is_shuffle and history.item(block[index]) in cards:
                    self.note_bearing(history, block[index], tape.move, details)

    def note_shown(self, history: History, details: Words) -> None:
        """Settle each card that was just shown, if it has no copies."""
        cards = shown_cards(details)
        places: dict[int, list[Variable]] = {}
        for block in self.open_blocks(history, doubting=True) if cards else ():
            for place in block if history.is_of_pack(block[0]) else ():
                if (card := history.item(place)) in cards:
                    places.setdefault(card, []).append(place)
        for place, *others in places.values():
            if not others:
                self.shown.add((place.move, place.ranks, history.value(place)))

    def probe(
        self, trials: Trials, history: History, observed: Sequence[Words], rng: random.Random, effort: int
    ) -> None:
        """Draw the free variables afresh until that fits, each time tying one whose change did not."""
        limit = trials.effort + effort

        def first_miss(changes: Sequence[Change]) -> int | None:
            verdict = trials.attempt(history, edited(history, changes), seed)
            return max(verdict.first, 0) if verdict.misses else None

        passes = 0
        while passes < 2 and trials.effort < limit and (blocks := self.free_blocks(history)):
            changes, seed = redrawing(blocks, rng), rng.getrandbits(62)
            if not changes or (move := first_miss(changes)) is None:
                passes += 1
                continue
            passes, fitting, failing = 0, 0, len(changes)
            while failing - fitting > 1:
                middle = (fitting + failing) // 2
                if (found := first_miss(changes[:middle])) is None:
                    fitting = middle
                else:
                    failing, move = middle, found
            variable, other, _ = changes[fitting]
            if other is None:
                self.note_bearing(history, variable, move, observed[move])
                continue
            # Either place of the exchange may be the cause, so each is tried with a third.
            block = next(block for block in blocks if variable in block)
            suspects = []
            for place in (variable, other):
                item = history.item(place)
                thirds = [
                    each for each in block if each not in (variable, other) and history.item(each) != item
                ]
                if not thirds or first_miss([Change(place, rng.choice(thirds))]) is not None:
                    suspects.append(place)
            if len(suspects) == 1:
                self.note_bearing(history, suspects[0], move, observed[move])
            elif len(block) <= _FEW_PLACES or rng.random() < 0.2:
                self.tied.update((variable, other))


def shown_cards(details: Words) -> set[int]:
    return {value for key, value in zip(details[::2], details[1::2], strict=True) if key == SHOWN}


def _variable(blocks: Blocks) -> Blocks:
    """Those in which something can change. One place of a shuffle cannot."""
    return [block for block in blocks if len(block) > 1 or (block and block[0].ranks < 0)]
