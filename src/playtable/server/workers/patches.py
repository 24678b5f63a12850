"""Describing a picture by the fragments of markup that a page already has.

A page keeps a list of fragments. A patch gives a picture's `parts` in order, each as its place in that list
or, if it is new, as text, which the page then adds to the list. With `trim` the list becomes just this
picture's parts. `static/patches.js` is the other half.
"""

from __future__ import annotations

import itertools
from typing import Final

from cachetools import LRUCache

from playtable.server.tables.match import Data

_FRAGMENTS_KEPT: Final = 1_500_000
_SPARE: Final = 2
"""A page's list may grow to this many times its picture, so that it keeps the fragments that come and go."""

_known = LRUCache[int, tuple[str, ...]](_FRAGMENTS_KEPT, getsizeof=len)


def patch_for(fragments: list[str], has: int | None, *, trim: bool = False) -> tuple[Data, int]:
    """Return a patch for a page whose list has the key `has`, and the key of its list afterwards.

    Pages that are sent one picture with `trim` have the same list, and so can share the next patch.
    """
    known = () if has is None else _known.pop(has, ())
    places = dict(zip(known, itertools.count()))
    added = list(itertools.filterfalse(places.__contains__, fragments))
    trim = trim or not known or len(known) + len(added) > _SPARE * len(fragments)
    kept = tuple(fragments) if trim else (*known, *added)
    key = hash(kept)
    if len(kept) <= _FRAGMENTS_KEPT:
        _known[key] = kept
    return {"parts": list(map(places.get, fragments, fragments)), "trim": trim}, key
