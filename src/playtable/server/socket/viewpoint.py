"""Whose view one page shows, what it has been sent of the picture and the log, and drawing what is new."""

from __future__ import annotations

import bisect
import json
from typing import Final, NamedTuple

from playtable.server.socket.messages import Look
from playtable.server.tables.commands import undo_step
from playtable.server.tables.match import Data, Match
from playtable.server.tables.seating import seat_to_follow
from playtable.server.tables.table import LiveTable
from playtable.server.workers.pool import Failure

_SAME_PICTURE: Final = '"same"'
_AT_RANDOM: Final = {
    "timed_out": "{} ran out of time, and plays at random.",
    "bot_failed": "{} could not finish its search, and plays at random.",
}


class Update(NamedTuple):
    """What a frame takes from the rules."""

    shown: int
    drawn: Data | None
    """None if they could not draw it."""
    picture: str
    """As JSON."""
    log: Data
    trouble: str | None
    """Why they could not draw it as it was asked for."""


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


class Viewpoint:
    """The seat that one page looks through, and the picture and log that it was last sent."""

    def __init__(self, table: LiveTable, browser: str | None) -> None:
        self.seat: int | None = None
        self._table = table
        self._browser = browser
        self._log = SentLog()
        self._log_wording: object = None
        """All but the moves and the seat that the log's words depend on."""
        self._log_source: list[object] | None = None
        """The digest of the state that the log is of, and the seat that it is for."""
        self._picture = "null"
        """What to send if the next cannot be drawn."""
        self._picture_key: int | None = None

    def seats_on_offer(self, match: Match) -> list[int]:
        """Return the seats that this page may look through."""
        return (
            list(range(len(match.seats))) if self._table.is_watched else match.seating.seats_of(self._browser)
        )

    def drawing_after(self, guess: Match, look: Look) -> Data | None:
        """Return the `draw` job that a player's page will want after a move, if the game goes on."""
        own = guess.seating.seats_of(self._browser)
        if self.seat not in own or look.seat not in (None, self.seat) or look.step is not None:
            return None
        job = self._jobs(guess, look, len(guess.moves))[0]
        return job | {"following": own if look.seat is None else []}

    async def update(self, match: Match, look: Look) -> Update:
        """Draw a look. What is returned must be sent, since the next builds on it."""
        before, last = self.seat, len(match.moves)
        if look.seat in self.seats_on_offer(match):
            self.seat = look.seat
        else:
            self.seat = seat_to_follow(before, match.seating.seats_of(self._browser), match.acting)
        may_look_back = match.is_over or self._table.is_watched
        shown = last if look.step is None or not may_look_back else min(look.step, last)
        drawn, trouble = await self._drawn(match, self._jobs(match, look, shown))
        if drawn is None:
            if self.seat != before:
                self._log, self._log_source, self._picture, self._picture_key = SentLog(), None, "null", None
            return Update(shown, None, self._picture, self._log.unchanged(), trouble)
        told = drawn["log"]
        self._log_source, self._log_wording = [told["digest"], self.seat], told["wording"]
        # A patch applies only once, so such a page would be told to keep what it has.
        self._picture, self._picture_key = (
            _SAME_PICTURE if look.patches else drawn["picture"],
            drawn["picture_key"],
        )
        log = self._log.update(told["since"], _with_random_moves(told["entries"], match))
        return Update(shown, drawn, drawn["picture"], log, trouble)

    def _jobs(self, match: Match, look: Look, shown: int) -> list[Data]:
        """Return the `draw` job for a look, and then ever plainer ones to fall back on."""
        own = match.seating.seats_of(self._browser)
        is_own, names = self.seat in own, [seat.name for seat in match.seats]
        is_latest = shown == len(match.moves) and match.fault is None and not match.is_ended_early
        is_live = is_latest and (is_own or self.seat is None)
        back_to = undo_step(match, own) if is_live and is_own else None
        plain: Data = {
            "seat": self.seat,
            "names": names,
            "live": is_live,
            "is_shared": len(own) > 1,
            "undone": 0 if back_to is None else shown - back_to,
        }
        sized = plain | {"compact": look.compact, "room": look.room}
        asked = sized | {name: notes for name in ("selection", "memory") if (notes := getattr(look, name))}
        has = {"log": self._log_source, "wording": self._log_wording, "picture": self._picture_key}
        has |= {"patches": look.patches, "sentences": look.sentences}
        looks = [asked, plain] if asked == sized else [asked, sized, plain]
        return [{"step": shown, "look": each, "has": has} for each in looks]

    async def _drawn(self, match: Match, jobs: list[Data]) -> tuple[Data | None, str | None]:
        table = self._table
        if table.blocker is not None:
            return None, None
        failures: list[Failure] = []
        # Anyone can send any look, so only a player's plainest one can stop the table.
        for job in jobs:
            try:
                drawn = await self._draw(match, job)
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
        if self.seat is None:
            return None, "The rules cannot draw this game for spectators."
        await table.stop(match, failures[-1])
        return None, None

    async def _draw(self, match: Match, job: Data) -> Data:
        table = self._table
        if self.seat is None:
            key = json.dumps([match.version, table.game.version, job])
            return await table.drawings.result(key, lambda: table.game.run_rules("draw", match, **job))
        drawn: Data = table.drawn_with_move(match, job) or await table.game.run_rules("draw", match, **job)
        return drawn


def _with_random_moves(entries: list[Data], match: Match) -> list[Data]:
    """Put a line before each step whose action nobody chose."""
    told, step = [], 0
    for entry in entries:
        if step != (step := entry["step"]) and (move := match.moves[step - 1]).at_random is not None:
            name = match.seats[move.seat].name
            told.append({"step": step, "text": _AT_RANDOM[move.at_random].format(name)})
        told.append(entry)
    return told
