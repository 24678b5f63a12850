"""A game's phases and moves with the places where they are written, in Python or in JSON."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from playtable.engine import Action, LoadedGame
from playtable.engine.internals import build_of
from playtable.rules.actions.numbering import Move, place_in_source
from playtable.rules.game import flow_of

if TYPE_CHECKING:
    from playtable.bagel import model
    from playtable.bagel.reading import Reading

_PLACE = re.compile(r"(.+?:\d+): (.*)", re.DOTALL)


def split_place(message: str, otherwise: str) -> tuple[str, str]:
    """Return the `file:line` that a message starts with, or else `otherwise`, and the rest."""
    found = _PLACE.fullmatch(message)
    return (found[1], found[2]) if found else (otherwise, message)


@dataclass
class Outline:
    """A game's moves, and the phases in which a seat may have to act, each with its `file:line`."""

    where: str
    ending: str
    phases: dict[str, str] = field(default_factory=dict)
    moves: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By method: several moves may share a name."""

    def move_of(self, game: LoadedGame, action: Action) -> str | None:
        """Return the key in `moves` of an action's move, or None for an answer."""
        move, _ = build_of(game).actions.action_space.meaning(action.number)
        return move.attribute if isinstance(move, Move) else None

    def locate(self, message: str) -> tuple[str, str]:
        """Split a message into its `file:line` and the rest."""
        return split_place(message, self.where)


def python_outline(game: LoadedGame) -> Outline:
    """Return the outline of a game in Python."""
    build = build_of(game)
    cls = build.source.cls
    where = place_in_source(cls)
    own_ending = any(
        "check_end" in vars(base) for base in cls.__mro__ if base.__module__ != "playtable.rules.game"
    )
    outline = Outline(where, place_in_source(cls.check_end) if own_ending else where)
    for phase in flow_of(build.rules).plan.phases:
        if phase.name and not phase.automatic:
            outline.phases[phase.name] = _place_of_phase(cls, phase.name) or where
    for move in build.actions.action_space.moves:
        outline.moves[move.attribute] = (move.attribute, place_in_source(move.method))
    return outline


def _place_of_phase(cls: type, name: str) -> str | None:
    try:
        lines, first = inspect.getsourcelines(cls)
    except (OSError, TypeError):
        return None
    source = "".join(lines)
    found = re.search(rf"""Phase\(\s*["']{re.escape(name)}["']""", source)
    if found is None:
        return None
    line = first + source.count("\n", 0, found.start())
    return f"{inspect.getsourcefile(cls)}:{line}"


class JsonOutline(Outline):
    """The outline of a game in JSON, with lines of that file."""

    def __init__(self, reading: Reading, cls: Any) -> None:
        self.document = reading.document
        game = reading.game
        super().__init__(self._place(()), self._place(game.end_if[0].at if game.end_if else ()))
        for rules in cls.schedule:
            phase = game.phases.get(rules.name)
            turn = (phase and phase.turn) or game.turn
            self._pair(rules.moves, {**(game.moves or {}), **((phase and phase.moves) or {})})
            for stage, written in zip(rules.turn.stages, turn.stages.values() if turn else (), strict=True):
                self._pair(stage.moves or (), written.moves or {})
            if phase is not None and (rules.moves or rules.turn.stages) and not _only_passes(phase):
                self.phases[rules.name] = self._place(phase.at)

    def _pair(self, methods: Iterable[Callable[..., None]], moves: Mapping[str, model.Move]) -> None:
        for method, (name, move) in zip(methods, moves.items(), strict=True):
            self.moves[method.__name__] = (name, self._place(move.at))

    def _place(self, path: tuple[str | int, ...]) -> str:
        return f"{self.document.file}:{self.document.lines[path]}"

    def locate(self, message: str) -> tuple[str, str]:
        """Find a message's line from the JSON path in it, since a line of the translation means nothing."""
        from playtable.bagel.problems import spell

        message = split_place(message, "")[1]
        named = [path for path in self.document.lines if path and f"{spell(path)}: " in message]
        return self._place(max(named, key=len, default=())), message


def _only_passes(phase: model.Phase) -> bool:
    """Whether a phase is there only to deal or score, and ends before anyone acts."""
    return any(
        all(test.condition_type == "Always" for test in rule.conditions) for rule in phase.end_if or ()
    )
