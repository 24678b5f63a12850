"""Finding the sealed choices at the end of a history, so that a search can have them made again."""

from __future__ import annotations

import random
from typing import Final

from playtable.engine.sampling.histories import History, Tape, Variable, altered, edited
from playtable.engine.sampling.tape import ACTION, ACTION_DRAWS, DIGEST, HEADER, WAITS
from playtable.engine.sampling.trials import Trials

_MOST_ALTERNATIVES: Final = 6


def sealed_actions(trials: Trials, history: History, rng: random.Random) -> list[Variable]:
    """Return a history's last actions, oldest first, for as long as each is sealed and by yet another seat.

    An action is sealed if any other would have shown the observing seat the same.
    """
    found: list[Variable] = []
    for tape in reversed(history.tapes):
        hidden = {action.at: action for action in tape.secret_actions}
        for at in reversed(range(HEADER + 1, tape.draws_start, ACTION)):
            action = hidden.get(at)
            if (
                action is None
                or tape.outcomes
                or seat_of(history, action) in [seat_of(history, each) for each in found]
            ):
                return found
            if not _is_free(trials, history, action, rng):
                return found
            found.insert(0, action)
    return found


def seat_of(history: History, action: Variable) -> int:
    """Return the seat that made a secret action."""
    return history.tapes[action.move].words[action.at - 1]


def _is_free(trials: Trials, history: History, action: Variable, rng: random.Random) -> bool:
    for _ in range(min(_MOST_ALTERNATIVES, (action.size - 1) ** 2)):
        edits = edited(history, [altered(action, history.value(action), rng)])
        if trials.attempt(history, edits, rng.getrandbits(62)).misses:
            return False
    return action.size > 1


def before(history: History, action: Variable) -> History:
    """Return a history as it was just before one of its secret actions."""
    tapes, tape = history.tapes[: action.move], history.tapes[action.move]
    made = tape.words[HEADER : HEADER + ACTION * (action.draw - ACTION_DRAWS)]
    if made or not tapes:
        tapes += (Tape.of(tape.move, tape.words[DIGEST], WAITS, made),)
    return History(tapes, {0: history.checkpoints[0]})
