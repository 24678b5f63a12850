"""The bots that a table may have. A browser names a level's key, and never a bot's description."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from playtable.bots import described_apart, runs_code
from playtable.rules.actions.domains import hyphenated


@dataclass(frozen=True)
class Level:
    """A bot that a seat can be given to."""

    label: str
    spec: str
    seconds: float | None
    """The longest that it may search. A user's own bot cannot be hurried."""


BUILT_IN: Final = {
    "random": Level("Random bot", "random", 0),
    "easy": Level("Easy bot", "mcts:25", 1),
    "medium": Level("Medium bot", "mcts:600", 1.5),
    "hard": Level("Hard bot", "mcts:2s", 2),
}
USUAL: Final = "medium"
HINTING: Final = Level("Hint", "mcts:20000", 1)

_LONGEST_SEARCH: Final = 20


def levels_with(specs: Sequence[str]) -> dict[str, Level]:
    """Return the built-in levels, and one for each of the host's bots."""
    levels = dict(BUILT_IN)
    for spec in (each for given in specs for each in described_apart(given)):
        if runs_code(spec):
            file, _, name = spec.rpartition(":")
            level = Level(name, f"{os.path.realpath(os.path.expanduser(file))}:{name}", None)
        else:
            level = Level(spec, spec, _LONGEST_SEARCH)
        key = hyphenated(level.label)
        while levels.setdefault(key, level) != level:
            key += "-2"
    return levels
