"""Local search for a history that fits a seat's observations, by small changes to one that nearly does.

It works on the first move that misses, as WalkSAT works on one unsatisfied clause. Where that move shows a
wrong item and some shuffle holds the right one, the two change places. Otherwise variables are changed at
random, favouring those whose changes have been seen to reach that move.
"""

from __future__ import annotations

import itertools
import operator
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.sampling.freedom import Blocks, Freedom
from playtable.engine.sampling.histories import (
    SECRET_ACTION,
    Change,
    History,
    Variable,
    Words,
    altered,
    edited,
    redrawing,
)
from playtable.engine.sampling.observations import SHOWN
from playtable.engine.sampling.replayer import TOO_MANY
from playtable.engine.sampling.trials import Trials, Verdict

_PATIENCE: Final = 30
"""After some multiple of this many trials without progress, the search jolts its best history."""
_MOST_MISSES_AFTER_A_JOLT: Final = 6
_SMALL_BLOCK: Final = 8
_MOST_SWEPT: Final = 24
_SMALL_NUMBER: Final = 1 << 16
_WIDEST_GAP: Final = 50
_SWEEPS: Final = 3
_RETRIES: Final = 5
_MOST_EXCHANGES: Final = 16
_MOST_RENAMED: Final = 12
_MOST_SUSPECTS: Final = 24

Pairs = Counter[tuple[int, int]]


def pairs_of(details: Words) -> Pairs:
    return Counter(zip(details[::2], details[1::2], strict=True))


def _pairs_that_differ(first: Words, second: Words) -> tuple[Pairs, Pairs]:
    """Return the pairs of two lists of details, less the many that stand in the same place in both."""
    differing = itertools.compress(itertools.count(), map(operator.ne, first, second))
    if len(first) != len(second):
        start = next(differing, min(len(first), len(second))) & ~1
        first, second = first[start:], second[start:]
        from_end = itertools.compress(itertools.count(), map(operator.ne, reversed(first), reversed(second)))
        shared = next(from_end, 0) & ~1
        return pairs_of(first[: len(first) - shared]), pairs_of(second[: len(second) - shared])
    places = dict.fromkeys(place & ~1 for place in differing)
    found, wanted = (Counter([(words[at], words[at + 1]) for at in places]) for words in (first, second))
    return found, wanted


@dataclass
class _Difference:
    """How a move's details differ from those observed: the keys of each value that is surplus or missing."""

    surplus: dict[int, set[int]]
    missing: dict[int, set[int]]
    size: int

    @staticmethod
    def between(details: Words, observed: Words) -> _Difference:
        found, wanted = _pairs_that_differ(details, observed)
        difference = _Difference({}, {}, 0)
        gaps: dict[int, int] = {}
        for own, other, values, sign in (
            (found, wanted, difference.surplus, 1),
            (wanted, found, difference.missing, -1),
        ):
            for (key, value), count in own.items() - other.items():
                if (extra := count - other[key, value]) <= 0:
                    continue
                values.setdefault(value, set()).add(key)
                if abs(value) < _SMALL_NUMBER and key != SHOWN:
                    gaps[key] = gaps.get(key, 0) + sign * value
                else:
                    difference.size += extra
        # A count that is nearly right is better than one that is far out.
        difference.size += sum(2 * min(abs(gap), _WIDEST_GAP) or 1 for gap in gaps.values())
        return difference

    def distance(self, surplus: int, missing: int) -> int:
        """Return 0 if one value stands where the other should, 1 if both were merely shown, or else 2."""
        shared = self.surplus[surplus] & self.missing[missing]
        return 0 if shared - {SHOWN} else 1 if shared else 2


@dataclass
class _Standing:
    history: History
    verdict: Verdict
    difference: _Difference

    @property
    def rank(self) -> tuple[int, int, int]:
        """Lower is nearer."""
        return self.verdict.misses, -self.verdict.first, self.difference.size


class Repair:
    """One search. With `only_actions` it changes secret actions, and no chance."""

    def __init__(
        self,
        trials: Trials,
        freedom: Freedom,
        observed: Sequence[Words],
        rng: random.Random,
        *,
        only_actions: bool = False,
    ) -> None:
        self.trials = trials
        self.freedom = freedom
        self.observed = observed
        self.rng = rng
        self.only_actions = only_actions
        self._blocks: Blocks = []
        self._exchanges: list[list[Change]] = []
        self._misplaced: list[Variable] = []
        self._suspects: list[Variable] = []
        """Those that may reach the first miss, each once for every sign of that."""
        self._suspects_by_move: dict[int, list[Variable]] = {}
        self._used: dict[int, list[Variable]] = {}
        """By move, the places of the unseen cards that it reads."""
        self._is_doubting = False

    def run(self, history: History, effort: int) -> History:
        """Return a history that misses nothing or, once the effort is spent, the nearest that was found."""
        limit = self.trials.effort + effort
        best = current = self._standing(history)
        self._survey(current)
        stale, patience, sweeps = 0, _PATIENCE, _SWEEPS
        while best.history.missed and self.trials.effort < limit:
            stale += 1
            is_stuck = not self._blocks and not self._exchanges
            if is_stuck and self._is_doubting and current is best:
                break
            if sweeps and not self._exchanges:
                swept = self._sweep(current, limit)
                current, sweeps = swept, sweeps - 1 if swept.rank < current.rank else 0
            elif is_stuck or stale > patience:
                stale, patience = 0, _PATIENCE << self.rng.choice((0, 0, 0, 0, 1, 1, 2, 3))
                was_doubting, self._is_doubting = self._is_doubting, True
                self._survey(best)
                current = self._jolted(best) if was_doubting else best
                self._survey(current)
            elif (reached := self._step(current)) is not None:
                stale = 0 if reached.verdict.misses < current.verdict.misses else stale
                current = reached
                self._survey(current)
            if current.rank < best.rank:
                best, stale = current, 0
        return best.history

    def _sweep(self, current: _Standing, limit: int) -> _Standing:
        """Try other values for the latest rolls and secret actions that nothing ties yet, one at a time."""
        untied = [each for block in self._blocks for each in block if each.ranks < 0]
        untied = [each for each in untied if each not in self.freedom.tied][-_MOST_SWEPT:]
        for variable in reversed(untied):
            for _ in range(min(1 if variable.size == 2 else 2 * variable.size, _MOST_SWEPT)):
                history, before = current.history, current.verdict
                is_there = any(variable in block for block in history.tapes[variable.move].blocks)
                if not is_there or variable.move > before.first or self.trials.effort >= limit:
                    break
                edits = edited(history, [altered(variable, history.value(variable), self.rng)])
                verdict = self.trials.attempt(history, edits, 0, before.misses, before.first)
                if verdict.misses < before.misses:
                    current = self._standing(self.trials.accept())
                elif verdict.misses == before.misses and verdict.first == before.first:
                    if verdict.digest == before.digest:
                        break
                    difference = self._difference(before.first, self.trials.details())
                    if difference.size < current.difference.size:
                        current = _Standing(self.trials.accept(), verdict, difference)
                if current.history is not history:
                    break
        self._survey(current)
        return current

    def _standing(self, history: History) -> _Standing:
        if not history.missed:
            return _Standing(history, Verdict(0, -1, 0), _Difference({}, {}, 0))
        first = history.missed[0]
        digest, details = self.trials.examine(history, first)
        if first not in self._used and not self.only_actions:
            self._used[first] = self.trials.used(history)
        unplayed = len(history.tapes) - history.missed[-1] if history.is_broken else 0
        verdict = Verdict(len(history.missed) + unplayed, first, digest)
        return _Standing(history, verdict, self._difference(first, details))

    def _difference(self, move: int, details: Words) -> _Difference:
        return _Difference.between(details, self.observed[move])

    def _step(self, current: _Standing) -> _Standing | None:
        """Try one change, and return where it leads if that is to be kept."""
        trials, rng, before = self.trials, self.rng, current.verdict
        is_directed = bool(self._exchanges)
        changes = self._exchanges.pop() if is_directed else self._proposal(current)
        if not changes:
            trials.effort += 1
            return None
        verdict = self._attempt(current, changes)
        if verdict.misses > before.misses or (verdict.misses and verdict.first < 0):
            return None
        if verdict.first != before.first:
            if verdict.misses == before.misses and verdict.first < before.first and rng.random() < 0.5:
                return None
            reached = self._standing(trials.accept())
        elif verdict.digest == before.digest:
            # Drifting where nothing changes is how two changes that only help together come about.
            is_kept = verdict.misses < before.misses or (not is_directed and rng.random() < 0.25)
            return _Standing(trials.accept(), verdict, current.difference) if is_kept else None
        else:
            self._suspect(changes)
            difference = self._difference(verdict.first, trials.details())
            is_worse = verdict.misses == before.misses and difference.size > current.difference.size
            if is_worse and rng.random() > 0.05:
                return None
            reached = _Standing(trials.accept(), verdict, difference)
        if reached.rank < current.rank and not self.only_actions:
            self._learn(current, changes, reached.history if is_directed else None)
        return reached

    def _attempt(self, current: _Standing, changes: list[Change]) -> Verdict:
        """Try changes. If a later secret action then spoils its own move, try others in its place."""
        history, before, more = current.history, current.verdict, list[Change]()
        for _ in range(_RETRIES):
            edits = edited(history, changes + more)
            verdict = self.trials.attempt(
                history, edits, self.rng.getrandbits(62), before.misses, before.first
            )
            if not min(change.variable.move for change in changes) <= verdict.first < before.first:
                break
            more = redrawing([history.tapes[verdict.first].secret_actions], self.rng)
            if not more:
                break
        return verdict

    def _learn(self, before: _Standing, changes: list[Change], after: History | None) -> None:
        """Note what helped. `after` is given if it was an exchange that the details suggested."""
        self.freedom.note_moved(before.history, changes)
        place, move = changes[0].variable, before.verdict.first
        if (
            after is not None
            and place.ranks >= 0
            and any(place in block for block in after.tapes[place.move].blocks)
        ):
            keys = before.difference.missing.get(after.item(place), ())
            if SHOWN in keys or not after.is_of_pack(place):
                self.freedom.note_bearing(after, place, move, self.observed[move])

    def _jolted(self, best: _Standing) -> _Standing:
        blocks = [block for block in self._blocks if not self.freedom.is_public(block)] or self._blocks
        by_chance = [block for block in blocks if block[0].ranks != SECRET_ACTION]
        if not blocks:
            return best
        block = self.rng.choice(by_chance if by_chance and self.rng.random() < 0.7 else blocks)
        changes = self._mutation(best.history, self.rng.choice(block))
        if len(block) <= _SMALL_BLOCK and self.rng.random() < 0.5:
            # What the seat saw of a draw in its own move stays, and all the rest is drawn afresh.
            seen = self.freedom.bearing.get(block[0].move, ())
            changes = redrawing([[each for each in block if each not in seen]], self.rng) or changes
        most = best.verdict.misses + _MOST_MISSES_AFTER_A_JOLT
        verdict = self.trials.attempt(
            best.history, edited(best.history, changes), self.rng.getrandbits(62), most
        )
        return best if verdict.misses == TOO_MANY else self._standing(self.trials.accept())

    # Proposing changes

    def _survey(self, standing: _Standing) -> None:
        """Find the variables that can reach the first miss, and the exchanges that its details suggest."""
        history, first, tied = standing.history, standing.verdict.first, self.freedom.tied
        self._blocks = self.freedom.open_blocks(history, first + 1, doubting=self._is_doubting)
        if self.only_actions:
            self._blocks = [block for block in self._blocks if block[0].ranks == SECRET_ACTION]
        variables = {variable for block in self._blocks for variable in block}
        known = self._suspects_by_move.get(first, [*self.freedom.bearing.get(first, ())] * 3)
        self._suspects = self._suspects_by_move[first] = [each for each in known if each in variables]
        if not self._suspects:
            # A deck is mostly drawn from one end.
            for block in self._blocks[-4:]:
                free = [place for place in block if place not in tied]
                self._suspects += free[:1] + free[-1:] if block[0].ranks >= 0 else []
        self._exchanges, self._misplaced = [], []
        ranked: list[tuple[float, list[Change]]] = []
        for tape in (
            () if self.only_actions else history.tapes[self.freedom.horizon : standing.verdict.first + 1]
        ):
            for block in tape.blocks:
                if block[0].ranks >= 0 and (
                    tape.move >= standing.verdict.first or not variables.isdisjoint(block)
                ):
                    ranked += self._exchanges_in(block, standing, variables)
        ranked += self._renamings(standing, ranked)
        ranked.sort(key=lambda exchange: exchange[0])
        self._exchanges = [changes for _, changes in reversed(ranked[:_MOST_EXCHANGES])]

    def _renamings(
        self, standing: _Standing, exchanges: list[tuple[float, list[Change]]]
    ) -> list[tuple[float, list[Change]]]:
        """Have secret actions that name a surplus card name a missing one, alone or with their exchange."""
        history, difference, renamed = standing.history, standing.difference, self.trials.card_actions.renamed
        actions = [action for block in self._blocks if block[0].ranks == SECRET_ACTION for action in block]
        found: list[tuple[float, list[Change]]] = []
        for age, action in enumerate(reversed(actions[-_MOST_RENAMED:])):
            named = difference.surplus.keys() & self.trials.card_actions.cards_of(history.value(action))
            for old, new in itertools.product(sorted(named), difference.missing):
                if old == new or (number := renamed(history.value(action), old, new)) is None:
                    continue
                renaming = Change(action, None, number)
                found.append((difference.distance(old, new) + age / 10 - 3.5, [renaming]))
                found += [
                    (doubt + age / 10 - 1, [exchange, renaming])
                    for doubt, [exchange] in exchanges
                    if exchange.other
                    and (history.item(exchange.variable), history.item(exchange.other)) == (old, new)
                ]
        return found

    def _exchanges_in(
        self, shuffle: list[Variable], standing: _Standing, unsettled: set[Variable]
    ) -> list[tuple[float, list[Change]]]:
        """Return exchanges of a surplus item for a missing one, each after how unlikely it is to help."""
        history, difference, rng = standing.history, standing.difference, self.rng

        def doubt(place: Variable) -> float:
            is_settled = self.freedom.is_settled(history, place)
            noise = rng.random() * (4 if self._is_doubting else 0.5)
            return noise + (3 if is_settled else place in self.freedom.tied)

        # The places whose cards the seat first sees in this move are the likeliest to be wrong.
        move, draw = shuffle[0].move, shuffle[0].draw
        turned_over = history.tapes[standing.verdict.first].turned_over
        shown = {
            shuffle[place] for *own, place in turned_over if own == [move, draw] and 0 <= place < len(shuffle)
        }

        wrong = [place for place in shuffle if history.item(place) in difference.surplus]
        self._misplaced += [place for place in wrong if place in unsettled]
        right: dict[int, list[tuple[float, Variable]]] = {}
        for place in shuffle if wrong else ():
            if (item := history.item(place)) in difference.missing:
                right.setdefault(item, []).append((doubt(place) + 2 * (place in shown), place))
        found = []
        for place in wrong:
            own = doubt(place) - (4 if place in shown else place in self._suspects)
            for item, places in right.items():
                if item != history.item(place):
                    others, other = min(places)
                    distance = difference.distance(history.item(place), item)
                    found.append((own + others + distance, [Change(place, other)]))
        return found

    def _suspect(self, changes: list[Change]) -> None:
        if len(changes) <= 2:
            self._suspects += [
                each for change in changes for each in change[:2] if isinstance(each, Variable)
            ]
            del self._suspects[:-_MOST_SUSPECTS]

    def _proposal(self, current: _Standing) -> list[Change]:
        rng = self.rng
        if not self._blocks:
            return []
        if (used := self._used.get(current.verdict.first)) and rng.random() < 0.8:
            place = rng.choice([each for each in used if each in self._suspects] * 2 + used)
            if any(place in block for block in current.history.tapes[place.move].blocks):
                return self._mutation(current.history, place)
        if self._misplaced and rng.random() < 0.3:
            return self._mutation(current.history, rng.choice(self._misplaced))
        if rng.random() < 0.15:
            block = self._some_block(current)
            if len(block) <= _SMALL_BLOCK:
                return redrawing([block], rng)
        changes = self._mutation(current.history, self._some_variable(current))
        while rng.random() < 0.25:
            changes += self._mutation(current.history, self._some_variable(current))
        return changes

    def _some_block(self, current: _Standing) -> list[Variable]:
        rng, blocks = self.rng, self._blocks
        way = rng.random()
        if way < 0.3 and (own := [block for block in blocks if block[0].move == current.verdict.first]):
            return rng.choice(own)
        if way > 0.7:
            hidden = [
                each for each in blocks if each[0].ranks != SECRET_ACTION and not self.freedom.is_public(each)
            ]
            return rng.choice(hidden or blocks)
        return blocks[-1 - int(len(blocks) * rng.random() ** 3)]

    def _some_variable(self, current: _Standing) -> Variable:
        if self._suspects and self.rng.random() < 0.55:
            return self.rng.choice(self._suspects)
        for _ in range(4):
            # One that is tied to some other move would most likely only spoil that.
            variable = self.rng.choice(self._some_block(current))
            if variable not in self.freedom.tied or variable.ranks >= 0 or self.rng.random() < 0.25:
                break
        return variable

    def _mutation(self, history: History, variable: Variable) -> list[Change]:
        rng = self.rng
        if variable.ranks < 0:
            return [altered(variable, history.value(variable), rng)]
        shuffle = next(
            block for block in history.tapes[variable.move].blocks if block[0].ranks == variable.ranks
        )
        wants_free, takes_any = rng.random() < 0.4, self._is_doubting and rng.random() < 0.2
        for _ in range(12):
            other = rng.choice(shuffle)
            is_taken = (wants_free and other in self.freedom.tied) or (
                not takes_any and self.freedom.is_settled(history, other)
            )
            if not is_taken and history.item(other) != history.item(variable):
                break
        return [Change(variable, other)]
