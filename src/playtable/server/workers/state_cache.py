"""Getting from a table's moves to its state, replaying as little as possible.

A job carries only a table's last few moves, and the digest of those before. If the worker has no state to go
on from, it raises `NotCached`, and the server sends the job again with the opening and every move.
"""

from __future__ import annotations

import contextlib
from typing import Any, Final, NamedTuple

from cachetools import LRUCache

from playtable.engine import LoadedGame, State
from playtable.engine.game import Engine
from playtable.engine.internals import build_of, last_step_of
from playtable.engine.records.format import mark_of, opening_of
from playtable.engine.records.replay import position_change
from playtable.errors import IllegalAction, RulesFault
from playtable.server.tables.match import Data, next_digest
from playtable.server.workers import caps
from playtable.server.workers.loading import Outdated, game_of

_MOST_TABLES: Final = 1000
_STATES_IN_PLAY: Final = 2
_STATES_IN_REPLAY: Final = 6


class NotCached(Exception):
    """The job must come again, with the table's whole record."""


class Diverged(Exception):
    """The rules do not play a record as they did."""


def mark(state: State) -> str:
    return mark_of(build_of(state.game), last_step_of(state))


class _Kept(NamedTuple):
    step: int
    state: State


class StateCache:
    """A few states of one table, each under the `Move.digest` of the move that led to it."""

    def __init__(self, game: LoadedGame, opening: Data, is_narrated: bool) -> None:
        self.bots: dict[object, Any] = {}
        """The host's own bots, which last from move to move."""
        self._game = game
        self._opening = opening
        self._is_narrated = is_narrated
        self._states: dict[str, _Kept] = {}
        self._room = _STATES_IN_PLAY

    def cached(self, digest: str) -> State | None:
        return self._states[digest].state if digest in self._states else None

    def reach(self, table: Data, step: int) -> tuple[State, str]:
        """Return a copy of the state after a step, and its digest."""
        first, moves = table["first"], table["moves"]
        digests = [table["digest"], *(move[3] for move in moves)]
        if step < first + len(moves) - 1:
            self._room = _STATES_IN_REPLAY
        start = next((at for at in range(step, first - 1, -1) if digests[at - first] in self._states), None)
        if start is not None:
            state = self._states[digests[start - first]].state.copy()
        elif "opening" in table:
            start, state = 0, self._started()
            self._keep(digests[0], 0, state)
        else:
            raise NotCached
        for at in range(start + 1, step + 1):
            seat, action, expected, digest, _ = moves[at - first - 1]
            caps.allow()
            try:
                state.apply(action, seat)
            except IllegalAction:
                # The engine's message would name an action that may still be secret.
                raise Diverged(f"Action {at} of {first + len(moves)} is no longer legal.") from None
            if mark(state) != expected:
                raise Diverged(f"Action {at} of {first + len(moves)} now leads somewhere else.")
            self._narrate(state, at)
            self._keep(digest, at, state)
        is_checked = self._is_narrated and "opening" in table and step == len(moves)
        if is_checked and (change := position_change(state, table["position"])):
            self._states.clear()
            raise Diverged(f"The same actions now reach another position: {change}.")
        return state, digests[step - first]

    def extend(self, table: Data, seat: int, action: str, state: State) -> Data:
        """Keep the state after an action that the server is about to store, and return the table after it."""
        before = table["moves"][-1][3] if table["moves"] else table["digest"]
        step, digest = last_step(table) + 1, next_digest(before, seat, action, mark(state))
        self._keep(digest, step, state)
        return {name: table[name] for name in ("id", "rules", "root")} | {
            "first": step,
            "digest": digest,
            "moves": [],
        }

    def _started(self) -> State:
        state = State(self._game, opening_of(self._opening))
        if mark(state) != self._opening["course"]:
            raise Diverged("The set-up now goes another way.")
        self._narrate(state, 0)
        return state

    def _narrate(self, state: State, step: int) -> None:
        """Work out a step's events now. Left until a page asks, they would need a second replay."""
        if self._is_narrated:
            with contextlib.suppress(RulesFault):  # It is for the drawing to report.
                state.events(since=step)

    def _keep(self, digest: str, step: int, state: State) -> None:
        self._states = {key: kept for key, kept in self._states.items() if kept.step != step}
        self._states[digest] = _Kept(step, state.copy())
        if len(self._states) <= self._room:
            return
        # In play the oldest goes. In a replay, the one whose neighbours are closest for its distance.
        order = sorted(self._states, key=lambda key: self._states[key].step)
        steps = [0, *(self._states[key].step for key in order)]
        spans = {
            key: (after - before) / abs(step - at) ** 0.5
            for key, before, at, after in zip(order, steps, steps[1:], steps[2:], strict=False)
            if at != step
        }
        is_replay = self._room == _STATES_IN_REPLAY
        del self._states[min(spans, key=spans.__getitem__) if is_replay else next(iter(self._states))]


class Reached(NamedTuple):
    cache: StateCache
    state: State
    """The caller may change it."""
    digest: str


_caches = LRUCache[object, StateCache](_MOST_TABLES)


def last_step(table: Data) -> int:
    return int(table["first"]) + len(table["moves"])


def reach(table: Data, step: int | None = None, engine: Engine | None = None) -> Reached:
    """Return a table's state after a step, by default its last.

    Args:
        table: What `table_for_worker` returns.
        engine: For a bot, which needs no events. By default, CPython with them.

    Raises:
        NotCached, Outdated, Diverged: As each of those says.
    """
    key = (table["id"], table["rules"]["version"], table["root"], engine)
    try:
        if (cache := _caches.get(key)) is None:
            if "opening" not in table:
                raise NotCached
            game = game_of(table["rules"], table["opening"], table["options"], engine or "interpreted")
            cache = _caches[key] = StateCache(game, table["opening"], is_narrated=engine is None)
        state, digest = cache.reach(table, last_step(table) if step is None else step)
    except (NotCached, Outdated, Diverged):
        raise
    except (Exception, caps.Overtime) as error:
        raise Diverged from error
    caps.allow()
    return Reached(cache, state, digest)
