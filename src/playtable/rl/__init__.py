"""Observations, and environments for the tools that game-AI researchers use.

Each function takes a game as `playtable.load` does, or one that it gave.
"""

from __future__ import annotations

import importlib.util
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from playtable.errors import UsageError
from playtable.rl.batched import BatchedEnv, Steps
from playtable.rl.observing import Observer, observer
from playtable.rules.schema.features import Part

if TYPE_CHECKING:
    from playtable.bots import BotSpec
    from playtable.engine import LoadedGame
    from playtable.engine.game import Engine
    from playtable.engine.loading.find_game import GameSpec
    from playtable.rl.adapters.gymnasium_env import SoloEnv
    from playtable.rl.adapters.openspiel import SpielBot
    from playtable.rl.adapters.pettingzoo_env import TogetherEnv, TurnsEnv

__all__ = [
    "BatchedEnv",
    "Observer",
    "Part",
    "Steps",
    "batched_env",
    "gymnasium_env",
    "observer",
    "openspiel_bot",
    "openspiel_game",
    "pettingzoo_env",
    "pettingzoo_parallel_env",
]


def _require(module: str, package: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise UsageError(f"This needs a package that is not installed. Run: pip install {package}")


def pettingzoo_env(
    game: GameSpec | LoadedGame,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    engine: Engine = "auto",
    max_actions: int = 10_000,
    *,
    render_mode: str | None = None,
) -> TurnsEnv:
    """A PettingZoo AEC environment, in which one agent acts at a time."""
    _require("pettingzoo", "pettingzoo")
    from playtable.rl.adapters.pettingzoo_env import TurnsEnv

    return TurnsEnv(observer(game, players, options, engine, max_actions), render_mode)


def pettingzoo_parallel_env(
    game: GameSpec | LoadedGame,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    engine: Engine = "auto",
    max_actions: int = 10_000,
    *,
    render_mode: str | None = None,
) -> TogetherEnv:
    """A PettingZoo parallel environment, in which all seats that may act do so in one step."""
    _require("pettingzoo", "pettingzoo")
    from playtable.rl.adapters.pettingzoo_env import TogetherEnv

    return TogetherEnv(observer(game, players, options, engine, max_actions), render_mode)


def gymnasium_env(
    game: GameSpec | LoadedGame,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    engine: Engine = "auto",
    max_actions: int = 10_000,
    *,
    opponents: BotSpec | Sequence[BotSpec] = "random",
    seat: int | None = None,
    render_mode: str | None = None,
) -> SoloEnv:
    """A Gymnasium environment for one learner against bots.

    Args:
        opponents: A bot as `playtable.bot` takes it, or a list of them, going round from the learner.
        seat: The learner's. By default it is drawn for each episode.
    """
    _require("gymnasium", "gymnasium")
    from playtable.rl.adapters.gymnasium_env import SoloEnv

    return SoloEnv(observer(game, players, options, engine, max_actions), opponents, seat, render_mode)


def batched_env(
    game: GameSpec | LoadedGame,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    engine: Engine = "auto",
    max_actions: int = 10_000,
    *,
    count: int = 1024,
    threads: int = 1,
) -> BatchedEnv:
    """`count` games that are stepped in one call, on some threads. It needs no extra."""
    return BatchedEnv(observer(game, players, options, engine, max_actions), count, threads)


def openspiel_game(
    game: GameSpec | LoadedGame,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    engine: Engine = "auto",
    max_actions: int = 10_000,
    *,
    name: str | None = None,
    zero_sum: bool | None = None,
    planes: bool = True,
) -> Any:
    """Register a game with OpenSpiel, and give the `pyspiel.Game`.

    Args:
        name: For `pyspiel.load_game`. By default it is like `playtable_connect_four`.
        zero_sum: By default, a game for two is, unless its rules have a way for both to win or lose. A game
            with stakes is if they sum to zero in random games.
        planes: Whether a game with a board is observed as a stack of planes, and not as one flat row.
    """
    _require("pyspiel", "open_spiel")
    from playtable.rl.adapters.openspiel import register

    return register(observer(game, players, options, engine, max_actions), name, zero_sum, planes)


def openspiel_bot(make: Callable[[Any, int], Any], seed: int | None = None) -> SpielBot:
    """Seat one of OpenSpiel's bots. `make` is given the `pyspiel.Game` and the seat, and returns the bot."""
    _require("pyspiel", "open_spiel")
    from playtable.rl.adapters.openspiel import SpielBot

    return SpielBot(make, seed)
