"""A game that the server offers, and the workers that run it."""

from __future__ import annotations

import asyncio
import logging
import os
import time
from collections.abc import Callable
from typing import Any, Final, NamedTuple

from cachetools import LRUCache

from playtable.server.refusals import Refusal
from playtable.server.tables.match import Data, Match
from playtable.server.tasks import Tasks
from playtable.server.workers.pool import Failure, Lane, Pool

_LONGEST_ERROR: Final = 2000
_COMPILING_SECONDS: Final = 600
_COMPILING_PATIENCE: Final = 3
_MOST_BUILDS: Final = 200
_WORKERS_FOR_OPTIONS: Final = 2

_log = logging.getLogger(__name__)


class Pools(NamedTuple):
    """Games that share workers trust each other equally."""

    rule_workers: Pool
    bot_workers: Pool


class Build(NamedTuple):
    """Rules being compiled for the bots, for one version, number of players and set of options."""

    task: asyncio.Task[bool]
    patience_ends: float

    async def is_compiled(self) -> bool:
        """It waits only while the build is new, so that a slow one does not hold up every move."""
        if not self.task.done():
            await asyncio.wait([self.task], timeout=max(0, self.patience_ends - time.monotonic()))
        return self.task.done() and not self.task.cancelled() and self.task.result()


class HostedGame:
    def __init__(self, key: str, reference: str, pools: Pools, *, is_upload: bool = False) -> None:
        self.key = key
        self.reference = reference
        self.pools = pools
        self.is_upload = is_upload
        self.about: Data = {}
        """What `describe` last said. It is empty until the game has loaded."""
        self.problem: Failure | None = None
        """Why the files as they are now cannot be loaded."""
        self.on_edit: Callable[[HostedGame], None] = lambda game: None
        self._loading = asyncio.Lock()
        self._cover: tuple[str, str | None] | None = None
        self._builds = LRUCache[object, Build](_MOST_BUILDS)
        self._tasks = Tasks()

    @property
    def version(self) -> str:
        return str(self.about["version"])

    async def ready(self) -> HostedGame:
        if not self.about or self.problem is not None:
            await self.load(replacing=self.about.get("version"))
        if self.problem is not None and not self.about:
            raise Refusal("rules", self.error_text(self.problem))
        return self

    async def load(self, replacing: str | None) -> None:
        """Read the files afresh, unless another caller has already replaced that version."""
        async with self._loading:
            if self.about.get("version") != replacing:
                return
            before = (replacing, str(self.problem))
            try:
                job = {"do": "describe", "reference": self.reference}
                self.about = await self.pools.rule_workers.run(job, lanes=self._lanes(), seconds=30)
                self.problem = None
            except Failure as failure:
                self.problem = failure
            if (self.about.get("version"), str(self.problem)) != before:
                self.on_edit(self)

    def error_text(self, failure: Failure) -> str:
        """A failure's text for strangers, without the server's folders."""
        text = str(failure)
        folders = {os.path.dirname(file) for file in [self.reference, *self.about.get("files", ())]}
        for folder in sorted(filter(os.path.isabs, folders), key=len, reverse=True):
            text = text.replace(folder + os.sep, "")
        return text[:_LONGEST_ERROR]

    def _lanes(self, *own: Lane, options: Data | None = None) -> list[Lane]:
        """Uploads and options come from visitors and may be slow, so all their tables share few workers."""
        if self.is_upload:
            return [Lane(self.key)]
        return [*own, Lane(self.key, _WORKERS_FOR_OPTIONS)] if options else list(own)

    def _rules(self) -> Data:
        return {
            "reference": self.reference,
            "version": self.version,
            "name_in_records": os.path.basename(self.reference) if self.is_upload else None,
        }

    async def ask(self, do: str, lane: str, **job: Any) -> Any:
        """A job that needs the rules, and no table."""
        lanes = self._lanes(Lane(lane), options=job.get("options"))
        return await self._run(self.pools.rule_workers, None, {"do": do, **job}, lanes)

    async def run_rules(self, do: str, match: Match, **job: Any) -> Any:
        lanes = self._lanes(Lane(match.id, 2), options=match.setup.options)
        return await self._run(self.pools.rule_workers, match, {"do": do, **job}, lanes)

    async def think(self, match: Match, **job: Any) -> str:
        action: str = await self._run(self.pools.bot_workers, match, {"do": "think", **job}, self._lanes())
        return action

    async def _run(
        self, pool: Pool, match: Match | None, job: Data, lanes: list[Lane], seconds: float = 0
    ) -> Any:
        for is_last in (False, True):
            rules = self._rules()
            try:
                if match is None:
                    return await pool.run(job | {"rules": rules}, lanes=lanes)
                table = {
                    "id": match.id,
                    "rules": rules,
                    "record": match.record(),
                    "options": match.setup.options,
                }
                seconds += len(match.moves) / 50
                return await pool.run(job | {"table": table}, affinity=match.id, lanes=lanes, seconds=seconds)
            except Failure as failure:
                failure.rules_version = rules["version"]
                if failure.kind != "outdated" or is_last:
                    raise
            await self.load(replacing=rules["version"])
            if self.problem is not None:
                raise Failure("outdated", str(self.problem), self.problem.trace)

    async def cover(self) -> str | None:
        version = self.version
        if self._cover is None or self._cover[0] != version:
            try:
                self._cover = (version, await self.ask("cover", lane="covers"))
            except Failure:
                self._cover = (version, None)
        return self._cover[1]

    def build_for(self, match: Match) -> Build:
        """The first call for such a table begins it."""
        key = (self.version, len(match.seats), repr(match.opening["options"]))
        if key not in self._builds:
            task = self._tasks.start(self._compile(match))
            self._builds[key] = Build(task, time.monotonic() + _COMPILING_PATIENCE)
        return self._builds[key]

    async def _compile(self, match: Match) -> bool:
        try:
            reason = await self._run(
                self.pools.bot_workers, match, {"do": "prepare"}, [Lane("compiling")], _COMPILING_SECONDS
            )
        except (Failure, Refusal) as failure:
            reason = str(failure)
        if reason is not None and not self.is_upload:
            _log.warning(
                "Bots will play %s under CPython, and so more weakly. %s", self.about["title"], reason
            )
        return reason is None
