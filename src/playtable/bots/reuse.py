"""Keeping a search's tree from one decision to the next, and knowing when it still applies.

That follows from the actions and the chance in a state's past, never from which object it is. So a copy,
a replay or a sample of a state gets the same answer as the state itself.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from playtable.bots.tree import CHILDREN, FIRST_CHILD, KEY, ROW, SEAT_BITS
from playtable.engine import State
from playtable.engine.internals import build_of, last_step_of, opening_of
from playtable.engine.loading.builds import Build
from playtable.engine.records.history import Step, steps_to

Packed: TypeAlias = "array[int]"
Branch: TypeAlias = "tuple[Packed, int]"
"""A packed tree, and where in it a node is."""


@dataclass
class Keepsake:
    """The trees that follow a bot's last choice, one for each thread."""

    trees: Sequence[Packed] = ()
    _chance_hash: int = 0
    _keys: list[int] = field(default_factory=list)
    """The actions before the position that was searched, as the tree writes them."""
    _last: Step | None = None
    """The step that `_keys` end with, which saves going through the whole past each time."""
    _build: Build | str = ""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_last": None, "_build": _name_of(self._build)}

    def move_to(self, state: State, seat: int) -> list[Branch | None]:
        """Forget the trees, but give the part of each that is about this state."""
        trees, self.trees = self.trees, ()
        build, known = build_of(state.game), len(self._keys)
        steps = steps_to(last_step_of(state), self._last)
        keys = [
            step.number << SEAT_BITS | step.seat for step in steps if step.previous and not step.resampled
        ]
        if not steps or steps[0].previous is not None:
            keys = self._keys + keys
        follows = (
            (self._build is build or self._build == _name_of(build))
            and self._chance_hash == last_step_of(state).chance_hash
            and opening_of(state).arrange is None
            and len(keys) > known
            and keys[:known] == self._keys
        )
        self._chance_hash, self._keys, self._last, self._build = (
            last_step_of(state).chance_hash,
            keys,
            last_step_of(state),
            build,
        )
        return [_branch(tree, keys[known:], seat) for tree in trees] if follows else []


def _name_of(build: Build | str) -> str:
    if isinstance(build, str):
        return build
    return repr((build.source.reference, build.players, build.max_actions, sorted(build.settled.items())))


def _branch(tree: Packed, keys: Sequence[int], seat: int) -> Branch | None:
    at, rows = 0, range(0, min(len(tree), ROW), ROW)
    for key in keys:
        at = next((row for row in rows if tree[row + KEY] == key), -1)
        if at < 0:
            return None
        rows = range(tree[at + FIRST_CHILD], tree[at + FIRST_CHILD] + ROW * tree[at + CHILDREN], ROW)
    # Of several seats that may act, the tree knows only the first.
    return (tree, at) if rows and tree[rows[0] + KEY] % (1 << SEAT_BITS) == seat else None
