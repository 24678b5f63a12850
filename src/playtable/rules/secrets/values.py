"""A single hidden value, such as a sealed bid or a die under a cup."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Final, Generic, TypeVar

from playtable.compiler.digests import keeps_text
from playtable.compiler.primitives import is_compiled
from playtable.errors import RulesError
from playtable.rules.events import Revealed
from playtable.rules.flow.chance import Chance, Generator
from playtable.rules.flow.log import EVERYONE, SPECTATOR, Trace
from playtable.rules.flow.observer import Observer
from playtable.rules.secrets.concealment import NO_PACK
from playtable.rules.secrets.knowledge import UNUSED, Token
from playtable.rules.secrets.ledger import HiddenState, folded_in

if TYPE_CHECKING:
    from playtable.rules.game import Game

T = TypeVar("T")

MOST_VALUES: Final = 10_000
_UNSET: Final = -1


class Secret(HiddenState, Generic[T]):
    """A hidden value, such as a sealed bid. Make it in `__init__`. Everybody knows whether it is set.

        self.bids = [Secret(self, range(10), seen_by=seat) for seat in self.seats]

    Args:
        values: All that it can be, up to 10,000.
        seen_by: The seats that see it.
    """

    values: tuple[T, ...]
    _numbers: dict[T, int]

    def __init__(self, game: Game, values: Iterable[T], *, seen_by: int | Iterable[int] = ()) -> None:
        game._flow.require_construction("A `Secret`")
        listed = [value for value, _ in zip(values, range(MOST_VALUES + 1), strict=False)]
        if not 0 < len(listed) <= MOST_VALUES:
            raise RulesError(f"A `Secret` has from 1 to {MOST_VALUES:,} possible values.")
        self.values = tuple(dict.fromkeys(listed))
        self._numbers = {value: number for number, value in enumerate(self.values)}
        self._game = game
        self._ledger = game._flow.secrets
        self._viewers = game._flow.audience(seen_by)
        self._token = Token(self._ledger.next_serial(), _UNSET, 0)
        self.trace_key = self._token.serial << 20
        self._candidates: list[int] = []
        """The values that others think possible, or none for all."""
        self._ledger.hidden_states.append(self)

    def __str__(self) -> str:
        """Write the value as a spectator sees it, so that a log line cannot give it away."""
        return "-" if not self.is_set else str(self.value) if self.is_known() else "?"

    __repr__ = __str__

    @property
    def is_set(self) -> bool:
        """Whether it has a value."""
        return self._token.kind != _UNSET

    @property
    def value(self) -> T:
        """The value, which the rules can always read. That shows it to nobody.

        Raises:
            RulesError: If it is not set.
        """
        if not self.is_set:
            raise RulesError("This secret has no value yet. Test `is_set` first.")
        self._ledger.note_use(self._token, is_listing=self._game._flow.is_listing)
        if not self._game._flow.is_listing:
            self._ledger.note_reading(self._token)
        if self._token.seen != EVERYONE:
            self._game._flow.concealment.note_unseen(NO_PACK, 0)
        return self.values[self._token.kind]

    def is_known(self, seat: int | None = None) -> bool:
        """Say whether a seat, or by default everybody, knows the value."""
        return self.is_set and self._token.is_seen_by(SPECTATOR if seat is None else seat)

    def set(self, value: T, *, among: Iterable[T] | None = None) -> None:
        """Seal a value, and hide the action that chose it.

        Args:
            among: What others know that it could be, if that is fewer than all the values.

        Raises:
            RulesError: If the value is not among the secret's, or not in `among`.
        """
        self._candidates.clear()
        if among is not None:
            self._candidates.extend(self._number(each) for each in among)
            if self._number(value) not in self._candidates:
                raise RulesError(f"This secret is set to {value}, which is not in `among`.")
        ledger, decisions = self._ledger, self._ledger.decisions
        ledger.inferring |= ~self._viewers
        self._token.used_from = 0
        ledger.note_sealed(self._token)
        for number in self._candidates:
            ledger.announce(-self._token.serial, number)
        actor = decisions.last_actor
        if actor >= 0:
            decisions.hide_action(self._viewers | 1 << actor)
            ledger.disclosures += int(self._viewers & ~(1 << actor) != 0)
        # In a sample, a value that follows from a guessed action must stay in step with it.
        is_guessed = actor >= 0 and actor != decisions.guess_seat
        self._seal(
            self._number(value),
            is_guessed and self._game._flow.chance.chance_hash == ledger.chance_at_last_action,
        )

    def roll(self) -> None:
        """Seal one of the values, at random."""
        self._candidates.clear()
        self._token.used_from = UNUSED
        self._seal(self._game.roll(len(self.values)) - 1, False)
        if keeps_text():
            self._ledger.note_drawn([self._token], 0)

    def clear(self) -> None:
        """Take the value away without showing it."""
        self._token.kind = _UNSET
        self._token.seen = EVERYONE

    def show(self, to: int | Iterable[int] | None = None) -> T:
        """Show the value to some seats, or by default to everybody, and return it."""
        value = self.value
        seats = self._game._flow.audience(to)
        self._ledger.show(self._token, seats)
        self._ledger.announce(self.trace_key, self._token.kind, seats)
        if not is_compiled():
            self._ledger.decisions.log_trace(Trace(Revealed, self.trace_key, value=value), seats)
        return value

    def tell(self, test: Callable[[T], bool]) -> bool:
        """Tell everybody whether the value passes a test, and nothing more about it."""
        inferring = self._ledger.inferring
        passes = test(self.value)
        self._ledger.inferring = inferring  # The candidates keep all that this use gives away.
        self._ledger.announce(self.trace_key + 1, int(passes))
        if self._ledger.is_tracking and not self.is_known():
            before = self._candidates or list(range(len(self.values)))
            self._candidates = [number for number in before if test(self.values[number]) == passes]
            self._ledger.disclosures += 1
            self._ledger.hints = folded_in(self._ledger.hints, 2 * len(self._candidates) + passes)
        return passes

    def _number(self, value: T) -> int:
        if value not in self._numbers:
            raise RulesError(f"{value} is not among the values that this secret was declared with.")
        return self._numbers[value]

    def _seal(self, number: int, is_guessed: bool) -> None:
        """Give the secret a value. Its owner learns nothing by that, so the move can still be undone."""
        ledger, token = self._ledger, self._token
        ledger.note_mixing([token], by_chance=True, is_fresh=True)
        token.kind = number
        token.seen = self._viewers
        if not is_compiled():
            ledger.decisions.log_trace(Trace(None, is_secret=True))
        if ledger.decisions.is_guessing and not is_guessed:
            self._guess(ledger.guessing_rng())
        ledger.note_fact(token, token.kind, False, self._viewers)

    def _outline(self, digest: int) -> int:
        return folded_in(digest, int(self.is_set))

    def _show_to(self, observer: Observer) -> None:
        observer.look_at_tokens(self.trace_key, [self._token], True)

    def _all_tokens(self) -> list[Token]:
        return [self._token]

    def _deal_unseen(self, seat: int, chance: Chance) -> None:
        if not self._token.is_seen_by(seat):
            self._token.kind = chance.number(1, len(self.values)) - 1
            self._ledger.note_drawn([self._token], 0)

    def _redraw(self, seat: int, rng: Generator) -> None:
        if not self._token.is_seen_by(seat):
            self._guess(rng)

    def _guess(self, rng: Generator) -> None:
        if constraints := self._ledger.constraints_on(self._token):
            self._token.kind = constraints[0].kind
        elif self._candidates:
            self._token.kind = self._candidates[rng.below(len(self._candidates))]
        else:
            self._token.kind = rng.below(len(self.values))
