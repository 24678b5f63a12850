"""Describing a picture by how it differs from the one that a page already has.

Both are cut at each `<`. A patch lists the new pieces: `[start, count]` for a run of old ones, and text for
the rest. `static/patches.js` joins them again.
"""

from __future__ import annotations

from typing import Final, TypeAlias

from cachetools import LRUCache

Patch: TypeAlias = list[str | tuple[int, int]]

_CHARACTERS_KEPT: Final = 48_000_000
_RUN: Final = 16
"""How many pieces are compared at once, while they match."""

_sent = LRUCache[int, str](_CHARACTERS_KEPT, getsizeof=len)


def patch_for(html: str, has: int | None) -> tuple[Patch | None, int]:
    """Return a patch from the picture with the key `has`, if this worker remembers it, and the new key."""
    old = None if has is None else _sent.pop(has, None)
    key = hash(html)
    if len(html) < _CHARACTERS_KEPT:
        _sent[key] = html
    return None if old is None else difference(old, html), key


def difference(old_html: str, new_html: str) -> Patch:
    """Return a patch that turns one text into another, in time proportional to their length."""
    old, new = old_html.split("<"), new_html.split("<")
    places: dict[str, int] = {}
    patch: Patch = []
    at = source = 0
    while at < len(new):
        if source >= len(old) or old[source] != new[at]:
            places = places or dict(zip(old, range(len(old)), strict=True))
            if new[at] not in places:
                patch.append(new[at])
                at, source = at + 1, source + 1
                continue
            source = places[new[at]]
        start = source
        while at + _RUN <= len(new) and new[at : at + _RUN] == old[source : source + _RUN]:
            at, source = at + _RUN, source + _RUN
        while at < len(new) and source < len(old) and new[at] == old[source]:
            at, source = at + 1, source + 1
        patch.append((start, source - start))
    return patch
