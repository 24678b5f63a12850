"""Who holds each seat of a table, the links that lead to the seats, and how they change hands."""

from __future__ import annotations

import copy
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple


@dataclass(frozen=True)
class Seat:
    role: str
    """The game's own name for the seat."""
    name: str
    bot: str | None = None
    """The key of a bot's level."""
    spec: str | None = None
    """What that level meant when the bot was seated."""
    browser: str | None = None
    """The digest of the cookie that holds the seat."""

    @property
    def is_open(self) -> bool:
        return self.bot is None and self.browser is None


class Tenure(NamedTuple):
    """One person's time in a seat, on however many devices."""

    seat: int
    number: int
    """How often the seat had been vacated before."""
    name: str


class Claim(NamedTuple):
    """A request for a seat from a browser that has no link to it, which a player must grant."""

    number: int
    browser: str


def seat_to_follow(current: int | None, own: Sequence[int], acting: Sequence[int]) -> int | None:
    """Return which of its own seats a page shows: one that is to act, and the current one if it can."""
    kept = [current] if current in own else []
    due = [seat for seat in [*kept, *acting] if seat in own and seat in acting]
    return next(iter([*due, *kept, *own]), None)


class Seating:
    """The seats of one table. Like a `Match`, it is changed only as a fresh `copy`."""

    def __init__(self, seats: Iterable[Seat], host: str | None, invitation: str, awaited: Iterable[int]):
        self.seats = list(seats)
        self.host = host
        """The browser that may reopen seats or give them to bots. It need not have a seat."""
        self.invitation = invitation
        self.awaited = set(awaited)
        """The seats whose players have not yet opened the table, such as after a rematch."""
        self.dead_links: dict[str, Literal["used", "revoked"]] = {}
        self.old_invitations: set[str] = set()
        self.claims: dict[int, Claim] = {}
        self.conceded: list[int] = []
        self.abandoning: set[int] = set()
        """The seats that have agreed to abandon the game."""
        self.departed: dict[str, Tenure] = {}
        """The browsers whose seat was reopened or given to a bot."""
        self.last_names: dict[int, str] = {}
        """For each seat that a person has left, that person's name."""
        self._salt = invitation
        self._hosts = {host}
        self._vacancies = [0] * len(self.seats)
        self._link_numbers = [0] * len(self.seats)
        self._held = {(seat.browser, place) for place, seat in enumerate(self.seats) if seat.browser}

    def copy(self) -> Seating:
        twin = copy.copy(self)
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items()})
        return twin

    @property
    def is_full(self) -> bool:
        return not any(seat.is_open for seat in self.seats)

    @property
    def people(self) -> list[int]:
        """The seats that people hold."""
        return [place for place, seat in enumerate(self.seats) if seat.browser is not None]

    def seats_of(self, browser: str | None) -> list[int]:
        return [place for place, seat in enumerate(self.seats) if browser and seat.browser == browser]

    def tenures_of(self, browser: str | None) -> list[Tenure]:
        """Return the seats that a browser may speak and rate for: its own, or else the one that it lost."""
        own = [Tenure(seat, self._vacancies[seat], self.seats[seat].name) for seat in self.seats_of(browser)]
        return own or ([self.departed[browser]] if browser in self.departed else [])

    def link_of(self, seat: int) -> str:
        """Return the token of a held seat's private link. Only the database knows what it is made from."""
        words = f"{self._salt} {seat} {self._link_numbers[seat]} {self.seats[seat].browser}"
        return hashlib.sha256(words.encode()).hexdigest()[:32]

    def would_peek(self, browser: str | None, seat: int) -> bool:
        """Whether taking a seat would show the host or a player what somebody else has held."""
        if (browser, seat) in self._held:
            return False
        is_known = browser in self._hosts or any(browser == holder for holder, _ in self._held)
        return is_known and (not self.seats[seat].is_open or self._vacancies[seat] > 0)

    def apply(self, kind: str, data: dict[str, Any], number: int) -> str | None:
        """Apply the event with this number, and return the sentence that tells the table of it, if any."""
        if kind == "arrive":
            self.awaited -= set(data["seats"])
            return None
        if kind == "abandon":
            self.abandoning = self.abandoning | set(data["seats"]) if data["agrees"] else set()
            if "result" in data:
                return "The game was abandoned by agreement."
            return f"{data['by']} {'offers to abandon the game' if data['agrees'] else 'wants to play on'}."
        seat = data["seat"]
        name = self.seats[seat].name
        match kind:
            case "name":
                self.seats[seat] = replace(self.seats[seat], name=data["name"])
            case "join":
                self._give(seat, data["browser"], data["name"])
                if self._vacancies[seat]:
                    return f"{data['name']} took the seat that was reopened."
                return f"{data['name']} took a seat."
            case "transfer":
                self._revoke_link(seat, "revoked" if "by" in data else "used")
                self._give(seat, data["browser"], data["name"])
                if "by" in data:
                    return f"{data['by']} gave {data['name']}'s seat to the browser that asked for it."
                return f"{name} moved to another device."
            case "claim":
                self.claims[seat] = Claim(number, data["browser"])
            case "refuse":
                del self.claims[seat]
            case "reopen":
                self._vacate(seat, Seat(self.seats[seat].role, f"Player {seat + 1}"))
                self.old_invitations.add(self.invitation)
                self.invitation = data["invitation"]
                return f"{data['by']} reopened {name}'s seat."
            case "replace":
                was = "an open seat" if self.seats[seat].is_open else f"{name}'s seat"
                self._seat_bot(seat, data)
                return f"{data['by']} gave {was} to a bot."
            case "concede":
                self.conceded.append(seat)
                if "bot" not in data:
                    return f"{name} conceded."
                self._seat_bot(seat, data)
                return f"{name} conceded, and a bot plays on in that seat."
        return None

    def _revoke_link(self, seat: int, how: Literal["used", "revoked"]) -> None:
        if self.seats[seat].browser is not None:
            self.dead_links[self.link_of(seat)] = how
            self._link_numbers[seat] += 1

    def _give(self, seat: int, browser: str, name: str) -> None:
        before = self.seats[seat].browser
        self._put(seat, Seat(self.seats[seat].role, name, browser=browser))
        self._held.add((browser, seat))
        self.departed.pop(browser, None)
        if before is not None and before == self.host and not self.seats_of(before):
            self._make_host(browser)

    def _seat_bot(self, seat: int, data: dict[str, Any]) -> None:
        self._vacate(seat, Seat(self.seats[seat].role, data["name"], data["bot"], data["spec"]))

    def _vacate(self, seat: int, successor: Seat) -> None:
        before = self.seats[seat]
        self._revoke_link(seat, "revoked")
        self._put(seat, successor)
        if before.browser is not None:
            self.departed[before.browser] = Tenure(seat, self._vacancies[seat], before.name)
            self.last_names[seat] = before.name
            if before.browser == self.host and not self.seats_of(self.host) and self.people:
                self._make_host(self.seats[self.people[0]].browser)
        self._vacancies[seat] += not before.is_open

    def _put(self, seat: int, holder: Seat) -> None:
        self.seats[seat] = holder
        self.claims.pop(seat, None)
        self.awaited.discard(seat)
        self.abandoning.clear()

    def _make_host(self, browser: str | None) -> None:
        self.host = browser
        self._hosts.add(browser)
