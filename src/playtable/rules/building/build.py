"""Making a game object that is ready to play."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, NamedTuple

from playtable.compiler.copying import Copier
from playtable.errors import RulesError, UsageError
from playtable.rules.actions.dispatch_writer import write_dispatcher
from playtable.rules.actions.numbering import ActionSpace, place_in_source
from playtable.rules.building.planner import Planner
from playtable.rules.building.repeatability.construction import construct
from playtable.rules.building.repeatability.guard import Guard
from playtable.rules.building.validation import RESERVED, reserved_name, validate_class, validate_game
from playtable.rules.flow.loop import Flow
from playtable.rules.game import Game
from playtable.rules.secrets.policy import policy_for

MOST_SEATS: Final = 62


class Assembly(NamedTuple):
    """A game that is ready to play. `setup` has not run yet."""

    game: Game
    action_space: ActionSpace
    copier: Copier
    guard: Guard


def seat_counts(cls: type[Game]) -> range:
    """Return how many may play a game, or raise `RulesError` if its `players` is not a count or a range."""
    counts = range(cls.players, cls.players + 1) if isinstance(cls.players, int) else cls.players
    if not isinstance(counts, range) or not counts or not 1 <= counts[0] <= counts[-1] <= MOST_SEATS:
        raise RulesError(
            f"{place_in_source(cls)}: `players` must be a number or a range, from 1 to {MOST_SEATS}."
        )
    return counts


def assemble(
    cls: type[Game],
    players: int | None,
    options: Mapping[str, object],
    max_actions: int,
    sampled: ActionSpace | None = None,
) -> Assembly:
    """Run a game's `__init__`, check its structure and number its actions, as `ActionSpace` does."""
    counts = seat_counts(cls)
    validate_class(cls)
    if cls.default_players is not None and cls.default_players not in counts:
        raise RulesError(f"{place_in_source(cls)}: `default_players` must be one of the counts in `players`.")
    if players is None:
        players = cls.default_players or counts[0]
    if isinstance(players, bool) or not isinstance(players, int) or players not in counts:
        allowed = str(counts[0]) if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
        if counts.step != 1:
            allowed = " or ".join(map(str, counts))
        raise UsageError(f"{cls.title or cls.__name__} is for {allowed} players, not {players!r}.")
    game = cls.__new__(cls)
    game._flow = Flow(game, players, max_actions)
    made = construct(game, options, lambda: _initialise(game, options))
    action_space = ActionSpace(made.game, made.use, sampled)
    planner = Planner(made.game, action_space)
    made.game._flow.plan = planner.plan
    made.game._flow.menus = write_dispatcher(made.game, action_space, planner.menus)
    made.game._flow.concealment.policy = policy_for(made.game, action_space, planner.menus)
    made.game._flow.is_assembled = True
    return Assembly(made.game, action_space, Copier(made.constants), made.guard)


def _initialise(game: Game, options: Mapping[str, object]) -> None:
    cls = type(game)
    try:
        cls.__init__(game, **options)
    except AttributeError as error:
        reserved = next((name for name in RESERVED if f"property {name!r} of" in str(error)), None)
        if reserved is None:
            raise
        raise reserved_name(place_in_source(cls), reserved) from None
    validate_game(game)
