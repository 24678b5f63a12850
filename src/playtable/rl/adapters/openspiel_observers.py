"""What OpenSpiel calls observers: a position or a whole history, as a seat or the public knows it."""

from __future__ import annotations

import json
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from playtable.errors import UsageError
from playtable.rl.adapters.game_tree import Node
from playtable.rl.observing import Observer

_MOST_ENTRIES: Final = 1 << 15
"""A larger information-state tensor is not offered."""
_TRIAL_GAMES: Final = 40


def recalled_steps(observer: Observer) -> int:
    """Return how many actions an information-state tensor has room for, or 0 if the game gets none.

    That is `max_actions` if it fits, and otherwise twice the longest of some random games.
    """
    game = observer._loaded
    room = _MOST_ENTRIES // (observer.size + game.action_count) - 1
    if not observer._compiled_observer.has_secrets or room < 1:
        return 0
    if game.max_actions <= room:
        return game.max_actions
    longest = 0
    for seed in range(_TRIAL_GAMES):
        longest = max(longest, int(game.playouts(1, seed).lengths[0]))
        if 2 * longest > room:
            return 0
    return 2 * longest


class PositionObserver:
    """The present position. Only a seat's own has a tensor.

    Args:
        planes: As `plane_indexes` gives them, or None for the observation as it is, with its named parts.
    """

    def __init__(self, observer: Observer, is_public: bool, planes: NDArray[np.intp] | None) -> None:
        self._is_public = is_public and observer._compiled_observer.has_secrets
        self._padded = np.zeros(observer.size + 1, np.float32)
        self._observation = self._padded[:-1]
        self._indexes = None if planes is None else planes.ravel()
        self.tensor: NDArray[np.float32] | None = None
        self.dict: dict[str, Any] = {}
        if planes is not None and not self._is_public:
            self.tensor = np.zeros(planes.size, np.float32)
            self.dict = {"observation": self.tensor.reshape(planes.shape)}
        elif not self._is_public:
            self.tensor, self.dict = self._observation, observer.split(self._observation)

    def set_from(self, state: Any, player: int) -> None:
        if self.tensor is not None:
            state.node.observe(player, self._observation)
            if self._indexes is not None:
                self._padded.take(self._indexes, out=self.tensor, mode="clip")

    def string_from(self, state: Any, player: int) -> str:
        node: Node = state.node
        return node.describe(None if self._is_public else player)


class PrivateObserver:
    """The attributes that a seat sees otherwise than a spectator does. It has no tensor."""

    def __init__(self) -> None:
        self.tensor = None
        self.dict: dict[str, Any] = {}

    def set_from(self, state: Any, player: int) -> None:
        """Do nothing, as there is no tensor to fill."""

    def string_from(self, state: Any, player: int) -> str:
        own, public = (state.node.view(seat).get("position", {}) for seat in (player, None))
        return json.dumps({name: value for name, value in own.items() if value != public.get(name)})


class HistoryObserver:
    """An information state: all that has been seen since the start.

    The tensor has the seat's observation at the opening and after each action, and a flag for each action
    that the seat saw.
    """

    def __init__(self, observer: Observer, is_public: bool, steps: int) -> None:
        self._is_public = is_public
        self._is_open = not (
            observer._compiled_observer.has_secrets or observer._compiled_observer.has_chance
        )
        self.tensor, self.dict = None, {}
        if steps and not is_public:
            rows, size = steps + 1, observer.size
            self.tensor = np.zeros(rows * size + steps * observer._loaded.action_count, np.float32)
            self.dict = {
                "observations": self.tensor[: rows * size].reshape(rows, size),
                "actions": self.tensor[rows * size :].reshape(steps, -1),
            }

    def set_from(self, state: Any, player: int) -> None:
        if self.tensor is None:
            return
        self.tensor.fill(0)
        observations, actions = self.dict["observations"], self.dict["actions"]
        for row, (node, number) in enumerate(state.node.witnessed(player)):
            if row == len(observations):
                raise UsageError(
                    f"This game has passed the {len(actions)} actions of its information-state tensor. "
                    "Register it with a `max_actions` that no game needs to pass."
                )
            node.observe(player, observations[row])
            if number is not None:
                actions[row - 1, number] = 1

    def string_from(self, state: Any, player: int) -> str:
        node: Node = state.node
        if self._is_open:
            return node.transcript()
        seat = None if self._is_public else player
        if seat not in node.strings:
            who = "public" if seat is None else f"seat {seat}"
            node.strings[seat] = f"{who}\n{node.describe(seat)}\nrecall {node.recall(seat)}"
        return node.strings[seat]
