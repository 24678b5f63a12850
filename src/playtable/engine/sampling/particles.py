"""Drawing histories at random from a seat's information set, given one that lies in it.

First comes rejection sampling, which is exact: draw every open variable afresh, and keep the result if it
fits. Where fits are too rare for that, the tied variables take a random walk from the given history, keeping
only steps that fit, and the free ones are then drawn afresh.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from typing import Final

from playtable.engine.sampling.beliefs import Belief
from playtable.engine.sampling.freedom import Blocks
from playtable.engine.sampling.histories import (
    SECRET_ACTION,
    Change,
    History,
    Variable,
    edited,
    redrawing,
    redrawn,
)
from playtable.engine.sampling.repair import Repair
from playtable.engine.sampling.replayer import TOO_MANY
from playtable.engine.sampling.trials import NEVER, Trials

_SMALL_SPACE: Final = 20_000
"""With no more ways than this to set the tied variables, rejection sampling is given a full try."""
_SHORT_GAME: Final = 12
_TINY_SPACE: Final = 24
"""The same, once there have been more moves than in a short game, so that each try costs more."""
_FEWEST: Final = 8
_LEAST_TRIES: Final = 8
_STEPS_PER_VARIABLE: Final = 12
_LONGEST_WALK: Final = 150
_MOST_MISSES_TO_MEND: Final = 4
_TRIALS_TO_MEND: Final = 12


class Particles:
    """The histories that one seed draws from a belief, each from the one before."""

    def __init__(self, trials: Trials, belief: Belief, seed: int) -> None:
        self.trials = trials
        self.belief = belief
        self.freedom = belief.freedom
        self.rng = random.Random(seed & (1 << 64) - 1)
        self.history = belief.history
        self.limit = 0

    def draw(self, count: int, effort: int) -> Iterator[History]:
        """Yield up to `count` histories while the effort lasts. The first few vary what is free even so."""
        self.limit = self.trials.effort + effort
        is_rejecting = True
        for index in range(count):
            blocks = [] if self.belief.is_lost else self.freedom.open_blocks(self.history)
            is_rejecting = is_rejecting and self._sample_by_rejection(blocks)
            if not is_rejecting:
                self._walk(blocks, is_first=index == 0, share=min(count - index, 3))
                self._try_redrawing(self.freedom.free_blocks(self.history), 3, self.trials.effort + NEVER)
            yield self.history
            if not blocks or (self.trials.effort >= self.limit and index + 1 >= _FEWEST):
                return

    def _sample_by_rejection(self, blocks: Blocks) -> bool:
        # In a tiny game, nothing need rest on which copy of a card was the one shown.
        whole = self.freedom.open_blocks(self.history, doubting=True) if blocks else []
        if (ways := self._ways_to_tie(whole)) <= _TINY_SPACE:
            blocks = whole
        elif (ways := self._ways_to_tie(blocks)) > _SMALL_SPACE:
            # Rolls that were seen at once would never all come up again.
            blocks = [block for block in blocks if not self.freedom.is_public(block)]
            ways = self._ways_to_tie(blocks)
        is_short = len(self.history.tapes) - self.freedom.horizon <= _SHORT_GAME
        tries = _LEAST_TRIES + (6 * ways if ways <= (_SMALL_SPACE if is_short else _TINY_SPACE) else 0)
        later = self.history.tapes[blocks[0][0].move :] if blocks else ()
        blocks = [*blocks, [action for tape in later for action in tape.secret_actions if action.size == 1]]
        return self._try_redrawing(blocks, tries, self.limit - (self.limit - self.trials.effort) // 3)

    def _ways_to_tie(self, blocks: Blocks) -> int:
        ways, freedom = 1, self.freedom
        for block in blocks:
            tied = [each for each in block if each in freedom.tied or freedom.is_settled(self.history, each)]
            if tied and ways <= _SMALL_SPACE:
                is_shuffle = block[0].ranks >= 0
                ways *= (
                    math.perm(len(block), len(tied)) if is_shuffle else math.prod(each.size for each in tied)
                )
        return ways

    def _try_redrawing(self, blocks: Blocks, tries: int, limit: int) -> bool:
        for _ in range(tries):
            if self._try(redrawing(blocks, self.rng)):
                return True
            if self.trials.effort >= limit:
                break
        return False

    def _try(self, changes: list[Change]) -> bool:
        """Keep some changes if they fit, and say whether they did."""
        if not changes:
            return True
        if self.trials.attempt(self.history, edited(self.history, changes), self.rng.getrandbits(62)).misses:
            return False
        self.history = self.trials.accept()
        return True

    def _walk(self, blocks: Blocks, *, is_first: bool, share: int) -> None:
        tied, is_public = self.freedom.tied, self.freedom.is_public
        blocks = [block for block in blocks if not tied.isdisjoint(block)]
        actions = [block for block in blocks if block[0].ranks == SECRET_ACTION]
        seen = [block for block in blocks if is_public(block)]
        hidden = [block for block in blocks if block[0].ranks != SECRET_ACTION and not is_public(block)]
        kinds = [(kind, weight) for kind, weight in ((hidden, 7), (actions, 2), (seen, 1)) if kind]
        count = sum(variable in tied for block in blocks for variable in block)
        length = min(_LONGEST_WALK, _STEPS_PER_VARIABLE * count) // (1 if is_first else 5)
        limit = self.trials.effort + (self.limit - self.trials.effort) // share
        for _ in range(length):
            if self.trials.effort >= limit:
                return
            [(kind, _)] = self.rng.choices(kinds, [weight for _, weight in kinds])
            # Recent variables are cheaper to change, and likelier still to matter.
            block = kind[-1 - int(len(kind) * self.rng.random() ** 2)]
            if block[0] not in (each for own in self.history.tapes[block[0].move].blocks for each in own):
                continue
            changes = self._step_in(block)
            if actions and block[0].move < actions[-1][0].move and self.rng.random() < 0.5:
                self._try_and_mend(changes)
            else:
                self._try(changes)

    def _step_in(self, block: list[Variable]) -> list[Change]:
        """Return changes that are as likely as those that would undo them."""
        rng = self.rng
        if len(block) <= 8 and rng.random() < 0.4:
            return redrawing([block], rng)
        tied = [variable for variable in block if variable in self.freedom.tied]
        changes = []
        for _ in range(1 if rng.random() < 0.6 else 2):
            variable = rng.choice(tied)
            changes.append(
                redrawn(variable, rng) if variable.ranks < 0 else Change(variable, rng.choice(block))
            )
        return changes

    def _try_and_mend(self, changes: list[Change]) -> None:
        """Keep some changes if later secret actions can be made to agree, as when another seat is the spy."""
        if not changes:
            return
        trials, edits = self.trials, edited(self.history, changes)
        if (
            trials.attempt(self.history, edits, self.rng.getrandbits(62), _MOST_MISSES_TO_MEND).misses
            == TOO_MANY
        ):
            return
        history = trials.accept()
        if history.missed and history.missed[0] > max(edits):
            effort = _TRIALS_TO_MEND * len(history.missed) * (len(history.tapes) - history.missed[0] + 10)
            repair = Repair(trials, self.freedom, self.belief.observed, self.rng, only_actions=True)
            history = repair.run(history, effort)
        if not history.missed:
            self.history = history
