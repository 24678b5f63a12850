"""A game that the server offers, and the workers that run it."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Callable
from typing import Any, Final, NamedTuple

from cachetools import LRUCache

from playtable.games import BUNDLED, bundled_bot
from playtable.server.games.training import BackgroundTraining
from playtable.server.refusals import Refusal
from playtable.server.tables.match import Data, Match
from playtable.server.tasks import Tasks
from playtable.server.workers.pool import Failure, Lane, Pool

_LONGEST_ERROR: Final = 2000
_COMPILING_SECONDS: Final = 600
_MOVES_SENT: Final = 6
_MOST_BUILDS: Final = 200
_WORKERS_FOR_OPTIONS: Final = 2

_log = logging.getLogger(__name__)


class Pools(NamedTuple):
    """The workers for one level of trust: the host's own games share one set, and uploads another."""

    rule_workers: Pool
    bot_workers: Pool
    training_workers: Pool


class HostedGame:
    """One game on offer. Every job that runs its rules goes through it."""

    def __init__(
        self, key: str, reference: str, pools: Pools, *, is_upload: bool = False, training_seconds: float = 0
    ) -> None:
        self.key = key
        self.reference = reference
        self.pools = pools
        self.is_upload = is_upload
        self.about: Data = {}
        """What `describe` last said. It is empty until the game has loaded."""
        self.problem: Failure | None = None
        """Why the files as they are now cannot be loaded."""
        self.on_edit: Callable[[HostedGame], None] = lambda game: None
        self.bundled_bot = str(file) if (file := bundled_bot(reference)) else None
        """The file of the trained bot that comes with it."""
        self.training = BackgroundTraining(reference, training_seconds, self._learn)
        self._loading = asyncio.Lock()
        self._cover: tuple[str, str | None] | None = None
        self._builds = LRUCache[object, asyncio.Task[bool]](_MOST_BUILDS)
        self._tasks = Tasks()

    @property
    def version(self) -> str:
        return str(self.about["version"])

    @property
    def is_free_play(self) -> bool:
        """Whether it has no move that a bot makes, as at the table of a bare sheet."""
        return bool(self.about.get("is_free_play"))

    def require_bots(self, field: str = "") -> None:
        """Refuse what would need a bot, if only people play this game."""
        if self.is_free_play:
            raise Refusal("invalid", "Only people play here, so there are no bots, hints or timers.", field)

    @property
    def is_hosts_own(self) -> bool:
        """Whether its files are ones that the host may edit."""
        return not self.is_upload and self.reference not in BUNDLED

    async def ready(self) -> HostedGame:
        if not self.about or self.problem is not None:
            await self.load(replacing=self.about.get("version"))
        if self.problem is not None and not self.about:
            raise Refusal("rules", self.error_text(self.problem))
        return self

    async def load(self, replacing: str | None, *, keeps_last: bool = False) -> None:
        """Read the files afresh, unless another caller has already replaced that version.

        Raises:
            Failure: With `keeps_last`, if they do not load. Tables then go on as they were.
        """
        async with self._loading:
            if self.about.get("version") != replacing:
                return
            before = (replacing, str(self.problem))
            try:
                job = {"do": "describe", "reference": self.reference}
                self.about = await self.pools.rule_workers.run(job, lanes=self._lanes(), seconds=30)
                self.problem = None
            except Failure as failure:
                if keeps_last:
                    raise
                self.problem = failure
            if (self.about.get("version"), str(self.problem)) != before:
                self.on_edit(self)

    def error_text(self, failure: Failure) -> str:
        """Return a failure's text for strangers, without the server's folders."""
        text = str(failure)
        folders = {os.path.dirname(file) for file in [self.reference, *self.about.get("files", ())]}
        for folder in sorted(filter(os.path.isabs, folders), key=len, reverse=True):
            text = text.replace(folder + os.sep, "")
        return text[:_LONGEST_ERROR]

    def _lanes(self, *own: Lane, options: Data | None = None) -> list[Lane]:
        """Return a job's lanes. Visitors' uploads and options may be slow, so they share few workers."""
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
        """Run a job that needs the rules, and no table."""
        lanes = self._lanes(Lane(lane), options=job.get("options"))
        return await self._run(self.pools.rule_workers, None, {"do": do, **job}, lanes)

    async def run_rules(self, do: str, match: Match, **job: Any) -> Any:
        """Run a job at a table."""
        lanes = self._lanes(Lane(match.id, 2), options=match.setup.options)
        return await self._run(self.pools.rule_workers, match, {"do": do, **job}, lanes)

    async def choose(self, match: Match, **job: Any) -> str:
        """Return a bot's action."""
        action: str = await self._run(self.pools.bot_workers, match, {"do": "choose", **job}, self._lanes())
        return action

    async def _learn(self, job: Data) -> Data:
        rules = self._rules() | {"version": job.pop("version")}
        job |= {"do": "learn", "rules": rules}
        outcome: Data = await self.pools.training_workers.run(
            job, seconds=job["seconds"] + _COMPILING_SECONDS
        )
        return outcome

    async def _run(
        self, pool: Pool, match: Match | None, job: Data, lanes: list[Lane], seconds: float = 0
    ) -> Any:
        for is_last in (False, True):
            rules = self._rules()
            try:
                if match is None:
                    return await pool.run(job | {"rules": rules}, lanes=lanes)
                # Compiling needs the opening, which otherwise goes only to a worker that asks for it.
                if job["do"] != "prepare":
                    try:
                        table = table_for_worker(match, rules, is_whole=False)
                        return await pool.run(job | {"table": table}, affinity=match.id, lanes=lanes)
                    except Failure as failure:
                        if failure.kind != "not-cached":
                            raise
                table, seconds = (
                    table_for_worker(match, rules, is_whole=True),
                    seconds + len(match.moves) / 50,
                )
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

    def build_for(self, match: Match, trained: str | None = None) -> asyncio.Task[bool]:
        """Return the task that compiles a table's rules for the search, which says whether it could.

        With the file of a `trained` bot, it compiles what such a bot needs.
        """
        key = (self.version, len(match.seats), repr(match.opening["options"]), trained)
        if key not in self._builds:
            self._builds[key] = self._tasks.start(self._compile(match, f"{trained or 'mcts'}:1"))
        return self._builds[key]

    async def _compile(self, match: Match, spec: str) -> bool:
        try:
            reason = await self._run(
                self.pools.bot_workers,
                match,
                {"do": "prepare", "spec": spec},
                [Lane("compiling")],
                _COMPILING_SECONDS,
            )
        except (Failure, Refusal) as failure:
            reason = str(failure)
        if reason is not None and not self.is_upload:
            _log.warning(
                "Bots will play %s under CPython, and so more weakly. %s", self.about["title"], reason
            )
        return reason is None


def table_for_worker(match: Match, rules: Data, *, is_whole: bool) -> Data:
    """Describe a table as `workers.state_cache` reads it: whole, or by its last few moves."""
    first = 0 if is_whole else max(0, len(match.moves) - _MOVES_SENT)
    table = {
        "id": match.id,
        "rules": rules,
        "root": match.digest_at(0),
        "first": first,
        "digest": match.digest_at(first),
        "moves": match.moves[first:],
    }
    if is_whole:
        table |= {"opening": match.opening, "options": match.setup.options, "position": match.position}
    return table
