"""Playing a record again, as far as it keeps to its course."""

from __future__ import annotations

import collections
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from playtable.engine.arguments import quoted
from playtable.engine.game import Engine, LoadedGame, checked_engine, load_source
from playtable.engine.loading.find_game import GameSpec, find_source, source_in_record
from playtable.engine.records.format import CheckedRecord, check_record, mark_of
from playtable.engine.state import State
from playtable.errors import IllegalAction, RecordError, UsageError


def replay(
    record: Mapping[str, Any],
    game: GameSpec | LoadedGame | None = None,
    engine: Engine = "auto",
    *,
    arrange: Callable[[Any], object] | None = None,
) -> State:
    """The state at the end of a record. It is a RecordError if the rules now take another course.

    `game` replaces the rules that the record names. An arranged game needs its `arrange` again.
    """
    return collections.deque(replay_steps(record, game, engine, arrange=arrange), maxlen=1)[0]


def replay_steps(
    record: Mapping[str, Any],
    game: GameSpec | LoadedGame | None = None,
    engine: Engine = "auto",
    *,
    arrange: Callable[[Any], object] | None = None,
) -> Iterator[State]:
    """As `replay`, but giving the opening state and then a new one after each entry of the record."""
    checked = check_record(record)
    if checked.arranged and arrange is None:
        raise RecordError(
            "This game was arranged by a function. Pass the same one to `replay` as `arrange=`."
        )
    if arrange is not None and not checked.arranged:
        raise UsageError("This record's game was not arranged. Leave out `arrange=`.")
    return _follow(checked, _game_of(checked, game, checked_engine(engine)), arrange)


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
        yield state.copy()
    if record.fault is not None:
        state._repeat(record.fault)


def _advance(state: State, record: CheckedRecord, place: int) -> State:
    seat, entry = record.entries[place - 1]
    try:
        if isinstance(entry, int):
            return state.resample(seat, entry)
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
