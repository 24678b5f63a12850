"""Samples as states: another history played out, or the true past up to a fresh deal of the unseen cards."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any, Final

from playtable.engine.display.views import log_of
from playtable.engine.game import LoadedGame
from playtable.engine.records.fault_replay import Trajectory
from playtable.engine.records.history import Opening, Step, deal_of, steps_to
from playtable.engine.running.backends import Event
from playtable.engine.sampling.anchors import Anchor
from playtable.engine.sampling.arranged import disguised, needs_disguise
from playtable.engine.sampling.histories import History
from playtable.engine.sampling.particles import SHORT_GAME
from playtable.engine.sampling.sampler import Draw
from playtable.engine.state import State
from playtable.errors import UsageError
from playtable.rules.flow.journal import RESAMPLED
from playtable.rules.flow.log import LogEntry, entries
from playtable.rules.game import flow_of

_EFFORT: Final = 8_000
"""How many moves may be replayed to draw one history."""


def sample_of(state: State, seat: int, seed: int) -> State:
    """Return a state drawn from a seat's information set, from which nothing leads back to the truth."""
    if (played := history_sample_of(state, seat, seed)) is not None:
        return played
    redealt = dealt_afresh(state, seat, seed)
    return redealt if isinstance(redealt, Sample) else Sample(state.copy(), seat, redealt)


def dealt_afresh(state: State, seat: int, seed: int) -> State:
    """Return the true past, followed by a guess at all that a seat has not seen."""
    return disguised(state, seat, seed) if needs_disguise(state) else state._redealt(seat, seed)


def history_sample_of(state: State, seat: int, seed: int) -> State | None:
    """Return a sample that is another history played out, or None where dealing afresh is enough."""
    draw = draw_one(state, seat, seed)
    return next((state_of(history, state, seed, draw.anchor) for history in draw.histories), None)


def draw_one(state: State, seat: int, seed: int) -> Draw:
    """Draw the history of a single sample. In a short game it is whole, so that every seat has a past."""
    step: Step | None = state._last
    for _ in range(SHORT_GAME + 1):
        step = step and step.previous
    return state.game._build.sampler.draw(state, seat, seed, 1, _EFFORT, is_whole=step is None)


def state_of(history: History, model: State, seed: int, anchor: Anchor | None = None) -> State:
    """Return the state at the end of a history of `model`'s game. The seed decides later chance."""
    if anchor is None:
        opening = Opening(seed, history.outcomes, None, model._opening.record_format)
        return state_after(model.game, opening, history.events)
    (mark, _), *events = history.events
    source, seat, actions = anchor.state(model), RESAMPLED - mark, model.game._build.actions
    sample = Sample(source, seat, source._redealt(seat, deal_of(seed, history.outcomes)))
    for mover, number in events:
        sample.apply(actions[number], mover)
    return sample


def state_after(game: LoadedGame, opening: Opening, events: Sequence[Event]) -> State:
    state, actions = State(game, opening), game._build.actions
    for seat, number in events:
        state.apply(actions[number], seat)
    return state


class Sample(State):
    """A state that was made from `source` for one seat, and shows of the past only what that seat saw.

    The source's past stays within, since only replaying it gives a compiled state its words. Where a whole
    past is needed, as for a record, one that the seat cannot tell from it is found.
    """

    __slots__ = ("_drawn", "_seat", "_source")

    def __init__(self, source: State, seat: int, drawn: State) -> None:
        self._source = source
        self._seat = seat
        self._drawn = drawn
        self._become(drawn)

    def _become(self, state: State) -> None:
        for name in State.__slots__:
            setattr(self, name, getattr(state, name))

    def copy(self) -> Sample:
        twin = object.__new__(type(self))
        twin._source, twin._seat, twin._drawn = self._source, self._seat, self._drawn
        twin._become(self)
        return twin

    __copy__ = copy

    # What it shows of the past

    @property
    def history(self) -> list[tuple[int, Any]]:
        """Each action so far, after its seat. One that the sample's seat did not see is None."""
        actions = self._game._build.actions
        return [
            (entry.seat, None if entry.number < 0 else actions[entry.number])
            for entry in self._known_entries()
            if entry.seat is not None and entry.number is not None
        ]

    @property
    def rules(self) -> Any:
        """A copy of the rules object, without the log, which holds the true past."""
        rules = self._game._build.rules_reader.rules_of(self)
        flow_of(rules).decisions.log = None
        return rules

    def log(self, seat: int | None = None, *, since: int = -1) -> list[dict[str, Any]]:
        if seat is None or self._checked(seat) == self._seat:
            return super().log(seat, since=since)
        return log_of(self.rules, seat, self._game._build.actions, since)

    def events(self, seat: int | None = None, **how: Any) -> list[Any]:
        """Return the events so far. Another seat's would hold the true past, so they are a spectator's."""
        return super().events(seat if seat is None or self._checked(seat) == self._seat else None, **how)

    def _known_entries(self) -> list[LogEntry]:
        """The log as the seat saw it, and then all that has been played since."""
        known = []
        for entry in entries(flow_of(self._shown()).decisions.log):
            if self._shows(entry):
                known.append(entry)
            elif entry.number is not None:
                known.append(dataclasses.replace(entry, number=-1, audience=0))
        return known

    def _shows(self, entry: LogEntry) -> bool:
        source = self._source
        is_seen = entry.is_for(self._seat) or entry.step > flow_of(source._shown()).decisions.count
        return is_seen and (not isinstance(source, Sample) or source._shows(entry))

    # Records and going back

    def record(self, *, position: bool = True) -> dict[str, Any]:
        """Return a record of another game that leads here or, if none is found, of what the seat saw."""
        if (twin := self._with_another_past()) is not None:
            return twin.record(position=position)
        actions = [[seat, None if action is None else str(action)] for seat, action in self.history]
        known = {"seed": None, "chance": [], "actions": actions, "course": "", "seen_by": self._seat}
        return State.record(self, position=False) | known

    def __reduce__(self) -> tuple[Any, ...]:
        if (twin := self._with_another_past()) is None:
            raise UsageError(
                "This sample cannot be pickled: a state travels as its record, and the only one that "
                "leads here holds what the seat has not seen."
            )
        return twin.__reduce__()

    def _with_another_past(self) -> State | None:
        """The same position, reached without the source's seed or its secrets."""
        source = self._source
        if isinstance(source, Sample):
            twin = source._with_another_past()
        elif (past := source.game._build.sampler.another_past(source, self._seat)) is None:
            return None
        else:
            twin = state_after(source.game, Opening(0, past[0], None, source._opening.record_format), past[1])
        return twin and _played_on(twin, steps_to(self._last, self._source._last))

    def _restart(self, steps: list[Step]) -> None:
        """Going back beyond the sample gives a sample of that earlier position, never the truth."""
        past, own = steps_to(self._source._last)[1:], steps_to(self._last, self._drawn._last)
        twin = self.copy()
        if steps[: len(past)] != past:
            source = self._source.copy()
            source._restart([step for step in steps if step in past])
            earlier = sample_of(source, self._seat, int(self._drawn._last.number))
            if isinstance(earlier, Sample):
                twin._source, twin._drawn = earlier._source, earlier._drawn
            else:
                twin._source = twin._drawn = earlier
            twin._become(earlier)
            own = []
        else:
            twin._become(twin._drawn)
        self._become(_played_on(twin, [step for step in steps if step in own]))
        self._source, self._drawn = twin._source, twin._drawn

    def _trajectory(self) -> Trajectory:
        if self._position.runtime.is_compiled and (
            self._interpreted is None or self._interpreted is self._drawn._interpreted
        ):
            # All copies, and the next turn's sample, then share one replay of the source's past.
            self._source._shown()
            self._interpreted = self._source._interpreted
        return super()._trajectory()


def _played_on(state: State, steps: Sequence[Step]) -> State:
    """Return the state after further steps. The one given may be changed."""
    for step in steps:
        if step.resampled:
            state = dealt_afresh(state, step.seat, step.number)
        else:
            state.apply(state.game._build.actions[step.number], step.seat)
    return state
