"""Deciding what comes of each request that would change a table."""

from __future__ import annotations

import secrets
from typing import Final

from playtable.server.refusals import Refusal
from playtable.server.socket import messages
from playtable.server.storage import queries
from playtable.server.tables.match import Data, Event, Match
from playtable.server.tables.opening import new_match
from playtable.server.tables.table import Decision, LiveTable
from playtable.server.user_text import LONGEST_NAME, one_line, showable

MOST_CHANGES: Final = 30_000
"""Past this many actions and undos, a table takes no more undos."""
MOST_ASIDES: Final = 200


def url_of(table: str) -> str:
    return f"/tables/{table}"


def answer_to(event: Event) -> Data:
    """What a page is told of the event that its request caused, at the time or on asking again."""
    if event.kind == "fault":
        raise Refusal("fault", event.data["text"])
    if event.kind == "join":
        return {"seat": event.data["seat"]}
    return {"url": url_of(event.data["table"])} if event.kind == "rematch" else {}


class AlreadyDone(Refusal):
    """What was asked for is so already. `answer` says so to the page."""

    def __init__(self, **answer: object) -> None:
        super().__init__("settled", "There is nothing to do.")
        self.answer = answer


def require_seat(match: Match, browser: str | None, seat: int) -> None:
    if seat not in match.seats_of(browser):
        raise Refusal("forbidden", "That seat is not yours.")


def require_play(table: LiveTable, match: Match) -> None:
    if match.is_over:
        raise Refusal("over", "The game is over." if match.fault is None else "This table has stopped.")
    if table.blocker is not None:
        raise Refusal("rules", table.blocker)
    if table.is_behind(match):
        raise Refusal("stale", "The rules have just changed. Look again.")


def require_turn(table: LiveTable, match: Match, seat: int, version: int) -> None:
    """The seat must face the decision that it faced at that version, whatever others have done since."""
    require_play(table, match)
    turn = match.turns[seat] if seat in match.acting else None
    if turn is None and version == match.version:
        raise Refusal("out-of-turn", "It is not your turn.")
    if turn is None or not turn.since_version <= version <= match.version:
        raise Refusal("stale", "The game has moved on since you chose that. Look again.")


async def decide(
    table: LiveTable, browser: str | None, client: str, request: messages.Change, match: Match
) -> Decision:
    if isinstance(request, messages.SeatRequest):
        require_seat(match, browser, request.seat)
    if isinstance(request, messages.Name | messages.Feedback) and match.asides >= MOST_ASIDES:
        raise Refusal("too-many", f"A table takes at most {MOST_ASIDES} changes of name or rating.")
    match request:
        case messages.Move():
            require_turn(table, match, request.seat, request.version)
            return await table.play(match, request.seat, request.action)
        case messages.Undo():
            return await _undo(table, match, match.seats_of(browser), request.version)
        case messages.Rewind():
            return await _rewind(table, match, request.step)
        case messages.Join():
            return await _join(table, match, browser, request.token)
        case messages.Rematch():
            return await _rematch(table, match, browser, client)
        case messages.Name():
            if not (name := one_line(request.name, LONGEST_NAME)):
                raise Refusal("invalid", "A name cannot be empty.")
            return Decision(Event("name", {"seat": request.seat, "name": name}))
        case messages.Feedback():
            return _feedback(match, request)


def undo_step(match: Match, own: list[int]) -> int | None:
    """Where these seats' undo would lead, if the rules find no chance or secret in the way.

    It takes back their last action. Where they play only bots, the bots' replies go with it.
    """
    if match.is_over or match.version >= MOST_CHANGES:
        return None
    is_alone = all(seat.bot is not None or place in own for place, seat in enumerate(match.seats))
    for step in reversed(range(len(match.moves))):
        if match.moves[step].seat in own:
            return None if match.moves[step].timed_out else step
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


async def _rewind(table: LiveTable, match: Match, step: int) -> Decision:
    if not table.is_watched:
        raise Refusal("forbidden", "A table can be rewound only under `playtable serve --watch`.")
    if step > len(match.moves):
        raise Refusal("invalid", f"There is no step {step}. The game has had {len(match.moves)} actions.")
    data = await table.game.run_rules("go_back", match, step=step, if_fair=False)
    return Decision(Event("back", data | {"rewound": True}))


async def _join(table: LiveTable, match: Match, browser: str | None, token: str) -> Decision:
    if own := match.seats_of(browser):
        raise AlreadyDone(seat=own[0])
    if not secrets.compare_digest(token.encode(), match.setup.invitation.encode()):
        raise Refusal("forbidden", "This invitation is not complete. Ask for the link again.")
    if browser is None:
        raise Refusal("forbidden", "A cookie holds your seat. Allow cookies, and open the link again.")
    free = [place for place, seat in enumerate(match.seats) if seat.is_open]
    if not free:
        raise Refusal("full", "All the seats are taken, but you can watch.")
    name = await table.context.store.read(queries.name_of, browser)
    if name is None or any(name == seat.name for seat in match.seats):
        name = match.seats[free[0]].name
    return Decision(Event("join", {"seat": free[0], "browser": browser, "name": name}))


async def _rematch(table: LiveTable, match: Match, browser: str | None, client: str) -> Decision:
    if not match.seats_of(browser):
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


def _feedback(match: Match, request: messages.Feedback) -> Decision:
    if match.result is None:
        raise Refusal("not-over", "A game can be rated once it is over.")
    comment = showable(request.comment)
    if request.rating is None and not comment:
        raise Refusal("invalid", "Give a rating from 1 to 5, or a comment.")
    data = {"seat": request.seat, "rating": request.rating, "comment": comment}
    return Decision(Event("feedback", data | {"rules_version": match.rules_version}))
