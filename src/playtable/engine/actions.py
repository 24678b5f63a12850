"""Actions, and finding one among the legal ones from what a person typed."""

from __future__ import annotations

import collections
from collections.abc import Sequence
from typing import Any, Final

from playtable.engine.arguments import quoted
from playtable.engine.records.fault_messages import fault_of
from playtable.errors import RulesError, suggest
from playtable.rules.actions.numbering import ActionSpace

_MOST_KEPT: Final = 1 << 18
_MOST_COMPARED: Final = 5_000


class Action:
    """A move with its arguments, or one answer to a question. `str(action)` is its notation.

    Where different pieces have one name, the notation of all but the first ends in an ordinal, as in
    `hit goblin #2`. Actions are equal whether or not they show it.
    """

    __slots__ = ("_notation", "_number", "_plain")

    def __init__(self, number: int, plain: str, suffix: str = "") -> None:
        self._number = number
        self._plain = plain
        self._notation = plain + suffix

    @property
    def number(self) -> int:
        """The action's number, which is below `game.action_count` and means the same in every state."""
        return self._number

    @property
    def plain(self) -> str:
        """The notation without any ordinal."""
        return self._plain

    def __str__(self) -> str:
        return self._notation

    def __repr__(self) -> str:
        return f"<Action {self._number}: {self._notation}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Action):
            return NotImplemented
        return self._number == other._number and self._plain == other._plain

    def __hash__(self) -> int:
        return hash(self._number)

    def __reduce__(self) -> tuple[Any, ...]:
        return Action, (self._number, self._plain, self._notation[len(self._plain) :])


class ActionTable:
    """A game's actions by number, each made when it is first needed."""

    def __init__(self, action_space: ActionSpace) -> None:
        self.action_space = action_space
        self.made: dict[int, Action] = {}
        self._numbers: dict[str, int] = {}
        self._has_namesakes = False
        """Whether any action made so far has an ordinal, or another's notation."""

    def __getitem__(self, number: int) -> Action:
        return self.made.get(number) or self._make(number)

    def _make(self, number: int) -> Action:
        if len(self.made) >= _MOST_KEPT:
            self.made.clear()
            self._numbers.clear()
        try:
            plain, suffix = self.action_space.notation(number), self.action_space.suffix(number)
        except Exception as error:
            raise fault_of(error) from error
        if suffix or self._numbers.setdefault(plain, number) != number:
            self._has_namesakes = True
        action = self.made[number] = Action(number, plain, suffix)
        return action

    def listed(self, offered: Sequence[int]) -> list[Action]:
        """Return the actions with these numbers. Each shows its ordinal only if a namesake is among them.

        Raises:
            RulesError: Two of them have one notation.
        """
        made = self.made
        try:
            actions = [made[number] for number in offered]
        except KeyError:
            actions = [self[number] for number in offered]
        if not self._has_namesakes:
            return actions
        if len(set(map(str, actions))) < len(actions):
            raise _clash(collections.Counter(map(str, actions)).most_common(1)[0][0])
        counts = collections.Counter(action._plain for action in actions)
        return [
            each
            if counts[each._plain] > 1 or each._plain == each._notation
            else Action(each._number, each._plain)
            for each in actions
        ]

    def matching(self, text: str, offered: Sequence[int]) -> list[int]:
        """Return the offered actions with this notation, or else those that differ only in case and spacing.

        Text without an ordinal means the first of the namesakes that is offered.
        """
        if exact := [number for number in offered if self[number]._notation == text]:
            if len(exact) > 1:
                raise _clash(text)
            return exact
        words = text.casefold().split()
        close = [number for number in offered if self[number]._notation.casefold().split() == words]
        return close or [number for number in offered if self[number]._plain.casefold().split() == words][:1]

    def hint(self, text: str, offered: Sequence[int]) -> str:
        """Return a sentence that names the offered action which is nearest to some text."""
        notations = [str(self[number]) for number in offered[:_MOST_COMPARED]]
        ending = " " + text.strip().casefold()
        completions = [notation for notation in notations if notation.casefold().endswith(ending)]
        return f'Did you mean "{completions[0]}"?' if completions else suggest(text, notations)


def _clash(text: str) -> RulesError:
    return RulesError(
        f"Several legal actions are written {quoted(text)}, so a record cannot tell them apart. "
        "Give the moves different names, or their arguments different `__str__`."
    )
