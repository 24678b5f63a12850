"""Deciding the requests that add words to a table: chat, notes for the designer, and ratings."""

from __future__ import annotations

from playtable.server.refusals import Refusal
from playtable.server.socket import messages
from playtable.server.tables.match import Event, Match
from playtable.server.tables.seating import Tenure
from playtable.server.tables.table import LiveTable
from playtable.server.user_text import LONGEST_CHAT, one_line, showable
from playtable.server.workers.pool import Failure


async def decide(table: LiveTable, match: Match, browser: str | None, request: messages.Remark) -> Event:
    """Return the event that a request comes to, or raise a `Refusal`."""
    tenure = next((each for each in match.seating.tenures_of(browser) if each.seat == request.seat), None)
    if tenure is None:
        raise Refusal("forbidden", "That seat is not yours.")
    match request:
        case messages.Chat():
            if not (text := one_line(request.text, LONGEST_CHAT)):
                raise Refusal("invalid", "A message cannot be empty.")
            return Event("chat", {"seat": tenure.seat, "name": tenure.name, "text": text})
        case messages.Note():
            return await _note(table, match, request)
        case messages.Feedback():
            return _feedback(match, tenure, request)


async def _note(table: LiveTable, match: Match, request: messages.Note) -> Event:
    if not (text := showable(request.text)):
        raise Refusal("invalid", "A note cannot be empty.")
    # An undo may have come while the note was being written.
    step = min(request.step, len(match.moves))
    try:
        situation = await table.game.run_rules("situation", match, seat=request.seat, step=step)
    except Failure:
        situation = {"position": "", "before": [], "prompt": None}  # A note on broken rules is still wanted.
    data = {"seat": request.seat, "step": step, "text": text, "rules_version": match.rules_version}
    return Event("note", data | situation)


def _feedback(match: Match, tenure: Tenure, request: messages.Feedback) -> Event:
    if match.result is None and tenure not in match.seating.departed.values():
        raise Refusal("not-over", "A game can be rated once it is over.")
    comment = showable(request.comment)
    if request.rating is None and not comment:
        raise Refusal("invalid", "Give a rating from 1 to 5, or a comment.")
    data = {
        "seat": tenure.seat,
        "rating": request.rating,
        "comment": comment,
        "rules_version": match.rules_version,
    }
    return Event("feedback", data | ({"tenure": tenure.number} if tenure.number else {}))
