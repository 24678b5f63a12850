"""Checking a game's phases, turns and stages, and resolving them into a plan."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn, TypeVar

from playtable.errors import RulesError, suggest
from playtable.rules.actions.numbering import ActionSpace, Move, declared_moves, place_in_source
from playtable.rules.building.hooks import as_overridden, attribute_of, unfit
from playtable.rules.flow.phases import MoveMethod, NoPhase, Phase, Stage, Turn
from playtable.rules.flow.plan import NONE, UNLIMITED, PhasePlan, Plan, StagePlan
from playtable.rules.game import Game

F = TypeVar("F")


class Planner:
    """Builds `plan`, and in `menus` each distinct list of moves that it refers to."""

    def __init__(self, game: Game, action_space: ActionSpace) -> None:
        self.game = game
        self.action_space = action_space
        self.menus: list[tuple[Move, ...]] = []
        phases = self._checked(game.phases, Phase, "phases")
        self.shared = self._shared_moves(phases)
        can_go_on = bool(self.shared) or game.turn.stage is not None
        if not phases or (can_go_on and any(phase.next is None for phase in phases)):
            phases.append(Phase(""))
        self.names = [phase.name for phase in phases]
        starts = [index for index, phase in enumerate(phases) if phase.start]
        if len(starts) > 1:
            self._fail("several phases have `start=True`. Keep one.")
        if not isinstance(game.lookahead, int) or game.lookahead < 0:
            self._fail(f"`lookahead` is {game.lookahead!r}. It must be a number of actions, or 0.")
        if not isinstance(game.guidance, int | float) or not 0 <= game.guidance < float("inf"):
            self._fail(f"`guidance` is {game.guidance!r}. It must be a number from 0, such as 0.25.")
        self.plan = Plan(
            phases=tuple(self._phase(phase) for phase in phases),
            start=starts[0] if starts else 0,
            asks=bool(action_space.answers),
            weighted=any(move.declaration.weight != 1 for move in action_space.moves),
            lookahead=game.lookahead,
            guidance=float(game.guidance),
            move_names=tuple(tuple(move.declaration.name for move in menu) for menu in self.menus),
        )
        if not action_space.count:
            self._fail("this game has no moves. Mark a method with `@move`.")

    def _fail(self, problem: str) -> NoReturn:
        raise RulesError(f"{place_in_source(type(self.game))}: {problem}")

    def _checked(self, parts: Any, kind: type[F], what: str) -> list[F]:
        if not isinstance(parts, Sequence) or not all(isinstance(part, kind) for part in parts):
            self._fail(f"`{what}` must be a tuple of {kind.__name__}. With only one, end it with a comma.")
        names = [part.name for part in parts if not isinstance(part, NoPhase)]
        for name in names:
            if not isinstance(name, str) or not name or names.count(name) > 1:
                self._fail(f'each of `{what}` needs a name of its own, and "{name}" is not one.')
        return list(parts)

    def _index(self, name: str | None, names: Sequence[str], what: str) -> int:
        if name is None:
            return NONE
        if not isinstance(name, str):
            self._fail(f"a {what} is referred to by its name, in quotes, not by a {type(name).__name__}.")
        if name not in names:
            self._fail(f'there is no {what} "{name}". {suggest(name, filter(None, names))}')
        return names.index(name)

    def _moves(self, methods: Sequence[MoveMethod]) -> list[Move]:
        if not isinstance(methods, Sequence) or isinstance(methods, str):
            self._fail("`moves` must be a tuple of methods. With only one, end it with a comma.")
        attributes = set()
        declared = declared_moves(type(self.game))
        for method in methods:
            if isinstance(method, str):
                self._fail(f'`moves` lists the string "{method}". List the method itself, without quotes.')
            attribute = attribute_of(type(self.game), getattr(method, "__func__", method))
            if attribute not in declared:
                name = getattr(method, "__name__", method)
                self._fail(f"`{name}` is listed in `moves`, but it is not a method marked with `@move`.")
            attributes.add(attribute)
        return [move for move in self.action_space.moves if move.attribute in attributes]

    def _shared_moves(self, phases: Sequence[Phase]) -> list[Move]:
        """The moves that no phase or stage claims."""
        turns = [self.game.turn, *(phase.turn for phase in phases if phase.turn is not None)]
        if not all(isinstance(turn, Turn) for turn in turns):
            self._fail("`turn` must be a Turn. Keep a turn counter under another name, or use `turn_number`.")
        owners: list[Phase | Stage] = [*phases]
        for turn in turns:
            owners += self._checked(turn.stages, Stage, "stages")
        claimed = {move for owner in owners for move in self._moves(owner.moves)}
        return [move for move in self.action_space.moves if move not in claimed]

    def _menu(self, moves: Sequence[Move]) -> int:
        if not moves:
            return NONE
        menu = tuple(sorted(moves, key=lambda move: move.base))
        if menu not in self.menus:
            self.action_space.check_apart(menu)
            self.menus.append(menu)
        return self.menus.index(menu)

    def _limit(self, max_moves: int | None, min_moves: int = 0) -> int:
        if not isinstance(min_moves, int) or min_moves < 0:
            self._fail(f"`min_moves` is {min_moves!r}. It must be a whole number, from 0.")
        if max_moves is not None and (not isinstance(max_moves, int) or max_moves < max(1, min_moves)):
            self._fail(
                f"`max_moves` is {max_moves!r}. It must be None, or at least 1 and at least `min_moves`."
            )
        return UNLIMITED if max_moves is None else min(max_moves, UNLIMITED)

    def _hook(self, owner: Phase | Turn | Stage, setting: str) -> Any:
        function = as_overridden(type(self.game), getattr(owner, setting))
        if function is not None and (reason := unfit(function)):
            whose = "a turn" if isinstance(owner, Turn) else f'{type(owner).__name__.lower()} "{owner.name}"'
            wanted = "a phase's name or a function" if setting == "next" else "a function"
            self._fail(
                f"`{setting}` of {whose} must be {wanted} of the game alone, but {reason}.\n"
                "    Give a method that takes only `self`, or `lambda game: ...`."
            )
        return function

    def _phase(self, phase: Phase) -> PhasePlan:
        turn = phase.turn or self.game.turn
        own = self._moves(phase.moves)
        overridden = {move.declaration.name for move in own}
        shared = [move for move in self.shared if phase.shared and move.declaration.name not in overridden]
        menu = self._menu(own + shared)
        stage_names = [stage.name for stage in turn.stages]
        if turn.simultaneous and turn.min_moves:
            self._fail("a `simultaneous` turn cannot have `min_moves`, which counts one seat's moves.")
        has_turn = phase.turn is not None or (phase.shared and turn.stage is not None)
        if phase.next is None:
            following = self.names.index("") if "" in self.names else NONE
        else:
            following = self._index(phase.next, self.names, "phase") if isinstance(phase.next, str) else NONE
        return PhasePlan(
            name=phase.name,
            menu=menu,
            automatic=bool(phase.name) and menu == NONE and not has_turn and phase.end_if is None,
            next=following,
            choose_next=None if isinstance(phase.next, str) else self._hook(phase, "next"),
            on_begin=self._hook(phase, "on_begin"),
            on_end=self._hook(phase, "on_end"),
            end_if=self._hook(phase, "end_if"),
            min_moves=turn.min_moves,
            max_moves=self._limit(turn.max_moves, turn.min_moves),
            simultaneous=turn.simultaneous,
            stages=tuple(self._stage(stage, stage_names, menu) for stage in turn.stages),
            first_stage=self._index(turn.stage, stage_names, "stage"),
            first_seat=self._hook(turn, "first_seat"),
            next_seat=self._hook(turn, "next_seat"),
            on_turn_begin=self._hook(turn, "on_begin"),
            on_turn_end=self._hook(turn, "on_end"),
            end_turn_if=self._hook(turn, "end_if"),
        )

    def _stage(self, stage: Stage, names: Sequence[str], phase_menu: int) -> StagePlan:
        return StagePlan(
            name=stage.name,
            menu=self._menu(self._moves(stage.moves)) if stage.moves else phase_menu,
            max_moves=self._limit(stage.max_moves),
            next=self._index(stage.next, names, "stage"),
            on_begin=self._hook(stage, "on_begin"),
        )
