"""The flow loop: whose turn it is, and what happens between one move and the next."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from playtable.compiler.primitives import hot, in_any_order, is_compiled
from playtable.errors import RulesError, suggest
from playtable.rules.flow.active_seats import ActiveSeat, open_group, settle, spend_move
from playtable.rules.flow.chance import Chance
from playtable.rules.flow.decisions import Decisions
from playtable.rules.flow.ending import Ending
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.plan import NONE, UNLIMITED, PhasePlan, Plan, Seating
from playtable.rules.secrets.concealment import Concealment
from playtable.rules.secrets.ledger import Ledger

if TYPE_CHECKING:
    from playtable.rules.actions.dispatch import Dispatcher
    from playtable.rules.game import Game

# The moments at which an author's code can run.
CONSTRUCTING: Final = 0
LISTING: Final = 1
BETWEEN_TURNS: Final = 2
IN_TURN: Final = 3
CLOSING_TURN: Final = 4
CLOSING_PHASE: Final = 5

RECORD_FORMAT: Final = 3
"""The format of the records of new games."""
SORTED_NUMBERS_FORMAT: Final = 3
"""The first in which the rules take a set of numbers in order."""

IDLE_LIMIT: Final = 10_000
"""How many turns and phases may pass in a row without an action."""


class Flow:
    """Phases, turns and active seats.

    `end_turn` and `end_phase` set flags, which take effect here once the move or hook has returned and
    the seats that it called in have acted.
    """

    plan: Plan
    menus: Dispatcher

    def __init__(self, game: Game, seat_count: int, max_actions: int) -> None:
        self.game = game
        self.seating = Seating(seat_count)
        self.record_format: int = RECORD_FORMAT
        self.is_assembled = False
        """Whether `__init__` has run, and the actions are numbered."""
        """A game that was begun under an earlier format keeps that format's course to its end."""
        self.chance = Chance()
        self.ending = Ending()
        self.decisions = Decisions(self.ending, max_actions)
        self.secrets = Ledger(self.decisions)
        self.concealment = Concealment(self)
        self.moment: int = CONSTRUCTING
        self.phase_index = 0
        self.turn_number = 0
        self.turn_owner = 0
        self.current = 0
        self.moves_made = 0
        self.credit = 0
        """What the running move or hook adds to `moves_made` when `end_turn` tests `min_moves`."""
        self.due = 0
        """The first seat that has a legal move."""
        self.eliminated = 0
        """One bit per seat."""
        self.groups: list[list[ActiveSeat]] = []
        """A stack of active seats, of which the last group acts. With none, the turn's owner does."""
        self.opening_phase = False
        self.ending_turn = False
        self.ending_phase = False
        self.next_seat: int = NONE
        self.next_phase: int = NONE
        self.idle_since = 0
        self.idle_steps = 0

    @property
    def seat_count(self) -> int:
        return self.seating.count

    @property
    def phase(self) -> PhasePlan:
        phases = self.plan.phases
        return phases[0] if len(phases) == 1 else phases[self.phase_index]

    def begin(self) -> None:
        self.moment = BETWEEN_TURNS
        self.phase_index = self.plan.start
        self.concealment.begin_hook()
        self.game.setup()
        self.game.check_end()
        self._open_phase(self.plan.start)
        self.advance()

    @hot
    def play(self, seat: int, number: int) -> None:
        """Make a legal move, and run on to where the next one is due."""
        self.decisions.made(seat, number)
        self.current = seat
        active: ActiveSeat | None = None
        if self.groups:
            active = self.active_seat(seat)
            settle(self)
            if active is not None and number == self.concealment.policy.skip:
                active.has_skipped = True
                self.current = self.turn_owner
                return
        if self.concealment.policy.is_active:
            self.concealment.begin_move(seat, number)
        if self.phase.min_moves > 0:
            self.credit = 1 if seat == self.turn_owner else 0
        counts = self.menus.perform(self.game, number)
        if self.phase.min_moves > 0:
            self.credit = 0
        if counts:
            if seat == self.turn_owner:
                self.moves_made += 1
            if active is not None:
                spend_move(self, active)
        self.current = self.turn_owner
        self.check()
        self.advance()

    def check(self) -> None:
        """Test the end conditions, the phase's before the game's."""
        end_if = self.phase.end_if
        if end_if is not None and end_if(self.game):
            self.ending_phase = True
            self.groups.clear()
        self.game.check_end()
        if self.concealment.policy.is_active:
            self.concealment.begin_hook()

    def advance(self) -> None:
        """Close and open turns and phases until a move is due."""
        while True:
            if self.moment == IN_TURN:
                if not self._is_turn_over():
                    return
                self._close_turn()
            if self.ending_phase:
                self._open_phase(self._close_phase())
            else:
                self._open_turn()
                if not self._is_turn_over():
                    return
                self._close_turn()
            self.note_idle_step()

    def note_idle_step(self) -> None:
        if self.idle_since != self.decisions.count:
            self.idle_since = self.decisions.count
            self.idle_steps = 0
        self.idle_steps += 1
        if self.idle_steps > IDLE_LIMIT:
            raise RulesError(
                f"{IDLE_LIMIT:,} turns or phases have passed with no move to make. "
                "Give some seat a legal move, or call `self.finish()`."
            )

    # Turns

    def _is_turn_over(self) -> bool:
        phase = self.phase
        if phase.end_turn_if is not None and phase.end_turn_if(self.game):
            self.groups.clear()
            return True
        if self.groups:
            return False
        if self.ending_turn or self.ending_phase:
            return True
        if phase.simultaneous or phase.menu == NONE or self.moves_made >= phase.max_moves:
            return True
        return self.is_eliminated(self.turn_owner)

    def _open_turn(self) -> None:
        phase = self.phase
        self.current = self.turn_owner = self._seat_due()
        self.next_seat = NONE
        self.opening_phase = False
        self.turn_number += 1
        self.moves_made = 0
        self.moment = IN_TURN
        if self.ending_turn:
            self.require_min_moves(0)
        elif phase.simultaneous and not self.ending_phase:
            open_group(self, self.remaining(), phase.first_stage, phase.max_moves)
        elif phase.first_stage != NONE and not self.ending_phase:
            open_group(self, [self.turn_owner], phase.first_stage, UNLIMITED)
        if phase.on_turn_begin is not None:
            phase.on_turn_begin(self.game)
        self.check()

    def _seat_due(self) -> int:
        phase = self.phase
        if self.next_seat != NONE:
            seat = self.next_seat
        elif phase.first_seat is not None and self.opening_phase:
            seat = self._seat_by_rule(phase.first_seat(self.game))
        elif self.turn_number == 0:
            seat = 0
        elif phase.next_seat is not None:
            seat = self._seat_by_rule(phase.next_seat(self.game))
        else:
            seat = self.seat_after(self.turn_owner)
        if self.eliminated:
            while self.is_eliminated(seat):
                seat = self.seat_after(seat)
        return seat

    def _seat_by_rule(self, seat: int) -> int:
        """The seat that a rule returned, unless it also called `give_turn`."""
        return self.checked_seat(seat) if self.next_seat == NONE else self.next_seat

    def _close_turn(self) -> None:
        self.concealment.end_turn()
        on_end = self.phase.on_turn_end
        if on_end is not None:
            self.moment = CLOSING_TURN
            on_end(self.game)
            self.check()
        self.ending_turn = False
        self.moment = BETWEEN_TURNS

    def may_end_turn_with_a_move(self, counts: bool) -> bool:
        made = self.moves_made + (1 if counts and self.current == self.turn_owner else 0)
        return self.phase.min_moves == 0 or made >= self.phase.min_moves

    def require_min_moves(self, made: int) -> None:
        if made < self.phase.min_moves:
            raise RulesError(
                f"`end_turn()` came after {made} moves, but the turn has `min_moves={self.phase.min_moves}`. "
                "A move declared with `ends_turn=True` is offered only when it is allowed."
            )

    # Phases

    def _open_phase(self, index: int) -> None:
        self.phase_index = index
        self.opening_phase = True
        phase = self.phase
        if phase.on_begin is not None:
            phase.on_begin(self.game)
        if phase.automatic:
            self.ending_phase = True
        self.check()

    def _close_phase(self) -> int:
        phase = self.phase
        self.moment = CLOSING_PHASE
        if phase.on_end is not None:
            phase.on_end(self.game)
            self.game.check_end()
        following = phase.next
        if phase.choose_next is not None and self.next_phase == NONE:
            following = self.phase_named(phase.choose_next(self.game))
        if self.next_phase != NONE:
            following = self.next_phase
        if following == NONE:
            raise RulesError(
                f'The phase "{phase.name}" has ended, but it has no `next` and there are no shared moves '
                "to go on with. Name the next phase, or call `self.finish()`."
            )
        self.next_phase = NONE
        self.ending_phase = False
        self.moment = BETWEEN_TURNS
        return following

    def phase_named(self, name: str) -> int:
        for index, phase in enumerate(self.plan.phases):
            if phase.name == name:
                return index
        names = [phase.name for phase in self.plan.phases if phase.name]
        raise RulesError(f'There is no phase "{name}". {suggest(name, names)}')

    # Active seats and their stages

    def active_seat(self, seat: int) -> ActiveSeat | None:
        if self.groups:
            for active in self.groups[-1]:
                if active.seat == seat:
                    return active
        return None

    def menu_of(self, seat: int) -> int:
        active = self.active_seat(seat)
        if active is None or active.stage == NONE:
            return self.phase.menu
        return self.phase.stages[active.stage].menu

    # Seats

    def seat_after(self, seat: int) -> int:
        return seat + 1 if seat + 1 < self.seat_count else 0

    def is_eliminated(self, seat: int) -> bool:
        return self.eliminated != 0 and self.eliminated >> seat & 1 == 1

    def remaining(self) -> list[int]:
        return [seat for seat in range(self.seat_count) if not self.is_eliminated(seat)]

    def checked_seat(self, seat: int) -> int:
        if not is_compiled() and not hasattr(seat, "__index__"):
            raise RulesError(f"A seat is a number from 0 to {self.seat_count - 1}, and {seat!r} is not one.")
        if not 0 <= seat < self.seat_count:
            raise RulesError(f"There is no seat {seat}. Seats run from 0 to {self.seat_count - 1}.")
        return seat

    def audience(self, seats: int | Iterable[int] | None) -> int:
        """A seat or several as a set of bits. None is everybody, spectators too."""
        if seats is None:
            return EVERYONE
        if isinstance(seats, int):
            return 1 << self.checked_seat(seats)
        found = 0
        for seat in in_any_order(seats):
            found |= 1 << self.checked_seat(seat)
        return found

    @property
    def is_listing(self) -> bool:
        return self.moment == LISTING

    def require_construction(self, what: str) -> None:
        if self.moment != CONSTRUCTING:
            raise RulesError(f"{what} must be made in `__init__`. Fill it in `setup`.")

    def require_play(self, command: str) -> None:
        if self.moment <= LISTING:
            self._refuse(command)

    def require_start(self, name: str) -> None:
        if self.moment == CONSTRUCTING:
            self._refuse(name)

    def _refuse(self, command: str) -> None:
        if self.moment == CONSTRUCTING:
            raise RulesError(f"`{command}` belongs in `setup`, which runs for each game, not in `__init__`.")
        raise RulesError(
            f"`{command}` was called from a `legal`, `weight` or `estimate` function, which may only look. "
            "Call it from a move or a hook."
        )
