"""Running a game's `__init__` so that no game depends on another, on the process or on the time."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from playtable.compiler.code import last_word
from playtable.compiler.copying import Copier
from playtable.compiler.live import reachable
from playtable.compiler.snapshots import shared_objects
from playtable.rules.actions.pieces import AttributeUse
from playtable.rules.building.repeatability.guard import Guard
from playtable.rules.building.repeatability.outside_chance import refuse_outside_chance
from playtable.rules.building.repeatability.set_order import order_sets_in, refuse_unordered
from playtable.rules.building.repeatability.shared_state import (
    CONTAINERS,
    changed_attributes,
    constants_of,
    refuse_shared_changes,
)
from playtable.rules.game import Game
from playtable.rules.source.reach import Reach, reach_of_construction, reach_of_play
from playtable.rules.source.top_level import statements_behind


@dataclass(frozen=True)
class Constructed:
    """A game as `__init__` left it, and what was found out about its code."""

    game: Game
    constants: list[object]
    """The objects that its copies share."""
    guard: Guard
    use: AttributeUse


def construct(game: Game, options: Mapping[str, object], initialise: Callable[[], None]) -> Constructed:
    """Call `initialise`, which runs the game's `__init__`, and check that its games will repeat.

    Raises:
        RulesError: The rules change something that all games share, or draw chance from outside the seed.
    """
    cls = type(game)
    everything = Reach(cls)
    if not any(everything.is_authors(base.__module__) for base in cls.__mro__):
        initialise()
        return Constructed(game, shared_objects(game), Guard(everything, ignoring=set()), AttributeUse())
    everything.add(*options.values(), mentioning=dir(cls))
    built = reach_of_construction(cls, options.values())
    order_sets_in([*everything.functions, *built.functions])
    logs = _only_added_to(everything, built)
    guard = Guard(built, ignoring=logs)
    try:
        initialise()
        played = reach_of_play(game)
        order_sets_in(played.functions)
        top = statements_behind(built, played)
        refuse_outside_chance(game, options, top, built, played)
        refuse_unordered(top)
        refuse_shared_changes(played, ignoring=logs)
        game = _detached(game, guard, played)
    finally:
        guard.restore()
    constants = constants_of(game, played)
    known = {id(each) for each in constants}
    guard = Guard(played, [each for each in reachable(game) if id(each) in known], ignoring=logs)
    return Constructed(game, constants, guard, AttributeUse(played.names, changed_attributes(played)))


def _detached(game: Game, guard: Guard, played: Reach) -> Game:
    """The game, made independent of the shared things that `__init__` changed, which are then put back."""
    if not (changes := guard.changes()):
        return game
    written = {name for name, _ in played.shared.values()}
    named = {id(each) for each in reachable(*(value for _, value in played.shared.values()))}
    held = {id(each) for each in reachable(game)}
    for watched, parts in changes:
        is_held = id(watched.thing) in held and not isinstance(watched.thing, CONTAINERS)
        if is_held or id(watched.thing) in named or written.intersection(parts):
            raise guard.refusal(parts[0])
    return Copier(shared_objects(game)).copy(game)


def _only_added_to(*reaches: Reach) -> set[str]:
    """The globals that the rules append to and never read, such as a list kept for debugging."""
    adding: set[ast.AST] = set()
    mentions: list[ast.Name] = []
    for node in (node for reach in reaches for code in reach.code for node in code.nodes):
        match node:
            case ast.Name():
                mentions.append(node)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as name, "append" | "extend" | "add"))):
                adding.add(name)
            case ast.AugAssign(ast.Name() as name) | ast.AugAssign(ast.Subscript(ast.Name() as name)):
                adding.add(name)
    return set(map(last_word, adding)) - {name.id for name in mentions if name not in adding}
