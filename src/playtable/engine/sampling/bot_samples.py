"""The state that a user's bot is handed: a sample that is drawn only once the bot looks beyond its seat."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

from playtable.engine.actions import Action
from playtable.engine.game import LoadedGame
from playtable.engine.records.fault_replay import Trajectory
from playtable.engine.records.format import Activity
from playtable.engine.records.history import Step, steps_to
from playtable.engine.running.backends import Event
from playtable.engine.sampling.samples import Sample, dealt_afresh, draw_one, state_of
from playtable.engine.state import State
from playtable.errors import IllegalAction, RulesFault, UsageError

_TOO_EARLY = "A bot cannot go back beyond the position that it was handed."


class BotSample(Sample):
    """`state.resample(seat, seed)`, with only the moves that bots make, and no way back into its past.

    Until it is drawn, whatever the seat may know anyway comes straight from the true state.

    Args:
        on_draw: Is told how many histories were drawn for it, and whether they were only the nearest.
    """

    __slots__ = ("_on_draw", "_seed", "_undrawn")

    def __init__(self, state: State, seat: int, seed: int, on_draw: Callable[[int, bool], None]) -> None:
        self._on_draw = on_draw
        self._undrawn: State | None = state
        self._seat = seat
        self._seed = seed

    def __getattr__(self, name: str) -> Any:
        """Draw the sample, when any part of it is first needed."""
        if name not in (*State.__slots__, *Sample.__slots__) or (state := self._undrawn) is None:
            raise AttributeError(f"'State' object has no attribute {name!r}")
        with _withholding_records():
            draw = draw_one(state, self._seat, self._seed)
            played = next((state_of(each, state, self._seed, draw.anchor) for each in draw.histories), None)
            self._on_draw(int(played is not None), draw.is_unfitted)
            drawn = played or dealt_afresh(state, self._seat, self._seed)
        Sample.__init__(self, played or state, self._seat, drawn)
        self._undrawn = None
        return getattr(self, name)

    @classmethod
    @contextlib.contextmanager
    def lent(
        cls, state: State, seat: int, seed: int, on_draw: Callable[[int, bool], None]
    ) -> Iterator[BotSample]:
        """Lend a sample of a copy of the state. What CPython replays for its views is kept for the next."""
        true = state.copy()
        yield cls(true, seat, seed, on_draw)
        state._interpreted = true._interpreted

    def _true_for(self, seat: object) -> State | None:
        """The true state, while the sample is not drawn, if `seat` is the bot's own or a spectator."""
        return self._undrawn if seat is None or (type(seat) is int and seat == self._seat) else None

    def copy(self) -> BotSample:
        twin = super().copy()
        assert isinstance(twin, BotSample)
        twin._undrawn = None
        return twin

    __copy__ = copy

    # What needs no sample

    @property
    def game(self) -> LoadedGame:
        return (self._undrawn or self)._game

    @property
    def seat(self) -> int | None:
        return super().seat if self._undrawn is None else self._undrawn.seat

    @property
    def seats(self) -> tuple[int, ...]:
        return super().seats if self._undrawn is None else self._undrawn.seats

    def legal_actions(self, seat: int | None = None) -> list[Action]:
        true = self._true_for(self.seat if seat is None else seat)
        actions = super().legal_actions(seat) if true is None else true.legal_actions(seat)
        action_space = self.game._build.actions.action_space
        return [action for action in actions if action_space.is_for_bots(action.number)] or actions

    def view(self, seat: int | None = None) -> dict[str, Any]:
        true = self._true_for(seat)
        with _withholding_records():
            return super().view(seat) if true is None else true.view(seat)

    def log(self, seat: int | None = None, *, since: int = -1) -> list[dict[str, Any]]:
        true = self._true_for(seat)
        with _withholding_records():
            return super().log(seat, since=since) if true is None else true.log(seat, since=since)

    # The past

    def _with_another_past(self) -> State | None:
        """Only a game played wholly in the open has one here, so that a bot's record is quick to make."""
        source = self._source
        is_open = not (source._last.chance_hash or source._has_secrets() or isinstance(source, Sample))
        return super()._with_another_past() if is_open else None

    def _has_played(self) -> bool:
        return not all(step.resampled for step in steps_to(self._last, self._drawn._last))

    def can_undo(self, seat: int | None = None) -> bool:
        return self._has_played() and super().can_undo(seat)

    def undo(self, seat: int | None = None) -> None:
        if not self._has_played():
            raise IllegalAction(_TOO_EARLY)
        super().undo(seat)

    def _restart(self, steps: list[Step]) -> None:
        if self._drawn._last.previous is not None and self._drawn._last not in steps:
            raise UsageError(_TOO_EARLY)
        super()._restart(steps)

    def _trajectory(self) -> Trajectory:
        past = super()._trajectory()
        return _GuardedPast(past.build, past.opening, past.last, past.interpreted)


class _GuardedPast(Trajectory):
    def fail(
        self, error: Exception, events: Sequence[Event] = (), activity: Activity = "playing"
    ) -> NoReturn:
        with _withholding_records():
            super().fail(error, events, activity)


@contextlib.contextmanager
def _withholding_records() -> Iterator[None]:
    """A fault's record may hold the truth, so it is kept back until `restore_record`."""
    try:
        yield
    except RulesFault as fault:
        if fault.record is not None:
            vars(fault)["_withheld"], fault.record = fault.record, None
        raise


def restore_record(fault: RulesFault) -> None:
    """Give a fault its record back, once no bot can catch it."""
    fault.record = vars(fault).pop("_withheld", fault.record)
