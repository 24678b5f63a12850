"""Guessing the plain hidden values of an arranged game: its secret `_` attributes and shuffled lists.

No history leads to an arranged position, so nothing is deduced from its past. What is dealt from a list
that is the same in every game is dealt afresh. Any other value is taken from a random game.
"""

from __future__ import annotations

import collections
import contextlib
import itertools
import random
from typing import TYPE_CHECKING, Any, Final

from playtable.compiler.live import is_foreign
from playtable.engine.loading.builds import Build
from playtable.engine.records.history import Opening, Step, moves_of, steps_to
from playtable.engine.running.backends import Position
from playtable.errors import UsageError
from playtable.rules.actions.domains import notation_of
from playtable.rules.flow.journal import resampled_for
from playtable.rules.flow.log import SPECTATOR
from playtable.rules.game import Game, flow_of
from playtable.rules.schema.nodes import Node
from playtable.rules.secrets.redaction import is_dealt_list

if TYPE_CHECKING:
    from playtable.engine.state import State

_TRIES: Final = 20
_LONGEST_RANDOM_GAME: Final = 30
_SETUPS_COMPARED: Final = 4


def needs_disguise(state: State) -> bool:
    """Return whether a state was arranged, and hides something that dealing its cards would leave true."""
    is_arranged = state._opening.arrange is not None and not state._arranging
    return is_arranged and state.game._build.redactor.hides_anything


def disguised(state: State, seat: int, seed: int) -> State:
    """Return an arranged state with all that a seat has not seen guessed. It is played under CPython."""
    build, rng = state.game._build, random.Random(seed & (1 << 64) - 1)
    state._shown()
    true = (
        state._interpreted.position
        if state._interpreted and state._position.runtime.is_compiled
        else state._position
    )
    setups = (
        _dealt_items(build, _random_game(build, each, 0), SPECTATOR) for each in range(_SETUPS_COMPARED)
    )
    is_whole_deck = len({tuple(map(notation_of, items)) for items in setups}) == 1
    answers = (
        [step.event for step in moves_of(steps_to(state._last))[-1] if not step.resampled]
        if true.checkpoint
        else []
    )
    runner, best, fit = build.interpreted.runner(), None, -1
    for _ in range(_TRIES):
        rules = build.copier.copy(true.checkpoint or true.snapshot)
        model = _random_game(
            build, rng.getrandbits(62), min(flow_of(rules).decisions.count, _LONGEST_RANDOM_GAME)
        )
        _replace_hidden(build, rules, model, seat, rng, is_whole_deck=is_whole_deck)
        # A wrong guess can lead the rules anywhere.
        with contextlib.suppress(Exception):
            position = runner.resume(rules)
            for event in answers:
                position = runner.step(position, *event)
            position = runner.step(position, resampled_for(seat), rng.getrandbits(62))
            if (own := _likeness(position, true, seat)) > fit:
                best, fit = position, own
        if fit == 2:
            break
    if best is None:
        raise UsageError(
            f"No guess at what seat {seat} has not seen of this arranged position can be played on. "
            "Keep what is hidden in a `Pile` or a `Secret`, or reach the position with `chance=` and actions."
        )
    twin = state.copy()
    twin._position, twin._last, twin._interpreted = best, Step(state._last, seat, seed, True, best), None
    return twin


def _likeness(position: Position, true: Position, seat: int) -> int:
    """Return 1 if the same seat is to act in both positions, and 2 if `seat` has the same actions too."""
    if position.seat != true.seat:
        return 0
    return 1 + (position.seat != seat or position.offered == true.offered)


def _random_game(build: Build, seed: int, length: int) -> Game:
    """Return the rules after so many random actions of an ordinary game, or just before its end."""
    runner, rng = build.interpreted.runner(), random.Random(seed)
    position = Opening(seed).start(runner)
    for _ in range(length if position.seat >= 0 else 0):
        after = runner.step(position, position.seat, rng.choice(position.offered))
        if after.seat < 0:
            break
        position = after
    rules: Game = build.copier.copy(position.snapshot)
    return rules


def _hidden_values(build: Build, rules: Game, seat: int) -> list[tuple[Node, Any]]:
    found: list[tuple[Node, Any]] = []

    def note(node: Node, value: Any) -> Any:
        found.append((node, value))
        return value

    build.redactor.replace_hidden(rules, seat, note)
    return found


def _dealt_items(build: Build, rules: Game, seat: int) -> list[Any]:
    """Return what has been shuffled or dealt out of a seat's sight, in an order that tells nothing."""
    items: list[Any] = []
    for node, value in _hidden_values(build, rules, seat):
        items += value if is_dealt_list(node, value) else [value] * node.is_dealt
    return sorted(items, key=notation_of)


def _family_of(item: object) -> type:
    """Return the class that a card has in common with the others of its deck."""
    return next((cls for cls in reversed(type(item).__mro__) if not is_foreign(cls)), type(item))


def _replace_hidden(
    build: Build, rules: Game, model: Game, seat: int, rng: random.Random, *, is_whole_deck: bool
) -> None:
    decks: dict[object, list[Any]] = collections.defaultdict(list)
    for item in _dealt_items(build, rules if is_whole_deck else model, seat):
        decks[_family_of(item)].append(item)
    dealers = {family: itertools.cycle(rng.sample(items, len(items))) for family, items in decks.items()}
    others: dict[Node, list[Any]] = collections.defaultdict(list)
    for node, value in _hidden_values(build, model, seat):
        others[node].append(value)

    def dealt(item: Any) -> Any:
        return next(dealers.get(_family_of(item), iter(())), None)

    def guess(node: Node, value: Any) -> Any:
        if is_dealt_list(node, value):
            return list(map(dealt, value))
        if node.is_dealt:
            return dealt(value)
        return others[node].pop(0) if others[node] else None

    build.redactor.replace_hidden(rules, seat, guess)
