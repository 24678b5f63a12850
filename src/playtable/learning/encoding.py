"""How one game's observations and actions reach the network, and the programs that run it."""

from __future__ import annotations

import functools
import itertools
import threading
from typing import Any, Final, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from playtable import compiler
from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.running.backends import Runner
from playtable.learning.entities import Entities
from playtable.learning.inputs import EXACT_LEVELS, LEVEL_STEP, LEVELS, MOST_FEATURES
from playtable.learning.keys import ActionKeys
from playtable.learning.network import (
    DEPTH,
    NARROW,
    NARROW_KEYS,
    VALUES,
    WIDTH,
    first_decision,
    longest_decision,
)
from playtable.rl.observing import CompiledObserver, ObservedGame
from playtable.rl.stepper import Stepper
from playtable.rules.schema.features import seat_labels

Reals: TypeAlias = NDArray[np.float32]
Integers: TypeAlias = NDArray[np.int64]
T = TypeVar("T")

_MOST_LEVELLED: Final = 64
_LONGEST_LEVELLED: Final = 12
_CACHE_LINE: Final = 64

_lock = threading.RLock()


class Encoding:
    """A game's features, keys and entities, with the rows that every model of it has, and the game itself."""

    def __init__(self, game: LoadedGame) -> None:
        build = build_of(game)
        observer = CompiledObserver.of(build)
        self.parts = parts = observer.layout.parts
        self.game = ObservedGame(game, "auto" if game.engine == "compiled" else "interpreted")
        """The game that observes itself."""
        self.players = game.players
        self.has_secrets = observer.has_secrets or build.sampler.hides_plain_values
        self.has_chance = observer.has_chance
        starts = (part.start for part in parts if part.name.rstrip("_") == "running_score")
        self.running_score = max(starts, default=-1)
        self.keys = ActionKeys(build.actions.action_space, game.players)
        self.entities = Entities(parts, self.keys.blocks, build.schema.topologies, game.players)

        # Counts along a labelled axis are of cards, which are seldom more than a flag.
        lone = [
            range(part.start, part.stop)
            for part in parts
            if part.content != "flags"
            if part.stop - part.start
            <= (_LONGEST_LEVELLED if part.content == "numbers" else max(4, game.players))
        ]
        self.levelled = [feature for part in sorted(lone, key=len) for feature in part][:_MOST_LEVELLED]
        tops = [level + max(0, level - EXACT_LEVELS) * (LEVEL_STEP - 1) for level in range(1, LEVELS + 1)]
        self.features = observer.layout.names()
        self.features += [f"{self.features[feature]} near {top}" for feature in self.levelled for top in tops]
        self._is_rough = np.zeros(len(self.features), np.int64)
        for part in parts:
            self._is_rough[part.start : part.stop] = part.content == "counts"

        kinds, slots = self.entities.kinds, list(itertools.chain(*self.entities.slots.values()))
        self.first_key = VALUES + game.players
        self.bias = self.first_key + len(self.keys.names)
        self.wide_rows = [
            *(f"layer {layer} {unit}" for layer in range(DEPTH) for unit in range(WIDTH)),
            *(f"value {seat}" for seat in seat_labels(game.players)),
            *(f"key {name}" for name in self.keys.names),
            "bias",
            *(f"sum {kind.name} {unit}" for kind in kinds for unit in range(NARROW)),
        ]
        self.first_entity = NARROW_KEYS + len(self.keys.names)
        self.first_slot = self.first_entity + self.entities.count
        self.narrow_rows = [
            *(f"query {unit}" for unit in range(WIDTH)),
            *(f"key {name}" for name in self.keys.names),
            *(f"entity {kind.name} {label}" for kind in kinds for label in kind.labels),
            *(f"slot {slot.name} {unit}" for slot in slots for unit in range(NARROW)),
        ]

    @staticmethod
    def of(game: LoadedGame) -> Encoding:
        """Return a game's encoding, which is kept in its build."""
        name = f"_encoding_{game.engine}"
        with _lock:
            if name not in vars(build_of(game)):
                vars(build_of(game))[name] = Encoding(game)
        encoding: Encoding = vars(build_of(game))[name]
        return encoding

    def workspace(self, runner: Runner, spare: int = 0) -> tuple[Any, Any]:
        """Return a runner's own indexes, and a tape with room for one decision and some spare floats."""
        if (key := (self, spare)) not in runner.companions:
            size = (
                first_decision(self.players, self.entities.count)
                + longest_decision(self.entities.count)
                + spare
            )
            runner.companions[key] = flat(np.zeros(MOST_FEATURES, np.int64)), flat(aligned(size))
        arrays: tuple[Any, Any] = runner.companions[key]
        return arrays

    @functools.cached_property
    def reader_words(self) -> Integers:
        """The start of what `Reader.configure` reads."""
        entities, parts, named, slots = self.entities, [], list[int](), 0
        for block in self.keys.blocks:
            bounds = block.numbers.start, block.numbers.stop
            parts += [
                (*bounds, part.stride, part.size, first, part.is_seat, -1) for part, first in block.keyed
            ]
            for slot in entities.slots[block.numbers]:
                part = slot.argument
                parts.append((*bounds, part.stride, part.size, len(named), part.is_seat, slots))
                named += [slot.kind.first + place if place >= 0 else -1 for place in slot.places]
                slots += 1
        by_feature = (
            np.pad(table, (0, LEVELS * len(self.levelled)), constant_values=-1)
            for table in (entities.entity_of, entities.channel_of, entities.holder_of)
        )
        counts = np.array([self.players, len(self.keys.names), entities.holders], np.int64)
        return np.concatenate([counts, runs(parts, named, self.levelled, *by_feature, self._is_rough)])

    @functools.cached_property
    def network_words(self) -> Integers:
        """The start of what `Network.configure` reads after its reader."""
        kinds = self.entities.kinds
        reached = [
            [number for rank, place in each for number in (rank, kind.first + place)]
            for kind in kinds
            for each in kind.neighbours()
        ]
        return runs(
            [len(kind.labels) for kind in kinds],
            [number for number, kind in enumerate(kinds) for _ in kind.labels],
            [0, *itertools.accumulate(map(len, reached))],
            list(itertools.chain(*reached)),
        )


def runs(*tables: Any) -> Integers:
    """Return tables end to end, each after its length, as `read_words` takes them."""
    arrays = [np.array(table, np.int64).reshape(-1) for table in tables]
    return np.concatenate([part for array in arrays for part in ([len(array)], array)]).astype(np.int64)


def aligned(size: int) -> Reals:
    """Return zeros in which no vector straddles a cache line."""
    room = np.zeros(size + _CACHE_LINE, np.float32)
    start = -room.ctypes.data % _CACHE_LINE // room.itemsize
    return room[start : start + size]


def flat(array: NDArray[Any]) -> Any:
    """Return a view of an array that machine code and CPython index alike."""
    return array.reshape(-1).data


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
