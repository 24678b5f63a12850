"""The bot that runs a tree search, in whichever engine its game uses, on one thread or several."""

from __future__ import annotations

import functools
import itertools
import math
import threading
import time
from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Final

from playtable.bots.base import Bot
from playtable.bots.determinizations import Determinizations, searchable
from playtable.bots.guessing import Guesser
from playtable.bots.linking import linked_to, program_of
from playtable.bots.reuse import Branch, Keepsake, Packed
from playtable.bots.search import ENTRIES, Search
from playtable.bots.tree import ROW
from playtable.engine import State
from playtable.engine.internals import (
    explore_in_one_engine,
    position_of,
    retry_under_cpython,
)
from playtable.engine.running.backends import Runner
from playtable.engine.running.time_slices import SLICE_SECONDS, slices
from playtable.rules.flow.chance import derive_seed

MOST_KEPT: Final = 10_000
"""How many nodes of each tree a bot may hold between decisions."""

_USUAL_RATE: Final = 20_000
"""The iterations that a second of search is taken to be worth, in sizing its particles."""
_INTERPRETED_SHARE: Final = 50


def load_search() -> None:
    """Compile the search now, or load it from the cache."""
    program_of(Search, ENTRIES)


class _Bench:
    """A runner's own search. Every bot on that thread uses it, so none leaves anything there."""

    def __init__(self, runner: Runner) -> None:
        self.search = linked_to(runner, Search, ENTRIES)
        # Passing a buffer of a new size to machine code is slow, so all trees go through this one.
        self._words = array("q", bytes(8 * ROW * MOST_KEPT))
        self.helpers: list[Runner] = []

    @staticmethod
    def of(runner: Runner) -> _Bench:
        if Search not in runner.companions:
            runner.companions[Search] = _Bench(runner)
        bench: _Bench = runner.companions[Search]
        return bench

    def graft(self, tree: Packed, top: int) -> None:
        self._words[: len(tree)] = tree
        self.search.graft(self._words, top)

    def choices(self) -> Packed:
        return self._words[: self.search.pack_choices(self._words)]

    def sequel(self, number: int) -> Packed:
        return self._words[: self.search.pack_sequel(number, self._words)]


@dataclass
class _Effort:
    """One thread's part in a decision. Made again after a fault, it runs to the same iteration."""

    seat: int
    seed: int
    start: Branch | None
    iterations: int
    deadline: float
    is_unwanted: Callable[[], bool]
    drawn: Determinizations
    begun: int = 0
    ran: int = 0

    def make(self, runner: Runner) -> bool:
        """Search, and say whether the position was proved."""
        with self.drawn.kept_in(runner):
            return self._search(runner)

    def make_for(self, state: State, make: Callable[[Runner], object] | None = None) -> None:
        """Search on this thread, where a fault can be traced and given a record."""
        work = make or self.make
        if not self.drawn.histories:
            explore_in_one_engine(state, work, "searching")
            return
        runner = position_of(state).runtime.runner()
        try:
            work(runner)
        except Exception as error:
            self.drawn.fail(error, runner, lambda: work(runner))

    def _search(self, runner: Runner) -> bool:
        bench = _Bench.of(runner)
        search = bench.search
        search.begin(self.seat, self.seed)
        for seat in self.drawn.sealed_by:
            search.choose_again(seat)
        if self.start is not None and not search.has_secrets():
            bench.graft(*self.start)
        if self.begun:
            for _, size in slices(self.begun):
                search.run(size)
            return False
        for done, size in slices(self.iterations, self.deadline):
            self.begun = done + size
            self.ran += search.run(size)
            if self.ran < self.begun or self.is_unwanted():
                break
        return self.ran < self.begun


class MctsBot(Bot):
    """Each thread grows a tree of its own, and they meet only to choose. So timing changes nothing."""

    def __init__(
        self,
        spec: str,
        seed: int,
        iterations: int,
        seconds: float | None,
        cancelled: Callable[[], bool] | None,
        threads: int = 1,
    ) -> None:
        super().__init__(spec, seed)
        self._iterations = iterations
        self._seconds = seconds
        self._cancelled = cancelled or bool
        self._threads = threads
        self._kept = Keepsake()
        self._guesser = Guesser()
        self.simulations = 0
        """How many iterations all its searches have really run."""

    def _pick(self, state: State, seat: int, offered: list[int]) -> int:
        seed = self._rng.word()
        if (planned := self._guesser.go_on(state, seat)) is not None and planned in offered:
            return planned
        if len(offered) == 1:
            return offered[0]
        starts, state = self._kept.move_to(state, seat), searchable(state, seat, seed)
        number = retry_under_cpython(state, lambda: self._search(state, seat, seed, starts))
        # Where no history was found to fit, the nearest may offer other actions than the true game does.
        return number if number in offered else offered[self._rng.below(len(offered))]

    def _search(self, state: State, seat: int, seed: int, starts: Sequence[Branch | None]) -> int:
        benches = self._benches(state)
        began, seconds = time.perf_counter(), self._seconds or math.inf
        deadline = began + seconds
        rate = _USUAL_RATE if position_of(state).runtime.is_compiled else _USUAL_RATE // _INTERPRETED_SHARE
        iterations = int(min(self._iterations, seconds * rate))

        def is_late() -> bool:
            return self._cancelled() or time.perf_counter() - began > seconds / 2

        drawn = Determinizations(state, seat, seed, iterations, is_late)
        self._count_samples(len(drawn.histories), drawn.is_unfitted)
        if (guess := self._guesser.guess(drawn, seat, seed, iterations, is_late)) is not None:
            return guess
        drawn.unseal(seed)
        seeds = [seed, *(derive_seed(seed, thread) for thread in range(1, self._threads))]
        efforts = [
            _Effort(seat, own, start, self._iterations, deadline, self._cancelled, drawn)
            for own, start in itertools.zip_longest(seeds, starts)
        ]
        drawn.start(position_of(state).runtime)  # Once, and not on each thread.
        if self._threads == 1:
            efforts[0].make_for(state)
        else:
            self._share_out(state, efforts, benches[0].helpers)
        self.simulations += sum(effort.ran for effort in efforts)
        for bench in benches[1:]:
            benches[0].graft(bench.choices(), 0)
        number = benches[0].search.best()
        # Where there are secrets, a tree is about guesses that the next thing seen may rule out.
        if not benches[0].search.has_secrets():
            self._kept.trees = [bench.sequel(number) for bench in benches]
        return number

    def _benches(self, state: State) -> list[_Bench]:
        runtime = position_of(state).runtime
        own = _Bench.of(runtime.runner())
        while len(own.helpers) < self._threads - 1:
            own.helpers.append(runtime.new_runner())
        return [own, *map(_Bench.of, own.helpers[: self._threads - 1])]

    def _share_out(self, state: State, efforts: Sequence[_Effort], helpers: Sequence[Runner]) -> None:
        """The threads last for one decision only, since a process that has any cannot safely fork."""
        stop = threading.Event()

        def make(effort: _Effort, runner: Runner) -> None:
            # With a budget of iterations, stopping the others would make their trees depend on timing.
            if effort.make(runner) and self._seconds is not None:
                stop.set()

        def is_unwanted() -> bool:
            if self._cancelled():
                stop.set()
            return stop.is_set()

        efforts[0].is_unwanted = is_unwanted
        with ThreadPoolExecutor(len(efforts) - 1, "search") as pool:
            try:
                futures = []
                for effort, runner in zip(efforts[1:], helpers, strict=False):
                    effort.is_unwanted = stop.is_set
                    runner.enter(position_of(state))
                    futures.append(pool.submit(make, effort, runner))
                efforts[0].make_for(state, functools.partial(make, efforts[0]))
                while wait(futures, SLICE_SECONDS).not_done:
                    is_unwanted()
            finally:
                stop.set()
        for effort, future in zip(efforts[1:], futures, strict=True):
            if future.exception() is not None:
                # It fails again on this thread, where it can be traced.
                effort.make_for(state)
                future.result()
