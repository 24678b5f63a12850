"""A Gymnasium environment, in which one learner plays against bots."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any, Final

import gymnasium
import numpy as np
from numpy.typing import NDArray

from playtable.bots import Bot, BotSpec, described, make_bot
from playtable.engine import State
from playtable.engine.arguments import checked_seat, checked_seed
from playtable.engine.internals import offered_to
from playtable.errors import UsageError
from playtable.rl.adapters.episodes import RENDER_MODES, Episodes, LegalActions, observation_box
from playtable.rl.observing import Observer
from playtable.rules.flow.chance import Generator, derive_seed

_MOST_TRIES: Final = 100
_OWN_STREAM: Final = 2
"""Keeps the choice of seat and the bots' seeds apart from the game's own chance."""


class SoloEnv(gymnasium.Env[NDArray[np.float32], Any]):
    """One learner against bots.

    A step plays the learner's action, and then the bots' until it may act again.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012
    action_space: LegalActions

    def __init__(
        self,
        observer: Observer,
        opponents: BotSpec | Sequence[BotSpec] = "random",
        seat: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        players = observer._loaded.players
        self._wanted_seat = None if seat is None else checked_seat(seat, players)
        listed: list[Any] = (
            list(opponents) if isinstance(opponents, list | tuple) else [opponents] * (players - 1)
        )
        if len(listed) != players - 1:
            raise UsageError(
                f"`opponents` has {len(listed)} bots for {players - 1} other seats. Give one, or one each."
            )
        self._opponents = [described(spec) for spec in listed]
        self._episodes = Episodes(observer, render_mode)
        self._bots: dict[int, Bot] = {}
        self.observer = observer
        self.game = observer.game
        self.render_mode = render_mode
        self.seat = self._wanted_seat or 0
        """The learner's, in this episode."""
        self.observation_space = observation_box(observer)
        self.action_space = LegalActions(self.game.action_count)

    def __copy__(self) -> SoloEnv:
        return copy.deepcopy(self)

    @property
    def game_state(self) -> State:
        """A copy of the game as it stands, secrets and all."""
        return self._episodes.state.copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=None if seed is None else checked_seed(seed) % (1 << 64))
        players = self.game.players
        for attempt in range(_MOST_TRIES):
            rng = Generator(derive_seed(self._episodes.start(None if attempt else seed), _OWN_STREAM))
            self.seat = rng.below(players) if self._wanted_seat is None else self._wanted_seat
            self._bots = {
                (self.seat + distance) % players: make_bot(spec, rng.word())
                for distance, spec in enumerate(self._opponents, 1)
            }
            self._play_bots(self._episodes.state)
            if self._episodes.state.result is None:
                return self._look()
        raise UsageError(f"In {_MOST_TRIES} games of {self.game.title}, the learner never got to act.")

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        state = self._episodes.state.copy()
        state.apply(self._episodes.action(self.seat, action), self.seat)
        self._play_bots(state)
        self._episodes.advance(state)
        (observation, info), result = self._look(), state.result
        if result is None:
            return observation, 0.0, False, False, info
        is_cut_off = result.outcome == "cut-off"
        return observation, float(result.returns[self.seat]), not is_cut_off, is_cut_off, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the learner's legal actions, under the name that Stable-Baselines3 looks for.

        At the end of a game all are marked. A vector environment asks its policy for an action there,
        which it ignores, and an empty mask would make a masked softmax NaN.
        """
        state = self._episodes.state
        return self.observer.mask(state, self.seat) | (state.result is not None)

    def render(self) -> Any:
        """The position as the learner sees it."""
        return self._episodes.render(self.seat)

    def _play_bots(self, state: State) -> None:
        """Play until the learner may act.

        Seats that may act together do so in order, so that the learner cannot shut the bots out.
        """
        while state.seat is not None and state.seat != self.seat:
            state.apply(self._bots[state.seat].choose(state))

    def _look(self) -> tuple[NDArray[np.float32], dict[str, Any]]:
        state = self._episodes.state
        self.action_space.legal = tuple(offered_to(state, self.seat))
        self._episodes.show(self.seat)
        info = {"action_mask": self.action_masks().view(np.int8), "seat": self.seat}
        return self.observer.observe(state, self.seat), info
