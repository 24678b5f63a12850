"""Many uniformly random games at once."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final, NoReturn

from playtable.engine.loading.builds import Build
from playtable.engine.records.fault_replay import Past
from playtable.engine.records.history import Opening
from playtable.engine.running.backends import Machine, Runtime
from playtable.engine.running.time_slices import slices
from playtable.rules.flow.chance import derive_seed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_PLAYOUTS: Final = 100_000_000
_UNFINISHED: Final = -1


@dataclass(frozen=True, eq=False)
class Batch:
    lengths: NDArray[np.int64]
    """The actions in each game, in shape (games,)."""
    returns: NDArray[np.int64]
    """1, 0 or -1, in shape (games, players)."""


@dataclass(frozen=True, eq=False)
class Endings:
    outcomes: NDArray[np.int64]
    """Codes from `rules.ending`."""
    scores: NDArray[np.float64] | None
    """In shape (games, players), with NaN where a game gave none."""


def run_playouts(
    build: Build, runtime: Runtime, seed: int, first: int, count: int, *, with_scores: bool
) -> tuple[Batch, Endings]:
    """Games `first` to `first + count - 1` of a seed's series."""
    import numpy as np

    lengths: Any = np.full(count, _UNFINISHED, np.int64)
    outcomes: Any = np.empty(count, np.int64)
    returns: Any = np.empty(count * build.players, np.int64)
    scores = np.full(returns.size if with_scores else 0, np.nan)
    words: Any = scores.view(np.int64)
    machine = runtime.machine()
    simulator = machine.enter(None)
    for done, size in slices(count):
        try:
            games = slice(done, done + size)
            seats = slice(done * build.players, (done + size) * build.players)
            simulator.playouts(
                seed, first + done, lengths[games], outcomes[games], returns[seats], words[seats]
            )
        except Exception as error:
            _fail(build, machine, derive_seed(seed, first + int(lengths.argmin())), error)
    by_seat = None if np.isnan(scores).all() else scores.reshape(count, build.players)
    return Batch(lengths, returns.reshape(count, build.players)), Endings(outcomes, by_seat)


def _fail(build: Build, machine: Machine, seed: int, error: Exception) -> NoReturn:
    def play() -> None:
        machine.simulator.prepare(seed)
        machine.simulator.play_out(derive_seed(seed, 0), False)

    Past(build, Opening(seed)).fail(error, machine.trail_of(None, play))
