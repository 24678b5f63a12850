"""A simulator that also observes, and steps many games at once. Like its base, it runs in both engines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from playtable.compiler.primitives import (
    Buffer,
    Constant,
    Flags,
    Floats,
    clear,
    hot,
    refuel,
    wrap,
    wrapping_add,
)
from playtable.compiler.snapshots import SnapshotStore
from playtable.engine.running.simulator import Simulator
from playtable.errors import RulesError
from playtable.rl.adapters.explicit_chance import ExplicitChance
from playtable.rl.encoding.encoder import Encoder
from playtable.rules.flow.chance import derive_seed
from playtable.rules.flow.ending import CUT_OFF, PLAYING, GameOver
from playtable.rules.flow.questions import await_move
from playtable.rules.game import Game

MOST_GAMES: Final = 2_000
"""How many one stepper can hold, each at a level of its own."""
_MOST_EMPTY_GAMES: Final = 1_000
_GAMES_AHEAD: Final = 2
"""How early a game is fetched from memory."""

# The columns of a batch's book, which has a row for each game.
SEED: Final = 0
LENGTH: Final = 1
LEGAL: Final = 2
"""From here on, a bit for each action."""
_WORD_BITS: Final = 64
_BITS: Final = tuple(wrap(1 << place) for place in range(_WORD_BITS))


@dataclass(frozen=True, eq=False)
class Sizes(Constant):
    """The length of a row of each array. As constants they are folded into the machine code."""

    observation: int
    mask: int
    book: int


class Stepper(Simulator):
    """A simulator with entry points for observing, and for batches of games."""

    def __init__(self, store: SnapshotStore[Game], encoder: Encoder, action_count: int) -> None:
        super().__init__(store)
        self.encoder = encoder
        self.sizes = Sizes(encoder.size, action_count, book_columns(action_count))
        self.busy_with = 0

    def observe(self, seat: int, out: Floats) -> None:
        """Put a seat's observation in `out`, which must hold zeros."""
        self.encoder.write(self.store.live, seat, self._acting(), out, 0)

    def list_features(self, seat: int, indexes: Buffer, values: Floats) -> int:
        """Fill two arrays as `Encoder.features` does."""
        return self.encoder.features(self.store.live, seat, self._acting(), indexes, values)

    def advance(self, seat: int, number: int) -> None:
        """As `apply`, for a caller that plays on and on without saving: garbage is collected too."""
        self.apply(seat, number)
        self.store.tidy()

    @hot
    def _acting(self) -> int:
        """Return a bit for each seat that may act. Afterwards the first of them has its actions listed."""
        first, flow = self.seat(), self._flow
        if first < 0:
            return 0
        acting = 1 << first
        if flow.groups and not flow.decisions.asking and len(flow.groups[-1]) > 1:
            for seat in range(flow.seat_count):
                if seat != first and self.list_actions(seat) > 0:
                    acting |= 1 << seat
            self.list_actions(first)
        return acting

    # Batches

    def first_illegal(self, actions: Buffer, book: Buffer) -> int:
        """Return the first game whose action is not legal, or -1."""
        for index in range(len(actions)):
            action = actions[index]
            if not 0 <= action < self.sizes.mask:
                return index
            if not book[index * self.sizes.book + LEGAL + action // _WORD_BITS] & _BITS[action % _WORD_BITS]:
                return index
        return -1

    def start_all(
        self, seed: int, first: int, book: Buffer, observations: Floats, masks: Flags, seats: Buffer
    ) -> None:
        """Start every game of a batch, and fill in its rows."""
        for index in range(len(seats)):
            book[index * self.sizes.book + SEED] = derive_seed(seed, first + index)
            self._start(index, book)
            self._keep(index, book, observations, masks, seats)

    def step_all(
        self,
        actions: Buffer,
        book: Buffer,
        observations: Floats,
        masks: Flags,
        seats: Buffer,
        rewards: Floats,
        terminated: Flags,
        truncated: Flags,
    ) -> None:
        """Play one action in each game of a batch, and start again those that end."""
        count = len(actions)
        clear(rewards, 0, count * self.seat_count())
        clear(terminated, 0, count)
        clear(truncated, 0, count)
        for index in range(count):
            refuel()
            self.busy_with = index
            book[index * self.sizes.book + LENGTH] += 1
            self.restore(index)
            self.foresee(index + _GAMES_AHEAD)
            self._play(actions[index])
            if self.outcome() != PLAYING:
                self._start_next(index, book, rewards, terminated, truncated)
            self._keep(index, book, observations, masks, seats)

    @hot
    def _start_next(
        self, index: int, book: Buffer, rewards: Floats, terminated: Flags, truncated: Flags
    ) -> None:
        """Report the game that has ended, and start another in its place."""
        players, row = self.seat_count(), index * self.sizes.book
        is_cut_off = self.outcome() == CUT_OFF
        terminated[index], truncated[index] = not is_cut_off, is_cut_off
        for seat in range(players):
            rewards[index * players + seat] = self.return_to(seat)
        book[row + SEED] = derive_seed(book[row + SEED], 1)
        self._start(index, book)

    def _take_over(
        self,
        index: int,
        actions: Buffer,
        book: Buffer,
        observations: Floats,
        masks: Flags,
        seats: Buffer,
        rewards: Floats,
        terminated: Flags,
        truncated: Flags,
    ) -> None:
        """Under CPython, finish a step that machine code could not, for the game with these actions."""
        self.busy_with = index
        if len(actions) == 0:
            self._start(index, book)
        else:
            self.replay(index, book[index * self.sizes.book + SEED], actions)
            if self.outcome() != PLAYING:
                self._start_next(index, book, rewards, terminated, truncated)
        self._keep(index, book, observations, masks, seats)

    @hot
    def _play(self, action: int) -> None:
        flow = self._flow
        if flow.plan.asks or flow.secrets.hidden_states:
            self.apply(self.seat(), action)
            return
        # Only questions and secrets need the journal.
        try:
            flow.play(flow.due, action)
            await_move(flow)
        except GameOver:
            return

    def replay(self, index: int, seed: int, actions: Buffer) -> None:
        """Play a game's actions from its seed, and keep it at `index`."""
        self.busy_with = index
        self.prepare(seed)
        self.begin()
        for step in range(len(actions)):
            refuel()
            self.apply(self.seat(), actions[step])
        self.save(index)

    def reached(self) -> int:
        """Return the game at which the last batch call stopped."""
        return self.busy_with

    def _start(self, index: int, book: Buffer) -> None:
        self.busy_with = index
        row = index * self.sizes.book
        book[row + LENGTH] = 0
        for _ in range(_MOST_EMPTY_GAMES):
            refuel()
            self.prepare(book[row + SEED])
            self.begin()
            if self.outcome() == PLAYING:
                return
            book[row + SEED] = derive_seed(book[row + SEED], 1)
        raise RulesError("Every game ends before its first action, so there is nothing to learn.")

    @hot
    def _keep(self, index: int, book: Buffer, observations: Floats, masks: Flags, seats: Buffer) -> None:
        self.save(index)
        seat = seats[index] = self.seat()
        sizes, acting = self.sizes, self._acting()
        start, mask, legal = index * sizes.observation, index * sizes.mask, index * sizes.book + LEGAL
        clear(observations, start, sizes.observation)
        self.encoder.write(self.store.live, seat, acting, observations, start)
        clear(masks, mask, sizes.mask)
        bits = 0
        if sizes.mask <= _WORD_BITS:
            for action in self._flow.decisions.offered:
                masks[wrapping_add(mask, action)] = True
                bits |= _BITS[action]
            book[legal] = bits
            return
        for word in range(sizes.book - LEGAL):
            book[legal + word] = 0
        for action in self._flow.decisions.offered:
            masks[mask + action] = True
            book[legal + action // _WORD_BITS] |= _BITS[action % _WORD_BITS]

    # Chance that the caller decides (see `ExplicitChance`)

    def open_chance(self, drawn: int) -> None:
        """Leave to the caller every draw after this many."""
        if isinstance(dice := self._flow.chance, ExplicitChance):
            dice.open_after = drawn

    def decide(self, outcome: int) -> None:
        if isinstance(dice := self._flow.chance, ExplicitChance):
            dice.decided.append(outcome)

    def drawn(self) -> int:
        return dice.drawn if isinstance(dice := self._flow.chance, ExplicitChance) else 0

    def undecided(self) -> int:
        return dice.undecided if isinstance(dice := self._flow.chance, ExplicitChance) else 0


def book_columns(action_count: int) -> int:
    """Return the length of a row of a batch's book."""
    return LEGAL + -(-action_count // _WORD_BITS)


ENTRIES: Final = tuple(
    name for name, member in vars(Stepper).items() if callable(member) and not name.startswith("_")
)
