"""The bridge between action numbers and a game's own methods."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Final

from playtable.compiler.primitives import lowest_bit
from playtable.errors import RulesError
from playtable.rules.flow.chance import Generator

if TYPE_CHECKING:
    from playtable.rules.game import Game

# The answers that every game with questions has, counted from the first answer's number.
SKIP: Final = 0
DONE: Final = 1
STOCK_ANSWERS: Final = ("skip", "done")


class Dispatcher(ABC):
    """Calls a game's moves by number. Each game has a generated subclass, whose calls are direct."""

    @abstractmethod
    def offer(self, game: Game, menu: int, numbers: list[int]) -> None:
        """Append the number of each legal move, in any order and perhaps more than once."""

    @abstractmethod
    def pick(self, game: Game, menu: int, rng: Generator, spare: list[int]) -> int:
        """Return the number of a uniformly random legal move that bots may make, or -1 if there is none."""

    @abstractmethod
    def keep_for_bots(self, numbers: list[int]) -> None:
        """Take out the moves that bots never make."""

    @abstractmethod
    def perform(self, game: Game, number: int) -> bool:
        """Make a move, and say whether it counts toward move limits."""

    @abstractmethod
    def weight(self, game: Game, number: int) -> float:
        """Return how likely a guided playout is to make this move."""

    @abstractmethod
    def fingerprint(self, game: Game) -> int:
        """Return a digest of the game's public numbers and counts."""

    @abstractmethod
    def answer_number(self, value: object) -> int:
        """Return the number of the action that answers a question with this value."""

    @abstractmethod
    def stock_answer(self, which: int) -> int:
        """Return the number of `skip` or `done`."""


def marked(base: int, marks: int) -> Iterator[int]:
    """Yield `base` plus the place of each bit."""
    while marks:
        yield base + lowest_bit(marks)
        marks &= marks - 1


def rank(value: int, low: int, size: int, what: str) -> int:
    """Return a number's place in a declared range, or raise `RulesError` if it is outside."""
    if not 0 <= value - low < size:
        raise RulesError(
            f"{what} was offered {value}, but it is declared from {low} to {low + size - 1}. "
            "Give its whole range with `over=` or in `answers`."
        )
    return value - low


def listed(place: int, value: object, what: str) -> int:
    """Return a place that was looked up in a table, or raise `RulesError` if it is -1, for missing."""
    if place < 0:
        raise RulesError(
            f"{what} was offered {value}, which is not among its declared values. "
            "Make every such object in `__init__`, or list them all with `over=` or in `answers`."
        )
    return place


def undeclared(value: object) -> int:
    """Raise `RulesError` for an answer whose class is not among the game's `answers`."""
    raise RulesError(_advice_on_declaring(value))


def _advice_on_declaring(value: object) -> str:
    if value is None:
        return "None cannot be an answer. To let a seat pick nothing, use `may_choose`."
    kind = type(value).__name__
    examples = {"int": "range(10)", "str": f"[{value!r}, ...]", "tuple": f"[{value!r}, ...]"}
    entry = examples.get(kind, kind)
    return f"`{kind}` is not among this game's `answers`. Add it to the class: `answers = ({entry},)`."


def place_of_alike(
    piece: object,
    pieces: tuple[object, ...],
    places: tuple[int, ...],
    families: tuple[int, ...],
    alike: Callable[[Any, Any], bool],
) -> int:
    """Return the number of the first of a piece's family that is now like it, or -1 for a stranger."""
    for index, known in enumerate(pieces):
        if known is piece:
            for other in range(families[index], index):
                if families[other] == families[index] and alike(pieces[other], known):
                    return places[other]
            return places[index]
    return -1


def place_of(piece: object, pieces: tuple[object, ...], places: tuple[int, ...]) -> int:
    """Return a changeable object's number, or -1 if it is not one of `pieces`."""
    for index, known in enumerate(pieces):
        if known is piece:
            return places[index]
    return -1
