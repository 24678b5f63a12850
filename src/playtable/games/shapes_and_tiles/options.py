"""Offering and checking the options, and making the tiles, powers and bonuses that they describe."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Final, TypeAlias, TypeVar

from playtable.games.shapes_and_tiles.board import GRID
from playtable.games.shapes_and_tiles.box import POWERS_IN_PLAY, ROUNDS
from playtable.games.shapes_and_tiles.cards import Card
from playtable.rules import Among, Offer, at_least, suggest

C = TypeVar("C", bound=Card)
Numbers: TypeAlias = Mapping[str, Mapping[str, int]]
"""For each tile, power or bonus by name, the numbers that differ from the printed ones."""

MOST_SLOTS: Final = 20
MOST_POINTS: Final = 999
MOST_OF_ANYTHING_ELSE: Final = 99


def _among(classes: str, count: int) -> Among:
    return Among(lambda game: made(getattr(game, classes), {}), count=count)


def _offer(count: int, order: str) -> Offer:
    return Offer(f"Pick {count}, {order}. By default they are drawn at random.")


_Cards: TypeAlias = Sequence[Card] | None
TileNames: TypeAlias = Annotated[_Cards, _among("tile_classes", GRID.size), _offer(GRID.size, "row by row")]
PowerNames: TypeAlias = Annotated[
    _Cards, _among("power_classes", POWERS_IN_PLAY), _offer(POWERS_IN_PLAY, "which both players get")
]
BonusNames: TypeAlias = Annotated[
    _Cards, _among("bonus_classes", ROUNDS), _offer(ROUNDS, "one for each round")
]
TurnLimit: TypeAlias = Annotated[
    int, at_least(1), Offer("After this many turns in one round, a player must pass.")
]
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


def made(classes: Sequence[type[C]], numbers: Numbers) -> list[C]:
    """One of each, with its numbers."""
    cards = [cls(**numbers.get(cls.key(), {})) for cls in classes]
    for card in cards:
        card.check()
    return cards


def named(option: str, chosen: Sequence[Card] | None, count: int, cards: Sequence[C]) -> list[C]:
    """Return this game's copies, with their numbers, of the cards that an option names, if any."""
    if len(cards) < count:
        raise ValueError(f"A game needs {count} {option}, and this one has only {len(cards)} to draw from.")
    return [card for each in chosen or () for card in cards if type(card) is type(each)]


def _key(name: object) -> str:
    return "-".join(str(name).lower().replace("_", " ").split())
