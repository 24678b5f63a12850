"""Making a bot from its description, such as `mcts:1000`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from typing import Any, Final, NamedTuple, Protocol, TypeAlias

from playtable.bots.base import Bot, RandomBot
from playtable.bots.finding import (
    TRAINED,
    Trained,
    UserBotSpec,
    find_user_bot,
    is_trained,
    path_of_bot,
    runs_code,
)
from playtable.bots.mcts import MctsBot
from playtable.bots.user_bots import UserBot
from playtable.engine import State
from playtable.engine.arguments import checked_seed, quoted
from playtable.errors import UsageError, suggest

DEFAULT_ITERATIONS: Final = 1_000
MOST_ITERATIONS: Final = 10**12
MOST_SECONDS: Final = 86_400
MOST_THREADS: Final = 64

_ITERATIONS: Final = re.compile(r"[0-9][0-9_]{0,19}")
_THREADS: Final = re.compile(r"(.*?) ?x ?([0-9]{1,9})")
_TIME: Final = re.compile(r"([0-9]{1,9}\.?[0-9]{0,9}|\.[0-9]{1,9}) ?(s|ms)")


class Chooser(Protocol):
    """All that a user's bot needs."""

    def choose(self, state: State, seat: int, /) -> Any:
        """A legal action, its notation or its number."""


BotSpec: TypeAlias = str | os.PathLike[str] | Chooser | Callable[..., Chooser]


def bot(spec: BotSpec, seed: int | None = None) -> Bot:
    """Make a bot from its description.

    Args:
        spec: `random`; `mcts:1000` for that many iterations a decision; `mcts:0.5s` for that long; or
            `mcts:1000x4` for as much on each of four threads. One from `playtable train` is `FILE.bot`, or
            with a budget `FILE.bot:2000` or `FILE.bot:50ms`; `FILE.bot:0` is its policy alone. Your own is
            `my_bot.py:MyBot`, the class itself, or an object with a method `choose(state, seat)`.
        seed: Decides its choices. By default, a fresh one.

    Raises:
        UsageError: If there is no such bot.

    Example:
        state.apply(playtable.bot("mcts:200", seed=1).choose(state))
    """
    return make_bot(spec, seed)


def make_bot(spec: BotSpec, seed: int | None = None, cancelled: Callable[[], bool] | None = None) -> Bot:
    """As `bot`. A search asks `cancelled` every few milliseconds, and if so gives its best action so far."""
    spec = _own_spec(spec) or spec
    if is_trained(spec):
        return _trained_bot(spec, checked_seed(seed), cancelled)
    if not isinstance(spec, str) or runs_code(spec):
        return UserBot(find_user_bot(spec), seed)
    seed = checked_seed(seed)
    kind, colon, budget = (part.strip() for part in spec.casefold().partition(":"))
    if kind == "random":
        if colon:
            raise UsageError(f'There is no bot {quoted(spec)}. Write just "random".')
        return RandomBot("random", seed)
    if kind != "mcts":
        hint = suggest(kind, ("random", "mcts"))
        raise UsageError(f"There is no bot {quoted(spec)}. {hint} Your own is named as in my_bot.py:MyBot.")
    budget = budget if colon else str(DEFAULT_ITERATIONS)
    threads = 1
    if shared := _THREADS.fullmatch(budget):
        budget, threads = shared[1], int(shared[2])
        if not 1 <= threads <= MOST_THREADS:
            raise UsageError(
                f'The bot {quoted(spec)} needs from 1 to {MOST_THREADS} threads, as in "mcts:1000x4".'
            )
    times = f"x{threads}" if threads > 1 else ""
    if (parsed := _parsed_budget(budget)) is not None and parsed.iterations > 0:
        return MctsBot(
            f"mcts:{parsed.text}{times}", seed, parsed.iterations, parsed.seconds, cancelled, threads
        )
    raise UsageError(
        f'The bot {quoted(spec)} has no usable budget. Give from 1 to 10^12 iterations, as in "mcts:1000", '
        'or up to a day in seconds, as in "mcts:0.5s".'
    )


class _Budget(NamedTuple):
    text: str
    iterations: int
    seconds: float | None


def _parsed_budget(budget: str) -> _Budget | None:
    if _ITERATIONS.fullmatch(budget) and (count := int(budget.replace("_", ""))) <= MOST_ITERATIONS:
        return _Budget(str(count), count, None)
    if timed := _TIME.fullmatch(budget):
        seconds = float(timed[1]) / (1000 if timed[2] == "ms" else 1)
        if 0 < seconds <= MOST_SECONDS:
            return _Budget(f"{seconds:g}s", MOST_ITERATIONS, seconds)
    return None


def _trained_bot(spec: Any, seed: int, cancelled: Callable[[], bool] | None) -> Bot:
    from playtable.learning.bot import TrainedBot
    from playtable.learning.bot_file import read_content

    if not isinstance(spec, Trained):
        named = TRAINED.fullmatch(os.fspath(spec).strip())
        assert named is not None
        file, name, iterations, seconds = named[1], named[1], None, None
        if named[2] is not None:
            if (budget := _parsed_budget(named[2].casefold())) is None:
                raise UsageError(
                    f"The bot {quoted(named[0])} has no usable budget. Give iterations, as in {file}:2000, "
                    f"a time, as in {file}:50ms, or {file}:0 for no search."
                )
            name, iterations, seconds = f"{file}:{budget.text}", budget.iterations, budget.seconds
        spec = Trained(name, file, read_content(path_of_bot(file)), iterations, seconds)
    return TrainedBot(spec, seed, cancelled)


def _own_spec(spec: BotSpec) -> str | None:
    """The description of a bot that `make_bot` made."""
    is_ours = isinstance(spec, Bot) and type(spec).__module__.startswith("playtable.")
    return getattr(spec, "_spec", None) if is_ours else None


def described(spec: BotSpec) -> str:
    """The checked, standard description, which `make_bot` takes. A user's bot is loaded, but not made."""
    if own := _own_spec(spec):
        return own
    if is_trained(spec) or (isinstance(spec, str) and not runs_code(spec)):
        return make_bot(spec)._spec
    return find_user_bot(spec, copied=True)


def described_apart(bots: BotSpec | Sequence[BotSpec]) -> tuple[str, ...]:
    """Describe one bot, a list, or several joined by commas. Different bots get different names."""
    if isinstance(bots, str) and not isinstance(bots, UserBotSpec | Trained):
        bots = bots.split(",")
    elif isinstance(bots, UserBotSpec | Trained | os.PathLike) or callable(bots) or hasattr(bots, "choose"):
        bots = [bots]
    if not isinstance(bots, Sequence):
        raise UsageError(f'`bots` must be text such as "mcts:200,random", or a list, not {quoted(bots)}.')
    by_identity: dict[object, str] = {}
    specs = []
    for given in bots:
        spec = described(given)
        identity = spec.identity if isinstance(spec, UserBotSpec) else spec
        if identity not in by_identity:
            name, count = spec, 1
            while isinstance(spec, UserBotSpec) and name in by_identity.values():
                count += 1
                name = spec.renamed(f"{spec} #{count}")
            by_identity[identity] = name
        specs.append(by_identity[identity])
    return tuple(specs)
