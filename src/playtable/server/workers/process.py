"""A worker's main program: read a job, do it within the caps, and reply."""

from __future__ import annotations

import contextlib
import errno
import gc
import json
import os
import queue
import sys
import threading
from collections.abc import Iterator
from typing import IO, Any, Final

from playtable.engine.records.fault_messages import fault_of, format_fault
from playtable.errors import IllegalAction, PlaytableError, RulesFault, UsageError
from playtable.rules.sheets.addresses import Copies, using_copies
from playtable.server.json_text import to_json
from playtable.server.tables.match import Data
from playtable.server.workers import caps
from playtable.server.workers.jobs import JOBS, BotFailed
from playtable.server.workers.loading import Outdated
from playtable.server.workers.pool import drawings_in
from playtable.server.workers.state_cache import Diverged, NotCached

_YOUNG_OBJECTS: Final = 2000
_PASSES_OVER_YOUNG: Final = 2500
"""Before a full collection: about 10,000 moves, which leave a million objects of old states to free."""


def main() -> None:
    jobs, replies = _take_streams()
    caps.impose(**json.loads(sys.argv[1]))
    lines = _lines_of(jobs)
    gc.freeze()
    gc.set_threshold(50_000)  # Only a long job need be interrupted.
    reply = "ready"
    while True:
        replies.write(reply.encode() + b"\n")
        replies.flush()
        if gc.get_count()[0] > _YOUNG_OBJECTS:
            gc.collect(1)
        reply = _answer(json.loads(next(lines)))


def _needs_collection() -> bool:
    """Whether a full collection is due. It takes as long as dozens of moves, so the pool picks the moment."""
    return gc.get_count()[2] >= _PASSES_OVER_YOUNG


def _take_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes for the server. What rules print goes to its terminal."""
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # So that a whole picture is handed over at once.
            fcntl.fcntl(replies, fcntl.F_SETPIPE_SZ, 1 << 18)
    return jobs, replies


def _lines_of(jobs: IO[bytes]) -> Iterator[bytes]:
    """Read jobs, and end with the server even while rules loop. Linux sees to that, elsewhere a thread."""
    waiting = queue.SimpleQueue[bytes]()

    def lines() -> Iterator[bytes]:
        yield from jobs
        os._exit(0)

    def read_ahead() -> None:
        for line in lines():
            waiting.put(line)

    if sys.platform == "linux":
        return lines()
    threading.Thread(target=read_ahead, daemon=True).start()
    return iter(waiting.get, None)


def _answer(job: Data) -> str:
    try:
        try:
            caps.allow()
            with using_copies(Copies.ALWAYS):
                value = JOBS[job.pop("do")](**job)
            pictures = [drawing.pop("picture") for drawing in drawings_in(value)]
            return "\t".join([to_json({"value": value, "needs_collection": _needs_collection()}), *pictures])
        finally:
            caps.allow(0)
    except BaseException as error:
        return json.dumps(_error_reply(error))


def _error_reply(error: BaseException) -> Data:
    kinds: dict[Any, str] = {
        NotCached: "not-cached",
        Outdated: "outdated",
        Diverged: "diverged",
        BotFailed: "bot",
    }
    kind = kinds.get(type(error))
    if kind is not None and error.__cause__ is not None:
        cause = _error_reply(error.__cause__)
        return {"trace": cause["text"]} | cause | {"kind": kind, "record": None}
    if _is_out_of_memory(error) or _is_out_of_memory(error.__cause__):
        text = "The rules ran past their limit of memory."
        return {"kind": "overrun", "text": text, "spent": True, "retry": True}
    if kind is None and isinstance(error, IllegalAction | UsageError):
        kind = "illegal" if isinstance(error, IllegalAction) else "usage"
    if kind is not None or (isinstance(error, PlaytableError) and not isinstance(error, RulesFault)):
        return {"kind": kind or "fault", "text": str(error)}
    fault = error if isinstance(error, RulesFault) else fault_of(error)
    reply = {"kind": "fault", "text": str(fault), "trace": format_fault(fault), "record": fault.record}
    # An interruption can leave the engine's own objects half changed.
    return reply | {"kind": "overrun", "spent": True} if isinstance(error, caps.Overtime) else reply


def _is_out_of_memory(error: BaseException | None) -> bool:
    return isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM)


if __name__ == "__main__":
    main()
