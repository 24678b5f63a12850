"""Playing a job's ranges on a Dask cluster, which hands out again those of a worker that dies."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import logging
import operator
import pickle
import pkgutil
import threading
import time
import warnings
import weakref
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError, Future
from pathlib import Path
from typing import Any, Final

from playtable.engine.loading.rules_version import library_digest
from playtable.errors import PlaytableError, UsageError, printable, quoted
from playtable.playtest.running.jobs import Job, RangeResult, T, Workers, play_timed

try:
    import distributed

    from playtable.playtest.running.job_bundle import JobBundle, pack, unpack
except ImportError:
    raise UsageError("A cluster needs Dask. Install it with: pip install distributed") from None

CONNECT_SECONDS: Final = 10
IDLE_SECONDS: Final = 30
"""How long a cluster may be without any worker, unless it has asked for one."""

_RANGE_SECONDS: Final = 1.0
_RANGES_A_THREAD: Final = 12
"""An adaptive cluster asks for a thread for every five seconds of work in hand, so this lets it double."""
_LARGEST_RANGE: Final = 1 << 18
_CENSUS_SECONDS: Final = 1.0
_JOBS_KEPT: Final = 4

_unpacking = threading.Lock()
_jobs: dict[tuple[str, bytes], Job[Any]] = {}
"""On a worker, the last few jobs."""


class _RangeFailed(Exception):
    """A range of games failed on a worker.

    Its arguments are the first game, the count and the message. A cause could not be unpickled.
    """


def play_range(
    sent: tuple[str, JobBundle], contents: Mapping[str, bytes], first: int, count: int
) -> RangeResult[Any]:
    """Play a range of a job's games on a Dask worker."""
    job = _job_in(*sent, contents)
    try:
        return play_timed(job, first, count)
    except PlaytableError as error:
        message = str(error)
    raise _RangeFailed(first, count, message)


def _job_in(library: str, bundle: JobBundle, contents: Mapping[str, bytes]) -> Job[Any]:
    worker, key = distributed.get_worker(), (bundle.folder_name, bundle.job)
    problem = "It has another version of Playtable. Install the same one on every machine."
    with _unpacking:
        try:
            if library == library_digest():
                if key not in _jobs:
                    _jobs[key] = unpack(bundle, contents, Path(worker.local_directory, "playtable"))
                    if len(_jobs) > _JOBS_KEPT:
                        del _jobs[next(iter(_jobs))]
                return _jobs[key]
        except Exception as error:
            problem = str(error)
    raise PlaytableError(f"The worker {worker.address} cannot load the game. {problem}")


class Cluster:
    """A connection to a Dask cluster, which is made at the first job."""

    def __init__(self, cluster: object) -> None:
        if not isinstance(cluster, distributed.Client) and not (isinstance(cluster, str) and cluster.strip()):
            raise UsageError(
                f"`cluster` is an address such as tcp://host:8786, or a Client, not {quoted(cluster)}."
            )
        self._given = cluster
        self._closing = contextlib.ExitStack()
        self._contents: dict[str, bytes] = {}
        self._sent_files: dict[str, Any] = {}
        self._threads = 0
        self._counted_at = self._manned_at = -_CENSUS_SECONDS

    def close(self) -> None:
        self._sent_files.clear()
        self._closing.close()

    @functools.cached_property
    def _client(self) -> Any:
        client: Any = self._given
        if isinstance(client, str):
            try:
                connect: Any = distributed.Client
                client = connect(client.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError, TypeError, RuntimeError) as error:
                cause = "" if isinstance(error, OSError) else f" {printable(str(error))}."
                raise UsageError(
                    f"There is no Dask scheduler at {quoted(self._given)}.{cause} "
                    "Start one with `dask scheduler`, and give the address that it prints."
                ) from None
            self._closing.callback(_leave, client)
        self._manned_at = time.monotonic()
        return client

    @contextlib.contextmanager
    def start_workers(self, job: Job[T]) -> Iterator[Workers[T]]:
        bundle = pack(job, self._contents)
        client = self._client
        pending = weakref.WeakSet[Future[RangeResult[T]]]()
        # The scheduler unpickles every task, and need not have Playtable: it sees only a name and bytes.
        function = client.submit(pkgutil.resolve_name, f"{__name__}:{play_range.__name__}", pure=False)
        sent = self._sent((library_digest(), bundle))
        if bundle.folder_name not in self._sent_files:
            files = {digest: self._contents[digest] for digest in bundle.files.values()}
            self._sent_files[bundle.folder_name] = self._sent(files)
        contents = self._sent_files[bundle.folder_name]

        def submit(first: int, count: int) -> Future[RangeResult[T]]:
            with _explained():
                remote = client.submit(operator.call, function, sent, contents, first, count, pure=False)
                future = asyncio.run_coroutine_threadsafe(_fetched(remote), client.loop.asyncio_loop)
            pending.add(future)
            return future

        try:
            yield Workers(submit, self._capacity, _RANGE_SECONDS, _LARGEST_RANGE)
        except _RangeFailed as failure:
            first, count, message = failure.args
        else:
            return
        finally:
            for future in list(pending):
                future.cancel()  # Dask drops a task once nothing refers to it.
        # Here it fails with the author's own files in the traceback.
        job.play(first, count, bool)
        raise PlaytableError(f"A game failed on the cluster, though not on this machine. {message}")

    def _sent(self, thing: object) -> Any:
        """Send data to the cluster.

        As a task, which the scheduler can run again, since scattered data would die with its worker.
        """
        with _explained(), warnings.catch_warnings(action="ignore"):
            return self._client.submit(pickle.loads, pickle.dumps(thing), pure=False)

    def _capacity(self) -> int:
        now = time.monotonic()
        if now - self._counted_at >= _CENSUS_SECONDS:
            with _explained():
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = now
            # A job queue may take hours to start the workers that it has been asked for.
            if self._threads or getattr(self._client.cluster, "plan", None):
                self._manned_at = now
            elif now - self._manned_at > IDLE_SECONDS:
                raise PlaytableError(
                    f"The cluster has had no workers for {IDLE_SECONDS} seconds. "
                    f"Start some with: dask worker {self._client.scheduler.address}"
                )
        return _RANGES_A_THREAD * max(1, self._threads)


def _leave(client: Any) -> None:
    """Close a client quietly. A client that has lost its scheduler would log a traceback as it closes."""
    logger = logging.getLogger("distributed.client")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        client.close()
    finally:
        logger.disabled = was_disabled


async def _fetched(remote: Any) -> Any:
    """Dask's own executor would leave its future waiting for ever if the fetch itself failed."""
    with _explained():
        return await remote


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (PlaytableError, _RangeFailed):
        raise
    except distributed.KilledWorker:
        raise PlaytableError(
            "Each worker that took the same games died; they may have run out of memory."
        ) from None
    except (ImportError, AttributeError) as error:
        raise PlaytableError(
            f"A worker lacks this version of Playtable: {printable(str(error))}. Install it on every machine."
        ) from None
    except (OSError, CancelledError):
        raise PlaytableError("The connection to the cluster was lost.") from None
    except Exception as error:
        cause = printable(str(error) or type(error).__name__)
        raise PlaytableError(f"The cluster has failed: {cause}") from None
