"""Replaying a record, and stopping where the rules no longer play it as they did."""

from __future__ import annotations

import collections
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from playtable.engine.arguments import checked_seed, quoted
from playtable.engine.game import Engine, LoadedGame, checked_engine, load_source
from playtable.engine.loading.find_game import GameSpec, find_source, source_in_record
from playtable.engine.loading.options import is_sheet_option
from playtable.engine.records.format import CheckedRecord, check_record, mark_of
from playtable.engine.records.position import Digests, describe_change
from playtable.engine.running.backends import Deal
from playtable.engine.state import State
from playtable.errors import IllegalAction, RecordError, UsageError


def replay(
    record: Mapping[str, Any],
    game: GameSpec | LoadedGame | None = None,
    engine: Engine = "auto",
    *,
    arrange: Callable[[Any], object] | None = None,
    accept_changes: bool = False,
) -> State:
    """Play a record again, and return the state at its end.

    Args:
        record: What `State.record` returned, in this release or an earlier one.
        game: Rules to use in place of those that the record names: a name, a path, a class or a loaded
            game. Without it, a record may name only a bundled game, a JSON game, or a Python file that
            this user has loaded before. The players and options are always the record's.
        engine: As for `load`. It need not be the one that made the record.
        arrange: The function that the game was started with, if it had one.
        accept_changes: Go on even if edited rules lead the same actions to other values.

    Raises:
        RecordError: The record is damaged or too new, its rules may not be run, or they now take
            another course or arrive at another position.
        RulesFault: The rules fail on the way, as they do at the end of a fault's record.

    >>> from playtable import load
    >>> state = load("tic-tac-toe", engine="interpreted").start(seed=1)
    >>> state.apply("place b2")
    >>> replay(state.record(), engine="interpreted").history == state.history
    True
    """
    steps = replay_steps(record, game, engine, arrange=arrange, accept_changes=accept_changes)
    return collections.deque(steps, maxlen=1)[0]


def replay_steps(
    record: Mapping[str, Any],
    game: GameSpec | LoadedGame | None = None,
    engine: Engine = "auto",
    *,
    arrange: Callable[[Any], object] | None = None,
    accept_changes: bool = False,
) -> Iterator[State]:
    """Play a record again, and yield its opening state and then a new state after each entry.

    The arguments and errors are those of `replay`. The record is checked and its game loaded at once.
    """
    checked = check_record(record)
    if checked.arranged and arrange is None:
        raise RecordError(
            "This game was arranged by a function. Pass the same one to `replay` as `arrange=`."
        )
    if arrange is not None and not checked.arranged:
        raise UsageError("This record's game was not arranged. Leave out `arrange=`.")
    if accept_changes:
        checked = dataclasses.replace(checked, position=None)
    return _follow(checked, _game_of(checked, game, checked_engine(engine)), arrange)


def position_change(state: State, stored: Digests | None) -> str | None:
    """Say how a state differs from the position that had these `State.digests`, or return None."""
    now = state.digests() if stored else None
    return describe_change(stored, now) if stored and now else None


def _game_of(record: CheckedRecord, game: GameSpec | LoadedGame | None, engine: Engine) -> LoadedGame:
    options = dict(record.options)
    if isinstance(game, LoadedGame):
        source = game._build.source
        engine = game._requested if engine == "auto" else engine
        options |= {name: value for name, value in game.options.items() if name in record.omitted_options}
    elif record.omitted_options:
        raise RecordError(
            f"The record could not hold the option {quoted(record.omitted_options[0])}. "
            "Load the game with it, and pass that to `replay` as `game=`."
        )
    else:
        source = source_in_record(record.game) if game is None else find_source(game)
    for name, value in record.options.items():
        if isinstance(value, str) and is_sheet_option(source.cls, name):
            raise RecordError(
                f"Its option {quoted(name)} names a file, which only the rules or the command line may."
            )
    try:
        return load_source(source, record.players, options, engine, record.max_actions)
    except UsageError as error:
        raise RecordError(f"The record does not fit the game. {error}") from None


def _follow(
    record: CheckedRecord, game: LoadedGame, arrange: Callable[[Any], object] | None
) -> Iterator[State]:
    try:
        state = State(game, dataclasses.replace(record.opening, arrange=arrange))
    except UsageError as error:
        raise _strayed(record, 0, str(error)) from None
    for place in range(len(record.entries) + 1):
        if place > 0:
            state = _advance(state, record, place)
        if place < len(record.marks) and mark_of(game._build, state._last) != record.marks[place]:
            raise _strayed(
                record,
                place,
                f"{_standing(state)}. The record has another seat to act, result, action or luck.",
            )
        after, digests = record.position or (None, None)
        if place == after and (change := position_change(state, digests)):
            raise RecordError(
                f"The rules have changed: the record's actions lead to another position, in which {change}. "
                "Restore the rules, or go on from the new position with `accept_changes=True`."
            )
        yield state.copy()
    if record.fault is not None:
        state._repeat(record.fault)


def _advance(state: State, record: CheckedRecord, place: int) -> State:
    seat, entry = record.entries[place - 1]
    try:
        if isinstance(entry, int):
            return state._redealt(
                state._checked(seat), entry if isinstance(entry, Deal) else checked_seed(entry)
            )
        state.apply(entry, seat)
    except (IllegalAction, UsageError) as error:
        raise _strayed(record, place, str(error)) from None
    return state


def _standing(state: State) -> str:
    result = state.result
    if result is None:
        return f"Seat {state.seat} is now to act"
    scores = "" if result.scores is None else f" and scores {list(result.scores)}"
    return f"The game now ends in a {result.outcome} with returns {list(result.returns)}{scores}"


def _strayed(record: CheckedRecord, place: int, problem: str) -> RecordError:
    where = "in the set-up"
    if place > 0:
        seat, entry = record.entries[place - 1]
        what = "resampling" if isinstance(entry, int) else quoted(entry)
        where = f"at action {place} of {len(record.entries)} (seat {quoted(seat)}, {what})"
    return RecordError(f"The rules or the record have changed: they part {where}. {problem}")
