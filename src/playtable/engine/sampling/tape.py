"""A move's tape: its actions and its chance outcomes as a row of numbers. The compiler takes this whole.

A tape is a header, then three numbers for each action, then an entry for each draw:

| Entry | Numbers |
|---|---|
| An action | Its seat; its number; if it is hidden from the observer, how many were legal, and otherwise 0 |
| A deal of unseen cards | As an action: `resampled_for` its seat; 0, or `LOOK` to leave them be; 0 |
| A roll or pick | Its count of outcomes, negated; the outcome's index; the lowest outcome |
| A shuffle of n | n; 1 if it is of a pack; each place's rank; each rank's item; each rank's old place |
| A spent shuffle | 0; the move of a pack's shuffle of which nothing is hidden any more; its index there |
| A place turned over | 0; the shuffle's move; its index, plus `PLACE` times 1 more than the place |

Ranks follow the items' order before the shuffle, or for whole numbers their sorted order. So a pack's shuffle
gives the same cards whichever hidden order they were in.

A replay draws afresh whatever is left open: a negative action or outcome, and the ranks written as `~rank`,
which it shuffles among themselves.
"""

from __future__ import annotations

from typing import Final, TypeVar

from playtable.engine.sampling.digester import Digester
from playtable.rules.flow.chance import Chance

T = TypeVar("T")

SIZE, DIGEST, FLAGS, ACTION_COUNT = range(4)
HEADER: Final = 4
ACTION: Final = 3
"""The size of an action's entry, and of a roll's or a spent shuffle's."""

LOOK: Final = 1

PLACE: Final = 1 << 24
"""More than the draws that one move can make."""

ACTION_DRAWS: Final = PLACE // 2
"""From here on, a draw's index stands for one of the move's actions, which sealed a value."""

WAITS: Final = 1
"""The move stops at a question."""
ENDS: Final = 2
"""The game ends in it."""
WAIVED: Final = 4
"""No history was found that fits its observations, so they are no longer compared."""
MISSED: Final = 8
"""As last replayed, it did not fit them."""
RENEWS: Final = 16
"""After it, every hidden card and secret value was drawn in it."""
CLEARS: Final = 32
"""After it, no card or secret value is hidden."""
EXCHANGEABLE: Final = 64
"""After it, the past tells the seat nothing of what it has not seen, so histories can begin there."""


def entry_size(first_word: int) -> int:
    """Return the size of the draw's entry that begins with this word."""
    return 2 + 3 * first_word if first_word > 0 else ACTION


class TapedChance(Chance):
    """Chance that notes its outcomes and, if `is_planned`, takes them from a tape wherever they fit."""

    def __init__(self, digester: Digester) -> None:
        super().__init__()
        self.digester = digester
        self.is_planned = False
        self.planned: list[int] = []
        self.cursor = 0
        self.drawn: list[int] = []
        self.last_entry = 0
        """Where in `drawn` the last draw's entry begins."""
        self.draw_count = 0
        self.cards: dict[int, int] = {}
        """Where the rules deal a pack from a plain list, the number that the observer has for each digest."""

    def begin_move(self) -> None:
        self.planned.clear()
        self.drawn.clear()
        self.cursor = self.draw_count = 0

    def number(self, low: int, high: int) -> int:
        count = high - low + 1
        if self.is_planned:
            at = self._next_entry(-count)
            index = self.planned[at + 1] if at >= 0 and self.planned[at + 1] >= 0 else self.below(count)
            self._note(index)
        else:
            index = super().number(low, high) - low
        self._begin_entry(-count, index)
        self.drawn.append(low)
        return low + index

    def shuffle(self, items: list[T]) -> None:
        count = len(items)
        if count < 2:
            return
        before = items.copy()
        keys = [_sort_key(item) for item in before]
        places = sorted(range(count), key=lambda place: keys[place])
        ranks = self._planned_ranks(count) if self.is_planned else self._true_ranks(places)
        self._begin_entry(count, 0)
        self.drawn.extend(ranks)
        for place in places:
            digest = self.digester.digest_of(before[place])
            self.drawn.append(self.cards.get(digest, digest))
            self.drawn[self.last_entry + 1] = int(digest in self.cards)
        self.drawn.extend(places)
        for place in range(count):
            items[place] = before[places[ranks[place]]]

    def _planned_ranks(self, count: int) -> list[int]:
        at = self._next_entry(count)
        self._note(count)
        ranks = self.planned[at + 2 : at + 2 + count] if at >= 0 else [~rank for rank in range(count)]
        open_ranks = [~rank for rank in ranks if rank < 0]
        super().shuffle(open_ranks)
        for place in range(count):
            if ranks[place] < 0:
                ranks[place] = open_ranks.pop()
        return ranks

    def _true_ranks(self, places: list[int]) -> list[int]:
        ranks = [0] * len(places)
        for rank, place in enumerate(places):
            ranks[place] = rank
        super().shuffle(ranks)
        return ranks

    def _next_entry(self, first_word: int) -> int:
        """Pass the next planned draw, and return where it begins, or -1 if it is of another kind or size."""
        while self.cursor < len(self.planned):
            at = self.cursor
            self.cursor += entry_size(self.planned[at])
            if self.planned[at] != 0:
                return at if self.planned[at] == first_word else -1
        return -1

    def _begin_entry(self, first_word: int, second_word: int) -> None:
        self.last_entry = len(self.drawn)
        self.draw_count += 1
        self.drawn.append(first_word)
        self.drawn.append(second_word)


def _sort_key(item: object) -> int:
    if isinstance(item, int):
        return int(item)
    return 0
