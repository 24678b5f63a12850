"""Holding a client to a rate."""

from __future__ import annotations

import ipaddress
import time
from typing import Final

from cachetools import LRUCache

from playtable.server.refusals import Refusal
from playtable.server.settings import Rate

_MOST_ADDRESSES: Final = 20_000


class TokenBucket:
    """A rate limit for one client: a burst at once, and then so many a second."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._left = float(rate.burst)
        self._at = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(self._rate.burst, self._left + (now - self._at) * self._rate.each_second)
        self._at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True


class RateLimiter:
    """A token bucket for each client."""

    def __init__(self, rate: Rate, what: str) -> None:
        self._rate = rate
        self._what = what
        self._by_client = LRUCache[str, TokenBucket](_MOST_ADDRESSES)

    def take(self, client: str) -> None:
        if not self._by_client.setdefault(client, TokenBucket(self._rate)).take():
            raise Refusal("too-fast", f"That is too many {self._what} at once. Wait a moment, and try again.")


def client_at(address: str) -> str:
    """Return the client that an address stands for. With IPv6, one has a whole network of addresses."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or int(parsed) >> 64)
