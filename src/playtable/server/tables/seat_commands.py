"""Deciding the requests that take, move, reopen or give up a seat, or that end a game early."""

from __future__ import annotations

import secrets
import time
from typing import Final

from playtable.server.refusals import AlreadyDone, Refusal
from playtable.server.socket import messages
from playtable.server.storage import queries
from playtable.server.tables.bot_levels import USUAL
from playtable.server.tables.match import Data, Event, Match
from playtable.server.tables.seating import Seating
from playtable.server.tables.table import LiveTable
from playtable.server.user_text import LONGEST_NAME, one_line
from playtable.server.workers.pool import Failure

_HOST_OVERDUE_SECONDS: Final = 86_400
_DEAD_LINKS: Final = {
    "used": "This private link has been used. Each works once, and the device that used it has the next.",
    "revoked": "This private link was revoked when its seat changed hands.",
}
_PEEKING: Final = (
    "That seat's secrets are not for the host or another player, so this browser cannot take it."
)


async def decide(table: LiveTable, match: Match, browser: str | None, request: messages.SeatChange) -> Event:
    """Return the event that a request comes to, or raise a `Refusal`."""
    if isinstance(request, messages.Name):
        if not (name := one_line(request.name, LONGEST_NAME)):
            raise Refusal("invalid", "A name cannot be empty.")
        return Event("name", {"seat": request.seat, "name": name})
    if isinstance(request, messages.Join):
        return await _join(table, match, browser, request)
    if match.is_over:
        raise Refusal("over", "The game is over.")
    match request:
        case messages.Claim():
            return _claim(match.seating, browser, request)
        case messages.Grant():
            return _grant(match.seating, browser, request)
        case messages.Reopen() | messages.Replace():
            return _reseat(table, match, browser, request)
        case messages.Concede():
            return await _concede(table, match, request.seat)
        case messages.Abandon():
            return _abandon(match, browser, request.agrees)


# Links


def _is_among(token: str, tokens: list[str]) -> bool:
    return any(secrets.compare_digest(token.encode(), each.encode()) for each in tokens)


def _seat_for(match: Match, browser: str | None, token: str) -> int:
    """Return the seat that a link gives this browser, or raise a `Refusal` that says why there is none."""
    seating = match.seating
    own = seating.seats_of(browser)
    linked = next((seat for seat in seating.people if _is_among(token, [seating.link_of(seat)])), None)
    if linked in own or (linked is None and own):
        raise AlreadyDone(seat=own[0] if linked is None else linked)
    if linked is None and not _is_among(token, [seating.invitation]):
        if token in seating.dead_links:
            raise Refusal(seating.dead_links[token], _DEAD_LINKS[seating.dead_links[token]])
        if token in seating.old_invitations:
            raise Refusal("revoked", "This invitation was replaced by a new one when a seat was reopened.")
        raise Refusal("forbidden", "This link is mistyped or incomplete. Ask for it again.")
    if browser is None:
        raise Refusal("forbidden", "A cookie holds your seat. Allow cookies, and open the link again.")
    if linked is not None:
        return linked
    if match.is_over:
        raise Refusal("over", "This game is over.")
    free = [place for place, seat in enumerate(seating.seats) if seat.is_open]
    if not free:
        raise Refusal("full", "All the seats are taken.")
    fair = [seat for seat in free if not seating.would_peek(browser, seat)]
    if not fair:
        raise Refusal("forbidden", _PEEKING)
    return fair[0]


async def inspect(table: LiveTable, browser: str | None, token: str) -> Data:
    """Say what joining with a link would do, so that a page can ask first."""
    match = table.match
    try:
        seat = _seat_for(match, browser, token)
    except AlreadyDone:
        return {"link": "seated"}
    except Refusal as refusal:
        claimable = [] if match.is_over else claimable_seats(match.seating, browser, token)
        names = [[seat, _holders_name(match.seating, seat)] for seat in claimable]
        return {"link": "refused", "reason": str(refusal), "claimable": names}
    if not match.seats[seat].is_open:
        return {"link": "private", "seat": seat, "name": match.seats[seat].name}
    name = await table.context.store.read(queries.name_of, str(browser))
    return {"link": "invitation", "seat": seat, "name": name or ""}


async def _join(table: LiveTable, match: Match, browser: str | None, request: messages.Join) -> Event:
    seat = _seat_for(match, browser, request.token)
    data = {"seat": seat, "browser": browser, "name": match.seats[seat].name}
    if not match.seats[seat].is_open:
        return Event("transfer", data)
    given = one_line(request.name or "", LONGEST_NAME)
    remembered = await table.context.store.read(queries.name_of, str(browser))
    name: str | None = given or remembered
    if any(name == other.name for place, other in enumerate(match.seats) if place != seat):
        if given:
            raise Refusal("invalid", f"Somebody at this table is already called {given}. Pick another name.")
        name = None
    return Event("join", data | {"name": name or data["name"], "is_named": bool(given)})


# Claims, for somebody who has lost both the cookie and the private link


def _holders_name(seating: Seating, seat: int) -> str | None:
    """Return the name of the person who has the seat, or who last had it."""
    return seating.seats[seat].name if seat in seating.people else seating.last_names.get(seat)


def claimable_seats(seating: Seating, browser: str | None, token: str = "") -> list[int]:
    """Return the seats that a browser may ask for: one that it lost or, with an invitation, anybody's."""
    if browser is None or seating.seats_of(browser):
        return []
    is_invited = _is_among(token, [seating.invitation, *seating.old_invitations])
    lost = [tenure.seat for tenure in seating.tenures_of(browser)]
    return [
        seat
        for seat in (range(len(seating.seats)) if is_invited else lost)
        if _holders_name(seating, seat) is not None
        and seat not in seating.conceded
        and not seating.would_peek(browser, seat)
        # Somebody other than the seat's own lost browser must be there to answer.
        and any(other != seating.seats[seat].browser for other in _browsers_of(seating))
    ]


def _browsers_of(seating: Seating) -> set[str | None]:
    return {seating.host, *(seat.browser for seat in seating.seats)} - {None}


def may_grant(seating: Seating, browser: str | None, seat: int) -> bool:
    """Whether a browser may answer a claim. The host and the holder may; for the host's, anybody."""
    holder = seating.seats[seat].browser
    return browser in _browsers_of(seating) and (browser in (seating.host, holder) or holder == seating.host)


def _claim(seating: Seating, browser: str | None, request: messages.Claim) -> Event:
    if request.seat not in claimable_seats(seating, browser, request.token):
        raise Refusal("forbidden", "This browser cannot ask for that seat.")
    if request.seat in seating.claims and seating.claims[request.seat].browser == browser:
        raise AlreadyDone()
    return Event("claim", {"seat": request.seat, "browser": browser})


def _grant(seating: Seating, browser: str | None, request: messages.Grant) -> Event:
    seat = next((seat for seat, claim in seating.claims.items() if claim.number == request.claim), None)
    if seat is None:
        raise Refusal("stale", "That request has been answered already.")
    if not may_grant(seating, browser, seat):
        raise Refusal("forbidden", "That request is for the host to answer.")
    if not request.is_granted:
        return Event("refuse", {"seat": seat})
    claimant = seating.claims[seat].browser
    if seating.would_peek(claimant, seat):
        raise Refusal("forbidden", "That browser has since held another seat, so it cannot have this one.")
    name = _holders_name(seating, seat)
    return Event(
        "transfer", {"seat": seat, "browser": claimant, "name": name, "by": _name_of(seating, browser)}
    )


# The host


def _name_of(seating: Seating, browser: str | None) -> str:
    return next((tenure.name for tenure in seating.tenures_of(browser)), "The host")


def manageable_seats(table: LiveTable, browser: str | None) -> list[int]:
    """Return the seats that a browser may reopen or give to a bot.

    For the host those are all but their own. Once the host has kept the table waiting for a day, the other
    players may do the same with the host's.
    """
    match, seating = table.match, table.match.seating
    own, hosts = seating.seats_of(browser), seating.seats_of(seating.host)
    if browser is None or match.is_over:
        return []
    if browser == seating.host:
        return [
            seat for seat in range(len(seating.seats)) if seat not in own and seat not in seating.conceded
        ]
    waits = [match.turns[seat].since_time for seat in hosts if seat in match.acting]
    is_overdue = waits and table.context.uptime.deadline(min(waits), _HOST_OVERDUE_SECONDS) < time.time()
    return hosts if own and is_overdue else []


def _reseat(
    table: LiveTable, match: Match, browser: str | None, request: messages.Reopen | messages.Replace
) -> Event:
    if request.seat not in manageable_seats(table, browser):
        raise Refusal("forbidden", "Only the host can do that, and only with somebody else's seat.")
    seat, data = match.seats[request.seat], {"seat": request.seat, "by": _name_of(match.seating, browser)}
    if isinstance(request, messages.Reopen):
        if seat.is_open:
            raise AlreadyDone()
        return Event("reopen", data | {"invitation": secrets.token_urlsafe(16)})
    if seat.bot is not None:
        raise AlreadyDone()
    return Event("replace", data | _bot_for(table, match, request.seat))


def _bot_for(table: LiveTable, match: Match, seat: int) -> Data:
    table.game.require_bots()
    name = match.seats[seat].name
    return {"bot": USUAL, "spec": table.context.levels[USUAL].spec, "name": f"{name} (bot)"}


# Ending early


def _early_result(outcome: str, winners: list[int]) -> Data:
    return {"outcome": outcome, "winners": winners, "scores": None, "returns": None}


async def _concede(table: LiveTable, match: Match, seat: int) -> Event:
    """End the game if that leaves one rival, or no person. Otherwise a bot plays on for the others' sake."""
    table.game.require_bots()
    seating = match.seating
    rest = [other for other in range(len(seating.seats)) if other != seat and other not in seating.conceded]
    winners = [] if len(rest) != 1 or seating.seats[rest[0]].is_open else rest
    if winners and await _is_cooperative(table, match):
        winners = []
    if winners or seating.people == [seat]:
        return Event("concede", {"seat": seat, "result": _early_result("conceded", winners)})
    return Event("concede", {"seat": seat, **_bot_for(table, match, seat)})


async def _is_cooperative(table: LiveTable, match: Match) -> bool:
    try:
        return bool(await table.game.run_rules("is_cooperative", match))
    except Failure:
        return False  # Broken rules must not keep anybody from leaving.


def _abandon(match: Match, browser: str | None, agrees: bool) -> Event:
    seating = match.seating
    own = seating.seats_of(browser)
    if not own and (seating.people or browser is None or browser != seating.host):
        raise Refusal("forbidden", "Only the players can abandon a game.")
    if (own and seating.abandoning.issuperset(own)) if agrees else not seating.abandoning:
        raise AlreadyDone()
    data: Data = {"seats": own, "agrees": agrees, "by": _name_of(seating, browser)}
    if agrees and seating.abandoning.union(own).issuperset(seating.people):
        data["result"] = _early_result("abandoned", [])
    return Event("abandon", data)
