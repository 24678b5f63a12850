"""Phases, turns and stages, as an author declares them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

Hook: TypeAlias = Callable[[Any], None]
Test: TypeAlias = Callable[[Any], bool]
SeatRule: TypeAlias = Callable[[Any], int]
MoveMethod: TypeAlias = Callable[..., None]


@dataclass(frozen=True)
class Stage:
    """A part of a turn in which a seat has only these moves.

    The seat leaves after `max_moves` of them (with None, at `end_stage`), for the stage `next` if there
    is one. `on_begin` runs as it enters, with that seat as `current`.
    """

    name: str
    _: KW_ONLY
    moves: Sequence[MoveMethod] = ()
    max_moves: int | None = 1
    on_begin: Hook | None = None
    next: str | None = None


@dataclass(frozen=True, kw_only=True)
class Turn:
    """What one turn is: by default a single move, with the seats going round in order.

    A turn ends after `max_moves` (None for no limit), when `end_if` holds, or at `end_turn`, which is
    allowed from `min_moves` on. It starts in the stage named `stage`, if any. In a `simultaneous` turn
    every seat has `max_moves` moves, in any order. `first_seat` picks who opens the phase, and
    `next_seat` who follows.
    """

    min_moves: int = 0
    max_moves: int | None = 1
    simultaneous: bool = False
    stages: Sequence[Stage] = ()
    stage: str | None = None
    first_seat: SeatRule | None = None
    next_seat: SeatRule | None = None
    on_begin: Hook | None = None
    on_end: Hook | None = None
    end_if: Test | None = None


@dataclass(frozen=True)
class Phase:
    """A part of the game with rules of its own.

    Its `moves` are added to the shared ones and replace those of the same name; `shared=False` leaves
    the shared ones out. Its `turn` replaces the game's. It ends when `end_if` holds or at `end_phase`;
    with no moves, turn or `end_if`, it ends once `on_begin` has run. `next` is the name of the phase that
    follows, or a function that returns one.
    """

    name: str
    _: KW_ONLY
    start: bool = False
    moves: Sequence[MoveMethod] = ()
    shared: bool = True
    turn: Turn | None = None
    on_begin: Hook | None = None
    on_end: Hook | None = None
    end_if: Test | None = None
    next: str | Callable[[Any], str] | None = None


class NoPhase(Phase):
    """Play outside any phase, spelt out instead of being made from what is shared. Its name is empty."""
