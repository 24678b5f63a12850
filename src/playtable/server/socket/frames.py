"""What one socket is shown of a table. Nothing else that is sent tells of the game."""

from __future__ import annotations

import time

from playtable.server.json_text import to_json
from playtable.server.socket.messages import Look
from playtable.server.socket.viewpoint import Viewpoint
from playtable.server.tables.bots_and_timers import notice_of_bots
from playtable.server.tables.commands import url_of
from playtable.server.tables.match import Data, Match
from playtable.server.tables.seat_commands import claimable_seats, manageable_seats, may_grant
from playtable.server.tables.table import LiveTable


class FrameBuilder:
    """Builds one socket's frames, each as the change from the one before."""

    def __init__(self, table: LiveTable, browser: str | None) -> None:
        self.viewpoint = Viewpoint(table, browser)
        self._table = table
        self._browser = browser
        self._talk_sent = 0
        self._seated: tuple[object, str] = (None, "")

    async def frame(self, look: Look) -> str:
        """Return the next frame as JSON. It must be sent, since later ones build on it."""
        table = self._table
        await table.follow_edits()
        match = table.match
        shown, drawn, picture, log, trouble = await self.viewpoint.update(match, look)
        drawn = drawn or {"acting": match.acting, "prompt": None, "can_undo": False, "result": None}
        seat, is_waiting = self.viewpoint.seat, table.context.store.is_failing
        deadline = table.deadline_of(seat if seat in match.acting else next(iter(match.acting), -1))
        seconds_left = None if deadline is None or is_waiting else round(max(0, deadline - time.time()), 1)
        talk = {"from": self._talk_sent, "entries": match.talk[self._talk_sent :]}
        self._talk_sent = len(match.talk)
        is_halted = match.fault is not None or (match.is_ended_early and shown == len(match.moves))
        frame = {
            "type": "frame",
            "version": match.version,
            "serial": look.serial,
            "step": len(match.moves),
            "shown": shown,
            "seat": seat,
            "mine": self.viewpoint.seats_on_offer(match),
            "acting": [] if is_halted else drawn["acting"],
            "prompt": None if is_halted else drawn["prompt"],
            "can_undo": drawn["can_undo"],
            "seconds_left": seconds_left,
            "turn_seconds": match.setup.timer,
            "log": log,
            "talk": talk,
            "result": drawn["result"] or (match.result and match.result | {"details": {}, "highlight": None}),
            "record": _record_link(match, table.is_watched),
            "rematch": match.rematch and url_of(match.rematch),
            "watching": table.is_watched,
            "is_free_play": table.game.is_free_play,
            "waiting": is_waiting,
            "blocked": table.blocker is not None,
            "bots": notice_of_bots(table, match),
            **_notices(table, match, trouble),
        }
        return f'{to_json(frame)[:-1]},{self._seating_text(match)},"picture":{picture}}}'

    def _seating_text(self, match: Match) -> str:
        """Return the frame's members about the seats, as JSON. A move seldom changes them."""
        table, browser = self._table, self._browser
        online, manageable = table.online_here | table.online_elsewhere, manageable_seats(table, browser)
        facts = (match.seating, match.feedback, match.is_over, online, manageable)
        if facts != self._seated[0]:
            self._seated = facts, to_json(self._seating(match, online, manageable))[1:-1]
        return self._seated[1]

    def _seating(self, match: Match, online: set[int], manageable: list[int]) -> Data:
        browser, seating = self._browser, match.seating
        own = seating.seats_of(browser)
        is_host = browser is not None and browser == seating.host
        is_inviting = (own or is_host) and not seating.is_full and not match.is_over
        tenures = seating.tenures_of(browser)
        return {
            "seats": [
                {
                    "name": each.name,
                    "role": each.role,
                    "kind": "person" if each.bot is None else "bot",
                    "open": each.is_open,
                    "online": each.bot is not None or place in online,
                }
                for place, each in enumerate(seating.seats)
            ],
            "invitation": f"{url_of(match.id)}#seat={seating.invitation}" if is_inviting else None,
            "rated": any((tenure.seat, tenure.number) in match.feedback for tenure in tenures),
            "seating": {
                "own": own,
                "lost": tenures[0].seat if tenures and not own else None,
                "may_claim": not match.is_over and bool(tenures) and bool(claimable_seats(seating, browser)),
                "host": next(iter(seating.seats_of(seating.host)), None),
                "manageable": manageable,
                "awaited": sorted(seating.awaited),
                "conceded": seating.conceded,
                "abandoning": sorted(seating.abandoning),
                "claims": [
                    {
                        "number": claim.number,
                        "name": seating.seats[seat].name
                        if seat in seating.people
                        else seating.last_names[seat],
                        "is_mine": claim.browser == browser,
                        "may_grant": may_grant(seating, browser, seat),
                    }
                    for seat, claim in seating.claims.items()
                    if not match.is_over
                ],
            },
        }


def _notices(table: LiveTable, match: Match, trouble: str | None) -> Data:
    """Return the `fault` that has stopped play, and the `notice` of anything else about the rules."""
    blocker, fault = table.blocker, match.fault and match.fault["text"]
    notice, kind = None, None
    if blocker is not None:
        notice, kind = blocker.text, "error" if blocker.is_error else "waiting"
    elif trouble is not None:
        notice, kind = trouble, "error"
    if notice is not None and not table.is_watched and match.result is None:
        return {"fault": fault or notice, "notice": None, "notice_kind": kind, "playable": None}
    is_edited = match.rules_version != table.game.version and table.game.is_hosts_own
    if notice is None and match.result is not None and table.is_watched and is_edited:
        notice, kind = "This game ended before the last edit, and keeps its result.", "success"
    if notice is None and not match.is_over:
        if table.is_watched and match.is_reloaded:
            notice, kind = "The rules were reloaded, and the game goes on under them.", "success"
        elif is_edited and not table.is_watched:
            notice, kind = (
                "The rules have been edited since the last move. Play goes on under the new ones.",
                "waiting",
            )
    return {"fault": fault, "notice": notice, "notice_kind": kind, "playable": blocker and blocker.playable}


def _record_link(match: Match, is_watched: bool) -> str | None:
    """Return the address of the record or, for a designer, of the longest that the table has had."""
    link = f"{url_of(match.id)}/record"
    if match.is_over or not is_watched:
        return link if match.is_over else None
    length, number = max(
        ((len(kept["actions"]), at) for at, kept in enumerate(match.kept, 1)), default=(-1, 0)
    )
    return f"{link}?kept={number}" if length >= len(match.moves) else link
