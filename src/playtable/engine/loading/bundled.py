"""What the bundled games are, without loading any of them."""

from __future__ import annotations

import inspect
from dataclasses import dataclass

from playtable.engine.loading.find_game import GameSpec, find_source
from playtable.engine.loading.options import Option, options_of
from playtable.games import BUNDLED
from playtable.rules.building.build import seat_counts


@dataclass(frozen=True)
class GameListing:
    """A game as a catalogue shows it: its names, its numbers of players and its options."""

    name: str
    title: str
    summary: str
    """The first paragraph of the class's docstring."""
    players: range
    default_players: int
    options: tuple[Option, ...]


def listing_of(game: GameSpec) -> GameListing:
    """Describe a game from its class, without running its `__init__`."""
    source = find_source(game)
    cls, counts = source.cls, seat_counts(source.cls)
    summary = " ".join(inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0].split())
    options = tuple(options_of(cls).values())
    title = cls.title or cls.__name__
    return GameListing(source.name, title, summary, counts, cls.default_players or counts[0], options)


def bundled_games() -> list[GameListing]:
    """Return a listing of each game that comes with Playtable."""
    return [listing_of(name) for name in BUNDLED]
