"""Describing a picture by how it differs from the one that a page already has.

A patch lists the parts of the new markup: `[start, length]` for a run of the old, counted in code points, and
text for the rest. `static/patches.js` joins them again.
"""

from __future__ import annotations

from typing import Final, TypeAlias

from cachetools import LRUCache

Patch: TypeAlias = list[str | tuple[int, int]]

_CHARACTERS_KEPT: Final = 48_000_000
_PROBE: Final = 64
"""A run shorter than this is not worth naming."""
_NEARBY: Final = 6000

_sent = LRUCache[int, str](_CHARACTERS_KEPT, getsizeof=len)


def patch_for(html: str, has: int | None) -> tuple[Patch | None, int]:
    """Return a patch from the picture with the key `has`, if this worker remembers it, and the new key."""
    old = None if has is None else _sent.pop(has, None)
    key = hash(html)
    if len(html) < _CHARACTERS_KEPT:
        _sent[key] = html
    return None if old is None else difference(old, html), key


def difference(old: str, new: str) -> Patch:
    """Return a patch that turns one text into another. Its cost follows the number of places that differ."""
    patch: Patch = []
    done = at = source = misses = 0
    while at + _PROBE <= len(new):
        probe = new[at : at + _PROBE]
        found = old.find(probe, source, source + _NEARBY)
        # After a large part has gone, the rest is further on. Looking there is dear, so it is done seldom.
        if found < 0 and misses.bit_count() == 1 and misses > 2:
            found = old.find(probe)
        if found < 0:
            misses += 1
            at += _PROBE
            continue
        if done < at:
            patch.append(new[done:at])
        length = _shared_length(old, found, new, at)
        patch.append((found, length))
        done, source, misses = at + length, found + length, 0
        at = done + _PROBE // 2
    return [*patch, new[done:]]


def _shared_length(old: str, source: int, new: str, at: int) -> int:
    """Return how far two texts agree from these places, to within a probe's length."""
    length, step = _PROBE, 4 * _PROBE
    while step >= _PROBE:
        end = at + length + step
        if end <= len(new) and old.startswith(new[end - step : end], source + length):
            length, step = length + step, step * 2
        else:
            step //= 4
    return length
