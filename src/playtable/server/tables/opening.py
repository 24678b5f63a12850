"""Making a new table from a request, or from the one before."""

from __future__ import annotations

import collections
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Final

from playtable.engine.arguments import quoted
from playtable.errors import suggest
from playtable.server.games.hosted_game import HostedGame
from playtable.server.refusals import Refusal
from playtable.server.settings import Settings
from playtable.server.socket.messages import TableRequest
from playtable.server.tables.bot_levels import USUAL, Level
from playtable.server.tables.match import Data, Match, Setup
from playtable.server.tables.seating import Seat
from playtable.server.user_text import LONGEST_NAME, one_line
from playtable.server.workers.pool import Failure

LONGEST_TIMER: Final = 7 * 86_400


def seats_for(order: TableRequest, game: HostedGame, levels: Mapping[str, Level], browser: str) -> list[Seat]:
    """Return the seats that a request asks for, which have no roles yet."""
    counts = game.about["players"]
    players = order.players
    if players is None:
        players = len(order.seats) if order.seats else game.about["default_players"]
    if players not in counts:
        span = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        raise Refusal("invalid", f"{game.about['title']} is for {span} players, not {players}.", "players")
    kinds = order.seats or ["person", *["invited" if game.is_free_play else "bot"] * (players - 1)]
    if len(kinds) != players:
        raise Refusal(
            "invalid", f"There are {players} players, and `seats` lists {len(kinds)}. Give one each.", "seats"
        )
    seats = [_seat(kind, place, levels, browser) for place, kind in enumerate(kinds)]
    if any(seat.bot is not None for seat in seats):
        game.require_bots("seats")
    for level in (levels[seat.bot] for seat in seats if seat.bot is not None):
        if level.trained_for is not None and not level.plays(game.about["title"], players):
            title, count = level.trained_for
            raise Refusal("invalid", f"{level.label} plays only {title}, with {count} players.", "seats")
    own = [place for place, seat in enumerate(seats) if seat.browser is not None]
    if own and (name := one_line(order.name or "", LONGEST_NAME)):
        seats[own[0]] = replace(seats[own[0]], name=name)
    return _told_apart(seats)


def _seat(kind: str, place: int, levels: Mapping[str, Level], browser: str) -> Seat:
    kind = kind.strip().casefold()
    if kind in ("person", "invited"):
        return Seat("", f"Player {place + 1}", browser=browser if kind == "person" else None)
    keys = {"bot": USUAL} | {f"bot:{key}": key for key in levels}
    if kind not in keys:
        hint = suggest(kind, ["person", "invited", *keys])
        raise Refusal("invalid", f"A seat cannot be {quoted(kind)}. {hint}", "seats")
    level = levels[keys[kind]]
    return Seat("", level.label, bot=keys[kind], spec=level.spec)


def _told_apart(seats: list[Seat]) -> list[Seat]:
    totals, seen = collections.Counter(seat.name for seat in seats), collections.Counter[str]()
    for place, seat in enumerate(seats):
        seen[seat.name] += 1
        if totals[seat.name] > 1:
            seats[place] = replace(seat, name=f"{seat.name} {seen[seat.name]}")
    return seats


async def new_match(
    game: HostedGame,
    seats: Sequence[Seat],
    options: Data,
    timer: float | None,
    settings: Settings,
    host: str | None,
    lane: str,
) -> Match:
    """Set a game up. Options may be costly, so those of one `lane` are tried one at a time."""
    if timer:
        game.require_bots("timer")
    if timer and not settings.shortest_timer <= timer <= LONGEST_TIMER:
        reason = f"A timer is from {settings.shortest_timer:g} seconds to a week, not {timer:g} seconds."
        raise Refusal("invalid", reason, "timer")
    try:
        begun = await game.ask("begin", lane, players=len(seats), options=options, seed=settings.seeds())
    except Failure as failure:
        reason = game.error_text(failure)
        if failure.kind == "overrun" and options:
            reason = "With these options the game needs more time or memory than a table may have."
        raise Refusal("invalid" if failure.kind == "usage" else "rules", reason, "options") from None
    setup = Setup(
        game=game.key,
        title=game.about["title"],
        rules_version=game.version,
        options=begun["options"],
        opening=begun["opening"],
        standing=begun["standing"],
        seats=tuple(replace(seat, role=role) for seat, role in zip(seats, begun["roles"], strict=True)),
        timer=timer or None,
        host=host,
        invitation=secrets.token_urlsafe(16),
        awaited=[place for place, seat in enumerate(seats) if seat.browser not in (None, host)],
    )
    return Match(new_table_id(), setup)


def new_table_id() -> str:
    return secrets.token_hex(10)
