"""Noticing that a designer has saved a game's files."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
from typing import Final

from playtable.server.games.hosted_game import HostedGame
from playtable.server.refusals import Refusal

_LOOK_SECONDS: Final = 0.25
_AUTHORED: Final = (".py", ".json", ".csv", ".tsv", ".xlsx", ".txt", ".toml", ".yaml", ".yml")

_log = logging.getLogger(__name__)


async def watch(game: HostedGame, always: bool) -> None:
    """Unless `always`, only while the rules do not load. Polling works however an editor saves."""
    tried, last = None, None
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        if not always and game.problem is None:
            continue
        before, last = last, _stamps_of(game)
        # A file that is still changing may be half written.
        if last == tried or last != before:
            continue
        was = (game.version, str(game.problem))
        with contextlib.suppress(Refusal):
            await game.load(replacing=game.version)
            tried = last
        if (game.version, str(game.problem)) == was:
            continue
        if game.problem is None:
            _log.info("Reloaded %s.", game.about["title"])
        else:
            _log.error("%s", game.problem.trace)


def _stamps_of(game: HostedGame) -> dict[str, tuple[int, int]]:
    """While the rules do not load, the mend may be in a file that they have never read."""
    files = set(game.about["files"])
    if game.problem is not None:
        for folder in {os.path.dirname(file) for file in files}:
            with contextlib.suppress(OSError):
                names = [name for name in os.listdir(folder) if name.lower().endswith(_AUTHORED)]
                files.update(os.path.join(folder, name) for name in names)
    stamps = {}
    for file in files:
        with contextlib.suppress(OSError):
            status = os.stat(file)
            stamps[file] = (status.st_mtime_ns, status.st_size)
    return stamps
