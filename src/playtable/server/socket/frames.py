"""What one socket is shown of a table. Nothing else that is sent tells of the game."""

from __future__ import annotations

import json
import time

from playtable.server.socket.messages import Look
from playtable.server.tables.commands import undo_step, url_of
from playtable.server.tables.match import Data, Match
from playtable.server.tables.table import LiveTable
from playtable.server.workers.pool import Failure


class FrameBuilder:
    def __init__(self, table: LiveTable, browser: str | None) -> None:
        self._table = table
        self._browser = browser
        self._seat: int | None = None
        self._log: list[Data] = []
        self._picture: str | None = None
        """The last that could be drawn, as JSON."""

    async def frame(self, look: Look) -> str:
        """As JSON."""
        rest = json.dumps(await self._all_but_picture(look), separators=(",", ":"))
        return f'{rest[:-1]},"picture":{self._picture or "null"}}}'

    async def _all_but_picture(self, look: Look) -> Data:
        table = self._table
        await table.follow_edits()
        match = table.match
        own = match.seats_of(self._browser)
        mine = list(range(len(match.seats))) if table.is_watched else own
        seat = self._seat_for(match, look, own, mine)
        if seat != self._seat:
            self._seat, self._log, self._picture = seat, [], None
        last = len(match.moves)
        shown = last if look.step is None or not (match.is_over or table.is_watched) else min(look.step, last)
        drawn, trouble = await self._drawn(match, look, shown, own)
        drawn = drawn or _without_rules(match)
        self._picture = drawn["picture"] or self._picture
        blocker, fault = table.blocker, match.fault and match.fault["text"]
        deadline = table.deadline_of(seat if seat in match.acting else next(iter(match.acting), -1))
        online = table.online_here | table.online_elsewhere
        is_host = self._browser is not None and self._browser == match.setup.host
        is_inviting = (own or is_host) and not match.is_full and not match.is_over
        return {
            "type": "frame",
            "version": match.version,
            "serial": look.serial,
            "step": last,
            "shown": shown,
            "seat": seat,
            "mine": mine,
            "acting": [] if fault else drawn["acting"],
            "seats": [
                {
                    "name": each.name,
                    "role": each.role,
                    "kind": "person" if each.bot is None else "bot",
                    "open": each.is_open,
                    "online": each.bot is not None or place in online,
                }
                for place, each in enumerate(match.seats)
            ],
            "invitation": f"{url_of(match.id)}#seat={match.setup.invitation}" if is_inviting else None,
            "prompt": drawn["prompt"],
            "can_undo": drawn["can_undo"],
            "seconds_left": None if deadline is None else round(max(0, deadline - time.time()), 1),
            "turn_seconds": match.setup.timer,
            "log": self._news_in(_with_timeouts(drawn["log"], match) if "log" in drawn else self._log),
            "result": drawn["result"],
            "record": _record_link(match, table.is_watched),
            "rematch": match.rematch and url_of(match.rematch),
            "rated": any(place in match.feedback for place in own),
            "fault": fault or (None if table.is_watched else blocker or trouble),
            "watching": table.is_watched,
            "notice": blocker or trouble or match.notice if table.is_watched else None,
        }

    def _seat_for(self, match: Match, look: Look, own: list[int], mine: list[int]) -> int | None:
        if look.seat in mine:
            return look.seat
        kept = [self._seat] if self._seat in own else []
        acting = [seat for seat in [*kept, *match.acting] if seat in own and seat in match.acting]
        return next(iter([*acting, *kept, *own]), None)

    async def _drawn(
        self, match: Match, look: Look, shown: int, own: list[int]
    ) -> tuple[Data | None, str | None]:
        """What the rules make of a look, or else why they cannot."""
        table = self._table
        if table.blocker is not None:
            return None, None
        is_own = self._seat in own
        is_live = shown == len(match.moves) and match.fault is None and (is_own or self._seat is None)
        back_to = undo_step(match, own) if is_live and is_own else None
        plain: Data = {
            "seat": self._seat,
            "names": [seat.name for seat in match.seats],
            "live": is_live,
            "is_shared": len(own) > 1,
            "undone": 0 if back_to is None else shown - back_to,
        }
        sized = plain | {"compact": look.compact, "room": look.room}
        asked = sized | {name: notes for name in ("selection", "memory") if (notes := getattr(look, name))}
        failures: list[Failure] = []
        # Anyone can send any look, so only a player's plainest one can stop the table.
        for how in [asked, plain] if asked == sized else [asked, sized, plain]:
            try:
                drawn = await self._draw(match, shown, how)
            except Failure as failure:
                if table.is_blocker(match, failure):
                    return None, None
                failures.append(failure)
            else:
                return drawn, failures[0].trace if failures and table.is_watched else None
        if table.is_watched:
            return None, failures[-1].trace
        if match.is_over:
            return None, table.game.error_text(failures[-1])
        if not is_own:
            return None, "The rules cannot draw this game for spectators."
        await table.stop(match, failures[-1])
        return None, None

    async def _draw(self, match: Match, shown: int, look: Data) -> Data:
        table = self._table
        key = json.dumps([match.version, table.game.version, shown, look])
        return await table.drawings.result(
            key, lambda: table.game.run_rules("draw", match, step=shown, look=look)
        )

    def _news_in(self, log: list[Data]) -> Data:
        """An earlier entry changes when a secret action is revealed, or undone."""
        pairs = enumerate(zip(log, self._log, strict=False))
        same = next((place for place, (new, old) in pairs if new != old), min(len(log), len(self._log)))
        self._log = log
        return {"from": same, "entries": log[same:]}


def _without_rules(match: Match) -> Data:
    """What stands in for a drawing, from what is stored."""
    result = match.result and match.result | {"details": {}, "highlight": None}
    return {"picture": None, "acting": match.acting, "prompt": None, "can_undo": False, "result": result}


def _with_timeouts(log: list[Data], match: Match) -> list[Data]:
    if match.setup.timer is None:
        return log
    told = []
    for entry in log:
        if "action" in entry and match.moves[entry["step"] - 1].timed_out:
            name = match.seats[entry["seat"]].name
            told.append({"step": entry["step"], "text": f"{name} ran out of time, and plays at random."})
        told.append(entry)
    return told


def _record_link(match: Match, is_watched: bool) -> str | None:
    link = f"{url_of(match.id)}/record"
    if match.is_over:
        return link
    return f"{link}?kept={len(match.kept)}" if is_watched and match.kept else None
