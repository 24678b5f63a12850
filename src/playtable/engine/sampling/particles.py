"""Drawing histories at random from a seat's information set, given one that lies in it.

First comes rejection sampling, which is exact: draw every open variable afresh, and keep the result if it
fits. Where fits are too rare for that, the tied variables take a random walk from the given history, keeping
only steps that fit, and the free ones are then drawn afresh. In a long game a walk is slow, so it starts from
one of a pool of histories, which is carried along and thinned out as in a particle filter.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from typing import Final

from playtable.engine.sampling.freedom import Blocks, Freedom
from playtable.engine.sampling.histories import (
    SECRET_ACTION,
    Change,
    History,
    Variable,
    Words,
    edited,
    left_open,
    redrawing,
    redrawn,
)
from playtable.engine.sampling.repair import Repair
from playtable.engine.sampling.replayer import TOO_MANY
from playtable.engine.sampling.trials import NEVER, Trials

SHORT_GAME: Final = 12
"""In moves."""
_SMALL_SPACE: Final = 20_000
"""With no more ways than this to set the tied variables, rejection sampling is given a full try."""
_TINY_SPACE: Final = 24
"""The same, once there have been more moves than in a short game, so that each try costs more."""
_FEWEST: Final = 8
_FEW_PLACES: Final = 8
_LEAST_TRIES: Final = 16
_STEPS_PER_VARIABLE: Final = 12
_LONGEST_WALK: Final = 150
_MOST_MISSES_TO_MEND: Final = 4
_TRIALS_TO_MEND: Final = 12
_POOL_SIZE: Final = 12
_EFFORT_PER_MEMBER: Final = 150
_MOST_DEAD_IN_A_ROW: Final = 4
_POOLED_SHARE: Final = 7
"""Samples that start from a pool get the effort divided by this."""


class Particles:
    """The histories that one generator draws, each from the one before or from a member of a pool."""

    def __init__(
        self,
        trials: Trials,
        history: History,
        freedom: Freedom,
        observed: Sequence[Words],
        rng: random.Random,
    ) -> None:
        self.trials = trials
        self.freedom = freedom
        self.observed = observed
        self.rng = rng
        self.leader = self.history = history
        """The belief's own history, and the one last drawn."""
        self.limit = 0

    @property
    def is_short(self) -> bool:
        """Whether few moves bear on what is hidden now."""
        return len(self.leader.tapes) - self.freedom.horizon <= SHORT_GAME

    def draw(self, count: int, effort: int, pool: Sequence[History] = ()) -> Iterator[History]:
        """Yield up to `count` histories while the effort lasts. The first few vary what is free even so."""
        members = [] if self.is_short else self.caught_up(self.rng.sample(pool, len(pool)), count)
        self.limit = self.trials.effort + (effort // _POOLED_SHARE if members else effort)
        is_rejecting = not members
        for index in range(count):
            if members:
                self.history = members[index % len(members)]
            start, blocks = self.history, self.freedom.open_blocks(self.history)
            is_rejecting = is_rejecting and self._sample_by_rejection(blocks)
            if not is_rejecting:
                if self.trials.effort < self.limit:
                    self._walk(blocks, is_first=index == 0, share=min(count - index, 3))
                free = self.freedom.free_blocks(self.history, blocks if self.history is start else None)
                if members and count > 1:
                    # The members differ in these already, and each would take a replay of the whole game.
                    recent = len(self.history.tapes) - SHORT_GAME
                    free = [block for block in free if block[0].move >= recent or len(block) > _FEW_PLACES]
                self._try_redrawing(free, 3, self.trials.effort + NEVER)
            yield self.history
            if not blocks or (self.trials.effort >= self.limit and index + 1 >= max(_FEWEST, len(members))):
                return

    # The pool

    def caught_up(self, pool: Sequence[History], most: int = _POOL_SIZE) -> list[History]:
        """Return those histories of a pool that can be played on to fit the moves since."""
        survivors: list[History] = []
        for index, member in enumerate(pool):
            if len(survivors) == most or (index == _MOST_DEAD_IN_A_ROW and not survivors):
                break
            if self._catch_up(member):
                survivors.append(self.history)
        self.history = self.leader
        return survivors

    def _catch_up(self, member: History) -> bool:
        """Go on from a member with the leader's later moves, and its secret actions that have been shown."""
        leader, known = self.leader, len(member.tapes)
        edits = {tape.move: tape.words for tape in leader.tapes[known : known + 1]}
        for own, theirs in zip(member.tapes[-SHORT_GAME:], leader.tapes[:known][-SHORT_GAME:], strict=True):
            actions = own.secret_actions if own is not theirs else ()
            if actions and all(self.freedom.is_settled(member, action) for action in actions):
                edits |= {own.move: theirs.words} if own.events != theirs.events else {}
        checkpoints = {move: kept for move, kept in member.checkpoints.copy().items() if move <= known}
        self.history = History((*member.tapes, *leader.tapes[known:]), checkpoints)
        is_fitting = not edits or self._try_and_mend(edits, mends_from=known)
        # The checkpoint that it took will serve the next sample too.
        member.checkpoints.update({move: kept for move, kept in checkpoints.items() if move <= known})
        return is_fitting

    def replenished(self, survivors: Sequence[History]) -> tuple[History, ...]:
        """Return a full pool: the newer survivors, and histories that have walked on from them."""
        pool = list(survivors[-(_POOL_SIZE - 2) :])
        while len(pool) < _POOL_SIZE:
            self.history = self.rng.choice(survivors) if survivors else self.history
            self.limit = self.trials.effort + _EFFORT_PER_MEMBER
            blocks = self.freedom.open_blocks(self.history)
            if survivors or not self._sample_by_rejection(blocks):
                self._walk(blocks, is_first=True, share=1)
                self._try_redrawing(self.freedom.free_blocks(self.history), 1, self.trials.effort + NEVER)
            pool.append(self.history)
        return tuple(pool)

    # Drawing one history

    def _sample_by_rejection(self, blocks: Blocks) -> bool:
        # In a tiny game, nothing need rest on which copy of a card was the one shown.
        whole = self.freedom.open_blocks(self.history, doubting=True) if blocks else []
        if (ways := self._ways_to_tie(whole)) <= _TINY_SPACE:
            blocks = whole
        elif (ways := self._ways_to_tie(blocks)) > _SMALL_SPACE:
            # Rolls that were seen at once would never all come up again.
            blocks = [block for block in blocks if not self.freedom.is_public(block)]
            ways = self._ways_to_tie(blocks)
        tries = _LEAST_TRIES + (6 * ways if ways <= (_SMALL_SPACE if self.is_short else _TINY_SPACE) else 0)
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
        if not (edits := left_open(self.history, blocks)):
            return True
        trials = self.trials
        found = trials.propose(self.history, edits, self.rng.getrandbits(62), tries, limit - trials.effort)
        self.history = found or self.history
        return found is not None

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
            if changes and actions and block[0].move < actions[-1][0].move and self.rng.random() < 0.5:
                self._try_and_mend(edited(self.history, changes), mends_from=block[0].move + 1)
            else:
                self._try(changes)

    def _step_in(self, block: list[Variable]) -> list[Change]:
        """Return changes that are as likely as those that would undo them."""
        rng = self.rng
        if len(block) <= _FEW_PLACES and rng.random() < 0.4:
            return redrawing([block], rng)
        tied = [variable for variable in block if variable in self.freedom.tied]
        changes = []
        for _ in range(1 if rng.random() < 0.6 else 2):
            variable = rng.choice(tied)
            changes.append(
                redrawn(variable, rng) if variable.ranks < 0 else Change(variable, rng.choice(block))
            )
        return changes

    def _try_and_mend(self, edits: dict[int, Words], mends_from: int) -> bool:
        """Keep some edits if secret actions can be made to agree, as when another seat is the spy."""
        trials, seed = self.trials, self.rng.getrandbits(62)
        if trials.attempt(self.history, edits, seed, _MOST_MISSES_TO_MEND).misses == TOO_MANY:
            return False
        history = trials.accept()
        if history.missed and history.missed[0] >= mends_from:
            effort = _TRIALS_TO_MEND * len(history.missed) * (len(history.tapes) - history.missed[0] + 10)
            history = Repair(trials, self.freedom, self.observed, self.rng, only_actions=True).run(
                history, effort
            )
        if not history.missed:
            self.history = history
        return not history.missed
