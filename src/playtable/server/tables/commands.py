"""Deciding what comes of each request that would change a table."""

from __future__ import annotations

import dataclasses
import secrets
import time
from typing import Final

from playtable.server.refusals import AlreadyDone, Refusal
from playtable.server.socket import messages
from playtable.server.tables import remarks, seat_commands
from playtable.server.tables.match import Data, Event, Kind, Match
from playtable.server.tables.opening import new_match, new_table_id
from playtable.server.tables.table import Decision, LiveTable
from playtable.server.workers.pool import Failure

MOST_CHANGES: Final = 30_000
"""Past this many actions and undos, a table takes no more undos."""
_MOST_OF_A_KIND: Final[dict[Kind, tuple[int, str]]] = {
    "chat": (2000, "chat messages"),
    "note": (200, "notes"),
    "name": (200, "changes of name"),
    "feedback": (200, "ratings"),
    "transfer": (200, "moves to another device"),
    "claim": (200, "requests for a seat"),
    "reopen": (200, "reopened seats"),
    "abandon": (200, "offers to abandon"),
}


def url_of(table: str) -> str:
    return f"/tables/{table}"


def answer_to(event: Event) -> Data:
    """Return what a page is told of the event that its request caused, at the time or on asking again."""
    if event.kind == "fault":
        raise Refusal("fault", event.data["text"])
    if event.kind in ("join", "transfer"):
        return {"seat": event.data["seat"]}
    return {"url": url_of(event.data["table"])} if event.kind in ("rematch", "branch") else {}


def require_seat(match: Match, browser: str | None, seat: int) -> None:
    if seat not in match.seating.seats_of(browser):
        raise Refusal("forbidden", "That seat is not yours.")


def require_play(table: LiveTable, match: Match) -> None:
    if match.is_over:
        raise Refusal("over", "The game is over." if match.fault is None else "This table has stopped.")
    if table.blocker is not None:
        raise Refusal("rules", table.blocker.text)
    if table.is_behind(match):
        raise Refusal("stale", "The rules have just changed. Look again.")


def require_turn(table: LiveTable, match: Match, seat: int, version: int) -> None:
    """Refuse unless the seat faces the decision that it faced at that version, whatever others did since."""
    require_play(table, match)
    turn = match.turns[seat] if seat in match.acting else None
    if turn is None and version == match.version:
        raise Refusal("out-of-turn", "It is not your turn.")
    if turn is None or not turn.since_version <= version <= match.version:
        raise Refusal("stale", "The game has moved on since you chose that. Look again.")


async def decide(
    table: LiveTable, browser: str | None, client: str, request: messages.Change, match: Match
) -> Decision:
    """Return what a request comes to, or raise a `Refusal`."""
    if isinstance(request, messages.SeatRequest):
        require_seat(match, browser, request.seat)
    match request:
        case messages.Move():
            require_turn(table, match, request.seat, request.version)
            return await table.play(match, request.seat, request.action)
        case messages.Undo():
            return await _undo(table, match, match.seating.seats_of(browser), request.version)
        case messages.Rewind():
            return await _rewind(table, match, request.step, client)
        case messages.Rematch():
            return await _rematch(table, match, browser, client)
        case messages.Chat() | messages.Note() | messages.Feedback():
            event = await remarks.decide(table, match, browser, request)
        case _:
            event = await seat_commands.decide(table, match, browser, request)
    most, what = _MOST_OF_A_KIND.get(event.kind, (MOST_CHANGES, "such changes"))
    if match.counts[event.kind] >= most:
        raise Refusal("too-many", f"A table takes at most {most:,} {what}.")
    return Decision(event)


async def arrive(table: LiveTable, browser: str | None) -> None:
    """Note that a player who was awaited has opened the table, which may start the clock."""

    async def decide(match: Match) -> Decision:
        if not (seats := sorted(match.seating.awaited.intersection(match.seating.seats_of(browser)))):
            raise AlreadyDone()
        return Decision(Event("arrive", {"seats": seats}))

    if table.match.seating.awaited.intersection(table.match.seating.seats_of(browser)):
        await table.attempt(decide)


async def moves_in_words(table: LiveTable, match: Match, seat: int) -> list[tuple[str, str]]:
    """Return a seat's legal actions, each with its sentence."""
    require_turn(table, match, seat, match.version)
    names = [each.name for each in match.seats]
    try:
        moves: list[tuple[str, str]] = await table.game.run_rules("word_all", match, seat=seat, names=names)
    except Failure as failure:
        raise Refusal("rules", table.game.error_text(failure)) from None
    return moves


def undo_step(match: Match, own: list[int]) -> int | None:
    """Return where these seats' undo would lead, if the rules find no chance or secret in the way.

    It takes back their last action. Where they play only bots, the bots' replies go with it.
    """
    if match.is_over or match.version >= MOST_CHANGES:
        return None
    is_alone = all(seat.bot is not None or place in own for place, seat in enumerate(match.seats))
    for step in reversed(range(len(match.moves))):
        if match.moves[step].seat in own:
            return None if match.moves[step].at_random else step
        if not is_alone or not own:
            break
    return None


async def _undo(table: LiveTable, match: Match, own: list[int], version: int) -> Decision:
    require_play(table, match)
    if version != match.version:
        raise Refusal("stale", "It is too late to take that back: the game has moved on.")
    if (step := undo_step(match, own)) is None:
        raise Refusal("illegal", "You can take back only your own action, until someone else acts.")
    return Decision(Event("back", await table.game.run_rules("go_back", match, step=step, if_fair=True)))


async def _rewind(table: LiveTable, match: Match, step: int, client: str) -> Decision:
    """Go back in place, keeping the record. A game that is finished or waiting gets a branch instead."""
    if not table.is_watched:
        raise Refusal("forbidden", "A table can be rewound only under `playtable serve --watch`.")
    if step > len(match.moves):
        raise Refusal("invalid", f"There is no step {step}. The game has had {len(match.moves)} actions.")
    if match.result is not None or table.blocker is not None:
        return await _branch(table, match, step, client)
    data = await table.game.run_rules("go_back", match, step=step, if_fair=False)
    return Decision(Event("back", data | {"rewound": True, "keeps_record": step < len(match.moves)}))


async def _branch(table: LiveTable, match: Match, step: int, client: str) -> Decision:
    """Open a new table that goes on from a step of this one, under the latest rules."""
    await table.context.allow_table(client)
    version, moves = table.game.version, match.moves[:step]
    try:
        data = await table.replayed(match, moves)
    except Failure as failure:
        raise Refusal("rules", failure.trace) from None
    opening, marks = data.pop("opening"), data.pop("marks")
    if data.pop("stopped") is not None:
        raise Refusal("rules", f"The new rules allow only the first {len(marks)} actions.")
    setup = dataclasses.replace(
        match.setup,
        rules_version=version,
        opening=opening,
        standing=data,
        seats=tuple(match.seats),
        host=match.seating.host,
        invitation=secrets.token_urlsafe(16),
        at=time.time(),
        awaited=(),
        moves=[(move.seat, move.action, mark) for move, mark in zip(moves, marks, strict=True)],
    )
    branch = Match(new_table_id(), setup)
    return Decision(Event("branch", {"table": branch.id}), branch)


async def _rematch(table: LiveTable, match: Match, browser: str | None, client: str) -> Decision:
    if not match.seating.seats_of(browser):
        raise Refusal("forbidden", "Only a player can ask for a rematch.")
    if match.rematch is not None:
        raise AlreadyDone(url=url_of(match.rematch))
    if not match.is_over:
        raise Refusal("not-over", "The game is still going.")
    await table.context.allow_table(client)
    setup = match.setup
    successor = await new_match(
        table.game, match.seats, setup.options, setup.timer, table.context.settings, browser, client
    )
    return Decision(Event("rematch", {"table": successor.id}), successor)
