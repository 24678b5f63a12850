"""What happens at a table unasked: bots move, and time runs out. Also hints, which are a bot's work.

Every process that has a table in memory does this for it. The database lets only one of them count.
"""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import logging
import time
from typing import Final

from playtable.server.refusals import Refusal
from playtable.server.tables.bot_levels import BUILT_IN, HINTING, Level
from playtable.server.tables.commands import require_turn
from playtable.server.tables.match import Match
from playtable.server.tables.table import Decision, LiveTable
from playtable.server.workers.pool import Failure

_RETRY_SECONDS: Final = 1

_log = logging.getLogger(__name__)


async def run_bots(table: LiveTable) -> None:
    while True:
        seen = table.match
        await table.follow_edits()
        bots = [seat for seat in seen.acting if seen.seats[seat].bot is not None]
        if seen is table.match and table.blocker is None:
            will_search = not seen.is_over and any(seat.bot not in (None, "random") for seat in seen.seats)
            if will_search and table.context.settings.compile_bots:
                table.game.build_for(seen)
            if bots:
                if not await _move_bot(table, seen, bots[0]) and seen is table.match:
                    await asyncio.sleep(_RETRY_SECONDS)
                continue
        await table.change_from(seen)


async def run_clock(table: LiveTable) -> None:
    while True:
        seen = table.match
        people = [seat for seat in seen.acting if seen.seats[seat].bot is None]
        due = sorted((deadline, seat) for seat in people if (deadline := table.deadline_of(seat)) is not None)
        if due and due[0][0] <= time.time():
            if not await _time_out(table, seen, due[0][1]) and seen is table.match:
                await asyncio.sleep(_RETRY_SECONDS)
        else:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(due[0][0] - time.time() if due else None):
                    await table.change_from(seen)


def _seed_for(match: Match, seat: int) -> int:
    """Players cannot foretell it, and it tells them nothing of the game's own."""
    words = f"{match.opening['seed']} {match.version} {seat}"
    return int.from_bytes(hashlib.sha256(words.encode()).digest()[:8])


async def _time_out(table: LiveTable, seen: Match, seat: int) -> bool:
    async def decide(match: Match) -> Decision:
        require_turn(table, match, seat, seen.version)
        decision = await table.play(match, seat, None, seed=_seed_for(match, seat))
        decision.event.data["timed_out"] = True
        return decision

    return await table.attempt(decide)


async def _move_bot(table: LiveTable, seen: Match, seat: int) -> bool:
    level = table.context.levels[str(seen.seats[seat].bot)]
    action = None
    try:
        if level != BUILT_IN["random"]:
            action = await _think(table, seen, seat, level, _seed_for(seen, seat))
    except Refusal:
        return False
    except Failure as failure:
        if failure.kind == "outdated":
            return False
        if failure.kind in ("fault", "bot") or (failure.kind == "overrun" and level.seconds is None):
            await table.stop(seen, failure)
            return False
        _log.warning("A bot at table %s could not finish a search, and plays at random. %s", seen.id, failure)
    pause = _pause_before(seen, seat) * table.context.settings.bot_pause
    await asyncio.sleep(pause - max(0, time.time() - seen.updated))

    async def decide(match: Match) -> Decision:
        require_turn(table, match, seat, seen.version)
        return await table.play(match, seat, action, seed=_seed_for(seen, seat))

    return await table.attempt(decide)


def _pause_before(match: Match, seat: int) -> float:
    """As a share of the usual one. There is little to follow while several seats choose at once."""
    if len(match.acting) > 1:
        return 0.2
    return 0.7 if match.moves and match.moves[-1].seat == seat else 1


async def _think(table: LiveTable, match: Match, seat: int, level: Level, seed: int) -> str:
    compiled = table.context.settings.compile_bots and await table.game.build_for(match).is_compiled()
    # On a crowded server, a weaker move is better than a long queue.
    seconds = level.seconds and level.seconds / (1 + table.game.pools.bot_workers.backlog) ** 2
    job = {"seat": seat, "spec": level.spec, "seed": seed, "seconds": seconds, "compiled": compiled}
    return await table.game.think(match, **job)


async def hint(table: LiveTable, seat: int) -> str:
    """A search sees only samples of what the seat knows, and this one's seed is no secret either."""
    match = table.match
    require_turn(table, match, seat, match.version)
    try:
        action = await _think(table, match, seat, HINTING, len(match.moves))
    except Failure as failure:
        _log.warning("A hint at table %s failed.\n%s", match.id, failure.trace)
        raise Refusal("rules", "The bot could not find a move here.") from None
    require_turn(table, table.match, seat, match.version)
    return action
