"""The state that a user's bot is handed: a guess at the position, cut off from the true past."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any, NoReturn

from playtable.engine import Action, State
from playtable.engine.display.views import log_of
from playtable.engine.records.fault_replay import Past
from playtable.engine.records.format import Activity
from playtable.engine.records.history import Step, steps_to
from playtable.engine.running.backends import Event
from playtable.errors import IllegalAction, RulesFault, UsageError
from playtable.rules.flow.log import LogEntry, entries

_TOO_EARLY = "A bot cannot go back beyond the position that it was handed."


class Sample(State):
    """`state.resample(seat)`, but nothing public leads back to the seed or to what the seat did not see.

    The true past stays within, since only replaying it gives a compiled state its words.
    """

    __slots__ = ("_handed", "_knower", "_truth")

    def __init__(self, state: State, seat: int, seed: int) -> None:
        self._knower = seat
        self._truth = state.copy()
        self._handed = state.resample(seat, seed)
        self._become(self._handed)

    def _become(self, state: State) -> None:
        for name in State.__slots__:
            setattr(self, name, getattr(state, name))

    def copy(self) -> Sample:
        twin = object.__new__(Sample)
        twin._knower, twin._truth, twin._handed = self._knower, self._truth, self._handed
        twin._become(self)
        return twin

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._is_open():
            raise UsageError(
                "A bot's state cannot be pickled once chance or a secret has played a part: "
                "a state travels as its record, which would give them away."
            )
        return super().__reduce__()

    def legal_actions(self, seat: int | None = None) -> list[Action]:
        actions, catalogue = super().legal_actions(seat), self._game._build.actions.catalogue
        return [action for action in actions if catalogue.is_for_bots(action.number)] or actions

    # The past

    @property
    def history(self) -> list[tuple[int, Any]]:
        """An action that the seat did not see is None."""
        actions = self._game._build.actions
        return [
            (entry.seat, None if entry.number < 0 else actions[entry.number])
            for entry in self._known_entries()
            if entry.seat is not None and entry.number is not None
        ]

    @property
    def rules(self) -> Any:
        rules, last = super().rules, None
        for entry in self._known_entries():
            last = dataclasses.replace(entry, previous=last)
        rules._flow.decisions.log = last
        return rules

    def log(self, seat: int | None = None) -> list[dict[str, Any]]:
        if seat is None or self._checked(seat) == self._knower:
            return super().log(seat)
        return log_of(self.rules, seat, self._game._build.actions)

    def events(self, seat: int | None = None, **how: Any) -> list[Any]:
        """Another seat's events would hold the true past, so they are given as a spectator's."""
        return super().events(seat if seat is None or self._checked(seat) == self._knower else None, **how)

    def record(self, *, position: bool = True) -> dict[str, Any]:
        """Never with the true seed. So it replays only if no chance or secret came before the bot's turn."""
        record = super().record(position=False) | {"seed": 0, "chance": []}
        if self._is_open():
            return record
        actions = [[seat, None if action is None else str(action)] for seat, action in self.history]
        return record | {"seed": None, "actions": actions, "course": "", "seen_by": self._knower}

    def can_undo(self, seat: int | None = None) -> bool:
        own = steps_to(self._last, self._handed._last)
        return not all(step.resampled for step in own) and super().can_undo(seat)

    def undo(self, seat: int | None = None) -> None:
        if all(step.resampled for step in steps_to(self._last, self._handed._last)):
            raise IllegalAction(_TOO_EARLY)
        super().undo(seat)

    def _restart(self, steps: list[Step]) -> None:
        if self._handed._last not in steps:
            raise UsageError(_TOO_EARLY)
        handed = self.copy()
        handed._become(self._handed)
        state: State = handed
        for step in steps[steps.index(self._handed._last) + 1 :]:
            if step.resampled:
                state = state.resample(step.seat, step.number)
            else:
                state.apply(self._game._build.actions[step.number], step.seat)
        self._become(state)

    def _is_open(self) -> bool:
        """Whether any seed would have led to the position that the bot was handed, in full view."""
        truth = self._truth
        return not (
            truth._last.course
            or any(step.resampled for step in steps_to(truth._last))
            or truth._has_secrets()
        )

    def _known_entries(self) -> list[LogEntry]:
        """The log as the seat saw it, and then all that the bot has imagined since."""
        made = self._truth._shown()._flow.decisions.count
        known = []
        for entry in entries(self._shown()._flow.decisions.log):
            if entry.step > made or entry.is_for(self._knower):
                known.append(entry)
            elif entry.number is not None:
                known.append(dataclasses.replace(entry, number=-1, audience=0))
        return known

    def _past(self) -> Past:
        truth = self._truth
        if self._position.runtime.is_compiled and (
            self._shadow is None or self._shadow is self._handed._shadow
        ):
            # All copies, and the next turn's sample, then share one replay of the true past.
            truth._shown()
            self._shadow = truth._shadow
        return _VeiledPast(self._game._build, self._opening, self._last, self._shadow)


class _VeiledPast(Past):
    def fail(
        self, error: Exception, events: Sequence[Event] = (), activity: Activity = "playing"
    ) -> NoReturn:
        try:
            super().fail(error, events, activity)
        except RulesFault as fault:
            vars(fault)["_withheld"], fault.record = fault.record, None
            raise


def unveil(fault: RulesFault) -> None:
    """Give a fault its record back, once the bot can no longer catch it."""
    fault.record = vars(fault).pop("_withheld", fault.record)
