"""The class that a converted game extends: the language's order of events, on the hooks of the flow loop."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Final, NoReturn

from playtable.bagel.problems import spell
from playtable.bagel.runtime.activity import ActiveSet
from playtable.bagel.runtime.display import picture_for
from playtable.bagel.runtime.kinds import Definition
from playtable.bagel.runtime.schedule import Active, PhaseRules, StageRules
from playtable.bagel.runtime.steps import Steps
from playtable.bagel.runtime.table import Table
from playtable.bagel.runtime.values import LIST, NULL, NUMBER, TEXT, TRUE, Value, constant, is_whole, list_of
from playtable.errors import RulesError
from playtable.rules.flow.active_seats import ActiveSeat
from playtable.rules.flow.phases import NoPhase, Phase, Stage, Turn
from playtable.rules.flow.plan import NONE, UNLIMITED
from playtable.rules.game import Game

_SET_ACTIVE: Final = 0
_END_TURN: Final = 1
_PASS: Final = 2

_IDLE_LIMIT: Final = 100
_DRAW: Final = constant("draw")
_WINNER: Final = constant("winner")
_WINNERS: Final = constant("winners")
_NEXT: Final = constant("next")
_PATH: Final = constant("path")


@dataclass(eq=False)
class _Event:
    what: int
    turn: int
    options: Active | None = None


@dataclass(eq=False)
class Trial:
    """How things stood before a move was tried."""

    changes: int
    events: int
    passes: int


class BagelGame(Game):
    """Override `set_out` and `end_if`, and list the phases in `schedule`, ending with the one named `""`."""

    schedule: ClassVar[tuple[PhaseRules, ...]] = ()
    ends_by_table: ClassVar[bool] = False
    """Whether `end_if` reads only the entities, so that it need not be asked again until one changes."""

    def __init__(
        self, definitions: Sequence[Definition], *, personal_boards: bool = False, watched: Sequence[str] = ()
    ) -> None:
        """`watched` are the attributes by whose values each grid keeps sets of its cells."""
        self.table = Table(self, definitions, personal_boards, watched)
        self._checked_at = -1
        self.phases = tuple(_as_phase(rules) for rules in self.schedule)
        self._schedule = self.schedule
        self._rules = next((rules for rules in self.schedule if rules.start), self.schedule[0])
        self._order = list(self.seats)
        self._position = 0
        self._num_moves = 0
        self._passed: list[int] = []
        self._active = ActiveSet()
        self._events: list[_Event] = []
        self._events_taken = 0
        self._steps = Steps()
        self._next_phase = NULL
        self._is_set_up = False
        self._has_ended_a_phase = False
        self._idle = 0
        self._seated = 0
        """How many active seats the flow was last given."""
        self._is_probing = False
        self._is_circular = False

    def set_out(self) -> None:
        """Place what the game starts with."""

    def end_if(self) -> Value:
        """The result of the top-level end rule that fires, or null."""
        return NULL

    def setup(self) -> None:
        self.table.lay_boards()
        self.set_out()
        self._check()

    def describe(self, seat: int | None) -> str:
        heading = "" if self.phase is None else f"phase: {self.phase}"
        return "\n\n".join(block for block in [heading, *picture_for(self.table, seat)] if block)

    # What paths read

    @property
    def current_player(self) -> int:
        return self._order[self._position]

    @property
    def play_order(self) -> list[int]:
        return self._order

    @property
    def play_order_pos(self) -> int:
        return self._position

    @property
    def num_moves(self) -> int:
        return self._num_moves

    @property
    def passed_players(self) -> list[int]:
        return self._passed

    @property
    def phase_name(self) -> Value:
        return self._rules.name_value

    @property
    def next_phase(self) -> Value:
        return self._next_phase

    @property
    def active_players(self) -> Value:
        return self._active.as_value()

    @property
    def is_after_first_phase(self) -> bool:
        return self._has_ended_a_phase

    @property
    def is_phase_set_up(self) -> bool:
        return self._is_set_up

    # What moves do

    def queue_end_turn(self) -> None:
        self._events.append(_Event(_END_TURN, self.turn_number))

    def queue_pass(self) -> None:
        if len(self._passed) < len(self._order):
            self._passed.append(self.current_player)
            self._events.append(_Event(_PASS, self.turn_number))

    def queue_active(self, options: Active) -> None:
        self._events.append(_Event(_SET_ACTIVE, self.turn_number, options))
        if options.current_player is not None:
            self._open_stage(options.current_player.stage)

    def moved(self) -> None:
        """The last line of every player's move: count it, and see what that ends."""
        self._idle = 0
        self._seated = 0
        self._steps.taken = 0
        if self.current == self.current_player:
            self._num_moves += 1
        if self._active.actors:
            self._active.count_move(self.current, self.current_player, len(self._order))
        if not self._check() and self._num_moves >= self._rules.turn.max_moves:
            self._end_turn()

    def begin_trial(self) -> Trial:
        return Trial(self.table.begin_trial(), len(self._events), len(self._passed))

    def end_trial(self, trial: Trial) -> None:
        self.table.end_trial(trial.changes)
        del self._events[trial.events :]
        del self._passed[trial.passes :]

    def no_possible_moves(self, stage: str = "") -> bool:
        """Whether the current player has no legal action, in this stage or else in the present one."""
        if self._is_probing:
            self._is_circular = True
            return False
        rules = self._stage_named(stage if stage != "" else self._current_stage())
        can_move = rules.can_move if rules is not None and rules.has_moves else self._rules.can_move
        self._steps.take(len(self.table.entities))
        self._is_probing = True
        is_stuck = can_move is None or not can_move(self)
        self._is_probing = False
        return is_stuck

    def counts(self, is_legal: bool) -> bool:
        """Whether a move that was just checked is possible, without having asked that very question."""
        is_circular, self._is_circular = self._is_circular, False
        return is_legal and not is_circular

    def unless_everybody(self, winners: Value) -> Value:
        """No winners, in place of a tie among all of several seats."""
        is_tie = len(self._order) > 1 and all(
            any(winner.number == seat for winner in winners.listed()) for seat in self.seats
        )
        return list_of(NULL.items) if is_tie else winners

    # The order of events

    def _stage_named(self, name: str) -> StageRules | None:
        for stage in self._rules.turn.stages:
            if stage.name == name:
                return stage
        return None

    def _current_stage(self) -> str:
        actor = self._active.actor(self.current_player)
        return "" if actor is None else actor.entry.stage

    def _open_stage(self, name: str) -> None:
        stage = self._stage_named(name)
        if stage is not None and stage.initial_moves is not None:
            stage.initial_moves(self)

    def _check(self) -> bool:
        """Test the end rules, and say whether the phase has ended."""
        end_if = self._rules.end_if
        result = end_if(self) if end_if is not None and self._is_set_up else NULL
        if not result.is_null and _is_outcome(result):
            self._conclude(result)
        self._check_overall()
        if not result.is_null:
            self._end_phase(result)
        return not result.is_null

    def _conclude(self, result: Value) -> NoReturn:
        named = result.lookup(_WINNERS)
        if named.tag != LIST:
            named = result.lookup(_WINNER)
        if result.lookup(_DRAW).equals(TRUE):
            named = NULL
        winners: list[int] = []
        for winner in named.each():
            if (
                winner.tag in (NUMBER, TEXT)
                and is_whole(winner.number)
                and 0 <= winner.number < len(self._order)
            ):
                winners.append(int(winner.number))
            elif not winner.is_null:
                raise RulesError(
                    f'{_path_of(result)}: this names "{winner}" as a winner, and that is not a seat.'
                )
        self.finish(winners=winners)

    def _note_idle_step(self) -> None:
        self._idle += 1
        if self._idle > _IDLE_LIMIT * len(self._order):
            raise RulesError(
                f"{spell(('phases', self._rules.name) if self._rules.name else ('turn',))}: more than "
                f"{_IDLE_LIMIT} turns or phases for each seat have passed with no player's action. "
                "Add an `endIf` rule that stops this, or give somebody a move."
            )

    def _begin_phase(self) -> None:
        rules = self._rules
        self._next_phase = rules.next_value
        if rules.name != "":
            self._note_idle_step()
        if rules.initial_moves is not None and not rules.each_turn:
            rules.initial_moves(self)
        self._is_set_up = True
        if self._check():
            return
        if rules.ends_at_once and not rules.each_turn:
            self._end_phase(NULL)
        elif rules.turn.rotates:
            if self._has_ended_a_phase:
                self._order.append(self._order.pop(0))
            self._position = 0
        else:
            self._order.sort()
            if self.turn_number > 0:
                self._position = self._flow.seat_after(self._position)

    def _seat_due(self) -> int:
        return self.current_player

    def _begin_turn(self) -> None:
        rules, turn = self._rules, self._rules.turn
        self._note_idle_step()
        if turn.active is not None:
            self._active.apply(turn.active, self.current_player, len(self._order))
            self._active.earlier.clear()
        self._num_moves = 0
        while self.current_player in self._passed:
            self._passed.remove(self.current_player)
        if rules.initial_moves is not None and rules.each_turn:
            rules.initial_moves(self)
        if turn.initial_moves is not None:
            turn.initial_moves(self)
        if turn.stages:
            self._open_stage(self._current_stage())
        if not self._check() and rules.ends_at_once:
            self._end_phase(NULL)

    def _end_turn(self) -> None:
        self._active.clear()
        if not self._check():
            self._position = self._flow.seat_after(self._position)
            if not self._check():
                self.end_turn()

    def _end_phase(self, result: Value) -> None:
        override = result.lookup(_NEXT)
        following = self._rules.next_value if override.is_null else override
        self._active.clear()
        self._is_set_up = False
        self._has_ended_a_phase = True
        self._rules = self._schedule[-1]
        self._check_overall()
        self._rules = self._phase_named(following, result)
        self._check_overall()
        self.end_phase(self._rules.name)

    def _check_overall(self) -> None:
        if not (self.ends_by_table and self._checked_at == self.table.changes):
            self._test_the_end()

    def _test_the_end(self) -> None:
        result = self.end_if()
        self._checked_at = self.table.changes
        if not result.is_null:
            self._conclude(result)

    def _phase_named(self, name: Value, result: Value) -> PhaseRules:
        for rules in self._schedule:
            if rules.name_value.equals(name):
                return rules
        raise RulesError(f'{_path_of(result)}: this names "{name}" as `next`, and there is no such phase.')

    def _drain(self) -> bool:
        """Take queued events until one ends the turn, and say whether any did. If none, a move is due."""
        flow = self._flow
        if self._seated > 0 and (not flow.groups or len(flow.groups[-1]) < self._seated):
            # The flow sends an active seat away only when none of them can move.
            self._end_stuck(self.current_player)
        self._seated = 0
        while not (flow.ending_turn or flow.ending_phase):
            if self._events_taken == len(self._events):
                self._events.clear()
                self._events_taken = 0
                self._seat_the_active()
                return False
            event = self._events[self._events_taken]
            self._events_taken += 1
            if event.what == _PASS:
                self._end_turn()
            elif event.turn == self.turn_number and event.options is not None:
                self._active.apply(event.options, self.current_player, len(self._order))
                self._check()
            elif event.turn == self.turn_number and self._num_moves >= self._rules.turn.min_moves:
                self._end_turn()
        return True

    def _seat_the_active(self) -> None:
        """Give the flow the active seats, going round the play order from the current player."""
        flow, stages = self._flow, self._rules.turn.stages
        flow.groups.clear()
        if not self._active.actors and flow.phase.menu != NONE:
            return
        group: list[ActiveSeat] = []
        for place in range(len(self._order)):
            actor = self._active.actor(self._order[(self._position + place) % len(self._order)])
            if actor is not None:
                found = NONE
                for index, stage in enumerate(stages):
                    if stage.name == actor.entry.stage:
                        found = index
                if found == NONE or not stages[found].is_idle:
                    group.append(ActiveSeat(actor.seat, found, UNLIMITED))
        if not group:
            self._end_stuck(self.current_player)
        flow.groups.append(group)
        self._seated = len(group)


def _path_of(result: Value) -> str:
    path = result.lookup(_PATH)
    return "endIf" if path.is_null else str(path)


def _is_outcome(result: Value) -> bool:
    return (
        result.lookup(_DRAW).equals(TRUE)
        or result.lookup(_WINNERS).tag == LIST
        or not result.lookup(_WINNER).is_null
    )


def _as_phase(rules: PhaseRules) -> Phase:
    turn = Turn(
        max_moves=None,
        stages=tuple(
            Stage(stage.name, moves=stage.moves or (), max_moves=None) for stage in rules.turn.stages
        ),
        first_seat=BagelGame._seat_due,
        next_seat=BagelGame._seat_due,
        on_begin=BagelGame._begin_turn,
        end_if=BagelGame._drain,
    )
    return (Phase if rules.name else NoPhase)(
        rules.name,
        start=rules.start,
        moves=rules.moves,
        shared=False,
        turn=turn,
        on_begin=BagelGame._begin_phase,
        next=rules.next or None,
    )
