"""What the PettingZoo and Gymnasium environments share: spaces, seeds, action numbers and rendering."""

from __future__ import annotations

from typing import Any, Final

import numpy as np
from gymnasium import spaces

from playtable.engine import Action, State
from playtable.engine.arguments import as_integer, checked_seed, quoted
from playtable.engine.internals import build_of, offered_to
from playtable.errors import IllegalAction, UsageError, suggest
from playtable.rl.observing import Observer
from playtable.rules.flow.chance import derive_seed

RENDER_MODES: Final = ["ansi", "human"]


class LegalActions(spaces.Discrete[np.int64]):
    """Action numbers. An illegal one raises, so unless it is given a mask, `sample` picks a legal one."""

    legal: tuple[int, ...] = ()

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if probability is not None:
            return super().sample(mask, probability)
        if mask is not None or not self.legal:
            return super().sample(None if mask is None else np.asarray(mask).astype(np.int8, copy=False))
        return np.int64(self.legal[self.np_random.integers(len(self.legal))])


def observation_box(observer: Observer) -> spaces.Space[Any]:
    """Return the Gymnasium space of a game's observations."""
    return spaces.Box(*observer.bounds(), dtype=np.float32)


class Episodes:
    """The state of one game after another. A seed settles those that follow it too."""

    def __init__(self, observer: Observer, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise UsageError(
                f"There is no render mode {quoted(render_mode)}. {suggest(str(render_mode), RENDER_MODES)}"
            )
        self.game = observer.game
        self.render_mode = render_mode
        self._next_seed = checked_seed(None)
        self._state: State | None = None

    @property
    def state(self) -> State:
        if self._state is None:
            raise UsageError("No game is under way. Call `reset` first.")
        return self._state

    def start(self, seed: int | None) -> int:
        """Start a game, and give its seed."""
        seed = self._next_seed if seed is None else checked_seed(seed)
        self._state, self._next_seed = self.game.start(seed), derive_seed(seed, 1)
        return seed

    def advance(self, state: State) -> None:
        """Take a copy that has played on, so that a step that raises half-way changes nothing."""
        self._state = state

    def action(self, seat: int, given: object) -> Action:
        """The seat's legal action with this number."""
        state = self.state
        if state.seat is None:
            raise IllegalAction("The game is over. Call `reset` to start another.")
        number = given.number if isinstance(given, Action) else as_integer(given)
        if number is None:
            raise IllegalAction(f"An action is one whole number, not {quoted(given)}.")
        if not 0 <= number < self.game.action_count:
            raise IllegalAction(
                f"There is no action {quoted(number)}. They run from 0 to {self.game.action_count - 1}."
            )
        if number not in offered_to(state, seat):
            raise IllegalAction(
                f"Action {number} is not legal for seat {seat} now. Choose where the action mask is true."
            )
        return build_of(self.game).actions[number]

    def render(self, seat: int | None) -> str | None:
        if self.render_mode == "human":
            print(self.state.describe(seat))
        return self.state.describe(seat) if self.render_mode == "ansi" else None

    def show(self, seat: int | None) -> None:
        """Render a step by itself, in the `human` mode."""
        if self.render_mode == "human":
            self.render(seat)
