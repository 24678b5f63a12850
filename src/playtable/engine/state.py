"""One game in progress."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from playtable import compiler
from playtable.engine.actions import Action
from playtable.engine.arguments import checked_number, checked_seat, checked_seed, quoted
from playtable.engine.display.text import describe_position
from playtable.engine.display.views import details_of, log_of, view_of
from playtable.engine.records.fault_messages import CompiledOnlyFault
from playtable.engine.records.fault_replay import InterpretedStep, Trajectory, repeat
from playtable.engine.records.format import Activity, write_record
from playtable.engine.records.history import Opening, Step, objection_to_undo, steps_to
from playtable.engine.records.position import Digests, digests_of
from playtable.engine.results import Result, result_of
from playtable.engine.running.backends import Event, Position, Runner, Runtime
from playtable.errors import CompileError, IllegalAction, RulesFault
from playtable.games import BUNDLED
from playtable.rules import events
from playtable.rules.flow.ending import GameOver
from playtable.rules.flow.journal import resampled_for
from playtable.rules.flow.log import last_shared_step
from playtable.rules.game import Game, flow_of

if TYPE_CHECKING:
    from playtable.engine.display.pictures import Picture
    from playtable.engine.game import LoadedGame

T = TypeVar("T")


class State:
    """One game in progress: a position, and the actions that led to it. `LoadedGame.start` makes one.

    A state only points at things that never change, so a copy costs the same at any size. Wherever a method
    takes a `seat`, a number that is no seat is a `UsageError`.

    >>> import playtable
    >>> state = playtable.load("tic-tac-toe", engine="interpreted").start(seed=1)
    >>> while state.result is None:
    ...     state.apply(state.legal_actions()[0])
    >>> state.result.winners
    (0,)
    """

    __slots__ = ("_arranging", "_game", "_interpreted", "_last", "_opening", "_position")

    def __init__(self, game: LoadedGame, opening: Opening) -> None:
        self._game = game
        self._opening = opening
        self._interpreted: InterpretedStep | None = None
        self._arranging = opening.arrange is not None
        """Until the arrangement is made, play stays under CPython."""
        if opening.record_format < game._runtime.oldest_format:
            problem = f"A record of format {opening.record_format} takes sets of numbers in Python's order."
            game._go_on_interpreted(CompileError(problem, "New games of these rules compile, in a new load."))

        def start(runtime: Runtime) -> Position:
            try:
                return opening.start(runtime.runner())
            except Exception as error:
                Trajectory(game._build, opening).fail(error)

        position = start(game._build.interpreted) if self._arranging else game._with_fallback(start)
        self._position: Position
        self._last: Step
        self._arrive(None, 0, 0, position)

    def __repr__(self) -> str:
        standing = f"seat {self.seat} to act" if self.result is None else self.result.outcome
        return f"<State of {self._game.name} after {self._last.length} actions: {standing}>"

    def __str__(self) -> str:
        return self.describe()

    # Playing

    @property
    def game(self) -> LoadedGame:
        """The loaded game that this is a state of."""
        return self._game

    @property
    def seat(self) -> int | None:
        """The first of `seats`, or None once the game is over."""
        seat = self._position.seat
        return None if seat < 0 else seat

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats that may act now. There are several in a simultaneous turn, and none once it is over."""
        first, players = self._position.seat, self._game.players
        if not self._position.shared or first < 0:
            return () if first < 0 else (first,)
        return tuple(
            seat % players for seat in range(first, first + players) if self._offered(seat % players)
        )

    @property
    def result(self) -> Result | None:
        """How the game ended, or None until it has."""
        finish = self._position.finish
        return None if finish is None else result_of(finish, self._details)

    def legal_actions(self, seat: int | None = None) -> list[Action]:
        """Return what a seat may do now, in order of number.

        Args:
            seat: By default, `self.seat`. The list is empty for a seat that is not to act.
        """
        offered = self._position.offered if seat is None else self._offered(self._checked(seat))
        return self._game._build.actions.listed(offered)

    def apply(self, action: Action | str, seat: int | None = None) -> None:
        """Play an action, and run the rules on to the next decision. If this raises, the state is as it was.

        Args:
            action: One of `legal_actions`, or its notation in any case and spacing.
            seat: Who plays it. By default, `self.seat`.

        Raises:
            IllegalAction: The seat cannot make this action now. The message names the nearest that it can.
            RulesFault: The rules raised an exception.
        """
        position = self._position
        if seat is None:
            seat, offered = position.seat, position.offered
        else:
            seat = self._checked(seat)
            offered = self._offered(seat)
        if not (
            type(action) is Action
            and (number := action._number) in offered
            and self._game._build.actions.made.get(number) is action
        ):
            number = self._number_of(action, seat, offered)
        try:
            reached = position.runtime.runner().step(position, seat, number)
        except Exception as error:
            reached = self._step_after(error, seat, number)
        if self._arranging:
            self._arrive(self._last, seat, number, reached)
        else:
            self._last, self._position = Step(self._last, seat, number, False, reached), reached

    def _checked(self, seat: object) -> int:
        return checked_seat(seat, self._game._build.players)

    def _offered(self, seat: int) -> list[int]:
        position = self._position
        if seat == position.seat:
            return position.offered
        if not position.shared or position.seat < 0:
            return []

        def offered() -> list[int]:
            with self._watching("listing"):
                return self._position.runtime.runner().offered_to(self._position, seat)

        return self._with_fallback(offered)

    def _number_of(self, action: object, seat: int, offered: list[int]) -> int:
        if not isinstance(action, Action | str):
            raise IllegalAction(f"{quoted(action)} is not an action. Give a legal action or its notation.")
        text, table = str(action), self._game._build.actions
        if self._position.seat < 0:
            raise IllegalAction(f"{quoted(text)} cannot be played: the game is over.")
        if not offered:
            waiting = " and ".join(f"seat {other}" for other in self.seats)
            raise IllegalAction(f"Seat {seat} cannot act now. The game is waiting for {waiting}.")
        if isinstance(action, Action) and action.number in offered and table[action.number] == action:
            return action.number
        matches = table.matching(text, offered)
        if len(matches) != 1:
            raise IllegalAction(
                f"{quoted(text)} is not legal for seat {seat} now. {table.hint(text, offered)}"
            )
        return matches[0]

    def _arrive(self, previous: Step | None, seat: int, number: int, position: Position) -> None:
        if self._arranging and position.checkpoint is None and position.finish is None:
            position, interpreted = self._arranged(position, previous, (seat, number))
            self._last = Step(previous, seat, number, False, position)
            self._interpreted = InterpretedStep(self._last, interpreted)
            self._arranging = False
        else:
            self._last = Step(previous, seat, number, False, position)
        self._position = position

    def _arranged(self, position: Position, previous: Step | None, event: Event) -> tuple[Position, Position]:
        """The position after `arrange`, in the game's own engine and under CPython."""
        game, build = self._game, self._game._build
        rules = build.copier.copy(position.snapshot)
        assert self._opening.arrange is not None
        with contextlib.suppress(GameOver):
            self._opening.arrange(rules)
        try:
            interpreted = build.interpreted.runner().resume(rules)
        except Exception as error:
            past = Trajectory(build, self._opening, previous)
            past.fail(error, [] if previous is None else [event])
        if not game._runtime.is_compiled:
            return interpreted, interpreted
        try:
            runner = build.compile(rules).runner()
        except CompileError as error:
            game._fall_back(error)
            return interpreted, interpreted
        try:
            return runner.resume(runner.take()), interpreted
        except compiler.NativeFault as error:
            game._fall_back(CompileError(f"The arranged position fails in compiled code: {error}."))
            return interpreted, interpreted

    # Going back

    def can_undo(self, seat: int | None = None) -> bool:
        """Return whether `undo` would succeed. The default seat is the one that made the last action."""
        return objection_to_undo(self._last, None if seat is None else self._checked(seat)) is None

    def undo(self, seat: int | None = None) -> None:
        """Take back the last action, if that is fair: it drew no chance and showed nothing hidden.

        Args:
            seat: Who asks, which must be the seat that made the action. By default, that seat.

        Raises:
            IllegalAction: The action cannot be taken back. The message says why.
        """
        if objection := objection_to_undo(self._last, None if seat is None else self._checked(seat)):
            raise IllegalAction(objection)
        steps = steps_to(self._last)[1:]
        # A sample stays a sample, so the resamplings since that action are made again.
        del steps[max(place for place, step in enumerate(steps) if not step.resampled)]
        self._restart(steps)

    def rewind(self, step: int) -> None:
        """Go back to when `step` actions had been made, fair or not. Chance then repeats itself.

        Raises:
            UsageError: Fewer actions than that have been made.
        """
        steps = steps_to(self._last)[1:]
        places = [place for place, each in enumerate(steps) if not each.resampled]
        step = checked_number(step, "step", 0, len(places))
        if step < len(places):
            self._restart(steps[: places[step]])

    def _restart(self, steps: list[Step]) -> None:
        state = State(self._game, self._opening)
        for step in steps:
            if step.resampled:
                state = state._redealt(step.seat, step.number)
            else:
                state.apply(self._game._build.actions[step.number], step.seat)
        for name in State.__slots__:
            setattr(self, name, getattr(state, name))

    # Copies

    def copy(self) -> State:
        """Return a state that plays on identically and independently."""
        twin = object.__new__(State)
        twin._game = self._game
        twin._opening = self._opening
        twin._arranging = self._arranging
        twin._position = self._position
        twin._last = self._last
        twin._interpreted = self._interpreted
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._game._restore, (self.record(position=False), self._opening.arrange)

    def resample(self, seat: int, seed: int | None = None) -> State:
        """Return a determinization: a state that `seat` cannot tell from this one, with fresh chance.

        It agrees with all that the seat has seen since the start, and holds nothing else of this game, not
        even in its `history` or `record()`. The same observations and `seed` give the same sample.
        """
        from playtable.engine.sampling.samples import sample_of

        return sample_of(self, self._checked(seat), checked_seed(seed))

    def _redealt(self, seat: int, seed: int) -> State:
        """The state after a record's `resample` entry: this past, and the unseen cards dealt afresh."""
        twin = self.copy()
        try:
            twin._position = self._position.runtime.runner().step(self._position, resampled_for(seat), seed)
        except Exception as error:
            twin._position = self._step_after(error, resampled_for(seat), seed)
        twin._last = Step(self._last, seat, seed, True, twin._position)
        return twin

    def record(self, *, position: bool = True) -> dict[str, Any]:
        """Return the game so far as data for JSON, which `playtable.replay` plays again.

        It includes the seed and every secret action, so never send it to a player of a live game.

        Args:
            position: Include `digests`, so that a replay notices rules that lead somewhere else. Like
                `view`, that replays a compiled game under CPython.
        """
        record = write_record(self._game._build, self._opening, self._last)
        if position and (digests := self.digests()):
            record["position"] = {"after": len(record["actions"]), "digests": digests}
        return record

    def digests(self) -> Digests | None:
        """Return a short digest of each attribute of the rules, hidden ones included.

        There are none for a bundled game, whose attributes a release may change though its play does not,
        nor for a game of record format 1.
        """
        if self._opening.record_format == 1 or self._game._build.source.reference in BUNDLED:
            return None
        try:
            return digests_of(self.rules)
        except RulesFault:
            return None  # A fault in a line of the log must not keep a compiled game from being saved.

    # Looking

    @property
    def history(self) -> list[tuple[int, Action]]:
        """The actions so far, oldest first, each as `(seat, action)`. It includes the secret ones."""
        actions = self._game._build.actions
        return [(step.seat, actions[step.number]) for step in steps_to(self._last)[1:] if not step.resampled]

    @property
    def prompt(self) -> str | None:
        """The question that `seat` is being asked, or None if a move is due."""
        return None if self._position.checkpoint is None else str(flow_of(self._shown()).decisions.prompt)

    @property
    def rules(self) -> Any:
        """A copy of the rules object as it stands, secrets and all, for tests and debugging."""
        return self._game._build.copier.copy(self._shown())

    def view(self, seat: int | None = None) -> dict[str, Any]:
        """Return what a seat may know of the position, as data for JSON. By default, a spectator's."""
        seat = None if seat is None else self._checked(seat)
        rules, seats = self._shown(), self.seats
        with self._watching("describing"):
            return view_of(self._game._build.schema, rules, seat, seats, self._position.finish)

    def log(self, seat: int | None = None, *, since: int = -1) -> list[dict[str, Any]]:
        """Return the actions and log lines that a seat or a spectator has seen, as JSON data.

        Args:
            since: Leave out the entries up to this step. The set-up is step 0.
        """
        seat = None if seat is None else self._checked(seat)
        return log_of(self._shown(), seat, self._game._build.actions, since)

    def events(
        self, seat: int | None = None, *, names: Sequence[str] | None = None, since: int = -1
    ) -> list[events.Event]:
        """Return what has happened, as a seat or a spectator saw it. Each event has its sentence as `text`.

        Args:
            names: The players' names, by seat. By default the game's own.
            since: Leave out the events up to this step. The set-up is step 0.
        """
        from playtable.engine.events.narration import events_of, narrator_for

        seat = None if seat is None else self._checked(seat)
        narrator = narrator_for(self, names)
        with self._watching("describing"):
            return events_of(self, seat, narrator, since)

    def sentence(
        self, action: Action | str, seat: int | None = None, *, names: Sequence[str] | None = None
    ) -> str:
        """Return a legal action in words, without playing it: "Red marches the Archers from c4 to e3."

        Raises:
            IllegalAction: If the seat cannot make the action now.
        """
        from playtable.engine.events.narration import narrator_for, sentence_of

        seat = self._position.seat if seat is None else self._checked(seat)
        number = self._number_of(action, seat, self._offered(seat))
        narrator = narrator_for(self, names)
        with self._watching("describing"):
            return sentence_of(self, seat, number, narrator)

    def last_step_shared_with(self, other: State) -> int:
        """Return a step up to which this state has the same log and events as a relative of it, or -1.

        It is earlier than the other's last step after an undo, or once a secret action has been revealed.
        """
        return last_shared_step(flow_of(self._shown()).decisions.log, flow_of(other._shown()).decisions.log)

    def describe(self, seat: int | None = None) -> str:
        """Return the position as plain text, for a seat or a spectator."""
        seat = None if seat is None else self._checked(seat)
        rules = self._shown()
        with self._watching("describing"):
            return describe_position(self._game._build, rules, seat)

    def picture(self, seat: int | None = None, *, compact: bool = False) -> Picture:
        """Draw the table as a seat or a spectator sees it, for a notebook. `compact` is for a phone."""
        from playtable.engine.display.pictures import still_of

        return still_of(self, None if seat is None else self._checked(seat), compact)

    def _repr_html_(self) -> str:
        return self.picture()._repr_html_()

    def _has_secrets(self) -> bool:
        """Return whether the game has piles or secret values, or has had a secret action or log line."""
        if self._game._build.sampler.hides_plain_values:
            return True
        flow = flow_of(self._shown())
        return bool(flow.secrets.hidden_states) or (
            flow.decisions.log is not None and flow.decisions.log.has_secrets
        )

    def _details(self) -> dict[str, Any]:
        rules = self._shown()
        with self._watching("describing"):
            return details_of(rules)

    def _shown(self) -> Game:
        """Return the rules object under CPython, which alone has the text. It must not be changed."""
        position = self._position
        if position.runtime.is_compiled:
            if self._interpreted is None or self._interpreted.step is not self._last:
                with self._watching("describing"):
                    self._interpreted = InterpretedStep(self._last, self._trajectory().rerun())
            position = self._interpreted.position
        rules: Game = position.snapshot
        return rules

    # Faults

    def _trajectory(self) -> Trajectory:
        return Trajectory(self._game._build, self._opening, self._last, self._interpreted)

    @contextlib.contextmanager
    def _watching(self, activity: Activity) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._trajectory().fail(error, (), activity)

    def _with_fallback(self, work: Callable[[], T]) -> T:
        """Do some work here, and again under CPython if only machine code fails at it."""
        try:
            return work()
        except CompiledOnlyFault as fault:
            self._leave_machine_code(fault)
        return work()

    def _leave_machine_code(self, fault: CompiledOnlyFault) -> None:
        self._game._leave_machine_code(fault)
        with self._watching("describing"):
            self._position = self._trajectory().rerun()

    def _step_after(self, error: Exception, seat: int, number: int) -> Position:
        """Raise the fault of a step that failed, unless only machine code has it: then CPython makes it."""
        try:
            self._trajectory().fail(error, [(seat, number)])
        except CompiledOnlyFault as fault:
            self._leave_machine_code(fault)
        return self._position.runtime.runner().step(self._position, seat, number)

    def _repeat(self, activity: Activity) -> None:
        """Do again what a fault's record says that the rules were doing."""
        if activity == "describing":
            for seat in (None, *range(self._game.players)):
                self.view(seat)
                self.describe(seat)

        def work() -> None:
            with self._watching(activity):
                repeat(self._position, activity)

        self._with_fallback(work)

    def _explore(self, work: Callable[[Runner], T], activity: Activity) -> T:
        """Let `work` drive a runner on from here. If it fails, it is called again and must fail alike."""
        return self._with_fallback(lambda: self._explore_in_one_engine(work, activity))

    def _explore_in_one_engine(self, work: Callable[[Runner], T], activity: Activity) -> T:
        """As `_explore`, for work that keeps something in the runner. Its caller does the fallback."""
        runner = self._position.runtime.runner()
        runner.enter(self._position)
        try:
            return work(runner)
        except Exception as error:
            events = runner.trail_of(self._position, lambda: work(runner))
            self._trajectory().fail(error, events, activity)
