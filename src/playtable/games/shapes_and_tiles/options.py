"""Offering and checking the options, and making the tiles, powers and bonuses that they describe."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import Annotated, Final, TypeAlias, TypeVar

from playtable.games.shapes_and_tiles.board import GRID
from playtable.games.shapes_and_tiles.box import POWERS_IN_PLAY, ROUNDS
from playtable.games.shapes_and_tiles.cards import Card
from playtable.rules import Choice, Offer, suggest

C = TypeVar("C", bound=Card)
Numbers: TypeAlias = Mapping[str, Mapping[str, int]]
"""For each tile, power or bonus by name, the numbers that differ from the printed ones."""

MOST_SLOTS: Final = 20
MOST_POINTS: Final = 999
MOST_OF_ANYTHING_ELSE: Final = 99


def _offer(classes: str, count: int, order: str) -> Offer:
    def choices(game: type) -> tuple[Choice, ...]:
        cards = made(getattr(game, classes), {})
        return tuple(Choice(card.key(), card.title(), card.text, card.key()) for card in cards)

    return Offer(f"Pick {count}, {order}. By default they are drawn at random.", choices, count)


_Names: TypeAlias = Sequence[str] | None
TileNames: TypeAlias = Annotated[_Names, _offer("tile_classes", GRID.size, "row by row")]
PowerNames: TypeAlias = Annotated[_Names, _offer("power_classes", POWERS_IN_PLAY, "which both players get")]
BonusNames: TypeAlias = Annotated[_Names, _offer("bonus_classes", ROUNDS, "one for each round")]
TurnLimit: TypeAlias = Annotated[int, Offer("After this many turns in one round, a player must pass.")]
VariedNumbers: TypeAlias = Annotated[
    Numbers | None, Offer('Numbers that differ from the printed ones, such as {"ash": {"points": 3}}.')
]


def checked_numbers(numbers: Numbers, classes: Sequence[type[Card]]) -> Numbers:
    """The `numbers` option with its names spelled as the cards spell them."""
    by_key = {cls.key(): cls for cls in classes}
    if len(by_key) < len(classes):
        keys = [cls.key() for cls in classes]
        twice = next(key for key in keys if keys.count(key) > 1)
        raise ValueError(f'Two tiles, powers or bonuses are named "{twice}". Rename one class.')
    if not isinstance(numbers, Mapping):
        raise ValueError("numbers: name a tile, power or bonus and its number, as in numbers.ash.points=3.")
    checked: dict[str, dict[str, int]] = {}
    for name, changes in numbers.items():
        key = _key(name)
        if key not in by_key:
            raise ValueError(f'numbers: there is no tile, power or bonus "{name}". {suggest(key, by_key)}')
        checked.setdefault(key, {}).update(_checked_changes(by_key[key], changes))
    return checked


def _checked_changes(cls: type[Card], changes: Mapping[str, int]) -> dict[str, int]:
    where, printed = f"numbers.{cls.key()}", cls.printed_numbers()
    if not printed:
        raise ValueError(f"{where}: {cls.title()} has no numbers to vary.")
    if not isinstance(changes, Mapping):
        raise ValueError(f"{where}: say which number to set. {cls.title()} has {', '.join(printed)}.")
    checked = {}
    for written, value in changes.items():
        name = _key(written).replace("-", "_")
        if name not in printed:
            raise ValueError(f'{where}: {cls.title()} has no number "{written}". {suggest(name, printed)}')
        low, high = _limits(name)
        if type(value) is not int or not low <= value <= high:
            raise ValueError(f"{where}.{name} must be a whole number from {low} to {high}, not {value!r}.")
        checked[name] = value
    varied = printed | checked
    if "slots" in varied and varied.get("burns", 0) > varied["slots"]:
        raise ValueError(
            f"{where}: {cls.title()} cannot burn {varied['burns']} shapes when its slots hold "
            f"{varied['slots']}. Lower burns or raise slots."
        )
    return checked


def _limits(name: str) -> tuple[int, int]:
    if name.endswith("points"):
        return -MOST_POINTS, MOST_POINTS
    return 1, MOST_SLOTS if name == "slots" else MOST_OF_ANYTHING_ELSE


def checked_turn_limit(limit: int) -> int:
    if type(limit) is not int or limit < 1:
        raise ValueError(f"turn_limit must be a whole number of at least 1, not {limit!r}.")
    # No round lasts this long, and compiled rules hold no larger number.
    return min(limit, sys.maxsize)


def made(classes: Sequence[type[C]], numbers: Numbers) -> list[C]:
    """One of each, with its numbers."""
    cards = [cls(**numbers.get(cls.key(), {})) for cls in classes]
    for card in cards:
        card.check()
    return cards


def named(option: str, names: Sequence[str] | None, count: int, cards: Sequence[C]) -> list[C]:
    """The cards that an option lists, or none if they are to be drawn."""
    if len(cards) < count:
        raise ValueError(f"A game needs {count} {option}, and this one has only {len(cards)} to draw from.")
    if names is None:
        return []
    if isinstance(names, str) or not isinstance(names, Sequence):
        raise ValueError(f"{option} must be a list of {count} names, not {names!r}.")
    by_key = {card.key(): card for card in cards}
    listed: list[C] = []
    for name in names:
        card = by_key.get(_key(name))
        if card is None:
            raise ValueError(f'{option}: there is no "{name}". {suggest(_key(name), by_key)}')
        if card in listed:
            raise ValueError(f'{option}: "{card.key()}" is listed twice. Give {count} different names.')
        listed.append(card)
    if len(listed) != count:
        raise ValueError(f"{option} must list exactly {count} names, not {len(listed)}.")
    return listed


def _key(name: object) -> str:
    return "-".join(str(name).lower().replace("_", " ").split())
