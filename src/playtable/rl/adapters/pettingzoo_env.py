"""PettingZoo's environments: one agent at a time, or all that may act at once."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv

from playtable.engine import Action, State
from playtable.engine.arguments import quoted
from playtable.engine.internals import offered_to
from playtable.errors import IllegalAction, UsageError, suggest
from playtable.rl.adapters.episodes import RENDER_MODES, Episodes, LegalActions, observation_box
from playtable.rl.observing import Observer


class _Seats:
    """What both environments share.

    Seat `n` is the agent `player_n`. All stay to the end, since one that is out may still win.
    """

    def __init__(self, observer: Observer, render_mode: str | None = None) -> None:
        self._episodes = Episodes(observer, render_mode)
        self.observer = observer
        self.game = game = observer.game
        self.render_mode = render_mode
        self.metadata = {"name": game.name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agents: list[str] = []
        self.action_spaces = {agent: LegalActions(game.action_count) for agent in self.possible_agents}
        mask = spaces.Box(0, 1, (game.action_count,), np.int8)
        shared = spaces.Dict({"observation": observation_box(observer), "action_mask": mask})
        self.observation_spaces = dict.fromkeys(self.possible_agents, shared)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def game_state(self) -> State:
        """A copy of the game as it stands, secrets and all."""
        return self._episodes.state.copy()

    def observation_space(self, agent: str) -> spaces.Dict:
        self._seat_of(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> LegalActions:
        self._seat_of(agent)
        return self.action_spaces[agent]

    def observe(self, agent: str) -> dict[str, Any]:
        state, seat = self._episodes.state, self._seat_of(agent)
        return {
            "observation": self.observer.observe(state, seat),
            "action_mask": self.observer.mask(state, seat).view(np.int8),
        }

    def render(self) -> str | None:
        """The position as a spectator sees it."""
        return self._episodes.render(None)

    def close(self) -> None:
        """There is nothing to release."""

    def _seat_of(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise UsageError(
                f"There is no agent {quoted(agent)}. {suggest(str(agent), self.possible_agents)}"
            )
        return self.possible_agents.index(agent)

    def _arrive(self) -> tuple[dict[str, float], dict[str, bool], dict[str, bool]]:
        """The rewards, terminations and truncations at the position just reached."""
        state, agents = self._episodes.state, self.possible_agents
        for seat, agent in enumerate(agents):
            self.action_spaces[agent].legal = tuple(offered_to(state, seat))
        self._episodes.show(None)
        result = state.result
        is_cut_off = result is not None and result.outcome == "cut-off"
        return (
            {agent: float(result.returns[seat]) if result else 0.0 for seat, agent in enumerate(agents)},
            dict.fromkeys(agents, result is not None and not is_cut_off),
            dict.fromkeys(agents, is_cut_off),
        )


class TurnsEnv(_Seats, AECEnv):  # type: ignore[misc]
    """PettingZoo's AEC environment.

    Where several seats may act, they are asked one after another, and secret moves stay secret.
    """

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.start(seed)
        self.agents = self.possible_agents.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._select()

    def step(self, action: Any) -> None:
        state = self._episodes.state
        if state.seat is not None:
            state.apply(self._episodes.action(state.seat, action))
            self._select()
        elif action is not None or not self.agents:
            raise IllegalAction(
                "The game is over. Step each agent that is left with None, then call `reset`."
            )
        else:
            self._was_dead_step(None)

    def _select(self) -> None:
        self.rewards, self.terminations, self.truncations = self._arrive()
        self._cumulative_rewards = self.rewards.copy()
        self.agent_selection = self.possible_agents[self._episodes.state.seat or 0]


class TogetherEnv(_Seats, ParallelEnv):  # type: ignore[misc]
    """PettingZoo's parallel environment.

    A step plays one action for each seat that may act. The others have an empty mask, and are ignored.
    """

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        self._episodes.start(seed)
        self._held: dict[int, tuple[Action, int]] = {}
        """By seat, an action that waits for an interruption to end, and the turn that it was given in."""
        self._arrive()
        return self._look(())

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        state = self._episodes.state.copy()
        if not isinstance(actions, Mapping):
            raise UsageError(f"`actions` must be a dict of action numbers by agent, not {quoted(actions)}.")
        given = {self._seat_of(agent): action for agent, action in actions.items()}
        if state.seat is None:
            raise IllegalAction("The game is over. Call `reset` to start another.")
        if missing := [self.possible_agents[seat] for seat in state.seats if seat not in given]:
            raise IllegalAction(f"{' and '.join(missing)} must act now. Give an action for each such agent.")
        chosen = {seat: self._episodes.action(seat, given[seat]) for seat in state.seats}
        held, dropped = self._held.copy(), []
        for seat, action in chosen.items():
            if action.number in offered_to(state, seat):
                state.apply(action, seat)
            else:
                held[seat] = action, _turn_of(self._episodes.state)
        # An earlier seat may have raised a question, taken what this one wanted, or ended the turn.
        while due := [seat for seat, (_, turn) in held.items() if not _must_wait(state, seat, turn)]:
            action, turn = held.pop(seat := due[0])
            if turn == _turn_of(state) and action.number in offered_to(state, seat):
                state.apply(action, seat)
            else:
                dropped.append(seat)
        self._episodes.advance(state)
        self._held = held
        rewards, terminations, truncations = self._arrive()
        observations, infos = self._look(tuple(dropped))
        return observations, rewards, terminations, truncations, infos

    def _look(self, dropped: tuple[int, ...]) -> tuple[dict[str, Any], dict[str, Any]]:
        acting, agents = self._episodes.state.seats, self.possible_agents
        self.agents = agents.copy() if acting else []
        infos = {
            agent: {"to_act": seat in acting, "dropped": seat in dropped} for seat, agent in enumerate(agents)
        }
        return {agent: self.observe(agent) for agent in agents}, infos


def _turn_of(state: State) -> int:
    turn: int = state.view(None)["turn"]
    return turn


def _must_wait(state: State, seat: int, turn: int) -> bool:
    """Return whether a question or a reaction has interrupted the turn that a seat is to act in."""
    if state.result is not None or _turn_of(state) != turn:
        return False
    return seat not in state.seats or state.view(seat)["prompt"] is not None
