"""Noticing a `legal`, `weight`, `estimate` or counter that changes the position, when it may only look.

Bots and playouts call these more or less often than a table does, so each would play a different game.
"""

from __future__ import annotations

import contextlib
import inspect
import random
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from playtable.engine.records.position import digests_of
from playtable.errors import PlaytableError, RulesError
from playtable.rules.actions.numbering import Move, place_in_source
from playtable.rules.flow.decisions import Waiting
from playtable.rules.flow.ending import GameOver
from playtable.rules.flow.loop import LISTING
from playtable.rules.game import Game, flow_of
from playtable.rules.metrics import metrics_of
from playtable.rules.secrets.dataflow import dataflow_of

if TYPE_CHECKING:
    from playtable.engine.game import LoadedGame
    from playtable.engine.state import State

_FEW_CHANGES: Final = 3
"""More changes than this in the source are most likely a move that is tried and then taken back."""
_SHORT_PROBE: Final = 30
_LONG_PROBE: Final = 200


class _Look(NamedTuple):
    """A function that may only look, with the arguments to try it on."""

    role: str
    function: Callable[..., Any]
    arguments: tuple[object, ...] = ()


def suspected_changes(game: LoadedGame) -> set[tuple[str, str]]:
    """Return each attribute that a looking function seems to change, with the `file:line` that does it."""
    cls, moves = game._build.source.cls, game._build.actions.action_space.moves
    functions: list[object] = [look.function for look in _looks_of_class(cls, 0)]
    functions += [each for move in moves for each in (move.declaration.legal, move.declaration.weight)]
    return set(dataflow_of(cls).changes_made_by(functions))


def refuse_impurity(game: LoadedGame) -> None:
    """Try a game's looking functions over some random actions, if their source seems to change anything.

    Raises:
        RulesError: With the message of `impurity_at`, for the first position that one of them changes.
    """
    if changes := suspected_changes(game):
        is_likely = len(changes) <= _FEW_CHANGES
        steps = _LONG_PROBE if is_likely else _SHORT_PROBE
        game._build.check_once("purity", lambda: _probe(game, steps), for_each_setting=is_likely)


def _probe(game: LoadedGame, steps: int) -> None:
    rng, state, problem = random.Random(0), None, None
    with contextlib.suppress(PlaytableError):  # A fault is for play to report, with its record.
        for seed in range(steps):
            if state is None or state.seat is None:
                state = game.start(seed)
            else:
                state.apply(rng.choice(state.legal_actions()))
            if problem := impurity_at(state):
                break
    if problem:
        raise RulesError(problem)


def impurity_at(state: State) -> str | None:
    """Return a message, after `file:line`, if a looking function changes this position or the next."""
    build, rules = state.game._build, state._shown()
    looks = list(_looks_of_class(type(rules), state.seat or 0))
    if state.seat is not None and state.prompt is None:
        looks += _looks_of_moves(state)
        rules = _before_listing(state) or rules
    if not looks:
        return None
    copy = build.copier.copy(rules)
    before = digests_of(copy)
    for look in looks if _changes(looks, copy, before) else ():
        if changed := _changes([look], build.copier.copy(rules), before):
            return _message(look, changed, type(rules))
    return None


def _before_listing(state: State) -> Game | None:
    """A next position whose moves are not yet listed, so that even a change made only once shows."""
    rules = state.game._build.copier.copy(state._shown())
    try:
        flow_of(rules).play(state.seats[0], state.legal_actions()[0].number)
    except (Waiting, GameOver, Exception):
        return None
    return rules


def _looks_of_class(cls: type[Game], seat: int) -> Iterator[_Look]:
    metrics = metrics_of(cls)
    if cls.estimate is not Game.estimate:
        yield _Look("`estimate`", cls.estimate, (seat,))
    if metrics.running_score is not None:
        yield _Look("a running score", metrics.running_score, (seat,))
    for counter in metrics.counters.values():
        yield _Look("a counter", counter, (seat,) * (len(inspect.signature(counter).parameters) - 1))


def _looks_of_moves(state: State) -> Iterator[_Look]:
    action_space = state.game._build.actions.action_space
    for move in action_space.moves:
        if move.declaration.legal is not None:
            yield _Look(f"`legal` of `{move.attribute}`", move.declaration.legal)
    first, arguments = action_space.meaning(state.legal_actions()[0].number)
    if isinstance(first, Move) and callable(first.declaration.weight):
        yield _Look(f"`weight` of `{first.attribute}`", first.declaration.weight, tuple(arguments))


def _changes(looks: list[_Look], copy: Game, before: dict[str, str]) -> list[str]:
    """The attributes that these functions change. A `_` attribute that settles at once is only a cache."""
    flow_of(copy).moment = LISTING
    changed = {key for key, digest in _call(looks, copy).items() if before.get(key) != digest}
    if caches := {key for key in changed if key.startswith("_") or "._" in key}:
        once, twice = digests_of(copy), _call(looks, copy)
        changed -= {key for key in caches if once[key] == twice.get(key)}
    return sorted(changed)


def _call(looks: list[_Look], copy: Game) -> dict[str, str]:
    for look in looks:
        # One that is called out of its phase, or a counter before the end, may well fail.
        with contextlib.suppress(Exception):
            result = look.function(copy, *look.arguments)
            if isinstance(result, Iterator):
                list(result)
    return digests_of(copy)


def _message(look: _Look, changed: list[str], cls: type[Game]) -> str:
    names = {name for key in changed for name in key.split(".")}
    places = [place for name, place in dataflow_of(cls).changes_made_by([look.function]) if name in names]
    where = min(places, default=place_in_source(look.function))
    return (
        f"{where}: {look.role} changes `{changed[0]}`, but it may only look: "
        "bots call it more often than a table does, and so would play another game.\n"
        "    Work on a copy, such as `sorted(cards)` or `list(self.deck)`, or make the change in a move."
    )
