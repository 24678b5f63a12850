"""A browser's tables as the lobby words, orders and groups them."""

from __future__ import annotations

import math
import time

from playtable.server.storage.queries import Listing
from playtable.server.tables.commands import url_of
from playtable.server.tables.match import Data
from playtable.server.tables.registry import Registry

_WITHOUT_WINNERS = {
    "loss": "Lost",
    "draw": "Drawn",
    "stuck": "Stuck",
    "conceded": "Conceded",
    "abandoned": "Abandoned",
}


def grouped(registry: Registry, listings: list[Listing], browser: str) -> Data:
    """Return the `open` tables, with this browser's turns first, the `finished` and the `hidden`."""
    groups: Data = {"open": [], "finished": [], "hidden": []}
    for listing in listings:
        if (key := registry.catalog.key_for(listing.summary)) is not None:
            row = _row_of(registry, listing, browser) | {"game": key}
            # A table that was put away comes back when it is this browser's turn again.
            is_back = row["is_due"] and listing.updated > (listing.hidden_at or 0)
            if listing.hidden_at is not None and not is_back:
                groups["hidden"].append(row)
            else:
                groups["open" if listing.status == "playing" else "finished"].append(row)
    groups["open"].sort(key=lambda row: (not row["is_due"], row["seconds_left"] if row["is_due"] else 0))
    return groups


def _row_of(registry: Registry, listing: Listing, browser: str) -> Data:
    summary, now = listing.summary, time.time()
    own = [place for place, (_, holder, _) in enumerate(summary["seats"]) if holder == browser]
    others = [name for name, holder, is_open in summary["seats"] if holder != browser and not is_open]
    is_full = not any(is_open for _, _, is_open in summary["seats"])
    company = ", ".join(others) if len(others) <= 3 else f"{len(others)} others"
    due_since = [since for seat, since in summary["acting"] if seat in own]
    game = registry.catalog.games.get(registry.catalog.key_for(summary) or "")
    is_free = bool(due_since) and game is not None and game.is_free_play
    due_since, seconds_left = [] if is_free else due_since, math.inf
    if due_since and summary["timer"] is not None:
        seconds_left = registry.context.uptime.deadline(min(due_since), summary["timer"]) - now
    when = f"{span_of(now - listing.updated)} ago" if now - listing.updated >= 60 else "just now"
    if seconds_left < math.inf:
        when = f"{span_of(seconds_left)} left" if seconds_left >= 60 else "under a minute left"
    return {
        "url": url_of(listing.id),
        "title": summary["title"],
        "company": f"With {company}"
        if own and others
        else company or ("On this screen" if is_full else "By invitation"),
        "standing": "Your turn"
        if due_since
        else "In play"
        if is_free
        else _standing_of(listing, own, is_full),
        "is_due": bool(due_since),
        "turn": min(due_since, default=""),
        "seconds_left": seconds_left,
        "when": when,
    }


def _standing_of(listing: Listing, own: list[int], is_full: bool) -> str:
    if listing.status != "over":
        return (
            "Stopped" if listing.status == "stopped" else "Their turn" if is_full else "Waiting for a friend"
        )
    winners = listing.summary["winners"]
    if not winners:
        return _WITHOUT_WINNERS.get(listing.summary["outcome"], "Ended")
    if own and all(seat in winners for seat in own):
        return "You won"
    return " and ".join(listing.summary["seats"][seat][0] for seat in winners) + " won"


def span_of(seconds: float) -> str:
    """Return a length of time in its largest whole unit, from minutes to days."""
    unit, length = (
        ("day", 86_400) if seconds >= 172_800 else ("hour", 3600) if seconds >= 3600 else ("minute", 60)
    )
    count = int(seconds // length)
    return f"{count} {unit}{'s' * (count != 1)}"
