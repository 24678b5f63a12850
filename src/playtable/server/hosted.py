"""A game that the server offers, and the workers that run it."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Callable
from typing import Any, Final, NamedTuple

from playtable.server.match import Data, Match
from playtable.server.refusals import Refusal
from playtable.server.tasks import Tasks
from playtable.server.workers.pool import Failure, Lane, Pool

_LONGEST_COMPLAINT: Final = 2000
_COMPILING_SECONDS: Final = 600
_MOST_BUILDS: Final = 200

_log = logging.getLogger(__name__)


class Staff(NamedTuple):
    """Games that share workers trust each other equally."""

    referees: Pool
    thinkers: Pool


class HostedGame:
    def __init__(self, key: str, reference: str, staff: Staff, *, is_upload: bool = False) -> None:
        self.key = key
        self.reference = reference
        self.staff = staff
        self.is_upload = is_upload
        self.about: Data = {}
        """What `describe` last said. It is empty until the game has loaded."""
        self.problem: Failure | None = None
        """Why the files as they are now cannot be loaded."""
        self.on_edit: Callable[[HostedGame], None] = lambda game: None
        self._loading = asyncio.Lock()
        self._cover: tuple[str, str | None] | None = None
        self._builds: dict[object, asyncio.Task[bool]] = {}
        self._tasks = Tasks()

    @property
    def version(self) -> str:
        return str(self.about["version"])

    async def ready(self) -> HostedGame:
        if not self.about or self.problem is not None:
            await self.load(replacing=self.about.get("version"))
        if self.problem is not None and not self.about:
            raise Refusal("rules", self.complaint(self.problem))
        return self

    async def load(self, replacing: str | None) -> None:
        """Read the files afresh, unless another caller has already replaced that version."""
        async with self._loading:
            if self.about.get("version") != replacing:
                return
            before = (replacing, str(self.problem))
            try:
                job = {"do": "describe", "reference": self.reference}
                self.about = await self.staff.referees.run(job, lane=self._lane(None), seconds=30)
                self.problem = None
            except Failure as failure:
                self.problem = failure
            if (self.about.get("version"), str(self.problem)) != before:
                self.on_edit(self)

    def complaint(self, failure: Failure) -> str:
        """A failure's text for strangers, without the server's folders."""
        text = str(failure)
        folders = {os.path.dirname(file) for file in [self.reference, *self.about.get("files", ())]}
        for folder in sorted(filter(os.path.isabs, folders), key=len, reverse=True):
            text = text.replace(folder + os.sep, "")
        return text[:_LONGEST_COMPLAINT]

    def _lane(self, lane: Lane | None) -> Lane | None:
        """However many tables an upload has, it holds one worker at most."""
        return Lane(self.key) if self.is_upload else lane

    def _rules(self) -> Data:
        return {
            "reference": self.reference,
            "version": self.version,
            "name_in_records": os.path.basename(self.reference) if self.is_upload else None,
        }

    async def ask(self, do: str, lane: str, **job: Any) -> Any:
        """A job that needs the rules, and no table."""
        return await self._run(self.staff.referees, None, {"do": do, **job}, self._lane(Lane(lane)))

    async def referee(self, do: str, match: Match, **job: Any) -> Any:
        return await self._run(self.staff.referees, match, {"do": do, **job}, self._lane(Lane(match.id, 2)))

    async def think(self, match: Match, **job: Any) -> str:
        action: str = await self._run(self.staff.thinkers, match, {"do": "think", **job}, self._lane(None))
        return action

    async def _run(
        self, pool: Pool, match: Match | None, job: Data, lane: Lane | None, seconds: float = 0
    ) -> Any:
        for is_last in (False, True):
            rules = self._rules()
            try:
                if match is None:
                    return await pool.run(job | {"rules": rules}, lane=lane)
                table = {
                    "id": match.id,
                    "rules": rules,
                    "record": match.record(),
                    "options": match.setup.options,
                }
                seconds += len(match.moves) / 50
                return await pool.run(job | {"table": table}, home=match.id, lane=lane, seconds=seconds)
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

    def compiling(self, match: Match) -> asyncio.Task[bool]:
        """Whether bots can think in machine code at such a table. The first call begins to find out."""
        key = (self.version, len(match.seats), repr(match.opening["options"]))
        if key not in self._builds:
            self._builds[key] = self._tasks.start(self._compile(match))
            if len(self._builds) > _MOST_BUILDS:
                del self._builds[next(iter(self._builds))]
        return self._builds[key]

    async def _compile(self, match: Match) -> bool:
        try:
            reason = await self._run(
                self.staff.thinkers, match, {"do": "prepare"}, Lane("compiling"), _COMPILING_SECONDS
            )
        except (Failure, Refusal) as failure:
            reason = str(failure)
        if reason is not None and not self.is_upload:
            _log.warning(
                "Bots will play %s under CPython, and so more weakly. %s", self.about["title"], reason
            )
        return reason is None
