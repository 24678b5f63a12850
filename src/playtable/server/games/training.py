"""Training the hard bot on a host's own game, in the background and within a cap.

What it learns is kept in the cache folder, for each game and number of players. After an edit it goes on from
there, but plays only once it has beaten the search under the new rules.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import logging
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Final

from playtable.compiler import cache
from playtable.files import write_atomically
from playtable.server.refusals import Refusal
from playtable.server.tables.match import Data
from playtable.server.tasks import Tasks
from playtable.server.workers.pool import Failure

_FORMAT: Final = 1
_FIRST_SHARE: Final = 0.15
"""Of the cap, for the first round. Each later round is twice all before it, so a first bot comes soon."""

_log = logging.getLogger(__name__)


@dataclass
class Progress:
    """How far training has come under one version of the rules."""

    version: str
    seconds: float = 0
    is_better: bool = False
    """Whether the best file holds a bot that beat the search."""
    is_improving: bool = True


class BackgroundTraining:
    """The hard bot's training for one game, with its default options.

    Args:
        cap: The most seconds for each version of the rules and number of players.
        learn: Runs the worker's `learn` job, given its arguments.
    """

    def __init__(self, reference: str, cap: float, learn: Callable[[Data], Awaitable[Data]]) -> None:
        self._name = hashlib.sha256(reference.encode(errors="replace")).hexdigest()[:24]
        self._cap = cap
        self._learn = learn
        self._progress: dict[int, Progress] = {}
        self._running: set[int] = set()
        self._tasks = Tasks()

    def _path(self, players: int, ending: str) -> Path:
        return cache.root().resolve() / "bots" / f"{self._name}-{players}{ending}"

    def _progress_of(self, version: str, players: int) -> Progress:
        if players not in self._progress:
            with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
                stored = json.loads(self._path(players, ".json").read_bytes())
                if stored["format"] == _FORMAT and self._path(players, "-learning.bot").exists():
                    self._progress[players] = Progress(**stored["progress"])
        if players not in self._progress or self._progress[players].version != version:
            self._progress[players] = Progress(version)
        return self._progress[players]

    def is_learning(self, players: int) -> bool:
        return players in self._running

    def best(self, version: str, players: int) -> str | None:
        """Return the file of a bot that has beaten the search under these rules, if there is one."""
        if not self._cap or not self._progress_of(version, players).is_better:
            return None
        return str(path) if (path := self._path(players, ".bot")).exists() else None

    def start(self, version: str, players: int) -> None:
        """Train for a number of players, unless that is under way or done."""
        if self._cap and players not in self._running and self._is_due(self._progress_of(version, players)):
            self._running.add(players)
            self._tasks.start(self._train(version, players))

    def _is_due(self, progress: Progress) -> bool:
        return progress.seconds < self._cap and (progress.is_improving or not progress.is_better)

    async def _train(self, version: str, players: int) -> None:
        progress = self._progress[players]
        files = {"file": str(self._path(players, "-learning.bot")), "best": str(self._path(players, ".bot"))}
        try:
            self._path(players, "").parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            while self._progress[players] is progress and self._is_due(progress):
                seconds = min(
                    max(_FIRST_SHARE * self._cap, 2 * progress.seconds), self._cap - progress.seconds
                )
                outcome = await self._learn(
                    {"version": version, "players": players, "seconds": seconds, **files}
                )
                progress.seconds += seconds
                progress.is_better |= outcome["is_better"]
                progress.is_improving = outcome["is_improving"]
                stored = {"format": _FORMAT, "progress": asdict(progress)}
                write_atomically(self._path(players, ".json"), json.dumps(stored).encode())
        except (Failure, Refusal, OSError) as failure:
            progress.seconds = self._cap
            if not isinstance(failure, Failure) or failure.kind != "outdated":
                _log.warning("The hard bot has stopped learning, and goes on by search. %s", failure)
        finally:
            self._running.discard(players)
