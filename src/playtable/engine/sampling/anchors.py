"""Anchors: true positions from which a seat's histories can begin, in place of the set-up.

At an anchor, each card that the rules have used has since been shown to the seat or shuffled away. So any
deal of the unseen cards within their pools is as likely as the next, and the moves before it need no search.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from playtable.engine.records.history import Opening, Step, moves_of, steps_to
from playtable.engine.running.backends import Position, Runtime

if TYPE_CHECKING:
    from playtable.engine.state import State


class Anchor:
    """A step of the true game. It holds the truth, which every history's first move deals away.

    Args:
        earlier: The seat's anchor before this one, from whose positions this one's are played on.
    """

    def __init__(self, opening: Opening, step: Step, earlier: Anchor | None) -> None:
        self.opening = opening
        self.step = step
        self._reached: dict[Runtime, tuple[Step, Position]] = earlier._reached.copy() if earlier else {}
        self._last_state: State | None = earlier._last_state if earlier else None

    def position(self, runtime: Runtime) -> Position:
        """Return the position here, in any runtime of the game."""
        step, position = self._reached.get(runtime, (None, None))
        if position is None or step is not self.step:
            runner, opening = runtime.runner(), self.opening
            if position is None:
                runner.prepare(opening.seed, opening.script(), opening.record_format)
            moves = moves_of(steps_to(self.step, step))
            events = [[each.event for each in move if each.previous is not None] for move in moves]
            position = runner.after_moves(position, events)
            self._reached[runtime] = self.step, position
        return position

    def state(self, later: State) -> State:
        """Return a later state of the game as it was here."""
        state = later.copy()
        state._last, state._position = self.step, self.position(later._position.runtime)
        # Whatever CPython has replayed for the words of earlier samples need not be replayed again.
        state._interpreted = self._last_state._interpreted if self._last_state else None
        self._last_state = state
        return state
