"""The bots that a table may have. A browser names a level's key, and never a bot's description."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

from playtable.bots import described_apart, runs_code
from playtable.bots.finding import Trained, path_of_bot
from playtable.rules.actions.domains import hyphenated


@dataclass(frozen=True)
class Level:
    """A bot that a seat can be given to."""

    label: str
    spec: str
    seconds: float | None
    """The longest that it may search. A user's own bot cannot be hurried."""
    file: str | None = None
    """For a trained bot, its file."""
    trained_for: tuple[str, int] | None = None
    """The title and number of players of the only game that it can play."""

    def plays(self, title: str, players: int | None = None) -> bool:
        """Return whether it can play a game, with this number of players or else with any."""
        known = self.trained_for
        return known is None or (known[0] == title and players in (None, known[1]))

    def by_network(self, file: str) -> Level:
        """Return this level played by a trained bot: by its policy alone, or searching for half the time."""
        budget = "0" if self == BUILT_IN[USUAL] else f"{(self.seconds or 1) / 2:g}s"
        return replace(self, spec=f"{file}:{budget}", file=file)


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
        elif isinstance(spec, Trained):
            level = _trained_level(spec)
        else:
            level = Level(spec, spec, _LONGEST_SEARCH)
        key = hyphenated(level.label)
        while levels.setdefault(key, level) != level:
            key += "-2"
    return levels


def _trained_level(spec: Trained) -> Level:
    from playtable.learning.bot_file import parse

    bot, file = parse(spec.content, spec.file), os.path.realpath(path_of_bot(spec.file))
    budget = spec.removeprefix(spec.file)
    return Level(
        os.path.basename(spec.file) + budget, file + budget, _LONGEST_SEARCH, file, (bot.game, bot.players)
    )
