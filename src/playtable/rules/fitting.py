"""Fitting a value that a person gave to an annotation: an option's, or that of a field in a sheet."""

from __future__ import annotations

import contextlib
import enum
import typing
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from types import NoneType
from typing import Annotated, Any, Literal

from playtable.errors import quoted, suggest
from playtable.rules.annotations import COLLECTIONS, choices_of, folded, parts_of, range_of


class Misfit(Exception):
    """A value that does not fit its annotation. The message says why."""


class Fitter(ABC):
    """Follows an annotation's structure. A subclass says how its source spells single values and lists."""

    spellings: tuple[Callable[[str], str], ...] = (str, folded)
    """The ways in which a word is compared with the choices, strictest first."""

    def fit(self, value: Any, annotation: Any) -> Any:
        """Return the value in the form that the annotation asks for, or raise `Misfit`."""
        kind, arguments = parts_of(annotation)
        if (choices := choices_of(kind, arguments)) is not None:
            return self.choice(value, choices)
        if kind is typing.Union:
            fitted = self._either(value, annotation)
        elif kind in COLLECTIONS:
            fitted = self._several(value, annotation)
        else:
            fitted = self.single(value, annotation)
        if (allowed := range_of(annotation)) is not None and type(fitted) in (int, float):
            low, high = sorted((allowed[0], allowed[-1]))
            if not (fitted in allowed if type(fitted) is int else low <= fitted <= high):
                raise self.misfit(fitted, Annotated[type(fitted), allowed])
        return fitted

    @abstractmethod
    def single(self, value: Any, annotation: Any) -> Any:
        """Fit a value to an annotation that is no choice, union or list."""

    @abstractmethod
    def listed(self, value: Any) -> list[Any] | None:
        """Return the items that a value lists, or None if it is no list."""

    @abstractmethod
    def misfit(self, value: object, annotation: Any) -> Misfit:
        """Return the error for a value that is not what an annotation asks for."""

    def refusal(self, reason: str) -> Misfit:
        """Return an error from the end of a sentence about the value, such as "cannot be 7."."""
        return Misfit(f"it {reason}")

    def choice(self, value: Any, choices: dict[str, Any]) -> Any:
        """Return the member of an enum, or the value of a `Literal`, that is meant."""
        for choice in choices.values():
            if type(choice) is type(value) and choice == value:
                return choice
        words = [(getattr(choice, "name", word), choice) for word, choice in choices.items()]
        words += [(str(choice.value), choice) for choice in choices.values() if isinstance(choice, enum.Enum)]
        for fold in self.spellings if isinstance(value, str | int) else ():
            for word, choice in words:
                with contextlib.suppress(ValueError):  # A huge number has no text.
                    if fold(word) == fold(str(value)) != "":
                        return choice
        hint = suggest(value if isinstance(value, str) else "", choices)
        raise self.refusal(f"cannot be {quoted(value)}. {hint}")

    def _either(self, value: Any, annotation: Any) -> Any:
        problems = []
        for member in self.in_order(value, parts_of(annotation)[1]):
            try:
                return self.fit(value, member)
            except Misfit as problem:
                problems += [] if member is NoneType else [problem]
        raise problems[0] if len(problems) == 1 else self.misfit(value, annotation)

    def in_order(self, value: Any, members: Iterable[Any]) -> list[Any]:
        """Return a union's members in the order to try them. Any text fits `str`, so that comes last."""
        if isinstance(value, str):
            return sorted(members, key=lambda each: (parts_of(each)[0] is not Literal, each is str))
        return sorted(members, key=lambda each: (each is not type(value), each is str))

    def _several(self, value: Any, annotation: Any) -> Any:
        kind, arguments = parts_of(annotation)
        if (items := self.listed(value)) is not None:
            if kind is not tuple or not arguments or ... in arguments:
                arguments = (arguments or (Any,))[:1] * len(items)
            if len(arguments) == len(items):
                fitted = list(map(self.fit, items, arguments))
                with contextlib.suppress(TypeError):  # A set cannot hold lists.
                    return COLLECTIONS[kind](fitted)
        raise self.misfit(value, annotation)
