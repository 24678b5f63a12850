"""The table of the strings that exist before play.

A string that is built in play is looked for here, so a copy of one of these never exists. That lets compiled
code compare and hash them by address.
"""

from __future__ import annotations

import functools
import struct
from collections.abc import Mapping


def next_hash(so_far: int, code: int) -> int:
    """A string's hash, with one more letter. This is compiled too."""
    return (so_far + code) * 1_000_003 & 0xFFFFFFFF


def first_bucket(hashed: int, mask: int) -> int:
    return (hashed ^ hashed >> 15) & mask


def table_of_strings(addresses: Mapping[str, int]) -> bytes:
    """Eight bytes for the mask of a bucket's number, and then four for each bucket: an address, or 0."""
    buckets = [0] * (4 << len(addresses).bit_length())
    mask = len(buckets) - 1
    for string, address in addresses.items():
        bucket = first_bucket(functools.reduce(next_hash, map(ord, string), 0), mask)
        while buckets[bucket]:
            bucket = (bucket + 1) & mask
        buckets[bucket] = address
    return struct.pack(f"<q{len(buckets)}i", mask, *buckets)
