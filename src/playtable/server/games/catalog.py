"""The games on offer: bundled ones, the host's own files, and uploads."""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import io
import os
import re
import shutil
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Final

from cachetools import LRUCache

from playtable.bagel.limits import FILE_BYTES
from playtable.compiler import cache
from playtable.engine.arguments import quoted
from playtable.errors import PlaytableError, UsageError, suggest
from playtable.files import write_atomically
from playtable.games import BUNDLED
from playtable.rules.sheets.addresses import is_address
from playtable.rules.sheets.grids import ZIP
from playtable.rules.sheets.sheet import is_sheet
from playtable.server.games.hosted_game import HostedGame, Pools
from playtable.server.games.identity import GameIdentity
from playtable.server.refusals import Refusal
from playtable.server.settings import Settings
from playtable.server.storage import queries, schema
from playtable.server.storage.store import Store
from playtable.server.tables.match import Data
from playtable.server.workers.pool import Caps, Pool

_UPLOAD_KEY: Final = re.compile("upload-[0-9a-f]{24}")
_MOST_UPLOADS_IN_MEMORY: Final = 200
_MOST_UPLOADS_LISTED: Final = 12
_LOWEST_PRIORITY: Final = 19


class Catalog:
    """The games that a server offers, and the worker pools that run them."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        self._all_pools: list[Pool] = []
        self.games: dict[str, HostedGame] = {}
        """Those that everybody is offered."""
        self._uploads = LRUCache[str, HostedGame](_MOST_UPLOADS_IN_MEMORY)
        limits = settings.limits
        self._trusted_pools = self._new_pools(Caps(limits.rules_seconds, limits.rules_megabytes), 5)
        self._upload_pools = self._new_pools(Caps(limits.upload_seconds, limits.upload_megabytes, 5), 10)

    def _new_pools(self, rule_workers: Caps, niceness_of_bots: int) -> Pools:
        limits = self._settings.limits
        cores = min(max(2, os.cpu_count() or 1), 8)
        bot_workers = Caps(limits.bot_seconds, limits.bot_megabytes, niceness_of_bots)
        pools = Pools(
            Pool(rule_workers, self._settings.workers or min(cores, 4), cores + 4),
            Pool(bot_workers, 1, cores + 2),
            Pool(Caps(limits.bot_seconds, limits.bot_megabytes, _LOWEST_PRIORITY), 1, 1),
        )
        self._all_pools += pools
        return pools

    async def load_games(self) -> None:
        """Load the host's own files now, so that a mistake in one is told at once."""
        self._trusted_pools.rule_workers.warm()
        for given in dict.fromkeys(self._settings.games or BUNDLED):
            name = given.strip().casefold().replace("_", "-").replace(" ", "-")
            if name in BUNDLED:
                game = HostedGame(name, name, self._trusted_pools)
            else:
                game = HostedGame(
                    "",
                    _reference_to(given),
                    self._trusted_pools,
                    training_seconds=self._settings.training_seconds,
                )
                await game.load(replacing=None)
                if game.problem is not None:
                    raise (UsageError if game.problem.kind == "usage" else PlaytableError)(game.problem.trace)
                game.key = game.about["name"]
            while self.games.setdefault(game.key, game) is not game:
                game.key += "-2"

    async def find(self, key: str) -> HostedGame:
        game = self.games.get(key) or self._uploads.get(key)
        is_unpacked = game is not None and os.path.exists(game.reference)
        may_be_stored = not is_unpacked and self._settings.uploads and _UPLOAD_KEY.fullmatch(key)
        if may_be_stored and (upload := await self._store.read(queries.upload_of, key)) is not None:
            game = self._uploads.setdefault(key, await self._unpack(key, *upload))
        if game is None:
            raise Refusal("not-found", f"This server has no game {quoted(key)}. {suggest(key, self.games)}")
        return await game.ready()

    def key_for(self, summary: Data) -> str | None:
        """Return the key of the game that a stored table is of, or None if that is not on offer."""
        reference = summary["reference"]
        if _UPLOAD_KEY.fullmatch(summary["game"]):
            return str(summary["game"]) if self._settings.uploads else None
        if reference in BUNDLED:
            return next((key for key, game in self.games.items() if game.reference == reference), None)
        own = [game for game in self.games.values() if game.is_hosts_own]
        for game in sorted(own, key=lambda game: game.about["reference"] != reference):
            # Edits under --watch must not reach the tables of a copy of the project.
            version = None if self._settings.watch else game.version
            if GameIdentity(game.about["name"], game.about["reference"], version).has(summary):
                return game.key
        return None

    async def offered_to(self, browser: str) -> list[HostedGame]:
        own = await self._store.read(queries.uploads_of, browser, _MOST_UPLOADS_LISTED)

        async def if_loadable(key: str) -> HostedGame | None:
            with contextlib.suppress(Refusal):
                return await self.find(key)
            return None

        return [game for game in await asyncio.gather(*map(if_loadable, [*own, *self.games])) if game]

    async def upload(self, browser: str, files: Sequence[tuple[str, bytes]]) -> HostedGame:
        """Take a JSON game, with any sheets that it names."""
        if not self._settings.uploads:
            raise Refusal("forbidden", "This server does not take uploads.")
        if sum(len(content) for _, content in files) > FILE_BYTES:
            raise Refusal("too-large", f"The file is over the limit of {FILE_BYTES // 10**6} MB for a game.")
        named = [(re.split(r"[\\/]", name)[-1], content) for name, content in files]
        sheets = {name: content for name, content in named if len(named) > 1 and _is_sheet_name(name)}
        others = [each for each in named if each[0] not in sheets]
        if len(others) != 1:
            raise Refusal("invalid", "Choose one JSON file, with any sheets that it names.")
        (stem, suffix), content = os.path.splitext(others[0][0]), others[0][1]
        if suffix.lower() == ".py":
            raise Refusal(
                "invalid", "Only JSON can be uploaded. For Python rules, run: playtable serve rules.py"
            )
        if await self._store.read(queries.count_today, schema.uploads) >= self._settings.limits.uploads_a_day:
            raise Refusal("full", "This server has taken all the uploads that it takes in a day.")
        name = ("-".join(re.findall("[A-Za-z0-9]+", stem))[:60] or "game") + ".json"
        if sheets or content.startswith(ZIP):
            content = _zipped({**sheets, name: content})
        key = "upload-" + hashlib.sha256(f"{browser} {name} ".encode() + content).hexdigest()[:24]
        game = await self._unpack(key, name, content)
        try:
            await game.ready()
        except Refusal:
            shutil.rmtree(os.path.dirname(game.reference), ignore_errors=True)
            raise
        await self._store.write(queries.add_upload, key, browser, name, content)
        return self._uploads.setdefault(key, game)

    async def _unpack(self, key: str, name: str, content: bytes) -> HostedGame:
        """Write an upload to a file for workers to load. The database has the copy that counts."""
        path = cache.folder().parent.resolve() / "uploads" / key / name
        try:
            await asyncio.to_thread(_write, path, content)
        except OSError as error:
            raise Refusal(
                "unavailable", f"The server cannot write the game's file: {error.strerror}."
            ) from None
        seconds = self._settings.training_seconds if self._settings.train_uploads else 0
        return HostedGame(key, str(path), self._upload_pools, is_upload=True, training_seconds=seconds)

    def trim(self) -> None:
        for pool in self._all_pools:
            pool.trim(stay_warm=pool is self._trusted_pools.rule_workers)

    async def close(self) -> None:
        await asyncio.gather(*(pool.close() for pool in self._all_pools))


def _reference_to(given: str) -> str:
    is_file = re.search(r"\.(json|py(:\w*)?)$", given, re.IGNORECASE) and not is_address(given)
    return os.path.realpath(os.path.expanduser(given)) if is_file else given


def _is_sheet_name(name: str) -> bool:
    return (
        is_sheet(name)
        and len(name.encode(errors="replace")) <= 200
        and name.isprintable()
        and ":" not in name
    )


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """Return several files as one upload. The same files always give the same bytes."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return packed.getvalue()


def _write(path: Path, content: bytes) -> None:
    """Write an upload's files. The game comes last, so that once it is there its sheets are too."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if content.startswith(ZIP):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in filter(_is_sheet_name, archive.namelist()):
                write_atomically(path.with_name(name), archive.read(name), private=True)
            content = archive.read(path.name)
    write_atomically(path, content, private=True)
