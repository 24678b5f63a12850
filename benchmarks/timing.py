"""Timing several pieces of work side by side, by the CPU time of one thread."""

import time
from collections.abc import Callable

import playtable

Work = Callable[[int], tuple[int, float]]
"""Does about so many units of work, and says how many it did and in how many seconds."""

ROUNDS = 15
ROUND_SECONDS = 0.1


def timed(work: Callable[[int], int]) -> Work:
    def run(size: int) -> tuple[int, float]:
        start = time.thread_time()
        done = work(size)
        return done, time.thread_time() - start

    return run


def rates(*works: Work, rounds: int = ROUNDS) -> list[float]:
    """Units a second: the best of several rounds, taken in turn to share out any noise."""
    sizes = []
    for work in works:
        size = 1
        work(size)
        while work(size)[1] < ROUND_SECONDS / 2:
            size *= 2
        sizes.append(size)
    results = [[work(size) for work, size in zip(works, sizes, strict=True)] for _ in range(rounds)]
    return [max(done / seconds for done, seconds in column) for column in zip(*results, strict=True)]


def playouts(name: str, engine: str = "compiled") -> Work:
    game = playtable.load(name, engine=engine)
    return timed(lambda count: len(game.playouts(count, seed=1).lengths))


def actions(name: str, **options: int) -> Work:
    """The actions of random playouts."""
    game = playtable.load(name, options=options, engine="compiled")
    return timed(lambda count: int(game.playouts(count, seed=1).lengths.sum()))
