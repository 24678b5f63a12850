"""The class that an author's rules extend."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, NoReturn, TypeAlias, TypeVar

from playtable.compiler.digests import atom_digest, keeps_text
from playtable.compiler.primitives import Audience, Shown, in_any_order, is_compiled
from playtable.errors import RulesError
from playtable.rules.actions.dispatch import DONE, SKIP
from playtable.rules.annotations import SEAT_MARK
from playtable.rules.events import Event, Rolled
from playtable.rules.flow.active_seats import (
    acting_seat,
    dismiss_seat,
    dismiss_settled,
    leave_stage,
    open_group,
    stage_named,
)
from playtable.rules.flow.ending import DRAW, LOSS, STUCK, WIN, GameOver, best_seats
from playtable.rules.flow.log import LogEntry, Several, Trace
from playtable.rules.flow.loop import BETWEEN_TURNS, CLOSING_PHASE, CLOSING_TURN, IN_TURN, Flow
from playtable.rules.flow.phases import Phase, Turn
from playtable.rules.flow.plan import NONE, UNLIMITED
from playtable.rules.flow.questions import ask
from playtable.rules.secrets.concealment import SECRET_CHOICES, SECRET_CONFIRMATIONS, SECRET_NUMBERS
from playtable.rules.secrets.piles import Hand, Place

T = TypeVar("T")
P = TypeVar("P")

Seat: TypeAlias = Annotated[int, SEAT_MARK]
"""A player's number, from 0. As a move's parameter it ranges over the seats."""

Scores: TypeAlias = Iterable[float] | Mapping[Seat, float]


class Game:
    """A game's rules, and one position of it. The parameters of `__init__` are its options.

    `__init__` runs once and may be any Python. Whatever differs from game to game, such as the deal,
    belongs in `setup`.
    """

    players: ClassVar[int | range] = 2
    default_players: ClassVar[int | None] = None
    """The count used when none is asked for. By default, the lowest."""
    title: ClassVar[str] = ""
    seat_names: ClassVar[Sequence[str]] = ()
    turn: Turn = Turn()
    phases: Sequence[Phase] = ()
    answers: Sequence[Any] | Mapping[str, Any] = ()
    """The kinds of value that `choose` may be offered. As a mapping, the word written before each."""
    lookahead: int = 0
    """After this many actions of an imagined game, bots trust `estimate`. With 0 they play to the end."""
    guidance: float = 0.0
    """Above 0, bots share out their search by the moves' weights; the higher, the more closely."""

    _flow: Flow

    # What a game may override

    def setup(self) -> None:
        """Prepare one game: shuffle, deal, place."""

    def check_end(self) -> None:
        """Call `finish` if the game is over. This runs after every move and hook, in every phase."""

    def on_stuck(self) -> None:
        """Runs when the seat whose turn it is has no legal move. By default the game ends as `stuck`."""
        self._end_stuck(self.current)

    def estimate(self, seat: Seat) -> float:
        """How well a seat stands, from -1 (lost) to 1 (won). See `lookahead`."""
        return 0.0

    def describe(self, seat: Seat | None) -> str | None:
        """Return the position as text for a seat or a spectator, or None to have it laid out automatically.

        It is called on a copy of the game in which whatever the seat has not seen reads as `?`.
        """
        return None

    # Where play stands

    @property
    def seats(self) -> range:
        return range(self._flow.seat_count)

    @property
    def current(self) -> Seat:
        """The seat that is acting. It differs from `turn_owner` only while other seats are active."""
        # The mask changes no seat. It shows the compiler that a byte can hold one.
        return self._flow.current & 63

    @property
    def turn_owner(self) -> Seat:
        return self._flow.turn_owner

    @property
    def turn_number(self) -> int:
        """The first turn is 1."""
        return self._flow.turn_number

    @property
    def moves_made(self) -> int:
        """How many moves the turn's owner has finished in it, free ones aside."""
        return self._flow.moves_made

    @property
    def phase(self) -> str | None:
        self._flow.require_start("phase")
        return self._flow.phase.name or None

    @property
    def remaining(self) -> list[Seat]:
        """The seats that have not been eliminated."""
        return self._flow.remaining()

    def seat_after(self, seat: Seat) -> Seat:
        """The next seat round the table that is still in the game: with two players, the opponent."""
        flow = self._flow
        seat = flow.seat_after(flow.checked_seat(seat))
        while flow.is_eliminated(seat):
            seat = flow.seat_after(seat)
        return seat

    def name_of(self, seat: Seat) -> str:
        names = self.seat_names
        return names[seat] if seat < len(names) else f"seat {seat}"

    def log(self, text: Shown[str | Event], *, to: Audience[Seat | Iterable[Seat] | None] = None) -> None:
        """Tell what happened, as a line of text or an `Event`. Compiled rules do not even build it.

        Args:
            to: The seats that are told. By default everybody is, spectators too.
        """
        if not is_compiled():
            decisions, event = self._flow.decisions, text if isinstance(text, Event) else None
            text = str(text) if event is None else event.sentence(self.name_of)
            decisions.log = LogEntry(
                decisions.log, decisions.count, text=text, audience=self._flow.audience(to), event=event
            )
        if keeps_text() and self._flow.secrets.observer is not None:
            self._flow.secrets.observer.line_logged(atom_digest(text), self._flow.audience(to))

    # Chance

    def roll(self, sides: int = 6) -> int:
        """A number from 1 to `sides`."""
        self._flow.require_play("roll")
        if sides < 1:
            raise RulesError(f"`roll` was given {sides} sides. A die needs at least one.")
        face = self._flow.chance.number(1, sides)
        if not is_compiled():
            self._flow.decisions.log_trace(Trace(Rolled, sides, value=face))
        return face

    def pick(self, options: Iterable[T]) -> T:
        """One of these, at random."""
        self._flow.require_play("pick")
        if not is_compiled() and isinstance(options, set | frozenset):
            raise RulesError("`pick` was given a set, whose order varies between runs. Use `sorted` on it.")
        listed = list(options)
        if not listed:
            raise RulesError("`pick` was given nothing to pick from. Test first.")
        return listed[self._flow.chance.number(0, len(listed) - 1)]

    def shuffle(self, items: list[T]) -> None:
        """Put a list in a random order, in place."""
        self._flow.require_play("shuffle")
        self._flow.chance.shuffle(items)

    # Questions

    def choose(self, seat: Seat, prompt: Shown[str], options: Iterable[T], *, secret: bool = False) -> T:
        """Ask a seat for one of these. It is asked even if there is only one.

        Others do not learn a `secret` answer, nor one that may name a hidden card until that is shown.
        """
        self._flow.require_play("choose")
        return self._choose(seat, prompt, options, secret, SECRET_CHOICES)

    def _choose(self, seat: Seat, prompt: Shown[str], options: Iterable[T], secret: bool, kind: int) -> T:
        listed = list(in_any_order(options))
        if not listed:
            raise RulesError("`choose` was given nothing to choose from. Test first, or use `may_choose`.")
        index = ask(self._flow, seat, prompt, listed, NONE)
        self._hide_answer(seat, secret, options, kind)
        return listed[index]

    def _hide_answer(self, seat: Seat, secret: bool, options: Iterable[T], kind: int) -> None:
        if secret:
            self._flow.decisions.hide_action(1 << seat)
        else:
            self._flow.concealment.after_answer(seat, kind, isinstance(options, Hand))

    def reveal_answers(self) -> None:
        """Show everybody the secret actions of this move so far, such as sealed bids."""
        self._flow.require_play("reveal_answers")
        decisions = self._flow.decisions
        while decisions.secret_actions:
            decisions.reveal_action(0)
            self._flow.secrets.disclosures += 1

    def may_choose(
        self,
        seat: Seat,
        prompt: Shown[str],
        options: Iterable[T],
        *,
        always: bool = False,
        secret: bool = False,
    ) -> T | None:
        """Ask a seat for one of these, or `skip`.

        With nothing to pick it is still asked if the move has read a hidden card or secret, so that being
        asked betrays nothing, or if `always`.
        """
        self._flow.require_play("may_choose")
        listed = list(in_any_order(options))
        if not listed and not always and not self._flow.concealment.has_read_unseen:
            return None
        index = ask(self._flow, seat, prompt, listed, SKIP)
        self._hide_answer(seat, secret, options, SECRET_CHOICES)
        return None if index == NONE else listed[index]

    def choose_number(
        self, seat: Seat, prompt: Shown[str], low: int, high: int, *, secret: bool = False
    ) -> int:
        """Ask a seat for a number from `low` to `high`, both included."""
        self._flow.require_play("choose_number")
        if high < low:
            raise RulesError(f"`choose_number` was given no numbers: from {low} to {high}. Test first.")
        return self._choose(seat, prompt, range(low, high + 1), secret, SECRET_NUMBERS)

    def choose_several(
        self,
        seat: Seat,
        prompt: Shown[str],
        options: Iterable[T],
        *,
        at_least: int = 0,
        at_most: int | None = None,
        secret: bool = False,
    ) -> list[T]:
        """Ask a seat for some of these, one pick an action, with `done` to stop early."""
        self._flow.require_play("choose_several")
        left = list(in_any_order(options))
        if len(left) < at_least:
            raise RulesError(f"`choose_several` needs {at_least} picks but was given {len(left)} options.")
        if at_most is not None and at_most < at_least:
            raise RulesError(f"`choose_several` was given `at_most={at_most}`, below `at_least={at_least}`.")
        picked: list[T] = []
        # To stop when the options run out would tell everybody how many there were.
        is_count_secret = self._flow.concealment.has_read_unseen and not isinstance(options, Place)
        while (left or is_count_secret) and (at_most is None or len(picked) < at_most):
            if not is_compiled():
                most = len(left) if at_most is None else min(len(left), at_most - len(picked))
                wanted = Several(len(picked), max(0, at_least - len(picked)), most, tuple(left))
                self._flow.decisions.log_trace(Trace(None, value=wanted), 1 << self._flow.checked_seat(seat))
            index = ask(self._flow, seat, prompt, left, DONE if len(picked) >= at_least else NONE)
            self._hide_answer(seat, secret, options, SECRET_CHOICES)
            if index == NONE:
                break
            picked.append(left.pop(index))
        return picked

    def choose_part(
        self, seat: Seat, prompt: Shown[str], plans: list[P], part: Callable[[P], T], *, secret: bool = False
    ) -> T:
        """Ask a seat for one part of a plan, and take the plans that differ in it out of the list.

        This makes a move that is legal only if its choices can be completed. List every complete plan in
        one generator: the move is legal if there is any, and no answer then leads to a dead end.

            plans = list(self.voyages())
            ship = self.choose_part(seat, "Which ship?", plans, lambda plan: plan.ship)
            port = self.choose_part(seat, "To which port?", plans, lambda plan: plan.port)
        """
        options: list[T] = []
        for plan in plans:
            if not options or part(plan) != options[-1]:
                options.append(part(plan))
        chosen = self.choose(seat, prompt, options, secret=secret)
        plans[:] = [plan for plan in plans if part(plan) == chosen]
        return chosen

    def confirm(self, seat: Seat, prompt: Shown[str], *, secret: bool = False) -> bool:
        """Ask a seat for `yes` or `no`."""
        self._flow.require_play("confirm")
        return self._choose(seat, prompt, (False, True), secret, SECRET_CONFIRMATIONS)

    # Commands. All but `finish` and `lose` let the rest of the move or hook run first.

    def end_turn(self) -> None:
        """End this turn. Between turns, end the next one as soon as it has begun."""
        flow = self._flow
        flow.require_play("end_turn")
        if flow.moment == CLOSING_TURN:
            raise RulesError(
                "`end_turn()` was called from a turn's `on_end`, when the turn is already ending. "
                "To skip a seat, use `give_turn`."
            )
        if flow.moment == IN_TURN:
            flow.require_min_moves(flow.moves_made + flow.credit)
        flow.ending_turn = True
        if flow.groups:
            dismiss_settled(flow)

    def give_turn(self, seat: Seat) -> None:
        """Say who has the next turn, whatever the usual order."""
        self._flow.require_play("give_turn")
        self._flow.next_seat = self._flow.checked_seat(seat)

    def end_phase(self, next: str | None = None) -> None:
        """End this phase, and its turn. `next` overrides the phase that follows."""
        flow = self._flow
        flow.require_play("end_phase")
        if next is not None:
            flow.next_phase = flow.phase_named(next)
        elif flow.moment == CLOSING_PHASE:
            raise RulesError(
                "`end_phase()` was called from a phase's `on_end`, when the phase is already ending. "
                "To change what follows, name it: `end_phase(next=...)`."
            )
        elif flow.phase.name == "":
            raise RulesError(
                "`end_phase()` was called, but play is in no phase. "
                "Declare `phases`, name one to enter with `next=`, or use `end_turn()`."
            )
        flow.ending_phase = True
        if flow.groups:
            dismiss_settled(flow)

    def activate(self, seats: Iterable[Seat], stage: str | None = None, *, moves: int | None = 1) -> None:
        """Let only these seats act, in any order, until each is done. Then play resumes where it was.

        In a `stage` they have its moves and its limit; otherwise `moves` of the phase's.
        """
        flow = self._flow
        flow.require_play("activate")
        if flow.moment != IN_TURN:
            when = "between turns" if flow.moment == BETWEEN_TURNS else "as a turn or phase was ending"
            raise RulesError(f"`activate` was called {when}. Call it from a move or a turn's `on_begin`.")
        if moves is not None and moves < 1:
            raise RulesError(f"`activate` was given `moves={moves}`. Give at least 1, or None for no limit.")
        if stage is None and flow.phase.menu == NONE:
            raise RulesError("`activate` was given no stage, and this phase has no moves. Name a stage.")
        called = [flow.checked_seat(seat) for seat in in_any_order(seats)]
        index = NONE if stage is None else stage_named(flow, stage)
        for active in open_group(flow, called, index, UNLIMITED if moves is None else moves):
            active.fresh = True

    def end_stage(self) -> None:
        """Take the acting seat out of its stage, or out of the active seats."""
        flow = self._flow
        flow.require_play("end_stage")
        active = acting_seat(flow)
        if active is not None:
            leave_stage(flow, active)
        elif flow.moment != IN_TURN or not (flow.ending_turn or flow.ending_phase):
            raise RulesError(
                f"`end_stage()` was called for seat {flow.current}, which is in no stage. "
                "Call it from a stage's move or `on_begin`, or use `end_turn()`."
            )

    def eliminate(self, seat: Seat) -> None:
        """Give a seat no more turns. If it is the last one, everybody loses."""
        flow = self._flow
        flow.require_play("eliminate")
        flow.eliminated |= 1 << flow.checked_seat(seat)
        if not flow.remaining():
            self.lose()
        dismiss_seat(flow, seat)

    def finish(
        self,
        winner: Seat | None = None,
        *,
        winners: Iterable[Seat] | None = None,
        scores: Scores | None = None,
        returns: Scores | None = None,
        details: Shown[Mapping[str, object] | None] = None,
        highlight: Shown[object] = None,
    ) -> NoReturn:
        """End the game at once. With nobody winning, it is a draw.

        Args:
            winner: The seat that wins.
            winners: The seats that win. If neither is given, the seats still in the game that have the best
                `scores`, or else the best `returns`, win, unless that is every seat.
            scores: A score for each seat. Where all seats share one fate, bots maximise it.
            returns: Each seat's stake, such as the chips that it won or lost, in place of 1 for a win and
                -1 for a loss. Bots maximise it, and learners get it as their reward.
            details: The game's own account of the result.
            highlight: The cells to show.
        """
        flow = self._flow
        flow.require_play("finish")
        ending = flow.ending
        if scores is not None:
            self._keep_by_seat(scores, ending.scores, "scores")
        if returns is not None:
            self._keep_stakes(returns)
        if winner is not None:
            ending.winners = 1 << flow.checked_seat(winner)
        if winners is not None:
            for seat in in_any_order(winners):
                ending.winners |= 1 << flow.checked_seat(seat)
        elif winner is None and (scores is not None or returns is not None):
            eliminated = 0 if flow.record_format == 1 else flow.eliminated
            ending.winners = best_seats(ending.stakes if scores is None else ending.scores, eliminated)
        self._end(WIN if ending.winners else DRAW, details, highlight)

    def lose(
        self,
        *,
        scores: Scores | None = None,
        returns: Scores | None = None,
        details: Shown[Mapping[str, object] | None] = None,
    ) -> NoReturn:
        """End the game at once, with everybody losing. The arguments are as for `finish`."""
        self._flow.require_play("lose")
        if scores is not None:
            self._keep_by_seat(scores, self._flow.ending.scores, "scores")
        if returns is not None:
            self._keep_stakes(returns)
        self._end(LOSS, details, None)

    def _keep_stakes(self, returns: Scores) -> None:
        stakes = self._flow.ending.stakes
        self._keep_by_seat(returns, stakes, "returns")
        for stake in stakes:
            if abs(stake) > 1e30:
                raise RulesError("`returns` holds an infinite stake. Give each seat a number within 1e30.")

    def _keep_by_seat(self, given: Scores, kept: list[float], name: str) -> None:
        if isinstance(given, dict):
            if len(given) != self._flow.seat_count or not all(seat in given for seat in self.seats):
                raise RulesError(f"`{name}` is a dict whose keys are not the seats. Give one for each seat.")
            kept.extend(float(given[seat]) for seat in self.seats)
        else:
            kept.extend(float(figure) for figure in given)
        if len(kept) != self._flow.seat_count:
            raise RulesError(f"`{name}` has {len(kept)} entries. Give one for each seat, in order.")
        for figure in kept:
            if math.isnan(figure) and self._flow.record_format != 1:
                raise RulesError(f"`{name}` holds NaN, which cannot be ranked. Give each seat a number.")

    def _end_stuck(self, seat: Seat) -> NoReturn:
        self._end(DRAW if self._flow.record_format == 1 else STUCK, {"stuck": seat}, None)

    def _end(
        self, outcome: int, details: Shown[Mapping[str, object] | None], highlight: Shown[object]
    ) -> NoReturn:
        ending = self._flow.ending
        ending.outcome = outcome
        if not is_compiled():
            ending.details = details or {}
            ending.highlight = highlight
        raise GameOver


def flow_of(game: Game) -> Flow:
    """Return a game's flow, for the layers above. As a member it would take a name from authors."""
    return game._flow
