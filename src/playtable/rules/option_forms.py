"""Marks on the annotations of a game's options: what values they take, and how a form offers them."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from playtable.rules.actions.domains import notation_of
from playtable.rules.annotations import LARGEST_INT, marks_of


def at_least(least: int) -> range:
    """Return the whole numbers from `least` up, as a mark: `rounds: Annotated[int, at_least(1)] = 5`."""
    return range(least, LARGEST_INT + 1)


@dataclass(frozen=True)
class Choice:
    """One value that an option, or an item of it, can take."""

    value: str
    label: str
    text: str = ""
    group: str = ""
    """At most one choice of a group can be picked."""


@dataclass(frozen=True)
class Offer:
    """A mark on an option's annotation: `cheats: Annotated[bool, Offer("Adds cheats.", preset=True)]`.

    It only shapes the form. To have the value checked, use a `range` or `Among`.
    """

    help: str = ""
    choices: tuple[Choice, ...] | Callable[[Any], tuple[Choice, ...]] = ()
    """Or a function of the game's class, where a subclass can add some."""
    most: int | None = None
    """How many `choices` a sequence may hold."""
    preset: object = None
    """What the form starts with, if not the option's default."""


@dataclass(frozen=True, eq=False)
class Among:
    """A mark on an option that names one card, or a list of them. `__init__` is given the cards themselves.

        def __init__(self, market: Annotated[Sequence[Card] | None, Among(CARDS, count=10)] = None): ...

    Args:
        cards: All that may be named: a list, a `Sheet`, or a function of the game's class. If the sheet is
            another option's default, the cards are those that that option is given.
        count: How many a list must name: a number or a range. By default, any number.
        repeats: Whether a list may name a card twice.
        group: Given a card, returns the name of its group. A list may name only one card of each.
    """

    cards: Iterable[Any] | Callable[[Any], Iterable[Any]]
    _: KW_ONLY
    count: int | range | None = None
    repeats: bool = False
    group: Callable[[Any], str] | None = None

    @property
    def counts(self) -> range | None:
        """The lengths that a list may have, or None for any."""
        return range(self.count, self.count + 1) if isinstance(self.count, int) else self.count

    @property
    def count_in_words(self) -> str:
        """Such as `9` or `1 to 4`."""
        return " to ".join(map(str, sorted({self.counts[0], self.counts[-1]}))) if self.counts else ""

    def cards_of(self, game: type) -> Iterable[Any]:
        """Return the cards for a game's class. An enum's are its members."""
        is_function = callable(self.cards) and not isinstance(self.cards, Iterable)
        return self.cards(game) if is_function else self.cards  # type: ignore[operator,return-value]

    def choices(self, game: type) -> tuple[Choice, ...]:
        """Return each card as a form offers it."""
        return tuple({name_of_card(card): self._choice(card) for card in self.cards_of(game)}.values())

    def _choice(self, card: Any) -> Choice:
        name, label, text = name_of_card(card), getattr(card, "name", None), getattr(card, "text", "")
        group = self.group(card) if self.group else "" if self.repeats else name
        label = label if isinstance(label, str) else name.replace("-", " ").title()
        return Choice(name, label, text if isinstance(text, str) else "", group)


def name_of_card(card: object) -> str:
    """Return what an option calls a card, such as `old-inn`. Text is taken for a name."""
    name = getattr(card, "name", None)
    written = name if isinstance(name, str) and name else notation_of(card)
    return "-".join(written.casefold().replace("_", " ").split())


def among_of(annotation: object) -> Among | None:
    """Return the annotation's `Among`, if it has one."""
    return next((mark for mark in marks_of(annotation) if isinstance(mark, Among)), None)


def offer_of(annotation: object) -> Offer:
    """Return the annotation's `Offer` or an empty one, with the choices of its `Among`."""
    offer = next((mark for mark in marks_of(annotation) if isinstance(mark, Offer)), Offer())
    if (among := among_of(annotation)) is None:
        return offer
    return dataclasses.replace(offer, choices=among.choices, most=among.counts[-1] if among.counts else None)
