"""Starting workers, sharing them out, and replacing those that die."""

from __future__ import annotations

import asyncio
import contextlib
import json
import os
import signal
import sys
import time
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from cachetools import LRUCache

from playtable.server.refusals import Refusal
from playtable.server.tables.match import Data
from playtable.server.tasks import Tasks

_LONGEST_REPLY: Final = 4 << 20
_SLOW_SECONDS: Final = 0.25
_IDLE_SECONDS: Final = 600
_MOST_AFFINITIES: Final = 4000
_ONE_THREAD: Final = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}


class Failure(Exception):
    """A job that did not succeed.

    `kind` is `illegal`, `usage`, `outdated` (the files are another version), `diverged` (the rules no longer
    replay the record), `not-cached`, `fault`, `bot` (a user's bot failed) or `overrun` (of time or memory).
    """

    def __init__(self, kind: str, text: str, trace: str = "", record: Data | None = None) -> None:
        super().__init__(text)
        self.kind = kind
        self.trace = trace or text
        self.record = record
        self.rules_version = ""
        self.is_safe_to_show = not trace
        """Whether the text is Playtable's own. An exception from the rules may name a secret."""


def drawings_in(value: Any) -> list[Data]:
    """Return the parts of a job's value whose pictures follow the reply."""
    if not isinstance(value, dict):
        return []
    return [value] if "picture_key" in value else list(value.get("drawings", ()))


@dataclass(frozen=True)
class Caps:
    """A worker's limits: processor time for each job, memory, and priority."""

    seconds: float
    megabytes: int
    niceness: int = 0


class _Worker:
    """One worker process, as the server sees it."""

    def __init__(self, caps: Caps) -> None:
        self._caps = caps
        self._process: asyncio.subprocess.Process | None = None
        self.is_busy = True
        self.is_ready = False
        """Not while it starts or collects garbage. That is soon over, so nobody is spawned in its place."""
        self.needs_collection = False
        self.since = time.monotonic()
        self.affinities = 0
        """How many have been given to it."""

    @property
    def is_alive(self) -> bool:
        return self._process is not None and self._process.returncode is None

    async def start(self) -> None:
        try:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "playtable.server.workers.process"),
                json.dumps(vars(self._caps) | {"parent": os.getpid()}),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env=_ONE_THREAD | dict(os.environ),
                limit=_LONGEST_REPLY,
                start_new_session=True,  # Ctrl-C is for the server, which lets moves in hand finish.
            )
            assert self._process.stdout is not None
            if await self._process.stdout.readline():
                return
        except OSError:
            pass
        await self.stop()
        raise Refusal("unavailable", "The server could not start a process for the rules. Try again shortly.")

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def ask(self, job: Data, extra_seconds: float = 0) -> Data:
        """Return the reply. If it is `spent` the process is ended, and `retry` asks for a new one."""
        process = self._process
        assert process is not None and process.stdin is not None and process.stdout is not None
        seconds = extra_seconds + 60 + 2 * self._caps.seconds
        reply: Data = {"spent": True, "kind": "overrun"}
        try:
            async with asyncio.timeout(seconds):
                process.stdin.write(json.dumps(job).encode() + b"\n")
                if (line := await process.stdout.readline()).endswith(b"\n"):
                    head, *pictures = line.decode().removesuffix("\n").split("\t")
                    reply = json.loads(head)
                    for drawing, picture in zip(drawings_in(reply.get("value")), pictures, strict=True):
                        drawing["picture"] = picture
                elif await process.wait() == -getattr(signal, "SIGVTALRM", 0):
                    reply["text"] = "The rules ran past their limit of time. Look for a loop that never ends."
                else:
                    reply |= {
                        "text": "The rules ended their process, perhaps for want of memory.",
                        "retry": True,
                    }
        except TimeoutError:
            reply["text"] = f"The rules gave no answer in {seconds:.0f} seconds."
        except ValueError:
            reply["text"] = f"The drawing or the log is over the limit of {_LONGEST_REPLY >> 20} MB."
        self.needs_collection = reply.get("needs_collection", False)
        if reply.get("spent"):
            await self.stop()
        return reply


class Lane(NamedTuple):
    """A limit on concurrency: jobs that name the same lane hold only `width` workers at once."""

    name: str
    width: int = 1


class _Waiter(NamedTuple):
    affinity: str
    granted: asyncio.Future[_Worker]


class Pool:
    """Worker processes: up to `usual` while jobs are quick, and up to `most` while slow ones hold those."""

    def __init__(self, caps: Caps, usual: int, most: int) -> None:
        self._caps = caps
        self._usual = usual
        self._most = most
        self._workers: list[_Worker] = []
        self._waiters: list[_Waiter] = []
        self._affinities = LRUCache[str, _Worker](_MOST_AFFINITIES)
        self._lanes = weakref.WeakValueDictionary[Lane, asyncio.Semaphore]()
        self._tasks = Tasks()
        self._timer: asyncio.TimerHandle | None = None

    async def run(
        self, job: Data, *, affinity: str = "", lanes: Sequence[Lane] = (), seconds: float = 0
    ) -> Any:
        """Return a job's value, or raise a Failure. A job whose caller leaves before it has begun is dropped.

        Jobs of one `affinity` go to the same worker unless it is slow. Give the narrowest `lanes` first.
        `seconds` is extra time by the clock, which backs up the worker's own cap on processor time.
        """
        with contextlib.ExitStack() as held:
            for lane in lanes:
                turn = self._lanes.setdefault(lane, asyncio.Semaphore(lane.width))
                await turn.acquire()
                held.callback(turn.release)
            worker = await self._free_worker(affinity)
            held.callback(self._release, worker)
            asking = self._ask(worker, job, seconds, held.pop_all())
        # A worker's reply must be read even if the caller has left.
        reply = await asyncio.shield(self._tasks.start(asking, awaited=True))
        if "kind" in reply:
            raise Failure(reply["kind"], reply["text"], reply.get("trace", ""), reply.get("record"))
        return reply["value"]

    async def _free_worker(self, affinity: str) -> _Worker:
        granted: asyncio.Future[_Worker] = asyncio.get_running_loop().create_future()
        self._waiters.append(_Waiter(affinity, granted))
        self._dispatch()
        try:
            return await granted
        except asyncio.CancelledError:
            if not granted.cancelled() and granted.exception() is None:
                self._release(granted.result())
            raise

    async def _ask(self, worker: _Worker, job: Data, seconds: float, held: contextlib.ExitStack) -> Data:
        with held:
            reply = await worker.ask(job, seconds)
            if reply.get("retry"):
                # What earlier jobs left behind may be to blame, or whoever killed the process.
                await worker.start()
                reply = await worker.ask(job, seconds)
            return reply

    @property
    def backlog(self) -> float:
        """How many jobs are waiting, for each worker that there may be."""
        return len(self._waiters) / max(1, self._most)

    def warm(self) -> None:
        while len(self._workers) < self._usual:
            self._spawn()

    def trim(self, *, stay_warm: bool) -> None:
        for worker in self._workers[self._usual if stay_warm else 0 :]:
            if not worker.is_busy and time.monotonic() - worker.since > _IDLE_SECONDS:
                self._workers.remove(worker)
                self._tasks.start(worker.stop())

    async def close(self) -> None:
        self._most = 0
        for waiter in self._waiters:
            waiter.granted.cancel()
        await self._tasks.cancel()
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    def _release(self, worker: _Worker) -> None:
        if self._most and worker.needs_collection and all(each.is_ready for each in self._workers):
            worker.is_ready = False
            self._tasks.start(self._collect_garbage(worker))
            return
        worker.is_busy, worker.since = False, time.monotonic()
        self._dispatch()

    async def _collect_garbage(self, worker: _Worker) -> None:
        """Collect in one worker at a time, between its jobs."""
        await worker.ask({"do": "collect_garbage"})
        worker.is_ready = True
        self._release(worker)

    def _spawn(self) -> None:
        worker = _Worker(self._caps)
        self._workers.append(worker)
        self._tasks.start(self._start(worker))

    async def _start(self, worker: _Worker) -> None:
        try:
            await worker.start()
        except Refusal as refusal:
            waiters, self._waiters = self._waiters, []
            for waiter in waiters:
                if not waiter.granted.cancelled():
                    waiter.granted.set_exception(refusal)
        worker.is_ready = True
        self._release(worker)

    def _dispatch(self) -> None:
        if not self._most:
            return
        now = time.monotonic()
        self._workers = [worker for worker in self._workers if worker.is_busy or worker.is_alive]
        place, idle = 0, sum(not worker.is_busy for worker in self._workers)
        # It stops when no worker is left, so that a long queue does not make each job dearer.
        while place < len(self._waiters) and (idle or self._waiters[place].granted.cancelled()):
            waiter = self._waiters[place]
            if not waiter.granted.cancelled():
                if (worker := self._worker_for(waiter.affinity, now)) is None:
                    place += 1
                    continue
                worker.is_busy, worker.since, idle = True, now, idle - 1
                waiter.granted.set_result(worker)
            del self._waiters[place]
        if not self._waiters:
            return
        moving = sum(not worker.is_ready or now - worker.since < _SLOW_SECONDS for worker in self._workers)
        is_short = moving < self._usual and all(worker.is_busy for worker in self._workers)
        if is_short and len(self._workers) < self._most:
            self._spawn()
        if self._timer is not None:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_SLOW_SECONDS / 4, self._dispatch)

    def _worker_for(self, affinity: str, now: float) -> _Worker | None:
        """Pick an idle worker, or None. Waiting for the usual one costs less than replaying on another."""
        usual = self._affinities.get(affinity)
        if usual is not None and usual in self._workers:
            if not usual.is_busy:
                return usual
            if now - usual.since < _SLOW_SECONDS or not usual.is_ready:
                return None
        idle = [worker for worker in self._workers if not worker.is_busy]
        if not idle:
            return None
        # Those that were spawned in a rush are left to go idle.
        worker = min(idle, key=lambda each: (self._workers.index(each) >= self._usual, each.affinities))
        if affinity:
            self._affinities[affinity] = worker
            worker.affinities += 1
        return worker
