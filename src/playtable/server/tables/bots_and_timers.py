"""What happens at a table unasked: bots move, and time runs out. Also hints, which are a bot's work.

Every process that has a table in memory does this for it. The database lets only one of them count.
"""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import logging
import math
import time
from typing import Final

from playtable.server.refusals import Refusal
from playtable.server.tables.bot_levels import BUILT_IN, HINTING, USUAL, Level
from playtable.server.tables.commands import require_turn
from playtable.server.tables.match import Data, Match
from playtable.server.tables.table import Decision, LiveTable
from playtable.server.workers.pool import Failure

_RETRY_SECONDS: Final = 1
_QUIET_WAIT_SECONDS: Final = 2
_COMPILING: Final = "The bots are getting ready for these rules. That takes a little while, the first time."
_UNCOMPILED: Final = "The bots play below their level, since these rules could not be compiled."
_LEARNING: Final = "The hard bot is still learning this game, and is weak until it has."
_HURRIED: Final = "The bots play below their level, since the server is busy."

_log = logging.getLogger(__name__)


async def run_bots(table: LiveTable) -> None:
    while True:
        seen = table.match
        await table.follow_edits()
        bots = [seat for seat in seen.acting if seen.seats[seat].bot is not None]
        if seen is table.match and table.blocker is None:
            will_search = not seen.is_over and any(seat.bot not in (None, "random") for seat in seen.seats)
            if will_search and table.context.settings.compile_bots:
                _get_ready(table, seen)
            if bots:
                if not await _move_bot(table, seen, bots[0]) and seen is table.match:
                    await asyncio.sleep(_RETRY_SECONDS)
                continue
        await table.change_from(seen)


def _get_ready(table: LiveTable, match: Match) -> None:
    """Compile for a table's bots and, if one of them is the hard one, set it learning."""
    game, build = table.game, table.game.build_for(match)
    if _may_learn(match) and build.done() and not build.cancelled() and build.result():
        game.training.start(game.version, len(match.seats))


def _may_learn(match: Match) -> bool:
    return not match.setup.options and any(seat.bot == "hard" for seat in match.seats)


def notice_of_bots(table: LiveTable, match: Match) -> str | None:
    """Return why a table's bots are slow, or weaker than their level."""
    is_learning = table.game.training.is_learning(len(match.seats)) and _may_learn(match)
    return None if match.is_over else table.bot_notice or (_LEARNING if is_learning else None)


def _at_its_best(table: LiveTable, match: Match, level: Level) -> Level:
    """Return a level as a trained bot plays it, if there is one for that level at the table."""
    game, players = table.game, len(match.seats)
    if level == BUILT_IN[USUAL] and game.bundled_bot:
        return level.by_network(game.bundled_bot)
    if level not in (BUILT_IN["hard"], HINTING):
        return level
    offered = (each for each in table.context.levels.values() if each.plays(game.about["title"], players))
    file = next((each.file for each in offered if each.file), None) if level == HINTING else None
    file = file or game.bundled_bot
    file = file or (None if match.setup.options else game.training.best(game.version, players))
    return level if file is None else level.by_network(file)


async def run_clock(table: LiveTable) -> None:
    while True:
        seen = table.match
        people = [seat for seat in seen.acting if seen.seats[seat].bot is None]
        due = sorted((deadline, seat) for seat in people if (deadline := table.deadline_of(seat)) is not None)
        if due:
            await table.context.uptime.quicken()
        if due and due[0][0] <= time.time():
            if not await _time_out(table, seen, due[0][1]) and seen is table.match:
                await asyncio.sleep(_RETRY_SECONDS)
        else:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(due[0][0] - time.time() if due else None):
                    await table.change_from(seen)


def _seed_for(match: Match, seat: int) -> int:
    """Return a seed that players cannot foretell, and that tells them nothing of the game's own."""
    words = f"{match.opening['seed']} {match.version} {seat}"
    return int.from_bytes(hashlib.sha256(words.encode()).digest()[:8])


async def _time_out(table: LiveTable, seen: Match, seat: int) -> bool:
    async def decide(match: Match) -> Decision:
        require_turn(table, match, seat, seen.version)
        # The time may only seem to have passed, in an outage that has just ended.
        await table.context.uptime.beat()
        if match.seats[seat].bot is not None or (table.deadline_of(seat) or math.inf) > time.time():
            raise Refusal("stale", "There is time left.")
        return await table.play(match, seat, None, _seed_for(match, seat), "timed_out")

    return await table.attempt(decide)


async def _move_bot(table: LiveTable, seen: Match, seat: int) -> bool:
    level = table.context.levels[str(seen.seats[seat].bot)]
    action, why = None, ""
    try:
        if level != BUILT_IN["random"]:
            action = await _choose(table, seen, seat, level, _seed_for(seen, seat))
    except Refusal:
        return False
    except Failure as failure:
        if failure.kind == "outdated":
            return False
        if failure.kind in ("fault", "bot") or (failure.kind == "overrun" and level.seconds is None):
            await table.stop(seen, failure)
            return False
        _log.warning("A bot at table %s could not finish a search, and plays at random. %s", seen.id, failure)
        why = "bot_failed"
    pause = _pause_before(seen, seat) * table.context.settings.bot_pause
    await asyncio.sleep(pause - max(0, time.time() - seen.updated))

    async def decide(match: Match) -> Decision:
        require_turn(table, match, seat, seen.version)
        if match.seats[seat].bot is None:
            raise Refusal("stale", "The seat has changed hands.")
        return await table.play(match, seat, action, _seed_for(seen, seat), why)

    return await table.attempt(decide)


def _pause_before(match: Match, seat: int) -> float:
    """Return a share of the usual pause. There is little to follow while several seats choose at once."""
    if len(match.acting) > 1:
        return 0.2
    return 0.7 if match.moves and match.moves[-1].seat == seat else 1


def _tell(table: LiveTable, notice: str | None) -> None:
    if notice != table.bot_notice:
        table.bot_notice = notice
        table.notify()


async def _is_compiled(table: LiveTable, match: Match, level: Level) -> bool:
    """Wait for the rules to be compiled, unless the level is as strong without."""
    build = table.game.build_for(match, level.file)
    if level != BUILT_IN["easy"] and not build.done():
        await asyncio.wait([build], timeout=_QUIET_WAIT_SECONDS)
        if not build.done():
            _tell(table, _COMPILING)
            await asyncio.wait([build])
            _tell(table, None)
    return build.done() and not build.cancelled() and build.result()


async def _choose(table: LiveTable, match: Match, seat: int, level: Level, seed: int) -> str:
    may_compile, is_hint = table.context.settings.compile_bots, level == HINTING
    best = _at_its_best(table, match, level)
    # A trained bot that cannot be got ready, as after the rules have changed, leaves it to the search.
    level = best if best == level or not may_compile or await _is_compiled(table, match, best) else level
    compiled = may_compile and await _is_compiled(table, match, level)
    # On a crowded server, a weaker move is better than a long queue.
    haste = (1 + table.game.pools.bot_workers.backlog) ** 2
    seconds = level.seconds and level.seconds / haste

    async def choose(compiled: bool) -> str:
        job = {"seat": seat, "spec": level.spec, "seed": seed, "seconds": seconds, "compiled": compiled}
        return await table.game.choose(match, **job)

    try:
        action = await choose(compiled)
    except Failure as failure:
        if not compiled or seconds is None or failure.kind not in ("overrun", "diverged"):
            raise
        _log.warning("A compiled search at table %s failed, and is made under CPython. %s", match.id, failure)
        compiled = False
        action = await choose(compiled)
    if level != BUILT_IN["easy"] and not is_hint and seconds is not None:
        _tell(table, _UNCOMPILED if may_compile and not compiled else _HURRIED if haste >= 2 else None)
    return action


async def hint(table: LiveTable, seat: int) -> Data:
    """Return a good `action`, and its `sentence`. The search sees only samples of what the seat knows."""
    match = table.match
    table.game.require_bots()
    require_turn(table, match, seat, match.version)
    names = [each.name for each in match.seats]
    try:
        action = await _choose(table, match, seat, HINTING, len(match.moves))
        sentence = await table.game.run_rules("word", match, seat=seat, action=action, names=names)
    except Failure as failure:
        _log.warning("A hint at table %s failed.\n%s", match.id, failure.trace)
        raise Refusal("rules", "The bot could not find a move here.") from None
    require_turn(table, table.match, seat, match.version)
    return {"action": action, "sentence": sentence}
