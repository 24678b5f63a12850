"""What every bot does, and the one that plays at random."""

from __future__ import annotations

from playtable.engine import Action, State
from playtable.engine.arguments import checked_seat, quoted
from playtable.engine.internals import build_of, offered_to
from playtable.errors import UsageError
from playtable.rules.flow.chance import Generator, derive_seed

_BOT_STREAM = -2
"""Keeps a bot's generator apart from that of a game that was given the same seed."""


class Bot:
    """A player of any game. Its choices follow from its seed and the states that it is shown, in order."""

    samples = 0
    """How many histories it has drawn."""
    unfitted_samples = 0
    """How many of those were only the nearest, since none was found to fit all that its seat had seen."""

    def __init__(self, spec: str = "", seed: int = 0) -> None:
        self._spec = spec
        self._rng = Generator(derive_seed(seed, _BOT_STREAM))

    def __str__(self) -> str:
        return getattr(self, "_spec", "") or type(self).__name__

    def __repr__(self) -> str:
        return f"<Bot {self}>"

    def choose(self, state: State, seat: int | None = None) -> Action:
        """Return a legal action for a seat, by default `state.seat`. The state is not changed.

        Raises:
            UsageError: If the game is over, or the seat cannot act.
        """
        if not isinstance(state, State):
            raise UsageError(f"A bot chooses from a state, not {quoted(state)}. `game.start()` makes one.")
        if state.seat is None:
            raise UsageError("There is nothing to choose: the game is over.")
        seat = state.seat if seat is None else checked_seat(seat, state.game.players)
        offered = offered_to(state, seat)
        if not offered:
            raise UsageError(f"Seat {seat} cannot act now. Choose for one of `state.seats`: {state.seats}.")
        build = build_of(state.game)
        allowed = [number for number in offered if build.actions.action_space.is_for_bots(number)]
        return build.actions[self._pick(state, seat, allowed) if allowed else offered[0]]

    def _count_samples(self, count: int, is_unfitted: bool) -> None:
        count = max(count, is_unfitted)  # A deal that stands in for a history counts as one.
        self.samples += count
        self.unfitted_samples += count * is_unfitted

    def _pick(self, state: State, seat: int, offered: list[int]) -> int:
        """One of the offered action numbers."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `choose(self, state, seat)`.")


class RandomBot(Bot):
    """Picks uniformly among the legal actions."""

    def _pick(self, state: State, seat: int, offered: list[int]) -> int:
        return offered[self._rng.below(len(offered))]
