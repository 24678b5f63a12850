"""A game's structure with every name resolved: what the flow loop reads."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

from playtable.compiler.primitives import Constant

if TYPE_CHECKING:
    from playtable.rules.game import Game

NONE: Final = -1
"""No phase, stage, menu or seat."""

UNLIMITED: Final = 1 << 62


@dataclass(frozen=True, eq=False)
class Seating(Constant):
    count: int


@dataclass(frozen=True, eq=False)
class StagePlan(Constant):
    name: str
    menu: int
    max_moves: int
    next: int
    on_begin: Callable[[Game], None] | None


@dataclass(frozen=True, eq=False)
class PhasePlan(Constant):
    """A phase together with its turn. A menu is the number of a list of moves."""

    name: str
    menu: int
    automatic: bool
    next: int
    choose_next: Callable[[Game], str] | None
    on_begin: Callable[[Game], None] | None
    on_end: Callable[[Game], None] | None
    end_if: Callable[[Game], bool] | None
    min_moves: int
    max_moves: int
    simultaneous: bool
    stages: tuple[StagePlan, ...]
    first_stage: int
    first_seat: Callable[[Game], int] | None
    next_seat: Callable[[Game], int] | None
    on_turn_begin: Callable[[Game], None] | None
    on_turn_end: Callable[[Game], None] | None
    end_turn_if: Callable[[Game], bool] | None


@dataclass(frozen=True, eq=False)
class Plan(Constant):
    phases: tuple[PhasePlan, ...]
    start: int
    asks: bool
    """Whether the game has any answers, and so needs checkpoints."""
    weighted: bool
    lookahead: int
    guidance: float
    move_names: tuple[tuple[str, ...], ...]
    """Of each menu."""
