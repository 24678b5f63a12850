"""What one socket is shown of a table. Nothing else that is sent tells of the game."""

from __future__ import annotations

import bisect
import json
import time
from typing import Final

from playtable.server.json_text import to_json
from playtable.server.socket.messages import Look
from playtable.server.tables.commands import undo_step, url_of
from playtable.server.tables.match import Data, Match
from playtable.server.tables.seat_commands import claimable_seats, manageable_seats, may_grant
from playtable.server.tables.table import LiveTable
from playtable.server.workers.pool import Failure

_AT_RANDOM: Final = {
    "timed_out": "{} ran out of time, and plays at random.",
    "bot_failed": "{} could not finish its search, and plays at random.",
}


class SentLog:
    """The log that a page has, as a step and a hash for each entry."""

    def __init__(self) -> None:
        self._steps: list[int] = []
        self._hashes: list[int] = []

    def update(self, since: int, entries: list[Data]) -> Data:
        """Replace the entries after a step, and return the change for the page."""
        start = bisect.bisect_right(self._steps, since)
        hashes = [hash(tuple(entry.values())) for entry in entries]
        # An earlier entry changes when a secret action is revealed, or undone.
        pairs = enumerate(zip(hashes, self._hashes[start:], strict=False))
        same = next((place for place, (new, old) in pairs if new != old), None)
        same = min(len(hashes), len(self._hashes) - start) if same is None else same
        self._steps[start:], self._hashes[start:] = [entry["step"] for entry in entries], hashes
        return {"from": start + same, "entries": entries[same:]}

    def unchanged(self) -> Data:
        return {"from": len(self._steps), "entries": []}


class FrameBuilder:
    """Builds one socket's frames, each as the change from the one before."""

    def __init__(self, table: LiveTable, browser: str | None) -> None:
        self._table = table
        self._browser = browser
        self._seat: int | None = None
        self._talk_sent = 0
        self._forget()

    def _forget(self) -> None:
        self._log = SentLog()
        self._log_digest: str | None = None
        self._log_wording: object = None
        """All but the moves that the log's words depend on."""
        self._picture = "null"
        """The last that could be drawn, as JSON."""
        self._picture_key: int | None = None

    async def frame(self, look: Look) -> str:
        """Return the next frame as JSON. It must be sent, since later ones build on it."""
        table = self._table
        await table.follow_edits()
        match = table.match
        own = match.seating.seats_of(self._browser)
        mine = list(range(len(match.seats))) if table.is_watched else own
        seat = self._seat_for(match, look, own, mine)
        if seat != self._seat:
            self._seat = seat
            self._forget()
        last = len(match.moves)
        shown = last if look.step is None or not (match.is_over or table.is_watched) else min(look.step, last)
        drawn, trouble = await self._drawn(match, look, shown, own)
        if drawn is None:
            drawn = {"acting": match.acting, "prompt": None, "can_undo": False, "result": None}
            # A patch applies only once, so the page is told to keep what it has.
            log, picture = self._log.unchanged(), self._picture if self._picture_key is None else '"same"'
        else:
            self._log_digest, self._picture_key = drawn["log"]["digest"], drawn["picture_key"]
            log = self._log.update(drawn["log"]["since"], _with_random_moves(drawn["log"]["entries"], match))
            picture = drawn["picture"]
            self._picture = "null" if look.patches else picture
        is_waiting = table.context.store.is_failing
        deadline = table.deadline_of(seat if seat in match.acting else next(iter(match.acting), -1))
        talk, self._talk_sent = (
            {"from": self._talk_sent, "entries": match.talk[self._talk_sent :]},
            len(match.talk),
        )
        is_halted = match.fault is not None or (match.is_ended_early and shown == last)
        frame = {
            "type": "frame",
            "version": match.version,
            "serial": look.serial,
            "step": last,
            "shown": shown,
            "seat": seat,
            "mine": mine,
            "acting": [] if is_halted else drawn["acting"],
            "prompt": None if is_halted else drawn["prompt"],
            "can_undo": drawn["can_undo"],
            "seconds_left": None
            if deadline is None or is_waiting
            else round(max(0, deadline - time.time()), 1),
            "turn_seconds": match.setup.timer,
            "log": log,
            "talk": talk,
            "result": drawn["result"] or (match.result and match.result | {"details": {}, "highlight": None}),
            "record": _record_link(match, table.is_watched),
            "rematch": match.rematch and url_of(match.rematch),
            "watching": table.is_watched,
            "waiting": is_waiting,
            "blocked": table.blocker is not None,
            "bots": None if match.is_over else table.bot_notice,
            **self._seating(match, own),
            **_notices(table, match, trouble),
        }
        return f'{to_json(frame)[:-1]},"picture":{picture}}}'

    def _seat_for(self, match: Match, look: Look, own: list[int], mine: list[int]) -> int | None:
        if look.seat in mine:
            return look.seat
        kept = [self._seat] if self._seat in own else []
        acting = [seat for seat in [*kept, *match.acting] if seat in own and seat in match.acting]
        return next(iter([*acting, *kept, *own]), None)

    def _seating(self, match: Match, own: list[int]) -> Data:
        table, browser, seating = self._table, self._browser, match.seating
        online = table.online_here | table.online_elsewhere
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
                "manageable": manageable_seats(table, browser),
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

    async def _drawn(
        self, match: Match, look: Look, shown: int, own: list[int]
    ) -> tuple[Data | None, str | None]:
        """Return what the rules make of a look, and why they could not draw it as it was asked for."""
        table = self._table
        if table.blocker is not None:
            return None, None
        is_own, names = self._seat in own, [seat.name for seat in match.seats]
        is_latest = shown == len(match.moves) and match.fault is None and not match.is_ended_early
        is_live = is_latest and (is_own or self._seat is None)
        back_to = undo_step(match, own) if is_live and is_own else None
        plain: Data = {
            "seat": self._seat,
            "names": names,
            "live": is_live,
            "is_shared": len(own) > 1,
            "undone": 0 if back_to is None else shown - back_to,
        }
        sized = plain | {"compact": look.compact, "room": look.room}
        asked = sized | {name: notes for name in ("selection", "memory") if (notes := getattr(look, name))}
        if (wording := (table.game.version, look.sentences, names)) != self._log_wording:
            self._log_digest, self._log_wording = None, wording
        has = {"log": self._log_digest, "picture": self._picture_key}
        has |= {"patches": look.patches, "sentences": look.sentences}
        failures: list[Failure] = []
        # Anyone can send any look, so only a player's plainest one can stop the table.
        for how in [asked, plain] if asked == sized else [asked, sized, plain]:
            try:
                drawn = await self._draw(match, {"step": shown, "look": how, "has": has})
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

    async def _draw(self, match: Match, job: Data) -> Data:
        table = self._table
        if self._seat is not None:
            drawn: Data = await table.game.run_rules("draw", match, **job)
            return drawn
        key = json.dumps([match.version, table.game.version, job])
        return await table.drawings.result(key, lambda: table.game.run_rules("draw", match, **job))


def _with_random_moves(entries: list[Data], match: Match) -> list[Data]:
    """Put a line before each step whose action nobody chose."""
    told, step = [], 0
    for entry in entries:
        if step != (step := entry["step"]) and (move := match.moves[step - 1]).at_random is not None:
            told.append(
                {"step": step, "text": _AT_RANDOM[move.at_random].format(match.seats[move.seat].name)}
            )
        told.append(entry)
    return told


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
