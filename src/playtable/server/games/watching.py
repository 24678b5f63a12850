"""Reloading a game when its author saves one of its files."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
from typing import Final

import watchfiles

from playtable.server.games.hosted_game import HostedGame
from playtable.server.refusals import Refusal
from playtable.server.workers.pool import Failure

_QUIET_MS: Final = 120
"""A file that changed more recently than this may be half written."""
_AUTHORED: Final = (".py", ".json", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".txt", ".toml", ".yaml", ".yml")

_POLL_SECONDS: Final = {True: 3, False: 60}
"""How often a published sheet is fetched, with `--watch` and without."""

_log = logging.getLogger(__name__)


async def watch(game: HostedGame, always: bool) -> None:
    """Reload the game on each save or, unless `always`, only while its rules do not load."""

    def matters(_change: watchfiles.Change, path: str) -> bool:
        # While the rules do not load, the mend may be in a file that they have never read.
        if game.problem is not None and path.lower().endswith(_AUTHORED):
            return True
        return (always or game.problem is not None) and path in _files_of(game)

    while True:
        # Folders are watched, since many editors save by replacing the file.
        folders = _folders_of(game)
        is_first = True
        async for changes in watchfiles.awatch(
            *folders,
            watch_filter=matters,
            recursive=False,
            step=_QUIET_MS,
            rust_timeout=500,
            yield_on_timeout=True,
        ):
            # A save may have come between the last load and the start of this watch.
            if changes or (is_first and always):
                await _reload(game)
            is_first = False
            if _folders_of(game) != folders:
                break


async def poll(game: HostedGame, is_watched: bool) -> None:
    """Reload a game that has published sheets now and then, and say when one cannot be fetched.

    Unless the game `is_watched`, a mistake in a sheet stops no table, since its author may be in mid-edit.
    """
    told: dict[str, str | None] = {}
    mistake = None
    while True:
        for address, failure in game.about["addresses"].items():
            if failure is not None and told.get(address) is None:
                _log.warning("%s: %s Tables go on with its last copy.", address, failure)
            told[address] = failure
        await asyncio.sleep(_POLL_SECONDS[is_watched])
        try:
            if game.about["addresses"]:
                await _reload(game, keeps_last=not is_watched)
            mistake = None
        except Failure as error:
            if mistake != (mistake := error.trace):
                _log.warning("%s\nTables go on with the last cards that loaded.", mistake)


def _files_of(game: HostedGame) -> set[str]:
    return {os.path.realpath(file) for file in game.about["files"]}


def _folders_of(game: HostedGame) -> set[str]:
    """Return the folders of the game's files. For one that is missing, the nearest that holds it."""
    folders = set()
    for path in _files_of(game):
        while not os.path.isdir(path):
            path = os.path.dirname(path)
        folders.add(path)
    return folders


async def _reload(game: HostedGame, *, keeps_last: bool = False) -> None:
    before = (game.version, str(game.problem))
    with contextlib.suppress(Refusal):
        await game.load(replacing=game.version, keeps_last=keeps_last)
    if (game.version, str(game.problem)) == before:
        return
    if game.problem is None:
        _log.info("Reloaded %s.", game.about["title"])
    else:
        _log.error("%s", game.problem.trace)
