"""Running the shards of a training run on a Dask cluster."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from typing import Final

from playtable.engine import LoadedGame
from playtable.learning.encoding import Encoding
from playtable.learning.shards import Shard, ShardResult, ShardRunner
from playtable.learning.training import MOST_WORKERS
from playtable.playtest.running.scheduler import ClusterSpec

_POLL_SECONDS: Final = 0.1


@dataclass(frozen=True)
class _Results:
    shards: tuple[ShardResult, ...]

    @property
    def games(self) -> int:
        return len(self.shards)

    def __add__(self, other: _Results) -> _Results:
        return _Results(self.shards + other.shards)


@dataclass(frozen=True)
class _Round:
    """A job whose numbered games are whole shards."""

    game: LoadedGame
    shards: Sequence[Shard]

    def play(self, first: int, count: int, cancelled: Callable[[], bool]) -> _Results:
        encoding = Encoding.of(self.game)
        return _Results(tuple(shard.run(encoding, cancelled) for shard in self.shards[first : first + count]))


@contextlib.contextmanager
def shards_on_cluster(game: LoadedGame, address: ClusterSpec) -> Iterator[tuple[ShardRunner, int]]:
    """Join a cluster, and give a runner of the game's shards and the number of the cluster's threads."""
    from playtable.playtest.running.cluster import Cluster

    def run(shards: Sequence[Shard]) -> list[ShardResult]:
        with cluster.start_workers(_Round(game, shards)) as workers:
            futures = [workers.submit(number, 1) for number in range(len(shards))]
            results: list[ShardResult] = []
            for future in futures:
                while not wait([future], _POLL_SECONDS).done:
                    workers.capacity()  # It raises once the cluster has long had no workers.
                results += future.result().total.shards
        return results

    with contextlib.closing(Cluster(address)) as cluster:
        with cluster.start_workers(_Round(game, ())) as idle:
            threads = idle.capacity() // 2
        yield run, min(threads, MOST_WORKERS)
