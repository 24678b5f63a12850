"""Checking a game's phases, turns and stages, and resolving them into a plan."""

from __future__ import annotations

import types
from collections.abc import Sequence
from typing import Any, NoReturn, TypeVar

from playtable.errors import RulesError, suggest
from playtable.rules.catalogue import Catalogue, Move, place_in_source
from playtable.rules.game import Game
from playtable.rules.moves import declaration_of
from playtable.rules.plan import NONE, UNLIMITED, PhasePlan, Plan, StagePlan
from playtable.rules.structure import MoveMethod, Phase, Stage, Turn

F = TypeVar("F")


def as_overridden(cls: type, function: F) -> F:
    """The function to call for a hook: if it is a method, the version that this class has."""
    plain = function.__func__ if isinstance(function, types.MethodType) else function
    attribute = _attribute_of(cls, plain)
    found: Any = plain if attribute is None else getattr(cls, attribute)
    if isinstance(found, property):
        found = found.fget
    result: F = found
    return result


def _attribute_of(cls: type, function: object) -> str | None:
    if function is not None:
        for base in cls.__mro__:
            for attribute, value in vars(base).items():
                if value is function:
                    return attribute
    return None


class Planner:
    """Builds `plan`, and in `menus` each distinct list of moves that it refers to."""

    def __init__(self, game: Game, catalogue: Catalogue) -> None:
        self.game = game
        self.catalogue = catalogue
        self.menus: list[tuple[Move, ...]] = []
        phases = self._checked(game.phases, Phase, "phases")
        self.shared = self._shared_moves(phases)
        if not phases or (self.shared and any(phase.next is None for phase in phases)):
            phases.append(Phase(""))
        self.names = [phase.name for phase in phases]
        starts = [index for index, phase in enumerate(phases) if phase.start]
        if len(starts) > 1:
            self._fail("several phases have `start=True`. Keep one.")
        self.plan = Plan(
            phases=tuple(self._phase(phase) for phase in phases),
            start=starts[0] if starts else 0,
            asks=bool(catalogue.answers),
            weighted=any(move.declaration.weight != 1 for move in catalogue.moves),
            lookahead=game.lookahead,
        )
        if not catalogue.count:
            self._fail("this game has no moves. Mark a method with `@move`.")

    def _fail(self, problem: str) -> NoReturn:
        raise RulesError(f"{place_in_source(type(self.game))}: {problem}")

    def _checked(self, parts: Any, kind: type[F], what: str) -> list[F]:
        if not isinstance(parts, Sequence) or not all(isinstance(part, kind) for part in parts):
            self._fail(f"`{what}` must be a tuple of {kind.__name__}. With only one, end it with a comma.")
        names = [part.name for part in parts]
        for name in names:
            if not name or names.count(name) > 1:
                self._fail(f'each of `{what}` needs a name of its own, and "{name}" is not one.')
        return list(parts)

    def _index(self, name: str | None, names: Sequence[str], what: str) -> int:
        if name is None:
            return NONE
        if name not in names:
            self._fail(f'there is no {what} "{name}". {suggest(name, filter(None, names))}')
        return names.index(name)

    def _moves(self, methods: Sequence[MoveMethod]) -> list[Move]:
        if not isinstance(methods, Sequence):
            self._fail("`moves` must be a tuple of methods. With only one, end it with a comma.")
        attributes = set()
        for method in methods:
            plain = getattr(method, "__func__", method)
            attribute = _attribute_of(type(self.game), plain)
            if attribute is None or declaration_of(plain) is None:
                name = getattr(method, "__name__", method)
                self._fail(f"`{name}` is listed in `moves`, but it is not a method marked with `@move`.")
            attributes.add(attribute)
        return [move for move in self.catalogue.moves if move.attribute in attributes]

    def _shared_moves(self, phases: Sequence[Phase]) -> list[Move]:
        """The moves that no phase or stage claims."""
        turns = [self.game.turn, *(phase.turn for phase in phases if phase.turn is not None)]
        if not all(isinstance(turn, Turn) for turn in turns):
            self._fail("`turn` must be a Turn. Keep a turn counter under another name, or use `turn_number`.")
        owners: list[Phase | Stage] = [*phases]
        for turn in turns:
            owners += self._checked(turn.stages, Stage, "stages")
        claimed = {move for owner in owners for move in self._moves(owner.moves)}
        return [move for move in self.catalogue.moves if move not in claimed]

    def _menu(self, moves: Sequence[Move]) -> int:
        if not moves:
            return NONE
        menu = tuple(sorted(moves, key=lambda move: move.base))
        if menu not in self.menus:
            self.menus.append(menu)
        return self.menus.index(menu)

    def _limit(self, max_moves: int | None, min_moves: int = 0) -> int:
        if max_moves is not None and max_moves < max(1, min_moves):
            self._fail(
                f"`max_moves` is {max_moves}. It must be None, or at least 1 and at least `min_moves`."
            )
        return UNLIMITED if max_moves is None else max_moves

    def _phase(self, phase: Phase) -> PhasePlan:
        cls = type(self.game)
        turn = phase.turn or self.game.turn
        own = self._moves(phase.moves)
        overridden = {move.declaration.name for move in own}
        shared = [move for move in self.shared if phase.shared and move.declaration.name not in overridden]
        menu = self._menu(own + shared)
        stage_names = [stage.name for stage in turn.stages]
        if phase.next is None:
            following = self.names.index("") if "" in self.names else NONE
        else:
            following = self._index(phase.next, self.names, "phase") if isinstance(phase.next, str) else NONE
        return PhasePlan(
            name=phase.name,
            menu=menu,
            automatic=bool(phase.name) and menu == NONE and phase.turn is None and phase.end_if is None,
            next=following,
            choose_next=as_overridden(cls, phase.next) if callable(phase.next) else None,
            on_begin=as_overridden(cls, phase.on_begin),
            on_end=as_overridden(cls, phase.on_end),
            end_if=as_overridden(cls, phase.end_if),
            min_moves=turn.min_moves,
            max_moves=self._limit(turn.max_moves, turn.min_moves),
            simultaneous=turn.simultaneous,
            stages=tuple(self._stage(stage, stage_names, menu) for stage in turn.stages),
            first_stage=self._index(turn.stage, stage_names, "stage"),
            first_seat=as_overridden(cls, turn.first_seat),
            next_seat=as_overridden(cls, turn.next_seat),
            on_turn_begin=as_overridden(cls, turn.on_begin),
            on_turn_end=as_overridden(cls, turn.on_end),
            end_turn_if=as_overridden(cls, turn.end_if),
        )

    def _stage(self, stage: Stage, names: Sequence[str], phase_menu: int) -> StagePlan:
        return StagePlan(
            name=stage.name,
            menu=self._menu(self._moves(stage.moves)) if stage.moves else phase_menu,
            max_moves=self._limit(stage.max_moves),
            next=self._index(stage.next, names, "stage"),
            on_begin=as_overridden(type(self.game), stage.on_begin),
        )
