"""Making a bot from its description, such as `mcts:1000`."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from playtable.bots.base import Bot, RandomBot
from playtable.bots.mcts import MctsBot
from playtable.engine.arguments import checked_seed, quoted
from playtable.errors import UsageError, suggest

DEFAULT_ITERATIONS: Final = 1_000
MOST_ITERATIONS: Final = 10**12
MOST_SECONDS: Final = 86_400

_ITERATIONS: Final = re.compile(r"[0-9][0-9_]{0,19}")
_TIME: Final = re.compile(r"([0-9]{1,9}\.?[0-9]{0,9}|\.[0-9]{1,9}) ?(s|ms)")


def bot(spec: str, seed: int | None = None) -> Bot:
    """A bot: `random`, `mcts:1000` for that many iterations a decision, or `mcts:0.5s` for that long."""
    return make_bot(spec, seed)


def make_bot(spec: str, seed: int | None = None, cancelled: Callable[[], bool] | None = None) -> Bot:
    """As `bot`. A search asks `cancelled` every few milliseconds, and if so gives its best action so far."""
    if not isinstance(spec, str):
        raise UsageError(f'A bot is described by text such as "mcts:1000", not {quoted(spec)}.')
    seed = checked_seed(seed)
    kind, colon, budget = (part.strip() for part in spec.casefold().partition(":"))
    if kind == "random":
        if colon:
            raise UsageError(f'There is no bot {quoted(spec)}. Write just "random".')
        return RandomBot("random", seed)
    if kind != "mcts":
        raise UsageError(f"There is no bot {quoted(spec)}. {suggest(kind, ('random', 'mcts'))}")
    budget = budget if colon else str(DEFAULT_ITERATIONS)
    if _ITERATIONS.fullmatch(budget) and 1 <= (count := int(budget.replace("_", ""))) <= MOST_ITERATIONS:
        return MctsBot(f"mcts:{count}", seed, count, None, cancelled)
    if timed := _TIME.fullmatch(budget):
        seconds = float(timed[1]) / (1000 if timed[2] == "ms" else 1)
        if 0 < seconds <= MOST_SECONDS:
            return MctsBot(f"mcts:{seconds:g}s", seed, MOST_ITERATIONS, seconds, cancelled)
    raise UsageError(
        f'The bot {quoted(spec)} has no usable budget. Give from 1 to 10^12 iterations, as in "mcts:1000", '
        'or up to a day in seconds, as in "mcts:0.5s".'
    )
