"""A network's weights as they are laid out for one game, and the programs that run them."""

from __future__ import annotations

import dataclasses
import functools
import math
import threading
from dataclasses import dataclass
from typing import Any, Final, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from playtable import compiler
from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.running.backends import Runner
from playtable.learning.keys import ActionKeys
from playtable.learning.network import (
    EXACT_LEVELS,
    LEVEL_STEP,
    LEVELS,
    MOST_FEATURES,
    SCRATCH,
    SECOND_LAYER,
    VALUES,
    WIDTH,
)
from playtable.rl.observing import CompiledObserver, ObservedGame
from playtable.rl.stepper import Stepper

Reals: TypeAlias = NDArray[np.float32]
Integers: TypeAlias = NDArray[np.int64]
T = TypeVar("T")

MOST_INPUTS: Final = 1 << 15
"""How many features may have rows. The commonest come first."""

_MOST_LEVELLED: Final = 64
_CACHE_LINE: Final = 64

_lock = threading.RLock()


class Encoding:
    """How one game's observations and actions reach the network, and the game that observes itself."""

    def __init__(self, game: LoadedGame) -> None:
        observer = CompiledObserver.of(build_of(game))
        self.game = ObservedGame(game, "auto" if game.engine == "compiled" else "interpreted")
        self.players = game.players
        self.has_secrets = observer.has_secrets or build_of(game).sampler.hides_plain_values
        self.features = observer.layout.names()
        lone = [
            range(part.start, part.stop)
            for part in observer.layout.parts
            if part.content != "flags" and part.stop - part.start <= max(4, game.players)
        ]
        self.levelled = np.array([feature for part in lone for feature in part][:_MOST_LEVELLED], np.int64)
        tops = [level + max(0, level - EXACT_LEVELS) * (LEVEL_STEP - 1) for level in range(1, LEVELS + 1)]
        self.features += [f"{self.features[feature]} near {top}" for feature in self.levelled for top in tops]
        self.first_key = VALUES + game.players
        self.keys = ActionKeys(build_of(game).actions.action_space, game.players, self.first_key)
        self.first_input = self.first_key + len(self.keys.names)
        starts = (part.start for part in observer.layout.parts if part.name.rstrip("_") == "running_score")
        self.running_score = max(starts, default=-1)

    @staticmethod
    def of(game: LoadedGame) -> Encoding:
        """Return a game's encoding, which is kept in its build."""
        name = f"_encoding_{game.engine}"
        with _lock:
            if name not in vars(build_of(game)):
                vars(build_of(game))[name] = Encoding(game)
        encoding: Encoding = vars(build_of(game))[name]
        return encoding


@dataclass(frozen=True, eq=False)
class Model:
    """A network for one encoding. Its arrays never change."""

    weights: Reals
    """In shape (rows, WIDTH)."""
    row_of: Integers
    """For each feature, its row or -1. An input is the feature less its centre, times its scale."""
    centres: Reals
    scales: Reals

    @staticmethod
    def blank(encoding: Encoding, rng: np.random.Generator) -> Model:
        """Return a model that knows no feature, and plays uniformly at random."""
        weights, size = rows(encoding.first_input), len(encoding.features)
        weights[SECOND_LAYER:VALUES] = rng.normal(0, math.sqrt(1 / WIDTH), (WIDTH, WIDTH))
        return Model(weights, np.full(size, -1, np.int64), *np.zeros((2, size), np.float32))

    def with_weights(self, weights: Reals) -> Model:
        """Return this model with other weights, which may be from before it met its latest features."""
        return dataclasses.replace(self, weights=rows(len(self.weights), weights))

    def admitting(self, unknown: Reals, decisions: int, rng: np.random.Generator) -> Model:
        """Return a model that has rows for newly seen features, and plays as this one does.

        Args:
            unknown: For each feature: how often it was not zero, its sum, and its sum of squares.
            decisions: How many observations those come from.
            rng: Draws the first rows. Later ones start at zero.
        """
        counts, known = unknown[:, 0].astype(float), int((self.row_of >= 0).sum())
        fresh = np.flatnonzero(counts)
        fresh = fresh[np.argsort(-counts[fresh], kind="stable")][: MOST_INPUTS - known]
        if not len(fresh):
            return self
        counts, sums, squares = np.nan_to_num(unknown[fresh]).astype(float).T
        decisions = max(decisions, int(counts.max()))
        # A feature that is usually there often hardly changes, and once centred it is usually zero.
        centres = np.where(2 * counts > decisions, np.round(sums / decisions), 0)
        spreads = np.where(centres, (squares - 2 * centres * sums) / decisions + centres**2, squares / counts)
        height = len(self.weights)
        grown = Model(
            rows(height + len(fresh), self.weights),
            self.row_of.copy(),
            self.centres.copy(),
            self.scales.copy(),
        )
        grown.row_of[fresh] = height + np.arange(len(fresh))
        grown.centres[fresh], grown.scales[fresh] = centres, np.maximum(spreads, 1) ** -0.5
        if not known:
            usual_count = max(4.0, counts[centres == 0].sum() / decisions + (centres != 0).sum() / 2)
            grown.weights[height:] = rng.normal(0, 0.5 * usual_count**-0.5, (len(fresh), WIDTH))
        return grown

    def tables(self, encoding: Encoding) -> tuple[int, Any, Any, Any, Any, Any]:
        """Return the arguments of `Network.configure` that follow the count of players."""
        parts, levelled = flat(encoding.keys.parts), flat(encoding.levelled)
        return len(self.weights), parts, levelled, flat(self.row_of), flat(self.centres), flat(self.scales)


def rows(count: int, first: Reals | None = None) -> Reals:
    """Return a matrix that begins with these rows and is otherwise zero. No vector straddles a cache line."""
    room = np.zeros(count * WIDTH + _CACHE_LINE, np.float32)
    start = -room.ctypes.data % _CACHE_LINE // room.itemsize
    matrix = room[start : start + count * WIDTH].reshape(count, WIDTH)
    if first is not None:
        matrix[: len(first)] = first
    return matrix


def flat(array: NDArray[Any]) -> Any:
    """Return a view of an array that machine code and CPython index alike."""
    return array.reshape(-1).data


def workspace() -> tuple[Any, Any]:
    """Return the indexes and the scratch array that a network needs."""
    return flat(np.zeros(MOST_FEATURES, np.int64)), flat(rows(SCRATCH // WIDTH))


def companion(runner: Runner, root: type[T], entries: tuple[str, ...]) -> T:
    """Return a runner's own instance of a class that drives it, in the same engine."""
    if root not in runner.companions:
        make: Any = root
        if runner.runtime.is_compiled:
            with _lock:
                runner.companions[root] = _program(make, entries).instantiate(link=runner.simulator)
        else:
            runner.companions[root] = make(runner.simulator)
    found: T = runner.companions[root]
    return found


@functools.cache
def _program(root: Any, entries: tuple[str, ...]) -> Any:
    return compiler.compile_program(root(None), entries, linked=Stepper)
