"""Phases, turns, stages and active players, as a converted game declares them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from playtable.bagel.runtime.values import NULL, Value, constant
from playtable.compiler.primitives import Constant
from playtable.rules.flow.plan import UNLIMITED
from playtable.rules.game import Game


@dataclass(frozen=True, eq=False)
class Entry(Constant):
    """How a seat is made active. With the stage `""` it is in none."""

    stage: str = ""
    max_moves: int = UNLIMITED
    stage_value: Value = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "stage_value", constant(self.stage) if self.stage else NULL)


@dataclass(frozen=True, eq=False, kw_only=True)
class Active(Constant):
    """The options of `activePlayers` and `SetActivePlayers`."""

    current_player: Entry | None = None
    others: Entry | None = None
    all: Entry | None = None
    seats: tuple[tuple[int, Entry], ...] = ()
    next: Active | None = None
    revert: bool = False


@dataclass(frozen=True, eq=False)
class StageRules(Constant):
    name: str
    _: KW_ONLY
    moves: tuple[Any, ...] | None = None
    """With None, the phase's."""
    initial_moves: Callable[[Game], None] | None = None
    can_move: Callable[[Game], bool] | None = None
    """For `no_possible_moves`: whether one of `moves` is legal."""
    has_moves: bool = field(init=False)
    is_idle: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "has_moves", self.moves is not None)
        object.__setattr__(self, "is_idle", self.moves == ())


@dataclass(frozen=True, eq=False, kw_only=True)
class TurnRules(Constant):
    min_moves: int = 0
    max_moves: int = UNLIMITED
    rotates: bool = False
    active: Active | None = None
    initial_moves: Callable[[Game], None] | None = None
    stages: tuple[StageRules, ...] = ()


@dataclass(frozen=True, eq=False)
class PhaseRules(Constant):
    """A phase with all that applies in it. The one named `""` is play outside any phase."""

    name: str
    _: KW_ONLY
    turn: TurnRules
    start: bool = False
    moves: tuple[Any, ...] = ()
    can_move: Callable[[Game], bool] | None = None
    initial_moves: Callable[[Game], None] | None = None
    each_turn: bool = False
    """Whether `initial_moves` run at the start of every turn."""
    end_if: Callable[[Game], Value] | None = None
    """Returns the result of the end rule that fires, or null."""
    ends_at_once: bool = False
    next: str = ""
    name_value: Value = field(init=False)
    next_value: Value = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "name_value", constant(self.name) if self.name else NULL)
        object.__setattr__(self, "next_value", constant(self.next) if self.next else NULL)
