"""Many uniformly random games at once."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final, NoReturn

from playtable.engine.loading.builds import Build
from playtable.engine.records.fault_replay import Trajectory
from playtable.engine.records.history import Opening
from playtable.engine.running.backends import Event, Runner, Runtime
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
    returns: NDArray[Any]
    """In shape (games, players): the integers 1, 0 or -1, or floats if the rules gave stakes."""


@dataclass(frozen=True, eq=False)
class Endings:
    outcomes: NDArray[np.int64]
    """Codes from `rules.ending`."""
    verdicts: NDArray[np.int64]
    """1 for a win, -1 for a loss and otherwise 0, in shape (games, players)."""
    scores: NDArray[np.float64] | None
    """In that shape, with NaN where a game gave none."""


def run_playouts(
    build: Build, runtime: Runtime, seed: int, first: int, count: int, *, with_scores: bool
) -> tuple[Batch, Endings]:
    """Games `first` to `first + count - 1` of a seed's series."""
    import numpy as np

    lengths: Any = np.full(count, _UNFINISHED, np.int64)
    outcomes: Any = np.empty(count, np.int64)
    verdicts: Any = np.empty(count * build.players, np.int64)
    scores: Any = np.full(verdicts.size if with_scores else 0, np.nan)
    stakes: Any = np.empty(0)
    runner = runtime.runner()
    simulator = runner.enter(None)

    def play(done: int, size: int) -> bool:
        games, seats = slice(done, done + size), slice(done * build.players, (done + size) * build.players)
        floats = scores[seats].view(np.int64), stakes[seats].view(np.int64)
        return simulator.playouts(
            seed, first + done, lengths[games], outcomes[games], verdicts[seats], *floats
        )

    for done, size in slices(count):
        try:
            if play(done, size) and not stakes.size:
                # Most games have no stakes, and so pay for no array of them.
                stakes = verdicts.astype(np.float64)
                play(done, size)
        except Exception as error:
            _fail(build, runner, derive_seed(seed, first + int(lengths.argmin())), error)
    shape = (count, build.players)
    by_seat = None if np.isnan(scores).all() else scores.reshape(shape)
    batch = Batch(lengths, (stakes if stakes.size else verdicts).reshape(shape))
    return batch, Endings(outcomes, verdicts.reshape(shape), by_seat)


def events_of_playout(build: Build, runner: Runner, seed: int) -> list[Event]:
    """The actions of the random game that has this seed of its own."""
    has_ended = False

    def play() -> None:
        nonlocal has_ended
        _play(runner, seed)
        has_ended = True

    events = runner.trail_of(None, play)
    if not has_ended:
        try:
            play()
        except Exception as error:
            Trajectory(build, Opening(seed)).fail(error, events)
    return events


def _play(runner: Runner, seed: int) -> None:
    simulator = runner.enter(None)
    simulator.prepare(seed)
    simulator.play_out(derive_seed(seed, 0), False)


def _fail(build: Build, runner: Runner, seed: int, error: Exception) -> NoReturn:
    Trajectory(build, Opening(seed)).fail(error, runner.trail_of(None, lambda: _play(runner, seed)))
