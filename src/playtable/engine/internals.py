"""What the layers above the engine may use of a game and a state, beyond what the manual shows.

These are functions and not members, so that users, and bots above all, are not offered them: several
give the true position or the seed.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from playtable.engine.game import Engine, LoadedGame
    from playtable.engine.loading.builds import Build
    from playtable.engine.records.fault_messages import CompiledOnlyFault
    from playtable.engine.records.fault_replay import Trajectory
    from playtable.engine.records.format import Activity
    from playtable.engine.records.history import Opening, Step
    from playtable.engine.running.backends import Position, Runner, Runtime
    from playtable.engine.running.playouts import Batch, Endings
    from playtable.engine.state import State
    from playtable.errors import CompileError
    from playtable.rules.game import Game

T = TypeVar("T")


def build_of(game: LoadedGame) -> Build:
    """Return the rules as they were built for the game's players and options."""
    return game._build


def runtime_of(game: LoadedGame) -> Runtime:
    """Return the build in the engine that the game now uses."""
    return game._runtime


def requested_engine(game: LoadedGame) -> Engine:
    """Return the engine that `load` was asked for, which may be `auto`."""
    return game._requested


def numbered_playouts(
    game: LoadedGame, count: int, seed: int, first: int = 0, *, with_scores: bool = True
) -> tuple[Batch, Endings]:
    """Play games `first` onward of a seed's series at random, and return them with how each ended."""
    return game._playouts(count, seed, first, with_scores=with_scores)


def run_with_fallback(game: LoadedGame, work: Callable[[Runtime], T]) -> T:
    """Do some work in the game's engine, and again under CPython if only machine code fails at it."""
    return game._with_fallback(work)


def leave_machine_code(game: LoadedGame, fault: CompiledOnlyFault) -> None:
    """Run a game under CPython from now on, with a warning, or raise the fault if it must be compiled."""
    game._leave_machine_code(fault)


def switch_to_cpython(game: LoadedGame, reason: CompileError) -> None:
    """Run a game under CPython from now on, without a warning."""
    game._go_on_interpreted(reason)


def position_of(state: State) -> Position:
    """Return a state's snapshot, with who is to act and what they may do."""
    return state._position


def opening_of(state: State) -> Opening:
    """Return how the game began: its seed, scripted chance and arrangement."""
    return state._opening


def last_step_of(state: State) -> Step:
    """Return the latest step, which is linked to all before it."""
    return state._last


def length_of(state: State) -> int:
    """Return how many actions have been made, without listing them."""
    return state._last.length


def trajectory_of(state: State) -> Trajectory:
    """Return the steps to a state, ready to be run again under CPython to explain a fault."""
    return state._trajectory()


def live_rules_of(state: State) -> Game:
    """Return the rules object under CPython, secrets and all. It is no copy, and must not be changed."""
    return state._shown()


def offered_to(state: State, seat: int) -> list[int]:
    """Return the numbers of a seat's legal actions."""
    return state._offered(seat)


def number_of(state: State, action: object, seat: int, offered: list[int]) -> int:
    """Return the number of an action or a notation, or raise `IllegalAction` if it is not on offer."""
    return state._number_of(action, seat, offered)


def has_secrets(state: State) -> bool:
    """Return whether anything in the game so far could be hidden from a seat."""
    return state._has_secrets()


def reporting_faults(state: State, activity: Activity) -> AbstractContextManager[None]:
    """Within this, an exception in the rules becomes a `RulesFault` with the state's record."""
    return state._watching(activity)


def retry_under_cpython(state: State, work: Callable[[], T]) -> T:
    """Do some work on a state, and again under CPython if only machine code fails at it."""
    return state._with_fallback(work)


def explore(state: State, work: Callable[[Runner], T], activity: Activity) -> T:
    """Let `work` drive a runner on from a state. If it fails, it is called again and must fail alike."""
    return state._explore(work, activity)


def explore_in_one_engine(state: State, work: Callable[[Runner], T], activity: Activity) -> T:
    """As `explore`, for work that keeps something in the runner. Its caller does the fallback."""
    return state._explore_in_one_engine(work, activity)
