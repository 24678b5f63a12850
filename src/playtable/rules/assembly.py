"""Making a game object that is ready to play."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from playtable.errors import RulesError, UsageError
from playtable.rules.catalogue import Catalogue, place_in_source
from playtable.rules.dispatch import write_menus
from playtable.rules.flow import Flow
from playtable.rules.game import Game
from playtable.rules.planner import Planner

MOST_SEATS: Final = 62


def seat_counts(cls: type[Game]) -> range:
    """How many may play."""
    counts = range(cls.players, cls.players + 1) if isinstance(cls.players, int) else cls.players
    if not isinstance(counts, range) or not counts or min(counts) < 1 or max(counts) > MOST_SEATS:
        raise RulesError(
            f"{place_in_source(cls)}: `players` must be a number or a range, from 1 to {MOST_SEATS}."
        )
    return counts


def assemble(
    cls: type[Game], players: int | None, options: Mapping[str, object], max_actions: int
) -> tuple[Game, Catalogue]:
    """Run a game's `__init__`, check its structure and number its actions. `setup` has not run yet."""
    counts = seat_counts(cls)
    if players is None:
        players = cls.default_players or counts[0]
    if isinstance(players, bool) or not isinstance(players, int) or players not in counts:
        allowed = str(counts[0]) if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
        if counts.step != 1:
            allowed = " or ".join(map(str, counts))
        raise UsageError(f"{cls.title or cls.__name__} is for {allowed} players, not {players!r}.")
    game = cls.__new__(cls)
    flow = game._flow = Flow(game, players, max_actions)
    try:
        cls.__init__(game, **options)
    except AttributeError as error:
        reserved = next((name for name in vars(Game) if f"property {name!r} of" in str(error)), None)
        if reserved is None:
            raise
        raise RulesError(
            f"{place_in_source(cls.__init__)}: `self.{reserved}` is kept by Playtable and cannot be set. "
            "Use it as it is, or give your attribute another name."
        ) from None
    catalogue = Catalogue(game)
    planner = Planner(game, catalogue)
    flow.plan = planner.plan
    flow.menus = write_menus(game, catalogue, planner.menus)
    return game, catalogue
