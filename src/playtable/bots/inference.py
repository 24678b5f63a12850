"""Inference from choices: weighing histories by how likely a policy makes the other seats' actions."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from typing import Final, TypeAlias

from playtable.bots.determinizations import Determinizations
from playtable.engine import State
from playtable.engine.internals import last_step_of, opening_of
from playtable.engine.records.history import Opening, deal_of, steps_to
from playtable.engine.running.backends import Position, Runner
from playtable.engine.sampling.histories import History
from playtable.engine.sampling.tape import ACTION, HEADER

Policy: TypeAlias = Callable[[Position, int], dict[int, float]]
"""Gives the probability of each action, by its number, for a seat at a position."""

_RECALLED: Final = 24
"""How many of the last actions are weighed."""
_DOUBT: Final = 0.04
"""The chance that a seat acts at random, since it may be a person or another bot."""
_LEAST_EFFECTIVE_SHARE: Final = 0.1
"""The weights are flattened until the histories are worth this share of as many that weigh the same."""


def is_worth_histories(state: State, seat: int) -> bool:
    """Return whether to draw histories only to weigh them: the game is short, and others have acted."""
    steps = steps_to(last_step_of(state))[1:]
    is_played = opening_of(state).arrange is None and not any(step.resampled for step in steps)
    return is_played and len(steps) <= _RECALLED and any(step.seat != seat for step in steps)


def weigh(
    drawn: Determinizations, seat: int, runner: Runner, policy: Policy, seed: int, is_late: Callable[[], bool]
) -> None:
    """Draw as many histories again from those drawn, each in proportion to its likelihood."""
    if len(drawn.histories) < 2 or drawn.is_unfitted or drawn.state.game.players == 1:
        return
    known: dict[bytes, float] = {}
    logs: list[float] = []
    for history in drawn.histories:
        if (script := bytes(history.script)) not in known:
            if logs and is_late():
                break
            known[script] = _log_likelihood(drawn, history, seat, runner, policy)
        logs.append(known[script])
    weights = [math.exp(each - max(logs)) for each in logs]
    while sum(weights) ** 2 < _LEAST_EFFECTIVE_SHARE * len(weights) * sum(each * each for each in weights):
        logs = [each / 2 for each in logs]
        weights = [math.exp(each - max(logs)) for each in logs]
    # Systematic resampling, which adds the least noise.
    spacing, chosen = sum(weights) / len(drawn.histories), list[History]()
    mark = random.Random(seed).random() * spacing
    for history, weight in zip(drawn.histories, weights, strict=False):
        mark -= weight
        while mark < 0:
            chosen.append(history)
            mark += spacing
    drawn.histories = chosen


def _log_likelihood(
    drawn: Determinizations, history: History, seat: int, runner: Runner, policy: Policy
) -> float:
    actions = [
        tape.words[at : at + ACTION]
        for tape in history.tapes
        for at in range(HEADER, tape.draws_start, ACTION)
    ]
    if (position := drawn.start(runner.runtime)) is None:
        position = Opening(0, history.outcomes, None, opening_of(drawn.state).record_format).start(runner)
    else:
        position = runner.step(position, actions.pop(0)[0], deal_of(0, history.outcomes))
    total = 0.0
    for index, (mover, number, hidden_among) in enumerate(actions):
        is_forced = mover == position.seat and len(position.offered) == 1
        if mover != seat and not is_forced and index >= len(actions) - _RECALLED:
            chances = policy(position, mover)
            chance = (1 - _DOUBT) * chances.get(number, 0) + _DOUBT / len(chances)
            # A secret action was drawn evenly from those on offer, which the weight must undo.
            total += math.log(chance * max(1, hidden_among))
        position = runner.step(position, mover, number)
    return total
