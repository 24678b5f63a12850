"""Actions, and finding one among the legal ones from what a person typed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from playtable.engine.arguments import quoted
from playtable.engine.records.fault_messages import fault_of
from playtable.errors import RulesError, suggest
from playtable.rules.actions.numbering import Catalogue

_MOST_KEPT: Final = 1 << 18
_MOST_COMPARED: Final = 5_000


class Action:
    """A move with its arguments, or one answer to a question. `str(action)` is its notation."""

    __slots__ = ("_notation", "_number")

    def __init__(self, number: int, notation: str) -> None:
        self._number = number
        self._notation = notation

    @property
    def number(self) -> int:
        """Below `game.action_count`, and with the same meaning in every state of that game."""
        return self._number

    def __str__(self) -> str:
        return self._notation

    def __repr__(self) -> str:
        return f"<Action {self._number}: {self._notation}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Action):
            return NotImplemented
        return self._number == other._number and self._notation == other._notation

    def __hash__(self) -> int:
        return hash(self._number)

    def __reduce__(self) -> tuple[Any, ...]:
        return Action, (self._number, self._notation)


class ActionTable(dict[int, Action]):
    """A game's actions by number, each made when it is first needed."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue

    def __missing__(self, number: int) -> Action:
        if len(self) >= _MOST_KEPT:
            self.clear()
        try:
            notation = self.catalogue.notation(number)
        except Exception as error:
            raise fault_of(error) from error
        action = self[number] = Action(number, notation)
        return action

    def matching(self, text: str, offered: Sequence[int]) -> list[int]:
        """The offered actions with this notation, or else those that differ only in case and spacing."""
        if exact := [number for number in offered if self[number]._notation == text]:
            if len(exact) > 1:
                raise RulesError(
                    f"Several legal actions are written {quoted(text)}, so a record cannot tell them apart. "
                    "Give the moves different names, or their arguments different `__str__`."
                )
            return exact
        words = text.casefold().split()
        return [number for number in offered if self[number]._notation.casefold().split() == words]

    def hint(self, text: str, offered: Sequence[int]) -> str:
        notations = [str(self[number]) for number in offered[:_MOST_COMPARED]]
        ending = " " + text.strip().casefold()
        completions = [notation for notation in notations if notation.casefold().endswith(ending)]
        return f'Did you mean "{completions[0]}"?' if completions else suggest(text, notations)
